//! The datagram that a server sends: a header, then a frame for each part that has news.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::codec::{self, DecodeError, body};
use super::snapshot_writer::{EventsWriter, ListWriter};
use super::{
    NetEvent, Origin, OwnShip, Packed, ShortTick, SnapshotWriter, WireGear, WireLunge, WireMissile,
    WirePursuer, WireRock, WireSaucer, WireTraits, WireVelocity,
};
use crate::defence::Gear;
use crate::state::Id;
use crate::time::Tick;

pub(super) const HEADER: u8 = 1;
pub(super) const OWN: u8 = 2;
pub(super) const FOLLOWING: u8 = 3;
pub(super) const PROGRESS: u8 = 4;
pub(super) const SHIPS: u8 = 5;
pub(super) const PURSUERS: u8 = 6;
pub(super) const GONE: u8 = 7;
pub(super) const ROCKS: u8 = 8;
pub(super) const MISSILES: u8 = 9;
pub(super) const SAUCERS: u8 = 10;
pub(super) const EVENTS: u8 = 11;
pub(super) const FAST_PURSUERS: u8 = 12;
pub(super) const LATE_EVENTS: u8 = 13;
pub(super) const LUNGES: u8 = 14;
pub(super) const TRAITS: u8 = 15;
pub(super) const GEAR: u8 = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub header: Header,
    pub own: Option<OwnShip>,
    /// Whose view this is, when it is not the client's own ship's.
    pub following: Option<Id>,
    pub progress: Option<Progress>,
    /// Every other living ship in view, and every pod.
    pub ships: Vec<(Id, Packed<6>)>,
    /// Every pursuer in view, or `None` when the last list stands.
    pub pursuers: Option<Vec<(Id, WirePursuer)>>,
    /// Rocks, missiles and saucers to forget: destroyed, or merely out of view.
    pub gone: Vec<(Id, ())>,
    pub rocks: Vec<(Id, WireRock)>,
    pub missiles: Vec<(Id, WireMissile)>,
    pub saucers: Vec<(Id, WireSaucer)>,
    pub events: Vec<NetEvent>,
    /// The velocity of each pursuer that is too fast for its entry in `pursuers`.
    pub fast_pursuers: Vec<(Id, WireVelocity)>,
    /// Deaths not yet acknowledged that are too old for `events`, each with its age in ticks.
    pub late_events: Vec<(u8, NetEvent)>,
    /// For each of `pursuers` that has anything to add.
    pub lunges: Vec<(Id, WireLunge)>,
    /// For each of `rocks` that is not plain.
    pub traits: Vec<(Id, WireTraits)>,
    /// For each of `ships`, and the client's own, that has any.
    pub gear: Vec<(Id, WireGear)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub tick: ShortTick,
    pub origin: Origin,
    /// Asks for an input datagram every other tick, which spares a crowded server half its packets.
    pub crowded: bool,
    pub echo: Option<Echo>,
}

/// The last input datagram to arrive, if one has since the last snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Echo {
    pub sequence: u8,
    /// How long before this snapshot it arrived.
    pub held_ms: u8,
    /// How many have arrived in all, modulo 256.
    pub received: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub rocks_left: u32,
    pub score: u32,
    pub lives: u32,
}

impl Snapshot {
    /// The most that the heads of all frames, the header and the parts of fixed size take.
    pub const FIXED_BYTES: usize = 122;

    /// `tick` is the snapshot's.
    pub fn gear_of(&self, ship: Id, tick: Tick) -> Gear {
        let at = self.gear.binary_search_by_key(&ship, |&(id, _)| id);
        at.map(|at| self.gear[at].1.gear(tick)).unwrap_or_default()
    }

    /// Sorts each list by id, since ids are written as differences.
    pub fn encode(&mut self, out: &mut Vec<u8>) {
        let Snapshot { header, own, following, progress, .. } = *self;
        let writer = SnapshotWriter {
            header,
            own,
            following,
            progress,
            ships: ListWriter::of(&mut self.ships),
            lists_pursuers: self.pursuers.is_some(),
            pursuers: ListWriter::of(self.pursuers.as_deref_mut().unwrap_or_default()),
            gone: ListWriter::of(&mut self.gone),
            rocks: ListWriter::of(&mut self.rocks),
            missiles: ListWriter::of(&mut self.missiles),
            saucers: ListWriter::of(&mut self.saucers),
            events: EventsWriter::of(&self.events),
            fast_pursuers: ListWriter::of(&mut self.fast_pursuers),
            late_events: EventsWriter::of(&self.late_events),
            lunges: ListWriter::of(&mut self.lunges),
            traits: ListWriter::of(&mut self.traits),
            gear: ListWriter::of(&mut self.gear),
        };
        writer.write(out);
    }

    /// `None` for a datagram that is not a snapshot, and so comes from a later release.
    pub fn decode(mut bytes: &[u8]) -> Result<Option<Snapshot>, DecodeError> {
        let (HEADER, header) = codec::take_frame(&mut bytes)? else { return Ok(None) };
        let mut snapshot = Snapshot { header: body(header)?, ..Snapshot::default() };
        while !bytes.is_empty() {
            match codec::take_frame(&mut bytes)? {
                (OWN, part) => snapshot.own = Some(OwnShip::unpack(body(part)?)),
                (FOLLOWING, part) => snapshot.following = Some(body(part)?),
                (PROGRESS, part) => snapshot.progress = Some(body(part)?),
                (SHIPS, part) => snapshot.ships = take_list(part)?,
                (PURSUERS, part) => snapshot.pursuers = Some(take_list(part)?),
                (GONE, part) => snapshot.gone = take_list(part)?,
                (ROCKS, part) => snapshot.rocks = take_list(part)?,
                (MISSILES, part) => snapshot.missiles = take_list(part)?,
                (SAUCERS, part) => snapshot.saucers = take_list(part)?,
                (EVENTS, part) => snapshot.events = body(part)?,
                (FAST_PURSUERS, part) => snapshot.fast_pursuers = take_list(part)?,
                (LATE_EVENTS, part) => snapshot.late_events = body(part)?,
                (LUNGES, part) => snapshot.lunges = take_list(part)?,
                (TRAITS, part) => snapshot.traits = take_list(part)?,
                (GEAR, part) => snapshot.gear = take_list(part)?,
                _ => {}
            }
        }
        Ok(Some(snapshot))
    }
}

fn take_list<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<Vec<(Id, T)>, DecodeError> {
    let (mut list, mut id) = (Vec::new(), 0_u64);
    while !bytes.is_empty() {
        let (step, entry): (u64, T) = codec::take(&mut bytes)?;
        id = id.checked_add(step).ok_or(DecodeError::Impossible("id"))?;
        list.push((Id(id), entry));
    }
    Ok(list)
}
