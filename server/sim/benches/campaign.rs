//! The balance of `campaign`: `cargo bench --bench campaign -- [ROW...]`, such as `4-regular-normal`.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Parser, ValueEnum};
use ejecta_shared::pilot::{Cause, Event, Input, Outcome};
use ejecta_shared::rules::Rules;
use ejecta_shared::rules::config::{KEYS, Layer};
use ejecta_shared::state::Controller;
use ejecta_shared::time::{TICK_SECONDS, ticks};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;

/// The mode was tuned on seeds below this one.
const FIRST_SEED: u64 = 8_000_000;
const LONGEST_TICKS: u32 = ticks(3_600.0);
const ROWS: &str = "4-novice-normal 4-regular-normal 4-ace-normal 4-novice-easy 4-ace-hard 1-regular-normal \
                    1-ace-normal 2-regular-normal 8-regular-normal 1-novice-normal 4-run-normal 4-spin-normal";

#[derive(Parser)]
struct Args {
    /// CREW-PILOT-DIFFICULTY. A pilot is a skill, `run` or `spin`
    rows: Vec<String>,
    #[arg(long, default_value_t = 40)]
    games: u64,
    #[arg(long, default_value_t = FIRST_SEED)]
    first_seed: u64,
    /// A campaign of your own
    #[arg(long)]
    config: Option<PathBuf>,
    /// Also gives each wave's figures
    #[arg(long)]
    waves: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
enum Flyer {
    Autopilot(Skill),
    Holds(Input),
}

/// Of one wave, in all games.
#[derive(Clone, Copy, Default)]
struct Count {
    ticks: u32,
    cleared: u32,
    lost: u32,
    deaths: u32,
    catches: u32,
    rescues: u32,
    damage: u32,
    ticks_with_no_ship: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let args = Args::parse();
    let all = || ROWS.split_whitespace().map(String::from).collect();
    println!(
        "| crew | won | minutes to win: median (range) | last wave of a loss: median (latest) | deaths in a game \
         | by a pursuer | pods rescued | time with no ship |\n|---|---|---|---|---|---|---|---|"
    );
    for row in if args.rows.is_empty() { all() } else { args.rows.clone() } {
        let [crew, flyer, difficulty] = row.split('-').collect::<Vec<_>>()[..] else {
            return Err(format!("{row} is not CREW-PILOT-DIFFICULTY").into());
        };
        let flyer = match flyer {
            "run" => Flyer::Holds(Input::new(1.0, 0.1, false)),
            "spin" => Flyer::Holds(Input::new(0.0, 1.0, true)),
            skill => Flyer::Autopilot(Skill::from_str(skill, true)?),
        };
        let mut layer =
            Layer::from_file(&args.config.as_ref().map_or(Ok(Vec::new()), std::fs::read)?, KEYS)?;
        layer.cover(Layer::from_pair("mode", "campaign", KEYS)?);
        layer.cover(Layer::from_pair("difficulty", difficulty, KEYS)?);
        print_row(&row, crew.parse()?, flyer, Arc::new(layer.rules()?), &args);
    }
    Ok(())
}

fn print_row(title: &str, crew: u32, flyer: Flyer, rules: Arc<Rules>, args: &Args) {
    let mut waves = vec![Count::default(); rules.campaign.waves().len()];
    let (mut minutes, mut last_waves) = (Vec::new(), Vec::new());
    for seed in args.first_seed..args.first_seed + args.games {
        let game = play(
            Game::new(rules.clone(), seed, &vec![("Pilot", Controller::Pilot); crew as usize]),
            flyer,
            &mut waves,
        );
        match game.world().round().outcome {
            Outcome::Won => minutes.push(game.world().tick().0 as f64 * TICK_SECONDS / 60.0),
            _ => last_waves.push(game.world().round().wave),
        }
    }
    minutes.sort_by(f64::total_cmp);
    last_waves.sort_unstable();
    let sum = |of: fn(&Count) -> u32| waves.iter().map(|wave| f64::from(of(wave))).sum::<f64>();
    let share = |part, whole: f64| format!("{:.0}%", 100.0 * part / whole.max(1.0));
    let length = minutes
        .last()
        .map(|most| format!("{:.1} ({:.1} to {most:.1})", minutes[minutes.len() / 2], minutes[0]));
    let loss =
        last_waves.last().map(|latest| format!("{} ({latest})", last_waves[last_waves.len() / 2]));
    let deaths = sum(|it| it.deaths);
    println!(
        "| {} | {} of {} | {} | {} | {:.1} | {} | {} | {} |",
        title.replace('-', " "),
        minutes.len(),
        args.games,
        length.unwrap_or_default(),
        loss.unwrap_or_default(),
        deaths / args.games as f64,
        share(sum(|it| it.catches), deaths),
        share(sum(|it| it.rescues), deaths),
        share(sum(|it| it.ticks_with_no_ship), sum(|it| it.ticks) * f64::from(crew)),
    );
    for (wave, count) in rules.campaign.waves().iter().zip(&waves).filter(|_| args.waves) {
        let each = |total: u32| f64::from(total) / f64::from((count.cleared + count.lost).max(1));
        println!(
            "  {:16} {:3.0} s, {:4.1} deaths, {:4.1} catches, {:4.1} damage, {} lost",
            wave.name,
            each(count.ticks) * TICK_SECONDS,
            each(count.deaths),
            each(count.catches),
            each(count.damage),
            count.lost,
        );
    }
}

fn play(mut game: Game, flyer: Flyer, waves: &mut [Count]) -> Game {
    let mut controls = Vec::new();
    for ship in game.world().ships().iter().map(|ship| ship.id).collect::<Vec<_>>() {
        match flyer {
            Flyer::Autopilot(skill) => game.engage_autopilot(ship, skill),
            Flyer::Holds(input) => controls.push((ship, input.into())),
        }
    }
    for _ in 0..LONGEST_TICKS {
        let wave = game.world().round().wave;
        game.step(&controls);
        let (world, count) = (game.world(), &mut waves[wave as usize - 1]);
        count.ticks += 1;
        count.ticks_with_no_ship += world.ships().iter().filter(|ship| !ship.alive).count() as u32;
        for event in world.events() {
            count.deaths += u32::from(matches!(event, Event::Death { .. }));
            count.catches += u32::from(matches!(event, Event::Death { cause: Cause::Pursuer, .. }));
            count.rescues += u32::from(matches!(event, Event::Rescue { .. }));
            if let Event::Impact { damage, .. } = *event {
                count.damage += u32::from(damage);
            }
        }
        count.cleared +=
            u32::from(world.round().wave > wave || world.round().outcome == Outcome::Won);
        count.lost += u32::from(world.round().outcome == Outcome::Lost);
        if world.round().outcome != Outcome::Open {
            break;
        }
    }
    game
}
