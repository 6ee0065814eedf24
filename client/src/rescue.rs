//! Saves the game when the window's own thread cannot: its display has gone, or has stopped answering.

use std::io::{self, Write};
use std::rc::Rc;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use ejecta_game::profile::{Profile, SoloRound};
use ejecta_system::signals::stop_requested;
use ejecta_system::storage::user_folders;

use crate::desktop::{Files, stop_servers};

/// How long the window has to heed a signal, and then to close once all is saved.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Playing,
    Signalled,
    /// The window's thread is inside `exit`.
    Abandoned,
    Saving,
    Saved,
}

struct State {
    phase: Phase,
    round: Option<SoloRound>,
}

static STATE: Mutex<State> = Mutex::new(State { phase: Phase::Playing, round: None });
static CHANGED: Condvar = Condvar::new();

#[expect(
    unsafe_code,
    reason = "Xlib calls `exit` when its server goes, and std has no hook for that"
)]
pub(crate) fn stand_by() {
    // If these fail, a signal still ends the process, only less gently.
    thread::spawn(|| -> io::Result<()> {
        ejecta_system::runtime()?.block_on(async {
            stop_requested()?.await;
            advance(&[Phase::Playing], Phase::Signalled);
            Ok(())
        })
    });
    thread::spawn(watch);
    // SAFETY: the function takes nothing, and uses only statics.
    unsafe { libc::atexit(on_exit) };
}

/// Once a frame, with the round that would be lost. Says whether the game may go on.
pub(crate) fn check_in(round: Option<SoloRound>) -> bool {
    let mut state = lock();
    state.round = round;
    state.phase == Phase::Playing
}

/// The window's thread does its own saving. If a rescue has begun, this never returns.
pub(crate) fn save_unaided<T>(save: impl FnOnce() -> T) -> T {
    struct Saving;
    impl Drop for Saving {
        fn drop(&mut self) {
            advance(&[Phase::Saving], Phase::Saved);
        }
    }
    advance(&[Phase::Playing, Phase::Signalled], Phase::Saving);
    let _saving = Saving;
    save()
}

/// Thread-locals are gone by now, so another thread does the work, and ends the process.
extern "C" fn on_exit() {
    advance(&[Phase::Playing, Phase::Signalled], Phase::Abandoned);
    drop(CHANGED.wait_while(lock(), |state| state.phase == Phase::Abandoned));
}

#[expect(unsafe_code, reason = "`exit` would run the handlers of a graphics driver that is stuck")]
fn watch() {
    let state = CHANGED.wait_while(lock(), |state| state.phase == Phase::Playing);
    let state = state.unwrap_or_else(PoisonError::into_inner);
    let waited = CHANGED.wait_timeout_while(state, GRACE, |state| state.phase == Phase::Signalled);
    let state = waited.unwrap_or_else(PoisonError::into_inner).0;
    let state = CHANGED.wait_while(state, |state| state.phase == Phase::Saving);
    let mut state = state.unwrap_or_else(PoisonError::into_inner);
    if state.phase == Phase::Saved {
        drop(state);
        thread::sleep(GRACE);
    } else {
        save(state.round.take());
        // It stays locked, so that the window's thread cannot save the round again.
        std::mem::forget(state);
    }
    let _ = writeln!(io::stderr(), "error: the display has gone, or does not answer");
    // SAFETY: it takes a number, and does not return.
    unsafe { libc::_exit(1) }
}

fn save(round: Option<SoloRound>) {
    if let Some((round, folders)) = round.zip(user_folders()) {
        let mut profile =
            Profile::open(Rc::new(Files::default()), folders.config_dir(), folders.data_dir());
        profile.enter_score(round);
        profile.errors.iter().for_each(|error| _ = writeln!(io::stderr(), "warning: {error}"));
    }
    stop_servers();
}

fn advance(from: &[Phase], to: Phase) {
    let mut state = lock();
    if from.contains(&state.phase) {
        state.phase = to;
        CHANGED.notify_all();
    }
}

fn lock() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}
