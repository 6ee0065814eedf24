//! Builds one client's snapshot, within one datagram.

use std::time::Duration;

use ejecta_shared::protocol::{
    Header, MAX_SNAPSHOT_BYTES, Origin, OtherShip, OwnShip, Packed, Progress, ShortTick, Snapshot,
    SnapshotWriter, TICKS_PER_SNAPSHOT, WireGear, WireLunge, WirePursuer, WireVelocity,
    entry_bytes, id_bytes,
};
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_sim::world::World;

use crate::budget::keep_what_fits;
use crate::event_buffer::{EventBuffer, Hearer};
use crate::interest::Interest;
use crate::member::Member;
use crate::replication::Replicator;
use crate::roster::Roster;
use crate::spatial::SpatialIndex;
use crate::{ClientId, Room};

/// The most bytes for ships and for pursuers, which are sent afresh. Deaths, other events and then
/// trajectories share the rest.
const SHIPS_BYTES: usize = 420;
const PURSUERS_BYTES: usize = 220;

const LEAST_TRAJECTORY_BYTES: usize = 150;
/// With more clients than this in the room, or in all the server's, each sends half as many packets.
const CROWD: usize = 48;
const SERVER_CROWD: usize = 128;
const SNAPSHOTS_PER_PROGRESS: u64 = 4;
/// With no pursuer this near, their list goes in only one snapshot of three.
const PURSUER_CLOSE: f64 = 250.0;
const SNAPSHOTS_PER_FAR_PURSUERS: u64 = 3;
/// The course that is sent beyond the client's lead, to last through a gap between lists.
const SPARE_COURSE_TICKS: u32 = 8;

#[derive(Debug, Default)]
pub(crate) struct SnapshotBuilder {
    crowded: bool,
    server_is_crowded: bool,
    ships: Vec<(Id, OtherShip, Option<WireGear>)>,
    ship_index: SpatialIndex,
    pursuer_index: SpatialIndex,
    in_view: Vec<u32>,
    replicator: Replicator,
    snapshot: SnapshotWriter,
}

/// Half of the clients are served on even ticks and half on odd, which levels the work.
pub(crate) fn is_served_at(client: ClientId, tick: Tick) -> bool {
    (tick.0 + client.0).is_multiple_of(TICKS_PER_SNAPSHOT.into())
}

impl Room {
    /// How many there are in all rooms, whose packets share one thread.
    pub fn set_server_clients(&mut self, clients: usize) {
        self.snapshots.server_is_crowded = clients > SERVER_CROWD;
    }

    pub(crate) fn send_snapshots(&mut self, now: Duration) {
        let world = self.game.world();
        self.snapshots.begin_tick(world, &self.roster, self.members.len());
        self.event_buffer.begin_tick(world);
        for (&id, member) in &mut self.members {
            if is_served_at(id, world.tick()) {
                let snapshot = self.snapshots.build(now, world, &mut self.event_buffer, member);
                self.outbox.send_snapshot(id, snapshot);
            }
        }
    }
}

impl SnapshotBuilder {
    /// Does once what is the same for every client.
    fn begin_tick(&mut self, world: &World, roster: &Roster, clients: usize) {
        self.crowded = clients > CROWD || self.server_is_crowded;
        self.replicator.begin_tick(world);
        self.ships.clear();
        let living = world
            .ships()
            .iter()
            .zip(roster.entries())
            .filter(|(ship, _)| ship.alive || ship.gear.pod_since.is_some());
        self.ships.extend(living.map(|(ship, entry)| {
            let seen = OtherShip {
                pos: ship.flight.pos,
                heading: ship.flight.heading.radians(),
                thrust: ship.controls.thrust.hundredths().signum(),
                shielded: ship.flight.shield > 0,
                invincible: ship.invincible,
                warps: entry.warps,
            };
            (ship.id, seen, WireGear::new(&ship.gear, world.tick()))
        }));
        self.ship_index.fill(world.torus(), self.ships.iter().map(|(_, ship, _)| ship.pos));
        self.pursuer_index.fill(world.torus(), world.pursuers().iter().map(|it| it.motion.pos));
    }

    fn build(
        &mut self,
        now: Duration,
        world: &World,
        events: &mut EventBuffer,
        member: &mut Member,
    ) -> &SnapshotWriter {
        let (tick, number) = (world.tick(), world.tick().0 / u64::from(TICKS_PER_SNAPSHOT));
        let (interest, following) = Interest::of(world, member.viewer());
        member.focus = interest.focus;
        let own = member.ship.and_then(|id| world.ship(id));
        let origin = Origin::near(interest.focus);
        let snapshot = &mut self.snapshot;
        snapshot.clear();
        snapshot.header = Header {
            tick: ShortTick::of(tick),
            origin,
            crowded: self.crowded,
            echo: member.take_echo(now),
        };
        member.baseline.is_near = member.is_near();
        let is_thin = member.is_near() && !number.is_multiple_of(2);
        // Its client predicts a ship that only flies on, to the bit.
        snapshot.own = own.filter(|ship| !(is_thin && ship.is_prey())).map(|ship| OwnShip {
            flight: ship.flight,
            alive: ship.alive,
            jump_to: ship.jump_to,
        });
        snapshot.following = following;
        let acked = member.acks.newest();
        snapshot.progress = (number.is_multiple_of(SNAPSHOTS_PER_PROGRESS) || acked.is_none())
            .then(|| Progress {
                rocks_left: world.rocks_left(),
                score: own.map_or(0, |ship| ship.tally.score),
                lives: own.map_or(0, |ship| ship.tally.lives),
            });

        let pursuers_due = number.is_multiple_of(SNAPSHOTS_PER_FAR_PURSUERS);
        let spare = self.add_ships(world, &interest, member.ship);
        // Where players turn into pursuers, so do their bytes.
        let lent = if world.round().contest.is_some() { spare } else { 0 };
        let (lead_ticks, most) = (member.lead_ticks, PURSUERS_BYTES + lent);
        let mut room = MAX_SNAPSHOT_BYTES - Snapshot::FIXED_BYTES - SHIPS_BYTES - PURSUERS_BYTES
            + (spare - lent)
            + self.add_pursuers(world, &interest, lead_ticks, (pursuers_due, is_thin), most);

        let hearer =
            Hearer { interest: &interest, ship: member.ship, acked, joined_at: member.joined_at };
        events.fill(tick, &hearer, &mut room, &mut self.snapshot);
        // Only trajectories can wait, and even they must get through.
        let unwanted =
            member.snapshot_bytes.map_or(0, |most| MAX_SNAPSHOT_BYTES.saturating_sub(most));
        room = room.saturating_sub(unwanted).max(room.min(LEAST_TRAJECTORY_BYTES));

        self.replicator.fill(
            world,
            &interest,
            member.acks,
            &mut member.baseline,
            room,
            &mut self.snapshot,
        );
        &self.snapshot
    }

    /// Returns the bytes that it did not need.
    fn add_ships(&mut self, world: &World, interest: &Interest, own: Option<Id>) -> usize {
        let SnapshotBuilder { ships, ship_index, in_view, snapshot, .. } = self;
        ship_index.search(interest.view(), in_view, |_, pos| interest.sees(pos));
        in_view.retain(|&at| Some(ships[at as usize].0) != own);
        in_view.sort_unstable();
        let mut room = SHIPS_BYTES;
        let gear_bytes = |id, gear: Option<WireGear>| gear.map_or(0, |it| entry_bytes(&(id, it)));
        let mut own =
            own.and_then(|id| Some((id, WireGear::new(&world.ship(id)?.gear, world.tick())?)));
        room -= own.map_or(0, |(id, gear)| gear_bytes(id, Some(gear)));
        let bytes = |at: u32| {
            let (id, _, gear) = ships[at as usize];
            id_bytes(id) + size_of::<Packed<6>>() + gear_bytes(id, gear)
        };
        let distance = |at: u32| interest.distance_squared(ship_index.place(at));
        keep_what_fits(in_view, &mut room, bytes, distance);
        for (id, ship, gear) in in_view.drain(..).map(|at| &ships[at as usize]) {
            // Its place is measured from the client's origin, so these bytes are not shared.
            snapshot.ships.push(*id, &ship.pack(world.torus(), snapshot.header.origin));
            for (id, gear) in
                own.take_if(|it| it.0 < *id).into_iter().chain(gear.map(|it| (*id, it)))
            {
                snapshot.gear.encode(id, &gear);
            }
        }
        own.inspect(|(id, gear)| snapshot.gear.encode(*id, gear));
        room
    }

    /// Returns the bytes that it did not need.
    fn add_pursuers(
        &mut self,
        world: &World,
        interest: &Interest,
        lead_ticks: u32,
        (due, is_thin): (bool, bool),
        mut room: usize,
    ) -> usize {
        let SnapshotBuilder { pursuer_index, in_view, snapshot, .. } = self;
        pursuer_index.search(interest.view(), in_view, |_, pos| interest.sees(pos));
        let distance = |at: u32| interest.distance_squared(pursuer_index.place(at));
        let is_close = |&at: &u32| distance(at) < PURSUER_CLOSE * PURSUER_CLOSE;
        // A course does not foretell a player, or a lunge.
        let is_sudden = world.rules().pursuer.lunge || world.round().contest.is_some();
        snapshot.lists_pursuers = due || is_sudden || (!is_thin && in_view.iter().any(is_close));
        if !snapshot.lists_pursuers {
            in_view.clear();
        }
        in_view.sort_unstable();

        let (origin, ticks) = (snapshot.header.origin, lead_ticks + SPARE_COURSE_TICKS);
        let wire = |at: u32| {
            let pursuer = &world.pursuers()[at as usize];
            let plan = WirePursuer::new(pursuer, world.torus(), origin, world.tick(), ticks);
            (
                pursuer.id,
                plan,
                WireVelocity::if_too_fast(pursuer.motion.vel),
                WireLunge::new(
                    pursuer,
                    pursuer.pilot.map_or(0, |_| world.wind_up_ticks(pursuer.motion.pos)),
                ),
            )
        };
        let bytes = |at: u32| {
            let (id, plan, fast, lunge) = wire(at);
            entry_bytes(&(id, plan))
                + fast.map_or(0, |vel| entry_bytes(&(id, vel)))
                + lunge.map_or(0, |lunge| entry_bytes(&(id, lunge)))
        };
        keep_what_fits(in_view, &mut room, bytes, distance);
        for (id, plan, fast, lunge) in in_view.drain(..).map(wire) {
            snapshot.pursuers.encode(id, &plan);
            fast.iter().for_each(|vel| snapshot.fast_pursuers.encode(id, vel));
            lunge.iter().for_each(|lunge| snapshot.lunges.encode(id, lunge));
        }
        room
    }
}

#[cfg(test)]
mod tests;
