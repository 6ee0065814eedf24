//! Games with no network and no waiting: `sim`, tournaments and bots in other programs.

mod lineup;
pub mod program;
mod sim;
mod tournament;

pub use sim::SimArgs;
pub use tournament::TournamentArgs;
