//! Delta compression: rocks, missiles and saucers are each sent as a trajectory until the client has it.
//!
//! A client applies snapshots in order and drops late ones. So once it acknowledges any snapshot
//! that carried the latest state of a thing, it has that state, and nothing older can undo it.

use ejecta_shared::protocol::{AckLog, Snapshot, WireMissile, WireRock, WireSaucer, entry_bytes};
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_shared::trajectory::Trajectory;
use ejecta_sim::world::World;

use crate::changes::{Changes, Tracked};
use crate::interest::{Interest, LINGER, SURVEY_TICKS};

/// Beyond the laser's range, how far a change is repeated in every snapshot until it is acknowledged.
const URGENT_MARGIN: f64 = 100.0;
/// Farther off, a change is sent this often, and then again only if all of those were lost.
const FAR_REPEATS: u32 = 2;
/// A tick of waiting is worth this many units of nearness.
const URGENCY_PER_TICK: f64 = 25.0;
/// With more changes than this, a survey is the cheaper way to learn of them.
const MAX_CHANGES: usize = 512;

/// What one client knows or is being told, in the order of ids.
#[derive(Debug, Default)]
pub(crate) struct Baseline {
    entries: Vec<Entry>,
    /// When its whole interest was last searched, and what that was.
    surveyed: Option<(Tick, Interest)>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: Id,
    /// `None` when the client is to forget it.
    latest: Option<Trajectory>,
    acked: bool,
    /// Whether the client may have heard of it at all.
    mentioned: bool,
    /// The snapshots that carried this state.
    carriers: AckLog,
    waiting_since: Tick,
}

impl Entry {
    fn new(id: Id, now: Tick) -> Entry {
        Entry {
            id,
            latest: None,
            acked: false,
            mentioned: false,
            carriers: AckLog::default(),
            waiting_since: now,
        }
    }

    fn tell(&mut self, latest: Option<Trajectory>, now: Tick) {
        if self.latest != latest {
            *self = Entry { latest, mentioned: self.mentioned, ..Entry::new(self.id, now) };
        }
    }

    /// A thing that only lingers is worth keeping as the client has it, but not worth sending.
    fn see(&mut self, thing: &Tracked, interest: &Interest, now: Tick) {
        let remoteness = interest.remoteness(thing);
        let wanted = remoteness <= 0.0 || (remoteness <= LINGER && self.latest == Some(thing.line));
        self.tell(wanted.then_some(thing.line), now);
    }
}

impl Baseline {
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
                    if entry.latest.is_some() {
                        self.entries.insert(index, entry);
                    }
                }
            }
        }
    }

    fn settle(&mut self, acks: AckLog) {
        self.entries.retain_mut(|entry| {
            entry.acked = entry.acked || entry.carriers.overlaps(acks);
            entry.latest.is_some() || (entry.mentioned && !entry.acked)
        });
    }
}

/// What all clients share: this tick's changes, and buffers.
#[derive(Debug, Default)]
pub(crate) struct Replicator {
    pub changes: Changes,
    in_interest: Vec<Tracked>,
    merged: Vec<Entry>,
    /// A rank, lowest first, and an index into the baseline.
    due: Vec<(f64, usize)>,
}

impl Replicator {
    /// Adds to `snapshot` what the client lacks, the most urgent first, in at most `room` bytes.
    pub fn fill(
        &mut self,
        world: &World,
        interest: &Interest,
        acks: AckLog,
        baseline: &mut Baseline,
        mut room: usize,
        snapshot: &mut Snapshot,
    ) {
        let now = world.tick();
        let is_fresh = |(at, then): &(Tick, Interest)| {
            now - *at < SURVEY_TICKS.into() && interest.is_much_like(then)
        };
        if baseline.surveyed.as_ref().is_some_and(is_fresh) && self.changes.count() <= MAX_CHANGES {
            baseline.apply(&self.changes, interest, now);
        } else {
            self.survey(world, interest, baseline);
        }
        baseline.settle(acks);
        self.rank(world, interest, acks, baseline);
        for &(_, index) in &self.due {
            let entry = &mut baseline.entries[index];
            if !write(entry, world, &mut room, snapshot) {
                break;
            }
            entry.carriers.insert(now);
            (entry.mentioned, entry.waiting_since) = (true, now);
        }
    }

    /// Finds what has drifted into the client's interest, or out of it.
    fn survey(&mut self, world: &World, interest: &Interest, baseline: &mut Baseline) {
        self.in_interest.clear();
        let mut consider = |thing: Tracked| {
            if interest.keeps(&thing) {
                self.in_interest.push(thing);
            }
        };
        for (centre, reach) in interest.circles(world.field().max_speed()) {
            world.field().near(centre, reach, |rock, pos| {
                consider(Tracked {
                    id: rock.id,
                    line: rock.trajectory,
                    pos,
                    radius: rock.radius(),
                });
            });
        }
        Tracked::of_saucers_and_missiles(world).for_each(consider);
        self.in_interest.sort_unstable_by_key(|thing| thing.id);
        self.in_interest.dedup_by_key(|thing| thing.id);

        let now = world.tick();
        let forgotten = |mut entry: Entry| {
            entry.tell(None, now);
            entry
        };
        let mut known = baseline.entries.drain(..).peekable();
        for thing in &self.in_interest {
            self.merged.extend(
                std::iter::from_fn(|| known.next_if(|old| old.id < thing.id)).map(forgotten),
            );
            let mut entry =
                known.next_if(|old| old.id == thing.id).unwrap_or(Entry::new(thing.id, now));
            entry.see(thing, interest, now);
            self.merged.push(entry);
        }
        self.merged.extend(known.map(forgotten));
        std::mem::swap(&mut baseline.entries, &mut self.merged);
        baseline.surveyed = Some((now, *interest));
    }

    fn rank(&mut self, world: &World, interest: &Interest, acks: AckLog, baseline: &Baseline) {
        let (now, urgent_within) = (world.tick(), world.rules().laser.range + URGENT_MARGIN);
        self.due.clear();
        for (index, entry) in baseline.entries.iter().enumerate().filter(|(_, entry)| !entry.acked)
        {
            let pos = entry.latest.map(|line| line.at(world.torus(), now));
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
    if entry.latest.is_none() {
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
pub(crate) fn push_within<T: serde::Serialize>(
    room: &mut usize,
    list: &mut Vec<T>,
    entry: T,
) -> bool {
    let Some(left) = room.checked_sub(entry_bytes(&entry)) else { return false };
    *room = left;
    list.push(entry);
    true
}
