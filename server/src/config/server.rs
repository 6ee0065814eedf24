//! The `[server]` table: how a server is run, as against the rules of its game.

use std::net::SocketAddr;
use std::path::PathBuf;

use ejecta_shared::rules::config::Kind::{Address, Choice, Flag, Text, Whole};
use ejecta_shared::rules::config::{Setting, key};
use ejecta_shared::text::MAX_CHAT_CHARS;
use serde::{Deserialize, Serialize};

const MAX_PATH_CHARS: usize = 4_096;
const MAX_SHIPS: u64 = 1_024;

pub(super) const KEYS: &[Setting] = &[
    key("name", Text(40), "What the server is called"),
    key("greeting", Text(MAX_CHAT_CHARS), "Said to each pilot who joins"),
    key("bind", Address, "Where it listens. Unset: UDP port 4747 of every address")
        .such_as("\"0.0.0.0:4747\""),
    key("bots", Whole(0, MAX_SHIPS), "Ships flown by the autopilot"),
    key("max_players", Whole(1, MAX_SHIPS), "The most pilots at once"),
    key("password", Text(128), "What a pilot must know to join").such_as("\"secret\""),
    key("data_dir", Text(MAX_PATH_CHARS), "Holds its key, high scores and bans")
        .such_as("\"/var/lib/ejecta\""),
    key("record", Text(MAX_PATH_CHARS), "A replay to write").such_as("\"game.ejr\""),
    key("metrics", Address, "Serves /metrics and /healthz").such_as("\"127.0.0.1:9747\""),
    key("announce", Flag, "Whether games on the local network list it"),
    key("agones", Flag, "Whether it reports to an Agones sidecar"),
    key("log_format", Choice(&["text", "json"]), "The form of a line of its log"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerConfig {
    pub name: String,
    pub greeting: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bind: Option<SocketAddr>,
    pub bots: usize,
    pub max_players: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_dir: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metrics: Option<SocketAddr>,
    pub announce: bool,
    pub agones: bool,
    pub log_format: LogFormat,
}

impl Default for ServerConfig {
    fn default() -> ServerConfig {
        ServerConfig {
            name: "Ejecta".to_owned(),
            greeting: String::new(),
            bind: None,
            bots: 0,
            max_players: 16,
            password: None,
            data_dir: None,
            record: None,
            metrics: None,
            announce: true,
            agones: false,
            log_format: LogFormat::Text,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}
