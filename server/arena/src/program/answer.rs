//! One line of a bot's standard output.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ejecta_shared::pilot::{Drawing, Input};
use ejecta_shared::text::clean_line;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::Fault;
use super::warning::Warning;

pub(super) const MAX_ANSWER_BYTES: usize = 64 * 1024;
const MAX_QUOTED_CHARS: usize = 80;
const DRAW: &str = "draw";

/// Each control in an answer, with its default.
static CONTROLS: LazyLock<Map<String, Value>> =
    LazyLock::new(|| match serde_json::to_value(every_control()) {
        Ok(Value::Object(controls)) => controls,
        _ => Map::new(),
    });

#[derive(Debug)]
pub(super) struct Answer {
    pub(super) input: Input,
    /// Those of its keys that mean nothing, fit to print.
    unknown_keys: Option<String>,
    /// It has a `steer` that is not two numbers, which is ignored.
    has_odd_steer: bool,
    pub(super) drawing: Drawing,
    /// Some or all of its `draw` is ignored.
    has_odd_draw: bool,
}

impl Answer {
    pub(super) fn parse(line: &[u8]) -> Result<Answer, Fault> {
        if line.strip_suffix(b"\n").unwrap_or(line).len() > MAX_ANSWER_BYTES {
            return Err(Fault::EndlessLine);
        }
        let text = String::from_utf8_lossy(line);
        let text = text.trim_start_matches('\u{feff}').trim();
        let nonsense = |why: &str| Fault::Nonsense {
            line: clean_line(text, MAX_QUOTED_CHARS),
            why: clean_line(why, 2 * MAX_QUOTED_CHARS),
        };
        // serde would read a list as the fields in order.
        if !text.starts_with('{') {
            return Err(nonsense("an answer is one JSON object; print the rest to standard error"));
        }
        let input = serde_json::from_str(text)
            .map_err(|error| nonsense(&mistyped_key(text).unwrap_or_else(|| error.to_string())))?;
        let (unknown_keys, has_odd_steer) = (unknown_keys(text), has_odd_steer(text));
        let (drawing, is_whole) = drawing(text);
        Ok(Answer { input, unknown_keys, has_odd_steer, drawing, has_odd_draw: !is_whole })
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let steer = self.has_odd_steer.then_some(Warning::OddSteer);
        let draw = self.has_odd_draw.then_some(Warning::OddDraw);
        [steer, draw, self.unknown_keys.clone().map(Warning::UnknownKeys)].into_iter().flatten()
    }

    /// False for other JSON, such as a report that a bot prints as it ends.
    pub(super) fn is_meant_as_one(&self) -> bool {
        self.warnings().next().is_none() || self.input != Input::default()
    }
}

/// One that is at rest leaves `steer` out.
fn every_control() -> Input {
    let mut input = Input::default();
    input.steer.x = 1.0;
    input
}

pub(super) fn known_keys() -> String {
    format!("{}, `{DRAW}`", list(CONTROLS.keys()))
}

fn unknown_keys(object: &str) -> Option<String> {
    let mut keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(object).ok()?;
    keys.retain(|key, _| !CONTROLS.contains_key(key) && key != DRAW);
    (!keys.is_empty()).then(|| clean_line(&list(keys.keys()), MAX_QUOTED_CHARS))
}

fn has_odd_steer(object: &str) -> bool {
    #[derive(serde::Deserialize)]
    struct Steering {
        #[serde(rename = "steer")]
        _steer: Option<[f64; 2]>,
    }
    serde_json::from_str::<Steering>(object).is_err()
}

/// Read apart from the controls, since a released bot may have put anything there.
fn drawing(object: &str) -> (Drawing, bool) {
    #[derive(serde::Deserialize)]
    struct Drawn {
        #[serde(default)]
        draw: Value,
    }
    serde_json::from_str(object).map(|Drawn { draw }| Drawing::read(&draw)).unwrap_or_default()
}

/// serde gives only a column, which may lie beyond what is quoted.
fn mistyped_key(object: &str) -> Option<String> {
    let given: Map<String, Value> = serde_json::from_str(object).ok()?;
    given.iter().find_map(|(key, value)| {
        let wanted = match CONTROLS.get(key)? {
            Value::Bool(_) if !value.is_boolean() => "true or false",
            Value::Number(_) if !value.is_number() => "a number",
            _ => return None,
        };
        Some(format!("`{key}` must be {wanted}, not {value}"))
    })
}

fn list<'a>(keys: impl Iterator<Item = &'a String>) -> String {
    keys.map(|key| format!("`{key}`")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_may_omit_fields_add_others_and_come_from_windows() {
        let line = "\u{feff}{\"turn\":-0.5,\"mo\\u001bod\":[1e999]}\r\n";
        let answer = Answer::parse(line.as_bytes()).unwrap();
        assert_eq!(answer.input, Input::new(0.0, -0.5, false));
        assert_eq!(answer.unknown_keys.unwrap(), "`mood`");
    }

    #[test]
    fn a_draw_of_another_shape_is_warned_of_and_the_controls_stand() {
        for (draw, warnings) in
            [("null", 0), ("[]", 0), ("true", 1), ("{}", 1), ("[[1,2]]", 1), ("[1e999]", 1)]
        {
            let answer =
                Answer::parse(format!(r#"{{"draw":{draw},"turn":1}}"#).as_bytes()).unwrap();
            assert_eq!(answer.input, Input::new(0.0, 1.0, false));
            assert!(answer.drawing.is_empty() && answer.warnings().count() == warnings, "{draw}");
        }
    }

    #[test]
    fn anything_but_an_object_of_the_right_types_is_nonsense() {
        let lines: [&[u8]; 8] = [
            b"\n",
            b"[1,0,true,false]",
            b"null",
            b"{\"fire\":\"yes\"}",
            b"{\"turn\":NaN}",
            b"{\"turn\":1e999}",
            b"{} {}",
            b"\xff\xfe",
        ];
        for line in lines {
            assert!(matches!(Answer::parse(line), Err(Fault::Nonsense { .. })), "{line:?}");
        }
    }

    #[test]
    fn a_value_of_the_wrong_type_is_named_by_its_key() {
        for (line, why) in [
            (r#"{"turn":1,"fire":1}"#, "`fire` must be true or false, not 1"),
            (r#"{"x":0,"turn":null}"#, "`turn` must be a number, not null"),
        ] {
            let fault = Answer::parse(line.as_bytes()).unwrap_err().to_string();
            assert!(fault.ends_with(why), "{fault}");
        }
    }
}
