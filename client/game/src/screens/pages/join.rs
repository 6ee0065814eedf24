//! Finding a game: by its address, on the local network, or among those joined before.

use ejecta_session::remote::{Destination, room_link};
use ejecta_shared::protocol::RoomName;
use ejecta_shared::text::clean_line;

use super::rooms::{ROOM, describe, known, typed_room};
use super::{Context, PASSWORD, Request, Turn, back_button, unless_empty};
use crate::platform::LanGame;
use crate::screens::menu::{FieldKind, Form};

/// The longest host name, with a port.
pub(super) const ADDRESS: FieldKind =
    FieldKind { max_chars: 260, placeholder: "such as 192.168.1.20", secret: false };
const MAX_TITLE_CHARS: usize = 40;

#[derive(Debug, Default)]
pub struct Joining {
    address: String,
    room: String,
    password: String,
    spectate: bool,
}

impl Joining {
    pub(super) fn fill(&mut self, form: &mut Form, context: &mut Context) -> Option<Turn> {
        let hint = "The host's link, or a name or address with :PORT after it if that is not 4747.";
        let mut join = form.field("Address", &mut self.address, ADDRESS, hint);
        let hint = "On the server above, or one that you pick below. A new name opens a room.";
        join |= form.field("Room", &mut self.room, ROOM, hint);
        join |= form.field("Password", &mut self.password, PASSWORD, "If the host has set one.");
        join |= context.name_field(form);
        form.toggle(
            "Only watch",
            &mut self.spectate,
            "Follow the others, with no ship of your own.",
        );
        join |= form.button("Join", "Joins the address above.");
        let typed = unless_empty(self.address.trim());
        if join && typed.is_none() {
            context.toasts.tell("Type an address, or pick a game from the list");
        }
        let (nearby, recent) = (pick_nearby(form, context), pick_recent(form, context));
        if let Some(back) = back_button(form) {
            return Some(back);
        }
        let address = match (typed.filter(|_| join), nearby.or(recent)) {
            (_, Some((server, room))) if !room.is_main() => room_link(&server, &room),
            (Some(server), _) | (_, Some((server, _))) => self.in_typed_room(server, context)?,
            (None, None) => return None,
        };
        let (password, spectate) = (unless_empty(&self.password), self.spectate);
        Some(Turn::Ask(Request::Join { address, password, spectate }))
    }

    /// A bad address is left as it is, for the join to say what is wrong with it.
    fn in_typed_room(&self, server: String, context: &mut Context) -> Option<String> {
        Some(match (typed_room(&self.room, context).ok()?, server.parse()) {
            (Some(room), Ok(address)) => Destination { address, room }.to_string(),
            _ => server,
        })
    }
}

fn pick_nearby(form: &mut Form, context: &Context) -> Option<(String, RoomName)> {
    form.heading("On this network");
    match context.lan_games {
        None => form.fact("This network cannot be searched.", String::new()),
        Some([]) => form.fact("Looking for games…", String::new()),
        Some(_) => {}
    }
    let mut picked = None;
    for game in context.lan_games.unwrap_or_default() {
        let main = pick_main_room(form, context, game);
        form.start_there();
        picked = picked.or(main).or(pick_other_room(form, context, game));
    }
    picked
}

fn pick_recent(form: &mut Form, context: &Context) -> Option<(String, RoomName)> {
    let (settings, nearby) = (&context.profile.settings, context.lan_games.unwrap_or_default());
    let is_far = |address: &&String| nearby.iter().all(|game| game.address != **address);
    let mut picked = None;
    for (index, address) in settings.recent_servers.iter().filter(is_far).enumerate() {
        if index == 0 {
            form.heading("Recent");
        }
        let name = settings.last_visit(address).map(|it| clean_line(&it.name, MAX_TITLE_CHARS));
        let address = clean_line(address, ADDRESS.max_chars);
        let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| address.clone());
        let game = LanGame { name, address, ..LanGame::default() };
        let main = pick_main_room(form, context, &game);
        picked = picked.or(main).or(pick_other_room(form, context, &game));
    }
    picked
}

fn pick_main_room(
    form: &mut Form,
    context: &Context,
    game: &LanGame,
) -> Option<(String, RoomName)> {
    let main = context.room_lists.of(&game.address).iter().find(|room| room.name.is_main());
    let lock = if game.needs_password { " · password" } else { "" };
    let details = main.map_or_else(|| game.details.clone(), describe) + lock;
    let is_picked = form.entry(&game.name, details, &format!("Joins {}.", game.address));
    is_picked.then(|| (game.address.clone(), RoomName::default()))
}

fn pick_other_room(
    form: &mut Form,
    context: &Context,
    game: &LanGame,
) -> Option<(String, RoomName)> {
    let rooms = known(context, &game.address).into_iter();
    let mut picked = None;
    for (room, details) in rooms.filter(|(room, _)| !room.is_main()) {
        let hint = format!("Joins this room of {}, at {}.", game.name, game.address);
        if form.entry(&format!("      {room}"), details, &hint) {
            picked = Some((game.address.clone(), room));
        }
    }
    picked
}
