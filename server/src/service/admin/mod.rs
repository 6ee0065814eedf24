//! The admin's commands. They come from the terminal or from a local socket, never from a pilot.

mod command;
mod execute;
mod socket;
mod status;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

pub use command::{Command, HELP, Refusal};
pub(super) use execute::{Done, Executor};
pub(super) use socket::Socket;
pub use socket::ask_server;
use tokio::sync::mpsc;

use super::back_up;

/// The longest line that is read as a command.
pub const MAX_LINE_BYTES: u64 = 2_048;
/// Longer than two waits for the lock on the bans.
const ANSWER_PATIENCE: Duration = Duration::from_secs(6);

pub(super) type Answer = Sender<Result<String, Refusal>>;

#[derive(Debug)]
pub(super) struct Request {
    pub command: Command,
    pub answer: Answer,
}

/// Carries commands to the server's thread. A backup is made on the caller's.
#[derive(Clone, Debug)]
pub struct Console {
    requests: mpsc::UnboundedSender<Request>,
    data_dir: Option<PathBuf>,
}

impl Console {
    pub(super) fn new(data_dir: Option<PathBuf>) -> (Console, mpsc::UnboundedReceiver<Request>) {
        let (requests, inbox) = mpsc::unbounded_channel();
        (Console { requests, data_dir }, inbox)
    }

    /// Waits for the answer, so it must not be called on the server's thread.
    pub fn ask(&self, line: &str) -> Result<String, Refusal> {
        let (command, (answer, answered)) = (line.parse()?, channel());
        if !Command::only_asks(&command) {
            tracing::info!(command = line.trim(), "admin");
        }
        if let (Command::Backup(folder), Some(data_dir)) = (&command, &self.data_dir) {
            return back_up(data_dir, folder.as_ref());
        }
        // If the game has ended, the request is dropped, and the wait for its answer says so.
        let _ = self.requests.send(Request { command, answer });
        answered.recv_timeout(ANSWER_PATIENCE).map_err(|error| match error {
            RecvTimeoutError::Disconnected => Refusal("the server is stopping".into()),
            RecvTimeoutError::Timeout => {
                Refusal("no answer yet: the disk may be hanging, or the room stuck".into())
            }
        })?
    }
}
