//! Other pilots' ships. A pilot sees them by dead reckoning: flown on from the newest snapshot with
//! their last input, to the present. A spectator sees them by interpolation between snapshots.

use std::collections::{BTreeMap, VecDeque};

use ejecta_shared::course::Motion;
use ejecta_shared::defence::Gear;
use ejecta_shared::geometry::{Torus, Vec2, direction, turn_between};
use ejecta_shared::pilot::{Id, ShipView};
use ejecta_shared::protocol::{OtherShip, Snapshot};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::{TICK_SECONDS, Tick};

use crate::smoothing::Smoothing;

const SAMPLES_KEPT: usize = 16;
/// When snapshots stop, a ship flies on for this long and then waits.
const MAX_EXTRAPOLATION_TICKS: f64 = 45.0;
/// Pilots aim by short taps, so a nose that is turned on for longer than this would flail.
const MAX_TURN_TICKS: f64 = 8.0;
/// Places are rounded on the wire, so a velocity is steadier when taken over a few of them.
const VELOCITY_SAMPLES: usize = 3;
/// The wire says only that a shield is up.
const SHIELD_SHOWN_SECONDS: f64 = 1.5;

#[derive(Debug, Default)]
pub(crate) struct OtherShips {
    tracks: BTreeMap<Id, Track>,
}

/// Never empty. Its time is in ticks.
#[derive(Debug, Default)]
struct Track {
    samples: VecDeque<(f64, OtherShip)>,
    /// At the newest sample. They follow from the samples, so the wire need not carry them.
    stride: Vec2,
    push: Vec2,
    turn: f64,
    smoothing: Smoothing,
    /// Of the nose's direction.
    nose_smoothing: Smoothing,
    gear: Gear,
}

impl OtherShips {
    pub fn apply(&mut self, tick: Tick, snapshot: &Snapshot, rules: &Rules, drawn_at: f64) {
        self.tracks.retain(|id, _| snapshot.ships.binary_search_by_key(id, |&(id, _)| id).is_ok());
        for &(id, packed) in &snapshot.ships {
            let ship = OtherShip::unpack(packed, rules.torus(), snapshot.header.origin);
            let (track, gear) = (self.tracks.entry(id).or_default(), snapshot.gear_of(id, tick));
            // A pod starts afresh, and its thrust is too weak to reckon with.
            if gear.pod_since.is_some() != track.gear.pod_since.is_some() {
                *track = Track::default();
            }
            let thrust = if gear.pod_since.is_some() { 0 } else { ship.thrust };
            track.extend(tick.0 as f64, OtherShip { thrust, ..ship }, rules, drawn_at);
            track.gear = gear;
        }
    }

    /// The ship as it is drawn.
    pub fn ship(&self, id: Id, rules: &Rules, instant: f64) -> Option<OtherShip> {
        self.tracks.get(&id).map(|track| track.drawn(rules, instant))
    }

    /// Those with no shield.
    pub fn prey(&self, rules: &Rules, instant: f64) -> impl Iterator<Item = (Id, Motion)> {
        let ships = self.observe(rules, instant).filter(|ship| ship.shield == 0.0);
        ships.map(|ship| (ship.id, Motion { pos: ship.pos, vel: ship.vel }))
    }

    pub fn observe(&self, rules: &Rules, instant: f64) -> impl Iterator<Item = ShipView> {
        self.tracks.iter().map(move |(&id, track)| {
            let (ship, mut view) = (track.drawn(rules, instant), ShipView::default());
            (view.id, view.alive, view.pos, view.heading) =
                (id, track.gear.pod_since.is_none(), ship.pos, ship.heading);
            view.set_gear(track.gear);
            let stride = track.stride + track.push * track.ticks_ahead(instant);
            view.vel = (stride / TICK_SECONDS).clamp_length_max(track.top_speed(rules));
            view.shield = if ship.shielded { SHIELD_SHOWN_SECONDS } else { 0.0 };
            (view.thrust, view.invincible) = (ship.thrust.into(), ship.invincible);
            view
        })
    }
}

impl Track {
    fn extend(&mut self, time: f64, ship: OtherShip, rules: &Rules, drawn_at: f64) {
        let continues =
            self.samples.back().filter(|(before, last)| last.warps == ship.warps && *before < time);
        let guessed =
            continues.filter(|(before, _)| *before < drawn_at).map(|_| self.at(rules, drawn_at));
        if continues.is_none() {
            *self = Track::default();
        } else if self.samples.len() == SAMPLES_KEPT {
            self.samples.pop_front();
        }
        self.samples.push_back((time, ship));
        self.read_motion(rules);
        if let Some(was) = guessed {
            let (is, torus) = (self.at(rules, drawn_at), rules.torus());
            self.smoothing.absorb(torus, drawn_at, was.pos, is.pos);
            let turn = Vec2::X * turn_between(is.heading, was.heading);
            self.nose_smoothing.absorb(torus, drawn_at, turn, Vec2::ZERO);
        }
    }

    /// The mean velocity over the last samples, with what their thrust has added since.
    fn read_motion(&mut self, rules: &Rules) {
        let recent = self.samples.range(self.samples.len().saturating_sub(VELOCITY_SAMPLES)..);
        let (mut way, mut span) = (Vec2::ZERO, 0.0);
        for ((from_time, from), (to_time, to)) in recent.clone().zip(recent.skip(1)) {
            let ticks = to_time - from_time;
            let push = f64::from(to.thrust) * rules.ship.thrust * TICK_SECONDS * TICK_SECONDS;
            self.push = if push == 0.0 { Vec2::ZERO } else { direction(to.heading) * push };
            self.turn = turn_between(from.heading, to.heading) / ticks;
            way +=
                rules.torus().offset(from.pos, to.pos) + self.push * (ticks * (span + ticks / 2.0));
            span += ticks;
        }
        self.stride = way / span.max(1.0);
    }

    fn drawn(&self, rules: &Rules, instant: f64) -> OtherShip {
        let ship = self.at(rules, instant);
        let pos = rules.torus().wrap(ship.pos + self.smoothing.at(instant));
        OtherShip { pos, heading: ship.heading + self.nose_smoothing.at(instant).x, ..ship }
    }

    fn at(&self, rules: &Rules, instant: f64) -> OtherShip {
        // From the back, where a pilot's instant always is.
        let next =
            self.samples.iter().rposition(|&(time, _)| time <= instant).map_or(0, |at| at + 1);
        let (time, ship) = self.samples[next.saturating_sub(1)];
        match self.samples.get(next) {
            _ if next == 0 => ship,
            Some(&(later, to)) => {
                between(ship, to, (instant - time) / (later - time), rules.torus())
            }
            None => {
                let ticks = self.ticks_ahead(instant);
                let way = self.stride * ticks + self.push.rotate(burn(self.turn, ticks));
                let way = way.clamp_length_max(self.top_speed(rules) * TICK_SECONDS * ticks);
                let heading = ship.heading + self.turn * ticks.min(MAX_TURN_TICKS);
                OtherShip { pos: ship.pos + way, heading, ..ship }
            }
        }
    }

    fn ticks_ahead(&self, instant: f64) -> f64 {
        let newest = self.samples.back().map_or(instant, |&(time, _)| time);
        (instant - newest).clamp(0.0, MAX_EXTRAPOLATION_TICKS)
    }

    /// A placed ship may be above that of the rules, and gains no more.
    fn top_speed(&self, rules: &Rules) -> f64 {
        let coasting =
            if self.push == Vec2::ZERO { self.stride.length() / TICK_SECONDS } else { 0.0 };
        rules.ship.max_speed.max(coasting)
    }
}

fn between(from: OtherShip, to: OtherShip, fraction: f64, torus: Torus) -> OtherShip {
    let heading = from.heading + turn_between(from.heading, to.heading) * fraction;
    OtherShip { pos: torus.lerp(from.pos, to.pos, fraction), heading, ..from }
}

/// How far a unit thrust along +x takes a ship that turns at a steady rate: the double integral of
/// its direction, to the third order in the angle.
fn burn(turn: f64, ticks: f64) -> Vec2 {
    let angle = (turn * ticks).clamp(-2.0, 2.0);
    let squared = angle * angle;
    Vec2::new(0.5 - squared / 24.0, angle * (1.0 / 6.0 - squared / 120.0)) * (ticks * ticks)
}
