//! Where to aim so that a shot meets a target that keeps its velocity.
//!
//! With `d` and `v` the target's place and velocity relative to the gun, a shot of speed `s` that
//! starts `r` from the gun's centre meets it when `|d + v t| = r + s t`. Squared, that is
//! `(v·v - s²) t² + 2 (d·v - r s) t + (d·d - r²) = 0`.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::course::Motion;
use crate::geometry::{Torus, Vec2};
use crate::rules::Rules;
use crate::state::{MISSILE_LIFE_TICKS, MUZZLE_GAP};
use crate::time::seconds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gun {
    /// Of the shot, relative to the gun.
    pub speed: f64,
    /// How far from the gun's centre the shot starts.
    pub muzzle: f64,
    /// The seconds for which the shot flies.
    pub life: f64,
}

/// A shot that hits. Both vectors are the target's, relative to the gun as it fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intercept {
    pub seconds: f64,
    /// To the image that is hit, which need not be the nearest.
    pub offset: Vec2,
    pub vel: Vec2,
}

impl Intercept {
    /// The unit vector to aim along.
    pub fn direction(&self) -> Vec2 {
        self.lead(self.seconds)
    }

    /// The way from where the gun fires to where the shot hits. Not wrapped.
    pub fn meeting(&self, gun_vel: Vec2) -> Vec2 {
        self.offset + (self.vel + gun_vel) * self.seconds
    }

    fn lead(&self, seconds: f64) -> Vec2 {
        (self.offset + self.vel * seconds).normalize_or(Vec2::X)
    }
}

impl Gun {
    /// The missile gun of a saucer or a pursuer of this radius.
    pub fn new(rules: &Rules, hull_radius: f64) -> Gun {
        Gun {
            speed: rules.saucer.shot_speed,
            muzzle: hull_radius + MUZZLE_GAP,
            life: seconds(MISSILE_LIFE_TICKS),
        }
    }

    /// The earliest intercept in the plane, within the shot's life.
    #[inline]
    pub fn intercept_in_plane(&self, offset: Vec2, vel: Vec2) -> Option<Intercept> {
        let a = vel.length_squared() - self.speed * self.speed;
        let half_b = offset.dot(vel) - self.muzzle * self.speed;
        let c = offset.length_squared() - self.muzzle * self.muzzle;
        if c <= 0.0 {
            return Some(Intercept { seconds: 0.0, offset, vel });
        }
        // This form gives the earlier root, and holds when `a` is zero. With no real root the
        // denominator is NaN, which fails the comparison.
        let denominator = (half_b * half_b - a * c).sqrt() - half_b;
        let seconds = c / denominator;
        (denominator > 0.0 && seconds <= self.life).then_some(Intercept { seconds, offset, vel })
    }

    /// The earliest intercept of any image of `target`.
    pub fn intercept(&self, torus: Torus, gun: Motion, target: Motion) -> Option<Intercept> {
        let vel = target.vel - gun.vel;
        let speed = vel.length();
        let closing = (speed + self.speed) * self.life;
        if torus.distance(gun.pos, target.pos) > self.muzzle + closing {
            return None;
        }
        // In spells that cover less than a lap, a fast target costs its laps and not their square.
        let spells = (closing / torus.size().min_element()) as u32 + 1;
        let spell = self.life / f64::from(spells);
        (1..=spells).map(|count| f64::from(count) * spell).find_map(|end| {
            let so_far = Gun { life: end, ..*self };
            let travel = vel * (end - spell / 2.0);
            let reach = self.muzzle + self.speed * end + speed * spell / 2.0;
            torus
                .images(gun.pos, target.pos + travel, reach)
                .filter_map(|midway| so_far.intercept_in_plane(midway - travel, vel))
                .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        })
    }

    /// The target that can be hit soonest. The first of equals wins.
    pub fn soonest<T>(
        &self,
        torus: Torus,
        gun: Motion,
        targets: impl IntoIterator<Item = (T, Motion)>,
    ) -> Option<(T, Intercept)> {
        let hits = targets
            .into_iter()
            .filter_map(|(key, target)| Some((key, self.intercept(torus, gun, target)?)));
        hits.min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))
    }

    /// The aim of a ranging shot, whose guess at the flight time has been bettered `iterations`
    /// times. With none, it ignores the target's motion.
    pub fn ranged(&self, intercept: &Intercept, iterations: u32) -> Vec2 {
        let better = |guess: f64, _| {
            let range = (intercept.offset + intercept.vel * guess).length();
            ((range - self.muzzle) / self.speed).clamp(0.0, self.life)
        };
        intercept.lead((0..iterations).fold(0.0, better))
    }
}

/// A problem in the plane with its answer, for the tests and for the game's self-test.
#[derive(Clone, Copy, Debug)]
pub struct KnownAnswer {
    offset: [f64; 2],
    vel: [f64; 2],
    speed: f64,
    muzzle: f64,
    /// The time and the direction, to six figures.
    answer: Option<(f64, [f64; 2])>,
}

impl KnownAnswer {
    /// Whether the solver gives this answer.
    pub fn holds(&self) -> bool {
        const TOLERANCE: f64 = 1e-5;
        let gun = Gun { speed: self.speed, muzzle: self.muzzle, life: f64::INFINITY };
        match (gun.intercept_in_plane(self.offset.into(), self.vel.into()), self.answer) {
            (Some(found), Some((seconds, direction))) => {
                (found.seconds / seconds - 1.0).abs() < TOLERANCE
                    && found.direction().distance(direction.into()) < TOLERANCE
            }
            (found, answer) => found.is_none() && answer.is_none(),
        }
    }
}

const fn known(
    offset: [f64; 2],
    vel: [f64; 2],
    speed: f64,
    muzzle: f64,
    answer: Option<(f64, [f64; 2])>,
) -> KnownAnswer {
    KnownAnswer { offset, vel, speed, muzzle, answer }
}

pub const KNOWN_ANSWERS: [KnownAnswer; 12] = [
    known([0.0, 400.0], [0.0, 0.0], 10.0, 0.0, Some((40.0, [0.0, 1.0]))),
    known([400.0, 400.0], [0.0, 0.0], 10.0, 0.0, Some((56.5685, [FRAC_1_SQRT_2; 2]))),
    known([0.0, 400.0], [1.0, 0.0], 10.0, 0.0, Some((40.2015, [0.1, 0.994987]))),
    known([0.0, 400.0], [2.0, 0.0], 10.0, 0.0, Some((40.8248, [0.2, 0.979796]))),
    known([0.0, 400.0], [1.0, 0.0], 2.0, 0.0, Some((230.940, [0.5, 0.866025]))),
    known([0.0, 400.0], [2.0, 0.0], 2.0, 0.0, None),
    known([600.0, 0.0], [-8.0, -15.0], 20.0, 0.0, Some((28.2635, [0.661438, -0.75]))),
    // The equation is linear.
    known([0.0, 400.0], [0.0, -2.0], 2.0, 0.0, Some((100.0, [0.0, 1.0]))),
    // A double root.
    known([0.0, 400.0], [3.0, -4.0], 3.0, 0.0, Some((100.0, [1.0, 0.0]))),
    // The earlier of two roots.
    known([0.0, 400.0], [1.0, -5.0], 3.0, 0.0, Some((51.0958, [0.333333, 0.942809]))),
    known([0.0, 400.0], [0.0, 5.0], 3.0, 0.0, None),
    known([0.0, 400.0], [1.0, 0.0], 10.0, 20.0, Some((38.1818, [0.095023, 0.995475]))),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    const GUN: Gun = Gun { speed: 300.0, muzzle: 14.0, life: 2.5 };

    #[test]
    fn the_known_answers_hold() {
        for known in KNOWN_ANSWERS {
            assert!(known.holds(), "{known:?}");
        }
    }

    #[test]
    fn a_wrong_answer_does_not_hold() {
        for answer in [None, Some((41.0, [0.0, 1.0])), Some((40.0, [1.0, 0.0]))] {
            assert!(!KnownAnswer { answer, ..KNOWN_ANSWERS[0] }.holds());
        }
    }

    #[test]
    fn a_target_inside_the_muzzle_is_hit_at_once() {
        let hit = GUN.intercept_in_plane(Vec2::ZERO, Vec2::X).unwrap();
        assert_eq!((hit.seconds, hit.direction().length()), (0.0, 1.0));
    }

    #[test]
    fn the_intercept_is_the_earliest_of_every_image_at_any_speed() {
        let mut rng = Rng::new(1, 0);
        for _ in 0..500 {
            let torus = Torus::new(rng.between(300.0..2000.0), rng.between(300.0..2000.0));
            let mut mover = |top| Motion {
                pos: rng.place(torus),
                vel: rng.direction() * rng.between(0.0..top),
            };
            let (gun, target) = (mover(200.0), mover(3000.0));
            let earliest = torus
                .images(gun.pos, target.pos, 10_000.0)
                .filter_map(|image| GUN.intercept_in_plane(image, target.vel - gun.vel))
                .map(|hit| hit.seconds)
                .reduce(f64::min);
            let found = GUN.intercept(torus, gun, target).map(|hit| hit.seconds);
            assert!((found.unwrap_or(-1.0) - earliest.unwrap_or(-1.0)).abs() < 1e-9);
        }
    }

    #[test]
    fn ranging_starts_at_the_target_and_walks_in_to_the_intercept() {
        let hit = GUN.intercept_in_plane(Vec2::new(0.0, 250.0), Vec2::new(100.0, 0.0)).unwrap();
        let error = |iterations| GUN.ranged(&hit, iterations).distance(hit.direction());
        assert_eq!(GUN.ranged(&hit, 0), Vec2::Y);
        assert!((0..5).all(|iterations| error(iterations + 1) < error(iterations) / 2.0));
    }
}
