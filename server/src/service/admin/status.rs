//! What `status` and `rooms` print.

use ejecta_room::RoomStatus;
use ejecta_shared::protocol::Phase;
use ejecta_shared::state::Tally;
use ejecta_shared::text::word;
use serde_json::{Value, json};

use crate::host::{Host, Player, RoomId, RoomRunner};

/// One room, and who is in it.
pub(super) fn room(host: &Host<impl RoomRunner>, id: RoomId, status: &RoomStatus) -> String {
    let (options, round) = (host.options(), status.round);
    let (mode, difficulty) = (word(status.rules.mode), word(status.rules.difficulty));
    let name = if status.name.is_main() { &options.room.name } else { status.name.as_str() };
    let state = match status.phase {
        Phase::Playing => format!("wave {}, {}", round.wave, word(round.outcome)),
        waiting => word(waiting),
    };
    let mut lines = vec![
        format!("{name}: {mode}, {difficulty}, {state}"),
        format!(
            "players: {} of {}, bots: {}",
            host.players_in(id),
            options.max_players,
            status.bots
        ),
    ];
    lines.extend(players(host, id, status).map(|(player, tally)| describe(player, tally)));
    let (rooms, elsewhere) = (host.room_ids().len() - 1, host.player_count() - host.players_in(id));
    if rooms > 0 {
        lines.push(format!("other rooms: {rooms}, with {elsewhere} players; `rooms` lists them"));
    }
    lines.join("\n")
}

pub(super) fn rooms(host: &Host<impl RoomRunner>) -> String {
    let line = |id| {
        let status = host.rooms.status(id)?;
        let (mode, phase, players) =
            (word(status.rules.mode), word(status.phase), host.players_in(id));
        let shown = if status.is_listed { "listed" } else { "private" };
        Some(format!("{:<24} {mode:<8} {phase:<9} {shown:<7} players: {players}", status.name))
    };
    host.room_ids().into_iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

/// One line. A room's own bots are among its players, as `local` and with no address.
pub(super) fn json(host: &Host<impl RoomRunner>, rooms: Vec<RoomId>) -> String {
    let room = |id| {
        let status = host.rooms.status(id)?;
        let guests = players(host, id, &status).map(|(it, tally)| {
            let (address, rtt_ms) = (it.address().to_canonical(), it.link.round_trip.as_millis());
            entry(it.name(), json!(address), it.link.transport, rtt_ms as u64, tally)
        });
        let own = status.own_ships.iter();
        let own = own.map(|(name, tally)| entry(name, Value::Null, "local", 0, Some(*tally)));
        Some(json!({
            "name": status.name,
            "mode": status.rules.mode,
            "phase": status.phase,
            "listed": status.is_listed,
            "players": guests.chain(own).collect::<Vec<_>>(),
        }))
    };
    json!({ "rooms": rooms.into_iter().filter_map(room).collect::<Vec<_>>() }).to_string()
}

fn entry(name: &str, address: Value, transport: &str, rtt_ms: u64, tally: Option<Tally>) -> Value {
    let Tally { score, lives, .. } = tally.unwrap_or_default();
    json!({
        "name": name,
        "address": address,
        "transport": transport,
        "rtt_ms": rtt_ms,
        "score": score,
        "lives": lives,
        "spectator": tally.is_none(),
    })
}

/// Those whom the room has seated.
fn players<'a>(
    host: &'a Host<impl RoomRunner>,
    room: RoomId,
    status: &'a RoomStatus,
) -> impl Iterator<Item = (&'a Player, Option<Tally>)> {
    let inside = host.players().filter(move |(_, player)| player.room == room);
    inside.filter_map(|(id, player)| Some((player, *status.members.get(&id)?)))
}

fn describe(player: &Player, tally: Option<Tally>) -> String {
    let doing = match tally {
        Some(Tally { score, lives, .. }) => format!("score {score}, lives {lives}"),
        None => "watching".to_owned(),
    };
    let (address, ping) = (player.address().to_canonical(), player.link.round_trip.as_millis());
    let muted = if player.is_muted() { ", muted" } else { "" };
    format!("  {:<16} {address:<15} {ping:>4} ms  {doing}{muted}", player.name())
}
