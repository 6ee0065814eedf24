//! A hash of the world, by which two runs are compared.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::state::Id;

use super::World;

/// FNV-1a, which is the same on every platform and in every release of Rust.
struct Digest(u64);

impl Digest {
    fn word(&mut self, word: u64) {
        for byte in word.to_le_bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn thing(&mut self, id: Id, pos: Vec2, vel: Vec2, details: &[f64]) {
        self.word(id.0);
        for number in [pos.x, pos.y, vel.x, vel.y].iter().chain(details) {
            // Adding zero turns -0.0 into 0.0, which `min` and `max` may return in either order.
            self.word((number + 0.0).to_bits());
        }
    }
}

impl World {
    pub fn digest(&self) -> u64 {
        let mut digest = Digest(0xcbf2_9ce4_8422_2325);
        digest.word(self.tick.0);
        digest.word(self.round.wave.into());
        for ship in &self.ships {
            let flight = &ship.flight;
            let details = [
                flight.heading.degrees(),
                flight.shield.into(),
                ship.tally.lives.into(),
                ship.tally.score.into(),
            ];
            digest.thing(ship.id, flight.pos, flight.vel, &details);
        }
        for rock in self.field.rocks() {
            let line = rock.trajectory;
            let details = [rock.radius(), rock.angle_at(self.tick), rock.shape.seed.into()];
            digest.thing(rock.id, line.at(self.torus, self.tick), line.vel, &details);
        }
        let saucers = self.saucers.iter().map(|saucer| (saucer.id, saucer.trajectory));
        for (id, line) in
            saucers.chain(self.missiles.iter().map(|missile| (missile.id, missile.trajectory)))
        {
            digest.thing(id, line.at(self.torus, self.tick), line.vel, &[]);
        }
        for pursuer in &self.pursuers {
            digest.thing(pursuer.id, pursuer.motion.pos, pursuer.motion.vel, &[pursuer.heading]);
            if self.rules.pursuer.lunge {
                digest.word(u64::from(pursuer.lunge.left) << 8 | u64::from(pursuer.lunge.ready_in));
            }
        }
        if let Some(defence) = &self.round.defence {
            digest.word(u64::from(defence.earth) << 8 | u64::from(defence.lives));
            defence.pickups.iter().for_each(|pickup| digest.word(pickup.id.0));
        }
        digest.0
    }
}
