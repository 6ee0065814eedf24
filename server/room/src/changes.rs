//! Which trajectories have begun, changed or ended since a client's last snapshot.
//!
//! They are found once a tick for all clients, which spares each a search of its whole view.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::protocol::TICKS_PER_SNAPSHOT;
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;
use ejecta_shared::trajectory::Trajectory;
use ejecta_sim::world::World;

/// A rock, a saucer or a missile, and where it was when it was seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracked {
    pub id: Id,
    pub line: Trajectory,
    pub pos: Vec2,
    pub radius: f64,
}

impl Tracked {
    pub fn of(world: &World, id: Id, line: &Trajectory, radius: f64) -> Tracked {
        Tracked { id, line: *line, pos: line.at(world.torus(), world.tick()), radius }
    }

    pub fn of_saucers_and_missiles(world: &World) -> impl Iterator<Item = Tracked> {
        let saucers = world
            .saucers()
            .iter()
            .map(|s| Tracked::of(world, s.id, &s.trajectory, s.size.radius()));
        saucers.chain(
            world
                .missiles()
                .iter()
                .map(|missile| Tracked::of(world, missile.id, &missile.trajectory, 0.0)),
        )
    }
}

#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// On a line that is new.
    pub begun: Vec<Tracked>,
    /// In the order of ids, each with the tick at which it was missed.
    ended: Vec<(Id, Tick)>,
    /// Everything that there was at the last tick, in the order of ids.
    present: Vec<Id>,
    spare: Vec<Id>,
}

impl Changes {
    /// Call it every tick.
    pub fn gather(&mut self, world: &World) {
        let now = world.tick();
        // A line that is set in a step starts at the tick before it.
        let is_new = |line: &Trajectory| now - line.start <= TICKS_PER_SNAPSHOT.into();
        self.begun.clear();
        self.spare.clear();
        for rock in world.field().rocks() {
            self.spare.push(rock.id);
            if is_new(&rock.trajectory) {
                self.begun.push(Tracked::of(world, rock.id, &rock.trajectory, rock.radius()));
            }
        }
        for thing in Tracked::of_saucers_and_missiles(world) {
            self.spare.insert(self.spare.partition_point(|&id| id < thing.id), thing.id);
            self.begun.extend(Some(thing).filter(|thing| is_new(&thing.line)));
        }

        self.ended.retain(|&(_, tick)| now - tick < TICKS_PER_SNAPSHOT.into());
        let mut remaining = self.spare.iter().peekable();
        for &id in &self.present {
            while remaining.next_if(|&&next| next < id).is_some() {}
            if remaining.peek() != Some(&&id) {
                self.ended.push((id, now));
            }
        }
        self.ended.sort_unstable();
        std::mem::swap(&mut self.present, &mut self.spare);
    }

    pub fn ended(&self) -> impl Iterator<Item = Id> {
        self.ended.iter().map(|&(id, _)| id)
    }

    pub fn count(&self) -> usize {
        self.begun.len() + self.ended.len()
    }
}
