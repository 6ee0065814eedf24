//! What the screens hold of a game. No call waits for the network.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use ejecta_session::remote::{Address, Connector, Join, Remote, Status};
use ejecta_session::scene::Scene;
use ejecta_session::{NetStats, Notice, ServerInfo, Session};
use ejecta_shared::flight::{Controls, Heading};
use ejecta_shared::pilot::{Briefing, Drawing, Id, Observation};
use ejecta_shared::protocol::hangar::HangarRequest;
use ejecta_sim::trace::{BotAnswer, Reply};

use crate::platform::Store;
use crate::solo::{LocalGame, Solo};

pub struct Connection {
    source: Source,
    scene: Scene,
    now: Duration,
    paused: bool,
    shows_ai_debug: bool,
}

enum Source {
    Local(Box<LocalGame>),
    Remote(Box<Remote>),
}

impl Connection {
    /// It is recorded if there is a store, at that path.
    pub fn solo(solo: Solo, record: Option<(Rc<dyn Store>, PathBuf)>) -> Connection {
        let mut connection = Connection::new(Source::Local(Box::new(LocalGame::new(solo, record))));
        connection.update(0.0, Controls::default);
        connection
    }

    /// Returns at once. See [`Connection::status`] for how it goes.
    pub fn join(connector: Rc<dyn Connector>, join: Join) -> Connection {
        Connection::new(Source::Remote(Box::new(Remote::new(connector, join, true))))
    }

    /// Call it once a frame, with the `seconds` since the last. It asks for `controls` once for each tick that has come due.
    pub fn update(&mut self, seconds: f64, mut controls: impl FnMut() -> Controls) {
        self.steer(seconds, |_| controls());
    }

    /// The same, for controls that depend on the heading that the ship has before each tick.
    pub fn steer(&mut self, seconds: f64, mut controls: impl FnMut(Heading) -> Controls) {
        let elapsed = Duration::from_secs_f64(seconds);
        self.now += elapsed;
        self.scene.world.events.clear();
        match &mut self.source {
            Source::Local(game) => {
                if !self.paused {
                    game.update(elapsed, |session| controls(session.predicted_heading()));
                }
                game.session.draw(&mut self.scene, self.shows_ai_debug);
                if self.shows_ai_debug {
                    game.read_ai(&mut self.scene.ai_debug);
                }
            }
            Source::Remote(remote) => {
                remote.update(self.now, |session| controls(session.predicted_heading()));
                remote.session_mut().draw(&mut self.scene, self.shows_ai_debug);
            }
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn status(&self) -> Status {
        match &self.source {
            Source::Local(game) => match (&game.failure, game.session.predicted_tick()) {
                (Some(failure), _) => Status::Ended(failure.clone()),
                (None, Some(_)) => Status::Playing,
                (None, None) => Status::Connecting,
            },
            Source::Remote(remote) => remote.status(),
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        let mut notices = self.session_mut().take_notices();
        if let Source::Local(game) = &mut self.source {
            notices.append(&mut game.notices);
        }
        notices
    }

    pub fn say(&mut self, text: &str) {
        self.session_mut().say(text);
    }

    /// Takes effect while the pilot has no life left, or only watches.
    pub fn follow(&mut self, ship_or_pursuer: Id) {
        self.session_mut().follow(ship_or_pursuer);
    }

    pub fn request(&mut self, request: HangarRequest) {
        self.session_mut().request(request);
    }

    /// A solo game has none.
    pub fn address(&self) -> Option<&Address> {
        let Source::Remote(remote) = &self.source else { return None };
        Some(&remote.join().address)
    }

    /// Only a solo game restarts.
    pub fn restart(&mut self) {
        if let Source::Local(game) = &mut self.source {
            game.restart();
        }
    }

    /// Only a solo game pauses.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    pub fn show_ai_debug(&mut self, shown: bool) {
        self.shows_ai_debug = shown;
    }

    /// Shows what the bot at the controls has drawn. A solo game's replay keeps it.
    pub fn set_drawing(&mut self, draw: Drawing) {
        let Some(ship) = self.scene.you else { return };
        self.scene.drawings = vec![(ship, draw.clone())];
        if let Source::Local(game) = &mut self.source {
            let (tick, reply) = (self.scene.world.tick, Reply { draw, ..Reply::default() });
            game.answer = Some(BotAnswer { ship, tick, reply });
        }
    }

    pub fn stats(&self) -> NetStats {
        match &self.source {
            Source::Local(game) => game.session.stats(),
            Source::Remote(remote) => remote.stats(),
        }
    }

    pub fn server(&self) -> &ServerInfo {
        self.session().server()
    }

    pub fn briefing(&self) -> Option<Briefing> {
        self.session().briefing()
    }

    /// For a bot: what the screen shows, with the events of this frame.
    pub fn observation(&self) -> &Observation {
        &self.scene.world
    }

    fn new(source: Source) -> Connection {
        Connection {
            source,
            scene: Scene::default(),
            now: Duration::ZERO,
            paused: false,
            shows_ai_debug: false,
        }
    }

    fn session(&self) -> &Session {
        match &self.source {
            Source::Local(game) => &game.session,
            Source::Remote(remote) => remote.session(),
        }
    }

    fn session_mut(&mut self) -> &mut Session {
        match &mut self.source {
            Source::Local(game) => &mut game.session,
            Source::Remote(remote) => remote.session_mut(),
        }
    }
}
