//! Games with no network and no waiting: `sim`, tournaments, traces and bots in other programs.

mod lineup;
pub mod program;
mod sim;
mod tournament;
mod trace;

pub use sim::SimArgs;
pub use tournament::TournamentArgs;
