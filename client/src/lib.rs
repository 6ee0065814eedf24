//! Ejecta on the desktop: the commands, and the platform that the game runs on.
//!
//! Every module hidden from these docs is internal. It is public only for Ejecta's own tests and
//! benchmarks, and changes freely.

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod desktop;
#[doc(hidden)]
pub mod net;

mod exec_pilot;
mod rescue;
mod swarm;
#[cfg(test)]
mod tests;
mod window;
