use super::*;

const SHORT: &str = "tournament --games 3 --seed 10 --ticks 300 --skill novice,ace";

#[test]
fn results_do_not_depend_on_the_number_of_cores() {
    let with = |jobs| output_of(&format!("{SHORT} --json --jobs {jobs}"));
    assert_eq!(with(1), with(3));
}

#[test]
#[cfg(unix)]
fn each_bot_plays_each_seed_of_each_scenario_and_any_game_can_be_rerun() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("a few.toml", 2), ("it's many.toml", 6)].map(|(name, rocks)| {
        std::fs::write(folder.path().join(name), format!("rocks.count = {rocks}")).unwrap();
        quoted(&folder.path().join(name))
    });
    let flags = format!("--mode classic --set laser.range=900 --frame-skip 20 {}", bot(SPINNER));
    let line = format!("{SHORT} --json {flags} --scenario {}", files.join(" "));
    let report = &json_lines(output_of(&line))[0];

    let games = report["games"].as_array().unwrap();
    assert_eq!((games.len(), report["standings"].as_array().unwrap().len()), (3 * 2 * 3, 3 * 3));
    for (game, seed) in games.iter().zip([10, 11, 12].into_iter().cycle()) {
        let rerun = game["rerun"].as_str().unwrap().strip_prefix("ejecta-server ").unwrap();
        let again = &json_lines(output_of(rerun))[0];
        assert_eq!(game["seed"], seed);
        assert_eq!([&again["digest"], &again["score"]], [&game["digest"], &game["score"]]);
    }
}

#[test]
fn the_table_and_the_csv_tell_what_the_json_does() {
    let report = &json_lines(output_of(&format!("{SHORT} --json")))[0];
    let leader = &report["standings"][0];
    let cell = |flags: &str, column: &str| {
        let text = output_of(&format!("{SHORT} --csv {flags}"));
        let mut csv = csv::Reader::from_reader(text.as_bytes());
        let at = csv.headers().unwrap().iter().position(|name| name == column).unwrap();
        csv.records().next().unwrap().unwrap()[at].to_owned()
    };
    assert_eq!(leader["accuracy"]["low"], cell("", "accuracy_low").parse::<f64>().unwrap());
    assert_eq!(report["games"][0]["digest"], cell("--each-game", "digest"));

    let table = output_of(SHORT);
    let row: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(leader["bot"], row[0]);
    assert_eq!(leader["score"]["mean"].as_f64().unwrap().round().to_string(), row[3]);
    assert!(table.contains(leader["rerun"].as_str().unwrap()), "{table}");
}

#[test]
#[cfg(unix)]
fn a_bot_that_fails_is_counted_and_one_that_cannot_start_calls_it_off() {
    let output = run(&format!("{SHORT} --json --exec false"));
    assert_eq!(output.status.code(), Some(1));
    let last = &json_lines(&output.stdout)[0]["standings"][2];
    assert_eq!((&last["bot"], &last["failures"]), (&"false".into(), &3.into()));

    let output = run(&format!("{SHORT} --exec ./missing"));
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(errors(&output).contains("./missing"), "{}", errors(&output));
}

#[test]
#[cfg(unix)]
fn the_name_of_a_scenario_cannot_drive_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("wipe\x1b[2J\u{9b}.toml");
    std::fs::write(&file, "").unwrap();
    for rows in ["", "--each-game", "--csv", "--csv --each-game", "--json"] {
        let table = output_of(&format!("{SHORT} {rows} --scenario {}", quoted(&file)));
        assert!(table.contains("wipe") && !table.contains(['\x1b', '\u{9b}']), "{table:?}");
    }
    let report = &json_lines(output_of(&format!("{SHORT} --json --scenario {}", quoted(&file))))[0];
    assert_eq!(report["games"][0]["scenario"], file.to_str().unwrap());

    std::fs::remove_file(&file).unwrap();
    let error = errors(&run(&format!("{SHORT} --scenario {}", quoted(&file))));
    assert!(error.contains("wipe") && !error.contains(['\x1b', '\u{9b}']), "{error:?}");
}

#[test]
#[cfg(unix)]
fn a_name_is_never_a_formula_in_csv() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text) in [("=1+1.sh", SPINNER), ("@a.toml", ""), ("+b.toml", "")] {
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let line =
        "tournament --games 1 --ticks 1 --exec 'sh =1+1.sh' --scenario @a.toml +b.toml --csv";
    for rows in ["", "--each-game"] {
        let output = command(&format!("{line} {rows}")).current_dir(&folder).output().unwrap();
        let csv = String::from_utf8(output.stdout).unwrap();
        assert!(csv.contains("\n'=1+1,'@a.toml,") && csv.contains("\n'=1+1,'+b.toml,"), "{csv}");
    }
}

#[test]
#[cfg(unix)]
fn a_warning_comes_once_for_all_of_a_bots_games_and_is_no_failure() {
    let chatty = r#"read -r h; while read -r o; do echo '{"note":1}'; echo '{"turn":1}'; done"#;
    let output = run(&format!("tournament --games 4 --ticks 20 {}", bot(chatty)));
    assert!(output.status.success());
    for cause in ["more than one line", "ignored: `note`"] {
        assert_eq!(errors(&output).matches(cause).count(), 1, "{}", errors(&output));
    }
}

#[test]
#[cfg(unix)]
fn a_tournament_that_is_called_off_keeps_the_games_before() {
    let output = run(&format!("{SHORT} --json {} --exec ./missing", bot(SPINNER)));
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(json_lines(&output.stdout)[0]["games"].as_array().unwrap().len(), 3);
}

#[test]
#[cfg(unix)]
fn programs_can_be_named_and_given_longer_to_start_than_to_move() {
    let late = bot("read -r h; read -r o; sleep 0.3; echo {}; sleep 600");
    let flags = "--games 1 --ticks 2 --json --bot-timeout 0.1 --startup-timeout 600 --name Ada";
    let game = &json_lines(run(&format!("tournament {flags} {late}")).stdout)[0]["games"][0];
    assert_eq!([&game["bot"], &game["failure"]], ["Ada", "timed out: a move took more than 0.1 s"]);
    assert!(game["rerun"].as_str().unwrap().contains("--startup-timeout 600"));
    assert_eq!(run("tournament --name Ada").status.code(), Some(2));
}
