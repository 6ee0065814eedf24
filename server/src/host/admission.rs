//! From a new connection to a seat in a room: the hello, the password, bans and limits.

use std::net::IpAddr;
use std::time::Duration;

use ejecta_room::{ClientId, Inbound, Newcomer, Output, Violation, check_mode};
use ejecta_shared::protocol::web::prove;
use ejecta_shared::protocol::{
    Capabilities, DisconnectCode, DisconnectReason, Hello, Phase, RoomName, ToClient, ToServer,
    VERSION,
};
use ejecta_shared::text::{NameKey, clean_name};
use ejecta_shared::transport::Packet;
use subtle::ConstantTimeEq;

use super::identity::ClientIdentity;
use super::{Host, HostEvent, LinkReport, Player, RoomId, RoomRunner};

const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
/// A pilot who has been quiet this long may have crashed, and be the one who now says hello.
const PRESUMED_GONE: Duration = Duration::from_secs(2);

/// What a transport asks for its connection.
#[derive(Debug, Default)]
pub struct Terms {
    /// The hello holds a proof of the password for this, since others may read it.
    pub challenge: Option<String>,
    /// The size that snapshots should keep to.
    pub snapshot_bytes: Option<usize>,
}

/// A connection that has not been admitted.
#[derive(Debug)]
pub(super) struct Applicant {
    pub address: IpAddr,
    pub terms: Terms,
    inbound: Inbound,
    /// The first release sends none.
    capabilities: Option<Capabilities>,
    room: RoomName,
    /// It has asked for the list of rooms, so its going is no refusal.
    pub only_browses: bool,
    /// It waits for its turn after wrong passwords.
    hello: Option<Hello>,
    /// When its hello is judged, or its time for one is up.
    due: Duration,
}

impl Applicant {
    pub fn new(now: Duration, address: IpAddr) -> Applicant {
        let (terms, inbound, capabilities, room, only_browses, hello) = Default::default();
        Applicant {
            address,
            terms,
            inbound,
            capabilities,
            room,
            only_browses,
            hello,
            due: now + HELLO_TIMEOUT,
        }
    }
}

impl<R: RoomRunner> Host<R> {
    pub(super) fn hear_applicant(
        &mut self,
        now: Duration,
        id: ClientId,
        packet: &Packet,
    ) -> Result<(), DisconnectReason> {
        let Some(applicant) = self.applicants.get_mut(&id) else { return Ok(()) };
        applicant.inbound.receive(now, packet)?;
        while let Some(applicant) = self.applicants.get_mut(&id)
            && let Some(message) = applicant.inbound.next_message(now)?
        {
            match message {
                ToServer::Capabilities(capabilities) => applicant.capabilities = Some(capabilities),
                ToServer::Hello(_) if applicant.hello.is_some() => {
                    return Err(Violation::SecondHello.into());
                }
                ToServer::Hello(mut hello) => {
                    applicant.only_browses = false;
                    if let Some((challenge, password)) =
                        applicant.terms.challenge.as_ref().zip(self.options.password.as_ref())
                        && prove(password, challenge)
                            .as_bytes()
                            .ct_eq(hello.password.as_bytes())
                            .into()
                    {
                        hello.password.clone_from(password);
                    }
                    applicant.due = self.access.book(now, applicant.address, &hello.password)?;
                    if applicant.due <= now {
                        return self.admit(now, id, &hello);
                    }
                    applicant.hello = Some(hello);
                }
                ToServer::ForeignHello(theirs) => {
                    let text = format!(
                        "the server speaks protocol version {VERSION}, and this client version {theirs}"
                    );
                    return Err(DisconnectReason::new(DisconnectCode::Version, text));
                }
                ToServer::Room(name) => {
                    applicant.room = name.parse().map_err(|fault| {
                        DisconnectReason::new(DisconnectCode::Misbehaved, format!("{fault}"))
                    })?;
                }
                ToServer::ListRooms if !applicant.only_browses => {
                    applicant.only_browses = true;
                    self.access.check_ban(applicant.address)?;
                    let mut list = Vec::new();
                    ToClient::Rooms(self.listings()).encode(&mut list);
                    self.outputs.push_back(Output::Send(id, Packet::Stream(list.into())));
                }
                ToServer::Say(_)
                | ToServer::Follow(_)
                | ToServer::ListRooms
                | ToServer::Hangar(_) => {}
            }
        }
        Ok(())
    }

    /// Judges the hellos whose turn has come, and drops those who have sent none.
    pub(super) fn attend_to_applicants(&mut self, now: Duration) {
        while let Some((&id, applicant)) = self.applicants.iter_mut().find(|(_, it)| it.due <= now)
        {
            let hello = applicant.hello.take().ok_or_else(DisconnectReason::silence);
            if let Err(reason) = hello.and_then(|hello| self.admit(now, id, &hello)) {
                self.disconnect(now, id, reason);
            }
        }
    }

    fn admit(
        &mut self,
        now: Duration,
        id: ClientId,
        hello: &Hello,
    ) -> Result<(), DisconnectReason> {
        let Applicant { address, room, capabilities, .. } = &self.applicants[&id];
        let (address, room_name, keeps_key) = (*address, room.clone(), capabilities.is_some());
        let capabilities = capabilities.clone().unwrap_or_default();
        self.access.check(now, address, &hello.password)?;
        // Before an earlier connection of theirs is dropped, which a refusal must leave alone.
        match self.find_room(&room_name) {
            Some(room) => self.check_room(room, &capabilities)?,
            None => self.check_opening(&room_name, address)?,
        }

        let wanted = clean_name(&hello.name);
        let caller =
            ClientIdentity { key: hello.key, keeps_key, address, wanted: NameKey::of(&wanted) };
        self.drop_former_self(now, &caller);
        let limit = self.options.max_players;
        if self.player_count() >= limit {
            let text = format!("the server is full ({limit} of {limit} players)");
            return Err(DisconnectReason::new(DisconnectCode::Full, text));
        }

        let room = self.find_or_open(now, room_name, address)?;
        let Some(((name, room_name), Applicant { inbound, terms, .. })) =
            self.take_seat(room, &wanted).zip(self.applicants.remove(&id))
        else {
            return Ok(());
        };
        let known = self.departed.claim(caller, &name, room_name.clone());
        let (pilot, muted, spectator) = (known.id, known.muted, hello.spectate);
        let link = LinkReport::default();
        self.players.insert(id, Player { room, link, pilot: known, heard_at: None });
        let joined = HostEvent::Joined { room: room_name, name: name.clone(), address, spectator };
        self.events.push_back(joined);
        let snapshot_bytes = terms.snapshot_bytes;
        let newcomer =
            Newcomer { pilot, name, spectator, muted, capabilities, snapshot_bytes, inbound };
        self.rooms.run(room, move |room| {
            room.join(now, id, newcomer);
            // More may have come behind the hello.
            room.handle_packet(now, id, &Packet::Stream(Default::default()));
        });
        Ok(())
    }

    /// The room checks again, since its mode may change meanwhile, and an empty one may give up its match.
    fn check_room(&self, room: RoomId, can: &Capabilities) -> Result<(), DisconnectReason> {
        let playing = self
            .rooms
            .status(room)
            .filter(|it| it.phase == Phase::Playing && !it.members.is_empty());
        let info = &self.directory.entries[&room].info;
        playing.map_or(Ok(()), |status| check_mode(can, status.rules.mode, info))
    }

    /// Returns `wanted`, numbered if it is taken in that room, and the room's name as it is spelt.
    fn take_seat(&mut self, room: RoomId, wanted: &str) -> Option<(String, RoomName)> {
        let (status, entry) = (self.rooms.status(room)?, self.directory.entries.get_mut(&room)?);
        let players = self.players.values().filter(|it| it.room == room).map(Player::name);
        let taken = players.chain(status.own_ships.iter().map(|(name, _)| &**name));
        entry.players += 1;
        Some((entry.names.pick(wanted, taken), entry.info.name.clone()))
    }

    /// A client often learns of a broken link before the server does.
    fn drop_former_self(&mut self, now: Duration, caller: &ClientIdentity) {
        self.take_room_events(now);
        let former = self.players().find(|(_, Player { pilot, heard_at, .. })| {
            let is_quiet = heard_at.is_some_and(|at| now > at + PRESUMED_GONE);
            let looks_like = || {
                pilot.identity.is_keyless_beside(caller) && pilot.name.key.is_like(&caller.wanted)
            };
            pilot.identity.key == caller.key || (is_quiet && looks_like())
        });
        if let Some(id) = former.map(|(id, _)| id) {
            let text = "the same client has connected again";
            self.disconnect(now, id, DisconnectReason::new(DisconnectCode::Replaced, text));
        }
    }
}
