//! The first rock on a straight line.

use ejecta_shared::geometry::{Vec2, sweep};
use ejecta_shared::rock::Rock;
use ejecta_shared::state::Id;

use crate::world::{PHASE_WORK, VISIT_WORK, World};

/// A disc that waits, and then moves by `span` in `seconds`. With neither, it sees the rocks as they stand.
#[derive(Clone, Copy, Debug)]
pub struct Sightline {
    pub from: Vec2,
    pub span: Vec2,
    pub radius: f64,
    pub wait: f64,
    pub seconds: f64,
}

impl Sightline {
    pub fn first_rock(self, world: &World, counts: impl Fn(&Rock) -> bool) -> Option<&Rock> {
        let (torus, field) = (world.torus(), world.field());
        let reach =
            self.span.length() / 2.0 + self.radius + field.max_speed() * (self.wait + self.seconds);
        let mut first: Option<(f64, Id)> = None;
        let budget = world.work().budget(PHASE_WORK);
        field.near_while(self.from + self.span / 2.0, reach, |rock, pos| {
            let pos = pos + rock.trajectory.vel * self.wait;
            let motion = self.span - rock.trajectory.vel * self.seconds;
            let bound = rock.radius() + self.radius;
            let middles =
                torus.images(pos, self.from + motion / 2.0, bound + motion.length() / 2.0);
            for start in middles.map(|middle| middle - motion / 2.0) {
                world.work().charge(VISIT_WORK / 4);
                if sweep::point_into_disc(start, motion, bound).is_some() && counts(rock) {
                    let outline = rock.outline_at(world.tick());
                    let hit = sweep::disc_into_polygon(self.radius, start, motion, &outline);
                    let hit = hit.map(|fraction| (fraction, rock.id));
                    first =
                        if hit.is_some() && (first.is_none() || hit < first) { hit } else { first };
                }
            }
            !world.work().has_spent(budget)
        });
        field.index_of(first?.1).map(|index| &field.rocks()[index])
    }
}
