//! Frame rates, stalls, wrapping counters and links that change.

use std::time::Duration;

use ejecta_server::host::HostEvent;
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Event;
use ejecta_shared::protocol::DisconnectCode;
use ejecta_tests::{Moment, Table, link, rules};

use crate::{EMPTY, bad_link, keys, perfect_link};

fn lead(table: &Table, index: usize) -> i64 {
    table.players[index].session.predicted_tick().unwrap() - table.host.world().tick()
}

/// Steers for a while, and counts the corrections that it costs.
fn corrections_while_weaving(table: &mut Table, index: usize) -> u64 {
    let before = table.players[index].session.stats().corrections;
    for leg in 0..40 {
        table.players[index].hold(keys(f64::from(leg % 3) - 1.0, f64::from(leg % 2), true));
        table.run(0.13);
    }
    table.players[index].session.stats().corrections - before
}

#[test]
fn the_game_runs_at_one_speed_and_smoothly_at_any_frame_rate() {
    for rate in [30, 144, 360] {
        let mut table = Table::new(
            rules(&format!("{EMPTY}\n[[place.rock]]\npos = [0, 100]\nvel = [300, 0]")),
            1,
        );
        let pilot = table.join("Ada", link(50, 5, 0.0));
        table.players[pilot].frame = Duration::from_secs(1) / rate;
        table.run(1.0);
        table.players[pilot].hold(keys(1.0, 0.0, false));
        table.run(3.0);

        let torus = table.host.world().torus();
        let places = |table: &Table| {
            [table.players[pilot].scene.world.rocks[0].pos, table.players[pilot].ship().pos]
        };
        let mut before = places(&table);
        table.watch(2.0, |table, moment| {
            if moment == Moment::Frame(pilot) {
                let now = places(table);
                for (index, speed) in [300.0, 800.0].into_iter().enumerate() {
                    let seen = torus.distance(before[index], now[index]) * f64::from(rate);
                    assert!((seen / speed - 1.0).abs() < 0.06, "{seen} at {rate} frames a second");
                }
                before = now;
            }
        });
        assert_eq!(corrections_while_weaving(&mut table, pilot), 0, "at {rate} frames a second");
    }
}

#[test]
fn a_stalled_window_resyncs_with_no_burst_and_stalls_nobody_else() {
    for seconds in [1.0, 6.0] {
        let mut table = Table::new(rules(EMPTY), 2);
        let (stalled, other) = (table.join("Ada", bad_link()), table.join("Bob", bad_link()));
        table.players[stalled].hold(keys(0.0, 1.0, true));
        table.run(3.0);
        table.players[stalled].stalled = true;
        let snapshots = table.players[other].session.stats().snapshots;
        table.run(seconds);
        assert!(
            (table.players[other].session.stats().snapshots - snapshots) as f64 > seconds * 24.0
        );

        let shots = table.true_ship(stalled).tally.shots;
        table.players[stalled].stalled = false;
        table.run_frame(stalled);
        let beams = table.players[stalled]
            .scene
            .world
            .events
            .iter()
            .filter(|event| matches!(event, Event::Laser { .. }));
        assert!(beams.count() <= 1);
        assert!((4..14).contains(&lead(&table, stalled)));
        table.run(1.0);
        assert!((3..=4).contains(&(table.true_ship(stalled).tally.shots - shots)));
        assert!(corrections_while_weaving(&mut table, stalled) <= 1);
    }
}

#[test]
fn a_silent_client_stops_steering_in_half_a_second_and_loses_its_place_in_ten() {
    let mut table = Table::new(rules(EMPTY), 3);
    let pilot = table.join("Ada", perfect_link());
    table.players[pilot].hold(keys(1.0, 1.0, true));
    table.run(2.0);
    table.players[pilot].stalled = true;
    table.run(0.5);
    assert_eq!(table.true_ship(pilot).controls, Controls::default());
    table.run(9.5);
    assert_eq!(table.players[pilot].disconnected.as_ref().unwrap().code, DisconnectCode::Silent);
    assert!(table.host.world().ships().is_empty());
}

#[test]
fn nothing_happens_when_ticks_and_sequence_numbers_wrap() {
    let mut table = Table::new(rules(&format!("{EMPTY}\n[[place.ship]]\npos = [0, 0]")), 4);
    table.run(f64::from(u16::MAX) / 60.0 - 5.0);
    let pilot = table.join("Ada", link(80, 0, 0.0));
    table.run(2.0);
    assert!(table.host.world().tick().0 < u16::MAX.into());
    assert_eq!(corrections_while_weaving(&mut table, pilot), 0);
    assert!(table.host.world().tick().0 > u16::MAX.into());
    assert!(table.players[pilot].session.stats().snapshots > 210);
}

#[test]
fn a_round_trip_of_900_ms_is_still_predicted() {
    let mut table = Table::new(rules(EMPTY), 5);
    let pilot = table.join("Ada", link(900, 10, 0.0));
    table.run(4.0);
    assert_eq!(corrections_while_weaving(&mut table, pilot), 0);
    assert!(table.true_ship(pilot).tally.shots > 15);
    assert!(table.players[pilot].session.stats().round_trip.as_millis().abs_diff(900) < 20);
}

#[test]
fn the_clock_follows_a_link_that_gets_longer_and_shorter() {
    let mut table = Table::new(rules(EMPTY), 6);
    let pilot = table.join("Ada", link(20, 0, 0.0));
    for delay in [20, 120, 700, 20] {
        table.players[pilot].set_link(link(delay, 0, 0.0));
        table.run(6.0);
        assert!(
            (0..=3).contains(&(lead(&table, pilot) - i64::from(delay) * 30 / 1_000)),
            "{} at {delay}",
            lead(&table, pilot)
        );
        assert_eq!(corrections_while_weaving(&mut table, pilot), 0, "at {delay}");
    }
}

#[test]
fn a_choked_link_gives_fresh_snapshots_as_soon_as_it_clears() {
    let mut table = Table::new(
        rules(&format!("{EMPTY}\n[[place.ship]]\npos = [0, 0]\nhold = ['left', 'thrust']")),
        7,
    );
    let pilot = table.join("Ada", link(60, 0, 0.0));
    table.run(2.0);
    table.players[pilot].choked = true;
    table.run(3.0);
    table.players[pilot].choked = false;
    table.run(0.4);
    let (world, seen) = (table.host.world(), &table.players[pilot].scene.world);
    assert!(world.torus().distance(seen.ships[0].pos, world.ships()[0].flight.pos) < 20.0);
    assert_eq!(corrections_while_weaving(&mut table, pilot), 0);
}

#[test]
fn a_suspended_host_catches_up_by_a_bounded_amount_and_says_so() {
    let mut table = Table::new(rules(EMPTY), 8);
    let pilot = table.join("Ada", link(60, 0, 0.0));
    table.run(2.0);
    let before = table.host.world().tick();
    table.suspended = true;
    table.run(3.0);
    table.suspended = false;
    table.run(0.1);
    assert!((6..=16).contains(&(table.host.world().tick() - before)));
    let skipped = |event: &HostEvent| matches!(event, HostEvent::FellBehind { skipped, .. } if skipped.as_secs() == 2);
    assert!(table.events.iter().any(skipped));

    table.run(1.5);
    assert!((1..=6).contains(&lead(&table, pilot)), "{}", lead(&table, pilot));
    assert_eq!(corrections_while_weaving(&mut table, pilot), 0);
}

#[test]
fn a_client_whose_clock_slept_resyncs() {
    for seconds in [0.05, 0.2, 1.0, 6.0] {
        let mut table = Table::new(rules(EMPTY), 9);
        let pilot = table.join("Ada", link(40, 0, 0.0));
        table.run(3.0);
        table.players[pilot].stalled = true;
        table.run(seconds);
        table.players[pilot].lose_time(seconds);
        table.players[pilot].stalled = false;
        table.run(2.0);
        assert_eq!(corrections_while_weaving(&mut table, pilot), 0, "after {seconds} s");
        assert!(table.true_ship(pilot).tally.shots > 15, "after {seconds} s");
    }
}
