//! The `[server]` table and its flags: how a server is run, as against the rules of its game.

use std::ffi::OsStr;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::builder::{RangedU64ValueParser, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use ejecta_shared::rules::config::Kind::{
    Address, Choice, Flag, IpAddresses, Path, Text, Url, Urls, Whole,
};
use ejecta_shared::rules::config::{Setting, key};
use ejecta_shared::text::{MAX_CHAT_CHARS, MAX_PASSWORD_CHARS, MAX_SERVER_NAME_CHARS};
use ejecta_sim::ai::autopilot::Skill;
use serde::{Deserialize, Serialize};

pub const MAX_SHIPS: u64 = 1_024;
const MAX_ROOMS: u64 = 256;
const MAX_RECORD_MIB: u64 = 1 << 30;

pub(super) const KEYS: &[Setting] = &[
    key("name", Text(MAX_SERVER_NAME_CHARS), "What the server is called"),
    key("greeting", Text(MAX_CHAT_CHARS), "Said to each pilot who joins"),
    key("bind", Address, "Where it listens. Unset: UDP port 4747 of every address")
        .such_as("\"0.0.0.0:4747\""),
    key("bots", Whole(0, MAX_SHIPS), "Ships flown by the autopilot"),
    key("skill", Choice(&["novice", "regular", "ace"]), "How well those fly"),
    key("max_players", Whole(1, MAX_SHIPS), "The most pilots and spectators at once"),
    key("max_rooms", Whole(1, MAX_ROOMS), "The most rooms at once, the main one included"),
    key("hangar", Flag, "Whether the main room waits in the hangar between matches"),
    key("password", Text(MAX_PASSWORD_CHARS), "What a pilot must know to join")
        .such_as("\"secret\""),
    key("data_dir", Path, "Holds its key, high scores and bans").such_as("\"/var/lib/ejecta\""),
    key("record", Path, "A replay to write").such_as("\"game.ejr\""),
    key(
        "record_mib",
        Whole(1, MAX_RECORD_MIB),
        "The most that the main room's replays hold, in MiB",
    ),
    key("web", Address, "Where it serves the page. Unset: the TCP port of `bind`")
        .such_as("\"127.0.0.1:8080\""),
    key("no_web", Flag, "Whether it serves no page"),
    key("public_url", Url, "The link that friends are given").such_as("\"https://rocks.example/\""),
    key("web_origins", Urls, "Other sites whose pages may join"),
    key("web_proxies", IpAddresses, "Whose X-Forwarded-For is believed"),
    key("metrics", Address, "Serves /metrics and /healthz").such_as("\"127.0.0.1:9747\""),
    key("announce", Flag, "Whether games on the local network list it"),
    key("map_port", Flag, "Whether it asks the router to forward its port from the internet"),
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
    pub skill: Skill,
    pub max_players: usize,
    pub max_rooms: usize,
    pub hangar: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_dir: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<PathBuf>,
    pub record_mib: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metrics: Option<SocketAddr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub web: Option<SocketAddr>,
    pub no_web: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public_url: Option<String>,
    pub web_origins: Vec<String>,
    pub web_proxies: Vec<IpAddr>,
    pub announce: bool,
    pub map_port: bool,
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
            skill: Skill::default(),
            max_players: 16,
            max_rooms: 8,
            hangar: false,
            password: None,
            data_dir: None,
            record: None,
            record_mib: 1_024,
            metrics: None,
            web: None,
            no_web: false,
            public_url: None,
            web_origins: Vec::new(),
            web_proxies: Vec::new(),
            announce: true,
            map_port: false,
            agones: false,
            log_format: LogFormat::Text,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

/// A flag for each key of the table.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Server", about = None, long_about = None)]
pub struct ServerArgs {
    /// The IP address and UDP port to listen on [default: port 4747 of every address]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    bind: Option<SocketAddr>,
    /// What the server is called [default: Ejecta]
    #[arg(long, value_name = "TEXT", value_parser = ShortText(MAX_SERVER_NAME_CHARS))]
    name: Option<String>,
    /// Said to each pilot who joins
    #[arg(long, value_name = "TEXT", value_parser = ShortText(MAX_CHAT_CHARS))]
    greeting: Option<String>,
    /// What a pilot must know to join
    #[arg(long, value_name = "P", value_parser = ShortText(MAX_PASSWORD_CHARS))]
    #[arg(env = "EJECTA_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// The most pilots and spectators at once [default: 16]
    #[arg(long, value_name = "N", value_parser = ships_from(1))]
    max_players: Option<usize>,
    /// The most rooms at once, the main one included [default: 8]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(1..=MAX_ROOMS))]
    max_rooms: Option<usize>,
    /// The main room waits in the hangar between matches
    #[arg(long)]
    hangar: bool,
    /// Ships flown by the autopilot [default: 0]
    #[arg(long, value_name = "N", value_parser = ships_from(0))]
    bots: Option<usize>,
    /// How well those fly [default: ace]
    #[arg(long, ignore_case = true)]
    skill: Option<Skill>,
    /// Holds the key, the high scores and the bans [default: the user's data directory]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Write a replay. Earlier ones are kept as FILE.old and FILE.old.N
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The most that the main room's replays hold, in MiB. The oldest go first [default: 1024]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RECORD_MIB))]
    record_mib: Option<u64>,
    /// Serve /metrics and /healthz over HTTP
    #[arg(long, value_name = "ADDR", value_parser = address)]
    metrics: Option<SocketAddr>,
    /// Serve the page here [default: the TCP port with the game's address and number]
    #[arg(long, value_name = "ADDR", value_parser = address, conflicts_with = "no_web")]
    web: Option<SocketAddr>,
    /// Serve no page
    #[arg(long)]
    no_web: bool,
    /// The link that friends are given, where the page is behind a name or a proxy
    #[arg(long, value_name = "URL", value_parser = url)]
    public_url: Option<String>,
    /// Let a page from this site join too; may be given again
    #[arg(long, value_name = "URL", value_parser = url)]
    web_origin: Vec<String>,
    /// Believe the X-Forwarded-For of the proxy at this address; may be given again
    #[arg(long, value_name = "IP")]
    web_proxy: Vec<IpAddr>,
    /// Stay off the list of games on the local network
    #[arg(long)]
    no_announce: bool,
    /// Ask the router to forward the port from the internet, by PCP, NAT-PMP or UPnP
    #[arg(long)]
    map_port: bool,
    /// Report to an Agones sidecar, and end when the game has emptied
    #[arg(long)]
    agones: bool,
    /// The form of a line of the log [default: text]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    log_format: Option<LogFormat>,
}

impl ServerArgs {
    pub fn over(self, file: ServerConfig) -> ServerConfig {
        ServerConfig {
            name: self.name.unwrap_or(file.name),
            greeting: self.greeting.unwrap_or(file.greeting),
            bind: self.bind.or(file.bind),
            bots: self.bots.unwrap_or(file.bots),
            skill: self.skill.unwrap_or(file.skill),
            max_players: self.max_players.unwrap_or(file.max_players),
            max_rooms: self.max_rooms.unwrap_or(file.max_rooms),
            hangar: file.hangar || self.hangar,
            // A variable that is set but empty must not unlock a server that the file locks.
            password: self.password.filter(|password| !password.is_empty()).or(file.password),
            data_dir: self.data_dir.or(file.data_dir),
            record: self.record.or(file.record),
            record_mib: self.record_mib.unwrap_or(file.record_mib),
            metrics: self.metrics.or(file.metrics),
            no_web: self.no_web || (file.no_web && self.web.is_none()),
            web: self.web.or(file.web),
            public_url: self.public_url.or(file.public_url),
            web_origins: [file.web_origins, self.web_origin].concat(),
            web_proxies: [file.web_proxies, self.web_proxy].concat(),
            announce: file.announce && !self.no_announce,
            map_port: file.map_port || self.map_port,
            agones: file.agones || self.agones,
            log_format: self.log_format.unwrap_or(file.log_format),
        }
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    text.trim().parse().map_err(|_| format!("it must be {Address}"))
}

fn url(text: &str) -> Result<String, String> {
    ejecta_shared::text::link(text).map(str::to_owned).ok_or_else(|| format!("it must be {Url}"))
}

fn ships_from(least: u64) -> RangedU64ValueParser<usize> {
    (least..=MAX_SHIPS).into()
}

/// Text of at most so many characters. Unlike clap's own errors, its error does not quote the
/// value, which may be a password.
#[derive(Clone)]
struct ShortText(usize);

impl TypedValueParser for ShortText {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let text = StringValueParser::new().parse_ref(command, flag, value)?;
        if text.chars().count() <= self.0 {
            return Ok(text);
        }
        let flag = flag.and_then(clap::Arg::get_long).unwrap_or_default();
        let message = format!("--{flag} must be {}\n", Text(self.0));
        Err(clap::Error::raw(ErrorKind::ValueValidation, message).with_cmd(command))
    }
}
