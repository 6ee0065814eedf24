//! What each of the admin's commands does to a host.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::{ClientId, Member};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason};
use ejecta_shared::rules::Rules;
use ejecta_shared::text::word;

use super::command::{Command, HELP, Refusal};
use crate::host::{Host, network_of};
use crate::service::bans::{BanChange, Bans};

#[derive(Debug)]
pub(in crate::service) struct Done {
    pub text: String,
    /// Already in force, and still to be written to the disk.
    pub to_keep: Option<BanChange>,
}

pub(in crate::service) struct Executor<'a> {
    pub host: &'a mut Host,
    pub bans: &'a mut Bans,
    pub now: Duration,
}

impl Executor<'_> {
    pub fn execute(mut self, command: Command) -> Result<Done, Refusal> {
        let text = match command {
            Command::Ban(whom) => return self.ban(&whom),
            Command::Unban(whom) => return self.unban(&whom),
            Command::Help => HELP.to_owned(),
            Command::Status => self.status(),
            Command::Bans => self.list_bans(),
            Command::Kick(name) => {
                let (id, _, name) = self.player(&name)?;
                let reason =
                    DisconnectReason::new(DisconnectCode::Kicked, "kicked by the server's admin");
                self.host.disconnect(self.now, id, reason);
                format!("kicked {name}")
            }
            Command::Mute(name) => format!("muted {}", self.mute(&name, true)?),
            Command::Unmute(name) => format!("unmuted {}", self.mute(&name, false)?),
            Command::Say(text) => {
                self.host.room.say(&text);
                "said".to_owned()
            }
            Command::Bots(count) => {
                self.host.room.set_bots(count);
                format!("bots: {count}")
            }
            Command::Mode(mode) => {
                self.restart(Arc::new(Rules { mode, ..Rules::clone(self.rules()) }))
            }
            Command::Restart => self.restart(self.rules().clone()),
        };
        Ok(Done { text, to_keep: None })
    }

    fn rules(&self) -> &Arc<Rules> {
        self.host.world().rules()
    }

    fn restart(&mut self, rules: Arc<Rules>) -> String {
        self.host.room.restart_with(self.now, rules);
        format!("a new round of {} has begun", word(self.rules().mode))
    }

    /// Names are unique, whatever their case.
    fn player(&self, name: &str) -> Result<(ClientId, IpAddr, String), Refusal> {
        let found = self.host.players().find(|(.., member)| same_name(&member.name, name));
        let found = found.map(|(id, address, member)| (id, address, member.name.clone()));
        found.ok_or_else(|| Refusal(format!("no player is called `{name}`; `status` lists them")))
    }

    fn mute(&mut self, name: &str, muted: bool) -> Result<String, Refusal> {
        let (id, _, name) = self.player(name)?;
        self.host.room.member_mut(id).into_iter().for_each(|member| member.muted = muted);
        Ok(name)
    }

    /// An address is never read as a name, or a pilot could draw a ban meant for that address.
    fn ban(&mut self, whom: &str) -> Result<Done, Refusal> {
        let (address, name) = match address(whom) {
            Some(address) => (address, String::new()),
            None => self.player(whom).map(|(_, address, name)| (address, name))?,
        };
        let text = format!("banned {} {name}", network_of(address)).trim_end().to_owned();
        Ok(self.change_bans(BanChange::Add(address, name), text))
    }

    fn unban(&mut self, whom: &str) -> Result<Done, Refusal> {
        let is_meant = |&(network, name): &(IpAddr, &str)| match address(whom) {
            Some(address) => network_of(address) == network,
            None => same_name(name, whom),
        };
        let networks: Vec<IpAddr> = self.bans.iter().filter(is_meant).map(|ban| ban.0).collect();
        if networks.is_empty() {
            return Err(Refusal(format!("`{whom}` is not banned; `bans` lists who is")));
        }
        Ok(self.change_bans(BanChange::Lift(networks), format!("unbanned {whom}")))
    }

    fn change_bans(&mut self, change: BanChange, text: String) -> Done {
        self.bans.apply(&change);
        self.host.set_banned(self.now, self.bans.networks());
        Done { text, to_keep: Some(change) }
    }

    fn list_bans(&self) -> String {
        let lines: Vec<String> =
            self.bans.iter().map(|(at, name)| format!("{at} {name}")).collect();
        if lines.is_empty() { "nobody is banned".to_owned() } else { lines.join("\n") }
    }

    fn status(&self) -> String {
        let (options, round) = (self.host.room.options(), self.host.room.round_state());
        let (mode, difficulty) = (word(self.rules().mode), word(self.rules().difficulty));
        let mut lines = vec![
            format!(
                "{}: {mode}, {difficulty}, wave {}, {}",
                options.name,
                round.wave,
                word(round.outcome)
            ),
            format!(
                "players: {} of {}, bots: {}",
                self.host.player_count(),
                self.host.options().max_players,
                options.bots
            ),
        ];
        lines
            .extend(self.host.players().map(|(_, address, member)| self.describe(address, member)));
        lines.join("\n")
    }

    fn describe(&self, address: IpAddr, player: &Member) -> String {
        let doing = match player.ship.and_then(|ship| self.host.world().ship(ship)) {
            Some(ship) => format!("score {}, lives {}", ship.tally.score, ship.tally.lives),
            None => "watching".to_owned(),
        };
        let (address, ping) = (address.to_canonical(), player.round_trip.as_millis());
        let muted = if player.muted { ", muted" } else { "" };
        format!("  {:<16} {address:<15} {ping:>4} ms  {doing}{muted}", player.name)
    }
}

fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn address(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| text.parse().ok().map(|with_port: SocketAddr| with_port.ip()))
}
