//! Impactors: marked rocks that strike Earth if they still exist when their time is up.

use std::ops::Range;

use ejecta_shared::defence::Defence;
use ejecta_shared::pilot::Event;
use ejecta_shared::rock::{Rock, Traits};
use ejecta_shared::state::Part;
use ejecta_shared::time::ticks;

use super::World;

const RADIUS: Range<f64> = 48.0..64.0;
const COUNTDOWN_SECONDS: Range<f64> = 20.0..40.0;
/// Earth loses a point of health for each so much of the square of a radius.
const SQUARE_PER_DAMAGE: f64 = 150.0;
/// A wave with only this many other rocks left is as good as over, and gets no more impactors.
const LAST_ROCKS: usize = 2;

impl World {
    pub(crate) fn defence_mut(&mut self) -> &mut Defence {
        self.round.defence.get_or_insert_default()
    }

    /// Says whether a safe line was found. The parent body, if it is there, sheds it.
    pub(crate) fn bring_impactor(&mut self, armour: u16) -> bool {
        self.gather_bystanders();
        let parent = self.field.rocks().iter().find(|rock| rock.traits.part == Some(Part::Parent));
        let source = parent.map(|it| (it.trajectory.at(self.torus, self.tick), it.radius()));
        let Some(mut rock) = self.new_rock(RADIUS, source, super::arrivals::WIDE_BERTH) else {
            return false;
        };
        let impact_at = Some(self.tick + ticks(self.rng.between(COUNTDOWN_SECONDS)));
        rock.traits = Traits { impact_at, armour, ..Traits::default() };
        self.field.add(rock);
        true
    }

    pub(crate) fn has_work_but_impactors(&self) -> bool {
        let others = || self.field.rocks().iter().filter(|rock| rock.traits.impact_at.is_none());
        self.round.reserve as usize + others().count() > LAST_ROCKS
            || others().any(|rock| rock.traits.part.is_some())
    }

    pub(crate) fn strike_earth(&mut self) {
        let now = self.tick;
        let is_due = |rock: &&Rock| rock.traits.impact_at.is_some_and(|at| at <= now);
        while let Some(rock) = self.field.rocks().iter().find(is_due) {
            let damage = (rock.radius() * rock.radius() / SQUARE_PER_DAMAGE).ceil() as u8;
            self.events.push(Event::impact(rock.id, damage, rock.trajectory.at(self.torus, now)));
            self.field.remove(&[rock.id]);
            let earth = &mut self.defence_mut().earth;
            *earth = earth.saturating_sub(damage);
        }
    }
}
