//! The laser: a segment that stops at the nearest edge. Both ends cast it with this code.

use arrayvec::ArrayVec;

use crate::flight::Flight;
use crate::geometry::{Torus, Vec2, direction, sweep};
use crate::rock::Rock;
use crate::state::{Id, Item, PURSUER_RADIUS, Saucer};
use crate::time::Tick;

/// Between the beams of the three-way laser, in radians.
pub const SPREAD: f64 = 0.2;
const MOST_PIERCED: usize = 4;

/// The beams of one shot: `ahead` itself, or what a weapon makes of it. `cast` finds what stops each.
#[inline]
pub fn volley(
    ahead: Beam,
    weapon: Option<Item>,
    cast: impl Fn(&mut Beam),
) -> ArrayVec<Beam, MOST_PIERCED> {
    let mut beams = ArrayVec::<Beam, MOST_PIERCED>::new();
    let mut next = Some(ahead);
    while let Some(mut beam) = next {
        cast(&mut beam);
        beams.push(beam);
        let turned = |angle| {
            let direction = ahead.direction.rotate(direction(angle));
            Beam { direction, span: direction * ahead.range, ..ahead }
        };
        next = match (weapon, beams.len()) {
            (Some(Item::Spread), 1) => Some(turned(SPREAD)),
            (Some(Item::Spread), 2) => Some(turned(-SPREAD)),
            (Some(Item::Pierce), count @ ..MOST_PIERCED) => beam.hit().map(|hit| {
                beam.pierced[count - 1] = hit;
                Beam { nearest: None, ..beam }
            }),
            _ => None,
        };
    }
    beams
}

/// A beam being cast. Show it everything that may stop it, in any order.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    torus: Torus,
    from: Vec2,
    direction: Vec2,
    span: Vec2,
    range: f64,
    nearest: Option<(f64, Id)>,
    /// What it has gone through already.
    pierced: [Id; 3],
}

impl Beam {
    pub fn new(torus: Torus, ship: &Flight, range: f64) -> Beam {
        let direction = ship.heading.direction();
        let span = direction * range;
        Beam {
            torus,
            from: ship.pos,
            direction,
            span,
            range,
            nearest: None,
            pierced: Default::default(),
        }
    }

    /// The centre and the radius of a circle round the whole beam.
    pub fn bounds(&self) -> (Vec2, f64) {
        (self.from + self.span / 2.0, self.range / 2.0)
    }

    /// `pos` is where the rock is at `tick`.
    #[inline]
    pub fn meet_rock(&mut self, rock: &Rock, pos: Vec2, tick: Tick) {
        let span = self.span;
        self.meet(rock.id, pos, rock.radius(), |start| {
            sweep::point_into_disc(start, span, rock.radius())?;
            sweep::point_into_polygon(start, span, &rock.outline_at(tick))
        });
    }

    /// All but the rocks that stops a beam, at `tick`.
    pub fn meet_hulls<'a>(
        &mut self,
        saucers: impl IntoIterator<Item = &'a Saucer>,
        pursuers: impl IntoIterator<Item = (Id, Vec2)>,
        tick: Tick,
    ) {
        for saucer in saucers {
            self.meet_disc(saucer.id, saucer.trajectory.at(self.torus, tick), saucer.size.radius());
        }
        for (id, pos) in pursuers {
            self.meet_disc(id, pos, PURSUER_RADIUS);
        }
    }

    fn meet_disc(&mut self, id: Id, pos: Vec2, radius: f64) {
        let span = self.span;
        self.meet(id, pos, radius, |start| sweep::point_into_disc(start, span, radius));
    }

    pub fn direction(&self) -> Vec2 {
        self.direction
    }

    pub fn hit(&self) -> Option<Id> {
        self.nearest.map(|(_, id)| id)
    }

    pub fn from(&self) -> Vec2 {
        self.from
    }

    /// Not wrapped.
    pub fn to(&self) -> Vec2 {
        self.from + self.span * self.nearest.map_or(1.0, |(fraction, _)| fraction)
    }

    #[inline]
    fn meet(&mut self, id: Id, pos: Vec2, radius: f64, cast: impl Fn(Vec2) -> Option<f64>) {
        // Nothing beyond the nearest hit so far matters, which keeps a beam of many laps cheap.
        let half = self.nearest.map_or(1.0, |(fraction, _)| fraction) / 2.0;
        let (middle, reach) = (self.from + self.span * half, self.range * half + radius + 1.0);
        if !self.torus.is_within(pos, middle, reach) || self.pierced.contains(&id) {
            return;
        }
        let to_middle = self.span * half;
        for image in self.torus.images(pos, middle, reach) {
            let found = cast(image - to_middle).map(|fraction| (fraction, id));
            // Ids break ties, so that the order of asking does not matter.
            if found.is_some() && (self.nearest.is_none() || found < self.nearest) {
                self.nearest = found;
            }
        }
    }
}
