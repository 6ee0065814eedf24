//! The edge at which samples reach the sound device.

use std::sync::mpsc::{self, Sender};

use ejecta_game::platform::{SampleSource, SoundOutput};
use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

const PERIOD_MILLISECONDS: u32 = 15;

/// The default device, or silence if there is none.
///
/// A thread that nobody waits for owns the device, since opening it and closing it can both hang
/// on a sound server that has died.
#[derive(Default)]
pub struct SoundDevice(Option<Sender<()>>);

impl SoundOutput for SoundDevice {
    fn play(&mut self, source: SampleSource) {
        let (keep_playing, dropped) = mpsc::channel();
        // With no thread, as with no device, the game is silent.
        let _ = std::thread::Builder::new().name("sound".to_owned()).spawn(move || {
            if let Some(_device) = backends().find_map(|backend| open(backend, source.clone()).ok())
            {
                let _ = dropped.recv();
            }
        });
        self.0 = Some(keep_playing);
    }
}

/// ALSA fills the terminal with complaints when there is no sound card, so then it is not asked.
fn backends() -> impl Iterator<Item = Backend> {
    use Backend::{Alsa, Audio4, CoreAudio, DSound, Oss, PulseAudio, Sndio, Wasapi};
    let has_card = std::fs::read_dir("/dev/snd").is_ok_and(|entries| {
        entries.flatten().any(|entry| entry.file_name().to_string_lossy().starts_with("pcm"))
    });
    [Wasapi, DSound, CoreAudio, PulseAudio, Sndio, Audio4, Oss]
        .into_iter()
        .chain(has_card.then_some(Alsa))
}

fn open(backend: Backend, source: SampleSource) -> MaResult<Device<f32>> {
    let context = ContextBuilder::new().preferred_backends([backend]).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .period_size_millis(PERIOD_MILLISECONDS)
        .with_callback(move |_, samples| source(samples.as_chunks_mut().0))?;
    device.device_start()?;
    Ok(device)
}
