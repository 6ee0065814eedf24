//! Someone who has no ship: whom they follow, and when they fly again.

use ejecta_session::scene::{BlipKind, Scene};
use ejecta_shared::pilot::{Id, Outcome};
use macroquad::math::vec2;

use super::Situation;
use crate::input::Action;
use crate::render::{Align, Canvas, palette};
use crate::screens::keycaps::{self, Look};
use crate::screens::style;

/// A spectator, or a pilot who is out of lives in a round that goes on.
pub(crate) fn is_watching(scene: &Scene) -> bool {
    scene.round.outcome == Outcome::Open
        && scene.own_pilot().is_none_or(|pilot| scene.is_out(pilot))
}

/// The ships that are still in the round, then the pursuers, round and round.
pub(crate) fn next_to_follow(scene: &Scene, backward: bool) -> Option<Id> {
    let far = scene.radar.iter().filter(|blip| blip.kind == BlipKind::Pursuer).map(|blip| blip.id);
    let mut pursuers: Vec<Id> = scene.world.pursuers.iter().map(|it| it.id).chain(far).collect();
    pursuers.sort();
    pursuers.dedup();
    let ships = scene.roster.iter().filter(|pilot| pilot.tally.lives > 0).map(|pilot| pilot.ship);
    let mut all: Vec<Id> = ships.chain(pursuers).collect();
    if backward {
        all.reverse();
    }
    let after = all.iter().skip_while(|&&id| scene.followed != Some(id)).nth(1);
    after.or(all.first()).copied()
}

pub(in crate::screens) fn followed_name(scene: &Scene) -> Option<&str> {
    scene.followed.map(|id| scene.player_of(id).map_or("the pursuer", |pilot| &pilot.name))
}

pub(super) fn watching_words(scene: &Scene, has_hangar: bool) -> String {
    let has_flown = scene.own_pilot().is_some_and(|pilot| pilot.tally.deaths > 0);
    let is_late = has_hangar && !has_flown && !scene.rules.mode.info().takes_latecomers;
    let watching =
        followed_name(scene).map_or("Watching".to_owned(), |it| format!("Watching {it}"));
    match (scene.you, scene.objective.in_waves) {
        (None, _) => watching,
        _ if scene.contest.as_ref().is_some_and(|it| it.is_duel) => {
            format!("{watching}. You fly in the next match.")
        }
        _ if scene.contest.is_some() => format!("{watching}. You fly in the next round."),
        _ if is_late => format!("{watching}. You fly in the next match."),
        (_, true) => format!("{watching}. You are back next wave."),
        _ => format!("{watching}. You are out of lives."),
    }
}

pub(super) fn draw(canvas: &mut Canvas, situation: Situation, has_hangar: bool) {
    let text = watching_words(situation.scene, has_hangar);
    let at = canvas.size() * vec2(0.5, if canvas.is_compact() { 0.18 } else { 0.76 });
    let body = style::body(palette::TEXT).align(Align::Centre);
    canvas.text(
        &text,
        at,
        style::shrunk(canvas, &text, body, canvas.size().x - 2.0 * style::MARGIN),
    );
    let hint = situation.legend.hint(&[Action::Follow], "follow another");
    keycaps::draw_line(canvas, &[hint], at.y + 34.0, Look::PLAIN);
}
