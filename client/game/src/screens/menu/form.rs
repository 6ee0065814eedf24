//! A page says what its rows are, and learns what was done to them, in one pass over a form.

use ejecta_shared::protocol::Fingerprint;

use super::{Gesture, LinkCard};
use crate::input::{Action, Bindings, Layout};
use crate::screens::field::Caret;
use crate::screens::style;

const SLIDER_STEP: i16 = 10;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::screens) struct Row {
    pub label: String,
    pub control: Control,
    /// Shown below the rows while this one is selected.
    pub hint: String,
    /// The selection starts here.
    pub is_first_choice: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::screens) enum Control {
    Button,
    /// A button that stands for a thing in a list, with its details.
    Entry(String),
    /// The same, with its details on a line of their own.
    Card(String),
    Choice(String),
    /// In percent.
    Slider(u8),
    Field {
        shown: String,
        kind: FieldKind,
    },
    Keys(Vec<String>),
    Heading,
    Fact(String),
    /// A place in a table, and the result that earned it.
    Ranked(usize, String),
    Prose,
    Link(LinkCard),
}

impl Row {
    pub fn is_selectable(&self) -> bool {
        !matches!(
            self.control,
            Control::Heading
                | Control::Fact(_)
                | Control::Ranked(..)
                | Control::Prose
                | Control::Link(_)
        )
    }
}

/// One value that a choice can take: the value, its name, and a line that explains it.
pub(in crate::screens) type Alternative<T> = (T, &'static str, &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::screens) struct FieldKind {
    pub max_chars: usize,
    pub placeholder: &'static str,
    pub secret: bool,
}

pub(in crate::screens) struct Form<'a> {
    pub(super) rows: Vec<Row>,
    /// What was done, and to which row.
    pub(super) gesture: Option<(Gesture, usize)>,
    pub(super) caret: &'a mut Caret,
    pub(super) aside_from: Option<usize>,
}

impl Form<'_> {
    /// Says whether it was pressed.
    pub fn button(&mut self, label: &str, hint: &str) -> bool {
        self.push(label, Control::Button, hint) == Some(Gesture::Accept)
    }

    pub fn entry(&mut self, label: &str, details: String, hint: &str) -> bool {
        self.push(label, Control::Entry(details), hint) == Some(Gesture::Accept)
    }

    pub fn card(&mut self, label: &str, details: String) -> bool {
        self.push(label, Control::Card(details), "") == Some(Gesture::Accept)
    }

    /// The rows that follow are drawn in a place of their own, and do not scroll.
    pub fn begin_aside(&mut self) {
        self.aside_from = Some(self.rows.len());
    }

    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        alternatives: &[(T, &str, &str)],
    ) {
        let index = alternatives.iter().position(|(other, ..)| other == value);
        let unlisted = (*value, "Other", "As it is set in settings.toml.");
        let (_, name, hint) = index.map_or(unlisted, |index| alternatives[index]);
        let ahead = match self.push(label, Control::Choice(name.to_owned()), hint) {
            Some(Gesture::Accept | Gesture::Step(1)) => 1,
            Some(Gesture::Step(_)) => alternatives.len() - 1,
            _ => return,
        };
        *value = alternatives[index.map_or(0, |index| (index + ahead) % alternatives.len())].0;
    }

    pub fn toggle(&mut self, label: &str, value: &mut bool, hint: &'static str) {
        self.choice(label, value, &[(false, "Off", hint), (true, "On", hint)]);
    }

    pub fn slider(&mut self, label: &str, percent: &mut u8, hint: &str) {
        let shown = i16::from(*percent).min(100);
        let wanted = match self.push(label, Control::Slider(shown as u8), hint) {
            Some(Gesture::Step(way)) => shown + i16::from(way) * SLIDER_STEP,
            Some(Gesture::Slide(to)) => to.into(),
            _ => return,
        };
        *percent = wanted.clamp(0, 100) as u8;
    }

    /// Says whether Enter was pressed in it.
    pub fn field(&mut self, label: &str, text: &mut String, kind: FieldKind, hint: &str) -> bool {
        let shown = if kind.secret { "•".repeat(text.chars().count()) } else { text.clone() };
        let gesture = self.push(label, Control::Field { shown, kind }, hint);
        if let Some(Gesture::Edit(edit)) = &gesture {
            self.caret.edit(text, edit, kind.max_chars);
        }
        gesture == Some(Gesture::Accept)
    }

    /// Returns the action that has just lost a button to this one.
    pub fn keys(&mut self, action: Action, keys: &mut Bindings, layout: &Layout) -> Option<Action> {
        let labels = keys.buttons(action).iter().map(|&button| layout.label(button)).collect();
        let hint = "Enter adds a key or a gamepad button. Delete clears them.";
        match self.push(action.label(), Control::Keys(labels), hint)? {
            Gesture::Bind(button) => return keys.bind(action, button),
            Gesture::Clear => keys.clear(action),
            _ => {}
        }
        None
    }

    pub fn heading(&mut self, label: &str) {
        self.push(label, Control::Heading, "");
    }

    pub fn fact(&mut self, label: &str, value: String) {
        self.push(label, Control::Fact(value), "");
    }

    pub fn fingerprint(&mut self, label: &str, fingerprint: Fingerprint) {
        let [first, second] = style::fingerprint_lines(fingerprint);
        self.fact(label, first);
        self.fact("", second);
    }

    pub fn ranked(&mut self, place: usize, name: &str, result: String) {
        self.push(name, Control::Ranked(place, result), "");
    }

    pub fn prose(&mut self, text: &str) {
        self.push(text, Control::Prose, "");
    }

    pub fn link(&mut self, link: &str, card: LinkCard) {
        self.push(link, Control::Link(card), "");
    }

    /// The selection starts on the row that was added last, or the first such. It goes there even
    /// if the row comes late, unless the player has done something by then.
    pub fn start_there(&mut self) {
        if let Some(row) = self.rows.last_mut() {
            row.is_first_choice = true;
        }
    }

    fn push(&mut self, label: &str, control: Control, hint: &str) -> Option<Gesture> {
        let index = self.rows.len();
        let (label, hint) = (label.to_owned(), hint.to_owned());
        self.rows.push(Row { label, control, hint, is_first_choice: false });
        self.gesture.take_if(|(_, row)| *row == index).map(|(gesture, _)| gesture)
    }
}
