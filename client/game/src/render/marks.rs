//! What tells the rocks of a campaign apart: a figure on each kind, and a countdown round an impactor.

use std::f32::consts::TAU;

use ejecta_shared::geometry::MAX_CORNERS;
use ejecta_shared::pilot::{Part, RockKind, RockView};
use macroquad::prelude::{Color, Vec2};

use super::frame::Frame;
use super::{Align, Canvas, TextStyle, palette, shapes};

/// How far outside its rock an impactor's ring is.
pub(super) const RING_GAP: f32 = 12.0;
/// The ring is whole with this many seconds left.
const RING_SECONDS: f64 = 40.0;
const BEADS: u16 = 24;
const URGENT_SECONDS: f64 = 8.0;

/// `corners` are the rock's own, round `centre`.
pub(super) fn draw(
    canvas: &mut Canvas,
    frame: &Frame,
    rock: &RockView,
    centre: Vec2,
    corners: &[Vec2],
    colour: Color,
) {
    let Some(&first) = corners.first() else { return };
    let (radius, angle) = (rock.radius as f32 * frame.camera.zoom, (first - centre).to_angle());
    let inner = |share: f32| -> [Vec2; MAX_CORNERS] {
        std::array::from_fn(|index| centre.lerp(corners[index % corners.len()], share))
    };
    match (rock.part, rock.kind) {
        (Some(Part::Turret), _) => draw_turret(canvas, frame, rock, centre, colour),
        (Some(Part::Mothership), _) => {
            draw_hull(canvas, frame, centre, &inner(0.62)[..corners.len()], colour)
        }
        (Some(_), _) => draw_parent(canvas, frame, centre, &inner(0.9)[..corners.len()], colour),
        // A plate for each hit that it can still take, and rivets.
        (None, RockKind::Iron) => {
            for plate in 1..=rock.armour.min(2) {
                canvas.outline(
                    &inner(1.0 - 0.24 * f32::from(plate))[..corners.len()],
                    frame.plain(colour, 2.4),
                );
            }
            inner(0.86)[..corners.len()]
                .iter()
                .for_each(|&it| canvas.dot(it, frame.plain(colour, 3.6)));
        }
        (None, RockKind::Ice) => {
            for tip in shapes::regular::<6>(Vec2::ZERO, radius * 0.55, angle) {
                canvas.line(centre, centre + tip, frame.plain(colour, 1.3));
                if rock.radius >= 20.0 {
                    let barbs =
                        [tip * 0.85 + tip.perp() * 0.25, tip * 0.6, tip * 0.85 - tip.perp() * 0.25];
                    canvas.path(&barbs.map(|it| centre + it), frame.plain(colour, 1.1));
                }
            }
        }
        // A trefoil, as on a warning sign.
        (None, RockKind::Volatile) => {
            canvas.halo(
                centre,
                radius * 1.3,
                colour.with_alpha(colour.a * (0.25 + 0.2 * frame.pulse(1.2))),
            );
            for tip in shapes::regular::<3>(Vec2::ZERO, radius * 0.48, angle) {
                let blade = [tip * 0.2, tip + tip.perp() * 0.5, tip - tip.perp() * 0.5];
                canvas.fill_convex(&blade.map(|it| centre + it), colour);
            }
        }
        (None, _) => {}
    }
    if let Some(seconds) = rock.impact_in {
        draw_armour(canvas, frame, centre, radius * 0.58, rock.armour);
        draw_countdown(canvas, frame, centre, radius + RING_GAP * frame.camera.zoom, seconds);
    }
}

/// A bead for each hit that it can still take. Past a full ring they go on in an outer one.
fn draw_armour(canvas: &mut Canvas, frame: &Frame, at: Vec2, radius: f32, armour: u16) {
    for bead in 0..armour.min(3 * BEADS) {
        let way = Vec2::from_angle(TAU * (f32::from(bead % BEADS) / f32::from(BEADS) - 0.25));
        let out = radius * (1.0 + 0.2 * f32::from(bead / BEADS));
        canvas.dot(at + way * out, frame.plain(palette::FLAME, 4.5));
    }
}

/// Cross hairs, whose ring runs down.
fn draw_countdown(canvas: &mut Canvas, frame: &Frame, at: Vec2, radius: f32, seconds: f64) {
    let alarm = if seconds < URGENT_SECONDS { frame.pulse(3.0) } else { 0.0 };
    let colour = palette::mix(palette::DANGER, palette::TEXT, 0.5 * alarm);
    let left = (seconds / RING_SECONDS).min(1.0) as f32;
    canvas.circle(at, radius, frame.plain(colour.with_alpha(0.35), 1.2));
    canvas.arc(at, radius, -TAU / 4.0, TAU * left, frame.neon(colour, 3.0, 7.0));
    for way in shapes::regular::<4>(Vec2::ZERO, 1.0, 0.0) {
        let reach = 9.0 * frame.camera.zoom;
        canvas.line(
            at + way * (radius - reach),
            at + way * (radius + reach),
            frame.plain(colour, 2.2),
        );
    }
    let size = (30.0 * frame.camera.zoom).max(15.0);
    canvas.dot(at, frame.plain(palette::SPACE.with_alpha(0.7), 1.3 * size / frame.camera.zoom));
    canvas.text(
        &format!("{}", seconds.ceil()),
        at,
        TextStyle::new(size, palette::TEXT).bold().align(Align::Centre),
    );
}

/// Its barrel follows the nearest ship.
fn draw_turret(canvas: &mut Canvas, frame: &Frame, rock: &RockView, at: Vec2, colour: Color) {
    let ships = frame.scene.world.ships.iter().filter(|ship| ship.alive);
    let ways = ships.map(|ship| frame.camera.view.torus.offset(rock.pos, ship.pos));
    if let Some(way) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) {
        let muzzle = at + frame.camera.span(way.normalize_or_zero() * (rock.radius + 6.0));
        canvas.line(at, muzzle, frame.neon(colour, 5.0, 5.0));
    }
    canvas.dot(at, frame.neon(palette::DANGER, 12.0, 8.0));
}

/// Its core is shuttered for as long as a turret stands.
fn draw_hull(canvas: &mut Canvas, frame: &Frame, at: Vec2, deck: &[Vec2], colour: Color) {
    let zoom = frame.camera.zoom;
    canvas.outline(deck, frame.plain(colour, 1.5));
    for (lamp, &corner) in deck.iter().enumerate() {
        let is_lit = (frame.spin(0.5) / TAU * deck.len() as f32) as usize == lamp;
        canvas.dot(at.lerp(corner, 1.3), frame.neon(colour, if is_lit { 8.0 } else { 4.0 }, 5.0));
    }
    if frame.scene.world.rocks.iter().any(|rock| rock.part == Some(Part::Turret)) {
        canvas.outline(&shapes::regular::<6>(at, 28.0 * zoom, 0.0), frame.plain(colour, 2.0));
        for bar in shapes::regular::<3>(Vec2::ZERO, 28.0 * zoom, 0.0) {
            canvas.line(at - bar, at + bar, frame.plain(colour, 2.0));
        }
    } else {
        canvas.halo(at, 120.0 * zoom, palette::DANGER.with_alpha(0.5 + 0.3 * frame.pulse(2.0)));
        canvas.dot(at, frame.neon(palette::FLAME, 40.0, 16.0));
    }
}

/// Craters, and cracks that glow farther in as it fails.
fn draw_parent(canvas: &mut Canvas, frame: &Frame, at: Vec2, rim: &[Vec2], colour: Color) {
    let left = frame.scene.defence.as_ref().and_then(|defence| defence.boss).unwrap_or(100);
    let harm = 1.0 - f32::from(left) / 100.0;
    canvas.halo(at, 260.0 * frame.camera.zoom, palette::DANGER.with_alpha(0.7 * harm));
    for (index, &corner) in rim.iter().enumerate() {
        let (out, turn) = (corner - at, (index * 5 % 7) as f32 / 7.0);
        let crater = at + out * (0.35 + 0.4 * turn) + out.perp() * 0.22;
        canvas.circle(
            crater,
            out.length() * (0.12 - 0.06 * turn),
            frame.plain(colour.with_alpha(0.5), 1.5),
        );
        let crack: [Vec2; 5] = std::array::from_fn(|bend| {
            let aside = if bend % 2 == 0 { 0.0 } else { 0.1 * harm * (turn - 0.4) };
            at + out * (1.1 - 0.27 * harm * bend as f32) + out.perp() * aside
        });
        canvas.path(&crack, frame.neon(palette::FLAME, 2.2, 8.0).faded((harm * 8.0).min(1.0)));
    }
}
