//! The screen shows the present.

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Event;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_tests::feel::Feel;
use ejecta_tests::{Moment, Table, link, rules};

use crate::{EMPTY, bad_link, keys};

#[test]
fn a_key_moves_the_ship_on_the_next_frame() {
    let mut table = Table::new(rules(EMPTY), 1);
    let pilot = table.join("Ada", bad_link());
    table.run(3.0);
    let before = table.players[pilot].ship().clone();
    table.players[pilot].hold(keys(1.0, 1.0, false));
    table.run_frame(pilot);
    let after = table.players[pilot].ship();
    assert!(after.pos.y > before.pos.y && after.heading > before.heading);
    assert_eq!(table.true_ship(pilot).flight.pos, before.pos);
}

#[test]
fn the_laser_breaks_a_rock_on_the_next_frame_into_the_servers_own_pieces() {
    let mut table = Table::new(
        rules(&format!("{EMPTY}\n[[place.rock]]\npos = [800, 700]\nradius = 60\nspin = 20")),
        2,
    );
    let pilot = table.join("Ada", bad_link());
    table.run(3.0);
    table.players[pilot].hold(keys(0.0, 0.0, true));
    table.run_frame(pilot);
    table.players[pilot].hold(Controls::default());
    assert_eq!(table.host.world().field().rocks().len(), 1);

    let mut pieces = table.players[pilot].scene.world.rocks.clone();
    assert_eq!(pieces.len(), 2);
    table.watch(1.0, |table, moment| {
        let world = &table.players[pilot].scene.world;
        if moment == Moment::Frame(pilot) {
            assert!(
                !world
                    .events
                    .iter()
                    .any(|event| matches!(event, Event::Break { .. } | Event::Laser { .. }))
            );
            assert_eq!(world.rocks.len(), 2);
            for piece in &mut pieces {
                let now = world.rocks.iter().find(|rock| rock.seed == piece.seed).unwrap();
                assert!(now.pos.distance(piece.pos + piece.vel / 60.0) < 0.1);
                *piece = now.clone();
            }
        }
    });
    assert!(pieces.iter().all(|piece| table.host.world().field().index_of(piece.id).is_some()));
}

#[test]
fn a_break_that_the_server_never_made_is_taken_back() {
    let mut table =
        Table::new(rules(&format!("{EMPTY}\n[[place.rock]]\npos = [800, 700]\nradius = 60")), 3);
    let pilot = table.join("Ada", link(100, 0, 0.0));
    table.run(2.0);
    table.players[pilot].choked = true;
    table.players[pilot].hold(keys(0.0, 0.0, true));
    table.run_frame(pilot);
    table.players[pilot].hold(Controls::default());
    table.run(1.0);
    table.players[pilot].choked = false;
    table.run(0.5);
    assert_eq!(table.players[pilot].scene.world.rocks.len(), 1);
    assert_eq!(table.players[pilot].session.stats().breaks_taken_back, 1);
}

#[test]
fn a_correction_is_counted_and_eased_out() {
    let mut table = Table::new(rules(EMPTY), 4);
    let pilot = table.join("Ada", link(100, 0, 0.0));
    table.run(2.0);
    table.players[pilot].choked = true;
    table.players[pilot].hold(keys(1.0, 0.0, false));
    table.run(0.4);
    table.players[pilot].hold(Controls::default());
    table.players[pilot].choked = false;
    let mut drawn = table.players[pilot].ship().pos;
    let mut travelled_back = 0.0;
    table.watch(1.5, |table, _| {
        let pos = table.players[pilot].ship().pos;
        assert!(pos.distance(drawn) < 12.0);
        travelled_back += (drawn.y - pos.y).max(0.0);
        drawn = pos;
    });
    assert!(travelled_back > 20.0, "{travelled_back}");
    assert!(table.players[pilot].session.stats().corrections > 0);
}

#[test]
fn another_ship_crosses_a_corner_the_short_way() {
    let mut table =
        Table::new(rules(&format!("{EMPTY}\n[[place.ship]]\npos = [0, 0]\nvel = [640, 360]")), 5);
    let pilot = table.join("Ada", bad_link());
    table.run(2.0);
    let (torus, mut drawn) =
        (table.host.world().torus(), table.players[pilot].scene.world.ships[0].pos);
    table.watch(10.0, |table, moment| {
        if moment == Moment::Frame(pilot) {
            let pos = table.players[pilot].scene.world.ships[0].pos;
            assert!((11.0..13.5).contains(&torus.distance(drawn, pos)), "{drawn} to {pos}");
            drawn = pos;
        }
    });
}

#[test]
fn the_game_feels_local_on_a_bad_link() {
    let (mut four, mut lone) = (Feel::default(), Feel::default());
    four.measure(&[Skill::Novice; 4], bad_link(), 1, 240.0);
    lone.measure(&[Skill::Ace], bad_link(), 2, 180.0);
    assert!(four.corrections * 1_000 <= four.ticks, "{four:?}");
    assert!(four.deaths >= 5 && four.unfair_deaths <= 1, "{four:?}");
    assert!(four.ship_frames > 10_000 && four.ship_jumps == 0, "{four:?}");
    assert!(
        lone.predicted_breaks > 100 && lone.breaks_taken_back * 50 <= lone.predicted_breaks,
        "{lone:?}"
    );
}

#[test]
fn the_measures_of_feel_can_fail() {
    let mut feel = Feel::default();
    let mut table = Table::new(rules(""), 1);
    for skill in [Skill::Ace, Skill::Regular, Skill::Novice] {
        table.join_autopilot(skill, bad_link());
    }
    table.run(2.0);
    table.players.iter_mut().for_each(|player| player.set_link(link(600, 0, 92.0)));
    feel.watch(&mut table, 90.0);
    assert!(feel.corrections * 1_000 > feel.ticks && feel.unfair_deaths > 0, "{feel:?}");
    assert!(feel.ship_jumps > 0 && feel.breaks_taken_back > 0, "{feel:?}");
}
