//! What each event looks like: the particles that it throws, and how hard it shakes the view.

use std::f64::consts::TAU;
use std::ops::Range;

use ejecta_shared::flight::HULL;
use ejecta_shared::geometry::{Vec2 as Place, direction};
use ejecta_shared::pilot::{
    Cause, Event, EventKind, Id, Item, Part, RockKind, RockView, SaucerSize,
};
use ejecta_shared::rng::Rng;
use ejecta_shared::rock::blast_radius;
use macroquad::prelude::{Color, Vec2, vec2};

use super::frame::Frame;
use super::palette;
use super::particles::{Kind, Particle, Particles};
use super::rocks::{Rocks, colour_of};
use super::threats::SAUCER_HULL;

/// The farthest that the view is thrown, in world units.
const MAX_SHAKE: f32 = 11.0;
const SHAKE_SECONDS: f32 = 0.6;
/// What happens farther than this outside the view throws no particles.
const MARGIN: f64 = 500.0;
/// The smallest large rock's.
const SHOCK_WAVE_FORCE: f32 = 0.68;
const EXHAUST_PER_SECOND: f64 = 60.0;
const WAKE_PER_SECOND: f64 = 20.0;
/// Where each bursts, as a share of the view from its centre: round the banner, and never on it.
const FIREWORKS: [Place; 8] = [
    Place::new(-0.3, 0.12),
    Place::new(0.3, 0.12),
    Place::new(-0.17, -0.2),
    Place::new(0.17, -0.2),
    Place::new(-0.37, -0.14),
    Place::new(0.37, -0.14),
    Place::new(-0.12, 0.4),
    Place::new(0.12, 0.4),
];
const FIREWORK_GAP_SECONDS: f32 = 0.14;
const FIREWORK_RAYS: u32 = 20;

/// A saucer or a pursuer, as it was in the last frame.
#[derive(Clone, Copy)]
struct Arrival {
    id: Id,
    pos: Place,
    colour: Color,
}

pub(super) struct Effects {
    pub particles: Particles,
    /// From 0 to 1. The shake goes with its square, so small knocks stay small.
    trauma: f32,
    visitors: Vec<Arrival>,
    rng: Rng,
}

impl Effects {
    pub fn new() -> Effects {
        let particles = Particles::default();
        Effects { particles, trauma: 0.0, visitors: Vec::new(), rng: Rng::new(0, 1) }
    }

    pub fn shake(&self, clock: f64) -> Vec2 {
        let wobble = vec2((clock * 71.0).sin() as f32, (clock * 53.0).cos() as f32);
        wobble * MAX_SHAKE * self.trauma * self.trauma
    }

    /// `rocks` are still those of the last frame. After a `cut`, nothing has just arrived or left.
    pub fn advance(&mut self, frame: &Frame, rocks: &Rocks, seconds: f32, cut: bool) {
        self.particles.advance(frame.camera.view.torus, seconds);
        self.trauma = (self.trauma - seconds / SHAKE_SECONDS).max(0.0);
        for event in &frame.scene.world.events {
            self.show(frame, rocks, event);
        }
        self.show_arrivals(frame, cut);
        self.leave_trails(frame, seconds.into());
    }

    /// Fireworks in the pilots' colours, over before the next wave comes. `age` is the span of this
    /// frame, in seconds since the wave was cleared.
    pub fn celebrate(&mut self, frame: &Frame, age: Range<f32>) {
        let (view, roster) = (frame.camera.view, &frame.scene.roster);
        let is_due = |turn: usize| age.contains(&((turn as f32 + 0.5) * FIREWORK_GAP_SECONDS));
        let crew = roster.iter().map(|pilot| palette::seat(pilot.seat));
        let colours = crew.chain([palette::GOOD, palette::WARNING]).cycle();
        for (turn, (place, colour)) in FIREWORKS.into_iter().zip(colours).enumerate() {
            if is_due(turn) {
                self.firework(frame, view.torus.wrap(view.centre + place * view.extent), colour);
            }
        }
    }

    /// Two even rings of sparks, unlike any explosion.
    fn firework(&mut self, frame: &Frame, pos: Place, colour: Color) {
        self.add(frame, Particle::new(Kind::Flash { radius: 110.0 }, pos, colour, 0.4));
        let ripple = Kind::Ripple { radius: 260.0, strength: 1.0 };
        self.add(frame, Particle::new(ripple, pos, colour, 0.9));
        for ray in 0..2 * FIREWORK_RAYS {
            let way = direction(TAU * f64::from(ray) / f64::from(2 * FIREWORK_RAYS));
            let speed = if ray % 2 == 0 { 400.0 } else { 240.0 };
            self.add(frame, Particle::new(Kind::Spark, pos, colour, 1.1).moving(way * speed));
        }
    }

    fn show(&mut self, frame: &Frame, rocks: &Rocks, event: &Event) {
        let world = &frame.scene.world;
        match event.kind() {
            EventKind::Laser { ship, from, to, hit, .. } => {
                self.laser(frame, ship, [from, to], hit.is_some());
                if let Some(pursuer) = world.pursuers.iter().find(|it| Some(it.id) == hit) {
                    let ring = Kind::Ring { from: 20.0, to: 52.0 };
                    self.add(frame, Particle::new(ring, pursuer.pos, palette::TEXT, 0.25));
                    self.sparks(frame, to, palette::WARNING, 12.0, 200.0..560.0);
                }
            }
            EventKind::Lunge { pos, .. } => {
                let ring = Kind::Ring { from: 110.0, to: 20.0 };
                self.add(frame, Particle::new(ring, pos, palette::PURSUER, 0.4));
            }
            EventKind::Stun { pos, .. } => self.explode(frame, pos, palette::WARNING, 0.9),
            EventKind::Break { rock, pos, radius, .. } => {
                if let Some(rock) = rocks.last_seen(rock) {
                    self.shatter(frame, pos, rock.vel, rock.outline(), colour_of(rock), 0.55);
                    self.blow_up(frame, pos, rock);
                }
                self.explode(frame, pos, palette::DEBRIS, radius.min(100.0) as f32 / 64.0);
            }
            EventKind::Shot { pos, .. } => {
                self.add(
                    frame,
                    Particle::new(Kind::Flash { radius: 30.0 }, pos, palette::DANGER, 0.15),
                );
            }
            EventKind::Merge { into, .. } => {
                if let Some(rock) = world.rocks.iter().find(|rock| rock.id == into) {
                    let radius = rock.radius as f32;
                    let ring = Kind::Ring { from: radius * 1.8, to: radius };
                    self.add(
                        frame,
                        Particle::new(ring, rock.pos, palette::ROCK, 0.5).moving(rock.vel),
                    );
                }
            }
            EventKind::Downed { pos, .. } => {
                let radius = SaucerSize::Large.radius();
                let hull = SAUCER_HULL.map(|at| Place::new(at.x.into(), (-at.y).into()) * radius);
                self.shatter(frame, pos, Place::ZERO, &hull, palette::SAUCER, 1.0);
                self.explode(frame, pos, palette::SAUCER, 1.3);
            }
            EventKind::Death { ship, pos, cause, .. } => {
                self.wreck(frame, ship, pos);
                if cause == Cause::Pursuer {
                    self.explode(frame, pos, palette::PURSUER, 2.6);
                }
            }
            EventKind::Spawn { ship, .. } => {
                if let Some(view) = world.ship(ship) {
                    self.converge(
                        frame,
                        view.pos,
                        frame.colour_of(ship),
                        frame.scene.is_featured(ship),
                    );
                }
            }
            EventKind::Jump { ship, from, to, .. } => {
                self.vanish(frame, from, frame.colour_of(ship));
                self.converge(frame, to, frame.colour_of(ship), frame.scene.is_featured(ship));
            }
            EventKind::Score { ship, points, pos, .. } if frame.shows_scores_of(ship) => {
                let score = Particle::new(
                    Kind::Score { points },
                    pos + Place::Y * 24.0,
                    frame.colour_of(ship),
                    1.1,
                );
                self.particles.add_score(frame.camera.view.torus, score.moving(Place::Y * 55.0));
            }
            EventKind::Rescue { ship, pos, .. } => self.firework(frame, pos, frame.colour_of(ship)),
            EventKind::Impact { pos, .. } => {
                let beam = Kind::Beam { span: Place::NEG_Y * 900.0, stretch: Place::ZERO };
                self.particles.add(Particle::new(beam, pos, palette::DANGER, 0.8));
                self.vanish(frame, pos, palette::DANGER);
                self.trauma = 0.9;
            }
            EventKind::Pickup { item, pos, .. } => {
                let to = if item == Item::Pulse { 1_000.0 } else { 90.0 };
                self.add(
                    frame,
                    Particle::new(Kind::Ring { from: 20.0, to }, pos, palette::GOOD, 0.6),
                );
                self.sparks(frame, pos, palette::GOOD, 14.0, 80.0..300.0);
            }
            EventKind::Score { .. }
            | EventKind::Smash { .. }
            | EventKind::End { .. }
            | EventKind::Round { .. } => {}
        }
    }

    /// What a volatile rock or a boss adds to its break.
    fn blow_up(&mut self, frame: &Frame, pos: Place, rock: &RockView) {
        if rock.kind == RockKind::Volatile {
            let ring = Kind::Ring { from: 10.0, to: blast_radius(rock.radius) as f32 };
            self.add(frame, Particle::new(ring, pos, palette::VOLATILE, 0.3));
            self.explode(frame, pos, palette::VOLATILE, 1.2);
        } else if rock.part.is_some() {
            let corners = rock.outline().iter().filter(|_| rock.part != Some(Part::Turret));
            for &corner in corners.chain([&Place::ZERO]) {
                self.explode(frame, pos + corner * 0.6, palette::FLAME, 2.0);
            }
        }
    }

    /// The beam keeps up with its ship while it fades, and its far end stays on what it hit.
    fn laser(&mut self, frame: &Frame, ship: Id, [from, to]: [Place; 2], hit: bool) {
        let colour = frame.colour_of(ship);
        let vel = frame.scene.world.ship(ship).map_or(Place::ZERO, |ship| ship.vel);
        let nose = from + (to - from).clamp_length_max(HULL[0].x);
        let beam = Kind::Beam { span: to - nose, stretch: if hit { -vel } else { Place::ZERO } };
        self.particles.add(Particle::new(beam, nose, colour, 0.16).moving(vel));
        self.add(
            frame,
            Particle::new(Kind::Flash { radius: 26.0 }, nose, colour, 0.12).moving(vel),
        );
        if hit {
            self.add(frame, Particle::new(Kind::Flash { radius: 44.0 }, to, colour, 0.2));
            self.sparks(frame, to, colour, 6.0, 150.0..480.0);
        }
    }

    fn wreck(&mut self, frame: &Frame, ship: Id, pos: Place) {
        let colour = frame.colour_of(ship);
        let view = frame.scene.world.ship(ship);
        let (heading, vel) = view.map_or((0.0, Place::ZERO), |ship| (ship.heading, ship.vel));
        let hull = HULL.map(|corner| corner.rotate(direction(heading)));
        self.shatter(frame, pos, vel * 0.3, &hull, colour, 2.0);
        self.explode(frame, pos, colour, 2.0);
        self.sparks(frame, pos, palette::FLAME, 36.0, 60.0..420.0);
        if frame.scene.is_featured(ship) {
            self.trauma = 1.0;
        }
    }

    /// A `force` of 1 is a large rock's.
    fn explode(&mut self, frame: &Frame, pos: Place, colour: Color, force: f32) {
        let size = 40.0 + 70.0 * force;
        self.add(frame, Particle::new(Kind::Flash { radius: size }, pos, colour, 0.25));
        if force >= SHOCK_WAVE_FORCE || frame.is_rich() {
            let ripple = Kind::Ripple { radius: size * 2.0, strength: 0.5 + 0.5 * force };
            self.add(frame, Particle::new(ripple, pos, colour, 0.6 + 0.3 * force));
            let ring = Kind::Ring { from: size * 0.2, to: size };
            self.add(frame, Particle::new(ring, pos, colour, 0.3 + 0.15 * force));
        }
        let fastest = f64::from(260.0 + 240.0 * force);
        self.sparks(frame, pos, colour, 8.0 + 30.0 * force, 70.0..fastest);
        if frame.camera.view.contains(pos) {
            self.trauma = self.trauma.max(0.15 + 0.3 * force);
        }
    }

    fn sparks(&mut self, frame: &Frame, pos: Place, colour: Color, count: f32, speed: Range<f64>) {
        for _ in 0..(count * if frame.is_rich() { 2.0 } else { 1.0 }) as u32 {
            let vel = self.rng.direction() * self.rng.between(speed.clone());
            let life = self.rng.between(0.3..0.8) as f32;
            self.add(frame, Particle::new(Kind::Spark, pos + vel * 0.03, colour, life).moving(vel));
        }
    }

    /// Each edge of `outline` flies off in two halves, the slower the longer their `life`.
    fn shatter(
        &mut self,
        frame: &Frame,
        pos: Place,
        vel: Place,
        outline: &[Place],
        colour: Color,
        life: f32,
    ) {
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            for middle in [from.lerp(to, 0.25), from.lerp(to, 0.75)] {
                let shard =
                    Kind::Shard { half: (to - from) / 4.0, spin: self.rng.between(-5.0..5.0) };
                let push =
                    middle.normalize_or_zero() * self.rng.between(35.0..95.0) / f64::from(life);
                self.add(
                    frame,
                    Particle::new(shard, pos + middle, colour, life).moving(vel + push),
                );
            }
        }
    }

    /// Rings close in on a newcomer: from far off, if the viewer has to find it.
    fn converge(&mut self, frame: &Frame, pos: Place, colour: Color, important: bool) {
        let rings: &[(f32, f32)] =
            if important { &[(150.0, 0.6), (300.0, 0.9), (480.0, 1.2)] } else { &[(90.0, 0.6)] };
        for &(from, life) in rings {
            self.add(frame, Particle::new(Kind::Ring { from, to: 24.0 }, pos, colour, life));
        }
        self.add(frame, Particle::new(Kind::Flash { radius: 90.0 }, pos, colour, 0.45));
    }

    fn vanish(&mut self, frame: &Frame, pos: Place, colour: Color) {
        self.add(frame, Particle::new(Kind::Ring { from: 50.0, to: 0.0 }, pos, colour, 0.45));
        self.add(frame, Particle::new(Kind::Flash { radius: 60.0 }, pos, colour, 0.3));
    }

    /// No event tells of a saucer or a pursuer that arrives or leaves.
    fn show_arrivals(&mut self, frame: &Frame, cut: bool) {
        let world = &frame.scene.world;
        let saucers = world.saucers.iter().map(|it| (it.id, it.pos, palette::SAUCER));
        let pursuers = world.pursuers.iter().map(|it| (it.id, it.pos, palette::PURSUER));
        let now: Vec<Arrival> =
            saucers.chain(pursuers).map(|(id, pos, colour)| Arrival { id, pos, colour }).collect();
        let before = std::mem::take(&mut self.visitors);
        let is_news = |visitor: &Arrival, others: &[Arrival]| {
            !cut && frame.camera.view.contains(visitor.pos)
                && others.iter().all(|other| other.id != visitor.id)
        };
        for visitor in now.iter().filter(|visitor| is_news(visitor, &before)) {
            let pilot = frame.scene.player_of(visitor.id).map(|pilot| pilot.ship);
            let is_own = |ship| frame.scene.is_featured(ship);
            let important = pilot.map_or(visitor.colour == palette::PURSUER, is_own);
            let colour = pilot.map_or(visitor.colour, |ship| frame.colour_of(ship));
            self.converge(frame, visitor.pos, colour, important);
        }
        for visitor in before.iter().filter(|visitor| is_news(visitor, &now)) {
            self.vanish(frame, visitor.pos, visitor.colour);
        }
        self.visitors = now;
    }

    fn leave_trails(&mut self, frame: &Frame, seconds: f64) {
        let world = &frame.scene.world;
        let due = |rate: f64| (frame.clock * rate) as u64 - ((frame.clock - seconds) * rate) as u64;
        for ship in world.ships.iter().filter(|ship| ship.alive && ship.thrust > 0.0) {
            let (back, colour) = (-direction(ship.heading), frame.colour_of(ship.id));
            for _ in 0..due(EXHAUST_PER_SECOND) {
                let jet = back * self.rng.between(120.0..260.0) + self.rng.direction() * 30.0;
                let pos = ship.pos + back * self.rng.between(16.0..26.0);
                let spark = Particle::new(
                    Kind::Exhaust { tail: back * -9.0 },
                    pos,
                    colour.with_alpha(0.8),
                    0.45,
                );
                self.add(frame, spark.moving(ship.vel + jet * ship.thrust));
            }
        }
        for pursuer in world.pursuers.iter().filter(|it| it.lunge.is_solid()) {
            for _ in 0..due(WAKE_PER_SECOND) {
                let colour = palette::PURSUER.with_alpha(0.45);
                self.add(
                    frame,
                    Particle::new(Kind::Ember { radius: 17.0 }, pursuer.pos, colour, 1.2),
                );
            }
        }
    }

    fn add(&mut self, frame: &Frame, particle: Particle) {
        if frame.camera.view.distance_outside(particle.pos) < MARGIN {
            self.particles.add(particle);
        }
    }
}
