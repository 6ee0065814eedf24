//! One line of a bot's standard output.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ejecta_shared::pilot::Input;
use ejecta_shared::text::clean_line;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::Fault;

pub(super) const MAX_ANSWER_BYTES: usize = 64 * 1024;
const MAX_QUOTED_CHARS: usize = 80;

/// Each key of an answer, with its default.
static CONTROLS: LazyLock<Map<String, Value>> =
    LazyLock::new(|| match serde_json::to_value(every_control()) {
        Ok(Value::Object(controls)) => controls,
        _ => Map::new(),
    });

#[derive(Debug)]
pub(super) struct Answer {
    pub(super) input: Input,
    /// Those of its keys that mean nothing, fit to print.
    pub(super) unknown_keys: Option<String>,
    /// It has a `steer` that is not two numbers, which is ignored.
    pub(super) has_odd_steer: bool,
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
        Ok(Answer { input, unknown_keys: unknown_keys(text), has_odd_steer: has_odd_steer(text) })
    }

    /// False for other JSON, such as a report that a bot prints as it ends.
    pub(super) fn is_meant_as_one(&self) -> bool {
        (self.unknown_keys.is_none() && !self.has_odd_steer) || self.input != Input::default()
    }
}

/// One that is at rest leaves `steer` out.
fn every_control() -> Input {
    let mut input = Input::default();
    input.steer.x = 1.0;
    input
}

pub(super) fn known_keys() -> String {
    list(CONTROLS.keys())
}

fn unknown_keys(object: &str) -> Option<String> {
    let mut keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(object).ok()?;
    keys.retain(|key, _| !CONTROLS.contains_key(key));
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
