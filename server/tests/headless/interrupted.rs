//! Signals, which the bots here send themselves so that each comes at a known tick.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use ejecta_system::replay_file;

use super::*;

const SIGNALS: [(&str, i32); 3] = [("HUP", 1), ("INT", 2), ("TERM", 15)];

/// A bot that runs `script` before it answers tick 9 of seed 2. `$PPID` is Ejecta.
fn bot_that(script: &str) -> String {
    bot(&format!(
        r#"read -r h; while read -r o; do
             case "$h$o" in *'"seed":2,'*'"tick":9,'*) {script};; esac; echo {{}}
           done"#
    ))
}

fn signalling(signal: &str) -> String {
    format!("--bot-timeout 600 {}", bot_that(&format!("kill -s {signal} $PPID; read -r o; exit")))
}

#[test]
fn a_signal_leaves_sims_trace_replay_and_summary_whole() {
    for (signal, number) in SIGNALS {
        let folder = tempfile::tempdir().unwrap();
        let replay = folder.path().join("replay");
        let flags = format!("--record {} {}", quoted(&replay), signalling(signal));
        let output = run(&format!("sim --seed 2 --trace - {flags}"));
        assert_eq!(output.status.signal(), Some(number), "{}", errors(&output));
        let [.., last, summary] = &json_lines(&output.stdout)[..] else { panic!("no trace") };
        assert_eq!([&last["tick"], &summary["ticks"]], [9, 9]);
        assert_eq!(replay_file::open(&replay).unwrap().length(), 9);
    }
}

#[test]
fn a_signal_leaves_the_games_that_had_ended() {
    let stopped = |signal, flags| {
        let output = run(&format!("tournament --jobs 1 --ticks 20 {flags} {}", signalling(signal)));
        assert!(errors(&output).contains("interrupted after 2 of 100"), "{}", errors(&output));
        (output.status.signal(), String::from_utf8(output.stdout).unwrap())
    };
    for ((signal, number), flags) in SIGNALS.into_iter().zip(["", "--each-game --csv", "--json"]) {
        let two = format!("tournament --games 2 --ticks 20 {flags} {}", signalling(signal));
        assert_eq!(stopped(signal, flags), (Some(number), output_of(&two)));
    }
}

#[test]
fn a_bot_is_not_blamed_for_a_suspension() {
    let pause = bot_that("sleep 0.1; kill -s STOP $PPID; sleep 2; kill -s CONT $PPID; sleep 0.1");
    output_of(&format!("tournament --seed 2 --games 1 --ticks 20 --bot-timeout 1.5 {pause}"));
}

#[test]
fn a_signal_ends_a_command_whose_output_nobody_reads() {
    let mut sim = command("sim --mode sandbox --set rocks.count=2000 --trace -");
    let mut sim = sim.stdout(Stdio::piped()).spawn().unwrap();
    // `wait` leaves this pipe open, and one tick's line is more than it holds.
    sim.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let kill = format!("kill {}", sim.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(sim.wait().unwrap().signal(), Some(15));
}

#[test]
fn a_huge_tournament_gives_rows_at_once_and_ends_when_its_reader_leaves() {
    for flags in ["--each-game", "--each-game --csv", "--json"] {
        let mut tournament = command(&format!("tournament --games 1000000 --ticks 60 {flags}"));
        let mut tournament = tournament.stdout(Stdio::piped()).spawn().unwrap();
        tournament.stdout.take().unwrap().read_exact(&mut [0; 1_000]).unwrap();
        assert!(tournament.wait().unwrap().success());
    }
}
