//! Interpolation: other pilots' ships are drawn between snapshots the short way round the torus.

use std::collections::{BTreeMap, VecDeque};

use ejecta_shared::geometry::{Torus, Vec2, turn_between};
use ejecta_shared::pilot::{Id, ShipView};
use ejecta_shared::protocol::{OtherShip, Snapshot};
use ejecta_shared::time::{TICK_SECONDS, Tick};

use crate::smoothing::Smoothing;

const SAMPLES_KEPT: usize = 16;
/// When snapshots stop, a ship coasts for this long and then waits.
const MAX_EXTRAPOLATION_TICKS: f64 = 20.0;
/// Places are rounded on the wire, so a velocity is steadier when taken over a few of them.
const VELOCITY_SAMPLES: usize = 3;
/// The wire says only that a shield is up.
const SHIELD_SHOWN_SECONDS: f64 = 1.5;

#[derive(Debug, Default)]
pub(crate) struct Interpolation {
    tracks: BTreeMap<Id, Track>,
}

/// Never empty.
#[derive(Debug, Default)]
struct Track {
    samples: VecDeque<(f64, OtherShip)>,
    smoothing: Smoothing,
}

impl Interpolation {
    pub fn apply(&mut self, tick: Tick, snapshot: &Snapshot, torus: Torus, drawn_at: f64) {
        self.tracks.retain(|id, _| snapshot.ships.binary_search_by_key(id, |&(id, _)| id).is_ok());
        for &(id, packed) in &snapshot.ships {
            let ship = OtherShip::unpack(packed, torus, snapshot.header.origin);
            self.tracks.entry(id).or_default().extend(tick.0 as f64, ship, torus, drawn_at);
        }
    }

    /// The ship as it is drawn.
    pub fn ship(&self, id: Id, torus: Torus, instant: f64) -> Option<OtherShip> {
        self.tracks.get(&id).map(|track| track.drawn(torus, instant))
    }

    pub fn observe(&self, torus: Torus, instant: f64) -> impl Iterator<Item = ShipView> {
        self.tracks.iter().map(move |(&id, track)| {
            let (ship, mut view) = (track.drawn(torus, instant), ShipView::default());
            (view.id, view.alive, view.pos, view.heading) = (id, true, ship.pos, ship.heading);
            view.vel = track.stride(torus) / TICK_SECONDS;
            view.shield = if ship.shielded { SHIELD_SHOWN_SECONDS } else { 0.0 };
            (view.thrust, view.invincible) = (ship.thrust.into(), ship.invincible);
            view
        })
    }
}

impl Track {
    fn extend(&mut self, time: f64, ship: OtherShip, torus: Torus, drawn_at: f64) {
        let continues =
            self.samples.back().filter(|(before, last)| last.warps == ship.warps && *before < time);
        let extrapolated = continues
            .filter(|(before, _)| *before < drawn_at)
            .map(|_| self.at(torus, drawn_at).pos);
        if continues.is_none() {
            self.samples.clear();
            self.smoothing = Smoothing::default();
        } else if self.samples.len() == SAMPLES_KEPT {
            self.samples.pop_front();
        }
        self.samples.push_back((time, ship));
        if let Some(guessed) = extrapolated {
            self.smoothing.absorb(torus, drawn_at, guessed, self.at(torus, drawn_at).pos);
        }
    }

    fn drawn(&self, torus: Torus, instant: f64) -> OtherShip {
        let ship = self.at(torus, instant);
        OtherShip { pos: torus.wrap(ship.pos + self.smoothing.at(instant)), ..ship }
    }

    fn at(&self, torus: Torus, instant: f64) -> OtherShip {
        let next = self.samples.partition_point(|&(time, _)| time <= instant);
        let (time, ship) = self.samples[next.saturating_sub(1)];
        match self.samples.get(next) {
            _ if next == 0 => ship,
            Some((later, to)) => {
                let fraction = (instant - time) / (later - time);
                let heading = ship.heading + turn_between(ship.heading, to.heading) * fraction;
                OtherShip { pos: torus.lerp(ship.pos, to.pos, fraction), heading, ..ship }
            }
            None => OtherShip {
                pos: ship.pos + self.stride(torus) * (instant - time).min(MAX_EXTRAPOLATION_TICKS),
                ..ship
            },
        }
    }

    /// The latest velocity, in units a tick.
    fn stride(&self, torus: Torus) -> Vec2 {
        let (from_time, from) = self.samples[self.samples.len().saturating_sub(VELOCITY_SAMPLES)];
        let (to_time, to) = self.samples[self.samples.len() - 1];
        torus.offset(from.pos, to.pos) / (to_time - from_time).max(1.0)
    }
}
