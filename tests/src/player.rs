//! A session with its own link, frame rate and pilot.

use std::collections::VecDeque;
use std::time::Duration;

use ejecta_room::ClientId;
use ejecta_session::scene::Scene;
use ejecta_session::{DelayLine, Impairment, Session};
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Id, Observation, Pilot, ShipView};
use ejecta_shared::protocol::{Capabilities, DisconnectReason, Hello, RoomName};
use ejecta_shared::rng::Rng;
use ejecta_shared::time::TICK;
use ejecta_shared::transport::Packet;
use ejecta_sim::ai::autopilot::Autopilot;

const SCREENS_KEPT: usize = 150;

pub enum Hands {
    Holding(Controls),
    Autopilot(Box<Autopilot>),
}

pub struct Player {
    pub id: ClientId,
    pub session: Session,
    pub hands: Hands,
    pub scene: Scene,
    pub frame: Duration,
    /// It draws no frames and sends nothing, like a hidden window.
    pub stalled: bool,
    /// Every datagram is lost, both ways.
    pub choked: bool,
    pub disconnected: Option<DisconnectReason>,
    /// What it showed at each of the last ticks, if `remembers` is set.
    pub screens: VecDeque<Observation>,
    pub remembers: bool,
    pub largest_datagram: usize,
    pub(crate) next_frame: Duration,
    pub(crate) up: DelayLine,
    pub(crate) down: DelayLine,
    /// Its clock has nothing to do with the host's.
    clock_ahead: Duration,
    observation: Observation,
}

impl Player {
    pub(crate) fn new(
        id: ClientId,
        now: Duration,
        hello: Hello,
        link: Impairment,
        seed: u64,
    ) -> Player {
        let mut rng = Rng::new(seed, id.0);
        let clock_ahead = Duration::from_secs_f64(rng.between(1e3..1e4));
        Player {
            id,
            session: Session::new(now + clock_ahead, hello),
            hands: Hands::Holding(Controls::default()),
            scene: Scene::default(),
            frame: TICK,
            stalled: false,
            choked: false,
            disconnected: None,
            screens: VecDeque::new(),
            remembers: false,
            largest_datagram: 0,
            next_frame: now + TICK.mul_f64(rng.between(0.0..1.0)),
            up: DelayLine::new(link, Rng::new(rng.bits().into(), 0)),
            down: DelayLine::new(link, Rng::new(rng.bits().into(), 0)),
            clock_ahead,
            observation: Observation::default(),
        }
    }

    pub(crate) fn ask_for(
        &mut self,
        now: Duration,
        hello: Hello,
        room: &RoomName,
        can: Capabilities,
    ) {
        self.session = Session::in_room(now + self.clock_ahead, hello, room, can);
    }

    pub fn ship_id(&self) -> Id {
        self.session.briefing().unwrap().you
    }

    /// Its own ship as it is drawn.
    pub fn ship(&self) -> &ShipView {
        self.scene.world.ship(self.ship_id()).unwrap()
    }

    pub fn screen_at(&self, tick: u64) -> Option<&Observation> {
        self.screens.iter().rfind(|screen| screen.tick == tick)
    }

    pub fn hold(&mut self, controls: Controls) {
        self.hands = Hands::Holding(controls);
    }

    /// Its clock has not counted this long, as after a laptop's sleep.
    pub fn lose_time(&mut self, seconds: f64) {
        self.clock_ahead -= Duration::from_secs_f64(seconds);
    }

    pub fn set_link(&mut self, link: Impairment) {
        (self.up.impairment, self.down.impairment) = (link, link);
    }

    pub(crate) fn run_frame(&mut self, now: Duration) {
        self.next_frame += self.frame;
        if self.stalled || self.disconnected.is_some() {
            return;
        }
        while let Some((arrived, packet)) = self.down.receive(now) {
            self.session.handle(arrived + self.clock_ahead, &packet).unwrap();
        }
        let mut events = Vec::new();
        self.session.advance(now + self.clock_ahead, |session| {
            if self.remembers || matches!(self.hands, Hands::Autopilot(_)) {
                session.observe(&mut self.observation);
                events.extend_from_slice(&self.observation.events);
            }
            if self.remembers {
                self.screens.drain(..self.screens.len().saturating_sub(SCREENS_KEPT));
                self.screens.push_back(self.observation.clone());
            }
            match &mut self.hands {
                Hands::Holding(controls) => *controls,
                Hands::Autopilot(autopilot) => {
                    autopilot.fly(&session.briefing().unwrap(), &self.observation).into()
                }
            }
        });
        self.session.draw(&mut self.scene, false);
        self.scene.world.events.splice(..0, events);

        while let Some(packet) = self.session.poll() {
            if !(self.choked && matches!(packet, Packet::Datagram(_))) {
                self.up.send(now, packet);
            }
        }
    }
}
