//! `hunt` over a link: a predicted pursuer, and players who idle, leave and come back.

use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::pilot::{Event, PursuerState, Side};
use ejecta_shared::protocol::hangar::{HangarRequest, NextMatch};
use ejecta_shared::protocol::{Capabilities, DisconnectCode};
use ejecta_shared::rules::Difficulty;
use ejecta_shared::state::ShipLink;
use ejecta_tests::{Moment, Table, link, rules};

use crate::{bad_link, keys};

/// One slow rock, so that nothing but the players decides anything.
const HUNT: &str = "mode = 'hunt'\ndifficulty = 'easy'\nrocks.count = 1";

fn table_of(names: &[&str]) -> Table {
    let mut table = Table::new(rules(HUNT), 1);
    for name in names {
        table.join_room("main", name, Capabilities::of_this_release());
    }
    table.run(6.0);
    table
}

#[test]
fn a_player_s_pursuer_and_its_lunge_answer_at_once_and_are_where_the_server_will_have_them() {
    let mut table = Table::new(rules(HUNT), 1);
    (0..2).for_each(|_| _ = table.join("Ada", bad_link()));
    table.run(5.0);
    let hunter = table.players.iter().position(|it| it.scene.own_side() == Some(Side::Pursuers));
    let (hunter, mut drawn, mut worst) = (hunter.unwrap(), Vec::new(), 0.0_f64);
    for (x, y) in [(1.0, 0.0), (0.0, -1.0), (-0.6, 0.6)] {
        table.players[hunter].hold(Controls { steer: [x, y].map(Axis::new), ..Controls::NONE });
        table.watch(0.5, |table, moment| {
            let (world, seen) = (table.host.world(), &table.players[hunter].scene.world);
            if moment == Moment::Frame(hunter) {
                drawn.push((seen.tick, seen.pursuers[0].pos));
            } else if let Some((_, pos)) = drawn.iter().find(|it| it.0 == world.tick().0) {
                let truth = world.pursuers()[0].motion;
                // A frame lies up to a tick before the one that it is named for.
                worst =
                    worst.max(world.torus().distance(*pos, truth.pos) - truth.stride().length());
            }
        });
    }
    assert!(worst < 1.0 && table.host.world().pursuers()[0].motion.vel.y > -100.0, "{worst}");

    table.players[hunter].hold(keys(0.0, 0.0, true));
    table.run_frame(hunter);
    let scene = &table.players[hunter].scene;
    assert_eq!(scene.own_pursuer().unwrap().state, PursuerState::Winding);
    assert!(scene.world.events.iter().any(|event| matches!(event, Event::Lunge { .. })));
    assert_eq!(table.host.world().pursuers()[0].lunge.state, PursuerState::Hunting);

    let mut warned_for = 0;
    table.watch(1.2, |table, moment| {
        let seen = &table.players[1 - hunter].scene.world.pursuers[0];
        warned_for +=
            u32::from(moment == Moment::Frame(1 - hunter) && seen.state == PursuerState::Winding);
    });
    assert!(warned_for >= 29, "the other saw the warning for {warned_for} frames");
}

#[test]
fn a_long_delay_is_allowed_for_only_up_to_the_cap() {
    let mut table = Table::new(rules(crate::EMPTY), 1);
    let [near, far] = [20, 900].map(|delay| table.join("Ada", link(delay, 0, 0.0)));
    table.run(5.0);
    assert!(table.true_ship(near).link.lag_ticks < 14);
    assert_eq!(table.true_ship(far).link.lag_ticks, ShipLink::MAX_LAG_TICKS);
}

#[test]
fn an_autopilot_flies_for_an_idle_player_and_scores_nothing_until_they_touch_a_key() {
    let mut table = table_of(&["Ada", "Bo"]);
    assert!(!table.true_ship(1).is_unattended);
    table.run(10.0);
    assert!(table.true_ship(0).is_unattended && table.true_ship(1).tally.hits > 0);
    // The ten seconds before it took over are paid when the run ends.
    assert_eq!(table.true_ship(1).tally.score, 0);
    table.players[1].hold(keys(0.0, 0.0, true));
    table.run(0.3);
    assert!(!table.true_ship(1).is_unattended);
}

#[test]
fn the_last_pilot_s_leaving_ends_nothing_and_they_come_back_to_the_same_ship() {
    let mut table = table_of(&["Ada", "Bo"]);
    let ship = table.players[1].ship_id();
    table.leave(1);
    table.run(1.0);
    assert_eq!(table.host.world().round().contest.as_ref().unwrap().winner(), None);
    let back = table.join_room("main", "Bo", Capabilities::of_this_release());
    table.run(0.5);
    assert_eq!(table.players[back].ship_id(), ship);
    assert!(&*table.true_ship(back).name == "Bo" && !table.true_ship(back).is_unattended);
    assert_eq!(table.host.world().ships().len(), 2);
}

#[test]
fn a_latecomer_watches_and_a_released_client_is_told_why_it_cannot() {
    let mut table = table_of(&["Ada", "Bo"]);
    let late = table.join_room("main", "Cy", Capabilities::of_this_release());
    let old = table.join_room("main", "Old", Capabilities::default());
    table.run(1.0);
    let scene = &table.players[late].scene;
    assert!(scene.is_out(scene.own_pilot().unwrap()) && scene.world.clock.is_some());
    assert_eq!(table.players[old].disconnected.as_ref().unwrap().code, DisconnectCode::Version);
}

#[test]
fn in_a_hangar_bots_fill_a_hunt_to_four_seats_unless_told_not_to() {
    let mut table = Table::new(rules(""), 1);
    let choose = |table: &mut Table, mode: &str, bots| {
        let next = NextMatch {
            mode: mode.to_owned(),
            difficulty: Difficulty::Normal,
            bots,
            first_wave: 0,
        };
        table.players[0].session.request(HangarRequest::Choose(next));
    };
    let bots = |table: &mut Table| {
        table.run(0.6);
        table.players[0].session.server().hangar.as_ref().unwrap().next.bots.unwrap()
    };
    table.join_room("den", "Ada", Capabilities::of_this_release());
    assert_eq!(bots(&mut table), 0);
    choose(&mut table, "hunt", None);
    assert_eq!(bots(&mut table), 3);
    table.join_room("den", "Bo", Capabilities::of_this_release());
    assert_eq!(bots(&mut table), 2);
    choose(&mut table, "waves", None);
    choose(&mut table, "classic", None);
    assert_eq!(bots(&mut table), 0);
    choose(&mut table, "hunt", None);
    assert_eq!(bots(&mut table), 2);
    choose(&mut table, "hunt", Some(0));
    assert_eq!(bots(&mut table), 0);
}

#[test]
fn visitors_who_leave_while_a_match_gathers_leave_no_stand_ins() {
    let mut table = table_of(&["Ada"]);
    for _ in 0..3 {
        let visitor = table.join_room("main", "Bo", Capabilities::of_this_release());
        table.run(0.3);
        assert_eq!(table.host.world().ships().len(), 2);
        table.leave(visitor);
        table.run(0.3);
    }
    assert_eq!(table.host.world().ships().len(), 1);
    assert_eq!(table.players[0].session.stats().deaths, u64::from(table.true_ship(0).tally.deaths));
}
