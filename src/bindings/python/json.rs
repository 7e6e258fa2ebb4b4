//! Python data to and from JSON values.

use super::convert::{phrase, type_name, whole};
use crate::base::error::{Error, ErrorKind};
use crate::base::json::MAX_BYTES;
use crate::base::options::FOREIGN;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString, PyTuple};
use serde_json::{Value, json};
use std::collections::HashMap;

pub(super) fn to_python<'py>(
    py: Python<'py>,
    value: &impl serde::Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, value)?)
}

/// A list of many values of one shape. They share their keys and short texts, which would otherwise
/// take most of the memory.
pub(super) fn to_list<'py>(
    py: Python<'py>,
    values: impl Iterator<Item = Value>,
) -> PyResult<Bound<'py, PyList>> {
    type Texts<'py> = HashMap<String, Bound<'py, PyAny>>;
    fn share<'py>(
        py: Python<'py>,
        value: Value,
        texts: &mut Texts<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(match value {
            Value::String(text) if text.len() <= 24 => texts
                .entry(text)
                .or_insert_with_key(|text| PyString::new(py, text).into_any())
                .clone(),
            Value::Array(items) => {
                let items = items.into_iter().map(|item| share(py, item, texts));
                PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any()
            }
            Value::Object(entries) => {
                let dict = PyDict::new(py);
                for (key, item) in entries {
                    dict.set_item(share(py, key.into(), texts)?, share(py, item, texts)?)?;
                }
                dict.into_any()
            }
            other => to_python(py, &other)?,
        })
    }
    let (list, mut texts) = (PyList::empty(py), Texts::new());
    for value in values {
        py.check_signals()?;
        list.append(share(py, value, &mut texts)?)?;
    }
    Ok(list)
}

/// Converts data within the limit on saves; past it the error is of this `kind`.
///
/// A value that JSON cannot hold becomes a marker, so that whoever reads it can say where it was,
/// or ignore it in a deck's extra column. NaN, a data frame's blank, becomes null. `pythonize`
/// does none of this, and overflows the stack on a list that holds itself.
pub(super) fn from_python(value: &Bound<'_, PyAny>, kind: ErrorKind) -> PyResult<Value> {
    read(value, 0, &mut 0, kind)
}

/// Keyword arguments as options.
pub(super) fn options(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Value> {
    keywords.map_or_else(|| Ok(json!({})), |keywords| from_python(keywords, ErrorKind::Option))
}

/// `bytes` counts the data so far: each text's length, and at least 33 for each value.
fn read(
    value: &Bound<'_, PyAny>,
    depth: usize,
    bytes: &mut usize,
    kind: ErrorKind,
) -> PyResult<Value> {
    *bytes += value.cast::<PyString>().map_or(Ok(0), |text| text.len())?.max(33);
    if *bytes > MAX_BYTES || depth > 16 {
        return Err(Error::new(
            kind,
            "more than 16 MiB or 500000 values, or nested more than 16 deep",
        )
        .into());
    }
    let mut inner = |item: Bound<'_, PyAny>| read(&item, depth + 1, bytes, kind);
    Ok(if value.is_none() {
        Value::Null
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_string_lossy().into()
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        value.try_iter()?.map(|item| inner(item?)).collect::<PyResult<_>>()?
    } else if let Ok(flag) = value.extract::<bool>() {
        flag.into()
    } else if let Some(number) = whole(value)? {
        serde_json::Number::from_i128(number).map_or_else(|| (number as f64).into(), Value::from)
    } else if value.cast::<PyMapping>().is_ok() {
        let mut entry =
            |key: Bound<'_, PyAny>| Ok((phrase(&key.str()?)?, inner(value.get_item(key)?)?));
        value.try_iter()?.map(|key| entry(key?)).collect::<PyResult<_>>()?
    } else if value.is_instance(&value.py().import("numbers")?.getattr("Real")?)? {
        real(value.extract().unwrap_or(f64::INFINITY))
    } else {
        json!({ FOREIGN: type_name(value) })
    })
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
