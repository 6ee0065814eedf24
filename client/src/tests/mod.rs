//! The game on the desktop's own files and sockets, with no window.

mod app;
mod profile;
mod viewer;
