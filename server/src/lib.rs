//! The authoritative side of Ejecta: its server, and its interface for bots.
//!
//! The offered API is for writing a bot. Implement [`Pilot`](pilot::Pilot), and then fly it in this
//! process with [`Sim`], or as a program for `--exec` with [`answer_exec`].
//!
//! ```
//! use ejecta_server::Sim;
//! use ejecta_server::pilot::{Briefing, Input, Observation, Pilot};
//!
//! struct Spinner;
//!
//! impl Pilot for Spinner {
//!     fn fly(&mut self, _: &Briefing, _: &Observation) -> Input {
//!         Input::new(0.0, 1.0, true)
//!     }
//! }
//!
//! let summary = Sim::new().set("mode", "classic").seed(7).run(&mut Spinner)?;
//! assert!(summary.score > 0);
//! # Ok::<(), ejecta_server::RulesError>(())
//! ```
//!
//! A bot needs none of the default feature `full`, which adds the network and the commands.
//!
//! Whatever is hidden from these docs is internal. It is public only so that Ejecta's own crates
//! can share it, and changes freely.

mod bot;

pub use bot::{RulesError, Sim, answer_exec};
pub use ejecta_shared::pilot;
pub use ejecta_sim::episode::Summary;

#[cfg(feature = "full")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "full")]
#[doc(hidden)]
pub mod host;
#[cfg(feature = "full")]
#[doc(hidden)]
pub mod net;
#[cfg(feature = "full")]
#[doc(hidden)]
pub mod service;
