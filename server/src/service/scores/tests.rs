use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, channel};

use ejecta_room::{PilotResult, RoundResult, Scorer};
use ejecta_shared::protocol::HighScore;
use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_shared::state::{Controller, Outcome, Tally};
use ejecta_shared::time::Tick;
use tempfile::TempDir;

use super::table::{Table, TableError};
use super::{Category, FILE_NAME, Scores, ScoresUpdate};
use crate::host::RoomId;

const ROOM: RoomId = RoomId(1);
const WAVES: Category = (Mode::Waves, Difficulty::Normal);

fn round((mode, difficulty): Category, scores: &[(&str, u32)]) -> RoundResult {
    static ROUNDS: AtomicU64 = AtomicU64::new(0);
    let started = Tick(ROUNDS.fetch_add(1, Ordering::Relaxed));
    let pilot = |(&(name, score), number): (&(&str, u32), u64)| PilotResult {
        scorer: Scorer::Pilot(number),
        name: name.into(),
        controller: if name == "Bot" { Controller::Wingmate } else { Controller::Pilot },
        tally: Tally { score, cheated: name == "Cheat", ..Tally::default() },
        left_in_wave: (name == "Quitter").then_some(1),
    };
    let pilots = scores.iter().zip(0..).map(pilot).collect();
    RoundResult { started, mode, difficulty, outcome: Outcome::Lost, wave: 3, pilots }
}

fn names(scores: &[HighScore]) -> Vec<&str> {
    scores.iter().map(|score| score.name.as_str()).collect()
}

fn rows(path: &Path) -> String {
    let query =
        "SELECT group_concat(name || ' ' || score || ' ' || outcome || ' ' || wave) FROM scores";
    rusqlite::Connection::open(path).unwrap().query_one(query, [], |row| row.get(0)).unwrap()
}

fn start(folder: &Path) -> (Scores, Receiver<Vec<HighScore>>) {
    let (publish, tables) = channel();
    let last_table =
        |mut report: ScoresUpdate| report.best.pop_last().unwrap_or((WAVES, Vec::new())).1;
    (
        Scores::start(folder, WAVES, move |report| _ = publish.send(last_table(report))).unwrap(),
        tables,
    )
}

#[test]
fn tables_are_by_mode_and_difficulty_without_bots_or_cheats() {
    let folder = TempDir::new().unwrap();
    let (mut scores, _) = start(folder.path());
    scores
        .save(ROOM, round(WAVES, &[("Ada", 50), ("Bot", 900), ("Cheat", 999), ("'); DROP--", 70)]));
    scores.save(ROOM, round(WAVES, &[("Later", 50), ("Idle", 0)]));
    scores.save(ROOM, round((Mode::Waves, Difficulty::Hard), &[("Hardy", 10)]));
    scores.save(ROOM, round((Mode::Classic, Difficulty::Normal), &[("Classy", 10)]));
    scores.finish();

    let (mut scores, tables) = start(folder.path());
    assert_eq!(names(&tables.recv().unwrap()), ["'); DROP--", "Ada", "Later"]);
    scores.show((Mode::Waves, Difficulty::Hard));
    assert_eq!(names(&tables.recv().unwrap()), ["Hardy"]);
}

#[test]
fn one_who_left_is_not_credited_with_how_the_others_went_on() {
    let folder = TempDir::new().unwrap();
    let (mut scores, _) = start(folder.path());
    scores.save(ROOM, round(WAVES, &[("Ada", 50), ("Quitter", 20)]));
    scores.finish();
    assert_eq!(rows(&folder.path().join(FILE_NAME)), "Ada 50 lost 3,Quitter 20 left 1");
}

#[test]
fn a_pilot_has_one_row_in_a_round_which_holds_their_best() {
    let folder = TempDir::new().unwrap();
    let ((mut scores, tables), path) = (start(folder.path()), folder.path().join(FILE_NAME));
    tables.recv().unwrap();
    let mut round = round(WAVES, &[("Ada", 0)]);
    for (score, outcome, left_in_wave, row) in [
        (20, Outcome::Open, None, "Ada 20 left 3"),
        (50, Outcome::Open, Some(2), "Ada 50 left 2"),
        (10, Outcome::Open, None, "Ada 50 left 2"),
        (70, Outcome::Won, None, "Ada 70 won 3"),
    ] {
        (round.pilots[0].tally.score, round.pilots[0].left_in_wave) = (score, left_in_wave);
        scores.save(ROOM, RoundResult { outcome, ..round.clone() });
        tables.recv().unwrap();
        assert_eq!(rows(&path), row);
    }
}

#[test]
fn rounds_of_two_rooms_that_began_at_the_same_tick_keep_rows_of_their_own() {
    let folder = TempDir::new().unwrap();
    let ((mut scores, _), first) = (start(folder.path()), round(WAVES, &[("Ada", 0)]));
    for (room, name, score) in [(1, "Ada", 20), (2, "Bob", 30), (1, "Ada", 40), (2, "Bob", 50)] {
        let mut round = first.clone();
        (round.pilots[0].name, round.pilots[0].tally.score) = (name.into(), score);
        scores.save(RoomId(room), round);
    }
    scores.finish();
    assert_eq!(rows(&folder.path().join(FILE_NAME)), "Ada 40 lost 3,Bob 50 lost 3");
}

#[test]
fn a_file_that_is_moved_takes_its_rounds_and_later_ones_go_to_a_new_file() {
    let folder = TempDir::new().unwrap();
    let (path, moved) = (folder.path().join(FILE_NAME), folder.path().join("moved"));
    std::fs::write(&path, include_bytes!("../../../tests/fixtures/scores-1.sqlite")).unwrap();
    let (mut scores, tables) = start(folder.path());
    tables.recv().unwrap();
    scores.save(ROOM, round(WAVES, &[("Early", 50)]));
    tables.recv().unwrap();
    std::fs::rename(&path, &moved).unwrap();
    scores.save(ROOM, round(WAVES, &[("Late", 60)]));
    scores.finish();
    assert!(rows(&moved).starts_with("Ada 4310") && rows(&moved).ends_with("Early 50 lost 3"));
    assert_eq!(rows(&path), "Late 60 lost 3");
}

#[test]
fn servers_that_start_at_once_on_a_new_folder_all_open_the_file() {
    for _ in 0..25 {
        let (folder, together) = (TempDir::new().unwrap(), std::sync::Barrier::new(2));
        let open = || {
            together.wait();
            Table::open(&folder.path().join(FILE_NAME)).unwrap();
        };
        std::thread::scope(|threads| _ = [threads.spawn(open), threads.spawn(open)]);
    }
}

#[test]
fn a_round_that_the_disk_refused_is_saved_once_the_disk_is_back() {
    let folder = TempDir::new().unwrap();
    let missing = folder.path().join("unmounted");
    std::fs::write(&missing, "").unwrap();
    let (mut scores, tables) = start(&missing);
    assert_eq!(tables.recv().unwrap(), []);
    scores.save(ROOM, round(WAVES, &[("Ada", 50)]));
    assert_eq!(tables.recv().unwrap(), []);
    std::fs::remove_file(&missing).unwrap();
    scores.finish();
    assert_eq!(names(&start(&missing).1.recv().unwrap()), ["Ada"]);
}

#[test]
fn a_foreign_or_later_file_is_left_as_it_is() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(FILE_NAME);
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 2).unwrap();
    assert!(matches!(Table::open(&path), Err(TableError::TooNew(2))));

    let letter = "not a database\n".repeat(99);
    std::fs::write(&path, &letter).unwrap();
    let (mut scores, _) = start(folder.path());
    scores.save(ROOM, round(WAVES, &[("Ada", 50)]));
    scores.finish();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), letter);
}

#[test]
fn the_first_format_is_read_and_added_to() {
    let folder = TempDir::new().unwrap();
    let sample = include_bytes!("../../../tests/fixtures/scores-1.sqlite");
    std::fs::write(folder.path().join(FILE_NAME), sample).unwrap();
    let (mut scores, tables) = start(folder.path());
    let HighScore { name, score, wave, date } = tables.recv().unwrap().remove(0);
    assert_eq!((&*name, score, wave), ("Ada", 4310, 2));
    assert!(date > Some(1_700_000_000));
    scores.save(ROOM, round(WAVES, &[("Bob", 2000)]));
    assert_eq!(names(&tables.recv().unwrap()), ["Ada", "Bob", "Grace"]);
}

#[test]
fn scores_are_shown_from_a_disk_that_takes_no_more() {
    let folder = TempDir::with_prefix("100% #1 ").unwrap();
    let (mut scores, _) = start(folder.path());
    scores.save(ROOM, round(WAVES, &[("Ada", 50)]));
    scores.finish();
    let db = rusqlite::Connection::open(folder.path().join(FILE_NAME)).unwrap();
    db.pragma_update(None, "journal_mode", "WAL").map(|()| drop(db)).unwrap();
    // Even root cannot make a file where a folder is.
    std::fs::create_dir(folder.path().join(FILE_NAME.to_owned() + "-wal")).unwrap();
    assert!(Table::open(&folder.path().join(FILE_NAME)).is_err());
    assert_eq!(names(&start(folder.path()).1.recv().unwrap()), ["Ada"]);
}

#[test]
fn a_report_covers_a_round_only_once_the_disk_has_been_tried() {
    let (folder, (publish, reports)) = (TempDir::new().unwrap(), channel());
    let publish = move |report| _ = publish.send(report);
    let mut scores = Scores::start(folder.path(), WAVES, publish).unwrap();
    let before = reports.recv().unwrap();
    scores.save(ROOM, round(WAVES, &[("Ada", 50)]));
    let after = reports.recv().unwrap();
    assert!(!before.covers(scores.last_save()) && after.covers(scores.last_save()));
    assert_eq!(names(&after.best[&WAVES]), ["Ada"]);
}

#[test]
fn a_program_that_is_reading_the_scores_holds_up_no_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(FILE_NAME);
    drop(super::table::Table::open(&path).unwrap());
    let reader = rusqlite::Connection::open(&path).unwrap();
    reader.execute_batch("BEGIN").unwrap();
    reader.query_row("SELECT count(*) FROM scores", [], |_| Ok(())).unwrap();

    let [mode, difficulty, outcome, name] = ["waves", "normal", "left", "Ada"].map(String::from);
    let row = super::table::Row {
        finished: 1,
        mode,
        difficulty,
        outcome,
        wave: 1,
        name,
        bot: false,
        score: 20,
        deaths: 0,
    };
    super::table::Table::open(&path).unwrap().replace([(None, &row)].into_iter()).unwrap();
}
