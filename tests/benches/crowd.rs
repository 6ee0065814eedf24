//! A real server under real QUIC clients on loopback:
//! `cargo bench --bench crowd [-- [CLIENTS | rooms | idle | bytes]... [--once]]`.
//!
//! Each figure is the median of five runs, with their range. It reads `/proc`, so it needs Linux.

use std::error::Error;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ejecta_tests::processes::{Server, cpu_seconds, json_lines, kilobytes, metric_in};
use ejecta_tests::spread;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROWS: [&str; 7] = ["bytes", "idle", "25", "128", "256", "512", "rooms"];
const RUNS: usize = 5;
const SETTLE: Duration = Duration::from_secs(10);
const MEASURE: Duration = Duration::from_secs(20);

const ARENA: &str = "--mode sandbox --seed 1 --max-players 1024 --set arena.width=16000 --set arena.height=9000 \
    --set rocks.count=5000 --set rocks.refill=true --set pursuer.count=16 --set ship.lives=1000";
/// Each plays the default game.
const ROOMS: &str = "--seed 1 --max-players 1024 --max-rooms 64";
const EIGHT: &str = "--seed 1 --set rocks.count=40 --set rocks.refill=true --set ship.lives=1000";

/// With the decimal places of each.
const COLUMNS: [(&str, usize); 8] = [
    ("clients", 0),
    ("fewest ticks a second", 1),
    ("mean tick, ms", 2),
    ("server CPU, %", 0),
    ("memory, MB", 0),
    ("fewest snapshots a second", 1),
    ("bytes a second down", 0),
    ("bots' CPU, %", 0),
];

fn main() -> Outcome<()> {
    let runs = if std::env::args().any(|word| word == "--once") { 1 } else { RUNS };
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("| | {} |\n|{}", COLUMNS.map(|it| it.0).join(" | "), "---|".repeat(COLUMNS.len() + 1));
    for row in if asked.is_empty() { ROWS.map(String::from).into() } else { asked } {
        match &*row {
            "bytes" => bytes()?,
            "idle" => idle(runs)?,
            "rooms" => print_row("64 rooms", runs, ROOMS, "--count 512 --rooms 64")?,
            clients => print_row("one arena", runs, ARENA, &format!("--count {clients}"))?,
        }
    }
    Ok(())
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn bytes() -> Outcome<()> {
    // Long enough for saucers and both pursuers to come.
    const SECONDS: f64 = 60.0;
    let server = Server::start(&words(EIGHT));
    let bots = format!("--json --count 8 --delay 50 --seconds {SECONDS}");
    let output = server.bots(&words(&bots)).output()?;
    let most = |field| {
        json_lines(&output.stdout).iter().filter_map(|bot| bot[field].as_f64()).fold(0.0, f64::max)
            / SECONDS
    };
    println!(
        "8 ships, 40 rocks, 50 ms, UDP payload of the busiest client: {:.0} bytes/s down, {:.0} up",
        most("bytes_down"),
        most("bytes_up")
    );
    Ok(())
}

/// A server that nobody has joined, beside one whose seven other rooms have just emptied.
fn idle(runs: usize) -> Outcome<()> {
    let run = || -> Outcome<Vec<f64>> {
        let servers = [Server::start(&[]), Server::start(&[])];
        servers[1].bots(&words("--count 8 --rooms 8 --seconds 4")).output()?;
        sleep(SETTLE / 2);
        let used =
            || servers.iter().map(|it| cpu_seconds(it.process.id())).collect::<Outcome<Vec<_>>>();
        let before = used()?;
        sleep(MEASURE);
        let share = |(after, before): (f64, f64)| (after - before) / MEASURE.as_secs_f64() * 100.0;
        let shares = used()?.into_iter().zip(before).map(share).collect();
        assert_eq!(servers[1].metric("ejecta_rooms"), 8.0);
        Ok(shares)
    };
    let runs = (0..runs).map(|_| run()).collect::<Outcome<Vec<_>>>()?;
    let [alone, emptied] = [0, 1].map(|side| spread(runs.iter().map(|run| run[side]), 3));
    println!("% of a core: idle {alone}; with seven empty rooms {emptied}");
    Ok(())
}

fn print_row(title: &str, runs: usize, server: &str, bots: &str) -> Outcome<()> {
    let runs = (0..runs).map(|_| crowd(server, bots)).collect::<Outcome<Vec<_>>>()?;
    let column = |(index, (_, places))| spread(runs.iter().map(|run| run[index]), places);
    let figures: Vec<_> = COLUMNS.into_iter().enumerate().map(column).collect();
    println!("| {title} | {} |", figures.join(" | "));
    Ok(())
}

fn crowd(server: &str, bots: &str) -> Outcome<[f64; COLUMNS.len()]> {
    let server = Server::start(&words(server));
    let stay = (SETTLE + MEASURE).as_secs_f64() + 2.0;
    let mut bots = server.bots(&words(&format!("--json --seconds {stay} {bots}")));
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
    let reports = json_lines(&bots.wait_with_output()?.stdout);

    let seconds = (after.0 - before.0).as_secs_f64();
    let occupied = after
        .1
        .lines()
        .filter_map(|line| line.strip_prefix("ejecta_room_players")?.split_once(' '));
    let rooms: Vec<_> = occupied.filter(|&(_, players)| players != "0").map(|it| it.0).collect();
    let grown = |name: &'static str| {
        let names = rooms.iter().map(move |room| format!("ejecta_room_{name}{room}"));
        names.map(|name| metric_in(&after.1, &name) - metric_in(&before.1, &name))
    };
    let rates = |field| reports.iter().map(move |bot| bot[field].as_f64().unwrap_or(0.0) / stay);
    Ok([
        metric_in(&after.1, "ejecta_server_players"),
        grown("ticks_total").fold(f64::INFINITY, f64::min) / seconds,
        grown("busy_seconds_total").sum::<f64>() / grown("ticks_total").sum::<f64>() * 1_000.0,
        (after.2 - before.2) / seconds * 100.0,
        megabytes,
        rates("snapshots").fold(f64::INFINITY, f64::min),
        rates("bytes_down").sum::<f64>() / reports.len() as f64,
        (after.3 - before.3) / seconds * 100.0,
    ])
}
