//! The sound: synthesised from a [`Scene`] alone, and panned by where things are in the view.

mod director;
mod limiter;
mod mixer;
mod music;
mod sounds;
mod synth;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use director::SoundDirector;
use ejecta_session::scene::Scene;
use mixer::{Mixer, Spot};
use sounds::Sound;

use crate::platform::SoundOutput;

/// A sound of the screens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Move,
    Accept,
    Back,
    Chat,
    /// A pilot gets ready.
    Ready,
    /// Each second before a match.
    Countdown,
    Go,
    Podium,
}

pub struct Audio {
    mixer: Arc<Mutex<Mixer>>,
    director: SoundDirector,
    _output: Option<Box<dyn SoundOutput>>,
}

impl Audio {
    pub fn on(mut output: Box<dyn SoundOutput>) -> Audio {
        let silent = Audio::silent();
        let mixer = silent.mixer.clone();
        output.play(Arc::new(move |samples| lock(&mixer).render(samples)));
        Audio { _output: Some(output), ..silent }
    }

    /// Touches no device.
    pub fn silent() -> Audio {
        let mixer = Arc::new(Mutex::new(Mixer::new()));
        Audio { mixer, director: SoundDirector::default(), _output: None }
    }

    /// Plays one frame of a game. With no `seconds` since the last, the game is paused and silent.
    pub fn hear(&mut self, scene: &Scene, seconds: f32) {
        if seconds > 0.0 {
            self.director.listen(scene, seconds, &mut lock(&self.mixer));
        } else {
            self.hush();
        }
    }

    /// Sounds are placed across the view, so they must slide with it.
    pub(crate) fn follow(&mut self, pan: crate::view::Pan) {
        self.director.pan = pan.offset;
    }

    /// Forgets the past, for another game or a seek in a replay.
    pub fn reset(&mut self) {
        self.director = SoundDirector::default();
    }

    /// Silences the game, but not the cues.
    pub fn hush(&mut self) {
        lock(&self.mixer).hush();
    }

    pub fn cue(&mut self, cue: Cue) {
        lock(&self.mixer).play(Sound::Cue(cue), Spot::CENTRE);
    }

    /// From 0 to 1.
    pub fn set_volume(&mut self, volume: f32) {
        lock(&self.mixer).set_volume(volume);
    }

    /// From 0 to 1, as a share of the whole volume.
    pub fn set_music_volume(&mut self, volume: f32) {
        lock(&self.mixer).music.gain = volume.powi(2);
    }
}

/// A mixer is whole after any panic, and sound is no reason to end a game.
fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}
