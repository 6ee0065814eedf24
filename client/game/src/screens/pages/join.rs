//! Finding a game: by its address, on the local network, or among those joined before.

use ejecta_shared::text::clean_line;

use super::{Context, PASSWORD, Request, Turn, back_button, unless_empty};
use crate::screens::menu::{FieldKind, Form};

/// The longest host name, with a port.
const ADDRESS: FieldKind =
    FieldKind { max_chars: 260, placeholder: "such as 192.168.1.20", secret: false };

/// A game that announces itself on the local network.
#[derive(Clone, Debug, PartialEq)]
pub struct LanGame {
    pub name: String,
    pub address: String,
    /// Its mode, how full it is, and whether it needs a password.
    pub details: String,
}

#[derive(Debug, Default)]
pub struct Joining {
    address: String,
    password: String,
    spectate: bool,
}

impl Joining {
    pub(super) fn fill(&mut self, form: &mut Form, context: &mut Context) -> Option<Turn> {
        let hint = "The host's link, or a name or address with :PORT after it if that is not 4747.";
        let mut join = form.field("Address", &mut self.address, ADDRESS, hint);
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
        let nearby = pick_nearby(form, context.lan_games);
        let recent = pick_recent(form, &context.profile.settings.recent_servers);
        let address = typed.filter(|_| join).or(nearby).or(recent);
        let (password, spectate) = (unless_empty(&self.password), self.spectate);
        let request = address.map(|address| Request::Join { address, password, spectate });
        back_button(form).or(request.map(Turn::Ask))
    }
}

fn pick_nearby(form: &mut Form, games: Option<&[LanGame]>) -> Option<String> {
    form.heading("On this network");
    match games {
        None => form.fact("This network cannot be searched.", String::new()),
        Some([]) => form.fact("Looking for games…", String::new()),
        Some(_) => {}
    }
    let mut picked = None;
    for game in games.unwrap_or_default() {
        if form.entry(&game.name, game.details.clone(), &format!("Joins {}.", game.address)) {
            picked = Some(game.address.clone());
        }
    }
    picked
}

fn pick_recent(form: &mut Form, addresses: &[String]) -> Option<String> {
    if !addresses.is_empty() {
        form.heading("Recent");
    }
    let mut picked = None;
    for address in addresses.iter().map(|address| clean_line(address, ADDRESS.max_chars)) {
        if form.entry(&address, String::new(), "Joins it again.") {
            picked = Some(address);
        }
    }
    picked
}
