//! A bot for `hunt`, to start from. It draws what it dodges and what it aims at.
//!
//! ejecta play --mode hunt --exec target/release/examples/starter

use ejecta_server::answer_exec;
use ejecta_server::pilot::{
    Briefing, Drawing, Input, Observation, Pilot, PursuerState, PursuerView, ShipView, Vec2,
};

/// In seconds.
const FORESIGHT: f64 = 1.0;
/// Kept clear round a rock or a lunge.
const MARGIN: f64 = 30.0;
const PURSUER_MARGIN: f64 = 100.0;
const CRUISING_SPEED: f64 = 120.0;
const LUNGE_RANGE: f64 = 220.0;

/// As the bot sees it from where it is.
#[derive(Clone, Copy)]
struct Thing {
    way: Vec2,
    vel: Vec2,
    radius: f64,
}

/// Gives a function that looks from `here`, moving at `drift`, at something else.
fn looking(briefing: &Briefing, here: Vec2, drift: Vec2) -> impl Fn(Vec2, Vec2, f64) -> Thing {
    let arena = briefing.arena;
    move |pos, vel, radius| Thing { way: arena.offset(here, pos), vel: vel - drift, radius }
}

/// Away from where each threat will pass closest, and the more so the sooner that is.
fn escape(threats: impl Iterator<Item = Thing>) -> Vec2 {
    let mut away = Vec2::ZERO;
    for Thing { way, vel, radius } in threats {
        let when = (-way.dot(vel) / vel.length_squared().max(1e-9)).clamp(0.0, FORESIGHT);
        let miss = way + vel * when;
        if miss.length() < radius + MARGIN {
            away -= miss.normalize_or(Vec2::X) / (when + 0.2);
        }
    }
    away
}

#[derive(Default)]
struct Starter {
    drawing: Drawing,
}

impl Starter {
    fn fly_ship(&mut self, briefing: &Briefing, seen: &Observation, me: &ShipView) -> Input {
        let look = looking(briefing, me.pos, me.vel);
        let rocks = || seen.rocks.iter().map(|rock| look(rock.pos, rock.vel, rock.radius));
        let pursuers = seen.pursuers.iter().filter_map(|it| match it.aim {
            Some(aim) => Some(look(it.pos, aim * briefing.physics.lunge.speed, MARGIN)),
            None if it.state == PursuerState::Hunting => Some(look(it.pos, it.vel, PURSUER_MARGIN)),
            None => None,
        });

        let (nose, reach) = (Vec2::from_angle(me.heading), briefing.laser_range);
        let step = f64::from(briefing.frame_skip) / f64::from(briefing.physics.ticks_per_second);
        let (thrust, facing);
        if let Some(away) = escape(rocks().chain(pursuers)).try_normalize() {
            // The engine is as strong in reverse, so turn whichever end is nearer.
            thrust = away.dot(nose).signum();
            facing = away * thrust;
            self.drawing.line(me.pos, me.pos + away * 80.0, Some(0xff5a36));
            self.drawing.text(me.pos + Vec2::Y * 45.0, "dodge", None);
        } else {
            let ways = rocks().map(|rock| rock.way + rock.vel * step);
            facing = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(nose);
            let speed = if facing.length() > reach / 2.0 { CRUISING_SPEED } else { 0.0 };
            thrust = (speed - me.vel.dot(nose)) / CRUISING_SPEED;
            self.drawing.line(me.pos, me.pos + facing, Some(0x5dffb0));
        }
        let fire = rocks().any(|Thing { way, radius, .. }| {
            (0.0..reach).contains(&nose.dot(way)) && nose.perp_dot(way).abs() < radius
        });
        Input::new(thrust, nose.angle_to(facing) / (briefing.turn_rate * step), fire)
    }

    fn fly_pursuer(&mut self, briefing: &Briefing, seen: &Observation, me: &PursuerView) -> Input {
        let look = looking(briefing, me.pos, me.vel);
        let ships = seen.ships.iter().filter(|it| it.alive).map(|it| look(it.pos, it.vel, 0.0));
        let mut input = Input::default();
        let Some(prey) = ships.min_by(|a, b| a.way.length().total_cmp(&b.way.length())) else {
            return input;
        };
        input.fire = prey.way.length() < LUNGE_RANGE && me.lunge_in == 0.0;
        input.steer = prey.way + prey.vel * briefing.physics.lunge.wind_up;
        if !input.fire {
            input.steer +=
                escape(seen.rocks.iter().map(|it| look(it.pos, it.vel, it.radius))) * 200.0;
        }
        self.drawing.line(me.pos, me.pos + input.steer, Some(0xffc247));
        self.drawing.circle(me.pos, LUNGE_RANGE, None);
        input
    }
}

impl Pilot for Starter {
    fn fly(&mut self, briefing: &Briefing, seen: &Observation) -> Input {
        match (seen.pursuer_of(briefing.you), seen.ship(briefing.you)) {
            (Some(pursuer), _) => self.fly_pursuer(briefing, seen, pursuer),
            (None, Some(ship)) if ship.alive => self.fly_ship(briefing, seen, ship),
            _ => Input::default(),
        }
    }

    fn take_drawing(&mut self) -> Drawing {
        std::mem::take(&mut self.drawing)
    }
}

fn main() -> std::io::Result<()> {
    answer_exec(&mut Starter::default())
}
