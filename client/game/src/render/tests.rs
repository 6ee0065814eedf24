//! Scenes in, triangles out, with no window.

use std::sync::Arc;

use ejecta_session::scene::{Blip, BlipKind};
use ejecta_shared::pilot::{
    Cause, Event, Id, MissileView, PursuerView, RockView, SaucerView, ShipView,
};
use ejecta_shared::rock::{Rock, Shape};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::RosterEntry;
use ejecta_shared::time::Tick;
use ejecta_shared::trajectory::Trajectory;
use macroquad::prelude::{Color, Rect, vec2};

use super::particles::{Kind, MAX_PARTICLES};
use super::*;

const WINDOW: Vec2 = vec2(1280.0, 720.0);
const FRAME: f32 = 1.0 / 60.0;
const SHIP: Id = Id(1);
const MIDDLE: Place = Place::new(800.0, 450.0);

struct Studio {
    canvas: Canvas,
    renderer: Renderer,
    effects: EffectSettings,
    scene: Scene,
}

impl Studio {
    /// An empty arena that has been shown once, with a pilot in the first seat.
    fn new(width: u32, height: u32) -> Studio {
        let mut rules = Rules::default();
        (rules.arena.width, rules.arena.height) = (width, height);
        let roster = vec![RosterEntry { ship: SHIP, name: "Ada".into(), ..RosterEntry::default() }];
        let scene = Scene { rules: Arc::new(rules), roster, ..Scene::default() };
        let (canvas, renderer, effects) = Default::default();
        let mut studio = Studio { canvas, renderer, effects, scene };
        studio.show(FRAME);
        studio
    }

    fn standard() -> Studio {
        Studio::new(1600, 900)
    }

    /// Draws a frame, which uses up the scene's events.
    fn show(&mut self, seconds: f32) -> Vec<(Vec2, [u8; 4])> {
        self.canvas.begin(WINDOW);
        self.renderer.draw(&mut self.canvas, &self.scene, seconds, &self.effects, Hud::Shown);
        self.scene.world.events.clear();
        self.canvas.marks()
    }

    /// Whether the last frame has something of this colour close to `at`.
    fn shows(&self, colour: Color, at: Vec2) -> bool {
        let rgb: [u8; 4] = colour.into();
        self.canvas
            .marks()
            .iter()
            .any(|(mark, seen)| seen[..3] == rgb[..3] && mark.distance(at) < 60.0)
    }

    fn rock(&self, id: u64, seed: u32, pos: Place, radius: f64) -> RockView {
        let torus = self.scene.rules.torus();
        let trajectory = Trajectory::new(torus, pos, Place::ZERO, Tick(0));
        RockView::of(
            &Rock::new(Id(id), trajectory, 0.0, Shape::seeded(seed, radius)),
            torus,
            Tick(0),
        )
    }

    fn presence_of(&mut self, rock: &RockView) -> f32 {
        self.scene.world.rocks = vec![rock.clone()];
        self.show(FRAME);
        self.renderer.rocks.presence(rock)
    }

    fn camera(&self, window: Vec2) -> Camera {
        Camera::new(View::of(&self.scene, self.renderer.pan.offset), window, Vec2::ZERO)
    }

    fn particles(&self) -> Vec<Kind> {
        self.renderer.event_effects.particles.kinds()
    }
}

fn death(pos: Place) -> Event {
    Event::death(SHIP, Cause::Rock, Id(9), pos)
}

fn ship_at(pos: Place) -> ShipView {
    let mut ship = ShipView::default();
    (ship.id, ship.pos, ship.alive) = (SHIP, pos, true);
    ship
}

#[test]
fn whatever_lies_on_a_corner_shows_in_all_four() {
    let pos = Place::new(1.0, 899.0);
    let (mut saucer, mut missile, mut pursuer) =
        (SaucerView::default(), MissileView::default(), PursuerView::default());
    (saucer.pos, saucer.radius, missile.pos, pursuer.pos) = (pos, 12.0, pos, pos);
    let rock = Studio::standard().rock(2, 7, pos, 30.0);
    let everywhere = |colour: Color, place: &dyn Fn(&mut Scene)| {
        let mut studio = Studio::standard();
        place(&mut studio.scene);
        studio.show(FRAME);
        for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            assert!(studio.shows(colour, corner * WINDOW), "no {colour:?} at {corner}");
        }
    };
    everywhere(palette::seat(0), &|scene| scene.world.ships.push(ship_at(pos)));
    everywhere(palette::seat(0), &|scene| scene.world.events.push(death(pos)));
    everywhere(rocks::colour_of(&rock), &|scene| scene.world.rocks.push(rock.clone()));
    everywhere(palette::SAUCER, &|scene| scene.world.saucers.push(saucer.clone()));
    everywhere(palette::DANGER, &|scene| scene.world.missiles.push(missile.clone()));
    everywhere(palette::PURSUER, &|scene| scene.world.pursuers.push(pursuer.clone()));
    everywhere(palette::WARNING, &|scene| scene.ai_debug.goals.push(pos));
    everywhere(palette::WARNING, &|scene| scene.ai_debug.paths.push(vec![pos, pos + 9.0]));
    everywhere(palette::SAUCER, &|scene| scene.ai_debug.intercepts.push([pos - 9.0, pos]));
}

#[test]
fn a_beam_runs_on_across_the_seam() {
    let mut studio = Studio::standard();
    let (from, to) = (Place::new(1500.0, 450.0), Place::new(1900.0, 450.0));
    studio.scene.world.events.push(Event::laser(SHIP, from, to, None));
    studio.show(FRAME);
    assert!(studio.shows(palette::seat(0), vec2(1200.0, 360.0)));
    assert!(studio.shows(palette::seat(0), vec2(240.0, 360.0)));
}

#[test]
fn the_arena_keeps_its_shape_in_any_window() {
    for (arena, window, port) in [
        ((1600, 900), WINDOW, Rect::new(0.0, 0.0, 1280.0, 720.0)),
        ((1600, 900), vec2(800.0, 1000.0), Rect::new(0.0, 275.0, 800.0, 450.0)),
        ((1600, 900), vec2(2000.0, 720.0), Rect::new(360.0, 0.0, 1280.0, 720.0)),
        ((16_000, 9_000), WINDOW, Rect::new(0.0, 0.0, 1280.0, 720.0)),
        ((16_000, 450), WINDOW, Rect::new(0.0, 180.0, 1280.0, 360.0)),
        ((600, 600), WINDOW, Rect::new(280.0, 0.0, 720.0, 720.0)),
        ((200, 200), WINDOW, Rect::new(480.0, 200.0, 320.0, 320.0)),
    ] {
        let seen = Studio::new(arena.0, arena.1).camera(window).port;
        let error = seen.point().distance(port.point()) + seen.size().distance(port.size());
        assert!(error < 0.01, "{arena:?} in {window}: {seen:?}");
    }
}

#[test]
fn the_view_follows_only_along_an_axis_that_does_not_fit() {
    let mut studio = Studio::new(16_000, 900);
    studio.scene.focus = Place::new(10.0, 100.0);
    let camera = studio.camera(WINDOW);
    let images = |x| camera.images(Place::new(x, 100.0), 10.0).collect::<Vec<_>>();
    assert_eq!(images(10.0), [vec2(640.0, 640.0)]);
    assert_eq!(images(15_910.0), [vec2(560.0, 640.0)]);
    assert_eq!(images(900.0), []);
}

#[test]
fn a_marker_points_the_short_way_to_a_threat_until_it_is_in_view() {
    let mut studio = Studio::new(16_000, 9_000);
    let (left, right) = (vec2(0.0, 360.0), vec2(1280.0, 360.0));
    for (x, marked) in [(14_500.0, [true, false]), (1_500.0, [false, true]), (700.0, [false; 2])] {
        studio.scene.radar = vec![Blip { id: Id(5), kind: BlipKind::Pursuer, pos: Place::X * x }];
        studio.show(FRAME);
        assert_eq!([left, right].map(|edge| studio.shows(palette::PURSUER, edge)), marked, "{x}");
        assert!(studio.shows(palette::PURSUER, vec2(1158.0, 641.0)), "no blip on the radar");
    }
}

#[test]
fn a_ship_is_named_once_on_either_side_of_the_edge() {
    let mut studio = Studio::new(16_000, 9_000);
    studio.scene.roster.push(RosterEntry { ship: Id(2), ..RosterEntry::default() });
    studio.show(FRAME);
    let unnamed = studio.canvas.glyphs();
    for (x, y) in [(790.0, 0.0), (810.0, 0.0), (0.0, 440.0), (0.0, 460.0), (3_000.0, 0.0)] {
        let pos = Place::new(x, y);
        studio.scene.world.ships = vec![ship_at(pos)];
        studio.scene.radar = vec![Blip { id: SHIP, kind: BlipKind::Ship, pos }];
        studio.show(FRAME);
        assert_eq!(studio.canvas.glyphs() - unnamed, "Ada".len(), "{pos}");
    }
}

#[test]
fn a_marker_stops_short_of_the_radar_the_figures_and_the_hints() {
    let mut studio = Studio::new(16_000, 9_000);
    for (pos, expected) in [
        (Place::new(1_600.0, 8_100.0), vec2(1_044.0, 587.0)),
        (Place::new(14_400.0, 900.0), vec2(191.0, 107.0)),
        (Place::new(0.0, 8_000.0), vec2(640.0, 600.0)),
    ] {
        studio.scene.radar = vec![Blip { id: Id(5), kind: BlipKind::Saucer, pos }];
        studio.show(FRAME);
        assert!(studio.shows(palette::SAUCER, expected), "{pos}");
    }
}

#[test]
fn a_rock_from_nowhere_fades_in() {
    let mut studio = Studio::standard();
    let rock = studio.rock(2, 7, MIDDLE, 50.0);
    assert_eq!(studio.presence_of(&rock), 0.0);
    let presence: Vec<f32> = (0..60).map(|_| studio.presence_of(&rock)).collect();
    assert!(presence.is_sorted() && presence[20] < 0.9 && presence[59] == 1.0);
}

#[test]
fn pieces_and_corrections_do_not_fade_in() {
    let mut studio = Studio::standard();
    studio.renderer.reset();
    let parent = studio.rock(2, 7, MIDDLE, 50.0);
    let predicted = studio.rock(900, 8, MIDDLE + 10.0, 35.0);
    let confirmed = studio.rock(3, 8, MIDDLE + 10.0, 35.0);
    for rock in [&parent, &predicted, &confirmed, &parent] {
        assert_eq!(studio.presence_of(rock), 1.0, "{:?}", rock.id);
    }
}

#[test]
fn rocks_do_not_fade_in_after_a_jump_across_a_large_arena() {
    let mut studio = Studio::new(16_000, 9_000);
    studio.scene.focus = Place::splat(5_000.0);
    assert_eq!(studio.presence_of(&studio.rock(2, 7, Place::splat(5_100.0), 50.0)), 1.0);
}

#[test]
fn a_pause_freezes_the_picture_and_repeats_no_event() {
    let mut studio = Studio::standard();
    studio.scene.world.events.push(death(MIDDLE));
    studio.show(FRAME);
    let moving = studio.show(FRAME);
    let paused = studio.show(0.0);
    studio.scene.world.events.push(death(MIDDLE));
    assert!(studio.show(0.0) == paused && studio.show(FRAME) != moving);
}

#[test]
fn particles_are_bounded_die_out_and_go_with_a_reset() {
    let mut studio = Studio::standard();
    let mut flood = |clear: fn(&mut Studio)| {
        studio.scene.world.events = vec![death(MIDDLE); 100];
        studio.show(FRAME);
        assert_eq!(studio.particles().len(), MAX_PARTICLES);
        clear(&mut studio);
        assert_eq!(studio.particles(), []);
    };
    flood(|studio| (0..12).for_each(|_| drop(studio.show(0.25))));
    flood(|studio| studio.renderer.reset());
}

#[test]
fn scores_at_one_place_add_up() {
    let mut studio = Studio::standard();
    let score = |points, pos| Event::score(SHIP, points, pos);
    studio.scene.world.events =
        vec![score(20, MIDDLE), score(100, MIDDLE / 2.0), score(50, MIDDLE + 9.0)];
    studio.show(FRAME);
    assert_eq!(studio.particles(), [100, 70].map(|points| Kind::Score { points }));
}

#[test]
fn a_pilot_sees_no_other_pilots_points() {
    let mut studio = Studio::standard();
    studio.scene.you = Some(SHIP);
    let score = |ship, points| Event::score(ship, points, MIDDLE);
    studio.scene.world.events = vec![score(SHIP, 20), score(Id(2), 50)];
    studio.show(FRAME);
    assert_eq!(studio.particles(), [Kind::Score { points: 20 }]);
}

#[test]
fn shake_can_be_turned_off() {
    for shake in [true, false] {
        let mut studio = Studio::standard();
        studio.effects.shake = shake;
        let (star, _) = studio.show(FRAME)[0];
        studio.scene.world.events.push(death(MIDDLE));
        studio.show(FRAME);
        assert_eq!(studio.show(FRAME)[0].0 != star, shake);
    }
}

#[test]
fn with_flashes_off_nothing_pulses_in_a_still_scene() {
    for flashes in [true, false] {
        let mut studio = Studio::standard();
        studio.effects.flashes = flashes;
        studio.scene.round.pursuer_in = Some(2.0);
        let mut colours =
            || studio.show(0.1).into_iter().map(|(_, colour)| colour).collect::<Vec<_>>();
        assert_eq!(colours() != colours(), flashes);
    }
}

#[test]
fn each_wave_is_announced_once_and_none_to_a_late_comer() {
    let mut studio = Studio::standard();
    let mut announces = |wave, seconds| {
        (studio.scene.world.wave, studio.scene.round.seconds) = (wave, seconds);
        for _ in 0..8 {
            studio.scene.round.seconds += 0.25;
            studio.show(0.25);
        }
        studio.shows(palette::ACCENT, vec2(480.0, 180.0))
    };
    let rounds = [(3, 100.0), (4, 102.0), (4, 104.0), (1, 0.0), (1, 2.0), (1, 0.0)];
    assert_eq!(
        rounds.map(|(wave, seconds)| announces(wave, seconds)),
        [false, true, false, true, false, true]
    );
}

#[test]
fn a_senseless_scene_is_drawn_with_bounded_work() {
    let mut studio = Studio::new(200, 200);
    for value in [f64::NAN, f64::INFINITY, 1e30, -1e30] {
        let pos = Place::splat(value);
        studio.scene.world.ships = vec![ship_at(pos)];
        studio.scene.world.events = vec![
            Event::laser(SHIP, MIDDLE, pos, None),
            Event::broke(Id(2), Vec::new(), MIDDLE, value),
        ];
        studio.scene.ai_debug.intercepts = vec![[MIDDLE, pos]];
        assert!(studio.show(value as f32).len() < 100_000, "{value}");
    }
}

#[test]
fn thousands_are_grouped() {
    assert_eq!([0, 999, 1_005, u32::MAX].map(grouped), ["0", "999", "1,005", "4,294,967,295"]);
}

#[test]
fn a_missing_setting_takes_its_default() {
    let effects: EffectSettings = toml::from_str("quality = 'high'").unwrap();
    assert_eq!(effects, EffectSettings { shake: true, flashes: true, quality: Quality::High });
}

#[test]
fn a_ship_that_arrives_on_an_edge_or_under_the_hud_is_brought_into_clear_view() {
    let mut studio = Studio::standard();
    studio.scene.you = Some(SHIP);
    for step in 0..87 {
        let pos = Place::new(f64::from(step * 397 % 1600), f64::from(step * 211 % 900));
        studio.scene.world.ships = vec![ship_at(pos)];
        studio.scene.world.events.push(Event::spawn(SHIP));
        (0..3).for_each(|_| _ = studio.show(0.2));
        let at = studio.camera(WINDOW).images(pos, 0.0).next().unwrap();
        let ship = Rect::new(at.x - 24.0, at.y - 24.0, 48.0, 48.0);
        assert!(!hud::areas(WINDOW, &studio.scene).iter().any(|area| area.overlaps(&ship)), "{at}");
        assert!(at.min(WINDOW - at).min_element() > 50.0, "{at}");
    }
}

/// The viewer and so many others, each placed by its seat.
fn gather(studio: &mut Studio, others: u16, pos: impl Fn(u16) -> Place) {
    studio.scene.you = Some(SHIP);
    studio.scene.world.ships = vec![ship_at(pos(0))];
    for seat in 1..=others {
        let mut ship = ship_at(pos(seat));
        ship.id = Id(u64::from(seat) + 1);
        let pilot = RosterEntry { ship: ship.id, name: "Bob".into(), seat, ..Default::default() };
        studio.scene.roster.push(pilot);
        studio.scene.world.ships.push(ship);
    }
}

#[test]
fn the_hud_lists_a_handful_of_a_crowd_and_counts_the_spectators() {
    let mut studio = Studio::standard();
    let alone = studio.canvas.glyphs();
    gather(&mut studio, 99, |_| MIDDLE);
    studio.scene.world.ships.clear();
    studio.scene.roster[1..].iter_mut().for_each(|pilot| pilot.tally.score = 7);
    studio.scene.spectators = ["Eve".to_owned()].into();
    studio.show(FRAME);
    let listed = 5 * "1Bob7".len() + "100Ada0".len() + "1WATCHING".len();
    assert_eq!(studio.canvas.glyphs() - alone, "0".len() + listed);
}

/// Where the names are, from the first ship.
fn names(studio: &mut Studio) -> Vec<Rect> {
    let (scene, camera) = (&studio.scene, studio.camera(WINDOW));
    let frame = Frame { scene, camera, effects: studio.effects, clock: 0.0 };
    let from_first = |pos| camera.span(camera.view.torus.offset(scene.world.ships[0].pos, pos));
    let placed = studio.renderer.labels.arrange(&studio.canvas, &frame).into_iter();
    placed.map(|(ship, place)| place.offset(from_first(ship.pos))).collect()
}

fn are_apart(places: &[Rect]) -> bool {
    (0..places.len()).all(|one| places[..one].iter().all(|other| !other.overlaps(&places[one])))
}

#[test]
fn names_of_ships_in_a_huddle_cover_no_other_even_across_the_seam() {
    for (others, x, named) in [(3, 800.0, 4), (3, 1_597.0, 4), (40, 800.0, 4)] {
        let mut studio = Studio::standard();
        gather(&mut studio, others, |seat| {
            Place::new((x + f64::from(seat % 4) * 2.0) % 1_600.0, 450.0)
        });
        let names = names(&mut studio);
        assert!(names.len() == named && are_apart(&names), "{others} at {x}: {names:?}");
    }
}

#[test]
fn a_name_does_not_flicker_between_sides() {
    let mut studio = Studio::standard();
    gather(&mut studio, 1, |_| MIDDLE);
    let mut is_below = |gap: i32| {
        studio.scene.world.ships[1].pos.x = MIDDLE.x + f64::from(gap);
        names(&mut studio)[1].center().y > 1.0
    };
    let moves_at = (0..200).rev().find(|&gap| !is_below(gap)).unwrap();
    assert!(!is_below(moves_at + 5) && is_below(moves_at + 40));
}

#[test]
fn markers_of_pilots_in_one_direction_stack_up() {
    let (place, mut others) = (Rect::new(1_200.0, 300.0, 60.0, 20.0), Vec::new());
    for _ in 0..5 {
        others.push(place.offset(markers::make_way(place, &others, 360.0)));
    }
    assert!(others[0] == place && are_apart(&others), "{others:?}");
}

#[test]
fn progress_takes_the_place_of_the_count_of_rocks_where_it_is_known() {
    let mut studio = Studio::standard();
    studio.scene.round.rocks_left = 12;
    let glyphs = [None, Some(0.07)].map(|cleared| {
        studio.scene.round.cleared = cleared;
        studio.show(FRAME);
        studio.canvas.glyphs() - "WAVE0".len()
    });
    assert_eq!(glyphs, ["12ROCKS".len(), "7%CLEARED".len()]);
}

#[test]
fn a_cleared_wave_has_a_banner_and_fireworks_and_the_next_is_announced_after_them() {
    let mut studio = Studio::standard();
    studio.scene.round.seconds = 30.0;
    let mut after = |seconds: u32, wave, rocks_left| {
        (studio.scene.world.wave, studio.scene.round.rocks_left) = (wave, rocks_left);
        (0..4 * seconds).for_each(|_| _ = studio.show(0.25));
        let banner = studio.shows(palette::GOOD, vec2(640.0, 180.0));
        [banner, !studio.particles().is_empty(), studio.shows(palette::ACCENT, vec2(480.0, 180.0))]
    };
    assert_eq!(after(1, 1, 1), [false; 3]);
    assert_eq!(after(2, 1, 0), [true, true, false]);
    assert_eq!(after(2, 2, 16), [true, false, false]);
    assert_eq!(after(2, 2, 16), [false, false, true]);
}

#[test]
fn the_words_of_an_ending_are_gone_before_the_results_come() {
    let mut studio = Studio::standard();
    studio.scene.defence = Some(Arc::default());
    studio.scene.round.outcome = ejecta_shared::pilot::Outcome::Won;
    let headline = WINDOW * vec2(0.5, 0.25);
    for (frames, is_shown) in [(35, true), (20, false)] {
        (0..frames).for_each(|_| _ = studio.show(0.1));
        assert_eq!(studio.shows(palette::GOOD, headline), is_shown);
    }
}
