//! `hunt`: sides, conversion, the clock, points and the match.

use ejecta_shared::contest::{BREAK_TICKS, Contest};
use ejecta_shared::course::Motion;
use ejecta_shared::flight::Axis;
use ejecta_shared::state::{Outcome, PursuerState, Side};

use super::*;

fn hunt(players: usize) -> Scene {
    Scene::with_pilots("mode = 'hunt'", players, 3)
}

impl Scene {
    fn contest(&self) -> &Contest {
        self.world.round.contest.as_ref().unwrap()
    }

    /// Puts the pursuer of one player on the ship of another, far from any rock.
    fn catch(&mut self, by: usize, ship: usize) -> &mut Scene {
        let index = self.world.pursuers.iter().position(|it| it.pilot == Some(self.ship(by).id));
        let pursuer = &mut self.world.pursuers[index.unwrap()];
        (pursuer.motion.pos, pursuer.lunge) =
            (self.world.ships[ship].flight.pos, Default::default());
        let ship = &mut self.world.ships[ship];
        (ship.flight.shield, ship.immune) = (0, vec![Cause::Rock]);
        self.run(1)
    }

    fn crash(&mut self, ship: usize, gap: f64) -> &mut Scene {
        let rock = self.world.field.pos(0);
        (self.world.ships[ship].flight.pos, self.world.ships[ship].flight.shield) = (rock, 0);
        self.world.pursuers[0].motion.pos = self.world.torus.wrap(rock + Vec2::X * gap);
        self.run(1)
    }

    fn win_as_pilots(&mut self) -> &mut Scene {
        self.world.round.reserve = 0;
        self.clear_field().run(1)
    }

    fn scores(&self) -> Vec<u32> {
        self.world.ships.iter().map(|ship| ship.tally.score).collect()
    }
}

#[test]
fn everyone_starts_as_a_pursuer_once_and_then_the_match_is_won() {
    for (players, each_round, rounds) in [(2, 1, 2), (4, 1, 4), (5, 2, 3), (16, 4, 4)] {
        let (mut scene, mut starters) = (hunt(players), Vec::new());
        for _ in 0..rounds {
            assert_eq!(scene.world.round.outcome, Outcome::Open);
            assert_eq!(scene.world.pursuers.len(), each_round);
            assert_eq!(
                scene.world.ships.iter().filter(|it| it.alive).count(),
                players - each_round
            );
            starters.extend(scene.contest().first_pursuers.clone());
            assert_eq!(scene.win_as_pilots().contest().winner(), Some(Side::Pilots));
            scene.run(BREAK_TICKS);
        }
        assert_eq!(scene.world.round.outcome, Outcome::Won);
        assert!(scene.world.ships.iter().all(|ship| starters.contains(&ship.id)));
    }
}

#[test]
fn a_caught_pilot_hunts_slower_for_half_the_points_and_no_share_of_the_win() {
    let mut scene = hunt(4);
    scene.catch(0, 1);
    let convert = scene.world.pursuer_of(scene.ship(1).id).unwrap();
    assert!(convert.pace.0 < 100 && convert.lunge.state == PursuerState::Stunned);
    scene.catch(1, 2).catch(0, 3);
    assert_eq!(scene.contest().winner(), Some(Side::Pursuers));
    assert_eq!(scene.scores(), [3_000, 500, 0, 0]);
}

#[test]
fn a_crash_costs_time_unless_a_pursuer_is_near_enough_to_call_it_a_catch() {
    let mut scene = hunt(4);
    let before = scene.contest().impact_at;
    assert_eq!(before - scene.crash(1, 260.0).contest().impact_at, 240);
    scene.run_until(|world| world.ships[1].alive);
    scene.make_immortal().world.ships[2].immune.clear();
    assert_eq!(scene.crash(2, 240.0).causes_of_death(), [Cause::Rock, Cause::Pursuer]);
    assert_eq!(scene.contest().converts, [scene.ship(2).id]);
}

#[test]
fn the_pursuers_win_by_the_clock() {
    let mut scene = hunt(4);
    let ended = scene.make_immortal().run_until(|world| world.round.is_harmless);
    assert_eq!((ended, scene.contest().winner()), (9_000, Some(Side::Pursuers)));
    assert_eq!(scene.scores(), [1_000, 1_500, 1_500, 1_500]);
}

#[test]
fn a_player_steers_their_pursuer_and_its_lunge_snaps_to_a_ship_near_the_way_steered() {
    let aim_at = |degrees: f64| {
        let mut scene = hunt(2);
        scene.make_immortal().run(200);
        let mut input = Input::new(1.0, 1.0, true);
        input.steer = Vec2::from_angle(degrees.to_radians());
        scene.world.pursuers[0].motion.pos = scene.ship(1).flight.pos - Vec2::X * 200.0;
        scene.hold(0, input).run(1).world.pursuers[0].lunge.shown().unwrap().to_angle().to_degrees()
    };
    assert_near(aim_at(20.0), 0.0, 0.01);
    assert_near(aim_at(30.0), 30.0, 0.5);
}

#[test]
fn in_a_duel_both_fly_the_same_field_and_only_their_runs_score() {
    let mut scene = hunt(2);
    let shapes = |scene: &Scene| -> Vec<_> {
        scene
            .rocks()
            .iter()
            .map(|it| (it.shape.seed, it.trajectory.origin, it.trajectory.vel))
            .collect()
    };
    let first = (shapes(&scene), scene.ship(1).flight.pos, scene.world.pursuers[0].motion.pos);
    assert_eq!(scene.make_immortal().run(60).catch(0, 1).scores(), [0, 10]);
    scene.run(BREAK_TICKS);
    assert_eq!(
        (shapes(&scene), scene.ship(0).flight.pos, scene.world.pursuers[0].motion.pos),
        first
    );
}

#[test]
fn one_who_comes_at_the_start_is_dealt_in_and_one_who_comes_later_waits_for_the_next_round() {
    let mut scene = hunt(1);
    scene.make_immortal().run(1_000);
    assert_eq!(scene.world.pursuers.len(), 1, "a lone pilot has the planner");
    for _ in 0..2 {
        scene.world.join("Early", Controller::Pilot);
        scene.run(100);
    }
    assert_eq!((scene.contest().rounds, scene.world.pursuers.len()), (3, 1));
    scene.make_immortal().run(200).world.join("Late", Controller::Pilot);
    let is_out = |scene: &Scene| scene.world.is_out(scene.ship(3));
    assert!(is_out(scene.run(200)));
    assert!(!is_out(scene.win_as_pilots().run(BREAK_TICKS)));
}

#[test]
fn a_second_turn_as_a_pursuer_costs_nothing() {
    let mut scene = hunt(5);
    for _ in 0..3 {
        scene.run(1).win_as_pilots().run(BREAK_TICKS);
    }
    let scores = scene.scores();
    assert!(scores[0] > 4_000 && scores.iter().all(|it| it.abs_diff(scores[0]) < 5), "{scores:?}");
}

#[test]
fn a_latecomer_takes_nobody_s_turn_and_leaves_a_duel_alone() {
    for players in [2, 3] {
        let (mut scene, mut starters) = (hunt(players), Vec::new());
        let late = scene.make_immortal().run(400).world.join("Late", Controller::Pilot);
        for round in 0..players {
            assert_eq!(scene.world.ship(late).unwrap().alive, round > 0 && players > 2);
            starters.extend(scene.contest().first_pursuers.clone());
            scene.win_as_pilots().run(BREAK_TICKS);
        }
        starters.sort();
        assert!(starters.into_iter().eq(scene.world.ships[..players].iter().map(|it| it.id)));
    }
}

#[test]
fn only_the_time_that_a_pilot_was_at_the_controls_is_paid_for() {
    let mut scene = hunt(4);
    scene.world.ships[1].is_unattended = true;
    scene.make_immortal().run(100);
    (scene.world.ships[1].is_unattended, scene.world.ships[2].is_unattended) = (false, true);
    let scores = scene.win_as_pilots().scores();
    assert!(scores[1] < 100 && scores[3].abs_diff(scores[2]) < 100, "{scores:?}");
}

#[test]
fn a_sudden_turn_catches_no_ship_whose_pilot_was_shown_a_miss() {
    let is_caught = |lag_ticks| {
        let mut scene = hunt(2);
        scene.make_immortal().run(200).clear_field();
        (scene.world.round.reserve, scene.world.round.field_size) = (1, 0);
        let ship = &mut scene.world.ships[1];
        (ship.immune, ship.link.lag_ticks) = (Vec::new(), lag_ticks);
        let (pos, vel) = (ship.flight.pos + Vec2::new(-150.0, 45.0), Vec2::X * 200.0);
        scene.world.pursuers[0].motion = Motion { pos, vel };
        let down = Controls { steer: [0.0, -1.0].map(Axis::new), ..Controls::NONE };
        scene.hold(0, Controls::NONE).run(20).hold(0, down).run(30).ship(1).tally.deaths > 0
    };
    assert_eq!([0, 34].map(is_caught), [true, false]);
}
