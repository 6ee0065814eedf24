//! What a client is told when there is too much to tell, or when it comes in the wrong order.

use std::collections::BTreeSet;

use ejecta_room::Output;
use ejecta_server::host::HostOptions;
use ejecta_shared::pilot::{Event, Id};
use ejecta_shared::protocol::{
    FrameReader, Header, Hello, Progress, ShortTick, Snapshot, Standing, ToClient,
};
use ejecta_shared::state::Tally;
use ejecta_shared::time::{TICK, Tick};
use ejecta_shared::transport::Packet;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_tests::{Moment, Table, link, rules};

use crate::{EMPTY, perfect_link};

fn placed(kind: &str, count: u32, pos: impl Fn(u32) -> [u32; 2], rest: &str) -> String {
    (0..count).map(|n| format!("\n[[place.{kind}]]\npos = {:?}\n{rest}", pos(n))).collect()
}

/// The deaths that happened in `seconds`, and those that the first player was shown.
fn deaths(table: &mut Table, seconds: f64) -> [Vec<Id>; 2] {
    let mut deaths = [Vec::new(), Vec::new()];
    table.watch(seconds, |table, moment| {
        let (list, events) = match moment {
            Moment::Tick => (0, table.host.world().events()),
            Moment::Frame(_) => (1, &table.players[0].scene.world.events[..]),
        };
        deaths[list].extend(events.iter().filter_map(|event| match event {
            Event::Death { ship, .. } => Some(*ship),
            _ => None,
        }));
    });
    deaths.iter_mut().for_each(|list| list.sort());
    deaths
}

#[test]
fn every_death_of_a_massacre_is_shown_once_even_on_a_lossy_link() {
    let ships =
        placed("ship", 45, |n| [800, 10 + 20 * n], "lives = 1\nhold = ['fire']\nheading = 0");
    let rocks = placed("rock", 45, |n| [200, 10 + 20 * n], "radius = 8\nvel = [200, 0]");
    for (seed, loss) in [(1, 0.0), (2, 40.0), (3, 40.0), (4, 40.0)] {
        let mut table =
            Table::new(rules(&format!("{EMPTY}\nlaser.range = 100{ships}{rocks}")), seed);
        table.join_with(Hello { spectate: true, ..Hello::default() }, link(50, 0, loss));
        let [happened, shown] = deaths(&mut table, 5.0);
        assert_eq!((happened.len(), &shown), (45, &happened), "seed {seed}");
    }
}

#[test]
fn a_pilots_last_death_is_shown_though_the_view_has_moved_on() {
    let arena = "arena = { width = 9000, height = 9000 }\nship.lives = 1\npursuer.max_speed = 900";
    let others = "[[place.ship]]\npos = [0, 0]\n[[place.pursuer]]\npos = [4500, 4000]";
    let mut table = Table::new(rules(&format!("{EMPTY}\n{arena}\n{others}")), 5);
    table.join("Ada", perfect_link());
    let [_, shown] = deaths(&mut table, 40.0);
    assert!(shown.contains(&table.players[0].ship_id()));
}

#[test]
fn a_full_radar_shows_what_is_nearest() {
    let ships = placed("ship", 200, |n| [if n == 0 { 9_000 } else { 40 * n }, 500], "");
    let mut table = Table::new(rules(&format!("{EMPTY}\narena.width = 30000{ships}")), 6);
    table.join_with(Hello { spectate: true, ..Hello::default() }, perfect_link());
    table.run(0.1);
    let mut shown = BTreeSet::new();
    for tick in 1..=60 {
        table.host.step_if_due(table.now + TICK * tick);
        while let Some(output) = table.host.poll_output() {
            let Output::Send(_, Packet::Stream(bytes)) = output else { continue };
            let mut reader = FrameReader::new(bytes.len());
            reader.push(&bytes);
            if let Ok(Some((tag, body))) = reader.next_frame()
                && let Ok(Some(ToClient::Radar(blips))) = ToClient::decode(tag, body)
            {
                shown.extend(blips.iter().map(|blip| blip.id));
            }
        }
    }
    let ships = table.host.world().ships();
    assert_eq!(shown, ships[..1].iter().chain(&ships[73..]).map(|ship| ship.id).collect());
}

#[test]
fn the_fastest_pursuer_is_shown_at_its_true_speed() {
    let pursuer = "pursuer = { max_speed = 5000, thrust = 1 }\n[[place.pursuer]]\npos = [9, 9]\nvel = [4900, 0]";
    let mut table = Table::new(rules(&format!("{EMPTY}\n{pursuer}")), 7);
    table.join_with(Hello { spectate: true, ..Hello::default() }, perfect_link());
    table.run(0.5);
    let truth = table.host.world().pursuers()[0].motion.vel;
    let shown = table.players[0].scene.world.pursuers[0].vel;
    assert!(truth.x > 4_800.0 && truth.distance(shown) < 1.0, "{truth} {shown}");
}

#[test]
fn a_pilots_score_never_runs_backwards_whichever_of_snapshot_and_standings_is_late() {
    let mut table = Table::new(rules(EMPTY), 8);
    table.join("Ada", perfect_link());
    table.run(0.5);
    let (ship, now) = (table.players[0].ship_id(), table.now);
    let session = &mut table.players[0].session;
    // The score is the tick that it was told at.
    let mut tell = |by_snapshot: bool, score: u32| {
        let (tick, mut bytes) = (Tick(score.into()), Vec::new());
        let packet = if by_snapshot {
            let header = Header { tick: ShortTick::of(tick), ..Header::default() };
            let progress = Some(Progress { score, ..Progress::default() });
            Snapshot { header, progress, ..Snapshot::default() }.encode(&mut bytes);
            Packet::Datagram(bytes.into())
        } else {
            let tally = Tally { score, ..Tally::default() };
            ToClient::AsOf(tick).encode(&mut bytes);
            ToClient::Standings(vec![Standing { ship, tally, ping_ms: None }]).encode(&mut bytes);
            Packet::Stream(bytes.into())
        };
        session.handle(now, &packet).unwrap();
        session.standing().unwrap().tally.score
    };
    let shown =
        [tell(true, 64), tell(false, 60), tell(false, 120), tell(true, 112), tell(true, 128)];
    assert_eq!(shown, [64, 64, 120, 120, 128]);
}

#[test]
fn spectators_are_listed_as_they_come_and_go_and_a_crowd_of_them_is_cut_short() {
    let options = HostOptions { max_players: 40, ..HostOptions::default() };
    let mut table = Table::with_options(rules(EMPTY), 9, options);
    let watch = |table: &mut Table, name: String, key: u8| {
        let hello = Hello { name, spectate: true, key: [key; 16], ..Hello::default() };
        table.join_with(hello, perfect_link());
    };
    watch(&mut table, "Bo".into(), 100);
    table.run(0.5);
    table.join("Ada", perfect_link());
    table.run(0.1);
    assert_eq!(*table.players[1].scene.spectators, ["Bo"]);
    table.leave(0);
    table.run(0.3);
    assert!(table.players[0].scene.spectators.is_empty());
    (0..33).for_each(|n| watch(&mut table, format!("Fan {n}"), n));
    table.run(0.4);
    assert_eq!(table.players[0].scene.spectators.len(), 32);
}

#[test]
fn a_waves_progress_rises_to_a_hundred_though_rocks_split_and_then_starts_again() {
    let mut table = Table::new(rules("rocks.count = 3\nship.lives = 99"), 10);
    table.join_autopilot(Skill::Ace, perfect_link());
    table.join_autopilot(Skill::Ace, perfect_link());
    table.run(0.3);
    let mut shown = Vec::new();
    while table.host.world().round().wave == 1 {
        shown.push(table.players[0].scene.round.cleared.unwrap());
        table.run(0.1);
    }
    shown.dedup();
    assert!(shown.is_sorted() && shown.len() > 5 && shown.ends_with(&[1.0]), "{shown:?}");
    table.run(0.3);
    assert!(table.players[0].scene.round.cleared.is_some_and(|share| share < 0.3));
}

#[test]
fn no_progress_is_shown_where_the_field_refills_or_there_is_no_goal() {
    for config in ["rocks.refill = true", "mode = 'sandbox'\nrocks.count = 5", "rocks.count = 0"] {
        let mut table = Table::new(rules(config), 11);
        table.join("Ada", perfect_link());
        table.run(0.6);
        assert_eq!(table.players[0].scene.round.cleared, None, "{config}");
    }
}
