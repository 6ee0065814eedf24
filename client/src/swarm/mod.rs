//! `ejecta bot`: ships flown over the network by real clients, all on one thread and with no window.

mod bot;
mod controller;

use std::io::Write;
use std::rc::Rc;
use std::time::Duration;

use bot::Bot;
use ejecta_arena::program::{BotCommand, TimeoutArgs};
use ejecta_session::Impairment;
use ejecta_session::remote::{Destination, Join};
use ejecta_shared::protocol::{Fingerprint, RoomName};
use ejecta_shared::time::TICK;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_system::exit::{Failure, print};
use ejecta_system::runtime;
use ejecta_system::signals::stop_requested;
use tokio::time::MissedTickBehavior;

use crate::net::{KnownHosts, QuicConnector};

const MAX_BOTS: i64 = 4_096;
const MAX_SECONDS: f64 = 1e9;
/// More handshakes at once would starve the bots that are flying, and then time out.
const MAX_DIALLING: usize = 16;
/// So few can afford to look several times a tick, which keeps their inputs early.
const FEW_BOTS: u32 = 16;
const TURNS_PER_TICK_FOR_FEW: u32 = 4;
/// The sockets share the thread, and get it back after this many.
const BOTS_BETWEEN_YIELDS: usize = 32;

#[derive(Debug, clap::Args)]
pub struct BotArgs {
    /// The server's name, address or link
    #[arg(value_name = "HOST[:PORT]")]
    destination: Destination,
    /// Join this room, and open it if need be [default: the link's, or the main one]
    #[arg(long, value_name = "NAME")]
    room: Option<RoomName>,
    /// Deal the ships out over this many rooms: the main one, bots-2, bots-3 and so on
    #[arg(long, value_name = "N", conflicts_with = "room", value_parser = clap::value_parser!(u32).range(1..=MAX_BOTS))]
    rooms: Option<u32>,
    /// How many ships to fly
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MAX_BOTS))]
    count: u32,
    /// Leave after this long [default: stay until interrupted]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// The ships' name; the server numbers them
    #[arg(long)]
    name: Option<String>,
    /// The server's password
    #[arg(long, env = "EJECTA_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// Join only a server with this fingerprint, and trust it from now on
    #[arg(long)]
    fingerprint: Option<Fingerprint>,
    /// Let this program fly each ship, in place of the autopilot
    #[arg(long, value_name = "CMD")]
    exec: Option<BotCommand>,
    #[command(flatten)]
    timeout: TimeoutArgs,
    /// How well the autopilot flies
    #[arg(long, value_enum, default_value_t)]
    skill: Skill,
    /// Print a line of JSON for each bot at the end
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    impairment: Impairment,
}

impl BotArgs {
    fn room_of(&self, bot: u32) -> RoomName {
        match self.rooms.map(|rooms| bot % rooms) {
            None => self.room.as_ref().unwrap_or(&self.destination.room).clone(),
            Some(0) => RoomName::default(),
            Some(index) => format!("bots-{}", index + 1).parse().unwrap_or_default(),
        }
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, 0 or more")
}

pub fn run(args: BotArgs) -> Result<(), Failure> {
    let runtime =
        runtime().map_err(|error| Failure::of(format!("cannot start the network: {error}")))?;
    let bots = runtime
        .block_on(fly(&args))
        .map_err(|error| Failure::of(format!("cannot listen for signals: {error}")))?;
    runtime.shutdown_background();

    for summary in bots.iter().filter_map(Bot::summary) {
        if args.json {
            print(format_args!("{}\n", serde_json::to_string(&summary).map_err(Failure::of)?))?;
        } else {
            print(format_args!("{summary}\n"))?;
        }
    }
    let failures: Vec<&str> = bots.iter().filter_map(Bot::failure).collect();
    match failures[..] {
        [] => Ok(()),
        [first, ..] if bots.len() == 1 => Err(Failure::of(first)),
        [first, ..] => {
            Err(Failure::of(format!("{} of {} bots failed: {first}", failures.len(), bots.len())))
        }
    }
}

async fn fly(args: &BotArgs) -> std::io::Result<Vec<Bot>> {
    let name = args.name.clone().or_else(|| args.exec.as_ref().map(BotCommand::name));
    let join = Join {
        password: args.password.clone().unwrap_or_default(),
        fingerprint: args.fingerprint,
        impairment: args.impairment,
        ..Join::new(args.destination.address.clone(), name.as_deref().unwrap_or("Bot"))
    };
    let connector =
        Rc::new(QuicConnector::new(tokio::runtime::Handle::current(), KnownHosts::of_this_user()));
    let mut bots = Vec::new();
    tokio::select! {
        () = take_turns(args, &connector, &join, &mut bots) => {}
        () = stop_requested()? => {}
    }
    bots.iter_mut().for_each(Bot::leave);
    connector.say_goodbyes().await;
    Ok(bots)
}

/// Returns when every bot has finished.
async fn take_turns(
    args: &BotArgs,
    connector: &Rc<QuicConnector>,
    join: &Join,
    bots: &mut Vec<Bot>,
) {
    let turns_per_tick = if args.count < FEW_BOTS { TURNS_PER_TICK_FOR_FEW } else { 1 };
    let mut turns = tokio::time::interval(TICK / turns_per_tick);
    turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let count = args.count as usize;
    while bots.len() < count || bots.iter().any(Bot::is_flying) {
        turns.tick().await;
        let dialling = bots.iter().filter(|bot| bot.is_dialling()).count();
        // A server that has let nobody in is not worth waiting for sixteen at a time.
        let hopeless = !bots.is_empty() && bots.iter().all(|bot| bot.failure().is_some());
        let room = if hopeless { count } else { MAX_DIALLING.saturating_sub(dialling) };
        for number in (bots.len()..count).take(room) {
            let bot = number as u32;
            let join = Join { bot: Some(bot), room: args.room_of(bot), ..join.clone() };
            bots.push(Bot::new(connector.clone(), join, number as u64, args));
        }
        for (number, bot) in bots.iter_mut().enumerate() {
            if let Some(warning) = bot.update(args) {
                // With standard error closed, the exit status still tells.
                let _ = writeln!(std::io::stderr(), "{warning}");
            }
            if (number + 1).is_multiple_of(BOTS_BETWEEN_YIELDS) {
                tokio::task::yield_now().await;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        args: BotArgs,
    }

    fn rooms(line: &str) -> Option<[String; 4]> {
        let Command { args } = Command::try_parse_from(line.split(' ')).ok()?;
        Some([0, 1, 2, 3].map(|bot| args.room_of(bot).to_string()))
    }

    #[test]
    fn bots_go_to_the_room_named_or_are_dealt_out_from_the_main_one() {
        assert_eq!(rooms("bot host --rooms 3").unwrap(), ["main", "bots-2", "bots-3", "main"]);
        assert_eq!(rooms("bot http://host/?room=den").unwrap(), ["den"; 4]);
        assert_eq!(rooms("bot http://host/?room=den --room attic").unwrap(), ["attic"; 4]);
        assert_eq!(rooms("bot host --room den --rooms 2"), None);
        assert_eq!(rooms("bot host --rooms 0"), None);
    }
}
