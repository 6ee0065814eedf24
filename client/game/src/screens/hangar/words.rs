//! What the hangar says of the next match, and of what it waits for.

use ejecta_shared::protocol::hangar::{Attendee, Hangar, ModeOffer};
use ejecta_shared::time::Tick;

pub(super) fn next_offer(hangar: &Hangar) -> Option<&ModeOffer> {
    hangar.modes.iter().find(|offer| offer.name == hangar.next.mode)
}

/// Such as "Waves · Normal · 2 bots".
pub(super) fn next_match(hangar: &Hangar) -> String {
    let mode = next_offer(hangar).map_or(&hangar.next.mode, |offer| &offer.title);
    let bots = match hangar.next.bots {
        None | Some(0) => String::new(),
        Some(count) => format!(" · {}", counted(count, "bot")),
    };
    let from = match hangar.next.first_wave {
        0 | 1 => String::new(),
        wave => format!(" · from wave {wave}"),
    };
    format!("{mode} · {:?}{bots}{from}", hangar.next.difficulty)
}

pub(in crate::screens) fn turn_away_warning(offer: &ModeOffer) -> Option<String> {
    let who = (offer.turns_away > 0).then(|| counted(offer.turns_away, "player"))?;
    Some(format!("{} would disconnect {who} with an older Ejecta.", offer.title))
}

/// `None` until somebody waits.
pub(super) fn wait(hangar: &Hangar, now: Tick) -> Option<String> {
    let you = &hangar.you;
    let awaited: Vec<&Attendee> = hangar.attendees.iter().filter(|it| !it.ready).collect();
    let who = match awaited[..] {
        _ if !you.ready => "you".to_owned(),
        [] => return None,
        [one] => one.name.clone(),
        [one, other] => format!("{} and {}", one.name, other.name),
        _ => counted(awaited.len(), "pilot"),
    };
    if let Some(until) = hangar.waits_until {
        let seconds = until.seconds_since(now).ceil().max(1.0);
        return Some(format!("Waiting {seconds} s more for {who}"));
    }
    let is_last = awaited.len() == 1 && hangar.attendees.iter().any(|it| it.ready && it.can_lead);
    (you.ready || is_last).then(|| format!("Waiting for {who}"))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
