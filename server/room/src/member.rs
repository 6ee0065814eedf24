//! What a room holds for one pilot or spectator.

use std::time::Duration;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::protocol::{AckLog, Capabilities, Echo, InputPacket, TICKS_PER_SNAPSHOT};
use ejecta_shared::state::{Id, ShipLink};
use ejecta_shared::time::Tick;

use crate::hangar::Attendance;
use crate::inputs::InputQueue;
use crate::interest::Viewer;
use crate::replication::Baseline;
use crate::{Inbound, Newcomer, PilotId};

/// The lead is measured just after a snapshot has come. This covers the wait for the next, if two are lost.
const SPARE_LAG_TICKS: u32 = 3 * TICKS_PER_SNAPSHOT;
const NEAR_LEAD_TICKS: u32 = 9;

#[derive(Debug)]
pub struct Member {
    pub name: String,
    /// A spectator has none.
    pub ship: Option<Id>,
    pub muted: bool,
    pub round_trip: Duration,
    pub(crate) pilot: PilotId,
    pub(crate) capabilities: Capabilities,
    pub(crate) snapshot_bytes: Option<usize>,
    pub(crate) inbound: Inbound,
    pub(crate) attendance: Attendance,
    pub(crate) following: Option<Id>,
    /// The centre of its view.
    pub(crate) focus: Vec2,
    /// How often it has reconnected in this round.
    pub(crate) returns: u32,
    pub(crate) joined_at: Tick,
    /// Since when its ship has had no lives.
    pub(crate) out_since: Option<Tick>,
    /// When it last acknowledged a newer snapshot. One that sends and never reads is silent too.
    pub(crate) heard_at: Duration,
    pub(crate) acks: AckLog,
    /// How many ticks ahead of its newest snapshot the client draws.
    pub(crate) lead_ticks: u32,
    pub(crate) inputs: InputQueue,
    pub(crate) baseline: Baseline,
    last_packet: Option<(u8, Duration)>,
    packets: u8,
    shows_lunges: bool,
}

impl Member {
    pub(crate) fn new(now: Duration, newcomer: Newcomer, ship: Option<Id>, focus: Vec2) -> Member {
        let Newcomer { pilot, name, muted, capabilities, snapshot_bytes, inbound, .. } = newcomer;
        Member {
            shows_lunges: capabilities.has(Capabilities::LUNGE),
            name,
            pilot,
            capabilities,
            snapshot_bytes,
            inbound,
            attendance: Attendance::default(),
            ship,
            following: None,
            focus,
            muted,
            returns: 0,
            joined_at: Tick::default(),
            out_since: None,
            round_trip: Duration::ZERO,
            heard_at: now,
            acks: AckLog::default(),
            lead_ticks: 0,
            inputs: InputQueue::default(),
            baseline: Baseline::default(),
            last_packet: None,
            packets: 0,
        }
    }

    pub(crate) fn hear(&mut self, now: Duration, tick: Tick, packet: &InputPacket) {
        self.last_packet = Some((packet.sequence, now));
        self.packets = self.packets.wrapping_add(1);
        let newest = packet.newest.near(tick);
        self.inputs.receive(tick, newest, &packet.controls);

        let before = self.acks.newest();
        if let Some(acks) = packet.acks {
            self.acks.hear(acks, tick);
        }
        let is_news = |&acked: &Tick| Some(acked) != before && tick - acked < AckLog::SPAN_TICKS;
        if let Some(acked) = self.acks.newest().filter(is_news) {
            self.heard_at = now;
            self.lead_ticks = (newest - acked).clamp(0, u8::MAX.into()) as u32;
        }
    }

    pub(crate) fn link(&self) -> ShipLink {
        let lag_ticks = (self.lead_ticks + SPARE_LAG_TICKS).min(ShipLink::MAX_LAG_TICKS.into());
        ShipLink { lag_ticks: lag_ticks as u8, misses_lunges: !self.shows_lunges }
    }

    /// Whether a loss is so soon made good that less need be repeated. A released client expects it all.
    pub(crate) fn is_near(&self) -> bool {
        self.shows_lunges && (1..=NEAR_LEAD_TICKS).contains(&self.lead_ticks)
    }

    pub(crate) fn viewer(&self) -> Viewer {
        let Member { ship, following, focus, lead_ticks, .. } = *self;
        Viewer { ship, following, focus, lead_ticks }
    }

    pub(crate) fn take_echo(&mut self, now: Duration) -> Option<Echo> {
        let (sequence, arrived) = self.last_packet.take()?;
        let held_ms = u8::try_from(now.saturating_sub(arrived).as_millis()).ok()?;
        Some(Echo { sequence, held_ms, received: self.packets })
    }
}
