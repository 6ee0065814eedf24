use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use ejecta_server::Sim;
use ejecta_server::pilot::{Briefing, Input, Observation, Pilot};
use serde_json::json;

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

#[test]
fn the_header_tells_a_bot_its_pace_and_the_physics() {
    let output =
        run(&format!("sim --ticks 0 --frame-skip 6 --bot-timeout 2 --trace - {}", bot("cat >&2")));
    let told = json_lines(errors(&output).strip_prefix("[sh] ").unwrap()).swap_remove(0);
    assert_eq!(told["frame_skip"], 6);
    assert_eq!(told["time_limits"], json!({"startup": 2.0, "move": 2.0, "bank": 0.0}));
    let physics = &told["physics"];
    assert_eq!([&physics["laser_recharge"], &physics["lunge"]["length"]], [0.25, 350.0]);
    assert_eq!(physics["hull"], json!([[16.0, 0.0], [-10.0, 10.0], [-10.0, -10.0]]));
    let mut traced = json_lines(&output.stdout).swap_remove(0);
    traced["you"] = 1.into();
    assert_eq!(traced, told);
}

#[test]
fn a_trace_holds_each_answer_beside_its_observation_and_a_wrong_shape_is_warned_of_once() {
    let counter = r#"read -r h; n=0; while read -r o; do n=$((n+1))
        echo '{"turn":'$n',"draw":[7,{"circle":[1,2],"radius":'$n'}]}'; done"#;
    let flags = format!("{} {}", bot(counter), bot(SPINNER));
    let output = run(&format!("sim --ticks 7 --frame-skip 3 --trace - {flags}"));
    assert!(output.status.success());
    assert_eq!(errors(&output).lines().count(), 1);
    assert!(errors(&output).contains("a `draw` of which"), "{}", errors(&output));
    let lines = json_lines(&output.stdout);
    let answered: Vec<_> = lines.iter().filter(|line| line["answers"].is_array()).collect();
    assert_eq!(answered.iter().map(|line| &line["tick"]).collect::<Vec<_>>(), [0, 3, 6]);
    let answers = json!([
        {"ship": 1, "thrust": 0.0, "turn": 2.0, "fire": false, "hyperspace": false,
         "draw": [{"circle": [1.0, 2.0], "radius": 2.0}]},
        {"ship": 2, "thrust": 0.0, "turn": 1.0, "fire": true, "hyperspace": false},
    ]);
    assert_eq!(answered[1]["answers"], answers);
}
