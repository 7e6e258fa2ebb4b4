//! Long work without the GIL, which still answers Ctrl-C.

use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use pyo3::exceptions::{PyException, PyRecursionError};
use pyo3::prelude::*;
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};
use std::time::Instant;

/// Milliseconds between looks at Python. Each look may wait for the GIL.
const PERIOD: u64 = 40;

/// How deep callbacks may call back in. Python's own limit counts frames, and ours are so large
/// that the stack would overflow before it was reached.
const MAX_NESTING: u32 = 16;

thread_local!(static NESTING: Cell<u32> = const { Cell::new(0) });

/// Signals reach only the calling thread, so it looks, and the other threads read what it saw.
pub(super) struct Watch {
    caller: ThreadId,
    began: Instant,
    due: AtomicU64,
    failure: OnceLock<PyErr>,
    games: AtomicU64,
    /// Called with the number of games finished.
    progress: Option<Py<PyAny>>,
}

impl Watch {
    /// Runs `work` with the GIL released. An exception raised meanwhile stops it, and is raised here.
    pub(super) fn run<T: Send>(
        py: Python<'_>,
        progress: Option<Py<PyAny>>,
        work: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> PyResult<T> {
        let watch = Self {
            caller: thread::current().id(),
            began: Instant::now(),
            due: PERIOD.into(),
            failure: OnceLock::new(),
            games: 0.into(),
            progress,
        };
        let outcome = py.detach(|| work(&watch));
        watch.failure.into_inner().map_or_else(|| Ok(outcome?), Err)
    }

    /// Runs Python code. An exception stops the work, and is kept for the caller.
    pub(super) fn call<T>(&self, code: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
        let code = |py: Python<'_>| {
            if NESTING.get() == MAX_NESTING {
                return Err(PyRecursionError::new_err(format!(
                    "callbacks are nested {MAX_NESTING} deep; does a bot play games with itself as a player?"
                )));
            }
            NESTING.set(NESTING.get() + 1);
            let outcome = code(py);
            NESTING.set(NESTING.get() - 1);
            outcome
        };
        let keep = |error| drop(self.failure.set(error));
        Python::try_attach(|py| code(py).map_err(keep).ok())
            .flatten()
            .ok_or_else(Error::interrupted)
    }

    /// Puts a note on the exception that stopped the work, if there is one and it has no such note.
    pub(super) fn blame(&self, name: &str) {
        let note = format!("The bot that failed is {name}.");
        Python::try_attach(|py| {
            let error =
                self.failure.get().filter(|error| error.is_instance_of::<PyException>(py))?;
            let noted =
                error.value(py).getattr("__notes__").and_then(|notes| notes.contains(&note));
            (!noted.unwrap_or(false)).then(|| error.add_note(py, note))
        });
    }

    fn look(&self, py: Python<'_>) -> PyResult<()> {
        py.check_signals()?;
        self.progress
            .iter()
            .try_for_each(|progress| progress.call1(py, (self.games.load(Relaxed),)).map(drop))
    }
}

impl Monitor for Watch {
    fn should_stop(&self) -> bool {
        if self.failure.get().is_some() {
            return true;
        }
        let now = || self.began.elapsed().as_millis() as u64;
        if now() < self.due.load(Relaxed) || thread::current().id() != self.caller {
            return false;
        }
        let stop = self.call(|py| self.look(py)).is_err();
        self.due.store(now() + PERIOD, Relaxed);
        stop
    }

    fn advanced(&self, games: u64) {
        self.games.fetch_add(games, Relaxed);
    }
}
