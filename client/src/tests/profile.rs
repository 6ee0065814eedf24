use std::fs;
use std::rc::Rc;

use ejecta_game::input::{Action, Button, Key, Pad};
use ejecta_game::profile::{FileError, HighScores, Profile, SoloRound};
use ejecta_session::remote::Join;
use ejecta_shared::pilot::Side;
use ejecta_shared::rules::{Difficulty, Mode};
use tempfile::{TempDir, tempdir};

use crate::desktop::Files;

const SETTINGS: &str = include_str!("fixtures/settings-1.toml");
const SCORES: &str = include_str!("fixtures/scores-1.toml");

fn folder_with(name: &str, contents: impl AsRef<[u8]>) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    folder
}

fn open(folder: &TempDir) -> Profile {
    Profile::open(Rc::new(Files::default()), folder.path(), folder.path())
}

fn rename_and_save(folder: &TempDir) -> Profile {
    let mut profile = open(folder);
    profile.settings.name = "Grace".to_owned();
    profile.save_settings();
    profile
}

fn round(score: u32) -> SoloRound {
    let name = "Ada".to_owned();
    SoloRound {
        mode: Mode::Waves,
        difficulty: Difficulty::Normal,
        name,
        score,
        wave: 1,
        date: None,
    }
}

fn table(profile: &Profile) -> Vec<u32> {
    let table = profile.scores().table(Mode::Waves, Difficulty::Normal);
    table.iter().map(|round| round.score).collect()
}

#[test]
fn the_first_version_of_each_file_is_read_even_as_notepad_saves_it() {
    let folder =
        folder_with("settings.toml", format!("\u{feff}{}", SETTINGS.replace('\n', "\r\n")));
    fs::write(folder.path().join("scores.toml"), SCORES).unwrap();
    let profile = open(&folder);
    assert!(profile.errors.is_empty(), "{:?}", profile.errors);
    let settings = &profile.settings;
    assert_eq!((settings.name.as_str(), settings.volume, settings.game.wingmates), ("Ада", 40, 2));
    assert_eq!(settings.keys.action(Button::Pad(Pad::X)), Some(Action::Fire));
    assert_eq!(settings.keys.action(Button::Key(Key::R)), None);
    assert_eq!(table(&profile), [12_340]);
}

#[test]
fn the_settings_of_rooms_and_of_the_newer_modes_are_read() {
    let folder = folder_with("settings.toml", include_str!("fixtures/settings-1-rooms.toml"));
    let Profile { settings, errors, .. } = open(&folder);
    assert!(errors.is_empty(), "{errors:?}");
    assert_eq!(settings.last_visit("mars.example:4747").unwrap().room, "friday");
    let game = settings.game;
    assert_eq!((game.mode, game.start, game.rivals), (Mode::Campaign, Side::Pursuers, 5));
    assert_eq!((game.first_wave, game.reached, settings.music), (5, 9, 30));
}

#[test]
fn settings_and_scores_survive_a_restart() {
    let folder = folder_with("settings.toml", SETTINGS);
    let mut profile = rename_and_save(&folder);
    profile.settings.remember_server(&Join::new("phobos.example".parse().unwrap(), ""), "Phobos");
    profile.save_settings();
    assert_eq!(profile.settings.recent_servers, ["phobos.example:4747", "mars.example:4747"]);
    assert_eq!(profile.enter_score(round(500)), Some(1));
    let again = open(&folder);
    assert_eq!(again.settings, profile.settings);
    assert_eq!(table(&again), [500]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a draft was left behind");
}

fn dates(profile: &Profile) -> Vec<Option<i64>> {
    let table = profile.scores().table(Mode::Waves, Difficulty::Normal);
    table.iter().map(|round| round.date).collect()
}

#[test]
fn new_scores_keep_their_dates_beside_those_of_the_first_release() {
    let folder = folder_with("scores.toml", SCORES);
    let mut profile = open(&folder);
    let released = profile.scores().table(Mode::Waves, Difficulty::Normal)[0].clone();
    for (score, date) in [(12_340, 1_000), (20_000, 2_000), (12_340, 3_000)] {
        profile.enter_score(SoloRound { date: Some(date), ..round(score) });
    }
    let again = open(&folder);
    assert_eq!(dates(&again), [Some(2_000), None, Some(1_000), Some(3_000)]);
    assert_eq!(again.scores().table(Mode::Waves, Difficulty::Normal)[1], &released);
}

#[test]
fn dates_outlast_a_save_by_the_first_release() {
    let folder = tempdir().unwrap();
    open(&folder).enter_score(SoloRound { date: Some(1_000), ..round(500) });
    let path = folder.path().join("scores.toml");
    let saved = fs::read_to_string(&path).unwrap();
    // It writes the rounds anew, with the keys that it knows, and leaves the rest.
    let (rest, rounds) = saved.split_once("[[rounds]]").unwrap();
    assert!(rest.starts_with("version = 1\n") && !rounds.contains("date"), "{saved}");
    let better = SCORES.strip_prefix("version = 1").unwrap();
    fs::write(&path, format!("{rest}{better}\n[[rounds]]{rounds}")).unwrap();
    assert_eq!(dates(&open(&folder)), [None, Some(1_000)]);
}

#[test]
fn each_damaged_file_is_set_aside_whole_with_a_message() {
    let huge = format!("version = 1\n#{}", "x".repeat(2 << 20));
    let damages: [&[u8]; 6] = [
        b"",
        b"\xff\xfe\0",
        b"version = 1\nname = \"Ad",
        b"version = 1\nvolume = 'loud'",
        b"version = 1\n[keys]\nfire = ['Any']",
        huge.as_bytes(),
    ];
    let folder = tempdir().unwrap();
    let mut asides = Vec::new();
    for damage in damages {
        fs::write(folder.path().join("settings.toml"), damage).unwrap();
        let profile = rename_and_save(&folder);
        let [FileError::SetAside { aside, .. }] = &profile.errors[..] else {
            panic!("{:?}", profile.errors)
        };
        asides.push(aside.clone());
        assert_eq!(open(&folder).settings.name, "Grace");
    }
    assert!(asides.iter().map(|aside| fs::read(aside).unwrap()).eq(damages));
}

#[test]
fn a_newer_file_is_never_written() {
    let newer = "version = 2\nname = ['Ada', 'Lovelace']";
    let folder = folder_with("settings.toml", newer);
    assert!(matches!(rename_and_save(&folder).errors[..], [FileError::Newer(_)]));
    assert_eq!(fs::read_to_string(folder.path().join("settings.toml")).unwrap(), newer);
}

#[test]
fn a_file_that_turns_newer_or_damaged_while_the_game_runs_is_not_lost() {
    for name in ["settings.toml", "scores.toml"] {
        let damaged = format!("{name}.damaged");
        for (text, kept_as) in
            [("version = 2", name), ("version = 1\nname = 1\nrounds = 1", &damaged)]
        {
            let folder = tempdir().unwrap();
            let mut profile = open(&folder);
            fs::write(folder.path().join(name), text).unwrap();
            profile.settings.muted = true;
            profile.save_settings();
            profile.enter_score(round(500));
            assert_eq!(profile.errors.len(), 1, "{:?}", profile.errors);
            assert_eq!(fs::read_to_string(folder.path().join(kept_as)).unwrap(), text);
        }
    }
}

#[test]
fn keys_that_this_release_does_not_know_are_kept() {
    let later = "version = 1\nmusic = 30\neffects.bloom = true\nkeys.shield = ['Q']";
    let folder = folder_with("settings.toml", later);
    assert!(rename_and_save(&folder).errors.is_empty());
    let saved = fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert!(
        ["Grace", "music = 30", "bloom = true", "shield"].iter().all(|it| saved.contains(it)),
        "{saved}"
    );
}

#[test]
fn two_windows_keep_each_others_settings() {
    let folder = tempdir().unwrap();
    let mut first = open(&folder);
    rename_and_save(&folder);
    first.settings.effects.shake = false;
    first.save_settings();
    let settings = open(&folder).settings;
    assert_eq!((settings.name.as_str(), settings.effects.shake), ("Grace", false));
}

#[test]
fn a_failed_save_is_reported_once_and_made_up_for_by_the_next() {
    let folder = tempdir().unwrap();
    let config = folder.path().join("config");
    let mut profile = Profile::open(Rc::new(Files::default()), &config, folder.path());
    fs::write(&config, "a file where the folder should be").unwrap();
    profile.settings.muted = true;
    profile.save_settings();
    profile.save_settings();
    assert!(matches!(profile.errors[..], [FileError::Unsaved { .. }]));

    fs::remove_file(&config).unwrap();
    fs::create_dir(&config).unwrap();
    fs::write(config.join("settings.toml"), "version = 1\nmuted = false").unwrap();
    profile.settings.volume = 10;
    profile.save_settings();
    assert_eq!(
        Profile::open(Rc::new(Files::default()), &config, folder.path()).settings,
        profile.settings
    );
}

#[test]
fn a_score_whose_save_failed_is_saved_with_the_next() {
    let (folder, elsewhere) = (folder_with("scores.toml", SCORES), tempdir().unwrap());
    let (data, away) = (folder.path(), elsewhere.path().join("away"));
    let mut profile = open(&folder);
    fs::rename(data, &away).unwrap();
    fs::write(data, "a file where the folder should be").unwrap();
    profile.enter_score(round(300));
    assert!(matches!(profile.errors[..], [FileError::Unsaved { .. }]));

    fs::remove_file(data).unwrap();
    fs::rename(&away, data).unwrap();
    profile.enter_score(round(200));
    profile.enter_score(round(100));
    assert_eq!(table(&open(&folder)), [12_340, 300, 200, 100]);
}

#[test]
fn two_windows_keep_each_others_scores() {
    let folder = tempdir().unwrap();
    let (mut first, mut second) = (open(&folder), open(&folder));
    first.enter_score(round(300));
    assert_eq!(second.enter_score(round(200)), Some(2));
    assert_eq!(table(&open(&folder)), [300, 200]);
}

#[test]
fn a_table_holds_its_own_ten_best_and_a_tie_goes_below() {
    let mut scores = HighScores::default();
    assert_eq!(scores.enter(round(0)), None);
    scores.enter(SoloRound { difficulty: Difficulty::Hard, ..round(5) });
    (1..=11).for_each(|tens| assert_eq!(scores.enter(round(tens * 10)), Some(1)));
    assert_eq!(scores.enter(round(20)), None);
    assert_eq!(scores.enter(round(110)), Some(2));
    assert_eq!(scores.table(Mode::Waves, Difficulty::Normal).len(), 10);
    assert_eq!(scores.table(Mode::Waves, Difficulty::Hard).len(), 1);
}

#[cfg(unix)]
#[test]
fn a_kept_file_that_is_a_pipe_is_refused() {
    let folder = tempdir().unwrap();
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("scores.toml")).status();
    assert!(made.unwrap().success());
    let error = open(&folder).errors[0].to_string();
    assert!(error.contains("not a plain file"), "{error}");
}

#[test]
fn a_score_whose_save_failed_is_tried_again_in_silence() {
    let folder = tempdir().unwrap();
    let data = folder.path().join("data");
    let open = || Profile::open(Rc::new(Files::default()), folder.path(), &data);
    let mut profile = open();
    fs::write(&data, "a file where the folder should be").unwrap();
    profile.enter_score(round(300));
    profile.retry_saves();
    fs::remove_file(&data).unwrap();
    profile.retry_saves();
    assert_eq!((table(&open()), profile.errors.len()), (vec![300], 1));
}
