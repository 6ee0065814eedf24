//! Everything that the player reads and chooses: the menus, and what lies over a game.
//!
//! Nothing here opens a window, a socket or a file. Events go in; requests and drawing come out.

mod death_marks;
mod field;
mod hangar;
mod keycaps;
mod menu;
mod overlay;
mod pages;
mod playback;
mod qr;
mod style;
mod thumbs;
mod toasts;

pub(crate) use hangar::Evening;
pub(crate) use keycaps::Legend;
pub(crate) use overlay::{Overlay, Situation, is_watching, next_to_follow};
pub(crate) use pages::{Context, Leading, Menus, guest_link};
pub use pages::{ErrorPage, GameSource, Page, Remedy, Request, Standings};
pub(crate) use playback::Playhead;
pub(crate) use thumbs::Thumbs;
pub(crate) use toasts::Toasts;
