//! Checks a chase again with geometry of its own: nothing here uses the game's torus or its sweeps.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock::Rock;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::TICK_SECONDS;
use ejecta_sim::world::World;

/// From the pursuer's centre to the ship's, when its hull touches the nose.
const CAPTURE_DISTANCE: f64 = 28.0;
const SAMPLES_PER_TICK: u32 = 8;
const ROUNDING: f64 = 1e-6;
const TOP_TURN_DEGREES: f64 = 360.0;

/// What is needed of the world before a step to judge the step.
pub struct Before {
    pos: Vec2,
    vel: Vec2,
    heading: f64,
    /// The corners of each rock that is near, relative to the pursuer, and its velocity.
    rocks: Vec<(Vec<Vec2>, Vec2)>,
}

pub struct Ruling {
    pub touched_a_rock: bool,
    /// In radians, counter-clockwise.
    pub turn: f64,
}

impl Before {
    pub fn new(world: &World) -> Before {
        let (pursuer, rules) = (&world.pursuers()[0], world.rules());
        let near = |rock: &Rock| {
            let age = world.tick().seconds_since(rock.trajectory.start);
            let vel = rock.trajectory.vel;
            let centre = shortest(rules, rock.trajectory.origin + vel * age - pursuer.motion.pos);
            let closing = (vel.abs().element_sum() + rules.pursuer.max_speed) * TICK_SECONDS;
            (centre.length() < rock.radius() + PURSUER_RADIUS + closing).then(|| {
                let facing = Vec2::from_angle(rock.angle + rock.spin * age);
                (rock.shape.outline.iter().map(|&at| centre + facing.rotate(at)).collect(), vel)
            })
        };
        let rocks = world.field().rocks().iter().filter_map(near).collect();
        Before { pos: pursuer.motion.pos, vel: pursuer.motion.vel, heading: pursuer.heading, rocks }
    }

    /// Panics if the pursuer broke a limit of its speed, its thrust or its turn.
    pub fn judge(&self, after: &World) -> Ruling {
        let (pursuer, rules) = (&after.pursuers()[0], after.rules());
        let vel = shortest(rules, pursuer.motion.pos - self.pos) / TICK_SECONDS;
        let turn = Vec2::from_angle(self.heading).angle_to(Vec2::from_angle(pursuer.heading));
        assert!(vel.length() <= rules.pursuer.max_speed + ROUNDING, "too fast");
        assert!(vel.distance(self.vel) <= rules.pursuer.thrust * TICK_SECONDS + ROUNDING, "a jolt");
        assert!(turn.abs().to_degrees() <= TOP_TURN_DEGREES * TICK_SECONDS + 1e-3, "a jump");

        let touches = |(corners, rock_vel): &(Vec<Vec2>, Vec2)| {
            (0..=SAMPLES_PER_TICK).any(|sample| {
                let seconds = f64::from(sample) / f64::from(SAMPLES_PER_TICK) * TICK_SECONDS;
                distance_to_outline((vel - rock_vel) * seconds, corners) < PURSUER_RADIUS
            })
        };
        Ruling { touched_a_rock: self.rocks.iter().any(touches), turn }
    }
}

/// Whether the pursuer is near enough to where the ship died to have killed it.
pub fn confirms_capture(world: &World) -> bool {
    let (rules, ship) = (world.rules(), world.ships()[0].flight.pos);
    let gap = shortest(rules, world.pursuers()[0].motion.pos - ship).length();
    gap <= CAPTURE_DISTANCE + rules.pursuer.max_speed * TICK_SECONDS
}

/// The least time in which the pursuer could catch the drifting ship, from rest and with no rocks.
pub fn least_seconds(rules: &Rules) -> f64 {
    const STEP: f64 = 0.001;
    let (ship, start, limits) = (&rules.place.ship[0], rules.place.pursuer[0].pos, &rules.pursuer);
    let out_of_reach = |seconds: f64| {
        let burn = seconds.min(limits.max_speed / limits.thrust);
        let reach = limits.thrust * burn * (seconds - burn / 2.0) + CAPTURE_DISTANCE;
        shortest(rules, ship.pos + ship.vel * seconds - start).length() > reach
    };
    let mut seconds = 0.0;
    while out_of_reach(seconds) {
        seconds += STEP;
    }
    seconds
}

fn shortest(rules: &Rules, offset: Vec2) -> Vec2 {
    let size = Vec2::new(rules.arena.width.into(), rules.arena.height.into());
    offset - size * (offset / size).round()
}

/// A disc must cross the outline to get inside it, so the inside needs no test.
fn distance_to_outline(point: Vec2, corners: &[Vec2]) -> f64 {
    let to_edge = |(&from, &to): (&Vec2, &Vec2)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).map(to_edge).fold(f64::INFINITY, f64::min)
}
