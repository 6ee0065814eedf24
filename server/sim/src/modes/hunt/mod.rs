//! `hunt`: players take turns to start as pursuers, and a pilot who is caught joins them.

mod rota;

use std::collections::BTreeMap;

use ejecta_shared::contest::{BREAK_TICKS, Contest};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{Event, Observation};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Cause, Id, Outcome, Pace, Side};
use ejecta_shared::time::{TICKS_PER_SECOND, Tick, ticks};

use rota::{PILOTS_PER_PURSUER, Rota, first_pursuers};

use super::{Enemies, GameMode, ModeSettings};
use crate::world::{Impossible, PURSUER_WARNING_TICKS, World};

const MAX_ROUNDS: usize = 5;
/// For this long after a match has its second player, it starts afresh whenever one comes or goes.
const GATHERING_TICKS: u32 = ticks(5.0);

const ROCKS_IN_VIEW: u32 = 12;
/// For one first pursuer, two and so on: the rocks for each pilot, and the pursuers' pace. A crowd
/// has less room to run, and each catch adds to the chase.
const HANDICAPS: [(u32, u8); 4] = [(50, 100), (29, 95), (24, 82), (22, 68)];
const SHORT_HANDED_PACE: usize = 3;
const CLOCK_TICKS: u32 = ticks(150.0);
/// What a crash takes off the clock, divided by the pilots that the round began with.
const CRASH_TICKS: u32 = ticks(12.0);
const RESPAWN_TICKS: u32 = ticks(3.0);
const CATCH_RADIUS: f64 = 250.0;
/// A new pursuer is stunned for this long, while its player finds it.
const WAKING_TICKS: u8 = ticks(3.0) as u8;

const POINTS_A_SECOND: u32 = 10;
const CATCH_POINTS: u32 = 1_000;
const WIN_POINTS: u32 = 1_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Hunt {
    rota: Rota,
    /// Those who are still free.
    pilots: BTreeMap<Id, Run>,
    first_pilots: u32,
    converts_pace: Pace,
    /// `None` until a match has two players.
    gathered_at: Option<Tick>,
    /// The seed of a duel's field.
    duel: Option<u64>,
    is_resting: bool,
}

/// The ticks that a ship has been alive in this round.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    alive: u32,
    /// With no stand-in at the controls. Only these are paid for.
    attended: u32,
}

impl Run {
    /// For its time, and its share of the `prize`.
    fn points(self, prize: u32) -> u32 {
        self.attended * POINTS_A_SECOND / TICKS_PER_SECOND
            + prize * self.attended / self.alive.max(1)
    }
}

impl GameMode for Hunt {
    /// A ship has no life until a round gives it one, so a latecomer waits for the next.
    fn settings(&self, _: &Rules) -> ModeSettings {
        ModeSettings {
            lives: 0,
            respawn_ticks: RESPAWN_TICKS,
            points_per_life: None,
            pursuer_rest: None,
            catch_radius: Some(CATCH_RADIUS),
        }
    }

    fn begin(&mut self, world: &mut World) {
        let players = world.ships().len();
        let gathered_at = (players > 1).then_some(world.tick() + GATHERING_TICKS);
        *self = Hunt {
            rota: Rota::of(world),
            gathered_at: gathered_at.map(|at| self.gathered_at.unwrap_or(at)),
            duel: (players == 2).then(|| world.rng().bits().into()),
            ..Hunt::default()
        };
        let rounds = players.div_ceil(first_pursuers(players).max(1)).clamp(1, MAX_ROUNDS);
        self.begin_round(world, rounds as u32);
    }

    fn resume(&mut self, world: &mut World, seen: &Observation) -> Result<(), Impossible> {
        let clock = seen.clock.map(ticks).filter(|&clock| clock <= CLOCK_TICKS);
        let clock = clock.ok_or(Impossible::Field("clock"))?;
        self.gathered_at = Some(Tick::default());
        world.rehearse(|world| self.begin(world));

        // Pursuers are in the order of their coming, so the first ones lead.
        let mut first: Vec<Id> = seen.pursuers.iter().filter_map(|it| it.pilot).collect();
        let count = first_pursuers(seen.ships.len());
        let converts = first.split_off(count.min(first.len()));
        let pace = Pace(handicap(self.first_pilots, count).1);
        for pursuer in world.pursuers_mut() {
            if let Some(ship) = pursuer.pilot {
                pursuer.pace = if first.contains(&ship) { pace } else { self.converts_pace };
            }
        }
        self.rota.resume(&first, seen.wave);
        let run = Run { alive: CLOCK_TICKS - clock, attended: CLOCK_TICKS - clock };
        self.pilots = seen.ships.iter().filter(|it| it.lives > 0).map(|it| (it.id, run)).collect();
        let impact_at = world.tick() + clock;
        let began = Tick(impact_at.0.saturating_sub(CLOCK_TICKS.into()));
        let contest = world.contest_mut();
        (contest.first_pursuers, contest.converts) = (first, converts);
        (contest.began, contest.impact_at) = (began, impact_at);
        // A round that is decided has been paid for.
        if let Some(winner) = self.winner(world) {
            self.pilots.clear();
            self.is_resting = true;
            world.decide_round(winner);
        }
        Ok(())
    }

    fn owed_to(&self, ship: Id) -> u32 {
        self.pilots.get(&ship).map_or(0, |run| run.points(0))
    }

    /// The planner's own pursuer comes only where no player flies one.
    fn enemies(&self, world: &World) -> Enemies {
        let is_flown = world.pursuers().iter().any(|pursuer| pursuer.pilot.is_some());
        let pursuer_at = world.tick() + PURSUER_WARNING_TICKS;
        Enemies { saucers: 0, pursuers: (!is_flown).into(), pursuer_at }
    }

    fn points(&mut self, _: Id, usual: u32) -> u32 {
        if self.is_resting { 0 } else { usual }
    }

    fn update(&mut self, world: &mut World) -> Outcome {
        let Contest { rounds, ended, .. } = *world.contest_mut();
        let now = world.tick();
        let is_gathering = self.gathered_at.is_none_or(|at| now < at);
        world.contest_mut().is_gathering = is_gathering;
        if is_gathering && !self.rota.players().eq(world.ships().iter().map(|ship| ship.id)) {
            self.begin_afresh(world);
        } else if let Some((ended, _)) = ended {
            if now >= ended + BREAK_TICKS {
                world.clear_arena();
                self.begin_round(world, rounds);
            }
        } else if let Some(winner) = self.play(world) {
            self.end_round(world, winner);
            if world.round().wave >= rounds {
                return Outcome::Won;
            }
        }
        Outcome::Open
    }
}

impl Hunt {
    fn begin_afresh(&mut self, world: &mut World) {
        for id in self.rota.players() {
            world.ship_mut(id).into_iter().for_each(|ship| ship.tally = Default::default());
        }
        world.clear_arena();
        world.skip_waves(0);
        self.begin(world);
    }

    fn begin_round(&mut self, world: &mut World, rounds: u32) {
        match self.duel {
            // A third player would change its terms, and so waits for the next match.
            Some(seed) => world.replay_field(seed),
            None => self.rota.add_latecomers(world),
        }
        let first_pursuers = self.rota.begin_round(world);
        world.line_up(|id| self.rota.players().any(|it| it == id) && !first_pursuers.contains(&id));
        let pilots = world.ships().iter().filter(|ship| ship.alive);
        self.pilots = pilots.map(|ship| (ship.id, Run::default())).collect();
        (self.first_pilots, self.is_resting) = (self.pilots.len().max(1) as u32, false);

        let (rocks, pace) = handicap(self.first_pilots, first_pursuers.len());
        world.begin_wave(ROCKS_IN_VIEW + self.first_pilots / 3, 1.0);
        if world.rules().rocks.count.is_none() {
            *world.rocks_in_reserve() += rocks.saturating_sub(world.rocks_left());
        }
        for &ship in &first_pursuers {
            world.give_pursuer(ship, None, Pace(pace), WAKING_TICKS);
        }
        self.converts_pace = Pace(pace - pace / 4);
        let (began, is_duel) = (world.tick(), self.duel.is_some());
        let (impact_at, is_gathering) =
            (began + CLOCK_TICKS, self.gathered_at.is_none_or(|at| began < at));
        *world.contest_mut() = Contest {
            rounds,
            is_duel,
            is_gathering,
            began,
            impact_at,
            first_pursuers,
            ..Contest::default()
        };
    }

    /// One tick of a round. It answers with the winner, once there is one.
    fn play(&mut self, world: &mut World) -> Option<Side> {
        for index in 0..world.events().len() {
            match world.events()[index] {
                Event::Death { ship, cause: Cause::Pursuer, by, pos, .. } => {
                    self.convert(world, ship, by, pos);
                }
                Event::Death { ship, .. } => {
                    world.ship_mut(ship).into_iter().for_each(|ship| ship.tally.lives = 1);
                    let impact_at = &mut world.contest_mut().impact_at;
                    impact_at.0 =
                        impact_at.0.saturating_sub((CRASH_TICKS / self.first_pilots).into());
                }
                _ => {}
            }
        }
        self.pilots.retain(|&id, run| {
            let Some(ship) = world.ship(id) else { return false };
            run.alive += u32::from(ship.alive);
            run.attended += u32::from(ship.alive && !ship.is_unattended);
            true
        });
        self.winner(world)
    }

    fn winner(&self, world: &mut World) -> Option<Side> {
        if self.pilots.is_empty() {
            Some(Side::Pursuers)
        } else if world.is_cleared() {
            Some(Side::Pilots)
        } else {
            (world.tick() >= world.contest_mut().impact_at).then_some(Side::Pursuers)
        }
    }

    fn convert(&mut self, world: &mut World, ship: Id, by: Id, pos: Vec2) {
        world.pay(ship, self.pilots.remove(&ship).unwrap_or_default().points(0), pos);
        let catcher = world.pursuer(by).and_then(|it| it.pilot);
        if let Some(catcher) = catcher.filter(|_| self.duel.is_none()) {
            let is_first = world.contest_mut().first_pursuers.contains(&catcher);
            world.score(catcher, if is_first { CATCH_POINTS } else { CATCH_POINTS / 2 }, pos);
        }
        world.contest_mut().converts.push(ship);
        world.give_pursuer(ship, Some(pos), self.converts_pace, WAKING_TICKS);
    }

    fn end_round(&mut self, world: &mut World, winner: Side) {
        // One who clears the field is taken to have lived out the clock, so haste never costs points.
        let spare = (world.contest_mut().impact_at.0.saturating_sub(world.tick().0)) as u32;
        let prize = if winner == Side::Pilots {
            WIN_POINTS + spare * POINTS_A_SECOND / TICKS_PER_SECOND
        } else {
            0
        };
        for (ship, run) in std::mem::take(&mut self.pilots) {
            world.pay(ship, run.points(prize), world.place_of_player(ship));
        }
        let pursuers = world.contest_mut().first_pursuers.clone();
        for &ship in pursuers.iter().filter(|_| winner == Side::Pursuers && self.duel.is_none()) {
            world.score(ship, WIN_POINTS, world.place_of_player(ship));
        }
        for (ship, owed) in self.rota.end_round(world, &pursuers) {
            world.score(ship, owed, world.place_of_player(ship));
        }
        self.is_resting = true;
        world.decide_round(winner);
    }
}

/// The rocks of a round, and the pace of its first pursuers.
fn handicap(pilots: u32, pursuers: usize) -> (u32, u8) {
    let (rocks_each, pace) = HANDICAPS[pursuers.clamp(1, HANDICAPS.len()) - 1];
    // Where several pursuers have fewer than their three pilots each, they are slower.
    let full = PILOTS_PER_PURSUER * pursuers;
    let short = if pursuers > 1 { full.saturating_sub(pilots as usize) } else { 0 };
    (pilots * rocks_each, pace - (SHORT_HANDED_PACE * short / pursuers.max(1)) as u8)
}
