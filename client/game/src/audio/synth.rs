//! Oscillators, and the tones that are made of them.

use std::f32::consts::TAU;

use ejecta_shared::rng::Rng;

pub(super) const SAMPLE_RATE: f32 = 48_000.0;
/// No tone starts faster, so none clicks.
const ATTACK_SECONDS: f32 = 0.004;

/// None has a corner, so none aliases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wave {
    Sine,
    /// Hollow, like a square wave.
    Reed,
    /// Bright, like a sawtooth.
    Brass,
    /// Noise with nothing much above its pitch.
    Noise,
}

#[derive(Clone, Debug)]
pub(super) struct Oscillator {
    wave: Wave,
    /// In turns.
    phase: f32,
    /// The two stages of the noise's low-pass filter.
    filter: [f32; 2],
    rng: Rng,
}

impl Oscillator {
    pub fn new(wave: Wave, seed: u32) -> Oscillator {
        Oscillator { wave, phase: 0.0, filter: [0.0; 2], rng: Rng::new(seed.into(), 0) }
    }

    #[inline]
    pub fn sample(&mut self, hertz: f32) -> f32 {
        let step = hertz / SAMPLE_RATE;
        self.phase += step;
        self.phase -= f32::from(self.phase >= 1.0);
        let angle = self.phase * TAU;
        match self.wave {
            Wave::Sine => angle.sin(),
            Wave::Reed => {
                let sine = angle.sin();
                sine / (0.08 + sine * sine).sqrt()
            }
            Wave::Brass => (angle + 1.6 * angle.sin()).sin(),
            Wave::Noise => {
                let opening = (step * TAU).min(1.0);
                self.filter[0] += (self.rng.between(-1.0..1.0) as f32 - self.filter[0]) * opening;
                self.filter[1] += (self.filter[0] - self.filter[1]) * opening;
                // A filter passes power in proportion to its width.
                self.filter[1] * 1.5 / opening.sqrt()
            }
        }
    }
}

/// A note that glides from one pitch to another as it dies away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tone {
    wave: Wave,
    hertz: [f32; 2],
    seconds: f32,
    gain: f32,
    delay: f32,
}

impl Tone {
    pub const fn glide(wave: Wave, hertz: [f32; 2], seconds: f32, gain: f32) -> Tone {
        Tone { wave, hertz, seconds, gain, delay: 0.0 }
    }

    pub const fn note(wave: Wave, hertz: f32, seconds: f32, gain: f32) -> Tone {
        Tone::glide(wave, [hertz, hertz], seconds, gain)
    }

    pub const fn after(self, delay: f32) -> Tone {
        Tone { delay, ..self }
    }
}

/// A tone that is being played.
#[derive(Clone, Debug)]
pub(super) struct Voice {
    oscillator: Oscillator,
    hertz: f32,
    /// What the pitch is multiplied by with each sample.
    glide: f32,
    gain: f32,
    /// In samples, and negative until it starts.
    age: f32,
    length: f32,
}

impl Voice {
    /// `tuning` multiplies the tone's pitch.
    pub fn new(tone: &Tone, tuning: f32, seed: u32) -> Voice {
        let length = tone.seconds * SAMPLE_RATE;
        Voice {
            oscillator: Oscillator::new(tone.wave, seed),
            hertz: tone.hertz[0] * tuning,
            glide: (tone.hertz[1] / tone.hertz[0]).powf(length.recip()),
            gain: tone.gain,
            age: -tone.delay * SAMPLE_RATE,
            length,
        }
    }

    pub fn is_over(&self) -> bool {
        self.age >= self.length
    }

    /// How loud it is, or will be when it starts.
    #[inline]
    pub fn loudness(&self) -> f32 {
        self.gain * (1.0 - self.age / self.length).clamp(0.0, 1.0).powi(2)
    }

    #[inline]
    pub fn sample(&mut self) -> f32 {
        self.age += 1.0;
        if self.age < 0.0 || self.is_over() {
            return 0.0;
        }
        self.hertz *= self.glide;
        let attack = (self.age / (ATTACK_SECONDS * SAMPLE_RATE)).min(1.0);
        self.oscillator.sample(self.hertz) * attack * self.loudness()
    }
}
