//! Leagues of bots written for `sh`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use serde_json::json;

use super::*;

/// No test should fail because the machine is busy.
const PATIENT: &str = "startup = 600\nmove = 600\n";
const SKILLS: &str =
    "[[entry]]\nname = 'ace'\nskill = 'ace'\n[[entry]]\nname = 'novice'\nskill = 'novice'\n";

struct League {
    folder: tempfile::TempDir,
}

impl League {
    fn new(roster: &str, bots: &[(&str, &str)]) -> League {
        let league = League { folder: tempfile::tempdir().unwrap() };
        league.write("roster.toml", roster);
        bots.iter().for_each(|(name, script)| league.enter(name, script));
        league
    }

    fn enter(&self, name: &str, script: &str) {
        let dir = format!("entries/{}", name.replace('/', ""));
        self.write(&format!("{dir}/bot.sh"), script);
        let entry = format!("\n[[entry]]\nname = {name:?}\ncommand = 'sh bot.sh'\ndir = {dir:?}\n");
        self.write("roster.toml", &(self.read("roster.toml") + &entry));
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    fn run(&self, flags: &str) -> Output {
        command(&format!("league --out out {flags}")).current_dir(&self.folder).output().unwrap()
    }

    /// Gives all its games so far.
    #[track_caller]
    fn hold(&self, flags: &str) -> Vec<Value> {
        let output = self.run(&format!("roster.toml {flags}"));
        assert!(output.status.success(), "{}", errors(&output));
        json_lines(self.read("out/games.jsonl"))
    }

    #[track_caller]
    fn refuses(&self, flags: &str, cause: &str) {
        let output = self.run(flags);
        assert!(
            output.status.code() == Some(2) && errors(&output).contains(cause),
            "{}",
            errors(&output)
        );
    }

    fn standing(&self, name: &str) -> Value {
        let all = &json_lines(self.read("out/standings.json"))[0]["standings"];
        all.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
    }

    /// What a bot printed in a game, as JSON.
    fn log(&self, game: &str, name: &str) -> Vec<Value> {
        json_lines(
            self.read(&format!("out/logs/{game}.{name}.txt")).replace(&format!("[{name}] "), ""),
        )
    }
}

fn part_of<'a>(game: &'a Value, name: &str) -> Option<&'a Value> {
    game["entries"].as_array().unwrap().iter().find(|entry| entry["name"] == name)
}

/// It prints its header and its first observation.
const TELLER: &str = r#"read -r h; read -r o; echo "$h" >&2
    echo "$o" | sed 's/.*"rocks":\[{\([^}]*\)}.*/{\1}/' >&2; echo {}; while read -r o; do echo {}; done"#;

#[test]
fn a_bot_is_told_its_limits_and_a_seed_that_is_not_the_games() {
    let league = League::new("startup = 70\nmove = 60\nbank = 3", &[("a", TELLER), ("b", TELLER)]);
    league.hold("--games 2 --ticks 12");
    let [header, rock] = &league.log("1-a-b", "a")[..] else { panic!("not two lines") };
    assert_eq!(header["time_limits"], json!({"startup": 70.0, "move": 60.0, "bank": 3.0}));
    assert_eq!((&header["frame_skip"], &header["rules"]["mode"]), (&json!(6), &json!("hunt")));

    let truth = json_lines(league.run("--rerun 1-a-b --trace -").stdout);
    assert_eq!(&truth[1]["rocks"][0], rock);
    for seed in [&header["seed"], &truth[0]["seed"]] {
        let guess =
            output_of(&format!("sim --mode hunt --bots 2 --ticks 1 --trace - --seed {seed}"));
        assert_ne!(json_lines(guess)[1]["rocks"][0]["pos"], rock["pos"]);
    }
    assert_ne!(header["seed"], truth[0]["seed"]);
    assert_ne!(league.log("2-b-a", "a")[1]["pos"], rock["pos"]);

    fs::remove_dir_all(league.folder.path().join("out")).unwrap();
    league.hold("--games 1 --ticks 12");
    assert_ne!(league.log("1-a-b", "a")[1]["pos"], rock["pos"]);
}

#[test]
fn in_other_modes_all_fly_the_same_fields_alone() {
    let league = League::new(&format!("{PATIENT}{SKILLS}"), &[("a", TELLER), ("b", TELLER)]);
    assert_eq!(league.hold("--mode classic --games 2 --ticks 300").len(), 8);
    let field = |game, name| league.log(game, name)[1].clone();
    assert!(field("1-a", "a") == field("1-b", "b") && field("1-a", "a") != field("2-a", "a"));
    assert!(league.standing("ace")["rank"].as_u64() < league.standing("a")["rank"].as_u64());
    assert_eq!(league.standing("a")["rating"], league.standing("b")["rating"]);
}

#[test]
fn a_random_bots_game_is_played_again_exactly_without_the_bot() {
    let random = r#"read -r h; n=$$; while read -r o; do n=$(( (n * 75 + 74) % 65537 ))
        echo "{\"turn\":0.$n,\"thrust\":0.$((n % 7)),\"fire\":true,\"steer\":[-0.$n,0.9]}"; done"#;
    let league = League::new(&format!("{PATIENT}{SKILLS}"), &[("dice", random)]);
    let games = league.hold("--games 2 --ticks 600");
    fs::remove_dir_all(league.folder.path().join("entries")).unwrap();
    for game in &games {
        let output = league.run(&format!("--rerun {}", game["id"]));
        assert!(output.status.success(), "{}", errors(&output));
        assert_eq!(json_lines(output.stdout)[0]["digest"], game["digest"]);
    }
    let replay = league.folder.path().join("out/replays/1-ace-dice.ejr");
    assert_eq!(ejecta_system::replay_file::open(&replay).unwrap().length(), 600);

    league.write("out/answers/1-ace-dice.jsonl", "{\"format\":1}\n");
    assert_eq!(league.run("--rerun 1-ace-dice").status.code(), Some(1));
    league.refuses("--rerun 7-nobody", "no game `7-nobody`");
}

#[test]
fn an_entry_that_fails_forfeits_with_the_cause_and_the_league_goes_on() {
    let bots = [
        ("crash", "read -r h; echo oops >&2; exit 3"),
        ("babble", "echo hello"),
        ("spin", SPINNER),
    ];
    let league =
        League::new(&format!("{PATIENT}[[entry]]\nname = 'gone'\ncommand = './gone'"), &bots);
    let games = league.hold("--games 1 --ticks 60");
    for (name, cause) in [("crash", "status: 3"), ("babble", "`hello`"), ("gone", "not be started")]
    {
        for part in games.iter().filter_map(|game| part_of(game, name)) {
            assert!(part["forfeit"].as_str().unwrap().contains(cause), "{part}");
        }
        assert_eq!(league.standing(name)["forfeits"], 3);
    }
    assert!(
        games.iter().all(|game| game["winner"] == json!(part_of(game, "spin").map(|_| "spin")))
    );
    assert_eq!([&league.standing("spin")["rank"], &league.standing("spin")["forfeits"]], [1, 0]);
    assert!(league.read("out/logs/1-crash-spin.crash.txt").contains("oops"));
}

#[test]
fn start_up_a_move_and_the_bank_are_separate_limits() {
    let forfeit = |limits: &str, script: &str| {
        let league = League::new(
            &format!("{limits}\n[[entry]]\nname = 'ace'\nskill = 'ace'"),
            &[("b", script)],
        );
        let part = part_of(&league.hold("--games 1 --ticks 30")[0], "b").unwrap().clone();
        (part["forfeit"].as_str().unwrap_or_default().to_owned(), part["thinking"].clone())
    };
    let slow = "read -r h; while read -r o; do sleep 0.1; echo {}; done";
    assert!(
        forfeit("startup = 0.05\nmove = 600", "sleep 600").0.contains("no first answer in 0.05 s")
    );
    assert!(
        forfeit("startup = 600\nmove = 0.01\nbank = 0.15", slow).0.contains("its bank of 0.15 s")
    );
    let (cause, thinking) = forfeit("startup = 600\nmove = 0.01\nbank = 600", slow);
    assert_eq!((&*cause, &thinking["moves"]), ("", &json!(4)));
    let [total, overrun] = ["total", "bank_used"].map(|key| thinking[key].as_f64().unwrap());
    assert!(total > 0.2 && (total - overrun - 0.04).abs() < 0.01, "{thinking}");
}

#[test]
fn after_a_signal_or_a_kill_the_same_command_goes_on() {
    for (signal, number) in [("INT", 2), ("KILL", 9)] {
        let third =
            format!("echo >>runs; [ $(wc -l <runs) != 3 ] || {{ kill -s {signal} $PPID; exit; }}");
        let league = League::new(PATIENT, &[("a", &format!("{third}; {SPINNER}")), ("b", SPINNER)]);
        let flags = "--games 4 --ticks 30 --jobs 1";
        assert_eq!(league.run(&format!("roster.toml {flags}")).status.signal(), Some(number));
        let saved = league.read("out/games.jsonl");
        assert_eq!(saved.lines().count(), 2);
        league.write("out/games.jsonl", &format!("{saved}{{\"format\":1,\"id\":\"3-a"));
        assert_eq!(league.hold(flags).len(), 4);
        assert!(league.read("out/games.jsonl").starts_with(&saved));
        assert_eq!(
            (league.read("entries/a/runs").len(), &league.standing("a")["forfeits"]),
            (5, &json!(0))
        );
    }
}

#[test]
fn a_last_line_that_an_editor_left_unended_is_kept() {
    let league = League::new(PATIENT, &[("a", &format!("echo >>runs; {SPINNER}")), ("b", SPINNER)]);
    league.hold("--games 1 --ticks 30");
    league.write("out/games.jsonl", league.read("out/games.jsonl").trim_end());
    assert_eq!(league.hold("--games 2 --ticks 30").len(), 2);
    assert_eq!(league.read("entries/a/runs").len(), 2);
}

#[test]
fn an_entry_that_draws_too_much_flies_on_and_is_told_so() {
    let padded = r#"{"draw":[{"circle":[1,1],"radius":1}]%30000s}\n"#;
    let sketcher = format!("read -r h; while read -r o; do printf '{padded}' ''; done");
    let league = League::new(PATIENT, &[("a", &sketcher), ("b", SPINNER)]);
    let games = league.hold("--games 1 --ticks 160 --frame-skip 1");
    assert!(part_of(&games[0], "a").unwrap()["forfeit"].is_null());
    assert!(league.read("out/logs/1-a-b.a.txt").contains("has drawn too much"));
}

#[test]
fn a_league_of_format_1_goes_on_where_it_stopped() {
    let league = League::new(SKILLS, &[]);
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/league-1");
    for file in ["league.json", "secret.json", "games.jsonl"] {
        league.write(&format!("out/{file}"), &fs::read_to_string(sample.join(file)).unwrap());
    }
    let before = json_lines(league.read("out/games.jsonl"));
    let after = league.hold("--games 3 --ticks 300");
    assert_eq!((&after[..2], after.len()), (&before[..], 3));
    assert_eq!(league.standing("ace")["games"], 3);
}

#[test]
fn a_late_entry_plays_only_its_own_games_and_their_order_changes_nothing() {
    let league = League::new(&format!("{PATIENT}{SKILLS}"), &[]);
    let before = league.hold("--games 2 --ticks 300");
    league.enter("Ada", SPINNER);
    let after = league.hold("--games 2 --ticks 300");
    assert_eq!((&after[..2], after.len()), (&before[..], 6));
    assert!(after[2..].iter().all(|game| part_of(game, "Ada").is_some()));

    let standings = league.read("out/standings.json");
    league.write(
        "out/games.jsonl",
        &after.iter().rev().map(|game| format!("{game}\n")).collect::<String>(),
    );
    assert_eq!(league.hold("--games 2 --ticks 300").len(), 6);
    assert_eq!(league.read("out/standings.json"), standings);

    league.write("roster.toml", &format!("{PATIENT}{SKILLS}"));
    league.hold("--games 1 --ticks 300");
    assert_eq!(league.standing("ace")["games"], 1);
}

#[test]
fn a_folder_of_folders_is_a_roster_even_with_the_results_in_it() {
    let league = League::new("", &[]);
    for (file, text) in [("ada/bot.sh", SPINNER), ("bob/bot.sh", SPINNER), ("eve/notes.txt", "")] {
        league.write(file, text);
    }
    for _ in 0..2 {
        assert!(league.run(". --games 1 --ticks 6").status.success());
        assert_eq!(
            ["ada", "bob", "eve"].map(|name| league.standing(name)["forfeits"].clone()),
            [0, 0, 2]
        );
        assert_eq!(league.read("out/games.jsonl").lines().count(), 3);
    }
}

#[test]
fn names_and_logs_stay_text() {
    let name = "=<b>\"../Ada's\"</b>";
    let league =
        League::new(&format!("{PATIENT}{SKILLS}"), &[(name, "echo '<b>\x1b[2J' >&2; echo '<b>'")]);
    let output = league.run("roster.toml --games 1 --ticks 6");
    assert!(!errors(&output).contains('\x1b') && league.standing(name)["forfeits"] == 2);
    let csv = league.read("out/standings.csv");
    let last = csv::Reader::from_reader(csv.as_bytes()).records().last().unwrap().unwrap();
    assert_eq!(last[1], format!("'{name}"));

    let files = fs::read_dir(league.folder.path().join("out/report")).unwrap().flatten();
    let pages = files.filter(|file| file.file_name().to_string_lossy().starts_with("entry-"));
    let mut html: String = pages.map(|page| fs::read_to_string(page.path()).unwrap()).collect();
    assert!(!html.contains("<b>") && html.contains("&#60;b&#62;[2J"));
    html = league.read("out/index.html");
    assert!(!html.contains("\"../Ada") && html.contains("=&#60;b&#62;&#34;../Ada&#39;s"));
    assert!(league.read("out/report/watch.html").contains("ejecta-report"));
}

#[test]
fn a_bad_roster_is_refused_with_its_cause() {
    for (roster, cause) in [
        ("", "2 to 256 entries"),
        ("moves = 1", "unknown field `moves`"),
        ("move = nan", "`move` is from 0"),
        ("move = 0\nbank = 0", "no time"),
        ("[[entry]]\nname = 'ACE'\nskill = 'ace'", "two entries are called"),
        ("[[entry]]\nname = ' '\nskill = 'ace'", "1 to 64 characters"),
        ("[[entry]]\nname = 'x'", "x needs a `command`"),
        ("[[entry]]\nname = 'x'\ncommand = '\"'", "a quote is not closed"),
    ] {
        let others = if roster.is_empty() { "" } else { SKILLS };
        League::new(&format!("{roster}\n{others}"), &[]).refuses("roster.toml", cause);
    }
    League::new("", &[]).refuses("missing.toml", "missing.toml: cannot be read");
}

#[test]
fn results_are_never_mixed_with_others_or_overwritten() {
    let league = League::new(SKILLS, &[]);
    league.hold("--games 1 --ticks 6");
    league.refuses("roster.toml --ticks 7", "ticks was 6, and is now 7");
    league.refuses("roster.toml --ticks 6 --set laser.range=77", "rules.laser.range was");
    league.refuses("roster.toml --ticks 6 --sandbox env", "sandbox was false");

    let lock = fs::File::open(league.folder.path().join("out/games.jsonl")).unwrap();
    lock.lock().unwrap();
    league.refuses("roster.toml --ticks 6", "another league");
    lock.unlock().unwrap();
    fs::remove_file(league.folder.path().join("out/secret.json")).unwrap();
    league.refuses("roster.toml --ticks 6", "no secret.json");
    league.write("out/games.jsonl", &(league.read("out/games.jsonl") + "oops\n"));
    league.refuses("roster.toml --ticks 6", "line 2 is damaged");
    fs::remove_file(league.folder.path().join("out/league.json")).unwrap();
    league.refuses("roster.toml --ticks 6", "an index.html that is no league's");
}

#[test]
fn a_sandbox_wraps_each_entry_and_must_work_and_keep_them_apart() {
    let inside = format!("[ $INSIDE ] || exit; {SPINNER}");
    let league = League::new(PATIENT, &[("a", &inside), ("b", &inside)]);
    league.refuses("roster.toml --sandbox false", "could not run `true`");
    league.hold("--games 1 --ticks 6 --sandbox 'env INSIDE=1'");
    assert_eq!(league.standing("a")["forfeits"], 0);

    let roster = league.read("roster.toml");
    for (dir, cause) in [(".", "c would see the results"), ("entries", "c would see a")] {
        league.write(
            "roster.toml",
            &format!("{roster}[[entry]]\nname = 'c'\ncommand = 'x'\ndir = '{dir}'"),
        );
        league.refuses("roster.toml --sandbox env", cause);
    }
}
