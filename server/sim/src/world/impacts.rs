//! What two rocks do when they meet: `rocks.collisions`.
//!
//! Rocks that would touch during a tick bounce before they move. Each then keeps one line for the
//! whole tick, so every other contact with it is still found exactly.

use ejecta_shared::geometry::{Vec2, sweep};
use ejecta_shared::pilot::Event;
use ejecta_shared::rock::{Rock, Shape, Traits};
use ejecta_shared::rules::Collisions;
use ejecta_shared::state::Id;
use ejecta_shared::time::{TICK_SECONDS, ticks};
use ejecta_shared::trajectory::{STEPS_PER_UNIT, Trajectory};

use super::World;
use super::mover::Mover;

const MAX_MERGED_RADIUS: f64 = 96.0;
const SHATTER_SPEED: f64 = 100.0;
/// A slower approach is lost in the rounding of a velocity, and would bounce again every tick.
const GENTLEST_BOUNCE: f64 = 4.0 / STEPS_PER_UNIT;
/// The longest chain of bounces in one tick.
const MAX_PASSES: u32 = 6;

/// A field packed many rocks deep has more pairs than any tick could test. Effort is counted in
/// neighbours looked at, and rocks that it does not reach pass through each other for a tick.
const BASE_EFFORT: usize = 100_000;
const EFFORT_PER_ROCK: usize = 96;
const OUTLINE_TEST_EFFORT: usize = 16;

/// A field is packed when it has more rocks than this, and their circles cover more than this share
/// of the arena. They have no room to part, so each would bounce several times in every tick.
const PACKED_ROCKS: usize = 100;
const PACKED_COVER: f64 = 0.75;
/// In a packed field, a rock that has changed course passes through others for this long.
const PACKED_REST_TICKS: u32 = ticks(0.5);
const PACKED_EFFORT_PER_ROCK: usize = 8;

/// The buffers of the search.
#[derive(Clone, Debug, Default)]
pub(super) struct Impacts {
    found: Vec<Impact>,
    /// One for each rock.
    states: Vec<State>,
    mergers: Vec<Merger>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// Its line has yet to be checked against its neighbours.
    Unchecked,
    Checked,
    /// It breaks, merges or rests in this tick.
    Spent,
}

/// Seen from the second rock.
#[derive(Clone, Copy, Debug)]
struct Impact {
    time: f64,
    rocks: [usize; 2],
    start: Vec2,
    /// Out of the second rock, where they touch.
    normal: Vec2,
}

/// Two rocks that become one at the end of the tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Merger {
    pub rocks: [Id; 2],
    trajectory: Trajectory,
    spin: f64,
    seed: u32,
    radius: f64,
    traits: Traits,
}

impl Impacts {
    pub fn next_merger(&mut self) -> Option<Merger> {
        self.mergers.pop()
    }
}

impl World {
    pub(super) fn collide_rocks(&mut self) {
        if self.collisions() == Collisions::Pass {
            return;
        }
        let mut impacts = std::mem::take(&mut self.impacts);
        let packed = self.is_packed();
        impacts.states.clear();
        impacts.states.extend(self.field.rocks().iter().map(|rock| {
            let turned = rock.trajectory.start;
            let rests =
                packed && turned > self.round.started && self.tick < turned + PACKED_REST_TICKS;
            if rests || rock.traits.part.is_some() || self.damage.is_broken(rock.id) {
                State::Spent
            } else {
                State::Unchecked
            }
        }));
        let (passes, effort_per_rock) =
            if packed { (1, PACKED_EFFORT_PER_ROCK) } else { (MAX_PASSES, EFFORT_PER_ROCK) };
        let mut effort = BASE_EFFORT + effort_per_rock * impacts.states.len();
        for _ in 0..passes {
            self.find_impacts(&mut impacts, &mut effort);
            if impacts.found.is_empty() {
                break;
            }
            // The earliest is taken first, from the end.
            impacts
                .found
                .sort_unstable_by(|a, b| b.time.total_cmp(&a.time).then(b.rocks.cmp(&a.rocks)));
            while let Some(impact) = impacts.found.pop() {
                if impact.rocks.iter().all(|&rock| impacts.states[rock] == State::Checked) {
                    let state = self.resolve(impact, &mut impacts.mergers);
                    impact.rocks.iter().for_each(|&rock| impacts.states[rock] = state);
                }
            }
        }
        self.impacts = impacts;
    }

    /// Mergers make a field's rocks fewer and leave it as full, so the size that it began with counts.
    fn is_packed(&self) -> bool {
        let at_first = self.round.field_size as usize + self.rules.place.rock.len();
        at_first.max(self.field.rocks().len()) > PACKED_ROCKS && self.field.cover() > PACKED_COVER
    }

    pub(super) fn merge(
        &mut self,
        Merger { rocks, trajectory, spin, seed, radius, traits }: Merger,
    ) {
        let into = self.ids.next();
        self.field
            .add(Rock { traits, ..Rock::new(into, trajectory, spin, Shape::seeded(seed, radius)) });
        self.events.push(Event::merge(rocks, into));
    }

    fn find_impacts(&self, Impacts { found, states, .. }: &mut Impacts, effort: &mut usize) {
        let rocks = self.field.rocks();
        // When all are to be checked, each pair is left to its larger rock, which halves the work.
        let all = !states.contains(&State::Checked);
        let others_stride = self.field.max_speed() * TICK_SECONDS;
        for index in (0..rocks.len()).filter(|&index| states[index] == State::Unchecked) {
            if *effort == 0 {
                break;
            }
            let mover = Mover::rock(&rocks[index], self.field.pos(index));
            let largest = if all { mover.radius } else { self.field.max_radius() };
            self.field.candidates(mover.pos, mover.reach(1.0) + others_stride, largest, |other| {
                *effort = effort.saturating_sub(1);
                let is_ours = match states[other] {
                    State::Unchecked => (rocks[other].radius(), other) < (mover.radius, index),
                    State::Checked => true,
                    State::Spent => false,
                };
                if is_ours && *effort > 0 {
                    found.extend(self.impact([index, other], mover, effort));
                }
                *effort > 0
            });
        }
        for state in states.iter_mut().filter(|state| **state == State::Unchecked) {
            *state = State::Checked;
        }
    }

    fn impact(&self, rocks: [usize; 2], mover: Mover, effort: &mut usize) -> Option<Impact> {
        let [first, second] = rocks.map(|index| &self.field.rocks()[index]);
        let other = Mover::rock(second, self.field.pos(rocks[1]));
        let mut outlines = None;
        let (time, start) = mover.first_touch(other, self.torus, |start, motion| {
            *effort = effort.saturating_sub(OUTLINE_TEST_EFFORT);
            let [moving, still] = outlines
                .get_or_insert_with(|| [first, second].map(|rock| rock.outline_at(self.tick)));
            sweep::polygon_into_polygon(moving, start, motion, still)
        })?;
        let [moving, still] = outlines?;
        let normal =
            sweep::way_apart(&moving, start + (mover.stride - other.stride) * time, &still);
        // Rocks that overlap and are parting, as new pieces are, are left to part.
        let parting = (mover.stride - other.stride).dot(normal) > 0.0;
        (!parting).then_some(Impact { time, rocks, start, normal })
    }

    /// Says what becomes of both rocks.
    fn resolve(&mut self, impact: Impact, mergers: &mut Vec<Merger>) -> State {
        let [first, second] = impact.rocks.map(|index| &self.field.rocks()[index]);
        let (vels, ids) = ([first.trajectory.vel, second.trajectory.vel], [first.id, second.id]);
        let first_share = mass(first) / (mass(first) + mass(second));
        let relative = vels[0] - vels[1];
        match self.collisions() {
            Collisions::Shatter if relative.length() > SHATTER_SPEED => {
                ids.into_iter().for_each(|id| self.crush_rock(id));
                return State::Spent;
            }
            Collisions::Merge if let Some(merger) = self.merger(impact, first_share) => {
                mergers.push(merger);
                return State::Spent;
            }
            _ => {}
        }
        let closing = -relative.dot(impact.normal);
        if closing < GENTLEST_BOUNCE {
            return State::Checked;
        }
        // An elastic bounce reverses the closing speed, and the lighter rock takes more of the change.
        let change = impact.normal * (2.0 * closing);
        self.field.redirect(impact.rocks[0], vels[0] + change * (1.0 - first_share));
        self.field.redirect(impact.rocks[1], vels[1] - change * first_share);
        State::Unchecked
    }

    /// One rock with the area, the momentum and the centre of mass of both, unless it is too large.
    fn merger(&self, impact: Impact, first_share: f64) -> Option<Merger> {
        let [first, second] = impact.rocks.map(|index| &self.field.rocks()[index]);
        let shape =
            Shape::of_area(first.shape.seed ^ second.shape.seed, mass(first) + mass(second));
        let vel = second.trajectory.vel.lerp(first.trajectory.vel, first_share);
        let centre = self.field.pos(impact.rocks[1]) + impact.start * first_share;
        (shape.radius <= MAX_MERGED_RADIUS).then(|| Merger {
            rocks: [first.id.min(second.id), first.id.max(second.id)],
            trajectory: Trajectory::new(
                self.torus,
                centre + vel * TICK_SECONDS,
                vel,
                self.tick + 1,
            ),
            spin: second.spin + (first.spin - second.spin) * first_share,
            seed: shape.seed,
            radius: shape.radius,
            traits: Traits {
                impact_at: first.traits.impact_at.into_iter().chain(second.traits.impact_at).min(),
                ..if first_share > 0.5 { first.traits } else { second.traits }
            },
        })
    }
}

/// Never zero, though a placed outline may be thinner than its rounding.
fn mass(rock: &Rock) -> f64 {
    rock.shape.outline.area().max(1.0 / STEPS_PER_UNIT)
}
