//! The lunge, and what a slow link is allowed.

use ejecta_shared::lunge::{DASH_LENGTH, RECHARGE_TICKS, STUN_TICKS, WIND_UP_TICKS};
use ejecta_shared::state::{PursuerState, ShipLink};

use super::*;

/// A pursuer 200 to the left of a ship that faces it.
fn duel(more: &str) -> Scene {
    let mut scene = Scene::new(&format!(
        "pursuer.lunge = true
         place.pursuer = [{{ pos = [400, 400] }}]
         place.ship = [{{ pos = [600, 400], heading = 180, lives = 1 }}]
         {more}"
    ));
    scene.hunt();
    scene
}

impl Scene {
    fn lunge(&mut self, aim: Vec2) -> &mut Scene {
        self.commands.lunges.push((self.world.pursuers[0].id, aim));
        self.run(1)
    }

    fn state(&self) -> PursuerState {
        self.world.pursuers[0].lunge.state
    }

    fn ticks_in(&mut self, state: PursuerState) -> u64 {
        let from = self.world.tick.0;
        self.run_until(|world| world.pursuers[0].lunge.state != state) - from
    }
}

#[test]
fn a_lunge_is_shown_for_half_a_second_and_flies_the_whole_line() {
    let mut scene = duel("");
    assert_eq!(scene.lunge(Vec2::Y).ticks_in(PursuerState::Winding) + 1, 30);
    assert_eq!(scene.world.pursuers[0].motion.pos, Vec2::new(400.0, 400.0));
    scene.lunge(Vec2::X).ticks_in(PursuerState::Lunging);
    assert_near(scene.world.pursuers[0].motion.pos.distance(Vec2::new(400.0, 750.0)), 0.0, 1e-6);
    assert_eq!(DASH_LENGTH, 350.0);

    assert_eq!(
        scene.run(u32::from(RECHARGE_TICKS) - 1).lunge(Vec2::X).state(),
        PursuerState::Hunting
    );
    assert_eq!(scene.lunge(Vec2::X).state(), PursuerState::Winding);
}

#[test]
fn without_the_rule_nothing_lunges_and_nothing_is_shoved() {
    let mut scene = duel("");
    scene.world.rules = rules("");
    scene.hold(0, Input::new(0.0, 0.0, true)).lunge(Vec2::X).run(60);
    assert_eq!(scene.world.pursuers[0].motion.pos, Vec2::new(400.0, 400.0));
}

#[test]
fn a_lunge_into_a_rock_breaks_it_stuns_the_pursuer_and_pays_its_target_triple() {
    let mut scene = duel(&format!("place.rock = [{{ pos = [520, 400], {SQUARE} }}]"));
    let points = scene.rocks()[0].size().points();
    scene.lunge(Vec2::X).run_until(|world| !world.pursuers[0].lunge.is_solid());
    assert_eq!((scene.breaks(), scene.ship(0).tally.score), (1, 3 * points));
    assert_eq!(scene.make_immortal().ticks_in(PursuerState::Stunned) + 1, u64::from(STUN_TICKS));
}

#[test]
fn two_hits_end_a_wind_up_but_not_the_next() {
    let mut scene = duel("");
    scene.lunge(Vec2::X).hold(0, Input::new(0.0, 0.0, true)).run(20);
    assert_eq!(scene.ticks_of(|event| matches!(event, Event::Stun { .. })), [17]);
    scene.run_until(|world| world.pursuers[0].lunge.is_ready());
    assert!(scene.world.pursuers[0].motion.pos.x < 380.0 && scene.ship(0).alive);
    scene.lunge(Vec2::X).run(60);
    assert_eq!(scene.causes_of_death(), [Cause::Pursuer]);
}

#[test]
fn a_wind_up_lasts_longer_by_its_target_s_delay() {
    let mut scene = duel("");
    scene.world.ships[0].link.lag_ticks = 12;
    assert_eq!(
        scene.lunge(Vec2::X).ticks_in(PursuerState::Winding) + 1,
        u64::from(WIND_UP_TICKS) + 12
    );
}

#[test]
fn a_lunge_passes_through_a_ship_whose_client_cannot_show_it() {
    let mut scene = duel("");
    scene.world.ships[0].link.misses_lunges = true;
    scene.lunge(Vec2::X).run(70);
    assert!(scene.ship(0).alive && scene.world.pursuers[0].motion.pos.x > 700.0);
}

#[test]
fn a_new_missile_is_harmless_for_the_delay_and_never_past_the_cap() {
    let dies = |lag_ticks: u8, distance: f64| {
        let mut scene = Scene::new(&format!(
            "place.pursuer = [{{ pos = [400, 400] }}]\nplace.ship = [{{ pos = [{}, 400] }}]",
            400.0 + distance
        ));
        scene.world.ships[0].link = ShipLink { lag_ticks, misses_lunges: false };
        let gun = scene.run(30).world.pursuers[0].id;
        !scene.shoot(gun, Vec2::X).run(40).causes_of_death().is_empty()
    };
    // It flies 5 units a tick.
    assert!(dies(0, 50.0) && !dies(12, 50.0) && dies(12, 100.0));
    assert!(!dies(u8::MAX, 165.0) && dies(u8::MAX, 215.0));
}
