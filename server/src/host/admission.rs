//! From a new connection to a seat in the room: the hello, the password, bans and limits.

use std::net::IpAddr;
use std::time::Duration;

use ejecta_room::{ClientId, Inbound, Newcomer, Violation};
use ejecta_shared::protocol::web::prove;
use ejecta_shared::protocol::{
    Capabilities, DisconnectCode, DisconnectReason, Hello, ToServer, VERSION,
};
use ejecta_shared::text::{NameKey, clean_name};
use ejecta_shared::transport::Packet;
use subtle::ConstantTimeEq;

use super::identity::ClientIdentity;
use super::{Host, HostEvent};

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
    /// It waits for its turn after wrong passwords.
    hello: Option<Hello>,
    /// When its hello is judged, or its time for one is up.
    due: Duration,
}

impl Applicant {
    pub fn new(now: Duration, address: IpAddr) -> Applicant {
        let (terms, inbound, capabilities, hello) = Default::default();
        Applicant { address, terms, inbound, capabilities, hello, due: now + HELLO_TIMEOUT }
    }
}

impl Host {
    pub(super) fn hear_applicant(
        &mut self,
        now: Duration,
        id: ClientId,
        packet: &Packet,
    ) -> Result<(), DisconnectReason> {
        let Some(applicant) = self.applicants.get_mut(&id) else { return Ok(()) };
        applicant.inbound.receive(now, packet)?;
        while let Some(message) = applicant.inbound.next_message(now)? {
            match message {
                ToServer::Capabilities(capabilities) => applicant.capabilities = Some(capabilities),
                ToServer::Hello(_) if applicant.hello.is_some() => {
                    return Err(Violation::SecondHello.into());
                }
                ToServer::Hello(mut hello) => {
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
                ToServer::Say(_)
                | ToServer::Follow(_)
                | ToServer::Room(_)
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
        let applicant = &self.applicants[&id];
        let address = applicant.address;
        self.access.check(now, address, &hello.password)?;
        let capabilities = applicant.capabilities.clone().unwrap_or_default();
        self.room.check(&capabilities)?;

        let (wanted, keeps_key) = (clean_name(&hello.name), applicant.capabilities.is_some());
        let caller =
            ClientIdentity { key: hello.key, keeps_key, address, wanted: NameKey::of(&wanted) };
        self.drop_former_self(now, &caller);
        let limit = self.options.max_players;
        if self.player_count() >= limit {
            let text = format!("the server is full ({limit} of {limit} players)");
            return Err(DisconnectReason::new(DisconnectCode::Full, text));
        }

        let Some(Applicant { inbound, terms, .. }) = self.applicants.remove(&id) else {
            return Ok(());
        };
        let (name, spectator) = (self.room.free_name(&wanted), hello.spectate);
        let known = self.departed.claim(caller, &name);
        let (pilot, muted) = (known.id, known.muted);
        self.players.insert(id, known);
        self.events.push_back(HostEvent::Joined { name: name.clone(), address, spectator });
        let snapshot_bytes = terms.snapshot_bytes;
        self.room.join(
            now,
            id,
            Newcomer { pilot, name, spectator, muted, capabilities, snapshot_bytes, inbound },
        );
        // More may have come behind the hello.
        self.room.handle_packet(now, id, &Packet::Stream(Default::default()));
        Ok(())
    }

    /// A client often learns of a broken link before the server does.
    fn drop_former_self(&mut self, now: Duration, caller: &ClientIdentity) {
        let former = self.room.members().find(|(id, member)| {
            let (known, quiet) = (&self.players[id], member.silence(now) > Some(PRESUMED_GONE));
            let looks_like = || {
                known.identity.is_keyless_beside(caller) && known.name.key.is_like(&caller.wanted)
            };
            known.identity.key == caller.key || (quiet && looks_like())
        });
        if let Some(id) = former.map(|(id, _)| id) {
            let text = "the same client has connected again";
            self.room.disconnect(now, id, DisconnectReason::new(DisconnectCode::Replaced, text));
        }
        self.take_room_events();
    }
}
