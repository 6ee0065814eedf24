//! From TOML to plain values, remembering the line on which each key stands.

use std::collections::BTreeMap;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::Fault;
use super::fault::excerpt;
use super::schema::join;

pub(super) const DECIMAL_COMMA: &str =
    "write a number with a decimal point and no comma, such as 1.5 or 1500";

/// Where each key starts in the text.
type Offsets = BTreeMap<String, usize>;

pub(super) struct Document<'a> {
    text: &'a str,
    offsets: Offsets,
    pub values: Value,
}

impl Document<'_> {
    pub fn parse(text: &str) -> Result<Document<'_>, Fault> {
        let table = DeTable::parse(text).map_err(|error| explain(text, &error))?;
        let mut offsets = Offsets::new();
        let values = convert(&DeValue::Table(table.into_inner()), "", &mut offsets);
        Ok(Document { text, offsets, values })
    }

    pub fn locate(&self, mut fault: Fault) -> Fault {
        fault.line = self.offsets.get(&fault.path).map(|&offset| line_at(self.text, offset));
        fault
    }
}

/// One value, as it would stand after `key =`.
pub(super) fn value(key: &str, text: &str) -> Result<Value, Fault> {
    let value = DeValue::parse(text)
        .map_err(|error| Fault::of(key, format!("is not valid TOML: {}", error.message())))?;
    Ok(convert(value.get_ref(), key, &mut Offsets::new()))
}

/// What JSON cannot hold, such as `nan` or a date, stays text, to be refused in its own words.
fn convert(value: &DeValue, path: &str, offsets: &mut Offsets) -> Value {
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
            .map_or_else(|| number.as_str().into(), Value::Number),
        DeValue::Array(items) => (items.iter().enumerate())
            .map(|(index, item)| convert(item.get_ref(), &format!("{path}[{index}]"), offsets))
            .collect(),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(name, _)| name.span().start);
            let entries = entries.into_iter().map(|(name, item)| {
                let path = join(path, name.get_ref());
                let item = convert(item.get_ref(), &path, offsets);
                offsets.insert(path, name.span().start);
                (name.get_ref().to_string(), item)
            });
            Value::Object(entries.collect())
        }
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn explain(text: &str, error: &toml::de::Error) -> Fault {
    let number = error.span().map(|span| line_at(text, span.start));
    let line = number.and_then(|number| text.lines().nth(number - 1)).unwrap_or_default();
    let code = line.split('#').next().unwrap_or_default();
    let cause = likely_slip(code).unwrap_or(error.message());
    // A line that holds a secret is named by its key alone.
    let shown = if code.contains("password") { "password".to_owned() } else { excerpt(code) };
    let message = match shown.as_str() {
        "" => format!("this is not valid TOML: {cause}"),
        _ => format!("`{shown}` is not valid TOML: {cause}"),
    };
    Fault::on_line(number, message)
}

/// The slips that people and word processors make, in better words than the parser's.
fn likely_slip(code: &str) -> Option<&'static str> {
    let value = code.split_once('=').map_or("", |(_, value)| value.trim());
    let is_flag = |word: &str| word == "true" || word == "false";
    let slip = if code.contains(['“', '”', '‘', '’', '„']) {
        "it has curly quotes; use straight ones"
    } else if code.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "it has a no-break space, or another odd one; use a plain space"
    } else if code.contains(['−', '–']) {
        "it has a typographic dash; use a plain minus"
    } else if code.contains(char::REPLACEMENT_CHARACTER) {
        "it has a character in a legacy encoding; save the file as UTF-8"
    } else if value.contains(',')
        && value.chars().all(|c| c.is_ascii_digit() || "+-., ".contains(c))
    {
        DECIMAL_COMMA
    } else if is_flag(&value.to_lowercase()) && !is_flag(value) {
        "write true and false in lower case"
    } else if value.starts_with('"') && value.contains('\\') {
        "put text with a backslash in 'single quotes'"
    } else {
        return None;
    };
    Some(slip)
}
