//! A list of rows, worked by keyboard, mouse, gamepad or touch.

mod form;
mod link;
mod rows;
mod sheet;

pub(super) use form::{Alternative, Control, FieldKind, Form, Row};
pub(super) use link::LinkCard;
use macroquad::math::{Rect, Vec2};

use super::field::{Caret, Edit};
use crate::input::{Action, Button, Event, Key, Pad};
use crate::platform::Prompt;

/// What an event means to a menu.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Gesture {
    /// Only the selection has changed.
    Move,
    Back,
    Accept,
    /// To the left (-1) or the right (1).
    Step(i8),
    Slide(u8),
    Edit(Edit),
    Bind(Button),
    Clear,
}

#[derive(Debug, Default)]
pub(super) struct Menu {
    rows: Vec<Row>,
    /// The first of the rows that are drawn beside the list.
    aside_from: Option<usize>,
    selected: usize,
    /// The player has moved or changed something.
    is_in_use: bool,
    caret: Caret,
    /// The next button pressed is to be bound.
    listening: bool,
    first_shown: usize,
    /// The height that the list last had.
    room: f32,
    /// Where each row in view was last drawn.
    places: Vec<(usize, Rect)>,
    /// Where the arrow that leads back was last drawn. Only a touch screen has one.
    back: Option<Rect>,
    /// How far a finger has dragged the list beyond `first_shown`.
    dragged: f32,
    /// The selected field has been clicked, which on a touch screen opens the keyboard.
    prompting: bool,
}

impl Menu {
    pub fn selected_row(&self) -> Option<&Row> {
        self.rows.get(self.selected)
    }

    pub fn is_listening(&self) -> bool {
        self.listening
    }

    pub fn prompt(&self) -> Option<Prompt> {
        let row = self.selected_row().filter(|_| self.prompting)?;
        let Control::Field { shown, kind } = &row.control else { return None };
        let text = if kind.secret { String::new() } else { shown.clone() };
        Some(Prompt {
            label: row.label.clone(),
            text,
            max_chars: kind.max_chars,
            secret: kind.secret,
        })
    }

    /// What can be pressed, by its label.
    pub fn targets(&self) -> impl Iterator<Item = (&str, Rect)> {
        let rows = self.places.iter().filter_map(|&(index, place)| {
            self.rows.get(index).filter(|row| row.is_selectable()).map(|row| (&*row.label, place))
        });
        rows.chain(self.back.map(|place| ("Back", place)))
    }

    /// Whatever a player binds to these buttons, the menu can still be worked.
    pub fn has_use_for(&self, button: Button) -> bool {
        self.is_typing() || meaning(button).is_some()
    }

    /// Lets a page lay out its rows, handing `gesture` to the selected one.
    pub fn fill<T>(&mut self, gesture: Option<Gesture>, page: impl FnOnce(&mut Form) -> T) -> T {
        let gesture = gesture.map(|gesture| (gesture, self.selected));
        let mut form = Form { rows: Vec::new(), gesture, caret: &mut self.caret, aside_from: None };
        let result = page(&mut form);
        let Form { rows, aside_from, .. } = form;
        self.aside_from = aside_from;
        self.selected = self.selection_among(&rows);
        self.rows = rows;
        result
    }

    pub fn interpret(&mut self, event: &Event) -> Option<Gesture> {
        let gesture = self.gesture_of(event);
        self.is_in_use |= gesture.is_some() || matches!(event, Event::Scroll(_));
        gesture
    }

    fn gesture_of(&mut self, event: &Event) -> Option<Gesture> {
        if self.listening {
            return self.listen(event);
        }
        if let Some(edit) = Edit::of(event).filter(|_| self.is_typing()) {
            return Some(Gesture::Edit(edit));
        }
        if matches!(event, Event::Click(_) | Event::LineDone | Event::Press(Button::Touch(_)))
            && std::mem::take(&mut self.prompting)
            && !matches!(event, Event::Click(_))
        {
            return None;
        }
        match *event {
            Event::Press(button) => self.press(button, false),
            Event::Repeat(button) => self.press(button, true),
            // A nudge of the mouse must not take the keyboard away from a field.
            Event::Pointer(at) if !self.is_typing() => self.select(self.row_at(at)?.0),
            Event::Click(at) if self.back.is_some_and(|back| back.contains(at)) => {
                Some(Gesture::Back)
            }
            Event::Click(at) => self.click(at),
            Event::Slide(at) => self.slide(at),
            Event::Scroll(down) => {
                self.dragged -= down;
                None
            }
            Event::Wheel(away) => self.select(self.neighbour(away < 0.0)?),
            _ => None,
        }
    }

    pub fn is_typing(&self) -> bool {
        matches!(self.control(), Some(Control::Field { .. }))
    }

    fn control(&self) -> Option<&Control> {
        self.selected_row().map(|row| &row.control)
    }

    /// Rows come and go, as games on the network do. The selection stays with its own.
    fn selection_among(&self, rows: &[Row]) -> usize {
        let label = self.selected_row().map(|row| &row.label);
        let is_led = !self.is_in_use && rows.iter().any(|row| row.is_first_choice);
        let is_eligible = |row: &Row| row.is_selectable() && (row.is_first_choice || !is_led);
        let selectable = || (0..rows.len()).filter(|&index| is_eligible(&rows[index]));
        selectable()
            .filter(|&index| label == Some(&rows[index].label))
            .min_by_key(|index| index.abs_diff(self.selected))
            .or_else(|| selectable().min_by_key(|index| index.abs_diff(self.selected)))
            .unwrap_or(0)
    }

    fn listen(&mut self, event: &Event) -> Option<Gesture> {
        let gesture = match *event {
            Event::Press(Button::Key(Key::Escape) | Button::Touch(_))
            | Event::Click(_)
            | Event::FocusLost => Gesture::Move,
            Event::Press(button) if button.name().is_some() => Gesture::Bind(button),
            _ => return None,
        };
        self.listening = false;
        Some(gesture)
    }

    fn press(&mut self, button: Button, is_repeat: bool) -> Option<Gesture> {
        if self.is_typing() && matches!(button, Button::Key(Key::W | Key::A | Key::S | Key::D)) {
            return None;
        }
        let steps = matches!(self.control(), Some(Control::Choice(_) | Control::Slider(_)));
        let binds = matches!(self.control(), Some(Control::Keys(_)));
        match meaning(button)? {
            Key::Up => {
                self.select(self.neighbour(false).or_else(|| self.selectable().next_back())?)
            }
            Key::Down => self.select(self.neighbour(true).or_else(|| self.selectable().next())?),
            Key::Left if steps => Some(Gesture::Step(-1)),
            Key::Right if steps => Some(Gesture::Step(1)),
            Key::Left | Key::Right if !is_repeat => self.select(self.across()?),
            _ if is_repeat => None,
            Key::Enter => self.accept(),
            Key::Escape => Some(Gesture::Back),
            Key::Delete if binds => Some(Gesture::Clear),
            _ => None,
        }
    }

    fn accept(&mut self) -> Option<Gesture> {
        self.listening = matches!(self.control()?, Control::Keys(_));
        Some(Gesture::Accept)
    }

    fn click(&mut self, at: Vec2) -> Option<Gesture> {
        let (index, place) = self.row_at(at)?;
        self.select(index);
        let value = rows::value_place(place);
        let across = (at.x - value.x) / value.w;
        self.prompting = self.is_typing();
        match self.control()? {
            Control::Field { .. } => Some(Gesture::Move),
            Control::Choice(_) if (0.0..0.3).contains(&across) => Some(Gesture::Step(-1)),
            Control::Slider(_) if across > -0.1 => {
                Some(Gesture::Slide((across * 10.0).round().clamp(0.0, 10.0) as u8 * 10))
            }
            _ => self.accept(),
        }
    }

    /// Only a slider follows a finger, and it is silent until its value changes.
    fn slide(&mut self, at: Vec2) -> Option<Gesture> {
        let Control::Slider(percent) = self.rows[self.row_at(at)?.0].control else { return None };
        self.click(at).filter(|gesture| matches!(*gesture, Gesture::Slide(to) if to != percent))
    }

    fn row_at(&self, at: Vec2) -> Option<(usize, Rect)> {
        let is_selectable = |index| self.rows.get(index).is_some_and(Row::is_selectable);
        self.places
            .iter()
            .copied()
            .find(|&(index, place)| place.contains(at) && is_selectable(index))
    }

    fn selectable(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.rows.len()).filter(|&index| self.rows[index].is_selectable())
    }

    fn neighbour(&self, below: bool) -> Option<usize> {
        if below {
            self.selectable().find(|&index| index > self.selected)
        } else {
            self.selectable().rfind(|&index| index < self.selected)
        }
    }

    /// The first row of the aside, or from there the first of the list.
    fn across(&self) -> Option<usize> {
        let aside = self.aside_from?;
        self.selectable().find(|&index| (index >= aside) != (self.selected >= aside))
    }

    fn select(&mut self, index: usize) -> Option<Gesture> {
        (index != self.selected).then(|| {
            (self.selected, self.caret) = (index, Caret::default());
            Gesture::Move
        })
    }
}

/// The one key that stands for all the buttons that do the same in a menu. Space is not
/// among them: a menu can open under a finger that is firing.
fn meaning(button: Button) -> Option<Key> {
    Some(match button {
        Button::Key(Key::Up | Key::W) | Button::Pad(Pad::Up) => Key::Up,
        Button::Key(Key::Down | Key::S | Key::Tab) | Button::Pad(Pad::Down) => Key::Down,
        Button::Key(Key::Left | Key::A) | Button::Pad(Pad::Left) => Key::Left,
        Button::Key(Key::Right | Key::D) | Button::Pad(Pad::Right) => Key::Right,
        Button::Key(Key::Enter | Key::KpEnter) | Button::Pad(Pad::A) => Key::Enter,
        Button::Key(Key::Escape) | Button::Pad(Pad::B) | Button::Touch(Action::Menu) => Key::Escape,
        Button::Key(Key::Delete | Key::Backspace) | Button::Pad(Pad::X) => Key::Delete,
        _ => return None,
    })
}

#[cfg(test)]
impl Menu {
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn place_of(&self, label: &str) -> Option<Rect> {
        self.places.iter().find(|(index, _)| self.rows[*index].label == label).map(|place| place.1)
    }
}
