//! The recipe of every sound.

use ejecta_shared::pilot::Item;
use ejecta_shared::rock::RockSize;

use super::Cue;
use super::synth::Tone;
use super::synth::Wave::{self, Brass, Noise, Reed, Sine};

const A3: f32 = 220.0;
const C4: f32 = 261.63;
const E4: f32 = 329.63;
const G4: f32 = 392.0;
const A4: f32 = 440.0;
const C5: f32 = 523.25;
const E5: f32 = 659.26;
const G5: f32 = 783.99;
const A5: f32 = 880.0;
const C6: f32 = 1_046.5;
const E6: f32 = 1_318.5;
const G6: f32 = 1_568.0;

/// A sound that plays once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sound {
    Laser,
    Shot,
    Break(RockSize),
    Merge,
    Downed,
    Death,
    Spawn,
    Jump,
    WindUp,
    Dash,
    Shove,
    Stun,
    Catch,
    Dent,
    Ice,
    Blast,
    Impactor,
    Tick,
    Impact,
    Rescue,
    Streak,
    Boss,
    Pickup(Item),
    LowBeat,
    HighBeat,
    Alarm,
    Wave,
    Cleared,
    ExtraLife,
    Won,
    Lost,
    Cue(Cue),
}

impl Sound {
    pub fn tones(self) -> &'static [Tone] {
        match self {
            Sound::Laser => LASER,
            Sound::Shot => SHOT,
            Sound::Break(RockSize::Large) => LARGE_BREAK,
            Sound::Break(RockSize::Medium) => MEDIUM_BREAK,
            Sound::Break(RockSize::Small) => SMALL_BREAK,
            Sound::Merge => MERGE,
            Sound::Downed => DOWNED,
            Sound::Death => DEATH,
            Sound::Spawn => SPAWN,
            Sound::Jump => JUMP,
            Sound::WindUp => WIND_UP,
            Sound::Dash => DASH,
            Sound::Shove => SHOVE,
            Sound::Stun => STUN,
            Sound::Catch => CATCH,
            Sound::Dent => DENT,
            Sound::Ice => ICE,
            Sound::Blast => BLAST,
            Sound::Impactor => IMPACTOR,
            Sound::Tick => TICK,
            Sound::Impact => IMPACT,
            Sound::Rescue => RESCUE,
            Sound::Streak => STREAK,
            Sound::Boss => BOSS,
            Sound::Pickup(Item::Spread) => SPREAD,
            Sound::Pickup(Item::Pierce) => PIERCE,
            Sound::Pickup(Item::Shield) => SHIELD,
            Sound::Pickup(Item::Pulse) => PULSE,
            Sound::Pickup(_) => REPAIR,
            Sound::LowBeat => LOW_BEAT,
            Sound::HighBeat => HIGH_BEAT,
            Sound::Alarm => ALARM,
            Sound::Wave => WAVE,
            Sound::Cleared => CLEARED,
            Sound::ExtraLife => EXTRA_LIFE,
            Sound::Won => WON,
            Sound::Lost => LOST,
            Sound::Cue(Cue::Move) => MOVE,
            Sound::Cue(Cue::Accept) => ACCEPT,
            Sound::Cue(Cue::Back) => BACK,
            Sound::Cue(Cue::Chat) => CHAT,
            Sound::Cue(Cue::Ready) => READY,
            Sound::Cue(Cue::Countdown) => COUNTDOWN,
            Sound::Cue(Cue::Go) => GO,
            Sound::Cue(Cue::Podium) => PODIUM,
        }
    }

    /// Whether it comes so often that it is tuned a little differently each time.
    pub fn varies(self) -> bool {
        matches!(
            self,
            Sound::Laser
                | Sound::Shot
                | Sound::Break(_)
                | Sound::Merge
                | Sound::Dent
                | Sound::Ice
                | Sound::Blast
        )
    }
}

const LASER: &[Tone] = &[
    Tone::glide(Brass, [1_900.0, 240.0], 0.17, 0.17),
    Tone::glide(Noise, [6_000.0, 1_500.0], 0.04, 0.08),
];
const SHOT: &[Tone] = &[
    Tone::glide(Reed, [380.0, 1_100.0], 0.06, 0.14),
    Tone::glide(Reed, [1_100.0, 520.0], 0.14, 0.14).after(0.04),
];
const LARGE_BREAK: &[Tone] =
    &[Tone::glide(Noise, [900.0, 50.0], 1.0, 0.45), Tone::glide(Sine, [105.0, 34.0], 0.5, 0.45)];
const MEDIUM_BREAK: &[Tone] = &[
    Tone::glide(Noise, [1_900.0, 140.0], 0.55, 0.35),
    Tone::glide(Sine, [170.0, 60.0], 0.25, 0.3),
];
const SMALL_BREAK: &[Tone] = &[
    Tone::glide(Noise, [4_200.0, 500.0], 0.28, 0.28),
    Tone::glide(Sine, [330.0, 130.0], 0.12, 0.18),
];
const MERGE: &[Tone] = &[Tone::glide(Sine, [70.0, 150.0], 0.3, 0.3)];
const DOWNED: &[Tone] = &[
    Tone::glide(Noise, [3_000.0, 100.0], 0.9, 0.4),
    Tone::glide(Reed, [1_400.0, 90.0], 0.7, 0.16),
];
const DEATH: &[Tone] = &[
    Tone::glide(Noise, [3_500.0, 40.0], 1.8, 0.55),
    Tone::glide(Sine, [120.0, 28.0], 0.9, 0.55),
    Tone::glide(Brass, [620.0, 45.0], 1.2, 0.18),
];
const SPAWN: &[Tone] =
    &[Tone::glide(Sine, [A3, A5], 0.4, 0.18), Tone::note(Sine, E6, 0.4, 0.1).after(0.2)];
const JUMP: &[Tone] = &[
    Tone::glide(Brass, [140.0, 3_000.0], 0.35, 0.18),
    Tone::glide(Noise, [300.0, 6_000.0], 0.35, 0.14),
];
/// A whine that climbs in three steps, so that the ear can time the lunge.
const WIND_UP: &[Tone] = &[
    Tone::glide(Brass, [330.0, 480.0], 0.2, 0.24),
    Tone::glide(Brass, [480.0, 700.0], 0.2, 0.27).after(0.16),
    Tone::glide(Brass, [700.0, 1_300.0], 0.22, 0.3).after(0.32),
];
const DASH: &[Tone] = &[
    Tone::glide(Noise, [5_000.0, 300.0], 0.55, 0.35),
    Tone::glide(Brass, [260.0, 70.0], 0.5, 0.25),
];
/// A clang: the partials of a bell are no multiples of one another.
const SHOVE: &[Tone] = &[
    Tone::note(Sine, 830.0, 0.3, 0.2),
    Tone::note(Sine, 2_290.0, 0.2, 0.12),
    Tone::glide(Noise, [7_000.0, 2_000.0], 0.05, 0.15),
];
const STUN: &[Tone] = &[
    Tone::glide(Sine, [190.0, 45.0], 0.35, 0.4),
    Tone::glide(Reed, [900.0, 600.0], 0.2, 0.13).after(0.12),
    Tone::glide(Reed, [680.0, 430.0], 0.2, 0.12).after(0.3),
    Tone::glide(Reed, [500.0, 180.0], 0.5, 0.11).after(0.48),
];
/// A saw bites, over a tritone.
const CATCH: &[Tone] = &[
    Tone::glide(Noise, [6_500.0, 60.0], 1.2, 0.45),
    Tone::glide(Sine, [130.0, 28.0], 0.9, 0.45),
    Tone::glide(Brass, [156.0, 147.0], 1.5, 0.16).after(0.15),
    Tone::glide(Brass, [110.0, 104.0], 1.5, 0.18).after(0.15),
];
const DENT: &[Tone] = &[Tone::note(Reed, 310.0, 0.12, 0.13), Tone::note(Sine, 1_170.0, 0.18, 0.1)];
const ICE: &[Tone] = &[
    Tone::glide(Noise, [7_500.0, 3_000.0], 0.2, 0.16),
    Tone::note(Sine, 2_640.0, 0.25, 0.09),
    Tone::note(Sine, 3_520.0, 0.3, 0.07).after(0.05),
];
const BLAST: &[Tone] =
    &[Tone::glide(Noise, [2_500.0, 60.0], 0.7, 0.42), Tone::glide(Brass, [150.0, 35.0], 0.45, 0.3)];
/// The whistle of something that falls.
const IMPACTOR: &[Tone] = &[Tone::glide(Sine, [1_700.0, 600.0], 1.1, 0.16)];
const TICK: &[Tone] = &[Tone::note(Reed, 1_245.0, 0.07, 0.14)];
const IMPACT: &[Tone] = &[
    Tone::glide(Noise, [1_200.0, 30.0], 2.6, 0.55),
    Tone::glide(Sine, [75.0, 24.0], 2.0, 0.55),
    Tone::glide(Noise, [500.0, 40.0], 1.6, 0.35).after(0.35),
];
const RESCUE: &[Tone] = &[
    Tone::glide(Sine, [G4, C5], 0.15, 0.22),
    Tone::note(Brass, G5, 0.2, 0.16).after(0.12),
    Tone::note(Brass, C6, 0.5, 0.16).after(0.24),
];
const STREAK: &[Tone] = &[Tone::glide(Sine, [A5, 2.0 * A5], 0.12, 0.13)];
const BOSS: &[Tone] = &[
    Tone::note(Brass, 55.0, 2.4, 0.35),
    Tone::note(Brass, 82.4, 2.2, 0.25).after(0.3),
    Tone::note(Brass, 116.5, 2.0, 0.22).after(0.6),
];
const SPREAD: &[Tone] = &[
    Tone::glide(Reed, [C5, G4], 0.3, 0.1),
    Tone::note(Reed, C5, 0.3, 0.1),
    Tone::glide(Reed, [C5, G5], 0.3, 0.1),
];
const PIERCE: &[Tone] = &[Tone::glide(Brass, [A4, 4.0 * A5], 0.35, 0.18)];
const SHIELD: &[Tone] =
    &[Tone::glide(Sine, [A3, A4], 0.6, 0.22), Tone::glide(Sine, [E4, E5], 0.6, 0.18)];
const PULSE: &[Tone] = &[
    Tone::glide(Reed, [2_400.0, 50.0], 0.8, 0.22),
    Tone::glide(Noise, [200.0, 6_000.0], 0.4, 0.2),
];
const REPAIR: &[Tone] =
    &[Tone::note(Sine, E5, 0.5, 0.2), Tone::note(Sine, C5, 0.8, 0.2).after(0.18)];
const LOW_BEAT: &[Tone] = &[Tone::glide(Reed, [78.0, 58.0], 0.16, 0.2)];
const HIGH_BEAT: &[Tone] = &[Tone::glide(Reed, [88.0, 65.0], 0.16, 0.2)];
const ALARM: &[Tone] =
    &[Tone::note(Brass, 622.0, 0.3, 0.2), Tone::note(Brass, A4, 0.45, 0.2).after(0.2)];
const WAVE: &[Tone] = &[
    Tone::note(Reed, A3, 0.5, 0.12),
    Tone::note(Reed, E4, 0.5, 0.12).after(0.12),
    Tone::note(Reed, A4, 0.9, 0.12).after(0.24),
];
/// A fanfare, which is over before the next wave's notes.
const CLEARED: &[Tone] = &[
    Tone::note(Brass, C5, 0.16, 0.16).after(0.1),
    Tone::note(Brass, C5, 0.16, 0.16).after(0.22),
    Tone::note(Brass, E5, 0.16, 0.16).after(0.34),
    Tone::note(Brass, G5, 0.3, 0.16).after(0.46),
    Tone::note(Brass, C6, 1.2, 0.13).after(0.7),
    Tone::note(Reed, G5, 1.2, 0.08).after(0.7),
    Tone::note(Reed, E5, 1.2, 0.08).after(0.7),
    Tone::note(Reed, C4, 1.2, 0.12).after(0.7),
    Tone::glide(Noise, [7_000.0, 3_000.0], 0.8, 0.05).after(0.7),
];
const EXTRA_LIFE: &[Tone] = &[
    Tone::note(Sine, C6, 0.25, 0.18),
    Tone::note(Sine, E6, 0.25, 0.18).after(0.08),
    Tone::note(Sine, G6, 0.6, 0.18).after(0.16),
];
const WON: &[Tone] = &[
    Tone::note(Reed, C5, 0.4, 0.14).after(0.3),
    Tone::note(Reed, E5, 0.4, 0.14).after(0.45),
    Tone::note(Reed, G5, 1.4, 0.12).after(0.6),
    Tone::note(Reed, C6, 1.4, 0.12).after(0.75),
];
const LOST: &[Tone] = &[
    Tone::note(Reed, E4, 0.6, 0.15).after(0.7),
    Tone::note(Reed, C4, 0.6, 0.15).after(1.05),
    Tone::glide(Reed, [A3, 200.0], 1.6, 0.17).after(1.4),
];
const MOVE: &[Tone] = &[Tone::note(Sine, G5, 0.06, 0.14)];
const ACCEPT: &[Tone] =
    &[Tone::note(Sine, G5, 0.1, 0.18), Tone::note(Sine, C6, 0.2, 0.18).after(0.06)];
const BACK: &[Tone] =
    &[Tone::note(Sine, G5, 0.1, 0.16), Tone::note(Sine, C5, 0.16, 0.16).after(0.06)];
const CHAT: &[Tone] =
    &[Tone::note(Sine, E6, 0.12, 0.1), Tone::note(Sine, G6, 0.2, 0.1).after(0.07)];
const READY: &[Tone] =
    &[Tone::glide(Reed, [E4, A4], 0.09, 0.14), Tone::note(Sine, A5, 0.35, 0.18).after(0.07)];
const COUNTDOWN: &[Tone] = &[Tone::note(Reed, A4, 0.3, 0.2)];
const GO: &[Tone] = &[
    Tone::note(Reed, A5, 0.9, 0.18),
    Tone::note(Brass, A4, 0.9, 0.12),
    Tone::glide(Noise, [400.0, 5_000.0], 0.5, 0.1),
];
/// A bugle call, which ends on a chord.
const PODIUM: &[Tone] = &[
    Tone::note(Brass, G4, 0.2, 0.16),
    Tone::note(Brass, C5, 0.2, 0.16).after(0.14),
    Tone::note(Brass, E5, 0.2, 0.16).after(0.28),
    Tone::note(Brass, G5, 0.45, 0.16).after(0.42),
    Tone::note(Brass, E5, 0.2, 0.16).after(0.7),
    Tone::note(Brass, G5, 1.8, 0.14).after(0.84),
    Tone::note(Reed, C6, 1.8, 0.08).after(0.84),
    Tone::note(Reed, E5, 1.8, 0.08).after(0.84),
    Tone::note(Reed, C4, 1.8, 0.12).after(0.84),
];

/// A sound that lasts for as long as its cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Drone {
    Thrust,
    LargeSiren,
    SmallSiren,
    Pursuer,
}

/// A steady pitch with a wobble.
pub(super) struct Timbre {
    pub wave: Wave,
    pub hertz: f32,
    pub gain: f32,
    pub wobble_hertz: f32,
    /// How far the wobble moves the pitch, as a share of it.
    pub vibrato: f32,
    /// How far the wobble lowers the gain, as a share of it.
    pub tremolo: f32,
}

impl Drone {
    /// In the order of their discriminants.
    pub const ALL: [Drone; 4] =
        [Drone::Thrust, Drone::LargeSiren, Drone::SmallSiren, Drone::Pursuer];

    pub fn timbre(self) -> Timbre {
        let (wave, hertz, gain, wobble_hertz, vibrato, tremolo) = match self {
            Drone::Thrust => (Noise, 240.0, 0.17, 21.0, 0.1, 0.25),
            Drone::LargeSiren => (Reed, 390.0, 0.035, 3.2, 0.2, 0.0),
            Drone::SmallSiren => (Reed, 940.0, 0.03, 6.5, 0.17, 0.0),
            Drone::Pursuer => (Brass, 98.0, 0.15, 2.5, 0.01, 0.7),
        };
        Timbre { wave, hertz, gain, wobble_hertz, vibrato, tremolo }
    }
}
