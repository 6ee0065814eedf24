//! What the log says of a host's events.

use std::time::Duration;

use ejecta_shared::protocol::RoomName;
use ejecta_shared::text::word;

use crate::host::HostEvent;

/// Anyone can be refused without end, and an overloaded server falls behind at every tick.
const FLOOD_LINES: u32 = 20;
const FLOOD_WINDOW: Duration = Duration::from_mins(1);

#[derive(Debug, Default)]
pub(super) struct EventLog {
    refusals: Quota,
    delays: Quota,
}

impl EventLog {
    pub fn note(&mut self, now: Duration, event: HostEvent) {
        match event {
            HostEvent::Joined { room, name, address, spectator } => {
                tracing::info!(name, address = %address.to_canonical(), spectator, room = label(&room), "joined");
            }
            HostEvent::Left { room, name, address, why } => {
                tracing::info!(name, address = %address.to_canonical(), why, room = label(&room), "left");
            }
            HostEvent::RoomOpened { name, .. } => {
                tracing::info!(room = name.as_str(), "room opened")
            }
            HostEvent::RoomClosed { name, why, .. } => {
                tracing::info!(room = name.as_str(), why, "room closed")
            }
            HostEvent::Chat { room, name, text } => {
                tracing::info!(name, text, room = label(&room), "chat")
            }
            HostEvent::ScoresSoFar(..) => {}
            HostEvent::RoundOver(_, round) => {
                tracing::info!(outcome = word(round.outcome), wave = round.wave, "round finished");
            }
            HostEvent::Refused { address, why } if self.refusals.take(now) => {
                tracing::info!(address = %address.to_canonical(), why, "refused");
            }
            HostEvent::FellBehind { room, skipped } if self.delays.take(now) => {
                tracing::warn!(
                    skipped_ms = skipped.as_millis() as u64,
                    room = label(&room),
                    "the server fell behind"
                );
            }
            HostEvent::Refused { .. } | HostEvent::FellBehind { .. } => {}
        }
    }
}

/// The main room's lines name no room.
fn label(room: &RoomName) -> Option<&str> {
    (!room.is_main()).then(|| room.as_str())
}

#[derive(Debug, Default)]
struct Quota {
    renewed_at: Duration,
    left: u32,
}

impl Quota {
    fn take(&mut self, now: Duration) -> bool {
        if now >= self.renewed_at {
            *self = Quota { renewed_at: now + FLOOD_WINDOW, left: FLOOD_LINES };
        }
        self.left.checked_sub(1).inspect(|&left| self.left = left).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_gets_its_ration_of_lines_in_each_window() {
        let mut ration = Quota::default();
        let flood = (0..1_000).map(|step| FLOOD_WINDOW * step / 500);
        assert_eq!(flood.filter(|&now| ration.take(now)).count() as u32, 2 * FLOOD_LINES);
    }
}
