//! The class `Game`, and a subclass of it for each built-in game.

use super::json;
use crate::base::error::Result;
use crate::games::any::AnyGame;
use crate::games::each_game;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Value, json};

/// A game's rules and options. It is immutable, hashable, comparable and picklable.
#[pyclass(name = "Game", module = "wingbeat", subclass, frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(super) struct PyGame(pub(super) AnyGame);

/// `Ducks(players=3)`: the options that differ from the defaults, with decks cut short.
pub(super) fn describe(game: &AnyGame) -> Result<String> {
    let (options, defaults) = (game.options(), AnyGame::load(game.name(), &json!({}))?.options());
    let changed =
        options.as_object().into_iter().flatten().filter(|&(name, value)| defaults[name] != *value);
    let shown = changed.map(|(name, value)| match value {
        Value::Bool(flag) => format!("{name}={}", if *flag { "True" } else { "False" }),
        Value::String(text) => format!("{name}='{text}'"),
        Value::Array(rows) if rows.iter().any(Value::is_object) => {
            format!("{name}=<{} rows>", rows.len())
        }
        _ => format!("{name}={value}").replace('"', "'").replace(',', ", "),
    });
    Ok(format!("{}({})", class_name(game), shown.collect::<Vec<_>>().join(", ")))
}

macro_rules! classes {
    ($($folder:ident::$Game:ident,)*) => {
        $(
            #[doc = concat!("The game `", stringify!($folder), "`. Its options are keywords, which `docs/", stringify!($folder), ".md` explains.")]
            #[doc = concat!("`", stringify!($Game), "().options` lists them with their defaults.")]
            #[pyclass(module = "wingbeat", extends = PyGame, frozen)]
            struct $Game;

            #[pymethods]
            impl $Game {
                #[new]
                #[pyo3(signature = (**options))]
                fn new(options: Option<&Bound<'_, PyDict>>) -> PyResult<PyClassInitializer<Self>> {
                    let game = crate::games::$folder::$Game::from_json(&json::options(options)?)?;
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
            module.add("GAMES", ($(crate::games::$folder::$Game::NAME,)*))
        }
    };
}
each_game!(classes);
