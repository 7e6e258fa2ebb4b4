//! The native half of `wingbeat.lab`.

use super::bots::Player;
use super::simulate::Job;
use super::step;
use super::watch::Watch;
use crate::AnyGame;
use crate::lab::{COLUMNS, DucksStudy, FlockersStudy, Part, Plain, SeedsStudy, Survey};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

/// Plays a job's games, and gives each thread's counts. `own` adds the game's own statistics, and
/// `rows` a row for each game, in no order.
#[pyfunction]
#[pyo3(signature = (job, *, own=true, rows=false, random_opening=false, progress=None))]
pub(super) fn survey<'py>(
    py: Python<'py>,
    job: &Job,
    own: bool,
    rows: bool,
    random_opening: bool,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let survey = Survey { simulation: &job.simulation, rows, random_opening };
    let findings = Watch::run(py, progress, |watch| {
        let seated = Player::seat(&job.players, &job.game, watch);
        match &job.game {
            AnyGame::Ducks(game) if own => survey.run::<_, DucksStudy>(&**game, &seated, watch),
            AnyGame::Seeds(game) if own => survey.run::<_, SeedsStudy>(&**game, &seated, watch),
            AnyGame::Flockers(game) if own => {
                survey.run::<_, FlockersStudy>(&**game, &seated, watch)
            }
            game => survey.run::<_, Plain>(game, &seated, watch),
        }
    })?;
    let parts = findings.parts.into_iter().map(|part| to_dict(py, part));
    let found = PyDict::new(py);
    found.set_item("columns", COLUMNS)?;
    found.set_item("endings", findings.endings)?;
    found.set_item("measures", findings.measures)?;
    found.set_item("parts", parts.collect::<PyResult<Vec<_>>>()?)?;
    Ok(found)
}

fn to_dict(py: Python<'_>, part: Part) -> PyResult<Bound<'_, PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("tables", part.tables.into_py_dict(py)?)?;
    dict.set_item("lengths", part.lengths)?;
    dict.set_item("shortest", part.shortest)?;
    dict.set_item("longest", part.longest)?;
    dict.set_item("first_truncated", part.first_truncated)?;
    if !part.rows.is_empty() {
        dict.set_item("rows", step::array(py, part.rows)?)?;
    }
    Ok(dict)
}
