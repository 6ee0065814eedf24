//! Short-lived light: sparks, shards, rings, beams and floating scores. None of it is solid.

use std::collections::VecDeque;

use ejecta_shared::geometry::{Torus, Vec2 as Place, direction};
use macroquad::prelude::Color;

use super::frame::Frame;
use super::{Align, Canvas, TextStyle, palette};

/// Past this many, the oldest go.
pub const MAX_PARTICLES: usize = 1_200;
/// A spark is as long as the way that it goes in this time.
const SPARK_SECONDS: f64 = 0.055;
const GLOW: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Spark,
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
            Kind::Spark | Kind::Ember { .. } => 3.2,
            Kind::Shard { .. } | Kind::Score { .. } => 1.2,
            _ => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub kind: Kind,
    pub pos: Place,
    pub vel: Place,
    pub color: Color,
    pub life: f32,
    pub age: f32,
}

impl Particle {
    pub fn new(kind: Kind, pos: Place, color: Color, life: f32) -> Particle {
        Particle { kind, pos, vel: Place::ZERO, color, life, age: 0.0 }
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

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let Particle { pos, color, .. } = *self;
        let (camera, left, age) = (&frame.camera, self.left(), f64::from(self.age));
        match self.kind {
            Kind::Spark => {
                let color = palette::mix(color, palette::TEXT, left.powi(3) * 0.7);
                let glow = if frame.is_rich() { 4.0 } else { 0.0 };
                let stroke = frame.neon(color, 1.6, glow).faded(left.sqrt());
                for [head, tail] in camera.lines(pos, pos - self.vel * SPARK_SECONDS, GLOW) {
                    canvas.streak(head, tail, stroke);
                }
            }
            Kind::Shard { half, spin } => {
                let half = half.rotate(direction(spin * age)) * f64::from(0.3 + 0.7 * left);
                let stroke = frame.neon(color, 1.6, 6.0).faded(left * left);
                for [from, to] in camera.lines(pos - half, pos + half, GLOW) {
                    canvas.line(from, to, stroke);
                }
            }
            Kind::Ring { from, to } => {
                let radius = from + (to - from) * self.spread();
                let stroke = frame.plain(color, 1.0 + 2.0 * left).faded(left * left);
                for at in camera.images(pos, f64::from(radius) + GLOW) {
                    canvas.circle(at, radius * camera.zoom, stroke);
                }
            }
            Kind::Flash { .. } if !frame.effects.flashes => {}
            Kind::Flash { radius } | Kind::Ember { radius } => {
                for at in camera.images(pos, radius.into()) {
                    canvas.halo(at, radius * camera.zoom, color.with_alpha(color.a * left * left));
                }
            }
            Kind::Beam { span, stretch } => {
                let power = if frame.effects.flashes { left } else { left * 0.5 };
                let stroke = frame.neon(color, 1.0 + 2.2 * power, 4.0 + 10.0 * power);
                for [from, to] in camera.lines(pos, pos + span + stretch * age, GLOW) {
                    let far = color.with_alpha(power.sqrt());
                    canvas.blended_line(from, to, stroke.faded(power), far);
                }
            }
            Kind::Ripple { .. } | Kind::Score { .. } => {}
        }
    }
}

#[derive(Default)]
pub struct Particles {
    alive: VecDeque<Particle>,
}

impl Particles {
    pub fn add(&mut self, particle: Particle) {
        if self.alive.len() == MAX_PARTICLES {
            self.alive.pop_front();
        }
        self.alive.push_back(particle);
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
            let color = particle.color.with_alpha(strength * particle.left());
            Some((particle.pos, radius * (1.0 - particle.left().powi(2)), color))
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        self.alive.iter().for_each(|particle| particle.draw(canvas, frame));
    }

    pub fn draw_scores(&self, canvas: &mut Canvas, frame: &Frame) {
        for particle in &self.alive {
            let Kind::Score { points } = particle.kind else { continue };
            let size = if points > 100 { 22.0 } else { 15.0 };
            let opacity = particle.color.a * (particle.left() * 2.5).min(1.0);
            let style = TextStyle::new(size, particle.color.with_alpha(opacity));
            for at in frame.camera.images(particle.pos, 60.0) {
                canvas.text(&format!("+{points}"), at, style.bold().align(Align::Centre));
            }
        }
    }
}
