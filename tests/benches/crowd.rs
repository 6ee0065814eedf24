//! A real server under real QUIC clients on loopback: `cargo bench --bench crowd [-- CLIENTS...]`.
//!
//! It reads CPU time and memory from `/proc`, so it needs Linux.

use std::error::Error;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ejecta_tests::processes::{Server, cpu_seconds, json_lines, kilobytes, metric_in};

type Outcome<T> = Result<T, Box<dyn Error>>;

const CLIENTS: [usize; 4] = [25, 64, 128, 256];
const SETTLE: Duration = Duration::from_secs(10);
const MEASURE: Duration = Duration::from_secs(20);

const CROWD: &str = "--mode sandbox --seed 1 --max-players 1024 --set arena.width=16000 --set arena.height=9000 \
    --set rocks.count=5000 --set rocks.refill=true --set pursuer.count=16 --set ship.lives=1000";
const EIGHT: &str = "--seed 1 --set rocks.count=40 --set rocks.refill=true --set ship.lives=1000";

fn main() -> Outcome<()> {
    let asked: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    if asked.is_empty() || asked == [8] {
        bytes()?;
    }
    println!(
        "| clients | ticks a second | under 4 ms | mean tick | server CPU | memory | fewest snapshots a second | bytes a second down | bots' CPU |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    if asked.is_empty() { &CLIENTS[..] } else { &asked }
        .iter()
        .try_for_each(|&clients| crowd(clients))
}

fn bytes() -> Outcome<()> {
    // Long enough for saucers and both pursuers to come.
    const SECONDS: f64 = 60.0;
    let server = Server::start(&EIGHT.split_whitespace().collect::<Vec<_>>());
    let output =
        server.bots(&["--json", "--count", "8", "--seconds", &SECONDS.to_string()]).output()?;
    let most = |field| {
        json_lines(&output.stdout).iter().filter_map(|bot| bot[field].as_f64()).fold(0.0, f64::max)
            / SECONDS
    };
    println!(
        "8 ships, 40 rocks, UDP payload of the busiest client: {:.0} bytes/s down, {:.0} up\n",
        most("bytes_down"),
        most("bytes_up")
    );
    Ok(())
}

fn crowd(clients: usize) -> Outcome<()> {
    let server = Server::start(&CROWD.split_whitespace().collect::<Vec<_>>());
    let stay = (SETTLE + MEASURE).as_secs_f64() + 2.0;
    let mut bots =
        server.bots(&["--json", "--count", &clients.to_string(), "--seconds", &stay.to_string()]);
    let bots = bots.stdout(Stdio::piped()).spawn()?;

    let sample = || -> Outcome<_> {
        Ok((
            Instant::now(),
            server.get("/metrics"),
            cpu_seconds(server.process.id())?,
            cpu_seconds(bots.id())?,
        ))
    };
    sleep(SETTLE);
    let before = sample()?;
    sleep(MEASURE);
    let after = sample()?;
    let megabytes = kilobytes(server.process.id(), "VmHWM")? / 1_000.0;
    let output = bots.wait_with_output()?;

    let seconds = (after.0 - before.0).as_secs_f64();
    let grown = |name| metric_in(&after.1, name) - metric_in(&before.1, name);
    let ticks = grown("ejecta_ticks_total");
    let reports = json_lines(&output.stdout);
    let rates =
        |field| reports.iter().filter_map(move |bot| Some(bot.get(field)?.as_f64()? / stay));
    println!(
        "| {}{} | {:.1} | {:.1}% | {:.2} ms | {:.0}% | {megabytes:.0} MB | {:.1} | {:.0} | {:.0}% |",
        metric_in(&after.1, "ejecta_players"),
        if output.status.success() { "" } else { " (some failed)" },
        ticks / seconds,
        grown("ejecta_tick_seconds_bucket{le=\"0.004\"}") / ticks * 100.0,
        grown("ejecta_tick_seconds_sum") / ticks * 1_000.0,
        (after.2 - before.2) / seconds * 100.0,
        rates("snapshots").fold(f64::INFINITY, f64::min),
        rates("bytes_down").sum::<f64>() / clients as f64,
        (after.3 - before.3) / seconds * 100.0,
    );
    Ok(())
}
