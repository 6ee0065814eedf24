//! The admin's commands. They come from the terminal or from a local socket, never from a pilot.

mod command;
mod execute;
mod socket;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

pub use command::{Command, HELP, Refusal};
pub(super) use execute::{Done, Executor};
pub(super) use socket::Socket;
pub use socket::ask_server;
use tokio::sync::{mpsc, oneshot};

use super::bans::Bans;

/// The longest line that is read as a command.
pub const MAX_LINE_BYTES: u64 = 2_048;

#[derive(Debug)]
pub(super) struct Request {
    pub command: Command,
    pub answer: oneshot::Sender<Result<Done, Refusal>>,
}

/// Carries commands to the game's thread. The disk's work stays on the caller's.
#[derive(Clone, Debug)]
pub struct Console {
    /// Locked for the whole of a command, so bans reach the disk in the order given.
    requests: Arc<Mutex<mpsc::UnboundedSender<Request>>>,
    data_dir: Option<PathBuf>,
}

impl Console {
    pub(super) fn new(data_dir: Option<PathBuf>) -> (Console, mpsc::UnboundedReceiver<Request>) {
        let (requests, inbox) = mpsc::unbounded_channel();
        (Console { requests: Arc::new(Mutex::new(requests)), data_dir }, inbox)
    }

    /// Waits for the answer, so it must not be called on the game's thread.
    pub fn ask(&self, line: &str) -> Result<String, Refusal> {
        let (command, (answer, answered)) = (line.parse()?, oneshot::channel());
        if !matches!(command, Command::Status | Command::Bans | Command::Help) {
            tracing::info!(command = line.trim(), "admin");
        }
        let requests = self.requests.lock().unwrap_or_else(PoisonError::into_inner);
        // If the game has ended, the request is dropped, and the wait for its answer says so.
        let _ = requests.send(Request { command, answer });
        let done =
            answered.blocking_recv().map_err(|_| Refusal("the server is stopping".into()))??;
        if let (Some(change), Some(data_dir)) = (&done.to_keep, &self.data_dir)
            && let Err(error) = Bans::amend_file(data_dir, change)
        {
            tracing::error!(error = error.to_string(), "cannot keep the bans");
            return Err(Refusal(format!(
                "{}, but only until the server stops: {error}",
                done.text
            )));
        }
        Ok(done.text)
    }
}
