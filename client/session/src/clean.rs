//! What a server says of a room, cut to size and made safe to draw.

use std::sync::Arc;

use ejecta_shared::protocol::RoomInfo;
use ejecta_shared::protocol::hangar::{Hangar, Podium};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line, clean_name, link};

const MAX_ROWS: usize = 64;
const MAX_COLUMNS: usize = 8;
const MAX_LABEL_CHARS: usize = 48;

pub(crate) fn room(room: RoomInfo) -> RoomInfo {
    RoomInfo { public_url: room.public_url.as_deref().and_then(link).map(str::to_owned), ..room }
}

pub(crate) fn names(names: &[String]) -> Arc<[String]> {
    names.iter().take(MAX_ROWS).map(|name| clean_name(name)).collect()
}

pub(crate) fn hangar(mut hangar: Hangar) -> Hangar {
    hangar.attendees.truncate(MAX_ROWS);
    hangar.modes.truncate(MAX_ROWS);
    for attendee in hangar.attendees.iter_mut().chain([&mut hangar.you]) {
        attendee.name = clean_name(&attendee.name);
    }
    for mode in &mut hangar.modes {
        mode.blurb = clean_line(&mode.blurb, MAX_CHAT_CHARS);
        [&mut mode.name, &mut mode.title].into_iter().for_each(label);
    }
    label(&mut hangar.next.mode);
    hangar
}

pub(crate) fn podium(mut podium: Podium) -> Podium {
    podium.columns.truncate(MAX_COLUMNS);
    podium.finishers.truncate(MAX_ROWS);
    podium.evening.truncate(MAX_ROWS);
    podium.columns.iter_mut().chain([&mut podium.verdict, &mut podium.summary]).for_each(label);
    for finisher in &mut podium.finishers {
        finisher.name = clean_name(&finisher.name);
        finisher.figures.resize(podium.columns.len(), String::new());
        finisher.figures.iter_mut().chain([&mut finisher.award]).for_each(label);
    }
    podium.evening.iter_mut().for_each(|line| line.name = clean_name(&line.name));
    podium
}

fn label(text: &mut String) {
    *text = clean_line(text, MAX_LABEL_CHARS);
}
