//! How much of a wave's work is done. It counts hits, since the number of rocks rises as they split.

use ejecta_shared::pilot::Event;
use ejecta_shared::time::Tick;

use crate::world::World;

/// The mean of `hits_to_clear` over the sizes of new rocks.
const HITS_PER_NEW_ROCK: f64 = 4.3;
/// Of its wave, in hundredths.
const BOSS_SHARE: u8 = 90;

/// The work in a field that needs these hits, and in a reserve of rocks whose sizes are yet to be drawn.
pub fn hits_left(in_field: u64, reserve: u32) -> f64 {
    in_field as f64 + f64::from(reserve) * HITS_PER_NEW_ROCK
}

#[derive(Clone, Debug, Default)]
pub struct Clearing {
    tick: Tick,
    /// The start of the round, and the wave's number.
    wave: (Tick, u32),
    breaks: u64,
    reserve: u32,
    /// Neither a merger nor a large rock from the reserve lowers it. A longer wave does.
    share: f64,
}

impl Clearing {
    /// Call it every tick.
    pub fn follow(&mut self, world: &World) {
        let round = world.round();
        let wave = (round.contest.as_ref().map_or(round.started, |it| it.began), round.wave);
        if wave != self.wave {
            *self = Clearing { wave, ..Clearing::default() };
        } else if world.tick() != self.tick {
            let is_break = |event: &&Event| matches!(event, Event::Break { .. });
            self.breaks += world.events().iter().filter(is_break).count() as u64;
        }
        let reserve = world.rocks_left() - world.field().rocks().len() as u32;
        let (done, left) = (self.breaks as f64, hits_left(world.field().hits_to_clear(), reserve));
        let floor = if reserve > self.reserve { 0.0 } else { self.share };
        (self.tick, self.reserve) = (world.tick(), reserve);
        self.share = floor.max(done / (done + left).max(1.0));
    }

    /// `None` where the field refills, or where clearing it is not the goal.
    pub fn hundredths(&self, world: &World) -> Option<u8> {
        if let Some(defence) = &world.round().defence {
            let share = if defence.cleared_at.is_some() { 100 } else { (self.share * 100.0) as u8 };
            // A boss is most of its wave, and the bar must not fall back once it is gone.
            let after_boss =
                if world.round().has_had_boss() { share.max(BOSS_SHARE) } else { share };
            let of_boss = |left: u8| (u32::from(100 - left) * u32::from(BOSS_SHARE) / 100) as u8;
            return Some(defence.boss.map_or(after_boss, of_boss));
        }
        let objective = world.rules().mode.objective();
        let is_endless =
            world.rules().rocks.refill || (objective.in_waves && world.round().field_size == 0);
        (!is_endless && (!objective.announcement.is_empty() || world.round().contest.is_some()))
            .then_some((self.share * 100.0) as u8)
    }
}
