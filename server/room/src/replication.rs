//! Delta compression: rocks, missiles and saucers are each sent as a trajectory until the client has it.
//!
//! A client applies snapshots in order and drops late ones. So once it acknowledges any snapshot
//! that carried the latest state of a thing, it has that state, and nothing older can undo it.

use ejecta_shared::protocol::{
    AckLog, SnapshotWriter, WireMissile, WireRock, WireSaucer, WireTraits, entry_bytes, id_bytes,
};
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_sim::world::World;

use crate::budget::{EntryCache, Span, keep_what_fits};
use crate::changes::{Changes, Source};
use crate::interest::{Interest, SURVEY_TICKS};

/// Beyond the laser's range, how far a change is repeated in every snapshot until it is acknowledged.
const URGENT_MARGIN: f64 = 100.0;
/// Farther off, a change is sent this often, and then again only if all of those were lost.
const FAR_REPEATS: u32 = 2;
/// A tick of waiting is worth this many units of nearness.
const URGENCY_PER_TICK: f64 = 25.0;

/// What one client knows or is being told. Both lists are in the order of ids.
#[derive(Debug, Default)]
pub(crate) struct Baseline {
    /// What it will hold once `unacked` has arrived, and in which version.
    held: Vec<(Id, Tick)>,
    unacked: Vec<Update>,
    /// When its whole interest was last searched, and what that was.
    surveyed: Option<(Tick, Interest)>,
    /// Its link is so short that nothing is urgent enough to repeat until it is acknowledged.
    pub is_near: bool,
}

#[derive(Clone, Copy, Debug)]
struct Update {
    id: Id,
    forget: bool,
    /// Whether the client may have heard of the thing at all.
    mentioned: bool,
    /// The snapshots that carried this update.
    carriers: AckLog,
    waiting_since: Tick,
}

/// An update that may go in this snapshot.
#[derive(Clone, Copy, Debug)]
struct Due {
    /// The lowest goes first.
    rank: f64,
    id: Id,
    /// Its index in `unacked`.
    update: usize,
    /// Its index among the things that are present, unless it is to be forgotten.
    thing: Option<usize>,
}

/// What all clients share: this tick's changes and encodings, and buffers.
#[derive(Debug, Default)]
pub(crate) struct Replicator {
    changes: Changes,
    cache: EntryCache,
    /// For each thing that is present, once a client has needed it.
    encoded: Vec<Option<Span>>,
    held: Vec<(Id, Tick)>,
    news: Vec<Update>,
    unacked: Vec<Update>,
    due: Vec<Due>,
}

impl Replicator {
    pub fn begin_tick(&mut self, world: &World) {
        self.changes.gather(world);
        self.cache.clear();
        self.encoded.clear();
        self.encoded.resize(self.changes.present.things.len(), None);
    }

    /// Adds to `snapshot` what the client lacks, the most urgent first, in at most `room` bytes.
    pub fn fill(
        &mut self,
        world: &World,
        interest: &Interest,
        acks: AckLog,
        baseline: &mut Baseline,
        mut room: usize,
        snapshot: &mut SnapshotWriter,
    ) {
        self.find_news(world, interest, baseline);
        self.queue_news(acks, baseline);
        self.rank(world, interest, acks, baseline);

        let Replicator { changes, cache, encoded, due, .. } = self;
        let (now, source) = (world.tick(), |thing: usize| changes.present.things[thing].source);
        let mut encode = |thing: usize| {
            *encoded[thing].get_or_insert_with(|| encode(world, source(thing), cache))
        };
        let traits = |due: &Due| match due.thing.and_then(source)? {
            Source::Rock(at) => WireTraits::new(&world.field().rocks()[at as usize].traits, now),
            _ => None,
        };
        let bytes = |due: Due| {
            id_bytes(due.id)
                + due.thing.map_or(0, |it| encode(it).bytes())
                + traits(&due).map_or(0, |traits| entry_bytes(&(due.id, traits)))
        };
        keep_what_fits(due, &mut room, bytes, |due| due.rank);
        for due in due {
            let list = match due.thing.and_then(source) {
                Some(Source::Rock(_)) => &mut snapshot.rocks,
                Some(Source::Saucer(_)) => &mut snapshot.saucers,
                Some(Source::Missile(_)) => &mut snapshot.missiles,
                None => &mut snapshot.gone,
            };
            list.push(due.id, &cache[due.thing.and_then(|it| encoded[it]).unwrap_or_default()]);
            traits(due).inspect(|traits| snapshot.traits.encode(due.id, traits));
            let update = &mut baseline.unacked[due.update];
            update.carriers.insert(now);
            (update.mentioned, update.waiting_since) = (true, now);
        }
    }

    /// Looks at the recent changes in the client's interest. Now and then it surveys all that is
    /// there instead, to find what has drifted in or out, or has changed or ended after leaving.
    fn find_news(&mut self, world: &World, interest: &Interest, baseline: &mut Baseline) {
        let now = world.tick();
        let is_survey = !baseline.surveyed.as_ref().is_some_and(|(at, then)| {
            now - *at < SURVEY_TICKS.into() && interest.is_much_like(then)
        });
        let Replicator { changes, held, news, .. } = self;
        let chart = if is_survey { &mut changes.present } else { &mut changes.recent };
        if is_survey {
            baseline.surveyed = Some((now, *interest));
        }
        let update = |id, forget, mentioned| Update {
            id,
            forget,
            mentioned,
            carriers: AckLog::default(),
            waiting_since: now,
        };
        let pass_over = |unseen: &[(Id, Tick)], held: &mut Vec<_>, news: &mut Vec<_>| {
            if is_survey {
                news.extend(unseen.iter().map(|&(id, _)| update(id, true, true)));
            } else {
                held.extend_from_slice(unseen);
            }
        };
        held.clear();
        let mut rest = &baseline.held[..];
        for (thing, remoteness) in chart.search(world, interest) {
            let unseen;
            (unseen, rest) = rest.split_at(rest.iter().take_while(|it| it.0 < thing.id).count());
            if !unseen.is_empty() {
                pass_over(unseen, held, news);
            }
            let had = rest.first().filter(|it| it.0 == thing.id).map(|it| it.1);
            rest = &rest[usize::from(had.is_some())..];
            // A thing that only lingers is worth keeping as the client has it, but not worth sending.
            let matters = remoteness <= 0.0 || had == Some(thing.version);
            let wanted = (thing.source.is_some() && matters).then_some(thing.version);
            held.extend(wanted.map(|version| (thing.id, version)));
            if wanted != had {
                news.push(update(thing.id, wanted.is_none(), had.is_some()));
            }
        }
        pass_over(rest, held, news);
        baseline.held.clone_from(held);
    }

    /// News replaces what was being said of the same thing, and what has arrived is dropped.
    fn queue_news(&mut self, acks: AckLog, baseline: &mut Baseline) {
        let is_open = |update: &Update| !update.carriers.overlaps(acks);
        let mut earlier = baseline.unacked.iter().peekable();
        self.unacked.clear();
        for mut update in self.news.drain(..) {
            while let Some(old) = earlier.next_if(|old| old.id <= update.id) {
                if old.id == update.id {
                    update.mentioned = old.mentioned;
                } else if is_open(old) {
                    self.unacked.push(*old);
                }
            }
            if update.mentioned || !update.forget {
                self.unacked.push(update);
            }
        }
        self.unacked.extend(earlier.filter(|old| is_open(old)));
        baseline.unacked.clone_from(&self.unacked);
    }

    fn rank(&mut self, world: &World, interest: &Interest, acks: AckLog, baseline: &Baseline) {
        let (now, urgent_within) = (world.tick(), world.rules().laser.range + URGENT_MARGIN);
        self.due.clear();
        for (index, update) in baseline.unacked.iter().enumerate() {
            let (mut thing, mut distance) = (None, 0.0);
            if !update.forget {
                // One that has ended far away is left for the next survey to forget.
                let Some(at) = self.changes.index_of(update.id) else { continue };
                let pos = self.changes.present.things[at].line.at(world.torus(), now);
                (thing, distance) = (Some(at), interest.distance_squared(pos).sqrt());
            }
            let all_lost = update.carriers.newest() <= acks.newest();
            let is_urgent = distance < urgent_within && !baseline.is_near;
            if is_urgent || update.carriers.count() < FAR_REPEATS || all_lost {
                // What is already on its way yields to what has never been sent.
                let repeats = if all_lost { 0.0 } else { f64::from(update.carriers.count()) };
                let waited = (now - update.waiting_since) as f64;
                let rank = distance + repeats * urgent_within - waited * URGENCY_PER_TICK;
                self.due.push(Due { rank, id: update.id, update: index, thing });
            }
        }
    }
}

fn encode(world: &World, source: Option<Source>, cache: &mut EntryCache) -> Span {
    let (now, rocks) = (world.tick(), world.field().rocks());
    match source {
        Some(Source::Rock(at)) => cache.add(&WireRock::new(&rocks[at as usize], now)),
        Some(Source::Saucer(at)) => cache.add(&WireSaucer::new(&world.saucers()[at as usize], now)),
        Some(Source::Missile(at)) => {
            cache.add(&WireMissile::new(&world.missiles()[at as usize], now))
        }
        None => Span::default(),
    }
}
