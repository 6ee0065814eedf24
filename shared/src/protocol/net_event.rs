//! Events on the wire. They name things and leave out places, which the client has already.

use serde::{Deserialize, Serialize};

use crate::flight::Heading;
use crate::geometry::{Vec2, direction};
use crate::laser::SPREAD;
use crate::pilot::Event;
use crate::rock::MAX_PIECES;
use crate::state::{Aim, Cause, Id, Item};

const AIMS: [Aim; 3] = [Aim::Random, Aim::Ranging, Aim::Exact];
const CAUSES: [Cause; 4] = [Cause::Rock, Cause::Saucer, Cause::Missile, Cause::Pursuer];
pub(super) const ITEMS: [Item; 5] =
    [Item::Spread, Item::Pierce, Item::Shield, Item::Pulse, Item::Repair];
/// Of a beam that hit nothing, from its ship's heading.
const FAN: [f64; 3] = [0.0, SPREAD, -SPREAD];

pub(super) fn code<T: PartialEq>(all: &[T], one: &T) -> u64 {
    all.iter().position(|each| each == one).unwrap_or_default() as u64
}

/// Every kind has this one shape, so a reader can skip a kind that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetEvent {
    /// The kind in the upper six bits, and the ticks since it happened in the lower two.
    kind_and_age: u8,
    numbers: [u64; 3],
}

/// Where a client draws things. It answers `None` for one that it does not know.
pub trait Places {
    fn own_ship(&self) -> Option<Id>;
    fn place_of(&self, thing: Id) -> Option<Vec2>;
    fn radius_of(&self, rock: Id) -> Option<f64>;
    /// Both ends of a laser's beam.
    fn beam(&self, ship: Id, hit: Option<Id>) -> Option<[Vec2; 2]>;
}

impl NetEvent {
    pub const MAX_AGE: u8 = 3;

    /// `None` for the end of a round, which goes on the stream.
    pub fn of(event: &Event) -> Option<NetEvent> {
        let (kind, numbers): (u8, _) = match *event {
            Event::Laser { ship, hit, .. } => (0, [ship.0, hit.unwrap_or_default().0, 0]),
            Event::Break { rock, ref into, .. } => {
                (1, [rock.0, into.first().map_or(0, |piece| piece.0), into.len() as u64])
            }
            Event::Shot { by, missile, aim, .. } => (2, [by.0, missile.0, code(&AIMS, &aim)]),
            Event::Merge { rocks, into } => (3, [rocks[0].0, rocks[1].0, into.0]),
            Event::Smash { pursuer, rock } => (4, [pursuer.0, rock.0, 0]),
            Event::Downed { saucer, by, .. } => (5, [saucer.0, by.0, 0]),
            Event::Death { ship, cause, by, .. } => (6, [ship.0, by.0, code(&CAUSES, &cause)]),
            Event::Spawn { ship } => (7, [ship.0, 0, 0]),
            Event::Jump { ship, .. } => (8, [ship.0, 0, 0]),
            Event::Score { points, pos, .. } => (9, [points.into(), pos.x as u64, pos.y as u64]),
            Event::Lunge { pursuer, target, aim, .. } => {
                (10, [pursuer.0, target.unwrap_or_default().0, Heading::of(aim).steps().into()])
            }
            Event::Stun { pursuer, by, .. } => (11, [pursuer.0, by.0, 0]),
            Event::Rescue { ship, by, .. } => (12, [ship.0, by.0, 0]),
            Event::Impact { rock, damage, pos } => {
                (13, [rock.0, damage.into(), (pos.x as u64) << 16 | pos.y as u64])
            }
            Event::Pickup { ship, pickup, item, .. } => {
                (14, [ship.0, pickup.0, code(&ITEMS, &item)])
            }
            Event::End { .. } | Event::Round { .. } => return None,
        };
        Some(NetEvent { kind_and_age: kind << 2, numbers })
    }

    /// Of a laser whose beam is at this angle to its ship's heading.
    pub fn fanned(mut self, angle: f64) -> NetEvent {
        let side = FAN.iter().position(|fan| (fan - angle).abs() < SPREAD / 2.0);
        self.numbers[2] = side.unwrap_or_default() as u64;
        self
    }

    pub fn with_age(self, age: u8) -> NetEvent {
        let kind = self.kind_and_age & !NetEvent::MAX_AGE;
        NetEvent { kind_and_age: kind | age.min(NetEvent::MAX_AGE), ..self }
    }

    pub fn age(self) -> u8 {
        self.kind_and_age & NetEvent::MAX_AGE
    }

    /// `None` if it is about unknown things, or of a kind from a later release. A jump ends where it
    /// began, since its end is known only once the rest of its snapshot has been applied.
    pub fn event(self, places: &impl Places) -> Option<Event> {
        let [first, second, third] = self.numbers;
        let (subject, object) = (Id(first), Id(second));
        let aim = AIMS.get(third as usize).copied().unwrap_or(Aim::Unknown);
        let cause = CAUSES.get(third as usize).copied().unwrap_or(Cause::Unknown);
        let pos = || places.place_of(subject);
        Some(match self.kind_and_age >> 2 {
            0 => {
                let hit = (second != 0).then_some(object);
                let [from, to] = places.beam(subject, hit)?;
                let fan = FAN.get(third as usize).filter(|&&fan| hit.is_none() && fan != 0.0);
                let to = fan.map_or(to, |&fan| from + (to - from).rotate(direction(fan)));
                Event::laser(subject, from, to, hit)
            }
            1 => {
                let pieces =
                    (0..third.min(MAX_PIECES as u64)).map(|index| Id(second.wrapping_add(index)));
                Event::broke(subject, pieces.collect(), pos()?, places.radius_of(subject)?)
            }
            2 => Event::shot(subject, object, aim, pos()?),
            3 => Event::merge([subject, object], Id(third)),
            4 => Event::smash(subject, object),
            5 => Event::downed(subject, object, pos()?),
            6 => Event::death(subject, cause, object, pos()?),
            7 => Event::spawn(subject),
            8 => Event::jump(subject, pos()?, pos()?),
            9 => {
                let pos = Vec2::new((second as u16).into(), (third as u16).into());
                Event::score(places.own_ship()?, first as u32, pos)
            }
            10 => {
                let aim = Heading::from_steps(third as u16).direction();
                Event::lunge(subject, (second != 0).then_some(object), pos()?, aim)
            }
            11 => Event::stun(subject, object, pos()?),
            12 => Event::rescue(subject, object, pos()?),
            13 => {
                let pos = Vec2::new(((third >> 16) as u16).into(), (third as u16).into());
                Event::impact(subject, second as u8, pos)
            }
            14 => {
                let item = ITEMS.get(third as usize).copied().unwrap_or(Item::Unknown);
                Event::pickup(subject, object, item, pos()?)
            }
            15.. => return None,
        })
    }
}
