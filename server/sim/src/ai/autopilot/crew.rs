//! What the autopilot does for the crew in a campaign: it goes for impactors, rescues and collects.

use ejecta_shared::geometry::{Vec2, angle_of, turn_between};
use ejecta_shared::pilot::{Briefing, Input, Observation, Part, PodView, RockView};

use super::Cockpit;
use super::steering::Errand;

/// It goes this far out of its way.
const POD_REACH: f64 = 900.0;
const PICKUP_REACH: f64 = 450.0;
/// With an impactor this many seconds from Earth, a pickup can wait.
const URGENT_SECONDS: f64 = 8.0;
/// In seconds of aiming: what any impactor is worth, and one that is about to strike.
const IMPACTOR_BONUS: f64 = 0.6;
const URGENT_BONUS: f64 = 5.0;
/// The bonus grows over this many last seconds.
const ALARM_SECONDS: f64 = 40.0;
/// With an impactor about.
const PRESSED_CAUTION: f64 = 0.25;
const BOSS_BONUS: f64 = 0.3;

/// A pod or a pickup to fly to, if no teammate is nearer to it.
pub(super) fn errand(cockpit: Cockpit) -> Option<Errand> {
    let Cockpit { briefing, seen, ship, .. } = cockpit;
    let is_pressed =
        || seen.rocks.iter().any(|it| it.impact_in.is_some_and(|left| left < URGENT_SECONDS));
    let pods = seen.pods.as_ref()?.iter().map(|it| (it.pos, it.vel, POD_REACH));
    let pickups = seen.pickups.iter().flatten().filter(|_| !is_pressed());
    let wanted = pods.chain(pickups.map(|it| (it.pos, it.vel, PICKUP_REACH)));
    let ours = wanted.filter_map(|(pos, vel, reach)| {
        let offset = briefing.arena.offset(ship.pos, pos);
        let share = offset.length() / reach;
        (share < 1.0 && is_nearest(cockpit, pos)).then_some((share, offset, vel - ship.vel))
    });
    ours.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, offset, vel)| Errand::Touch { offset, vel })
}

/// What a rock gains as a target, or `None` if a shot would do nothing to it.
pub(super) fn priority(cockpit: Cockpit, rock: &RockView) -> Option<f64> {
    let has_turrets = || cockpit.seen.rocks.iter().any(|it| it.part == Some(Part::Turret));
    match (rock.part, rock.impact_in) {
        (Some(Part::Mothership), _) if has_turrets() => None,
        (Some(_), _) => Some(BOSS_BONUS),
        (None, Some(left)) => {
            let alarm = (1.0 - left / ALARM_SECONDS).max(0.0);
            let is_ours = rock.armour > 0 || is_nearest(cockpit, rock.pos);
            Some(IMPACTOR_BONUS + if is_ours { URGENT_BONUS * alarm } else { 0.0 })
        }
        (None, None) => Some(0.0),
    }
}

/// The share of its fear of pursuers that it can afford.
pub(super) fn caution(Cockpit { seen, .. }: Cockpit) -> f64 {
    let is_pressed = seen.earth.is_some() && seen.rocks.iter().any(|it| it.impact_in.is_some());
    if is_pressed { PRESSED_CAUTION } else { 1.0 }
}

/// A pod makes for the nearest teammate.
pub(super) fn steer_pod(briefing: &Briefing, seen: &Observation, pod: &PodView) -> Option<Input> {
    let ways =
        seen.ships.iter().filter(|it| it.alive).map(|it| briefing.arena.offset(pod.pos, it.pos));
    let way = ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let turn = turn_between(seen.ship(pod.id)?.heading, angle_of(way - pod.vel));
    Some(Input::new(f64::from(turn.abs() < 0.6), 4.0 * turn, false))
}

fn is_nearest(Cockpit { briefing, seen, ship, .. }: Cockpit, pos: Vec2) -> bool {
    let own = briefing.arena.distance(ship.pos, pos);
    seen.ships.iter().filter(|it| it.alive).all(|it| briefing.arena.distance(it.pos, pos) >= own)
}
