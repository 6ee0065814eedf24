//! Chat: who is heard, and how often.

use std::time::Duration;

use ejecta_shared::protocol::{Chat, ToClient};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};

use crate::{ClientId, RateLimiter, Room, RoomEvent};

impl Room {
    /// Speaks to everyone, as the server.
    pub fn say(&mut self, text: &str) {
        self.broadcast(&ToClient::Chat(Chat {
            from: None,
            text: clean_line(text, MAX_CHAT_CHARS),
        }));
    }

    pub(crate) fn tell(&mut self, id: ClientId, text: &str) {
        self.outbox.send(id, &ToClient::Chat(Chat { from: None, text: text.to_owned() }));
    }

    pub(crate) fn handle_chat(&mut self, now: Duration, id: ClientId, text: &str) {
        let Some(member) = self.members.get(&id) else {
            return;
        };
        let (name, text) = (member.name.clone(), clean_line(text, MAX_CHAT_CHARS));
        let objection = if member.muted {
            Some("You are muted on this server.")
        } else {
            self.chat_limiters.retain(|_, limiter| !limiter.is_unspent(now));
            let limiter = self.chat_limiters.entry(member.pilot).or_insert(RateLimiter::new(1, 5));
            (!limiter.spend(now)).then_some("Not sent: one line a second, please.")
        };
        if let Some(objection) = objection {
            self.tell(id, objection);
        } else if !text.is_empty() {
            self.broadcast(&ToClient::Chat(Chat { from: Some(name.clone()), text: text.clone() }));
            self.events.push_back(RoomEvent::Chat { name, text });
        }
    }
}
