//! What each pilot did in a match, and the award that it earns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ejecta_shared::pilot::Event;
use ejecta_shared::state::{Id, Tally};
use ejecta_shared::time::TICKS_PER_SECOND;
use ejecta_sim::world::World;

/// With fewer, one lucky hit would be the best aim.
const LEAST_SHOTS_TO_JUDGE: u32 = 5;

/// What a [`Tally`] does not hold.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figures {
    pub saucers: u32,
    pub catches: u32,
    pub stuns: u32,
    pub rescues: u32,
    pub pickups: u32,
    pub jumps: u32,
    pub top_speed: u32,
    pub longest_life_ticks: u32,
    life_ticks: u32,
}

#[derive(Debug, Default)]
pub(crate) struct FigureBook(pub BTreeMap<Id, Figures>);

impl FigureBook {
    pub fn count(&mut self, world: &World) {
        if world.round().ended.is_some_and(|at| at < world.tick()) {
            return;
        }
        for ship in world.ships().iter().filter(|ship| ship.alive) {
            let it = self.0.entry(ship.id).or_default();
            it.life_ticks += 1;
            it.longest_life_ticks = it.longest_life_ticks.max(it.life_ticks);
            it.top_speed = it.top_speed.max(ship.flight.vel.length() as u32);
        }
        for pilot in world.pursuers().iter().filter_map(|pursuer| pursuer.pilot) {
            self.0.entry(pilot).or_default();
        }
        for event in world.events() {
            if let Event::Death { by, .. } = *event
                && let Some(catcher) = world.pursuer(by).and_then(|pursuer| pursuer.pilot)
            {
                self.0.entry(catcher).or_default().catches += 1;
            }
            let (ship, note): (_, fn(&mut Figures)) = match *event {
                Event::Downed { by, .. } => (by, |it| it.saucers += 1),
                Event::Stun { by, .. } => (by, |it| it.stuns += 1),
                Event::Rescue { by, .. } => (by, |it| it.rescues += 1),
                Event::Pickup { ship, .. } => (ship, |it| it.pickups += 1),
                Event::Jump { ship, .. } => (ship, |it| it.jumps += 1),
                Event::Death { ship, .. } => (ship, |it| it.life_ticks = 0),
                _ => continue,
            };
            self.0.get_mut(&ship).into_iter().for_each(note);
        }
    }
}

/// In each text, `#` stands for the figure.
struct Award {
    title: &'static str,
    measure: fn(&Tally, &Figures) -> u32,
    /// For one whom nobody has beaten at it.
    best: &'static str,
    plain: &'static str,
}

/// Of two that a pilot has earned alike, the earlier is given.
const AWARDS: [Award; 12] = [
    Award {
        title: "Lifeguard",
        measure: |_, it| it.rescues,
        best: "most rescues (#)",
        plain: "# rescued",
    },
    Award {
        title: "Scavenger",
        measure: |_, it| it.pickups,
        best: "most pickups (#)",
        plain: "# picked up",
    },
    Award {
        title: "Predator",
        measure: |_, it| it.catches,
        best: "most catches (#)",
        plain: "# caught",
    },
    Award {
        title: "Matador",
        measure: |_, it| it.stuns,
        best: "most lunges stopped (#)",
        plain: "stopped a lunge #x",
    },
    Award { title: "Rock breaker", measure: rocks, best: "most rocks (#)", plain: "# broken" },
    Award { title: "Sharpshooter", measure: aim, best: "best aim (#%)", plain: "#% on target" },
    Award {
        title: "Saucer hunter",
        measure: |_, it| it.saucers,
        best: "most saucers (#)",
        plain: "# downed",
    },
    Award {
        title: "Survivor",
        measure: |_, it| it.longest_life_ticks.div_ceil(TICKS_PER_SECOND),
        best: "longest life (# s)",
        plain: "# s on one life",
    },
    Award {
        title: "Escape artist",
        measure: |_, it| it.jumps,
        best: "most jumps (#)",
        plain: "jumped #x",
    },
    Award {
        title: "Speed demon",
        measure: |_, it| it.top_speed,
        best: "fastest (#)",
        plain: "top speed #",
    },
    Award {
        title: "Trigger happy",
        measure: |it, _| it.shots,
        best: "most shots (#)",
        plain: "# fired",
    },
    Award {
        title: "Daredevil",
        measure: |it, _| it.deaths,
        best: "most ships lost (#)",
        plain: "# wrecked",
    },
];

pub(super) fn rocks(tally: &Tally, figures: &Figures) -> u32 {
    tally.hits.saturating_sub(figures.saucers)
}

fn aim(tally: &Tally, _: &Figures) -> u32 {
    tally.accuracy().filter(|_| tally.shots >= LEAST_SHOTS_TO_JUDGE).unwrap_or(0)
}

/// One for each pilot, for what they came nearest to the best at, and none again until all have gone round.
pub(super) fn give(pilots: &[(Tally, Figures)]) -> Vec<String> {
    let mut claims = Vec::new();
    for (award, Award { measure, .. }) in AWARDS.iter().enumerate() {
        let figures = pilots.iter().map(|(tally, figures)| measure(tally, figures));
        let best = figures.clone().max().unwrap_or(0);
        for (pilot, figure) in figures.enumerate().filter(|&(_, figure)| figure > 0) {
            let share = 1_000 * u64::from(figure) / u64::from(best);
            claims.push((Reverse(share), award, pilot, figure, figure == best));
        }
    }
    claims.sort_unstable();
    let mut given = vec![None; pilots.len()];
    while !claims.is_empty() {
        let mut is_taken = [false; AWARDS.len()];
        for &(_, award, pilot, figure, is_best) in &claims {
            if given[pilot].is_none() && !is_taken[award] {
                let Award { title, best, plain, .. } = AWARDS[award];
                let text = if is_best && pilots.len() > 1 { best } else { plain };
                given[pilot] = Some(format!("{title}: {}", text.replace('#', &figure.to_string())));
                is_taken[award] = true;
            }
        }
        claims.retain(|&(_, _, pilot, ..)| given[pilot].is_none());
    }
    given.into_iter().map(|award| award.unwrap_or_else(|| "Good company".to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pilot(shots: u32, hits: u32, jumps: u32) -> (Tally, Figures) {
        (Tally { shots, hits, ..Tally::default() }, Figures { jumps, ..Figures::default() })
    }

    #[test]
    fn each_pilot_gets_an_award_of_their_own_and_only_the_best_is_called_so() {
        let awards = give(&[pilot(100, 50, 0), pilot(10, 9, 0), pilot(1, 1, 2), pilot(40, 2, 0)]);
        let expected = [
            "Rock breaker: most rocks (50)",
            "Sharpshooter: best aim (90%)",
            "Escape artist: most jumps (2)",
            "Trigger happy: 40 fired",
        ];
        assert_eq!(awards, expected);
    }

    #[test]
    fn a_crowd_shares_the_awards() {
        let awards = give(&[pilot(20, 3, 0); 21]);
        let count = |title| awards.iter().filter(|award| award.starts_with(title)).count();
        assert_eq!(["Rock breaker", "Sharpshooter", "Trigger happy"].map(count), [7; 3]);
    }
}
