use ejecta_shared::flight::Controls;
use ejecta_shared::rules::VIEW;
use ejecta_shared::state::{Controller, Outcome};

use super::*;
use crate::game::Game;
use crate::world::tests::rules;

/// What came of letting an autopilot fly the first ship until the round ends or time is up.
struct Sortie {
    game: Game,
    /// How often the controls changed.
    changes: u32,
    jumped: bool,
}

impl Sortie {
    fn fly(config: &str, skill: Skill, seed: u64, every: usize, seconds: usize) -> Sortie {
        Sortie::fly_with(config, Autopilot::new(skill, seed), seed, every, seconds)
    }

    fn fly_with(
        config: &str,
        mut autopilot: Autopilot,
        seed: u64,
        every: usize,
        seconds: usize,
    ) -> Sortie {
        let rules = rules(config);
        let pilots =
            if rules.place.ship.is_empty() { &[("Bot", Controller::Pilot)][..] } else { &[] };
        let mut game = Game::new(rules.clone(), seed, pilots);
        let briefing = Briefing::new(game.world().ships()[0].id, rules);
        let mut seen = Observation::default();
        let (mut controls, mut changes, mut jumped) = (Controls::NONE, 0, false);
        for _ in (0..seconds * 60).step_by(every) {
            let world = game.world();
            if world.round().outcome != Outcome::Open {
                break;
            }
            world.observe_near(world.ships()[0].flight.pos, VIEW.length() / 2.0, &mut seen);
            let input = autopilot.fly(&briefing, &seen);
            assert!(input.turn.abs() <= 1.0 && input.thrust.abs() <= 1.0, "{input:?}");
            jumped |= input.hyperspace && game.world().ships()[0].alive;
            changes += u32::from(std::mem::replace(&mut controls, input.into()) != controls);
            (0..every).for_each(|_| game.step(&[(briefing.you, controls)]));
        }
        Sortie { game, changes, jumped }
    }

    fn won(&self) -> bool {
        self.game.world().round().outcome == Outcome::Won
    }

    fn deaths(&self) -> u32 {
        self.game.world().ships()[0].tally.deaths
    }
}

#[test]
fn ace_wins_classic_on_hard_whether_asked_every_tick_or_every_fourth() {
    for every in [1, 4] {
        let config = "mode = 'classic'\ndifficulty = 'hard'";
        let won = (0..8).filter(|&seed| Sortie::fly(config, Skill::Ace, seed, every, 300).won());
        assert!(won.count() >= 7, "asked every {every}");
    }
}

#[test]
fn greater_skill_scores_faster() {
    let score = |skill| -> u32 {
        let config = "rocks = { count = 20, refill = true }\nship.lives = 99";
        let sorties = (0..4).map(|seed| Sortie::fly(config, skill, seed, 2, 40));
        sorties.map(|sortie| sortie.game.world().ships()[0].tally.score).sum()
    };
    let scores = [Skill::Novice, Skill::Regular, Skill::Ace].map(score);
    assert!(scores[0] > 0 && scores.is_sorted_by(|a, b| a < b), "{scores:?}");
}

#[test]
fn dodges_a_rock_missiles_and_a_pursuer_without_firing() {
    let threats = [
        "place.rock = [{ pos = [1500, 450], vel = [300, 0], radius = 60 }]",
        "place.saucer = [{ pos = [100, 800], size = 'small', aim = 'exact' }]",
        "place.pursuer = [{ pos = [700, 450] }]",
    ];
    for threat in threats {
        let config =
            format!("difficulty = 'hard'\nplace.ship = [{{ pos = [200, 450] }}]\n{threat}");
        let mut autopilot = Autopilot::new(Skill::Ace, 0);
        (autopilot.reflexes.trigger_ticks, autopilot.reflexes.uses_hyperspace) = (u32::MAX, false);
        assert_eq!(Sortie::fly_with(&config, autopilot, 0, 2, 30).deaths(), 0, "{threat}");
    }
}

#[test]
fn jumps_from_a_rock_that_it_cannot_dodge() {
    let config = "place.ship = [{ pos = [800, 450] }]
        place.rock = [{ pos = [300, 450], vel = [900, 0], radius = 200 }]\nlaser.range = 1";
    let [novice, ace] =
        [Skill::Novice, Skill::Ace].map(|skill| Sortie::fly(config, skill, 0, 2, 1));
    assert_eq!((novice.jumped, ace.jumped), (false, true));
}

#[test]
fn finds_the_last_rock_in_an_arena_that_it_cannot_see_whole() {
    let config = "mode = 'classic'\narena = { width = 8000, height = 4500 }
        rocks.count = 1\npursuer.count = 0";
    assert!((0..6).all(|seed| Sortie::fly(config, Skill::Ace, seed, 4, 240).won()));
}

#[test]
fn keeps_its_controls_steady() {
    assert_eq!(Sortie::fly("", Skill::Ace, 0, 1, 10).changes, 0);
    let busy = Sortie::fly("rocks = { count = 30, refill = true }", Skill::Ace, 0, 1, 30);
    assert!(busy.changes < 30 * 12, "{}", busy.changes);
}

#[test]
fn answers_sanely_under_any_rules() {
    let ships =
        ["thrust = 0, turn_rate = 0", "thrust = 100000, turn_rate = 3600, max_speed = 20000"];
    for ship in ships {
        for arena in ["width = 200, height = 200", "width = 65536, height = 200"] {
            let config = format!(
                "ship = {{ {ship} }}\narena = {{ {arena} }}\nrocks.count = 50\npursuer.count = 1"
            );
            Sortie::fly(&config, Skill::Ace, 0, 2, 8);
        }
    }
}

#[test]
fn engaged_autopilots_clear_a_wave_in_a_small_arena_and_in_a_large_one() {
    for width in [1_600, 3_200] {
        let config = format!("mode = 'waves'\narena.width = {width}\npursuer.count = 0");
        let mut game = Game::new(rules(&config), 0, &[("Bot", Controller::Wingmate); 2]);
        for index in 0..2 {
            game.engage_autopilot(game.world().ships()[index].id, Skill::Ace);
        }
        (0..90 * 60).for_each(|_| game.step(&[]));
        assert!(game.world().round().wave > 1);
        assert!(game.world().ships().iter().all(|ship| ship.tally.score > 0));
    }
}
