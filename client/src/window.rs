//! The window, and the loop that runs the app in it.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::{Duration, Instant};

use ejecta_game::app::{App, Opening, icon};
use ejecta_game::audio::Audio;
use ejecta_game::profile::Profile;
use ejecta_game::window::Window;
use ejecta_shared::text::clean_line;
use ejecta_system::exit::Failure;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::window::next_frame;

use crate::desktop::{DesktopDesk, DesktopNetwork, Files, SoundDevice, stop_servers};
use crate::net::KnownHosts;
use crate::rescue;

pub(crate) const WM_CLASS: &str = "ejecta";
const SIZE: (i32, i32) = (1280, 720);
const LOWEST_FRAME_LIMIT: u32 = 10;
const NO_DISPLAY: &str = "there is no display to open a window on";

#[derive(Debug, thiserror::Error)]
#[error("{0}; `ejecta-server` and `ejecta bot` run without one")]
struct NoWindow(String);

/// Returns when the window has closed.
pub(crate) fn run(files: Rc<Files>, profile: Profile, opening: Opening) -> Result<(), Failure> {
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
            rescue::stand_by();
            let app = Some(App::new(profile, Rc::new(network), audio, opening));
            files.set_in_frames(true);
            let mut running = Running { app, files, outcome };
            if let Some(app) = &mut running.app {
                *running.outcome.borrow_mut() = show(app).await;
            }
        });
    }));
    // Had no window opened, a hosted server would still be stopping.
    if ran.is_err() {
        rescue::save_unaided(stop_servers);
    }
    match (ran, restore_hook()) {
        (Err(cause), true) => Err(Failure::of(no_window(&*cause))),
        (Err(bug), false) => panic::resume_unwind(bug),
        (Ok(()), _) => result.replace(Ok(())),
    }
}

/// Dropping it saves the game, so a panic does that too.
struct Running {
    app: Option<App>,
    files: Rc<Files>,
    outcome: Rc<RefCell<Result<(), Failure>>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.files.set_in_frames(false);
        let (finished, stopped) =
            rescue::save_unaided(|| (self.app.take().map_or(Ok(()), App::finish), stop_servers()));
        let stuck = (!stopped)
            .then(|| "the hosted game did not stop, and its scores may be unsaved".into());
        if let Some(cause) = finished.err().or(stuck).filter(|_| self.outcome.borrow().is_ok()) {
            *self.outcome.borrow_mut() = Err(Failure::of(cause));
        }
    }
}

async fn show(app: &mut App) -> Result<(), Failure> {
    prevent_quit();
    let mut window = Window::new(Box::<DesktopDesk>::default(), app.settings().fullscreen);
    let mut last_frame = Instant::now();
    while !app.is_over && rescue::check_in(app.unentered_round()) {
        // Waiting comes before the keys are read, so that it adds nothing to their delay.
        let limit = u32::from(app.settings().frame_limit).max(LOWEST_FRAME_LIMIT);
        std::thread::sleep((Duration::from_secs(1) / limit).saturating_sub(last_frame.elapsed()));
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut last_frame, now)).as_secs_f64();

        window.frame(app, seconds).map_err(Failure::of)?;
        // After the frame's keys, which must not answer a question that has yet to be shown.
        if is_quit_requested() {
            app.close();
        }
        rescue::check_in(app.unentered_round());
        next_frame().await;
    }
    Ok(())
}

fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some_and(|value| !value.is_empty())
}

/// Fails where it is plain, with no need to try, that no window can open.
pub(crate) fn expect_display() -> Result<(), Failure> {
    let lacks_one = cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY");
    if lacks_one { Err(Failure::of(NoWindow(NO_DISPLAY.to_owned()))) } else { Ok(()) }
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
        platform: Platform { linux_backend, linux_wm_class: WM_CLASS, ..Platform::default() },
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
