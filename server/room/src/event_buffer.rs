//! The events of the last few ticks, each with the place that decides who hears of it.

use std::collections::VecDeque;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{Event, EventKind};
use ejecta_shared::protocol::NetEvent;
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_sim::world::World;

use crate::interest::Interest;

#[derive(Debug, Default)]
pub(crate) struct EventBuffer {
    items: VecDeque<Item>,
    /// Kept for longer, since they are sent until they are acknowledged.
    deaths: VecDeque<Death>,
}

#[derive(Clone, Copy, Debug)]
struct Death {
    tick: Tick,
    event: NetEvent,
    ship: Id,
    pos: Vec2,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    tick: Tick,
    event: NetEvent,
    audience: Audience,
}

#[derive(Clone, Copy, Debug)]
enum Audience {
    Near(Vec2),
    /// But not the ship's own pilot, who has predicted it.
    OthersNear(Id, Vec2),
    Only(Id),
}

impl EventBuffer {
    pub fn gather(&mut self, world: &World) {
        let tick = world.tick();
        while self.items.front().is_some_and(|item| tick - item.tick > NetEvent::MAX_AGE.into()) {
            self.items.pop_front();
        }
        self.items.extend(world.events().iter().filter_map(|event| {
            Some(Item { tick, event: NetEvent::of(event)?, audience: audience(event, world)? })
        }));
        while self.deaths.front().is_some_and(|death| tick - death.tick > u8::MAX.into()) {
            self.deaths.pop_front();
        }
        self.deaths.extend(world.events().iter().filter_map(|event| {
            let EventKind::Death { ship, pos, .. } = event.kind() else { return None };
            Some(Death { tick, event: NetEvent::of(event)?, ship, pos })
        }));
    }

    /// The deaths after `acked`, each with its age: that of `ship`, and then the newest first.
    pub fn deaths<'a>(
        &'a self,
        now: Tick,
        acked: Tick,
        ship: Option<Id>,
        interest: &'a Interest,
    ) -> impl Iterator<Item = (u8, NetEvent)> + 'a {
        let recent = self.deaths.iter().rev().take_while(move |death| death.tick > acked);
        // Its view has moved on, if that was its last life.
        let own = recent.clone().filter(move |death| ship == Some(death.ship));
        let others =
            recent.filter(move |death| ship != Some(death.ship) && interest.sees(death.pos));
        own.chain(others).map(move |death| ((now - death.tick) as u8, death.event))
    }

    /// What else has happened after `acked`, newest first. Each event so rides in two snapshots at most.
    pub fn events<'a>(
        &'a self,
        now: Tick,
        acked: Tick,
        ship: Option<Id>,
        interest: &'a Interest,
    ) -> impl Iterator<Item = NetEvent> + 'a {
        let recent = self.items.iter().rev().take_while(move |item| item.tick > acked);
        let heard = recent.filter(move |item| match item.audience {
            Audience::Near(pos) => interest.sees(pos),
            Audience::OthersNear(own, pos) => ship != Some(own) && interest.sees(pos),
            Audience::Only(own) => ship == Some(own),
        });
        heard.map(move |item| item.event.with_age((now - item.tick) as u8))
    }
}

fn audience(event: &Event, world: &World) -> Option<Audience> {
    Some(match event.kind() {
        EventKind::Laser { ship, from, .. } | EventKind::Jump { ship, from, .. } => {
            Audience::OthersNear(ship, from)
        }
        EventKind::Score { ship, .. } => Audience::Only(ship),
        EventKind::Break { pos, .. }
        | EventKind::Shot { pos, .. }
        | EventKind::Downed { pos, .. } => Audience::Near(pos),
        EventKind::Spawn { ship, .. } => Audience::Near(world.ship(ship)?.flight.pos),
        EventKind::Merge { into, .. } => {
            Audience::Near(world.field().pos(world.field().index_of(into)?))
        }
        EventKind::Smash { pursuer, .. } => {
            Audience::Near(world.pursuers().iter().find(|p| p.id == pursuer)?.motion.pos)
        }
        EventKind::Death { .. } | EventKind::End { .. } => return None,
    })
}
