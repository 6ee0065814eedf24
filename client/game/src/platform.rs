//! The four things that the game asks of where it runs. No call may keep a frame waiting.

use std::fmt::Debug;
use std::io;
use std::net::IpAddr;
use std::path::Path;
use std::task::Poll;

use ejecta_room::replay::{BlockSink, Replay, ReplayError};
use ejecta_session::remote::{Address, Connector, Join};
use ejecta_shared::protocol::{Fingerprint, RoomListing};

use crate::input::{Event, Probe};
use crate::reach::Reach;
use crate::setup::Setup;

/// Connections to servers, and a server of the player's own.
pub trait Network: Connector {
    fn reach(&self) -> Reach;

    fn host(
        &self,
        name: &str,
        setup: Setup,
        port: u16,
        password: Option<String>,
    ) -> Result<Hosted, String>;

    fn list_rooms(&self, server: Address) -> Box<dyn RoomQuery>;

    /// For a game that should differ each time.
    fn random_seed(&self) -> u64;
}

/// A server has been asked for its listed rooms.
pub trait RoomQuery {
    /// Ready with `None` if it will not say.
    fn poll(&mut self) -> Poll<Option<Vec<RoomListing>>>;
}

/// A server in this process.
pub struct Hosted {
    /// How its host joins it.
    pub join: Join,
    pub server: Box<dyn HostedServer>,
}

/// It runs until it is dropped.
pub trait HostedServer {
    /// As it stands now.
    fn invitation(&self) -> Invitation;

    /// Asks the router to forward its port, or to stop.
    fn open_to_internet(&self, open: bool);
}

/// How others reach a hosted game. A server with no page has an address for a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Invitation {
    pub local_link: String,
    /// The local link works only on this computer.
    pub is_loopback: bool,
    pub public_link: Option<String>,
    pub forwarding: Forwarding,
    pub fingerprint: Fingerprint,
}

/// What the router has been asked, and has said.
#[derive(Clone, Debug, PartialEq)]
pub enum Forwarding {
    Off,
    Asking,
    On,
    /// Why, and what to do about it.
    Failed(String),
}

/// A game that announces itself on the local network.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LanGame {
    pub name: String,
    pub address: String,
    /// Its mode, and how full it is.
    pub details: String,
    pub needs_password: bool,
}

/// Files that outlive the program. A path need be no more than a key. What fails with
/// [`io::ErrorKind::TimedOut`] is tried again later.
pub trait Store: Debug {
    /// `None` if there is no such file. It stops one byte past `most`.
    fn read(&self, path: &Path, most: u64) -> io::Result<Option<Vec<u8>>>;

    /// In one step, so that the file is always whole.
    fn replace(&self, path: &Path, text: &str) -> io::Result<()>;

    fn exists(&self, path: &Path) -> io::Result<bool>;

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// A store may keep some of the replays that were at `path` before.
    fn create_replay(&self, path: &Path) -> io::Result<Box<dyn BlockSink>>;

    fn open_replay(&self, path: &Path) -> Result<Replay, ReplayError>;
}

/// Fills a buffer with stereo samples, 48,000 to the second.
pub type SampleSource = std::sync::Arc<dyn Fn(&mut [[f32; 2]]) + Send + Sync>;

pub trait SoundOutput {
    /// Plays until it is dropped.
    fn play(&mut self, source: SampleSource);
}

/// What may take a desk longer than a frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    Copy(String),
    Paste,
    /// For a character that the game's own font lacks.
    Glyph(char),
}

/// An error is a cause, in words for the player.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// With the text that is now on the clipboard.
    Copied(Result<String, String>),
    Pasted(Result<String, String>),
    /// `None` if no font has it.
    Glyph(char, Option<GlyphImage>),
}

/// A character drawn at [`GlyphImage::EM`] pixels to the em.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlyphImage {
    /// How far it moves the pen.
    pub advance: f32,
    /// From the pen on the baseline to the top left corner, with y down.
    pub offset: [f32; 2],
    pub width: usize,
    /// Row by row from the top. Full is 255.
    pub coverage: Vec<u8>,
}

impl GlyphImage {
    pub const EM: f32 = 72.0;
}

/// A line of text that is wanted of a player who has no keys.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Prompt {
    pub label: String,
    pub text: String,
    pub max_chars: usize,
    pub secret: bool,
}

/// What is round the window.
pub trait Desk {
    /// The answer comes from a later [`Desk::poll_answer`].
    fn ask(&mut self, errand: Errand);

    fn poll_answer(&mut self) -> Option<Answer>;

    fn set_fullscreen(&mut self, fullscreen: bool);

    fn poll_gamepads(&mut self) -> Vec<Event>;

    /// What comes from outside the window: a prompt's text, and a browser's Back.
    fn poll_events(&mut self) -> Vec<Event> {
        Vec::new()
    }

    /// Opens or closes the keyboard on the screen.
    fn set_prompt(&mut self, _: Option<&Prompt>) {}

    /// The fewest pixels to a canvas's unit at which its text can be read.
    fn least_scale(&self) -> f32 {
        0.0
    }

    /// Where the window system reports letters, and not places on the keyboard.
    fn keyboard_probe(&self) -> Option<Box<dyn Probe>>;

    /// It searches only while they are `wanted`. `None` if the network cannot be searched.
    fn find_games(&mut self, wanted: bool) -> Option<Vec<LanGame>>;

    /// The likeliest to be of use to a friend first.
    fn own_addresses(&self) -> Vec<IpAddr>;
}
