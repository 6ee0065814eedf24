//! The radar of an arena that scrolls: everything, or what is nearest to each client.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::protocol::{Blip, BlipKind, ToClient};
use ejecta_shared::rock::Rock;
use ejecta_shared::state::Id;
use ejecta_shared::time::ticks;
use ejecta_sim::world::World;

use crate::Room;
use crate::spatial::SpatialIndex;

const RADAR_TICKS: u64 = ticks(1.0) as u64;
const MAX_BLIPS: usize = 128;
const ROCKS_ON_RADAR: usize = 24;

type Contact = (Id, BlipKind, Vec2);

impl Room {
    pub(crate) fn post_radar(&mut self) {
        let world = self.game.world();
        if !world.rules().scrolls() {
            return;
        }
        let is_due = |phase: u64| (world.tick().0 + phase).is_multiple_of(RADAR_TICKS);
        let count = rocks(world).count() + threats(world).count() + ships(world).count();
        if count > MAX_BLIPS {
            // Each needs a list of its own, so they take turns.
            let mut contacts = None;
            for (&id, member) in self.members.iter().filter(|(id, _)| is_due(id.0)) {
                let contacts = contacts.get_or_insert_with(|| Contacts::of(world));
                self.outbox.send(id, &ToClient::Radar(contacts.nearest(world, member.focus)));
            }
        } else if is_due(0) {
            let all = blips(world, rocks(world).chain(threats(world)).chain(ships(world)));
            self.broadcast(&ToClient::Radar(all));
        }
    }
}

struct Contacts {
    rocks: Vec<Blip>,
    threats: (Vec<Blip>, SpatialIndex),
    ships: (Vec<Blip>, SpatialIndex),
}

impl Contacts {
    fn of(world: &World) -> Contacts {
        let indexed = |contacts: Vec<Contact>| {
            let mut index = SpatialIndex::default();
            index.fill(world.torus(), contacts.iter().map(|contact| contact.2));
            (blips(world, contacts.into_iter()), index)
        };
        Contacts {
            rocks: blips(world, rocks(world)),
            threats: indexed(threats(world).collect()),
            ships: indexed(ships(world).collect()),
        }
    }

    /// Neither threats nor ships crowd the other out.
    fn nearest(&self, world: &World, focus: Vec2) -> Vec<Blip> {
        let add = |kept: &mut Vec<Blip>, (blips, index): &(Vec<Blip>, SpatialIndex), most| {
            kept.extend(index.nearest(world.torus(), focus, most).into_iter().map(|at| blips[at]));
        };
        let mut kept = self.rocks.clone();
        let spare = (MAX_BLIPS - kept.len()).saturating_sub(self.ships.0.len());
        add(&mut kept, &self.threats, spare.max(MAX_BLIPS / 2));
        let left = MAX_BLIPS - kept.len();
        add(&mut kept, &self.ships, left);
        kept
    }
}

fn blips(world: &World, contacts: impl Iterator<Item = Contact>) -> Vec<Blip> {
    contacts.map(|(id, kind, pos)| Blip::new(id, kind, world.torus(), pos)).collect()
}

fn rocks(world: &World) -> impl Iterator<Item = Contact> {
    let are_few = world.field().rocks().len() <= ROCKS_ON_RADAR;
    let rocks =
        if are_few || world.round().defence.is_some() { world.field().rocks() } else { &[] };
    let matters = move |rock: &&Rock| {
        are_few || rock.traits.impact_at.is_some() || rock.traits.part.is_some()
    };
    let rocks = rocks.iter().filter(matters).take(ROCKS_ON_RADAR);
    rocks.map(|rock| (rock.id, BlipKind::Rock, rock.trajectory.at(world.torus(), world.tick())))
}

fn threats(world: &World) -> impl Iterator<Item = Contact> {
    let pursuers = world.pursuers().iter().map(|it| (it.id, BlipKind::Pursuer, it.motion.pos));
    let saucers = world.saucers().iter();
    pursuers.chain(
        saucers.map(|it| (it.id, BlipKind::Saucer, it.trajectory.at(world.torus(), world.tick()))),
    )
}

fn ships(world: &World) -> impl Iterator<Item = Contact> {
    let living = world.ships().iter().filter(|ship| ship.alive);
    living.map(|ship| (ship.id, BlipKind::Ship, ship.flight.pos))
}
