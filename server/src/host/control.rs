//! What the program round a host can ask of it, and what the host tells that program.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ejecta_shared::protocol::{Chat, Farewell, Reason, ToClient};
use ejecta_shared::rules::{Difficulty, Mode, Rules};
use ejecta_shared::state::{Crew, Id, Outcome, Tally};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};

use super::{ClientId, Host, HostOptions, admission};

/// Names and chat are already cleaned.
#[derive(Clone, Debug, PartialEq)]
pub enum HostEvent {
    Joined {
        name: String,
        address: IpAddr,
        spectator: bool,
    },
    Left {
        name: String,
        address: IpAddr,
        why: String,
    },
    /// A connection ended before it was admitted.
    Refused {
        address: IpAddr,
        why: String,
    },
    Chat {
        name: String,
        text: String,
    },
    RoundOver(RoundResult),
    /// The host was overloaded or suspended, and this much time was not played.
    FellBehind {
        skipped: Duration,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct RoundResult {
    pub mode: Mode,
    pub difficulty: Difficulty,
    pub outcome: Outcome,
    pub wave: u32,
    pub pilots: Vec<PilotResult>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PilotResult {
    pub name: String,
    pub crew: Crew,
    pub tally: Tally,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClientStatus {
    pub id: ClientId,
    pub name: String,
    pub address: IpAddr,
    /// A spectator has none.
    pub ship: Option<Id>,
    pub round_trip: Duration,
    pub muted: bool,
}

impl Host {
    pub fn options(&self) -> &HostOptions {
        &self.options
    }

    /// Pilots and spectators.
    pub fn player_count(&self) -> usize {
        self.members().count()
    }

    pub fn players(&self) -> Vec<ClientStatus> {
        let status = |(id, member): (ClientId, &super::client::Member)| ClientStatus {
            id,
            name: member.name.clone(),
            address: self.clients[&id].address,
            ship: member.ship,
            round_trip: member.round_trip,
            muted: member.muted,
        };
        self.members().map(status).collect()
    }

    pub fn set_round_trip(&mut self, id: ClientId, round_trip: Duration) {
        if let Some(member) = self.clients.get_mut(&id).and_then(|client| client.member.as_mut()) {
            member.round_trip = round_trip;
        }
    }

    pub fn set_muted(&mut self, id: ClientId, muted: bool) {
        if let Some(member) = self.clients.get_mut(&id).and_then(|client| client.member.as_mut()) {
            member.muted = muted;
        }
    }

    /// Replaces the list of bans, and drops whoever is on it.
    pub fn set_banned(&mut self, now: Duration, addresses: impl IntoIterator<Item = IpAddr>) {
        self.gate.set_banned(addresses);
        let banned = self.clients.iter().filter(|(_, client)| self.gate.is_banned(client.address));
        for id in banned.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.dismiss(now, id, admission::banned());
        }
    }

    pub fn set_bots(&mut self, count: usize) {
        self.options.bots = count;
        let bots = self.world().ships().iter().filter(|ship| ship.crew == Crew::Wingmate);
        let bots: Vec<Id> = bots.map(|ship| ship.id).collect();
        for &surplus in bots.iter().skip(count) {
            self.game.leave(surplus);
        }
        for number in bots.len() + 1..=count {
            let ship = self.game.join(&self.free_name(&format!("Bot {number}")), Crew::Wingmate);
            self.game.engage_autopilot(ship, self.options.skill);
        }
        self.update_roster();
    }

    /// A new round at once, under these rules.
    pub fn restart(&mut self, rules: Arc<Rules>) {
        if rules != *self.world().rules() {
            self.broadcast(&ToClient::Rules(rules.clone()));
        }
        self.game.restart(rules);
        self.roster.warp_all();
        self.update_roster();
        self.post_all_standings();
    }

    /// Speaks to everyone, as the server.
    pub fn say(&mut self, text: &str) {
        self.broadcast(&ToClient::Chat(Chat {
            from: None,
            text: clean_line(text, MAX_CHAT_CHARS),
        }));
    }

    pub fn shut_down(&mut self, now: Duration, why: &str) {
        let clients = std::mem::take(&mut self.clients);
        // One at a time, so that nobody is told of everybody else's leaving.
        for (id, client) in clients {
            self.clients.insert(id, client);
            self.dismiss(now, id, Farewell::new(Reason::Shutdown, why));
        }
    }

    pub(super) fn handle_chat(&mut self, now: Duration, id: ClientId, text: &str) {
        let Some(member) = self.clients.get_mut(&id).and_then(|client| client.member.as_mut())
        else {
            return;
        };
        let (name, text) = (member.name.clone(), clean_line(text, MAX_CHAT_CHARS));
        let objection = if member.muted {
            Some("You are muted on this server.")
        } else {
            (!member.chat_allowance.spend(now)).then_some("Not sent: one line a second, please.")
        };
        if let Some(objection) = objection {
            self.outbox.send(id, &ToClient::Chat(Chat { from: None, text: objection.to_owned() }));
        } else if !text.is_empty() {
            self.broadcast(&ToClient::Chat(Chat { from: Some(name.clone()), text: text.clone() }));
            self.events.push_back(HostEvent::Chat { name, text });
        }
    }

    pub(super) fn round_result(&self) -> RoundResult {
        let (world, round) = (self.world(), self.world().round());
        let ships = world.ships().iter();
        RoundResult {
            mode: world.rules().mode,
            difficulty: world.rules().difficulty,
            outcome: round.outcome,
            wave: round.wave,
            pilots: ships
                .map(|ship| PilotResult {
                    name: ship.name.to_string(),
                    crew: ship.crew,
                    tally: ship.tally,
                })
                .collect(),
        }
    }
}
