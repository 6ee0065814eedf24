//! What both ends of an Ejecta game agree on. No I/O, no clock, no threads.
//!
//! The offered API is [`pilot`]: all that a bot sees and does. Whatever is hidden from these docs
//! is internal. It is public only so that Ejecta's own crates can share it, and changes freely.

mod kinds;
pub mod pilot;

#[doc(hidden)]
pub mod contest;
#[doc(hidden)]
pub mod course;
#[doc(hidden)]
pub mod defence;
#[doc(hidden)]
pub mod flight;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod laser;
#[doc(hidden)]
pub mod lunge;
#[doc(hidden)]
pub mod mode;
#[doc(hidden)]
pub mod protocol;
#[doc(hidden)]
pub mod rng;
#[doc(hidden)]
pub mod rock;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod state;
#[doc(hidden)]
pub mod targeting;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod time;
#[doc(hidden)]
pub mod trajectory;
#[doc(hidden)]
pub mod transport;
