//! What a game's programs answered, from which it is played again.
//!
//! After a header, a line for each change of a ship's controls, as the world took them:
//! `[tick, ship, thrust, turn, fire, hyperspace, [steer x, steer y]]`, with axes in hundredths.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::pilot::Id;
use ejecta_sim::trace::{BotAnswer, json_line};
use serde::{Deserialize, Serialize};

use super::FORMAT;

type Line = (u64, Id, i8, i8, bool, bool, [i8; 2]);

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
}

pub(super) struct Change {
    pub(super) tick: u64,
    pub(super) ship: Id,
    pub(super) controls: Controls,
}

pub(super) struct AnswerWriter {
    to: BufWriter<File>,
    standing: BTreeMap<Id, Controls>,
}

impl AnswerWriter {
    pub(super) fn create(path: &Path) -> io::Result<AnswerWriter> {
        let mut to = BufWriter::new(File::create(path)?);
        to.write_all(&json_line(&Header { format: FORMAT }))?;
        Ok(AnswerWriter { to, standing: BTreeMap::new() })
    }

    pub(super) fn record(&mut self, answers: &[BotAnswer]) -> io::Result<()> {
        for &BotAnswer { ship, tick, ref reply } in answers {
            let controls @ Controls { thrust, turn, fire, hyperspace, steer, .. } =
                reply.input.into();
            if self.standing.insert(ship, controls) != Some(controls) {
                let [thrust, turn] = [thrust, turn].map(Axis::hundredths);
                let line: Line =
                    (tick, ship, thrust, turn, fire, hyperspace, steer.map(Axis::hundredths));
                self.to.write_all(&json_line(&line))?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.to.flush()
    }
}

pub(super) fn read(path: &Path) -> io::Result<Vec<Change>> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(File::open(path)?));
    if Header::deserialize(&mut json)?.format != FORMAT {
        return Err(io::Error::other("it needs a later release of Ejecta"));
    }
    let change = |(tick, ship, thrust, turn, fire, hyperspace, steer): Line| {
        let [thrust, turn] = [thrust, turn].map(Axis::from_hundredths);
        let steer = steer.map(Axis::from_hundredths);
        Change {
            tick,
            ship,
            controls: Controls { thrust, turn, fire, hyperspace, steer, invincible: false },
        }
    };
    json.into_iter().map(|line| Ok(change(line?))).collect()
}
