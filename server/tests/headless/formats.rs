//! Samples of format 1. They never change: whatever they hold, every release must still write.

use ejecta_server::pilot::Observation;

use super::*;

const TRACE: &str = include_str!("../fixtures/trace-1.jsonl");
/// Lines from `campaign` and `hunt`, with no header.
const TRACE_OF_MODES: &str = include_str!("../fixtures/trace-1-modes.jsonl");

/// Each field of `old` is in `new`, with a value that `agrees`.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, agrees: fn(&Value, &Value) -> bool) {
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().for_each(|(key, old)| assert_kept(old, &new[key], agrees));
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len());
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, agrees));
        }
        _ => assert!(agrees(old, new), "{old} has become {new}"),
    }
}

#[test]
fn every_field_and_event_of_a_trace_is_still_written() {
    for line in TRACE.lines().skip(1).chain(TRACE_OF_MODES.lines()) {
        let rewritten = serde_json::to_value(serde_json::from_str::<Observation>(line).unwrap());
        assert_kept(&json_lines(line)[0], &rewritten.unwrap(), Value::eq);
    }
}

#[test]
fn the_header_keeps_its_shape() {
    let mut old = json_lines(TRACE).swap_remove(0);
    let new = json_lines(output_of("sim --ticks 0 --trace -")).swap_remove(0);
    old["rules"].as_object_mut().unwrap().remove("place");
    assert_eq!(old["format"], new["format"]);
    assert_kept(&old, &new, |old, new| std::mem::discriminant(old) == std::mem::discriminant(new));
}

#[test]
#[cfg(unix)]
fn answers_of_format_1_fly_a_ship() {
    let answers = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/bot-answers-1.jsonl");
    let exec = bot(&format!("cat {}; cat >/dev/null", quoted(answers.as_ref())));
    let lines = json_lines(output_of(&format!("sim --mode sandbox --ticks 5 --trace - {exec}")));
    let ship = |tick: usize| &lines[tick + 1]["ships"][0];
    assert!(ship(1)["vel"][1].as_f64().unwrap() > 6.0 && ship(2)["vel"] == ship(1)["vel"]);
    assert_eq!([&ship(3)["heading"], &ship(4)["heading"]], [88.125, 91.875]);
    let kinds: Vec<_> = events(&lines).iter().map(|event| &event["kind"]).collect();
    assert_eq!(kinds, ["laser", "jump"]);
}

#[test]
fn a_tournament_keeps_its_fields_and_the_order_of_its_columns() {
    const GAME: &str =
        "bot,scenario,seed,ticks,outcome,score,deaths,shots,hits,digest,failure,rerun";
    const STANDING: &str = "bot,scenario,games,failures,score,score_low,score_high,behind,\
        behind_low,behind_high,wins,wins_low,wins_high,deaths,deaths_low,deaths_high,accuracy,\
        accuracy_low,accuracy_high,rerun";
    let print = |flags| output_of(&format!("tournament --games 2 --ticks 1 --skill ace {flags}"));
    assert!(print("--csv --each-game").starts_with(GAME));
    assert!(print("--csv").starts_with(STANDING));

    let report = &json_lines(print("--json"))[0];
    assert_eq!(report["format"], 1);
    for (list, columns) in [("games", GAME), ("standings", STANDING)] {
        for column in columns.split(',') {
            let path = format!("/{list}/0/{}", column.replace('_', "/"));
            assert!(report.pointer(&path).is_some(), "{path}");
        }
    }
    assert!(report["standings"][0]["score"]["mean"].is_number());
}
