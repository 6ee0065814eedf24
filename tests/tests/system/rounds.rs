//! When a round counts as finished, and whose scores it holds.

use ejecta_room::{RoomOptions, RoundResult};
use ejecta_server::host::{HostEvent, HostOptions};
use ejecta_shared::state::Outcome;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_tests::{Table, rules};

use crate::perfect_link;

const WON_AT_ONCE: &str = "mode = 'classic'\nrocks.count = 0";

fn result(table: &Table) -> Option<&RoundResult> {
    table.events.iter().find_map(|event| match event {
        HostEvent::RoundOver(_, result) => Some(result),
        _ => None,
    })
}

fn table_that_stores_rounds() -> Table {
    let options = HostOptions {
        room: RoomOptions { stores_rounds: true, ..RoomOptions::default() },
        ..HostOptions::default()
    };
    let mut table = Table::with_options(rules(WON_AT_ONCE), 1, options);
    table.join("Ada", perfect_link());
    table.run(1.0);
    table
}

#[test]
fn no_pilot_hears_that_a_round_is_over_until_it_is_stored() {
    let mut table = table_that_stores_rounds();
    assert!(result(&table).is_some());
    assert_eq!(table.players[0].scene.round.outcome, Outcome::Open);
    table.host.main_room().handle_round_stored();
    table.run(0.1);
    assert_eq!(table.players[0].scene.round.outcome, Outcome::Won);
}

#[test]
fn a_disk_that_hangs_holds_up_neither_the_tick_nor_the_next_round() {
    let mut table = table_that_stores_rounds();
    table.run(2.5);
    assert_eq!(table.players[0].scene.round.outcome, Outcome::Won);
    table.run(5.0);
    assert!(table.host.world().round().started.0 >= 8 * 60);
}

#[test]
fn the_score_of_a_pilot_who_left_long_ago_is_in_the_result() {
    let mut table = Table::new(rules("mode = 'sandbox'\nrocks.count = 40\nship.lives = 50"), 2);
    let stays = table.join("Stays", perfect_link());
    let leaves = table.join_autopilot(Skill::Novice, perfect_link());
    table.run(10.0);
    let tally = table.true_ship(leaves).tally;
    assert!(tally.score > 0);
    table.leave(leaves);
    table.run(65.0);
    let passes_by = table.join("Passes by", perfect_link());
    table.run(0.1);
    table.leave(passes_by);

    table.players[stays].hold(crate::keys(1.0, 0.01, false));
    for _ in 0..100 {
        table.run(if result(&table).is_none() { 10.0 } else { 0.0 });
    }
    let pilots = &result(&table).unwrap().pilots;
    assert_eq!(pilots.iter().map(|pilot| &pilot.name).collect::<Vec<_>>(), ["Stays", "Pilot"]);
    assert_eq!((pilots[1].tally, pilots[1].left_in_wave), (tally, Some(1)));
}
