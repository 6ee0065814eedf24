use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use ejecta_config::{Config, ServerConfig};
use ejecta_room::{ClientId, Output};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason, Hello, ToServer};
use ejecta_shared::rules::Mode;
use ejecta_shared::transport::Packet;

use super::socket::AskError;
use super::{Command, Executor, HELP, ask_server};
use crate::host::{Host, HostEvent, HostOptions};
use crate::service::Background;
use crate::service::bans::Bans;

const NOW: Duration = Duration::ZERO;

struct Server {
    host: Host,
    bans: Bans,
}

impl Server {
    /// Client N comes from 192.0.2.N.
    fn with(names: &[&str]) -> Server {
        let host = Host::new(Default::default(), 1, HostOptions::default());
        let mut server = Server { host, bans: Bans::default() };
        (1..).zip(names).for_each(|(number, name)| server.join(number, name));
        server
    }

    fn join(&mut self, number: u8, name: &str) {
        self.join_in("main", number, name);
    }

    fn join_in(&mut self, room: &str, number: u8, name: &str) {
        self.host.handle_connect(NOW, ClientId(number.into()), IpAddr::from([192, 0, 2, number]));
        self.send(number, &ToServer::Room(room.into()));
        let hello = Hello { name: name.into(), key: [number; 16], ..Hello::default() };
        self.send(number, &ToServer::Hello(hello));
    }

    fn send(&mut self, number: u8, message: &ToServer) {
        let mut bytes = Vec::new();
        message.encode(&mut bytes);
        self.host.handle_packet(NOW, ClientId(number.into()), &Packet::Stream(bytes.into()));
    }

    fn order(&mut self, line: &str) -> Result<String, String> {
        let executor =
            Executor { host: &mut self.host, bans: &mut self.bans, now: NOW, room: None };
        let done = line.parse().and_then(|command| executor.execute(command));
        done.map(|done| done.text).map_err(|refusal| refusal.0)
    }

    fn dismissed(&mut self) -> Vec<(u64, DisconnectCode)> {
        let closed = |output| match output {
            Output::Close(id, DisconnectReason { code, .. }) => Some((id.0, code)),
            _ => None,
        };
        std::iter::from_fn(|| self.host.poll_output()).filter_map(closed).collect()
    }

    fn is_heard(&mut self, number: u8, text: &str) -> bool {
        self.send(number, &ToServer::Say(text.into()));
        let events: Vec<_> = std::iter::from_fn(|| self.host.poll_event(NOW)).collect();
        events.iter().any(|event| matches!(event, HostEvent::Chat { .. }))
    }
}

#[test]
fn every_line_of_the_help_is_a_command() {
    for line in HELP.lines() {
        let form = line
            .split("  ")
            .next()
            .unwrap()
            .replace("MODE", "Classic")
            .replace("COMMAND", "restart")
            .replace("bots N", "bots 2");
        assert!(form.parse::<Command>().is_ok(), "{form}");
    }
}

#[test]
fn a_wrong_command_is_refused_with_the_cause() {
    let mut server = Server::with(&["Ada"]);
    let cases = [
        ("kik Ada", "no command `kik`"),
        ("kick", "`kick NAME`"),
        ("kick Bob", "no player is called `Bob`"),
        ("bots 4000000000", "from 0 to 1024"),
        ("mode chess", "waves, classic, sandbox"),
        ("unban Ada", "not banned"),
    ];
    for (line, cause) in cases {
        assert!(server.order(line).unwrap_err().contains(cause), "{line}");
    }
}

#[test]
fn the_kicked_may_come_back_and_the_banned_may_not() {
    let mut server = Server::with(&["Red Five", "Bob", "192.0.2.9"]);
    server.order("KICK red five").unwrap();
    server.join(1, "Red Five");
    assert_eq!(server.order("ban bob").unwrap(), "banned 192.0.2.2 Bob");
    server.join(2, "Robert");
    server.order("ban 192.0.2.9").unwrap();
    assert_eq!(
        server.dismissed(),
        [(1, DisconnectCode::Kicked), (2, DisconnectCode::Banned), (2, DisconnectCode::Banned)]
    );

    server.order("unban Bob").unwrap();
    server.join(2, "Bob");
    assert_eq!((server.dismissed(), server.host.player_count()), (vec![], 3));
}

#[test]
fn the_muted_are_not_heard() {
    let mut server = Server::with(&["Ada"]);
    server.order("mute Ada").unwrap();
    assert!(!server.is_heard(1, "hello") && server.order("status").unwrap().contains("muted"));
    server.order("unmute Ada").unwrap();
    assert!(server.is_heard(1, "hello"));
}

#[test]
fn every_command_reaches_a_pilot_of_any_name_and_no_other() {
    let names = [
        "--port",
        "-h",
        "7",
        "::1",
        "\"Ada\"",
        "İΣß",
        " a  b ",
        "Zoe\u{308}",
        "さくら",
        "👩\u{200d}🚀",
        "Bot 1",
        "bystander",
        "\u{2800}",
    ];
    for wanted in names {
        let mut server = Server::with(&["Bystander"]);
        server.order("bots 1").unwrap();
        server.join(2, wanted);
        let name = server.host.players().last().unwrap().1.name().to_owned();
        server.order(&format!("mute {name}")).unwrap();
        assert!(!server.is_heard(2, "hello") && server.is_heard(1, "hello"), "{name}");
        server.order(&format!("kick {name}")).unwrap();
        assert_eq!(server.dismissed(), [(2, DisconnectCode::Kicked)]);
        let answer = server.order(&format!("ban {name}")).unwrap();
        assert!(answer.contains("192.0.2.2"), "{answer}");
        server.order(&format!("unban {name}")).unwrap();
        server.order(&format!("unmute {name}")).unwrap();
        server.join(2, wanted);
        assert!(server.is_heard(2, "hello"), "{name}");
    }
}

#[test]
fn one_who_has_left_or_taken_another_name_can_still_be_named() {
    let mut server = Server::with(&["Pest"]);
    server.order("kick Pest").unwrap();
    assert_eq!(server.order("kick Pest").unwrap_err(), "Pest has left already");
    server.order("mute pest").unwrap();
    server.join(1, "Angel");
    assert!(!server.is_heard(1, "hello"));
    server.join(2, "PEST");
    assert_eq!(server.order("ban Pest").unwrap(), "banned 192.0.2.1 Angel");
    assert_eq!(server.dismissed(), [(1, DisconnectCode::Kicked), (1, DisconnectCode::Banned)]);
}

#[test]
fn a_ban_goes_by_present_addresses_and_names_all_whom_it_hits() {
    let mut server = Server::with(&["Pest", "Sibling", "Late"]);
    let home = IpAddr::from([192, 0, 2, 9]);
    (1..=2).for_each(|id| server.host.handle_move(NOW, ClientId(id), home));
    assert!(server.order("status").unwrap().contains("192.0.2.9"));
    let answer = server.order("ban Pest").unwrap();
    assert_eq!(answer, "banned 192.0.2.9 Pest\ndropped at that address: Sibling");
    server.host.handle_move(NOW, ClientId(3), home);
    assert_eq!(server.dismissed(), [1, 2, 3].map(|id| (id, DisconnectCode::Banned)));
    server.order("unban Sibling").unwrap();
    assert_eq!(server.order("bans").unwrap(), "nobody is banned");
}

#[test]
fn the_servers_own_ships_are_not_called_missing() {
    let mut server = Server::with(&[]);
    server.order("bots 1").unwrap();
    assert!(server.order("kick bot 1").unwrap_err().contains("`bots N`"));
}

#[test]
fn a_command_in_chat_is_only_chat() {
    let mut server = Server::with(&["Ada", "Bob"]);
    assert!(server.is_heard(1, "kick Bob") && server.is_heard(2, "/kick Ada"));
    assert_eq!(server.host.player_count(), 2);
}

#[test]
fn bots_mode_and_restart_change_the_game() {
    let mut server = Server::with(&["Ada"]);
    server.order("bots 3").unwrap();
    server.order("mode classic").unwrap();
    assert_eq!(
        (server.host.world().ships().len(), server.host.world().rules().mode),
        (4, Mode::Classic)
    );
    assert!(server.host.step_if_due(NOW));
    server.order("restart").unwrap();
    assert_eq!(server.host.world().round().started.0, 1);
    for (mode, lunges) in [("hunt", true), ("waves", false)] {
        server.order(&format!("mode {mode}")).unwrap();
        assert_eq!(server.host.world().rules().pursuer.lunge, lunges);
    }
}

#[test]
fn a_command_is_for_the_main_room_unless_it_names_another() {
    let mut server = Server::with(&["Ada"]);
    for (room, number, name) in
        [("den", 2, "Ada"), ("den", 3, "Bob"), ("attic", 4, "Bob"), ("attic", 5, "Cy")]
    {
        server.join_in(room, number, name);
    }
    server.order("in DEN mode classic").unwrap();
    assert!(
        server
            .order("status")
            .unwrap()
            .starts_with("Ejecta: waves, normal, wave 1, open\nplayers: 1 of 16")
    );
    assert!(server.order("in den status").unwrap().starts_with("den: classic"));
    assert!(server.order("kick Bob").unwrap_err().contains("in den and in attic"));
    assert!(server.order("in den kick Cy").unwrap_err().contains("no player"));
    assert!(server.order("in cellar restart").unwrap_err().contains("no room is called `cellar`"));
    for line in ["kick Ada", "in attic kick Bob", "kick Cy", "close den"] {
        server.order(line).unwrap();
    }
    assert_eq!(server.dismissed(), [1, 4, 5, 2, 3].map(|id| (id, DisconnectCode::Kicked)));
    let rooms = server.order("rooms").unwrap();
    assert!(rooms.contains("attic") && rooms.contains("private") && !rooms.contains("den"));
}

#[test]
fn status_as_json_is_one_line_that_holds_every_room() {
    let mut server = Server::with(&["\"Ada\""]);
    server.join_in("den", 2, "Bob");
    server.order("bots 1").unwrap();
    let line = server.order("status --json").unwrap();
    let rooms = serde_json::from_str::<serde_json::Value>(&line).unwrap()["rooms"].take();
    let (ada, bot) = (&rooms[0]["players"][0], &rooms[0]["players"][1]);
    assert!(!line.contains('\n') && rooms[0]["name"] == "main" && rooms[0]["phase"] == "playing");
    assert!(ada["name"] == "\"Ada\"" && ada["address"] == "192.0.2.1" && ada["lives"] == 3);
    assert!(bot["transport"] == "local" && bot["address"].is_null());
    assert!(
        rooms[1]["name"] == "den" && rooms[1]["phase"] == "hangar" && rooms[1]["mode"] == "waves"
    );
}

fn serve(data_dir: &Path) -> Background {
    let (bind, data_dir) = ("127.0.0.1:0".parse().ok(), Some(data_dir.into()));
    let server = ServerConfig { bind, data_dir, ..ServerConfig::default() };
    Background::start(Config { server, ..Config::default() }).unwrap()
}

#[test]
fn another_shell_reaches_the_right_server_and_its_bans_outlast_it() {
    let folder = tempfile::tempdir().unwrap();
    let deep = if cfg!(target_os = "linux") { "deep".repeat(40) } else { String::new() };
    let data_dir = folder.path().join(deep);
    let (first, second) = (serve(&data_dir), serve(&data_dir));
    assert!(matches!(ask_server(&data_dir, None, "status"), Err(AskError::Several(_))));
    let port = Some(first.contact().address.port());
    assert_eq!(ask_server(&data_dir, port, "ban 192.0.2.7").unwrap(), "banned 192.0.2.7");
    assert!(matches!(ask_server(&data_dir, port, "kick Bob"), Err(AskError::Refused(_))));
    let is_shared = |_| {
        std::thread::sleep(Duration::from_millis(50));
        second.contact().console.ask("bans").unwrap().contains("192.0.2.7")
    };
    assert!((0..1_000).any(is_shared));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(data_dir.join("admin").metadata().unwrap().permissions().mode() & 0o077, 0);
    }

    drop((first, second));
    assert!(matches!(ask_server(&data_dir, None, "status"), Err(AskError::NoServer(_))));
    let _again = serve(&data_dir);
    assert_eq!(ask_server(&data_dir, None, "bans").unwrap().trim(), "192.0.2.7");
}
