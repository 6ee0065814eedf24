//! What a bot's author should know, though the bot flies on.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::sync::{Arc, Mutex, PoisonError};

use ejecta_shared::pilot::Drawing;

use super::GRACE;
use super::answer::known_keys;

/// A league keeps every game twice, so one entry could otherwise fill the disk.
pub(super) const LEAGUE_DRAWING_MIB: usize = 4;

#[derive(Debug, thiserror::Error)]
pub(super) enum Warning {
    #[error("answered with keys that are ignored: {0}. The known keys are {known}", known = known_keys())]
    UnknownKeys(String),
    #[error(
        "wrote more than one line for an observation. Each line counts as the next answer, so its \
         answers fall behind. Do not answer the header, and print the rest to standard error"
    )]
    ExtraLines,
    #[error("answered with a `steer` that is not [x, y], which is ignored")]
    OddSteer,
    #[error(
        r##"answered with a `draw` of which some or all is ignored. It is a list of up to {most} of {{"line":[[x,y],[x,y]]}}, {{"circle":[x,y],"radius":0 to {radius}}} and {{"text":"...","at":[x,y]}}, each with any "color":"#rrggbb""##,
        most = Drawing::MAX_SHAPES,
        radius = Drawing::MAX_RADIUS
    )]
    OddDraw,
    #[error(
        "has drawn too much: in a league, a game keeps its first {LEAGUE_DRAWING_MIB} MiB of answers that draw"
    )]
    TooMuchDrawn,
    #[error("was killed: it had not ended {GRACE:?} after its input was closed")]
    Killed,
}

/// The kinds that have been given. Clones share them, so that a tournament gives each once.
#[derive(Clone, Debug, Default)]
pub(super) struct Warned(Arc<Mutex<HashSet<Discriminant<Warning>>>>);

impl Warned {
    pub(super) fn is_first(&self, warning: &Warning) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(discriminant(warning))
    }
}
