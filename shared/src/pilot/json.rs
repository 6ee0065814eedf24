//! How numbers are written in traces and for bots: to four decimals, and angles in degrees.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::geometry::{Polygon, Vec2, nearest_whole};

const STEPS: f64 = 10_000.0;

fn rounded(value: f64) -> f64 {
    nearest_whole(value * STEPS) / STEPS
}

pub fn number<S: Serializer>(value: &f64, to: S) -> Result<S::Ok, S::Error> {
    rounded(*value).serialize(to)
}

pub fn vector<S: Serializer>(vector: &Vec2, to: S) -> Result<S::Ok, S::Error> {
    vector.map(rounded).serialize(to)
}

pub fn any_number<S: Serializer>(value: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    value.map(rounded).serialize(to)
}

pub fn any_vector<S: Serializer>(vector: &Option<Vec2>, to: S) -> Result<S::Ok, S::Error> {
    vector.map(|vector| vector.map(rounded)).serialize(to)
}

/// Like `vector`, but never rounded up onto the far edge of the arena.
pub fn place<S: Serializer>(pos: &Vec2, to: S) -> Result<S::Ok, S::Error> {
    pos.map(|value| rounded(value).min(value.floor() + 0.9999)).map(rounded).serialize(to)
}

pub fn outline<S: Serializer>(outline: &Polygon, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(outline.iter().map(|corner| corner.map(rounded)))
}

pub fn degrees<S: Serializer>(radians: &f64, to: S) -> Result<S::Ok, S::Error> {
    rounded(radians.to_degrees()).serialize(to)
}

/// From 0 up to 360.
pub fn heading<S: Serializer>(radians: &f64, to: S) -> Result<S::Ok, S::Error> {
    rounded(rounded(radians.to_degrees()).rem_euclid(360.0)).serialize(to)
}

pub fn read_degrees<'a, D: Deserializer<'a>>(from: D) -> Result<f64, D::Error> {
    f64::deserialize(from).map(f64::to_radians)
}

pub fn read_outline<'a, D: Deserializer<'a>>(from: D) -> Result<Polygon, D::Error> {
    Vec::deserialize(from).map(Polygon::new)
}

/// A list, without the items that only a later release knows.
pub fn read_known<'a, D: Deserializer<'a>, T: DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let items = Vec::<serde_json::Value>::deserialize(from)?;
    Ok(items.into_iter().filter_map(|item| T::deserialize(item).ok()).collect())
}

/// For a field under whose name an earlier release let a bot put anything.
pub fn read_or_default<'a, D: Deserializer<'a>, T: DeserializeOwned + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(serde_json::Value::deserialize(from)?).unwrap_or_default())
}

/// So that an earlier release is not sent a key that it would warn of.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
