//! From a league's games to its standings, and those as JSON, CSV and a table.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io;

use serde::Serialize;

use super::FORMAT;
use super::ledger::Ledger;
use super::rating::{Rating, rate, weight_on_one_field};
use super::record::{EntryRecord, Merit};
use super::roster::Entry;
use super::schedule::Schedule;
use super::terms::Terms;
use crate::program::Thinking;
use crate::table::{cell, columns, csv_line};

#[derive(Serialize)]
pub(super) struct Standings<'a> {
    format: u32,
    #[serde(flatten)]
    pub(super) terms: &'a Terms,
    pub(super) played: u64,
    pub(super) scheduled: u64,
    /// Best first.
    pub(super) standings: Vec<Standing<'a>>,
}

#[derive(Serialize)]
pub(super) struct Standing<'a> {
    /// Equal ratings share one.
    pub(super) rank: usize,
    pub(super) name: &'a str,
    pub(super) rating: Rating,
    #[serde(flatten)]
    pub(super) totals: Totals,
    #[serde(flatten)]
    pub(super) overall: HeadToHead,
    /// Its place in the roster, which is also how `against` goes.
    #[serde(skip)]
    pub(super) entry: usize,
    #[serde(skip)]
    pub(super) against: Vec<HeadToHead>,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Totals {
    pub(super) games: u64,
    pub(super) forfeits: u64,
    /// Of all its games together.
    pub(super) points: u64,
    pub(super) deaths: BTreeMap<String, u64>,
    pub(super) thinking: Option<Thinking>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct HeadToHead {
    pub(super) wins: u32,
    pub(super) draws: u32,
    pub(super) losses: u32,
}

impl HeadToHead {
    pub(super) fn games(self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub(super) fn points(self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }

    fn add(&mut self, verdict: Ordering) {
        *match verdict {
            Ordering::Greater => &mut self.wins,
            Ordering::Equal => &mut self.draws,
            Ordering::Less => &mut self.losses,
        } += 1;
    }
}

impl Totals {
    pub(super) fn mean_score(&self) -> f64 {
        (self.points as f64 / self.games.max(1) as f64).round()
    }

    /// For a move, or a dash if it made none.
    pub(super) fn mean_milliseconds(&self) -> String {
        let thinking = self.thinking.filter(|thinking| thinking.moves > 0);
        thinking.map_or("-".to_owned(), |thinking| format!("{:.2}", thinking.mean() * 1e3))
    }

    fn add(&mut self, game: &EntryRecord) {
        self.games += 1;
        self.forfeits += u64::from(game.forfeit.is_some());
        self.points += u64::from(game.score);
        for (cause, &count) in &game.deaths {
            *self.deaths.entry(cause.clone()).or_default() += u64::from(count);
        }
        if let Some(thinking) = game.thinking {
            self.thinking.get_or_insert_default().merge(thinking);
        }
    }
}

impl<'a> Standings<'a> {
    pub(super) fn tally(
        terms: &'a Terms,
        entries: &'a [Entry],
        schedule: Schedule,
        ledger: &mut Ledger,
    ) -> io::Result<Standings<'a>> {
        let count = entries.len();
        let (mut totals, mut overall) =
            (vec![Totals::default(); count], vec![HeadToHead::default(); count]);
        let mut table = vec![overall.clone(); count];
        // Those who have flown one field are compared: the two of a duel, or everyone.
        let mut field: Vec<(usize, Merit)> = Vec::new();
        for number in 1..=schedule.games {
            field.clear();
            for fixture in schedule.round(number) {
                let Some(game) = ledger.get(&fixture)? else { continue };
                field.retain(|_| !schedule.is_duel);
                for (seat, record) in game.entries.iter().enumerate() {
                    let named = |&&entry: &&usize| entries[entry].name == record.name;
                    let Some(&entry) = fixture.entries.iter().find(named) else { continue };
                    let merit = game.merit(seat, terms.rules.mode);
                    totals[entry].add(record);
                    for &(other, its) in &field {
                        for (a, b, verdict) in
                            [(entry, other, merit.cmp(&its)), (other, entry, its.cmp(&merit))]
                        {
                            table[a][b].add(verdict);
                            overall[a].add(verdict);
                        }
                    }
                    field.push((entry, merit));
                }
            }
        }

        let weight = if schedule.is_duel { 1.0 } else { weight_on_one_field(count) };
        let wins = |row: &Vec<HeadToHead>| row.iter().map(|it| it.points() * weight).collect();
        let ratings = rate(&table.iter().map(wins).collect());
        let standing = |(entry, (totals, against)): (usize, _)| Standing {
            rank: 1 + ratings.iter().filter(|other| other.mean > ratings[entry].mean).count(),
            name: &entries[entry].name,
            rating: ratings[entry],
            totals,
            overall: overall[entry],
            entry,
            against,
        };
        let mut standings: Vec<_> =
            totals.into_iter().zip(table).enumerate().map(standing).collect();
        standings.sort_by_key(|standing| standing.rank);
        let (played, scheduled) = (ledger.played(), schedule.len());
        Ok(Standings { format: FORMAT, terms, played, scheduled, standings })
    }

    pub(super) fn csv(&self) -> io::Result<String> {
        let head = "rank,name,rating,rating_low,rating_high,games,forfeits,wins,draws,losses,score,mean_ms,longest_ms\n";
        let mut text = head.to_owned();
        for Standing { rank, name, rating, totals, overall, .. } in &self.standings {
            let counts = (totals.games, totals.forfeits, overall, totals.mean_score());
            let time =
                |of: fn(Thinking) -> f64| totals.thinking.map(|it| format!("{:.3}", of(it) * 1e3));
            let times = [time(Thinking::mean), time(|it| it.longest)];
            text += &csv_line((rank, cell(name), rating, counts, times), false)?;
        }
        Ok(text)
    }

    pub(super) fn table(&self) -> String {
        let head =
            ["rank", "entry", "rating [95%]", "games", "won-drawn-lost", "forfeits", "ms a move"];
        let row = |Standing { rank, name, rating, totals, overall, .. }: &Standing| {
            vec![
                rank.to_string(),
                (*name).to_owned(),
                format!("{:.0} [{:.0}, {:.0}]", rating.mean, rating.low, rating.high),
                totals.games.to_string(),
                format!("{}-{}-{}", overall.wins, overall.draws, overall.losses),
                totals.forfeits.to_string(),
                totals.mean_milliseconds(),
            ]
        };
        columns(&head, self.standings.iter().map(row))
    }
}
