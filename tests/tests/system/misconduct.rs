//! A client that cheats or floods gains nothing, and the others play on.

use ejecta_room::ClientId;
use ejecta_server::host::HostEvent;
use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::protocol::{
    AckLog, DisconnectCode, InputPacket, MAX_INPUTS_PER_PACKET, ShortTick,
};
use ejecta_shared::time::Tick;
use ejecta_tests::{Moment, Table, rules};

use crate::{EMPTY, keys, perfect_link};

fn table_of_two() -> (Table, ClientId) {
    let mut table = Table::new(rules(EMPTY), 1);
    table.join("Honest", perfect_link());
    table.join("Rogue", perfect_link());
    table.run(1.0);
    table.players[1].stalled = true;
    let rogue = table.players[1].id;
    (table, rogue)
}

fn inputs(newest: Tick, controls: Controls, acked: Option<Tick>) -> Vec<u8> {
    let (mut acks, mut bytes) = (AckLog::default(), Vec::new());
    acked.into_iter().for_each(|tick| acks.insert(tick));
    let controls = [controls; MAX_INPUTS_PER_PACKET].into();
    InputPacket { sequence: 0, acks: acks.to_wire(), newest: ShortTick::of(newest), controls }
        .encode(&mut bytes);
    bytes
}

fn assert_only_the_rogue_was_dropped(mut table: Table, code: DisconnectCode, why: &str) {
    table.run(0.5);
    let reason = table.players[1].disconnected.as_ref().unwrap();
    assert!(reason.code == code && reason.text.contains(why), "{reason:?}");
    assert!(table.players[0].disconnected.is_none());
    assert_eq!(table.players[0].scene.roster.len(), 1);
}

#[test]
fn sending_more_and_lying_about_ticks_gains_no_speed_and_no_shots() {
    let (mut table, rogue) = table_of_two();
    let greedy = Controls {
        thrust: Axis::from_hundredths(i8::MAX),
        invincible: true,
        ..keys(0.0, 0.0, true)
    };
    table.watch(1.0, |table, moment| {
        let now = table.host.world().tick();
        for lie in [-40, -3, 20, 90, 30_000].into_iter().filter(|_| moment == Moment::Tick) {
            table.send_datagram(
                rogue,
                &inputs(Tick(now.0.saturating_add_signed(lie)), greedy, Some(now)),
            );
        }
    });
    let ship = table.true_ship(1);
    assert!((380.0..=400.1).contains(&ship.flight.vel.length()), "{}", ship.flight.vel);
    assert_eq!((ship.tally.shots, ship.invincible), (4, false));
}

#[test]
fn a_flood_of_datagrams_is_dropped() {
    let (mut table, rogue) = table_of_two();
    let packet = inputs(table.host.world().tick(), Controls::default(), None);
    (0..1_000).for_each(|_| table.send_datagram(rogue, &packet));
    assert_only_the_rogue_was_dropped(table, DisconnectCode::Misbehaved, "too many datagrams");
}

#[test]
fn a_flood_of_messages_is_dropped_though_their_tag_is_unknown() {
    let (mut table, rogue) = table_of_two();
    table.send_on_stream(rogue, &[200, 0].repeat(500));
    assert_only_the_rogue_was_dropped(table, DisconnectCode::Misbehaved, "too many messages");
}

#[test]
fn a_message_that_is_too_long_or_does_not_decode_is_named() {
    let claims_a_terabyte = [2, 9, 253, 0, 0, 0, 0, 0, 1, 0, 0];
    for (bytes, why) in
        [(&[2, 252, 0, 0, 0, 64][..], "over the limit"), (&claims_a_terabyte, "does not decode")]
    {
        let (mut table, rogue) = table_of_two();
        table.send_on_stream(rogue, bytes);
        assert_only_the_rogue_was_dropped(table, DisconnectCode::Misbehaved, why);
    }
}

#[test]
fn a_client_that_sends_and_never_reads_is_dropped() {
    let (mut table, rogue) = table_of_two();
    table.watch(9.0, |table, moment| {
        if moment == Moment::Tick {
            table.send_datagram(
                rogue,
                &inputs(table.host.world().tick() + 2, keys(1.0, 0.0, false), None),
            );
        }
    });
    assert_only_the_rogue_was_dropped(table, DisconnectCode::Silent, "nothing was heard");
}

#[test]
fn a_client_whose_acknowledgements_are_too_old_to_settle_anything_is_dropped() {
    let (mut table, rogue) = table_of_two();
    table.watch(12.0, |table, moment| {
        let now = table.host.world().tick();
        if moment == Moment::Tick {
            let stale = Tick(now.0.saturating_sub(150));
            table.send_datagram(rogue, &inputs(now + 2, Controls::default(), Some(stale)));
        }
    });
    assert_only_the_rogue_was_dropped(table, DisconnectCode::Silent, "nothing was heard");
}

#[test]
fn a_connection_that_never_says_hello_is_dropped() {
    let mut table = Table::new(rules(EMPTY), 2);
    table.connect();
    table.run(6.0);
    assert!(matches!(table.events[..], [HostEvent::Refused { .. }]));
    assert_eq!(table.host.next_step_at(), None, "an empty host sleeps");
}
