//! The desktop as the game's platform.

mod desk;
mod files;
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod gamepad;
mod lan;
mod network;
mod sound;
#[cfg(target_os = "linux")]
mod x11;

pub use desk::DesktopDesk;
pub use files::Files;
pub use network::{DesktopNetwork, host};
pub use sound::SoundDevice;
