//! What a pursuer's skill is worth, when the planner flies it and when the autopilot does.

use std::ops::Range;
use std::sync::Arc;

use ejecta_shared::pilot::{Briefing, Event, Observation, Pilot, Side};
use ejecta_shared::rules::{Difficulty, Mode, Rules};
use ejecta_shared::state::Controller;
use ejecta_sim::ai::autopilot::{Autopilot, Skill};
use ejecta_sim::episode::Episode;
use ejecta_sim::game::Game;

use crate::share;

const ROWS: [[Skill; 2]; 4] = [
    [Skill::Regular, Skill::Novice],
    [Skill::Regular, Skill::Regular],
    [Skill::Regular, Skill::Ace],
    [Skill::Ace, Skill::Ace],
];

pub fn table(seeds: Range<u64>) {
    println!("| pilots | pursuer | won against the planner | against the autopilot |");
    println!("|---|---|---|---|");
    for skills @ [pilots, pursuer] in ROWS {
        let cells = [true, false].map(|is_planned| {
            let won = seeds.clone().filter(|&it| winner(it, skills, is_planned) == Side::Pilots);
            share(won.count(), seeds.clone().count())
        });
        println!("| {pilots:?} | {pursuer:?} | {} |", cells.join(" | "));
    }
}

/// Of the first round of four players.
fn winner(seed: u64, [pilots, pursuer]: [Skill; 2], is_planned: bool) -> Side {
    let rules = Arc::new(Rules::preset(Mode::Hunt, Difficulty::Normal));
    let mut game = Game::new(rules.clone(), seed, &[("Pilot", Controller::Pilot); 4]);
    let ships: Vec<_> = game.world().ships().iter().map(|ship| ship.id).collect();
    for &ship in &ships {
        game.engage_autopilot(ship, pilots);
        game.set_pursuer_skill(ship, Some(pursuer));
    }
    let (mut episode, mut seen) = (Episode::new(game, u64::MAX), Observation::default());
    let mut autopilot = Autopilot::new(pursuer, seed);
    loop {
        episode.observe(&mut seen);
        for event in &seen.events {
            if let Event::Round { winner, .. } = event {
                return *winner;
            }
        }
        let flown = ships.iter().filter(|&&ship| !is_planned && seen.pursuer_of(ship).is_some());
        let controls: Vec<_> = flown
            .map(|&ship| (ship, autopilot.fly(&Briefing::new(ship, rules.clone()), &seen).into()))
            .collect();
        episode.hold(2, &controls);
    }
}
