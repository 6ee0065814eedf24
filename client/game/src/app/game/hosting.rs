//! A game that this player hosts: its guests, its invitation and its router.

use super::ActiveGame;
use crate::platform::{Forwarding, Invitation};
use crate::screens::{GameSource, Toasts};

impl ActiveGame {
    /// The people who would lose their game if this player left.
    pub(in crate::app) fn guests(&self) -> usize {
        let scene = self.scene();
        let people = scene.roster.iter().filter(|pilot| pilot.ping_ms.is_some());
        people.filter(|pilot| self.hosted.is_some() && scene.you != Some(pilot.ship)).count()
    }

    /// The connection stays, to hear the final standings.
    pub(in crate::app) fn stop_hosting(&mut self, quits: bool) {
        (self.hosted, self.ending) = (None, Some(quits));
    }

    pub(in crate::app) fn open_to_internet(&self, open: bool) {
        self.hosted.iter().for_each(|hosted| hosted.server.open_to_internet(open));
    }

    /// Tells the host what the router has said. Returns the invitation if it has changed.
    pub(in crate::app) fn follow_router(
        &mut self,
        in_menu: bool,
        toasts: &mut Toasts,
    ) -> Option<&Invitation> {
        let GameSource::Server { invitation: Some(known), .. } = &mut self.source else {
            return None;
        };
        let now = Some(self.hosted.as_ref()?.server.invitation()).filter(|now| now != &**known)?;
        if now.link() != known.link() {
            self.overlay.feed.announce(invite(&now));
        }
        match &now.forwarding {
            Forwarding::Failed(why) if !in_menu => {
                toasts.warn(format!("Not open to the internet. {why}"))
            }
            _ => {}
        }
        **known = now;
        Some(known)
    }
}

pub(super) fn invite(invitation: &Invitation) -> String {
    format!("Friends can join you at {} (see the menu)", invitation.link())
}
