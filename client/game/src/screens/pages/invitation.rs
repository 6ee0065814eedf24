//! What a player gives to friends: a link, its QR code, and a way in from the internet.

use ejecta_session::remote::{Address, room_link};
use ejecta_shared::protocol::RoomInfo;

use super::{Request, Turn};
use crate::platform::{Forwarding, Invitation};
use crate::reach::Reach;
use crate::screens::menu::{Form, LinkCard};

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
            _ => use_of(self.link()),
        };
        let is_warning = matches!(self.forwarding, Forwarding::Failed(_));
        form.link(self.link(), LinkCard { caption, note, is_warning });
    }

    pub(super) fn fill_forwarding(&self, form: &mut Form) -> Option<Turn> {
        let was_open = self.forwarding != Forwarding::Off;
        let mut open = was_open;
        fill_internet_toggle(form, &mut open);
        (open != was_open).then_some(Turn::Ask(Request::OpenToInternet(open)))
    }
}

/// The link to a room that was joined at `address`. A page's address is its own, proxy and all.
pub(crate) fn guest_link(address: &Address, room: &RoomInfo, reach: &Reach) -> String {
    let server = address.to_string();
    let host = server.rsplit_once(':').map_or(&*server, |(host, _)| host);
    let port =
        if *reach == Reach::Desktop { room.web_port } else { Some(address.host_and_port().1) };
    let page = match (&room.public_url, port) {
        (Some(url), _) => url.clone(),
        (None, Some(443)) => format!("https://{host}/"),
        (None, Some(port)) => format!("http://{host}:{port}/"),
        (None, None) => server.clone(),
    };
    room_link(&page, &room.name)
}

pub(super) fn fill_guest_link(form: &mut Form, link: &str) {
    form.link(link, LinkCard { caption: "Invite friends", note: use_of(link), is_warning: false });
}

fn use_of(link: &str) -> String {
    let deed = if link.contains("://") { "open it in a browser, or paste" } else { "type" };
    format!("Friends {deed} it into Join a game.")
}

pub(super) fn fill_internet_toggle(form: &mut Form, open: &mut bool) {
    let hint = "Asks your router to forward the port until the game ends. \
        With no password, anyone who finds it can join.";
    form.toggle("Open to the internet", open, hint);
}
