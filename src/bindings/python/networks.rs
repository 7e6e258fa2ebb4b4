//! The native half of `Policy` and `Search`. Every array that they are shown is new.

use super::arrays;
use super::convert;
use super::watch::Watch;
use crate::base::error::{Result, lookup};
use crate::bots::Answers;
use crate::game::describe::refuse_id;
use crate::game::inputs::Inputs;
use crate::games::any::Member;
use crate::search::guided::{Evaluation, Evaluator, Method, SIMULATIONS, Search};
use numpy::{Element, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};

pub(super) struct Network {
    pub(super) object: Py<PyAny>,
    /// Its settings, if it is a `Search`.
    pub(super) search: Option<Search>,
}

impl Network {
    /// The value as a network, if it is one.
    pub(super) fn new(value: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        static POLICY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        static SEARCH: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let (py, object) = (value.py(), value.clone().unbind());
        if value.is_instance(POLICY.import(py, "wingbeat", "Policy")?)? {
            return Ok(Some(Self { object, search: None }));
        } else if !value.is_instance(SEARCH.import(py, "wingbeat", "Search")?)? {
            return Ok(None);
        }
        let simulations =
            convert::integer("simulations", &value.getattr("simulations")?, SIMULATIONS)?;
        let (method, explore) = (value.getattr("method")?, value.getattr("explore")?);
        let name = method
            .cast::<PyString>()
            .map_err(|_| convert::wrong_type("method", "a text", &method))?;
        let method = [Method::Gumbel, Method::Puct]
            [lookup("method", &convert::phrase(name)?, &["gumbel", "puct"])?];
        let explore = explore
            .extract()
            .map_err(|_| convert::wrong_type("explore", "True or False", &explore))?;
        Ok(Some(Self {
            object,
            search: Some(Search::new(simulations)?.method(method).explore(explore)),
        }))
    }

    /// Calls the Python half with the inputs and one more argument.
    fn call<'py>(
        &self,
        py: Python<'py>,
        inputs: Inputs,
        last: impl IntoPyObject<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let observation = arrays::table(py, inputs.observation, inputs.rows)?;
        let mask = arrays::table(py, inputs.mask, inputs.rows)?;
        self.object.bind(py).call_method1(pyo3::intern!(py, "_callback"), (observation, mask, last))
    }

    pub(super) fn evaluator(&self, players: usize, watch: &Watch) -> impl Evaluator {
        move |inputs| {
            watch.call(|py| {
                let pair = self.call(py, inputs, players)?;
                Ok(Evaluation {
                    logits: items(&pair.get_item(0)?)?,
                    values: items(&pair.get_item(1)?)?,
                })
            })
        }
    }

    pub(super) fn decide<G: Member>(
        &self,
        game: &G,
        positions: &[G::Position],
        words: &[u64],
        watch: &Watch,
    ) -> Result<Answers> {
        if let Some(search) = self.search {
            let evaluator = &mut self.evaluator(game.num_players(), watch);
            let found = search.run(game, positions, words, evaluator, watch)?;
            return Ok(Answers { actions: found.action, policy: found.policy });
        }
        let inputs = Inputs::new(game, positions);
        let ids: Vec<i64> = watch
            .call(|py| items(&self.call(py, inputs, arrays::array(py, words.to_vec())?)?))?;
        let mut actions = vec![0; positions.len()];
        for (row, (action, position)) in actions.iter_mut().zip(positions).enumerate() {
            let id = ids.get(row).copied().unwrap_or(-1);
            *action = usize::try_from(id).unwrap_or(usize::MAX);
            if !game.legal(position).contains(*action) {
                return Err(refuse_id(game, position, id.into())
                    .at(format!("row {row}: the policy chose a masked action")));
            }
        }
        Ok(Answers { actions, policy: Vec::new() })
    }
}

fn items<T: Element + Copy>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    Ok(array.cast::<PyArrayDyn<T>>()?.to_vec()?)
}
