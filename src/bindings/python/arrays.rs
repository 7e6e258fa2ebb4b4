//! NumPy arrays on their way in and out. NumPy loads only when an array is asked for.

use super::convert;
use crate::base::error::Error;
use numpy::{
    Element, PyArray1, PyArray2, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

/// Imports NumPy. The `numpy` crate would panic where that fails, as it can on Ctrl-C.
pub(super) fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

pub(super) fn array<T: Element>(py: Python<'_>, items: Vec<T>) -> PyResult<Bound<'_, PyArray1<T>>> {
    numpy(py).map(|_| PyArray1::from_vec(py, items))
}

/// Row-major items as an array of so many rows, which is at least 1.
pub(super) fn table<T: Element>(
    py: Python<'_>,
    items: Vec<T>,
    rows: usize,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let width = items.len() / rows;
    array(py, items)?.reshape([rows, width])
}

/// A one-dimensional array of one of these kinds of dtype, from anything that NumPy can read.
pub(super) fn vector<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
    kinds: &[u8],
    expected: &str,
) -> PyResult<Bound<'py, PyUntypedArray>> {
    let asarray = intern!(value.py(), "asarray");
    let array =
        numpy(value.py())?.call_method1(asarray, (value,))?.cast_into::<PyUntypedArray>()?;
    if array.ndim() == 0 {
        return Err(convert::wrong_type(name, &format!("a list or array of {expected}"), value));
    } else if !kinds.contains(&array.dtype().kind()) && !array.is_empty() {
        return Err(PyTypeError::new_err(format!(
            "{name} must be {expected}, not {}",
            array.dtype()
        )));
    } else if array.ndim() != 1 {
        return Err(Error::option(format!(
            "{name} must have one dimension, not shape {:?}",
            array.shape()
        ))
        .into());
    }
    Ok(array)
}

/// A copy of the items in row-major order, converted, whatever their strides and byte order.
pub(super) fn items<T: Element + Copy>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    let py = array.py();
    let fitting = array.cast::<PyArrayDyn<T>>().ok().filter(|array| array.is_c_contiguous());
    if let Some(array) = fitting.and_then(|array| array.try_readonly().ok())
        && let Ok(all) = array.as_slice()
    {
        // On AMD's Zen 3, glibc's long copy crawls between arrays that are a whole number of pages long.
        let mut items = Vec::with_capacity(all.len());
        all.chunks(1024 / size_of::<T>()).for_each(|piece| items.extend_from_slice(piece));
        return Ok(items);
    }
    let copy = array.call_method1("astype", (T::get_dtype(py), "C"))?;
    Ok(copy.cast_into::<PyArrayDyn<T>>()?.to_vec()?)
}

/// A new array, whose items must all be written before it is read.
pub(super) fn empty<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let shape = PyTuple::new(py, shape)?;
    Ok(numpy(py)?.call_method1(intern!(py, "empty"), (shape, T::get_dtype(py)))?.cast_into()?)
}
