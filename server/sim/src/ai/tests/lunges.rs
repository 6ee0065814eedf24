//! The planner's lunge, and the autopilot's answers to it.

use ejecta_shared::pilot::{Cause, Event};

use crate::ai::autopilot::Skill;
use crate::game::Game;
use crate::world::tests::rules;

/// Too slow to catch anything but by a lunge.
fn events(ship: &str, more: &str, skill: Option<Skill>, ticks: u32) -> Vec<Event> {
    let config = format!(
        "pursuer = {{ lunge = true, max_speed = 1 }}
         place.pursuer = [{{ pos = [400, 400] }}]
         place.ship = [{{ pos = [640, 400], lives = 1, {ship} }}]
         {more}"
    );
    let mut game = Game::new(rules(&config), 1, &[]);
    skill.into_iter().for_each(|skill| game.engage_autopilot(game.world().ships()[0].id, skill));
    let step = |_| {
        game.step(&[]);
        game.world().events().to_vec()
    };
    (0..ticks).flat_map(step).collect()
}

fn is_caught(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Death { cause: Cause::Pursuer, .. }))
}

fn has_lunge(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Lunge { .. }))
}

#[test]
fn the_planner_lunges_at_the_intercept_if_the_line_is_clear() {
    assert!(is_caught(&events("vel = [-40, 150]", "", None, 70)));
    let rock = "place.rock = [{ pos = [520, 400], radius = 40 }]";
    assert!(!has_lunge(&events("vel = [0, 0]", rock, None, 70)));
}

#[test]
fn the_autopilot_dodges_a_lunge_from_the_side_and_shoves_one_from_the_front() {
    let is_stun = |event: &Event| matches!(event, Event::Stun { .. });
    let side = events("heading = 90", "", Some(Skill::Regular), 70);
    assert!(has_lunge(&side) && !is_caught(&side) && !side.iter().any(is_stun));
    assert!(events("heading = 180", "", Some(Skill::Ace), 70).iter().any(is_stun));
}

#[test]
fn the_autopilot_draws_a_lunge_into_the_rock_behind_it() {
    let rock = "laser.range = 1\nplace.rock = [{ pos = [745, 400], radius = 30 }]";
    let events = events("heading = 90", rock, Some(Skill::Regular), 70);
    assert!(events.iter().any(|event| matches!(event, Event::Score { .. })) && !is_caught(&events));
}
