//! One crowded room on simulated links: `cargo bench --bench throng [-- CLIENTS...]`.
//!
//! The arena and the pilots are those of the `crowd` benchmark, with no sockets. A tick's time is the
//! CPU time in which the room takes that tick's inputs, steps, and hands out its packets.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use cpu_time::ThreadTime;
use ejecta_room::{ClientId, Newcomer, Output, PilotId, Room, RoomOptions};
use ejecta_session::scene::Scene;
use ejecta_session::{DelayLine, Session};
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Id, Observation, Pilot};
use ejecta_shared::protocol::{Capabilities, Hello};
use ejecta_shared::rng::Rng;
use ejecta_shared::time::{TICK, TICKS_PER_SECOND, seconds, ticks};
use ejecta_shared::transport::Packet;
use ejecta_sim::ai::autopilot::{Autopilot, Skill, TICKS_PER_DECISION};
use ejecta_tests::{link, rules};

type Outcome<T> = Result<T, Box<dyn Error>>;

const CLIENTS: [usize; 3] = [256, 512, 1_000];
const JOINS_PER_TICK: usize = 8;
const SETTLE_TICKS: u32 = ticks(10.0);
const MEASURE_TICKS: u32 = ticks(10.0);
/// The rooms take turns of this length, so that a change in the machine's speed falls on all alike.
const TURN_TICKS: u32 = TICKS_PER_SECOND;
const ARENA: &str = "mode = 'sandbox'\narena = { width = 16000, height = 9000 }\n\
    rocks = { count = 5000, refill = true }\npursuer.count = 16\nship.lives = 1000";

fn main() -> Outcome<()> {
    let asked: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let sizes = if asked.is_empty() { &CLIENTS[..] } else { &asked };
    let mut throngs: Vec<Throng> = sizes.iter().map(|&size| Throng::new(size)).collect();
    for throng in &mut throngs {
        throng.run(SETTLE_TICKS)?;
        throng.figures = Figures::default();
    }
    for _ in 0..MEASURE_TICKS / TURN_TICKS {
        throngs.iter_mut().try_for_each(|throng| throng.run(TURN_TICKS))?;
    }

    println!(
        "| clients | mean tick | times the first row's | oldest standing | stream bytes a second | datagram bytes a second |"
    );
    println!("|---|---|---|---|---|---|");
    for Throng { size, figures, .. } in &throngs {
        let rate = |bytes: usize| bytes as f64 / *size as f64 / seconds(MEASURE_TICKS);
        println!(
            "| {size} | {:.2} ms | {:.2} | {:.2} s | {:.0} | {:.0} |",
            (figures.cpu / MEASURE_TICKS).as_secs_f64() * 1_000.0,
            figures.cpu.div_duration_f64(throngs[0].figures.cpu),
            figures.oldest_standing.as_secs_f64(),
            rate(figures.stream_bytes),
            rate(figures.datagram_bytes),
        );
    }
    Ok(())
}

#[derive(Default)]
struct Figures {
    cpu: Duration,
    oldest_standing: Duration,
    stream_bytes: usize,
    datagram_bytes: usize,
}

struct Throng {
    size: usize,
    room: Room,
    clients: Vec<Client>,
    now: Duration,
    /// Each ship's scores, with when each was last true.
    scores: BTreeMap<(Id, u32), Duration>,
    scene: Scene,
    figures: Figures,
}

impl Throng {
    fn new(size: usize) -> Throng {
        let room = Room::new(rules(ARENA), 1, RoomOptions::default());
        let (clients, now, scores, scene, figures) = Default::default();
        Throng { size, room, clients, now, scores, scene, figures }
    }

    fn run(&mut self, ticks: u32) -> Outcome<()> {
        for _ in 0..ticks {
            self.now += TICK;
            (0..JOINS_PER_TICK.min(self.size - self.clients.len())).for_each(|_| self.join());
            self.run_room()?;
            self.clients.iter_mut().try_for_each(|client| client.run_frame(self.now))?;
            self.check_standings();
        }
        Ok(())
    }

    fn join(&mut self) {
        let number = self.clients.len() as u64;
        let newcomer = Newcomer {
            pilot: PilotId(number),
            name: format!("Bot {number}"),
            capabilities: Capabilities::of_this_release(),
            ..Newcomer::default()
        };
        self.room.join(self.now, ClientId(number), newcomer);
        self.clients.push(Client::new(self.now, number));
    }

    fn run_room(&mut self) -> Outcome<()> {
        let mut inputs = Vec::new();
        for (id, client) in (0..).map(ClientId).zip(&mut self.clients) {
            inputs.extend(std::iter::from_fn(|| Some((id, client.up.receive(self.now)?))));
        }
        let mut outputs = Vec::with_capacity(self.size * 4);
        let start = ThreadTime::now();
        for (id, (arrived, packet)) in &inputs {
            self.room.handle_packet(*arrived, *id, packet);
        }
        self.room.step_if_due(self.now);
        outputs.extend(std::iter::from_fn(|| self.room.poll_output()));
        self.figures.cpu += start.elapsed();

        for output in outputs {
            let Output::Send(id, packet) = output else { return Err(format!("{output:?}").into()) };
            match &packet {
                Packet::Stream(bytes) => self.figures.stream_bytes += bytes.len(),
                Packet::Datagram(bytes) => self.figures.datagram_bytes += bytes.len(),
            }
            self.clients[id.0 as usize].down.send(self.now, packet);
        }
        Ok(())
    }

    /// How long ago the scores on the first client's screen were true.
    fn check_standings(&mut self) {
        let ships = self.room.world().ships().iter();
        self.scores.extend(ships.map(|ship| ((ship.id, ship.tally.score), self.now)));
        self.clients[0].session.draw(&mut self.scene, false);
        for pilot in self.scene.roster.iter() {
            let age = self.now - self.scores[&(pilot.ship, pilot.tally.score)];
            self.figures.oldest_standing = self.figures.oldest_standing.max(age);
        }
    }
}

/// It flies as `ejecta bot` does.
struct Client {
    session: Session,
    up: DelayLine,
    down: DelayLine,
    autopilot: Autopilot,
    observation: Observation,
    controls: Controls,
    ticks: u64,
}

impl Client {
    fn new(now: Duration, number: u64) -> Client {
        let mut session = Session::new(now, Hello::default());
        // The hello is for admission, which comes before a room.
        session.poll();
        let line = |stream| DelayLine::new(link(50, 5, 0.0), Rng::new(number, stream));
        Client {
            session,
            up: line(0),
            down: line(1),
            autopilot: Autopilot::new(Skill::default(), number),
            observation: Observation::default(),
            controls: Controls::default(),
            ticks: number,
        }
    }

    fn run_frame(&mut self, now: Duration) -> Outcome<()> {
        while let Some((arrived, packet)) = self.down.receive(now) {
            self.session.handle(arrived, &packet)?;
        }
        self.session.advance(now, |session| {
            self.ticks += 1;
            if self.ticks.is_multiple_of(TICKS_PER_DECISION)
                && let Some(briefing) = session.briefing()
            {
                session.glance(&mut self.observation);
                self.controls = self.autopilot.fly(&briefing, &self.observation).into();
            }
            self.controls
        });
        while let Some(packet) = self.session.poll() {
            self.up.send(now, packet);
        }
        Ok(())
    }
}
