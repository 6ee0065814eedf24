//! Opening a room, and the words for one that is listed.

use ejecta_session::remote::room_link;
use ejecta_shared::protocol::{MAX_ROOM_NAME_CHARS, Phase, RoomListing, RoomName};
use ejecta_shared::rules::Mode;
use ejecta_shared::text::clean_line;

use super::join::ADDRESS;
use super::{Context, Request, Turn, back_button};
use crate::reach::Reach;
use crate::screens::menu::{FieldKind, Form};

pub(super) const ROOM: FieldKind =
    FieldKind { max_chars: MAX_ROOM_NAME_CHARS, placeholder: "the main one", secret: false };
const MAX_MODE_CHARS: usize = 12;

#[derive(Debug)]
pub struct NewRoom {
    server: String,
    name: String,
}

impl NewRoom {
    /// On the page's own server, or else the one that was joined last.
    pub(super) fn new(context: &Context) -> NewRoom {
        let latest = context.profile.settings.recent_servers.first();
        let server = context.reach.home().or(latest.map(String::as_str)).unwrap_or_default();
        NewRoom { server: clean_line(server, ADDRESS.max_chars), name: String::new() }
    }

    pub(super) fn fill(&mut self, form: &mut Form, context: &mut Context) -> Option<Turn> {
        let mut open = false;
        if *context.reach == Reach::Desktop {
            let hint = "Its link or address. To play on this computer, go back and host a game.";
            open |= form.field("Server", &mut self.server, ADDRESS, hint);
            if self.server.is_empty() {
                form.start_there();
            }
        }
        let hint = "Friends come in by its name or its link. If it is open already, you join it.";
        let kind = FieldKind { placeholder: "empty for a random name", ..ROOM };
        open |= form.field("Room", &mut self.name, kind, hint);
        form.start_there();
        open |= form
            .button("Open", "A game for you and your friends. It is private until you list it.");

        let mut turn = None;
        let known = context.reach.home().map(|home| known(context, home)).unwrap_or_default();
        if !known.is_empty() {
            form.heading("Or join one");
        }
        for (room, details) in known {
            if form.entry(room.as_str(), details, "Joins it.") {
                turn = Some(join(&self.server, &room));
            }
        }
        if open && self.server.trim().is_empty() {
            context.toasts.tell("Type the server's link or address");
        } else if open && let Ok(room) = typed_room(&self.name, context) {
            turn = Some(Turn::Ask(Request::OpenRoom { server: self.server.clone(), room }));
        }
        back_button(form).or(turn)
    }
}

/// A server's listed rooms, each with its details, and a private one that the player was last in.
pub(super) fn known(context: &Context, server: &str) -> Vec<(RoomName, String)> {
    let listed = context.room_lists.of(server).iter();
    let mut rooms: Vec<_> = listed.map(|room| (room.name.clone(), describe(room))).collect();
    let visit = context.profile.settings.last_visit(server);
    let last = visit.and_then(|visit| visit.room.parse::<RoomName>().ok());
    if let Some(last) = last.filter(|it| !it.is_main() && rooms.iter().all(|(room, _)| room != it))
    {
        rooms.insert(rooms.len().min(1), (last, "your last room".to_owned()));
    }
    rooms
}

/// `None` if the field is blank. The player is told of an error.
pub(super) fn typed_room(text: &str, context: &mut Context) -> Result<Option<RoomName>, ()> {
    let room = (!text.trim().is_empty()).then(|| text.parse::<RoomName>()).transpose();
    room.map_err(|error| context.toasts.tell(super::error::sentence(&error.to_string())))
}

pub(super) fn join(server: &str, room: &RoomName) -> Turn {
    Turn::Ask(Request::Join { address: room_link(server, room), password: None, spectate: false })
}

/// Such as "Waves · in the hangar · 2 players". A later release's mode goes by its own word.
pub(super) fn describe(room: &RoomListing) -> String {
    let mode = match Mode::NAMES.iter().position(|name| *name == room.mode) {
        Some(index) => Mode::ALL[index].info().title.to_owned(),
        None => clean_line(&room.mode, MAX_MODE_CHARS),
    };
    let phase = match room.phase {
        Phase::Hangar => "in the hangar",
        Phase::Countdown => "starting",
        Phase::Playing => "playing",
        Phase::Podium => "on the podium",
    };
    match room.players {
        0 => format!("{mode} · empty"),
        1 => format!("{mode} · {phase} · 1 player"),
        players => format!("{mode} · {phase} · {players} players"),
    }
}
