//! The window, and the loop that runs the app in it.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ejecta_game::app::{App, Opening, icon};
use ejecta_game::audio::Audio;
use ejecta_game::profile::Profile;
use ejecta_game::window::Window;
use ejecta_shared::text::clean_line;
use ejecta_system::exit::Failure;
use ejecta_system::signals::stop_requested;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::window::next_frame;

use crate::desktop::{DesktopDesk, DesktopNetwork, SoundDevice};
use crate::net::KnownHosts;

const SIZE: (i32, i32) = (1280, 720);
const LOWEST_FRAME_LIMIT: u32 = 10;
const NO_DISPLAY: &str = "there is no display to open a window on";

#[derive(Debug, thiserror::Error)]
#[error("{0}; `ejecta-server` and `ejecta bot` run without one")]
struct NoWindow(String);

/// Returns when the window has closed.
pub(crate) fn run(profile: Profile, opening: Opening) -> Result<(), Failure> {
    let network = DesktopNetwork::start(KnownHosts::of_this_user())
        .map_err(|error| Failure::of(format!("cannot start the network thread: {error}")))?;
    let conf = configure(profile.settings.fullscreen);
    let result = Rc::new(RefCell::new(Ok(())));
    let outcome = Rc::clone(&result);
    // The window library panics when it cannot open one. Until it has, that is a plain failure.
    let hook = Rc::new(RefCell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let restore_hook = move || hook.take().map(panic::set_hook).is_some();
    let on_opening = restore_hook.clone();
    let ran = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            on_opening();
            let audio = Audio::on(Box::<SoundDevice>::default());
            let ended = show(App::new(profile, Rc::new(network), audio, opening)).await;
            *outcome.borrow_mut() = ended;
        });
    }));
    match (ran, restore_hook()) {
        (Err(cause), true) => Err(Failure::of(no_window(&*cause))),
        (Err(bug), false) => panic::resume_unwind(bug),
        (Ok(()), _) => result.replace(Ok(())),
    }
}

async fn show(mut app: App) -> Result<(), Failure> {
    prevent_quit();
    let mut window = Window::new(Box::<DesktopDesk>::default(), app.settings().fullscreen);
    let mut last_frame = Instant::now();
    let signalled = watch_for_signals();
    while !app.is_over && !is_quit_requested() && !signalled.load(Ordering::Relaxed) {
        // Waiting comes before the keys are read, so that it adds nothing to their delay.
        let limit = u32::from(app.settings().frame_limit).max(LOWEST_FRAME_LIMIT);
        std::thread::sleep((Duration::from_secs(1) / limit).saturating_sub(last_frame.elapsed()));
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut last_frame, now)).as_secs_f64();

        window.frame(&mut app, seconds).map_err(Failure::of)?;
        next_frame().await;
    }
    app.finish().map_err(Failure::of)
}

fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some_and(|value| !value.is_empty())
}

/// Fails where it is plain, with no need to try, that no window can open.
pub(crate) fn expect_display() -> Result<(), Failure> {
    let lacks_one = cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY");
    if lacks_one { Err(Failure::of(NoWindow(NO_DISPLAY.to_owned()))) } else { Ok(()) }
}

/// Set on SIGINT or SIGTERM, so that the other pilots are told and scores and replays are finished.
fn watch_for_signals() -> Arc<AtomicBool> {
    let signalled = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&signalled);
    // If this fails, a signal still ends the process, only less gently.
    std::thread::spawn(move || -> std::io::Result<()> {
        ejecta_system::runtime()?.block_on(async {
            stop_requested()?.await;
            flag.store(true, Ordering::Relaxed);
            Ok(())
        })
    });
    signalled
}

fn configure(fullscreen: bool) -> Conf {
    let only_wayland = !is_set("DISPLAY") && is_set("WAYLAND_DISPLAY");
    let linux_backend =
        if only_wayland { LinuxBackend::WaylandOnly } else { LinuxBackend::X11Only };
    Conf {
        window_title: "Ejecta".to_owned(),
        window_width: SIZE.0,
        window_height: SIZE.1,
        high_dpi: true,
        fullscreen,
        icon: Some(icon()),
        platform: Platform { linux_backend, linux_wm_class: "ejecta", ..Platform::default() },
        ..Conf::default()
    }
}

fn no_window(panic: &(dyn Any + Send)) -> NoWindow {
    let said = panic.downcast_ref::<String>().map(String::as_str);
    let said = said.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
    NoWindow(if ["XOpenDisplay", "backend failed"].iter().any(|sign| said.contains(sign)) {
        NO_DISPLAY.to_owned()
    } else {
        format!("the display cannot give a window with OpenGL ({})", clean_line(said, 120))
    })
}
