//! From games to standings.

use ejecta_shared::pilot::Outcome;
use ejecta_sim::episode::hexadecimal;
use serde::Serialize;

use super::estimate::Estimate;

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
pub(super) struct Standing<'a> {
    pub(super) bot: &'a str,
    /// `None` for all scenarios together.
    pub(super) scenario: Option<&'a str>,
    pub(super) games: usize,
    pub(super) failures: usize,
    pub(super) score: Estimate,
    /// How far its score trails the leader's, game by game, which takes out the luck of the seeds.
    pub(super) behind: Estimate,
    pub(super) wins: Estimate,
    pub(super) deaths: Estimate,
    pub(super) accuracy: Estimate,
    /// The command that reruns its worst game.
    pub(super) rerun: &'a str,
}

/// Over all scenarios, and then in each if there are several. `games` run by bot, scenario and seed.
pub(super) fn standings(games: &[GameResult], scenarios: usize, seeds: usize) -> Vec<Standing<'_>> {
    let by_bot = games.chunks(scenarios * seeds);
    let mut standings = rank(by_bot.clone().collect(), None);
    for first in (0..scenarios).filter(|_| scenarios > 1).map(|scenario| scenario * seeds) {
        let in_scenario = by_bot.clone().map(|games| &games[first..first + seeds]);
        standings.extend(rank(in_scenario.collect(), games[first].scenario.as_deref()));
    }
    standings
}

fn rank<'a>(mut by_bot: Vec<&'a [GameResult]>, scenario: Option<&'a str>) -> Vec<Standing<'a>> {
    let total = |games: &[GameResult]| games.iter().map(|game| u64::from(game.score)).sum::<u64>();
    by_bot.sort_by_cached_key(|games| std::cmp::Reverse(total(games)));
    by_bot.iter().filter_map(|games| standing(games, by_bot[0], scenario)).collect()
}

fn standing<'a>(
    games: &'a [GameResult],
    leader: &[GameResult],
    scenario: Option<&'a str>,
) -> Option<Standing<'a>> {
    let worst = games.iter().min_by_key(|game| (game.failure.is_none(), game.score))?;
    let mean = |of: fn(&GameResult) -> u32| {
        Estimate::mean(games.iter().map(|game| of(game).into())).within(0.0, f64::INFINITY)
    };
    let gaps =
        leader.iter().zip(games).map(|(its, own)| f64::from(its.score) - f64::from(own.score));
    let wins = games.iter().filter(|game| game.outcome == Outcome::Won).count();
    let aim = games.iter().map(|game| (game.hits.into(), game.shots.into()));
    Some(Standing {
        bot: &worst.bot,
        scenario,
        games: games.len(),
        failures: games.iter().filter(|game| game.failure.is_some()).count(),
        score: mean(|game| game.score),
        behind: Estimate::mean(gaps),
        wins: Estimate::rate(wins, games.len()),
        deaths: mean(|game| game.deaths),
        accuracy: Estimate::ratio(aim).within(0.0, 1.0),
        rerun: &worst.rerun,
    })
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

    #[test]
    fn bots_are_ranked_over_all_and_in_each_scenario() {
        let games = games(&[("a", "x", 5), ("a", "y", 1), ("b", "x", 3), ("b", "y", 9)]);
        let rows: Vec<_> = (standings(&games, 2, 1).iter())
            .map(|row| (row.scenario.unwrap_or("all"), row.bot, row.score.mean))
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
