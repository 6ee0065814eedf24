//! Rocks: cut like dark gems, and faded in when they come from nowhere.

use std::collections::BTreeMap;

use ejecta_shared::geometry::{MAX_CORNERS, Torus, Vec2 as Place};
use ejecta_shared::pilot::{Id, Part, RockKind, RockView};
use macroquad::prelude::{Color, Vec2};

use super::frame::Frame;
use super::{Canvas, marks, palette};

const FADE_IN_SECONDS: f32 = 0.7;
/// A rock is solid from its first tick, so it is never quite invisible.
const FIRST_OPACITY: f32 = 0.2;
/// Long enough for late pieces, and for a predicted break to be taken back.
const REMEMBERED_SECONDS: f32 = 1.0;
const GLOW: f32 = 12.0;
/// Where the light comes from, on the canvas.
const LIGHT: Vec2 = Vec2::new(-0.6, -0.8);
/// The size of the flat top, as a share of the rock's.
const TABLE: f32 = 0.48;

struct SeenRock {
    rock: RockView,
    /// From 0 when it is new to 1 when it has faded in.
    presence: f32,
    unseen_for: f32,
}

/// The rocks of the last second, by seed, which a piece keeps when the server confirms it.
#[derive(Default)]
pub(super) struct Rocks {
    seen_rocks: BTreeMap<u32, SeenRock>,
}

impl Rocks {
    /// After a `cut` to another place or time, whatever is there has been there all along.
    pub fn update(&mut self, rocks: &[RockView], torus: Torus, seconds: f32, cut: bool) {
        self.seen_rocks.retain(|_, seen_rock| {
            seen_rock.unseen_for += seconds;
            seen_rock.presence = (seen_rock.presence + seconds / FADE_IN_SECONDS).min(1.0);
            seen_rock.unseen_for < REMEMBERED_SECONDS && !cut
        });
        let mut newcomers = Vec::new();
        for rock in rocks {
            match self.seen_rocks.get_mut(&rock.seed) {
                Some(seen_rock) => (seen_rock.rock, seen_rock.unseen_for) = (rock.clone(), 0.0),
                None => newcomers.push(rock),
            }
        }
        for rock in newcomers {
            let presence = if cut || self.replaces_another(rock, torus) { 1.0 } else { 0.0 };
            let seen_rock = SeenRock { rock: rock.clone(), presence, unseen_for: 0.0 };
            self.seen_rocks.insert(rock.seed, seen_rock);
        }
    }

    /// A rock as it was last seen, though it may be gone.
    pub fn last_seen(&self, id: Id) -> Option<&RockView> {
        self.seen_rocks.values().map(|seen_rock| &seen_rock.rock).find(|rock| rock.id == id)
    }

    pub fn presence(&self, rock: &RockView) -> f32 {
        self.seen_rocks.get(&rock.seed).map_or(1.0, |seen_rock| seen_rock.presence)
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        // Every outline goes over every body, so that no rock can hide another.
        self.each_image(frame, |_, _, corners, colour| draw_body(canvas, frame, corners, colour));
        self.each_image(frame, |rock, centre, corners, colour| {
            canvas.outline(corners, frame.neon(colour, 1.9, GLOW));
            marks::draw(canvas, frame, rock, centre, corners, colour);
        });
    }

    /// Whether it is a piece of a rock that has just gone, or two that have merged.
    fn replaces_another(&self, rock: &RockView, torus: Torus) -> bool {
        self.seen_rocks.values().filter(|old| old.unseen_for > 0.0).any(|old| {
            let would_be_at = old.rock.pos + old.rock.vel * f64::from(old.unseen_for);
            torus.distance(would_be_at, rock.pos) < old.rock.radius + rock.radius
        })
    }

    fn each_image(&self, frame: &Frame, mut draw: impl FnMut(&RockView, Vec2, &[Vec2], Color)) {
        let mut corners = [Vec2::ZERO; MAX_CORNERS];
        for rock in &frame.scene.world.rocks {
            let ring = rock.impact_in.map_or(0.0, |_| marks::RING_GAP);
            for centre in frame.camera.images(rock.pos, rock.radius + f64::from(GLOW + ring)) {
                let place = |corner: &Place| centre + frame.camera.span(*corner);
                for (slot, corner) in corners.iter_mut().zip(rock.outline()) {
                    *slot = place(corner);
                }
                let opacity = FIRST_OPACITY + (1.0 - FIRST_OPACITY) * self.presence(rock);
                draw(
                    rock,
                    centre,
                    &corners[..rock.outline().len()],
                    colour_of(rock).with_alpha(opacity),
                );
            }
        }
    }
}

pub(super) fn colour_of(rock: &RockView) -> Color {
    match (rock.part, rock.kind) {
        (Some(Part::Mothership | Part::Turret), _) => palette::SAUCER,
        (Some(_), _) => palette::DANGER,
        (None, RockKind::Iron) => palette::IRON,
        (None, RockKind::Ice) => palette::ICE,
        (None, RockKind::Volatile) => palette::VOLATILE,
        (None, _) => {
            palette::mix(palette::ROCK, palette::ROCK_VIOLET, f32::from(rock.seed as u8) / 255.0)
        }
    }
}

/// A flat top, off centre, with a facet sloping from it to each edge.
fn draw_body(canvas: &mut Canvas, frame: &Frame, corners: &[Vec2], colour: Color) {
    let Some(&first) = corners.first() else { return };
    let peak = (corners.iter().sum::<Vec2>() / corners.len() as f32).lerp(first, 0.22);
    let top: [Vec2; MAX_CORNERS] =
        std::array::from_fn(|index| peak.lerp(corners[index % corners.len()], TABLE));
    let top = &top[..corners.len()];
    // Squared, a colour is deeper and purer.
    let deep = Color::from_vec(colour.to_vec().powf(2.0));
    let tone = |light: f32| {
        palette::mix(palette::mix(palette::SPACE, colour, 0.07), deep, 0.04 + 0.46 * light)
            .with_alpha(colour.a)
    };
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let light = 0.5 + 0.5 * (to - from).normalize_or_zero().perp().dot(LIGHT);
        canvas.fill_convex(&[from, to, peak], tone(light * light));
    }
    canvas.fill_convex(top, tone(0.4));
    if frame.is_rich() {
        let crease = frame.plain(colour, 1.1).faded(0.3);
        canvas.outline(top, crease);
        corners.iter().zip(top).for_each(|(&foot, &head)| canvas.line(foot, head, crease));
    }
}
