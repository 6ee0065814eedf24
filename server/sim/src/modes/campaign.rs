//! `campaign`: a crew defends Earth through a list of waves, with shared lives and an ending.

use std::ops::Range;

use ejecta_shared::defence::{BREAK_TICKS, Defence, EARTH_HEALTH, MAX_CREW_LIVES};
use ejecta_shared::pilot::Observation;
use ejecta_shared::rules::{CampaignRules, Difficulty, Rules, WaveRules};
use ejecta_shared::state::{Id, Outcome};
use ejecta_shared::time::{TICK_SECONDS, Tick, ticks};

use super::{Enemies, GameMode, ModeSettings};
use crate::world::{FieldMix, Impossible, World};

/// The first impactor of a wave comes after this many seconds.
const OPENING_SECONDS: f64 = 5.0;
/// From one impactor to the next, in mean gaps. So they sometimes come together.
const GAPS: Range<f64> = 0.0..2.0;
const PURSUERS_ARRIVE_TICKS: u32 = ticks(8.0);
const PURSUER_REST_TICKS: u32 = ticks(6.0);
/// A larger crew meets the enemies of this many.
const LARGEST_CREW: usize = 64;
/// So many of any crew are taken to be dodging, and not firing. That is most of a lone pilot.
const DODGERS: f64 = 0.6;
/// Each pilot is paid for a cleared wave by what is left of Earth.
const POINTS_PER_HEALTH: u32 = 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Campaign {
    wave: WaveRules,
    began: Tick,
    /// The most pilots that this wave has had, and so whose work it holds.
    shares: u32,
    /// The next comes when this reaches one.
    impactor_charge: f64,
}

/// What a difficulty and a crew make of a wave's amounts.
struct Scale {
    impactors: f64,
    armour: f64,
    extra_saucers: usize,
    extra_pursuers: usize,
}

impl Scale {
    fn of(world: &World) -> Scale {
        let crew = world.ships().len().clamp(1, LARGEST_CREW);
        let (armour, pursuers) = match world.rules().difficulty {
            Difficulty::Easy => (0.55, 0),
            Difficulty::Normal => (1.0, 0),
            Difficulty::Hard => (1.05, 1),
        };
        Scale {
            impactors: libm::pow(crew as f64, 0.2),
            armour: armour * (crew as f64 - DODGERS),
            extra_saucers: crew / 4,
            extra_pursuers: pursuers + crew / 3,
        }
    }
}

impl GameMode for Campaign {
    /// The lives are the crew's. A ship has one for as long as it or its pod is there.
    fn settings(&self, rules: &Rules) -> ModeSettings {
        ModeSettings {
            lives: 1,
            points_per_life: None,
            pursuer_rest: Some(PURSUER_REST_TICKS),
            ..ModeSettings::usual(rules)
        }
    }

    fn begin(&mut self, world: &mut World) {
        let rules = world.rules().clone();
        let lives = rules.ship.lives.min(MAX_CREW_LIVES.into()) as u8;
        let waves = rules.campaign.waves().len() as u32;
        *world.defence_mut() = Defence { earth: EARTH_HEALTH, lives, waves, ..Defence::default() };
        world.skip_waves(rules.campaign.start.clamp(1, waves.max(1)) - 1);
        self.begin_wave(world);
    }

    fn resume(&mut self, world: &mut World, seen: &Observation) -> Result<(), Impossible> {
        let waves = world.rules().campaign.waves().len() as u32;
        if seen.wave > waves {
            return Err(Impossible::Field("wave"));
        }
        let earth = seen.earth.filter(|&earth| earth <= EARTH_HEALTH);
        let lives = seen.crew_lives.filter(|&lives| lives <= MAX_CREW_LIVES);
        *world.defence_mut() = Defence {
            earth: earth.ok_or(Impossible::Field("earth"))?,
            lives: lives.ok_or(Impossible::Field("crew_lives"))?,
            waves,
            pickups: seen.pickups.iter().flatten().map(|it| world.guess_pickup(it)).collect(),
            ..Defence::default()
        };
        world.rehearse(|world| self.begin_wave(world));
        self.impactor_charge = 1.0 - world.rng().between(GAPS) / 2.0;
        // A cleared wave has been paid for.
        world.defence_mut().cleared_at = world.is_cleared().then_some(world.tick());
        Ok(())
    }

    fn enemies(&self, world: &World) -> Enemies {
        let Scale { extra_saucers, extra_pursuers, .. } = Scale::of(world);
        let is_resting = world.round().defence.as_ref().is_some_and(|it| it.cleared_at.is_some());
        let scaled =
            |count: u32, extra| if count == 0 || is_resting { 0 } else { count as usize + extra };
        Enemies {
            saucers: scaled(self.wave.saucers, extra_saucers),
            pursuers: scaled(self.wave.pursuers, extra_pursuers),
            pursuer_at: (self.began + PURSUERS_ARRIVE_TICKS).max(world.tick() + ticks(3.0)),
        }
    }

    fn update(&mut self, world: &mut World) -> Outcome {
        world.tend_pods();
        world.tend_pickups();
        world.strike_earth();
        world.note_boss();
        if world.rules().campaign != CampaignRules::default() {
            world.unrank_scores();
        }
        let &mut Defence { earth, lives, waves, cleared_at, .. } = world.defence_mut();
        if earth == 0 || (lives == 0 && cleared_at.is_none() && world.is_crew_down()) {
            return Outcome::Lost;
        }
        match cleared_at {
            Some(at) if world.tick() >= at + BREAK_TICKS => self.begin_wave(world),
            Some(_) => {}
            None if world.is_cleared() => {
                self.end_wave(world);
                if world.round().wave >= waves {
                    return Outcome::Won;
                }
            }
            None => self.press_on(world),
        }
        Outcome::Open
    }
}

impl Campaign {
    fn begin_wave(&mut self, world: &mut World) {
        let (rules, number) = (world.rules().clone(), world.round().wave + 1);
        let wave = rules.campaign.waves().get(number as usize - 1).cloned().unwrap_or_default();
        let crew = world.ships().len().clamp(1, LARGEST_CREW) as u32;
        if let Some(boss) = wave.boss {
            world.bring_boss(boss, crew);
        }
        world.set_field_mix(FieldMix::of(&wave));
        // A crew breaks rocks faster than one pilot, and would otherwise wait for them.
        let field = (wave.field + crew / 2).min(wave.rocks * crew);
        world.begin_wave(field, wave.speed);
        if rules.rocks.count.is_none() {
            *world.rocks_in_reserve() += wave.rocks * crew - field;
        }
        let defence = world.defence_mut();
        (defence.name, defence.line) = (wave.name.clone(), wave.line.clone());
        defence.checkpoint = rules.campaign.checkpoints(number).last().unwrap_or(1);
        defence.cleared_at = None;
        let head_start = wave.impactors * Scale::of(world).impactors * OPENING_SECONDS / 60.0;
        let impactor_charge = if head_start > 0.0 { 1.0 - head_start } else { 0.0 };
        *self = Campaign { wave, began: world.tick(), shares: crew, impactor_charge };
    }

    /// Impactors keep coming until the last rock is in sight, so a crew that dawdles pays for it.
    fn press_on(&mut self, world: &mut World) {
        let crew = world.ships().len().min(LARGEST_CREW) as u32;
        if crew > self.shares {
            world.reinforce_boss(self.shares, crew);
            // A latecomer brings rocks only to a wave that has some in reserve.
            let reserve = world.rocks_in_reserve();
            *reserve += (*reserve).min(1) * (crew - self.shares) * self.wave.rocks;
            self.shares = crew;
        }
        if world.has_work_but_impactors() {
            self.impactor_charge +=
                self.wave.impactors * Scale::of(world).impactors * TICK_SECONDS / 60.0;
        }
        let armour = || (f64::from(self.wave.armour) * Scale::of(world).armour).round() as u16;
        if let Some(armour) = (self.impactor_charge >= 1.0).then(armour)
            && world.bring_impactor(armour)
        {
            self.impactor_charge -= world.rng().between(GAPS);
        }
    }

    fn end_wave(&mut self, world: &mut World) {
        // A lone pilot has nobody to rescue them.
        let (now, reward) = (world.tick(), if self.shares == 1 { 3 } else { 1 });
        let defence = world.defence_mut();
        defence.cleared_at = Some(now);
        defence.lives = (defence.lives + reward).min(MAX_CREW_LIVES);
        let points = u32::from(defence.earth) * POINTS_PER_HEALTH;
        let crew: Vec<(Id, _)> = world.ships().iter().map(|it| (it.id, it.flight.pos)).collect();
        for (ship, pos) in crew {
            world.score(ship, points, pos);
        }
        world.stand_down();
    }
}
