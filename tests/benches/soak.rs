//! A simulated day of rooms that open and close, in every mode: `cargo bench --bench soak`. It needs Linux.

use std::process::ExitCode;

use ejecta_server::host::HostEvent;
use ejecta_shared::protocol::hangar::{HangarRequest, NextMatch};
use ejecta_shared::protocol::{Capabilities, Phase};
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::Mode;
use ejecta_sim::ai::autopilot::{Autopilot, Skill};
use ejecta_tests::processes::kilobytes;
use ejecta_tests::{Hands, Table, link, rules};

const HOURS: u32 = 24;
const MOST_PILOTS: u32 = 6;
const SECONDS_BETWEEN_CHANGES: u32 = 30;
/// Newcomers go to one room for this long, and then to a new one.
const SECONDS_OF_A_ROOM: u64 = 300;
/// Buffers reach their full size in the first hours.
const WARM_UP_HOURS: u32 = 4;
const ALLOWED_GROWTH: f64 = 1.1;

fn main() -> std::io::Result<ExitCode> {
    // A leader is offered `sandbox` only where the server plays it.
    let (mut table, mut rng) = (Table::new(rules("mode = 'sandbox'"), 1), Rng::new(1, 0));
    let (mut joins, mut closed, mut warm, mut resident) = (0, 0, 0.0, 0.0);
    let mut minutes = [0.0; Mode::ALL.len()];
    for hour in 1..=HOURS {
        for _ in 0..3_600 / SECONDS_BETWEEN_CHANGES {
            come_and_go(&mut table, &mut rng);
            lead(&mut table, &mut rng);
            table.run(SECONDS_BETWEEN_CHANGES.into());
            for event in table.events.drain(..) {
                joins += u32::from(matches!(event, HostEvent::Joined { .. }));
                closed += u32::from(matches!(event, HostEvent::RoomClosed { .. }));
            }
            for room in table.host.room_ids().into_iter().map(|id| table.host.room(id)) {
                let is_playing = room.phase() == Phase::Playing && room.members().next().is_some();
                let mode = Mode::ALL.iter().position(|&mode| mode == room.world().rules().mode);
                if let Some(mode) = mode.filter(|_| is_playing) {
                    minutes[mode] += f64::from(SECONDS_BETWEEN_CHANGES) / 60.0;
                }
            }
        }
        resident = kilobytes(std::process::id(), "VmRSS")?;
        warm = if hour == WARM_UP_HOURS { resident } else { warm };
        println!("hour {hour}: {resident} kB resident, {joins} joins, {closed} rooms closed");
    }
    println!("minutes played of {:?}: {minutes:?}", Mode::NAMES);
    let is_sound = resident <= warm * ALLOWED_GROWTH && closed > 0 && !minutes.contains(&0.0);
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One pilot joins, leaves, or goes silent and is left for the host to drop.
fn come_and_go(table: &mut Table, rng: &mut Rng) {
    table.players.retain(|player| player.disconnected.is_none());
    if rng.whole(0..=MOST_PILOTS - 1) as usize >= table.players.len() {
        let latest = format!("room-{}", table.now.as_secs() / SECONDS_OF_A_ROOM);
        let room = if rng.chance(0.2) { "main" } else { &latest };
        let name = format!("Pilot {}", table.now.as_secs());
        let index = table.join_room(room, &name, Capabilities::of_this_release());
        let player = &mut table.players[index];
        player.hands = Hands::Autopilot(Box::new(Autopilot::new(Skill::Novice, rng.bits().into())));
        player.set_link(link(rng.whole(0..=300), 10, rng.between(0.0..10.0)));
        player.session.say("hello");
    } else if rng.chance(0.5) {
        table.leave(0);
    } else {
        table.players[0].stalled = true;
    }
}

/// Each leader starts a match of any mode, or now and then ends one.
fn lead(table: &mut Table, rng: &mut Rng) {
    for session in table.players.iter_mut().map(|player| &mut player.session) {
        let led = session.server().hangar.as_ref().filter(|it| it.leader == Some(it.you.id));
        match led.map(|hangar| hangar.phase) {
            Some(Phase::Playing) if rng.chance(0.1) => session.request(HangarRequest::End),
            Some(Phase::Hangar | Phase::Podium) => {
                let mode = Mode::NAMES[rng.whole(0..=Mode::NAMES.len() as u32 - 1) as usize].into();
                let bots = Some(rng.whole(0..=2) as usize);
                session.request(HangarRequest::Choose(NextMatch {
                    mode,
                    bots,
                    ..Default::default()
                }));
                session.request(HangarRequest::Start);
            }
            _ => {}
        }
    }
}
