//! The phase `fire`. Every gun fires from the same positions, so nobody is first.

use ejecta_shared::course::Motion;
use ejecta_shared::laser::{Beam, volley};
use ejecta_shared::pilot::Event;
use ejecta_shared::state::{MUZZLE_GAP, Missile, Outcome, PURSUER_RADIUS, Ship};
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
        if self.round.defence.is_some() {
            self.fire_turrets();
            self.burn_fuses();
        }
    }

    fn fire_laser(&mut self, index: usize) {
        let Ship { id: ship, flight, gear, .. } = self.ships[index];
        let ahead = Beam::new(self.torus, &flight, self.rules.laser.range);
        let beams = volley(ahead, gear.weapon_at(self.tick), |beam| {
            self.cast_at_rocks(beam);
            let pursuers = self.pursuers.iter().map(|pursuer| (pursuer.id, pursuer.motion.pos));
            beam.meet_hulls(&self.saucers, pursuers, self.tick);
        });
        // A volley counts as one shot, or as one for each hit, so no aim is better than perfect.
        let shots = beams.iter().filter_map(Beam::hit).count().max(1) as u32;
        let tally = &mut self.ships[index].tally;
        tally.shots =
            tally.shots.saturating_add(shots * u32::from(self.round.outcome == Outcome::Open));
        for beam in &beams {
            self.events.push(Event::laser(ship, beam.from(), beam.to(), beam.hit()));
            let Some(hit) = beam.hit() else { continue };
            if let Some(rock) = self.field.index_of(hit) {
                self.hit_rock(rock, index, beam.direction(), beam.to());
            } else if let Some(saucer) = self.saucers.iter().position(|saucer| saucer.id == hit) {
                let pos = self.saucers[saucer].trajectory.at(self.torus, self.tick);
                self.down_saucer(saucer, ship, super::damage::BEFORE_THE_SWEEP);
                self.award(index, self.saucers[saucer].size.points(), pos);
            } else if let Some(pursuer) = self.pursuer_index(hit) {
                self.shove(pursuer, index, beam.direction());
            }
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

    fn launch(&mut self, shot: Shot) {
        if let Some(saucer) = self.saucers.iter_mut().find(|saucer| saucer.id == shot.by) {
            saucer.fires_at = self.tick + SAUCER_RELOAD_TICKS;
            let (line, radius) = (saucer.trajectory, saucer.size.radius());
            self.launch_from(
                Motion { pos: line.at(self.torus, self.tick), vel: line.vel },
                radius,
                shot,
            );
        } else if let Some(pursuer) = self.pursuer(shot.by) {
            self.launch_from(pursuer.motion, PURSUER_RADIUS, shot);
        }
    }

    pub(super) fn launch_from(
        &mut self,
        gun: Motion,
        radius: f64,
        Shot { by, direction, aim }: Shot,
    ) {
        let muzzle = gun.pos + direction * (radius + MUZZLE_GAP);
        let vel = gun.vel + direction * self.rules.saucer.shot_speed;
        let trajectory = Trajectory::new(self.torus, muzzle, vel, self.tick);
        let id = self.ids.next();
        self.missiles.push(Missile { id, by, trajectory });
        self.events.push(Event::shot(by, id, aim, trajectory.origin));
    }
}
