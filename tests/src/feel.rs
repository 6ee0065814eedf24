//! Measures how a game feels on a link, with autopilots that fly from what their own sessions show.

use std::collections::BTreeMap;

use ejecta_session::Impairment;
use ejecta_shared::flight::{HULL, HULL_RADIUS};
use ejecta_shared::geometry::{Polygon, Torus, Vec2, direction};
use ejecta_shared::pilot::{Cause, Event, Id, Observation};
use ejecta_shared::state::{PURSUER_RADIUS, Pursuer};
use ejecta_shared::time::{TICK_SECONDS, Tick};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::world::World;

use crate::{Moment, Table};

/// A death is unfair if the killer was farther than this from touching, on the victim's screen.
const FAIR_GAP: f64 = 8.0;
/// Another ship has jumped if its step in one frame differs from the last by more than this.
const JUMP: f64 = 8.0;
/// For this long after a real spawn or jump, a ship's leap is not held against the netcode.
const WARP_TICKS: i64 = 90;
/// A catch that a screen has shown is false if the ship still lives this much later.
const PHANTOM_TICKS: i64 = 15;
/// A pursuer that has touched a ship was within this of its centre.
const TOUCH: f64 = HULL_RADIUS + PURSUER_RADIUS;

#[derive(Clone, Debug, Default)]
pub struct Feel {
    pub ticks: u64,
    pub corrections: u64,
    pub deaths: u64,
    pub unfair_deaths: u64,
    /// Of ships that a player's pursuer touched. They are not among `deaths`.
    pub catches: u64,
    /// Those that the victim's screen showed as a miss.
    pub unseen_catches: u64,
    /// Times that a screen showed a pursuer well into its own ship, which lived.
    pub phantom_catches: u64,
    /// For each other ship on each screen, its distance from where the server had it at that tick.
    pub ship_errors: Vec<f32>,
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
        self.deaths += 1;
        self.unfair_deaths += u64::from(death.is_unfair(screen, torus));
    }

    pub fn watch(&mut self, table: &mut Table, seconds: f64) {
        self.watch_while(table, seconds, |_| {});
    }

    /// `play` is called after each tick.
    pub fn watch_while(
        &mut self,
        table: &mut Table,
        seconds: f64,
        mut play: impl FnMut(&mut Table),
    ) {
        table.players.iter_mut().for_each(|player| player.remembers = true);
        let mut watch = Watch::default();
        table.watch(seconds, |table, moment| match moment {
            Moment::Tick => {
                watch.tick(table, self);
                play(table);
            }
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
    fn is_unfair(&self, screen: Option<&Observation>, torus: Torus) -> bool {
        screen.and_then(|screen| self.gap(screen, torus)).is_none_or(|gap| gap > FAIR_GAP)
    }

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
                .find(|p| p.id == by && p.lunge.is_solid())
                .map(|p| (p.pos, p.vel, point, PURSUER_RADIUS)),
        }
    }
}

#[derive(Default)]
struct Watch {
    /// As of the tick before, since a killer may break in the tick that it kills.
    seeds: BTreeMap<Id, u32>,
    warped_at: BTreeMap<Id, Tick>,
    /// When each ship's screen first showed it caught, while that has not come true.
    shown_caught_at: BTreeMap<Id, Tick>,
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
                Event::Death { ship, cause, by, pos, .. } => {
                    let victim = table.players.iter().find(|it| it.scene.you == Some(ship));
                    // One who jumps into a rock sees it only from the far end.
                    let has_jumped = self.warped_at.get(&ship) == Some(&world.tick());
                    let shown = world.tick().0 - u64::from(!has_jumped);
                    let screen = victim.and_then(|it| it.screen_at(shown));
                    let death = Death { ship, cause, by, seed: self.seeds.get(&by).copied() };
                    self.shown_caught_at.remove(&ship);
                    match world.pursuer(by).filter(|it| it.pilot.is_some()) {
                        None => feel.judge(&death, screen, world.torus()),
                        // Any other is a crash that the mode counts as a catch.
                        Some(Pursuer { motion, .. })
                            if world.torus().distance(motion.pos, pos)
                                < TOUCH + motion.stride().length() =>
                        {
                            feel.catches += 1;
                            feel.unseen_catches +=
                                u64::from(death.is_unfair(screen, world.torus()));
                        }
                        Some(_) => {}
                    }
                }
                _ => {}
            }
        }
        for screen in table
            .players
            .iter()
            .filter_map(|it| Some((it.scene.you?, it.screen_at(world.tick().0)?)))
        {
            self.compare(world, screen, feel);
        }
        let overdue =
            self.shown_caught_at.extract_if(.., |_, at| world.tick() - *at > PHANTOM_TICKS);
        feel.phantom_catches += overdue.count() as u64;
        self.seeds = world.field().rocks().iter().map(|rock| (rock.id, rock.shape.seed)).collect();
    }

    /// A pilot's screen against the world at the same tick.
    fn compare(&mut self, world: &World, (you, screen): (Id, &Observation), feel: &mut Feel) {
        let flies = world.ship(you).is_some_and(|ship| !world.is_out(ship));
        for seen in screen.ships.iter().filter(|seen| flies && seen.id != you) {
            let truth = world.ship(seen.id).filter(|ship| ship.alive);
            feel.ship_errors
                .extend(truth.map(|it| world.torus().distance(seen.pos, it.flight.pos) as f32));
        }
        let is_decided = world.round().contest.as_ref().is_some_and(|it| it.ended.is_some());
        let is_prey = !is_decided && world.ship(you).is_some_and(|ship| ship.is_prey());
        let Some(ship) = screen.ship(you).filter(|ship| is_prey && ship.alive) else { return };
        let hull = Polygon::new(HULL).turned(direction(ship.heading));
        let mut flown =
            screen.pursuers.iter().filter(|it| it.pilot.is_some() && it.lunge.is_solid());
        if flown.any(|it| {
            hull.distance(world.torus().offset(ship.pos, it.pos)) < PURSUER_RADIUS - FAIR_GAP
        }) {
            self.shown_caught_at.entry(you).or_insert(world.tick());
        }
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
