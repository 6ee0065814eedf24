//! One binary for all of the whole-system tests, since each costs a link.

#![expect(clippy::unwrap_used, reason = "a panic is how a test's helper reports")]

mod admission;
mod agreement;
mod binaries;
mod campaign;
mod compatibility;
mod delivery;
mod fixtures;
mod fuzz;
mod hangar;
mod hunt;
mod misconduct;
mod prediction;
mod records;
mod rejoining;
mod released_decoder;
mod rogue;
mod rooms;
mod rounds;
mod scenarios;
mod time;
mod trace_page;
mod web;
mod web_limits;

use ejecta_shared::flight::{Axis, Controls};

const EMPTY: &str = "mode = 'sandbox'";

fn keys(thrust: f64, turn: f64, fire: bool) -> Controls {
    Controls { thrust: Axis::new(thrust), turn: Axis::new(turn), fire, ..Controls::default() }
}

/// The link that the game is tuned for.
fn bad_link() -> ejecta_session::Impairment {
    ejecta_tests::link(150, 10, 5.0)
}

fn perfect_link() -> ejecta_session::Impairment {
    ejecta_tests::link(0, 0, 0.0)
}
