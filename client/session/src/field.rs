//! What moves on a known line (rocks, missiles and saucers), and the breaks that are predicted.
//!
//! A predicted break hides every rock with the parent's seed. Its pieces stand in for the server's,
//! which have the same seeds, until those arrive.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use ejecta_shared::course::Motion;
use ejecta_shared::geometry::{Torus, Vec2, direction, sweep};
use ejecta_shared::pilot::{Event, Id, MissileView, Observation, RockView, SaucerView};
use ejecta_shared::protocol::{DecodeError, Snapshot};
use ejecta_shared::rock::{MAX_PIECES, Rock};
use ejecta_shared::state::{Missile, Saucer};
use ejecta_shared::time::{TICK_SECONDS, Tick};
use ejecta_shared::trajectory::Trajectory;

use crate::smoothing::Smoothing;

/// Far above the server's ids, and still exact in JSON.
const FIRST_PROVISIONAL_ID: u64 = 1 << 52;
/// A late input can make the server break a rock this much later than was predicted.
const GRACE_TICKS: i64 = 6;
/// More than any rules allow, which bounds what a server can make a client hold.
const MAX_THINGS: usize = 300_000;

#[derive(Debug, Default)]
pub(crate) struct Field {
    rocks: BTreeMap<Id, (Rock, Smoothing)>,
    missiles: BTreeMap<Id, Missile>,
    saucers: BTreeMap<Id, (Saucer, Smoothing)>,
    predictions: Vec<PredictedBreak>,
    provisional_ids: u64,
    pub predicted_breaks: u64,
    pub breaks_taken_back: u64,
}

#[derive(Debug)]
struct PredictedBreak {
    seed: u32,
    tick: Tick,
    pieces: ArrayVec<Rock, MAX_PIECES>,
}

impl Field {
    pub fn apply(
        &mut self,
        tick: Tick,
        snapshot: &Snapshot,
        torus: Torus,
        drawn_at: f64,
    ) -> Result<(), DecodeError> {
        for (id, ()) in &snapshot.gone {
            self.rocks.remove(id);
            self.missiles.remove(id);
            self.saucers.remove(id);
        }
        let smoothed = |old: Option<(Trajectory, Smoothing)>, new: &Trajectory| {
            let Some((old, mut smoothing)) = old else { return Smoothing::default() };
            smoothing.absorb(
                torus,
                drawn_at,
                place(&old, torus, drawn_at),
                place(new, torus, drawn_at),
            );
            smoothing
        };
        for (id, wire) in &snapshot.rocks {
            let mut rock = wire.rock(*id, tick)?;
            if let Ok(at) = snapshot.traits.binary_search_by_key(id, |&(id, _)| id) {
                rock.traits = snapshot.traits[at].1.traits(tick);
            }
            let known = self.rocks.get(id).map(|(old, smoothing)| (old.trajectory, *smoothing));
            let predicted =
                || self.predicted_pieces().find(|piece| piece.shape.seed == rock.shape.seed);
            let old =
                known.or_else(|| predicted().map(|piece| (piece.trajectory, Smoothing::default())));
            let smoothing = smoothed(old, &rock.trajectory);
            self.predictions.iter_mut().for_each(|prediction| {
                prediction.pieces.retain(|piece| piece.shape.seed != rock.shape.seed)
            });
            self.rocks.insert(*id, (rock, smoothing));
        }
        for (id, wire) in &snapshot.saucers {
            let saucer = wire.saucer(*id, tick);
            let smoothing = smoothed(
                self.saucers.get(id).map(|(old, smoothing)| (old.trajectory, *smoothing)),
                &saucer.trajectory,
            );
            self.saucers.insert(*id, (saucer, smoothing));
        }
        self.missiles
            .extend(snapshot.missiles.iter().map(|(id, wire)| (*id, wire.missile(*id, tick))));
        self.settle_predictions(tick);
        let things = self.rocks.len() + self.missiles.len() + self.saucers.len();
        if things > MAX_THINGS { Err(DecodeError::Impossible("number of things")) } else { Ok(()) }
    }

    /// As the pilot sees them: with predicted pieces in place of what they came from.
    pub fn rocks(&self) -> impl Iterator<Item = (&Rock, Smoothing)> {
        let known = self.rocks.values().map(|(rock, smoothing)| (rock, *smoothing));
        let predicted = self.predicted_pieces().map(|piece| (piece, Smoothing::default()));
        known.chain(predicted).filter(|(rock, _)| !self.is_predicted_broken(rock))
    }

    /// As the server has told of it, unless its break has been shown already.
    pub fn rock(&self, id: Id) -> Option<&Rock> {
        self.rocks.get(&id).map(|(rock, _)| rock).filter(|rock| !self.is_predicted_broken(rock))
    }

    /// Whether a disc meets a rock in the step that leaves `tick`.
    pub fn stops(&self, disc: Motion, radius: f64, torus: Torus, tick: Tick) -> bool {
        self.rocks().any(|(rock, _)| {
            let start = torus.offset(rock.trajectory.at(torus, tick), disc.pos);
            let motion = disc.stride() - rock.trajectory.stride();
            sweep::point_into_disc(start, motion, radius + rock.radius()).is_some()
                && sweep::disc_into_polygon(radius, start, motion, &rock.outline_at(tick)).is_some()
        })
    }

    pub fn rock_count(&self) -> usize {
        self.rocks.len()
    }

    pub fn saucers(&self) -> impl Iterator<Item = &Saucer> {
        self.saucers.values().map(|(saucer, _)| saucer)
    }

    /// Breaks the rock with this id, if that is what it names, as the server will at `tick`.
    pub fn predict_break(&mut self, id: Id, torus: Torus, tick: Tick) -> Option<Event> {
        let is_frail = |rock: &Rock| rock.traits.armour == 0 && rock.traits.part.is_none();
        let rock = self.rocks().find(|(rock, _)| rock.id == id && is_frail(rock))?.0.clone();
        let pieces = rock.pieces(torus, tick, || {
            self.provisional_ids += 1;
            Id(FIRST_PROVISIONAL_ID + self.provisional_ids)
        });
        let into = pieces.iter().map(|piece| piece.id).collect();
        self.predictions.push(PredictedBreak { seed: rock.shape.seed, tick, pieces });
        self.predicted_breaks += 1;
        Some(Event::broke(id, into, rock.trajectory.at(torus, tick), rock.radius()))
    }

    pub fn forget_predictions(&mut self) {
        self.predictions.clear();
    }

    /// Rocks are left out unless they are `within` a radius of a place.
    pub fn observe(
        &self,
        torus: Torus,
        instant: f64,
        within: Option<(Vec2, f64)>,
        into: &mut Observation,
    ) {
        let tick = Tick(instant.ceil() as u64);
        let early = (tick.0 as f64 - instant) * TICK_SECONDS;
        let shift = |pos: &mut Vec2, vel: Vec2, smoothing: Smoothing| {
            *pos = torus.wrap(*pos - vel * early + smoothing.at(instant))
        };
        into.rocks.clear();
        let is_wanted = |(rock, _): &(&Rock, Smoothing)| {
            within.is_none_or(|(centre, radius)| {
                torus.distance(centre, rock.trajectory.at(torus, tick)) <= radius
            })
        };
        into.rocks.extend(self.rocks().filter(is_wanted).map(|(rock, smoothing)| {
            let mut view = RockView::of(rock, torus, tick);
            shift(&mut view.pos, view.vel, smoothing);
            if early > 0.0 {
                view.polygon = view.polygon.turned(direction(-view.spin * early));
            }
            view
        }));
        into.saucers.clear();
        into.saucers.extend(self.saucers.values().map(|(saucer, smoothing)| {
            let mut view = SaucerView::of(saucer, torus, tick);
            shift(&mut view.pos, view.vel, *smoothing);
            view
        }));
        into.missiles.clear();
        into.missiles.extend(
            self.missiles.values().filter(|missile| tick < missile.expires_at()).map(|missile| {
                let mut view = MissileView::of(missile, torus, tick);
                shift(&mut view.pos, view.vel, Smoothing::default());
                view
            }),
        );
    }

    fn predicted_pieces(&self) -> impl Iterator<Item = &Rock> {
        self.predictions.iter().flat_map(|prediction| &prediction.pieces)
    }

    fn is_predicted_broken(&self, rock: &Rock) -> bool {
        self.predictions.iter().any(|prediction| prediction.seed == rock.shape.seed)
    }

    fn settle_predictions(&mut self, now: Tick) {
        self.predictions.retain(|prediction| {
            if now < prediction.tick {
                return true;
            }
            let still_whole =
                self.rocks.values().any(|(rock, _)| rock.shape.seed == prediction.seed);
            let overdue = now - prediction.tick >= GRACE_TICKS;
            self.breaks_taken_back += u64::from(still_whole && overdue);
            still_whole && !overdue
        });
    }
}

fn place(line: &Trajectory, torus: Torus, instant: f64) -> Vec2 {
    torus.wrap(line.origin + line.stride() * (instant - line.start.0 as f64))
}
