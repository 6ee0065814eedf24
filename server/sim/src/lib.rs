//! A game with no connection: the world, the rules of each mode, and the AI. No I/O, clock or threads.
//!
//! This crate is internal to Ejecta, and changes freely.

pub mod ai;
pub mod benchmark_scenes;
pub mod clearing;
pub mod episode;
pub mod game;
mod modes;
pub mod results;
pub mod self_test;
pub mod trace;
pub mod world;
