use clap::{Args, FromArgMatches};
use ejecta_shared::rules::{Collisions, Difficulty, Mode};
use serde_json::Value;

use super::*;

/// Sets every key of the first release.
const SAMPLE: &str = include_str!("../fixtures/config-1.toml");

fn load_with(bytes: &[u8], args: RulesArgs) -> Result<Config, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    std::fs::write(&path, bytes).unwrap();
    RulesArgs { config: Some(path), ..args }.load().map_err(|error| error.to_string())
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Config, String> {
    load_with(bytes.as_ref(), RulesArgs::default())
}

fn setting(pairs: &[&str]) -> RulesArgs {
    RulesArgs { set: pairs.iter().map(|&pair| pair.to_owned()).collect(), ..RulesArgs::default() }
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn server_flags() -> clap::Command {
    ServerArgs::augment_args(clap::Command::new("server"))
}

#[test]
fn every_key_of_the_first_release_reaches_the_config() {
    fn holds(whole: &Value, part: &Value) -> bool {
        match part {
            Value::Object(keys) => keys.iter().all(|(key, part)| holds(&whole[key], part)),
            Value::Array(items) => items.iter().enumerate().all(|(at, it)| holds(&whole[at], it)),
            Value::Number(number) => whole.as_f64() == number.as_f64(),
            _ => whole == part,
        }
    }
    let config = load(SAMPLE).unwrap();
    let mut read = json!(config.rules);
    (read["seed"], read["server"]) = (json!(config.seed), json!(config.server));
    assert!(holds(&read, &toml::from_str(SAMPLE).unwrap()), "{read}");
    assert_eq!(config.rules.check(), Ok(()));
}

#[test]
fn the_default_config_sets_nothing_and_each_of_its_lines_can_be_switched_on() {
    let text = Config::commented_default();
    assert_eq!(load(&text), Ok(Config::default()));
    let switched_on = text.replace("\n# ", "\n");
    for rival in ["\nradius", "\noutline"] {
        let config = load(switched_on.replace(rival, "\n#")).unwrap();
        assert_eq!(config.rules.ship, Rules::default().ship);
        assert_eq!((config.rules.place.pursuer.len(), config.seed), (1, Some(7)));
    }
}

#[test]
fn set_beats_the_file_which_beats_the_callers_defaults_and_the_preset() {
    let speed = |config: Result<Config, String>| config.unwrap().rules.pursuer.max_speed;
    let hard = Rules::preset(Mode::Waves, Difficulty::Hard).pursuer.max_speed;
    assert_eq!(speed(load("difficulty = 'hard'")), hard);
    let file = b"mode = 'sandbox'\nseed = 1\n[pursuer]\nmax_speed = 55";
    assert_eq!(speed(load_with(file, setting(&["difficulty=hard"]))), 55.0);
    assert_eq!(
        speed(load_with(file, setting(&["pursuer.max_speed=1", "pursuer.max_speed = 2"]))),
        2.0
    );

    let args =
        RulesArgs { mode: Some("Classic".into()), seed: Some(9), ..setting(&["cheats=False"]) };
    let config = load_with(file, args.clone()).unwrap();
    assert_eq!((config.rules.mode, config.seed), (Mode::Classic, Some(9)));
    let rules = args.load_over(&[("cheats", "true"), ("rocks.collisions", "merge")]).unwrap().rules;
    assert_eq!((rules.cheats, rules.rocks.collisions), (false, Collisions::Merge));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let marked = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let retyped = [
        ("\"sandbox\"", "\"Sandbox\""),
        ("= 150", "= 150.0"),
        ("= 2000", "= 2e3"),
        ("= 450\n", "= 450.000\n"),
        ("= 5\n", "= \"5\"\n"),
    ];
    let mut forms: Vec<Vec<u8>> = vec![
        marked.clone().into(),
        SAMPLE.replace('\n', "\r").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        [b"# Gr\xf6\xdfe \x96 90\xb0 \x83\x5c\xe9\n", SAMPLE.as_bytes()].concat(),
    ];
    forms.extend(retyped.map(|(clean, typed)| SAMPLE.replace(clean, typed).into()));
    for (number, form) in forms.iter().enumerate() {
        assert_ne!(form, SAMPLE.as_bytes(), "form {number}");
        assert_eq!(load(form), load(SAMPLE), "form {number}");
    }
}

#[test]
fn a_fault_is_named_with_its_file_line_key_and_cause() {
    let cases = [
        ("[ship]\nthrust = 400,5", "thrust", "decimal point"),
        ("[ship]\nthrust = '400,5'", "ship.thrust", "decimal point"),
        ("[[place.rock]]\npos = [400,5, 300]", "place.rock.pos", "decimal point"),
        ("[ship]\nthrsut = 1", "ship.thrsut", "`ship.thrust`"),
        ("\n[rock]\ncount = 1", "`rock`", "`rocks`"),
        ("\nlives = 1", "`lives`", "`ship.lives`"),
        ("[ship]\nMode = 'classic'", "ship.Mode", "`mode`"),
        ("[[place.ship]]\nheadng = 1", "place.ship.headng", "`place.ship.heading`"),
        ("[ship]\nthrust = nan", "ship.thrust", "not \"nan\""),
        ("[laser]\nrange = 1e999", "laser.range", "from 1 to 10000"),
        ("[rocks]\ncount = 4_000_000_000", "rocks.count", "from 0 to 100000"),
        ("[rocks]\ncount = 1.5", "rocks.count", "whole number"),
        ("\n'ship.thrust' = 1", "ship.thrust", "in quotes"),
        ("[rocks]\ncount = -1", "rocks.count", "not -1"),
        ("[arena]\nwidth = 199", "arena.width", "from 200 to 65536"),
        ("[pursuer]\ndepth = 65", "pursuer.depth", "to 64"),
        ("\nmode = 'clasic'", "`mode`", "waves, classic, sandbox"),
        ("\nmode = classic", "mode", "quote"),
        ("\nmode = “classic”", "mode", "curly quotes"),
        ("\ncheats = True", "cheats", "expected `true`"),
        ("\ncheats\u{a0}= true", "cheats", "no-break space"),
        ("cheats = true\ncheats = false", "cheats", "duplicate"),
        ("\n[place.rock]", "place.rock", "double brackets"),
        ("[[place.rock]]\nvel = [20000, 1]", "place.rock.vel", "at most 20000"),
        ("[[place.rock]]\noutline = [[-9, -9], [9, -9], [0, -5], [0, 9]]", "outline", "concave"),
        ("[[place.rock]]\noutline = [[-9, -9], [0, 9], [9, -9]]", "outline", "runs clockwise"),
        (
            "[[place.rock]]\noutline = [[-9, -9], [9, -9], [0, 9]]\nradius = 9",
            "outline",
            "one or the other",
        ),
        ("[server]\ndata_dir = \"C:\\Users\"", "data_dir", "single quotes"),
        ("[server]\nrecord = \"D:\\replays\\new.ejr\"", "server.record", "single quotes"),
        ("[server]\ndata_dir = '~/ejecta'", "server.data_dir", "only a shell"),
        ("[server]\ndata_dir = ''", "server.data_dir", "is empty"),
        ("\n[[ship]]", "`ship`", "double brackets"),
        ("\nship.thrust = −1", "`ship.thrust`", "plain minus"),
        ("[server]\nbind = 'here'", "server.bind", "IP address"),
    ];
    for (text, key, cause) in cases {
        let message = load(text).unwrap_err();
        let names_all = ["game.toml: line 2: ", key, cause].iter().all(|it| message.contains(it));
        assert!(names_all && !message.contains('\n'), "{text}\n{message}");
    }
    let third_rock = "[[place.rock]]\nspin = 1\n".repeat(2) + "[[place.rock]]\nspin = 'x'";
    assert!(load(third_rock).unwrap_err().contains("line 6"));
    let too_dense = "rocks = { count = 99_999, collisions = 'bounce' }";
    assert!(load(too_dense).unwrap_err().contains("game.toml: `rocks.count` is too high"));
}

#[test]
fn a_point_is_always_a_decimal_point() {
    let text = "ship.turn_rate = 2.250\nlaser.range = '1.500'\nrocks.count = 2.000";
    let rules = load(text).unwrap().rules;
    assert_eq!((rules.ship.turn_rate, rules.laser.range, rules.rocks.count), (2.25, 1.5, Some(2)));
    assert_eq!(setting(&["ship.turn_rate=2.250"]).load().unwrap().rules.ship.turn_rate, 2.25);
}

#[test]
fn unquoted_text_that_the_first_release_took_is_read_as_typed() {
    for typed in ["123.450", "2001-02-03", "inf", "123456789012345678901234567890"] {
        let server = load(format!("server.password = {typed}")).unwrap().server;
        assert_eq!(server.password.as_deref(), Some(typed));
    }
}

#[test]
fn what_is_no_config_at_all_is_refused_by_its_kind() {
    let (zip, utf32) = ("PK\x03\x04\x14\0\0\0", "#\0\0\0");
    for file in [zip, utf32] {
        assert!(load(file).unwrap_err().contains("not plain text in UTF-8"), "{file:?}");
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert!(load(utf16(SAMPLE, order)).unwrap_err().contains("UTF-16 with no byte-order mark"));
    }
    assert!(load("{\\rtf1\\ansi").unwrap_err().contains("line 1: this is not valid TOML"));
    assert!(load(b"[server]\nname = 'Caf\xe9'").unwrap_err().contains("UTF-8"));
    assert!(load(format!("a = {}", "[".repeat(100_000))).is_err());
    assert!(load(format!("{}b = 1", "a.".repeat(100_000))).is_err());

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(1 << 30).unwrap();
    let args = RulesArgs { config: Some(huge.path().into()), ..RulesArgs::default() };
    assert!(matches!(args.load(), Err(ConfigError::TooLarge(_))));
}

#[test]
fn a_long_name_over_many_keys_costs_memory_only_once() {
    let entries: String = (0..2_000).map(|number| format!("k{number} = [1]\n")).collect();
    let text = format!("[{}]\n{entries}", "a".repeat(100_000));
    let cost = allocation_counter::measure(|| assert!(load(&text).is_err()));
    assert!(cost.bytes_total < 100 * text.len() as u64, "{cost:?}");
}

#[test]
fn a_message_holds_no_password_and_nothing_that_drives_a_terminal() {
    let slips = [
        "[server]\npassword = hunter2",
        "[server]\nPassword = 'hunter2",
        "[server]\npasword = hunter2",
        "[server]\npasswd: hunter2==",
        "[server]\npassword = \"\"\"\nhunter2\\q\n\"\"\"",
        "[server]\npassword = \"\"\"\nhunter2 = \\q\n\"\"\"",
        "[server]\npassword = '''\nhunter2",
        "server = { name = 'x', pasword = hunter2 }",
        "[server]\npassword = ['hunter2']",
        "[[server]]\npassword = 'hunter2'",
        "[server.bind]\npassword = 'hunter2'",
    ];
    for text in slips {
        assert!(!load(text).unwrap_err().contains("hunter2"), "{text}");
    }
    let too_long = ["server", "--password", &"hunter2".repeat(19)];
    let message = server_flags().try_get_matches_from(too_long).unwrap_err().to_string();
    assert!(message.contains("--password") && !message.contains("hunter2"), "{message}");
    for text in ["\"\\u001b[2J\" = 1", "mode = \"\\u009b2J\"", "mode = \x1b[2J"] {
        assert!(!load(text).unwrap_err().contains(char::is_control), "{text}");
    }
}

#[test]
fn a_bad_pair_is_named() {
    let cases = [
        ("rocks.count", "KEY=VALUE"),
        ("rocks.cout=1", "`rocks.count`"),
        ("rocks.count=", "whole number"),
        ("ship.thrust=1,5", "decimal point"),
        ("ship.thrust=inf", "a number from"),
        ("place.rock=[{", "not valid TOML"),
        ("place.rock.pos=[1, 2]", "place.rock=[{"),
    ];
    for (pair, cause) in cases {
        let message = setting(&[pair]).load().unwrap_err().to_string();
        assert!(message.contains(cause), "{pair}: {message}");
    }
}

#[test]
fn rules_from_elsewhere_are_held_to_the_same_limits() {
    let spoilers: [fn(&mut Rules); 4] = [
        |rules| rules.arena.width = 0,
        |rules| rules.ship.thrust = f64::NAN,
        |rules| rules.pursuer.depth = 65,
        |rules| (rules.rocks.count, rules.rocks.collisions) = (Some(99_999), Collisions::Bounce),
    ];
    for spoil in spoilers {
        let mut rules = Rules::default();
        assert_eq!(rules.check(), Ok(()));
        spoil(&mut rules);
        assert!(rules.check().is_err(), "{rules:?}");
    }
}

#[test]
fn each_server_key_has_a_flag_that_beats_it() {
    let flags = server_flags();
    assert_eq!(flags.get_arguments().count(), server::KEYS.len());
    let line = "server --name Rubble --greeting Welcome --bind [::1]:5000 --bots 2 --skill novice \
        --max-players 5 --password sesame --data-dir data --record game.ejr --metrics 127.0.0.1:9747 \
        --no-announce --agones --log-format json";
    let args = ServerArgs::from_arg_matches(&flags.get_matches_from(line.split(' '))).unwrap();
    let file = load("[server]\nbots = 7\npassword = 'other'").unwrap().server;
    assert_eq!(args.over(file), load(SAMPLE).unwrap().server);
}

#[test]
fn a_setting_with_no_equals_sign_does_not_quote_its_value() {
    let args = RulesArgs { set: vec!["server.password hunter2".into()], ..RulesArgs::default() };
    let message = args.load().unwrap_err().to_string();
    assert!(message.contains("server.password") && !message.contains("hunter2"), "{message}");
}

#[test]
fn the_router_is_asked_only_if_the_flag_or_the_file_says_so() {
    let maps = |line: &str, file| {
        let args = ServerArgs::from_arg_matches(&server_flags().get_matches_from(line.split(' ')));
        args.unwrap().over(load(file).unwrap().server).map_port
    };
    assert!(!maps("server", ""));
    assert!(maps("server --map-port", "server.map_port = false"));
    assert!(maps("server", "server.map_port = true"));
}
