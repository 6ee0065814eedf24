//! What lies over a game in flight: hints, chat, the scoreboard and the end of a round.

mod closing;
mod coach;
mod feed;
mod figures;
mod interval;
mod restart;
mod scoreboard;
mod summary;
#[cfg(test)]
mod tests;
mod watching;

use ejecta_session::NetStats;
use ejecta_session::scene::Scene;
use ejecta_shared::geometry::direction;
use ejecta_shared::pilot::Outcome;
use ejecta_shared::protocol::HighScore;
use macroquad::math::vec2;

use self::closing::{closing_hints, draw_match_over, remark};
use self::coach::{Coach, flight_hint};
use self::feed::{Draft, Feed};
use self::restart::RestartHold;
pub(super) use self::watching::followed_name;
pub(crate) use self::watching::{is_watching, next_to_follow};
use super::field::Edit;
use super::hangar::{Evening, ready_hint};
use super::keycaps::{self, Hint, Legend, Look};
use super::{GameSource, Thumbs, style};
use crate::input::{Action, Aim, Button, Device, Event, Key, Sticks};
use crate::platform::Prompt;
use crate::render::{Canvas, ENDING_SECONDS, SUMMARY_DELAY_SECONDS, palette};

/// Someone who has seen less of a round than this has had no part in its result.
const WITNESS_SECONDS: f64 = 2.0;
/// What the radar takes of the window's foot.
const RADAR_WIDTH: f32 = 240.0;

/// How the game stands in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub scene: &'a Scene,
    pub source: &'a GameSource,
    pub legend: Legend<'a>,
    pub shows_hints: bool,
    pub shows_scoreboard: bool,
    /// The player's own hands are on a ship.
    pub is_flying: bool,
    pub is_reconnecting: bool,
    pub stats: Option<NetStats>,
    /// The finished round's place in the solo high scores.
    pub place: Option<usize>,
    /// The server's, best first.
    pub high_scores: &'a [HighScore],
}

impl<'a> Situation<'a> {
    /// With nothing more to show.
    pub fn new(scene: &'a Scene, source: &'a GameSource, legend: Legend<'a>) -> Situation<'a> {
        Situation {
            scene,
            source,
            legend,
            shows_hints: false,
            shows_scoreboard: false,
            is_flying: false,
            is_reconnecting: false,
            stats: None,
            place: None,
            high_scores: &[],
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Overlay {
    pub feed: Feed,
    pub shows_help: bool,
    /// A thumb cannot be spared to hold its button.
    pub pins_scoreboard: bool,
    pub restart: RestartHold,
    /// Only in a room that has a hangar.
    pub evening: Option<Evening>,
    draft: Option<Draft>,
    /// Only in a first game.
    coach: Option<Coach>,
    over_for: f64,
    /// Seconds of play that the viewer has seen, in any round.
    witnessed: f64,
}

impl Overlay {
    pub fn start_teaching(&mut self) {
        self.coach = Some(Coach::default());
    }

    pub fn is_teaching(&self) -> bool {
        self.coach.is_some()
    }

    pub fn notice(&mut self, action: Action) {
        self.coach.iter_mut().for_each(|coach| coach.notice(action));
    }

    pub fn notice_aim(&mut self, aim: Aim, scene: &Scene) {
        self.notice(Action::Left);
        if aim.thrust > 0.0 {
            let ship = scene.you.and_then(|you| scene.world.ship(you));
            let brakes = ship.is_some_and(|ship| ship.vel.dot(direction(aim.heading)) < 0.0);
            self.notice(if brakes { Action::Reverse } else { Action::Thrust });
        }
    }

    pub fn notice_sticks(&mut self, Sticks { turn, thrust, .. }: Sticks) {
        let leans =
            [(turn.abs(), Action::Left), (thrust, Action::Thrust), (-thrust, Action::Reverse)];
        leans.into_iter().filter(|&(lean, _)| lean > 0.2).for_each(|(_, it)| self.notice(it));
    }

    pub fn between_matches(&self) -> Option<&Evening> {
        self.evening.as_ref().filter(|evening| evening.is_between_matches())
    }

    pub fn shows_podium(&self) -> bool {
        self.evening.as_ref().is_some_and(Evening::shows_podium)
    }

    /// Puts away the keys, or else the podium. Says whether either was there.
    pub fn close_top(&mut self) -> bool {
        std::mem::take(&mut self.shows_help)
            || self.evening.as_mut().is_some_and(Evening::close_podium)
    }

    pub fn prompt(&self) -> Option<Prompt> {
        self.draft.as_ref().map(Draft::prompt)
    }

    pub fn thumbs(&self, scene: &Scene, source: &GameSource) -> Thumbs {
        if self.shows_help || self.is_typing() {
            return Thumbs::default();
        }
        let mut thumbs = Thumbs {
            icons: vec![Action::Menu],
            is_covered: self.pins_scoreboard,
            ..Thumbs::default()
        };
        if source.server_name().is_some() {
            thumbs.icons.extend([Action::Chat, Action::Scoreboard]);
        } else if scene.roster.len() > 1 {
            thumbs.icons.push(Action::Scoreboard);
        }
        if let Some(evening) = self.between_matches() {
            thumbs.buttons = evening.buttons();
            if evening.shows_podium() {
                thumbs.icons = vec![Action::Chat];
            } else if scene.you.is_some() {
                (thumbs.flies, thumbs.jumps) = (true, true);
            }
        } else if self.shows_summary() {
            thumbs
                .buttons
                .extend((*source == GameSource::Solo).then_some((Action::Restart, "Play again")));
        } else if is_watching(scene) {
            thumbs.buttons.push((Action::Follow, "Follow another"));
        } else if scene.own_pursuer().is_some() {
            (thumbs.flies, thumbs.lunges) = (true, true);
        } else {
            (thumbs.flies, thumbs.jumps) = (true, scene.rules.allows_hyperspace());
        }
        thumbs
    }

    pub fn open_chat(&mut self) {
        self.draft = Some(Draft::default());
    }

    pub fn is_typing(&self) -> bool {
        self.draft.is_some()
    }

    /// Returns the line when it is sent.
    pub fn type_chat(&mut self, event: &Event) -> Option<String> {
        match event {
            Event::Press(Button::Key(Key::Enter | Key::KpEnter)) | Event::LineDone => {
                return self.draft.take()?.finish();
            }
            Event::Press(Button::Key(Key::Escape) | Button::Pad(_) | Button::Touch(_)) => {
                self.draft = None
            }
            _ => self.draft.as_mut()?.edit(&Edit::of(event)?),
        }
        None
    }

    /// Where there is a hangar, the podium takes its place.
    pub fn shows_summary(&self) -> bool {
        self.evening.is_none() && self.over_for >= SUMMARY_DELAY_SECONDS
    }

    /// The seconds until a server's next round, for someone who came too late for the last.
    fn wait_of_newcomer(&self, situation: Situation) -> Option<f64> {
        let is_new = situation.source.server_name().is_some() && self.witnessed < WITNESS_SECONDS;
        situation.scene.round.next_round_in.filter(|_| is_new && self.evening.is_none())
    }

    /// Once for each scene.
    pub fn advance(&mut self, scene: &Scene, seconds: f64) {
        self.feed.advance(scene, seconds);
        let is_open = scene.round.outcome == Outcome::Open;
        // A campaign's ending has the screen first.
        let ending = if scene.defence.is_some() { ENDING_SECONDS } else { 0.0 };
        self.over_for = if is_open { -ending } else { self.over_for + seconds };
        self.witnessed += if is_open && scene.world.wave > 0 { seconds } else { 0.0 };
        if self.teaches(scene) {
            let is_safe = self.evening.is_some();
            self.coach.take_if(|coach| coach.advance(scene, seconds, is_safe));
        }
    }

    /// A room that has a hangar teaches there, and never under fire.
    fn teaches(&self, scene: &Scene) -> bool {
        let has_peace = self.evening.as_ref().is_none_or(Evening::is_at_leisure);
        has_peace
            && scene.own_pursuer().is_none()
            && scene.round.outcome == Outcome::Open
            && !is_watching(scene)
    }

    pub fn draw(&self, canvas: &mut Canvas, situation: Situation) {
        let Situation { scene, legend, .. } = situation;
        let wants_scores = situation.shows_scoreboard || self.pins_scoreboard;
        let evening = self.between_matches();
        let podium = evening.filter(|it| it.shows_podium() || (wants_scores && it.has_podium()));
        match (podium, evening) {
            (Some(podium), _) => podium.draw_podium(canvas, scene, legend),
            (None, Some(evening)) if !wants_scores => evening.draw_board(canvas, scene, legend),
            _ => {}
        }
        // It would lie across the podium on a phone.
        if podium.is_none() || !canvas.is_compact() || self.is_typing() {
            self.feed.draw(canvas, self.draft.as_ref());
        }
        if let Some(stats) = situation.stats {
            figures::draw(canvas, stats);
        }
        if situation.is_reconnecting {
            draw_reconnecting(canvas, legend);
        } else if self.shows_help {
            coach::draw_help(canvas, legend);
        } else if podium.is_some() {
            return;
        } else if wants_scores {
            // Above a replay's bar, which is raised for a finger.
            let has_bar = *situation.source == GameSource::Replay && legend.device == Device::Touch;
            let foot = if has_bar { 130.0 } else { 0.0 };
            scoreboard::draw(canvas, scene, situation.source.server_name(), foot);
        } else if let Some(seconds) = self.wait_of_newcomer(situation) {
            interval::draw(canvas, scene, seconds);
        } else if self.shows_summary() {
            let is_online = situation.source.server_name().is_some();
            summary::draw(canvas, scene, is_online, &remark(situation), &closing_hints(situation));
            return;
        } else if self.evening.is_some()
            && evening.is_none()
            && self.over_for > 0.0
            && scene.defence.is_none()
        {
            draw_match_over(canvas, scene, self.over_for);
        } else if is_watching(scene) && evening.is_none() && *situation.source != GameSource::Replay
        {
            watching::draw(canvas, situation, self.evening.is_some());
        } else if let Some(coach) = self.coach.as_ref().filter(|_| self.teaches(scene)) {
            coach.draw(canvas, legend, evening.is_some());
        }
        self.restart.draw(canvas, legend);
        if situation.shows_hints && !self.shows_help {
            let radar = if scene.radar.is_empty() { 0.0 } else { RADAR_WIDTH };
            let end = canvas.size() - vec2(radar, style::MARGIN);
            let mut hints = standing_hints(situation);
            let is_ready = evening.is_some_and(|it| it.hangar().you.ready && scene.you.is_some());
            hints.extend(is_ready.then(|| ready_hint(legend, "not ready")));
            keycaps::draw_line_within(canvas, &hints, end, Look::QUIET);
        }
    }
}

fn standing_hints(situation: Situation) -> Vec<Hint> {
    let legend = situation.legend;
    let mut hints = Vec::new();
    if situation.is_flying && situation.scene.own_pursuer().is_some() {
        let ways = [Action::Left, Action::Right, Action::Thrust, Action::Reverse];
        hints.extend([flight_hint(legend, &ways, "steer"), legend.hint(&[Action::Fire], "lunge")]);
    } else if situation.is_flying && !is_watching(situation.scene) {
        hints.push(flight_hint(legend, &[Action::Left, Action::Right], "turn"));
        hints.push(flight_hint(legend, &[Action::Thrust, Action::Reverse], "thrust"));
        hints.push(legend.hint(&[Action::Fire], "fire"));
        let jump = legend.hint(&[Action::Hyperspace], "jump");
        hints.extend(situation.scene.rules.allows_hyperspace().then_some(jump));
    }
    hints.extend([legend.hint(&[Action::Help], "keys"), legend.hint(&[Action::Menu], "menu")]);
    if situation.source.server_name().is_some() {
        hints.push(legend.hint(&[Action::Chat], "chat"));
        hints.push(legend.hint(&[Action::Scoreboard], "scores"));
    } else {
        hints.push(legend.hint(&[Action::Restart], "hold to restart"));
    }
    hints
}

fn draw_reconnecting(canvas: &mut Canvas, legend: Legend) {
    style::veil(canvas, 0.4);
    let panel = style::centred(canvas, vec2(560.0, 160.0));
    canvas.panel(panel, palette::WARNING);
    let centre = panel.center();
    canvas.text("RECONNECTING", centre - vec2(0.0, 40.0), style::title(palette::WARNING));
    let text = "The server has gone quiet. It keeps your score for a minute.";
    for (index, line) in canvas.wrap(text, style::prose(), panel.w - 20.0).iter().enumerate() {
        canvas.text(line, centre + vec2(0.0, 24.0 * index as f32), style::prose());
    }
    keycaps::draw_line(
        canvas,
        &[legend.hint(&[Action::Menu], "menu")],
        centre.y + 44.0,
        Look::PLAIN,
    );
}
