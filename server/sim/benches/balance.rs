//! How the game plays for pilots of each skill: `cargo bench --bench balance [-- TABLE [GAMES]]`.
//!
//! `TABLE` is `classic`, `waves` or `tricks`. It prints Markdown, and fails if a round never ends.

use std::process::ExitCode;
use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Event, Input};
use ejecta_shared::rules::{Difficulty, Mode, Rules};
use ejecta_shared::state::{Cause, Controller, Outcome};
use ejecta_shared::time::{TICK_SECONDS, ticks};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;

/// The autopilot and the rules were tuned on seeds below this.
const FIRST_SEED: u64 = 3_000_000;
const LONGEST_ROUND_TICKS: u32 = ticks(3.0 * 3_600.0);
const DIFFICULTIES: [Difficulty; 3] = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];
const SKILLS: [Skill; 3] = [Skill::Novice, Skill::Regular, Skill::Ace];
const CAUSES: [Cause; 4] = [Cause::Rock, Cause::Saucer, Cause::Missile, Cause::Pursuer];

#[derive(Clone, Copy)]
enum Style {
    Autopilot(Skill),
    /// The same controls for ever.
    Trick(Input),
}

/// What happened in a number of rounds. Lengths are in seconds.
#[derive(Default)]
struct Record {
    won: u32,
    unfinished: u32,
    round_lengths: Vec<f64>,
    wave_lengths: Vec<f64>,
    last_waves: Vec<f64>,
    deaths: Vec<Cause>,
}

fn main() -> ExitCode {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let (only, games) = (words.next(), words.next().and_then(|games| games.parse().ok()));
    let wanted = |table: &str| only.as_deref().is_none_or(|only| only == table);
    let mut unfinished = 0;
    if wanted("classic") {
        unfinished += classic(games.unwrap_or(200));
    }
    if wanted("waves") {
        unfinished += waves(games.unwrap_or(2));
    }
    if wanted("tricks") {
        unfinished += tricks(games.unwrap_or(100));
    }
    println!("\nRounds that did not end: {unfinished}");
    ExitCode::from(u8::from(unfinished > 0))
}

fn classic(games: u64) -> u32 {
    heading(&["`classic`", "pilot", "won", "median round", "deaths: rock, pursuer"]);
    let mut unfinished = 0;
    for difficulty in DIFFICULTIES {
        for skill in SKILLS {
            let record = play(Mode::Classic, difficulty, Style::Autopilot(skill), 1, games);
            let (won, length) = (record.won, quantile(&record.round_lengths, 0.5));
            let [rock, _, _, pursuer] = record.deaths_by_cause();
            println!(
                "| {difficulty:?} | {skill:?} | {won} of {games} | {length:.0} s | {rock}, {pursuer} |"
            );
            unfinished += record.unfinished;
        }
    }
    unfinished
}

fn waves(games: u64) -> u32 {
    let deaths = "deaths: rock, saucer or missile, pursuer";
    heading(&[
        "`waves`",
        "pilots",
        "rounds",
        "wave: 10%, median, 90%",
        "median round",
        "last wave",
        deaths,
    ]);
    let mut unfinished = 0;
    for difficulty in DIFFICULTIES {
        for (skill, pilots) in SKILLS.into_iter().flat_map(|skill| [(skill, 1), (skill, 4)]) {
            // Stronger crews play far longer rounds, with far more waves and deaths in each.
            let games = games
                * match (skill, pilots) {
                    (Skill::Novice, 1) => 20,
                    (Skill::Novice, _) | (Skill::Regular, 1) => 4,
                    _ => 1,
                };
            let record = play(Mode::Waves, difficulty, Style::Autopilot(skill), pilots, games);
            let [short, usual, long] = [0.1, 0.5, 0.9].map(|at| quantile(&record.wave_lengths, at));
            let minutes = quantile(&record.round_lengths, 0.5) / 60.0;
            let last_wave = quantile(&record.last_waves, 0.5);
            let [rock, saucer, missile, pursuer] = record
                .deaths_by_cause()
                .map(|count| 100.0 * count as f64 / record.deaths.len() as f64);
            println!(
                "| {difficulty:?} | {pilots} {skill:?} | {games} | {short:.0}, {usual:.0}, {long:.0} s | \
                 {minutes:.1} min | {last_wave} | {rock:.0}%, {:.0}%, {pursuer:.0}% |",
                saucer + missile
            );
            unfinished += record.unfinished;
        }
    }
    unfinished
}

fn tricks(games: u64) -> u32 {
    heading(&["trick", "difficulty", "`classic` won", "`waves`: median round", "best wave"]);
    let tricks = [
        ("sit, spin and fire", Input::new(0.0, 1.0, true)),
        ("sit, spin slowly and fire", Input::new(0.0, 0.2, true)),
        ("fly flat out and fire", Input::new(1.0, 0.0, true)),
        ("fly flat out in a curve and fire", Input::new(1.0, 0.05, true)),
    ];
    let mut unfinished = 0;
    for (name, input) in tricks {
        for difficulty in DIFFICULTIES {
            let [classic, waves] = [Mode::Classic, Mode::Waves]
                .map(|mode| play(mode, difficulty, Style::Trick(input), 1, games));
            let (length, best) =
                (quantile(&waves.round_lengths, 0.5), quantile(&waves.last_waves, 1.0));
            println!(
                "| {name} | {difficulty:?} | {} of {games} | {length:.0} s | {best} |",
                classic.won
            );
            unfinished += classic.unfinished + waves.unfinished;
        }
    }
    unfinished
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len()));
}

fn quantile(values: &[f64], at: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((at * (sorted.len() as f64 - 1.0)).round() as usize).copied().unwrap_or(f64::NAN)
}

fn play(mode: Mode, difficulty: Difficulty, style: Style, pilots: usize, games: u64) -> Record {
    let rules = Arc::new(Rules::preset(mode, difficulty));
    let mut record = Record::default();
    for seed in FIRST_SEED..FIRST_SEED + games {
        let mut game = Game::new(rules.clone(), seed, &vec![("Pilot", Controller::Pilot); pilots]);
        let ships: Vec<_> = game.world().ships().iter().map(|ship| ship.id).collect();
        let mut controls = Vec::new();
        for ship in ships {
            match style {
                Style::Autopilot(skill) => game.engage_autopilot(ship, skill),
                Style::Trick(input) => controls.push((ship, Controls::from(input))),
            }
        }
        record.watch(&mut game, |game| game.step(&controls));
    }
    record
}

impl Record {
    fn watch(&mut self, game: &mut Game, step: impl Fn(&mut Game)) {
        let (mut wave, mut wave_began, mut now) = (1, 0.0, 0.0);
        for tick in 1..=LONGEST_ROUND_TICKS {
            step(game);
            now = f64::from(tick) * TICK_SECONDS;
            let world = game.world();
            self.deaths.extend(world.events().iter().filter_map(|event| match event {
                Event::Death { cause, .. } => Some(*cause),
                _ => None,
            }));
            if world.round().wave > wave {
                self.wave_lengths.push(now - wave_began);
                (wave, wave_began) = (wave + 1, now);
            }
            if world.round().outcome != Outcome::Open {
                break;
            }
        }
        self.won += u32::from(game.world().round().outcome == Outcome::Won);
        self.unfinished += u32::from(game.world().round().outcome == Outcome::Open);
        self.round_lengths.push(now);
        self.last_waves.push(wave.into());
    }

    fn deaths_by_cause(&self) -> [usize; 4] {
        CAUSES.map(|cause| self.deaths.iter().filter(|&&death| death == cause).count())
    }
}
