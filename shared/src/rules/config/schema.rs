//! How a key is described: its name, the values that it takes, and what it is for.

use std::fmt;

use crate::geometry::MAX_CORNERS;

pub(super) const MAX_SIDE: u32 = 65_536;
pub(super) const MAX_SPEED: f64 = 20_000.0;
pub(super) const MIN_ROCK_RADIUS: f64 = 1.0;
pub(super) const MAX_ROCK_RADIUS: f64 = 1_000.0;

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    pub(super) about: &'static str,
    /// As TOML. The default config shows it for a key that has no default.
    pub(super) example: &'static str,
}

pub const fn key(name: &'static str, kind: Kind, about: &'static str) -> Setting {
    Setting { name, kind, about, example: "" }
}

impl Setting {
    pub const fn such_as(self, example: &'static str) -> Setting {
        Setting { example, ..self }
    }
}

/// The values that a key takes. Ranges include both ends.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Flag,
    Whole(u64, u64),
    Number(f64, f64),
    Choice(&'static [&'static str]),
    Choices(&'static [&'static str]),
    /// At most this many characters.
    Text(usize),
    Path,
    Address,
    IpAddresses,
    Url,
    Urls,
    Place,
    Velocity,
    Outline,
    Table(&'static [Setting]),
    /// At most this many tables.
    List(&'static [Setting], usize),
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Kind::Flag => write!(out, "true or false"),
            Kind::Whole(low, high) => write!(out, "a whole number from {low} to {high}"),
            Kind::Number(low, high) => write!(out, "a number from {low} to {high}"),
            Kind::Choice(words) => write!(out, "one of {}", words.join(", ")),
            Kind::Choices(words) => write!(out, "a list of any of {}", words.join(", ")),
            Kind::Text(most) => write!(out, "text of at most {most} characters"),
            Kind::Path => write!(out, "a path"),
            Kind::Address => write!(out, "an IP address and a port, such as 127.0.0.1:4747"),
            Kind::IpAddresses => write!(out, "a list of IP addresses"),
            Kind::Url => write!(out, "a link, such as https://rocks.example/"),
            Kind::Urls => write!(out, "a list of links, such as https://rocks.example/"),
            Kind::Place => write!(out, "[x, y], each from -{MAX_SIDE} to {MAX_SIDE}"),
            Kind::Velocity => write!(out, "[x, y], at a speed of at most {MAX_SPEED}"),
            Kind::Outline => write!(out, "a list of 3 to {MAX_CORNERS} [x, y] corners"),
            Kind::Table(_) => write!(out, "a table of keys"),
            Kind::List(_, most) => {
                write!(out, "at most {most} tables, each headed in [[double brackets]]")
            }
        }
    }
}

pub(super) fn join(table: &str, name: &str) -> String {
    if table.is_empty() { name.to_owned() } else { format!("{table}.{name}") }
}

/// The kind of a dotted key that is not inside a list.
pub(super) fn find(keys: &[Setting], path: &str) -> Option<Kind> {
    let named = |name| keys.iter().find(|key| key.name == name).map(|key| key.kind);
    match path.split_once('.') {
        None => named(path),
        Some((table, rest)) => match named(table)? {
            Kind::Table(keys) => find(keys, rest),
            _ => None,
        },
    }
}

/// Every dotted key under `table`, tables and lists included.
pub(super) fn paths(keys: &[Setting], table: &str) -> Vec<String> {
    let mut all = Vec::new();
    for key in keys {
        let path = join(table, key.name);
        all.push(path.clone());
        if let Kind::Table(inner) | Kind::List(inner, _) = key.kind {
            all.extend(paths(inner, &path));
        }
    }
    all
}
