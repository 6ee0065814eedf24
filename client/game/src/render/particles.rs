//! Short-lived light: sparks, shards, rings, beams and floating scores. None of it is solid.

use std::collections::VecDeque;

use ejecta_shared::geometry::{Torus, Vec2 as Place, direction};
use ejecta_shared::pilot::SaucerSize;
use macroquad::prelude::Color;

use super::frame::Frame;
use super::{Align, Canvas, TextStyle};

/// Past this many, the oldest go.
pub(super) const MAX_PARTICLES: usize = 1_200;
/// A spark is as long as the way that it goes in this time.
const SPARK_SECONDS: f64 = 0.1;
const GLOW: f64 = 16.0;
const SCORE_GAP: f64 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Spark,
    /// A spark that lies along its jet, however fast its ship was going.
    Exhaust {
        tail: Place,
    },
    /// An edge of something broken, tumbling about its middle.
    Shard {
        half: Place,
        spin: f64,
    },
    /// A circle whose radius goes from one value to another.
    Ring {
        from: f32,
        to: f32,
    },
    /// A ring that shows only by bending the grid.
    Ripple {
        radius: f32,
        strength: f32,
    },
    Flash {
        radius: f32,
    },
    /// A soft light that, unlike a flash, is too faint to be turned off.
    Ember {
        radius: f32,
    },
    /// A laser. Its far end moves at `stretch`, relative to its start.
    Beam {
        span: Place,
        stretch: Place,
    },
    Score {
        points: u32,
    },
}

impl Kind {
    /// The rate at which it loses speed.
    fn drag(self) -> f64 {
        match self {
            Kind::Spark | Kind::Exhaust { .. } => 2.4,
            Kind::Shard { .. } | Kind::Score { .. } => 1.2,
            _ => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Particle {
    pub kind: Kind,
    pub pos: Place,
    pub vel: Place,
    pub colour: Color,
    pub life: f32,
    pub age: f32,
}

impl Particle {
    pub fn new(kind: Kind, pos: Place, colour: Color, life: f32) -> Particle {
        Particle { kind, pos, vel: Place::ZERO, colour, life, age: 0.0 }
    }

    pub fn moving(self, vel: Place) -> Particle {
        Particle { vel, ..self }
    }

    /// From 1 at birth to 0 at death.
    fn left(&self) -> f32 {
        1.0 - self.age / self.life
    }

    /// From 0 to 1, fast at first.
    fn spread(&self) -> f32 {
        1.0 - self.left().powi(3)
    }

    fn draw_spark(&self, canvas: &mut Canvas, frame: &Frame, tail: Place) {
        let left = self.left();
        let stroke = frame
            .neon(self.colour, 1.0 + 1.4 * left, 2.0 + 2.5 * left)
            .faded((left * 2.0).min(1.0));
        for [head, tail] in frame.camera.lines(self.pos, self.pos + tail, GLOW) {
            canvas.streak(head, tail, stroke);
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let Particle { pos, colour, .. } = *self;
        let (camera, left, age) = (&frame.camera, self.left(), f64::from(self.age));
        match self.kind {
            Kind::Spark => self.draw_spark(canvas, frame, -self.vel * SPARK_SECONDS),
            Kind::Exhaust { tail } => self.draw_spark(canvas, frame, tail),
            Kind::Shard { half, spin } => {
                let half = half.rotate(direction(spin * age)) * f64::from(left.sqrt());
                let stroke = frame.neon(colour, 1.7, 6.0).faded(left);
                for [from, to] in camera.lines(pos - half, pos + half, GLOW) {
                    canvas.line(from, to, stroke);
                }
            }
            Kind::Ring { from, to } => {
                let radius = from + (to - from) * self.spread();
                let stroke = frame.neon(colour, 0.8 + 1.6 * left, 6.0).faded(left * left);
                for at in camera.images(pos, f64::from(radius) + GLOW) {
                    canvas.circle(at, radius * camera.zoom, stroke);
                }
            }
            Kind::Flash { .. } if !frame.effects.flashes => {}
            Kind::Flash { radius } | Kind::Ember { radius } => {
                for at in camera.images(pos, radius.into()) {
                    canvas.halo(
                        at,
                        radius * camera.zoom,
                        colour.with_alpha(colour.a * left * left),
                    );
                }
            }
            Kind::Beam { span, stretch } => {
                let power = if frame.effects.flashes { left } else { left * 0.5 };
                let stroke = frame.neon(colour, 1.2 + 2.6 * power, 6.0 + 10.0 * power);
                for [from, to] in camera.lines(pos, pos + span + stretch * age, GLOW) {
                    let far = colour.with_alpha(power.sqrt());
                    canvas.blended_line(from, to, stroke.faded(power), far);
                }
            }
            Kind::Ripple { .. } | Kind::Score { .. } => {}
        }
    }
}

#[derive(Default)]
pub(super) struct Particles {
    alive: VecDeque<Particle>,
}

impl Particles {
    pub fn add(&mut self, particle: Particle) {
        if self.alive.len() == MAX_PARTICLES {
            self.alive.pop_front();
        }
        self.alive.push_back(particle);
    }

    /// Points scored in quick succession at one place add up, where they would cover each other.
    pub fn add_score(&mut self, torus: Torus, mut score: Particle) {
        let joins = |other: &Particle| {
            matches!(other.kind, Kind::Score { .. })
                && other.colour == score.colour
                && torus.distance(other.pos, score.pos) < SCORE_GAP
        };
        let earlier = self.alive.iter().rposition(joins).and_then(|index| self.alive.remove(index));
        if let (Kind::Score { points }, Some(Kind::Score { points: more })) =
            (&mut score.kind, earlier.map(|it| it.kind))
        {
            *points = points.saturating_add(more);
        }
        self.add(score);
    }

    pub fn advance(&mut self, torus: Torus, seconds: f32) {
        let step = f64::from(seconds);
        self.alive.retain_mut(|particle| {
            particle.pos = torus.wrap(particle.pos + particle.vel * step);
            particle.vel /= 1.0 + particle.kind.drag() * step;
            particle.age += seconds;
            particle.age < particle.life
        });
    }

    /// The place and the radius of each, with its strength as the colour's alpha. Newest first.
    pub fn ripples(&self) -> impl Iterator<Item = (Place, f32, Color)> {
        self.alive.iter().rev().filter_map(|particle| {
            let Kind::Ripple { radius, strength } = particle.kind else { return None };
            let colour = particle.colour.with_alpha(strength * particle.left());
            Some((particle.pos, radius * (1.0 - particle.left().powi(2)), colour))
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        self.alive.iter().for_each(|particle| particle.draw(canvas, frame));
    }

    #[cfg(test)]
    pub fn kinds(&self) -> Vec<Kind> {
        self.alive.iter().map(|particle| particle.kind).collect()
    }

    pub fn draw_scores(&self, canvas: &mut Canvas, frame: &Frame) {
        for particle in &self.alive {
            let Kind::Score { points } = particle.kind else { continue };
            let size = if points >= SaucerSize::Large.points() { 19.0 } else { 15.0 };
            let opacity = (particle.left() * 2.5).min(1.0);
            let style = TextStyle::new(size, particle.colour.with_alpha(opacity));
            for at in frame.camera.images(particle.pos, 60.0) {
                canvas.text(&format!("+{points}"), at, style.bold().align(Align::Centre));
            }
        }
    }
}
