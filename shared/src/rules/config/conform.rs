//! Holds values to their keys' limits, and gives each in its one plain form.

use std::net::{IpAddr, SocketAddr};

use serde_json::{Map, Value, json};

use super::fault::{BACKSLASH, DECIMAL_COMMA, Fault, LEGACY_ENCODING, excerpt};
use super::schema::{Kind, MAX_ROCK_RADIUS, MAX_SIDE, MAX_SPEED, MIN_ROCK_RADIUS, Setting, join};
use crate::geometry::{MAX_CORNERS, Polygon, Vec2, quantise};
use crate::trajectory::STEPS_PER_UNIT;

/// Above this, a number written with a point may not be the whole number that was meant.
const MAX_EXACT_WHOLE: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
const MAX_PATH_CHARS: usize = 4_096;

/// `all` is the table at the top, in which the nearest to an unknown key is sought.
pub(super) fn table(
    value: &Value,
    keys: &[Setting],
    path: &str,
    all: &[Setting],
) -> Result<Map<String, Value>, Fault> {
    let entries = value.as_object().ok_or_else(|| mismatch(path, Kind::Table(&[]), value))?;
    let mut checked = Map::new();
    for (name, value) in entries {
        let path = join(path, name);
        let Some(key) = keys.iter().find(|key| key.name == name) else {
            return Err(match name.contains('.') {
                true => Fault::of(&path, "is in quotes, which make it one name; take them away"),
                false => Fault::unknown(&path, all),
            });
        };
        checked.insert(name.clone(), conform(value, key.kind, &path, all)?);
    }
    if checked.contains_key("outline") && checked.contains_key("radius") {
        return Err(Fault::of(&join(path, "outline"), "sets the radius; give one or the other"));
    }
    Ok(checked)
}

fn conform(value: &Value, kind: Kind, path: &str, all: &[Setting]) -> Result<Value, Fault> {
    let plain = match kind {
        Kind::Table(keys) => Some(table(value, keys, path, all)?.into()),
        Kind::List(keys, most) => match value.as_array().filter(|items| items.len() <= most) {
            Some(items) => Some(list(items, keys, path, all)?),
            None => return Err(Fault::of(path, format!("must be {kind}"))),
        },
        Kind::Text(most) => Some(text(value, most, path)?.into()),
        Kind::Path => Some(file_path(value, path)?.into()),
        Kind::Outline => corners(value).map(|corners| outline(&corners, path)).transpose()?,
        Kind::Flag => flag(value).map(Value::from),
        Kind::Whole(low, high) => {
            whole(value).filter(|n| (low..=high).contains(n)).map(Value::from)
        }
        Kind::Number(low, high) => {
            number(value).filter(|n| (low..=high).contains(n)).map(Value::from)
        }
        Kind::Choice(words) => choice(value, words),
        Kind::Choices(words) => each(value, |item| choice(item, words)),
        Kind::IpAddresses => {
            each(value, |item| Some(parsed::<IpAddr>(item)?.to_canonical().to_string().into()))
        }
        Kind::Url => url(value),
        Kind::Urls => each(value, url),
        Kind::Address => parsed::<SocketAddr>(value).map(|address| address.to_string().into()),
        Kind::Place => {
            pair(value).filter(|pos| pos.abs().max_element() <= MAX_SIDE.into()).map(|v| json!(v))
        }
        Kind::Velocity => pair(value).filter(|vel| vel.length() <= MAX_SPEED).map(|v| json!(v)),
    };
    plain.ok_or_else(|| mismatch(path, kind, value))
}

/// One item will do for a list.
fn each(value: &Value, read: impl Fn(&Value) -> Option<Value>) -> Option<Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(read).collect()
}

fn url(value: &Value) -> Option<Value> {
    value.as_str().and_then(crate::text::link).map(Value::from)
}

fn list(items: &[Value], keys: &[Setting], path: &str, all: &[Setting]) -> Result<Value, Fault> {
    if !items.iter().all(Value::is_object) {
        return Err(Fault::of(path, "must hold tables, each headed in [[double brackets]]"));
    }
    let check = |(index, item)| table(item, keys, &format!("{path}[{index}]"), all);
    items.iter().enumerate().map(check).collect()
}

fn mismatch(path: &str, kind: Kind, value: &Value) -> Fault {
    let comma = match (kind, value) {
        (Kind::Whole(..) | Kind::Number(..), Value::String(text)) => text.contains(','),
        (Kind::Place | Kind::Velocity, Value::Array(items)) => items.len() > 2,
        _ => false,
    };
    let hint = if comma { format!("; {DECIMAL_COMMA}") } else { String::new() };
    // A table is never quoted back: it may hold a password.
    let found = match value {
        Value::Object(_) => "a table".to_owned(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            "a list of tables, which [[double brackets]] make".to_owned()
        }
        // Rules that hold a NaN or an infinity are serialised with a null in its place.
        Value::Null => "NaN or infinity".to_owned(),
        _ => excerpt(&value.to_string()),
    };
    Fault::of(path, format!("must be {kind}, not {found}{hint}"))
}

/// The text is never quoted back: it may be a password.
fn text<'a>(value: &'a Value, most: usize, path: &str) -> Result<&'a str, Fault> {
    match value.as_str() {
        Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Fault::of(path, format!("cannot be read: {LEGACY_ENCODING}")))
        }
        Some(text) if text.chars().count() <= most => Ok(text),
        _ => Err(Fault::of(path, format!("must be {}, in quotes", Kind::Text(most)))),
    }
}

fn file_path<'a>(value: &'a Value, path: &str) -> Result<&'a str, Fault> {
    let problem = match text(value, MAX_PATH_CHARS, path)? {
        "" => "is empty; give a path, or take the key away".to_owned(),
        text if text.starts_with('~') => "starts with ~, which only a shell expands".to_owned(),
        // In "D:\replays\new.ejr", TOML sees two line ends.
        text if text.contains(char::is_control) => format!("has a control character; {BACKSLASH}"),
        text => return Ok(text),
    };
    Err(Fault::of(path, problem))
}

fn parsed<T: std::str::FromStr>(value: &Value) -> Option<T> {
    value.as_str()?.trim().to_lowercase().parse().ok()
}

fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| parsed(value))
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| parsed(value)).filter(|number| number.is_finite())
}

fn whole(value: &Value) -> Option<u64> {
    let exact = |number: &f64| number.fract() == 0.0 && (0.0..MAX_EXACT_WHOLE).contains(number);
    let from_number = || number(value).filter(exact).map(|number| number as u64);
    value.as_u64().or_else(|| parsed(value)).or_else(from_number)
}

fn choice(value: &Value, words: &[&str]) -> Option<Value> {
    parsed::<String>(value).filter(|word| words.contains(&word.as_str())).map(Value::from)
}

fn pair(value: &Value) -> Option<Vec2> {
    match value.as_array()?.as_slice() {
        [x, y] => Some(Vec2::new(number(x)?, number(y)?)),
        _ => None,
    }
}

fn corners(value: &Value) -> Option<Vec<Vec2>> {
    let items = value.as_array().filter(|items| (3..=MAX_CORNERS).contains(&items.len()))?;
    items.iter().map(pair).collect()
}

fn outline(corners: &[Vec2], path: &str) -> Result<Value, Fault> {
    let radius = Polygon::new(corners.iter().copied()).radius();
    if !(MIN_ROCK_RADIUS..=MAX_ROCK_RADIUS).contains(&radius) {
        let range = format!("{MIN_ROCK_RADIUS} to {MAX_ROCK_RADIUS}");
        return Err(Fault::of(path, format!("must have its farthest corner {range} from `pos`")));
    }
    // The world rounds the corners, and they must be convex after that too.
    let mut rounded: Vec<Vec2> = corners.iter().map(|&c| quantise(c, STEPS_PER_UNIT)).collect();
    if Polygon::checked(corners).and(Polygon::checked(&rounded)).is_some() {
        return Ok(json!(corners));
    }
    rounded.reverse();
    Err(match Polygon::checked(&rounded) {
        Some(_) => Fault::of(path, "runs clockwise; list the corners counter-clockwise"),
        None => Fault::of(path, "must be convex: it is concave, crossed or flat at a corner"),
    })
}
