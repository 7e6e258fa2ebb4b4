//! `Step`.

use super::arrays::{empty, numpy};
use crate::base::error::Error;
use crate::game::rules::Game;
use crate::games::any::AnyGame;
use crate::run::batch::output::Output;
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};

/// The arrays that describe a batch, one row a game.
#[pyclass(module = "wingbeat", frozen, get_all)]
pub(super) struct Step {
    /// `uint8`, (size, observation size): for the seat to move.
    observation: Py<PyAny>,
    /// `bool`, (size, distinct actions): the legal actions.
    mask: Py<PyAny>,
    /// `int32`, (size,): the seat to move, or `TERMINAL`.
    player: Py<PyAny>,
    /// `float32`, (size, players): the returns of a game that ended in this step, else 0.
    rewards: Py<PyAny>,
    /// `bool`, (size,): the rules ended the game.
    terminated: Py<PyAny>,
    /// `bool`, (size,): `max_turns` ended the game.
    truncated: Py<PyAny>,
}

#[pymethods]
impl Step {
    #[new]
    fn new(
        observation: Py<PyAny>,
        mask: Py<PyAny>,
        player: Py<PyAny>,
        rewards: Py<PyAny>,
        terminated: Py<PyAny>,
        truncated: Py<PyAny>,
    ) -> Self {
        Self { observation, mask, player, rewards, terminated, truncated }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let Self { observation, mask, player, rewards, terminated, truncated } = self;
        [observation, mask, player, rewards, terminated, truncated]
            .into_iter()
            .try_for_each(|array| visit.call(array))
    }

    fn __reduce__<'py>(
        slf: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        let Self { observation, mask, player, rewards, terminated, truncated } = slf.get();
        Ok((
            slf.get_type(),
            PyTuple::new(slf.py(), [observation, mask, player, rewards, terminated, truncated])?,
        ))
    }
}

/// One of a step's arrays, to write into.
fn borrow<'py, T: Element>(
    py: Python<'py>,
    name: &str,
    array: &Py<PyAny>,
    shape: &[usize],
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    let array = array.bind(py).cast::<PyArrayDyn<T>>().ok();
    let fitting = array
        .filter(|array| array.shape() == shape && array.is_c_contiguous() && array.is_aligned());
    fitting.and_then(|array| array.try_readwrite().ok()).ok_or_else(|| {
        let dtype = T::get_dtype(py);
        let message = format!("out.{name} must be a writable, contiguous {dtype} array of shape {shape:?}, not in use elsewhere");
        Error::option(message).into()
    })
}

impl Step {
    /// Lets `write` fill the arrays of `out`, or of a new step.
    pub(super) fn fill<'py>(
        py: Python<'py>,
        game: &AnyGame,
        size: usize,
        out: Option<Bound<'py, Self>>,
        write: impl FnOnce(Output<'_>) -> PyResult<()>,
    ) -> PyResult<Bound<'py, Self>> {
        numpy(py)?;
        let [observation, mask, rewards] =
            [game.observation_size(), game.num_distinct_actions(), game.num_players()]
                .map(|width| [size, width]);
        let step = match out {
            Some(step) => step,
            None => Bound::new(
                py,
                Self {
                    observation: empty::<u8>(py, &observation)?.into_any().unbind(),
                    mask: empty::<bool>(py, &mask)?.into_any().unbind(),
                    player: empty::<i32>(py, &[size])?.into_any().unbind(),
                    rewards: empty::<f32>(py, &rewards)?.into_any().unbind(),
                    terminated: empty::<bool>(py, &[size])?.into_any().unbind(),
                    truncated: empty::<bool>(py, &[size])?.into_any().unbind(),
                },
            )?,
        };
        let arrays = step.get();
        write(Output {
            observation: borrow(py, "observation", &arrays.observation, &observation)?
                .as_slice_mut()?,
            mask: borrow(py, "mask", &arrays.mask, &mask)?.as_slice_mut()?,
            player: borrow(py, "player", &arrays.player, &[size])?.as_slice_mut()?,
            rewards: borrow(py, "rewards", &arrays.rewards, &rewards)?.as_slice_mut()?,
            terminated: borrow(py, "terminated", &arrays.terminated, &[size])?.as_slice_mut()?,
            truncated: borrow(py, "truncated", &arrays.truncated, &[size])?.as_slice_mut()?,
        })?;
        Ok(step)
    }
}
