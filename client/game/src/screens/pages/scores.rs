//! A table of high scores: the player's own, or a server's.

use ejecta_shared::protocol::HighScore;
use ejecta_shared::rules::{Difficulty, Mode};
use time::UtcDateTime;

use super::setup::{DIFFICULTIES, modes};
use super::{Context, Turn, back_button};
use crate::profile::SoloRound;
use crate::render::grouped;
use crate::screens::menu::Form;

/// Blank lines make up a short table, so that the page keeps its size from one table to the next.
const LINES: usize = 10;

pub(super) fn fill_own(
    form: &mut Form,
    context: &Context,
    mode: &mut Mode,
    difficulty: &mut Difficulty,
) -> Option<Turn> {
    form.choice("Mode", mode, &modes());
    form.choice("Difficulty", difficulty, &DIFFICULTIES);
    form.heading("Best solo rounds");
    let table = context.profile.scores().table(*mode, *difficulty).into_iter();
    let line = |it: &SoloRound| HighScore {
        name: it.name.clone(),
        score: it.score,
        wave: it.wave,
        date: it.date,
    };
    fill(form, &table.map(line).collect::<Vec<_>>(), mode.objective().in_waves)
}

pub(super) fn fill_table(form: &mut Form, lines: &[HighScore]) -> Option<Turn> {
    fill(form, lines, true)
}

fn fill(form: &mut Form, lines: &[HighScore], in_waves: bool) -> Option<Turn> {
    for index in 0..LINES {
        match lines.get(index) {
            Some(line) => form.ranked(index + 1, &line.name, result(line, in_waves)),
            None => form.ranked(index + 1, "—", String::new()),
        }
    }
    back_button(form)
}

/// The day is UTC's. It comes last, so that a narrow window cuts it first.
fn result(line: &HighScore, in_waves: bool) -> String {
    let wave = in_waves.then(|| format!("wave {}", line.wave));
    let time = line.date.and_then(|date| UtcDateTime::from_unix_timestamp(date).ok());
    let parts = [Some(grouped(line.score)), wave, time.map(|time| time.date().to_string())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_high_score_has_its_wave_and_any_date_that_makes_sense() {
        let line = |date| HighScore { name: "Ada".into(), score: 12_340, wave: 1, date };
        assert_eq!(result(&line(Some(1_709_251_199)), true), "12,340 · wave 1 · 2024-02-29");
        assert_eq!(result(&line(Some(i64::MAX)), true), "12,340 · wave 1");
        assert_eq!(result(&line(None), false), "12,340");
    }
}
