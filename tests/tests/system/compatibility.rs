//! A client of the first release on today's server, and what each end says that it can do.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::{ClientId, Output};
use ejecta_server::host::{Host, HostOptions};
use ejecta_shared::protocol::{Capabilities, DisconnectCode, ToClient, ToServer};
use ejecta_shared::rules::{Mode, Rules};
use ejecta_shared::state::Id;
use ejecta_shared::time::TICK;
use ejecta_shared::transport::Packet;
use ejecta_sim::world::World;
use ejecta_tests::{Table, rules};

use crate::perfect_link;
use crate::released_decoder::{self as released, bits};

const CLIENT: ClientId = ClientId(1);
/// Version 1, the name Ada, no password, not a spectator, and a key.
const HELLO: &[u8] = b"\x01\x17\x01\x03Ada\x00\x00sixteen byte key";

fn host_with(rules: Arc<Rules>, greeting: &[u8]) -> Host {
    let mut host = Host::new(rules, 3, HostOptions::default());
    host.main_room().set_bots(2);
    host.handle_connect(Duration::ZERO, CLIENT, Ipv4Addr::LOCALHOST.into());
    host.handle_packet(Duration::ZERO, CLIENT, &Packet::Stream(greeting.to_vec().into()));
    host
}

/// Acknowledges the snapshot of `tick`, and turns and fires for the ten ticks after it.
fn input(tick: u16) -> Packet {
    let ([a, b], [c, d]) = (tick.to_le_bytes(), (tick + 10).to_le_bytes());
    Packet::Datagram(vec![1, 11, 0, 1, a, b, 1, 0, c, d, 0, 100, 1 | 10 << 3].into())
}

fn assert_is_true(snapshot: &released::Snapshot, world: &World, you: Id) {
    let ship = world.ship(you).unwrap();
    let own = snapshot.own.unwrap();
    let pos = [0, 30].map(|first| f64::from(bits(&own, first, 30)) / (256.0 * 60.0));
    assert_eq!(u16::from_le_bytes(snapshot.header.tick), world.tick().0 as u16);
    assert_eq!(
        (pos, bits(&own, 112, 16)),
        (ship.flight.pos.to_array(), ship.flight.heading.steps().into())
    );
    assert_eq!(bits(&own, 183, 1) == 1, ship.alive);
    if let Some(progress) = &snapshot.progress {
        assert_eq!(
            (progress.rocks_left, progress.score, progress.lives),
            (world.rocks_left(), ship.tally.score, ship.tally.lives)
        );
    }
    for (id, wire) in &snapshot.rocks {
        let rock = &world.field().rocks()[world.field().index_of(Id(*id)).unwrap()];
        assert_eq!(
            wire.line.vel.map(|steps| f64::from(steps) / 256.0),
            rock.trajectory.vel.to_array()
        );
        assert_eq!(
            (u32::from_le_bytes(wire.seed), f64::from(wire.radius) / 256.0),
            (rock.shape.seed, rock.radius())
        );
    }
    assert!(
        snapshot.ships.iter().all(|(id, _)| world.ship(Id(*id)).is_some_and(|ship| ship.alive))
    );
    assert!(snapshot.saucers.iter().all(|(id, _)| world.saucers().iter().any(|it| it.id.0 == *id)));
    assert!(
        snapshot.missiles.iter().all(|(id, _)| world.missiles().iter().any(|it| it.id.0 == *id))
    );
    assert!(
        snapshot
            .pursuers
            .iter()
            .flatten()
            .all(|(id, _)| world.pursuers().iter().any(|it| it.id.0 == *id))
    );
}

#[test]
fn the_first_releases_decoder_reads_each_of_its_modes_as_it_is_meant() {
    let mut kinds = BTreeSet::new();
    for mode in ["waves", "classic", "sandbox"] {
        let config = format!(
            "mode = '{mode}'\narena.width = 1700\nrocks.count = 30\nsaucer.count = 1\npursuer.count = 1"
        );
        let mut host = host_with(rules(&config), HELLO);
        let you = host.members().next().unwrap().ship.unwrap();
        let (mut told_mode, mut told_shots) = (None, 0);
        for now in (0..1_200).map(|tick| TICK * tick) {
            // What was said on joining is of the world before the first step.
            if !now.is_zero() {
                host.step_if_due(now);
            }
            while let Some(output) = host.poll_output() {
                let world = host.world();
                match output {
                    Output::Send(_, Packet::Datagram(bytes)) => {
                        let snapshot = released::snapshot(&bytes).unwrap().unwrap();
                        assert_is_true(&snapshot, world, you);
                        kinds.extend(snapshot.events.iter().map(|(kind, _)| kind >> 2));
                        host.handle_packet(now, CLIENT, &input(world.tick().0 as u16));
                    }
                    Output::Send(_, Packet::Stream(bytes)) => {
                        for message in released::messages(&bytes).unwrap() {
                            match message {
                                released::ToClient::Rules(json) => told_mode = Some(json),
                                released::ToClient::Welcome(welcome) => {
                                    assert_eq!(welcome.ship, Some(you.0))
                                }
                                released::ToClient::Standings(standings) => {
                                    for told in standings {
                                        let truth = world.ship(Id(told.ship)).unwrap().tally;
                                        assert_eq!(
                                            [
                                                told.score,
                                                told.lives,
                                                told.deaths,
                                                told.shots,
                                                told.hits
                                            ],
                                            [
                                                truth.score,
                                                truth.lives,
                                                truth.deaths,
                                                truth.shots,
                                                truth.hits
                                            ]
                                        );
                                        told_shots += u32::from(told.ship == you.0) * told.shots;
                                    }
                                }
                                _ => {}
                            }
                        }
                    }
                    Output::Close(_, reason) => panic!("{reason}"),
                }
            }
        }
        assert!(told_mode.unwrap().contains(&format!("\"mode\":\"{mode}\"")) && told_shots > 0);
    }
    // A laser, a break, a shot, a death and a score.
    assert!(kinds.is_superset(&[0, 1, 2, 6, 9].into()), "{kinds:?}");
}

fn host_for_a_client_of(modes: &[&str], mode: Mode) -> Host {
    let mut greeting = Vec::new();
    ToServer::Capabilities(Capabilities(modes.iter().map(|&name| name.into()).collect()))
        .encode(&mut greeting);
    host_with(Arc::new(Rules { mode, ..Rules::default() }), &[&greeting, HELLO].concat())
}

#[test]
fn a_client_is_told_in_words_of_a_mode_that_it_cannot_show_and_is_shown_none_of_it() {
    let refused = host_for_a_client_of(&["waves", "yet to be invented"], Mode::Classic);
    let mut dropped = host_for_a_client_of(&["waves", "yet to be invented"], Mode::Waves);
    assert_eq!(dropped.player_count(), 1);
    while dropped.poll_output().is_some() {}
    dropped.main_room().restart_with(Duration::ZERO, rules("mode = 'classic'"));

    for mut host in [refused, dropped] {
        host.step_if_due(Duration::ZERO);
        let outputs: Vec<_> = std::iter::from_fn(|| host.poll_output()).collect();
        let [Output::Close(CLIENT, reason)] = &outputs[..] else { panic!("{outputs:?}") };
        assert!(
            reason.code == DisconnectCode::Version && reason.text.contains("classic"),
            "{reason}"
        );
    }
}

#[test]
fn a_client_shows_the_objective_that_it_is_told_and_not_that_of_the_mode() {
    let mut table = Table::new(rules("mode = 'classic'"), 1);
    table.join("Ada", perfect_link());
    table.run(0.2);
    assert_eq!(table.players[0].scene.objective.announcement, "CLEAR THE FIELD");

    let (mut objective, mut bytes) = (Mode::Waves.objective(), Vec::new());
    objective.heading = "\x1bSTORM {wave}".into();
    ToClient::Objective(objective).encode(&mut bytes);
    table.players[0].session.handle(Duration::ZERO, &Packet::Stream(bytes.into())).unwrap();
    table.run(0.1);
    let scene = &table.players[0].scene;
    assert_eq!(scene.fill_in(&scene.objective.heading), "STORM 1");
}
