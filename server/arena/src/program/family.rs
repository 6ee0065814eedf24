//! A process and all that it starts, none of which outlives us.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const POLL_EVERY: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(super) struct Family {
    head: Mutex<Child>,
    warden: Mutex<Option<Child>>,
}

pub(super) type Pipes = (ChildStdin, ChildStdout, ChildStderr);

impl Family {
    pub(super) fn start(mut command: Command) -> io::Result<(Family, Pipes)> {
        let warden = post_warden(&mut command)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut head = match command.spawn() {
            Ok(head) => head,
            Err(error) => {
                dismiss(warden);
                return Err(error);
            }
        };
        let pipes = (head.stdin.take(), head.stdout.take(), head.stderr.take());
        let family = Family { head: Mutex::new(head), warden: Mutex::new(warden) };
        match pipes {
            (Some(input), Some(output), Some(errors)) => Ok((family, (input, output, errors))),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// How the first process ended, if it does within `patience`.
    pub(super) fn exit_within(&self, patience: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + patience;
        loop {
            let status = lock(&self.head).try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            std::thread::sleep(POLL_EVERY);
        }
    }

    pub(super) fn kill(&self) {
        dismiss(lock(&self.warden).take());
        let mut head = lock(&self.head);
        if head.kill().is_ok() {
            let _ = head.wait();
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Puts `command` in a new process group, led by a shell that kills the group when its input closes.
///
/// The system closes that pipe however we end, so this needs no signal handler and covers SIGKILL.
#[cfg(unix)]
fn post_warden(command: &mut Command) -> io::Result<Option<Child>> {
    use std::io::Read;
    use std::os::unix::process::CommandExt;

    const WATCH: &str = "trap '' HUP INT QUIT TERM TSTP TTIN TTOU; echo; read _; kill -s KILL 0";
    let mut warden = Command::new("/bin/sh")
        .args(["-c", WATCH])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // Its echo says that a signal to the group can no longer end it.
    if let Some(mut ready) = warden.stdout.take() {
        ready.read_exact(&mut [0])?;
    }
    command.process_group(warden.id().cast_signed());
    Ok(Some(warden))
}

#[cfg(not(unix))]
fn post_warden(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

fn dismiss(warden: Option<Child>) {
    if let Some(mut warden) = warden {
        // Waiting closes its input first.
        let _ = warden.wait();
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
