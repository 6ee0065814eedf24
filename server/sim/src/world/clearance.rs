//! How long a place stays safe, so that nothing is born into a collision.

use arrayvec::ArrayVec;
use ejecta_shared::geometry::{Torus, Vec2, sweep};
use ejecta_shared::state::PURSUER_RADIUS;

use super::{VISIT_WORK, World};

/// Things looked at in one tick's search for places, which bounds its cost in a crowded arena.
const SEARCH_EFFORT: f64 = 3_000_000.0;
/// More than it takes to bring the largest arena down to a unit on both sides.
const MAX_HALVINGS: usize = 40;
/// No new rock is large enough to rule out a box with a longer half diagonal.
const COARSEST_BOX: f64 = 80.0;

/// The seconds, up to `horizon`, until a point at `pos` that moves at `vel` comes within `radius`
/// of `centre`, on any lap of the torus.
pub(super) fn time_to_touch(
    torus: Torus,
    pos: Vec2,
    vel: Vec2,
    centre: Vec2,
    radius: f64,
    horizon: f64,
) -> Option<f64> {
    let distance = vel.length() * horizon;
    if radius < 0.0 || !torus.is_within(centre, pos, radius + distance) {
        return None;
    }
    // In legs shorter than the arena, the work grows with the distance and not with its square.
    let legs = (distance / torus.size().min_element()) as u32 + 1;
    let seconds = horizon / f64::from(legs);
    let motion = vel * seconds;
    (0..legs).map(f64::from).find_map(|leg| {
        let middles =
            torus.images(centre, pos + motion * (leg + 0.5), radius + motion.length() / 2.0);
        let fractions = middles
            .filter_map(|middle| sweep::point_into_disc(middle - motion / 2.0, motion, radius));
        fractions.reduce(f64::min).map(|fraction| (leg + fraction) * seconds)
    })
}

impl World {
    /// The seconds, up to `horizon`, for which a disc at `pos` that moves at `vel` meets no rock's
    /// bounding circle.
    pub(crate) fn time_clear_of_rocks(
        &self,
        pos: Vec2,
        vel: Vec2,
        radius: f64,
        horizon: f64,
    ) -> f64 {
        let mut clear = horizon;
        let reach = radius + (self.field.max_speed() + vel.length()) * horizon;
        self.field.near_while(pos, reach, |rock, centre| {
            let (vel, radii) = (vel - rock.trajectory.vel, radius + rock.radius());
            clear = time_to_touch(self.torus, pos, vel, centre, radii, clear).unwrap_or(clear);
            clear > 0.0
        });
        clear
    }

    /// The seconds, up to `horizon`, in which nothing deadly can reach a disc at rest.
    /// Once the step's searches have spent their budget, every place passes for safe.
    pub(super) fn time_safe(&self, pos: Vec2, radius: f64, horizon: f64) -> f64 {
        if self.work().has_spent(self.search_budget) {
            return horizon;
        }
        let others = self.saucers.len() + self.missiles.len() + self.pursuers.len();
        self.work().charge(others as u64 * VISIT_WORK);
        let saucers = self.saucers.iter().map(|saucer| (saucer.trajectory, saucer.size.radius()));
        let missiles = self.missiles.iter().map(|missile| (missile.trajectory, 0.0));
        let crossing = saucers.chain(missiles).filter_map(|(line, size)| {
            time_to_touch(
                self.torus,
                line.at(self.torus, self.tick),
                line.vel,
                pos,
                radius + size,
                horizon,
            )
        });
        let hunting = self.pursuers.iter().map(|pursuer| {
            let gap = self.torus.distance(pursuer.motion.pos, pos) - radius - PURSUER_RADIUS;
            gap.max(0.0)
                / pursuer
                    .pace
                    .limits(&self.rules.pursuer)
                    .max_speed
                    .max(self.rules.pursuer.max_speed)
        });
        crossing
            .chain(hunting)
            .fold(self.time_clear_of_rocks(pos, Vec2::ZERO, radius, horizon), f64::min)
    }

    /// A place that is safe for `horizon`, if there is one and it takes no more than `tries`.
    ///
    /// A disc shrunk by half a box's diagonal lies inside the disc at every place in that box. If
    /// even the shrunken one is hit, the whole box is ruled out; if not, the box is halved.
    pub(super) fn any_safe_place(&self, radius: f64, horizon: f64, mut tries: u32) -> Option<Vec2> {
        let mut boxes = ArrayVec::<_, MAX_HALVINGS>::new();
        boxes.push((self.torus.size() / 2.0, self.torus.size() / 2.0));
        while let Some((centre, half)) = boxes.pop() {
            tries = tries.checked_sub(1)?;
            if half.max_element() < 1.0 {
                if self.time_safe(centre.floor(), radius, horizon) >= horizon {
                    return Some(centre.floor());
                }
            } else if half.length() > COARSEST_BOX
                || self.time_safe(centre, radius - half.length(), horizon) >= horizon
            {
                let step = if half.x > half.y { half.with_y(0.0) } else { half.with_x(0.0) } / 2.0;
                boxes.extend([(centre + step, half - step), (centre - step, half - step)]);
            }
        }
        None
    }

    pub(super) fn distance_to_ships(&self, pos: Vec2) -> f64 {
        let present = self.ships.iter().filter(|ship| ship.tally.lives > 0);
        present.map(|ship| self.torus.distance(ship.flight.pos, pos)).fold(f64::INFINITY, f64::min)
    }

    /// As many of `tries` as the effort allows each of several `searches`.
    pub(super) fn affordable(&self, tries: u32, searches: usize) -> u32 {
        if self.work().has_spent(self.search_budget) {
            return 1;
        }
        let rocks_in_view = self.field.rocks().len() as f64 / self.rules.views().max(1.0);
        let others =
            self.ships.len() + self.saucers.len() + self.missiles.len() + self.pursuers.len();
        ((SEARCH_EFFORT / (searches as f64 * (rocks_in_view + others as f64))) as u32)
            .clamp(1, tries)
    }

    /// The first of up to `tries` places whose merit reaches `enough`, or else the best of them.
    pub(super) fn best_place(
        &mut self,
        tries: u32,
        enough: f64,
        mut propose: impl FnMut(&mut World, u32) -> Vec2,
        merit: impl Fn(&World, Vec2) -> f64,
    ) -> Vec2 {
        if tries == 1 {
            return propose(self, 0);
        }
        let mut best = (f64::NEG_INFINITY, Vec2::ZERO);
        for attempt in 0..tries {
            let pos = propose(self, attempt);
            let merit = merit(self, pos);
            if merit > best.0 {
                best = (merit, pos);
            }
            if merit >= enough {
                break;
            }
        }
        best.1
    }
}
