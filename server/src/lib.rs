//! The authoritative side of Ejecta: the world, the minds in it, and the server round it.
//!
//! Every module hidden from these docs is internal. It is public only so that Ejecta's own crates
//! can share it, and changes freely.

#[doc(hidden)]
pub mod bout;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod headless;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod minds;
#[doc(hidden)]
pub mod net;
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod self_test;
#[doc(hidden)]
pub mod service;
#[doc(hidden)]
pub mod world;
