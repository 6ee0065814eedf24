//! The music: eight bars in a minor key, which gain tempo and instruments with the danger.
//!
//! It is sequenced sample by sample in the mixer, so an uneven frame rate does not make it limp.

use ejecta_session::scene::Scene;
use ejecta_shared::defence::EARTH_HEALTH;
use ejecta_shared::pilot::Outcome;

use super::synth::Wave::{Brass, Noise, Reed, Sine};
use super::synth::{SAMPLE_RATE, Tone, Voice};

const STEPS_PER_BAR: usize = 16;
const BEATS_A_MINUTE: [f32; 2] = [92.0, 138.0];
const A1: f32 = 55.0;
/// Each bar's triad, in semitones above the key.
const CHORDS: [[i8; 3]; 8] =
    [[0, 3, 7], [-4, 0, 3], [3, 7, 10], [-2, 2, 5], [0, 3, 7], [-4, 0, 3], [5, 8, 12], [7, 11, 14]];
/// Each wave is in the next of these keys.
const KEYS: [i8; 6] = [0, 3, -2, 5, 1, -4];
/// Which note of the triad, and which octave.
const ARPEGGIO: [(usize, i8); 8] = [(0, 0), (2, 0), (1, 1), (0, 1), (2, 0), (1, 0), (2, 1), (1, 1)];
/// The step, the note of the triad, and the steps that it lasts.
const THEME: [(usize, usize, f32); 4] = [(0, 2, 6.0), (6, 1, 4.0), (10, 0, 3.0), (12, 1, 5.0)];
/// The share of the way to the present danger that each step goes. It rises faster than it falls.
const RISE: f32 = 0.2;
const FALL: f32 = 0.03;
/// It stops unless it is renewed, so that a paused or a stalled game is silent.
const RENEWAL_SAMPLES: usize = SAMPLE_RATE as usize / 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Mood {
    /// From 0 to 1.
    pub danger: f32,
    pub wave: u32,
}

impl Mood {
    /// `None` in a mode that has no music, and once the game is over.
    pub fn of(scene: &Scene) -> Option<Mood> {
        let world = &scene.world;
        let near = |pos, reach: f64| {
            1.0 - (scene.rules.torus().distance(scene.focus, pos) / reach).min(1.0)
        };
        let others = world.pursuers.iter().filter(|it| it.pilot.is_none() || it.pilot != scene.you);
        let hunted =
            others.filter(|it| it.lunge.is_solid()).map(|it| 0.4 + 0.6 * near(it.pos, 700.0));
        let clocks = world.rocks.iter().filter_map(|rock| rock.impact_in).chain(world.clock);
        let pressed = clocks.map(|seconds| 1.0 - seconds / 25.0);
        let fired_on = world.saucers.first().map(|_| 0.35);
        let stakes = scene.defence.as_ref().map(|defence| match defence.cleared_at {
            Some(_) => 0.0,
            None if defence.boss.is_some() => 0.8,
            None => 0.85 - 0.65 * f64::from(defence.earth) / f64::from(EARTH_HEALTH),
        });
        let danger = hunted.chain(pressed).chain(fired_on).chain(stakes).fold(0.0, f64::max) as f32;
        let has_music = scene.defence.is_some() || scene.contest.is_some();
        (has_music && scene.round.outcome == Outcome::Open)
            .then_some(Mood { danger, wave: world.wave })
    }
}

#[derive(Default)]
pub(super) struct Music {
    pub gain: f32,
    wanted: Mood,
    /// The key changes only with a bar.
    playing: Mood,
    step: usize,
    samples_to_step: usize,
    samples_left: usize,
    /// Each with its share of the right side.
    voices: Vec<(Voice, f32)>,
}

impl Music {
    pub fn follow(&mut self, mood: Mood) {
        (self.wanted, self.samples_left) = (mood, RENEWAL_SAMPLES);
    }

    /// What is sounding rings out.
    pub fn stop(&mut self) {
        self.samples_left = 0;
    }

    pub fn add(&mut self, frames: &mut [[f32; 2]]) {
        for [left, right] in frames {
            if self.samples_left > 0 && self.gain > 0.0 {
                self.samples_left -= 1;
                self.samples_to_step =
                    self.samples_to_step.checked_sub(1).unwrap_or_else(|| self.take_step());
            }
            for (voice, side) in &mut self.voices {
                let sample = voice.sample() * self.gain;
                (*left, *right) = (*left + sample * (1.0 - *side), *right + sample * *side);
            }
        }
        self.voices.retain(|(voice, _)| !voice.is_over());
    }

    /// Strikes the notes of a sixteenth, and answers with its length in samples.
    fn take_step(&mut self) -> usize {
        let (bar, step) = (self.step / STEPS_PER_BAR, self.step % STEPS_PER_BAR);
        let gap = self.wanted.danger.clamp(0.0, 1.0) - self.playing.danger;
        self.playing.danger += gap * if gap > 0.0 { RISE } else { FALL };
        self.playing.wave = if step == 0 { self.wanted.wave } else { self.playing.wave };
        self.step = (self.step + 1) % (STEPS_PER_BAR * CHORDS.len());

        let Mood { danger, wave } = self.playing;
        let [slow, fast] = BEATS_A_MINUTE;
        let seconds = 15.0 / (slow + (fast - slow) * danger);
        let key = KEYS[wave as usize % KEYS.len()];
        let pitch = |note: usize, octave: i8| {
            A1 * (f32::from(key + CHORDS[bar][note] + 12 * octave) / 12.0).exp2()
        };
        // An instrument comes in over a fifth of the danger's range.
        let level = |from: f32, gain: f32| gain * ((danger - from) * 5.0).clamp(0.0, 1.0);
        let mut strike = |is_due: bool, side: f32, tone: Tone| {
            let voice = Voice::new(&tone, 1.0, step as u32);
            self.voices.extend((is_due && voice.loudness() > 0.0).then_some((voice, side)));
        };
        for (note, side) in [0.3, 0.5, 0.7].into_iter().enumerate() {
            strike(step == 2 * note, side, Tone::note(Sine, pitch(note, 2), 14.0 * seconds, 0.1));
        }
        let bass = if step % 8 == 0 { 0.2 } else { level(0.3, 0.13) };
        strike(step % 2 == 0, 0.5, Tone::note(Reed, pitch(0, 0), 3.0 * seconds, bass));
        let (note, octave) = ARPEGGIO[step % ARPEGGIO.len()];
        let sparkle = if step % 2 == 0 { level(0.05, 0.06) } else { level(0.5, 0.05) };
        strike(
            true,
            0.25 + 0.25 * note as f32,
            Tone::note(Sine, pitch(note, 3 + octave), 2.5 * seconds, sparkle),
        );
        strike(step % 4 == 2, 0.65, Tone::note(Noise, 7_000.0, 0.05, level(0.4, 0.06)));
        strike(step % 4 == 0, 0.5, Tone::glide(Sine, [140.0, 40.0], 0.18, level(0.55, 0.35)));
        strike(step % 8 == 4, 0.4, Tone::glide(Noise, [3_000.0, 900.0], 0.14, level(0.65, 0.12)));
        for (at, note, steps) in THEME {
            strike(
                step == at,
                0.45,
                Tone::note(Brass, pitch(note, 2), steps * seconds, level(0.7, 0.1)),
            );
        }
        (seconds * SAMPLE_RATE) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps taken in five seconds, and the energy of the sound.
    fn play(gain: f32, danger: Option<f32>) -> (usize, f32) {
        let (mut music, mut energy) = (Music { gain, ..Music::default() }, 0.0);
        for _ in 0..50 {
            let mut frames = [[0.0; 2]; SAMPLE_RATE as usize / 10];
            danger.into_iter().for_each(|danger| music.follow(Mood { danger, wave: 1 }));
            music.add(&mut frames);
            energy += frames.as_flattened().iter().map(|sample| sample * sample).sum::<f32>();
        }
        (music.step, energy)
    }

    #[test]
    fn danger_makes_it_faster_and_fuller_and_its_volume_silences_it() {
        let (calm, dire) = (play(1.0, Some(0.0)), play(1.0, Some(1.0)));
        assert!(
            calm.1 > 0.0 && dire.0 > calm.0 * 5 / 4 && dire.1 > calm.1 * 1.5,
            "{calm:?} {dire:?}"
        );
        assert_eq!([play(0.0, Some(1.0)).1, play(1.0, None).1], [0.0; 2]);
    }
}
