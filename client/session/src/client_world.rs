//! The client's copy of the arena: what snapshots have told, carried forward to the predicted tick.

use std::sync::Arc;

use ejecta_shared::flight::{Controls, Flight, HULL_RADIUS};
use ejecta_shared::geometry::{Vec2, sweep};
use ejecta_shared::laser::{Beam, volley};
use ejecta_shared::pilot::{Event, Id};
use ejecta_shared::protocol::{DecodeError, Snapshot};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::Tick;

use crate::NetStats;
use crate::clock::RenderTime;
use crate::field::Field;
use crate::match_info::MatchInfo;
use crate::other_ships::OtherShips;
use crate::prediction::ShipPrediction;
use crate::pursuers::{Pursuers, Shove, Surroundings};

/// For a caller that does not draw for a while. The oldest are dropped.
const MAX_EVENTS: usize = 2_048;

#[derive(Debug, Default)]
pub(crate) struct ClientWorld {
    pub rules: Arc<Rules>,
    pub you: Option<Id>,
    /// The tick of the newest snapshot.
    pub told: Tick,
    pub following: Option<Id>,
    pub focus: Vec2,
    /// The moment last shown, at which a correction must not be seen.
    pub drawn_at: RenderTime,
    pub own: ShipPrediction,
    pub field: Field,
    pub pursuers: Pursuers,
    pub ships: OtherShips,
    pub events: Vec<Event>,
    pub deaths: u64,
    predicted_ticks: u64,
}

impl ClientWorld {
    pub fn new(rules: Arc<Rules>, you: Option<Id>, tick: Tick) -> ClientWorld {
        let (focus, told) = (rules.torus().size() / 2.0, Tick(tick.0.saturating_sub(1)));
        ClientWorld {
            rules,
            you,
            told,
            focus,
            own: ShipPrediction::new(tick),
            ..ClientWorld::default()
        }
    }

    pub fn tick(&self) -> Tick {
        self.own.tick()
    }

    pub fn inputs(&self) -> impl Iterator<Item = Controls> {
        self.own.inputs()
    }

    pub fn follow_match(&mut self, info: &mut MatchInfo) {
        self.rules = info.rules().clone();
        self.events.extend(info.winner.take().map(Event::round));
        self.events.extend(info.ending.take().map(Event::end));
        self.bound_events();
    }

    pub fn apply(&mut self, tick: Tick, snapshot: &Snapshot) -> Result<(), DecodeError> {
        if tick > self.tick() {
            self.skip_to(tick);
        }
        // Events come first, while the things that they name are still here.
        self.take_events(tick, snapshot);
        self.bound_events();
        (self.told, self.following) = (tick, snapshot.following);

        let (rules, torus, drawn_at) = (&self.rules, self.rules.torus(), self.drawn_at);
        if let Some(own) = snapshot.own {
            self.own.gear = self.you.map(|you| snapshot.gear_of(you, tick)).unwrap_or_default();
            self.own.reconcile(tick, own, rules, drawn_at.predicted);
        }
        self.ships.apply(tick, snapshot, rules, drawn_at.others);
        self.field.apply(tick, snapshot, torus, drawn_at.predicted)?;
        let (pursuers, around) = self.pursuers_mut();
        pursuers.apply(snapshot, tick, around, drawn_at.predicted);
        Ok(())
    }

    pub fn flies_pursuer(&self) -> bool {
        self.you.is_some_and(|ship| self.pursuers.is_flown_by(ship))
    }

    pub fn predict(&mut self, controls: Controls) {
        let result = self.own.predict(controls.for_wire(self.flies_pursuer()), &self.rules);
        self.predicted_ticks += 1;
        if let Some(ship) = self.you {
            let to = self.own.flight().pos;
            self.events.extend(result.jumped_from.map(|from| Event::jump(ship, from, to)));
            if result.fired {
                self.fire(ship, &self.own.before_moving());
            }
        }
        let (pursuers, around) = self.pursuers_mut();
        let lunge = pursuers.predict(around);
        self.events.extend(lunge);
        self.bound_events();
    }

    /// Never to before the newest snapshot.
    pub fn skip_to(&mut self, tick: Tick) {
        let tick = tick.max(self.told);
        if tick < self.tick() {
            self.field.forget_predictions();
        }
        self.own.skip_to(tick, &self.rules);
        let (pursuers, around) = self.pursuers_mut();
        pursuers.predict(around);
    }

    pub fn add_stats(&self, stats: &mut NetStats) {
        (stats.corrections, stats.deaths) = (self.own.corrections, self.deaths);
        stats.predicted_ticks = self.predicted_ticks;
        (stats.predicted_breaks, stats.breaks_taken_back) =
            (self.field.predicted_breaks, self.field.breaks_taken_back);
    }

    fn pursuers_mut(&mut self) -> (&mut Pursuers, Surroundings<'_>) {
        let ClientWorld { rules, you, own, field, ships, pursuers, .. } = self;
        (pursuers, Surroundings { rules, you: *you, own, field, ships })
    }

    /// Casts the laser as the server will, from the tick that the step began at.
    fn fire(&mut self, ship: Id, flight: &Flight) {
        let (torus, tick) = (self.rules.torus(), Tick(self.tick().0 - 1));
        let ahead = Beam::new(torus, flight, self.rules.laser.range);
        let beams = volley(ahead, self.own.gear.weapon_at(tick), |beam| {
            for (rock, _) in self.field.rocks() {
                beam.meet_rock(rock, rock.trajectory.at(torus, tick), tick);
            }
            beam.meet_hulls(self.field.saucers(), self.pursuers.places(), tick);
        });
        let is_lost = self.is_in_a_rock(flight, tick);
        for beam in beams {
            self.events.push(Event::laser(ship, beam.from(), beam.to(), beam.hit()));
            let Some(hit) = beam.hit() else { continue };
            if self.rules.pursuer.lunge {
                self.pursuers.shove(Shove { tick, pursuer: hit, beam: beam.direction() });
            }
            if !is_lost {
                self.events.extend(self.field.predict_break(hit, torus, tick + 1));
            }
        }
    }

    /// Then the ship is most likely dead already, and the server will not fire its laser.
    fn is_in_a_rock(&self, flight: &Flight, tick: Tick) -> bool {
        let torus = self.rules.torus();
        let mortal = flight.shield == 0 && !self.own.is_invincible(&self.rules);
        mortal
            && self.field.rocks().any(|(rock, _)| {
                let offset = torus.offset(rock.trajectory.at(torus, tick), flight.pos);
                offset.length() < rock.radius() + HULL_RADIUS
                    && sweep::polygon_into_polygon(
                        &flight.hull(),
                        offset,
                        Vec2::ZERO,
                        &rock.outline_at(tick),
                    )
                    .is_some()
            })
    }

    fn bound_events(&mut self) {
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
    }
}
