//! Ctrl-C and its kin: a headless command writes what it has, and then ends by the signal.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use ejecta_system::exit::{Failure, conclude};
use ejecta_system::signals::is_ignored;
use signal_hook::consts::signal;

/// After a signal, how long the command may write nothing, as when nobody reads its output.
const STALL_LIMIT: Duration = Duration::from_secs(5);
const WATCH_EVERY: Duration = Duration::from_millis(10);

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP];
#[cfg(windows)]
const SIGNALS: [c_int; 3] = [signal::SIGINT, signal::SIGTERM, signal::SIGBREAK];

#[derive(Debug, Default)]
pub(crate) struct Interrupt {
    /// Games in play end once this is set.
    pub(crate) stop: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
    progressed: AtomicBool,
}

impl Interrupt {
    /// Runs `command`. If a signal came, the process then ends by it, so that a shell's loop ends.
    pub(crate) fn guard(
        command: impl FnOnce(&Interrupt) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let interrupt = Interrupt::listen().map_err(Failure::of)?;
        let result = command(&interrupt);
        if interrupt.has_come() {
            conclude(result);
            interrupt.obey();
        }
        result
    }

    pub(crate) fn has_come(&self) -> bool {
        self.signal.load(Ordering::SeqCst) != 0
    }

    /// Results are still being written, so the command is given more time.
    pub(crate) fn note_progress(&self) {
        self.progressed.store(true, Ordering::Relaxed);
    }

    fn listen() -> std::io::Result<Arc<Interrupt>> {
        let interrupt = Arc::new(Interrupt::default());
        for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            signal_hook::flag::register_usize(signal, interrupt.signal.clone(), signal as usize)?;
            signal_hook::flag::register(signal, interrupt.stop.clone())?;
        }
        let watched = Arc::clone(&interrupt);
        thread::Builder::new().spawn(move || watched.end_if_stalled())?;
        Ok(interrupt)
    }

    /// A second signal cannot do this job: `timeout` and a closing terminal each send two.
    fn end_if_stalled(&self) {
        while !self.has_come() {
            thread::sleep(WATCH_EVERY);
        }
        self.note_progress();
        while self.progressed.swap(false, Ordering::Relaxed) {
            thread::sleep(STALL_LIMIT);
        }
        self.obey();
    }

    fn obey(&self) -> ! {
        let signal = self.signal.load(Ordering::SeqCst) as c_int;
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal)
    }
}
