//! `Network`.

use super::arrays::{self, items};
use super::{files, json};
use crate::search::guided::Search;
use crate::search::network::{Layer, Network};
use numpy::{PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use std::path::PathBuf;

type Pair<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

/// Dense layers with ReLU between them, which run in Rust. `layers` lists `(weight, bias)`, and a
/// weight's shape is `(outputs, inputs)`.
///
/// Its input is an observation's bytes as they are. Its last layer gives a logit for each action,
/// and then a value for each seat, counted from the observer, through tanh.
#[pyclass(name = "Network", module = "wingbeat", frozen, eq)]
#[derive(PartialEq)]
pub(super) struct PyNetwork(pub(super) Network);

/// The module that turns what users give into arrays.
fn checks(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("wingbeat._bots.callbacks")
}

#[pymethods]
impl PyNetwork {
    #[new]
    fn new(layers: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = layers.py();
        let pairs: Vec<Pair> = checks(py)?.call_method1("checked_layers", (layers,))?.extract()?;
        let layer =
            |(weight, bias): &Pair| Ok(Layer { weight: items(weight)?, bias: items(bias)? });
        let layers = pairs.iter().map(layer).collect::<PyResult<_>>()?;
        Ok(Self(py.detach(|| Network::new(layers))?))
    }

    /// Opens what safetensors writes for the `state_dict()` of a `torch.nn.Sequential`.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let network = py.detach(|| Network::load(&path))?;
        files::note_input(py, &path, "network").map(|()| Self(network))
    }

    /// Writes such a file, whole or not at all.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        files::check_output(py, &path, Some("network"))?;
        Ok(py.detach(|| self.0.save(&path))?)
    }

    /// A copy of each layer's weight and bias, in `float32`.
    #[getter]
    fn layers<'py>(&self, py: Python<'py>) -> PyResult<Vec<Pair<'py>>> {
        let pair = |Layer { weight, bias }: &Layer| {
            let weight = arrays::table(py, weight.clone(), bias.len())?;
            Ok((weight.into_any(), arrays::array(py, bias.clone())?.into_any()))
        };
        self.0.layers().iter().map(pair).collect()
    }

    /// The logits and the values, for one observation or a row of them. A masked logit is -1e9.
    fn __call__<'py>(
        &self,
        observation: &Bound<'py, PyAny>,
        mask: &Bound<'py, PyAny>,
    ) -> PyResult<Pair<'py>> {
        let (py, sizes) = (mask.py(), self.0.sizes());
        let given = (observation, mask, sizes[0], sizes[sizes.len() - 1]);
        let (observation, mask): (PyReadonlyArrayDyn<u8>, PyReadonlyArrayDyn<u8>) =
            checks(py)?.call_method1("checked_inputs", given)?.extract()?;
        let mut shape = mask.shape().to_vec();
        let (observation, mask) = (observation.as_slice()?, mask.as_slice()?);
        let (logits, values) = py.detach(|| self.0.outputs(observation, mask))?;
        let logits = arrays::array(py, logits)?.reshape(&*shape)?.into_any();
        let last = shape.len() - 1;
        shape[last] = sizes[sizes.len() - 1] - shape[last];
        Ok((logits, arrays::array(py, values)?.reshape(shape)?.into_any()))
    }

    /// The content of its file.
    fn _to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Vec<Pair<'py>>,))> {
        Ok((py.get_type::<Self>(), (self.layers(py)?,)))
    }
}

/// A search's keywords, from a text such as `simulations=200,method=puct`.
#[pyfunction]
pub(super) fn search_settings<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    json::to_python(py, &Search::read_settings(text)?)
}
