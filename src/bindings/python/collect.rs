//! The native half of `collect`.

use super::arrays::{array, table};
use super::convert;
use super::players::Player;
use super::simulate::Job;
use super::watch::Watch;
use crate::base::error::Error;
use crate::bots::agents;
use crate::games::any::with_game;
use crate::run::collect::{Collector, Samples};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};
use std::sync::Mutex;

/// A job's decisions, a chunk at a time.
#[pyclass(name = "Collector", module = "wingbeat._native", frozen)]
pub(super) struct PyCollector {
    job: Py<Job>,
    collector: Mutex<Collector>,
}

#[pymethods]
impl PyCollector {
    #[new]
    fn new(job: Py<Job>, rows: &Bound<'_, PyAny>) -> PyResult<Self> {
        let rows = convert::integer("rows", rows, 1..=u32::MAX as usize)?;
        let collector = Collector::new(&job.get().game, job.get().simulation.clone(), rows)?;
        Ok(Self { job, collector: collector.into() })
    }

    /// The next chunk's arrays by name, or `None` after the last.
    fn next<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let busy = |_| Error::option("this collection is being run by another thread");
        let (job, collector) = (self.job.get(), &mut *self.collector.try_lock().map_err(busy)?);
        let samples = Watch::run(py, None, |watch| {
            let mut seated = Player::seat(&job.players, &job.game, watch);
            seated.iter_mut().for_each(|seated| seated.is_training = true);
            with_game!(&job.game, game => collector.next_with(game, &agents(&seated), watch))
        })?;
        let Some(Samples { inputs, action, policy, returns, value, truncated, player, game }) =
            samples
        else {
            return Ok(None);
        };
        let arrays = PyDict::new(py);
        arrays.set_item("observation", table(py, inputs.observation, inputs.rows)?)?;
        arrays.set_item("mask", table(py, inputs.mask, inputs.rows)?)?;
        arrays.set_item("action", array(py, action)?)?;
        arrays.set_item("policy", table(py, policy, inputs.rows)?)?;
        arrays.set_item("returns", table(py, returns, inputs.rows)?)?;
        arrays.set_item("value", array(py, value)?)?;
        arrays.set_item("truncated", array(py, truncated)?)?;
        arrays.set_item("player", array(py, player)?)?;
        arrays.set_item("game", array(py, game)?)?;
        Ok(Some(arrays))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.job)
    }
}
