//! A pursuer's lunge: it winds up, flies a straight line, and may be shoved or stunned.
//!
//! The server's step and the client's prediction both call this.

use std::f64::consts::FRAC_PI_8;

use crate::course::{Motion, Thrust};
use crate::flight::Heading;
use crate::geometry::{Torus, Vec2, angle_of, turn_between};
use crate::rules::PursuerRules;
use crate::state::{Id, PURSUER_RADIUS, PursuerState};
use crate::targeting::{Gun, Intercept};
use crate::time::{TICK_SECONDS, seconds, ticks};

pub const WIND_UP_TICKS: u8 = ticks(0.5) as u8;
pub const DASH_TICKS: u8 = ticks(0.5) as u8;
pub const DASH_SPEED: f64 = 700.0;
pub const DASH_LENGTH: f64 = DASH_SPEED * DASH_TICKS as f64 * TICK_SECONDS;
pub const RECHARGE_TICKS: u8 = ticks(4.0) as u8;
pub const STUN_TICKS: u8 = ticks(1.5) as u8;
/// Half of the angle between two directions of the arrow keys, so that keys can aim anywhere.
const SNAP_ANGLE: f64 = FRAC_PI_8;
/// The share of its velocity that a braking pursuer keeps each tick.
const BRAKE: f64 = 0.85;

const SHOVE_SPEED: f64 = 160.0;
/// Shoves this far apart take less than its thrust gives, so it cannot be pinned.
const FLINCH_TICKS: u8 = ticks(0.5) as u8;
const STAGGER_TICKS: u8 = ticks(0.75) as u8;
const BRACE_TICKS: u8 = ticks(4.0) as u8;
/// Sooner than the brace ends, so that the next lunge cannot be stopped.
const RETRY_TICKS: u8 = ticks(2.0) as u8;

/// Timers are in ticks left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lunge {
    pub state: PursuerState,
    /// Of any state but hunting.
    pub left: u8,
    /// While it hunts, the way that it last steered.
    pub aim: Heading,
    pub ready_in: u8,
    /// It ignores shoves.
    pub braced_for: u8,
    /// It has been shoved lately, or in this wind-up.
    pub flinch: u8,
}

impl Lunge {
    pub fn is_ready(&self) -> bool {
        self.state == PursuerState::Hunting && self.ready_in == 0
    }

    /// The direction shown.
    pub fn shown(&self) -> Option<Vec2> {
        matches!(self.state, PursuerState::Winding | PursuerState::Lunging)
            .then(|| self.aim.direction())
    }

    /// A stunned pursuer touches nothing.
    pub fn is_solid(&self) -> bool {
        self.state != PursuerState::Stunned
    }

    /// Whether a rock that it touches stuns it. A player's is stunned at any speed.
    pub fn is_brittle(&self, is_flown: bool) -> bool {
        self.state == PursuerState::Lunging || (is_flown && self.is_solid())
    }

    /// Notes a player's steering, which is where their lunge will go.
    pub fn point(&mut self, thrust: Thrust) {
        if self.state == PursuerState::Hunting && thrust != Thrust::default() {
            self.aim = Heading::of(thrust.fraction());
        }
    }

    pub fn wind_up(&mut self, aim: Heading, ticks: u8) {
        (self.state, self.left, self.aim, self.flinch) = (PursuerState::Winding, ticks, aim, 0);
    }

    pub fn stun(&mut self, ticks: u8) {
        if self.shown().is_some() {
            self.ready_in = RECHARGE_TICKS;
        }
        (self.state, self.left) = (PursuerState::Stunned, ticks);
    }

    /// It bounces off.
    pub fn hit_rock(&mut self, motion: &mut Motion) {
        self.stun(STUN_TICKS);
        motion.vel = -motion.vel.clamp_length_max(SHOVE_SPEED);
    }

    /// A laser has hit it, along the unit vector `beam`. Says whether that ends a wind-up.
    pub fn shove(&mut self, motion: &mut Motion, beam: Vec2, rules: &PursuerRules) -> bool {
        match self.state {
            _ if self.braced_for > 0 => {}
            PursuerState::Winding if self.flinch > 0 => {
                self.stun(STAGGER_TICKS);
                (self.ready_in, self.braced_for) = (RETRY_TICKS, BRACE_TICKS);
                motion.vel += beam * (2.0 * SHOVE_SPEED);
                return true;
            }
            // Along its own line, which so stays true.
            PursuerState::Winding => {
                motion.vel -= self.aim.direction() * SHOVE_SPEED;
                self.flinch = self.left;
            }
            PursuerState::Hunting | PursuerState::Stunned if self.flinch == 0 => {
                let limit = rules.max_speed.max(motion.vel.length());
                motion.vel = (motion.vel + beam * SHOVE_SPEED).clamp_length_max(limit);
                self.flinch = FLINCH_TICKS;
            }
            _ => {}
        }
        false
    }

    /// The first half of a tick. Only one that hunts answers to `thrust`.
    #[inline]
    pub fn steer(&self, motion: &mut Motion, thrust: Thrust, rules: &PursuerRules) {
        match self.state {
            PursuerState::Hunting | PursuerState::Unknown => motion.steer(thrust, rules),
            PursuerState::Winding | PursuerState::Stunned => motion.vel *= BRAKE,
            PursuerState::Lunging => motion.vel = self.aim.direction() * DASH_SPEED,
        }
    }

    /// Ends a tick: the pursuer moves and its timers run.
    #[inline]
    pub fn advance(&mut self, motion: &mut Motion, rules: &PursuerRules, torus: Torus) {
        motion.advance(torus);
        for timer in [&mut self.left, &mut self.ready_in, &mut self.braced_for, &mut self.flinch] {
            *timer = timer.saturating_sub(1);
        }
        match self.state {
            _ if self.left > 0 => {}
            PursuerState::Winding => (self.state, self.left) = (PursuerState::Lunging, DASH_TICKS),
            PursuerState::Lunging => {
                (self.state, self.ready_in) = (PursuerState::Hunting, RECHARGE_TICKS);
                motion.vel = motion.vel.clamp_length_max(rules.max_speed);
            }
            _ => self.state = PursuerState::Hunting,
        }
    }
}

/// Where one that winds up comes to rest, and so where its line begins. Not wrapped.
pub fn start_of_line(from: Motion) -> Vec2 {
    from.pos + from.stride() * (BRAKE / (1.0 - BRAKE))
}

/// How a lunge that is begun now would meet a ship that keeps its velocity.
pub fn intercept(torus: Torus, from: Motion, ship: Motion, wind_up: u8) -> Option<Intercept> {
    let dash = Gun { speed: DASH_SPEED, muzzle: PURSUER_RADIUS, life: seconds(DASH_TICKS) };
    let from = Motion { pos: start_of_line(from), vel: Vec2::ZERO };
    dash.intercept(torus, from, Motion { pos: ship.pos + ship.vel * seconds(wind_up), ..ship })
}

/// Where a lunge that is pointed along `wanted` goes: at the nearest intercept, if one is close.
pub fn snap(
    torus: Torus,
    from: Motion,
    wanted: Heading,
    wind_up: u8,
    ships: impl Iterator<Item = (Id, Motion)>,
) -> (Heading, Option<Id>) {
    let choices = ships.filter_map(|(id, ship)| {
        let direction = intercept(torus, from, ship, wind_up)?.direction();
        let angle = turn_between(wanted.radians(), angle_of(direction)).abs();
        (angle <= SNAP_ANGLE).then_some((angle, direction, id))
    });
    let nearest = choices.min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or((wanted, None), |(_, direction, id)| (Heading::of(direction), Some(id)))
}
