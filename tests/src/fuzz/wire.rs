//! Fuzz targets for the wire, each of which takes all that one end hears on a connection.
//!
//! Such a transcript is a list of entries: a byte for the kind, two bytes of length, and a packet.
//! The kind, modulo 3, is a datagram, a piece of the stream, or the passing of a tick.

use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ejecta_room::{ClientId, Output, RoomOptions};
use ejecta_server::host::{Host, HostOptions};
use ejecta_session::Session;
use ejecta_session::scene::Scene;
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Input;
use ejecta_shared::protocol::hangar::HangarRequest::{self, Choose, End, Start};
use ejecta_shared::protocol::hangar::NextMatch;
use ejecta_shared::protocol::{Capabilities, DecodeError, Hello, HighScore};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::TICK;
use ejecta_shared::transport::Packet;

const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
const TICK_PASSES: u8 = 2;

const CLIENT: ClientId = ClientId(1);
const RECORDED_TICKS: u32 = 70;
/// Enough for the countdown, and for a pursuer to wake.
const MATCH_TICKS: u32 = 450;

/// A little of everything that goes on the wire.
static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
    crate::rules(
        "mode = 'sandbox'\narena.width = 1700\nlaser.range = 900\nrocks.count = 20
        [[place.rock]]\npos = [1000, 700]\nradius = 60\nspin = 15
        [[place.rock]]\npos = [400, 300]\nvel = [30, -5]\noutline = [[-40, -40], [40, -40], [0, 40]]
        [[place.ship]]\npos = [700, 200]\nhold = ['fire', 'left']\nimmune = ['missile']
        [[place.saucer]]\npos = [600, 250]\nvel = [20, 0]\nsize = 'small'\naim = 'exact'
        [[place.pursuer]]\npos = [1600, 200]",
    )
});

/// Both transcripts of a short game.
#[derive(Default)]
pub struct Exchange {
    pub to_host: Vec<u8>,
    pub to_session: Vec<u8>,
}

impl Exchange {
    /// In the main room.
    pub fn record() -> Exchange {
        Exchange::of(Session::new(Duration::ZERO, hello()), RECORDED_TICKS, &[])
    }

    /// The client opens a room, and leads it from the hangar through a short match to the podium.
    pub fn record_match(mode: &str) -> Exchange {
        let (room, can) = ("den".parse().unwrap(), Capabilities::of_this_release());
        let next = NextMatch { mode: mode.into(), bots: Some(1), ..NextMatch::default() };
        let requests = [(10, Choose(next)), (10, Start), (MATCH_TICKS - 10, End)];
        Exchange::of(Session::in_room(Duration::ZERO, hello(), &room, can), MATCH_TICKS, &requests)
    }

    fn of(mut session: Session, ticks: u32, requests: &[(u32, HangarRequest)]) -> Exchange {
        let (mut exchange, mut host) = (Exchange::default(), new_host());
        host.main_room().set_high_scores(vec![HighScore {
            name: "Grace".to_owned(),
            score: 12_340,
            wave: 5,
            date: Some(1_800_000_000),
        }]);
        session.say("hello");
        for (tick, now) in (0..ticks).map(|tick| (tick, TICK * tick)) {
            for (_, request) in requests.iter().filter(|(at, _)| *at == tick) {
                session.request(request.clone());
            }
            session.advance(now, |_| busy_hands());
            while let Some(packet) = session.poll() {
                append(&mut exchange.to_host, Some(&packet));
                host.handle_packet(now, CLIENT, &packet);
            }
            host.step_if_due(now);
            while let Some(Output::Send(_, packet)) = host.poll_output() {
                append(&mut exchange.to_session, Some(&packet));
                session.handle(now, &packet).unwrap();
            }
            append(&mut exchange.to_host, None);
            append(&mut exchange.to_session, None);
        }
        exchange
    }
}

/// The host that has heard `transcript`.
pub fn replay_to_host(transcript: &[u8]) -> Host {
    let (mut host, mut now) = (new_host(), Duration::ZERO);
    for entry in entries(transcript) {
        if let Some(packet) = entry {
            host.handle_packet(now, CLIENT, &packet);
        } else {
            host.step_if_due(now);
            now += TICK;
        }
        while host.poll_output().is_some() {}
    }
    host
}

/// The session that has heard `transcript`, and what it shows.
pub fn replay_to_session(transcript: &[u8]) -> Result<(Session, Scene), DecodeError> {
    let (mut scene, mut now) = (Scene::default(), Duration::ZERO);
    let mut session = Session::new(now, Hello::default());
    for entry in entries(transcript) {
        if let Some(packet) = entry {
            session.handle(now, &packet)?;
            continue;
        }
        now += TICK;
        session.advance(now, |_| busy_hands());
        session.draw(&mut scene, true);
        let world = &scene.world;
        assert!(world.ships.iter().all(|ship| ship.pos.is_finite() && ship.vel.is_finite()));
        assert!(world.rocks.iter().all(|rock| rock.pos.is_finite()));
        assert!(world.pursuers.iter().all(|pursuer| pursuer.pos.is_finite()));
    }
    Ok((session, scene))
}

/// Panics if a world is harmed. Says whether the client is still in.
pub fn feed_host(transcript: &[u8]) -> bool {
    let host = replay_to_host(transcript);
    for world in host.room_ids().into_iter().map(|id| host.room(id).world()) {
        for flight in world.ships().iter().map(|ship| ship.flight) {
            assert_eq!(world.torus().wrap(flight.pos).floor(), flight.pos.floor());
            assert!(flight.vel.length() <= RULES.ship.max_speed + 0.01);
        }
    }
    host.player_count() == 1
}

/// Says whether the session has accepted all of it.
pub fn feed_session(transcript: &[u8]) -> bool {
    replay_to_session(transcript).is_ok()
}

fn new_host() -> Host {
    let mut host = Host::new(
        RULES.clone(),
        1,
        HostOptions {
            room: RoomOptions { greeting: "Welcome".to_owned(), ..RoomOptions::default() },
            ..HostOptions::default()
        },
    );
    host.handle_connect(Duration::ZERO, CLIENT, Ipv4Addr::LOCALHOST.into());
    host
}

fn hello() -> Hello {
    Hello { name: "Ada".to_owned(), ..Hello::default() }
}

fn busy_hands() -> Controls {
    Input::new(1.0, 0.1, true).into()
}

/// With no packet, a tick passes.
fn append(transcript: &mut Vec<u8>, entry: Option<&Packet>) {
    let (kind, bytes): (_, &[u8]) = match entry {
        Some(Packet::Datagram(bytes)) => (DATAGRAM, bytes),
        Some(Packet::Stream(bytes)) => (STREAM, bytes),
        None => (TICK_PASSES, &[]),
    };
    transcript.push(kind);
    transcript.extend((bytes.len() as u16).to_le_bytes());
    transcript.extend(bytes);
}

fn entries(mut transcript: &[u8]) -> impl Iterator<Item = Option<Packet>> {
    std::iter::from_fn(move || {
        let (&[kind, low, high], rest) = transcript.split_first_chunk()?;
        let (bytes, rest) =
            rest.split_at(usize::from(u16::from_le_bytes([low, high])).min(rest.len()));
        transcript = rest;
        Some(match kind % 3 {
            DATAGRAM => Some(Packet::Datagram(bytes.to_vec().into())),
            STREAM => Some(Packet::Stream(bytes.to_vec().into())),
            _ => None,
        })
    })
}
