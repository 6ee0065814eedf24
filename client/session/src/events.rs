//! Turns the events in a snapshot back into whole ones, placed where things are drawn.

use ejecta_shared::geometry::{Vec2, direction, sweep};
use ejecta_shared::pilot::{Event, Id};
use ejecta_shared::protocol::{Places, Snapshot};
use ejecta_shared::time::Tick;

use crate::client_world::ClientWorld;

impl ClientWorld {
    /// One that the last snapshot also carried is skipped.
    pub(crate) fn take_events(&mut self, tick: Tick, snapshot: &Snapshot) {
        let gap = tick - self.told;
        let recent = snapshot.events.iter().map(|&event| (event.age(), event));
        let events = snapshot.late_events.iter().copied().chain(recent);
        for (_, event) in events.filter(|&(age, _)| i64::from(age) < gap) {
            let event = event.event(self);
            self.deaths += u64::from(
                matches!(event, Some(Event::Death { ship, .. }) if Some(ship) == self.you),
            );
            self.events.extend(event);
        }
    }
}

impl Places for ClientWorld {
    fn own_ship(&self) -> Option<Id> {
        self.you
    }

    fn radius_of(&self, rock: Id) -> Option<f64> {
        Some(self.field.rock(rock)?.radius())
    }

    /// From the drawn ship to the drawn hit, though both have moved on since the shot.
    fn beam(&self, id: Id, hit: Option<Id>) -> Option<[Vec2; 2]> {
        let torus = self.rules.torus();
        let ship = self.ships.ship(id, &self.rules, self.drawn_at.others)?;
        let span = match hit.and_then(|hit| self.place_of(hit)) {
            Some(target) => {
                let span = torus.offset(ship.pos, target);
                let outline = hit
                    .and_then(|hit| self.field.rock(hit))
                    .map(|rock| rock.outline_at(self.tick()));
                span * outline
                    .and_then(|outline| sweep::point_into_polygon(-span, span, &outline))
                    .unwrap_or(1.0)
            }
            None => direction(ship.heading) * self.rules.laser.range,
        };
        Some([ship.pos, ship.pos + span])
    }

    fn place_of(&self, id: Id) -> Option<Vec2> {
        let torus = self.rules.torus();
        if Some(id) == self.you {
            return Some(self.own.flight().pos);
        }
        let saucer =
            || self.field.saucers().find(|saucer| saucer.id == id).map(|saucer| saucer.trajectory);
        let on_a_line = self.field.rock(id).map(|rock| rock.trajectory).or_else(saucer);
        on_a_line
            .map(|line| line.at(torus, self.tick()))
            .or_else(|| self.ships.ship(id, &self.rules, self.drawn_at.others).map(|ship| ship.pos))
            .or_else(|| {
                self.pursuers.places().find(|&(pursuer, _)| pursuer == id).map(|(_, pos)| pos)
            })
    }
}
