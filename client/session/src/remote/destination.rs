//! A server and one of its rooms, as a link names them.

use std::fmt;
use std::str::FromStr;

use ejecta_shared::protocol::RoomName;

use super::{Address, BadAddress};

const ROOM_KEY: &str = "room";

#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub address: Address,
    pub room: RoomName,
}

/// An address, or a link that may have `?room=NAME`.
impl FromStr for Destination {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Destination, BadAddress> {
        let address = text.parse()?;
        let query = text.trim().split('#').next().and_then(|link| link.split_once('?'));
        let mut pairs = form_urlencoded::parse(query.unwrap_or_default().1.as_bytes());
        let room = match pairs.find(|(key, _)| key == ROOM_KEY) {
            Some((_, name)) if !name.is_empty() => name.parse()?,
            _ => RoomName::default(),
        };
        Ok(Destination { address, room })
    }
}

/// It parses back.
impl fmt::Display for Destination {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&room_link(&self.address.to_string(), &self.room))
    }
}

/// `server` is the link to a server's page, or its address. Either leads to the main room as it is.
pub fn room_link(server: &str, room: &RoomName) -> String {
    if room.is_main() {
        return server.to_owned();
    }
    let page = server.split('#').next().unwrap_or(server);
    let has_path = page.split_once("://").map_or(page, |(_, rest)| rest).contains('/');
    let joint = match (page.contains('?'), has_path) {
        (true, _) => "&",
        (false, true) => "?",
        (false, false) => "/?",
    };
    let name: String = form_urlencoded::byte_serialize(room.as_str().as_bytes()).collect();
    format!("{page}{joint}{ROOM_KEY}={name}")
}

#[cfg(test)]
mod tests {
    use ejecta_shared::protocol::BadRoomName;

    use super::*;

    fn room_of(link: &str) -> Result<String, BadAddress> {
        link.parse().map(|to: Destination| to.room.to_string())
    }

    #[test]
    fn a_link_names_its_room_and_is_otherwise_for_the_main_one() {
        for (link, room) in [
            ("http://host:5000/?name=Ada&room=Friday+night#room=x", "Friday-night"),
            (" host/?room=zo%C3%AB\n", "zoë"),
            ("http://host/?room=", "main"),
            ("http://host/?bedroom=x#?room=y", "main"),
            ("host", "main"),
        ] {
            assert_eq!(room_of(link).as_deref(), Ok(room), "{link}");
        }
        let long = format!("http://host/?room={}", "x".repeat(25));
        assert_eq!(room_of(&long), Err(BadAddress::Room(BadRoomName)));
    }

    #[test]
    fn a_rooms_link_leads_back_to_it_whatever_its_name() {
        for server in ["[::1]:4747", "http://host", "https://host/play/", "http://host/?a=1#top"] {
            for name in ["a&room=b#c", "1+1=100%", "зал/?"] {
                let link = room_link(server, &name.parse().unwrap());
                assert!(link.is_ascii(), "{link}");
                assert_eq!(room_of(&link).as_deref(), Ok(name), "{link}");
            }
            assert_eq!(room_link(server, &RoomName::default()), server);
        }
    }
}
