//! The two offered ways to fly a [`Pilot`](crate::pilot::Pilot).

mod exec;
mod sim;

pub use exec::answer_exec;
pub use sim::{RulesError, Sim};
