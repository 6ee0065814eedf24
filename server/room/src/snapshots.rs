//! Builds one client's snapshot, within one datagram.

use std::time::Duration;

use ejecta_shared::protocol::{
    Header, MAX_SNAPSHOT_BYTES, NetEvent, Origin, OtherShip, OwnShip, Progress, ShortTick,
    Snapshot, TICKS_PER_SNAPSHOT, WirePursuer, WireVelocity,
};
use ejecta_shared::state::Id;
use ejecta_sim::world::World;

use crate::Room;
use crate::event_buffer::EventBuffer;
use crate::interest::Interest;
use crate::member::Member;
use crate::replication::{Replicator, push_within};
use crate::roster::Roster;

/// The most bytes for each part that is sent afresh. Deaths, and then trajectories, get
/// whatever they need of the rest.
const SHIPS_BYTES: usize = 420;
const PURSUERS_BYTES: usize = 220;
const EVENTS_BYTES: usize = 160;

const LEAST_TRAJECTORY_BYTES: usize = 150;
const CROWD: usize = 48;
const SNAPSHOTS_PER_PROGRESS: u64 = 4;
/// With no pursuer this near, their list goes in only one snapshot of three.
const PURSUER_CLOSE: f64 = 250.0;
const SNAPSHOTS_PER_FAR_PURSUERS: u64 = 3;
/// The course that is sent beyond the client's lead, to last through a gap between lists.
const SPARE_COURSE_TICKS: u32 = 8;

#[derive(Debug, Default)]
pub(crate) struct SnapshotBuilder {
    crowded: bool,
    ships: Vec<(Id, OtherShip)>,
    /// A squared distance and an index, for sorting.
    nearest: Vec<(f64, usize)>,
    replicator: Replicator,
    snapshot: Snapshot,
}

impl Room {
    /// Half of the clients are served on even ticks and half on odd, which levels the work.
    pub(crate) fn send_snapshots(&mut self, now: Duration) {
        let world = self.game.world();
        self.snapshots.begin_tick(world, &self.roster, self.members.len());
        for (&id, member) in &mut self.members {
            if (world.tick().0 + id.0).is_multiple_of(TICKS_PER_SNAPSHOT.into()) {
                let snapshot = self.snapshots.build(now, world, &self.event_buffer, member);
                self.outbox.send_snapshot(id, snapshot);
            }
        }
    }
}

impl SnapshotBuilder {
    /// Does once what is the same for every client.
    pub fn begin_tick(&mut self, world: &World, roster: &Roster, clients: usize) {
        self.crowded = clients > CROWD;
        self.replicator.changes.gather(world);
        self.ships.clear();
        let living = world.ships().iter().zip(roster.entries()).filter(|(ship, _)| ship.alive);
        self.ships.extend(living.map(|(ship, entry)| {
            let seen = OtherShip {
                pos: ship.flight.pos,
                heading: ship.flight.heading.radians(),
                thrust: ship.controls.thrust.hundredths().signum(),
                shielded: ship.flight.shield > 0,
                invincible: ship.invincible,
                warps: entry.warps,
            };
            (ship.id, seen)
        }));
    }

    pub fn build(
        &mut self,
        now: Duration,
        world: &World,
        buffer: &EventBuffer,
        member: &mut Member,
    ) -> &mut Snapshot {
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
        snapshot.own = own.map(|ship| OwnShip {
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
        let mut room = MAX_SNAPSHOT_BYTES - Snapshot::FIXED_BYTES - SHIPS_BYTES - PURSUERS_BYTES
            + self.add_ships(world, &interest, member.ship)
            + self.add_pursuers(world, &interest, member.lead_ticks, pursuers_due);

        let (Snapshot { events, late_events, .. }, since) =
            (&mut self.snapshot, acked.unwrap_or(member.joined_at));
        buffer.deaths(tick, since, member.ship, &interest).all(|(age, death)| {
            if age <= NetEvent::MAX_AGE {
                push_within(&mut room, events, death.with_age(age))
            } else {
                push_within(&mut room, late_events, (age, death))
            }
        });
        let mut events_room = room.min(EVENTS_BYTES);
        room -= events_room;
        let mut others = buffer.events(tick, acked.unwrap_or_default(), member.ship, &interest);
        others.all(|event| push_within(&mut events_room, events, event));
        events.reverse();
        room += events_room;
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
        &mut self.snapshot
    }

    /// Returns the bytes that it did not need.
    fn add_ships(&mut self, world: &World, interest: &Interest, own: Option<Id>) -> usize {
        self.nearest.clear();
        for (index, (id, ship)) in self.ships.iter().enumerate() {
            if interest.sees(ship.pos) && Some(*id) != own {
                self.nearest.push((interest.distance_squared(ship.pos), index));
            }
        }
        self.nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut room, origin) = (SHIPS_BYTES, self.snapshot.header.origin);
        self.nearest.iter().all(|&(_, index)| {
            let (id, ship) = &self.ships[index];
            push_within(
                &mut room,
                &mut self.snapshot.ships,
                (*id, ship.pack(world.torus(), origin)),
            )
        });
        room
    }

    /// Returns the bytes that it did not need.
    fn add_pursuers(
        &mut self,
        world: &World,
        interest: &Interest,
        lead_ticks: u32,
        due: bool,
    ) -> usize {
        self.nearest.clear();
        let seen = world
            .pursuers()
            .iter()
            .enumerate()
            .filter(|(_, pursuer)| interest.sees(pursuer.motion.pos));
        self.nearest.extend(
            seen.map(|(index, pursuer)| (interest.distance_squared(pursuer.motion.pos), index)),
        );
        self.nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut room = PURSUERS_BYTES;
        if due
            || self
                .nearest
                .first()
                .is_some_and(|&(squared, _)| squared < PURSUER_CLOSE * PURSUER_CLOSE)
        {
            let (origin, list) =
                (self.snapshot.header.origin, self.snapshot.pursuers.insert(Vec::new()));
            self.nearest.iter().all(|&(_, index)| {
                let pursuer = &world.pursuers()[index];
                let plan = WirePursuer::new(
                    pursuer,
                    world.torus(),
                    origin,
                    world.tick(),
                    lead_ticks + SPARE_COURSE_TICKS,
                );
                let fast = WireVelocity::if_too_fast(pursuer.motion.vel);
                let fast_pursuers = &mut self.snapshot.fast_pursuers;
                fast.is_none_or(|vel| push_within(&mut room, fast_pursuers, (pursuer.id, vel)))
                    && push_within(&mut room, list, (pursuer.id, plan))
            });
        }
        room
    }
}
