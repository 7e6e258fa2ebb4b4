//! The methods of `Game`, and the functions that load games and decks.

use super::classes::{PyGame, describe, wrap};
use super::json::{self, Reduced, reduce};
use super::state::PyState;
use super::{arrays, convert, files};
use crate::base::error::{Error, ErrorKind, Result};
use crate::game::rules::{Game, lowest_return};
use crate::game::show::Show;
use crate::games::any::AnyGame;
use crate::games::flockers::Flockers;
use crate::games::flockers::rules::cards::{Goose, Terrain};
use crate::games::flockers::rules::decks::{Card, read_row, write_row};
use crate::session::save;
use crate::session::state::State;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use serde_json::{Value, json};
use std::path::PathBuf;

type Order<'py> = Bound<'py, numpy::PyArray1<i64>>;

/// The state in which a game starts. A seed would go unused with explicit chance, so it is refused.
pub(super) fn start_seed(
    seed: Option<&Bound<'_, PyAny>>,
    explicit_chance: bool,
) -> PyResult<Option<u64>> {
    match (seed, explicit_chance) {
        (Some(_), true) => {
            Err(Error::option("give a seed or explicit_chance=True, not both").into())
        }
        (None, true) => Ok(None),
        (seed, false) => convert::seed(seed).map(Some),
    }
}

#[pymethods]
impl PyGame {
    /// The name that `load_game` takes.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// A JSON-ready, normalised copy of the options, with defaults filled in.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.options())
    }

    /// How many seats there are.
    fn num_players(&self) -> usize {
        self.0.num_players()
    }

    /// Every action's id is below this.
    fn num_distinct_actions(&self) -> usize {
        self.0.num_distinct_actions()
    }

    /// Every chance outcome's id is below this.
    fn max_chance_outcomes(&self) -> usize {
        self.0.max_chance_outcomes()
    }

    /// The parts of an observation, in order, as `{name: (offset, shape, high)}`.
    fn observation_layout<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let layout = PyDict::new(py);
        for field in self.0.observation_layout() {
            layout.set_item(
                field.name,
                (field.offset, PyTuple::new(py, &field.shape)?, field.high),
            )?;
        }
        Ok(layout)
    }

    /// What a picture of the game is made of: cells with their coordinates, the ground, or the cards.
    fn components<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(py, &self.0.components())
    }

    /// The ways to mirror or turn the game, the identity first, each as `(observation_order,
    /// action_order)`: `observation[observation_order]` and `mask[action_order]` describe the image.
    fn symmetries<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Order<'py>, Order<'py>)>> {
        let order = |order: Vec<usize>| {
            arrays::array(py, order.into_iter().map(|index| index as i64).collect())
        };
        let each = self.0.symmetries().into_iter();
        each.map(|symmetry| Ok((order(symmetry.observation_order)?, order(symmetry.action_order)?)))
            .collect()
    }

    /// A new game. Chance resolves by itself, from `seed` or from one that the system gives, unless
    /// `explicit_chance` makes the state stop at chance steps.
    #[pyo3(signature = (seed=None, *, explicit_chance=false))]
    fn new_initial_state(
        &self,
        seed: Option<&Bound<'_, PyAny>>,
        explicit_chance: bool,
    ) -> PyResult<PyState> {
        let seed = start_seed(seed, explicit_chance)?;
        Ok(PyState(seed.map_or_else(|| State::explicit(&self.0), |seed| State::new(&self.0, seed))))
    }

    /// One self-contained page that plays this game offline. `bots` is a bot for every seat but the
    /// first, or a list with one for each seat and `None` for a person. With `path`, the page is also
    /// written there.
    #[pyo3(signature = (path=None, *, bots=None))]
    fn to_html(
        slf: &Bound<'_, Self>,
        path: Option<PathBuf>,
        bots: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<String> {
        let render = slf.py().import("wingbeat.render")?;
        let page: String = render.call_method1("playable", (slf, bots))?.extract()?;
        path.map_or(Ok(()), |path| files::write_file(slf.py(), path, &page, None))?;
        Ok(page)
    }

    /// What adapters must tell their frameworks about the game.
    fn _facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut facts = json!(self.0.facts());
        facts["has_secrets"] = self.0.has_secrets().into();
        facts["lowest_return"] = lowest_return(self.0.num_players()).into();
        json::to_python(py, &facts)
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(describe(&self.0)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        reduce(py, &save::with_header("game", &self.0, Value::Null))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}

/// The game of this name, with options as keywords.
#[pyfunction]
#[pyo3(signature = (name, **options))]
pub(super) fn load_game<'py>(
    name: &Bound<'py, pyo3::types::PyString>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    wrap(name.py(), AnyGame::load(&convert::phrase(name)?, &json::options(options)?)?)
}

/// One row of the deck "geese" or "terrain", checked and normalised.
#[pyfunction]
pub(super) fn check_deck_row<'py>(
    deck: &str,
    row: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    fn normalise<C: Card>(row: &Value) -> Result<Value> {
        read_row::<C>(row).map(|(card, copies)| write_row(&card, copies))
    }
    let check = [normalise::<Goose>, normalise::<Terrain>]
        [crate::base::error::lookup("deck", deck, &[Goose::DECK, Terrain::DECK])?];
    json::to_python(row.py(), &check(&json::from_python(row, ErrorKind::Option)?)?)
}

/// A row of that deck as an SVG image at poker size, or for `None` the deck's back.
#[pyfunction]
pub(super) fn draw_card(
    deck: &str,
    row: &Bound<'_, PyAny>,
    number: usize,
    name: &str,
) -> PyResult<String> {
    Ok(Flockers::printed_card(deck, &json::from_python(row, ErrorKind::Option)?, number, name)?)
}
