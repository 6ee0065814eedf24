//! `campaign`: Earth, pods, the kinds of rock, pickups, bosses and the endings.

use ejecta_shared::defence::{BREAK_TICKS, Defence, POD_TICKS, Pickup};
use ejecta_shared::rock::{Shape, Traits};
use ejecta_shared::state::{Item, Outcome, Part, RockKind};
use ejecta_shared::time::ticks;
use ejecta_shared::trajectory::Trajectory;

use super::*;

/// Its one wave has a still rock in a corner, which keeps it open. The ships stand in a column, and face right.
fn crew(pilots: usize, wave: &str) -> Scene {
    let config = format!(
        "mode = 'campaign'\nplace.rock = [{{ pos = [20, 20], radius = 10 }}]
         campaign.wave = [{{ rocks = 0, impactors = 0 {wave} }}, {{ checkpoint = true }}]"
    );
    let mut scene = Scene::with_pilots(&config, pilots, 1);
    for (index, ship) in scene.world.ships.iter_mut().enumerate() {
        ship.flight.pos = Vec2::new(400.0, 450.0 + 200.0 * index as f64);
        ship.flight.heading = Default::default();
    }
    scene
}

impl Scene {
    fn defence(&self) -> &Defence {
        self.world.round.defence.as_ref().unwrap()
    }

    /// Ahead of the first ship.
    fn add(&mut self, offset: [f64; 2], radius: f64, traits: Traits) -> &mut Scene {
        let pos = self.ship(0).flight.pos + Vec2::from(offset);
        let line = Trajectory::new(self.world.torus, pos, Vec2::ZERO, self.world.tick);
        let id = self.world.ids.next();
        let rock = Rock::new(id, line, 0.0, Shape::seeded(id.0 as u32, radius));
        self.world.field.add(Rock { traits, ..rock });
        self
    }

    fn fire_once(&mut self) -> &mut Scene {
        self.hold(0, Controls { fire: true, ..Controls::NONE })
            .run(1)
            .hold(0, Controls::NONE)
            .run(15)
    }

    fn give(&mut self, kind: Item) -> &mut Scene {
        let trajectory =
            Trajectory::new(self.world.torus, self.ship(0).flight.pos, Vec2::ZERO, self.world.tick);
        let id = self.world.ids.next();
        self.world.defence_mut().pickups.push(Pickup { id, kind, trajectory });
        self.run(1)
    }

    fn is_pod(&self, ship: usize) -> bool {
        self.ship(ship).gear.pod_since.is_some()
    }
}

fn impactor(scene: &Scene, seconds: f64) -> Traits {
    Traits { impact_at: Some(scene.world.tick + ticks(seconds)), ..Traits::default() }
}

#[test]
fn an_impactor_and_its_large_pieces_strike_earth_by_their_size_and_small_ones_do_not() {
    let health = |radius, is_shot| {
        let mut scene = crew(1, "");
        let traits = impactor(&scene, 1.0);
        scene.add([200.0, 0.0], radius, traits);
        if is_shot {
            scene.fire_once();
        }
        assert!(scene.run(70).rocks().iter().all(|rock| rock.traits.impact_at.is_none()));
        scene.defence().earth
    };
    assert_eq!([health(60.0, false), health(60.0, true), health(40.0, true)], [76, 76, 100]);
    assert!(health(48.0, false) > 76);
}

#[test]
fn the_campaign_is_lost_with_earth_and_won_after_its_last_wave() {
    let mut scene = crew(1, "");
    let traits = impactor(&scene, 0.1);
    scene.add([200.0, 0.0], 60.0, traits).world.defence_mut().earth = 20;
    assert_eq!(scene.run(10).world.round.outcome, Outcome::Lost);

    let mut scene = crew(2, "");
    assert_eq!(scene.clear_field().run(1).defence().lives, 4);
    assert_eq!((scene.run(BREAK_TICKS).world.round.wave, scene.defence().checkpoint), (2, 2));
    scene.world.round.reserve = 0;
    assert_eq!(scene.clear_field().run(1).world.round.outcome, Outcome::Won);
}

#[test]
fn a_pod_is_steered_weakly_and_is_rescued_for_nothing_or_else_takes_a_life() {
    let mut scene = crew(2, "");
    scene.kill(0).run(1).hold(0, Input::new(1.0, 0.0, true)).run(60);
    assert_near(scene.ship(0).flight.vel.x, 120.0, 1.0);
    assert!(scene.is_pod(0) && scene.ship(0).tally.shots == 0);

    let mut rescued = scene.clone();
    rescued.world.ships[1].flight.pos = rescued.ship(0).flight.pos;
    assert!(rescued.run(1).ship(0).alive && rescued.ship(1).tally.score == 500);
    assert_eq!(rescued.defence().lives, 3);

    assert_eq!(scene.run(POD_TICKS - 70).defence().lives, 3);
    assert_eq!(scene.run(20).defence().lives, 2);
    assert!(scene.run(130).ship(0).alive);
}

#[test]
fn with_no_life_left_a_pod_waits_for_the_wave_s_end_and_the_last_one_loses_the_campaign() {
    let mut scene = crew(2, "");
    scene.world.defence_mut().lives = 0;
    assert!(scene.kill(0).run(2 * POD_TICKS).is_pod(0));
    assert!(scene.clone().clear_field().run(60).ship(0).alive);
    assert_eq!(scene.kill(1).run(1).world.round.outcome, Outcome::Lost);
}

#[test]
fn a_lone_pilot_s_pod_takes_a_life_at_once() {
    let mut scene = crew(1, "");
    assert_eq!((scene.kill(0).run(1).defence().lives, scene.is_pod(0)), (2, false));
}

#[test]
fn one_who_leaves_as_a_pod_comes_back_as_one() {
    let mut scene = crew(2, "");
    let id = scene.kill(1).run(1).ship(1).id;
    let saved = scene.world.save_ship(id).unwrap();
    scene.world.leave(id);
    let back = scene.world.join("Back", Controller::Pilot);
    scene.world.reinstate(back, saved);
    assert!(scene.run(120).is_pod(1) && !scene.ship(1).alive);
    assert_eq!(scene.ship(1).flight.pos, Vec2::new(400.0, 650.0));
    scene.world.ships[0].flight.pos = scene.ship(1).flight.pos;
    assert!(scene.run(1).ship(1).alive && scene.ship(0).tally.score == 0);
}

#[test]
fn a_latecomer_strengthens_the_boss_and_a_campaign_of_one_s_own_is_unranked() {
    let mut scene = crew(1, ", boss = 'parent'");
    let alone = scene.run(1).rocks()[1].traits.armour + 1;
    scene.world.join("Late", Controller::Pilot);
    assert_eq!(scene.run(1).rocks()[1].traits.armour + 1, 2 * alone);
    assert!(scene.defence().boss == Some(100) && scene.ship(0).tally.cheated);
    assert!(!Scene::with_pilots("mode = 'campaign'", 1, 1).run(1).ship(0).tally.cheated);
}

#[test]
fn a_wave_ends_even_where_the_field_would_refill() {
    let mut scene = Scene::with_pilots("mode = 'campaign'\nrocks.refill = true", 1, 1);
    scene.world.round.reserve = 0;
    assert!(scene.clear_field().run(1).defence().cleared_at.is_some());
}

#[test]
fn iron_takes_three_hits_and_is_pushed_and_ice_bursts_into_shards() {
    let mut scene = crew(1, "");
    scene.add([100.0, 0.0], 50.0, Traits::of(RockKind::Iron));
    assert_eq!(scene.fire_once().fire_once().breaks(), 0);
    assert_near(scene.rocks()[1].trajectory.vel.x, 44.0, 1.0);
    assert_eq!(scene.fire_once().breaks(), 1);

    let mut scene = crew(1, "");
    scene.add([200.0, 0.0], 62.0, Traits::of(RockKind::Ice)).fire_once();
    assert_eq!(
        scene
            .rocks()
            .iter()
            .filter(|it| it.traits.kind == RockKind::Ice && it.radius() < 15.0)
            .count(),
        6
    );
}

#[test]
fn a_blast_runs_along_a_chain_for_its_shooter_and_spares_what_is_beyond_it() {
    let mut scene = crew(1, "");
    for y in [0.0, 110.0, 220.0] {
        scene.add([200.0, y], 18.0, Traits::of(RockKind::Volatile));
    }
    scene.add([200.0, 320.0], 15.0, Traits::default()).add([400.0, 320.0], 15.0, Traits::default());
    assert_eq!((scene.fire_once().run(30).breaks(), scene.ship(0).tally.score), (4, 400));
}

#[test]
fn the_three_way_laser_and_the_piercing_beam_each_break_three_and_run_out() {
    for (item, places) in [
        (Item::Spread, [[200.0, 0.0], [200.0, 40.0], [200.0, -40.0]]),
        (Item::Pierce, [[100.0, 0.0], [200.0, 0.0], [300.0, 0.0]]),
    ] {
        let mut scene = crew(1, "");
        places.into_iter().for_each(|place| _ = scene.add(place, 15.0, Traits::default()));
        assert_eq!(scene.give(item).clone().fire_once().breaks(), 3);
        assert_eq!(scene.run(ticks(15.0)).fire_once().breaks(), 1);
    }
}

#[test]
fn a_shield_a_pulse_and_a_repair_act_at_once() {
    let mut scene = crew(1, ", pursuers = 2");
    scene.make_immortal().run_until(|world| world.pursuers.len() == 2);
    assert!(scene.give(Item::Shield).ship(0).flight.shield > 400);
    assert!(scene.give(Item::Pulse).world.pursuers.iter().all(|it| !it.lunge.is_solid()));
    scene.world.defence_mut().earth = 85;
    assert_eq!([(); 2].map(|()| scene.give(Item::Repair).defence().earth), [95, 100]);
}

#[test]
fn a_saucer_drops_a_pickup_which_lasts_fifteen_seconds() {
    let mut scene = crew(1, ", saucers = 1");
    scene.make_immortal().run_until(|world| !world.saucers.is_empty());
    scene.world.down_saucer(0, Id(1), 0.0);
    assert_eq!(scene.run(ticks(14.9)).defence().pickups.len(), 1);
    assert_eq!(scene.run(ticks(0.2)).defence().pickups.len(), 0);
}

#[test]
fn quick_hits_raise_the_multiplier_to_five_and_a_pause_ends_it() {
    let mut scene = crew(1, "");
    scene.add([200.0, 0.0], 50.0, Traits { armour: 99, ..Traits::default() });
    (0..30).for_each(|_| _ = scene.fire_once());
    let before = scene.ship(0).tally.score;
    assert_eq!(scene.fire_once().ship(0).tally.score - before, 50);
    assert_eq!(scene.run(90).fire_once().ship(0).tally.score - before, 60);
}

#[test]
fn a_mothership_fires_from_its_turrets_and_is_proof_until_they_are_gone() {
    let mut scene = crew(1, ", boss = 'mothership'");
    let hull =
        scene.rocks().iter().position(|it| it.traits.part == Some(Part::Mothership)).unwrap();
    scene.world.ships[0].flight.pos =
        scene.world.torus.wrap(scene.world.field.pos(hull) + Vec2::Y * 300.0);
    scene.make_immortal().run(ticks(8.0));
    assert!(
        !scene.ticks_of(|event| matches!(event, Event::Shot { aim: Aim::Exact, .. })).is_empty()
    );

    let armour = |scene: &mut Scene| {
        scene.world.hit_rock(hull, 0, Vec2::X, Vec2::ZERO);
        scene.rocks()[hull].traits.armour
    };
    assert_eq!(armour(&mut scene), 39);
    let turrets: Vec<Id> = scene.rocks()[hull + 1..].iter().map(|rock| rock.id).collect();
    scene.world.field.remove(&turrets);
    assert_eq!(armour(&mut scene), 38);
}

#[test]
fn the_parent_body_sheds_impactors_and_lands_on_nobody() {
    for seed in 0..10 {
        let mut scene = Scene::with_pilots("mode = 'campaign'\ncampaign.start = 12", 8, seed);
        let centre = scene.world.field.pos(0);
        assert!(scene.world.distance_to_ships(centre) > 280.0, "{seed}");
        scene.make_immortal().run_until(|world| world.field.rocks().len() > 1);
        assert!(
            scene.world.torus.distance(scene.world.field.pos(0), scene.world.field.pos(1)) < 270.0
        );
        assert!(scene.rocks()[1].traits.impact_at.is_some() && scene.ship(0).tally.cheated);
    }
}
