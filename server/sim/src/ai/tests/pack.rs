//! Pursuers that plan together.

use ejecta_shared::flight::Axis;

use super::*;
use crate::benchmark_scenes::three_on_one;

const THREE: &str =
    "place.pursuer = [{ pos = [200, 420] }, { pos = [200, 450] }, { pos = [200, 480] }]";

fn three_after(ships: &str, pack: bool) -> Run {
    Run::of(&format!(
        "pursuer = {{ pack = {pack}, max_speed = 260 }}\n{THREE}\nplace.ship = [{ships}]"
    ))
}

#[test]
fn pack_gangs_up_on_the_nearest_ship() {
    let targets = |pack| {
        let mut run =
            three_after("{ pos = [600, 450] }, { pos = [900, 100] }, { pos = [900, 800] }", pack);
        let world = run.play(0.2).game.world();
        world.pursuers().iter().filter(|it| it.target == Some(world.ships()[0].id)).count()
    };
    assert_eq!([false, true].map(targets), [1, 3]);
}

#[test]
fn pack_fans_out_where_lone_pursuers_bunch() {
    let widest_gap = |pack| {
        let mut run = three_after("{ pos = [900, 450] }", pack);
        let world = run.play(2.0).game.world();
        let places = || world.pursuers().iter().map(|it| it.motion.pos);
        let gaps = places().flat_map(|a| places().map(move |b| world.torus().distance(a, b)));
        gaps.fold(0.0, f64::max)
    };
    let [alone, pack] = [false, true].map(widest_gap);
    assert!(alone < 60.0 && pack > 300.0, "{alone}, {pack}");
}

#[test]
fn one_drives_and_the_others_cover_the_escapes_across_the_seam() {
    let mut run = three_after("{ pos = [900, 450] }", true);
    let game = &run.play(1.5).game;
    let drivers: Vec<_> =
        game.world().pursuers().iter().filter(|it| it.motion.vel.x > 200.0).collect();
    assert_eq!(drivers.len(), 1);
    let cut_offs = game.ai().escapes().filter_map(|it| it.cut_off);
    let beyond: Vec<_> = cut_offs.filter(|(_, at)| at.x > game.world().torus().size().x).collect();
    assert!(!beyond.is_empty() && beyond.iter().all(|&(by, _)| by != drivers[0].id), "{beyond:?}");
}

#[test]
fn whole_pack_closes_on_a_ship_that_is_far_off() {
    let mut run = Run::of(&format!(
        "arena = {{ width = 9000, height = 9000 }}\npursuer.pack = true\n{THREE}
         place.ship = [{{ pos = [3000, 450] }}]"
    ));
    assert!(run.play(2.0).game.world().pursuers().iter().all(|it| it.motion.vel.x > 100.0));
}

#[test]
fn pack_catches_a_drifting_ship_among_rocks_and_smashes_none() {
    for seed in 0..10 {
        let mut run = Run::new(three_on_one(seed, 30, true), seed);
        assert_eq!(
            (run.first_death(10.0), run.smashes()),
            (Some(Cause::Pursuer), 0),
            "seed {seed}"
        );
        assert_eq!(run.play(0.1).game.ai().escapes().count(), 0);
    }
}

/// At its top speed, a ship flies the same with the throttle open or shut.
#[test]
fn pursuer_of_a_pack_does_not_read_the_pilots_input() {
    let digest = |pack: bool, throttle: f64| {
        let mut run = Run::of(&format!(
            "pursuer.pack = {pack}\nship.max_speed = 100
             place.pursuer = [{{ pos = [200, 200] }}]
             place.ship = [{{ pos = [600, 450], heading = 0 }}]"
        ));
        for throttle in [1.0, throttle] {
            run.controls = Some(Controls { thrust: Axis::new(throttle), ..Controls::NONE });
            run.play(1.0);
        }
        run.game.world().digest()
    };
    assert_eq!(digest(true, 0.0), digest(true, 1.0));
    assert_ne!(digest(false, 0.0), digest(false, 1.0));
}
