//! The module `wingbeat._native`. It converts and validates, and holds no rule.

mod arrays;
mod batch;
mod bots;
mod classes;
mod collect;
mod convert;
mod cost;
mod decisions;
mod files;
mod game;
mod json;
mod lab;
mod matches;
mod network;
mod networks;
mod players;
mod review;
mod simulate;
mod state;
mod step;
mod watch;

use crate::base::error;
use crate::game::rules::Turn;
use crate::games::flockers::rules::decks;
use crate::run::batch::Batch;
use crate::session::matches::Match;
use crate::session::save;
use crate::session::state::State;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::Value;

/// Opens a pickled game, state, match or batch. Pickles name this function, so it never moves.
#[pyfunction]
fn restore<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    use pyo3::IntoPyObjectExt;
    // A pickle can run any code, so limits would protect nobody; and a batch may be large.
    let save = crate::base::json::parse_any_size(text)?;
    match save["format"].as_str() {
        Some("wingbeat-state") => state::PyState(State::from_value(&save)?).into_bound_py_any(py),
        Some("wingbeat-match") => matches::PyMatch(Match::from_value(&save)?).into_bound_py_any(py),
        Some("wingbeat-batch") => {
            batch::PyBatch::from(Batch::from_value(&save)?).into_bound_py_any(py)
        }
        _ => classes::wrap(py, save::open("game", &save, |game, _: Value| Ok(game))?),
    }
}

/// The known name that `given` was probably meant as.
#[pyfunction]
fn closest(given: &Bound<'_, PyString>, known: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    let known = known.try_iter()?.map(|name| convert::phrase(name?.cast()?));
    Ok(error::closest(&convert::phrase(given)?, &known.collect::<PyResult<Vec<_>>>()?)
        .map(String::from))
}

/// The kernel that this process runs: "portable", "bmi2" or "bmi2+avx512". All play the same games.
#[pyfunction]
fn kernel() -> &'static str {
    crate::base::cpu::kernel()
}

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("CHANCE", Turn::Chance.number())?;
    module.add("TERMINAL", Turn::Over.number())?;
    module.add("FOR_COPIES", decks::FOR_COPIES)?;
    module.add("LIKE_COPIES", decks::LIKE_COPIES)?;
    module.add_class::<state::PyState>()?;
    module.add_class::<matches::PyMatch>()?;
    module.add_class::<batch::PyBatch>()?;
    module.add_class::<step::Step>()?;
    module.add_class::<bots::PyBot>()?;
    module.add_class::<bots::PyThinking>()?;
    module.add_class::<network::PyNetwork>()?;
    module.add_function(wrap_pyfunction!(network::search_settings, module)?)?;
    module.add_function(wrap_pyfunction!(players::analyze, module)?)?;
    module.add_function(wrap_pyfunction!(players::think, module)?)?;
    module.add_class::<collect::PyCollector>()?;
    module.add_function(wrap_pyfunction!(players::check_bot, module)?)?;
    module.add_function(wrap_pyfunction!(players::decide, module)?)?;
    module.add_function(wrap_pyfunction!(restore, module)?)?;
    module.add_function(wrap_pyfunction!(files::write_file, module)?)?;
    module.add_function(wrap_pyfunction!(files::write_bytes, module)?)?;
    module.add_class::<files::PyDraft>()?;
    module.add_function(wrap_pyfunction!(closest, module)?)?;
    module.add_function(wrap_pyfunction!(game::load_game, module)?)?;
    module.add_function(wrap_pyfunction!(game::check_deck_row, module)?)?;
    module.add_function(wrap_pyfunction!(game::draw_card, module)?)?;
    module.add_function(wrap_pyfunction!(kernel, module)?)?;
    module.add_function(wrap_pyfunction!(lab::survey, module)?)?;
    module.add_function(wrap_pyfunction!(lab::replay_varied, module)?)?;
    classes::register(module)?;
    simulate::register(module)
}
