//! Draws what pursuers plan in a chase, as SVG.

use std::sync::Arc;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::ticks;
use ejecta_sim::ai::Escape;
use ejecta_sim::benchmark_scenes;
use ejecta_sim::game::Game;
use ejecta_sim::world::World;

use crate::evaders::{self, DECISION_SECONDS, SPEED_PRICE};

const ROCKS: usize = 80;
const SIZE: Vec2 = Vec2::new(1000.0, 560.0);
/// Each rock's line shows where it will be this much later.
const TRAIL_SECONDS: f64 = 1.0;
const GOAL_RADIUS: f64 = 7.0;
const STYLE: &str = "path,circle{fill:none;stroke-width:1.5;stroke-linejoin:round}\
    .rock{stroke:#8b97a8}.trail{stroke:#465061}.ship{stroke:#5fd7ff}\
    .tree{stroke:#c678dd;stroke-width:.7;opacity:.75}.plan{stroke:#ffd75f;stroke-width:2.5}";
const PACK_STYLE: &str = "path,circle{stroke-width:2}.plan{stroke-width:4}.open{stroke:#5dffb0;stroke-width:1;opacity:.45}\
    .shut{stroke:#ff5a36}.cover{stroke:#ffd75f;stroke-dasharray:4 5}";
const PACK_ROCKS: usize = 8;
/// The pack is drawn after this many of the ship's decisions.
const PACK_DECISIONS: u32 = 20;
const CUT_OFF_RADIUS: f64 = 4.0;

struct Sheet<'a> {
    world: &'a World,
    centre: Vec2,
    size: Vec2,
}

/// A pursuer's first plan.
pub fn tree(seed: u64) {
    let mut game = Game::new(Arc::new(benchmark_scenes::chase(seed, ROCKS)), seed, &[]);
    game.step(&[]);
    let world = game.world();
    let centre =
        world.torus().lerp(world.pursuers()[0].motion.pos, world.ships()[0].flight.pos, 0.5);
    let sheet = Sheet { world, centre, size: SIZE };
    sheet.begin("");
    for sketch in game.ai().sketches() {
        sheet.lines("tree", sketch.branches());
        sketch.goal.into_iter().for_each(|goal| sheet.circle("plan", goal, GOAL_RADIUS));
    }
    sheet.finish();
}

/// The escapes of a ship that dodges a pack, and who covers each.
pub fn pack(seed: u64) {
    let rules = benchmark_scenes::three_on_one(seed, PACK_ROCKS, true);
    let mut game = Game::new(Arc::new(rules), seed, &[]);
    for _ in 0..PACK_DECISIONS {
        let controls = (game.world().ships()[0].id, evaders::rollout(game.world(), SPEED_PRICE));
        (0..ticks(DECISION_SECONDS)).for_each(|_| game.step(&[controls]));
    }
    let (world, torus) = (game.world(), game.world().torus());
    let sheet = Sheet { world, centre: world.ships()[0].flight.pos, size: torus.size() };
    sheet.begin(PACK_STYLE);
    for Escape { path, cut_off } in game.ai().escapes() {
        let class = if cut_off.is_some() { "shut" } else { "open" };
        sheet.lines(class, path.windows(2).map(|step| [step[0], step[1]]));
        if let Some((pursuer, at)) = cut_off.and_then(|(id, at)| Some((world.pursuer(id)?, at))) {
            let from = pursuer.motion.pos;
            sheet.lines("cover", [[from, from + torus.offset(from, at)]]);
            sheet.circle("shut", at, CUT_OFF_RADIUS);
        }
    }
    sheet.finish();
}

impl Sheet<'_> {
    /// Draws the ground and the rocks.
    fn begin(&self, more_style: &str) {
        let Sheet { world, centre, size } = *self;
        println!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}"><style>{STYLE}{more_style}</style>"#,
            size.x, size.y
        );
        println!(r##"<rect width="100%" height="100%" fill="#0b0e14"/>"##);
        world.field().near(centre, size.length() / 2.0, |rock, pos| {
            self.outline("rock", pos, &rock.outline_at(world.tick()));
            self.lines("trail", [[pos, pos + rock.trajectory.vel * TRAIL_SECONDS]]);
        });
    }

    /// Draws the pursuers with their courses, and the ship.
    fn finish(&self) {
        let (world, ship) = (self.world, self.world.ships()[0].flight);
        for pursuer in world.pursuers() {
            let path = pursuer.course.path(pursuer.motion, world.tick(), &world.rules().pursuer);
            self.lines("plan", path.windows(2).map(|step| [step[0], step[1]]));
            self.circle("plan", pursuer.motion.pos, PURSUER_RADIUS);
        }
        self.outline("ship", ship.pos, &ship.hull());
        println!("</svg>");
    }

    /// Where `offset` from `pos` is on the sheet, whose y points down.
    fn point(&self, pos: Vec2, offset: Vec2) -> Vec2 {
        (self.world.torus().offset(self.centre, pos) + offset) * Vec2::new(1.0, -1.0)
            + self.size / 2.0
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
