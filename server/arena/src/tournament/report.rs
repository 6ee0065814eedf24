//! A tournament's results as a table, as JSON or as CSV.

use ejecta_shared::text::{clean_line, word};
use ejecta_sim::trace::json_line;
use serde::Serialize;

use super::estimate::Estimate;
use super::standings::{GameResult, Standing};

const FORMAT: u32 = 1;
const MAX_CELL_CHARS: usize = 4_096;
const ESTIMATES: [&str; 5] = ["score", "behind", "wins", "deaths", "accuracy"];
const HOW_TO_RERUN: &str = "\
Change --seed for any other game. Add `--record FILE`, and see it with `ejecta watch FILE`.
";

#[derive(Serialize)]
pub(super) struct TournamentReport<'a> {
    format: u32,
    standings: &'a [Standing<'a>],
    games: &'a [GameResult],
}

impl<'a> TournamentReport<'a> {
    pub(super) fn new(standings: &'a [Standing], games: &'a [GameResult]) -> TournamentReport<'a> {
        TournamentReport { format: FORMAT, standings, games }
    }

    pub(super) fn json(&self) -> String {
        String::from_utf8_lossy(&json_line(self)).into_owned()
    }

    pub(super) fn csv(&self, each_game: bool) -> csv::Result<String> {
        let mut bytes = Vec::new();
        let mut csv = csv::WriterBuilder::new().has_headers(each_game).from_writer(&mut bytes);
        if each_game {
            self.games.iter().try_for_each(|game| csv.serialize(game))?;
        } else {
            let ends = |name| ["", "_low", "_high"].map(|end| format!("{name}{end}"));
            csv.serialize((
                ["bot", "scenario", "games", "failures"],
                ESTIMATES.map(ends),
                "rerun",
            ))?;
            self.standings.iter().try_for_each(|standing| csv.serialize(standing))?;
        }
        csv.flush()?;
        drop(csv);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub(super) fn table(&self, each_game: bool) -> String {
        if each_game {
            let head = ["bot", "seed", "outcome", "score", "deaths", "hits", "shots", "rerun"];
            return columns(&head, self.games.iter().map(game_row));
        }
        let mut text = String::new();
        let groups = self.standings.chunk_by(|a, b| a.scenario == b.scenario);
        for group in groups.clone() {
            if let Some(scenario) = group[0].scenario {
                text += &format!("{}\n", clean_line(scenario, MAX_CELL_CHARS));
            }
            let head = [&["bot", "games", "failures"][..], &ESTIMATES].concat();
            text += &(columns(&head, group.iter().map(standing_row)) + "\n");
        }
        text += "Means for a game, with 95% confidence intervals. Each bot's worst game:\n";
        for standing in groups.take(1).flatten() {
            text += &format!("  {}\n", printable(standing.rerun));
        }
        text + HOW_TO_RERUN
    }
}

/// Keeps a command's spacing, so that it can be pasted, but nothing that drives a terminal.
fn printable(command: &str) -> String {
    command.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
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
        standing.bot.to_owned(),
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

fn columns(head: &[&str], body: impl Iterator<Item = Vec<String>>) -> String {
    let mut rows = vec![head.iter().map(|&name| name.to_owned()).collect::<Vec<_>>()];
    rows.extend(body);
    let width = |column: usize| rows.iter().map(move |row| row[column].chars().count());
    let widths: Vec<usize> = (0..head.len()).map(|at| width(at).max().unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
