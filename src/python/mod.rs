//! The module `wingbeat._native`. It converts and validates, and holds no rule.

mod batch;
mod bots;
mod convert;
mod games;
mod json;
mod lab;
mod matches;
mod simulate;
mod state;
mod step;
mod watch;

use crate::batch::Batch;
use crate::save::{self, unseal};
use crate::{Error, Match, State, Turn};
use pyo3::prelude::*;
use serde_json::Value;
use std::path::PathBuf;

/// What `__reduce__` gives: a function, and the text that it opens.
type Reduced<'py> = (Bound<'py, PyAny>, (String,));

fn reduce<'py>(py: Python<'py>, save: &Value) -> PyResult<Reduced<'py>> {
    Ok((py.import("wingbeat._native")?.getattr("restore")?, (save.to_string(),)))
}

/// Opens a pickled game, state, match or batch. Pickles name this function, so it never moves.
#[pyfunction]
fn restore<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    use pyo3::IntoPyObjectExt;
    // A pickle can run any code, so limits would protect nobody; and a batch may be large.
    let save: Value =
        serde_json::from_str(text).map_err(|error| Error::format(error.to_string()))?;
    match save["format"].as_str() {
        Some("wingbeat-state") => state::PyState(State::from_value(&save)?).into_bound_py_any(py),
        Some("wingbeat-match") => matches::PyMatch(Match::from_value(&save)?).into_bound_py_any(py),
        Some("wingbeat-batch") => {
            batch::PyBatch::from(Batch::from_value(&save)?).into_bound_py_any(py)
        }
        _ => games::wrap(py, unseal("game", &save, |game, _: Value| Ok(game))?),
    }
}

/// Writes a whole file or nothing.
#[pyfunction]
fn write_file(path: PathBuf, text: &str) -> PyResult<()> {
    Ok(save::write_file(&path, text)?)
}

/// The kernel that this process runs: "portable", "bmi2" or "bmi2+avx512". All play the same games.
#[pyfunction]
fn kernel() -> &'static str {
    crate::kernel()
}

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("CHANCE", Turn::Chance.number())?;
    module.add("TERMINAL", Turn::Over.number())?;
    module.add_class::<state::PyState>()?;
    module.add_class::<matches::PyMatch>()?;
    module.add_class::<batch::PyBatch>()?;
    module.add_class::<step::Step>()?;
    module.add_class::<bots::PyBot>()?;
    module.add_function(wrap_pyfunction!(restore, module)?)?;
    module.add_function(wrap_pyfunction!(write_file, module)?)?;
    module.add_function(wrap_pyfunction!(kernel, module)?)?;
    module.add_function(wrap_pyfunction!(lab::survey, module)?)?;
    games::register(module)?;
    simulate::register(module)
}
