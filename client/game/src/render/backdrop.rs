//! What lies behind and around the arena: clouds, stars, a grid that ripples, and the letterbox.

use ejecta_shared::geometry::{Torus, Vec2 as Place};
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::VIEW;
use macroquad::prelude::{Color, Rect, Vec2};

use super::frame::Frame;
use super::particles::Particles;
use super::{Canvas, Stroke, palette};

const STARS: usize = 260;
/// A star that is nearer than this glows.
const BRIGHT_STAR: f32 = 0.7;
/// Stars repeat on a sheet a little larger than the view, so that none pops up within it.
const SKY_MARGIN: f64 = 40.0;
/// Each with its place and radius as shares of the view, and its colour.
const CLOUDS: [(Vec2, f32, Color); 3] = [
    (Vec2::new(0.2, 0.25), 0.5, palette::NEBULA.with_alpha(0.2)),
    (Vec2::new(0.8, 0.75), 0.45, palette::GRID.with_alpha(0.2)),
    (Vec2::new(0.02, 1.05), 0.35, palette::DANGER.with_alpha(0.16)),
];

const CELL: f64 = 50.0;
/// At rest the grid shows only at high quality: in software it costs as much as all the rocks.
const GRID_OPACITY: f32 = 0.16;
const FAINTEST: f32 = 0.06;
const RIPPLE_WIDTH: f32 = 70.0;
const RIPPLE_PUSH: f32 = 13.0;
const WELL_RADIUS: f32 = 150.0;
const WELL_PULL: f32 = 30.0;
const MAX_DISTURBANCES: usize = 48;

struct Star {
    pos: Place,
    /// From 0 for the farthest to 1 for the nearest.
    nearness: f32,
    twinkle_hertz: f64,
}

/// A crossing of the grid.
#[derive(Clone, Copy)]
struct Knot {
    at: Vec2,
    colour: Color,
}

/// A ring that pushes the grid outward, or pulls it in. Lengths are on the canvas.
struct Disturbance {
    centre: Vec2,
    radius: f32,
    width: f32,
    push: f32,
    colour: Color,
}

pub(super) struct Backdrop {
    stars: Vec<Star>,
    /// How far the view has moved, seams aside.
    travelled: Place,
    knots: Vec<Knot>,
}

impl Backdrop {
    pub fn new() -> Backdrop {
        let mut rng = Rng::new(0, 0);
        let star = |_| Star {
            pos: rng.place(sky()),
            nearness: rng.between(0.0..1.0).powi(3) as f32,
            twinkle_hertz: rng.between(0.1..0.5),
        };
        let stars = (0..STARS).map(star).collect();
        Backdrop { stars, travelled: Place::ZERO, knots: Vec::new() }
    }

    pub fn scroll(&mut self, by: Place) {
        self.travelled += by;
    }

    pub fn draw(&mut self, canvas: &mut Canvas, frame: &Frame, particles: &Particles) {
        let port = frame.camera.port;
        if frame.is_rich() {
            for (place, radius, colour) in CLOUDS {
                canvas.halo(port.point() + place * port.size(), radius * port.w, colour);
            }
        }
        for star in &self.stars {
            let parallax = f64::from(0.08 + 0.4 * star.nearness);
            let at = frame.camera.place(sky().offset(self.travelled * parallax, star.pos));
            let light =
                (0.45 + 0.4 * star.nearness) * (0.6 + 0.4 * frame.pulse(star.twinkle_hertz));
            let colour = palette::mix(palette::DEBRIS, palette::TEXT, star.nearness);
            let glow = if star.nearness > BRIGHT_STAR { 6.0 } else { 0.0 };
            canvas.dot(at, frame.neon(colour.with_alpha(light), 1.6 + star.nearness, glow));
        }
        self.draw_grid(canvas, frame, &disturbances(frame, particles));
    }

    fn draw_grid(&mut self, canvas: &mut Canvas, frame: &Frame, disturbances: &[Disturbance]) {
        let view = frame.camera.view;
        // A whole number of cells goes round the arena, so the grid has no seam.
        let cell = view.torus.size() / (view.torus.size() / CELL).round().max(Place::ONE);
        let first = ((view.centre - view.extent / 2.0) / cell - 0.5).floor() + 0.5;
        let counts = (view.extent / cell).ceil() + 2.0;
        let (columns, rows) = (counts.x as usize, counts.y as usize);
        let colour = palette::GRID.with_alpha(if frame.is_rich() { GRID_OPACITY } else { 0.0 });
        self.knots.clear();
        self.knots.extend((0..columns * rows).map(|index| {
            let step = Place::new((index % columns) as f64, (index / columns) as f64);
            let at = frame.camera.place((first + step) * cell - view.centre);
            disturbed(Knot { at: canvas.pixel_centre(at), colour }, disturbances)
        }));
        for row in self.knots.chunks(columns) {
            thread(canvas, row.iter().copied());
        }
        for column in 0..columns {
            thread(canvas, self.knots[column..].iter().step_by(columns).copied());
        }
    }
}

/// Covers whatever was drawn outside the arena, and marks its edge.
pub(super) fn draw_letterbox(canvas: &mut Canvas, port: Rect) {
    let size = canvas.size();
    if port.point().max_element() < 1.0 {
        return;
    }
    for bar in [
        Rect::new(0.0, 0.0, size.x, port.y),
        Rect::new(0.0, port.bottom(), size.x, port.y),
        Rect::new(0.0, port.y, port.x, port.h),
        Rect::new(port.right(), port.y, port.x, port.h),
    ] {
        canvas.fill(bar, palette::SPACE);
    }
    let edge = Rect::new(port.x - 1.0, port.y - 1.0, port.w + 2.0, port.h + 2.0);
    canvas.frame(edge, Stroke::new(palette::GRID.with_alpha(0.5), 1.0));
}

fn sky() -> Torus {
    Torus::new(VIEW.x + SKY_MARGIN, VIEW.y + SKY_MARGIN)
}

/// Each pursuer sinks a well in the grid, and each shock wave runs through it.
fn disturbances(frame: &Frame, particles: &Particles) -> Vec<Disturbance> {
    let wells = frame.scene.world.pursuers.iter().map(|pursuer| {
        (pursuer.pos, 0.0, WELL_RADIUS, -WELL_PULL, palette::PURSUER.with_alpha(0.8))
    });
    let ripples = particles.ripples().map(|(pos, radius, colour)| {
        (pos, radius, RIPPLE_WIDTH, RIPPLE_PUSH * colour.a, colour.with_alpha(0.5 * colour.a))
    });
    let zoom = frame.camera.zoom;
    let on_canvas = wells.chain(ripples).flat_map(|(pos, radius, width, push, colour)| {
        frame.camera.images(pos, (radius + width).into()).map(move |centre| Disturbance {
            centre,
            radius: radius * zoom,
            width: width * zoom,
            push: push * zoom,
            colour,
        })
    });
    on_canvas.take(MAX_DISTURBANCES).collect()
}

fn disturbed(rest: Knot, disturbances: &[Disturbance]) -> Knot {
    let mut knot = rest;
    for &Disturbance { centre, radius, width, push, colour } in disturbances {
        let away = rest.at - centre;
        if away.length_squared() >= (radius + width).powi(2) {
            continue;
        }
        let distance = away.length();
        let strength = (1.0 - ((distance - radius) / width).powi(2)).max(0.0).powi(2);
        // Eased near the centre, where knots would otherwise cross.
        knot.at += away / (distance + push.abs() + 1.0) * push * strength;
        let light = colour.a * strength;
        let opacity = (knot.colour.a + light * 0.5).min(0.5);
        knot.colour = palette::mix(knot.colour, colour, light / (light + 0.15)).with_alpha(opacity);
    }
    knot
}

/// One line of the grid. A stretch that nothing disturbs is a single segment.
fn thread(canvas: &mut Canvas, knots: impl Iterator<Item = Knot>) {
    let mut knots = knots.peekable();
    let Some(mut from) = knots.next() else { return };
    while let Some(to) = knots.next() {
        if from.colour == to.colour && knots.peek().is_some_and(|next| next.colour == to.colour) {
            continue;
        }
        if from.colour.a.max(to.colour.a) > FAINTEST {
            canvas.blended_line(from.at, to.at, Stroke::new(from.colour, 1.0), to.colour);
        }
        from = to;
    }
}
