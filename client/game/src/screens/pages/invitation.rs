//! What a host gives to friends: a link, its QR code, and a way in from the internet.

use ejecta_shared::protocol::Fingerprint;

use super::{Request, Turn};
use crate::screens::menu::{Form, LinkCard};

/// How others reach a hosted game. A server with no page has an address for a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Invitation {
    pub local_link: String,
    /// The local link works only on this computer.
    pub is_loopback: bool,
    pub public_link: Option<String>,
    pub forwarding: Forwarding,
    pub fingerprint: Fingerprint,
}

/// What the router has been asked, and has said.
#[derive(Clone, Debug, PartialEq)]
pub enum Forwarding {
    Off,
    Asking,
    On,
    /// Why, and what to do about it.
    Failed(String),
}

impl Invitation {
    /// The one that reaches farthest.
    pub fn link(&self) -> &str {
        self.public_link.as_ref().unwrap_or(&self.local_link)
    }

    pub(super) fn fill_link(&self, form: &mut Form) {
        let caption = match (&self.public_link, self.is_loopback) {
            (Some(_), _) => "From the internet",
            (None, false) => "On this network",
            (None, true) => "On this computer only",
        };
        let note = match &self.forwarding {
            Forwarding::Failed(why) => why.clone(),
            Forwarding::Asking => "Asking the router…".to_owned(),
            // Many routers do not loop their own network back to their public address.
            _ if self.public_link.is_some() && !self.is_loopback => {
                format!("On this network: {}", self.local_link)
            }
            _ if self.link().contains("://") => {
                "Friends open it in a browser, or paste it into Join a game.".to_owned()
            }
            _ => "Friends type it into Join a game.".to_owned(),
        };
        let is_warning = matches!(self.forwarding, Forwarding::Failed(_));
        form.link(self.link(), LinkCard { caption, note, is_warning });
    }

    pub(super) fn fill_buttons(&self, form: &mut Form) -> Option<Turn> {
        let copied = form.button("Copy link", "To paste into a message to a friend.");
        let was_open = self.forwarding != Forwarding::Off;
        let mut open = was_open;
        fill_internet_toggle(form, &mut open);
        let toggled = (open != was_open).then_some(Request::OpenToInternet(open));
        copied.then(|| Request::Copy(self.link().to_owned())).or(toggled).map(Turn::Ask)
    }
}

pub(super) fn fill_internet_toggle(form: &mut Form, open: &mut bool) {
    let hint = "Asks your router to forward the port until the game ends. \
        With no password, anyone who finds it can join.";
    form.toggle("Open to the internet", open, hint);
}
