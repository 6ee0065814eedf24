//! The ways into a game, and out of one.

use std::sync::Arc;

use ejecta_room::replay::{Replay, ReplayError};
use ejecta_session::remote::{ConnectError, Destination, Join, Status};
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{DisconnectCode, RoomName};
use ejecta_shared::rules::Rules;
use ejecta_sim::ai::autopilot::Skill;

use super::game::ActiveGame;
use super::viewer::ReplayViewer;
use super::{App, ExternalPilot, Screen};
use crate::connection::Connection;
use crate::platform::{Errand, Hosted};
use crate::screens::{ErrorPage, Page, Remedy, Request, Standings};
use crate::solo::Solo;

const ATTRACT_PILOTS: usize = 2;
const CANNOT_JOIN: &str = "Cannot join";
const CANNOT_HOST: &str = "Cannot host";
const ROOM_WORDS: [&str; 8] =
    ["phobos", "deimos", "olympus", "tharsis", "hellas", "elysium", "utopia", "arcadia"];

/// What the command line opens on.
pub enum Opening {
    Title,
    Solo(Solo, Option<Box<dyn ExternalPilot>>),
    Host(Hosted),
    /// The same, once its host has been asked for a name.
    HostUnnamed(Hosted),
    Join(Join),
    Watch(Box<Replay>),
}

/// A connection that has yet to be welcomed.
pub(super) struct PendingJoin {
    connection: Connection,
    hosted: Option<Hosted>,
}

impl App {
    pub(super) fn open(&mut self, opening: Opening) {
        self.must_connect = matches!(opening, Opening::Host(..) | Opening::Join(_));
        match opening {
            Opening::Title => self.show_title(),
            Opening::Solo(solo, bot) => self.play_solo(solo, bot),
            Opening::Host(hosted) => self.dial(hosted.join.clone(), Some(hosted)),
            Opening::HostUnnamed(hosted) => {
                self.unjoined = Some(hosted);
                self.menus.open(Page::Name(Request::JoinOwnGame));
            }
            Opening::Join(join) => self.dial(join, None),
            Opening::Watch(replay) => self.watch(Ok(*replay)),
        }
    }

    pub fn obey(&mut self, request: Request) {
        match request {
            Request::Solo => self.play_solo(self.solo_from_menu(), None),
            Request::Host { port, password, open_to_internet } => {
                self.host(port, password, open_to_internet)
            }
            Request::OpenToInternet(open) => {
                if let Screen::Game(game) = &self.screen {
                    game.open_to_internet(open);
                }
            }
            Request::Join { address, password, spectate } => {
                self.join(&address, None, password, spectate)
            }
            Request::OpenRoom { server, room } => {
                let room = room.or_else(|| random_room(self.network.random_seed()));
                self.join(&server, room, None, false)
            }
            Request::JoinOwnGame => {
                if let Some(hosted) = self.unjoined.take() {
                    let name = self.settings().pilot_name();
                    self.dial(Join { name, ..hosted.join.clone() }, Some(hosted));
                }
            }
            Request::Retry(remedy) => self.retry(remedy),
            Request::WatchLastGame => {
                self.watch(self.profile.store.open_replay(&self.profile.last_replay()))
            }
            Request::PickReplay => self.wants_replay = true,
            Request::Restart => {
                match &mut self.screen {
                    Screen::Game(game) => game.restart(&mut self.profile),
                    Screen::Replay(viewer) => viewer.rewind(),
                    Screen::Stars(_) | Screen::Attract(_) => {}
                }
                self.menus.close_all();
            }
            Request::Leave => self.leave(false),
            Request::Quit => self.leave(true),
            Request::Copy(text) => self.errands.push(Errand::Copy(text)),
            Request::Hangar(request) => self.ask_room(request),
            Request::EndGame { quits } => {
                if let Screen::Game(game) = &mut self.screen {
                    game.stop_hosting(quits);
                }
                self.menus.close_all();
            }
        }
    }

    /// The player has closed the window. A host is asked first, but only once.
    pub fn close(&mut self) {
        match self.page() {
            Some(Page::EndGame { .. }) => self.is_over = true,
            _ => self.leave(true),
        }
    }

    fn leave(&mut self, quits: bool) {
        match &mut self.screen {
            Screen::Game(game) if game.guests() > 0 => {
                game.let_go();
                self.menus.open(Page::EndGame { guests: game.guests(), quits });
            }
            _ if quits => self.is_over = true,
            _ => self.show_title(),
        }
    }

    pub(super) fn follow_join(&mut self, seconds: f64) {
        let Some(mut joining) = self.joining.take() else { return };
        joining.connection.update(seconds, Controls::default);
        match joining.connection.status() {
            Status::Connecting => self.joining = Some(joining),
            Status::Ended(failure) => self.show_failure(CANNOT_JOIN, failure),
            Status::Playing | Status::Reconnecting => {
                self.must_connect = false;
                if let Some(join) = &self.last_join {
                    self.profile.settings.remember_server(join, &joining.connection.server().name);
                }
                self.begin(ActiveGame::online(joining.connection, joining.hosted, &self.reach));
            }
        }
    }

    /// Leaves a game that cannot go on.
    pub(super) fn check_game(&mut self) {
        let Screen::Game(game) = &self.screen else { return };
        if let Some((failure, has_started)) = game.bot_failure() {
            self.failure.get_or_insert_with(|| failure.to_owned());
            self.is_over |= !has_started;
        }
        if let Some(quits) = game.ending.filter(|_| game.status() != Status::Playing) {
            let standings = Standings::of(game.scene());
            self.show_title();
            self.menus.open(Page::Ended { standings, quits });
        } else if let Status::Ended(failure) = game.status() {
            self.show_failure("Disconnected", failure);
        }
    }

    pub(super) fn show_replay_error(&mut self, error: &impl ToString) {
        self.show_error("Cannot play the replay", error.to_string(), None);
    }

    /// A solo round that is given up still counts.
    pub(super) fn set_screen(&mut self, screen: Screen) {
        if let Screen::Game(game) = &mut self.screen {
            game.enter_score(&mut self.profile);
        }
        self.screen = screen;
        self.renderer.reset();
        self.audio.reset();
    }

    fn show_title(&mut self) {
        (self.joining, self.unjoined, self.must_connect) = (None, None, false);
        if !matches!(self.screen, Screen::Attract(_)) {
            let seed = self.network.random_seed();
            let (wingmates, skill) = (ATTRACT_PILOTS, Skill::Regular);
            let attract = Solo { seed, wingmates, skill, spectate: true, ..Solo::default() };
            self.set_screen(Screen::Attract(Box::new(Connection::solo(attract, None))));
        }
        self.has_replay = self.profile.store.exists(&self.profile.last_replay()).unwrap_or(false);
        self.menus.return_to_title();
    }

    fn show_error(&mut self, title: &'static str, cause: String, remedy: Option<Remedy>) {
        let standings = match &self.screen {
            Screen::Game(game) => Standings::of(game.scene()),
            _ => Standings::default(),
        };
        self.show_title();
        self.menus.open(Page::Error(ErrorPage { title, cause, remedy, standings }));
    }

    fn show_failure(&mut self, title: &'static str, failure: ConnectError) {
        if self.must_connect {
            (self.failure, self.is_over) = (Some(failure.to_string()), true);
            return;
        }
        let (cause, remedy) = explain(failure);
        let title = if matches!(remedy, Remedy::Password(_)) { "Password" } else { title };
        self.show_error(title, cause, Some(remedy).filter(|_| self.last_join.is_some()));
    }

    fn solo_from_menu(&self) -> Solo {
        let settings = self.settings();
        Solo {
            rules: Arc::new(Rules { cheats: true, ..settings.game.rules() }),
            seed: self.network.random_seed(),
            name: settings.pilot_name(),
            wingmates: settings.game.solo_bots().into(),
            skill: settings.game.skill,
            spectate: false,
        }
    }

    fn play_solo(&mut self, solo: Solo, bot: Option<Box<dyn ExternalPilot>>) {
        let record = Some((self.profile.store.clone(), self.profile.last_replay()));
        self.last_join = None;
        self.begin(ActiveGame::solo(Connection::solo(solo, record), bot));
    }

    fn begin(&mut self, mut game: ActiveGame) {
        if !self.settings().taught {
            game.teach();
        }
        self.set_screen(Screen::Game(Box::new(game)));
        self.menus.close_all();
    }

    pub fn watch(&mut self, opened: Result<Replay, ReplayError>) {
        let replay = match opened {
            Ok(replay) => replay,
            Err(error) => return self.show_replay_error(&error),
        };
        self.joining = None;
        if replay.is_cut() {
            self.toasts.warn("This replay is cut short, and plays up to the cut");
        }
        self.set_screen(Screen::Replay(Box::new(ReplayViewer::new(replay))));
        self.menus.close_all();
    }

    fn host(&mut self, port: u16, password: Option<String>, open_to_internet: bool) {
        let (name, setup) = (self.settings().pilot_name(), self.settings().game);
        match self.network.host(&name, setup, port, password) {
            Ok(hosted) => {
                hosted.server.open_to_internet(open_to_internet);
                self.dial(hosted.join.clone(), Some(hosted));
            }
            Err(error) => self.show_error(CANNOT_HOST, error, None),
        }
    }

    /// To `room`, or else the one that the link names.
    fn join(
        &mut self,
        link: &str,
        room: Option<RoomName>,
        password: Option<String>,
        spectate: bool,
    ) {
        match link.parse() {
            Ok(Destination { address, room: linked }) => {
                let password = password.unwrap_or_default();
                let plain = Join::new(address, &self.settings().pilot_name());
                self.dial(Join { room: room.unwrap_or(linked), password, spectate, ..plain }, None);
            }
            Err(error) => self.show_error(CANNOT_JOIN, format!("{error}"), None),
        }
    }

    fn retry(&mut self, remedy: Remedy) {
        let Some(mut join) = self.last_join.take() else { return };
        match remedy {
            Remedy::TryAgain => {}
            Remedy::Password(password) => join.password = password,
            Remedy::Trust(fingerprint) => join.fingerprint = Some(fingerprint),
        }
        self.menus.close();
        self.dial(join, None);
    }

    fn dial(&mut self, join: Join, hosted: Option<Hosted>) {
        self.last_join = hosted.is_none().then(|| join.clone());
        let room =
            if join.room.is_main() { String::new() } else { format!(", room {}", join.room) };
        self.menus.open(Page::Connecting(format!("{}{room}", join.address)));
        let connection = Connection::join(self.network.clone(), join);
        self.joining = Some(PendingJoin { connection, hosted });
    }
}

/// Easy to read out, and unlikely to be open already.
fn random_room(seed: u64) -> Option<RoomName> {
    let words = ROOM_WORDS.len() as u64;
    format!("{}-{:04}", ROOM_WORDS[(seed % words) as usize], seed / words % 10_000).parse().ok()
}

fn explain(failure: ConnectError) -> (String, Remedy) {
    match &failure {
        // Its own message speaks of a flag.
        ConnectError::IdentityChanged { address, found } => {
            (format!("{address} is not the server that it was last time"), Remedy::Trust(*found))
        }
        ConnectError::Dismissed(reason) if reason.code == DisconnectCode::Password => {
            (failure.to_string(), Remedy::Password(String::new()))
        }
        _ => (failure.to_string(), Remedy::TryAgain),
    }
}
