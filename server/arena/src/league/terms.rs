//! What is fixed for a whole league, and kept beside its results so that every game has the same.

use std::path::Path;
use std::sync::Arc;

use ejecta_shared::pilot::TimeLimits;
use ejecta_shared::rules::Rules;
use ejecta_system::exit::Failure;
use ejecta_system::storage::JsonFile;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::FORMAT;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Terms {
    pub(super) version: String,
    pub(super) rules: Arc<Rules>,
    pub(super) ticks: u64,
    pub(super) frame_skip: u32,
    pub(super) time_limits: TimeLimits,
    pub(super) sandbox: bool,
}

impl Terms {
    /// Otherwise each entry flies alone.
    pub(super) fn is_duel(&self) -> bool {
        self.rules.mode.info().has_sides
    }

    pub(super) fn read(out: &Path) -> Result<Terms, Failure> {
        let missing = || Failure::bad_input(format!("{} has no league.json", out.display()));
        file(out).read().map_err(Failure::bad_input)?.ok_or_else(missing)
    }

    /// Keeps these terms in `out`. Once it `has_games`, they must be those that it has.
    pub(super) fn settle(&self, out: &Path, has_games: bool) -> Result<(), Failure> {
        if !has_games {
            let write = file(out).amend_or(|| self.clone(), |kept| *kept = self.clone());
            return write.map_err(Failure::bad_input);
        }
        // A later release goes on with an earlier one's league.
        let kept = Terms { version: self.version.clone(), ..Terms::read(out)? };
        let Some(change) = difference("", &json!(kept), &json!(self)) else {
            return Ok(());
        };
        Err(Failure::bad_input(format!(
            "the games in {} were played on other terms: {change}; keep to them, or give another --out",
            out.display()
        )))
    }
}

fn file(out: &Path) -> JsonFile {
    JsonFile { path: out.join("league.json"), format: FORMAT }
}

/// The first one, in words.
fn difference(path: &str, old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(olds), Value::Object(news)) => {
            olds.keys().chain(news.keys()).find_map(|key| {
                difference(format!("{path}.{key}").trim_start_matches('.'), &old[key], &new[key])
            })
        }
        _ => (old != new).then(|| format!("{path} was {old}, and is now {new}")),
    }
}
