//! Turns the whole mix down just ahead of a peak, so that no wave loses its top.

use super::synth::SAMPLE_RATE;

/// A peak can end up about 1% over this, since the gain recovers while the peak is on its way.
const LIMIT: f32 = 0.88;
/// 4 ms, by which the sound is delayed.
const LOOKAHEAD: usize = 192;
/// What the gain may be multiplied by from one sample to the next.
const RECOVERY: f32 = 1.0 + 1.0 / (0.3 * SAMPLE_RATE);

/// Both sides get one gain, so limiting moves nothing in the stereo picture.
pub(super) struct Limiter {
    /// A ring of the latest frames, each with the most gain that was allowed when it came.
    waiting: [([f32; 2], f32); LOOKAHEAD],
    oldest: usize,
    allowed: f32,
    allowed_sum: f64,
}

impl Limiter {
    pub fn new() -> Limiter {
        let waiting = [([0.0; 2], 1.0); LOOKAHEAD];
        Limiter { waiting, oldest: 0, allowed: 1.0, allowed_sum: LOOKAHEAD as f64 }
    }

    /// Takes a frame and gives the oldest, at the mean of the gains allowed since that one came.
    #[inline]
    pub fn pass(&mut self, frame: [f32; 2]) -> [f32; 2] {
        let gain = (self.allowed_sum / LOOKAHEAD as f64) as f32;
        let peak = frame[0].abs().max(frame[1].abs()).max(LIMIT);
        self.allowed = (self.allowed * RECOVERY).min(LIMIT / peak);
        let slot = &mut self.waiting[self.oldest];
        let (due, expired) = std::mem::replace(slot, (frame, self.allowed));
        self.allowed_sum += f64::from(self.allowed) - f64::from(expired);
        self.oldest = (self.oldest + 1) % LOOKAHEAD;
        due.map(|sample| sample * gain)
    }
}
