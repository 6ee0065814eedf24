//! Notices when a wave is cleared, and works out its figures. No message tells of either.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::{Id, Outcome};
use ejecta_shared::state::{RosterEntry, Tally};

/// Standings come once a second, so the figures are corrected for this long.
pub(crate) const SETTLING_SECONDS: f32 = 1.1;

/// A wave that has been cleared.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClearedWave {
    pub wave: u32,
    /// Seconds since its last rock broke.
    pub age: f32,
    /// How long it took. `None` for a viewer who missed its start.
    pub seconds: Option<f64>,
    /// What the viewer's pilot, or the watched one, added in it. Otherwise, what all did.
    pub gain: Tally,
    /// By any pilot.
    pub no_ship_lost: bool,
    /// Of two or more pilots.
    pub best: Option<BestPilot>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BestPilot {
    pub name: Arc<str>,
    pub seat: u16,
    pub points: u32,
}

/// How things stood when a wave began, or when the viewer came into it.
#[derive(Default)]
struct WaveStart {
    wave: u32,
    /// The round's clock. `None` for a viewer who came later.
    seconds: Option<f64>,
    tallies: BTreeMap<Id, Tally>,
}

#[derive(Default)]
pub(crate) struct WaveWatcher {
    start: WaveStart,
    /// The count of rocks comes apart from the wave's number, so a new wave may seem empty.
    has_had_rocks: bool,
    round_seconds: f64,
    cleared: Option<ClearedWave>,
}

impl WaveWatcher {
    /// Once for each scene. Says whether a wave has just been cleared.
    pub fn advance(&mut self, scene: &Scene, seconds: f32) -> bool {
        let (round, wave) = (&scene.round, scene.world.wave);
        // A session's clock may be trimmed back a little; a new round sets it back further.
        let is_new_round = round.seconds < self.round_seconds - 1.0 || wave < self.start.wave;
        if is_new_round || round.outcome != Outcome::Open || !scene.objective.in_waves {
            *self = WaveWatcher::default();
            return false;
        }
        self.round_seconds = round.seconds;
        let is_told = self.cleared.as_ref().is_some_and(|it| it.wave == self.start.wave);
        // A stalled link may hide the whole break between two waves.
        let is_over =
            wave > self.start.wave || (round.rocks_left == 0 && !scene.rules.rocks.refill);
        let is_news = self.has_had_rocks && is_over && !is_told;
        if is_news {
            let took = self.start.seconds.map(|start| round.seconds - start);
            self.cleared = Some(self.start.figures(scene, took, 0.0));
        } else if let Some(cleared) = &mut self.cleared {
            cleared.age += seconds;
            if is_told && cleared.age < SETTLING_SECONDS {
                *cleared = self.start.figures(scene, cleared.seconds, cleared.age);
            }
        }
        if wave != self.start.wave {
            (self.start, self.has_had_rocks) = (self.start.followed_by(scene), false);
        }
        self.has_had_rocks |= wave > 0 && round.rocks_left > 0;
        is_news
    }

    /// The latest of this round.
    pub fn cleared(&self) -> Option<&ClearedWave> {
        self.cleared.as_ref()
    }
}

impl WaveStart {
    fn followed_by(&self, scene: &Scene) -> WaveStart {
        let wave = scene.world.wave;
        if wave == 1 {
            return WaveStart { wave, seconds: Some(0.0), tallies: BTreeMap::new() };
        }
        let seconds = (wave - 1 == self.wave).then_some(scene.round.seconds);
        let tallies = scene.roster.iter().map(|pilot| (pilot.ship, pilot.tally)).collect();
        WaveStart { wave, seconds, tallies }
    }

    fn gain_of(&self, pilot: &RosterEntry) -> Tally {
        let before = self.tallies.get(&pilot.ship).copied().unwrap_or_default();
        combine(pilot.tally, before, u32::saturating_sub)
    }

    fn figures(&self, scene: &Scene, seconds: Option<f64>, age: f32) -> ClearedWave {
        let gains = scene.roster.iter().map(|pilot| self.gain_of(pilot));
        let crew = gains.fold(Tally::default(), |sum, it| combine(sum, it, u32::saturating_add));
        let featured = scene.followed.and_then(|ship| scene.pilot(ship)).or(scene.own_pilot());
        let saw_it_all = seconds.is_some();
        // A pilot who has come back brings the points of earlier waves.
        let was_there =
            |pilot: &&RosterEntry| self.wave == 1 || self.tallies.contains_key(&pilot.ship);
        let rivals = scene.roster.iter().filter(was_there).rev();
        let best = rivals.max_by_key(|pilot| self.gain_of(pilot).score).map(|pilot| BestPilot {
            name: pilot.name.clone(),
            seat: pilot.seat,
            points: self.gain_of(pilot).score,
        });
        ClearedWave {
            wave: self.wave,
            age,
            seconds,
            gain: featured.map_or(crew, |pilot| self.gain_of(pilot)),
            no_ship_lost: saw_it_all && crew.deaths == 0,
            best: best.filter(|best| saw_it_all && scene.roster.len() > 1 && best.points > 0),
        }
    }
}

/// The counts that only grow.
fn combine(a: Tally, b: Tally, by: fn(u32, u32) -> u32) -> Tally {
    Tally {
        score: by(a.score, b.score),
        deaths: by(a.deaths, b.deaths),
        shots: by(a.shots, b.shots),
        hits: by(a.hits, b.hits),
        ..Tally::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Crew {
        watcher: WaveWatcher,
        scene: Scene,
    }

    impl Crew {
        /// Ada, who is the viewer, and Bob.
        fn new() -> Crew {
            let pilot = |(ship, name): (u64, &str)| RosterEntry {
                ship: Id(ship),
                name: name.into(),
                ..RosterEntry::default()
            };
            let roster = [(1, "Ada"), (2, "Bob")].map(pilot).into();
            let scene = Scene { roster, you: Some(Id(1)), ..Scene::default() };
            Crew { watcher: WaveWatcher::default(), scene }
        }

        fn see(&mut self, seconds: f64, wave: u32, rocks_left: u32) -> bool {
            let round = &mut self.scene.round;
            let passed = seconds - std::mem::replace(&mut round.seconds, seconds);
            (self.scene.world.wave, round.rocks_left) = (wave, rocks_left);
            self.watcher.advance(&self.scene, passed as f32)
        }

        fn add(&mut self, pilot: usize, score: u32, deaths: u32) {
            let tally = &mut self.scene.roster[pilot].tally;
            let gain = Tally { score, deaths, shots: 10, hits: 7, ..Tally::default() };
            *tally = combine(*tally, gain, u32::saturating_add);
        }
    }

    #[test]
    fn a_wave_is_cleared_once_whether_its_number_or_its_count_of_rocks_comes_first() {
        let mut crew = Crew::new();
        let steps = [
            (0.0, 1, 0, false),
            (0.1, 1, 12, false),
            (30.0, 1, 0, true),
            (32.0, 2, 0, false),
            (32.1, 2, 16, false),
            (60.0, 2, 0, true),
            (62.0, 2, 20, false),
            (62.1, 3, 20, false),
        ];
        for (seconds, wave, rocks_left, expected) in steps {
            assert_eq!(crew.see(seconds, wave, rocks_left), expected, "at {seconds}");
        }
    }

    #[test]
    fn a_wave_whose_break_was_missed_is_still_rewarded() {
        let mut crew = Crew::new();
        crew.see(10.0, 1, 2);
        assert!(crew.see(14.0, 2, 16));
        assert_eq!(crew.watcher.cleared().unwrap().wave, 1);
    }

    #[test]
    fn a_new_round_and_a_field_that_refills_clear_nothing() {
        let mut crew = Crew::new();
        crew.see(10.0, 1, 2);
        assert!(!crew.see(0.0, 1, 0));
        Arc::make_mut(&mut crew.scene.rules).rocks.refill = true;
        assert!(!crew.see(1.0, 1, 2) && !crew.see(2.0, 1, 0));
    }

    #[test]
    fn the_figures_are_of_that_wave_alone_and_wait_for_the_last_standings() {
        let mut crew = Crew::new();
        crew.see(0.0, 1, 12);
        crew.add(0, 5_000, 1);
        crew.see(30.0, 1, 0);
        assert!(!crew.watcher.cleared().unwrap().no_ship_lost);
        crew.see(32.0, 2, 16);
        crew.add(0, 300, 0);
        crew.see(74.0, 2, 0);
        crew.add(1, 400, 0);
        crew.see(75.0, 2, 0);
        crew.add(0, 1_000, 1);
        crew.see(75.5, 2, 0);
        let expected = ClearedWave {
            wave: 2,
            age: 1.5,
            seconds: Some(42.0),
            gain: Tally { score: 300, shots: 10, hits: 7, ..Tally::default() },
            no_ship_lost: true,
            best: Some(BestPilot { name: "Bob".into(), seat: 0, points: 400 }),
        };
        assert_eq!(crew.watcher.cleared(), Some(&expected));
    }

    #[test]
    fn a_late_comer_is_told_only_what_they_saw() {
        let mut crew = Crew::new();
        crew.add(1, 9_000, 0);
        crew.see(200.0, 4, 3);
        crew.add(0, 100, 0);
        crew.see(205.0, 4, 0);
        let ClearedWave { seconds, gain, no_ship_lost, best, .. } = crew.watcher.cleared().unwrap();
        assert_eq!((seconds, gain.score, no_ship_lost, best), (&None, 100, &false, &None));
    }
}
