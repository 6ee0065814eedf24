//! The real `ejecta-server` and `ejecta bot`, on loopback.

use std::net::UdpSocket;
use std::process::{Output, Stdio};

use ejecta_tests::processes::{Server, command, json_lines};

/// The command ended with `status` and one plain line that holds `words`.
fn assert_fails(output: &Output, status: i32, words: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{said}");
    assert!(said.contains(words) && said.lines().count() == 1, "{said}");
}

fn wait_for_players(server: &Server, count: f64) {
    for _ in 0..600 {
        if server.metric("ejecta_players") == count {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("{count} players never came");
}

#[test]
fn bots_join_a_server_play_and_report() {
    let server = Server::start(&["--bots", "1", "--seed", "1", "--set", "rocks.count=60"]);
    let output = server
        .bots(&["--count", "2", "--seconds", "3", "--name", "Ada", "--json"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let mut reports = json_lines(&output.stdout);
    reports.sort_by_key(|report| report["name"].to_string().len());
    assert_eq!(reports.iter().map(|report| &report["name"]).collect::<Vec<_>>(), ["Ada", "Ada 2"]);
    for report in &reports {
        assert!(
            report["snapshots"].as_u64() > Some(0) && report["score"].as_u64() > Some(0),
            "{report}"
        );
        assert!(
            report["corrections"].is_u64()
                && report["deaths"].is_u64()
                && report["rtt_ms"].is_f64()
        );
    }

    wait_for_players(&server, 0.0);
    assert!(
        server.metric("ejecta_ticks_total") > 0.0
            && server.metric("ejecta_tick_seconds_bucket{le=\"0.004\"}") > 0.0
    );
    assert!(
        server.get("/healthz").starts_with("HTTP/1.1 200")
            && server.get("/other").starts_with("HTTP/1.1 404")
    );
}

#[test]
fn a_full_server_and_a_wrong_password_are_named_and_the_others_play_on() {
    let server = Server::start(&["--max-players", "1", "--password", "sesame"]);
    let mut first = server.bots(&["--password", "sesame"]).stderr(Stdio::piped()).spawn().unwrap();
    wait_for_players(&server, 1.0);
    assert_fails(&server.bots(&["--password", "sesame"]).output().unwrap(), 1, "full");
    assert_fails(&server.bots(&["--password", "barley"]).output().unwrap(), 1, "wrong password");
    assert!(first.try_wait().unwrap().is_none());
    first.kill().unwrap();
    first.wait().unwrap();
}

#[test]
fn a_port_in_use_and_a_server_that_does_not_answer_are_named() {
    let (home, deaf) = (tempfile::tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = deaf.local_addr().unwrap().to_string();
    assert_fails(
        &command("ejecta-server", home.path()).args(["--bind", &address]).output().unwrap(),
        1,
        "already in use",
    );
    assert_fails(
        &command("ejecta", home.path()).args(["bot", &address]).output().unwrap(),
        1,
        "no answer from",
    );
}

#[test]
fn a_server_is_found_by_name_and_on_either_family() {
    let has_ipv6 = UdpSocket::bind("[::1]:0").is_ok();
    let cases = [("127.0.0.1:0", " localhost"), ("[::1]:0", "[::1]")];
    for (bind, host) in cases.into_iter().take(if has_ipv6 { 2 } else { 1 }) {
        let server = Server::start_at(bind, &[]);
        let address = format!("{host}:{} ", server.address.port());
        let output = command("ejecta", server.home.path())
            .args(["bot", &address, "--seconds", "0"])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn a_changed_certificate_stops_a_client_until_it_is_trusted() {
    let home = tempfile::tempdir().unwrap();
    let join = |server: &Server, extra: &[&str]| {
        command("ejecta", home.path())
            .args(["bot", &server.address.to_string(), "--seconds", "0"])
            .args(extra)
            .output()
            .unwrap()
    };
    let first = Server::start(&[]);
    assert!(join(&first, &[]).status.success());
    assert_fails(
        &join(&first, &["--fingerprint", &"ab".repeat(32)]),
        1,
        "not the one that was asked for",
    );
    let address = first.address.to_string();
    drop(first);

    let impostor = Server::start_at(&address, &[]);
    let refused = join(&impostor, &[]);
    assert_fails(&refused, 1, "--fingerprint");
    let said = String::from_utf8(refused.stderr).unwrap();
    assert!(
        join(&impostor, &["--fingerprint", said.split_whitespace().last().unwrap()])
            .status
            .success()
    );
    assert!(join(&impostor, &[]).status.success());
}

#[cfg(target_os = "linux")]
#[test]
fn with_a_home_that_takes_no_file_only_a_demanded_fingerprint_gets_a_client_in() {
    let server = Server::start(&[]);
    let homeless = |extra: &[&str]| {
        let mut bot = server.bots(&["--seconds", "0"]);
        bot.args(extra).env("XDG_DATA_HOME", "/dev/null").output().unwrap()
    };
    assert_fails(&homeless(&[]), 1, "known_hosts.json cannot be written");
    let identity =
        ejecta_server::net::Identity::load_or_create(&server.home.path().join("ejecta/server"))
            .unwrap();
    assert!(homeless(&["--fingerprint", &identity.fingerprint().to_string()]).status.success());
}

#[cfg(unix)]
#[test]
fn a_bot_in_another_program_flies_over_the_network_and_its_crash_is_named() {
    let server = Server::start(&["--mode", "sandbox", "--set", "rocks.count=100"]);
    let spinner =
        r#"sh -c 'read header; while read line; do echo "{\"turn\":1,\"fire\":true}"; done'"#;
    let output = server.bots(&["--exec", spinner, "--seconds", "3", "--json"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(json_lines(&output.stdout)[0]["score"].as_u64() > Some(0));

    let output = server
        .bots(&["--exec", "sh -c 'exit 3'", "--name", "Quitter", "--seconds", "1"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Quitter"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_game_says_so_before_it_opens_a_port() {
    let home = tempfile::tempdir().unwrap();
    for args in [&[][..], &["play"], &["host", "--bind", "127.0.0.1:0"]] {
        let output = command("ejecta", home.path()).args(args).output().unwrap();
        assert_fails(&output, 1, "`ejecta-server` and `ejecta bot`");
        assert!(output.stdout.is_empty());
    }
}

#[cfg(unix)]
#[test]
fn a_replay_behind_a_link_is_kept_and_an_admin_may_say_what_looks_like_a_flag() {
    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("link.ejr"), folder.path().join("real.ejr"));
    let earlier = ejecta_room::replay::signature();
    std::fs::write(&real, &earlier).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    let server = Server::start(&["--record", link.to_str().unwrap(), "--bots", "1"]);
    let kept = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        std::fs::read(folder.path().join("real.ejr.old")).ok()
    };
    assert!((0..1_200).find_map(kept) == Some(earlier) && link.is_symlink());

    let output = command("ejecta-server", server.home.path())
        .args(["admin", "say", "-hello"])
        .output()
        .unwrap();
    assert!(
        output.status.success() && !String::from_utf8_lossy(&output.stdout).contains("Usage"),
        "{output:?}"
    );
}
