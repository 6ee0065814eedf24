//! Many episodes of one pilot each, stepped in one call.

use std::sync::Arc;

use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::arrays::read_controls;
use crate::episode::PyEpisode;
use crate::senses::Senses;
use crate::setup::{Autopilots, Setup};
use crate::value_error;

#[pyclass(module = "ejecta._native")]
pub struct Fleet {
    episodes: Vec<PyEpisode>,
    setup: Arc<Setup>,
    values: Vec<f32>,
}

#[pymethods]
impl Fleet {
    #[new]
    fn new(
        rules: &str,
        seeds: Vec<u64>,
        pilot: String,
        max_ticks: u64,
        autopilots: Autopilots,
    ) -> PyResult<Fleet> {
        let setup = Arc::new(Setup::new(rules, vec![pilot], max_ticks, autopilots, None)?);
        let episodes = seeds.into_iter().map(|seed| PyEpisode::begin(setup.clone(), seed));
        Ok(Fleet { episodes: episodes.collect::<PyResult<_>>()?, setup, values: Vec::new() })
    }

    /// An episode that is over gives way to the next, and ignores its action.
    fn step(&mut self, py: Python, actions: PyBuffer<f64>, ticks: u32) -> PyResult<()> {
        let controls = read_controls(py, &actions, self.episodes.len())?;
        py.detach(|| {
            for (episode, controls) in self.episodes.iter_mut().zip(controls) {
                if episode.over() {
                    *episode = PyEpisode::begin(self.setup.clone(), episode.next_seed())?;
                } else {
                    episode.hold(&[controls], ticks);
                }
            }
            Ok(())
        })
    }

    /// Fills a row of each array for each episode.
    fn read(
        &mut self,
        py: Python,
        senses: &mut Senses,
        observations: PyBuffer<f32>,
        reports: PyBuffer<i64>,
    ) -> PyResult<()> {
        self.values.clear();
        let mut rows = Vec::with_capacity(self.episodes.len());
        for episode in &self.episodes {
            episode.append_senses(senses, &mut self.values);
            rows.extend(episode.pilots().map(|ship| episode.report_on(ship)));
        }
        observations.copy_from_slice(py, &self.values)?;
        reports.copy_from_slice(py, rows.as_flattened())
    }

    /// With no seed, the one that follows the present episode's.
    fn restart(&mut self, index: usize, seed: Option<u64>) -> PyResult<()> {
        let seed = seed.unwrap_or(self.slot(index)?.next_seed());
        self.episodes[index] = PyEpisode::begin(self.setup.clone(), seed)?;
        Ok(())
    }

    fn copy(&mut self, index: usize) -> PyResult<PyEpisode> {
        self.slot(index).cloned()
    }

    fn restore(&mut self, index: usize, episode: &PyEpisode) -> PyResult<()> {
        if episode.pilots().count() != 1 {
            return Err(value_error("the world must have one pilot"));
        }
        self.slot(index)?.clone_from(episode);
        Ok(())
    }
}

impl Fleet {
    fn slot(&mut self, index: usize) -> PyResult<&mut PyEpisode> {
        let missing = || PyIndexError::new_err(format!("no environment {index}"));
        self.episodes.get_mut(index).ok_or_else(missing)
    }
}
