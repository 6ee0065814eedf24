//! What each of the admin's commands does to a host.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::{Room, RoomStatus};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason, RoomName};
use ejecta_shared::rules::Mode;
use ejecta_shared::text::{NameKey, word};

use super::command::{Command, HELP, Refusal};
use super::status;
use crate::host::{Host, PilotRecord, RoomId, RoomRunner, network_of};
use crate::service::bans::{BanChange, Bans};

#[derive(Debug, Default)]
pub(in crate::service) struct Done {
    pub text: String,
    /// Already in force, and still to be written to the disk.
    pub to_keep: Option<BanChange>,
    /// It is true once this room has got through its orders.
    pub awaits: Option<RoomId>,
}

pub(in crate::service) struct Executor<'a, R> {
    pub host: &'a mut Host<R>,
    pub bans: &'a mut Bans,
    pub now: Duration,
    /// With none named, a command is for the main room, and a pilot's name may be of any.
    pub room: Option<RoomName>,
}

impl<R: RoomRunner> Executor<'_, R> {
    pub fn execute(mut self, command: Command) -> Result<Done, Refusal> {
        let text = match command {
            Command::In(room, command) => {
                self.find(&room)?;
                return Executor { room: Some(room), ..self }.execute(*command);
            }
            Command::Ban(whom) => return self.ban(&whom),
            Command::Unban(whom) => return self.unban(&whom),
            Command::Say(text) => {
                return self.order("said".to_owned(), move |room| room.say(&text));
            }
            Command::Bots(count) => {
                return self.order(format!("bots: {count}"), move |room| room.set_bots(count));
            }
            Command::Mode(mode) => return self.restart(mode),
            Command::Restart => return self.restart(self.meant()?.1.rules.mode),
            // The console makes it, off this thread, if there is a data directory.
            Command::Backup(_) => return Err(Refusal("this server keeps no files".into())),
            Command::Help => HELP.to_owned(),
            Command::Status => self.meant().map(|(id, it)| status::room(self.host, id, &it))?,
            Command::StatusAsJson if self.room.is_some() => {
                status::json(self.host, vec![self.meant()?.0])
            }
            Command::StatusAsJson => status::json(self.host, self.host.room_ids()),
            Command::Rooms => status::rooms(self.host),
            Command::Bans => self.list_bans(),
            Command::Close(name) => self.close(&name)?,
            Command::Kick(name) => self.kick(&name)?,
            Command::Mute(name) => format!("muted {}", self.mute(&name, true)?),
            Command::Unmute(name) => format!("unmuted {}", self.mute(&name, false)?),
            Command::Announce(text) => {
                for (id, text) in self.host.room_ids().into_iter().zip(std::iter::repeat(text)) {
                    self.host.rooms.run(id, move |room| room.say(&text));
                }
                "announced".to_owned()
            }
        };
        Ok(Done { text, ..Done::default() })
    }

    fn find(&self, name: &RoomName) -> Result<(RoomId, Arc<RoomStatus>), Refusal> {
        let found =
            self.host.find_room(name).and_then(|id| Some((id, self.host.rooms.status(id)?)));
        found.ok_or_else(|| Refusal(format!("no room is called `{name}`; `rooms` lists them")))
    }

    fn meant(&self) -> Result<(RoomId, Arc<RoomStatus>), Refusal> {
        self.find(&self.room.clone().unwrap_or_default())
    }

    fn order(
        &mut self,
        text: String,
        job: impl FnOnce(&mut Room) + Send + 'static,
    ) -> Result<Done, Refusal> {
        let (id, _) = self.meant()?;
        self.host.rooms.run(id, job);
        Ok(Done { text, to_keep: None, awaits: Some(id) })
    }

    fn restart(&mut self, mode: Mode) -> Result<Done, Refusal> {
        let now = self.now;
        self.order(format!("a new round of {} has begun", word(mode)), move |room| {
            let rules = room.match_rules();
            room.restart_with(now, Arc::new(rules.at(mode, rules.difficulty)));
        })
    }

    fn close(&mut self, name: &RoomName) -> Result<String, Refusal> {
        if name.is_main() {
            return Err(Refusal("the main room is always open; `restart` starts it again".into()));
        }
        let (id, text) = (self.find(name)?.0, "the server's admin has closed this room");
        self.host.close_room(self.now, id, &DisconnectReason::new(DisconnectCode::Kicked, text));
        Ok(format!("closed {name}"))
    }

    fn kick(&mut self, name: &str) -> Result<String, Refusal> {
        let PilotRecord { client, name, .. } = self.player(name)?;
        let id = client.ok_or_else(|| Refusal(format!("{name} has left already")))?;
        let reason = DisconnectReason::new(DisconnectCode::Kicked, "kicked by the server's admin");
        self.host.disconnect(self.now, id, reason);
        Ok(format!("kicked {name}"))
    }

    /// A name that is not of the meant room is looked for in the others, unless one was named.
    fn player(&self, name: &str) -> Result<PilotRecord, Refusal> {
        let (_, meant) = self.meant()?;
        if let Some(pilot) = self.host.find_pilot(name, |room| *room == meant.name) {
            return Ok(pilot);
        }
        if meant.own_ships.iter().any(|(ship, _)| same_name(ship, name)) {
            let text =
                format!("`{name}` is one of the server's own ships; `bots N` sets their number");
            return Err(Refusal(text));
        }
        let pilot = self.host.find_pilot(name, |_| self.room.is_none());
        let pilot = pilot
            .ok_or_else(|| Refusal(format!("no player is called `{name}`; `status` lists them")))?;
        match self.host.find_pilot(name, |room| *room != pilot.room) {
            Some(other) if other.client.is_some() || pilot.client.is_none() => {
                Err(Refusal(format!(
                    "`{name}` is a name in {} and in {}; put `in ROOM` before the command",
                    pilot.room, other.room
                )))
            }
            _ => Ok(pilot),
        }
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
            .filter(|&(id, it)| network_of(it.address()) == network && Some(id) != client);
        let others: Vec<&str> = others.map(|(_, player)| player.name()).collect();

        let name = named.map(|pilot| pilot.name).unwrap_or_default();
        let mut text = format!("banned {network} {name}").trim_end().to_owned();
        if !others.is_empty() {
            text += &format!("\ndropped at that address: {}", others.join(", "));
        }
        let namesake = self.host.find_pilot(whom, |_| true).map(|pilot| network_of(pilot.address));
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
                .or_else(|| at(self.host.find_pilot(whom, |_| true)?.address)),
        };
        let networks = networks
            .ok_or_else(|| Refusal(format!("`{whom}` is not banned; `bans` lists who is")))?;
        Ok(self.change_bans(BanChange::Lift(networks), format!("unbanned {whom}")))
    }

    fn change_bans(&mut self, change: BanChange, text: String) -> Done {
        self.bans.apply(&change);
        self.host.set_banned(self.now, self.bans.networks());
        Done { text, to_keep: Some(change), awaits: None }
    }

    fn list_bans(&self) -> String {
        let lines: Vec<String> =
            self.bans.iter().map(|(at, name)| format!("{at} {name}")).collect();
        if lines.is_empty() { "nobody is banned".to_owned() } else { lines.join("\n") }
    }
}

fn same_name(a: &str, b: &str) -> bool {
    NameKey::of(a).is_like(&NameKey::of(b))
}

fn address(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| text.parse().ok().map(|with_port: SocketAddr| with_port.ip()))
}
