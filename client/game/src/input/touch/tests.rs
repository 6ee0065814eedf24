use std::collections::VecDeque;
use std::sync::Arc;

use ejecta_session::scene::Scene;
use ejecta_shared::flight::{Controls, Flight};
use ejecta_shared::geometry::{Vec2 as Place, angle_of, direction};
use ejecta_shared::pilot::Outcome;
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::Rules;
use ejecta_shared::time::{TICK_SECONDS, ticks};

use super::TouchPhase::{Cancelled, Ended, Moved, Started};
use super::*;
use crate::connection::Connection;
use crate::input::{Bindings, InputSampler};
use crate::screens::Thumbs;
use crate::setup::Setup;
use crate::solo::Solo;

/// 740 x 360 CSS pixels.
const PHONE: Vec2 = vec2(925.0, 450.0);
const LEFT: Vec2 = vec2(150.0, 320.0);
const RIGHT: Vec2 = vec2(600.0, 250.0);

#[derive(Default)]
struct Hands {
    fingers: Fingers,
    layout: TouchLayout,
    sampler: InputSampler,
}

impl Hands {
    fn flying() -> Hands {
        let thumbs = Thumbs { flies: true, jumps: true, ..Thumbs::default() };
        Hands { layout: thumbs.lay_out(PHONE), ..Hands::default() }
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, at: Vec2) -> Option<Event> {
        let event = self.fingers.handle(Touch { id, phase, at }, &self.layout)?;
        self.sampler.handle(&event, &Bindings::default());
        Some(event)
    }

    fn tap_jump(&mut self) {
        let button = self.layout.buttons.iter().find(|it| it.action == Action::Hyperspace);
        let at = button.unwrap().place.center();
        self.touch(9, Started, at);
        self.touch(9, Ended, at);
    }

    fn controls(&mut self, flight: &Flight) -> Controls {
        let controls = self.sampler.tick(true);
        self.sampler.steer(controls, flight.heading, Rules::default().ship.turn_rate)
    }
}

#[test]
fn the_ship_turns_the_short_way_to_the_thumb_and_never_past_it() {
    for (lean, goal) in [(vec2(0.0, -30.0), 90.0), (vec2(-30.0, 30.0), -135.0)] {
        let (mut hands, mut flight) = (Hands::flying(), Flight::default());
        hands.touch(0, Started, LEFT);
        hands.touch(0, Moved, LEFT + lean);
        let mut share = 0.0;
        for _ in 0..ticks(0.65) {
            flight.steer(hands.controls(&flight), &Rules::default().ship);
            let before = std::mem::replace(
                &mut share,
                angle_of(flight.heading.direction()).to_degrees() / goal,
            );
            assert!(before <= share && share < 1.0001, "{before} {share}");
        }
        assert!(share > 0.999, "{share}");
        assert_eq!(hands.controls(&flight).for_wire(false), Controls::NONE);
    }
}

#[test]
fn the_stick_thrusts_beyond_its_ring_once_the_ship_has_come_round() {
    let mut hands = Hands::flying();
    hands.touch(0, Started, LEFT);
    let thrusts = [THRUST_RADIUS, 200.0, 200.0 - 30.0, -200.0].map(|right| {
        hands.touch(0, Moved, LEFT + Vec2::X * right);
        hands.controls(&Flight::default()).thrust.value()
    });
    assert_eq!(thrusts, [0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn the_right_half_fires_until_its_last_finger_is_gone_and_a_jump_does_not() {
    let (mut hands, flight) = (Hands::flying(), &Flight::default());
    hands.tap_jump();
    assert_eq!(hands.controls(flight), Controls { hyperspace: true, ..Controls::NONE });
    hands.touch(1, Started, RIGHT);
    hands.touch(2, Started, RIGHT);
    hands.controls(flight);
    hands.touch(1, Ended, RIGHT);
    hands.touch(2, Moved, LEFT);
    assert_eq!(hands.controls(flight), Controls { fire: true, ..Controls::NONE });
    hands.touch(2, Cancelled, LEFT);
    assert_eq!(hands.controls(flight), Controls::NONE);
}

#[test]
fn only_a_finger_that_lands_on_a_menu_and_stays_there_clicks() {
    let mut hands = Hands::flying();
    hands.touch(0, Started, RIGHT);
    hands.layout = TouchLayout::default();
    assert_eq!(hands.touch(0, Ended, RIGHT), Some(Event::Release(Button::Touch(Action::Fire))));
    for (down, end, expected) in
        [(5.0, Ended, Some(Event::Click(LEFT))), (5.0, Cancelled, None), (40.0, Ended, None)]
    {
        hands.touch(0, Started, LEFT);
        hands.touch(0, Moved, LEFT + Vec2::Y * down);
        hands.touch(0, Moved, LEFT);
        assert_eq!(hands.touch(0, end, LEFT), expected);
    }
}

/// A way to point, whether to thrust, and whether to jump: get out of the way of what is coming,
/// keep moving, and shoot what is nearest. Things are taken to where they will be in `ahead` seconds.
fn decide(scene: &Scene, ahead: f64) -> Option<(Place, bool, bool)> {
    let (world, torus) = (&scene.world, scene.rules.torus());
    let ship = world.ship(scene.you?).filter(|ship| ship.alive)?;
    let seen = |pos, vel: Place, radius: f64| {
        (torus.offset(ship.pos, pos) + (vel - ship.vel) * ahead, vel - ship.vel, radius)
    };
    let rocks = world.rocks.iter().map(|it| seen(it.pos, it.vel, it.radius));
    let targets = rocks.chain(world.saucers.iter().map(|it| seen(it.pos, it.vel, it.radius)));
    let missiles = world.missiles.iter().map(|it| seen(it.pos, it.vel, 0.0));
    let pursuers = world.pursuers.iter().map(|it| seen(it.pos, it.vel, 60.0));
    let threats: Vec<_> = targets.clone().chain(missiles).chain(pursuers).collect();
    let clearance = |push: Place, horizon: f64| {
        let gaps = threats.iter().map(|&(to, vel, radius)| {
            let vel = vel - push;
            let soonest = (-to.dot(vel) / vel.length_squared().max(1.0)).clamp(0.0, horizon);
            (to + vel * soonest).length() - radius
        });
        gaps.fold(f64::INFINITY, f64::min)
    };
    let jumps = clearance(Place::ZERO, 0.2) < 20.0;
    let horizon = 1.2;
    let (target, ..) = targets.min_by(|a, b| a.0.length().total_cmp(&b.0.length()))?;
    let is_adrift = target.length() > 400.0 && ship.vel.length() < 60.0;
    if clearance(Place::ZERO, horizon) < 30.0 {
        let ease = |way: &Place| {
            clearance(*way * 100.0, horizon).min(100.0) - 0.2 * (ship.vel + *way * 100.0).length()
                + 20.0 * way.dot(direction(ship.heading))
        };
        let ways = (0..12).map(|hour| direction(f64::from(hour) * std::f64::consts::TAU / 12.0));
        Some((ways.max_by(|a, b| ease(a).total_cmp(&ease(b)))?, true, jumps))
    } else if ship.vel.length() > 220.0 {
        Some((-ship.vel, true, jumps))
    } else {
        Some((target, is_adrift, jumps))
    }
}

/// The player sees the game 250 ms late, decides five times a second, points up to 6° wide, and
/// takes time to move a thumb. It stops at three.
fn waves_cleared_by_thumbs(seed: u64) -> u32 {
    const DELAY: f64 = 0.25;
    /// In units a tick: across the ring in 160 ms.
    const THUMB_SPEED: f32 = 12.0;
    let solo = Solo { rules: Arc::new(Setup::default().rules()), seed, ..Solo::default() };
    let mut connection = Connection::solo(solo, None);
    let (mut hands, mut rng) = (Hands::flying(), Rng::new(seed, 0));
    let (mut thumb, mut goal, mut plans) = (LEFT, LEFT, VecDeque::new());
    hands.touch(0, Started, thumb);
    hands.touch(1, Started, RIGHT);
    for tick in 0..ticks(300.0) {
        let scene = connection.scene();
        if scene.world.wave > 3 || scene.round.outcome != Outcome::Open {
            break;
        }
        plans.push_back((tick % ticks(0.2) == 0).then(|| decide(scene, DELAY + 0.05)).flatten());
        if plans.len() > ticks(DELAY) as usize
            && let Some((way, thrusts, jumps)) = plans.pop_front().flatten()
        {
            let angle = -(angle_of(way) + rng.between(-6.0..6.0).to_radians()) as f32;
            let reach = if thrusts { STICK_RADIUS } else { 0.7 * THRUST_RADIUS };
            goal = hands.fingers.stick().unwrap()[0] + Vec2::from_angle(angle) * reach;
            if jumps {
                hands.tap_jump();
            }
        }
        thumb += (goal - thumb).clamp_length_max(THUMB_SPEED);
        hands.touch(0, Moved, thumb);
        connection.steer(TICK_SECONDS, |heading| {
            hands.controls(&Flight { heading, ..Flight::default() })
        });
    }
    connection.scene().world.wave - 1
}

#[test]
fn slow_and_inexact_thumbs_clear_the_first_waves() {
    let cleared: Vec<u32> = (0..12).map(waves_cleared_by_thumbs).collect();
    let games = |waves| cleared.iter().filter(|&&cleared| cleared >= waves).count();
    assert!(games(1) >= 11 && games(2) >= 8, "{cleared:?}");
}
