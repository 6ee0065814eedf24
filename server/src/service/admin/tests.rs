use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use ejecta_shared::protocol::{Farewell, Hello, Reason, ToServer};
use ejecta_shared::rules::Mode;

use super::socket::AskError;
use super::{Command, Executor, HELP, ask_server};
use crate::config::{Config, ServerConfig};
use crate::host::{ClientId, Host, HostEvent, HostOptions, Output};
use crate::service::Background;
use crate::service::bans::Bans;

const NOW: Duration = Duration::ZERO;

struct Room {
    host: Host,
    bans: Bans,
}

impl Room {
    /// Client N comes from 192.0.2.N.
    fn with(names: &[&str]) -> Room {
        let host = Host::new(Default::default(), 1, HostOptions::default());
        let mut room = Room { host, bans: Bans::default() };
        (1..).zip(names).for_each(|(number, name)| room.join(number, name));
        room
    }

    fn join(&mut self, number: u8, name: &str) {
        self.host.handle_connect(NOW, ClientId(number.into()), IpAddr::from([192, 0, 2, number]));
        let hello = Hello { name: name.into(), key: [number; 16], ..Hello::default() };
        self.send(number, &ToServer::Hello(hello));
    }

    fn send(&mut self, number: u8, message: &ToServer) {
        let mut bytes = Vec::new();
        message.encode(&mut bytes);
        self.host.handle_stream(NOW, ClientId(number.into()), &bytes);
    }

    fn order(&mut self, line: &str) -> Result<String, String> {
        let executor = Executor { host: &mut self.host, bans: &mut self.bans, now: NOW };
        let done = line.parse().and_then(|command| executor.execute(command));
        done.map(|done| done.text).map_err(|refusal| refusal.0)
    }

    fn dismissed(&mut self) -> Vec<(u64, Reason)> {
        let closed = |output| match output {
            Output::Close(id, Farewell { reason, .. }) => Some((id.0, reason)),
            _ => None,
        };
        std::iter::from_fn(|| self.host.poll_output()).filter_map(closed).collect()
    }

    fn is_heard(&mut self, number: u8, text: &str) -> bool {
        self.send(number, &ToServer::Say(text.into()));
        let events: Vec<_> = std::iter::from_fn(|| self.host.poll_event()).collect();
        events.iter().any(|event| matches!(event, HostEvent::Chat { .. }))
    }
}

#[test]
fn every_line_of_the_help_is_a_command() {
    for line in HELP.lines() {
        let form =
            line.split("  ").next().unwrap().replace("MODE", "Classic").replace("bots N", "bots 2");
        assert!(form.parse::<Command>().is_ok(), "{form}");
    }
}

#[test]
fn a_wrong_command_is_refused_with_the_cause() {
    let mut room = Room::with(&["Ada"]);
    let cases = [
        ("kik Ada", "no command `kik`"),
        ("kick", "`kick NAME`"),
        ("kick Bob", "no player is called `Bob`"),
        ("bots 4000000000", "from 0 to 1024"),
        ("mode chess", "waves, classic, sandbox"),
        ("unban Ada", "not banned"),
    ];
    for (line, cause) in cases {
        assert!(room.order(line).unwrap_err().contains(cause), "{line}");
    }
}

#[test]
fn the_kicked_may_come_back_and_the_banned_may_not() {
    let mut room = Room::with(&["Red Five", "Bob", "192.0.2.9"]);
    room.order("KICK red five").unwrap();
    room.join(1, "Red Five");
    assert_eq!(room.order("ban bob").unwrap(), "banned 192.0.2.2 Bob");
    room.join(2, "Robert");
    room.order("ban 192.0.2.9").unwrap();
    assert_eq!(room.dismissed(), [(1, Reason::Kicked), (2, Reason::Banned), (2, Reason::Banned)]);

    room.order("unban Bob").unwrap();
    room.join(2, "Bob");
    assert_eq!((room.dismissed(), room.host.player_count()), (vec![], 3));
}

#[test]
fn the_muted_are_not_heard() {
    let mut room = Room::with(&["Ada"]);
    room.order("mute Ada").unwrap();
    assert!(!room.is_heard(1, "hello") && room.order("status").unwrap().contains("muted"));
    room.order("unmute Ada").unwrap();
    assert!(room.is_heard(1, "hello"));
}

#[test]
fn a_command_in_chat_is_only_chat() {
    let mut room = Room::with(&["Ada", "Bob"]);
    assert!(room.is_heard(1, "kick Bob") && room.is_heard(2, "/kick Ada"));
    assert_eq!(room.host.player_count(), 2);
}

#[test]
fn bots_mode_and_restart_change_the_game() {
    let mut room = Room::with(&["Ada"]);
    room.order("bots 3").unwrap();
    room.order("mode classic").unwrap();
    assert_eq!(
        (room.host.world().ships().len(), room.host.world().rules().mode),
        (4, Mode::Classic)
    );
    assert!(room.host.step_if_due(NOW));
    room.order("restart").unwrap();
    assert_eq!(room.host.world().round().started.0, 1);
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
    assert_eq!(second.contact().console.ask("bans").unwrap(), "nobody is banned");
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
