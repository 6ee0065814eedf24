//! The app in a room that has a hangar: what its menus ask of the room, and when they give way.

use ejecta_shared::protocol::Phase;
use ejecta_shared::protocol::hangar::{Hangar, HangarRequest};

use super::{App, Screen};
use crate::screens::Page;

impl App {
    /// `None` outside a room that has one.
    pub fn hangar(&self) -> Option<&Hangar> {
        self.screen.hangar()
    }

    pub(super) fn ask_room(&mut self, request: HangarRequest) {
        if !matches!(request, HangarRequest::Choose(_) | HangarRequest::List(_)) {
            self.menus.close_all();
        }
        if let Screen::Game(game) = &mut self.screen {
            game.request(request);
        }
    }

    /// No menu hides a countdown that has just begun, and only a leader has the leader's.
    pub(super) fn follow_hangar(&mut self, before: Option<Phase>) {
        let Some(hangar) = self.hangar() else { return };
        let begins = hangar.phase == Phase::Countdown && before != Some(hangar.phase);
        let gives_way = match self.page() {
            Some(Page::Lead(_)) => begins || hangar.leader != Some(hangar.you.id),
            Some(Page::EndGame { .. }) | None => false,
            Some(_) => begins,
        };
        if gives_way {
            self.menus.close_all();
        }
    }
}

impl Screen {
    pub(super) fn hangar(&self) -> Option<&Hangar> {
        let Screen::Game(game) = self else { return None };
        game.hangar()
    }
}
