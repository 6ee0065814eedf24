//! The desktop as the game's platform.

mod clipboard;
mod desk;
mod files;
mod fonts;
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod gamepad;
mod lan;
mod network;
mod servers;
mod solo_replays;
mod sound;
#[cfg(target_os = "linux")]
mod x11;

pub use desk::DesktopDesk;
pub use files::Files;
pub use network::{DesktopNetwork, host};
pub use servers::stop_servers;
pub use sound::SoundDevice;
