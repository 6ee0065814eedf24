//! One round, with its pilots in Python.

use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Id, Observation, Outcome};
use ejecta_shared::state::Ship;
use ejecta_sim::episode::Episode;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::arrays::{controls_of, read_controls};
use crate::picture::Picture;
use crate::replay::Tape;
use crate::senses::Senses;
use crate::setup::{Autopilots, Guess, Setup};
use crate::value_error;

/// The values that `INFO`, `MODE_INFO` and `REPORT` name in `_task.py`.
pub type Report = [i64; 16];
/// In a report, for what the mode does not have.
const ABSENT: i64 = -1;

type Arguments = (String, u64, Vec<String>, u64, Autopilots, Option<Guess>);

#[pyclass(name = "Episode", module = "ejecta._native")]
#[derive(Clone)]
pub struct PyEpisode {
    setup: Arc<Setup>,
    episode: Episode,
    helms: Vec<(Id, Controls)>,
}

#[pymethods]
impl PyEpisode {
    #[new]
    #[pyo3(signature = (rules, seed, pilots, max_ticks, autopilots = Vec::new(), guess = None))]
    fn new(
        rules: &str,
        seed: u64,
        pilots: Vec<String>,
        max_ticks: u64,
        autopilots: Autopilots,
        guess: Option<Guess>,
    ) -> PyResult<PyEpisode> {
        PyEpisode::begin(Setup::new(rules, pilots, max_ticks, autopilots, guess)?.into(), seed)
    }

    /// Those that make this episode as it began.
    fn arguments(&self) -> PyResult<Arguments> {
        let Setup { pilots, max_ticks, autopilots, guess, .. } = Setup::clone(&self.setup);
        Ok((self.rules()?, self.seed(), pilots, max_ticks, autopilots, guess))
    }

    #[getter]
    pub fn seed(&self) -> u64 {
        self.episode.game().seed()
    }

    /// It depends on nothing but this one's, so a vector of episodes plays what single ones do.
    #[getter]
    pub fn next_seed(&self) -> u64 {
        // Knuth's generator, which visits every value before it repeats.
        self.seed().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407)
    }

    #[getter]
    pub fn ships(&self) -> Vec<u64> {
        self.helms.iter().map(|(ship, _)| ship.0).collect()
    }

    #[getter]
    pub fn over(&self) -> bool {
        self.episode.is_over() || self.is_terminated()
    }

    fn flies_pursuer(&self, pilot: usize) -> PyResult<bool> {
        Ok(self.episode.game().world().pursuer_of(self.ship(pilot)?.id).is_some())
    }

    fn rules(&self) -> PyResult<String> {
        serde_json::to_string(self.episode.game().world().rules()).map_err(value_error)
    }

    fn copy(&self) -> PyEpisode {
        self.clone()
    }

    fn step(&mut self, py: Python, actions: PyBuffer<f64>, ticks: u32) -> PyResult<()> {
        let controls = read_controls(py, &actions, self.helms.len())?;
        py.detach(|| self.hold(&controls, ticks));
        Ok(())
    }

    /// Plays the episode again, and gives the replay. A step is each pilot's action, then its ticks.
    fn replay(&self, py: Python, steps: PyBuffer<f64>) -> PyResult<Vec<u8>> {
        let steps = steps.to_vec(py)?;
        py.detach(|| {
            let mut again = PyEpisode::begin(self.setup.clone(), self.seed())?;
            let mut tape = Tape::new(again.episode.game())?;
            for step in steps.chunks_exact(4 * self.helms.len() + 1) {
                let (actions, ticks) = step.as_chunks();
                again.take(&actions.iter().map(controls_of).collect::<Vec<_>>());
                again.episode.advance(ticks[0] as u32, &again.helms, |game| tape.record(game))?;
            }
            tape.finish()
        })
    }

    fn report(&self, pilot: usize) -> PyResult<Report> {
        Ok(self.report_on(self.ship(pilot)?))
    }

    /// Fills a row for each pilot.
    fn sense(&self, py: Python, senses: &mut Senses, into: PyBuffer<f32>) -> PyResult<()> {
        let mut values = Vec::new();
        self.append_senses(senses, &mut values);
        into.copy_from_slice(py, &values)
    }

    fn state(&self) -> PyResult<String> {
        serde_json::to_string(&self.observation()).map_err(value_error)
    }

    fn summary(&self) -> PyResult<String> {
        serde_json::to_string(&self.episode.full_summary()).map_err(value_error)
    }

    /// The height, the width and the RGB bytes of what a pilot's screen would show.
    fn render(&self, pilot: usize) -> PyResult<(usize, usize, Vec<u8>)> {
        let torus = self.episode.game().world().torus();
        Ok(Picture::of(torus, &self.observation(), self.ship(pilot)?).into_parts())
    }
}

impl PyEpisode {
    pub fn begin(setup: Arc<Setup>, seed: u64) -> PyResult<PyEpisode> {
        let (game, ships) = setup.game(seed)?;
        let helms = ships.into_iter().map(|ship| (ship, Controls::default())).collect();
        Ok(PyEpisode { episode: Episode::new(game, setup.max_ticks), helms, setup })
    }

    pub fn hold(&mut self, controls: &[Controls], ticks: u32) {
        self.take(controls);
        self.episode.hold(ticks, &self.helms);
    }

    pub fn pilots(&self) -> impl Iterator<Item = &Ship> {
        self.helms.iter().filter_map(|&(ship, _)| self.episode.game().world().ship(ship))
    }

    pub fn report_on(&self, ship: &Ship) -> Report {
        let (world, tally) = (self.episode.game().world(), ship.tally);
        let (round, terminated) = (world.round(), self.is_terminated());
        let has_sides = round.contest.is_some();
        let rivals = || world.ships().iter().filter(|it| has_sides && it.id != ship.id);
        let scale = rivals().count().max(1) as i64;
        // Its own less the mean of its rivals', times their number.
        let lead = |of: &dyn Fn(&Ship) -> i64| scale * of(ship) - rivals().map(of).sum::<i64>();
        [
            world.tick().0.cast_signed(),
            round.wave.into(),
            tally.score.into(),
            tally.lives.into(),
            tally.deaths.into(),
            tally.shots.into(),
            tally.hits.into(),
            (round.outcome == Outcome::Won && rivals().all(|it| it.tally.score < tally.score))
                .into(),
            round.defence.as_ref().map_or(ABSENT, |defence| defence.earth.into()),
            round.defence.as_ref().map_or(ABSENT, |defence| defence.lives.into()),
            if has_sides { world.pursuer_of(ship.id).is_some().into() } else { ABSENT },
            lead(&|it| i64::from(it.tally.score) + i64::from(world.owed_to(it.id))),
            lead(&|it| it.tally.deaths.into()),
            scale,
            terminated.into(),
            (!terminated && self.episode.is_over()).into(),
        ]
    }

    pub fn append_senses(&self, senses: &mut Senses, values: &mut Vec<f32>) {
        senses.append_all(self.episode.game().world(), self.pilots(), values);
    }

    fn take(&mut self, controls: &[Controls]) {
        for ((_, held), &controls) in self.helms.iter_mut().zip(controls) {
            // As with the arrow keys, turn and thrust also steer a pursuer.
            *held = controls.for_wire(false);
        }
    }

    /// Another ship may keep the round open, but there is nothing left to learn.
    fn is_terminated(&self) -> bool {
        let all_out = self.pilots().all(|ship| ship.tally.lives == 0);
        let has_sides = self.episode.game().world().round().contest.is_some();
        self.episode.is_decided() || (all_out && !has_sides)
    }

    fn ship(&self, pilot: usize) -> PyResult<&Ship> {
        let ship = self.helms.get(pilot).and_then(|it| self.episode.game().world().ship(it.0));
        ship.ok_or_else(|| PyIndexError::new_err(format!("no pilot {pilot}")))
    }

    fn observation(&self) -> Observation {
        let mut observation = Observation::default();
        self.episode.observe(&mut observation);
        observation
    }
}
