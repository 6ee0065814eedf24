//! Every trajectory, and which have begun, changed or ended since a client's last snapshot.
//!
//! They are found once a tick for all clients, which spares each a search of its whole view.

use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::protocol::TICKS_PER_SNAPSHOT;
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_shared::trajectory::Trajectory;
use ejecta_sim::world::World;

use crate::interest::{Interest, LINGER};
use crate::spatial::SpatialIndex;

/// A rock, a saucer or a missile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracked {
    pub id: Id,
    pub line: Trajectory,
    pub radius: f64,
    /// The tick at which it was first seen on this line, or first missed.
    pub version: Tick,
    /// `None` once it has ended.
    pub source: Option<Source>,
}

/// Its index in one of the world's lists.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Rock(u32),
    Saucer(u32),
    Missile(u32),
}

/// Things in the order of ids, to be searched by place.
#[derive(Debug, Default)]
pub(crate) struct Chart {
    pub things: Vec<Tracked>,
    index: SpatialIndex,
    indexed_at: Option<Tick>,
    max_speed: Vec2,
    max_radius: f64,
    found: Vec<u32>,
}

impl Chart {
    /// What matters to `interest` or nearly does, in the order of ids, each with its remoteness.
    pub fn search(
        &mut self,
        world: &World,
        interest: &Interest,
    ) -> impl Iterator<Item = (&Tracked, f64)> {
        if self.indexed_at != Some(world.tick()) {
            self.build_index(world.torus(), world.tick());
        }
        let Chart { things, index, found, .. } = self;
        found.clear();
        for area in interest.areas(self.max_speed, self.max_radius) {
            index.search(area, found, |at, pos| interest.remoteness(&things[at], pos) <= LINGER);
        }
        found.sort_unstable();
        found.dedup();
        found.iter().map(|&at| {
            let thing = &things[at as usize];
            (thing, interest.remoteness(thing, index.place(at)))
        })
    }

    fn build_index(&mut self, torus: Torus, now: Tick) {
        let (mut max_speed, mut max_radius) = (Vec2::ZERO, 0.0_f64);
        let places = self.things.iter().map(|thing| {
            max_speed = max_speed.max(thing.line.vel.abs());
            max_radius = max_radius.max(thing.radius);
            thing.line.at(torus, now)
        });
        self.index.fill(torus, places);
        (self.indexed_at, self.max_speed, self.max_radius) = (Some(now), max_speed, max_radius);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub present: Chart,
    /// What has begun, changed or ended within the gap between two snapshots.
    pub recent: Chart,
    /// Those of `present`, packed closely for searching.
    ids: Vec<Id>,
    previous: Vec<Tracked>,
}

impl Changes {
    /// Call it every tick.
    pub fn gather(&mut self, world: &World) {
        let now = world.tick();
        let is_recent = |thing: &Tracked| now - thing.version < TICKS_PER_SNAPSHOT.into();
        let (present, recent) = (&mut self.present.things, &mut self.recent.things);
        std::mem::swap(present, &mut self.previous);
        list_things(world, present);
        recent.retain(|thing| thing.source.is_none() && is_recent(thing));

        let ended = |thing: &Tracked| Tracked { version: now, source: None, ..*thing };
        let mut previous = self.previous.iter().peekable();
        self.ids.clear();
        for thing in present {
            while let Some(old) = previous.next_if(|old| old.id <= thing.id) {
                if old.id < thing.id {
                    recent.push(ended(old));
                } else if old.line == thing.line {
                    thing.version = old.version;
                }
            }
            if is_recent(thing) {
                recent.push(*thing);
            }
            self.ids.push(thing.id);
        }
        recent.extend(previous.map(ended));
        recent.sort_by_key(|thing| thing.id);
    }

    /// Where it is in `present`.
    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }
}

/// In the order of ids, as if each were new.
fn list_things(world: &World, things: &mut Vec<Tracked>) {
    let new = |id, line, radius, source| Tracked {
        id,
        line,
        radius,
        version: world.tick(),
        source: Some(source),
    };
    let saucers = world.saucers().iter().zip(0..);
    let saucers =
        saucers.map(|(it, at)| new(it.id, it.trajectory, it.size.radius(), Source::Saucer(at)));
    let missiles = world.missiles().iter().zip(0..);
    let missiles = missiles.map(|(it, at)| new(it.id, it.trajectory, 0.0, Source::Missile(at)));
    let mut others: Vec<Tracked> = saucers.chain(missiles).collect();
    others.sort_by_key(|thing| thing.id);

    let mut others = others.into_iter().peekable();
    things.clear();
    for (rock, at) in world.field().rocks().iter().zip(0..) {
        while let Some(other) = others.next_if(|other| other.id < rock.id) {
            things.push(other);
        }
        things.push(new(rock.id, rock.trajectory, rock.radius(), Source::Rock(at)));
    }
    things.extend(others);
}
