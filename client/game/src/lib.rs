//! The game as a player meets it, on macroquad: screens, picture, sound and input. It opens no file
//! or socket, starts no thread and times nothing: a [`platform`] does those for it.
//!
//! This crate is internal to Ejecta, and changes freely.

pub mod app;
pub mod audio;
pub mod connection;
pub mod input;
pub mod platform;
pub mod profile;
pub mod reach;
pub mod render;
mod room_lists;
pub mod screens;
pub mod setup;
pub mod solo;
mod view;
mod waves;
pub mod window;
