//! One game of a league, from its entries to its files.

use std::fs;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ejecta_room::replay::Recorder;
use ejecta_shared::state::Controller;
use ejecta_shared::text::{clean_name, unique_name};
use ejecta_sim::game::Game;
use ejecta_system::exit::Failure;
use ejecta_system::replay_file::{self, Backpressure};
use serde_json::json;

use super::answers::AnswerWriter;
use super::log::Log;
use super::record::{EntryRecord, GameId, GameRecord};
use super::roster::Entry;
use super::secret::Secret;
use super::terms::Terms;
use super::{FORMAT, cannot_write, lock, report};
use crate::lineup::{Ending, Entrant, Lineup, Pace, Seat};
use crate::program::{BotError, Fault};

/// What every game of a league is played with.
pub(super) struct Referee<'a> {
    pub(super) terms: Terms,
    pub(super) secret: Secret,
    pub(super) out: &'a Path,
}

impl Referee<'_> {
    /// The game at its first tick. Entries that fly alone all get the same field.
    pub(super) fn set_up(&self, number: u32, names: &[&str]) -> Game {
        let met = if self.terms.is_duel() { names } else { &[] };
        let key = self.secret.derive(&json!(["field", number, met]).to_string()).key();
        let names = ship_names(names);
        let pilots: Vec<_> = names.iter().map(|name| (&**name, Controller::Pilot)).collect();
        Game::secret(self.terms.rules.clone(), key, &pilots)
    }

    /// `None` if it was stopped.
    pub(super) fn play(
        &self,
        number: u32,
        entries: &[&Entry],
        stop: &AtomicBool,
    ) -> Result<Option<GameRecord>, Failure> {
        let names: Vec<_> = entries.iter().map(|entry| &*entry.name).collect();
        let id = GameId::new(number, names.iter().copied());
        let entrants: Vec<_> = entries.iter().map(|entry| for_one_game(&entry.entrant)).collect();
        let logs: Vec<Arc<Mutex<Log>>> = entries.iter().map(|_| Arc::default()).collect();
        let seat = |at: usize| {
            let log = Arc::clone(&logs[at]);
            let told_seed = self.secret.derive(&json!(["told", id, at]).to_string()).seed();
            // Small enough for any language's JSON.
            let (told_seed, say) = (told_seed >> 32, move |line: &str| lock(&log).push(line));
            Seat { name: names[at], entrant: &entrants[at], told_seed, say }
        };
        let seats = (0..entries.len()).map(seat).collect();
        let lineup = Lineup::board(self.set_up(number, &names), seats, self.pace());
        let ending = self.record(lineup, &id, stop)?;
        if let Some(error) = ending.failures.iter().find(|error| is_our_fault(error)) {
            return Err(Failure::of(format!("{error}; try fewer --jobs")));
        } else if stop.load(Ordering::Relaxed) && !ending.episode.is_over() {
            return Ok(None);
        }

        for (name, log) in names.iter().zip(logs) {
            let (path, text) = (self.out.join(id.log(name)), lock(&log).text());
            if !text.is_empty() || path.exists() {
                fs::write(&path, text).map_err(cannot_write(&path))?;
            }
        }
        report::add_replay(self.out, &id)?;
        Ok(Some(describe(id, number, entries, &ending)))
    }

    fn pace(&self) -> Pace {
        let Terms { ticks, frame_skip, time_limits, .. } = self.terms;
        let timeout = Duration::from_secs_f64(time_limits.startup);
        Pace { ticks, frame_skip, timeout, limits: Some(time_limits), is_contest: true }
    }

    /// Plays it, into its replay and its file of answers.
    fn record(
        &self,
        lineup: Lineup<impl Fn(&str) + Clone + Send + Sync + 'static>,
        id: &GameId,
        stop: &AtomicBool,
    ) -> Result<Ending, Failure> {
        let (replay, kept) = (self.out.join(id.replay()), self.out.join(id.answers()));
        let sink =
            replay_file::create(&replay, Backpressure::Wait).map_err(cannot_write(&replay))?;
        let mut recorder =
            Recorder::new(&replay, sink, lineup.game().world()).map_err(Failure::of)?;
        let mut writer = AnswerWriter::create(&kept).map_err(cannot_write(&kept))?;
        let mut written = Ok(());
        let ending = lineup.play(stop, |game, answers| {
            written = (recorder.record_answered(game.world(), answers).map_err(Failure::of))
                .and_then(|()| writer.record(answers).map_err(cannot_write(&kept)));
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        recorder.finish().map_err(Failure::of)?;
        writer.finish().map_err(cannot_write(&kept))?;
        Ok(ending)
    }
}

/// A ship's name is shorter than an entry's may be.
fn ship_names(names: &[&str]) -> Vec<String> {
    let mut ships: Vec<String> = Vec::new();
    for name in names {
        ships.push(unique_name(&clean_name(name), ships.iter().map(String::as_str)));
    }
    ships
}

fn for_one_game(entrant: &Entrant) -> Entrant {
    match entrant {
        Entrant::Program(command) => Entrant::Program(command.for_a_league_game()),
        autopilot => autopilot.clone(),
    }
}

/// This machine has run out of something, for which no entry should lose.
fn is_our_fault(error: &BotError) -> bool {
    let Fault::Start(cause) = &error.fault else { return false };
    matches!(cause.kind(), ErrorKind::OutOfMemory | ErrorKind::WouldBlock) || is_out_of_files(cause)
}

#[cfg(unix)]
fn is_out_of_files(cause: &io::Error) -> bool {
    matches!(cause.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
}

#[cfg(not(unix))]
fn is_out_of_files(_: &io::Error) -> bool {
    false
}

fn describe(id: GameId, number: u32, entries: &[&Entry], ending: &Ending) -> GameRecord {
    let Ending { episode, failures, thinking } = ending;
    let (summary, results) = (episode.summary(), episode.results());
    let ships = &results.ships[results.ships.len() - entries.len()..];
    let entries = entries.iter().zip(ships).map(|(entry, ship)| EntryRecord {
        name: entry.name.clone(),
        skill: if let Entrant::Autopilot(skill) = entry.entrant { Some(skill) } else { None },
        score: ship.score,
        deaths: serde_json::from_value(json!(ship.deaths)).unwrap_or_default(),
        forfeit: failures.iter().find(|it| it.name == entry.name).map(|it| it.fault.to_string()),
        thinking: thinking.iter().find(|it| it.0 == ship.id).map(|it| it.1),
    });
    let mut game = GameRecord {
        format: FORMAT,
        id,
        number,
        ticks: summary.ticks,
        outcome: summary.outcome,
        winner: None,
        entries: entries.collect(),
        digest: format!("{:016x}", summary.digest),
    };
    let winner = (0..ships.len()).find(|&seat| game.verdict(seat).is_some_and(|it| it.is_gt()));
    game.winner = winner.map(|seat| game.entries[seat].name.clone());
    game
}
