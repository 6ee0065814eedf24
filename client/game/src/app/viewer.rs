//! A replay being watched.

use ejecta_room::replay::{RecordedRound, Replay, ReplayError};
use ejecta_session::scene::{AiDebug, Blip, BlipKind, Round, Scene};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{Id, Outcome};
use ejecta_shared::rules::VIEW;
use ejecta_shared::time::ticks;

use crate::input::{Action, Bindings, Event, InputSampler};
use crate::render::{Canvas, LAST_WORDS_SECONDS, shows_ending};
use crate::screens::{
    GameSource, Legend, Overlay, Playhead, Situation, Thumbs, Toasts, next_to_follow,
};

/// A stalled window carries on from where it was.
const MAX_FRAME_SECONDS: f64 = 0.25;
/// After the last tick the last explosion plays out, and then all is still and silent.
const AFTERMATH_SECONDS: f64 = 3.5;
/// What a replay has after this much of a finished round is not played.
const TAIL_TICKS: u64 = ticks(1.5) as u64;

/// A replay holds no progress, so it is worked out from the hits that the wave needed at its most.
#[derive(Default)]
struct WaveProgress {
    wave: (u64, u32),
    most_hits: f64,
    /// It does not fall when a large rock fades in.
    share: f64,
}

impl WaveProgress {
    fn follow(&mut self, round: RecordedRound) {
        if round.wave != self.wave || round.hits_left > self.most_hits {
            *self = WaveProgress { wave: round.wave, most_hits: round.hits_left, share: 0.0 };
        }
        self.share = self.share.max(1.0 - round.hits_left / self.most_hits);
    }

    /// In whole hundredths, as a server tells it.
    fn cleared(&self, scene: &Scene) -> Option<f32> {
        let has_goal = !scene.objective.announcement.is_empty() && !scene.rules.rocks.refill;
        (has_goal && self.most_hits > 0.0).then_some((self.share * 100.0).floor() as f32 / 100.0)
    }
}

pub struct ReplayViewer {
    replay: Replay,
    playhead: Playhead,
    scene: Scene,
    progress: WaveProgress,
    overlay: Overlay,
    sampler: InputSampler,
    at_end_for: f64,
    shows_ai_debug: bool,
    shows_drawings: bool,
}

impl ReplayViewer {
    pub fn new(mut replay: Replay) -> ReplayViewer {
        // Playing it meets the same error, and tells of it.
        let length = length_of_play(&mut replay).unwrap_or(replay.length());
        ReplayViewer {
            playhead: Playhead::new(length),
            replay,
            scene: Scene::default(),
            progress: WaveProgress::default(),
            overlay: Overlay::default(),
            sampler: InputSampler::default(),
            at_end_for: 0.0,
            shows_ai_debug: false,
            shows_drawings: true,
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn rewind(&mut self) {
        self.playhead.rewind();
    }

    pub(super) fn handle(&mut self, event: &Event, bindings: &Bindings, toasts: &mut Toasts) {
        self.sampler.handle(event, bindings);
        self.scene.followed = self.playhead.handle(event, bindings).or(self.scene.followed);
        self.overlay.shows_help &= !matches!(event, Event::Click(_));
        match event.pressed(bindings) {
            Some(Action::Follow) => self.scene.followed = next_to_follow(&self.scene, false),
            Some(Action::Menu) => self.sampler.let_go(),
            Some(Action::Help) => self.overlay.shows_help = !self.overlay.shows_help,
            Some(Action::Network) => toasts.tell("A replay has no network figures"),
            Some(Action::Drawings) => {
                self.shows_drawings = !self.shows_drawings;
                toasts.tell(if self.shows_drawings {
                    "Bots' drawings shown"
                } else {
                    "Bots' drawings hidden"
                });
            }
            Some(Action::AiDebug) => {
                self.shows_ai_debug = !self.shows_ai_debug;
                toasts.tell(if self.shows_ai_debug {
                    "Enemy targets shown. A replay holds no planned paths"
                } else {
                    "Enemy targets hidden"
                });
            }
            _ => {}
        }
    }

    pub(super) fn thumbs(&self) -> Thumbs {
        self.playhead.thumbs()
    }

    /// Says whether the keys were shown.
    pub(super) fn close_help(&mut self) -> bool {
        std::mem::take(&mut self.overlay.shows_help)
    }

    /// Catches up with the playhead, and says whether that was a jump.
    pub fn seek(&mut self) -> Result<bool, ReplayError> {
        let distance = self.playhead.position() - self.replay.position();
        self.replay.seek(self.playhead.position())?;
        if distance != 0.0 {
            (self.overlay.feed, self.at_end_for) = Default::default();
            let wave = self.replay.round().wave;
            if wave != self.progress.wave {
                seek_back_while(&mut self.replay, |round| round.wave == wave)?;
                self.progress.follow(self.replay.round());
                self.replay.seek(self.playhead.position())?;
            }
            self.progress.share = 0.0;
        }
        Ok(distance != 0.0)
    }

    /// Returns the seconds of game that have passed.
    pub(super) fn update(&mut self, seconds: f64) -> Result<f64, ReplayError> {
        let seconds = seconds.min(MAX_FRAME_SECONDS);
        let played = self.playhead.advance(seconds);
        self.scene.world.events = self.replay.play_to(self.playhead.position())?;
        self.playhead.mark(self.replay.find_deaths());
        self.compose();
        let is_at_end = self.playhead.is_at_end();
        self.at_end_for = if is_at_end { self.at_end_for + seconds } else { 0.0 };
        let played = if is_at_end { seconds } else { played };
        self.overlay.feed.advance(&self.scene, played);
        let aftermath = AFTERMATH_SECONDS.max(self.ending_seconds() + 2.0 * MAX_FRAME_SECONDS);
        Ok(if self.at_end_for < aftermath { played } else { 0.0 })
    }

    pub(super) fn draw(&mut self, canvas: &mut Canvas, legend: Legend) {
        let is_done = self.playhead.is_at_end() && self.at_end_for >= self.ending_seconds();
        let situation = Situation {
            shows_scoreboard: self.sampler.holds(Action::Scoreboard) || is_done,
            ..Situation::new(&self.scene, &GameSource::Replay, legend)
        };
        self.overlay.draw(canvas, situation);
        self.playhead.draw(canvas, &self.scene, legend);
    }

    /// The scoreboard waits for the words of a campaign's ending to fade.
    fn ending_seconds(&self) -> f64 {
        if shows_ending(&self.scene) { LAST_WORDS_SECONDS } else { 0.0 }
    }

    fn compose(&mut self) {
        let (scene, round) = (&mut self.scene, self.replay.round());
        scene.rules = self.replay.rules().clone();
        scene.contest = self.replay.contest().cloned();
        scene.defence = self.replay.defence().map(Into::into);
        scene.objective = scene.rules.mode.objective().into();
        scene.roster = self.replay.roster();
        scene.drawings = if self.shows_drawings { self.replay.drawings() } else { Vec::new() };
        self.progress.follow(round);
        scene.round = Round {
            outcome: round.outcome,
            seconds: round.seconds,
            rocks_left: round.rocks_left,
            cleared: self.progress.cleared(scene),
            pursuer_in: round.pursuer_in,
            next_round_in: None,
        };
        let torus = scene.rules.torus();
        let scrolls = scene.rules.scrolls();
        // Which rocks are near depends on the focus, which depends on the ships.
        self.replay.observe(|_| false, &mut scene.world);
        let blips = blips(scene);
        let find = |id: Option<Id>| blips.iter().find(|blip| id == Some(blip.id));
        let is_ship = scene.followed.is_some_and(|id| scene.world.ship(id).is_some());
        if !is_ship && find(scene.followed).is_none() {
            scene.followed = next_to_follow(scene, false);
        }
        scene.focus = find(scene.followed).map_or(scene.focus, |blip| blip.pos);
        let focus = scene.focus;
        let is_near = |pos: Vec2| torus.offset(focus, pos).abs().cmplt(VIEW).all();
        self.replay.observe(is_near, &mut scene.world);
        scene.radar = if scrolls { blips } else { Vec::new() };
        scene.ai_debug = if self.shows_ai_debug { targets(scene) } else { AiDebug::default() };
    }
}

/// Up to a moment after the last round ended.
fn length_of_play(replay: &mut Replay) -> Result<u64, ReplayError> {
    replay.seek(replay.length() as f64)?;
    let last = replay.round();
    if last.outcome != Outcome::Open {
        seek_back_while(replay, |round| {
            round.outcome == last.outcome && (round.seconds - last.seconds).abs() < 1e-6
        })?;
    }
    let end = replay.position() as u64;
    replay.seek(0.0)?;
    Ok(replay.length().min(end + TAIL_TICKS))
}

/// Goes to the first tick of the stretch in which `holds` has been true, by bisection.
fn seek_back_while(
    replay: &mut Replay,
    holds: impl Fn(RecordedRound) -> bool,
) -> Result<(), ReplayError> {
    let (mut early, mut late) = (0, replay.position().ceil() as u64);
    while early + 1 < late {
        let middle = early.midpoint(late);
        replay.seek(middle as f64)?;
        if holds(replay.round()) {
            late = middle;
        } else {
            early = middle;
        }
    }
    replay.seek(late as f64)
}

fn targets(scene: &Scene) -> AiDebug {
    let (world, torus) = (&scene.world, scene.rules.torus());
    let hunts = world.pursuers.iter().filter_map(|it| Some((it.pos, world.ship(it.target?)?.pos)));
    let paths = hunts.map(|(from, to)| vec![from, from + torus.offset(from, to)]).collect();
    AiDebug { paths, ..AiDebug::of_saucers(&scene.rules, world) }
}

fn blips(scene: &Scene) -> Vec<Blip> {
    let world = &scene.world;
    let ships = world.ships.iter().filter(|it| it.alive).map(|it| (it.id, BlipKind::Ship, it.pos));
    let saucers = world.saucers.iter().map(|it| (it.id, BlipKind::Saucer, it.pos));
    let pursuers = world.pursuers.iter().map(|it| (it.id, BlipKind::Pursuer, it.pos));
    ships.chain(saucers).chain(pursuers).map(|(id, kind, pos)| Blip { id, kind, pos }).collect()
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;
    use std::path::Path;

    use macroquad::math::vec2;

    use super::*;
    use crate::input::{Device, Layout};
    use crate::render::{Hud, Renderer};

    #[test]
    fn a_campaigns_last_words_are_shown_and_then_the_scoreboard() {
        // A lone ship flies flat out, and has lost both of its lives after 14 s.
        let file = Cursor::new(include_bytes!("fixtures/lost-campaign.ejr"));
        let mut viewer = ReplayViewer::new(Replay::new(Path::new("lost"), file).unwrap());
        let (mut canvas, mut renderer) = (Canvas::new(), Renderer::new());
        let (bindings, layout) = (&Bindings::default(), &Layout::default());
        let mut shown = Vec::new();
        for _ in 0..viewer.replay.length() / 15 + 60 {
            let played = viewer.update(0.25).unwrap() as f32;
            canvas.begin(vec2(1280.0, 720.0));
            renderer.draw(&mut canvas, viewer.scene(), played, &Default::default(), Hud::Shown);
            viewer.draw(&mut canvas, Legend { bindings, layout, device: Device::Keys });
            let says = |words| canvas.written.iter().any(|text| text.starts_with(words));
            shown.push([says("The last pod"), says("Scoreboard")]);
        }
        shown.retain(|it| it.contains(&true));
        shown.dedup();
        assert_eq!(shown, [[true, false], [false, true]]);
    }
}
