//! The trace: a header, then observations, as JSON Lines. Bots read the same lines.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::sync::Arc;

use ejecta_shared::pilot::{Id, Observation};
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
}

impl Header {
    pub fn new(seed: u64, rules: &Arc<Rules>, you: Option<Id>) -> Header {
        Header { format: FORMAT, seed, rules: Arc::clone(rules), you }
    }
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
}

impl<W: Write> Trace<W> {
    /// Writes the header and tick 0.
    pub fn begin(to: W, every: NonZeroU64, game: &Game) -> io::Result<Trace<W>> {
        let mut trace = Trace { to: BufWriter::new(to), every, observation: Default::default() };
        trace.to.write_all(&json_line(&Header::new(game.seed(), game.world().rules(), None)))?;
        trace.record(game.world())?;
        Ok(trace)
    }

    pub fn record(&mut self, world: &World) -> io::Result<()> {
        if world.tick().0 % self.every != 0 && world.events().is_empty() {
            return Ok(());
        }
        world.observe(&mut self.observation);
        serde_json::to_writer(&mut self.to, &self.observation)?;
        self.to.write_all(b"\n")
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.to.flush()
    }
}
