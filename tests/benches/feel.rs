//! How the game feels on each link: `cargo bench --bench feel`.

use ejecta_sim::ai::autopilot::Skill::{Ace, Novice, Regular};
use ejecta_tests::feel::Feel;
use ejecta_tests::link;

const SEEDS: std::ops::Range<u64> = 1_000..1_008;
const SECONDS: f64 = 600.0;
const LINKS: [(u32, u32, f64); 6] =
    [(0, 0, 0.0), (0, 10, 5.0), (50, 10, 5.0), (150, 10, 5.0), (300, 10, 5.0), (150, 10, 20.0)];

fn main() {
    println!(
        "seeds {SEEDS:?}, {SECONDS} s each: four pilots together, and one alone for the breaks\n"
    );
    println!(
        "| round trip | jitter | loss | lead | corrections in 1,000 ticks | unfair deaths | breaks taken back | other ships' jumps |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (delay, jitter, loss) in LINKS {
        let (mut four, mut lone) = (Feel::default(), Feel::default());
        for seed in SEEDS {
            four.measure(&[Ace, Regular, Novice, Novice], link(delay, jitter, loss), seed, SECONDS);
            lone.measure(
                &[[Ace, Regular, Novice][seed as usize % 3]],
                link(delay, jitter, loss),
                seed,
                SECONDS,
            );
        }
        println!(
            "| {delay} ms | {jitter} ms | {loss}% | {:.0} ms | {:.2} | {} | {} | {} in {} frames (worst {:.1}) |",
            four.lead_ticks as f64 / four.frames as f64 * 1_000.0 / 60.0,
            four.corrections as f64 * 1_000.0 / four.ticks as f64,
            share(four.unfair_deaths, four.deaths),
            share(lone.breaks_taken_back, lone.predicted_breaks),
            four.ship_jumps,
            four.ship_frames,
            four.worst_jerk,
        );
    }
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}% of {whole}", part as f64 * 100.0 / whole as f64)
}
