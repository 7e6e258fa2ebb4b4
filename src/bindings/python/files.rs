//! Writing files whole or not at all.

use crate::base::error::Error;
use crate::base::file::{self, Draft};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::path::{Path, PathBuf};

/// Notes that a file was read as this `kind` of input, so that no output replaces it.
pub(super) fn note_input(py: Python<'_>, path: &Path, kind: &str) -> PyResult<()> {
    py.import("wingbeat._inputs")?.call_method1("note_input", (path.as_os_str(), kind)).map(drop)
}

/// Refuses to replace an input, unless it is of the `kind` that is being written.
pub(super) fn check_output(py: Python<'_>, path: &Path, kind: Option<&str>) -> PyResult<()> {
    py.import("wingbeat._inputs")?.call_method1("check_output", (path.as_os_str(), kind)).map(drop)
}

/// Writes a whole file or nothing. It replaces no input, unless that is of this `kind`.
#[pyfunction]
#[pyo3(signature = (path, text, kind=None))]
pub(super) fn write_file(
    py: Python<'_>,
    path: PathBuf,
    text: &str,
    kind: Option<&str>,
) -> PyResult<()> {
    check_output(py, &path, kind)?;
    Ok(file::write_file(&path, text)?)
}

/// As `write_file`, for a file that is not text.
#[pyfunction]
#[pyo3(signature = (path, data, kind=None))]
pub(super) fn write_bytes(
    py: Python<'_>,
    path: PathBuf,
    data: &[u8],
    kind: Option<&str>,
) -> PyResult<()> {
    check_output(py, &path, kind)?;
    let mut draft = Draft::create(&path)?;
    draft.write(data)?;
    Ok(draft.commit()?)
}

/// A file that replaces any old one only once its `with` block has succeeded.
#[pyclass(name = "Draft", module = "wingbeat._native")]
pub(super) struct PyDraft(Option<Draft>);

#[pymethods]
impl PyDraft {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        check_output(py, &path, None)?;
        // Opening a pipe waits for its reader, which may be another thread.
        Ok(Self(Some(py.detach(|| Draft::create(&path))?)))
    }

    /// Writes text at once, with no buffer.
    fn write(&mut self, py: Python<'_>, text: &str) -> PyResult<()> {
        let draft = self.0.as_mut().ok_or_else(|| Error::option("the draft is closed"))?;
        Ok(py.detach(|| draft.write(text.as_bytes()))?)
    }

    fn __enter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (*exception))]
    fn __exit__(&mut self, exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        let succeeded = exception.iter().all(|part| part.is_none());
        Ok(self.0.take().filter(|_| succeeded).map_or(Ok(()), Draft::commit)?)
    }
}
