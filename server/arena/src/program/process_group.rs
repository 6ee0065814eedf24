//! A process and all that it starts, none of which outlives us.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const POLL_EVERY: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(super) struct ProcessGroup {
    child: Mutex<Child>,
    watchdog: Mutex<Option<Child>>,
}

pub(super) type Pipes = (ChildStdin, ChildStdout, ChildStderr);

impl ProcessGroup {
    pub(super) fn start(mut command: Command) -> io::Result<(ProcessGroup, Pipes)> {
        let watchdog = start_watchdog(&mut command)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(error) => {
                dismiss(watchdog);
                return Err(error);
            }
        };
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let group = ProcessGroup { child: Mutex::new(child), watchdog: Mutex::new(watchdog) };
        match pipes {
            (Some(input), Some(output), Some(errors)) => Ok((group, (input, output, errors))),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// How the first process ended, if it does within `patience`.
    pub(super) fn exit_within(&self, patience: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + patience;
        loop {
            let status = lock(&self.child).try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            std::thread::sleep(POLL_EVERY);
        }
    }

    pub(super) fn kill(&self) {
        dismiss(lock(&self.watchdog).take());
        let mut child = lock(&self.child);
        if child.kill().is_ok() {
            let _ = child.wait();
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Puts `command` in a new process group, led by a shell that kills the group when its input closes.
///
/// The system closes that pipe however we end, so this needs no signal handler and covers SIGKILL.
/// `PR_SET_PDEATHSIG`, which `process-wrap` offers, is for Linux only and misses grandchildren.
#[cfg(unix)]
fn start_watchdog(command: &mut Command) -> io::Result<Option<Child>> {
    use std::io::Read;
    use std::os::unix::process::CommandExt;

    const WATCH: &str = "trap '' HUP INT QUIT TERM TSTP TTIN TTOU; echo; read _; kill -s KILL 0";
    let mut watchdog = Command::new("/bin/sh")
        .args(["-c", WATCH])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // Its echo says that a signal to the group can no longer end it.
    if let Some(mut ready) = watchdog.stdout.take() {
        ready.read_exact(&mut [0])?;
    }
    command.process_group(watchdog.id().cast_signed());
    Ok(Some(watchdog))
}

#[cfg(not(unix))]
fn start_watchdog(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

fn dismiss(watchdog: Option<Child>) {
    if let Some(mut watchdog) = watchdog {
        // Waiting closes its input first.
        let _ = watchdog.wait();
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
