//! A tournament's results as a table, as JSON or as CSV. A game's row is written when it comes.

use std::io::{self, Write};

use ejecta_shared::text::{clean_line, word};
use ejecta_system::exit::printable;
use serde::Serialize;

use super::standings::{GameResult, Standing};
use crate::estimate::Estimate;
use crate::table::{cell, columns, csv_line, line};

const FORMAT: u32 = 1;
const MAX_CELL_CHARS: usize = 4_096;
const ESTIMATES: [&str; 5] = ["score", "behind", "wins", "deaths", "accuracy"];
const HOW_TO_RERUN: &str = "\
Change --seed for any other game. Add `--record FILE`, and see it with `ejecta watch FILE`.
";
const GAME_COLUMNS: [&str; 8] =
    ["bot", "seed", "outcome", "score", "deaths", "hits", "shots", "rerun"];
/// A table of games cannot wait for its widest score.
const COUNT_WIDTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Json,
    CsvOfGames,
    CsvOfStandings,
    TableOfGames { name_width: usize, seed_width: usize },
    TableOfStandings,
}

impl Layout {
    pub(super) fn has_games(self) -> bool {
        !matches!(self, Layout::CsvOfStandings | Layout::TableOfStandings)
    }

    pub(super) fn has_standings(self) -> bool {
        !matches!(self, Layout::CsvOfGames | Layout::TableOfGames { .. })
    }
}

pub(super) struct TournamentReport<W> {
    layout: Layout,
    to: W,
    games: u64,
}

impl<W: Write> TournamentReport<W> {
    pub(super) fn new(layout: Layout, to: W) -> TournamentReport<W> {
        TournamentReport { layout, to, games: 0 }
    }

    pub(super) fn game(&mut self, game: &GameResult) -> io::Result<()> {
        self.games += 1;
        let first = self.games == 1;
        let text = match self.layout {
            Layout::Json if first => format!(r#"{{"format":{FORMAT},"games":[{}"#, json(game)?),
            Layout::Json => format!(",{}", json(game)?),
            Layout::CsvOfGames => {
                let row = GameResult {
                    bot: cell(&game.bot),
                    scenario: game.scenario.as_deref().map(cell),
                    failure: game.failure.as_deref().map(cell),
                    rerun: cell(&game.rerun),
                    ..*game
                };
                csv_line(row, first)?
            }
            Layout::TableOfGames { name_width, seed_width } => {
                let mut widths = GAME_COLUMNS.map(|head| head.len().max(COUNT_WIDTH));
                (widths[0], widths[1]) = (name_width.max(3), seed_width.max(4));
                let head = if first { line(&GAME_COLUMNS, &widths) } else { String::new() };
                head + &line(&game_row(game), &widths)
            }
            Layout::CsvOfStandings | Layout::TableOfStandings => return Ok(()),
        };
        self.write(&text)
    }

    /// With no games there is no report.
    pub(super) fn finish(mut self, standings: Vec<Standing>) -> io::Result<()> {
        let text = match self.layout {
            _ if self.games == 0 => return Ok(()),
            Layout::Json => format!("],\"standings\":{}}}\n", json(&standings)?),
            Layout::CsvOfStandings => standings_csv(standings)?,
            Layout::TableOfStandings => standings_table(&standings),
            Layout::CsvOfGames | Layout::TableOfGames { .. } => return Ok(()),
        };
        self.write(&text)
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.to.write_all(text.as_bytes())?;
        self.to.flush()
    }
}

/// JSON lets DEL and the C1 controls stand raw, where a terminal would obey them.
fn json(value: &impl Serialize) -> io::Result<String> {
    let mut text = serde_json::to_string(value)?;
    while let Some(control) = text.chars().find(|c| c.is_control()) {
        text = text.replace(control, &format!("\\u{:04x}", u32::from(control)));
    }
    Ok(text)
}

fn standings_csv(standings: Vec<Standing>) -> io::Result<String> {
    let ends = |name| ["", "_low", "_high"].map(|end| format!("{name}{end}"));
    let head = (["bot", "scenario", "games", "failures"], ESTIMATES.map(ends), "rerun");
    let mut text = csv_line(head, false)?;
    for standing in standings {
        let (bot, rerun) = (cell(&standing.bot), cell(&standing.rerun));
        let scenario = standing.scenario.as_deref().map(cell);
        text += &csv_line(Standing { bot, scenario, rerun, ..standing }, false)?;
    }
    Ok(text)
}

fn standings_table(standings: &[Standing]) -> String {
    let mut text = String::new();
    let groups = standings.chunk_by(|a, b| a.scenario == b.scenario);
    for group in groups.clone() {
        if let Some(scenario) = &group[0].scenario {
            text += &format!("{}\n", clean_line(scenario, MAX_CELL_CHARS));
        }
        let head = [&["bot", "games", "failures"][..], &ESTIMATES].concat();
        text += &(columns(&head, group.iter().map(standing_row)) + "\n");
    }
    text += "Means for a game, with 95% confidence intervals. Each bot's worst game:\n";
    for standing in groups.take(1).flatten() {
        text += &format!("  {}\n", printable(&standing.rerun));
    }
    text + HOW_TO_RERUN
}

fn game_row(game: &GameResult) -> Vec<String> {
    let outcome = if game.failure.is_some() { "failed".into() } else { word(game.outcome) };
    let mut row = vec![game.bot.clone(), game.seed.to_string(), outcome];
    row.extend([game.score, game.deaths, game.hits, game.shots].map(|count| count.to_string()));
    row.push(printable(&game.rerun));
    row
}

fn standing_row(standing: &Standing) -> Vec<String> {
    let points = |value: f64| format!("{}", value.round() + 0.0);
    let percent = |value: f64| format!("{:.0}%", value * 100.0);
    let leads = standing.behind.mean == 0.0 && standing.behind.high.is_none_or(|high| high == 0.0);
    vec![
        standing.bot.clone(),
        standing.games.to_string(),
        standing.failures.to_string(),
        interval(standing.score, points),
        if leads { "-".to_owned() } else { interval(standing.behind, points) },
        interval(standing.wins, percent),
        interval(standing.deaths, |value| format!("{value:.2}")),
        interval(standing.accuracy, percent),
    ]
}

fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    match estimate.low.zip(estimate.high) {
        Some((low, high)) => format!("{} [{}, {}]", show(estimate.mean), show(low), show(high)),
        None => show(estimate.mean),
    }
}
