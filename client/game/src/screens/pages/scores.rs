//! A table of high scores: the player's own, or a server's.

use ejecta_shared::protocol::HighScore;
use ejecta_shared::rules::{Difficulty, Mode};

use super::setup::{DIFFICULTIES, modes};
use super::{Context, Turn, back_button};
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
    let lines =
        table.map(|r| HighScore { name: r.name.clone(), score: r.score, wave: r.wave, date: None });
    fill_table(form, &lines.collect::<Vec<_>>())
}

pub(super) fn fill_table(form: &mut Form, lines: &[HighScore]) -> Option<Turn> {
    for index in 0..LINES {
        let (name, result) = lines.get(index).map_or(("—", String::new()), |line| {
            let wave =
                if line.wave > 1 { format!("wave {}  ·  ", line.wave) } else { String::new() };
            (&line.name, wave + &grouped(line.score))
        });
        form.ranked(index + 1, name, result);
    }
    back_button(form)
}
