use std::io::Read;
use std::process::Stdio;

use ejecta_system::replay_file;

use super::*;

const GAME: &str = "sim --mode classic --seed 3 --bots 2 --ticks 400";

#[test]
fn the_same_arguments_give_the_same_bytes_and_another_seed_another_game() {
    let traced = format!("{GAME} --trace -");
    assert_eq!(output_of(&traced), output_of(&traced));
    assert!(output_of(&traced).ends_with(&output_of(GAME)), "tracing changes nothing");
    assert_ne!(output_of(GAME), output_of(&GAME.replace("--seed 3", "--seed 4")));
}

#[test]
fn a_run_with_no_ships_lasts_its_ticks() {
    let line = output_of("sim --mode sandbox");
    let start = r#"{"ticks":36000,"outcome":"open","score":0,"deaths":0,"smashes":0,"digest":""#;
    let digest = line.strip_prefix(start).unwrap().strip_suffix("\",\"ships\":[]}\n").unwrap();
    assert!(digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok(), "{digest}");
}

#[test]
fn the_summary_adds_up_the_events_and_the_run_ends_with_the_round() {
    let lines = json_lines(output_of(
        "sim --mode sandbox --trace - --set pursuer.planner=straight \
         --set 'place.ship=[{pos=[500,100],heading=90,hold=[\"fire\"],lives=1}]' \
         --set 'place.rock=[{pos=[300,100],radius=16},{pos=[500,300],radius=16}]' \
         --set 'place.pursuer=[{pos=[100,100]}]'",
    ));
    let [.., last, summary] = &lines[..] else { panic!("no trace") };
    assert_eq!(events(&lines).last().unwrap()["kind"], "end");
    assert_eq!((&summary["ticks"], &summary["outcome"]), (&last["tick"], &"lost".into()));
    assert_eq!([&summary["score"], &summary["deaths"], &summary["smashes"]], [100, 1, 1]);
}

#[test]
fn a_trace_has_every_tick_or_every_nth_and_each_with_an_event() {
    let all = json_lines(output_of(&format!("{GAME} --trace -")));
    let all = &all[1..all.len() - 1];
    assert!(all.iter().zip(0..).all(|(line, tick)| line["tick"] == tick) && all.len() == 401);

    let some = json_lines(output_of(&format!("{GAME} --trace - --trace-every 50")));
    let wanted = |line: &&Value| {
        line["tick"].as_u64().unwrap().is_multiple_of(50) || !line["events"][0].is_null()
    };
    assert!(some[1..some.len() - 1].iter().eq(all.iter().filter(wanted)));
    assert!((12..300).contains(&some.len()));
}

#[test]
fn a_trace_and_a_replay_go_to_their_files() {
    let folder = tempfile::tempdir().unwrap();
    let (trace, replay) = (folder.path().join("a trace"), folder.path().join("a replay"));
    let summary =
        output_of(&format!("{GAME} --trace {} --record {}", quoted(&trace), quoted(&replay)));
    let written = std::fs::read_to_string(trace).unwrap();
    assert_eq!(written + &summary, output_of(&format!("{GAME} --trace -")));
    assert_eq!(replay_file::open(&replay).unwrap().length(), 400);
}

#[test]
fn a_reader_that_leaves_is_no_failure() {
    let mut sim = command("sim --trace -");
    let mut sim = sim.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    sim.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = sim.wait_with_output().unwrap();
    assert_eq!((output.status.code(), errors(&output)), (Some(0), String::new()));
}

#[test]
fn a_replay_is_whole_though_the_reader_of_the_trace_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("replay");
    let mut sim = command(&format!("{GAME} --trace - --record {}", quoted(&replay)));
    let mut sim = sim.stdout(Stdio::piped()).spawn().unwrap();
    sim.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    assert!(sim.wait().unwrap().success());
    assert_eq!(replay_file::open(&replay).unwrap().length(), 400);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_under_one_output_does_not_cost_the_other() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("replay");
    let output = run(&format!("{GAME} --trace /dev/full --record {}", quoted(&replay)));
    assert!(output.status.code() == Some(1) && errors(&output).contains("/dev/full"));
    assert_eq!(output.stdout, output_of(GAME).as_bytes());
    assert_eq!(replay_file::open(&replay).unwrap().length(), 400);
}

#[test]
fn no_output_replaces_an_input_or_the_other_and_a_refusal_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["rules.toml", "bot.py", "old"].map(|name| folder.path().join(name));
    files.iter().for_each(|file| std::fs::write(file, "# kept").unwrap());
    std::fs::hard_link(&files[0], folder.path().join("link")).unwrap();
    for (flags, cause) in [
        ("--config rules.toml --trace ./rules.toml", "--config and --trace"),
        ("--config rules.toml --record link", "--config and --record"),
        ("--exec 'python3 bot.py' --trace bot.py", "--exec and --trace"),
        ("--trace old --record ./old", "--trace and --record"),
        ("--trace new --record ./new", "--trace and --record"),
        ("--trace old --record no/such/folder", "no/such/folder"),
    ] {
        let output = command(&format!("{GAME} {flags}")).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert!(errors(&output).contains(cause), "{flags}: {}", errors(&output));
        assert!(files.iter().all(|file| std::fs::read(file).unwrap() == b"# kept"), "{flags}");
        assert!(!folder.path().join("new").exists());
    }
}

#[test]
fn the_summary_does_not_write_over_a_trace_or_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out");
    let into_file = |flag| {
        let mut sim = command(&format!("{GAME} {flag} {}", quoted(&file)));
        sim.stdout(std::fs::File::create(&file).unwrap()).output().unwrap().status.code()
    };
    assert_eq!((into_file("--record"), into_file("--trace")), (Some(2), Some(0)));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), output_of(&format!("{GAME} --trace -")));
}

#[test]
fn a_bad_argument_is_named_with_status_2() {
    for (line, cause) in [
        ("sim --frame-skip 0", "--frame-skip"),
        ("sim --trace-every 0", "--trace-every"),
        ("sim --bots 99999", "--bots"),
        ("sim --bot-timeout 0", "--bot-timeout"),
        ("sim --exec ''", "no program"),
        ("sim --set rocks.cuont=3", "rocks.count"),
        ("sim --trace no/such/folder", "no/such/folder"),
        ("sim --record no/such/folder", "no/such/folder"),
        ("sim --record -", "standard output"),
        ("sim --trace no/such/file --record no/such/file", "the same file"),
        ("tournament --games 0", "--games"),
        ("tournament --json --csv", "--csv"),
        ("tournament --scenario missing.toml", "missing.toml"),
    ] {
        let output = run(line);
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(errors(&output).contains(cause), "{line}: {}", errors(&output));
    }
}
