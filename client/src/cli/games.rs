//! The commands that go straight into a game.

use std::net::SocketAddr;
use std::sync::Arc;

use clap::{Args, value_parser};
use ejecta_arena::program::{BotCommand, TimeoutArgs};
use ejecta_config::{Config, RulesArgs};
use ejecta_game::app::Opening;
use ejecta_game::profile::Profile;
use ejecta_game::solo::Solo;
use ejecta_session::Impairment;
use ejecta_session::remote::{Destination, Join};
use ejecta_shared::protocol::{Fingerprint, RoomName};
use ejecta_shared::text::{MAX_PASSWORD_CHARS, clean_name};
use ejecta_system::exit::{Failure, print};

use crate::exec_pilot::ExecPilot;
use crate::{desktop, window};

const MAX_WINGMATES: i64 = 63;

#[derive(Debug, Args)]
struct NameArg {
    /// Your name in this game [default: the one in the settings]
    #[arg(long)]
    name: Option<String>,
}

impl NameArg {
    fn or_kept(&self, profile: &Profile) -> String {
        clean_name(self.name.as_ref().unwrap_or(&profile.settings.name))
    }
}

#[derive(Debug, Args)]
struct PasswordArg {
    /// The game's password, of at most 128 characters
    #[arg(long, env = "EJECTA_PASSWORD", hide_env_values = true)]
    password: Option<String>,
}

impl PasswordArg {
    /// An empty one is none. Clap would check the length too, but it quotes what it refuses.
    fn checked(self) -> Result<Option<String>, Failure> {
        let password = self.password.filter(|password| !password.is_empty());
        match password.as_deref().map(|password| password.chars().count()) {
            Some(length) if length > MAX_PASSWORD_CHARS => Err(Failure::bad_input(format!(
                "a password has at most {MAX_PASSWORD_CHARS} characters, and this one has {length}"
            ))),
            _ => Ok(password),
        }
    }
}

#[derive(Debug, Args)]
struct WingmatesArg {
    /// Wingmates flown by the autopilot
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=MAX_WINGMATES))]
    bots: Option<u8>,
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  ejecta play --mode classic --set difficulty=hard
  ejecta play --bots 2 --set rocks.collisions=bounce
  ejecta play --exec 'python3 bot.py'")]
pub(super) struct PlayArgs {
    #[command(flatten)]
    name: NameArg,
    #[command(flatten)]
    wingmates: WingmatesArg,
    /// Let this program fly the ship, and watch it
    #[arg(long, value_name = "CMD")]
    exec: Option<BotCommand>,
    #[command(flatten)]
    timeout: TimeoutArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

impl PlayArgs {
    pub fn opening(mut self, profile: &Profile) -> Result<Opening, Failure> {
        let config = self.rules.load_over(&[("cheats", "true")])?;
        self.name.name = self.name.name.or(self.exec.as_ref().map(BotCommand::name));
        let empty_seats = config.rules.mode.info().seats.saturating_sub(1);
        let solo = Solo {
            seed: config.seed_or_random(),
            wingmates: self.wingmates.bots.map_or(empty_seats.into(), usize::from),
            rules: Arc::new(config.rules),
            name: self.name.or_kept(profile),
            ..Solo::default()
        };
        let bot = self.exec.map(|command| ExecPilot::boxed(command, self.timeout.bot_timeout));
        Ok(Opening::Solo(solo, bot))
    }
}

#[derive(Debug, Args)]
pub(super) struct HostArgs {
    /// Where to listen [default: UDP port 4747 of every address]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,
    /// Ask the router to forward the port from the internet, by PCP, NAT-PMP or UPnP
    #[arg(long)]
    map_port: bool,
    #[command(flatten)]
    name: NameArg,
    #[command(flatten)]
    wingmates: WingmatesArg,
    #[command(flatten)]
    password: PasswordArg,
    #[command(flatten)]
    rules: RulesArgs,
}

impl HostArgs {
    fn config_and_name(self, profile: &Profile) -> Result<(Config, String), Failure> {
        let (mut config, name) = (self.rules.load()?, self.name.or_kept(profile));
        let server = &mut config.server;
        server.bind = self.bind.or(server.bind);
        server.map_port |= self.map_port;
        server.bots = self.wingmates.bots.map_or(server.bots, usize::from);
        server.password = self.password.checked()?.or(server.password.take());
        Ok((config, name))
    }

    pub fn opening(self, profile: &Profile, in_hangar: bool) -> Result<Opening, Failure> {
        let asks_name = in_hangar && self.name.name.is_none() && profile.settings.name.is_empty();
        let (mut config, name) = self.config_and_name(profile)?;
        if asks_name && config.server.name == Config::default().server.name {
            "Ejecta party".clone_into(&mut config.server.name);
        }
        config.server.hangar |= in_hangar;
        // A server opens a port and moves the last replay aside, which a failure should not.
        window::expect_display()?;
        let (hosted, contact) = desktop::host(config, &name)?;
        print(contact.banner())?;
        Ok(if asks_name { Opening::HostUnnamed(hosted) } else { Opening::Host(hosted) })
    }
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  ejecta join 192.168.1.20
  ejecta join http://192.168.1.20:4747/
  ejecta join mars.example --room friday
  ejecta join mars.example:5000 --name Ada --password secret
  ejecta join localhost --delay 150 --jitter 10 --loss 5")]
pub(super) struct JoinArgs {
    /// The server's name, address or link. The port is 4747 unless one is given
    #[arg(value_name = "HOST[:PORT]")]
    destination: Destination,
    /// Join this room, and open it if need be [default: the link's, or the main one]
    #[arg(long, value_name = "NAME")]
    room: Option<RoomName>,
    #[command(flatten)]
    name: NameArg,
    #[command(flatten)]
    password: PasswordArg,
    /// Only watch, with no ship
    #[arg(long)]
    spectate: bool,
    /// Join only a server with this identity, and trust it from now on
    #[arg(long)]
    fingerprint: Option<Fingerprint>,
    #[command(flatten)]
    impairment: Impairment,
}

impl JoinArgs {
    pub fn opening(self, profile: &Profile) -> Result<Opening, Failure> {
        Ok(Opening::Join(Join {
            password: self.password.checked()?.unwrap_or_default(),
            spectate: self.spectate,
            fingerprint: self.fingerprint,
            room: self.room.unwrap_or(self.destination.room),
            impairment: self.impairment,
            ..Join::new(self.destination.address, &self.name.or_kept(profile))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_that_the_menus_could_not_take_is_refused_unquoted() {
        let of_length = |length| PasswordArg { password: Some("ж".repeat(length)) }.checked();
        assert!(of_length(MAX_PASSWORD_CHARS).is_ok());
        let refusal = format!("{:?}", of_length(MAX_PASSWORD_CHARS + 1).unwrap_err());
        assert!(refusal.contains("at most 128") && !refusal.contains('ж'), "{refusal}");
    }

    #[test]
    fn an_empty_password_from_outside_does_not_unlock_a_hosted_game() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("game.toml");
        std::fs::write(&file, "server.password = 'sesame'").unwrap();
        let args = HostArgs {
            bind: None,
            map_port: false,
            name: NameArg { name: None },
            wingmates: WingmatesArg { bots: None },
            password: PasswordArg { password: Some(String::new()) },
            rules: RulesArgs { config: Some(file), ..RulesArgs::default() },
        };
        let (config, _) = args
            .config_and_name(&Profile::open(
                std::rc::Rc::new(desktop::Files::default()),
                home.path(),
                home.path(),
            ))
            .unwrap();
        assert_eq!(config.server.password.as_deref(), Some("sesame"));
    }
}
