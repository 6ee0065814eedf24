//! Games with no network and no waiting: `sim`, tournaments, leagues and bots in other programs.
//!
//! This crate is internal to Ejecta, and changes freely.

mod estimate;
mod interrupt;
mod jobs;
mod league;
mod lineup;
pub mod program;
mod sim;
mod sim_files;
mod table;
mod tournament;

pub use league::LeagueArgs;
pub use sim::SimArgs;
pub use tournament::TournamentArgs;
