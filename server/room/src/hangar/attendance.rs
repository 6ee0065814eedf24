//! Who is ready, and who is not waited for.

use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::Capabilities;
use ejecta_shared::protocol::hangar::{RING_CENTRE, RING_RADIUS};
use ejecta_shared::time::{Tick, ticks};

use crate::{Member, Room};

/// How long the rest wait for a pilot who touches nothing.
pub(super) const PATIENCE_TICKS: u32 = ticks(20.0);
/// A ship that has been left alone this long only drifts into the ring.
const DRIFTING_TICKS: u32 = ticks(5.0);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attendance {
    pub(super) is_ready: bool,
    /// When it last touched anything.
    pub active_at: Tick,
    /// So that a ship which spawns in the ring, or stays there, is not made ready by it.
    was_outside_ring: bool,
}

impl Attendance {
    pub fn begin_afresh(&mut self, now: Tick) {
        *self = Attendance { active_at: now, ..Attendance::default() };
    }

    pub fn notice(&mut self, now: Tick, controls: Controls) {
        if (Controls { invincible: false, ..controls }) != Controls::NONE {
            self.active_at = now;
        }
    }
}

impl Member {
    /// A person who flies, and whose client shows the hangar. The rest are always ready.
    pub(super) fn can_lead(&self) -> bool {
        self.ship.is_some() && self.capabilities.has(Capabilities::ROOMS)
    }

    pub(super) fn is_bot(&self) -> bool {
        self.capabilities.has(Capabilities::BOT)
    }

    pub(super) fn is_ready(&self) -> bool {
        self.attendance.is_ready || !self.can_lead()
    }

    /// When the rest stop waiting for it, if they have been ready `since`.
    pub(super) fn awaited_until(&self, since: Tick) -> Tick {
        self.attendance.active_at.max(since) + PATIENCE_TICKS
    }
}

impl Room {
    pub(super) fn pilots(&self) -> impl Iterator<Item = &Member> {
        self.members.values().map(|member| &**member).filter(|member| member.ship.is_some())
    }

    pub(super) fn watch_the_ring(&mut self) {
        let world = self.game.world();
        for member in self.members.values_mut() {
            let ship = member.ship.and_then(|ship| world.ship(ship)).filter(|ship| ship.alive);
            let Some(ship) = ship else { continue };
            let is_outside = ship.flight.pos.distance(RING_CENTRE) > RING_RADIUS;
            let it = &mut member.attendance;
            let is_flown = world.tick() < it.active_at + DRIFTING_TICKS;
            it.is_ready |= it.was_outside_ring && !is_outside && is_flown;
            it.was_outside_ring = is_outside;
        }
    }

    /// Bots start a match among themselves, but never hurry a person into one.
    pub(super) fn is_everyone_ready(&mut self) -> bool {
        let tick = self.world().tick();
        let has_people = self.pilots().any(|pilot| !pilot.is_bot());
        let is_wanted =
            self.pilots().any(|pilot| pilot.is_ready() && !(has_people && pilot.is_bot()));
        let Some(hangar) = &mut self.hangar else { return false };
        hangar.awaited_since = is_wanted.then(|| hangar.awaited_since.unwrap_or(tick));
        hangar.awaited_since.is_some_and(|since| {
            self.pilots().all(|pilot| pilot.is_ready() || tick >= pilot.awaited_until(since))
        })
    }

    /// Whether a person who is out watches only ships that nobody flies.
    pub(super) fn hangs_on_the_idle(&self) -> bool {
        let people = || self.pilots().filter(|pilot| !pilot.is_bot());
        let has_played = |pilot: &&Member| {
            pilot.ship.and_then(|it| self.world().ship(it)).is_some_and(|it| it.tally.deaths > 0)
        };
        let first_out = people().filter(has_played).filter_map(|pilot| pilot.out_since).min();
        first_out.is_some_and(|since| {
            let mut flying = people().filter(|pilot| pilot.out_since.is_none()).peekable();
            flying.peek().is_some()
                && flying.all(|pilot| self.world().tick() >= pilot.awaited_until(since))
        })
    }
}
