//! Games with no network and no waiting: `sim`, tournaments and bots in other programs.
//!
//! This crate is internal to Ejecta, and changes freely.

mod lineup;
pub mod program;
mod sim;
mod tournament;

pub use sim::SimArgs;
pub use tournament::TournamentArgs;
