//! Nobody gains by leaving and coming back, or by arriving late.

use std::collections::BTreeSet;

use ejecta_room::RoomOptions;
use ejecta_server::host::{HostEvent, HostOptions};
use ejecta_shared::flight::{Controls, HYPERSPACE_TICKS};
use ejecta_shared::protocol::Hello;
use ejecta_shared::state::{Id, Ship};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;
use ejecta_tests::{Table, rules};

use crate::{EMPTY, perfect_link};

/// A ship that never dies keeps the round open, and a pursuer hunts.
const HUNTED: &str =
    "mode = 'sandbox'\npursuer.count = 1\n[[place.ship]]\npos = [9, 9]\nlives = 999999";

fn join_as(table: &mut Table, key: u8, name: &str, spectate: bool) -> usize {
    let hello = Hello { name: name.to_owned(), key: [key; 16], spectate, ..Hello::default() };
    let index = table.join_with(hello, perfect_link());
    table.run(0.1);
    index
}

fn run_until(table: &mut Table, pilot: usize, done: impl Fn(&Table, &Ship) -> bool) {
    for _ in 0..20_000 {
        if done(table, table.true_ship(pilot)) {
            return;
        }
        table.run_frame(pilot);
    }
    panic!("it never happened to {:?}", table.true_ship(pilot));
}

fn table_with(config: &str, seed: u64, room: RoomOptions) -> Table {
    Table::with_options(rules(config), seed, HostOptions { room, ..HostOptions::default() })
}

#[test]
fn one_who_comes_back_in_the_same_round_has_the_same_tally_however_late() {
    let mut table = Table::new(rules("mode = 'sandbox'\nrocks.count = 40\nship.lives = 50"), 5);
    table.join("Stays", perfect_link());
    let pilot = table.join_autopilot(Skill::Novice, perfect_link());
    table.run(20.0);
    let tally = table.true_ship(pilot).tally;
    assert!(tally.score > 0);
    table.leave(pilot);
    table.run(65.0);
    let hello = Hello { key: 2_u128.to_le_bytes(), ..Hello::default() };
    let back = table.join_with(hello, perfect_link());
    table.run(0.3);
    assert_eq!(table.true_ship(back).tally, tally);
}

#[test]
fn a_pilot_who_is_out_stays_out_under_any_name_and_after_watching() {
    let mut table = Table::new(rules(&format!("ship.lives = 1\n{HUNTED}")), 1);
    let mut pilot = join_as(&mut table, 1, "Ada", false);
    run_until(&mut table, pilot, |_, ship| ship.tally.lives == 0);
    for number in 0..12 {
        table.leave(pilot);
        let watcher = join_as(&mut table, 1, "Watcher", true);
        table.leave(watcher);
        pilot = join_as(&mut table, 1, &format!("Alias {number}"), false);
        assert_eq!(table.true_ship(pilot).tally.lives, 0);
    }
    let other = join_as(&mut table, 2, "Ada", false);
    assert_eq!(table.true_ship(other).tally.lives, 1);
}

#[test]
fn a_pilot_who_is_out_and_away_comes_back_with_the_next_wave() {
    let mut table = Table::new(
        rules("ship.lives = 1\nrocks.count = 4\nsaucer.count = 0\npursuer.count = 0"),
        1,
    );
    table.join_autopilot(Skill::Ace, perfect_link());
    let mut pilot = join_as(&mut table, 9, "Ada", false);
    // Returns beyond the free ones cost a life.
    while table.true_ship(pilot).tally.lives > 0 {
        table.leave(pilot);
        pilot = join_as(&mut table, 9, "Ada", false);
        run_until(&mut table, pilot, |_, ship| ship.alive || ship.tally.lives == 0);
    }
    let wave = table.host.world().round().wave;
    table.leave(pilot);
    run_until(&mut table, 0, |table, _| table.host.world().round().wave > wave);
    let back = join_as(&mut table, 9, "Ada", false);
    assert_eq!(table.true_ship(back).tally.lives, 1);
}

#[test]
fn a_return_brings_no_shield_no_hyperspace_and_no_clean_record() {
    let mut table = Table::new(rules(&format!("cheats = true\n{EMPTY}")), 2);
    let mut pilot = join_as(&mut table, 1, "Ada", false);
    table.run(3.5);
    table.players[pilot].hold(Controls { hyperspace: true, invincible: true, ..Controls::NONE });
    table.run(0.3);
    // The second time, it leaves before it has spawned.
    for _ in 0..2 {
        table.leave(pilot);
        pilot = join_as(&mut table, 1, "Ada", false);
    }
    run_until(&mut table, pilot, |_, ship| ship.alive);
    let Ship { flight, tally, .. } = table.true_ship(pilot);
    assert!(flight.hyperspace_in > HYPERSPACE_TICKS - 30, "{flight:?}");
    assert_eq!((flight.shield, tally.cheated, tally.lives), (0, true, 3));
}

#[test]
fn leaving_escapes_neither_a_crash_nor_the_wait_after_one() {
    let mut table = Table::new(rules("mode = 'sandbox'\npursuer.count = 1"), 3);
    let pilot = join_as(&mut table, 1, "Ada", false);
    run_until(&mut table, pilot, |table, ship| {
        let mut future: Game = table.host.room(table.host.main_id()).game().clone();
        (0..6).for_each(|_| future.step(&[]));
        future.world().ship(ship.id).unwrap().tally.deaths > 0
    });
    assert_eq!(table.true_ship(pilot).tally.lives, 3);
    table.leave(pilot);
    let pilot = join_as(&mut table, 1, "Ada", false);
    assert_eq!(table.true_ship(pilot).tally.lives, 2);

    run_until(&mut table, pilot, |_, ship| ship.tally.lives == 1);
    let spawn_at = table.true_ship(pilot).spawn_at;
    table.leave(pilot);
    let pilot = join_as(&mut table, 1, "Ada", false);
    let ship = table.true_ship(pilot);
    assert_eq!((ship.tally.lives, ship.spawn_at), (1, spawn_at));
}

#[test]
fn each_return_after_the_eighth_costs_a_life() {
    let mut table = Table::new(rules(EMPTY), 4);
    let lives = [(); 11].map(|()| {
        let pilot = join_as(&mut table, 1, "Ada", false);
        table.run(1.0);
        let lives = table.true_ship(pilot).tally.lives;
        table.leave(pilot);
        lives
    });
    assert_eq!(lives, [3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 1]);
}

#[test]
fn a_return_does_not_renew_the_allowance_of_chat() {
    let mut table = Table::new(rules(EMPTY), 5);
    for _ in 0..3 {
        let pilot = join_as(&mut table, 1, "Ada", false);
        (0..5).for_each(|_| table.players[pilot].session.say("hello"));
        table.run(0.1);
        table.leave(pilot);
    }
    let lines = table.events.iter().filter(|event| matches!(event, HostEvent::Chat { .. }));
    assert_eq!(lines.count(), 5);
}

#[test]
fn a_stream_of_newcomers_does_not_keep_a_round_from_ending() {
    let mut table = Table::new(rules("mode = 'classic'"), 6);
    let ada = join_as(&mut table, 0, "Ada", false);
    let mut lives_after_she_is_out = Vec::new();
    for key in 1..60 {
        let is_out = table.true_ship(ada).tally.lives == 0;
        let newcomer = join_as(&mut table, key, &format!("Pest {key}"), false);
        lives_after_she_is_out.extend(is_out.then(|| table.true_ship(newcomer).tally.lives));
        if newcomer > 1 {
            table.leave(1);
        }
        table.run(2.0);
        if table.events.iter().any(|event| matches!(event, HostEvent::RoundOver(..))) {
            break;
        }
    }
    assert_eq!(lives_after_she_is_out, [1, 0]);
}

#[test]
fn the_first_pilot_among_bots_gets_a_new_round_and_the_second_does_not() {
    let mut table = table_with("", 7, RoomOptions { bots: 2, ..RoomOptions::default() });
    table.run(20.0);
    let came_at = table.host.world().tick();
    join_as(&mut table, 1, "Ada", false);
    let started = table.host.world().round().started;
    assert!(started >= came_at);
    table.run(1.0);
    join_as(&mut table, 2, "Bob", false);
    assert_eq!(table.host.world().round().started, started);
}

#[test]
fn a_hidden_seed_is_not_told_and_not_even_the_generators_state_foretells_the_game() {
    let outlines = |game: &Game| -> BTreeSet<(Id, u32)> {
        game.world().field().rocks().iter().map(|rock| (rock.id, rock.shape.seed)).collect()
    };
    for hides_seed in [false, true] {
        let mut table = table_with("", 8, RoomOptions { hides_seed, ..RoomOptions::default() });
        let watcher = join_as(&mut table, 1, "Eve", true);
        let told = table.players[watcher].session.server().seed;
        let guess = Game::new(rules(""), told, &[]);
        assert_eq!(outlines(&guess) != outlines(table.host.main_room().game()), hides_seed);

        let mut copy = table.host.main_room().game().clone();
        table.run(0.1);
        while copy.world().tick() < table.host.world().tick() {
            copy.step(&[]);
        }
        copy.restart(rules(""));
        table.host.main_room().restart();
        assert_eq!(outlines(&copy) != outlines(table.host.main_room().game()), hides_seed);
    }
}
