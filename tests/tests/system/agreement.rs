//! Host and sessions agree about the world, whatever the link does.

use std::collections::BTreeSet;

use ejecta_room::RoomOptions;
use ejecta_server::host::HostOptions;
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Event, Id, Observation};
use ejecta_shared::protocol::{Hello, MAX_SNAPSHOT_BYTES};
use ejecta_shared::rules::VIEW;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_tests::{Moment, Table, link, rules};

use crate::{bad_link, keys};

const LARGE: &str = "mode = 'sandbox'\narena = { width = 16000, height = 9000 }\nrocks.count = 5000\nship.lives = 99";

/// Rocks in the player's view that are older than `grace` ticks, and not shown exactly where they are.
fn rocks_amiss(table: &mut Table, index: usize, grace: i64) -> Vec<Id> {
    let mut shown = Observation::default();
    table.players[index].session.observe(&mut shown);
    let (world, focus) = (table.host.world(), table.players[index].scene.focus);
    let (torus, tick) = (world.torus(), ejecta_shared::time::Tick(shown.tick));
    let amiss = world.field().rocks().iter().filter(|rock| {
        let pos = rock.trajectory.at(torus, tick);
        let in_view = torus.offset(focus, pos).abs().cmplt(VIEW / 2.0 + rock.radius()).all();
        let right = |view: &ejecta_shared::pilot::RockView| {
            view.id == rock.id
                && torus.distance(view.pos, pos) < 0.1
                && view.polygon == rock.outline_at(tick)
        };
        in_view && world.tick() - rock.trajectory.start >= grace && !shown.rocks.iter().any(right)
    });
    amiss.map(|rock| rock.id).collect()
}

#[test]
fn every_session_ends_up_with_the_hosts_world() {
    for (seed, collisions) in [(1, "pass"), (2, "bounce"), (3, "merge"), (4, "shatter")] {
        let config = format!(
            "mode = 'sandbox'\nship.lives = 99\npursuer.count = 1\n[rocks]\ncount = 30\nrefill = true\ndodge = true\ncollisions = '{collisions}'"
        );
        let mut table = Table::new(rules(&config), seed);
        for link in [link(0, 0, 0.0), bad_link(), link(300, 60, 20.0)] {
            table.join_autopilot(Skill::Regular, link);
        }
        table.run(20.0);
        table.players.iter_mut().for_each(|player| player.hold(Controls::default()));
        table.run(3.0);

        for index in 0..table.players.len() {
            assert_eq!(rocks_amiss(&mut table, index, 120), [], "{collisions}, player {index}");
            let (world, scene) = (table.host.world(), &table.players[index].scene);
            let scores: Vec<_> =
                world.ships().iter().map(|ship| (ship.id, ship.tally.score)).collect();
            assert_eq!(
                scene
                    .roster
                    .iter()
                    .map(|pilot| (pilot.ship, pilot.tally.score))
                    .collect::<Vec<_>>(),
                scores
            );
            assert!(scores.iter().all(|&(_, score)| score > 0));
        }

        let shown = |table: &Table| -> BTreeSet<Id> {
            table
                .players
                .iter()
                .flat_map(|player| &player.scene.world.rocks)
                .map(|rock| rock.id)
                .collect()
        };
        let mut ghosts = shown(&table);
        ghosts.retain(|&id| table.host.world().field().index_of(id).is_none());
        table.run(1.5);
        assert!(ghosts.is_disjoint(&shown(&table)), "{collisions}: {ghosts:?}");
    }
}

#[test]
fn a_pilot_who_joins_mid_game_has_the_whole_view_within_half_a_second() {
    for (seed, config) in [(1, "rocks.count = 40"), (2, "rocks.count = 40"), (3, LARGE)] {
        let mut table = Table::with_options(
            rules(config),
            seed,
            HostOptions {
                room: RoomOptions { bots: 7, ..RoomOptions::default() },
                ..HostOptions::default()
            },
        );
        table.run(10.0);
        table.host.main_room().set_bots(0);
        let late = table.join("Late", bad_link());
        table.run(0.5);
        assert!(table.players[late].scene.world.rocks.len() > 20);
        assert_eq!(rocks_amiss(&mut table, late, 30), []);
    }
}

#[test]
fn in_a_large_arena_only_what_can_reach_the_view_is_sent_and_it_comes_in_time() {
    let mut table = Table::new(rules(&format!("cheats = true\n{LARGE}")), 5);
    let pilot = table.join("Ada", bad_link());
    table.players[pilot].hold(Controls { invincible: true, ..keys(1.0, 0.05, false) });
    table.run(1.5);
    table.watch(15.0, |table, moment| {
        if moment == Moment::Frame(pilot) {
            let world = &table.players[pilot].scene.world;
            assert!(world.rocks.len() < 300);
            assert!(
                !world.events.iter().any(|event| matches!(event, Event::Break { .. })),
                "leaving is no break"
            );
            assert_eq!(rocks_amiss(table, pilot, 0), []);
        }
    });
    assert!(table.true_ship(pilot).flight.vel.length() > 790.0);
    assert!(!table.players[pilot].scene.radar.is_empty());
}

#[test]
fn the_surroundings_of_a_jump_are_there_before_the_ship() {
    let mut table = Table::new(rules(LARGE), 6);
    let pilot = table.join("Ada", bad_link());
    table.run(2.0);
    let before = table.players[pilot].ship().pos;
    table.players[pilot].hold(Controls { hyperspace: true, ..Controls::default() });
    table.run_frame(pilot);

    let (world, player) = (table.host.world(), &table.players[pilot]);
    assert!(world.torus().distance(before, player.ship().pos) > 2_000.0);
    let mut near = Vec::new();
    world.field().near(player.ship().pos, 350.0, |rock, _| near.push(rock.id));
    assert!(
        near.len() > 3
            && near.iter().all(|&id| player.scene.world.rocks.iter().any(|rock| rock.id == id))
    );
}

#[test]
fn a_snapshot_fits_one_datagram_however_much_there_is_to_say() {
    let options = HostOptions {
        room: RoomOptions { bots: 120, skill: Skill::Novice, ..RoomOptions::default() },
        ..HostOptions::default()
    };
    let mut table = Table::with_options(
        rules("mode = 'sandbox'\nrocks.count = 600\npursuer.count = 16"),
        7,
        options,
    );
    let pilot = table.join("Ada", bad_link());
    table.run(2.5);
    assert!(
        (MAX_SNAPSHOT_BYTES * 3 / 4..=MAX_SNAPSHOT_BYTES)
            .contains(&table.players[pilot].largest_datagram)
    );
}

#[test]
fn a_spectator_follows_any_ship_or_pursuer() {
    let config = format!(
        "{LARGE}\n[[place.ship]]\npos = [100, 100]\nimmune = ['rock']\n[[place.pursuer]]\npos = [9000, 5000]"
    );
    let mut table = Table::new(rules(&config), 8);
    let watcher = table.join_with(Hello { spectate: true, ..Hello::default() }, bad_link());
    table.run(1.0);
    let world = table.host.world();
    let (ship, pursuer) = (world.ships()[0].id, world.pursuers()[0].id);
    assert_eq!(
        (table.players[watcher].scene.you, table.players[watcher].scene.followed),
        (None, Some(ship))
    );

    table.players[watcher].session.follow(pursuer);
    table.run(1.5);
    let world = table.host.world();
    assert!(
        world.torus().distance(table.players[watcher].scene.focus, world.pursuers()[0].motion.pos)
            < 50.0
    );
    assert_eq!(rocks_amiss(&mut table, watcher, 30), []);
}

#[test]
fn a_lost_round_is_told_to_all_and_another_follows() {
    let mut table = Table::new(rules("mode = 'classic'"), 9);
    let pilot = table.join("Ada", bad_link());
    let (mut ends, mut countdown) = (0, false);
    table.watch(40.0, |table, moment| {
        let scene = &table.players[pilot].scene;
        if moment == Moment::Frame(pilot) {
            ends += scene
                .world
                .events
                .iter()
                .filter(|event| matches!(event, Event::End { .. }))
                .count();
            countdown |= scene.round.next_round_in.is_some();
        }
    });
    assert!(ends >= 2 && countdown, "{ends}");
}
