//! The operating system's signals.

use std::io;

/// Listens from now on, and is ready once a request has come.
#[cfg(unix)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup =
        (!is_ignored(libc::SIGHUP)).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

#[cfg(windows)]
pub fn is_ignored(_: std::ffi::c_int) -> bool {
    false
}

/// As a hangup is under `nohup`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "std and tokio cannot tell whether a signal is ignored")]
pub fn is_ignored(signal: std::ffi::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// A job behind the shell's `&` or `bg` is frozen when it reads the terminal. Now the read fails.
#[cfg(unix)]
#[expect(unsafe_code, reason = "std and tokio cannot ignore a signal")]
pub fn survive_reads_in_the_background() {
    // SAFETY: ignoring a signal installs no handler and touches no memory.
    unsafe { libc::signal(libc::SIGTTIN, libc::SIG_IGN) };
}

/// A write past `ulimit -f` kills the process. Now the write fails, as on a full disk.
#[cfg(unix)]
#[expect(unsafe_code, reason = "std and tokio cannot ignore a signal")]
pub fn survive_the_limit_on_files() {
    // SAFETY: ignoring a signal installs no handler and touches no memory.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Listens from now on, and is ready once a request has come.
#[cfg(windows)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut breaking) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = breaking.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
