//! The menu in a game, with what there is to know about where it is played.

use std::net::{IpAddr, SocketAddr};

use ejecta_shared::protocol::{DEFAULT_PORT, Fingerprint, HighScore};

use super::{Page, Request, Turn};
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

/// How others reach a hosted game.
#[derive(Clone, Debug, PartialEq)]
pub struct Invitation {
    /// The likeliest first.
    pub addresses: Vec<IpAddr>,
    pub port: u16,
    /// Known once the game has started.
    pub fingerprint: Option<Fingerprint>,
}

impl Invitation {
    /// What a friend types.
    pub fn address(&self) -> Option<String> {
        let address = SocketAddr::new(*self.addresses.first()?, self.port);
        Some(if self.port == DEFAULT_PORT { address.ip().to_string() } else { address.to_string() })
    }

    pub(super) fn fill(&self, form: &mut Form) {
        form.heading("How friends join");
        match self.address() {
            Some(address) if self.addresses[0].is_loopback() => {
                form.fact("On this computer only", address);
            }
            Some(address) => {
                form.fact("On this network", address);
                form.fact("From the internet", format!("forward UDP port {} to it", self.port));
            }
            None => form.fact("This computer is on no network.", String::new()),
        }
        if let Some(fingerprint) = self.fingerprint {
            form.fingerprint("Fingerprint", fingerprint);
        }
    }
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
            if !greeting.is_empty() {
                form.prose(greeting);
            }
            let resumed = form.button("Resume", "The game goes on while this menu is open.");
            turns.push(resumed.then_some(Turn::Back));
            if let Some(address) = invitation.as_ref().and_then(Invitation::address) {
                let copied = form.button("Copy address", "To paste into a message to a friend.");
                turns.push(copied.then_some(Turn::Ask(Request::Copy(address))));
            }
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
            invitation.fill(form);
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
