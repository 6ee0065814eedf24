//! Whole-system tests: hosts and sessions on a simulated link, and the real binaries on loopback.

#![expect(clippy::unwrap_used, reason = "this is test support, where a panic is the report")]

pub mod feel;
pub mod fuzz;
pub mod page;
mod player;
pub mod processes;
pub mod relay;
mod table;

use std::sync::Arc;

use ejecta_config::RulesArgs;
use ejecta_shared::rules::Rules;
pub use player::{Hands, Player};
pub use table::{Moment, Table};

/// The rules that a config file with this text gives.
pub fn rules(config: &str) -> Arc<Rules> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), config).unwrap();
    RulesArgs { config: Some(file.path().into()), ..RulesArgs::default() }
        .load()
        .unwrap()
        .rules
        .into()
}

/// A link with this round trip and jitter in milliseconds, and this percentage lost each way.
pub fn link(delay: u32, jitter: u32, loss: f64) -> ejecta_session::Impairment {
    ejecta_session::Impairment { delay, jitter, loss }
}

/// The median of a benchmark's figures and their range, to so many decimal places.
pub fn spread(figures: impl IntoIterator<Item = f64>, places: usize) -> String {
    let mut sorted: Vec<f64> = figures.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    let (last, middle) = (sorted.len() - 1, sorted.len() / 2);
    let [median, least, most] =
        [sorted[middle].midpoint(sorted[last - middle]), sorted[0], sorted[last]]
            .map(|figure| format!("{figure:.places$}"));
    if least == most { median } else { format!("{median} ({least} to {most})") }
}
