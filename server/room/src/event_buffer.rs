//! The events of the last few ticks, each with the place that decides who hears of it.

use std::collections::VecDeque;

use ejecta_shared::geometry::{Vec2, angle_of, turn_between};
use ejecta_shared::pilot::{Event, EventKind};
use ejecta_shared::protocol::{NetEvent, SnapshotWriter};
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_sim::world::World;

use crate::budget::{EntryCache, Span, spend};
use crate::interest::Interest;
use crate::spatial::SpatialIndex;

/// The most for events other than deaths.
const EVENTS_BYTES: usize = 160;

#[derive(Debug, Default)]
pub(crate) struct EventBuffer {
    /// Each rides in two snapshots at most.
    others: Log,
    /// Kept for longer, since they are sent until they are acknowledged.
    deaths: Log,
    cache: EntryCache,
    found: Vec<u32>,
    chosen: Vec<Span>,
}

/// Who is listening, and what it has heard already.
pub(crate) struct Hearer<'a> {
    pub interest: &'a Interest,
    pub ship: Option<Id>,
    pub acked: Option<Tick>,
    pub joined_at: Tick,
}

/// Oldest first.
#[derive(Debug, Default)]
struct Log {
    items: VecDeque<Item>,
    index: SpatialIndex,
    /// Each item that a pilot hears from anywhere, sorted by that pilot's ship.
    addressed: Vec<(Id, u32)>,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    tick: Tick,
    event: NetEvent,
    pos: Vec2,
    audience: Audience,
    /// With its present age.
    encoded: Span,
}

#[derive(Clone, Copy, Debug)]
enum Audience {
    Near,
    /// But not the ship's own pilot, who has predicted it.
    OthersNear(Id),
    /// And the ship's own pilot, whose view has moved on if that was its last life.
    OwnAndNear(Id),
    Only(Id),
}

impl EventBuffer {
    pub fn gather(&mut self, world: &World) {
        for event in world.events() {
            if let Some((pos, audience)) = audience(event, world)
                && let Some(wire) = NetEvent::of(event)
            {
                let wire = fan_of(event, world).map_or(wire, |angle| wire.fanned(angle));
                let is_death = matches!(event, Event::Death { .. });
                let log = if is_death { &mut self.deaths } else { &mut self.others };
                let (tick, encoded) = (world.tick(), Span::default());
                log.items.push_back(Item { tick, event: wire, pos, audience, encoded });
            }
        }
    }

    pub fn begin_tick(&mut self, world: &World) {
        self.cache.clear();
        self.others.prepare(world, NetEvent::MAX_AGE, &mut self.cache);
        self.deaths.prepare(world, u8::MAX, &mut self.cache);
    }

    /// Adds what `room` can pay for: the pilot's own death, other deaths, and then the rest, each
    /// the newest first.
    pub fn fill(&mut self, now: Tick, to: &Hearer, room: &mut usize, out: &mut SnapshotWriter) {
        let EventBuffer { others, deaths, cache, found, chosen } = self;
        let since = to.acked.unwrap_or(to.joined_at);
        deaths.find_near(to, since, found);
        found.sort_unstable();
        found.extend(deaths.addressed_to(to, since));
        for death in found.drain(..).rev().map(|at| &deaths.items[at as usize]) {
            if !spend(room, death.encoded.bytes()) {
                break;
            } else if now - death.tick > NetEvent::MAX_AGE.into() {
                out.late_events.push(&cache[death.encoded]);
            } else {
                chosen.push(death.encoded);
            }
        }

        let since = to.acked.unwrap_or_default();
        others.find_near(to, since, found);
        found.extend(others.addressed_to(to, since));
        found.sort_unstable();
        let mut share = EVENTS_BYTES.min(*room);
        *room -= share;
        let newest = found.drain(..).rev().map(|at| others.items[at as usize].encoded);
        chosen.extend(newest.take_while(|event| spend(&mut share, event.bytes())));
        *room += share;
        chosen.drain(..).rev().for_each(|event| out.events.push(&cache[event]));
    }
}

impl Log {
    fn prepare(&mut self, world: &World, max_age: u8, cache: &mut EntryCache) {
        let now = world.tick();
        while self.items.front().is_some_and(|item| now - item.tick > max_age.into()) {
            self.items.pop_front();
        }
        self.addressed.clear();
        for (item, at) in self.items.iter_mut().zip(0..) {
            item.encoded = match (now - item.tick) as u8 {
                age @ ..=NetEvent::MAX_AGE => cache.add(&item.event.with_age(age)),
                age => cache.add(&(age, item.event)),
            };
            if let Audience::OwnAndNear(ship) | Audience::Only(ship) = item.audience {
                self.addressed.push((ship, at));
            }
        }
        self.addressed.sort_unstable();
        self.index.fill(world.torus(), self.items.iter().map(|item| item.pos));
    }

    fn find_near(&self, to: &Hearer, since: Tick, found: &mut Vec<u32>) {
        let first = self.items.partition_point(|item| item.tick <= since);
        let in_view = |at: usize, pos: Vec2| at >= first && to.interest.sees(pos);
        self.index.search(to.interest.view(), found, in_view);
        found.retain(|&at| match self.items[at as usize].audience {
            Audience::Near => true,
            Audience::OthersNear(ship) | Audience::OwnAndNear(ship) => to.ship != Some(ship),
            Audience::Only(_) => false,
        });
    }

    fn addressed_to(&self, to: &Hearer, since: Tick) -> impl Iterator<Item = u32> {
        let own = to.ship;
        let first = self.addressed.partition_point(|&(ship, _)| Some(ship) < own);
        let run = self.addressed[first..].iter().take_while(move |&&(ship, _)| Some(ship) == own);
        run.map(|&(_, at)| at).filter(move |&at| self.items[at as usize].tick > since)
    }
}

/// The angle between a ship that has a weapon and one of its beams.
fn fan_of(event: &Event, world: &World) -> Option<f64> {
    let Event::Laser { ship, from, to, hit: None, .. } = *event else { return None };
    let ship = world.ship(ship).filter(|ship| ship.gear.weapon.is_some())?;
    Some(turn_between(ship.flight.heading.radians(), angle_of(to - from)))
}

fn audience(event: &Event, world: &World) -> Option<(Vec2, Audience)> {
    let near = |pos| (pos, Audience::Near);
    Some(match event.kind() {
        EventKind::Laser { ship, from, .. } | EventKind::Jump { ship, from, .. } => {
            (from, Audience::OthersNear(ship))
        }
        EventKind::Death { ship, pos, .. } => (pos, Audience::OwnAndNear(ship)),
        EventKind::Score { ship, pos, .. } => (pos, Audience::Only(ship)),
        EventKind::Break { pos, .. }
        | EventKind::Shot { pos, .. }
        | EventKind::Stun { pos, .. }
        | EventKind::Rescue { pos, .. }
        | EventKind::Impact { pos, .. }
        | EventKind::Pickup { pos, .. }
        | EventKind::Downed { pos, .. } => near(pos),
        EventKind::Spawn { ship, .. } => near(world.ship(ship)?.flight.pos),
        EventKind::Merge { into, .. } => near(world.field().pos(world.field().index_of(into)?)),
        EventKind::Smash { pursuer, .. } => near(world.pursuer(pursuer)?.motion.pos),
        EventKind::Lunge { pursuer, pos, .. } => {
            (pos, world.pursuer(pursuer)?.pilot.map_or(Audience::Near, Audience::OthersNear))
        }
        EventKind::End { .. } | EventKind::Round { .. } => return None,
    })
}
