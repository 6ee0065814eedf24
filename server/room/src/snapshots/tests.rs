//! What the indexes find, against a scan of everything.

use std::collections::BTreeMap;

use ejecta_config::RulesArgs;
use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::pilot::{Event, EventKind};
use ejecta_shared::protocol::{AckLog, Capabilities, FrameReader, NetEvent, ToClient};
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::VIEW;
use ejecta_shared::state::Tally;
use ejecta_shared::time::{TICK, ticks};
use ejecta_shared::trajectory::Trajectory;
use ejecta_shared::transport::Packet;

use super::*;
use crate::changes::Changes;
use crate::interest::{LINGER, SURVEY_TICKS};
use crate::{Newcomer, Output, PilotId, RoomOptions};

const WIDE: &str = "arena.width=7000 arena.height=4000 rocks.count=300 rocks.refill=true \
    rocks.collisions=bounce saucer.count=12 pursuer.count=8 pursuer.planner=straight";

/// Pilots who press keys at random, on links with no delay.
struct Crowd {
    room: Room,
    now: Duration,
    rng: Rng,
    /// Snapshots that are lost, as a share.
    loss: f64,
    streams: Vec<(ClientId, ToClient)>,
}

impl Crowd {
    fn new(settings: &str, pilots: u64, loss: f64) -> Crowd {
        let settings = settings.split_whitespace().chain(["mode=sandbox", "ship.lives=99"]);
        let settings: Vec<_> = settings.filter_map(|it| it.split_once('=')).collect();
        let rules = RulesArgs::default().load_over(&settings).unwrap().rules;
        let mut room = Room::new(rules.into(), 3, RoomOptions::default());
        for number in 0..pilots {
            let (name, capabilities) = (format!("P{number}"), Capabilities::of_this_release());
            let newcomer =
                Newcomer { pilot: PilotId(number), name, capabilities, ..Newcomer::default() };
            room.join(Duration::ZERO, ClientId(number), newcomer);
        }
        Crowd { room, now: Duration::ZERO, rng: Rng::new(5, 0), loss, streams: Vec::new() }
    }

    /// Returns the snapshots that arrived, each with the tick of the one before.
    fn step(&mut self) -> Vec<(ClientId, Snapshot, Tick)> {
        let (tick, rng) = (self.room.world().tick(), &mut self.rng);
        for member in self.room.members.values_mut() {
            let [thrust, turn] = [0.0..1.0, -1.0..1.0].map(|range| Axis::new(rng.between(range)));
            let (fire, hyperspace) = (rng.chance(0.2), rng.chance(0.005));
            let controls = Controls { thrust, turn, fire, hyperspace, ..Controls::NONE };
            member.inputs.receive(tick, tick + 1, &[controls]);
            member.heard_at = self.now;
        }
        self.now += TICK;
        assert!(self.room.step_if_due(self.now));
        let mut snapshots = Vec::new();
        while let Some(Output::Send(id, packet)) = self.room.poll_output() {
            match packet {
                Packet::Datagram(_) if self.rng.chance(self.loss) => {}
                Packet::Datagram(bytes) => {
                    assert!(bytes.len() <= MAX_SNAPSHOT_BYTES);
                    let acks: &mut AckLog = &mut self.room.member_mut(id).unwrap().acks;
                    let before = acks.newest().unwrap_or_default();
                    acks.insert(tick + 1);
                    snapshots.push((id, Snapshot::decode(&bytes).unwrap().unwrap(), before));
                }
                Packet::Stream(bytes) => {
                    let mut reader = FrameReader::new(usize::MAX);
                    reader.push(&bytes);
                    while let Some((tag, body)) = reader.next_frame().unwrap() {
                        self.streams.push((id, ToClient::decode(tag, body).unwrap().unwrap()));
                    }
                }
            }
        }
        snapshots
    }

    fn view_of(&self, id: ClientId) -> (Interest, Option<Id>) {
        let member = &self.room.members[&id];
        (Interest::of(self.room.world(), member.viewer()).0, member.ship)
    }
}

fn lines(world: &World) -> BTreeMap<Id, Trajectory> {
    let rocks = world.field().rocks().iter().map(|it| (it.id, it.trajectory));
    let saucers = world.saucers().iter().map(|it| (it.id, it.trajectory));
    rocks.chain(saucers).chain(world.missiles().iter().map(|it| (it.id, it.trajectory))).collect()
}

#[test]
fn a_snapshot_has_the_nearest_ships_and_the_pursuers_in_view() {
    let (mut cut_short, mut pursuers_seen) = (0, 0);
    for (settings, pilots) in [(WIDE, 40), ("rocks.count=0 arena.width=2600", 100)] {
        let mut crowd = Crowd::new(settings, pilots, 0.0);
        for _ in 0..40 {
            for (id, snapshot, _) in crowd.step() {
                let (world, (interest, own)) = (crowd.room.world(), crowd.view_of(id));
                let ships = world.ships().iter().filter(|it| it.alive && Some(it.id) != own);
                let ships = ships.filter(|it| interest.sees(it.flight.pos));
                let (sent, left): (Vec<_>, Vec<_>) =
                    ships.partition(|it| snapshot.ships.iter().any(|sent| sent.0 == it.id));
                assert_eq!(sent.len(), snapshot.ships.len());
                let away = |pos| interest.distance_squared(pos);
                let farthest = sent.iter().map(|it| away(it.flight.pos)).fold(0.0, f64::max);
                assert!(left.iter().all(|it| away(it.flight.pos) >= farthest));
                assert!(left.is_empty() || sent.len() == SHIPS_BYTES / 7);
                cut_short += left.len();

                let Some(listed) = snapshot.pursuers else { continue };
                let seen = world.pursuers().iter().filter(|it| interest.sees(it.motion.pos));
                assert!(seen.map(|it| it.id).eq(listed.iter().map(|it| it.0)));
                pursuers_seen += listed.len();
            }
        }
    }
    assert!(cut_short > 100 && pursuers_seen > 20, "{cut_short} {pursuers_seen}");
}

#[test]
fn a_snapshot_has_the_unacknowledged_events_that_its_pilot_can_see() {
    let mut crowd = Crowd::new(WIDE, 24, 0.3);
    let (mut log, mut heard, mut late) = (Vec::new(), 0, 0);
    for _ in 0..ticks(5.0) {
        let snapshots = crowd.step();
        let (world, now) = (crowd.room.world(), crowd.room.world().tick());
        let place = |event: &Event| match event.kind() {
            EventKind::Laser { from, .. } | EventKind::Jump { from, .. } => Some(from),
            EventKind::Break { pos, .. } | EventKind::Shot { pos, .. } => Some(pos),
            EventKind::Downed { pos, .. } | EventKind::Death { pos, .. } => Some(pos),
            EventKind::Spawn { ship, .. } => world.ship(ship).map(|it| it.flight.pos),
            EventKind::Smash { pursuer, .. } => {
                world.pursuers().iter().find(|it| it.id == pursuer).map(|it| it.motion.pos)
            }
            _ => None,
        };
        log.extend(world.events().iter().map(|event| (now, event.clone(), place(event))));
        for (id, snapshot, acked) in snapshots {
            let (interest, own) = crowd.view_of(id);
            let (mut expected, mut own_deaths, mut deaths) = (Vec::new(), Vec::new(), Vec::new());
            for (tick, event, pos) in &log[log.partition_point(|it| it.0 <= acked)..] {
                let (age, wire) = ((now - *tick) as u8, NetEvent::of(event).unwrap());
                let list = match *event {
                    Event::Death { ship, .. } if Some(ship) == own => &mut own_deaths,
                    Event::Score { ship, .. } if Some(ship) == own => &mut expected,
                    Event::Laser { ship, .. } | Event::Jump { ship, .. } if Some(ship) == own => {
                        continue;
                    }
                    _ if !pos.is_some_and(|pos| interest.sees(pos)) => continue,
                    Event::Death { .. } => &mut deaths,
                    _ => &mut expected,
                };
                list.push((age, wire));
            }
            deaths.extend(own_deaths);
            let is_fresh = |it: &&(u8, NetEvent)| it.0 <= NetEvent::MAX_AGE;
            let fresh = expected.iter().chain(&deaths).filter(is_fresh);
            let fresh: Vec<_> = fresh.map(|&(age, event)| event.with_age(age)).collect();
            assert_eq!(snapshot.events, fresh);
            assert!(snapshot.late_events.iter().eq(deaths.iter().rev().filter(|it| !is_fresh(it))));
            (heard, late) = (heard + fresh.len(), late + snapshot.late_events.len());
        }
    }
    assert!(heard > 500 && late > 0, "{heard} {late}");
}

#[test]
fn a_client_holds_all_that_is_on_its_screen_and_forgets_what_has_ended() {
    let mut crowd = Crowd::new(WIDE, 12, 0.2);
    let mut clients = BTreeMap::<ClientId, BTreeMap<Id, Trajectory>>::new();
    let (mut last_seen, mut checked) = (BTreeMap::new(), 0);
    for step in 0..ticks(5.0) {
        if step == ticks(3.0) {
            crowd.room.restart();
        }
        let snapshots = crowd.step();
        let world = crowd.room.world();
        let (now, torus, truth) = (world.tick(), world.torus(), lines(world));
        last_seen.extend(truth.keys().map(|&id| (id, now)));
        for (id, it, _) in snapshots {
            let held = clients.entry(id).or_default();
            it.gone.iter().for_each(|(id, ())| _ = held.remove(id));
            held.extend(
                it.rocks.iter().map(|(id, it)| (*id, it.rock(*id, now).unwrap().trajectory)),
            );
            held.extend(it.saucers.iter().map(|(id, it)| (*id, it.saucer(*id, now).trajectory)));
            held.extend(it.missiles.iter().map(|(id, it)| (*id, it.missile(*id, now).trajectory)));
            // A full snapshot leaves things out, and a far change that was lost waits for news of that.
            if it.rocks.len() > 20 {
                continue;
            }
            let focus = crowd.view_of(id).0.focus;
            let on_screen = |(_, line): &(&Id, &Trajectory)| {
                torus.offset(focus, line.at(torus, now)).abs().cmple(VIEW / 2.0).all()
            };
            let near = |it: &(&Id, &Trajectory)| torus.is_within(focus, it.1.at(torus, now), 450.0);
            assert!(held.iter().filter(near).eq(truth.iter().filter(near)), "{now:?}");
            for (id, line) in truth.iter().filter(on_screen) {
                assert!(held.get(id) == Some(line) || line.start + 12 > now || it.rocks.len() > 8);
                checked += 1;
            }
            assert!(held.keys().all(|id| last_seen[id] + SURVEY_TICKS >= now));
            assert!(held.len() < truth.len() / 2);
        }
    }
    assert!(checked > 5_000, "{checked}");
}

#[test]
fn a_search_finds_every_trajectory_that_matters_and_every_change() {
    let (mut crowd, mut changes) = (Crowd::new(WIDE, 8, 0.0), Changes::default());
    let (mut history, mut changed) = (vec![BTreeMap::new(); 2], 0);
    for _ in 0..ticks(2.0) {
        crowd.step();
        let world = crowd.room.world();
        changes.gather(world);
        history.push(lines(world));
        let [.., first, second, third] = &history[..] else { unreachable!() };
        let mut differing: Vec<_> = first.keys().chain(second.keys()).chain(third.keys()).collect();
        differing.retain(|id| first.get(id) != second.get(id) || second.get(id) != third.get(id));
        differing.sort();
        differing.dedup();
        changed += differing.len();
        assert!(changes.recent.things.iter().map(|it| &it.id).eq(differing));
        assert!(changes.present.things.iter().map(|it| (&it.id, &it.line)).eq(third));

        for id in crowd.room.members.keys() {
            let interest = crowd.view_of(*id).0;
            for chart in [&mut changes.present, &mut changes.recent] {
                let mut scanned = chart.things.clone();
                scanned.retain(|it| {
                    interest.remoteness(it, it.line.at(world.torus(), world.tick())) <= LINGER
                });
                let found = chart.search(world, &interest).map(|(it, _)| it.id);
                assert!(found.eq(scanned.iter().map(|it| it.id)));
            }
        }
    }
    assert!(changed > 700, "{changed}");
}

#[test]
fn the_radars_nearest_are_the_nearest_however_they_are_spread() {
    let (torus, mut rng) = (Torus::new(16_000.0, 3_000.0), Rng::new(1, 0));
    for (count, spread, most) in [(500, 1.0, 64), (500, 0.02, 128), (65, 1.0, 64), (9, 1.0, 64)] {
        let places: Vec<Vec2> = (0..count).map(|_| rng.place(torus) * spread).collect();
        let mut index = SpatialIndex::default();
        index.fill(torus, places.iter().copied());
        for centre in (0..20).map(|_| rng.place(torus)) {
            let away = |at: &usize| torus.distance(centre, places[*at]).to_bits();
            let (mut found, mut all) =
                (index.nearest(torus, centre, most), Vec::from_iter(0..count));
            found.sort_by_key(away);
            all.sort_by_key(away);
            assert_eq!(found, all[..most.min(count)]);
        }
    }
}

#[test]
fn in_a_crowd_every_standing_is_told_within_a_second_and_a_half() {
    let mut crowd = Crowd::new("arena.width=30000 arena.height=30000 rocks.count=0", 150, 0.0);
    let mut told = BTreeMap::<(ClientId, Id), Tally>::new();
    let mut history = Vec::new();
    for _ in 0..ticks(3.5) {
        crowd.step();
        history.push(Vec::from_iter(crowd.room.world().ships().iter().map(|it| it.tally.shots)));
        for (client, message) in crowd.streams.drain(..).filter(|it| it.0 < ClientId(2)) {
            let ToClient::Standings(standings) = message else { continue };
            told.extend(standings.iter().map(|it| ((client, it.ship), it.tally)));
        }
        let Some(then) = history.iter().rev().nth(ticks(1.5) as usize) else { continue };
        for (ship, &shots) in crowd.room.world().ships().iter().zip(then) {
            assert!([0, 1].iter().all(|&id| told[&(ClientId(id), ship.id)].shots >= shots));
        }
    }
    assert!(told.values().all(|tally| tally.shots > 2));
}

#[test]
fn a_small_room_asks_for_fewer_packets_only_while_its_server_is_crowded() {
    let mut crowd = Crowd::new("rocks.count=0", 2, 0.0);
    let asks = [SERVER_CROWD, SERVER_CROWD + 1, 2].map(|clients| {
        crowd.room.set_server_clients(clients);
        crowd.step()[0].1.header.crowded
    });
    assert_eq!(asks, [false, true, false]);
}
