//! From games to standings.

use std::io;

use ejecta_shared::pilot::Outcome;
use ejecta_sim::episode::hexadecimal;
use serde::Serialize;

use super::scores::Scores;
use crate::estimate::{Estimate, Sample};

/// The figures are those of the bot's own ship, whatever else the scenario places.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct GameResult {
    pub(super) bot: String,
    pub(super) scenario: Option<String>,
    pub(super) seed: u64,
    pub(super) ticks: u64,
    pub(super) outcome: Outcome,
    pub(super) score: u32,
    pub(super) deaths: u32,
    pub(super) shots: u32,
    pub(super) hits: u32,
    #[serde(serialize_with = "hexadecimal")]
    pub(super) digest: u64,
    pub(super) failure: Option<String>,
    pub(super) rerun: String,
}

#[derive(Debug, Serialize)]
pub(super) struct Standing {
    pub(super) bot: String,
    /// `None` for all scenarios together.
    pub(super) scenario: Option<String>,
    pub(super) games: usize,
    pub(super) failures: usize,
    pub(super) score: Estimate,
    /// How far its score trails the leader's, game by game.
    pub(super) behind: Estimate,
    pub(super) wins: Estimate,
    pub(super) deaths: Estimate,
    pub(super) accuracy: Estimate,
    /// The command that reruns its worst game.
    pub(super) rerun: String,
}

/// One bot's games, in one scenario or in all.
#[derive(Clone, Default)]
struct Tally {
    games: usize,
    failures: usize,
    wins: usize,
    score: Sample,
    deaths: Sample,
    accuracy: Sample,
    worst: Option<GameResult>,
}

impl Tally {
    fn add(&mut self, game: &GameResult) {
        self.games += 1;
        self.failures += usize::from(game.failure.is_some());
        self.wins += usize::from(game.outcome == Outcome::Won);
        self.score.add(game.score.into(), 1.0);
        self.deaths.add(game.deaths.into(), 1.0);
        self.accuracy.add(game.hits.into(), game.shots.into());
        let merit = |game: &GameResult| (game.failure.is_none(), game.score);
        if self.worst.as_ref().is_none_or(|worst| merit(game) < merit(worst)) {
            self.worst = Some(game.clone());
        }
    }
}

/// Takes the games by bot, scenario and seed, in memory that does not grow with the seeds.
pub(super) struct Scoreboard {
    scenarios: usize,
    seeds: u64,
    taken: u64,
    /// For each bot, one for each scenario and then one for all.
    tallies: Vec<Vec<Tally>>,
    scores: Scores,
}

impl Scoreboard {
    pub(super) fn new(bots: usize, scenarios: usize, seeds: u64) -> io::Result<Scoreboard> {
        let tallies = vec![vec![Tally::default(); scenarios + 1]; bots];
        let scores = Scores::new((bots * scenarios) as u64 * seeds)?;
        Ok(Scoreboard { scenarios, seeds, taken: 0, tallies, scores })
    }

    /// The next game, if it was played to its end.
    pub(super) fn push(&mut self, game: Option<&GameResult>) -> io::Result<()> {
        let series = (self.taken / self.seeds) as usize;
        self.taken += 1;
        if let Some(game) = game {
            let tallies = &mut self.tallies[series / self.scenarios];
            tallies[series % self.scenarios].add(game);
            tallies[self.scenarios].add(game);
        }
        self.scores.push(game.map(|game| game.score))
    }

    /// Over all scenarios, and then in each if there are several.
    pub(super) fn standings(mut self) -> io::Result<Vec<Standing>> {
        let mut standings = self.rank(None)?;
        if self.scenarios > 1 {
            for scenario in 0..self.scenarios {
                standings.extend(self.rank(Some(scenario))?);
            }
        }
        Ok(standings)
    }

    fn rank(&mut self, scenario: Option<usize>) -> io::Result<Vec<Standing>> {
        let tallies = self.tallies.iter().map(|own| &own[scenario.unwrap_or(self.scenarios)]);
        let mut ranked: Vec<_> = (tallies.enumerate())
            .filter_map(|(bot, tally)| Some((bot, tally, tally.worst.as_ref()?)))
            .collect();
        ranked.sort_by(|a, b| b.1.score.estimate().mean.total_cmp(&a.1.score.estimate().mean));
        let first_game = |bot| (bot * self.scenarios + scenario.unwrap_or(0)) as u64 * self.seeds;
        let games = scenario.map_or(self.scenarios as u64, |_| 1) * self.seeds;
        let standing = |&(bot, tally, worst): &(usize, &Tally, &GameResult)| {
            let mut behind = Sample::default();
            self.scores.pair_off([ranked[0].0, bot].map(first_game), games, |its, own| {
                behind.add(f64::from(its) - f64::from(own), 1.0);
            })?;
            Ok(Standing {
                bot: worst.bot.clone(),
                scenario: scenario.and(worst.scenario.clone()),
                games: tally.games,
                failures: tally.failures,
                score: tally.score.estimate().within(0.0, f64::INFINITY),
                behind: behind.estimate(),
                wins: Estimate::rate(tally.wins, tally.games),
                deaths: tally.deaths.estimate().within(0.0, f64::INFINITY),
                accuracy: tally.accuracy.estimate().within(0.0, 1.0),
                rerun: worst.rerun.clone(),
            })
        };
        ranked.iter().map(standing).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(results: &[(&str, &str, u32)]) -> Vec<GameResult> {
        let game = |&(bot, scenario, score): &(&str, &str, u32)| GameResult {
            bot: bot.into(),
            scenario: Some(scenario.into()),
            score,
            rerun: format!("scored {score}"),
            ..GameResult::default()
        };
        results.iter().map(game).collect()
    }

    fn standings(games: &[GameResult], scenarios: usize, seeds: u64) -> Vec<Standing> {
        let mut scoreboard = Scoreboard::new(2, scenarios, seeds).unwrap();
        games.iter().for_each(|game| scoreboard.push(Some(game)).unwrap());
        scoreboard.standings().unwrap()
    }

    #[test]
    fn a_bot_with_fewer_games_is_ranked_by_its_mean_and_compared_on_the_seeds_in_common() {
        let rows = standings(&games(&[("a", "x", 5), ("a", "x", 7), ("b", "x", 9)]), 1, 2);
        assert_eq!((&*rows[0].bot, rows[0].games, rows[1].behind.mean), ("b", 1, 4.0));
    }

    #[test]
    fn bots_are_ranked_over_all_and_in_each_scenario() {
        let games = games(&[("a", "x", 5), ("a", "y", 1), ("b", "x", 3), ("b", "y", 9)]);
        let standings = standings(&games, 2, 1);
        let rows: Vec<_> = (standings.iter())
            .map(|row| (row.scenario.as_deref().unwrap_or("all"), &*row.bot, row.score.mean))
            .collect();
        let over_all = [("all", "b", 6.0), ("all", "a", 3.0)];
        let in_each = [("x", "a", 5.0), ("x", "b", 3.0), ("y", "b", 9.0), ("y", "a", 1.0)];
        assert_eq!(rows, [&over_all[..], &in_each].concat());
    }

    #[test]
    fn a_steady_lead_shows_through_the_luck_of_the_seeds() {
        let games = games(&[("a", "x", 900), ("a", "x", 100), ("b", "x", 910), ("b", "x", 110)]);
        let second = &standings(&games, 1, 2)[1];
        assert_eq!(second.behind, Estimate { mean: 10.0, low: Some(10.0), high: Some(10.0) });
        assert_eq!(second.rerun, "scored 100");
    }
}
