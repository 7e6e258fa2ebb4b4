//! Errors on their way out, and numbers and actions on their way in.

use crate::base::bitset::{Action, ActionSet};
use crate::base::error::{Error, ErrorKind, Result, out_of_range};
use crate::base::workers::THREADS;
use crate::game::rules::Game;
use crate::game::show::{self, Show};
use crate::games::any::AnyGame;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyInt, PyList, PySlice, PyString};
use std::fmt::Display;
use std::ops::RangeInclusive;

pyo3::import_exception!(wingbeat._errors, WingbeatError);
pyo3::import_exception!(wingbeat._errors, IllegalActionError);
pyo3::import_exception!(wingbeat._errors, OptionError);
pyo3::import_exception!(wingbeat._errors, FormatError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        let raised = match error.kind() {
            ErrorKind::IllegalAction => IllegalActionError::new_err(message),
            ErrorKind::Option => OptionError::new_err(message),
            ErrorKind::Type => PyTypeError::new_err(message),
            ErrorKind::Format => FormatError::new_err(message),
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(message),
            ErrorKind::Io => {
                let cause = std::error::Error::source(&error)
                    .and_then(|e| e.downcast_ref::<std::io::Error>());
                match (cause, cause.and_then(std::io::Error::raw_os_error)) {
                    (_, Some(errno)) if cfg!(unix) => PyOSError::new_err((errno, message)),
                    (Some(cause), _) => std::io::Error::new(cause.kind(), message).into(),
                    (None, _) => PyOSError::new_err(message),
                }
            }
        };
        // Each class has its kind's code already.
        if error.code() != error.kind().code() {
            Python::try_attach(|py| raised.value(py).setattr("code", error.code()));
        }
        raised
    }
}

pub(super) fn type_name(value: &Bound<'_, PyAny>) -> String {
    value.get_type().name().map_or_else(|_| "object".into(), |name| name.to_string())
}

pub(super) fn wrong_type(name: &str, expected: &str, value: &Bound<'_, PyAny>) -> PyErr {
    PyTypeError::new_err(format!("{name} must be {expected}, not {}", type_name(value)))
}

/// Anything with `__index__`, or `None` for another type. What lies beyond 128 bits is clamped.
#[inline]
pub(super) fn whole(value: &Bound<'_, PyAny>) -> PyResult<Option<i128>> {
    let py = value.py();
    match value.extract::<i64>() {
        Ok(number) => Ok(Some(number.into())),
        Err(error) if error.is_instance_of::<PyTypeError>(py) => Ok(None),
        Err(error) if error.is_instance_of::<PyOverflowError>(py) => {
            let number = value.call_method0("__index__")?;
            Ok(Some(number.extract().unwrap_or(if number.lt(0)? { i128::MIN } else { i128::MAX })))
        }
        Err(error) => Err(error),
    }
}

/// An argument that is a whole number in a range.
pub(super) fn integer<T>(
    name: &str,
    value: &Bound<'_, PyAny>,
    range: RangeInclusive<T>,
) -> PyResult<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    let number = whole(value)?.filter(|_| !value.is_instance_of::<PyBool>());
    let number = number.ok_or_else(|| wrong_type(name, "a whole number", value))?;
    match T::try_from(number) {
        Ok(number) if range.contains(&number) => Ok(number),
        _ if matches!(number, i128::MIN | i128::MAX) => {
            Err(out_of_range(name, "one of that size", &range).into())
        }
        _ => Err(out_of_range(name, number, &range).into()),
    }
}

/// A seed from the operating system.
fn fresh_seed() -> Result<u64> {
    getrandom::u64().map_err(|cause| {
        Error::option(format!("the system gave no random seed ({cause}); pass one"))
    })
}

/// The seed given, or one from the operating system for `None`.
pub(super) fn seed(value: Option<&Bound<'_, PyAny>>) -> PyResult<u64> {
    value.map_or_else(|| Ok(fresh_seed()?), |value| integer("seed", value, 0..=u64::MAX))
}

/// A seed argument whose default is 0, so that leaving it out differs from `None`.
pub(super) struct Seed(pub(super) u64);

impl<'py> FromPyObject<'_, 'py> for Seed {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        seed((!value.is_none()).then_some(&value)).map(Self)
    }
}

pub(super) fn seat(game: &AnyGame, value: &Bound<'_, PyAny>) -> PyResult<usize> {
    integer("seat", value, 0..=game.num_players() - 1)
}

pub(super) fn viewer(game: &AnyGame, value: Option<&Bound<'_, PyAny>>) -> PyResult<Option<usize>> {
    value.map(|value| seat(game, value)).transpose()
}

pub(super) fn threads(value: Option<&Bound<'_, PyAny>>) -> PyResult<Option<usize>> {
    value.map(|value| integer("threads", value, THREADS)).transpose()
}

/// A set of actions as a list, ascending.
#[inline]
pub(super) fn ids<'py>(py: Python<'py>, set: &ActionSet) -> PyResult<Bound<'py, PyList>> {
    // Making the numbers would take longer than the rules do.
    static NUMBERS: PyOnceLock<[Py<PyInt>; ActionSet::CAPACITY]> = PyOnceLock::new();
    let numbers = NUMBERS.get_or_init(py, || std::array::from_fn(|id| PyInt::new(py, id).unbind()));
    let mut ids = set.iter();
    PyList::new(py, (0..set.len()).map(|_| &numbers[ids.next().unwrap_or(0) % numbers.len()]))
}

/// An action's text, a name or a spec. One far too long to be any of these is cut short, so that
/// it is refused in the usual words without being copied whole.
pub(super) fn phrase(text: &Bound<'_, PyString>) -> PyResult<String> {
    const LONGEST: isize = 1 << 16;
    if text.len()? <= LONGEST as usize {
        return Ok(text.to_string_lossy().into_owned());
    }
    let start = text.get_item(PySlice::new(text.py(), 0, LONGEST, 1))?;
    Ok(format!("{}…", start.cast::<PyString>()?.to_string_lossy()))
}

/// An action as a caller gives it, not yet checked.
pub(super) enum Move {
    Id(i128),
    Text(String),
}

impl Move {
    #[inline]
    pub(super) fn new(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = value.cast::<PyString>() {
            return phrase(text).map(Self::Text);
        }
        whole(value)?.map(Self::Id).ok_or_else(|| wrong_type("an action", "an id or a text", value))
    }

    /// Its id, if it is legal.
    #[inline]
    pub(super) fn find<G: Show>(&self, game: &G, position: &G::Position) -> Result<Action> {
        match *self {
            Self::Text(ref text) => show::parse(game, position, text),
            Self::Id(id) => match Action::try_from(id) {
                Ok(action) => show::check(game, position, action),
                Err(_) => Err(show::refuse_id(game, position, id)),
            },
        }
    }
}
