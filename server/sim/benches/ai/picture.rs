//! Draws a pursuer's first plan in a chase, as SVG.

use std::sync::Arc;

use ejecta_shared::course::TIMEFRAME_TICKS;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_sim::benchmark_scenes;
use ejecta_sim::game::Game;
use ejecta_sim::world::World;

const ROCKS: usize = 80;
const SIZE: Vec2 = Vec2::new(1000.0, 560.0);
/// Each rock's line shows where it will be this much later.
const TRAIL_SECONDS: f64 = 1.0;
const GOAL_RADIUS: f64 = 7.0;
const STYLE: &str = "path,circle{fill:none;stroke-width:1.5;stroke-linejoin:round}\
    .rock{stroke:#8b97a8}.trail{stroke:#465061}.ship{stroke:#5fd7ff}\
    .tree{stroke:#c678dd;stroke-width:.7;opacity:.75}.plan{stroke:#ffd75f;stroke-width:2.5}";

struct Sheet<'a> {
    world: &'a World,
    centre: Vec2,
}

pub fn draw(seed: u64) {
    let mut game = Game::new(Arc::new(benchmark_scenes::chase(seed, ROCKS)), seed, &[]);
    game.step(&[]);
    let (world, torus) = (game.world(), game.world().torus());
    let (pursuer, ship) = (&world.pursuers()[0], world.ships()[0].flight);
    let sheet = Sheet { world, centre: torus.lerp(pursuer.motion.pos, ship.pos, 0.5) };
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}"><style>{STYLE}</style>"#,
        SIZE.x, SIZE.y
    );
    println!(r##"<rect width="100%" height="100%" fill="#0b0e14"/>"##);
    world.field().near(sheet.centre, SIZE.length() / 2.0, |rock, pos| {
        sheet.outline("rock", pos, &rock.outline_at(world.tick()));
        sheet.lines("trail", [[pos, pos + rock.trajectory.vel * TRAIL_SECONDS]]);
    });
    for sketch in game.ai().sketches() {
        sheet.lines("tree", sketch.branches());
        sketch.goal.into_iter().for_each(|goal| sheet.circle("plan", goal, GOAL_RADIUS));
    }
    let mut motion = pursuer.motion;
    let strides = (1..pursuer.course.thrusts.len() as u32 * TIMEFRAME_TICKS).map(|tick| {
        let from = motion.pos;
        motion.step(
            pursuer.course.thrust_at(pursuer.course.start + tick),
            &world.rules().pursuer,
            torus,
        );
        [from, from + motion.stride()]
    });
    sheet.lines("plan", strides);
    sheet.circle("plan", pursuer.motion.pos, PURSUER_RADIUS);
    sheet.outline("ship", ship.pos, &ship.hull());
    println!("</svg>");
}

impl Sheet<'_> {
    /// Where `offset` from `pos` is on the sheet, whose y points down.
    fn point(&self, pos: Vec2, offset: Vec2) -> Vec2 {
        (self.world.torus().offset(self.centre, pos) + offset) * Vec2::new(1.0, -1.0) + SIZE / 2.0
    }

    fn lines(&self, class: &str, lines: impl IntoIterator<Item = [Vec2; 2]>) {
        let (mut path, mut pen) = (String::new(), Vec2::INFINITY);
        for [from, to] in lines {
            let (start, end) = (self.point(from, Vec2::ZERO), self.point(from, to - from));
            if !start.abs_diff_eq(pen, 0.01) {
                path += &format!("M{:.1} {:.1}", start.x, start.y);
            }
            path += &format!("L{:.1} {:.1}", end.x, end.y);
            pen = end;
        }
        println!(r#"<path class="{class}" d="{path}"/>"#);
    }

    fn outline(&self, class: &str, pos: Vec2, corners: &[Vec2]) {
        let points = corners.iter().map(|&corner| self.point(pos, corner));
        let points: Vec<_> = points.map(|at| format!("{:.1} {:.1}", at.x, at.y)).collect();
        println!(r#"<path class="{class}" d="M{}Z"/>"#, points.join("L"));
    }

    fn circle(&self, class: &str, pos: Vec2, radius: f64) {
        let at = self.point(pos, Vec2::ZERO);
        println!(r#"<circle class="{class}" cx="{:.1}" cy="{:.1}" r="{radius}"/>"#, at.x, at.y);
    }
}
