//! Runs chases through the real world step, and keeps their figures.

use std::sync::Arc;

use cpu_time::ThreadTime;
use ejecta_shared::pilot::Event;
use ejecta_shared::rules::Rules;
use ejecta_shared::time::{seconds, ticks};
use ejecta_sim::ai::Ai;
use ejecta_sim::world::{Commands, World};

use crate::referee::{self, Before};

pub const MILLISECONDS: f64 = 1e3;
const CHASE_SECONDS: f64 = 20.0;
/// A turn of the nose is a reversal if it follows one the other way within this many ticks.
const REVERSAL_TICKS: u32 = ticks(0.1);
const VISIBLE_TURN_DEGREES: f64 = 2.0;

#[derive(Default)]
pub struct Samples(pub Vec<f64>);

impl Samples {
    pub fn quantile(&mut self, share: f64) -> f64 {
        self.0.sort_by(f64::total_cmp);
        let rank = (self.0.len() as f64 * share).ceil() as usize;
        self.0.get(rank.max(1) - 1).copied().unwrap_or(f64::NAN)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn standard_error(&self) -> f64 {
        let (mean, count) = (self.mean(), self.0.len() as f64);
        let squares = self.0.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>();
        (squares / (count - 1.0) / count).sqrt()
    }
}

/// A ship that is not caught has an infinite time and delay.
#[derive(Default)]
pub struct Record {
    pub caught: u32,
    pub with_a_smash: u32,
    pub capture_seconds: Samples,
    pub delays: Samples,
    pub plan_seconds: Samples,
    pub cpu_seconds: f64,
    pub game_seconds: f64,
    pub reversals: u32,
}

impl Record {
    pub fn of(seeds: impl Iterator<Item = u64>, scene: impl Fn(u64) -> Rules) -> Record {
        let mut record = Record::default();
        seeds.for_each(|seed| record.chase(scene(seed), seed));
        record
    }

    pub fn percent_of_a_core(&self) -> f64 {
        100.0 * self.cpu_seconds / self.game_seconds
    }

    fn chase(&mut self, rules: Rules, seed: u64) {
        let least = referee::least_seconds(&rules);
        let mut world = World::new(Arc::new(rules), seed, &[]);
        let (mut ai, mut commands) = (Ai::new(seed), Commands::default());
        let (mut smashed, mut last_turn, mut tick) = (false, None, 0);
        while world.ships()[0].alive && tick < ticks(CHASE_SECONDS) {
            self.think(&mut ai, &world, &mut commands);
            let before = Before::new(&world);
            world.step(&commands);
            let ruling = before.judge(&world);
            let smash = world.events().iter().any(|event| matches!(event, Event::Smash { .. }));
            smashed |= smash || ruling.touched_a_rock;
            if ruling.turn.abs().to_degrees() > VISIBLE_TURN_DEGREES {
                let left = ruling.turn > 0.0;
                let reverses = |(at, was_left)| was_left != left && tick <= at + REVERSAL_TICKS;
                self.reversals += u32::from(last_turn.replace((tick, left)).is_some_and(reverses));
            }
            tick += 1;
        }
        let caught = !world.ships()[0].alive && referee::confirms_capture(&world);
        let taken = if caught { seconds(tick) } else { f64::INFINITY };
        self.caught += u32::from(caught);
        self.with_a_smash += u32::from(smashed);
        self.capture_seconds.0.push(taken);
        self.delays.0.push(taken / least);
        self.game_seconds += seconds(tick);
    }

    /// Times the AI's part of one tick.
    pub fn think(&mut self, ai: &mut Ai, world: &World, commands: &mut Commands) {
        commands.clear();
        let (plans, began) = (ai.effort().plans, ThreadTime::now());
        ai.think(world, commands);
        let spent = began.elapsed().as_secs_f64();
        self.cpu_seconds += spent;
        if ai.effort().plans > plans {
            self.plan_seconds.0.push(spent);
        }
    }
}
