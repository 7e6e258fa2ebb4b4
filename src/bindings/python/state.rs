//! `State`. Reading an argument may run Python code, so a state is never borrowed meanwhile.

use super::convert::{self, Move};
use super::json::{self, Reduced, reduce};
use super::watch::Watch;
use super::{arrays, classes};
use crate::base::error::Error;
use crate::base::rng::{Purpose, Rng};
use crate::game::rules::Turn;
use crate::session::state::{MAX_DEPTH, State};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyType};

/// A game in progress. It keeps no history, and a call that fails changes nothing.
#[pyclass(name = "State", module = "wingbeat", eq)]
#[derive(PartialEq)]
pub(super) struct PyState(pub(super) State);

impl PyState {
    /// A copy to work on while other threads may run.
    pub(super) fn copy(state: &Bound<'_, Self>) -> PyResult<State> {
        Ok(state.try_borrow()?.0.clone())
    }
}

/// "seat 1 to move", and the like.
pub(super) fn summary(state: &State) -> PyResult<String> {
    let now = match (state.turn(), state.winners()) {
        (Turn::Seat(seat), _) => format!("seat {seat} to move"),
        (Turn::Chance, _) => "chance to move".into(),
        _ if state.is_truncated() => "truncated".into(),
        (_, winners) => format!("over, winners {:?}", winners.iter().collect::<Vec<_>>()),
    };
    Ok(format!("{}, {now}", classes::describe(state.game())?))
}

#[pymethods]
impl PyState {
    /// The game being played.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        classes::wrap(py, self.0.game().clone())
    }

    /// The seat to move, `CHANCE` or `TERMINAL`.
    fn current_player(&self) -> i32 {
        self.0.turn().number()
    }

    /// The mover's actions, ascending; the outcomes at a chance step; none once the game is over.
    fn legal_actions<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyList>> {
        let legal = slf.try_borrow()?.0.legal_actions();
        convert::ids(slf.py(), &legal)
    }

    /// By action id, whether it is legal. All are false when no seat is to move.
    fn legal_actions_mask<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let state = Self::copy(slf)?;
        let mut mask = vec![false; state.game().num_distinct_actions()];
        if let Turn::Seat(_) = state.turn() {
            state.legal_actions().iter().for_each(|action| mask[action] = true);
        }
        arrays::array(slf.py(), mask)
    }

    /// Whether the state waits for a chance outcome.
    fn is_chance_node(&self) -> bool {
        self.0.turn() == Turn::Chance
    }

    /// Each outcome with its probability; none unless this is a chance step.
    fn chance_outcomes(&self) -> Vec<(usize, f64)> {
        self.0.chance_outcomes()
    }

    /// Takes an action or a chance outcome, by id or by text.
    fn apply_action(slf: &Bound<'_, Self>, action: &Bound<'_, PyAny>) -> PyResult<()> {
        // A plain id is by far the most usual, and so has the shortest path.
        if let Some(id) = action.cast_exact::<PyInt>().ok().and_then(|id| id.extract().ok()) {
            return Ok(slf.try_borrow_mut()?.0.apply(id)?);
        }
        let action = Move::new(action)?;
        let state = &mut slf.try_borrow_mut()?.0;
        state.apply_legal(action.find(state.game(), state.position())?);
        Ok(())
    }

    /// The text of a legal action or outcome.
    fn action_to_string(slf: &Bound<'_, Self>, action: &Bound<'_, PyAny>) -> PyResult<String> {
        let id = convert::whole(action)?
            .ok_or_else(|| convert::wrong_type("action", "an id", action))?;
        let state = &slf.try_borrow()?.0;
        Ok(state.action_to_string(Move::Id(id).find(state.game(), state.position())?)?)
    }

    /// The id of a legal action or outcome. Letter case and extra spaces are ignored.
    fn string_to_action(slf: &Bound<'_, Self>, text: &Bound<'_, PyString>) -> PyResult<usize> {
        let text = convert::phrase(text)?;
        Ok(slf.try_borrow()?.0.string_to_action(&text)?)
    }

    /// Whether the game is over, by its rules or by truncation.
    fn is_terminal(&self) -> bool {
        self.0.turn() == Turn::Over
    }

    /// Whether `max_turns`, and not the rules, has ended the game.
    fn is_truncated(&self) -> bool {
        self.0.is_truncated()
    }

    /// The seats that have won: none until the game is over.
    fn winners(&self) -> Vec<usize> {
        self.0.winners().iter().collect()
    }

    /// Each seat's return: all 0 until the game is over.
    fn returns(&self) -> Vec<f64> {
        self.0.returns()
    }

    /// Each seat's progress, in the game's natural measure.
    fn scores(&self) -> Vec<i32> {
        self.0.scores()
    }

    /// A copy that continues identically, dice included; with `explicit_chance`, one without dice.
    #[pyo3(signature = (*, explicit_chance=false))]
    fn clone(&self, explicit_chance: bool) -> Self {
        Self(State { generator: self.0.generator.filter(|_| !explicit_chance), ..self.0.clone() })
    }

    /// A 64-bit hash of the position, secrets included. It may change between releases.
    fn key(&self) -> u64 {
        self.0.key()
    }

    /// How many sequences of exactly `depth` steps start here, chance steps included.
    fn perft(slf: &Bound<'_, Self>, depth: &Bound<'_, PyAny>) -> PyResult<u64> {
        let (depth, state) = (convert::integer("depth", depth, 0..=MAX_DEPTH)?, Self::copy(slf)?);
        Watch::run(slf.py(), None, |watch| state.perft(depth, watch))
    }

    /// What a seat may know, or a spectator for `None`, as JSON-ready data.
    #[pyo3(signature = (seat=None))]
    fn view<'py>(
        slf: &Bound<'py, Self>,
        seat: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let state = Self::copy(slf)?;
        json::to_python(slf.py(), &state.view(convert::viewer(state.game(), seat)?)?)
    }

    /// A seat's view as a flat `uint8` array; by default the mover's. `privileged` shows every secret.
    #[pyo3(signature = (seat=None, *, privileged=false))]
    fn observation_tensor<'py>(
        slf: &Bound<'py, Self>,
        seat: Option<&Bound<'_, PyAny>>,
        privileged: bool,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let state = Self::copy(slf)?;
        let seat = match (convert::viewer(state.game(), seat)?, state.turn()) {
            (Some(seat), _) | (None, Turn::Seat(seat)) => seat,
            _ => return Err(Error::option("no seat is to move, so say which seat observes").into()),
        };
        arrays::array(slf.py(), state.observe(seat, privileged)?)
    }

    /// A state drawn evenly from those that give `seat` the same view, with new dice.
    #[pyo3(signature = (seat, seed=None, *, explicit_chance=false))]
    fn determinize(
        slf: &Bound<'_, Self>,
        seat: &Bound<'_, PyAny>,
        seed: Option<&Bound<'_, PyAny>>,
        explicit_chance: bool,
    ) -> PyResult<Self> {
        let state = Self::copy(slf)?;
        let seat = convert::seat(state.game(), seat)?;
        let mut rng = Rng::apart(convert::seed(seed)?, Purpose::Determinization);
        let state = state.determinize(seat, &mut rng)?;
        Ok(Self(state.with_generator((!explicit_chance).then_some(rng))))
    }

    /// The whole state, secrets and dice included, as versioned JSON-ready data.
    fn to_dict<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        json::to_python(slf.py(), &Self::copy(slf)?.to_value())
    }

    /// Opens what `to_dict` gave, in this or any earlier release.
    #[classmethod]
    fn from_dict(_class: &Bound<'_, PyType>, data: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(State::from_value(&json::saved(data)?)?))
    }

    /// A seat's view as text, or a spectator's. By default it has colour if the output is a terminal.
    #[pyo3(signature = (seat=None, *, color=None))]
    fn render<'py>(
        slf: &Bound<'py, Self>,
        seat: Option<&Bound<'_, PyAny>>,
        color: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, state) = (slf.py(), Self::copy(slf)?);
        let view = json::to_python(py, &state.view(convert::viewer(state.game(), seat)?)?)?;
        let options = json::to_python(py, &state.game().options())?;
        py.import("wingbeat.render")?.call_method1("text", (view, options, color))
    }

    /// A seat's view as a picture, or a spectator's. A `narrow` one is laid out for a phone.
    #[pyo3(signature = (seat=None, *, narrow=false))]
    fn to_svg(
        slf: &Bound<'_, Self>,
        seat: Option<&Bound<'_, PyAny>>,
        narrow: bool,
    ) -> PyResult<String> {
        let state = Self::copy(slf)?;
        let seat = convert::viewer(state.game(), seat)?;
        Ok(if narrow { state.to_narrow_svg(seat) } else { state.to_svg(seat) }?)
    }

    fn _repr_svg_(slf: &Bound<'_, Self>) -> PyResult<String> {
        Self::to_svg(slf, None, false)
    }

    fn __str__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::render(slf, None, Some(false))
    }

    fn __repr__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::__str__(slf)
    }

    fn __copy__(&self) -> Self {
        self.clone(false)
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone(false)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        reduce(slf.py(), &Self::copy(slf)?.to_value())
    }
}
