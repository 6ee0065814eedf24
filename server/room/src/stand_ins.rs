//! Where players are against each other, an autopilot flies for one who is idle or has gone.
//! So nobody stalls a match, or hands it to the other side.

use ejecta_shared::state::Id;
use ejecta_shared::time::ticks;

use crate::Room;

const IDLE_TICKS: u32 = ticks(10.0);

impl Room {
    pub(crate) fn stand_in_for_the_idle(&mut self) {
        let world = self.game.world();
        let has_sides = world.rules().mode.info().has_sides;
        let changes = self.members.iter().filter(|_| has_sides).filter_map(|(&id, member)| {
            let ship = world.ship(member.ship?)?;
            let is_idle = world.tick() >= member.attendance.active_at + IDLE_TICKS;
            let is_idle = is_idle && !world.is_out(ship);
            (is_idle != ship.is_unattended).then_some((id, ship.id, is_idle))
        });
        for (id, ship, is_idle) in changes.collect::<Vec<_>>() {
            self.game.set_unattended(ship, is_idle);
            if is_idle {
                self.tell(
                    id,
                    "An autopilot flies for you, and scores nothing. Touch a control to take over.",
                );
            }
        }
    }

    /// Says whether the ship of a pilot who has left stays, for the rest of the match.
    pub(crate) fn stand_in_for_leaver(&mut self, id: Id) -> bool {
        let world = self.world();
        let stays = world.round().contest.as_ref().is_some_and(|it| !it.is_gathering)
            && world.ship(id).is_some_and(|it| !world.is_out(it));
        self.game.set_unattended(id, stays);
        stays
    }

    /// Before a new match.
    pub(crate) fn dismiss_stand_ins(&mut self) {
        for ship in self.slots.stand_ins() {
            self.game.leave(ship);
        }
        for ship in self.members.values().filter_map(|member| member.ship) {
            self.game.set_unattended(ship, false);
        }
    }
}
