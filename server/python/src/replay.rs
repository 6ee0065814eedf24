//! A replay, recorded in memory.

use std::io;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};

use ejecta_room::replay::{Block, BlockSink, COMPRESSION_LEVEL, Recorder, signature};
use ejecta_sim::game::Game;
use pyo3::prelude::*;

use crate::value_error;

pub struct Tape {
    recorder: Recorder,
    blocks: Receiver<Vec<u8>>,
}

impl Tape {
    pub fn new(game: &Game) -> PyResult<Tape> {
        let (sender, blocks) = channel();
        let recorder = Recorder::new(Path::new("replay"), Box::new(Packer(sender)), game.world());
        Ok(Tape { recorder: recorder.map_err(value_error)?, blocks })
    }

    pub fn record(&mut self, game: &Game) -> PyResult<()> {
        self.recorder.record(game.world()).map_err(value_error)
    }

    pub fn finish(self) -> PyResult<Vec<u8>> {
        self.recorder.finish().map_err(value_error)?;
        Ok(signature().into_iter().chain(self.blocks.try_iter().flatten()).collect())
    }
}

#[derive(Debug)]
struct Packer(Sender<Vec<u8>>);

impl BlockSink for Packer {
    fn push(&mut self, block: Block) -> io::Result<bool> {
        if block.frames > 0 {
            let packed = block.pack(&zstd::bulk::compress(&block.bytes, COMPRESSION_LEVEL)?)?;
            self.0.send(packed).map_err(io::Error::other)?;
        }
        Ok(true)
    }

    fn finish(mut self: Box<Self>, last: Block) -> io::Result<()> {
        self.push(last).map(drop)
    }
}
