//! Waiting for a connection, and what to do when something has failed.

use ejecta_shared::protocol::Fingerprint;

use super::{PASSWORD, Request, Standings, Turn, back_button};
use crate::screens::menu::{FieldKind, Form};

/// What may make a failed join succeed.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    TryAgain,
    Password(String),
    /// The identity that the server has now.
    Trust(Fingerprint),
}

#[derive(Debug)]
pub struct ErrorPage {
    pub title: &'static str,
    /// An error's message.
    pub cause: String,
    pub remedy: Option<Remedy>,
    /// Of the game that it ended, if any.
    pub standings: Standings,
}

impl ErrorPage {
    pub(super) fn fill(&mut self, form: &mut Form) -> Option<Turn> {
        form.prose(&sentence(&self.cause));
        self.standings.fill(form);
        let retry = match &mut self.remedy {
            None => false,
            Some(Remedy::TryAgain) => form.button("Try again", ""),
            Some(Remedy::Password(password)) => {
                form.field("Password", password, FieldKind { placeholder: "", ..PASSWORD }, "")
                    | form.button("Join", "")
            }
            Some(Remedy::Trust(fingerprint)) => {
                form.prose("Its host may have set it up anew, or someone may be posing as it.");
                form.prose("Ask the host whether this is right:");
                form.fingerprint("Fingerprint", *fingerprint);
                form.button("Trust it and join", "")
            }
        };
        let back = back_button(form);
        if matches!(self.remedy, Some(Remedy::Trust(_))) {
            // Trust must not be given by an idle Enter.
            form.start_there();
        }
        let remedy = self.remedy.clone().filter(|_| retry);
        back.or(remedy.map(Request::Retry).map(Turn::Ask))
    }
}

pub(super) fn fill_connecting(form: &mut Form, whom: &str) -> Option<Turn> {
    form.prose(&format!("Calling {whom}…"));
    form.button("Cancel", "").then_some(Turn::Ask(Request::Leave))
}

/// A message starts small and has no full stop. One that starts with a name or a path keeps it.
pub(super) fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default().trim_end_matches(':');
    let stop = if message.ends_with(['.', '!', '?']) { "" } else { "." };
    let mut sentence = format!("{message}{stop}");
    if !first_word.is_empty() && first_word.chars().all(|c| c.is_ascii_lowercase()) {
        sentence[..1].make_ascii_uppercase();
    }
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_becomes_one_sentence_and_a_name_keeps_its_case() {
        let messages = ["wrong password", "kicked: behave!", "mars.example:4747 is full"];
        let sentences = ["Wrong password.", "Kicked: behave!", "mars.example:4747 is full."];
        assert_eq!(messages.map(sentence), sentences);
    }
}
