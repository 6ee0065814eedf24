//! What each of the admin's commands does to a host.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::Member;
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason};
use ejecta_shared::rules::Rules;
use ejecta_shared::text::{NameKey, word};

use super::command::{Command, HELP, Refusal};
use crate::host::{Host, PilotRecord, network_of};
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
            // The console makes it, off this thread, if there is a data directory.
            Command::Backup(_) => return Err(Refusal("this server keeps no files".into())),
            Command::Help => HELP.to_owned(),
            Command::Status => self.status(),
            Command::Bans => self.list_bans(),
            Command::Kick(name) => {
                let PilotRecord { client, name, .. } = self.player(&name)?;
                let id = client.ok_or_else(|| Refusal(format!("{name} has left already")))?;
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

    fn player(&mut self, name: &str) -> Result<PilotRecord, Refusal> {
        self.host.find_pilot(name).ok_or_else(|| {
            Refusal(if self.host.world().ships().iter().any(|ship| same_name(&ship.name, name)) {
                format!("`{name}` is one of the server's own ships; `bots N` sets their number")
            } else {
                format!("no player is called `{name}`; `status` lists them")
            })
        })
    }

    fn mute(&mut self, name: &str, muted: bool) -> Result<String, Refusal> {
        let pilot = self.player(name)?;
        self.host.set_muted(&pilot, muted);
        Ok(pilot.name)
    }

    /// An address is never read as a name, or a pilot could draw a ban meant for that address.
    fn ban(&mut self, whom: &str) -> Result<Done, Refusal> {
        let (address, named) = match address(whom) {
            Some(address) => (address, None),
            None => self.player(whom).map(|pilot| (pilot.address, Some(pilot)))?,
        };
        let network = network_of(address);
        let client = named.as_ref().and_then(|pilot| pilot.client);
        let others = self
            .host
            .players()
            .filter(|&(id, at, _)| network_of(at) == network && Some(id) != client);
        let others: Vec<&str> = others.map(|(.., member)| member.name.as_str()).collect();

        let name = named.map(|pilot| pilot.name).unwrap_or_default();
        let mut text = format!("banned {network} {name}").trim_end().to_owned();
        if !others.is_empty() {
            text += &format!("\ndropped at that address: {}", others.join(", "));
        }
        let namesake = self.host.find_pilot(whom).map(|pilot| network_of(pilot.address));
        if let Some(theirs) = namesake.filter(|&theirs| theirs != network) {
            text += &format!("\nthe player called {whom} is elsewhere: `ban {theirs}` bans them");
        }
        Ok(self.change_bans(BanChange::Add(address, name), text))
    }

    /// A name is the one on a ban, or else that of anyone whom a ban has hit.
    fn unban(&mut self, whom: &str) -> Result<Done, Refusal> {
        let banned = |is_meant: &dyn Fn(IpAddr, &str) -> bool| {
            let meant = self.bans.iter().filter(|&(network, name)| is_meant(network, name));
            Some(meant.map(|ban| ban.0).collect::<Vec<_>>()).filter(|meant| !meant.is_empty())
        };
        let at = |address| banned(&|network, _| network == network_of(address));
        let networks = match address(whom) {
            Some(address) => at(address),
            None => banned(&|_, name| name == whom)
                .or_else(|| banned(&|_, name| same_name(name, whom)))
                .or_else(|| at(self.host.find_pilot(whom)?.address)),
        };
        let networks = networks
            .ok_or_else(|| Refusal(format!("`{whom}` is not banned; `bans` lists who is")))?;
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
    NameKey::of(a).is_like(&NameKey::of(b))
}

fn address(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| text.parse().ok().map(|with_port: SocketAddr| with_port.ip()))
}
