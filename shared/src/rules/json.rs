//! Rules as JSON, from a server or a replay that may be of a later release.

use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::config::{Fault, KEYS, Layer};
use super::{CampaignRules, Placements, Rules};

/// The tables from which a client predicts its own ship.
const VITAL: [&str; 3] = ["arena", "ship", "laser"];

impl Rules {
    /// For whoever reads them from outside: key by key, they cost more than their length.
    pub const MAX_JSON_BYTES: usize = 16 * 1_024;

    /// Leaves out what is placed and the waves, which a client or a viewer meets in the arena instead.
    pub fn to_json(&self) -> String {
        let campaign = CampaignRules { start: self.campaign.start, wave: Vec::new() };
        json!(Rules { place: Placements::default(), campaign, ..self.clone() }).to_string()
    }

    /// Reads leniently. A later release may allow more, so a value beyond this one's limits gives
    /// way to the default, unless nothing could be shown right without it.
    pub fn from_json(json: &str) -> Result<Rules, Fault> {
        let mut tables: Map<String, Value> = serde_json::from_str(json)?;
        for (table, value) in &mut tables {
            if let Some(keys) = value.as_object_mut().filter(|_| !VITAL.contains(&table.as_str())) {
                keys.retain(|key, value| {
                    Layer::from_pair(&format!("{table}.{key}"), &value.to_string(), KEYS).is_ok()
                });
            }
        }
        let mut rules: Rules = Rules::deserialize_leniently(Value::Object(tables))?;
        if rules.check_density().is_err() {
            rules.rocks.count = None;
        }
        rules.check().map(|()| rules)
    }

    /// A key or a value that this release does not know, such as a later mode, gives way to the default.
    pub fn deserialize_leniently<'de, D: Deserializer<'de>, R: From<Rules>>(
        from: D,
    ) -> Result<R, D::Error> {
        let mut tables = Map::<String, Value>::deserialize(from)?;
        let is_known = |part: Value| Rules::deserialize(part).is_ok();
        tables.retain(|table, value| {
            if let Value::Object(keys) = value {
                keys.retain(|key, value| is_known(json!({ table: { key: value } })));
            }
            is_known(json!({ table: value }))
        });
        Rules::deserialize(Value::Object(tables)).map(R::from).map_err(serde::de::Error::custom)
    }
}
