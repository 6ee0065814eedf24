//! What sets iron and volatile rocks apart: armour, and blasts that run in chains.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;
use ejecta_shared::rock::{Rock, Traits, blast_radius};
use ejecta_shared::rules::{Collisions, WaveRules};
use ejecta_shared::state::{Id, Part, RockKind};
use ejecta_shared::time::{Tick, ticks};

use super::World;

/// What a hit adds to the velocity of an iron rock with a radius of 1.
const IRON_PUSH: f64 = 1_100.0;
const MAX_IRON_PUSH: f64 = 45.0;
const DENT_POINTS: u32 = 10;
/// From one link of a chain to the next, so that the eye can follow it.
const FUSE_TICKS: u32 = ticks(0.12);

/// What a wave makes of the rocks that come in it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FieldMix {
    /// Of iron, ice and volatile rocks.
    shares: [f64; 3],
    /// In radians.
    pub(super) storm: Option<f64>,
    collisions: Option<Collisions>,
}

impl FieldMix {
    pub fn of(wave: &WaveRules) -> FieldMix {
        let (shares, storm) =
            ([wave.iron, wave.ice, wave.volatile], wave.storm.map(f64::to_radians));
        FieldMix { shares, storm, collisions: wave.collisions }
    }

    /// A field of plain rocks draws nothing. Shares that add up to more than one are scaled down.
    pub(super) fn draw_kind(&self, rng: &mut Rng) -> RockKind {
        let total: f64 = self.shares.iter().sum();
        let mut roll = if total > 0.0 { rng.between(0.0..total.max(1.0)) } else { 0.0 };
        let mut kinds =
            [RockKind::Iron, RockKind::Ice, RockKind::Volatile].into_iter().zip(self.shares);
        let drawn = kinds.find(|(_, share)| {
            roll -= share;
            roll < 0.0
        });
        drawn.map_or(RockKind::Plain, |(kind, _)| kind)
    }
}

/// A blast that is on its way to a rock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fuse {
    at: Tick,
    rock: Id,
    /// The ship whose shot began the chain.
    scorer: Option<Id>,
}

impl World {
    pub(crate) fn set_field_mix(&mut self, mix: FieldMix) {
        self.round.mix = mix;
    }

    /// A wave's, unless it leaves them to the rules.
    #[inline]
    pub(super) fn collisions(&self) -> Collisions {
        self.round.mix.collisions.unwrap_or(self.rules.rocks.collisions)
    }

    /// The ship at `shooter` has hit the rock at `index`, along the unit vector `beam`.
    pub(super) fn hit_rock(&mut self, index: usize, shooter: usize, beam: Vec2, at: Vec2) {
        let Rock { id, traits, trajectory, .. } = self.field.rocks()[index];
        if traits.part == Some(Part::Mothership) && self.has_turrets() {
            return;
        }
        if traits.armour > 0 {
            let push = (IRON_PUSH / self.field.rocks()[index].radius()).min(MAX_IRON_PUSH);
            let is_pushed = traits.kind == RockKind::Iron && traits.part.is_none();
            self.field.dent(index, trajectory.vel + beam * if is_pushed { push } else { 0.0 });
            return self.award(shooter, DENT_POINTS, self.torus.wrap(at));
        }
        self.damage.break_rock(id);
        self.light_fuses(index, Some(self.ships[shooter].id));
        self.award(shooter, points(&self.field.rocks()[index]), self.field.pos(index));
        if traits.part == Some(Part::Turret) {
            self.drop_pickup(self.field.pos(index));
        }
    }

    /// By anything but a laser or a blast. A boss and an armoured impactor stand it.
    pub(super) fn crush_rock(&mut self, id: Id) {
        let index = self.field.index_of(id);
        let gives_way =
            |it: Traits| it.part.is_none() && (it.impact_at.is_none() || it.armour == 0);
        if let Some(index) = index.filter(|&at| gives_way(self.field.rocks()[at].traits)) {
            self.damage.break_rock(id);
            self.light_fuses(index, None);
        }
    }

    pub(super) fn burn_fuses(&mut self) {
        while let Some(Fuse { rock, scorer, .. }) =
            self.round.fuses.pop_front_if(|it| it.at <= self.tick)
        {
            let Some(index) = self.field.index_of(rock).filter(|_| !self.damage.is_broken(rock))
            else {
                continue;
            };
            self.damage.break_rock(rock);
            self.light_fuses(index, scorer);
            if let Some(ship) = scorer {
                self.score_hit(ship, points(&self.field.rocks()[index]), self.field.pos(index));
            }
        }
    }

    fn light_fuses(&mut self, index: usize, scorer: Option<Id>) {
        let (bomb, at) = (&self.field.rocks()[index], self.tick + FUSE_TICKS);
        if bomb.traits.kind == RockKind::Volatile {
            self.field.near(self.field.pos(index), blast_radius(bomb.radius()), |rock, _| {
                if rock.id != bomb.id && rock.traits.part.is_none() {
                    self.round.fuses.push_back(Fuse { at, rock: rock.id, scorer });
                }
            });
        }
    }
}

fn points(rock: &Rock) -> u32 {
    match rock.traits.part {
        None => rock.size().points(),
        Some(Part::Turret) => 500,
        Some(_) => 5_000,
    }
}
