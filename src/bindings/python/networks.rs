//! The native half of `Policy` and `Search`. Every array that they are shown is new.

use super::arrays::{self, items};
use super::convert;
use super::network::PyNetwork;
use super::watch::Watch;
use crate::base::error::Result;
use crate::bots::Answers;
use crate::bots::any::AnyBot;
use crate::game::inputs::{Inputs, write_inputs};
use crate::game::show::refuse_id;
use crate::games::any::Member;
use crate::run::batch::output::check_len;
use crate::search::guided::{Evaluation, Evaluator, SIMULATIONS, Search};
use numpy::PyArrayMethods;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};

pub(super) struct Network {
    pub(super) object: Py<PyAny>,
    /// Its settings, if it is a `Search`.
    pub(super) search: Option<Search>,
    /// The same bot with no Python in it, if what it asks is a `wingbeat.Network`.
    pub(super) native: Option<AnyBot>,
}

/// The settings of a `Search`.
fn settings(search: &Bound<'_, PyAny>) -> PyResult<Search> {
    let simulations =
        convert::integer("simulations", &search.getattr("simulations")?, SIMULATIONS)?;
    let method = search.getattr("method")?;
    let name =
        method.cast::<PyString>().map_err(|_| convert::wrong_type("method", "a text", &method))?;
    let mut settings = Search::new(simulations)?.method(convert::phrase(name)?.parse()?);
    let explore = search.getattr("explore")?;
    if !explore.is_none() {
        let wrong = |_| convert::wrong_type("explore", "True or False, or None", &explore);
        settings = settings.explore(explore.extract().map_err(wrong)?);
    }
    let number = |name| {
        let value = search.getattr(name)?;
        value.extract::<Option<f32>>().map_err(|_| convert::wrong_type(name, "a number", &value))
    };
    settings = number("value_scale")?.map_or(Ok(settings), |scale| settings.value_scale(scale))?;
    Ok(number("exploration")?.map_or(Ok(settings), |weight| settings.exploration(weight))?)
}

impl Network {
    /// The value as a network, if it is one.
    pub(super) fn new(value: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        static POLICY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        static SEARCH: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let (py, object) = (value.py(), value.clone().unbind());
        let (search, asked) = if value.is_instance(POLICY.import(py, "wingbeat", "Policy")?)? {
            (None, value.getattr("fn")?)
        } else if value.is_instance(SEARCH.import(py, "wingbeat", "Search")?)? {
            (Some(settings(value)?), value.getattr("evaluate")?)
        } else {
            return Ok(None);
        };
        let network = asked.cast::<PyNetwork>().ok().map(|network| network.get().0.clone());
        let native = network.map(|network| match search {
            Some(search) => AnyBot::Search(network, search),
            None => AnyBot::Policy(network),
        });
        Ok(Some(Self { object, search, native }))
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
        (positions, words): (&[G::Position], &[u64]),
        is_training: bool,
        watch: &Watch,
    ) -> Result<Answers> {
        if let Some(search) = self.search {
            let evaluator = &mut self.evaluator(game.num_players(), watch);
            let search = if is_training { search.for_training() } else { search };
            let found = search.run(game, (positions, words), evaluator, watch)?;
            return Ok(Answers {
                actions: found.action,
                policy: found.policy,
                values: found.value,
            });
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
        if let Some(row) = legal.iter().zip(&ids).position(|(legal, &id)| !legal.allows(id)) {
            return Err(refuse_id(game, &positions[row], ids[row].into())
                .at(format!("row {row}: the policy chose a masked action")));
        }
        Ok(Answers {
            actions: ids.into_iter().map(|id| id as usize).collect(),
            ..Answers::default()
        })
    }
}
