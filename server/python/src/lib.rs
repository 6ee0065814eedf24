//! `ejecta._native`: the server's own world, stepped from Python.
//!
//! Nothing here is offered. The package wraps it, and allocates the arrays that it fills.

mod arrays;
mod bearings;
mod episode;
mod fleet;
mod picture;
mod replay;
mod scenery;
mod senses;
mod setup;

use std::path::PathBuf;
use std::sync::Arc;

use ejecta_config::{ConfigError, RulesArgs};
use ejecta_shared::rules::Rules;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The rules as JSON, which can be pickled, and the seed if the config names one.
#[pyfunction]
fn load_rules(config: Option<PathBuf>, set: Vec<String>) -> PyResult<(String, Option<u64>)> {
    let config =
        RulesArgs { config, set, ..RulesArgs::default() }.load().map_err(|error| match &error {
            ConfigError::Unreadable { cause, .. } => {
                std::io::Error::new(cause.kind(), error.to_string()).into()
            }
            _ => value_error(error),
        })?;
    Ok((serde_json::to_string(&config.rules).map_err(value_error)?, config.seed))
}

fn parse_rules(json: &str) -> PyResult<Arc<Rules>> {
    let rules: Rules = serde_json::from_str(json).map_err(value_error)?;
    rules.check().map_err(value_error)?;
    Ok(rules.into())
}

fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{episode::PyEpisode, fleet::Fleet, load_rules, senses::Senses};

    #[pymodule_export]
    const DEFAULT_TICKS: u64 = ejecta_sim::episode::DEFAULT_TICKS;
    #[pymodule_export]
    const FORMAT: u32 = ejecta_sim::trace::FORMAT;
    #[pymodule_export]
    const BOUND: f32 = super::senses::BOUND;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
