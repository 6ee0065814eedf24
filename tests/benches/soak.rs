//! A simulated day with pilots coming and going: `cargo bench --bench soak`. It needs Linux.

use std::process::ExitCode;

use ejecta_server::host::HostEvent;
use ejecta_shared::rng::Rng;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_tests::processes::kilobytes;
use ejecta_tests::{Table, link, rules};

const HOURS: u32 = 24;
const MOST_PILOTS: usize = 6;
const SECONDS_BETWEEN_CHANGES: u32 = 30;
/// Buffers reach their full size in the first hours.
const WARM_UP_HOURS: u32 = 4;
const ALLOWED_GROWTH: f64 = 1.1;

fn main() -> std::io::Result<ExitCode> {
    let (mut table, mut rng) = (Table::new(rules(""), 1), Rng::new(1, 0));
    let (mut joins, mut rounds, mut warm, mut resident) = (0, 0, 0.0, 0.0);
    for hour in 1..=HOURS {
        for _ in 0..3_600 / SECONDS_BETWEEN_CHANGES {
            come_and_go(&mut table, &mut rng);
            table.run(SECONDS_BETWEEN_CHANGES.into());
            for event in table.events.drain(..) {
                joins += u32::from(matches!(event, HostEvent::Joined { .. }));
                rounds += u32::from(matches!(event, HostEvent::RoundOver(..)));
            }
        }
        resident = kilobytes(std::process::id(), "VmRSS")?;
        warm = if hour == WARM_UP_HOURS { resident } else { warm };
        println!("hour {hour}: {resident} kB resident, {joins} joins, {rounds} rounds");
    }
    Ok(if resident <= warm * ALLOWED_GROWTH { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One pilot joins, leaves, or goes silent and is left for the host to drop.
fn come_and_go(table: &mut Table, rng: &mut Rng) {
    table.players.retain(|player| player.disconnected.is_none());
    if rng.whole(0..=MOST_PILOTS as u32 - 1) as usize >= table.players.len() {
        let index = table
            .join_autopilot(Skill::Novice, link(rng.whole(0..=300), 10, rng.between(0.0..10.0)));
        table.players[index].session.say("hello");
    } else if rng.chance(0.5) {
        table.leave(0);
    } else {
        table.players[0].stalled = true;
    }
}
