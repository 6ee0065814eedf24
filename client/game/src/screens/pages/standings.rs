//! The end of a shared game: the question to its host, and how everyone stood.

use ejecta_session::scene::Scene;

use super::{Request, Turn};
use crate::render::{grouped, ranking};
use crate::screens::menu::Form;

const MOST_ROWS: usize = 8;

/// Places, names and scores, the best first. In a crowd the last is the viewer's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standings(pub Vec<(usize, String, u32)>);

impl Standings {
    pub fn of(scene: &Scene) -> Standings {
        let rows = ranking(scene, MOST_ROWS).into_iter();
        Standings(rows.map(|(place, it)| (place, it.name.to_string(), it.tally.score)).collect())
    }

    pub(super) fn fill(&self, form: &mut Form) {
        if !self.0.is_empty() {
            form.heading("Standings");
        }
        for (place, name, score) in &self.0 {
            form.ranked(*place, name, grouped(*score));
        }
    }

    pub(super) fn fill_page(&self, form: &mut Form, quits: bool) -> Option<Turn> {
        self.fill(form);
        let back = form.button("Main menu", "").then_some(Turn::Back);
        let quit = form.button("Quit", "").then_some(Turn::Ask(Request::Quit));
        if quits {
            form.start_there();
        }
        back.or(quit)
    }
}

pub(super) fn fill_question(form: &mut Form, guests: usize, quits: bool) -> Option<Turn> {
    let who = match guests {
        1 => "1 other pilot is".to_owned(),
        _ => format!("{guests} other pilots are"),
    };
    form.prose(&format!("{who} playing. If you go, the game ends for everyone."));
    let stay = form.button("Keep playing", "").then_some(Turn::Back);
    stay.or(form.button("End the game", "").then_some(Turn::Ask(Request::EndGame { quits })))
}
