//! The menu in a game, with what there is to know about where it is played.

use ejecta_shared::protocol::HighScore;

use super::{Invitation, Page, Request, Turn};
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
        /// Only for the host.
        invitation: Option<Invitation>,
    },
}

impl GameSource {
    pub fn server_name(&self) -> Option<&str> {
        match self {
            GameSource::Solo | GameSource::Replay => None,
            GameSource::Server { name, .. } => Some(name),
        }
    }

    pub(super) fn fill(&self, form: &mut Form, reach: &Reach) -> Option<Turn> {
        let mut turns = Vec::new();
        let mut leaving = "";
        if let GameSource::Server { greeting, scores, invitation, .. } = self {
            if let Some(invitation) = invitation {
                invitation.fill_link(form);
            }
            if !greeting.is_empty() {
                form.prose(greeting);
            }
            let resumed = form.button("Resume", "The game goes on while this menu is open.");
            turns.push(resumed.then_some(Turn::Back));
            turns.push(invitation.as_ref().and_then(|it| it.fill_buttons(form)));
            let asked = form.button("High scores", "The best rounds of this kind on this server.");
            turns.push(asked.then(|| Turn::Open(Page::ServerScores(scores.clone()))));
            if invitation.is_some() {
                leaving = "You are the host, so this ends the game for everyone.";
            }
        } else {
            turns.push(form.button("Resume", "").then_some(Turn::Back));
            turns.push(form.button("Restart", "").then_some(Turn::Ask(Request::Restart)));
        }
        turns.push(fill_ways_out(form, leaving, reach));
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
