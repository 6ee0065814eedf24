//! Chooses a manoeuvre: the cheapest of a fan of turns and burns, priced in seconds of play.

use std::f64::consts::FRAC_PI_6;

use ejecta_shared::geometry::Vec2;

use super::danger::Danger;
use super::manoeuvre::{LONGEST_BURN, Manoeuvre, Path};
use super::{Cockpit, crew};

/// In twelfths of a circle. With thrust either way, these face every twelfth.
const TURNS: [f64; 6] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0];
const BURNS: [f64; 3] = [0.2, 0.45, 0.9 * LONGEST_BURN];
/// What a new manoeuvre must gain on the one in hand, so that the controls stay steady.
const CHANGE_PRICE: f64 = 0.12;
/// The price of a second for which the gun does not have the nose.
const DISTRACTION_PRICE: f64 = 0.5;

/// Faster than this, aiming and dodging get harder.
const EASY_SPEED: f64 = 110.0;
/// The excess, or the error in a cruise, that costs a second.
const COSTLY_SPEED: f64 = 250.0;
/// It likes a target to be within this share of the laser's range, this many seconds from now.
const LIKED_RANGE: f64 = 0.7;
const CLOSING_SECONDS: f64 = 1.8;
/// The distance to make up that costs a second.
const COSTLY_DISTANCE: f64 = 220.0;
/// To a pod or a pickup, and the error in that which costs a second.
const FETCH_SPEED: f64 = 240.0;
const COSTLY_FETCH_SPEED: f64 = 110.0;

/// What the ship does when nothing threatens it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Errand {
    /// Gets within range of something, seen from the ship.
    Close { offset: Vec2, vel: Vec2 },
    /// Flies through something, seen from the ship.
    Touch { offset: Vec2, vel: Vec2 },
    /// Takes up a velocity.
    Cruise(Vec2),
}

/// `None` coasts.
pub(super) fn choose(
    cockpit: Cockpit,
    danger: &Danger,
    errand: Errand,
    in_hand: Option<Manoeuvre>,
) -> Option<Manoeuvre> {
    let (mut best, caution) = ((f64::INFINITY, None), crew::caution(cockpit));
    let mut weigh = |manoeuvre: Option<Manoeuvre>, path: Path, extra: f64| {
        // The cheap terms come first, and rule most manoeuvres out.
        let mut price = extra + DISTRACTION_PRICE * (2.0 * path.wait + path.burn);
        if price < best.0 {
            price += errand.price(&path, cockpit);
        }
        if price < best.0 {
            price += caution * danger.of_capture(&path, cockpit);
        }
        if price < best.0 {
            price += danger.of_collisions(&path, best.0 - price);
        }
        if price < best.0 {
            best = (price, manoeuvre);
        }
    };
    weigh(in_hand, Path::of(in_hand, cockpit), 0.0);
    if in_hand.is_some() {
        weigh(None, Path::default(), CHANGE_PRICE);
    }
    for turn in TURNS {
        let heading = cockpit.ship.heading + turn * FRAC_PI_6;
        let ahead = Path::of(Some(Manoeuvre { heading, thrust: 1.0, burn: 0.0 }), cockpit);
        for (thrust, burn) in BURNS.into_iter().flat_map(|burn| [(1.0, burn), (-1.0, burn)]) {
            let path = Path { burn, acceleration: ahead.acceleration * thrust, ..ahead };
            weigh(Some(Manoeuvre { heading, thrust, burn }), path, CHANGE_PRICE);
        }
    }
    best.1
}

impl Errand {
    fn price(&self, path: &Path, cockpit: Cockpit) -> f64 {
        let vel = cockpit.ship.vel + path.change_of_velocity();
        match *self {
            Errand::Cruise(wanted) => vel.distance(wanted) / COSTLY_SPEED,
            Errand::Touch { offset, vel: its_vel } => {
                // It wants the velocity that closes the gap.
                let closing = its_vel
                    + cockpit.ship.vel
                    + offset.normalize_or_zero() * FETCH_SPEED.min(offset.length() * 1.5 + 60.0);
                vel.distance(closing) / COSTLY_FETCH_SPEED
            }
            Errand::Close { offset, vel: its_vel } => {
                let later = offset + its_vel * CLOSING_SECONDS;
                let distance = cockpit.briefing.arena.distance(path.at(CLOSING_SECONDS), later);
                let short_by = (distance - LIKED_RANGE * cockpit.briefing.laser_range).max(0.0);
                let haste = (vel.length() - EASY_SPEED).max(0.0) / COSTLY_SPEED;
                short_by / COSTLY_DISTANCE + haste * haste
            }
        }
    }
}
