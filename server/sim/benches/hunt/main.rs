//! The balance of `hunt`, and of the lunge: `cargo bench --bench hunt -- NAME`.

mod pursuers;
mod runner;
mod tricks;

use std::ops::Range;
use std::sync::Arc;

use clap::{Parser, ValueEnum};
use ejecta_shared::pilot::{Event, Side};
use ejecta_shared::rules::{Difficulty, Mode, Rules};
use ejecta_shared::state::Controller;
use ejecta_shared::time::TICK_SECONDS;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::episode::Episode;
use ejecta_sim::game::Game;
use ejecta_sim::results::Results;
use tricks::{Trick, Trickster};

/// The mode was tuned on seeds below this one.
const FIRST_SEED: u64 = 5_000_000;

#[derive(Parser)]
struct Args {
    /// All of them, if none is named
    names: Vec<Name>,
    /// The seats of all the matches of a row, so that few players play more of them
    #[arg(long, default_value_t = 800)]
    seats: u64,
    #[arg(long, value_delimiter = ',', default_value = "2,4,8,16")]
    players: Vec<usize>,
    #[arg(long, default_value_t = FIRST_SEED)]
    first_seed: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// Which side wins among regulars, and how soon
    Sides,
    /// How often one ace, or one novice, wins among regulars
    Skill,
    /// How often a regular with one trick wins among regulars
    Tricks,
    /// How often the first seat wins among regulars. It has the second turns.
    Seat,
    /// How often three pilots beat a pursuer of each skill
    Pursuers,
    /// One pursuer after a ship that only runs
    Runner,
}

/// How one player differs from the regulars.
#[derive(Clone, Copy, Debug)]
enum Odd {
    Skill(Skill),
    Trick(Trick),
}

#[derive(Default)]
struct Count {
    lunges: u32,
    stuns: u32,
}

impl Args {
    fn seeds(&self, players: usize) -> Range<u64> {
        self.first_seed..self.first_seed + self.seats / players as u64
    }
}

fn main() {
    let args = Args::parse();
    for name in if args.names.is_empty() { Name::value_variants() } else { &args.names } {
        match name {
            Name::Sides => sides(&args),
            Name::Skill => wins(&args, &[Skill::Ace, Skill::Novice].map(Odd::Skill)),
            Name::Tricks => wins(&args, &Trick::ALL.map(Odd::Trick)),
            Name::Seat => first_seat(&args),
            Name::Pursuers => pursuers::table(args.seeds(2)),
            Name::Runner => runner::chases(args.seeds(4)),
        }
        println!();
    }
}

fn sides(args: &Args) {
    println!(
        "| players | rounds | won by the pilots | median round (10% to 90%) | in a round: lunges, stuns, catches, crashes |\n\
         |---|---|---|---|---|"
    );
    for &players in &args.players {
        let mut count = Count::default();
        let odd = Odd::Skill(Skill::Regular);
        let matches: Vec<_> =
            args.seeds(players).map(|seed| play(players, seed, odd, &mut count)).collect();
        let mut rounds: Vec<_> = matches.iter().flat_map(|it| it.rounds.iter().flatten()).collect();
        rounds.sort_by_key(|round| round.ticks);
        let seconds =
            |share: f64| rounds[(rounds.len() as f64 * share) as usize].ticks as f64 * TICK_SECONDS;
        let deaths = || matches.iter().flat_map(|it| &it.ships).map(|ship| ship.deaths);
        let (catches, crashes) =
            (deaths().map(|it| it.pursuer).sum(), deaths().map(|it| it.rock).sum());
        let each = [count.lunges, count.stuns, catches, crashes]
            .map(|total| format!("{:.1}", f64::from(total) / rounds.len() as f64));
        let won = rounds.iter().filter(|round| round.winner == Side::Pilots).count();
        println!(
            "| {players} | {} | {} | {:.0} s ({:.0} to {:.0}) | {} |",
            rounds.len(),
            share(won, rounds.len()),
            seconds(0.5),
            seconds(0.1),
            seconds(0.9),
            each.join(", "),
        );
    }
}

fn wins(args: &Args, odds: &[Odd]) {
    let chances = args.players.iter().map(|&it| format!("{it} ({:.0}%)", 100.0 / it as f64));
    println!("| matches won, by players (chance) | {} |", chances.collect::<Vec<_>>().join(" | "));
    println!("|---|{}", "---|".repeat(args.players.len()));
    for &odd in odds {
        let cells = args.players.iter().map(|&players| {
            let won = args.seeds(players).filter(|&seed| {
                play(players, seed, odd, &mut Count::default()).ships[seat(players, seed)].rank == 1
            });
            share(won.count(), args.seeds(players).count())
        });
        println!("| {odd:?} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}

fn first_seat(args: &Args) {
    for &players in &args.players {
        let won = args.seeds(players).filter(|&seed| {
            play(players, seed, Odd::Skill(Skill::Regular), &mut Count::default()).ships[0].rank
                == 1
        });
        println!("the first of {players} wins {}", share(won.count(), args.seeds(players).count()));
    }
}

/// With half of its 95% interval.
fn share(part: usize, whole: usize) -> String {
    let share = part as f64 / whole as f64;
    format!("{:.0}% ± {:.0}", 100.0 * share, 196.0 * (share * (1.0 - share) / whole as f64).sqrt())
}

/// The odd one takes each seat in turn.
fn seat(players: usize, seed: u64) -> usize {
    seed as usize % players
}

fn play(players: usize, seed: u64, odd: Odd, count: &mut Count) -> Results {
    let rules = Arc::new(Rules::preset(Mode::Hunt, Difficulty::Normal));
    let mut game = Game::new(rules.clone(), seed, &vec![("Pilot", Controller::Pilot); players]);
    let mut trickster = None;
    for index in 0..players {
        let ship = game.world().ships()[index].id;
        match if index == seat(players, seed) { odd } else { Odd::Skill(Skill::Regular) } {
            Odd::Skill(skill) => game.engage_autopilot(ship, skill),
            Odd::Trick(trick) => {
                game.set_pursuer_skill(ship, Some(Skill::Regular));
                trickster = Some(Trickster::new(trick, ship, rules.clone(), seed));
            }
        }
    }
    let mut episode = Episode::new(game, u64::MAX);
    while !episode.is_over() {
        let controls = trickster.as_mut().and_then(|it| it.fly(&episode));
        let Ok(()) = episode.advance(2, controls.as_slice(), |game| {
            for event in game.world().events() {
                count.lunges += u32::from(matches!(event, Event::Lunge { .. }));
                count.stuns += u32::from(matches!(event, Event::Stun { .. }));
            }
            Ok::<(), std::convert::Infallible>(())
        });
    }
    episode.results()
}
