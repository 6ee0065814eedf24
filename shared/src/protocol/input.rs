//! The datagram that a client sends: its latest controls, and which snapshots it has.

use arrayvec::ArrayVec;

use super::bits::Bits;
use super::codec::{self, DecodeError};
use super::{Acks, MAX_INPUT_BYTES, ShortTick};
use crate::flight::{Axis, Controls};

pub const MAX_INPUTS_PER_PACKET: usize = 31;

const INPUTS: u8 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputPacket {
    /// Counts packets. A snapshot echoes it, which gives the client its clock.
    pub sequence: u8,
    pub acks: Option<Acks>,
    /// The tick that the first of `controls` leads to.
    pub newest: ShortTick,
    /// One for each tick, going back in time.
    pub controls: ArrayVec<Controls, MAX_INPUTS_PER_PACKET>,
}

impl InputPacket {
    pub fn encode(&self, out: &mut Vec<u8>) {
        codec::put_frame_with(out, INPUTS, |out| {
            codec::put(out, &(self.sequence, self.acks, self.newest));
            for run in self.controls.chunk_by(|a, b| a == b) {
                codec::put(out, &pack_run(run[0], run.len() as u8));
            }
        });
    }

    /// `None` for a datagram that holds only what this release does not know.
    pub fn decode(mut bytes: &[u8]) -> Result<Option<InputPacket>, DecodeError> {
        if bytes.len() > MAX_INPUT_BYTES {
            return Err(DecodeError::TooLong { bytes: bytes.len(), limit: MAX_INPUT_BYTES });
        }
        while !bytes.is_empty() {
            if let (INPUTS, body) = codec::take_frame(&mut bytes)? {
                return InputPacket::decode_body(body).map(Some);
            }
        }
        Ok(None)
    }

    fn decode_body(mut body: &[u8]) -> Result<InputPacket, DecodeError> {
        let (sequence, acks, newest) = codec::take(&mut body)?;
        let mut packet = InputPacket { sequence, acks, newest, controls: ArrayVec::new() };
        while !body.is_empty() {
            let (controls, ticks) = unpack_run(codec::take(&mut body)?);
            for _ in 0..ticks {
                packet
                    .controls
                    .try_push(controls)
                    .map_err(|_| DecodeError::Impossible("number of inputs"))?;
            }
        }
        Ok(packet)
    }
}

fn pack_run(controls: Controls, ticks: u8) -> [u8; 3] {
    let Controls { thrust, turn, fire, hyperspace, invincible, .. } = controls;
    let axes = Bits::empty().put(8, thrust.hundredths()).put(8, turn.hundredths());
    axes.put(1, fire).put(1, hyperspace).put(1, invincible).put(5, ticks).finish()
}

fn unpack_run(bytes: [u8; 3]) -> (Controls, u32) {
    let mut bits = Bits::new(bytes);
    let controls = Controls {
        thrust: Axis::from_hundredths(bits.take(8) as i8),
        turn: Axis::from_hundredths(bits.take(8) as i8),
        fire: bits.take_flag(),
        hyperspace: bits.take_flag(),
        invincible: bits.take_flag(),
        ..Controls::NONE
    };
    (controls.for_wire(false), bits.take(5))
}
