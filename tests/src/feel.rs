//! Measures how a game feels on a link, with autopilots that fly from what their own sessions show.

use std::collections::BTreeMap;

use ejecta_session::Impairment;
use ejecta_shared::flight::HULL;
use ejecta_shared::geometry::{Polygon, Torus, Vec2, direction};
use ejecta_shared::pilot::{Cause, Event, Id, Observation};
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::{TICK_SECONDS, Tick};
use ejecta_sim::ai::autopilot::Skill;

use crate::{Moment, Player, Table};

/// A death is unfair if the killer was farther than this from touching, on the victim's screen.
const FAIR_GAP: f64 = 8.0;
/// Another ship has jumped if its step in one frame differs from the last by more than this.
const JUMP: f64 = 8.0;
/// For this long after a real spawn or jump, a ship's leap is not held against the netcode.
const WARP_TICKS: i64 = 90;

#[derive(Clone, Copy, Debug, Default)]
pub struct Feel {
    pub ticks: u64,
    pub corrections: u64,
    pub deaths: u64,
    pub unfair_deaths: u64,
    pub predicted_breaks: u64,
    pub breaks_taken_back: u64,
    pub ship_frames: u64,
    pub ship_jumps: u64,
    /// The greatest change in another ship's step from one frame to the next.
    pub worst_jerk: f64,
    /// How far the predicted tick was ahead of the host's, summed over `frames`.
    pub lead_ticks: i64,
    pub frames: u64,
}

impl Feel {
    /// Adds a game of `waves` on normal, from the moment of joining.
    pub fn measure(&mut self, pilots: &[Skill], link: Impairment, seed: u64, seconds: f64) {
        let mut table = Table::new(crate::rules(""), seed);
        for &skill in pilots {
            table.join_autopilot(skill, link);
        }
        self.watch(&mut table, seconds);
    }

    /// Adds a death. `screen` is what the victim showed for the tick before.
    pub fn judge(&mut self, death: &Death, screen: Option<&Observation>, torus: Torus) {
        let gap = screen.and_then(|screen| death.gap(screen, torus));
        self.deaths += 1;
        self.unfair_deaths += u64::from(gap.is_none_or(|gap| gap > FAIR_GAP));
    }

    pub fn watch(&mut self, table: &mut Table, seconds: f64) {
        table.players.iter_mut().for_each(|player| player.remembers = true);
        let mut watch = Watch::default();
        table.watch(seconds, |table, moment| match moment {
            Moment::Tick => watch.tick(table, self),
            Moment::Frame(index) => watch.frame(table, index, self),
        });
        for stats in table.players.iter().map(|player| player.session.stats()) {
            self.ticks += stats.predicted_ticks;
            self.corrections += stats.corrections;
            self.predicted_breaks += stats.predicted_breaks;
            self.breaks_taken_back += stats.breaks_taken_back;
        }
    }
}

/// As the server saw it.
pub struct Death {
    pub ship: Id,
    pub cause: Cause,
    pub by: Id,
    /// Of a rock that killed, since the victim may have known it as a predicted piece, by another id.
    pub seed: Option<u32>,
}

impl Death {
    /// The least gap during the fatal tick, or `None` if the killer was not on the screen at all.
    fn gap(&self, screen: &Observation, torus: Torus) -> Option<f64> {
        let (pos, vel, outline, radius) = self.killer(screen)?;
        let ship = screen.ship(self.ship)?;
        let hull = Polygon::new(HULL).turned(direction(ship.heading));
        let gap_at = |fraction: f64| {
            let offset = torus.offset(ship.pos, pos) + (vel - ship.vel) * fraction * TICK_SECONDS;
            let to_hull = outline.iter().map(|&corner| hull.distance(corner + offset) - radius);
            let from_hull = hull
                .iter()
                .filter(|_| outline.len() > 1)
                .map(|&corner| outline.distance(corner - offset));
            to_hull.chain(from_hull).fold(f64::INFINITY, f64::min)
        };
        [0.0, 0.25, 0.5, 0.75, 1.0].map(gap_at).into_iter().reduce(f64::min)
    }

    /// Its place, its velocity, and its shape as corners grown by a radius.
    fn killer(&self, screen: &Observation) -> Option<(Vec2, Vec2, Polygon, f64)> {
        let Death { cause, by, seed, .. } = *self;
        let point = Polygon::new([Vec2::ZERO]);
        match cause {
            Cause::Rock => {
                let rock = screen.rocks.iter().find(|rock| Some(rock.seed) == seed);
                rock.map(|rock| (rock.pos, rock.vel, rock.polygon, 0.0))
            }
            Cause::Saucer => {
                screen.saucers.iter().find(|s| s.id == by).map(|s| (s.pos, s.vel, point, s.radius))
            }
            Cause::Missile => {
                screen.missiles.iter().find(|m| m.id == by).map(|m| (m.pos, m.vel, point, 0.0))
            }
            _ => screen
                .pursuers
                .iter()
                .find(|p| p.id == by)
                .map(|p| (p.pos, p.vel, point, PURSUER_RADIUS)),
        }
    }
}

#[derive(Default)]
struct Watch {
    /// As of the tick before, since a killer may break in the tick that it kills.
    seeds: BTreeMap<Id, u32>,
    warped_at: BTreeMap<Id, Tick>,
    /// For each viewer and ship: where it was drawn, and its step to there.
    trails: BTreeMap<(usize, Id), (Vec2, Option<Vec2>)>,
}

impl Watch {
    fn tick(&mut self, table: &Table, feel: &mut Feel) {
        let world = table.host.world();
        for event in world.events() {
            match *event {
                Event::Spawn { ship, .. } | Event::Jump { ship, .. } => {
                    _ = self.warped_at.insert(ship, world.tick())
                }
                Event::Death { ship, cause, by, .. } => {
                    let is_victim = |player: &&Player| {
                        player.session.briefing().is_some_and(|own| own.you == ship)
                    };
                    let screen = table.players.iter().find(is_victim).and_then(|victim| {
                        victim.screens.iter().rfind(|screen| screen.tick + 1 == world.tick().0)
                    });
                    let death = Death { ship, cause, by, seed: self.seeds.get(&by).copied() };
                    feel.judge(&death, screen, world.torus());
                }
                _ => {}
            }
        }
        self.seeds = world.field().rocks().iter().map(|rock| (rock.id, rock.shape.seed)).collect();
    }

    fn frame(&mut self, table: &Table, viewer: usize, feel: &mut Feel) {
        let (world, player) = (table.host.world(), &table.players[viewer]);
        let Some(predicted) = player.session.predicted_tick() else { return };
        feel.frames += 1;
        feel.lead_ticks += predicted - world.tick();

        let scene = &player.scene;
        self.trails.retain(|&(seen_by, id), _| seen_by != viewer || scene.world.ship(id).is_some());
        for ship in scene.world.ships.iter().filter(|ship| Some(ship.id) != scene.you) {
            let jerk = self.follow_trail((viewer, ship.id), ship.pos, world.torus());
            let warped = self
                .warped_at
                .get(&ship.id)
                .copied()
                .unwrap_or_default()
                .max(world.round().started);
            if let Some(jerk) = jerk.filter(|_| world.tick() - warped > WARP_TICKS) {
                feel.ship_frames += 1;
                feel.ship_jumps += u64::from(jerk > JUMP);
                feel.worst_jerk = feel.worst_jerk.max(jerk);
            }
        }
    }

    fn follow_trail(&mut self, trail: (usize, Id), pos: Vec2, torus: Torus) -> Option<f64> {
        let before = self.trails.get(&trail).copied();
        let step = before.map(|(was, _)| torus.offset(was, pos));
        self.trails.insert(trail, (pos, step));
        Some(step?.distance(before?.1?))
    }
}
