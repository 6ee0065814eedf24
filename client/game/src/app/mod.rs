//! The program round a game: it hands events to the menus or the game, and does what they ask.

mod game;
mod hangar;
mod icon;
mod launch;
mod paste;
mod touch;
mod viewer;

use std::net::IpAddr;
use std::rc::Rc;

use ejecta_room::replay::ReplayError;
use ejecta_session::remote::Join;
use ejecta_session::scene::Scene;
use ejecta_shared::flight::Controls;
use ejecta_sim::self_test::{self, Check};
use macroquad::math::Vec2;

use self::game::ActiveGame;
pub use self::game::ExternalPilot;
pub use self::icon::icon;
pub use self::launch::Opening;
use self::launch::PendingJoin;
use self::paste::PendingPaste;
use self::viewer::ReplayViewer;
use crate::audio::Audio;
use crate::connection::Connection;
use crate::input::{Action, Button, Device, Event, Fingers, Layout};
use crate::platform::{Answer, Errand, Hosted, LanGame, Network};
use crate::profile::{Profile, Settings, SoloRound};
use crate::reach::Reach;
use crate::render::{Canvas, Hud, Renderer};
use crate::room_lists::RoomLists;
use crate::screens::{Context, GameSource, Legend, Menus, Page, Toasts};

/// Changes are written this often, and so not at every letter of a name.
const SAVE_SECONDS: f64 = 1.0;
/// A window system may take the focus away for a moment as it goes to or from fullscreen.
const RESIZE_SECONDS: f64 = 1.0;

/// What the window knows of the keyboard and the network.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub layout: &'a Layout,
    pub lan_games: Option<&'a [LanGame]>,
    pub own_addresses: &'a [IpAddr],
}

/// What fills the window, under any menu.
pub enum Screen {
    Stars(Box<Scene>),
    /// The autopilot plays behind the title.
    Attract(Box<Connection>),
    Game(Box<ActiveGame>),
    Replay(Box<ReplayViewer>),
}

pub struct App {
    profile: Profile,
    network: Rc<dyn Network>,
    pub screen: Screen,
    menus: Menus,
    toasts: Toasts,
    joining: Option<PendingJoin>,
    /// A server whose host is being asked for a name.
    unjoined: Option<Hosted>,
    room_lists: RoomLists,
    /// To try again with.
    last_join: Option<Join>,
    /// The command line asked for this join, so its failure ends the program.
    must_connect: bool,
    renderer: Renderer,
    audio: Audio,
    self_test: Vec<Check>,
    has_replay: bool,
    reach: Reach,
    /// For a page to open its file picker.
    pub wants_replay: bool,
    pub device: Device,
    fingers: Fingers,
    /// Of the last frame's canvas.
    size: Vec2,
    unsaved_for: f64,
    /// For the window to hand to its desk.
    pub errands: Vec<Errand>,
    pasting: Option<PendingPaste>,
    resizing_for: f64,
    pub is_over: bool,
    /// Why the program will end with a failure.
    pub failure: Option<String>,
}

impl App {
    pub fn new(profile: Profile, network: Rc<dyn Network>, audio: Audio, opening: Opening) -> App {
        let mut app = App {
            reach: network.reach(),
            profile,
            network,
            screen: Screen::Stars(Box::default()),
            menus: Menus::default(),
            toasts: Toasts::default(),
            joining: None,
            unjoined: None,
            room_lists: RoomLists::default(),
            last_join: None,
            must_connect: false,
            renderer: Renderer::new(),
            audio,
            self_test: self_test::run(),
            has_replay: false,
            wants_replay: false,
            device: Device::Keys,
            fingers: Fingers::default(),
            size: Vec2::ONE,
            unsaved_for: 0.0,
            errands: Vec::new(),
            pasting: None,
            resizing_for: 0.0,
            is_over: false,
            failure: None,
        };
        app.open(opening);
        app
    }

    pub fn settings(&self) -> &Settings {
        &self.profile.settings
    }

    pub fn page(&self) -> Option<&Page> {
        self.menus.page()
    }

    /// How the game on the screen was joined, if it is another's.
    pub fn joined(&self) -> Option<&Join> {
        self.last_join.as_ref().filter(|_| matches!(self.screen, Screen::Game(_)))
    }

    pub fn wants_pointer(&self) -> bool {
        match &self.screen {
            Screen::Game(game) => self.page().is_some() || game.is_over(),
            _ => true,
        }
    }

    pub fn frame(
        &mut self,
        events: &[Event],
        environment: Environment,
        seconds: f64,
        canvas: &mut Canvas,
    ) {
        let was_fullscreen = self.settings().fullscreen;
        for event in self.finish_paste(seconds).iter().chain(events) {
            self.handle(event, environment);
        }
        let has_resized = self.settings().fullscreen != was_fullscreen;
        self.resizing_for = if has_resized { RESIZE_SECONDS } else { self.resizing_for - seconds };
        let played = self.play(seconds);
        // After the screen, so that a game which begins here is not given this frame's time twice.
        self.follow_join(seconds);
        self.list_rooms(seconds, environment);
        self.keep(seconds);
        self.sound(played);
        self.draw(canvas, environment, seconds, played);
        self.errands.extend(canvas.take_wanted_glyphs().into_iter().map(Errand::Glyph));
    }

    pub fn hear_answer(&mut self, answer: Answer, canvas: &mut Canvas) {
        match answer {
            Answer::Copied(Ok(text)) => self.toasts.tell(format!("Copied {text}")),
            Answer::Copied(Err(cause)) => self.toasts.warn(format!("Cannot copy: {cause}")),
            Answer::Pasted(text) => {
                if let Some(paste) = &mut self.pasting {
                    paste.answer = Some(text);
                }
            }
            Answer::Glyph(character, image) => canvas.supply_glyph(character, image),
        }
    }

    /// What [`App::finish`] would enter in the high scores.
    pub fn unentered_round(&self) -> Option<SoloRound> {
        let Screen::Game(game) = &self.screen else { return None };
        game.unentered_round()
    }

    pub fn finish(mut self) -> Result<(), String> {
        self.set_screen(Screen::Stars(Box::default()));
        self.profile.save_settings();
        self.profile.make_up_saves();
        let unshown = self.profile.errors.first().map(ToString::to_string);
        self.failure.or(unshown).map_or(Ok(()), Err)
    }

    /// Returns the events that have waited for the clipboard, once it has answered or been given up.
    fn finish_paste(&mut self, seconds: f64) -> Vec<Event> {
        let Some(paste) = self.pasting.take_if(|paste| paste.wait(seconds)) else {
            return Vec::new();
        };
        let text = paste.answer.unwrap_or(Err("the clipboard does not answer".to_owned()));
        let text = text.map_err(|cause| self.toasts.tell(format!("Cannot paste: {cause}")));
        text.map(Event::Text).into_iter().chain(paste.later_events).collect()
    }

    pub fn latest_toast(&self) -> Option<&str> {
        self.toasts.latest()
    }

    pub fn is_chatting(&self) -> bool {
        matches!(&self.screen, Screen::Game(game) if game.is_typing())
    }

    fn handle(&mut self, event: &Event, environment: Environment) {
        if let Some(paste) = &mut self.pasting {
            return paste.later_events.push(event.clone());
        }
        if *event == Event::Paste && (self.is_chatting() || self.menus.is_typing()) {
            self.pasting = Some(PendingPaste::default());
            return self.errands.push(Errand::Paste);
        }
        match *event {
            Event::Touch(touch) => return self.handle_touch(touch, environment),
            Event::FocusLost => self.fingers = Fingers::default(),
            Event::Press(Button::Key(_)) => self.device = Device::Keys,
            Event::Press(Button::Pad(_)) => self.device = Device::Pad,
            _ => {}
        }
        if self.toggle_setting(event) {
            return;
        }
        if self.page().is_some() {
            return self.handle_in_menu(event, environment);
        }
        let page = match &mut self.screen {
            Screen::Game(game) if *event == Event::FocusLost && self.resizing_for > 0.0 => {
                return game.let_go();
            }
            Screen::Game(game) => game.handle(event, &mut self.profile, &mut self.toasts),
            Screen::Replay(viewer) => {
                let keys = &self.profile.settings.keys;
                viewer.handle(event, keys, &mut self.toasts);
                let pauses = event.pressed(keys) == Some(Action::Menu) && !viewer.close_help();
                pauses.then_some(Page::Pause(GameSource::Replay))
            }
            Screen::Stars(_) | Screen::Attract(_) => None,
        };
        if let Some(page) = page {
            self.menus.open(page);
        }
    }

    /// The keys that work on every screen. Says whether the event was one.
    fn toggle_setting(&mut self, event: &Event) -> bool {
        let &Event::Press(button) = event else { return false };
        let has_meaning = self.is_chatting() || self.menus.has_use_for(button);
        if self.menus.is_listening() || (has_meaning && !button.is_function_key()) {
            return false;
        }
        let settings = &mut self.profile.settings;
        match settings.keys.action(button) {
            Some(Action::Fullscreen) => settings.fullscreen = !settings.fullscreen,
            Some(Action::Mute) => {
                settings.muted = !settings.muted;
                self.toasts.tell(if settings.muted { "Sound off" } else { "Sound on" });
            }
            _ => return false,
        }
        true
    }

    fn handle_in_menu(&mut self, event: &Event, environment: Environment) {
        let (menus, mut context) = self.menus_in(environment);
        let (cue, request) = menus.handle(event, &mut context);
        cue.into_iter().for_each(|cue| self.audio.cue(cue));
        request.into_iter().for_each(|request| self.obey(request));
    }

    fn menus_in<'a>(&'a mut self, environment: Environment<'a>) -> (&'a mut Menus, Context<'a>) {
        let name_in_game = match &self.screen {
            Screen::Game(game) => game.scene().own_pilot().map(|pilot| &*pilot.name),
            _ => None,
        };
        let context = Context {
            name_in_game,
            hangar: self.screen.hangar(),
            profile: &mut self.profile,
            toasts: &mut self.toasts,
            layout: environment.layout,
            device: self.device,
            has_replay: self.has_replay,
            reach: &self.reach,
            self_test: &self.self_test,
            lan_games: environment.lan_games,
            room_lists: &self.room_lists,
            own_addresses: environment.own_addresses,
        };
        (&mut self.menus, context)
    }

    /// Moves the screen on, and returns the seconds of game that have passed.
    pub fn play(&mut self, seconds: f64) -> f64 {
        let in_menu = self.page().is_some();
        match &mut self.screen {
            Screen::Stars(_) => seconds,
            Screen::Attract(connection) => {
                connection.update(seconds, Controls::default);
                connection.take_notices();
                seconds
            }
            Screen::Game(game) => {
                let (profile, toasts, audio) =
                    (&mut self.profile, &mut self.toasts, &mut self.audio);
                let phase = game.hangar().map(|hangar| hangar.phase);
                let played = game.update(seconds, in_menu, profile, toasts, audio);
                if let Some(invitation) = game.follow_router(in_menu, toasts) {
                    self.menus.update_invitation(invitation);
                }
                self.errands.extend(game.take_errand());
                self.follow_hangar(phase);
                self.check_game();
                played
            }
            Screen::Replay(_) if in_menu => 0.0,
            Screen::Replay(viewer) => {
                play_replay(viewer, &mut self.renderer, &mut self.audio, seconds).unwrap_or_else(
                    |error| {
                        self.show_replay_error(&error);
                        seconds
                    },
                )
            }
        }
    }

    fn list_rooms(&mut self, seconds: f64, environment: Environment) {
        let servers = match self.menus.page() {
            Some(Page::Title | Page::NewRoom(_)) => Vec::from_iter(self.reach.home()),
            Some(Page::Join(_)) => {
                let nearby = environment.lan_games.into_iter().flatten().map(|game| &game.address);
                nearby.chain(&self.profile.settings.recent_servers).map(String::as_str).collect()
            }
            _ => Vec::new(),
        };
        self.room_lists.update(seconds, &servers, |server| self.network.list_rooms(server));
    }

    fn keep(&mut self, seconds: f64) {
        self.unsaved_for += seconds;
        if self.unsaved_for >= SAVE_SECONDS {
            self.unsaved_for = 0.0;
            self.profile.save_settings();
            self.profile.retry_saves();
        }
        self.toasts.advance(seconds);
        self.profile.errors.drain(..).for_each(|error| self.toasts.warn(error.to_string()));
    }

    fn sound(&mut self, played: f64) {
        self.audio.set_volume(self.profile.settings.loudness());
        self.audio.set_music_volume(f32::from(self.profile.settings.music.min(100)) / 100.0);
        self.audio.follow(self.renderer.pan);
        match self.screen {
            Screen::Game(_) | Screen::Replay(_) => {
                self.audio.hear(self.screen.scene(), played as f32)
            }
            Screen::Stars(_) | Screen::Attract(_) => self.audio.hush(),
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, environment: Environment, seconds: f64, played: f64) {
        let settings = &self.profile.settings;
        let hud = match &self.screen {
            Screen::Game(game) => game.hud(),
            Screen::Replay(_) => Hud::Shown,
            Screen::Stars(_) | Screen::Attract(_) => Hud::Hidden,
        };
        self.renderer.draw(canvas, self.screen.scene(), played as f32, &settings.effects, hud);
        let legend =
            Legend { bindings: &settings.keys, layout: environment.layout, device: self.device };
        match &mut self.screen {
            _ if self.menus.page().is_some() => {}
            Screen::Game(game) => game.draw(canvas, legend, settings.key_hints),
            Screen::Replay(viewer) => viewer.draw(canvas, legend),
            Screen::Stars(_) | Screen::Attract(_) => {}
        }
        self.size = canvas.size();
        if self.device == Device::Touch {
            self.thumbs().draw(canvas, &self.fingers, self.screen.scene());
        }
        let (menus, mut context) = self.menus_in(environment);
        menus.draw(canvas, &mut context, seconds as f32);
        self.toasts.draw(canvas, self.page().is_some());
    }
}

impl Screen {
    pub fn scene(&self) -> &Scene {
        match self {
            Screen::Stars(scene) => scene,
            Screen::Attract(connection) => connection.scene(),
            Screen::Game(game) => game.scene(),
            Screen::Replay(viewer) => viewer.scene(),
        }
    }
}

fn play_replay(
    viewer: &mut ReplayViewer,
    renderer: &mut Renderer,
    audio: &mut Audio,
    seconds: f64,
) -> Result<f64, ReplayError> {
    if viewer.seek()? {
        renderer.reset();
        audio.reset();
    }
    viewer.update(seconds)
}
