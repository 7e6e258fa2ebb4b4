//! The native half of `wingbeat.lab`.

use super::players::Player;
use super::simulate::Job;
use super::watch::Watch;
use super::{arrays, json};
use crate::bots::agents;
use crate::games::any::with_game;
use crate::run::counts::Tally;
use crate::run::tally::TallyOptions;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Plays a job's games, and gives their counts. `rows` adds a row for each game, in no order.
#[pyfunction]
#[pyo3(signature = (job, *, rows=false, random_opening=false, experiment=false, progress=None))]
pub(super) fn survey<'py>(
    py: Python<'py>,
    job: &Job,
    rows: bool,
    random_opening: bool,
    experiment: bool,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let options = TallyOptions { rows, random_opening, experiment };
    let tally = Watch::run(py, progress, |watch| {
        let seated = Player::seat(&job.players, &job.game, watch);
        with_game!(&job.game, game => job.simulation.tally_with(game, &agents(&seated), options, watch))
    })?;
    let (found, part) = (PyDict::new(py), PyDict::new(py));
    part.set_item("tables", tally.tables)?;
    part.set_item("lengths", tally.lengths)?;
    part.set_item("shortest", tally.shortest)?;
    part.set_item("longest", tally.longest)?;
    part.set_item("first_truncated", tally.first_truncated)?;
    if rows {
        part.set_item("rows", arrays::array(py, tally.rows)?)?;
    }
    found.set_item("columns", Tally::COLUMNS)?;
    found.set_item("endings", tally.endings)?;
    found.set_item("measures", tally.measures)?;
    found.set_item("about", json::to_python(py, &tally.about)?)?;
    found.set_item("parts", [part])?;
    Ok(found)
}
