//! The benchmarks of the pursuer and the saucers: `cargo bench -p ejecta-server --bench minds -- NAME`.

mod chases;
mod record;
mod referee;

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
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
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
    Tune,
}

impl Args {
    fn seeds(&self, trials: u64) -> Range<u64> {
        self.first_seed..self.first_seed + self.trials.unwrap_or(trials)
    }
}

fn main() {
    let args = Args::parse();
    let names = if args.names.is_empty() { Name::value_variants() } else { &args.names };
    for name in names {
        match name {
            Name::Chase => chases::planners(&args),
            Name::Thrust => chases::thrusting_ship(&args),
            Name::Speeds => chases::speeds(&args),
            Name::Parked => chases::parked_ship(&args),
            Name::Wall => chases::walls(&args),
            Name::Collisions => chases::colliding_rocks(&args),
            Name::Tune => chases::tune(&args),
        }
        println!();
    }
}
