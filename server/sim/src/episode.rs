//! One round with no clock and no network, which `sim`, tournaments, Rust and Python all play.

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Event, Id, Observation, Outcome};
use serde::{Serialize, Serializer};

use crate::game::Game;
use crate::results::{ResultLog, Results};

/// Ten minutes.
pub const DEFAULT_TICKS: u64 = 36_000;

/// How a round went, for all its ships together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Steps taken; there are 60 to the second.
    pub ticks: u64,
    /// Open if the ticks ran out first.
    pub outcome: Outcome,
    /// The points of all ships.
    pub score: u64,
    /// Of all ships.
    pub deaths: u64,
    /// Rocks that a pursuer ran into.
    pub smashes: u64,
    /// A hash of the final world, by which two runs of one release are compared.
    #[serde(serialize_with = "hexadecimal")]
    pub digest: u64,
}

pub fn hexadecimal<S: Serializer>(digest: &u64, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&format_args!("{digest:016x}"))
}

#[derive(Clone, Debug)]
pub struct Episode {
    game: Game,
    last_tick: u64,
    smashes: u64,
    log: ResultLog,
    events: Vec<Event>,
}

impl Episode {
    pub fn new(game: Game, last_tick: u64) -> Episode {
        Episode { game, last_tick, smashes: 0, log: ResultLog::default(), events: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    #[inline]
    pub fn is_decided(&self) -> bool {
        self.game.world().round().outcome != Outcome::Open
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.is_decided() || self.game.world().tick().0 >= self.last_tick
    }

    /// Holds the controls for `ticks`, or until it is over. `watch` sees the game after each step.
    pub fn advance<E>(
        &mut self,
        ticks: u32,
        controls: &[(Id, Controls)],
        mut watch: impl FnMut(&Game) -> Result<(), E>,
    ) -> Result<(), E> {
        self.events.clear();
        for _ in 0..ticks {
            if self.is_over() {
                break;
            }
            self.game.step(controls);
            for event in self.game.world().events() {
                self.smashes += u64::from(matches!(event, Event::Smash { .. }));
                self.log.note(event, self.game.world());
                self.events.push(event.clone());
            }
            watch(&self.game)?;
        }
        Ok(())
    }

    /// [`Episode::advance`], unwatched.
    pub fn hold(&mut self, ticks: u32, controls: &[(Id, Controls)]) {
        let Ok(()) = self.advance(ticks, controls, |_| Ok::<(), std::convert::Infallible>(()));
    }

    /// The world, with the events of all the ticks of the last advance.
    pub fn observe(&self, into: &mut Observation) {
        self.game.world().observe(into);
        into.events.clone_from(&self.events);
    }

    pub fn results(&self) -> Results {
        self.log.results(self.game.world())
    }

    /// The last line of `sim`.
    pub fn full_summary(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Line {
            #[serde(flatten)]
            summary: Summary,
            #[serde(flatten)]
            results: Results,
        }
        Line { summary: self.summary(), results: self.results() }
    }

    pub fn summary(&self) -> Summary {
        let world = self.game.world();
        let tallies = || world.ships().iter().map(|ship| ship.tally);
        Summary {
            ticks: world.tick().0,
            outcome: world.round().outcome,
            score: tallies().map(|tally| u64::from(tally.score)).sum(),
            deaths: tallies().map(|tally| u64::from(tally.deaths)).sum(),
            smashes: self.smashes,
            digest: world.digest(),
        }
    }
}
