//! One round, with its pilots in Python.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Id, Observation, Outcome, ShipView};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Controller, Pursuer, Ship};
use ejecta_sim::episode::Episode;
use ejecta_sim::game::Game;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::arrays::read_controls;
use crate::picture::Picture;
use crate::senses::Senses;
use crate::{parse_rules, value_error};

/// Tick, wave, score, lives, deaths, shots, hits, won, terminated and truncated.
pub type Report = [i64; 10];

#[pyclass(name = "Episode", module = "ejecta._native")]
#[derive(Clone)]
pub struct PyEpisode {
    episode: Episode,
    helms: Vec<(Id, Controls)>,
}

#[pymethods]
impl PyEpisode {
    #[new]
    fn new(rules: &str, seed: u64, pilots: Vec<String>, max_ticks: u64) -> PyResult<PyEpisode> {
        let controller: Vec<_> =
            pilots.iter().map(|name| (name.as_str(), Controller::Pilot)).collect();
        Ok(PyEpisode::begin(parse_rules(rules)?, seed, &controller, max_ticks))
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
    fn ships(&self) -> Vec<u64> {
        self.helms.iter().map(|(ship, _)| ship.0).collect()
    }

    #[getter]
    pub fn over(&self) -> bool {
        self.episode.is_over() || self.is_terminated()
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
    pub fn begin(
        rules: Arc<Rules>,
        seed: u64,
        controller: &[(&str, Controller)],
        max_ticks: u64,
    ) -> PyEpisode {
        let episode = Episode::new(Game::new(rules, seed, controller), max_ticks);
        let piloted = episode
            .game()
            .world()
            .ships()
            .iter()
            .filter(|ship| ship.controller == Controller::Pilot);
        PyEpisode { helms: piloted.map(|ship| (ship.id, Controls::default())).collect(), episode }
    }

    pub fn hold(&mut self, controls: &[Controls], ticks: u32) {
        for ((_, held), &controls) in self.helms.iter_mut().zip(controls) {
            // As with the arrow keys, turn and thrust also steer a pursuer.
            *held = controls.for_wire(false);
        }
        self.episode.hold(ticks, &self.helms);
    }

    /// Placed ships come first in the world, and nobody joins later.
    pub fn pilots(&self) -> &[Ship] {
        let ships = self.episode.game().world().ships();
        &ships[ships.len() - self.helms.len()..]
    }

    pub fn report_on(&self, ship: &Ship) -> Report {
        let (world, tally) = (self.episode.game().world(), ship.tally);
        let terminated = self.is_terminated();
        [
            world.tick().0.cast_signed(),
            world.round().wave.into(),
            tally.score.into(),
            ship.tally.lives.into(),
            tally.deaths.into(),
            tally.shots.into(),
            tally.hits.into(),
            (world.round().outcome == Outcome::Won).into(),
            terminated.into(),
            (!terminated && self.episode.is_over()).into(),
        ]
    }

    pub fn append_senses(&self, senses: &mut Senses, values: &mut Vec<f32>) {
        let world = self.episode.game().world();
        for ship in self.pilots() {
            let mut view = ShipView::of(ship);
            if let Some(Pursuer { motion, .. }) = world.pursuer_of(ship.id) {
                (view.pos, view.vel, view.heading) = (motion.pos, motion.vel, FRAC_PI_2);
            }
            senses.append(world.torus(), world, &view, values);
        }
    }

    /// A placed ship may keep the round open, but there is nothing left to learn.
    fn is_terminated(&self) -> bool {
        let all_out = self.pilots().iter().all(|ship| ship.tally.lives == 0);
        let has_sides = self.episode.game().world().round().contest.is_some();
        self.episode.is_decided() || (all_out && !has_sides)
    }

    fn ship(&self, pilot: usize) -> PyResult<&Ship> {
        self.pilots().get(pilot).ok_or_else(|| PyIndexError::new_err(format!("no pilot {pilot}")))
    }

    fn observation(&self) -> Observation {
        let mut observation = Observation::default();
        self.episode.observe(&mut observation);
        observation
    }
}
