//! The native half of `Policy` and `Search`. Every array that they are shown is new.

use super::arrays::{self, items};
use super::convert;
use super::watch::Watch;
use crate::base::bitset::ActionSet;
use crate::base::error::{Result, lookup};
use crate::bots::Answers;
use crate::game::inputs::{Inputs, write_inputs};
use crate::game::show::refuse_id;
use crate::games::any::Member;
use crate::run::batch::output::check_len;
use crate::search::guided::{Evaluation, Evaluator, Method, SIMULATIONS, Search};
use numpy::PyArrayMethods;
use pyo3::call::PyCallArgs;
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

    /// Calls the Python half with the observations, the masks and one more argument.
    fn call<'py>(
        &self,
        py: Python<'py>,
        arguments: impl PyCallArgs<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.object.bind(py).call_method1(pyo3::intern!(py, "_callback"), arguments)
    }

    pub(super) fn evaluator(&self, players: usize, watch: &Watch) -> impl Evaluator {
        move |Inputs { rows, observation, mask }| {
            watch.call(|py| {
                let inputs =
                    (arrays::table(py, observation, rows)?, arrays::table(py, mask, rows)?);
                let pair = self.call(py, (inputs.0, inputs.1, players))?;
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
        let (legal, ids) = watch.call(|py| {
            let observation = arrays::empty(py, &[positions.len(), game.layout().size])?;
            let mask = arrays::empty(py, &[positions.len(), game.num_distinct_actions()])?;
            let legal = {
                let (mut observation, mut mask) = (observation.readwrite(), mask.readwrite());
                let (observation, mask) = (observation.as_slice_mut()?, mask.as_slice_mut()?);
                py.detach(|| write_inputs(game, positions, observation, mask))
            };
            let seeds = arrays::array(py, words.to_vec())?;
            Ok((legal, items::<i64>(&self.call(py, (observation, mask, seeds))?)?))
        })?;
        check_len("the policy's actions", ids.len(), legal.len(), 1)?;
        let allows = |(legal, &id): (&ActionSet, &i64)| {
            usize::try_from(id).is_ok_and(|action| legal.contains(action))
        };
        if let Some(row) = legal.iter().zip(&ids).position(|pair| !allows(pair)) {
            return Err(refuse_id(game, &positions[row], ids[row].into())
                .at(format!("row {row}: the policy chose a masked action")));
        }
        Ok(Answers { actions: ids.into_iter().map(|id| id as usize).collect(), policy: Vec::new() })
    }
}
