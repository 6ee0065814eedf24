//! Rules as JSON from a server, which may be of a later release.

use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::Rules;

impl Rules {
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
