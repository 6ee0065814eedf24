//! `classic`: one field, one pursuer, one life.

use std::ops::RangeInclusive;

use ejecta_shared::rules::Rules;
use ejecta_shared::state::Outcome;

use super::{Enemies, GameMode, ModeSettings};
use crate::world::World;

const ROCKS_PER_VIEW: RangeInclusive<u32> = 20..=40;

#[derive(Clone, Debug)]
pub(super) struct Classic;

impl GameMode for Classic {
    fn settings(&self, rules: &Rules) -> ModeSettings {
        ModeSettings { lives: 1, points_per_life: None, ..ModeSettings::usual(rules) }
    }

    fn begin(&mut self, world: &mut World) {
        let rocks = world.rng().whole(ROCKS_PER_VIEW);
        world.begin_wave(rocks, 1.0);
    }

    fn enemies(&self, world: &World) -> Enemies {
        Enemies { saucers: 0, pursuers: 1, pursuer_at: world.tick() }
    }

    fn update(&mut self, world: &mut World) -> Outcome {
        if world.pilots_are_out() {
            Outcome::Lost
        } else if world.is_cleared() {
            Outcome::Won
        } else {
            Outcome::Open
        }
    }
}
