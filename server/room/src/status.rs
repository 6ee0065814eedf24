//! How a room stands, for those who cannot look into it from their own thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_shared::protocol::{Phase, RoomListing, RoomName, RoundState};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Controller, Tally};
use ejecta_shared::text::word;

use crate::{ClientId, Room};

#[derive(Clone, Debug)]
pub struct RoomStatus {
    pub name: RoomName,
    pub phase: Phase,
    /// Of the match in play, or else of the next.
    pub rules: Arc<Rules>,
    pub round: RoundState,
    pub is_listed: bool,
    pub bots: usize,
    pub rocks: usize,
    /// A spectator has no tally.
    pub members: BTreeMap<ClientId, Option<Tally>>,
    /// Those that the room flies.
    pub own_ships: Vec<(Arc<str>, Tally)>,
}

impl RoomStatus {
    /// `None` for a private room.
    pub fn listing(&self) -> Option<RoomListing> {
        self.is_listed.then(|| RoomListing {
            name: self.name.clone(),
            mode: word(self.rules.mode),
            phase: self.phase,
            players: self.members.len(),
        })
    }
}

impl Room {
    pub fn status(&self) -> RoomStatus {
        let (world, name) = (self.world(), self.options.info.name.clone());
        let tally = |ship: Option<_>| Some(world.ship(ship?)?.tally);
        let own = world.ships().iter().filter(|ship| ship.controller != Controller::Pilot);
        RoomStatus {
            is_listed: self.is_listed(),
            name,
            phase: self.phase(),
            rules: self.match_rules().clone(),
            round: self.round_state(),
            bots: self.options.bots,
            rocks: world.field().rocks().len(),
            members: self.members().map(|(id, member)| (id, tally(member.ship))).collect(),
            own_ships: own.map(|ship| (ship.name.clone(), ship.tally)).collect(),
        }
    }
}
