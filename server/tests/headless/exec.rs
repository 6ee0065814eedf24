use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use ejecta_server::Sim;
use ejecta_server::pilot::{Briefing, Input, Observation, Pilot};

use super::*;

#[test]
fn a_bot_that_skips_frames_misses_no_event_and_sees_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let trace = json_lines(output_of(&format!(
        "sim --mode sandbox --set ship.lives=1 --set pursuer.count=1 --frame-skip 7 --trace - {}",
        bot(&format!("tee {} | ({SPINNER})", quoted(&log)))
    )));
    let heard = json_lines(std::fs::read(log).unwrap());
    let [header, asked @ .., last] = &heard[..] else { panic!("nothing heard") };
    assert_eq!((&header["rules"], &header["you"]), (&trace[0]["rules"], &1.into()));
    assert!(asked.iter().zip(0..).all(|(line, turn)| line["tick"] == turn * 7));
    assert_eq!(last["events"].as_array().unwrap().last().unwrap()["kind"], "end");
    assert_eq!(events(&heard), events(&trace));
}

#[test]
fn a_failed_bot_is_named_and_drifts_while_the_others_play_on() {
    let once = r#"read -r h; read -r o; echo '{"thrust":1}'; read -r o; echo why >&2; exit 7"#;
    let flags = format!("{} {} --exec ./missing", bot(once), bot(SPINNER));
    let output = run(&format!("sim --mode sandbox --ticks 30 --trace - {flags}"));
    assert_eq!(output.status.code(), Some(1));
    for told in ["[sh] why", "exit status: 7", "bot missing (./missing) could not be started"] {
        assert!(errors(&output).contains(told), "{}", errors(&output));
    }
    let lines = json_lines(&output.stdout);
    let (first, last) = (&lines[2]["ships"], &lines[31]["ships"]);
    assert!(first[0]["vel"][1].as_f64().unwrap() > 0.0 && first[0]["vel"] == last[0]["vel"]);
    assert_eq!(last[1]["heading"], 90.0 + 225.0 / 2.0);
    assert_eq!(lines[32]["ticks"], 30);
}

#[test]
fn a_hang_ends_at_the_time_limit() {
    let output = run("sim --ticks 5 --bot-timeout 0.1 --exec 'sleep 600'");
    assert_eq!(output.status.code(), Some(1));
    assert!(errors(&output).contains("no answer in 100ms"), "{}", errors(&output));
}

#[test]
fn no_grandchild_outlives_a_signal() {
    for signal in ["INT", "TERM", "KILL"] {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let script = format!("(echo up; sleep 30; echo survived) > {} & wait", quoted(&pipe));
        let mut sim = command(&format!("sim --bot-timeout 20 {}", bot(&script)));
        let mut sim = sim.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();

        let mut grandchild = BufReader::new(std::fs::File::open(pipe).unwrap());
        let mut said = String::new();
        grandchild.read_line(&mut said).unwrap();
        let kill = format!("kill -s {signal} {}", sim.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(!sim.wait().unwrap().success());
        grandchild.read_to_string(&mut said).unwrap();
        assert_eq!(said, "up\n", "{signal}");
    }
}

#[test]
fn a_rust_pilot_plays_the_game_that_a_program_does() {
    struct Spinner;
    impl Pilot for Spinner {
        fn fly(&mut self, _: &Briefing, _: &Observation) -> Input {
            Input::new(0.0, 1.0, true)
        }
    }
    let sim = Sim::new().set("rocks.count", 5).seed(9).ticks(120);
    let in_process = serde_json::to_string(&sim.run(&mut Spinner).unwrap()).unwrap();
    let line = format!("sim --set rocks.count=5 --seed 9 --ticks 120 {}", bot(SPINNER));
    assert_eq!(in_process, output_of(&line).split_once(r#","ships":"#).unwrap().0.to_owned() + "}");
}
