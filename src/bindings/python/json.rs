//! Python data to and from JSON values.

use super::convert::{type_name, whole};
use crate::base::error::{Error, ErrorKind};
use crate::base::json::{MAX_BYTES, MAX_DEPTH, MAX_VALUES};
use crate::base::options::FOREIGN;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyList, PyMapping, PyString, PyTuple};
use serde_json::{Map, Value, json};

pub(super) fn to_python<'py>(
    py: Python<'py>,
    value: &impl serde::Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, value)?)
}

/// Converts data within the limits on saves; past them the error is of this `kind`.
///
/// A value that JSON cannot hold becomes a marker, so that whoever reads it can say where it was,
/// or ignore it in a deck's extra column. NaN, a data frame's blank, becomes null. `pythonize`
/// does none of this, and overflows the stack on a list that holds itself.
pub(super) fn from_python(value: &Bound<'_, PyAny>, kind: ErrorKind) -> PyResult<Value> {
    Reader { values: 0, bytes: 0, kind }.read(value, 0)
}

/// Keyword arguments as options.
pub(super) fn options(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Value> {
    keywords.map_or_else(|| Ok(json!({})), |keywords| from_python(keywords, ErrorKind::Option))
}

struct Reader {
    values: usize,
    bytes: usize,
    kind: ErrorKind,
}

impl Reader {
    fn limit(&self, holds: bool, message: impl FnOnce() -> String) -> PyResult<()> {
        if holds { Ok(()) } else { Err(Error::new(self.kind, message()).into()) }
    }

    fn text(&mut self, text: &Bound<'_, PyString>) -> PyResult<String> {
        self.bytes = self.bytes.saturating_add(text.len()?);
        self.limit(self.bytes <= MAX_BYTES, || {
            format!("more than {} MiB of text", MAX_BYTES >> 20)
        })?;
        Ok(text.to_string_lossy().into_owned())
    }

    fn read(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
        self.values += 1;
        self.limit(self.values <= MAX_VALUES, || format!("more than {MAX_VALUES} values"))?;
        self.limit(depth <= MAX_DEPTH, || format!("nested more than {MAX_DEPTH} deep"))?;
        Ok(if value.is_none() {
            Value::Null
        } else if let Ok(text) = value.cast::<PyString>() {
            self.text(text)?.into()
        } else if let Ok(number) = value.cast::<PyFloat>() {
            real(number.value())
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            value.try_iter()?.map(|item| self.read(&item?, depth + 1)).collect::<PyResult<_>>()?
        } else if let Ok(flag) = value.extract::<bool>() {
            flag.into()
        } else if let Some(number) = whole(value)? {
            serde_json::Number::from_i128(number)
                .map_or_else(|| (number as f64).into(), Value::from)
        } else if value.cast::<PyMapping>().is_ok() {
            let mut entries = Map::new();
            for key in value.try_iter()? {
                let key = key?;
                entries
                    .insert(self.text(&key.str()?)?, self.read(&value.get_item(key)?, depth + 1)?);
            }
            entries.into()
        } else if value.is_instance(&value.py().import("numbers")?.getattr("Real")?)? {
            real(value.extract().unwrap_or(f64::INFINITY))
        } else {
            json!({ FOREIGN: type_name(value) })
        })
    }
}

fn real(number: f64) -> Value {
    if number.is_infinite() { json!({ FOREIGN: "float" }) } else { number.into() }
}

/// A save given as a mapping.
pub(super) fn saved(data: &Bound<'_, PyAny>) -> PyResult<Value> {
    data.cast::<PyMapping>().map_err(|_| super::convert::wrong_type("a save", "a dict", data))?;
    from_python(data, ErrorKind::Format)
}

/// What `__reduce__` gives: a function, and the text that it opens.
pub(super) type Reduced<'py> = (Bound<'py, PyAny>, (String,));

/// A save as a pickle holds it.
pub(super) fn reduce<'py>(py: Python<'py>, save: &Value) -> PyResult<Reduced<'py>> {
    Ok((py.import("wingbeat._native")?.getattr("restore")?, (save.to_string(),)))
}
