//! Rocks, missiles and saucers, each sent as a trajectory until the client has it.
//!
//! A client applies snapshots in order and drops late ones. So once it acknowledges any snapshot
//! that carried the latest word on a thing, it has that word, and nothing older can undo it.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::protocol::{AckLog, Snapshot, WireMissile, WireRock, WireSaucer, entry_bytes};
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_shared::trajectory::Trajectory;

use super::interest::{Interest, LINGER};
use crate::world::World;

/// Beyond the laser's range, how far news is repeated in every snapshot until it is acknowledged.
const URGENT_MARGIN: f64 = 100.0;
/// Farther off, news is sent this often, and then again only if all of those were lost.
const FAR_REPEATS: u32 = 2;
/// A tick of waiting is worth this many units of nearness.
const URGENCY_PER_TICK: f64 = 25.0;

/// What one client knows or is being told, in the order of ids.
#[derive(Debug, Default)]
pub(super) struct Replica {
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: Id,
    /// `None` when the client is to forget it.
    word: Option<Trajectory>,
    acked: bool,
    /// Whether the client may have heard of it at all.
    mentioned: bool,
    /// The snapshots that carried this word.
    carriers: AckLog,
    waiting_since: Tick,
}

impl Entry {
    fn new(id: Id, word: Option<Trajectory>, mentioned: bool, now: Tick) -> Entry {
        Entry { id, word, acked: false, mentioned, carriers: AckLog::default(), waiting_since: now }
    }
}

#[derive(Clone, Copy, Debug)]
struct Sighting {
    id: Id,
    line: Trajectory,
    pos: Vec2,
    /// Worth keeping if known, but not worth sending.
    lingering: bool,
}

/// Buffers that all clients share.
#[derive(Debug, Default)]
pub(super) struct Replicator {
    sightings: Vec<Sighting>,
    merged: Vec<Entry>,
    /// A rank, lowest first, and an index into the replica.
    due: Vec<(f64, usize)>,
}

impl Replicator {
    /// Adds to `snapshot` what the client lacks, the most urgent first, in at most `room` bytes.
    pub fn fill(
        &mut self,
        world: &World,
        interest: &Interest,
        acks: AckLog,
        replica: &mut Replica,
        mut room: usize,
        snapshot: &mut Snapshot,
    ) {
        self.survey(world, interest);
        self.merge(world, interest, acks, replica);
        self.due.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(_, index) in &self.due {
            let entry = &mut replica.entries[index];
            if !write(entry, world, &mut room, snapshot) {
                break;
            }
            entry.carriers.insert(world.tick());
            (entry.mentioned, entry.waiting_since) = (true, world.tick());
        }
    }

    fn survey(&mut self, world: &World, interest: &Interest) {
        self.sightings.clear();
        let mut sight = |id, line: &Trajectory, pos, radius| {
            let remoteness = interest.remoteness(pos, line.vel, radius);
            if remoteness <= LINGER {
                self.sightings.push(Sighting { id, line: *line, pos, lingering: remoteness > 0.0 });
            }
        };
        for (centre, reach) in interest.circles(world.field().max_speed()) {
            world.field().near(centre, reach, |rock, pos| {
                sight(rock.id, &rock.trajectory, pos, rock.radius())
            });
        }
        let saucers = world
            .saucers()
            .iter()
            .map(|saucer| (saucer.id, &saucer.trajectory, saucer.size.radius()));
        let missiles =
            world.missiles().iter().map(|missile| (missile.id, &missile.trajectory, 0.0));
        for (id, line, radius) in saucers.chain(missiles) {
            sight(id, line, line.at(world.torus(), world.tick()), radius);
        }
        self.sightings.sort_unstable_by_key(|sighting| sighting.id);
        self.sightings.dedup_by_key(|sighting| sighting.id);
    }

    /// Walks the sightings and the replica together, and notes what is due to be sent.
    fn merge(&mut self, world: &World, interest: &Interest, acks: AckLog, replica: &mut Replica) {
        let now = world.tick();
        let urgent_within = world.rules().laser.range + URGENT_MARGIN;
        let (merged, due) = (&mut self.merged, &mut self.due);
        merged.clear();
        due.clear();
        let mut keep = |mut entry: Entry, pos: Option<Vec2>| {
            entry.acked = entry.acked || entry.carriers.overlaps(acks);
            if entry.word.is_none() && (entry.acked || !entry.mentioned) {
                return;
            }
            if !entry.acked {
                let distance = pos.map_or(0.0, |pos| interest.distance_squared(pos).sqrt());
                let all_lost = entry.carriers.newest() <= acks.newest();
                if distance < urgent_within || entry.carriers.count() < FAR_REPEATS || all_lost {
                    // What is already on its way yields to what has never been sent.
                    let repeats = if all_lost { 0.0 } else { f64::from(entry.carriers.count()) };
                    let waited = (now - entry.waiting_since) as f64;
                    due.push((
                        distance + repeats * urgent_within - waited * URGENCY_PER_TICK,
                        merged.len(),
                    ));
                }
            }
            merged.push(entry);
        };
        let forget = |old: &Entry| {
            if old.word.is_some() { Entry::new(old.id, None, old.mentioned, now) } else { *old }
        };

        let mut known = replica.entries.iter().peekable();
        for sighting in &self.sightings {
            while let Some(old) = known.next_if(|old| old.id < sighting.id) {
                keep(forget(old), None);
            }
            match known.next_if(|old| old.id == sighting.id) {
                Some(old) if old.word == Some(sighting.line) => keep(*old, Some(sighting.pos)),
                Some(old) if sighting.lingering => keep(forget(old), None),
                None if sighting.lingering => {}
                old => {
                    let mentioned = old.is_some_and(|old| old.mentioned);
                    keep(
                        Entry::new(sighting.id, Some(sighting.line), mentioned, now),
                        Some(sighting.pos),
                    );
                }
            }
        }
        known.for_each(|old| keep(forget(old), None));
        std::mem::swap(&mut replica.entries, merged);
    }
}

/// Says whether there was room.
fn write(entry: &Entry, world: &World, room: &mut usize, snapshot: &mut Snapshot) -> bool {
    let (id, now) = (entry.id, world.tick());
    if entry.word.is_none() {
        push_within(room, &mut snapshot.gone, (id, ()))
    } else if let Some(index) = world.field().index_of(id) {
        push_within(
            room,
            &mut snapshot.rocks,
            (id, WireRock::new(&world.field().rocks()[index], now)),
        )
    } else if let Some(missile) = world.missiles().iter().find(|missile| missile.id == id) {
        push_within(room, &mut snapshot.missiles, (id, WireMissile::new(missile, now)))
    } else {
        let saucer = world.saucers().iter().find(|saucer| saucer.id == id);
        saucer.is_some_and(|saucer| {
            push_within(room, &mut snapshot.saucers, (id, WireSaucer::new(saucer, now)))
        })
    }
}

/// Adds `entry` to a list of a snapshot, if `room` can pay for it.
pub(super) fn push_within<T: serde::Serialize>(
    room: &mut usize,
    list: &mut Vec<T>,
    entry: T,
) -> bool {
    let Some(left) = room.checked_sub(entry_bytes(&entry)) else { return false };
    *room = left;
    list.push(entry);
    true
}
