//! `Bot` and `Thinking`.

use super::convert;
use super::json;
use super::state::PyState;
use super::watch::Watch;
use crate::base::bitset::Action;
use crate::base::error::{Error, Result};
use crate::base::json::{Generator, require};
use crate::base::rng::{Purpose, Rng};
use crate::bots::Bot;
use crate::bots::thinking::{Thinking, slice};
use crate::session::state::State;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A player: "random", "greedy", "expert", "mcts" or "perfect". It uses only the mover's view and its own seed.
#[pyclass(name = "Bot", module = "wingbeat", frozen)]
pub(super) struct PyBot {
    pub(super) bot: Bot,
    /// Gives one seed a call. It is locked only while the GIL is held.
    seeds: Mutex<Rng>,
}

impl PyBot {
    fn seeds(&self) -> MutexGuard<'_, Rng> {
        self.seeds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` with the seed given, or with the bot's next, which a failure gives back.
    fn with_seed<T: Send>(
        &self,
        state: &Bound<'_, PyState>,
        seed: Option<&Bound<'_, PyAny>>,
        work: impl FnOnce(&State, u64, &Watch) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (py, state, before) = (state.py(), PyState::copy(state)?, *self.seeds());
        let word = if seed.is_some() { convert::seed(seed)? } else { self.seeds().word() };
        Watch::run(py, None, |watch| work(&state, word, watch))
            .inspect_err(|_| *self.seeds() = before)
    }
}

#[pymethods]
impl PyBot {
    #[new]
    #[pyo3(signature = (spec, *, seed=None, **options))]
    fn new(
        spec: &Bound<'_, PyString>,
        seed: Option<&Bound<'_, PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let bot = Bot::from_spec(&convert::phrase(spec)?, &json::options(options)?)?;
        Ok(Self { bot, seeds: Rng::apart(convert::seed(seed)?, Purpose::BotSeeds).into() })
    }

    /// The text that names this bot and its options.
    #[getter]
    fn spec(&self) -> String {
        self.bot.to_string()
    }

    /// An action for the seat to move. Each call takes the bot's next seed, unless one is given.
    #[pyo3(signature = (state, seed=None))]
    fn step(
        &self,
        state: &Bound<'_, PyState>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Action> {
        self.with_seed(state, seed, |state, seed, watch| self.bot.step(state, seed, watch))
    }

    /// Starts the decision that `step` would make, to be run in slices.
    #[pyo3(signature = (state, seed=None))]
    fn think(
        &self,
        state: &Bound<'_, PyState>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<PyThinking> {
        let thinking = self.with_seed(state, seed, |state, seed, _| self.bot.think(state, seed))?;
        Ok(thinking.into())
    }

    /// The search's visits and values, or the solver's values and probabilities, by action.
    #[pyo3(signature = (state, seed=None))]
    fn analyze<'py>(
        &self,
        state: &Bound<'py, PyState>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let analysis = self.with_seed(state, seed, |state, seed, watch| {
            self.bot.analyze_json(state, seed, watch)
        })?;
        json::to_python(state.py(), &analysis)
    }

    fn __repr__(&self) -> String {
        format!("Bot('{}')", self.bot)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> (Bound<'py, PyType>, (String,), String) {
        let saved = json!({ "version": 1, "generator": Generator(*slf.get().seeds()) });
        (slf.get_type(), (slf.get().spec(),), saved.to_string())
    }

    fn __setstate__(&self, saved: &str) -> PyResult<()> {
        let open = || {
            let saved = crate::base::json::parse(saved)?;
            require!(
                saved["version"] == 1,
                "a pickled bot of version {} needs a newer wingbeat",
                saved["version"]
            );
            crate::base::json::read::<Generator>(&saved["generator"])
        };
        *self.seeds() = open()?.0;
        Ok(())
    }
}

/// A decision under way. It works only within `run`, on the caller's thread. Drop it to cancel it.
#[pyclass(name = "Thinking", module = "wingbeat", frozen)]
pub(super) struct PyThinking {
    thinking: Mutex<Thinking>,
    /// Kept apart, so that another thread can read it during a run.
    best: AtomicUsize,
}

impl From<Thinking> for PyThinking {
    fn from(thinking: Thinking) -> Self {
        Self { best: thinking.best().into(), thinking: thinking.into() }
    }
}

#[pymethods]
impl PyThinking {
    /// Thinks for about this long, or to the end for `None`. True once the bot's budget is spent.
    #[pyo3(signature = (seconds=None))]
    fn run(&self, py: Python<'_>, seconds: Option<f64>) -> PyResult<bool> {
        let time = seconds.map_or(Ok(Duration::MAX), slice)?;
        let busy = |_| Error::option("this decision is being run by another thread");
        let thinking = &mut *self.thinking.try_lock().map_err(busy)?;
        let finished = Watch::run(py, None, |watch| thinking.run(time, watch));
        self.best.store(thinking.best(), Relaxed);
        finished
    }

    /// The best action so far.
    fn best(&self) -> Action {
        self.best.load(Relaxed)
    }
}
