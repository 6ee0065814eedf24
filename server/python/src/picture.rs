//! A small line drawing of one screen, made without a display.

use std::f64::consts::TAU;

use ejecta_shared::flight::HULL;
use ejecta_shared::geometry::direction;
use ejecta_shared::lunge::DASH_LENGTH;
use ejecta_shared::pilot::{Event, Observation, PursuerState, RockKind, ShipView, Torus, Vec2};
use ejecta_shared::rules::VIEW;
use ejecta_shared::state::{PURSUER_RADIUS, Ship};

type Colour = [u8; 3];

const PIXELS_PER_UNIT: f64 = 0.5;
const RING_CORNERS: u8 = 16;
const MISSILE_RADIUS: f64 = 3.0;
const SHIELD_RADIUS: f64 = 24.0;
const POD_RADIUS: f64 = 8.0;
const DIAMOND: [Vec2; 4] =
    [Vec2::new(14.0, 0.0), Vec2::new(0.0, 14.0), Vec2::new(-14.0, 0.0), Vec2::new(0.0, -14.0)];

const ROCK: Colour = [190, 180, 170];
const IRON: Colour = [120, 130, 160];
const ICE: Colour = [190, 220, 255];
const VOLATILE: Colour = [220, 230, 80];
const IMPACTOR: Colour = [255, 40, 30];
const PICKUP: Colour = [200, 120, 255];
const OWN_SHIP: Colour = [90, 230, 255];
const OTHER_SHIP: Colour = [110, 240, 130];
const LASER: Colour = [255, 255, 255];
const SAUCER: Colour = [255, 200, 60];
const MISSILE: Colour = [255, 130, 40];
const PURSUER: Colour = [255, 60, 110];

pub struct Picture {
    torus: Torus,
    centre: Vec2,
    /// In pixels.
    size: Vec2,
    pixels: Vec<Colour>,
}

impl Picture {
    /// Along a side where the arena is larger than the view, the picture follows `own`.
    pub fn of(torus: Torus, seen: &Observation, own: &Ship) -> Picture {
        let followed = seen.pursuer_of(own.id).map_or(own.flight.pos, |pursuer| pursuer.pos);
        let centre = Vec2::select(torus.size().cmple(VIEW), torus.size() / 2.0, followed);
        let size = (torus.size().min(VIEW) * PIXELS_PER_UNIT).ceil();
        let pixels = vec![Colour::default(); size.element_product() as usize];
        let mut picture = Picture { torus, centre, size, pixels };

        for event in &seen.events {
            if let Event::Laser { from, to, .. } = *event {
                picture.outline(from, &[Vec2::ZERO, to - from], LASER);
            }
        }
        for rock in &seen.rocks {
            let colour = match rock.kind {
                _ if rock.impact_in.is_some() => IMPACTOR,
                RockKind::Iron => IRON,
                RockKind::Ice => ICE,
                RockKind::Volatile => VOLATILE,
                _ => ROCK,
            };
            picture.outline(rock.pos, rock.outline(), colour);
        }
        seen.saucers.iter().for_each(|saucer| picture.ring(saucer.pos, saucer.radius, SAUCER));
        seen.missiles.iter().for_each(|it| picture.ring(it.pos, MISSILE_RADIUS, MISSILE));
        for pursuer in &seen.pursuers {
            let colour = if pursuer.pilot == Some(own.id) { OWN_SHIP } else { PURSUER };
            picture.ring(pursuer.pos, PURSUER_RADIUS, colour);
            if let Some(aim) = pursuer.aim.filter(|_| pursuer.state == PursuerState::Winding) {
                picture.outline(pursuer.pos, &[Vec2::ZERO, aim * DASH_LENGTH], colour);
            }
        }
        seen.pickups.iter().flatten().for_each(|it| picture.outline(it.pos, &DIAMOND, PICKUP));
        for pod in seen.pods.iter().flatten() {
            picture.ring(pod.pos, POD_RADIUS, if pod.id == own.id { OWN_SHIP } else { OTHER_SHIP });
        }
        for ship in seen.ships.iter().filter(|ship| ship.alive) {
            picture.ship(ship, if ship.id == own.id { OWN_SHIP } else { OTHER_SHIP });
        }
        picture
    }

    /// The height, the width and the bytes.
    pub fn into_parts(self) -> (usize, usize, Vec<u8>) {
        (self.size.y as usize, self.size.x as usize, self.pixels.into_flattened())
    }

    fn ship(&mut self, ship: &ShipView, colour: Colour) {
        let nose = direction(ship.heading);
        self.outline(ship.pos, &HULL.map(|corner| nose.rotate(corner)), colour);
        if ship.shield > 0.0 {
            self.ring(ship.pos, SHIELD_RADIUS, colour);
        }
    }

    fn ring(&mut self, pos: Vec2, radius: f64, colour: Colour) {
        let corner = |index| direction(TAU * f64::from(index) / f64::from(RING_CORNERS)) * radius;
        self.outline(pos, &(0..RING_CORNERS).map(corner).collect::<Vec<_>>(), colour);
    }

    /// Each dot is wrapped on its own, so a shape on a seam shows on both sides.
    fn outline(&mut self, pos: Vec2, corners: &[Vec2], colour: Colour) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let dots = (from.distance(to) * PIXELS_PER_UNIT) as u32 + 1;
            for dot in 0..=dots {
                self.dot(pos + from.lerp(to, f64::from(dot) / f64::from(dots)), colour);
            }
        }
    }

    fn dot(&mut self, pos: Vec2, colour: Colour) {
        let down = Vec2::new(1.0, -1.0);
        let at = self.size / 2.0 + self.torus.offset(self.centre, pos) * down * PIXELS_PER_UNIT;
        if at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size).all() {
            self.pixels[at.y as usize * self.size.x as usize + at.x as usize] = colour;
        }
    }
}
