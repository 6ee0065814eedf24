//! The benchmarks of the pursuer and the saucers: `cargo bench --bench ai -- NAME`.

mod chases;
mod crowd;
mod evaders;
mod evasion;
mod pack;
mod picture;
mod record;
mod referee;
mod saucers;

use std::ops::Range;

use clap::{Parser, ValueEnum};

/// The planner was tuned on seeds below this one.
const FIRST_SEED: u64 = 1_000_000;

#[derive(Parser)]
struct Args {
    /// All of them, if none is named
    names: Vec<Name>,
    /// The trials for each row, instead of the benchmark's own number
    #[arg(long)]
    trials: Option<u64>,
    #[arg(long, default_value_t = FIRST_SEED)]
    first_seed: u64,
    /// Prints an SVG of a tree, or of `pack`, in the chase of the first seed, and measures nothing
    #[arg(long)]
    draw: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Name {
    /// The three planners among 30 and 80 rocks
    Chase,
    /// The cost of a ship that thrusts all the time
    Thrust,
    /// Capture times at each difficulty's speed
    Speeds,
    /// A parked ship in an empty arena
    Parked,
    /// A wall that can be passed only over a seam
    Wall,
    /// Rocks that collide, and so spoil the forecast
    Collisions,
    /// `reach` against `drift`, after the autopilot
    Evasion,
    /// Three pursuers as a pack and each for itself, after ships that dodge
    Pack,
    /// Many pursuers among 256 ships and 5,000 rocks
    Crowd,
    /// Saucers that cross a field with no pilot in it
    Saucers,
    /// Which ranging shot hits a drifting ship
    Ranging,
}

impl Args {
    fn seeds(&self, trials: u64) -> Range<u64> {
        self.first_seed..self.first_seed + self.trials.unwrap_or(trials)
    }
}

fn main() {
    let args = Args::parse();
    if args.draw {
        let draw = if args.names.contains(&Name::Pack) { picture::pack } else { picture::tree };
        return draw(args.first_seed);
    }
    let names = if args.names.is_empty() { Name::value_variants() } else { &args.names };
    for name in names {
        match name {
            Name::Chase => chases::planners(&args),
            Name::Thrust => chases::thrusting_ship(&args),
            Name::Speeds => chases::speeds(&args),
            Name::Parked => chases::parked_ship(&args),
            Name::Wall => chases::walls(&args),
            Name::Collisions => chases::colliding_rocks(&args),
            Name::Evasion => evasion::predictions(&args),
            Name::Pack => pack::against_each_for_itself(&args),
            Name::Crowd => crowd::cost(&args),
            Name::Saucers => saucers::survival(&args),
            Name::Ranging => saucers::ranging(&args),
        }
        println!();
    }
}

/// Starts a Markdown table. `columns` are parted by bars.
fn heading(columns: &str) {
    println!("| {columns} |\n{}|", "|---".repeat(columns.split('|').count()));
}

/// A dash stands for a figure that does not exist, such as the time to a capture that never came.
fn figure(value: f64, decimals: usize, unit: &str) -> String {
    if value.is_finite() { format!("{value:.decimals$}{unit}") } else { "-".to_owned() }
}
