//! The trace: a header, then observations, as JSON Lines. Bots read the same lines.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::sync::Arc;

use ejecta_shared::pilot::{Briefing, Drawing, Id, Input, Observation, Physics, TimeLimits};
use ejecta_shared::rules::Rules;
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::world::World;

/// It changes only if a field changes its meaning. New fields and events do not change it.
pub const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub seed: u64,
    #[serde(deserialize_with = "Rules::deserialize_leniently")]
    pub rules: Arc<Rules>,
    /// Only a bot is told this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub you: Option<Id>,
    #[serde(default = "every_tick")]
    pub frame_skip: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limits: Option<TimeLimits>,
    #[serde(default)]
    pub physics: Physics,
}

fn every_tick() -> u32 {
    1
}

impl Header {
    /// For a bot.
    pub fn new(seed: u64, briefing: &Briefing) -> Header {
        let Briefing { you, rules, frame_skip, time_limits, physics, .. } = briefing.clone();
        Header { format: FORMAT, seed, rules, you: Some(you), frame_skip, time_limits, physics }
    }

    /// For a trace.
    pub fn of(game: &Game, frame_skip: u32, time_limits: Option<TimeLimits>) -> Header {
        let (seed, rules, physics) =
            (game.seed(), game.world().rules().clone(), Physics::default());
        Header { format: FORMAT, seed, rules, you: None, frame_skip, time_limits, physics }
    }

    /// `None` unless it is a bot's, of this format.
    pub fn briefing(self) -> Option<Briefing> {
        let mut briefing = Briefing::new(self.you.filter(|_| self.format == FORMAT)?, self.rules);
        (briefing.frame_skip, briefing.time_limits) = (self.frame_skip, self.time_limits);
        briefing.physics = self.physics;
        Some(briefing)
    }
}

/// What a bot writes.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Reply {
    #[serde(flatten)]
    pub input: Input,
    #[serde(skip_serializing_if = "Drawing::is_empty")]
    pub draw: Drawing,
}

/// A bot's reply to the observation of a tick.
#[derive(Clone, Debug, Serialize)]
pub struct BotAnswer {
    pub ship: Id,
    #[serde(skip)]
    pub tick: u64,
    #[serde(flatten)]
    pub reply: Reply,
}

pub fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("our own types have only strings for keys");
    line.push(b'\n');
    line
}

pub struct Trace<W: Write> {
    to: BufWriter<W>,
    every: NonZeroU64,
    observation: Observation,
    /// An observation is written a step late, with the answers to it.
    is_pending: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    observation: &'a Observation,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<&'a BotAnswer>,
}

impl<W: Write> Trace<W> {
    /// Takes `world` as the first tick.
    pub fn begin(to: W, every: NonZeroU64, header: &Header, world: &World) -> io::Result<Self> {
        let (to, observation) = (BufWriter::new(to), Observation::default());
        let mut trace = Trace { to, every, observation, is_pending: false };
        trace.to.write_all(&json_line(header))?;
        trace.record(world, &[])?;
        Ok(trace)
    }

    /// Call it after each step, with the answers that stood in that step.
    pub fn record(&mut self, world: &World, answers: &[BotAnswer]) -> io::Result<()> {
        self.write_pending(answers)?;
        self.is_pending = world.tick().0 % self.every == 0 || !world.events().is_empty();
        if self.is_pending {
            world.observe(&mut self.observation);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_pending(&[])?;
        self.to.flush()
    }

    fn write_pending(&mut self, answers: &[BotAnswer]) -> io::Result<()> {
        if !self.is_pending {
            return Ok(());
        }
        let observation = &self.observation;
        let answers = answers.iter().filter(|answer| answer.tick == observation.tick).collect();
        serde_json::to_writer(&mut self.to, &Line { observation, answers })?;
        self.to.write_all(b"\n")
    }
}
