//! The config of a run: a file and flags, laid one on another and checked.
//!
//! This crate is internal to Ejecta, and changes freely.

mod server;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ejecta_shared::rules::Rules;
use ejecta_shared::rules::config::{Fault, KEYS, Kind, Layer, Setting, key, template};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use serde::Deserialize;
use serde_json::json;
pub use server::{LogFormat, MAX_SHIPS, ServerArgs, ServerConfig};

const MAX_FILE_MEBIBYTES: u64 = 4;
const PREAMBLE: &str = "\
## Ejecta's config. Every key is optional: to set one, take away the `# ` before it.
## Units are world units, seconds and degrees.
";
const KEYS_BESIDE_THE_RULES: &[Setting] = &[
    key(
        "seed",
        Kind::Whole(0, u64::MAX),
        "Fixes the random numbers. Unset: 0 for `sim`, else random",
    )
    .such_as("7"),
    key("server", Kind::Table(server::KEYS), "The flags of `ejecta-server`, which beat these"),
];

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}: too large for a config, which is at most {MAX_FILE_MEBIBYTES} MiB", .0.display())]
    TooLarge(PathBuf),
    #[error("{}: {fault}", path.display())]
    File { path: PathBuf, fault: Fault },
    #[error("--set takes KEY=VALUE, such as rocks.count=30, not `{0}`")]
    NotAPair(String),
    #[error(transparent)]
    Value(#[from] Fault),
}

/// The flags that choose the rules.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Rules", about = None, long_about = None)]
pub struct RulesArgs {
    /// A TOML file of rules, a scenario or a server's settings
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// waves, campaign, hunt, classic or sandbox
    #[arg(long)]
    pub mode: Option<String>,
    /// Fixes the random numbers: the same seed gives the same game
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Sets a key of the config, such as rocks.count=300, and beats the file
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl RulesArgs {
    pub fn load(&self) -> Result<Config, ConfigError> {
        self.load_over(&[])
    }

    /// As `load`, over keys and values that the file and the flags both beat.
    pub fn load_over(&self, defaults: &[(&str, &str)]) -> Result<Config, ConfigError> {
        let keys = keys();
        let mut pile = Layer::default();
        for (key, value) in defaults {
            pile.cover(Layer::from_pair(key, value, &keys)?);
        }
        if let Some(path) = &self.config {
            pile.cover(read(path, &keys)?);
        }
        if let Some(mode) = &self.mode {
            pile.cover(Layer::from_pair("mode", mode, &keys)?);
        }
        for pair in &self.set {
            let not_a_pair = || {
                // What follows the key may be a password.
                let key = pair.trim().split([' ', ':']).next().unwrap_or_default();
                ConfigError::NotAPair(clean_line(key, MAX_CHAT_CHARS))
            };
            let (key, value) = pair.split_once('=').ok_or_else(not_a_pair)?;
            pile.cover(Layer::from_pair(key, value, &keys)?);
        }
        let server = pile.get("server").map(ServerConfig::deserialize).transpose();
        Ok(Config {
            rules: pile.rules().map_err(|fault| self.blame(fault))?,
            seed: self.seed.or_else(|| pile.get("seed")?.as_u64()),
            server: server.map_err(Fault::from)?.unwrap_or_default(),
        })
    }

    /// For a fault between keys, which is the file's unless a flag has a part in it.
    fn blame(&self, fault: Fault) -> ConfigError {
        match &self.config {
            Some(path) if self.set.is_empty() => ConfigError::File { path: path.clone(), fault },
            _ => fault.into(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    pub rules: Rules,
    /// `None` unless one was asked for.
    pub seed: Option<u64>,
    pub server: ServerConfig,
}

impl Config {
    /// For a game that people play, which should differ each time.
    pub fn seed_or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()))
    }

    /// A file that sets nothing, and describes every key.
    pub fn commented_default() -> String {
        let mut defaults = json!(Rules::default());
        defaults["server"] = json!(ServerConfig::default());
        PREAMBLE.to_owned() + &template(&keys(), &defaults)
    }
}

fn keys() -> Vec<Setting> {
    [KEYS, KEYS_BESIDE_THE_RULES].concat()
}

fn read(path: &Path, keys: &[Setting]) -> Result<Layer, ConfigError> {
    const MAX_BYTES: u64 = MAX_FILE_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| ConfigError::Unreadable { path: path.into(), cause })?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(ConfigError::TooLarge(path.into()));
    }
    Layer::from_file(&bytes, keys).map_err(|fault| ConfigError::File { path: path.into(), fault })
}
