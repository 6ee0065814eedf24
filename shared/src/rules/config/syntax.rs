//! From the bytes of a TOML file to plain values, and from a fault back to its line.

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::fault::{BACKSLASH, DECIMAL_COMMA, Fault, LEGACY_ENCODING};
use super::schema::{Setting, paths};

/// UTF-8, or what a byte-order mark says. Bytes that do not decode become U+FFFD, which is harmless
/// in a comment and refused elsewhere.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let cause = "it has zero bytes, as UTF-16 with no byte-order mark does; save it as UTF-8";
        return Err(Fault::on_line(None, format!("this is not plain text in UTF-8: {cause}")));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(super) struct Document<'a> {
    text: &'a str,
    root: DeValue<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, keys: &[Setting]) -> Result<Self, Fault> {
        let table = DeTable::parse(text).map_err(|error| explain(text, &error, keys))?;
        Ok(Document { text, root: DeValue::Table(table.into_inner()) })
    }

    pub fn values(&self) -> Value {
        convert(&self.root)
    }

    pub fn locate(&self, mut fault: Fault) -> Fault {
        let offset = offset_of(&self.root, &format!(".{}", fault.path));
        fault.line = offset.map(|offset| line_at(self.text, offset));
        fault
    }
}

/// Where a key starts in the text. Each step of `path` is `.name` or `[index]`.
fn offset_of(value: &DeValue, path: &str) -> Option<usize> {
    match value {
        DeValue::Table(table) => table.iter().find_map(|(name, item)| {
            match path.strip_prefix('.')?.strip_prefix(name.get_ref().as_ref())? {
                "" => Some(name.span().start),
                rest => offset_of(item.get_ref(), rest),
            }
        }),
        DeValue::Array(items) => {
            let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
            offset_of(items.get(index.parse::<usize>().ok()?)?.get_ref(), rest)
        }
        _ => None,
    }
}

/// One value, as it would stand after `key =`.
pub(super) fn value(key: &str, text: &str) -> Result<Value, Fault> {
    let value = DeValue::parse(text)
        .map_err(|error| Fault::of(key, format!("is not valid TOML: {}", error.message())))?;
    Ok(convert(value.get_ref()))
}

/// What JSON cannot hold, such as `nan`, a date or the zeros of `1.000`, stays text, to be judged
/// in its own words.
fn convert(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix())
            .ok()
            .and_then(serde_json::Number::from_i128)
            .map_or_else(|| whole.to_string().into(), Value::Number),
        DeValue::Float(number) => (number.as_str().parse().ok())
            .and_then(serde_json::Number::from_f64)
            .filter(|plain| plain.to_string() == number.as_str())
            .map_or_else(|| number.as_str().into(), Value::Number),
        DeValue::Array(items) => items.iter().map(|item| convert(item.get_ref())).collect(),
        DeValue::Table(table) => {
            // In the order of the file, so that the first fault is the one named.
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(name, _)| name.span().start);
            let entries = (entries.into_iter())
                .map(|(name, item)| (name.get_ref().to_string(), convert(item.get_ref())));
            Value::Object(entries.collect())
        }
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Of the file's text it quotes only a known key, since anything else may be part of a password.
fn explain(text: &str, error: &toml::de::Error, keys: &[Setting]) -> Fault {
    let number = error.span().map(|span| line_at(text, span.start));
    let line = number.and_then(|number| text.lines().nth(number - 1)).unwrap_or_default();
    let code = line.split('#').next().unwrap_or_default();
    let (key, value) = code.split_once('=').unwrap_or_default();
    let cause = likely_slip(code, value.trim()).unwrap_or(error.message());
    let key = key.trim();
    let is_known = |path: &String| path == key || path.ends_with(&format!(".{key}"));
    let subject = if paths(keys, "").iter().any(is_known) { &format!("`{key}`") } else { "this" };
    Fault::on_line(number, format!("{subject} is not valid TOML: {cause}"))
}

/// The slips whose cause the parser's own message does not name.
fn likely_slip(code: &str, value: &str) -> Option<&'static str> {
    let is_numeric = value.chars().all(|c| c.is_ascii_digit() || "+-., ".contains(c));
    let has_odd_space = code.contains(|c: char| c.is_whitespace() && !c.is_ascii());
    let slips = [
        (code.contains(['“', '”', '‘', '’', '„']), "it has curly quotes; use straight ones"),
        (has_odd_space, "it has a no-break space, or another odd one; use a plain space"),
        (code.contains(['−', '–']), "it has a typographic dash; use a plain minus"),
        (code.contains(char::REPLACEMENT_CHARACTER), LEGACY_ENCODING),
        (is_numeric && value.contains(','), DECIMAL_COMMA),
        (value.starts_with('"') && value.contains('\\'), BACKSLASH),
    ];
    slips.into_iter().find_map(|(is_made, slip)| is_made.then_some(slip))
}
