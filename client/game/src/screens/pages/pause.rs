//! The menu in a game, with what there is to know about where it is played.

use ejecta_shared::protocol::HighScore;

use super::{Context, Leading, Page, Request, Turn, invitation};
use crate::platform::Invitation;
use crate::reach::Reach;
use crate::screens::menu::Form;

#[derive(Clone, Debug, PartialEq)]
pub enum GameSource {
    Solo,
    Replay,
    Server {
        name: String,
        greeting: String,
        scores: Vec<HighScore>,
        /// To the room, by the way that this player came.
        link: String,
        /// Only for the host.
        invitation: Option<Box<Invitation>>,
    },
}

impl GameSource {
    pub fn server_name(&self) -> Option<&str> {
        match self {
            GameSource::Solo | GameSource::Replay => None,
            GameSource::Server { name, .. } => Some(name),
        }
    }

    /// The one to give to friends.
    pub fn link(&self) -> Option<&str> {
        let GameSource::Server { link, invitation, .. } = self else { return None };
        Some(invitation.as_deref().map_or(link, Invitation::link))
    }

    pub(super) fn fill(&self, form: &mut Form, context: &Context) -> Option<Turn> {
        let mut turns = Vec::new();
        let mut leaving = "";
        if let GameSource::Server { greeting, scores, link, invitation, .. } = self {
            match invitation {
                Some(invitation) => invitation.fill_link(form),
                None => invitation::fill_guest_link(form, link),
            }
            if !greeting.is_empty() {
                form.prose(greeting);
            }
            let resumed = form.button("Resume", "The game goes on while this menu is open.");
            turns.push(resumed.then_some(Turn::Back));
            let leads = context.hangar.is_some_and(|it| it.leader == Some(it.you.id));
            if leads && form.button("Lead the room", "Choose, start or end a match.") {
                turns.push(Some(Turn::Open(Page::Lead(Leading::Match(None)))));
            }
            let copied = form.button("Copy link", "To paste into a message to a friend.");
            turns
                .push(self.link().filter(|_| copied).map(|it| Turn::Ask(Request::Copy(it.into()))));
            turns.push(invitation.as_ref().and_then(|it| it.fill_forwarding(form)));
            let asked = form.button("High scores", "The best rounds of this kind on this server.");
            turns.push(asked.then(|| Turn::Open(Page::ServerScores(scores.clone()))));
            if invitation.is_some() {
                leaving = "You are the host, so this ends the game for everyone.";
            }
        } else {
            turns.push(form.button("Resume", "").then_some(Turn::Back));
            turns.push(form.button("Restart", "").then_some(Turn::Ask(Request::Restart)));
        }
        turns.push(fill_ways_out(form, leaving, context.reach));
        if let GameSource::Server { invitation: Some(invitation), .. } = self {
            form.fingerprint("Fingerprint", invitation.fingerprint);
        }
        turns.into_iter().flatten().next()
    }
}

pub(super) fn fill_game_over(form: &mut Form, reach: &Reach) -> Option<Turn> {
    let again = form.button("Play again", "").then_some(Turn::Ask(Request::Restart));
    again.or(fill_ways_out(form, "", reach))
}

fn fill_ways_out(form: &mut Form, leaving: &str, reach: &Reach) -> Option<Turn> {
    let settings = form.button("Settings", "").then_some(Turn::Open(Page::Settings));
    let leave = form.button("Main menu", leaving).then_some(Turn::Ask(Request::Leave));
    let quits = *reach == Reach::Desktop && form.button("Quit", leaving);
    settings.or(leave).or(quits.then_some(Turn::Ask(Request::Quit)))
}
