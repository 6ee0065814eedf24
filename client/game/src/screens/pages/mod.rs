//! The pages of the menus, and the way from one to another.

mod error;
mod invitation;
mod join;
mod lead;
mod name;
mod pause;
mod rooms;
mod scores;
mod settings;
mod setup;
mod standings;
#[cfg(test)]
mod tests;
mod title;

use std::net::IpAddr;

use ejecta_shared::protocol::hangar::{Hangar, HangarRequest};
use ejecta_shared::protocol::{HighScore, RoomName};
use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_shared::text::{MAX_NAME_CHARS, MAX_PASSWORD_CHARS};
use ejecta_sim::self_test::Check;
pub use error::{ErrorPage, Remedy};
pub(crate) use invitation::guest_link;
pub use lead::Leading;
use macroquad::math::Rect;
pub use pause::GameSource;
pub use standings::Standings;

use super::keycaps::{self, Legend, Look};
use super::menu::{Control, FieldKind, Form, Gesture, Menu};
use super::{Toasts, style};
use crate::audio::Cue;
use crate::input::{Action, Button, Device, Event, Layout};
use crate::platform::{Invitation, LanGame, Prompt};
use crate::profile::Profile;
use crate::reach::Reach;
use crate::render::Canvas;
use crate::room_lists::RoomLists;

const NAME: FieldKind =
    FieldKind { max_chars: MAX_NAME_CHARS, placeholder: "Pilot", secret: false };
const PASSWORD: FieldKind =
    FieldKind { max_chars: MAX_PASSWORD_CHARS, placeholder: "none", secret: true };

/// What the menus ask of the program.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Solo,
    Host {
        port: u16,
        password: Option<String>,
        open_to_internet: bool,
    },
    OpenToInternet(bool),
    /// The game that the command line is hosting, now that its host has a name.
    JoinOwnGame,
    Join {
        /// Or a link, which may name a room.
        address: String,
        password: Option<String>,
        spectate: bool,
    },
    OpenRoom {
        server: String,
        /// `None` for a random name.
        room: Option<RoomName>,
    },
    /// The join that failed, once more.
    Retry(Remedy),
    WatchLastGame,
    PickReplay,
    Restart,
    Leave,
    Copy(String),
    Hangar(HangarRequest),
    Quit,
    /// A host has been asked, and is sure.
    EndGame {
        quits: bool,
    },
}

/// What the pages show and change.
pub(crate) struct Context<'a> {
    pub profile: &'a mut Profile,
    pub toasts: &'a mut Toasts,
    pub layout: &'a Layout,
    pub device: Device,
    pub has_replay: bool,
    pub reach: &'a Reach,
    /// The name that a game in progress was begun with.
    pub name_in_game: Option<&'a str>,
    pub hangar: Option<&'a Hangar>,
    pub self_test: &'a [Check],
    /// `None` if the network cannot be searched.
    pub lan_games: Option<&'a [LanGame]>,
    pub room_lists: &'a RoomLists,
    pub own_addresses: &'a [IpAddr],
}

impl Context<'_> {
    fn legend(&self) -> Legend<'_> {
        Legend { bindings: &self.profile.settings.keys, layout: self.layout, device: self.device }
    }

    fn name_field(&mut self, form: &mut Form) -> bool {
        if let Some(name) = self.name_in_game {
            let hint = "A name cannot change during a game. Leave the game to change it.";
            form.entry("Your name", name.to_owned(), hint);
            return false;
        }
        let hint = "Shown by your ship, and in the high scores.";
        form.field("Your name", &mut self.profile.settings.name, NAME, hint)
    }
}

#[derive(Debug)]
pub enum Page {
    Title,
    Solo,
    Host(setup::Hosting),
    Join(join::Joining),
    NewRoom(rooms::NewRoom),
    /// With what was asked for, which waits for the name.
    Name(Request),
    Scores(Mode, Difficulty),
    ServerScores(Vec<HighScore>),
    Settings,
    Controls,
    Pause(GameSource),
    Lead(Leading),
    /// In the place of a pause, once a solo round has ended.
    GameOver,
    /// Asks a host who is leaving, or quitting.
    EndGame {
        guests: usize,
        quits: bool,
    },
    Ended {
        standings: Standings,
        quits: bool,
    },
    Connecting(String),
    Error(ErrorPage),
}

/// Where a page leads.
enum Turn {
    Open(Page),
    Back,
    Ask(Request),
}

impl Page {
    fn fill(&mut self, form: &mut Form, context: &mut Context) -> Option<Turn> {
        match self {
            Page::Title => title::fill(form, context),
            Page::Solo => setup::fill_solo(form, context),
            Page::Host(hosting) => hosting.fill(form, context),
            Page::Join(joining) => joining.fill(form, context),
            Page::NewRoom(room) => room.fill(form, context),
            Page::Name(next) => name::fill(form, context, next),
            Page::Scores(mode, difficulty) => scores::fill_own(form, context, mode, difficulty),
            Page::ServerScores(lines) => scores::fill_table(form, lines),
            Page::Settings => settings::fill(form, context),
            Page::Controls => settings::fill_controls(form, context),
            Page::Pause(source) => source.fill(form, context),
            Page::Lead(leading) => leading.fill(form, context.hangar),
            Page::GameOver => pause::fill_game_over(form, context.reach),
            Page::EndGame { guests, quits } => standings::fill_question(form, *guests, *quits),
            Page::Ended { standings, quits } => standings.fill_page(form, *quits),
            Page::Connecting(address) => error::fill_connecting(form, address),
            Page::Error(error) => error.fill(form),
        }
    }

    pub fn title(&self) -> &str {
        match self {
            Page::Title => "Ejecta",
            Page::Solo => "Play solo",
            Page::Host(_) => "Host a game",
            Page::Join(_) => "Join a game",
            Page::NewRoom(_) => "Open a room",
            Page::Name(_) => "What is your name?",
            Page::Scores(..) | Page::ServerScores(_) => "High scores",
            Page::Settings => "Settings",
            Page::Controls => "Controls",
            Page::Pause(source) => source.server_name().unwrap_or("Paused"),
            Page::Lead(leading) => leading.title(),
            Page::GameOver | Page::Ended { .. } => "Game over",
            Page::EndGame { .. } => "End the game?",
            Page::Connecting(_) => "Connecting",
            Page::Error(error) => error.title,
        }
    }

    fn escape(&self) -> Option<Turn> {
        match self {
            Page::Title => None,
            Page::Connecting(_) | Page::Name(Request::JoinOwnGame) => {
                Some(Turn::Ask(Request::Leave))
            }
            _ => Some(Turn::Back),
        }
    }
}

/// The open pages. Only the last is shown.
#[derive(Debug, Default)]
pub(crate) struct Menus {
    stack: Vec<(Page, Menu)>,
    /// How long the title has been shown.
    title_seconds: f32,
}

impl Menus {
    pub fn page(&self) -> Option<&Page> {
        self.stack.last().map(|(page, _)| page)
    }

    pub fn open(&mut self, page: Page) {
        self.stack.push((page, Menu::default()));
    }

    pub fn close(&mut self) {
        self.stack.pop();
    }

    pub fn close_all(&mut self) {
        self.stack.clear();
    }

    /// Closes every page of a game, and keeps those that led to it.
    pub fn return_to_title(&mut self) {
        if !matches!(self.stack.first(), Some((Page::Title, _))) {
            self.close_all();
            self.open(Page::Title);
        }
        self.stack.retain(|(page, _)| !matches!(page, Page::Connecting(_) | Page::Error(_)));
    }

    /// The router answers while the menu is open.
    pub fn update_invitation(&mut self, new: &Invitation) {
        for (page, _) in &mut self.stack {
            if let Page::Pause(GameSource::Server { invitation: Some(shown), .. }) = page {
                Invitation::clone_from(shown, new);
            }
        }
    }

    pub fn has_use_for(&self, button: Button) -> bool {
        self.stack.last().is_some_and(|(_, menu)| menu.has_use_for(button))
    }

    pub fn is_typing(&self) -> bool {
        self.stack.last().is_some_and(|(_, menu)| menu.is_typing())
    }

    pub fn prompt(&self) -> Option<Prompt> {
        self.stack.last()?.1.prompt()
    }

    pub fn targets(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.stack.last().into_iter().flat_map(|(_, menu)| menu.targets())
    }

    pub fn is_listening(&self) -> bool {
        self.stack.last().is_some_and(|(_, menu)| menu.is_listening())
    }

    /// Returns the sound that answers the event, and what it asks for.
    pub fn handle(
        &mut self,
        event: &Event,
        context: &mut Context,
    ) -> (Option<Cue>, Option<Request>) {
        let Some((page, menu)) = self.stack.last_mut() else { return (None, None) };
        menu.fill(None, |form| page.fill(form, context));
        // The key that paused also resumes.
        let resumes = matches!(
            (&page, event.pressed(&context.profile.settings.keys)),
            (Page::Pause(_) | Page::GameOver, Some(Action::Menu))
                | (Page::Lead(_), Some(Action::Lead))
        );
        let Some(gesture) = menu.interpret(event).or(resumes.then_some(Gesture::Back)) else {
            return (None, None);
        };
        let cue = match gesture {
            Gesture::Edit(_) => None,
            Gesture::Accept | Gesture::Bind(_) => Some(Cue::Accept),
            _ => Some(Cue::Move),
        };
        let turn = match gesture {
            Gesture::Back => page.escape(),
            _ => menu.fill(Some(gesture), |form| page.fill(form, context)),
        };
        match turn {
            Some(Turn::Open(page)) => self.open(page),
            Some(Turn::Back) => {
                self.close();
                return (Some(Cue::Back), None);
            }
            Some(Turn::Ask(request)) if matches!(page, Page::Name(_)) => {
                self.close();
                return (cue, Some(request));
            }
            Some(Turn::Ask(request)) if name::is_needed(&request, context) => {
                self.open(Page::Name(request));
            }
            Some(Turn::Ask(request)) => return (cue, Some(request)),
            None => {}
        }
        (cue, None)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, context: &mut Context, seconds: f32) {
        let Some((page, menu)) = self.stack.last_mut() else { return };
        menu.fill(None, |form| page.fill(form, context));
        style::veil(canvas, 0.4);
        if let Page::Title = page {
            self.title_seconds += seconds;
            title::draw(canvas, menu, context, self.title_seconds);
        } else {
            menu.draw_sheet(canvas, page.title(), context.device);
            draw_legend(canvas, menu, context.legend());
        }
    }
}

fn draw_legend(canvas: &mut Canvas, menu: &Menu, legend: Legend) {
    let on_row = match menu.selected_row().map(|row| &row.control) {
        Some(Control::Choice(_) | Control::Slider(_)) => {
            legend.fixed(&["Left", "Right"], &["Left", "Right"], "change")
        }
        Some(Control::Field { .. }) => {
            let command = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
            legend.fixed(&[command, "V"], &[], "paste")
        }
        _ => legend.fixed(&["Enter"], &["Pad A"], "choose"),
    };
    let moves = legend.fixed(&["Up", "Down"], &["Up", "Down"], "move");
    let hints = [moves, on_row, legend.fixed(&["Esc"], &["Pad B"], "back")];
    keycaps::draw_line(canvas, &hints, canvas.size().y - style::MARGIN, Look::QUIET);
}

fn back_button(form: &mut Form) -> Option<Turn> {
    form.button("Back", "").then_some(Turn::Back)
}

fn unless_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
