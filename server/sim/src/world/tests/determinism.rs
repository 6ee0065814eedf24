use super::*;

/// Rocks that collide and dodge, lasers, missiles, deaths, jumps and arrivals.
fn busy(collisions: &str, seed: u64) -> Scene {
    let config = format!(
        "mode = 'waves'\nship.lives = 1000\nsaucer.count = 2
         rocks = {{ count = 70, collisions = '{collisions}', dodge = true, refill = true }}
         place.pursuer = [{{ pos = [100, 100], vel = [90, 50] }}]"
    );
    let mut scene = Scene::with_pilots(&config, 2, seed);
    let restless = Controls { hyperspace: true, ..Input::new(0.3, -0.2, true).into() };
    scene.hold(0, spin_and_fire()).hold(1, restless).hunt().run(1);
    scene
}

/// One step, in which every saucer that has reloaded fires along its nose.
fn play(world: &mut World, commands: &mut Commands) {
    let loaded = world.saucers.iter().filter(|saucer| saucer.fires_at <= world.tick);
    commands.shots.clear();
    commands.shots.extend(loaded.map(|it| Shot {
        by: it.id,
        direction: Vec2::Y,
        aim: Aim::Random,
    }));
    world.step(commands);
}

/// The first tick at which two runs of a scene differ, when the second is meddled with.
fn divergence(scene: impl Fn() -> Scene, mut meddle: impl FnMut(&mut World)) -> Option<u64> {
    let (mut first, mut second) = (scene(), scene());
    (0..1_500).find_map(|_| {
        meddle(&mut second.world);
        play(&mut first.world, &mut first.commands);
        play(&mut second.world, &mut second.commands);
        let same = first.world.digest() == second.world.digest()
            && first.world.events == second.world.events;
        (!same).then_some(first.world.tick.0)
    })
}

#[test]
fn same_seed_gives_the_same_game_and_so_does_a_copy() {
    for collisions in ["pass", "bounce", "merge", "shatter"] {
        let copy_now_and_then = |world: &mut World| {
            if world.tick.0.is_multiple_of(97) {
                *world = world.clone();
            }
        };
        assert_eq!(divergence(|| busy(collisions, 1), copy_now_and_then), None);
    }
}

#[test]
fn checker_notices_the_least_meddling() {
    let meddlings: [fn(&mut World); 3] = [
        |world| world.ships[0].flight.vel.x += 1.0 / 256.0,
        |world| world.field.redirect(0, world.field.rocks()[0].trajectory.vel + 1.0 / 256.0),
        |world| _ = world.rng.bits(),
    ];
    for meddling in meddlings {
        let at_tick_100 = |world: &mut World| {
            if world.tick.0 == 100 {
                meddling(world);
            }
        };
        assert!(divergence(|| busy("pass", 1), at_tick_100).is_some_and(|tick| tick > 100));
    }
    assert_ne!(busy("pass", 1).world.digest(), busy("pass", 2).world.digest());
}

/// The numbers change only when the rules do. A build or a platform that gets others is at fault.
#[test]
fn digest_is_the_same_in_every_build() {
    let digests = ["pass", "bounce", "merge", "shatter"].map(|collisions| {
        let Scene { mut world, mut commands, .. } = busy(collisions, 7);
        (0..1_800).for_each(|_| play(&mut world, &mut commands));
        format!("{:016x}", world.digest())
    });
    assert_eq!(
        digests,
        ["a796910f78acf6ed", "6a789493936c80c4", "95fa19559d2f7a3d", "e20ca51b3e2d296f"]
    );
}

#[test]
fn steady_tick_allocates_nothing() {
    for collisions in ["pass", "bounce", "merge", "shatter"] {
        let Scene { mut world, mut commands, .. } = busy(collisions, 3);
        let mut allocations_in = |world: &mut World, ticks| {
            let steps = || (0..ticks).for_each(|_| play(world, &mut commands));
            allocation_counter::measure(steps).count_total
        };
        // A busier spell comes first, so that no buffer meets a new high in the steady one.
        let usual = world.rules.clone();
        let mut busier = Rules::clone(&usual);
        (busier.pursuer.count, busier.saucer.count) = (Some(6), Some(30));
        world.rules = busier.into();
        for field_size in [100; 20].into_iter().chain([30]) {
            assert!(allocations_in(&mut world, 150) > 0 || world.tick.0 > 151, "buffers grow");
            let all: Vec<_> = world.field.rocks().iter().map(|rock| rock.id).collect();
            world.field.remove(&all);
            world.round.field_size = field_size;
        }
        world.rules = usual;
        assert_eq!(allocations_in(&mut world, 1_800), 0, "{collisions}");
    }
}

#[test]
fn ids_are_unique_and_never_reused_and_every_centre_stays_in_the_arena() {
    let Scene { mut world, mut commands, .. } = busy("merge", 5);
    let (mut known, mut highest) = (Vec::new(), Id(0));
    let mut seen = ejecta_shared::pilot::Observation::default();
    for _ in 0..2_400 {
        play(&mut world, &mut commands);
        world.observe(&mut seen);
        let things = (seen.ships.iter().map(|it| (it.id, it.pos)))
            .chain(seen.rocks.iter().map(|it| (it.id, it.pos)))
            .chain(seen.saucers.iter().map(|it| (it.id, it.pos)))
            .chain(seen.missiles.iter().map(|it| (it.id, it.pos)))
            .chain(seen.pursuers.iter().map(|it| (it.id, it.pos)));
        let (mut ids, places): (Vec<Id>, Vec<Vec2>) = things.unzip();
        assert!(
            places
                .iter()
                .all(|pos| pos.min_element() >= 0.0 && pos.cmplt(world.torus.size()).all())
        );
        ids.sort();
        assert!(ids.is_sorted_by(|a, b| a < b));
        assert!(ids.iter().all(|id| *id > highest || known.binary_search(id).is_ok()));
        highest = highest.max(ids[ids.len() - 1]);
        known = ids;
    }
}
