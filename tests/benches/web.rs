//! WebRTC against QUIC, on a real server on loopback: `cargo bench --bench web [-- cpu|link [SECONDS]]`.
//!
//! The WebRTC pilots are the tests' stand-in for the page, so their end of SCTP is str0m's and not a
//! browser's. `EJECTA_SERVER_BINARY` may name the server. It reads `/proc`, so it needs Linux.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use ejecta_session::remote::Status;
use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::pilot::{Event, Observation, Pilot};
use ejecta_shared::time::TICK;
use ejecta_sim::ai::autopilot::{Autopilot, Skill};
use ejecta_tests::feel::{Death, Feel};
use ejecta_tests::page::{Client, Page, runtime};
use ejecta_tests::processes::{Server, cpu_seconds};
use ejecta_tests::relay::Relay;
use ejecta_tests::spread;

type Outcome<T> = Result<T, Box<dyn Error>>;

const TRANSPORTS: [&str; 2] = ["quic", "webrtc"];
const CLIENTS: usize = 32;
const CPU_RUNS: usize = 5;
const JOIN_PATIENCE: Duration = Duration::from_mins(1);
const SETTLE_SECONDS: f64 = 3.0;
/// Less often than a bot, so that the pilots leave the server its core.
const TICKS_PER_DECISION: u64 = 4;
/// A rock whose edge is farther from a ship's centre than this cannot kill it fairly.
const NEAR: f64 = 80.0;

const SERVER: &str = "--seed 1 --max-players 32 --set rocks.refill=true --set ship.lives=100000";
const WAVE: &str = "--set rocks.count=40";
const DENSE: &str = "--mode sandbox --set arena.width=3200 --set arena.height=1800 \
    --set rocks.count=400 --set laser.range=100";

fn main() -> Outcome<()> {
    let asked = |part| std::env::args().any(|word| word == part);
    let seconds = std::env::args().find_map(|word| word.parse().ok());
    if !asked("link") {
        cpu(seconds.unwrap_or(10.0))?;
    }
    if !asked("cpu") {
        link(seconds.unwrap_or(120.0))?;
    }
    Ok(())
}

fn cpu(seconds: f64) -> Outcome<()> {
    println!("{CLIENTS} autopilots among 40 rocks: {CPU_RUNS} runs of {seconds} s each, in turn\n");
    let mut runs = Vec::new();
    for _ in 0..CPU_RUNS {
        runs.push([cpu_run(TRANSPORTS[0], seconds)?, cpu_run(TRANSPORTS[1], seconds)?]);
    }
    println!(
        "| | server's CPU, % of a core | snapshots a second | % of the time on it |\n|---|---|---|---|"
    );
    for (side, transport) in TRANSPORTS.iter().enumerate() {
        let columns = [0, 1, 2].map(|column| spread(runs.iter().map(|run| run[side][column]), 2));
        println!("| {transport} | {} |", columns.join(" | "));
    }
    println!("\nwebrtc / quic: {}\n", spread(runs.iter().map(|run| run[1][0] / run[0][0]), 2));
    Ok(())
}

fn cpu_run(transport: &'static str, seconds: f64) -> Outcome<[f64; 3]> {
    let (runtime, (server, web)) = (runtime(), start(WAVE, &[]));
    let join = |number| {
        let name = format!("Pilot {number}");
        let client = match transport {
            "quic" => Client::on_desktop(&runtime, server.address, &name),
            _ => Client::on_page(&runtime, Page::new(web, true), &name, ""),
        };
        Flyer::new(client, transport, number)
    };
    let mut flyers: Vec<_> = (0..CLIENTS).map(join).collect();
    settle(&mut flyers)?;
    let sample = |flyers: &[Flyer]| -> Outcome<_> {
        let snapshots: u64 = flyers.iter().map(|it| it.client.remote.stats().snapshots).sum();
        Ok((Instant::now(), cpu_seconds(server.process.id())?, snapshots as f64))
    };
    let before = sample(&flyers)?;
    fly(&mut flyers, seconds)?;
    let after = sample(&flyers)?;
    let seconds = (after.0 - before.0).as_secs_f64();
    Ok([
        (after.1 - before.1) / seconds * 100.0,
        (after.2 - before.2) / seconds / CLIENTS as f64,
        flyers.iter().map(Flyer::percent_on_transport).sum::<f64>() / CLIENTS as f64,
    ])
}

fn link(seconds: f64) -> Outcome<()> {
    let (runtime, folder) = (runtime(), tempfile::tempdir()?);
    let replay = folder.path().join("game.ejr");
    let (mut server, web) = start(DENSE, &["--record", &replay.to_string_lossy()]);
    let join = |number: usize| {
        let link = ejecta_tests::link(150, 10, 5.0);
        let relay = Relay::start(&runtime, (server.address, web), link, number as u64);
        let (name, transport) = (format!("Pilot {number}"), TRANSPORTS[number % 2]);
        let page = Page { relay: Some(relay.udp), ..Page::new(relay.tcp, true) };
        let client = match transport {
            "quic" => Client::on_desktop(&runtime, relay.udp, &name),
            _ => Client::on_page(&runtime, page, &name, ""),
        };
        Flyer::new(client, transport, number)
    };
    let mut flyers: Vec<_> = (0..CLIENTS).map(join).collect();
    settle(&mut flyers)?;
    let before: Vec<_> = flyers.iter().map(|flyer| flyer.client.remote.stats()).collect();
    flyers.iter_mut().for_each(|flyer| flyer.screens = Some(BTreeMap::new()));
    let late = fly(&mut flyers, seconds)?;
    let skipped = server.metric("ejecta_skipped_ticks_total");
    #[cfg(unix)]
    server.stop();
    let feels = judge(&replay, &flyers)?;

    println!(
        "{} autopilots at full thrust on each, together for {seconds} s at 150 ms, 10 ms of jitter and 5% loss each way",
        CLIENTS / 2
    );
    println!("{late:.1}% of their frames were late, and the server skipped {skipped} ticks\n");
    println!(
        "| | corrections in 1,000 ticks | for one pilot | unfair deaths, with the 95% margin | % for one pilot | round trip, ms | snapshots a second | % of the time on it |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (side, transport) in TRANSPORTS.iter().enumerate() {
        let each = |figure: &dyn Fn(usize) -> f64| {
            (side..CLIENTS).step_by(2).map(figure).collect::<Vec<_>>()
        };
        let stats = |pilot: usize| flyers[pilot].client.remote.stats();
        let corrections = each(&|it| (stats(it).corrections - before[it].corrections) as f64);
        let ticks = each(&|it| (stats(it).predicted_ticks - before[it].predicted_ticks) as f64);
        let deaths = each(&|it| feels[it].deaths as f64);
        let unfair = each(&|it| feels[it].unfair_deaths as f64);
        let sum = |figures: &[f64]| figures.iter().sum::<f64>();
        let share = sum(&unfair) / sum(&deaths);
        println!(
            "| {transport} | {:.2} | {} | {:.1}% ± {:.1} of {} | {} | {} | {} | {} |",
            sum(&corrections) * 1_000.0 / sum(&ticks),
            spread(corrections.iter().zip(&ticks).map(|(part, whole)| part * 1_000.0 / whole), 2),
            share * 100.0,
            196.0 * (share * (1.0 - share) / sum(&deaths)).sqrt(),
            sum(&deaths),
            spread(
                unfair.iter().zip(&deaths).map(|(part, whole)| part * 100.0 / whole.max(1.0)),
                2
            ),
            spread(each(&|it| stats(it).round_trip.as_secs_f64() * 1_000.0), 2),
            spread(each(&|it| (stats(it).snapshots - before[it].snapshots) as f64 / seconds), 2),
            spread(each(&|it| flyers[it].percent_on_transport()), 2),
        );
    }
    Ok(())
}

/// Takes the deaths from the server's replay, and judges each on its victim's screen.
fn judge(replay: &Path, flyers: &[Flyer]) -> Outcome<Vec<Feel>> {
    let mut replay = ejecta_system::replay_file::open(replay)?;
    let (mut feels, mut before) = (vec![Feel::default(); flyers.len()], Observation::default());
    for position in 1..=replay.length() {
        replay.observe(|_| true, &mut before);
        for event in replay.play_to(position as f64)? {
            let Event::Death { ship, cause, by, .. } = event else { continue };
            let is_victim = |it: &Flyer| {
                it.client.remote.session().briefing().is_some_and(|own| own.you == ship)
            };
            let victim = flyers.iter().position(is_victim).ok_or("a stranger died")?;
            let screens = flyers[victim].screens.as_ref().ok_or("no screens were kept")?;
            let is_measured = screens.range(..=before.tick).next().is_some()
                && screens.range(before.tick..).next().is_some();
            if is_measured {
                let seed = before.rocks.iter().find(|rock| rock.id == by).map(|rock| rock.seed);
                let (death, torus) = (Death { ship, cause, by, seed }, replay.rules().torus());
                feels[victim].judge(&death, screens.get(&before.tick), torus);
            }
        }
    }
    Ok(feels)
}

fn start(field: &str, more: &[&str]) -> (Server, std::net::SocketAddr) {
    let words = SERVER.split_whitespace().chain(field.split_whitespace());
    Server::start_with_web(&words.chain(more.iter().copied()).collect::<Vec<_>>())
}

/// Waits until each is on its transport, and its clock has found the link's delay.
fn settle(flyers: &mut [Flyer]) -> Outcome<()> {
    let start = Instant::now();
    while flyers.iter().any(|flyer| flyer.frames_on_transport == 0) {
        if start.elapsed() > JOIN_PATIENCE {
            return Err("a pilot never got on its transport".into());
        }
        fly(flyers, 0.1)?;
    }
    fly(flyers, SETTLE_SECONDS)?;
    flyers.iter_mut().for_each(|flyer| (flyer.frames, flyer.frames_on_transport) = (0, 0));
    Ok(())
}

/// Gives the percentage of frames that this machine was too busy to begin on time.
fn fly(flyers: &mut [Flyer], seconds: f64) -> Outcome<f64> {
    let (start, frames, mut late) = (Instant::now(), (seconds / TICK.as_secs_f64()) as u32, 0);
    for frame in 1..=frames {
        flyers.iter_mut().try_for_each(Flyer::run_frame)?;
        let spare = (TICK * frame).checked_sub(start.elapsed());
        late += u32::from(spare.is_none());
        std::thread::sleep(spare.unwrap_or_default());
    }
    Ok(f64::from(late) * 100.0 / f64::from(frames))
}

struct Flyer {
    client: Client,
    transport: &'static str,
    autopilot: Autopilot,
    observation: Observation,
    controls: Controls,
    ticks: u64,
    /// By tick, what it showed near its ship.
    screens: Option<BTreeMap<u64, Observation>>,
    frames: u32,
    frames_on_transport: u32,
}

impl Flyer {
    fn new(client: Client, transport: &'static str, number: usize) -> Flyer {
        let (observation, controls, screens, frames, frames_on_transport) = Default::default();
        let (autopilot, ticks) = (Autopilot::new(Skill::Novice, number as u64), number as u64 / 2);
        Flyer {
            client,
            transport,
            autopilot,
            observation,
            controls,
            ticks,
            screens,
            frames,
            frames_on_transport,
        }
    }

    fn run_frame(&mut self) -> Outcome<()> {
        self.client.update(|session| {
            let Some(briefing) = session.briefing() else { return self.controls };
            session.glance(&mut self.observation);
            self.ticks += 1;
            if self.ticks.is_multiple_of(TICKS_PER_DECISION) {
                self.controls = self.autopilot.fly(&briefing, &self.observation).into();
            }
            if let Some(screens) = &mut self.screens
                && let Some(own) = self.observation.ship(briefing.you).cloned()
            {
                // A careful pilot dies too seldom for the deaths to be compared.
                self.controls.thrust = Axis::new(1.0);
                let seen = &mut self.observation;
                seen.rocks.retain(|it| {
                    briefing.arena.offset(own.pos, it.pos).length() < it.radius + NEAR
                });
                (seen.ships, seen.events) = (vec![own], Vec::new());
                screens.insert(seen.tick, seen.clone());
            }
            self.controls
        });
        let status = self.client.remote.status();
        let is_on = status == Status::Playing && self.client.transport() == self.transport;
        self.frames += 1;
        self.frames_on_transport += u32::from(is_on);
        match status {
            Status::Ended(why) => Err(format!("a pilot on {}: {why}", self.transport).into()),
            _ => Ok(()),
        }
    }

    fn percent_on_transport(&self) -> f64 {
        f64::from(self.frames_on_transport) * 100.0 / f64::from(self.frames)
    }
}
