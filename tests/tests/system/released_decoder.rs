//! The first release's reading of the wire, frozen. It uses none of today's types, and is never changed:
//! whatever a server sends must read here as it is meant.

#![expect(dead_code, reason = "a field that no test looks at must still decode")]

use bincode::config::standard;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub type Malformed = bincode::error::DecodeError;

#[derive(Debug)]
pub enum ToClient {
    Rules(String),
    Welcome(Welcome),
    Joined(Vec<Joined>),
    Left(u64),
    Standings(Vec<Standing>),
    Round(RoundState),
    Chat(Chat),
    HighScores(Vec<HighScore>),
    Radar(Vec<Blip>),
}

#[derive(Debug, Deserialize)]
pub struct Welcome {
    pub ship: Option<u64>,
    pub tick: u64,
    pub seed: u64,
    pub server_name: String,
    pub greeting: String,
}

#[derive(Debug, Deserialize)]
pub struct Joined {
    pub ship: u64,
    pub seat: u16,
    pub name: String,
}

#[derive(Debug, Deserialize)]
pub struct Standing {
    pub ship: u64,
    pub score: u32,
    pub lives: u32,
    pub deaths: u32,
    pub shots: u32,
    pub hits: u32,
    pub cheated: bool,
    pub ping_ms: Option<u16>,
}

#[derive(Debug, Deserialize)]
pub struct RoundState {
    pub wave: u32,
    pub outcome: Outcome,
    pub started: u64,
    pub ended: Option<u64>,
    pub pursuer_at: Option<u64>,
    pub next_round_at: Option<u64>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub enum Outcome {
    Open,
    Won,
    Lost,
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Deserialize)]
pub struct Chat {
    pub from: Option<String>,
    pub text: String,
}

#[derive(Debug, Deserialize)]
pub struct HighScore {
    pub name: String,
    pub score: u32,
    pub wave: u32,
}

#[derive(Debug, Deserialize)]
pub struct Blip {
    pub id: u64,
    pub kind: BlipKind,
    pub cell: [u8; 2],
}

#[derive(Debug, PartialEq, Deserialize)]
pub enum BlipKind {
    Ship,
    Saucer,
    Pursuer,
    #[serde(other)]
    Rock,
}

#[derive(Debug, Default)]
pub struct Snapshot {
    pub header: Header,
    pub own: Option<[u8; 23]>,
    pub following: Option<u64>,
    pub progress: Option<Progress>,
    pub ships: Vec<(u64, [u8; 6])>,
    pub pursuers: Option<Vec<(u64, Pursuer)>>,
    pub gone: Vec<(u64, ())>,
    pub rocks: Vec<(u64, Rock)>,
    pub missiles: Vec<(u64, (Trajectory, u64))>,
    pub saucers: Vec<(u64, (Trajectory, bool))>,
    /// The kind in the upper six bits and the age in the lower two, and three numbers.
    pub events: Vec<(u8, [u64; 3])>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Header {
    pub tick: [u8; 2],
    pub origin: [u8; 2],
    pub crowded: bool,
    pub echo: Option<[u8; 3]>,
}

#[derive(Debug, Deserialize)]
pub struct Progress {
    pub rocks_left: u32,
    pub score: u32,
    pub lives: u32,
}

#[derive(Debug, Deserialize)]
pub struct Pursuer {
    pub state: [u8; 9],
    pub target: u64,
    pub runs: Vec<(u8, [i8; 2])>,
}

#[derive(Debug, Deserialize)]
pub struct Trajectory {
    pub origin: [u8; 6],
    pub vel: [i32; 2],
    pub age: u64,
}

#[derive(Debug, Deserialize)]
pub struct Rock {
    pub line: Trajectory,
    pub angle: i32,
    pub spin: i32,
    pub seed: [u8; 4],
    pub radius: u32,
    pub outline: Vec<[i32; 2]>,
}

/// Whole frames of the stream. One with an unknown tag is skipped.
pub fn messages(mut bytes: &[u8]) -> Result<Vec<ToClient>, Malformed> {
    let mut messages = Vec::new();
    while !bytes.is_empty() {
        let (tag, ref mut body) = frame(&mut bytes)?;
        messages.push(match tag {
            1 => ToClient::Rules(take(body)?),
            2 => ToClient::Welcome(take(body)?),
            3 => ToClient::Joined(take(body)?),
            4 => ToClient::Left(take(body)?),
            5 => ToClient::Standings(take(body)?),
            6 => ToClient::Round(take(body)?),
            7 => ToClient::Chat(take(body)?),
            8 => ToClient::HighScores(take(body)?),
            9 => ToClient::Radar(take(body)?),
            _ => continue,
        });
    }
    Ok(messages)
}

/// `None` for a datagram that is no snapshot.
pub fn snapshot(mut bytes: &[u8]) -> Result<Option<Snapshot>, Malformed> {
    let (1, mut header) = frame(&mut bytes)? else { return Ok(None) };
    let mut snapshot = Snapshot { header: take(&mut header)?, ..Snapshot::default() };
    while !bytes.is_empty() {
        let (tag, ref mut body) = frame(&mut bytes)?;
        match tag {
            2 => snapshot.own = Some(take(body)?),
            3 => snapshot.following = Some(take(body)?),
            4 => snapshot.progress = Some(take(body)?),
            5 => snapshot.ships = list(body)?,
            6 => snapshot.pursuers = Some(list(body)?),
            7 => snapshot.gone = list(body)?,
            8 => snapshot.rocks = list(body)?,
            9 => snapshot.missiles = list(body)?,
            10 => snapshot.saucers = list(body)?,
            11 => snapshot.events = take(body)?,
            _ => {}
        }
    }
    Ok(Some(snapshot))
}

/// `width` bits of a packed record, from bit `first` on.
pub fn bits(bytes: &[u8], first: usize, width: usize) -> u32 {
    (0..width).map(|n| u32::from(bytes[(first + n) / 8] >> ((first + n) % 8) & 1) << n).sum()
}

fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    let (value, read) =
        bincode::serde::decode_from_slice(bytes, standard().with_limit::<{ 1 << 20 }>())?;
    *bytes = &bytes[read..];
    Ok(value)
}

fn frame<'a>(bytes: &mut &'a [u8]) -> Result<(u8, &'a [u8]), Malformed> {
    let (tag, length): (u8, u32) = take(bytes)?;
    Ok((tag, bytes.split_off(..length as usize).ok_or(Malformed::Other("a frame is cut short"))?))
}

fn list<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<Vec<(u64, T)>, Malformed> {
    let (mut list, mut id) = (Vec::new(), 0);
    while !bytes.is_empty() {
        let (step, entry): (u64, T) = take(bytes)?;
        id += step;
        list.push((id, entry));
    }
    Ok(list)
}
