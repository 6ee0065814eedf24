//! `waves`: field after field, fuller and then faster, with saucers and pursuers, until all are out.

use ejecta_shared::rules::Rules;
use ejecta_shared::state::Outcome;
use ejecta_shared::time::{Tick, ticks};

use super::{Enemies, GameMode, ModeSettings};
use crate::world::{PURSUER_WARNING_TICKS, World};

const FIRST_FIELD: u32 = 12;
const FIELD_GROWTH: u32 = 4;
const FULL_FIELD: u32 = 40;
const LAST_GROWING_WAVE: u32 = 1 + (FULL_FIELD - FIRST_FIELD) / FIELD_GROWTH;
const SPEED_GROWTH: f64 = 1.05;
/// Keeps an endless round within the speeds that a config may ask for.
const MAX_SPEED_FACTOR: f64 = 200.0;
const BREAK_TICKS: u32 = ticks(2.0);
const PILOTS_PER_ENEMY: usize = 4;
const PURSUER_ARRIVES_TICKS: u32 = ticks(25.0);
const PURSUER_REST_TICKS: u32 = ticks(10.0);

#[derive(Clone, Debug, Default)]
pub(super) struct Waves {
    /// How many fields' worth this wave holds.
    fields: u32,
    next_wave_at: Option<Tick>,
}

impl GameMode for Waves {
    fn settings(&self, rules: &Rules) -> ModeSettings {
        ModeSettings { pursuer_rest: Some(PURSUER_REST_TICKS), ..ModeSettings::usual(rules) }
    }

    fn begin(&mut self, world: &mut World) {
        let wave = world.round().wave + 1;
        let rocks = FULL_FIELD.min(FIRST_FIELD + FIELD_GROWTH * (wave - 1));
        let growth = libm::pow(SPEED_GROWTH, wave.saturating_sub(LAST_GROWING_WAVE).into());
        world.begin_wave(rocks, growth.min(MAX_SPEED_FACTOR));
        *self = Waves { fields: 1, next_wave_at: None };
        self.hold_a_field_for_each_pilot(world);
    }

    fn enemies(&self, world: &World) -> Enemies {
        let pursuers = world.ships().len().div_ceil(PILOTS_PER_ENEMY);
        let first = world.round().started + PURSUER_ARRIVES_TICKS;
        Enemies {
            saucers: pursuers.min(world.rules().views() as usize).max(1),
            pursuers,
            pursuer_at: first.max(world.tick() + PURSUER_WARNING_TICKS),
        }
    }

    fn update(&mut self, world: &mut World) -> Outcome {
        if world.pilots_are_out() {
            return Outcome::Lost;
        }
        match self.next_wave_at {
            Some(at) if at <= world.tick() => {
                self.begin(world);
                world.revive_pilots();
            }
            None if world.is_cleared() && world.round().field_size > 0 => {
                self.next_wave_at = Some(world.tick() + BREAK_TICKS);
            }
            None => self.hold_a_field_for_each_pilot(world),
            Some(_) => {}
        }
        Outcome::Open
    }
}

impl Waves {
    /// A pilot who joins lengthens the wave. One who leaves takes back what has not faded in.
    fn hold_a_field_for_each_pilot(&mut self, world: &mut World) {
        let (pilots, field) = (world.ships().len().max(1) as u32, world.round().field_size);
        let reserve = world.rocks_in_reserve();
        if pilots > self.fields {
            *reserve += (pilots - self.fields) * field;
            self.fields = pilots;
        }
        while pilots < self.fields && *reserve >= field {
            *reserve -= field;
            self.fields -= 1;
        }
    }
}
