//! What goes on the ordered stream. A tag, once released, keeps its meaning for ever.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::codec::{DecodeError, body, put_frame, take};
use super::hangar::{Hangar, HangarRequest, Podium};
use super::{Capabilities, RoomInfo, RoomListing, VERSION};
use crate::contest::Contest;
use crate::defence::Defence;
use crate::geometry::{Torus, Vec2};
use crate::mode::Objective;
use crate::rules::Rules;
use crate::state::{Id, Outcome, Tally};
use crate::time::Tick;

#[derive(Clone, Debug, PartialEq)]
pub enum ToServer {
    Hello(Hello),
    /// A hello in another version, of which only the number can be read.
    ForeignHello(u16),
    Say(String),
    /// Asks for the view of a ship or a pursuer, while the client has no ship to fly.
    Follow(Id),
    /// Comes before the hello, so that admission can go by it.
    Capabilities(Capabilities),
    /// Comes before the hello. Without it, a client goes to the main room.
    Room(String),
    /// In place of a hello. The client hangs up once it has the answer.
    ListRooms,
    Hangar(HangarRequest),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    pub password: String,
    pub spectate: bool,
    /// A secret by which the client is known again. The first release makes a new one each run.
    pub key: [u8; 16],
}

impl ToServer {
    pub fn encode(&self, out: &mut Vec<u8>) {
        match self {
            ToServer::Hello(hello) => put_frame(out, 1, &(VERSION, hello)),
            ToServer::ForeignHello(version) => put_frame(out, 1, version),
            ToServer::Say(text) => put_frame(out, 2, text),
            ToServer::Follow(id) => put_frame(out, 3, id),
            ToServer::Capabilities(list) => put_frame(out, 4, list),
            ToServer::Room(name) => put_frame(out, 5, name),
            ToServer::ListRooms => put_frame(out, 6, &()),
            ToServer::Hangar(request) => put_json(out, 7, request),
        }
    }

    /// `None` for a tag that this release does not know.
    pub fn decode(tag: u8, bytes: &[u8]) -> Result<Option<ToServer>, DecodeError> {
        Ok(Some(match tag {
            1 => match body(bytes)? {
                VERSION => ToServer::Hello(body::<(u16, Hello)>(bytes)?.1),
                other => ToServer::ForeignHello(other),
            },
            2 => ToServer::Say(body(bytes)?),
            3 => ToServer::Follow(body(bytes)?),
            4 => ToServer::Capabilities(body(bytes)?),
            5 => ToServer::Room(body(bytes)?),
            6 => ToServer::ListRooms,
            // A later release may ask for more.
            7 => return Ok(json(bytes).ok().map(ToServer::Hangar)),
            _ => return Ok(None),
        }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ToClient {
    /// Comes before the welcome, and again whenever the rules change.
    Rules(Arc<Rules>),
    Welcome(Welcome),
    Joined(Vec<Joined>),
    Left(Id),
    Standings(Vec<Standing>),
    Round(RoundState),
    Chat(Chat),
    HighScores(Vec<HighScore>),
    Radar(Vec<Blip>),
    /// Comes before the welcome.
    Capabilities(Capabilities),
    /// Follows the rules.
    Objective(Objective),
    /// The tick of the standings that follow, which a snapshot may overtake or lag behind.
    AsOf(Tick),
    /// Comes before the welcome.
    Room(RoomInfo),
    /// The main room and those that are listed.
    Rooms(Vec<RoomListing>),
    Hangar(Box<Hangar>),
    Podium(Box<Podium>),
    /// Their names. In a crowd, only the first of them.
    Spectators(Vec<String>),
    /// How much of the wave's work is done, in hundredths. `None` if the field cannot be cleared.
    Cleared(Option<u8>),
    /// `None` in a mode with no sides.
    Contest(Option<Contest>),
    /// `None` but in a campaign.
    Defence(Option<Box<Defence>>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// A spectator has no ship.
    pub ship: Option<Id>,
    pub tick: Tick,
    /// For a bot's own use. It is the world's only if the host chose that.
    pub seed: u64,
    pub server_name: String,
    pub greeting: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joined {
    pub ship: Id,
    pub seat: u16,
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub ship: Id,
    pub tally: Tally,
    pub ping_ms: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoundState {
    pub wave: u32,
    pub outcome: Outcome,
    pub started: Tick,
    pub ended: Option<Tick>,
    pub pursuer_at: Option<Tick>,
    pub next_round_at: Option<Tick>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    /// `None` when the server itself speaks.
    pub from: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HighScore {
    pub name: String,
    pub score: u32,
    pub wave: u32,
    /// In seconds since 1970. The dates follow the list, where the first release does not look.
    #[serde(skip)]
    pub date: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blip {
    pub id: Id,
    pub kind: BlipKind,
    cell: [u8; 2],
}

impl Blip {
    const CELLS_PER_SIDE: f64 = 256.0;

    pub fn new(id: Id, kind: BlipKind, torus: Torus, pos: Vec2) -> Blip {
        let cell = pos / torus.size() * Blip::CELLS_PER_SIDE;
        Blip { id, kind, cell: [cell.x as u8, cell.y as u8] }
    }

    /// The middle of its cell.
    pub fn pos(&self, torus: Torus) -> Vec2 {
        let cell = Vec2::new(self.cell[0].into(), self.cell[1].into());
        (cell + 0.5) / Blip::CELLS_PER_SIDE * torus.size()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlipKind {
    Ship,
    Saucer,
    Pursuer,
    /// Sent once only a few are left, so that the last rocks of a wave can be found.
    /// Also how a kind from a later release is read.
    #[serde(other)]
    Rock,
}

impl ToClient {
    pub fn encode(&self, out: &mut Vec<u8>) {
        match self {
            ToClient::Rules(rules) => put_frame(out, 1, &rules.to_json()),
            ToClient::Welcome(welcome) => put_frame(out, 2, welcome),
            ToClient::Joined(pilots) => put_frame(out, 3, pilots),
            ToClient::Left(ship) => put_frame(out, 4, ship),
            ToClient::Standings(standings) => put_frame(out, 5, standings),
            ToClient::Round(round) => put_frame(out, 6, round),
            ToClient::Chat(chat) => put_frame(out, 7, chat),
            ToClient::HighScores(scores) => {
                let dates: Vec<_> = scores.iter().map(|score| score.date).collect();
                put_frame(out, 8, &(scores, dates))
            }
            ToClient::Radar(blips) => put_frame(out, 9, blips),
            ToClient::Capabilities(list) => put_frame(out, 10, list),
            ToClient::Objective(objective) => put_frame(out, 11, objective),
            ToClient::AsOf(tick) => put_frame(out, 12, tick),
            ToClient::Room(room) => put_json(out, 13, room),
            ToClient::Rooms(rooms) => put_json(out, 14, rooms),
            ToClient::Hangar(hangar) => put_json(out, 15, hangar),
            ToClient::Podium(podium) => put_json(out, 16, podium),
            ToClient::Spectators(names) => put_frame(out, 17, names),
            ToClient::Cleared(share) => put_frame(out, 18, share),
            ToClient::Contest(contest) => put_json(out, 19, contest),
            ToClient::Defence(defence) => put_json(out, 20, defence),
        }
    }

    /// `None` for a tag that this release does not know.
    pub fn decode(tag: u8, bytes: &[u8]) -> Result<Option<ToClient>, DecodeError> {
        Ok(Some(match tag {
            1 => ToClient::Rules(Arc::new(rules_from_json(&body::<String>(bytes)?)?)),
            2 => ToClient::Welcome(body(bytes)?),
            3 => ToClient::Joined(body(bytes)?),
            4 => ToClient::Left(body(bytes)?),
            5 => ToClient::Standings(body(bytes)?),
            6 => ToClient::Round(body(bytes)?),
            7 => ToClient::Chat(body(bytes)?),
            8 => ToClient::HighScores(high_scores(bytes)?),
            9 => ToClient::Radar(body(bytes)?),
            10 => ToClient::Capabilities(body(bytes)?),
            11 => ToClient::Objective(body(bytes)?),
            12 => ToClient::AsOf(body(bytes)?),
            13 => ToClient::Room(json(bytes)?),
            14 => ToClient::Rooms(json(bytes)?),
            15 => ToClient::Hangar(json(bytes)?),
            16 => ToClient::Podium(json(bytes)?),
            17 => ToClient::Spectators(body(bytes)?),
            18 => ToClient::Cleared(body(bytes)?),
            19 => ToClient::Contest(json(bytes)?),
            20 => ToClient::Defence(json(bytes)?),
            _ => return Ok(None),
        }))
    }
}

fn put_json(out: &mut Vec<u8>, tag: u8, value: &impl Serialize) {
    put_frame(out, tag, &serde_json::to_string(value).unwrap_or_default());
}

fn json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    serde_json::from_str(&body::<String>(bytes)?).map_err(|_| DecodeError::Malformed)
}

fn high_scores(mut bytes: &[u8]) -> Result<Vec<HighScore>, DecodeError> {
    let mut scores: Vec<HighScore> = take(&mut bytes)?;
    let dates: Vec<Option<i64>> = body(bytes).unwrap_or_default();
    scores.iter_mut().zip(dates).for_each(|(score, date)| score.date = date);
    Ok(scores)
}

fn rules_from_json(json: &str) -> Result<Rules, DecodeError> {
    if json.len() > Rules::MAX_JSON_BYTES {
        return Err(DecodeError::TooLong { bytes: json.len(), limit: Rules::MAX_JSON_BYTES });
    }
    Rules::from_json(json).map_err(|fault| DecodeError::Rules(fault.to_string()))
}
