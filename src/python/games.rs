//! `Game`, and a subclass of it for each built-in game.

use super::state::PyState;
use super::{Reduced, convert, json, reduce};
use crate::games::each_game;
use crate::games::flockers::cards::{Goose, Terrain};
use crate::games::flockers::decks::{Card, read_row, write_row};
use crate::{AnyGame, Error, ErrorKind, Game, Result, State, save};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use serde_json::{Value, json};

/// A game's rules and options. It is immutable, hashable, comparable and picklable.
#[pyclass(name = "Game", module = "wingbeat", subclass, frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(super) struct PyGame(pub(super) AnyGame);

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

/// `Ducks(players=3)`: the options that differ from the defaults, with decks cut short.
pub(super) fn describe(game: &AnyGame) -> Result<String> {
    let (options, defaults) = (game.options(), AnyGame::load(game.name(), &json!({}))?.options());
    let changed =
        options.as_object().into_iter().flatten().filter(|&(name, value)| defaults[name] != *value);
    let shown = changed.map(|(name, value)| match value {
        Value::Bool(flag) => format!("{name}={}", if *flag { "True" } else { "False" }),
        Value::String(text) => format!("{name}='{text}'"),
        Value::Array(rows) => format!("{name}=<{} rows>", rows.len()),
        _ => format!("{name}={value}"),
    });
    Ok(format!("{}({})", class_name(game), shown.collect::<Vec<_>>().join(", ")))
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

    fn __repr__(&self) -> PyResult<String> {
        Ok(describe(&self.0)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        reduce(py, &save::seal("game", &self.0, Value::Null))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}

macro_rules! classes {
    ($($folder:ident::$Game:ident,)*) => {
        $(
            #[doc = concat!("The game `", stringify!($folder), "`. Its options are keywords; `.options` lists them.")]
            #[pyclass(module = "wingbeat", extends = PyGame, frozen)]
            struct $Game;

            #[pymethods]
            impl $Game {
                #[new]
                #[pyo3(signature = (**options))]
                fn new(options: Option<&Bound<'_, PyDict>>) -> PyResult<PyClassInitializer<Self>> {
                    let game = crate::$Game::from_json(&json::options(options)?)?;
                    Ok(PyClassInitializer::from(PyGame(game.into())).add_subclass(Self))
                }
            }
        )*

        fn class_name(game: &AnyGame) -> &'static str {
            match game {
                $(AnyGame::$Game(_) => stringify!($Game),)*
            }
        }

        /// A game as an instance of its own class.
        pub(super) fn wrap(py: Python<'_>, game: AnyGame) -> PyResult<Bound<'_, PyAny>> {
            let base = PyClassInitializer::from(PyGame(game.clone()));
            match game {
                $(AnyGame::$Game(_) => Bound::new(py, base.add_subclass($Game)).map(Bound::into_any),)*
            }
        }

        pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
            module.add_class::<PyGame>()?;
            $(module.add_class::<$Game>()?;)*
            module.add("GAMES", ($(crate::$Game::NAME,)*))?;
            module.add_function(wrap_pyfunction!(load_game, module)?)?;
            module.add_function(wrap_pyfunction!(check_deck_row, module)?)
        }
    };
}
each_game!(classes);

/// The game of this name, with options as keywords.
#[pyfunction]
#[pyo3(signature = (name, **options))]
fn load_game<'py>(
    name: &Bound<'py, pyo3::types::PyString>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    wrap(name.py(), AnyGame::load(&convert::phrase(name)?, &json::options(options)?)?)
}

/// One row of the deck "geese" or "terrain", checked and normalised.
#[pyfunction]
fn check_deck_row<'py>(deck: &str, row: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    fn normalise<C: Card>(row: &Value) -> Result<Value> {
        read_row::<C>(row).map(|(card, copies)| write_row(&card, copies))
    }
    let check = [normalise::<Goose>, normalise::<Terrain>]
        [crate::error::lookup("deck", deck, &[Goose::DECK, Terrain::DECK])?];
    json::to_python(row.py(), &check(&json::from_python(row, ErrorKind::Option)?)?)
}
