//! The names of ships and of the pursuers that players fly, each put where it covers no other name and no ship.

use std::collections::BTreeMap;

use ejecta_shared::pilot::{Id, ShipView};
use macroquad::prelude::{Rect, Vec2, vec2};

use super::frame::Frame;
use super::pursuers::BADGE_RADIUS;
use super::ships::SHIELD_RADIUS;
use super::{Align, Canvas, TextStyle, palette};

pub(super) const NAME_SIZE: f32 = 14.0;
/// Holds the longest name.
const NAME_REACH: f64 = 260.0;
/// More names than this in one view could not be read, and would cost their square to place.
const MAX_NAMES: usize = 32;
const HULL_RADIUS: f32 = 13.0;
/// The sides of a ship that its name may take, the best first.
const SIDES: [Vec2; 4] = [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X];
const PADDING: Vec2 = vec2(6.0, 1.0);
/// A name moves to a better side only if that has this much to spare, so that it does not flicker.
const SPARE: f32 = 14.0;

#[derive(Default)]
pub(super) struct Labels {
    /// Which of the sides each name had in the last frame.
    sides: BTreeMap<Id, usize>,
}

impl Labels {
    /// A pilot who flies alone needs no name, and one who is out of view has it on a marker.
    pub fn draw(&mut self, canvas: &mut Canvas, frame: &Frame) {
        if frame.scene.roster.len() < 2 {
            return;
        }
        for (ship, offset) in self.arrange(canvas, frame) {
            let (name, style) = label(frame, &ship);
            for at in frame.camera.images(ship.pos, NAME_REACH) {
                canvas.text(name, at + offset.center(), style);
            }
        }
    }

    /// Each name's place, from its ship. One with no room is left out, but the viewer's comes first.
    pub fn arrange(&mut self, canvas: &Canvas, frame: &Frame) -> Vec<(ShipView, Rect)> {
        let (scene, camera) = (frame.scene, frame.camera);
        let flown = scene.world.pursuers.iter().filter_map(|pursuer| {
            let mut ship = ShipView::default();
            (ship.id, ship.pos) = (pursuer.pilot?, pursuer.pos);
            Some(ship)
        });
        let ships = scene
            .world
            .ships
            .iter()
            .filter(|ship| ship.alive || ship.gear.pod_since.is_some())
            .cloned()
            .chain(flown);
        let mut ships: Vec<_> = ships.filter(|it| camera.view.contains(it.pos)).collect();
        ships.sort_by_key(|ship| !scene.is_featured(ship.id));
        ships.truncate(MAX_NAMES);
        let before = std::mem::take(&mut self.sides);
        let hull = around(Vec2::ZERO, Vec2::splat(HULL_RADIUS * camera.zoom));
        let mut placed: Vec<(&ShipView, Rect)> = Vec::new();
        let mut taken = Vec::new();
        for ship in &ships {
            // Measured from this ship, the short way, since names meet across a seam too.
            let seen = |other: &ShipView, rect: Rect| {
                rect.offset(camera.span(camera.view.torus.offset(ship.pos, other.pos)))
            };
            let others = ships.iter().filter(|other| other.id != ship.id);
            taken.clear();
            taken.extend(others.map(|other| seen(other, hull)));
            taken.extend(placed.iter().map(|&(other, rect)| seen(other, rect)));
            let (name, style) = label(frame, ship);
            let half = vec2(canvas.measure(name, style), style.size) / 2.0 + PADDING;
            let radius = if ship.alive { SHIELD_RADIUS } else { BADGE_RADIUS + 4.0 };
            let centre = |side: usize| SIDES[side] * (half + radius * camera.zoom);
            let is_free = |side: usize, spare: f32| {
                let rect = around(centre(side), half + spare);
                !taken.iter().any(|other| other.overlaps(&rect))
            };
            let last = before.get(&ship.id).copied();
            let sides = || 0..SIDES.len();
            let side = sides()
                .find(|&side| is_free(side, if Some(side) == last { 0.0 } else { SPARE }))
                .or_else(|| sides().find(|&side| is_free(side, 0.0)))
                .or(placed.is_empty().then_some(0));
            if let Some(side) = side {
                self.sides.insert(ship.id, side);
                placed.push((ship, around(centre(side), half)));
            }
        }
        placed.into_iter().map(|(ship, rect)| (ship.clone(), rect)).collect()
    }
}

fn label<'a>(frame: &Frame<'a>, ship: &'a ShipView) -> (&'a str, TextStyle) {
    let pilot = frame.scene.pilot(ship.id);
    let colour = pilot.map_or(palette::DIM, |pilot| palette::seat(pilot.seat));
    let style = TextStyle::new(NAME_SIZE, colour.with_alpha(0.9)).align(Align::Centre).spaced(0.04);
    let name = pilot.map_or(&ship.name, |pilot| &pilot.name);
    (name, TextStyle { bold: frame.scene.is_featured(ship.id), ..style })
}

pub(super) fn around(centre: Vec2, half: Vec2) -> Rect {
    Rect::new(centre.x - half.x, centre.y - half.y, 2.0 * half.x, 2.0 * half.y)
}
