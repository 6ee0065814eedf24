//! Rocks, missiles and saucers, each sent as a trajectory until the client has it.
//!
//! A client applies snapshots in order and drops late ones. So once it acknowledges any snapshot
//! that carried the latest word on a thing, it has that word, and nothing older can undo it.

use ejecta_shared::protocol::{AckLog, Snapshot, WireMissile, WireRock, WireSaucer, entry_bytes};
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_shared::trajectory::Trajectory;

use super::changes::{Changes, Sighting};
use super::interest::{Interest, LINGER, SURVEY_TICKS};
use crate::world::World;

/// Beyond the laser's range, how far news is repeated in every snapshot until it is acknowledged.
const URGENT_MARGIN: f64 = 100.0;
/// Farther off, news is sent this often, and then again only if all of those were lost.
const FAR_REPEATS: u32 = 2;
/// A tick of waiting is worth this many units of nearness.
const URGENCY_PER_TICK: f64 = 25.0;
/// With more changes than this, a survey is the cheaper way to learn of them.
const MAX_CHANGES: usize = 512;

/// What one client knows or is being told, in the order of ids.
#[derive(Debug, Default)]
pub(super) struct Replica {
    entries: Vec<Entry>,
    /// When its whole interest was last searched, and what that was.
    surveyed: Option<(Tick, Interest)>,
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
    fn new(id: Id, now: Tick) -> Entry {
        Entry {
            id,
            word: None,
            acked: false,
            mentioned: false,
            carriers: AckLog::default(),
            waiting_since: now,
        }
    }

    fn tell(&mut self, word: Option<Trajectory>, now: Tick) {
        if self.word != word {
            *self = Entry { word, mentioned: self.mentioned, ..Entry::new(self.id, now) };
        }
    }

    /// A thing that only lingers is worth keeping as the client has it, but not worth sending.
    fn see(&mut self, thing: &Sighting, interest: &Interest, now: Tick) {
        let remoteness = interest.remoteness(thing);
        let wanted = remoteness <= 0.0 || (remoteness <= LINGER && self.word == Some(thing.line));
        self.tell(wanted.then_some(thing.line), now);
    }
}

impl Replica {
    fn apply(&mut self, changes: &Changes, interest: &Interest, now: Tick) {
        let mut ended = changes.ended().peekable();
        for entry in &mut self.entries {
            while ended.next_if(|&id| id < entry.id).is_some() {}
            if ended.peek() == Some(&entry.id) {
                entry.tell(None, now);
            }
        }
        // A known thing that changes far away is left for the next survey to forget.
        for thing in changes.begun.iter().filter(|thing| interest.keeps(thing)) {
            match self.entries.binary_search_by_key(&thing.id, |entry| entry.id) {
                Ok(index) => self.entries[index].see(thing, interest, now),
                Err(index) => {
                    let mut entry = Entry::new(thing.id, now);
                    entry.see(thing, interest, now);
                    if entry.word.is_some() {
                        self.entries.insert(index, entry);
                    }
                }
            }
        }
    }

    fn settle(&mut self, acks: AckLog) {
        self.entries.retain_mut(|entry| {
            entry.acked = entry.acked || entry.carriers.overlaps(acks);
            entry.word.is_some() || (entry.mentioned && !entry.acked)
        });
    }
}

/// What all clients share: this tick's changes, and buffers.
#[derive(Debug, Default)]
pub(super) struct Replicator {
    pub changes: Changes,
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
        let now = world.tick();
        let is_fresh = |(at, then): &(Tick, Interest)| {
            now - *at < SURVEY_TICKS.into() && interest.is_much_like(then)
        };
        if replica.surveyed.as_ref().is_some_and(is_fresh) && self.changes.count() <= MAX_CHANGES {
            replica.apply(&self.changes, interest, now);
        } else {
            self.survey(world, interest, replica);
        }
        replica.settle(acks);
        self.rank(world, interest, acks, replica);
        for &(_, index) in &self.due {
            let entry = &mut replica.entries[index];
            if !write(entry, world, &mut room, snapshot) {
                break;
            }
            entry.carriers.insert(now);
            (entry.mentioned, entry.waiting_since) = (true, now);
        }
    }

    /// Finds what has drifted into the client's interest, or out of it.
    fn survey(&mut self, world: &World, interest: &Interest, replica: &mut Replica) {
        self.sightings.clear();
        let mut sight = |thing: Sighting| {
            if interest.keeps(&thing) {
                self.sightings.push(thing);
            }
        };
        for (centre, reach) in interest.circles(world.field().max_speed()) {
            world.field().near(centre, reach, |rock, pos| {
                sight(Sighting { id: rock.id, line: rock.trajectory, pos, radius: rock.radius() });
            });
        }
        Sighting::of_saucers_and_missiles(world).for_each(sight);
        self.sightings.sort_unstable_by_key(|thing| thing.id);
        self.sightings.dedup_by_key(|thing| thing.id);

        let now = world.tick();
        let forgotten = |mut entry: Entry| {
            entry.tell(None, now);
            entry
        };
        let mut known = replica.entries.drain(..).peekable();
        for thing in &self.sightings {
            self.merged.extend(
                std::iter::from_fn(|| known.next_if(|old| old.id < thing.id)).map(forgotten),
            );
            let mut entry =
                known.next_if(|old| old.id == thing.id).unwrap_or(Entry::new(thing.id, now));
            entry.see(thing, interest, now);
            self.merged.push(entry);
        }
        self.merged.extend(known.map(forgotten));
        std::mem::swap(&mut replica.entries, &mut self.merged);
        replica.surveyed = Some((now, *interest));
    }

    fn rank(&mut self, world: &World, interest: &Interest, acks: AckLog, replica: &Replica) {
        let (now, urgent_within) = (world.tick(), world.rules().laser.range + URGENT_MARGIN);
        self.due.clear();
        for (index, entry) in replica.entries.iter().enumerate().filter(|(_, entry)| !entry.acked) {
            let pos = entry.word.map(|line| line.at(world.torus(), now));
            let distance = pos.map_or(0.0, |pos| interest.distance_squared(pos).sqrt());
            let all_lost = entry.carriers.newest() <= acks.newest();
            if distance < urgent_within || entry.carriers.count() < FAR_REPEATS || all_lost {
                // What is already on its way yields to what has never been sent.
                let repeats = if all_lost { 0.0 } else { f64::from(entry.carriers.count()) };
                let waited = (now - entry.waiting_since) as f64;
                self.due
                    .push((distance + repeats * urgent_within - waited * URGENCY_PER_TICK, index));
            }
        }
        self.due.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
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
