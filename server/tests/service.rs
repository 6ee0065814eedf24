//! The real `ejecta-server`, as a host meets it: its output, its terminal, signals and files.
#![cfg(test)]
#![cfg(all(unix, feature = "full"))]

use std::io::{BufRead, BufReader, Write};
use std::net::UdpSocket;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};

use ejecta_system::replay_file;
use tempfile::tempdir;

/// A bot and no rocks: the round is won on its first tick.
const INSTANT_ROUND: &str = "--bots 1 --mode classic --set rocks.count=0";

fn command(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ejecta-server"));
    command.args(args.split_whitespace()).current_dir(folder).env("XDG_DATA_HOME", folder);
    command.env_remove("EJECTA_PASSWORD");
    command
}

/// The exit status, and all that it printed.
fn run(folder: &Path, args: &str) -> (Option<i32>, String) {
    let output = command(folder, args).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
    log: BufReader<ChildStderr>,
    fingerprint: String,
}

impl Server {
    fn start(folder: &Path, args: &str) -> Server {
        Server::of(command(folder, &format!("--bind 127.0.0.1:0 --data-dir data {args}")))
    }

    fn of(mut command: Command) -> Server {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let log = BufReader::new(child.stderr.take().unwrap());
        assert!(!line_with(&mut output, "listening on 127.0.0.1:").ends_with(":0"));
        let fingerprint = line_with(&mut output, "fingerprint ");
        Server { child, output, log, fingerprint }
    }

    fn stop(mut self, name: &str) -> Option<i32> {
        signal(&self.child, name);
        self.child.wait().unwrap().code()
    }
}

fn signal(child: &Child, name: &str) {
    let script = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn line_with(lines: &mut impl BufRead, part: &str) -> String {
    lines.lines().map(Result::unwrap).find(|line| line.contains(part)).expect(part)
}

#[test]
fn a_signal_finishes_the_replay_and_the_next_run_keeps_it_and_the_identity() {
    let folder = tempdir().unwrap();
    let fingerprints = ["INT", "TERM"].map(|signal| {
        let mut server =
            Server::start(folder.path(), &format!("{INSTANT_ROUND} --record game.ejr"));
        line_with(&mut server.log, "round finished");
        let fingerprint = server.fingerprint.clone();
        assert_eq!(server.stop(signal), Some(0));
        fingerprint
    });
    assert_eq!(fingerprints[0], fingerprints[1]);
    for name in ["game.ejr", "game.ejr.old"] {
        let replay = replay_file::open(&folder.path().join(name)).unwrap();
        assert!(replay.length() > 0 && !replay.is_cut());
    }
}

#[test]
fn a_run_in_which_nobody_played_leaves_the_last_replay_alone() {
    let folder = tempdir().unwrap();
    assert_eq!(run(folder.path(), "sim --bots 1 --ticks 60 --record game.ejr").0, Some(0));
    for _ in 0..2 {
        assert_eq!(Server::start(folder.path(), "--record game.ejr").stop("TERM"), Some(0));
    }
    assert_eq!(replay_file::open(&folder.path().join("game.ejr")).unwrap().length(), 60);
    assert!(!folder.path().join("game.ejr.old").exists());
}

#[test]
fn a_lock_that_another_program_holds_stops_neither_a_ban_nor_the_server() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "");
    let lock = std::fs::File::create(folder.path().join("data/bans.lock")).unwrap();
    lock.lock().unwrap();
    let admin = |line| run(folder.path(), &format!("admin --data-dir data {line}"));
    assert!(admin("ban 192.0.2.7").1.contains("another program holds"));
    assert_eq!((admin("status").0, admin("bans").1.trim()), (Some(0), "192.0.2.7"));
    assert_eq!(server.stop("TERM"), Some(0));
}

#[test]
fn a_pipe_in_the_place_of_a_kept_file_hangs_nothing() {
    for name in ["identity.json", "bans.json", "bans.lock", "scores.sqlite"] {
        let folder = tempdir().unwrap();
        let (server, path) =
            (Server::start(folder.path(), ""), folder.path().join("data").join(name));
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        std::fs::rename(pipe, path).unwrap();
        let said = ["ban 192.0.2.7", "mode classic", "backup copy"]
            .map(|line| run(folder.path(), &format!("admin --data-dir data {line}")).1);
        assert!(said.concat().contains("it is a pipe"), "{name}: {said:?}");
        assert_eq!(server.stop("TERM"), Some(0));
    }
}

#[test]
fn a_limit_on_the_size_of_files_is_as_a_full_disk() {
    let folder = tempdir().unwrap();
    let mut limited = Command::new("sh");
    let script =
        format!("ulimit -f 1; exec \"$0\" --bind 127.0.0.1:0 --data-dir . {INSTANT_ROUND}");
    limited.args(["-c", &script, env!("CARGO_BIN_EXE_ejecta-server")]).current_dir(&folder);
    let mut server = Server::of(limited);
    line_with(&mut server.log, "cannot keep high scores");
    assert_eq!(server.stop("TERM"), Some(0));
}

#[test]
fn a_closed_terminal_stops_a_server_gently_unless_it_runs_under_nohup() {
    let folder = tempdir().unwrap();
    for (disposition, stays) in [(libc::SIG_DFL, false), (libc::SIG_IGN, true)] {
        let mut command = command(folder.path(), "--bind 127.0.0.1:0 --data-dir data");
        #[expect(unsafe_code, reason = "the tests themselves may run under nohup")]
        // SAFETY: `signal` may be called between fork and exec, and installs no handler here.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGHUP, disposition);
                Ok(())
            });
        }
        let mut server = Server::of(command);
        signal(&server.child, "HUP");
        if stays {
            assert_eq!(run(folder.path(), "admin --data-dir data status").0, Some(0));
            signal(&server.child, "TERM");
        }
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_kill_loses_no_round_that_was_logged_as_finished() {
    let folder = tempdir().unwrap();
    for rounds in 1..=3 {
        let mut server = Server::start(folder.path(), INSTANT_ROUND);
        line_with(&mut server.log, "round finished");
        drop(server);
        let db = rusqlite::Connection::open(folder.path().join("data/scores.sqlite")).unwrap();
        assert_eq!(db.query_one("SELECT count(*) FROM scores", [], |row| row.get(0)), Ok(rounds));
    }
}

#[test]
fn the_terminal_takes_commands_and_so_does_another_shell_once_it_is_closed() {
    let folder = tempdir().unwrap();
    let mut server = Server::start(folder.path(), "--name Rubble");
    server.child.stdin.take().unwrap().write_all(b"\xff nonsense\r\nmode classic\r\n").unwrap();
    line_with(&mut server.output, "error: there is no command");
    line_with(&mut server.output, "a new round of classic");

    let admin = |line| run(folder.path(), &format!("admin --data-dir data {line}"));
    assert!(admin("status").1.starts_with("Rubble: classic"));
    assert_eq!([admin("bots 1").0, admin("kick Bob").0, admin("dance").0], [0, 1, 2].map(Some));
    assert!(admin("status --port 1").1.contains("put `--port` before the command"));
    assert_eq!(server.stop("KILL"), None);
    assert!(admin("status").1.contains("no such server"));
}

#[test]
fn a_server_that_cannot_start_says_why_in_one_line() {
    let (folder, taken) = (tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    std::fs::write(folder.path().join("bans.json"), "{").unwrap();
    std::fs::write(folder.path().join("bad.toml"), "\n[server]\nbot = 1").unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    let cases = [
        ("--bind 127.0.0.1:0 --data-dir data --record pipe".into(), 2, "it is a pipe"),
        (format!("--bind {} --data-dir data", taken.local_addr().unwrap()), 1, "already in use"),
        ("--bind 127.0.0.1:0 --data-dir .".into(), 2, "bans.json"),
        ("--bind 127.0.0.1:0 --data-dir data --record no/game.ejr".into(), 2, "no/game.ejr"),
        ("--bind 127.0.0.1:0 --data-dir data --record bad.toml".into(), 2, "something else"),
        ("--bind 127.0.0.1:0 --data-dir data --record data/bans.json".into(), 2, "of its own"),
        ("--bind 127.0.0.1:0 --data-dir data --record data".into(), 2, "directory"),
        ("admin --data-dir data backup data".into(), 1, "cannot make the folder data"),
        ("--bind 127.0.0.1:0 --config missing.toml".into(), 2, "missing.toml"),
        ("check-config bad.toml".into(), 2, "bad.toml: line 3: `server.bot`"),
    ];
    for (args, status, cause) in cases {
        let (code, text) = run(folder.path(), &args);
        assert!(
            code == Some(status) && text.contains(cause) && text.lines().count() == 1,
            "{text}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_runs_and_stops_though_its_output_is_full_or_blocked_and_its_replay_has_no_room() {
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;

    let (blocked, _unread) = UnixStream::pair().unwrap();
    blocked.set_nonblocking(true).unwrap();
    while (&blocked).write(&[0; 512]).is_ok() {}
    blocked.set_nonblocking(false).unwrap();
    let full = std::fs::File::create("/dev/full").unwrap();
    for output in [Stdio::from(full), Stdio::from(OwnedFd::from(blocked))] {
        let folder = tempdir().unwrap();
        let args = format!("--bind 127.0.0.1:0 --data-dir data --record /dev/full {INSTANT_ROUND}");
        let mut command = command(folder.path(), &args);
        let mut child = command.stdout(output).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        line_with(&mut log, "round finished");
        signal(&child, "TERM");
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = tempdir().unwrap();
    for args in ["default-config", "completions bash", "--help"] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = command(folder.path(), args).stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args}");
    }
}
