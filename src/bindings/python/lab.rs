//! The native half of `wingbeat.lab`.

use super::matches::PyMatch;
use super::players::Player;
use super::simulate::Job;
use super::watch::Watch;
use super::{arrays, json};
use crate::bots::agents;
use crate::game::engine::Engine;
use crate::game::series::Series;
use crate::game::study::Study;
use crate::games::any::with_game;
use crate::run::counts::Tally;
use crate::run::observed::Observed;
use crate::run::observed::TallyOptions;
use crate::run::simulation::replay;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Plays a job's games, and gives their counts. `rows` adds a row for each game, in no order.
#[pyfunction]
#[pyo3(signature = (job, *, rows=false, random_opening=false, experiment=false, varied=false, detail=false, habit=None, metered=false, most_slices=None, progress=None))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(super) fn survey<'py>(
    py: Python<'py>,
    job: &Job,
    rows: bool,
    random_opening: bool,
    experiment: bool,
    varied: bool,
    detail: bool,
    habit: Option<(usize, usize)>,
    metered: bool,
    most_slices: Option<u64>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let options = TallyOptions {
        rows,
        random_opening,
        experiment,
        varied,
        detail,
        habit,
        metered,
        most_slices,
    };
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
    found.set_item("kinds", with_game!(&job.game, game => kinds(game)))?;
    found.set_item("about", json::to_python(py, &tally.about)?)?;
    found.set_item("parts", [part])?;
    Ok(found)
}

fn kinds<G: Engine>(_: &G) -> &'static [&'static str] {
    G::Study::KINDS
}

/// Plays a job's first game again as a match, with the opening that a `varied` survey gave it.
#[pyfunction]
pub(super) fn replay_varied(py: Python<'_>, job: &Job) -> PyResult<PyMatch> {
    let Series { seed, numbers } = job.simulation.series()?;
    let options = TallyOptions { varied: true, ..TallyOptions::default() };
    Watch::run(py, None, |watch| {
        let seated = Player::seat(&job.players, &job.game, watch);
        with_game!(&job.game, game => {
            let observed = Observed::all(&agents(&seated), options);
            replay(&job.game, game, &agents(&observed), seed, numbers.start, watch).map(PyMatch)
        })
    })
}
