//! The mothership and the parent body. Each is made of armoured rocks, which only a laser harms.

use ejecta_shared::course::Motion;
use ejecta_shared::flight::SHIELD_TICKS;
use ejecta_shared::geometry::{Polygon, Vec2, direction};
use ejecta_shared::pilot::Event;
use ejecta_shared::rock::{Rock, Shape, Traits};
use ejecta_shared::rules::{Boss, Difficulty};
use ejecta_shared::state::{Aim, Part, RockKind};
use ejecta_shared::targeting::Gun;
use ejecta_shared::time::ticks;
use ejecta_shared::trajectory::Trajectory;

use super::{Shot, World};

const HULL: [[f64; 2]; 8] = [
    [170.0, -18.0],
    [170.0, 18.0],
    [75.0, 62.0],
    [-75.0, 62.0],
    [-170.0, 18.0],
    [-170.0, -18.0],
    [-75.0, -62.0],
    [75.0, -62.0],
];
/// Each stands clear of the hull, which covers it from the other side.
const TURRETS: [[f64; 2]; 6] =
    [[188.0, 0.0], [62.0, 80.0], [-62.0, 80.0], [-188.0, 0.0], [-62.0, -80.0], [62.0, -80.0]];
const TURRET_RADIUS: f64 = 19.0;
const PARENT_RADIUS: f64 = 270.0;
/// For each pilot.
const TURRET_HITS: u32 = 8;
const HULL_HITS: u32 = 40;
const PARENT_HITS: u32 = 170;
const MOTHERSHIP_VELOCITY: Vec2 = Vec2::new(38.0, 9.0);
const PARENT_VELOCITY: Vec2 = Vec2::new(-16.0, -6.0);
const PARENT_SPIN: f64 = 0.06;
/// A ship within this of a boss that arrives is moved away.
const ARRIVAL_BERTH: f64 = 120.0;
const ARRIVAL_TRIES: u32 = 60;

impl World {
    pub(crate) fn bring_boss(&mut self, boss: Boss, crew: u32) {
        let away = |world: &World, pos| world.distance_to_ships(pos);
        let anywhere = |world: &mut World, _| world.rng.place(world.torus);
        let centre = self.best_place(ARRIVAL_TRIES, f64::INFINITY, anywhere, away);
        let polygon = |corners: u32, radius: f64| {
            let step = std::f64::consts::TAU / f64::from(corners);
            Polygon::new((0..corners).map(|corner| direction(step * f64::from(corner)) * radius))
        };
        let reach = match boss {
            Boss::Mothership => {
                let hull = Polygon::new(HULL.map(Vec2::from));
                let at = |offset| Motion { pos: centre + offset, vel: MOTHERSHIP_VELOCITY };
                self.add_part(Part::Mothership, at(Vec2::ZERO), &hull, HULL_HITS * crew);
                for offset in TURRETS.map(Vec2::from) {
                    self.add_part(
                        Part::Turret,
                        at(offset),
                        &polygon(8, TURRET_RADIUS),
                        TURRET_HITS * crew,
                    );
                }
                TURRETS[0][0] + TURRET_RADIUS
            }
            Boss::Parent => {
                let round = polygon(9, PARENT_RADIUS);
                let outline = Polygon::new(round.iter().map(|&it| it * self.rng.between(0.9..1.0)));
                let motion = Motion { pos: centre, vel: PARENT_VELOCITY };
                self.add_part(Part::Parent, motion, &outline, PARENT_HITS * crew);
                PARENT_RADIUS
            }
        };
        self.round.boss_hits = self.boss_hits();
        self.make_way(centre, reach + ARRIVAL_BERTH);
    }

    /// So a crew gains nothing by being away when it comes.
    pub(crate) fn reinforce_boss(&mut self, crew_before: u32, crew: u32) {
        self.round.boss_hits = self.round.boss_hits * crew / crew_before;
        for traits in self.field.traits_mut().filter(|traits| traits.part.is_some()) {
            traits.armour = ((u32::from(traits.armour) + 1) * crew / crew_before - 1) as u16;
        }
    }

    pub(crate) fn note_boss(&mut self) {
        let (left, all) = (self.boss_hits(), self.round.boss_hits.max(1));
        self.defence_mut().boss = (left > 0).then(|| (100 * left).div_ceil(all).min(100) as u8);
    }

    pub(super) fn has_turrets(&self) -> bool {
        self.field.rocks().iter().any(|rock| rock.traits.part == Some(Part::Turret))
    }

    /// They take turns, and each fires only at a ship that its hull does not hide.
    pub(super) fn fire_turrets(&mut self) {
        let reload = u64::from(match self.rules.difficulty {
            Difficulty::Easy => ticks(6.0),
            Difficulty::Normal => ticks(4.2),
            Difficulty::Hard => ticks(2.0),
        });
        let gun = Gun::new(&self.rules, TURRET_RADIUS);
        let mut hull = Vec2::ZERO;
        for index in 0..self.field.rocks().len() {
            let Rock { id, traits, trajectory, .. } = self.field.rocks()[index];
            let from = Motion { pos: self.field.pos(index), vel: trajectory.vel };
            let is_due =
                (self.tick.0 + id.0 * reload / TURRETS.len() as u64).is_multiple_of(reload);
            if traits.part == Some(Part::Mothership) {
                hull = from.pos;
            } else if traits.part == Some(Part::Turret) && is_due {
                let prey = self.ships.iter().filter(|ship| ship.is_prey());
                let hits = prey.filter_map(|ship| gun.intercept(self.torus, from, ship.motion()));
                let outward = self.torus.offset(hull, from.pos);
                let clear = hits.filter(|hit| hit.direction().dot(outward) > 0.0);
                if let Some(hit) = clear.min_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
                    let shot = Shot { by: id, direction: hit.direction(), aim: Aim::Exact };
                    self.launch_from(from, TURRET_RADIUS, shot);
                }
            }
        }
    }

    fn boss_hits(&self) -> u32 {
        let parts = self.field.rocks().iter().filter(|rock| rock.traits.part.is_some());
        parts.map(|rock| u32::from(rock.traits.armour) + 1).sum()
    }

    fn add_part(&mut self, part: Part, Motion { pos, vel }: Motion, outline: &Polygon, hits: u32) {
        let trajectory = Trajectory::new(self.torus, pos, vel, self.tick);
        let spin = if part == Part::Parent { PARENT_SPIN } else { 0.0 };
        let rock =
            Rock::new(self.ids.next(), trajectory, spin, Shape::given(self.rng.bits(), outline));
        let traits =
            Traits { part: Some(part), armour: (hits - 1) as u16, ..Traits::of(RockKind::Iron) };
        self.field.add(Rock { traits, ..rock });
    }

    /// Every ship gets a shield, and those that are in the way a safe place too.
    fn make_way(&mut self, centre: Vec2, reach: f64) {
        for index in 0..self.ships.len() {
            let ship = &mut self.ships[index];
            ship.flight.shield = ship.flight.shield.max(SHIELD_TICKS * u16::from(ship.alive));
            if ship.alive && self.torus.is_within(centre, ship.flight.pos, reach) {
                self.choose_spawn(index, 0);
                self.spawn(index);
                self.events.push(Event::spawn(self.ships[index].id));
            }
        }
    }
}
