//! From the bytes of a config file, and from `KEY=VALUE` pairs, to [`Rules`].
//!
//! Each source becomes a [`Layer`], checked against a table of keys. Layers are laid one on
//! another, and the pile on the preset of its difficulty. A source is read strictly, whereas the
//! serde form of `Rules` ignores unknown keys, which a later server may send.

mod conform;
mod fault;
mod keys;
mod schema;
mod syntax;
mod template;

pub use fault::Fault;
pub use keys::KEYS;
pub use schema::{Kind, Setting, key};
use serde::Deserialize;
use serde_json::{Map, Value, json};
pub use template::template;

use super::{Collisions, Difficulty, Mode, Rules};

/// Rocks that collide cost a test for each pair that overlaps, so their density is bounded.
const MIN_AREA_PER_COLLIDING_ROCK: u64 = 100;

/// Checked values for some of the keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer(Map<String, Value>);

impl Layer {
    /// Reads a TOML file.
    pub fn from_file(bytes: &[u8], keys: &[Setting]) -> Result<Layer, Fault> {
        Layer::from_text(&syntax::decode(bytes)?, keys)
    }

    /// It links no tables of encodings, which the page would have to download.
    pub(super) fn from_text(text: &str, keys: &[Setting]) -> Result<Layer, Fault> {
        let document = syntax::Document::parse(text, keys)?;
        let checked = conform::table(&document.values(), keys, "", keys);
        checked.map(Layer).map_err(|fault| document.locate(fault))
    }

    /// Reads one dotted key and its value. A word needs no quotes.
    pub fn from_pair(key: &str, value: &str, keys: &[Setting]) -> Result<Layer, Fault> {
        let (key, value) = (key.trim(), value.trim());
        let value = match schema::find(keys, key) {
            None => return Err(Fault::unsettable(key, keys)),
            Some(Kind::Text(_) | Kind::Path) if !value.starts_with('"') => value.into(),
            Some(_) if value.starts_with(['[', '{', '"', '\'']) => syntax::value(key, value)?,
            Some(_) => value.into(),
        };
        let nested = key.rsplit('.').fold(value, |inner, name| json!({ name: inner }));
        conform::table(&nested, keys, "", keys).map(Layer)
    }

    /// Lays `above` on this layer. Tables are merged; any other value is replaced.
    pub fn cover(&mut self, above: Layer) {
        merge(&mut self.0, above.0);
    }

    /// The value of a key at the top level.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// These values, and for the rest the preset of their mode and difficulty.
    pub fn rules(&self) -> Result<Rules, Fault> {
        let difficulty = self.get("difficulty").map(Difficulty::deserialize).transpose()?;
        let mode = self.get("mode").map(Mode::deserialize).transpose()?;
        let preset = Rules::preset(mode.unwrap_or_default(), difficulty.unwrap_or_default());
        let mut values = values_of(&preset)?;
        merge(&mut values, self.0.clone());
        let rules = Rules::deserialize(values)?;
        rules.check_density()?;
        let waves = rules.campaign.waves().len();
        if rules.campaign.start as usize > waves {
            return Err(Fault::of(
                "campaign.start",
                format!("is past the last wave, which is {waves}"),
            ));
        }
        Ok(rules)
    }
}

impl Rules {
    /// Holds rules that came from a server or a replay to the limits of the config file.
    pub fn check(&self) -> Result<(), Fault> {
        conform::table(&serde_json::to_value(self)?, KEYS, "", KEYS)?;
        self.check_density()
    }

    pub(super) fn check_density(&self) -> Result<(), Fault> {
        let (width, height) = (self.arena.width, self.arena.height);
        let room = u64::from(width) * u64::from(height) / MIN_AREA_PER_COLLIDING_ROCK;
        let rocks = u64::from(self.rocks.count.unwrap_or(0)) + self.place.rock.len() as u64;
        let waves = if self.mode == Mode::Campaign { self.campaign.waves() } else { &[] };
        let mut all =
            waves.iter().filter_map(|wave| wave.collisions).chain([self.rocks.collisions]);
        if all.any(|it| it != Collisions::Pass) && rocks > room {
            let problem = format!(
                "is too high: a {width} x {height} arena holds {room} colliding rocks, not {rocks}"
            );
            return Err(Fault::of("rocks.count", problem));
        }
        Ok(())
    }
}

fn values_of(rules: &Rules) -> Result<Map<String, Value>, Fault> {
    Ok(Map::deserialize(serde_json::to_value(rules)?)?)
}

fn merge(below: &mut Map<String, Value>, above: Map<String, Value>) {
    for (name, value) in above {
        match (below.entry(name).or_insert(Value::Null), value) {
            (Value::Object(below), Value::Object(above)) => merge(below, above),
            (slot, value) => *slot = value,
        }
    }
}
