//! What bots have drawn on the arena.

use ejecta_shared::pilot::Figure;
use macroquad::prelude::{Color, Vec2};

use super::frame::Frame;
use super::{Align, Canvas, TextStyle};

const WIDTH: f32 = 1.5;
/// In canvas units, so that it can be read in a small window too.
const TEXT_SIZE: f32 = 15.0;
/// Half the width of a long text, in world units.
const TEXT_REACH: f64 = 400.0;
/// The four sides of a corner. More, of a shape that is larger than the arena, would bury the game.
const MAX_IMAGES: usize = 4;

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    let (scene, camera) = (frame.scene, &frame.camera);
    let followed = scene.you.or_else(|| Some(scene.player_of(scene.followed?)?.ship));
    for (ship, drawing) in &scene.drawings {
        let opacity = if followed.is_none_or(|it| it == *ship) { 0.9 } else { 0.45 };
        for shape in drawing.shapes() {
            let colour = shape.rgb().map_or_else(|| frame.colour_of(*ship), Color::from_hex);
            let colour = colour.with_alpha(opacity);
            let stroke = frame.plain(colour, WIDTH);
            match &shape.figure {
                Figure::Line { line: [from, to] } => {
                    for [from, to] in
                        nearest(frame, camera.lines(*from, *to, 1.0), |[a, b]| a.midpoint(b))
                    {
                        canvas.line(from, to, stroke);
                    }
                }
                Figure::Circle { circle, radius } => {
                    for at in nearest(frame, camera.images(*circle, *radius), |at| at) {
                        canvas.circle(at, *radius as f32 * camera.zoom, stroke);
                    }
                }
                Figure::Text { text, at } => {
                    for at in nearest(frame, camera.images(*at, TEXT_REACH), |at| at) {
                        canvas.text(
                            text,
                            at,
                            TextStyle::new(TEXT_SIZE, colour).align(Align::Centre),
                        );
                    }
                }
            }
        }
    }
}

/// The images of a shape whose middles are nearest to that of the view.
fn nearest<T: Copy>(
    frame: &Frame,
    images: impl Iterator<Item = T>,
    middle: fn(T) -> Vec2,
) -> Vec<T> {
    let mut images: Vec<T> = images.collect();
    images.sort_by_key(|&image| middle(image).distance(frame.camera.port.center()) as u32);
    images.truncate(MAX_IMAGES);
    images
}

#[cfg(test)]
mod tests {
    use ejecta_session::scene::Scene;
    use ejecta_shared::pilot::{Drawing, Id, Vec2 as Place};
    use macroquad::prelude::vec2;

    use super::*;
    use crate::render::{Hud, Renderer};

    #[test]
    fn a_drawing_is_shown_in_its_colours_and_on_both_sides_of_a_seam() {
        let mut drawing = Drawing::default();
        drawing.line(Place::new(1500.0, 450.0), Place::new(1700.0, 450.0), Some(0x010203));
        drawing.circle(Place::new(800.0, 800.0), 5.0, Some(0x040506));
        drawing.text(Place::new(400.0, 100.0), "x", Some(0x070809));
        let scene = Scene { drawings: vec![(Id(1), drawing)], ..Scene::default() };
        let mut canvas = Canvas::new();
        canvas.begin(vec2(1280.0, 720.0));
        Renderer::new().draw(&mut canvas, &scene, 0.0, &Default::default(), Hud::Hidden);
        for (rgb, at) in [
            ([1, 2, 3], vec2(1200.0, 360.0)),
            ([1, 2, 3], vec2(80.0, 360.0)),
            ([4, 5, 6], vec2(640.0, 80.0)),
            ([7, 8, 9], vec2(320.0, 640.0)),
        ] {
            let marks = canvas.marks();
            assert!(marks.iter().any(|it| it.1[..3] == rgb && it.0.distance(at) < 10.0), "{at}");
        }
    }
}
