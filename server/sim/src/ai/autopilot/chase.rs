//! Flies a pursuer from an observation alone, for a bot on a network. On a server, the planner does.

use std::f64::consts::TAU;

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::{Vec2, direction, sweep};
use ejecta_shared::lunge::{self, WIND_UP_TICKS};
use ejecta_shared::pilot::{Briefing, Input, Observation, PursuerView, ShipView};
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::seconds;

use super::skill::Instincts;

const WAYS: u32 = 16;
/// The most seconds by which it leads a ship.
const LONGEST_LEAD: f64 = 1.5;
/// It keeps clear of the rocks for this many seconds, by this much.
const FORESIGHT: f64 = 0.7;
const BERTH: f64 = 10.0;

pub(super) fn fly(
    briefing: &Briefing,
    seen: &Observation,
    own: &PursuerView,
    instincts: Instincts,
) -> Input {
    let (arena, limits) = (briefing.arena, own.pace.limits(&briefing.rules.pursuer));
    let meets_a_rock = |from: Vec2, span: Vec2, wait: f64, time: f64| {
        seen.rocks.iter().any(|rock| {
            let start = arena.offset(rock.pos + rock.vel * wait, from);
            let reach = rock.radius + PURSUER_RADIUS + BERTH;
            let motion = span - rock.vel * time;
            start.dot(motion) < 0.0 && sweep::point_into_disc(start, motion, reach).is_some()
        })
    };
    let distance = |ship: &&ShipView| arena.distance(own.pos, ship.pos);
    let prey = seen.ships.iter().filter(|ship| ship.alive && ship.shield == 0.0);
    let prey = prey.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut input = Input::default();

    let (from, wind_up) = (Motion { pos: own.pos, vel: own.vel }, own.wind_up.max(WIND_UP_TICKS));
    let hit = prey.filter(|_| limits.lunge && own.lunge.is_ready()).and_then(|ship| {
        lunge::intercept(arena, from, Motion { pos: ship.pos, vel: ship.vel }, wind_up)
    });
    let hit = hit.filter(|hit| {
        let (start, span) = (lunge::start_of_line(from), hit.meeting(Vec2::ZERO));
        span.length() <= instincts.reach
            && !(instincts.sees_rocks && meets_a_rock(start, span, seconds(wind_up), hit.seconds))
    });
    if let Some(hit) = hit {
        (input.steer, input.fire) = (hit.direction(), true);
        return input;
    }

    let toward = prey.map_or(Vec2::ZERO, |ship| {
        let lead = (distance(&ship) / limits.max_speed).min(LONGEST_LEAD);
        arena.offset(own.pos, ship.pos + ship.vel * lead).normalize_or_zero()
    });
    let ways = (0..WAYS).map(|way| direction(TAU * f64::from(way) / f64::from(WAYS)));
    let merit = |way: Vec2| {
        let span = own.vel.midpoint(way * limits.max_speed) * FORESIGHT;
        way.dot(toward) - if meets_a_rock(own.pos, span, 0.0, FORESIGHT) { 3.0 } else { 0.0 }
    };
    let best = ways.chain([toward]).map(|way| (merit(way), way)).max_by(|a, b| a.0.total_cmp(&b.0));
    let wanted = best.map_or(toward, |(_, way)| way) * limits.max_speed;
    input.steer = ((wanted - own.vel) / (limits.thrust * FORESIGHT / 4.0)).clamp_length_max(1.0);
    input
}
