//! The four things that the game asks of where it runs. No call may keep a frame waiting.

use std::any::Any;
use std::fmt::Debug;
use std::io;
use std::net::IpAddr;
use std::path::Path;

use ejecta_room::replay::{BlockSink, Replay, ReplayError};
use ejecta_session::remote::{Connector, Join};

use crate::input::{Event, Probe};
use crate::profile::Setup;
use crate::screens::{Invitation, LanGame};

/// Connections to servers, and a server of the player's own.
pub trait Network: Connector {
    fn host(
        &self,
        name: &str,
        setup: Setup,
        port: u16,
        password: Option<String>,
    ) -> Result<Hosted, String>;

    /// For a game that should differ each time.
    fn random_seed(&self) -> u64;
}

/// A server in this process.
pub struct Hosted {
    /// How its host joins it.
    pub join: Join,
    pub invitation: Invitation,
    /// It runs until this is dropped.
    pub server: Box<dyn Any>,
}

/// Files that outlive the program. A path need be no more than a key.
pub trait Store: Debug {
    /// `None` if there is no such file. It stops one byte past `most`.
    fn read(&self, path: &Path, most: u64) -> io::Result<Option<Vec<u8>>>;

    /// In one step, so that the file is always whole.
    fn replace(&self, path: &Path, text: &str) -> io::Result<()>;

    fn exists(&self, path: &Path) -> io::Result<bool>;

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    fn create_replay(&self, path: &Path) -> io::Result<Box<dyn BlockSink>>;

    fn open_replay(&self, path: &Path) -> Result<Replay, ReplayError>;
}

/// Fills a buffer with stereo samples, 48,000 to the second.
pub type SampleSource = std::sync::Arc<dyn Fn(&mut [[f32; 2]]) + Send + Sync>;

pub trait SoundOutput {
    /// Plays until it is dropped.
    fn play(&mut self, source: SampleSource);
}

/// What is round the window.
pub trait Desk {
    fn copy(&mut self, text: &str);

    fn paste(&mut self) -> Option<String>;

    fn set_fullscreen(&mut self, fullscreen: bool);

    fn poll_gamepads(&mut self) -> Vec<Event>;

    /// Where the window system reports letters, and not places on the keyboard.
    fn keyboard_probe(&self) -> Option<Box<dyn Probe>>;

    /// It searches only while they are `wanted`. `None` if the network cannot be searched.
    fn find_games(&mut self, wanted: bool) -> Option<Vec<LanGame>>;

    /// The likeliest to be of use to a friend first.
    fn own_addresses(&self) -> Vec<IpAddr>;
}
