//! Who hunts whom. The pursuer and the ship that can meet soonest pair off first, and no ship gets a
//! second pursuer while another has none. In a pack, though, the first takes its neighbours along.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;
use ejecta_shared::state::{Id, PURSUER_RADIUS, Pursuer, Ship};
use ejecta_shared::targeting::Gun;

use super::hunts_as_a_pack;
use crate::ai::{charge_for_aim, prey};
use crate::world::{PHASE_WORK, World};

/// A pursuer leaves its ship only for one that takes less than this share of the time.
const LOYALTY: f64 = 0.85;
/// A ship that cannot be met in this many seconds ranks after all that can, by its distance.
const MAX_SECONDS: f64 = 15.0;
/// Once a deal has spent this, the pursuers that are left take the free ships in turn.
const DEAL_WORK: u64 = 4 * PHASE_WORK;
/// A pack gangs up on a ship in threes, from as far away as this.
const GANG: usize = 3;
const GANG_RANGE: f64 = 1_000.0;

#[derive(Clone, Debug, Default)]
pub struct Shares {
    /// The ships that have no more pursuers than any other.
    free: Vec<(Id, Motion)>,
    /// The pursuers with no ship yet.
    bids: Vec<Bid>,
}

#[derive(Clone, Copy, Debug)]
struct Bid {
    /// An index into the world's pursuers.
    pursuer: usize,
    /// The seconds to the free ship that it likes best, and that ship.
    choice: Option<(f64, Id)>,
}

impl Shares {
    /// Names the pursuers of the next deal, by their indices.
    pub fn enter(&mut self, pursuers: impl Iterator<Item = usize>) {
        self.bids.extend(pursuers.map(|pursuer| Bid { pursuer, choice: None }));
    }

    /// Calls `assign` with the index of each pursuer and its target.
    pub fn deal(
        &mut self,
        world: &World,
        rng: &mut Rng,
        mut assign: impl FnMut(usize, Option<Id>),
    ) {
        self.free.clear();
        let budget = world.work().budget(DEAL_WORK);
        while !self.bids.is_empty() {
            if self.free.is_empty() {
                self.free.extend(prey(world, rng).map(|ship| (ship.id, ship.motion())));
            }
            for bid in self.bids.iter_mut().filter(|bid| bid.choice.is_none()) {
                bid.choice = if world.work().has_spent(budget) {
                    self.free
                        .get(bid.pursuer % self.free.len().max(1))
                        .map(|&(ship, _)| (f64::INFINITY, ship))
                } else {
                    choose(world, &world.pursuers()[bid.pursuer], &self.free)
                };
            }
            let seconds = |index: usize| self.bids[index].choice.map_or(0.0, |choice| choice.0);
            let first = (0..self.bids.len()).min_by(|&a, &b| seconds(a).total_cmp(&seconds(b)));
            let winner = self.bids.swap_remove(first.unwrap_or_default());
            let ship = winner.choice.map(|(_, ship)| ship);
            assign(winner.pursuer, ship);
            if let Some(prey) =
                ship.filter(|_| hunts_as_a_pack(world)).and_then(|id| world.ship(id))
            {
                let recruits = std::iter::from_fn(|| self.recruit(world, prey));
                recruits.take(GANG - 1).for_each(|pursuer| assign(pursuer, ship));
            }

            self.free.retain(|&(free, _)| Some(free) != ship);
            for bid in &mut self.bids {
                bid.choice = bid.choice.filter(|&(_, wanted)| Some(wanted) != ship);
            }
        }
    }

    /// Takes the pursuer that is nearest to `ship` out of the deal, if it is within range.
    fn recruit(&mut self, world: &World, ship: &Ship) -> Option<usize> {
        world.work().charge(self.bids.len() as u64);
        let gaps = self.bids.iter().enumerate().map(|(index, bid)| {
            let pursuer = &world.pursuers()[bid.pursuer];
            let loyalty = if pursuer.target == Some(ship.id) { LOYALTY } else { 1.0 };
            (world.torus().distance(pursuer.motion.pos, ship.flight.pos) * loyalty, index)
        });
        let (gap, nearest) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (gap <= GANG_RANGE).then(|| self.bids.swap_remove(nearest).pursuer)
    }
}

/// Takes the pursuer for a shot at top speed, fired from where its momentum carries it.
fn choose(world: &World, pursuer: &Pursuer, ships: &[(Id, Motion)]) -> Option<(f64, Id)> {
    let (torus, rules) = (world.torus(), pursuer.pace.limits(&world.rules().pursuer));
    let carried = pursuer.motion.vel * (rules.max_speed / rules.thrust / 2.0);
    let from = Motion { pos: pursuer.motion.pos + carried, vel: Vec2::ZERO };
    let mut best: Option<(f64, Id)> = None;
    for &(id, ship) in ships {
        let to_beat = best.map_or(f64::INFINITY, |(seconds, _)| seconds);
        let life = MAX_SECONDS.min(to_beat / LOYALTY);
        let dash = Gun { speed: rules.max_speed, muzzle: PURSUER_RADIUS, life };
        charge_for_aim(world, dash, from, ship);
        let seconds = match dash.intercept(torus, from, ship) {
            Some(meeting) => meeting.seconds,
            None => MAX_SECONDS + torus.distance(from.pos, ship.pos) / rules.max_speed,
        };
        let seconds = if pursuer.target == Some(id) { seconds * LOYALTY } else { seconds };
        if seconds < to_beat {
            best = Some((seconds, id));
        }
    }
    best
}
