//! The words that close a round: its place in the high scores, and what comes next.

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::Outcome;
use ejecta_shared::protocol::HighScore;
use macroquad::math::vec2;

use super::Situation;
use crate::input::Action;
use crate::render::{Canvas, TextStyle, grouped, palette};
use crate::screens::keycaps::Hint;
use crate::screens::{GameSource, style};

pub(super) fn closing_hints(situation: Situation) -> [Hint; 2] {
    let legend = situation.legend;
    let first = match situation.source {
        GameSource::Server { .. } => legend.hint(&[Action::Chat], "Chat"),
        GameSource::Solo if checkpoint(situation.scene).is_some() => {
            legend.fixed(&["Enter"], &["Pad A"], "Go on")
        }
        _ => legend.fixed(&["Enter"], &["Pad A"], "Play again"),
    };
    [first, legend.hint(&[Action::Menu], "Menu")]
}

/// The wave from which a lost campaign goes on.
fn checkpoint(scene: &Scene) -> Option<u32> {
    let defence = scene.defence.as_ref().filter(|_| scene.round.outcome == Outcome::Lost)?;
    Some(defence.checkpoint).filter(|&wave| wave > 1)
}

pub(super) fn remark(situation: Situation) -> String {
    let Situation { scene, place, .. } = situation;
    match (scene.round.next_round_in, place) {
        (Some(seconds), _) if *situation.source != GameSource::Solo => {
            let news = high_score_news(scene, situation.high_scores);
            let news = news.map(|news| news + "  ·  ").unwrap_or_default();
            format!("{news}Next round in {}", seconds.ceil())
        }
        (_, Some(1)) => "A new high score!".to_owned(),
        (_, Some(place)) => format!("Number {place} in your high scores"),
        _ if let Some(wave) = checkpoint(scene) => {
            format!("You can go on from wave {wave}, off the high scores")
        }
        _ if scene.defence.is_some() && scene.own_pilot().is_some_and(|it| it.tally.cheated) => {
            "Only a whole Defend Earth, with no cheats, earns a high score".to_owned()
        }
        _ if scene.own_pilot().is_some_and(|pilot| pilot.tally.cheated) => {
            "A score made with invincibility is not kept".to_owned()
        }
        _ => style::game_name(scene.rules.mode, scene.rules.difficulty),
    }
}

/// The pilot's place in a server's table, or else the score to beat.
pub(super) fn high_score_news(scene: &Scene, table: &[HighScore]) -> Option<String> {
    let is_own = |line: &HighScore| {
        scene.own_pilot().is_some_and(|own| *own.name == line.name && own.tally.score == line.score)
    };
    let best = table.first()?;
    Some(match table.iter().position(is_own) {
        Some(0) => "A new high score!".to_owned(),
        Some(index) => format!("Number {} on this server", index + 1),
        None => format!("High score: {}, {}", best.name, grouped(best.score)),
    })
}

/// For the moment between a match's end and its podium.
pub(super) fn draw_match_over(canvas: &mut Canvas, scene: &Scene, seconds: f64) {
    let (text, colour) = match scene.round.outcome {
        Outcome::Won if scene.contest.is_none() => ("MATCH WON", palette::GOOD),
        _ => ("MATCH OVER", palette::TEXT),
    };
    let look = TextStyle { size: 44.0, ..style::title(colour.with_alpha(seconds.min(1.0) as f32)) };
    canvas.text(text, canvas.size() * vec2(0.5, 0.4), look);
}
