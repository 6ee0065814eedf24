//! How the game feels on each link: `cargo bench --bench feel [-- links|ships|catches|sides]`.

use ejecta_session::Impairment;
use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::pilot::{Event, Side};
use ejecta_shared::rng::Rng;
use ejecta_sim::ai::autopilot::Skill::{Ace, Novice, Regular};
use ejecta_tests::feel::Feel;
use ejecta_tests::{Moment, Table, link, rules};

/// The netcode was tuned on seeds below this one.
const FIRST_SEED: u64 = 10_000;
const LINKS: [(u32, u32, f64); 3] = [(50, 10, 5.0), (150, 10, 5.0), (300, 10, 20.0)];
const DEATHS: u64 = 2_000;
const CATCHES: u64 = 2_000;
const ROUNDS: u32 = 300;
/// Pilots die often in a full field with saucers, and are never out.
const DEADLY: &str = "difficulty = 'hard'\nship.lives = 1000000\nsaucer.count = 3\n\
                      pursuer.count = 0\nrocks = { count = 40, refill = true }";

fn main() {
    let only = std::env::args().skip(1).find(|word| word != "--bench");
    let tables: [(&str, fn()); 4] =
        [("links", links), ("ships", ships), ("catches", catches), ("sides", sides)];
    for (name, table) in tables {
        if only.as_deref().is_none_or(|only| only == name) {
            table();
            println!();
        }
    }
}

fn usual_link() -> Impairment {
    link(150, 10, 5.0)
}

fn links() {
    println!(
        "| round trip | loss | lead | corrections in 1,000 ticks | unfair deaths | breaks taken back \
         | other ships' jumps |\n|---|---|---|---|---|---|---|"
    );
    for (delay, jitter, loss) in LINKS {
        let feel = watch_until(
            |feel| feel.deaths >= DEATHS,
            120.0,
            |seed| {
                let mut table = Table::new(rules(DEADLY), seed);
                for skill in [Ace, Regular, Novice, Novice] {
                    table.join_autopilot(skill, link(delay, jitter, loss));
                }
                table
            },
        );
        println!(
            "| {delay} ms | {loss}% | {:.0} ms | {:.2} | {} | {} | {} in {} frames (worst {:.1}) |",
            feel.lead_ticks as f64 / feel.frames as f64 * 1_000.0 / 60.0,
            feel.corrections as f64 * 1_000.0 / feel.ticks as f64,
            share(feel.unfair_deaths, feel.deaths),
            share(feel.breaks_taken_back, feel.predicted_breaks),
            feel.ship_jumps,
            feel.ship_frames,
            feel.worst_jerk,
        );
    }
}

/// Four pilots in an empty arena, each of whom changes keys every 0.25 to 1 s.
fn ships() {
    let (mut table, mut rng) =
        (Table::new(rules("mode = 'sandbox'"), FIRST_SEED), Rng::new(FIRST_SEED, 0));
    let mut changes_at = [(); 4].map(|()| (table.join("Pilot", usual_link()), 0.0));
    table.run(3.0);
    let mut feel = Feel::default();
    feel.watch_while(&mut table, 600.0, |table| {
        let now = table.now.as_secs_f64();
        for (index, at) in changes_at.iter_mut().filter(|(_, at)| *at <= now) {
            let [thrust, turn] = [(); 2].map(|()| Axis::new(f64::from(rng.whole(0..=2)) - 1.0));
            table.players[*index].hold(Controls { thrust, turn, ..Controls::NONE });
            *at = now + rng.between(0.25..1.0);
        }
    });
    feel.ship_errors.sort_by(f32::total_cmp);
    let at = |share: f64| feel.ship_errors[(feel.ship_errors.len() as f64 * share) as usize];
    println!(
        "another ship's error: median {:.1}, 95th percentile {:.1}; {} jumps in {} frames (worst {:.1})",
        at(0.5),
        at(0.95),
        feel.ship_jumps,
        feel.ship_frames,
        feel.worst_jerk,
    );
}

fn catches() {
    let feel = watch_until(
        |feel| feel.catches >= CATCHES,
        300.0,
        |seed| {
            let mut table = Table::new(rules("mode = 'hunt'\ndifficulty = 'hard'"), seed);
            for skill in [Regular, Novice].repeat(4) {
                table.join_autopilot(skill, usual_link());
            }
            table
        },
    );
    println!(
        "catches that the victim saw as a miss: {}; misses seen as a catch: {}",
        share(feel.unseen_catches, feel.catches),
        share(feel.phantom_catches, feel.catches),
    );
}

/// Each match is played to the end of its first round, in which the first to join is the pursuer.
/// Three regulars on `normal` hardly ever win here, which would leave a slow link nothing to change.
fn sides() {
    println!("| the slow link is | rounds won by three pilots against one pursuer |\n|---|---|");
    for slow in [None, Some(Side::Pilots), Some(Side::Pursuers)] {
        let won = (0..ROUNDS).filter(|&round| {
            let rules = rules("mode = 'hunt'\ndifficulty = 'easy'");
            let mut table = Table::new(rules, FIRST_SEED + u64::from(round));
            let pilots = [Ace, Regular, Regular].map(|skill| (Side::Pilots, skill));
            for (side, skill) in [(Side::Pursuers, Regular)].into_iter().chain(pilots) {
                table.join_autopilot(
                    skill,
                    if slow == Some(side) { usual_link() } else { link(10, 0, 0.0) },
                );
                table.run(0.5);
            }
            first_winner(&mut table, slow) == Side::Pilots
        });
        let name =
            slow.map_or("nobody's".to_owned(), |side| format!("the {side:?}'").to_lowercase());
        println!("| {name} | {} |", share(won.count() as u64, ROUNDS.into()));
    }
}

/// A pilot who is caught takes up the link of their new side.
fn first_winner(table: &mut Table, slow: Option<Side>) -> Side {
    let mut winner = None;
    loop {
        table.watch(1.0, |table, moment| {
            for event in table.host.world().events().iter().filter(|_| moment == Moment::Tick) {
                if let Event::Round { winner: side, .. } = event {
                    winner = Some(*side);
                }
            }
        });
        if let Some(winner) = winner {
            return winner;
        }
        for player in &mut table.players {
            let is_slow = slow.is_some() && player.scene.own_side() == slow;
            player.set_link(if is_slow { usual_link() } else { link(10, 0, 0.0) });
        }
    }
}

/// One table after another, each for so many `seconds`.
fn watch_until(
    is_enough: impl Fn(&Feel) -> bool,
    seconds: f64,
    table: impl Fn(u64) -> Table,
) -> Feel {
    let mut feel = Feel::default();
    for seed in FIRST_SEED.. {
        feel.watch(&mut table(seed), seconds);
        feel.ship_errors.clear();
        if is_enough(&feel) {
            break;
        }
    }
    feel
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.2}% of {whole}", part as f64 * 100.0 / whole as f64)
}
