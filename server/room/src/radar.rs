//! The radar of an arena that scrolls: everything, or what is nearest to each client.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::protocol::{Blip, BlipKind, ToClient};
use ejecta_shared::state::Id;
use ejecta_shared::time::ticks;
use ejecta_sim::world::World;

use crate::Room;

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
            for (&id, member) in self.members.iter().filter(|(id, _)| is_due(id.0)) {
                self.outbox.send(id, &radar(world, nearest(world, member.focus).into_iter()));
            }
        } else if is_due(0) {
            let all = radar(world, rocks(world).chain(threats(world)).chain(ships(world)));
            self.broadcast(&all);
        }
    }
}

/// Neither threats nor ships crowd the other out.
fn nearest(world: &World, focus: Vec2) -> Vec<Contact> {
    let keep = |mut contacts: Vec<Contact>, most: usize| {
        if contacts.len() > most {
            let away = |contact: &Contact| world.torus().offset(focus, contact.2).length_squared();
            contacts.select_nth_unstable_by(most, |a, b| away(a).total_cmp(&away(b)));
            contacts.truncate(most);
        }
        contacts
    };
    let (mut kept, ships): (Vec<_>, Vec<_>) = (rocks(world).collect(), ships(world).collect());
    let spare = (MAX_BLIPS - kept.len()).saturating_sub(ships.len());
    kept.extend(keep(threats(world).collect(), spare.max(MAX_BLIPS / 2)));
    kept.extend(keep(ships, MAX_BLIPS - kept.len()));
    kept
}

fn radar(world: &World, contacts: impl Iterator<Item = Contact>) -> ToClient {
    ToClient::Radar(
        contacts.map(|(id, kind, pos)| Blip::new(id, kind, world.torus(), pos)).collect(),
    )
}

fn rocks(world: &World) -> impl Iterator<Item = Contact> {
    let rocks = Some(world.field().rocks()).filter(|rocks| rocks.len() <= ROCKS_ON_RADAR);
    let rocks = rocks.unwrap_or_default().iter();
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
