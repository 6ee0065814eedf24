//! How long saucers live among rocks, and how soon their ranging hits.

use ejecta_sim::benchmark_scenes;

use crate::record::Samples;
use crate::{Args, heading};

const SHOTS: [usize; 6] = [1, 2, 3, 4, 5, 8];

pub fn survival(args: &Args) {
    heading("rocks | leave whole | median life | legs a visit");
    for rocks in [30, 80] {
        let visits: Vec<_> =
            args.seeds(1_000).map(|seed| benchmark_scenes::visit(seed, rocks)).collect();
        let whole = visits.iter().filter(|visit| visit.left_whole).count();
        let mut lives = Samples(visits.iter().map(|visit| visit.seconds).collect());
        let legs = Samples(visits.iter().map(|visit| visit.legs.into()).collect()).mean();
        let median = lives.quantile(0.5);
        println!("| {rocks} | {whole} of {} | {median:.1} s | {legs:.1} |", visits.len());
    }
}

pub fn ranging(args: &Args) {
    let columns = SHOTS.map(|shots| format!("by shot {shots}")).join(" | ");
    heading(&format!("distance, drift | {columns}"));
    for (distance, drift) in [(250.0, 50.0), (250.0, 100.0), (450.0, 100.0), (450.0, 150.0)] {
        let fatal = |seed| {
            benchmark_scenes::fatal_shot(benchmark_scenes::ranging(seed, distance, drift), seed)
        };
        let shots: Vec<_> = args.seeds(1_000).map(fatal).collect();
        let shares = SHOTS.map(|most| {
            let hit = shots.iter().flatten().filter(|&&shot| shot <= most).count();
            format!("{:.0}%", 100.0 * hit as f64 / shots.len() as f64)
        });
        println!("| {distance}, {drift} | {} |", shares.join(" | "));
    }
}
