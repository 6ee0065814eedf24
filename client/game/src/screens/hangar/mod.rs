//! A room between its matches: what its hangar and podium show, ask for and sound like.

mod board;
mod podium;
#[cfg(test)]
mod tests;
mod words;

use ejecta_session::ServerInfo;
use ejecta_session::scene::Scene;
use ejecta_shared::protocol::hangar::{Attendee, Hangar, HangarRequest, Podium};
use ejecta_shared::protocol::{Phase, RoomName};
use ejecta_shared::time::Tick;
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

pub(super) use self::words::turn_away_warning;
use super::keycaps::{Hint, Legend};
use super::qr::Code;
use crate::audio::Cue;
use crate::input::{Action, Device};
use crate::render::{Canvas, Ring, Stroke, palette};

const CHANGE_SECONDS: f32 = 0.5;

/// What a client has heard of a room that has a hangar, and what it has made of that.
#[derive(Debug, Default)]
pub(crate) struct Evening {
    hangar: Hangar,
    podium: Option<Podium>,
    room: RoomName,
    link: String,
    code: Option<Code>,
    /// The whole seconds that are left of the countdown.
    count: Option<u32>,
    /// Only for one who saw the match, and until they put it away.
    shows_podium: bool,
    /// Seconds since the phase or the count changed.
    age: f32,
    has_begun: bool,
}

impl Evening {
    /// Once a frame. Returns what is to be heard.
    pub fn follow(&mut self, server: &ServerInfo, now: Tick, seconds: f64) -> Option<Cue> {
        let hangar = server.hangar.as_ref()?;
        let before = std::mem::replace(&mut self.has_begun, true).then_some(self.hangar.phase);
        let (was_ready, counted) = (self.ring().ready, self.count);
        if self.hangar != *hangar || self.podium != server.podium {
            (self.hangar, self.podium) = (hangar.clone(), server.podium.clone());
        }
        self.room.clone_from(&server.room.name);
        // The predicted tick is ahead of the server's, and so comes to the end first.
        self.count = hangar.starts_at.map(|at| at.seconds_since(now).ceil().max(1.0) as u32);
        let is_same = (before, counted) == (Some(hangar.phase), self.count);
        self.age = if is_same { self.age + seconds as f32 } else { 0.0 };
        self.shows_podium =
            hangar.phase == Phase::Podium && (self.shows_podium || before == Some(Phase::Playing));
        match (before?, hangar.phase) {
            (Phase::Playing, Phase::Podium) => Some(Cue::Podium),
            (Phase::Countdown, Phase::Playing) => Some(Cue::Go),
            (_, Phase::Playing) => None,
            _ if self.count.is_some() && self.count != counted => Some(Cue::Countdown),
            _ => (self.ring().ready > was_ready).then_some(Cue::Ready),
        }
    }

    pub fn set_link(&mut self, link: &str) {
        if self.link != link {
            (self.link, self.code) = (link.to_owned(), Code::of(link));
        }
    }

    pub fn hangar(&self) -> &Hangar {
        &self.hangar
    }

    pub fn is_between_matches(&self) -> bool {
        self.hangar.phase != Phase::Playing
    }

    /// The hangar is in view, and no match is about to begin.
    pub fn is_at_leisure(&self) -> bool {
        self.is_between_matches() && self.count.is_none() && !self.shows_podium()
    }

    /// The room's bots come and go with each match, which is no news.
    pub fn is_changing_arenas(&self) -> bool {
        matches!(self.hangar.phase, Phase::Playing | Phase::Podium) && self.age < CHANGE_SECONDS
    }

    pub fn leads(&self) -> bool {
        self.hangar.leader == Some(self.hangar.you.id)
    }

    pub fn shows_podium(&self) -> bool {
        self.shows_podium && self.podium.is_some()
    }

    /// Says whether it was there to be put away.
    pub fn close_podium(&mut self) -> bool {
        std::mem::take(&mut self.shows_podium)
    }

    /// Gets ready, or takes that back.
    pub fn toggle_ready(&self) -> Option<HangarRequest> {
        let you = &self.hangar.you;
        (self.is_between_matches() && you.can_lead).then_some(HangarRequest::Ready(!you.ready))
    }

    pub fn ring(&self) -> Ring {
        let ready = self.pilots().filter(|pilot| pilot.ready).count();
        Ring { is_lit: self.hangar.you.ready, ready, pilots: self.pilots().count() }
    }

    /// For a touch screen.
    pub(super) fn buttons(&self) -> Vec<(Action, &'static str)> {
        let ready = self.toggle_ready().map(|_| (Action::Restart, self.ready_label()));
        let back = self.shows_podium().then_some((Action::Menu, "Hangar"));
        let lead = self.leads().then_some((Action::Lead, "Lead the room"));
        [ready, back, lead].into_iter().flatten().collect()
    }

    pub(super) fn has_podium(&self) -> bool {
        self.podium.is_some()
    }

    fn pilots(&self) -> impl Iterator<Item = &Attendee> {
        self.hangar.attendees.iter().filter(|attendee| attendee.ship.is_some())
    }

    fn ready_label(&self) -> &'static str {
        match (self.hangar.you.ready, self.shows_podium()) {
            (true, _) => "Not ready",
            (false, true) => "Again",
            (false, false) => "Ready",
        }
    }
}

/// The key that restarts a solo game, which has no other use in a room. A gamepad has none for that.
pub(super) fn ready_hint(legend: Legend, text: &str) -> Hint {
    let bound = legend.hint(&[Action::Restart], text);
    if legend.device == Device::Pad && !bound.has_keys() {
        legend.fixed(&[], &["Pad X"], text)
    } else {
        bound
    }
}

/// Names are unique in a room, and outlast a ship.
fn colour_of(scene: &Scene, name: &str) -> Color {
    let pilot = scene.roster.iter().find(|pilot| *pilot.name == *name);
    pilot.map_or(palette::DIM, |pilot| palette::seat(pilot.seat))
}

/// The first `most` rows. One's own takes the last place if it would be left out.
fn with_own<T>(mut rows: Vec<T>, most: usize, is_own: impl Fn(&T) -> bool) -> Vec<T> {
    if let Some(own) = rows.iter().position(is_own).filter(|&own| (1..=own).contains(&most)) {
        rows.swap(own, most - 1);
    }
    rows.truncate(most);
    rows
}

fn draw_tick(canvas: &mut Canvas, at: Vec2) {
    let tick = [vec2(-6.0, 0.0), vec2(-2.0, 5.0), vec2(7.0, -6.0)].map(|point| at + point);
    canvas.path(&tick, Stroke::new(palette::GOOD, 2.5).glow(5.0));
}
