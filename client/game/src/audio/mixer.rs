//! Sums the sounds into stereo samples that never clip.

use std::f32::consts::FRAC_PI_4;

use ejecta_shared::rng::Rng;

use super::limiter::Limiter;
use super::music::Music;
use super::sounds::{Drone, Sound, Timbre};
use super::synth::{Oscillator, SAMPLE_RATE, Voice, Wave};

/// Past this many tones, the faintest gives way.
pub(super) const MAX_VOICES: usize = 48;
/// The share of the way to a new level that each sample goes: about 15 ms in all.
const EASING: f32 = 1.0 / (0.015 * SAMPLE_RATE);
/// A drone that is not renewed stops, so that a stalled window does not hum.
const DRONE_SAMPLES: usize = SAMPLE_RATE as usize / 2;
const INAUDIBLE: f32 = 1e-4;
const DETUNING: f64 = 0.07;

/// Where a sound is heard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spot {
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    pub gain: f32,
}

impl Spot {
    pub const CENTRE: Spot = Spot { pan: 0.0, gain: 1.0 };

    pub fn quieter(self, share: f32) -> Spot {
        Spot { gain: self.gain * share, ..self }
    }

    /// The gains of left and right, whose power is the same wherever it is.
    fn gains(self) -> [f32; 2] {
        let (right, left) = ((self.pan + 1.0) * FRAC_PI_4).sin_cos();
        [left, right].map(|gain| sane(gain * self.gain, 1.0))
    }
}

/// A value that moves smoothly to its target, since a jump would click.
#[derive(Clone, Copy, Debug, Default)]
struct Eased {
    value: f32,
    target: f32,
}

impl Eased {
    fn at(value: f32) -> Eased {
        Eased { value, target: value }
    }

    #[inline]
    fn next(&mut self) -> f32 {
        let gap = self.target - self.value;
        self.value = if gap.abs() < INAUDIBLE { self.target } else { self.value + gap * EASING };
        self.value
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Fader([Eased; 2]);

impl Fader {
    fn aim(&mut self, spot: Spot) {
        [self.0[0].target, self.0[1].target] = spot.gains();
    }

    fn level(&self) -> f32 {
        self.0.iter().map(|side| side.value.max(side.target)).sum()
    }

    fn add(&mut self, frames: &mut [[f32; 2]], mut source: impl FnMut() -> f32) {
        for [left, right] in frames {
            let sample = source();
            *left += sample * self.0[0].next();
            *right += sample * self.0[1].next();
        }
    }
}

struct Playing {
    voice: Voice,
    fader: Fader,
    /// A menu's sound plays on through a hush.
    is_cue: bool,
}

impl Playing {
    fn loudness(&self) -> f32 {
        self.voice.loudness() * self.fader.level()
    }
}

struct Humming {
    timbre: Timbre,
    carrier: Oscillator,
    wobble: Oscillator,
    tuning: Eased,
    fader: Fader,
    samples_left: usize,
}

impl Humming {
    fn new(drone: Drone) -> Humming {
        let timbre = drone.timbre();
        let (carrier, wobble) = (Oscillator::new(timbre.wave, 0), Oscillator::new(Wave::Sine, 0));
        let (tuning, fader) = (Eased::at(1.0), Fader::default());
        Humming { timbre, carrier, wobble, tuning, fader, samples_left: 0 }
    }

    fn add(&mut self, frames: &mut [[f32; 2]]) {
        let Humming { timbre, carrier, wobble, tuning, fader, samples_left } = self;
        if *samples_left == 0 {
            fader.aim(Spot::default());
        }
        *samples_left = samples_left.saturating_sub(frames.len());
        if fader.level() == 0.0 {
            return;
        }
        fader.add(frames, || {
            let tuning = tuning.next();
            let swing = wobble.sample(timbre.wobble_hertz * tuning);
            let sample = carrier.sample(timbre.hertz * tuning * (1.0 + timbre.vibrato * swing));
            sample * timbre.gain * (1.0 - timbre.tremolo * (0.5 + 0.5 * swing))
        });
    }
}

pub(super) struct Mixer {
    playing: Vec<Playing>,
    drones: [Humming; Drone::ALL.len()],
    pub music: Music,
    limiter: Limiter,
    volume: Eased,
    rng: Rng,
}

impl Mixer {
    pub fn new() -> Mixer {
        Mixer {
            playing: Vec::with_capacity(MAX_VOICES + 1),
            drones: Drone::ALL.map(Humming::new),
            music: Music::default(),
            limiter: Limiter::new(),
            volume: Eased::at(1.0),
            rng: Rng::new(0, 0),
        }
    }

    /// From 0 to 1. It is squared, so that equal steps sound about equal.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume.target = sane(volume, 1.0).powi(2);
        if self.playing.is_empty() && self.drones.iter().all(|drone| drone.fader.level() == 0.0) {
            self.volume.value = self.volume.target;
        }
    }

    pub fn play(&mut self, sound: Sound, spot: Spot) {
        let tuning = if sound.varies() { 1.0 + self.rng.between(-DETUNING..DETUNING) } else { 1.0 };
        for tone in sound.tones() {
            let voice = Voice::new(tone, tuning as f32, self.rng.bits());
            let fader = Fader(spot.gains().map(Eased::at));
            self.playing.push(Playing { voice, fader, is_cue: matches!(sound, Sound::Cue(_)) });
            if self.playing.len() > MAX_VOICES {
                self.playing.sort_unstable_by(|a, b| b.loudness().total_cmp(&a.loudness()));
                self.playing.pop();
            }
        }
    }

    /// Keeps a drone going for a moment. `tuning` multiplies its pitch and its wobble.
    pub fn hum(&mut self, drone: Drone, spot: Spot, tuning: f32) {
        let humming = &mut self.drones[drone as usize];
        humming.fader.aim(spot);
        humming.tuning.target = sane(tuning, 16.0);
        humming.samples_left = DRONE_SAMPLES;
    }

    /// Fades out all that belongs to the game.
    pub fn hush(&mut self) {
        self.music.stop();
        let voices = self.playing.iter_mut().filter(|it| !it.is_cue).map(|it| &mut it.fader);
        let drones = self.drones.iter_mut().map(|drone| &mut drone.fader);
        voices.chain(drones).for_each(|fader| fader.aim(Spot::default()));
    }

    /// Writes the next frames, each a left and a right sample.
    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        frames.fill([0.0; 2]);
        self.playing.retain_mut(|Playing { voice, fader, .. }| {
            fader.add(frames, || voice.sample());
            !voice.is_over() && fader.level() > 0.0
        });
        self.drones.iter_mut().for_each(|drone| drone.add(frames));
        self.music.add(frames);
        for frame in frames {
            let volume = self.volume.next();
            *frame = self.limiter.pass(*frame).map(|sample| sample * volume);
        }
    }

    #[cfg(test)]
    pub fn voices(&self) -> usize {
        self.playing.len()
    }
}

/// From 0 to `most`. One NaN in a filter or a fader would stay there for good.
fn sane(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
