//! What a scene sounds like, and from where.

use ejecta_session::scene::{Round, Scene};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{
    Cause, Event, EventKind, Id, Outcome, Part, PursuerState, RockKind, SaucerSize,
};
use ejecta_shared::rock::RockSize;

use super::mixer::{Mixer, Spot};
use super::music::Mood;
use super::sounds::{Drone, Sound};
use crate::view::View;
use crate::waves::WaveWatcher;

/// The pan at the edge of the view. All in one ear is tiring in headphones.
const WIDEST_PAN: f64 = 0.8;
/// How far outside the view a sound carries.
const EARSHOT: f64 = 700.0;
/// The share of its gain that another ship's sound keeps.
const OTHERS: f32 = 0.45;
/// The pursuer's tone starts to rise at this distance.
const MENACE_RANGE: f64 = 900.0;
const MENACE_OCTAVES: f32 = 2.0;
const SLOWEST_BEAT_SECONDS: f32 = 1.0;
const FASTEST_BEAT_SECONDS: f32 = 0.27;
/// The heart is at its fastest after this long, however many rocks are left.
const LONG_WAVE_SECONDS: f32 = 120.0;
/// Whoever comes into a round later than this has missed its fanfare.
const OPENING_SECONDS: f64 = 2.0;
/// The last seconds of an impactor are counted aloud.
const COUNTED_SECONDS: u32 = 5;

/// Quickens as a wave's rocks run out, and as it drags on.
#[derive(Default)]
struct Heart {
    most_rocks: u32,
    /// From 0 to 1. It does not fall when a split adds a rock.
    haste: f32,
    age: f32,
    since_beat: f32,
    high: bool,
}

impl Heart {
    fn beat(&mut self, round: &Round, seconds: f32) -> Option<Sound> {
        self.most_rocks = self.most_rocks.max(round.rocks_left);
        let counted = 1.0 - round.rocks_left as f32 / self.most_rocks as f32;
        self.age += seconds;
        let haste = round.cleared.unwrap_or(counted).max(self.age / LONG_WAVE_SECONDS).min(1.0);
        // A new wave may come a moment before the news that none of it is cleared.
        self.haste = if round.cleared.is_some() { haste } else { haste.max(self.haste) };
        self.since_beat += seconds;
        let quickening = (FASTEST_BEAT_SECONDS / SLOWEST_BEAT_SECONDS).powf(self.haste);
        if self.since_beat < SLOWEST_BEAT_SECONDS * quickening {
            return None;
        }
        (self.since_beat, self.high) = (0.0, !self.high);
        Some(if self.high { Sound::HighBeat } else { Sound::LowBeat })
    }
}

/// What is heard when it changes.
#[derive(Clone, Copy)]
struct CampaignFigures {
    earth: u8,
    has_boss: bool,
    impactors: usize,
    /// The whole seconds to the next impact.
    soonest: Option<u32>,
    multiplier: u8,
}

/// Remembers enough of the last scene to hear what no event tells.
#[derive(Default)]
pub(super) struct SoundDirector {
    /// As the picture has it.
    pub pan: Vec2,
    heart: Heart,
    waves: WaveWatcher,
    wave: u32,
    round_seconds: f64,
    lives: Option<u32>,
    lunging: Vec<Id>,
    /// Those that are not plain, since a rock is gone by the time that its break is heard.
    rocks: Vec<(Id, RockKind, Option<Part>)>,
    campaign: Option<CampaignFigures>,
    /// The whole seconds of warning that were left.
    countdown: Option<u32>,
}

impl SoundDirector {
    pub fn listen(&mut self, scene: &Scene, seconds: f32, mixer: &mut Mixer) {
        let special = scene.world.rocks.iter().filter(|rock| rock.kind != RockKind::Plain);
        let rocks = std::mem::replace(
            &mut self.rocks,
            special.map(|it| (it.id, it.kind, it.part)).collect(),
        );
        let field = SoundField { scene, view: View::of(scene, self.pan), rocks: &rocks };
        let events = scene.world.events.iter().flat_map(|it| [field.sound_of(it), field.clang(it)]);
        let lunging = scene.world.pursuers.iter().filter(|it| it.state == PursuerState::Lunging);
        let heard = std::mem::replace(&mut self.lunging, lunging.clone().map(|it| it.id).collect());
        let dashes = lunging.filter(|it| !heard.contains(&it.id));
        let dashes = dashes.map(|it| (Sound::Dash, field.spot_of_lunge(it.id, it.pos)));
        for (sound, spot) in events.flatten().chain(dashes) {
            if spot.gain > 0.0 {
                mixer.play(sound, spot);
            }
        }
        for drone in Drone::ALL {
            let (spot, tuning) = field.source_of(drone).unwrap_or((Spot::default(), 1.0));
            mixer.hum(drone, spot, tuning);
        }
        let mood = Mood::of(scene).filter(|_| mixer.music.gain > 0.0);
        mood.inspect(|&mood| mixer.music.follow(mood));
        let sounds =
            self.follow_round(scene, seconds).into_iter().chain(self.follow_campaign(scene));
        // The heart would beat against the music.
        let clashes =
            |sound: &Sound| mood.is_some() && matches!(sound, Sound::LowBeat | Sound::HighBeat);
        for sound in sounds.flatten().filter(|sound| !clashes(sound)) {
            mixer.play(sound, Spot::CENTRE);
        }
        // If the next wave has begun already, the fanfare would clash with its notes.
        if self.waves.advance(scene, seconds) && scene.round.rocks_left == 0 {
            mixer.play(Sound::Cleared, Spot::CENTRE);
        }
    }

    fn follow_campaign(&mut self, scene: &Scene) -> [Option<Sound>; 5] {
        let clocks = || scene.world.rocks.iter().filter_map(|rock| rock.impact_in);
        let own = scene.followed.and_then(|ship| scene.world.ship(ship));
        let now = scene.defence.as_ref().map(|defence| CampaignFigures {
            earth: defence.earth,
            has_boss: defence.boss.is_some(),
            impactors: clocks().count(),
            soonest: clocks().map(|seconds| seconds.ceil() as u32).min(),
            multiplier: own.and_then(|ship| ship.multiplier).unwrap_or(1),
        });
        let Some((was, now)) = std::mem::replace(&mut self.campaign, now).zip(now) else {
            return [None; 5];
        };
        let is_counted = now.soonest != was.soonest
            && now.soonest.is_some_and(|it| (1..=COUNTED_SECONDS).contains(&it));
        [
            (now.earth < was.earth).then_some(Sound::Impact),
            (now.has_boss && !was.has_boss).then_some(Sound::Boss),
            (now.impactors > 0 && was.impactors == 0).then_some(Sound::Impactor),
            is_counted.then_some(Sound::Tick),
            (now.multiplier > was.multiplier).then_some(Sound::Streak),
        ]
    }

    fn follow_round(&mut self, scene: &Scene, seconds: f32) -> [Option<Sound>; 4] {
        let round = &scene.round;
        // A session's clock may be trimmed back a little; a new round sets it back further.
        if round.seconds < self.round_seconds - 1.0 {
            *self = SoundDirector::default();
        }
        self.round_seconds = round.seconds;
        if round.outcome != Outcome::Open {
            *self = SoundDirector::default();
            return [None; 4];
        }
        let last_wave = std::mem::replace(&mut self.wave, scene.world.wave);
        if last_wave != self.wave {
            self.heart = Heart::default();
        }
        let has_cut_in = last_wave == 0 && round.seconds > OPENING_SECONDS;
        let new_wave = last_wave != self.wave && !has_cut_in;
        let has_goal = !scene.objective.announcement.is_empty() || scene.contest.is_some();
        let beats = has_goal && round.rocks_left > 0;
        let own = scene.own_pilot();
        let lives = scene
            .world
            .crew_lives
            .map(|lives| u32::from(lives) + 1)
            .or(own.map(|entry| entry.tally.lives));
        let had = std::mem::replace(&mut self.lives, lives);
        let countdown = round.pursuer_in.map(|seconds| seconds.ceil().max(1.0) as u32);
        let counted = std::mem::replace(&mut self.countdown, countdown) != countdown;
        [
            (new_wave && has_goal).then_some(Sound::Wave),
            beats.then(|| self.heart.beat(round, seconds)).flatten(),
            (had > Some(0) && lives > had).then_some(Sound::ExtraLife),
            (counted && countdown.is_some()).then_some(Sound::Alarm),
        ]
    }
}

/// A scene, as heard from its view.
struct SoundField<'a> {
    scene: &'a Scene,
    view: View,
    rocks: &'a [(Id, RockKind, Option<Part>)],
}

impl SoundField<'_> {
    fn sound_of(&self, event: &Event) -> Option<(Sound, Spot)> {
        let world = &self.scene.world;
        Some(match event.kind() {
            EventKind::Laser { ship, from, .. } => (Sound::Laser, self.spot_of(ship, from)),
            EventKind::Rescue { pos, .. } => (Sound::Rescue, self.spot(pos)),
            EventKind::Pickup { ship, item, pos, .. } => {
                (Sound::Pickup(item), self.spot_of(ship, pos))
            }
            // It is heard by what it does to Earth, from anywhere.
            EventKind::Impact { .. } => return None,
            EventKind::Break { rock, pos, radius, .. } => {
                let sound = match self.rocks.iter().find(|it| it.0 == rock) {
                    Some((.., Some(Part::Turret))) => Sound::Downed,
                    Some((.., Some(_))) => Sound::Impact,
                    Some((_, RockKind::Ice, _)) => Sound::Ice,
                    Some((_, RockKind::Volatile, _)) => Sound::Blast,
                    _ => Sound::Break(RockSize::of(radius)),
                };
                (sound, self.spot(pos))
            }
            EventKind::Shot { pos, .. } => (Sound::Shot, self.spot(pos)),
            EventKind::Merge { into, .. } => {
                (Sound::Merge, self.spot(world.rocks.iter().find(|rock| rock.id == into)?.pos))
            }
            EventKind::Downed { pos, .. } => (Sound::Downed, self.spot(pos)),
            EventKind::Lunge { pursuer, pos, .. } => {
                (Sound::WindUp, self.spot_of_lunge(pursuer, pos))
            }
            EventKind::Stun { pos, .. } => (Sound::Stun, self.spot(pos)),
            EventKind::Round { winner } => {
                let has_lost = self.scene.own_side().is_some_and(|side| side != winner);
                (if has_lost { Sound::Lost } else { Sound::Won }, Spot::CENTRE)
            }
            // Its last round has just been heard to end.
            EventKind::End { .. } if self.scene.contest.is_some() => return None,
            EventKind::Death { cause: Cause::Pursuer, pos, .. } => (Sound::Catch, self.spot(pos)),
            EventKind::Death { ship, pos, .. } => (Sound::Death, self.spot_of(ship, pos)),
            EventKind::Spawn { ship, .. } => {
                (Sound::Spawn, self.spot_of(ship, world.ship(ship)?.pos))
            }
            EventKind::Jump { ship, to, .. } => (Sound::Jump, self.spot_of(ship, to)),
            EventKind::End { outcome: Outcome::Won, .. } => (Sound::Won, Spot::CENTRE),
            EventKind::End { outcome: Outcome::Lost, .. } => (Sound::Lost, Spot::CENTRE),
            EventKind::End { .. } | EventKind::Smash { .. } | EventKind::Score { .. } => {
                return None;
            }
        })
    }

    /// Of a laser on a pursuer's hull, or on armour.
    fn clang(&self, event: &Event) -> Option<(Sound, Spot)> {
        let Event::Laser { ship, to, hit: Some(hit), .. } = *event else { return None };
        let is_pursuer = self.scene.world.pursuers.iter().any(|pursuer| pursuer.id == hit);
        let is_armour = self
            .scene
            .world
            .rocks
            .iter()
            .any(|it| it.id == hit && (it.kind == RockKind::Iron || it.armour > 0));
        let sound = is_pursuer.then_some(Sound::Shove).or(is_armour.then_some(Sound::Dent))?;
        Some((sound, self.spot_of(ship, to)))
    }

    /// A lunge is loud for the one who flies it, and for the one whom it is aimed at.
    fn spot_of_lunge(&self, pursuer: Id, pos: Vec2) -> Spot {
        let pursuer = self.scene.world.pursuers.iter().find(|it| it.id == pursuer);
        let mut parties = pursuer.into_iter().flat_map(|it| [it.pilot, it.target]).flatten();
        self.spot(pos).quieter(if parties.any(|ship| self.scene.is_featured(ship)) {
            1.0
        } else {
            OTHERS
        })
    }

    /// Where a drone comes from and how it is tuned, if anything causes it. The nearest cause wins.
    fn source_of(&self, drone: Drone) -> Option<(Spot, f32)> {
        let world = &self.scene.world;
        let featured = self.scene.followed.or(self.scene.you);
        let ship = featured.and_then(|ship| world.ship(ship)).filter(|ship| ship.alive);
        let listener = ship.map_or(self.view.centre, |ship| ship.pos);
        let distance = |pos: &Vec2| self.view.torus.distance(listener, *pos);
        let nearer = |a: &Vec2, b: &Vec2| distance(a).total_cmp(&distance(b));
        let siren = |size| {
            let saucers = world.saucers.iter().filter(|saucer| saucer.size == size);
            Some((self.spot(saucers.map(|saucer| saucer.pos).min_by(nearer)?), 1.0))
        };
        match drone {
            Drone::Thrust => ship.map(|ship| {
                let tuning = if ship.thrust < 0.0 { 1.8 } else { 1.0 };
                (self.spot(ship.pos).quieter(ship.thrust.abs() as f32), tuning)
            }),
            Drone::LargeSiren => siren(SaucerSize::Large),
            Drone::SmallSiren => siren(SaucerSize::Small),
            Drone::Pursuer => {
                let awake = world.pursuers.iter().filter(|pursuer| pursuer.lunge.is_solid());
                let pos = awake.map(|pursuer| pursuer.pos).min_by(nearer)?;
                let menace = ship.map_or(0.0, |_| (1.0 - distance(&pos) / MENACE_RANGE).max(0.0));
                let menace = menace.powi(2) as f32;
                Some((self.spot(pos).quieter(0.3 + 0.7 * menace), (MENACE_OCTAVES * menace).exp2()))
            }
        }
    }

    fn spot(&self, pos: Vec2) -> Spot {
        let across = (self.view.offset(pos).x / (self.view.extent.x / 2.0)).clamp(-1.0, 1.0);
        let nearness = (1.0 - self.view.distance_outside(pos) / EARSHOT).max(0.0);
        Spot { pan: (across * WIDEST_PAN) as f32, gain: nearness.powi(2) as f32 }
    }

    fn spot_of(&self, ship: Id, pos: Vec2) -> Spot {
        self.spot(pos).quieter(if self.scene.is_featured(ship) { 1.0 } else { OTHERS })
    }
}
