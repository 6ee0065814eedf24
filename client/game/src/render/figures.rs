//! Numbers as the player reads them.

use ejecta_shared::state::Tally;

/// With a comma between the thousands.
pub(crate) fn grouped(number: u32) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}

/// Such as 2:05.
pub(crate) fn clock(seconds: f64) -> String {
    let whole = seconds as u64;
    format!("{}:{:02}", whole / 60, whole % 60)
}

/// The share of shots that hit.
pub(crate) fn accuracy(tally: Tally) -> String {
    tally.accuracy().map_or("—".to_owned(), |percent| format!("{percent}%"))
}

/// Of a share from 0 to 1.
pub(crate) fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}
