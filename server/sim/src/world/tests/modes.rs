use ejecta_shared::state::Outcome;

use super::*;

const WAVES: &str = "mode = 'waves'\nship.lives = 1";

fn next_wave(scene: &mut Scene) {
    let wave = scene.world.round.wave;
    scene.world.round.reserve = 0;
    scene.clear_field().run_until(|world| world.round.wave > wave);
}

fn outcome(scene: &mut Scene) -> Outcome {
    scene.run(1).world.round.outcome
}

#[test]
fn fields_grow_by_four_to_forty_and_then_get_five_percent_faster() {
    let mut scene = Scene::with_pilots(WAVES, 1, 0);
    scene.make_immortal();
    let speedups = [1.0; 8].into_iter().chain([1.05, 1.05 * 1.05]);
    for (count, speedup) in [12, 16, 20, 24, 28, 32, 36, 40, 40, 40].into_iter().zip(speedups) {
        assert_eq!(scene.rocks().len(), count);
        assert_near(scene.world.round.rock_speed_factor, speedup, 1e-12);
        for rock in scene.rocks() {
            assert_near(rock.trajectory.vel.length() / speedup, 55.0, 35.01);
        }
        next_wave(&mut scene);
    }
}

#[test]
fn field_grows_with_the_arenas_area() {
    let config = format!("{WAVES}\narena = {{ width = 4800, height = 1800 }}");
    assert_eq!(Scene::with_pilots(&config, 1, 0).rocks().len(), 12 * 6);
}

#[test]
fn company_makes_a_wave_longer_not_denser() {
    let mut scene = Scene::with_pilots(WAVES, 3, 0);
    for left in [36, 24, 12] {
        assert_eq!((scene.rocks().len(), scene.world.rocks_left()), (12, left));
        scene.clear_field().run(1);
    }
    assert_eq!((scene.world.rocks_left(), scene.world.round.wave), (0, 1));
}

#[test]
fn pilots_join_and_leave_at_any_time_and_the_wave_follows() {
    let mut scene = Scene::with_pilots(WAVES, 1, 0);
    let guest = scene.run(10).world.join("Guest", Controller::Pilot);
    assert!(scene.run(31).ship(1).alive && scene.ship(1).flight.shield > 0);
    assert_eq!(scene.world.rocks_left(), 24);
    scene.world.leave(guest);
    assert_eq!((scene.run(1).world.ships.len(), scene.world.rocks_left()), (1, 12));
}

#[test]
fn pilot_out_of_lives_is_back_for_the_next_wave() {
    let mut scene = Scene::with_pilots(WAVES, 2, 0);
    assert!(!scene.make_immortal().kill(0).run(600).ship(0).alive);
    next_wave(&mut scene);
    assert!(scene.run(31).ship(0).alive);
}

#[test]
fn round_is_lost_once_when_all_are_out() {
    let mut scene = Scene::with_pilots(WAVES, 2, 0);
    assert_eq!(outcome(scene.kill(0)), Outcome::Open);
    assert_eq!(outcome(scene.kill(1)), Outcome::Lost);
    assert_eq!(scene.run(9).ticks_of(|event| matches!(event, Event::End { .. })), [2]);
}

#[test]
fn wingmates_do_not_keep_people_waiting_but_play_on_by_themselves() {
    for (first, after) in
        [(Controller::Pilot, Outcome::Lost), (Controller::Wingmate, Outcome::Open)]
    {
        let world = World::new(rules(WAVES), 0, &[("One", first), ("Two", Controller::Wingmate)]);
        assert_eq!(outcome(Scene::of(world).kill(0)), after);
    }
}

#[test]
fn restart_gives_the_same_pilots_a_fresh_round_with_new_ids() {
    let mut scene = Scene::with_pilots(WAVES, 1, 0);
    let (ship, last_rock) = (scene.ship(0).id, scene.rocks().last().unwrap().id);
    scene.kill(0).run(100).world.restart(rules(WAVES));
    assert_eq!(
        (scene.ship(0).id, scene.ship(0).alive, scene.ship(0).tally.deaths),
        (ship, true, 0)
    );
    assert!(scene.rocks()[0].id > last_rock);
    assert_eq!(scene.world.field.pos(0), scene.rocks()[0].trajectory.origin);
    assert_eq!(outcome(&mut scene), Outcome::Open);
}

#[test]
fn classic_is_one_field_one_pursuer_one_life_and_no_saucers_or_hyperspace() {
    let classic = |seed| Scene::with_pilots("mode = 'classic'", 1, seed);
    let counts: Vec<_> = (0..200).map(|seed| classic(seed).rocks().len()).collect();
    assert_eq!((counts.iter().min(), counts.iter().max()), (Some(&20), Some(&40)));

    let mut scene = classic(0);
    assert_eq!((scene.world.pursuers.len(), scene.ship(0).tally.lives), (1, 1));
    scene.make_immortal().hold(0, Controls { hyperspace: true, ..Controls::NONE }).run(700);
    assert!(scene.world.saucers.is_empty());
    assert!(scene.ticks_of(|event| matches!(event, Event::Jump { .. })).is_empty());
    assert_eq!(outcome(scene.clone().kill(0)), Outcome::Lost);
    assert_eq!(outcome(scene.clear_field()), Outcome::Won);
}

#[test]
fn sandbox_brings_nothing_is_never_won_and_is_lost_only_with_ships() {
    assert_eq!(outcome(Scene::new("").run(100)), Outcome::Open);
    let mut scene = Scene::with_pilots("ship.lives = 1", 1, 0);
    assert!(scene.run(3_600).log.is_empty());
    assert_eq!(scene.world.ids.clone().next(), Id(2));
    assert_eq!(outcome(scene.kill(0)), Outcome::Lost);
}

#[test]
fn explicit_counts_override_every_mode() {
    for mode in ["waves", "classic", "sandbox"] {
        let config =
            format!("mode = '{mode}'\nrocks.count = 3\nsaucer.count = 1\npursuer.count = 2");
        let mut scene = Scene::with_pilots(&config, 1, 0);
        assert_eq!(scene.rocks().len(), 3);
        assert_eq!(scene.make_immortal().run(600).world.saucers.len(), 1);
        assert_eq!(scene.run(900).world.pursuers.len(), 2, "{mode}");
    }
}
