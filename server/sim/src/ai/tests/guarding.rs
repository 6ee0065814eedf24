//! Pursuers of a pack that guard an impactor or the parent body.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::rules::Boss;

use super::*;
use crate::ai::Ai;
use crate::world::tests::rules;
use crate::world::{Commands, World};

/// A ship at rest that nothing harms, and one rock to guard.
struct Siege {
    world: World,
    ai: Ai,
    events: Vec<Event>,
}

impl Siege {
    fn new(seed: u64, pursuers: usize, keys: &str, boss: Option<Boss>) -> Siege {
        let config = format!(
            "pursuer = {{ max_speed = 200, {keys} }}\nplace.pursuer = [{}]
             place.ship = [{{ pos = [800, 450], immune = ['rock', 'pursuer'] }}]",
            "{ pos = [800, 100] },".repeat(pursuers)
        );
        let mut world = World::new(rules(&config), seed, &[]);
        match boss {
            Some(boss) => world.bring_boss(boss, 1),
            None => assert!(world.bring_impactor(0)),
        }
        Siege { world, ai: Ai::new(seed), events: Vec::new() }
    }

    fn step(&mut self) {
        let mut commands = Commands::default();
        self.ai.think(&self.world, &mut commands);
        self.world.step(&commands);
        self.events.extend_from_slice(self.world.events());
    }

    /// From the rock.
    fn offset(&self, pos: Vec2) -> Vec2 {
        self.world.torus().offset(self.world.field().pos(0), pos)
    }

    /// The pursuers that are close to the rock, on the line from it to the ship.
    fn guards(&self) -> usize {
        let to_ship = self.offset(self.world.ships()[0].flight.pos).normalize();
        let rim = self.world.field().rocks()[0].radius();
        let places = self.world.pursuers().iter().map(|it| self.offset(it.motion.pos));
        let is_between = |at: &Vec2| {
            (rim..rim + 130.0).contains(&at.dot(to_ship)) && at.perp_dot(to_ship).abs() < 30.0
        };
        places.filter(is_between).count()
    }

    /// From 8 s to 16 s, while the ship is well clear of the rock: all the ticks, and those with one guard.
    fn watch(&mut self) -> [u32; 2] {
        (0..ticks(8.0)).for_each(|_| self.step());
        let (mut all, mut guarded) = (0, 0);
        for _ in 0..ticks(8.0) {
            self.step();
            let clear = self.world.field().rocks()[0].radius() + 350.0;
            if self.offset(self.world.ships()[0].flight.pos).length() > clear {
                (all, guarded) = (all + 1, guarded + u32::from(self.guards() == 1));
            }
        }
        [all, guarded]
    }
}

fn share_guarded(pursuers: usize, keys: &str, boss: Option<Boss>) -> f64 {
    let (mut all, mut guarded) = (0, 0);
    for seed in 0..6 {
        let mut siege = Siege::new(seed, pursuers, keys, boss);
        let ticks = siege.watch();
        (all, guarded) = (all + ticks[0], guarded + ticks[1]);
        assert!(!siege.events.iter().any(|it| matches!(it, Event::Smash { .. })), "seed {seed}");
    }
    f64::from(guarded) / f64::from(all)
}

#[test]
fn one_of_a_pack_stands_between_a_ward_and_the_pilot() {
    for boss in [None, Some(Boss::Parent)] {
        let share = share_guarded(3, "pack = true", boss);
        assert!(share > 0.7, "{boss:?}: {share}");
    }
}

#[test]
fn lone_pursuer_and_those_of_no_pack_keep_hunting() {
    assert_eq!(share_guarded(1, "pack = true", None), 0.0);
    assert_eq!(share_guarded(3, "pack = false", None), 0.0);
}

#[test]
fn guard_lunges_at_a_pilot_who_comes_near() {
    let mut siege = Siege::new(0, 2, "pack = true, lunge = true", None);
    let takes_its_post = (0..ticks(15.0)).any(|_| {
        siege.step();
        siege.guards() == 1
    });
    assert!(takes_its_post);
    let gap = |it: &&Pursuer| siege.offset(it.motion.pos).length() as u32;
    let guard = siege.world.pursuers().iter().min_by_key(gap).unwrap().clone();
    let (ship, outward) = (siege.world.ships()[0].id, siege.offset(guard.motion.pos).normalize());
    siege.world.ship_mut(ship).unwrap().flight.pos =
        siege.world.torus().wrap(guard.motion.pos + outward * 240.0);
    siege.events.clear();
    (0..ticks(0.5)).for_each(|_| siege.step());
    assert!(
        siege
            .events
            .iter()
            .any(|it| matches!(it, Event::Lunge { pursuer, .. } if *pursuer == guard.id))
    );
}
