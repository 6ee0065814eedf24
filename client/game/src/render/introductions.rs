//! One line for each thing of a campaign, when it first appears, and one at a time.

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::{Item, Observation, Part, RockKind};
use macroquad::prelude::{Rect, Vec2};

use super::headline::MARGIN;
use super::{Align, Canvas, TextStyle, palette};

const SECONDS: f32 = 5.0;
const FADE_SECONDS: f32 = 0.3;

type Introduction = (fn(&Observation) -> bool, &'static str);

/// The most pressing first.
const INTRODUCTIONS: [Introduction; 15] = [
    (
        |it| it.pods.iter().flatten().count() > 0 && it.ships.iter().any(|ship| ship.alive),
        "A pod. Fly into it, and your teammate is back for nothing.",
    ),
    (
        |it| it.rocks.iter().any(|rock| rock.impact_in.is_some()),
        "An impactor. Break it and its large pieces before zero, or it strikes Earth.",
    ),
    (|it| !it.pursuers.is_empty(), "The pursuer. Leave its red line, or put a rock on it."),
    (|it| it.pursuers.len() > 2, "A pack. They cut off where you would run."),
    (
        |it| has_part(it, Part::Mothership) && !has_part(it, Part::Turret),
        "The core is open. Fire at the hull.",
    ),
    (|it| has_pickup(it, Item::Spread), "A pickup: a three-way laser. Fly into it."),
    (|it| has_pickup(it, Item::Pierce), "A pickup: a beam that pierces. Fly into it."),
    (|it| has_pickup(it, Item::Shield), "A pickup: a shield. Fly into it."),
    (
        |it| has_pickup(it, Item::Pulse),
        "A pickup: a pulse that stuns pursuers and clears missiles.",
    ),
    (|it| has_pickup(it, Item::Repair), "A pickup: repair for Earth. Fly into it."),
    (|it| has_rock(it, RockKind::Ice), "Ice bursts into shards. Keep your distance."),
    (|it| has_rock(it, RockKind::Iron), "Iron takes three hits, and each pushes it."),
    (|it| has_rock(it, RockKind::Volatile), "A volatile rock explodes, and breaks its neighbours."),
    (|it| !it.saucers.is_empty(), "A saucer. Shoot it, and it drops a pickup."),
    (
        |it| it.ships.iter().any(|ship| ship.multiplier.is_some()),
        "Hits in quick succession multiply the score, up to five times.",
    ),
];

fn has_rock(world: &Observation, kind: RockKind) -> bool {
    world.rocks.iter().any(|rock| rock.kind == kind && rock.part.is_none())
}

fn has_part(world: &Observation, part: Part) -> bool {
    world.rocks.iter().any(|rock| rock.part == Some(part))
}

fn has_pickup(world: &Observation, item: Item) -> bool {
    world.pickups.iter().flatten().any(|pickup| pickup.kind == item)
}

#[derive(Default)]
pub(super) struct Introductions {
    given: [bool; INTRODUCTIONS.len()],
    /// With the seconds for which it has been shown.
    shown: Option<(&'static str, f32)>,
}

impl Introductions {
    /// Nothing is begun while a banner has the player's eye.
    pub fn advance(&mut self, scene: &Scene, has_banner: bool, seconds: f32) {
        self.shown =
            self.shown.map(|(line, age)| (line, age + seconds)).filter(|it| it.1 < SECONDS);
        let is_pod = scene.world.pods.iter().flatten().any(|pod| Some(pod.id) == scene.you);
        if self.shown.is_none() && !has_banner && !is_pod && scene.defence.is_some() {
            let mut rest = INTRODUCTIONS.iter().zip(&mut self.given).filter(|(_, given)| !**given);
            if let Some(((_, line), given)) = rest.find(|((is_there, _), _)| is_there(&scene.world))
            {
                (*given, self.shown) = (true, Some((*line, 0.0)));
            }
        }
    }

    /// To one who is in a pod, that is all that matters.
    pub fn draw(&self, canvas: &mut Canvas, scene: &Scene, at: Vec2) {
        let own = scene.world.pods.iter().flatten().find(|pod| Some(pod.id) == scene.you);
        let (line, opacity) = match (own.map(|pod| pod.spawn_in), self.shown) {
            (Some(Some(left)), _) => {
                (format!("Steer your pod to a teammate, or take a life in {}", left.ceil()), 1.0)
            }
            (Some(None), _) => ("No life is left. Steer your pod to a teammate.".to_owned(), 1.0),
            (None, Some((line, age))) => {
                (line.to_owned(), (age.min(SECONDS - age) / FADE_SECONDS).min(1.0))
            }
            (None, None) => return,
        };
        let style = TextStyle::new(18.0, palette::WARNING.with_alpha(opacity)).align(Align::Centre);
        let room = canvas.size().x - 2.0 * if canvas.is_narrow() { MARGIN } else { 200.0 };
        for (row, text) in canvas.wrap(&line, style, room).iter().enumerate() {
            let (at, width) =
                (at + Vec2::Y * 24.0 * row as f32, canvas.measure(text, style) + 20.0);
            canvas.fill(
                Rect::new(at.x - width / 2.0, at.y - 12.0, width, 24.0),
                palette::SPACE.with_alpha(0.55 * opacity),
            );
            canvas.text(text, at, style);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn things_that_come_together_are_introduced_one_by_one_and_once() {
        let mut scene = Scene { defence: Some(Default::default()), ..Scene::default() };
        scene.world.saucers.push(Default::default());
        scene.world.pursuers.push(Default::default());
        let mut introductions = Introductions::default();
        let lines = [true, false, false, false].map(|has_banner| {
            introductions.advance(&scene, has_banner, SECONDS);
            introductions.shown.and_then(|(line, _)| line.split('.').next())
        });
        assert_eq!(lines, [None, Some("The pursuer"), Some("A saucer"), None]);
    }
}
