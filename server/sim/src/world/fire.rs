//! The phase `fire`. Every gun fires from the same positions, so nobody is first.

use ejecta_shared::laser::Beam;
use ejecta_shared::pilot::Event;
use ejecta_shared::state::{MUZZLE_GAP, Missile, Outcome, PURSUER_RADIUS};
use ejecta_shared::time::ticks;
use ejecta_shared::trajectory::Trajectory;

use super::{Commands, Shot, World};

pub(super) const SAUCER_RELOAD_TICKS: u32 = ticks(0.5);
/// In a field of more rocks, a beam is first cast against those at its start. One that starts inside
/// a rock looks at no more than this many for another to hit instead.
const MANY_ROCKS: usize = 256;
const SHORT_BEAM: f64 = 100.0;

impl World {
    pub(super) fn fire(&mut self, commands: &Commands) {
        for shooter in 0..self.firing.len() {
            self.fire_laser(self.firing[shooter]);
        }
        for &shot in &commands.shots {
            self.launch(shot);
        }
    }

    fn fire_laser(&mut self, index: usize) {
        let mut beam = Beam::new(self.torus, &self.ships[index].flight, self.rules.laser.range);
        self.cast_at_rocks(&mut beam);
        let pursuers = self.pursuers.iter().map(|pursuer| (pursuer.id, pursuer.motion.pos));
        beam.meet_hulls(&self.saucers, pursuers, self.tick);

        let ship = self.ships[index].id;
        let tally = &mut self.ships[index].tally;
        tally.shots = tally.shots.saturating_add((self.round.outcome == Outcome::Open).into());
        self.events.push(Event::laser(ship, beam.from(), beam.to(), beam.hit()));
        let Some(hit) = beam.hit() else { return };
        if let Some(rock) = self.field.index_of(hit) {
            self.damage.break_rock(hit);
            self.award(index, self.field.rocks()[rock].size().points(), self.field.pos(rock));
        } else if let Some(saucer) = self.saucers.iter().position(|saucer| saucer.id == hit) {
            let pos = self.saucers[saucer].trajectory.at(self.torus, self.tick);
            self.down_saucer(saucer, ship, super::damage::BEFORE_THE_SWEEP);
            self.award(index, self.saucers[saucer].size.points(), pos);
        } else if let Some(pursuer) = self.pursuer_index(hit) {
            self.shove(pursuer, index);
        }
    }

    fn cast_at_rocks(&self, beam: &mut Beam) {
        if self.field.rocks().len() > MANY_ROCKS {
            let mut seen = 0;
            self.field.near_while(beam.from(), SHORT_BEAM, |rock, pos| {
                beam.meet_rock(rock, pos, self.tick);
                seen += 1;
                seen < MANY_ROCKS || beam.to() != beam.from()
            });
            if beam.from().distance(beam.to()) < SHORT_BEAM {
                return;
            }
        }
        let (middle, reach) = beam.bounds();
        self.field.near(middle, reach, |rock, pos| beam.meet_rock(rock, pos, self.tick));
    }

    fn launch(&mut self, Shot { by, direction, aim }: Shot) {
        let (centre, vel, radius) =
            if let Some(saucer) = self.saucers.iter_mut().find(|s| s.id == by) {
                saucer.fires_at = self.tick + SAUCER_RELOAD_TICKS;
                (
                    saucer.trajectory.at(self.torus, self.tick),
                    saucer.trajectory.vel,
                    saucer.size.radius(),
                )
            } else if let Some(pursuer) = self.pursuers.iter().find(|pursuer| pursuer.id == by) {
                (pursuer.motion.pos, pursuer.motion.vel, PURSUER_RADIUS)
            } else {
                return;
            };
        let muzzle = centre + direction * (radius + MUZZLE_GAP);
        let vel = vel + direction * self.rules.saucer.shot_speed;
        let trajectory = Trajectory::new(self.torus, muzzle, vel, self.tick);
        let id = self.ids.next();
        self.missiles.push(Missile { id, by, trajectory });
        self.events.push(Event::shot(by, id, aim, trajectory.origin));
    }
}
