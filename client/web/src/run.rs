//! The page's loop, and what it opens on.

use std::cell::Cell;
use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use ejecta_game::app::{App, Opening, Screen};
use ejecta_game::audio::Audio;
use ejecta_game::input::Device;
use ejecta_game::profile::Profile;
use ejecta_game::reach::Reach;
use ejecta_game::screens::{Page, Request};
use ejecta_game::window::Window;
use ejecta_room::replay::{Problem, Replay};
use ejecta_shared::state::Controller;
use ejecta_shared::text::{MAX_CHAT_CHARS, MAX_NAME_CHARS, clean_line, clean_name};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::episode::Episode;
use ejecta_sim::game::Game;
use macroquad::miniquad::conf::Conf;
use macroquad::window::next_frame;
use serde::Deserialize;
use serde_json::json;

use crate::desk::PageDesk;
use crate::network::PageNetwork;
use crate::page;
use crate::sound::PageSound;
use crate::store::PageStore;

/// What the link says, and where it leads.
#[derive(Default, Deserialize)]
struct Invitation {
    /// Its name. A static host has no server.
    server: Option<String>,
    address: String,
    /// The link's, from its `?` on. It may name a room.
    query: String,
    name: Option<String>,
    spectate: bool,
}

thread_local! {
static APP: Cell<Option<App>> = const { Cell::new(None) };
}

pub fn start() {
    macroquad::Window::from_config(Conf { high_dpi: true, ..Conf::default() }, run());
}

async fn run() {
    std::panic::set_hook(Box::new(|panic| _ = page::ask("panic", &panic.to_string(), &[])));
    let Invitation { server, address, query, name, spectate } =
        page::ask_json("opening", "").unwrap_or_default();
    let server = server.map(|name| clean_line(&name, MAX_CHAT_CHARS));
    let mut profile = Profile::open(Rc::new(PageStore::default()), Path::new(""), Path::new(""));
    // A browser goes fullscreen only when it is asked to.
    profile.settings.fullscreen = false;
    if let Some(name) = name {
        profile.settings.name = clean_line(&name, MAX_NAME_CHARS);
    }
    if let Some(server) = server.as_ref().filter(|_| profile.settings.name.is_empty()) {
        page::ask("name.ask", server, &[]);
        profile.settings.name = typed_name().await;
    }
    // The address bar is about to lose the name, and a reload must not ask for it.
    if server.is_some() {
        profile.save_settings();
    }

    let home = server.map(|_| address.clone());
    let network = Rc::new(PageNetwork::new(Reach::Page(home.clone())));
    let sound = PageSound::default();
    let mut app = App::new(profile, network, Audio::on(Box::new(sound.clone())), Opening::Title);
    if page::ask_json("is.phone", "") == Some(true) {
        app.device = Device::Touch;
    }
    if home.is_some() {
        app.obey(Request::Join {
            address: format!("http://{address}/{query}"),
            password: None,
            spectate,
        });
    }

    let (mut window, mut last_frame) =
        (Window::new(Box::<PageDesk>::default(), false), page::now());
    let mut was_joined = false;
    APP.set(Some(app));
    loop {
        // Out of its cell for the frame, since the page may be left from within one.
        let Some(mut app) = APP.take() else { return };
        let now = page::now();
        let seconds = (now - std::mem::replace(&mut last_frame, now)) / 1_000.0;
        open_chosen_replay(&mut app);
        if let Err(error) = window.frame(&mut app, seconds) {
            page::ask("panic", &error.to_string(), &[]);
            return;
        }
        sound.top_up();
        publish(&app);
        if let Some(join) = app.joined().filter(|_| !was_joined) {
            let room = Some(&join.room).filter(|room| !room.is_main());
            page::ask(
                "rooms.remember",
                &json!({ "room": room, "spectate": join.spectate }).to_string(),
                &[],
            );
        }
        was_joined = app.joined().is_some();
        APP.set(Some(app));
        next_frame().await;
    }
}

async fn typed_name() -> String {
    loop {
        match page::ask("name.typed", "", &[]) {
            Some(name) => return clean_name(&String::from_utf8_lossy(&name)),
            None => next_frame().await,
        }
    }
}

fn open_chosen_replay(app: &mut App) {
    if std::mem::take(&mut app.wants_replay) {
        page::ask("replay.pick", "", &[]);
    }
    let Some(name) = page::ask("replay.name", "", &[]) else { return };
    let name = clean_line(&String::from_utf8_lossy(&name), MAX_CHAT_CHARS);
    let path = Path::new(&name);
    let bytes = page::try_ask("replay.take", "", &[])
        .map_err(|cause| Problem::from(std::io::Error::other(cause)).at(path));
    app.watch(bytes.and_then(|bytes| Replay::new(path, Cursor::new(bytes.unwrap_or_default()))));
}

/// For the page, and whoever drives it.
fn publish(app: &App) {
    let scene = app.screen.scene();
    let screen = match app.screen {
        Screen::Game(_) => "game",
        Screen::Replay(_) => "replay",
        Screen::Stars(_) | Screen::Attract(_) => "title",
    };
    let pilots: Vec<_> = scene.roster.iter().map(|pilot| &*pilot.name).collect();
    let own = scene
        .own_pilot()
        .map(|own| json!({ "name": own.name, "score": own.tally.score, "lives": own.tally.lives }));
    let state = json!({
        "playing": screen != "title",
        "screen": screen,
        "room": app.joined().map(|join| &join.room),
        "page": app.page().map(|page| page.title()),
        "at_title": screen == "title" && matches!(app.page(), Some(Page::Title)),
        "cause": if let Some(Page::Error(error)) = app.page() { Some(&error.cause) } else { None },
        "warning": app.latest_toast(),
        "typing": app.is_chatting(),
        "muted": app.settings().muted,
        "tick": scene.world.tick,
        "wave": scene.world.wave,
        "phase": app.hangar().map(|hangar| hangar.phase),
        "ready": app.hangar().map(|hangar| hangar.you.ready),
        "pilots": pilots,
        "you": own,
        "pursuer": scene.own_pursuer(),
        "targets": app.targets().into_iter().map(|(label, at)| (label.to_owned(), json!([at.x, at.y]))).collect::<serde_json::Map<_, _>>(),
    });
    page::ask("state", &state.to_string(), &[]);
}

/// Saves the settings and the score, as the page is closed.
#[expect(unsafe_code, reason = "the page calls it by name")]
#[unsafe(no_mangle)]
extern "C" fn leave() {
    // There is no screen left to show a failure on.
    let _ = APP.take().map(App::finish);
}

/// That of `ejecta-server sim --bots 1` with this seed and so many ticks: wasm must play the same game.
#[expect(unsafe_code, reason = "the page calls it by name")]
#[unsafe(no_mangle)]
extern "C" fn digest(seed: u32, ticks: u32) -> u64 {
    let mut game = Game::new(Arc::default(), seed.into(), &[("ace", Controller::Pilot)]);
    game.engage_autopilot(game.world().ships()[0].id, Skill::default());
    let mut episode = Episode::new(game, ticks.into());
    episode.hold(ticks, &[]);
    episode.summary().digest
}
