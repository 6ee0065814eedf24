//! Samples of what a release has stored and sent. They are never rewritten: every later release must read them.

use std::path::{Path, PathBuf};

use ejecta::net::KnownHosts;
use ejecta_server::net::Identity;
use ejecta_session::Notice;
use ejecta_shared::protocol::Phase;
use ejecta_tests::fuzz::{replay_to_host, replay_to_session};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

#[test]
fn a_client_of_protocol_1_joins_and_flies() {
    let host = replay_to_host(&std::fs::read(fixture("protocol-1/to-server.bin")).unwrap());
    let player = host.members().next().unwrap();
    let ship = host.world().ship(player.ship.unwrap()).unwrap();
    assert_eq!((&*player.name, ship.controls.turn.hundredths()), ("Ada", 10));
    assert!(ship.flight.vel.y > 200.0 && ship.tally.shots > 0);
}

#[test]
fn a_server_of_protocol_1_is_understood_and_predicted_exactly() {
    let transcript = std::fs::read(fixture("protocol-1/to-client.bin")).unwrap();
    let (mut session, scene) = replay_to_session(&transcript).unwrap();
    let (server, stats) = (session.server().clone(), session.stats());
    assert_eq!(
        (&*server.greeting, server.high_scores[0].score, scene.rules.arena.width),
        ("Welcome", 12_340, 1_700)
    );
    assert!(
        session
            .take_notices()
            .contains(&Notice::Chat { from: Some("Ada".into()), text: "hello".into() })
    );
    assert!(
        stats.predicted_breaks > 0 && stats.breaks_taken_back + stats.corrections == 0,
        "{stats:?}"
    );
    let world = &scene.world;
    assert_eq!((world.ships.len(), world.saucers.len(), world.pursuers.len()), (2, 1, 1));
    assert!(world.rocks.iter().any(|rock| rock.outline().len() == 3) && !world.missiles.is_empty());
}

#[test]
fn a_leader_of_protocol_1_opens_a_room_and_plays_each_newer_mode_to_the_podium() {
    for mode in ["hunt", "campaign"] {
        let read = |end| std::fs::read(fixture(&format!("protocol-1-{mode}/{end}.bin"))).unwrap();
        let host = replay_to_host(&read("to-server"));
        let den = host.room(host.find_room(&"den".parse().unwrap()).unwrap());
        assert_eq!(den.phase(), Phase::Podium);

        let (session, _) = replay_to_session(&read("to-client")).unwrap();
        let (hangar, podium) = (&session.server().hangar, &session.server().podium);
        assert_eq!(hangar.as_ref().unwrap().next.mode, mode);
        assert!(podium.as_ref().unwrap().finishers.iter().any(|it| it.name == "Ada"));
    }
}

#[test]
fn an_identity_of_format_1_is_the_server_that_known_hosts_of_format_1_pinned() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(fixture("identity-1/identity.json"), folder.path().join("identity.json"))
        .unwrap();
    let identity = Identity::load_or_create(folder.path()).unwrap();
    let hosts = KnownHosts { path: fixture("known-hosts-1.json") };
    assert_eq!(hosts.pinned(&"localhost".parse().unwrap()).unwrap(), Some(identity.fingerprint()));
}

#[test]
fn damaged_or_later_known_hosts_are_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let hosts = KnownHosts { path: folder.path().join("known_hosts.json") };
    let fingerprint = Identity::generate().unwrap().fingerprint();
    for (contents, words) in
        [("{\"format\":1,\"hosts\":{", "is damaged"), ("{\"format\":2}", "later release")]
    {
        std::fs::write(&hosts.path, contents).unwrap();
        let error = hosts.pin(&"localhost".parse().unwrap(), fingerprint).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("known_hosts.json"), "{error}");
        assert_eq!(std::fs::read_to_string(&hosts.path).unwrap(), contents);
    }
}
