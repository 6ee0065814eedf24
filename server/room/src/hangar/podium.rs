//! How a match came out, and the evening's tally.

use std::cmp::Reverse;

use ejecta_shared::protocol::hangar::{EveningScore, Finisher, Podium};
use ejecta_shared::state::{Controller, Id, Outcome, Tally};
use ejecta_shared::text::word;

use super::awards::{self, Figures};
use crate::{PilotId, Room};

const COLUMNS: [&str; 4] = ["Score", "Rocks", "Aim", "Deaths"];
const MAX_ROWS: usize = 32;
const MAX_REMEMBERED: usize = 2_048;

struct Entrant {
    /// `None` for a bot of the room's, which is known by its name.
    pilot: Option<PilotId>,
    name: String,
    ship: Option<Id>,
    tally: Tally,
    figures: Figures,
}

impl Entrant {
    /// The less, the better.
    fn merit(&self) -> (bool, Reverse<u32>) {
        (self.tally.cheated, Reverse(self.tally.score))
    }
}

#[derive(Debug, Default)]
pub(super) struct Evening {
    matches: u32,
    /// Best first.
    scores: Vec<(Option<PilotId>, EveningScore)>,
}

impl Evening {
    fn enter(&mut self, entrants: &[Entrant], winners: usize) {
        self.matches += 1;
        for (place, Entrant { pilot, name, tally, .. }) in entrants.iter().enumerate() {
            let known = self.scores.iter().position(|(theirs, line)| {
                theirs == pilot && (pilot.is_some() || line.name == *name)
            });
            let index = known.unwrap_or_else(|| {
                self.scores.push((*pilot, EveningScore::default()));
                self.scores.len() - 1
            });
            let line = &mut self.scores[index].1;
            line.name.clone_from(name);
            (line.matches, line.wins) = (line.matches + 1, line.wins + u32::from(place < winners));
            line.score = line.score.saturating_add(tally.score);
        }
        self.scores.sort_by_key(|(_, line)| Reverse((line.wins, line.score)));
        self.scores.truncate(MAX_REMEMBERED);
    }
}

impl Room {
    pub(super) fn award_podium(&mut self) {
        let (mut entrants, summary) = (self.entrants(), self.summary());
        let round = self.world().round();
        let fate = round.defence.as_ref().filter(|_| round.ended.is_some());
        let fate = fate.map(|defence| defence.fate(round.outcome));
        let Some(evening) = self.hangar.as_mut().map(|hangar| &mut hangar.evening) else { return };
        entrants.sort_by_key(Entrant::merit);
        let rank = |it: &Entrant| 1 + entrants.partition_point(|other| other.merit() < it.merit());
        let winners = entrants.partition_point(|it| rank(it) == 1 && it.tally.score > 0);
        evening.enter(&entrants, winners);

        let feats: Vec<_> = entrants.iter().map(|it| (it.tally, it.figures)).collect();
        let finishers = entrants.iter().zip(awards::give(&feats)).map(|(it, award)| Finisher {
            name: it.name.clone(),
            ship: it.ship,
            rank: rank(it) as u32,
            figures: vec![
                it.tally.score.to_string(),
                awards::rocks(&it.tally, &it.figures).to_string(),
                format!("{}%", it.tally.accuracy().unwrap_or(0)),
                it.tally.deaths.to_string(),
            ],
            award,
        });
        let podium = Podium {
            number: evening.matches,
            verdict: match &entrants[..winners] {
                _ if let Some(fate) = fate => fate.to_owned(),
                [] => "Nobody scored".to_owned(),
                [one] => format!("{} wins", one.name),
                [one, other] => format!("{} and {} win", one.name, other.name),
                _ => format!("{winners} pilots share the win"),
            },
            summary,
            columns: COLUMNS.map(String::from).into(),
            finishers: finishers.take(MAX_ROWS).collect(),
            evening: evening.scores.iter().take(MAX_ROWS).map(|(_, it)| it.clone()).collect(),
        };
        self.post_podium(podium);
    }

    /// Those who flew and are here, and those who scored and have gone.
    fn entrants(&self) -> Vec<Entrant> {
        let book = self.hangar.as_ref().map(|hangar| &hangar.figures.0);
        let ships = self.world().ships().iter().filter(|ship| !self.slots.is_abandoned(ship));
        let here =
            ships.filter(|it| !matches!(it.controller, Controller::Placed(_))).filter_map(|ship| {
                Some(Entrant {
                    figures: *book?.get(&ship.id)?,
                    pilot: self.pilots().find(|it| it.ship == Some(ship.id)).map(|it| it.pilot),
                    name: ship.name.to_string(),
                    ship: Some(ship.id),
                    tally: ship.tally,
                })
            });
        let gone = self.slots.scorers().map(|slot| Entrant {
            pilot: Some(slot.pilot),
            name: slot.name.clone(),
            ship: None,
            tally: slot.ship.tally,
            figures: slot.figures.unwrap_or_default(),
        });
        here.chain(gone).collect()
    }

    fn summary(&self) -> String {
        let (rules, round) = (self.world().rules(), self.world().round());
        let reached = match round.outcome {
            Outcome::Won if round.contest.is_some() => format!("all {} rounds", round.wave),
            Outcome::Won if let Some(defence) = &round.defence => {
                format!("Earth saved, at {}%", defence.earth)
            }
            Outcome::Won => "cleared".to_owned(),
            _ if rules.mode.objective().in_waves => format!("wave {}", round.wave),
            Outcome::Lost => "lost".to_owned(),
            _ => "ended early".to_owned(),
        };
        format!("{}, {}: {reached}", rules.mode.info().title, word(rules.difficulty))
    }
}
