//! `Batch`.

use super::arrays::{self, items, vector};
use super::classes;
use super::classes::PyGame;
use super::convert::{self, Seed, WingbeatError};
use super::json::{Reduced, reduce};
use super::networks::Network;
use super::players::{Player, Seated};
use super::state::PyState;
use super::step::Step;
use super::watch::Watch;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::bots::agents;
use crate::bots::any::AnyBot;
use crate::game::observation::Viewer;
use crate::game::rules::Game;
use crate::game::show::Show;
use crate::games::any::{AnyGame, AnyPosition, with_game};
use crate::run::batch::Batch;
use crate::run::batch::opponents::{Opening, Opponents};
use crate::run::batch::output::{Output, check_len};
use numpy::{PyArray1, PyArray2, PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use std::sync::{Mutex, MutexGuard};

/// Many games stepped together, without the GIL, straight into NumPy arrays.
#[pyclass(name = "Batch", module = "wingbeat", frozen, sequence)]
pub(super) struct PyBatch {
    game: AnyGame,
    size: usize,
    batch: Mutex<Batch>,
}

impl From<Batch> for PyBatch {
    fn from(batch: Batch) -> Self {
        Self { game: batch.game().clone(), size: batch.len(), batch: batch.into() }
    }
}

impl PyBatch {
    /// Waiting for the lock could hang a forked child, so a second thread is refused instead.
    fn lock(&self) -> PyResult<MutexGuard<'_, Batch>> {
        let busy = |_| {
            WingbeatError::new_err(
                "this batch is in use by another thread, or by the call that runs this callback; give each its own",
            )
        };
        self.batch.try_lock().map_err(busy)
    }

    fn fill<'py>(
        &self,
        py: Python<'py>,
        out: Option<Bound<'py, Step>>,
        write: impl FnOnce(&mut Batch, Output<'_>, &Watch) -> Result<()> + Send,
    ) -> PyResult<Bound<'py, Step>> {
        Step::fill(py, &self.game, self.size, out, |output| {
            let batch = &mut *self.lock()?;
            Watch::run(py, None, |watch| write(batch, output, watch))
        })
    }

    /// Runs `work` with the seed given, or with the batch's next.
    fn decide<T: Send>(
        &self,
        py: Python<'_>,
        seed: Option<&Bound<'_, PyAny>>,
        work: impl FnOnce(&Batch, u64, &Watch) -> Result<T> + Send,
    ) -> PyResult<T> {
        let given = seed.map(|_| convert::seed(seed)).transpose()?;
        let batch = &mut *self.lock()?;
        Watch::run(py, None, |watch| match given {
            Some(seed) => work(batch, seed, watch),
            None => batch.with_next_seed(|batch, seed| work(batch, seed, watch)),
        })
    }

    fn check_room(&self, what: &str, bytes_a_row: usize) -> Result<()> {
        let what = format!("a {what} of a batch of {} rows", self.size);
        memory::ensure(self.size as u64, bytes_a_row, &what)
    }

    fn one_a_row(&self, name: &str, len: usize) -> PyResult<()> {
        Ok(check_len(name, len, self.size, 1)?)
    }

    fn row(&self, index: i128) -> PyResult<usize> {
        let row = usize::try_from(if index < 0 { index + self.size as i128 } else { index });
        let missing =
            || PyIndexError::new_err(format!("row {index} is not in a batch of {}", self.size));
        row.ok().filter(|&row| row < self.size).ok_or_else(missing)
    }

    fn index(&self, index: &Bound<'_, PyAny>) -> PyResult<usize> {
        self.row(
            convert::whole(index)?
                .ok_or_else(|| convert::wrong_type("a row", "a whole number", index))?,
        )
    }

    fn actions(&self, actions: &Bound<'_, PyAny>) -> PyResult<Vec<i64>> {
        let clamp = |id: i128| id.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        if actions.is_instance_of::<PyList>() || actions.is_instance_of::<PyTuple>() {
            self.one_a_row("actions", actions.len()?)?;
            let ids = (0..self.size).map(|row| {
                let action = actions.get_item(row)?;
                let wrong =
                    || convert::wrong_type(&format!("row {row}: an action"), "an id", &action);
                convert::whole(&action)?.map(clamp).ok_or_else(wrong)
            });
            return ids.collect();
        }
        let array = vector("actions", actions, b"iu", "integers")?;
        self.one_a_row("actions", array.len())?;
        match array.dtype().kind() {
            b'u' => Ok(items::<u64>(&array)?.into_iter().map(|id| clamp(id.into())).collect()),
            _ => items(&array),
        }
    }

    /// By row, whether it is chosen: from a mask of booleans or of 0s and 1s, or from row numbers.
    fn chosen(&self, rows: &Bound<'_, PyAny>) -> PyResult<Vec<bool>> {
        let array = vector("where", rows, b"biu", "booleans or row numbers")?;
        if array.dtype().kind() == b'b' {
            self.one_a_row("where", array.len())?;
            return Ok(items::<u8>(&array)?.into_iter().map(|flag| flag != 0).collect());
        }
        let numbers = items::<i64>(&array)?;
        let ones = numbers.iter().filter(|&&number| number == 1).count();
        let zeros = numbers.iter().filter(|&&number| number == 0).count();
        // Row numbers do not repeat, and a mask has an item for every row.
        let is_mask = zeros > 1 || ones > 1 || (ones, self.size) == (1, 1);
        if ones + zeros == numbers.len() && is_mask {
            self.one_a_row("where, as a mask of 0s and 1s,", numbers.len())?;
            return Ok(numbers.into_iter().map(|flag| flag == 1).collect());
        } else if ones + zeros == numbers.len() && numbers.len() == self.size {
            let doubt = format!("where={numbers:?} could be a mask or row numbers; give booleans");
            return Err(Error::option(doubt).into());
        }
        let mut chosen = vec![false; self.size];
        for index in array.try_iter()? {
            chosen[self.index(&index?)?] = true;
        }
        Ok(chosen)
    }
}

#[pymethods]
impl PyBatch {
    #[new]
    #[pyo3(
        signature = (game, size, seed=Seed(0), threads=None, *, autoreset=true),
        text_signature = "(game, size, seed=0, threads=None, *, autoreset=True)"
    )]
    fn new(
        game: &PyGame,
        size: &Bound<'_, PyAny>,
        seed: Seed,
        threads: Option<&Bound<'_, PyAny>>,
        autoreset: bool,
    ) -> PyResult<Self> {
        let (rows, threads) =
            (convert::integer("size", size, 1..=u32::MAX.into())?, convert::threads(threads)?);
        Ok(size
            .py()
            .detach(|| Batch::new(game.0.clone(), rows, seed.0, threads, autoreset))?
            .into())
    }

    /// The game being played.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        classes::wrap(py, self.game.clone())
    }

    /// Starts a new game in every row, or in those that `where` picks by booleans or by number.
    #[pyo3(signature = (r#where=None, *, out=None))]
    fn reset<'py>(
        &self,
        py: Python<'py>,
        r#where: Option<&Bound<'_, PyAny>>,
        out: Option<Bound<'py, Step>>,
    ) -> PyResult<Bound<'py, Step>> {
        let chosen = r#where.map(|rows| self.chosen(rows)).transpose()?;
        self.fill(py, out, |batch, output, _| batch.reset(chosen.as_deref(), output))
    }

    /// Takes one action in each row, or in those that `where` picks by booleans or by number. There
    /// is an action for every row either way. If one that is taken is illegal, no row changes.
    #[pyo3(signature = (actions, r#where=None, *, out=None))]
    fn step<'py>(
        &self,
        actions: &Bound<'py, PyAny>,
        r#where: Option<&Bound<'_, PyAny>>,
        out: Option<Bound<'py, Step>>,
    ) -> PyResult<Bound<'py, Step>> {
        let ids = self.actions(actions)?;
        let chosen = r#where.map(|rows| self.chosen(rows)).transpose()?;
        self.fill(actions.py(), out, |batch, output, _| match &chosen {
            Some(chosen) => batch.step_where(&ids, chosen, output),
            None => batch.step(&ids, output),
        })
    }

    /// Describes the rows as they are, with `seat`'s observations or by default each mover's.
    /// `privileged` puts every secret into them, for a critic.
    #[pyo3(signature = (seat=None, *, privileged=false, out=None))]
    fn observe<'py>(
        &self,
        py: Python<'py>,
        seat: Option<&Bound<'_, PyAny>>,
        privileged: bool,
        out: Option<Bound<'py, Step>>,
    ) -> PyResult<Bound<'py, Step>> {
        let seat = convert::viewer(&self.game, seat)?;
        self.fill(py, out, |batch, output, _| batch.describe(Viewer { seat, privileged }, output))
    }

    /// `int32`, by row and seat. With `final`, a row that the last step restarted shows the scores
    /// of the game that ended.
    #[pyo3(signature = (*, r#final=false))]
    fn scores<'py>(&self, py: Python<'py>, r#final: bool) -> PyResult<Bound<'py, PyArray2<i32>>> {
        let scores = if r#final { self.lock()?.final_scores() } else { self.lock()?.scores() };
        arrays::table(py, scores, self.size)
    }

    /// By row: the last observation of the game, if the last step restarted it, and otherwise 0s. It
    /// is seat 0's by default, as a finished row's is.
    #[pyo3(signature = (seat=None))]
    fn final_observation<'py>(
        &self,
        py: Python<'py>,
        seat: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let seat = convert::viewer(&self.game, seat)?.unwrap_or(0);
        let observation = self.lock()?.final_observation(seat)?;
        arrays::table(py, observation, self.size)
    }

    /// Any bot's action for each row; 0 for a finished one. Each call takes the batch's next seed,
    /// unless one is given.
    #[pyo3(signature = (bot, seed=None))]
    fn bot_actions<'py>(
        &self,
        bot: &Bound<'py, PyAny>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let player = &Player::new(bot)?;
        let actions = self.decide(bot.py(), seed, |batch, seed, watch| {
            let seated = Seated::new(player, &self.game, watch);
            with_game!(&self.game, game => batch.ask(game, &seated, player.is_native(), seed, watch))
        })?;
        arrays::array(bot.py(), actions)
    }

    /// The native half of `Search.run`.
    fn _search<'py>(
        &self,
        search: &Bound<'py, PyAny>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let Some(network @ Network { search: Some(settings), .. }) = Network::new(search)? else {
            return Err(convert::wrong_type("search", "a Search", search));
        };
        let py = search.py();
        let found = self.decide(py, seed, |batch, seed, watch| {
            if let Some(AnyBot::Search(own, _)) = &network.native {
                return batch.search_with_network(&settings, own, seed, watch);
            }
            batch.search(
                &settings,
                &mut network.evaluator(self.game.num_players(), watch),
                seed,
                watch,
            )
        })?;
        let (action, visits) = (
            found.action.iter().map(|&id| id as i64),
            found.visits.iter().map(|&count| count as i32),
        );
        let result = PyDict::new(py);
        result.set_item("action", arrays::array(py, action.collect())?)?;
        result.set_item("policy", arrays::table(py, found.policy, self.size)?)?;
        result.set_item("value", arrays::array(py, found.value)?)?;
        result.set_item("visits", arrays::table(py, visits.collect(), self.size)?)?;
        Ok(result)
    }

    /// Gives a row the game that a new batch of one row has with this seed.
    fn _reseed(&self, row: &Bound<'_, PyAny>, seed: Seed) -> PyResult<()> {
        let row = self.index(row)?;
        Ok(self.lock()?.reseed(row, seed.0)?)
    }

    /// A legal action for each row, evenly; 0 for a finished one.
    fn random_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        arrays::numpy(py)?;
        let batch = &mut *self.lock()?;
        arrays::array(py, py.detach(|| batch.random_actions()))
    }

    /// In `rows`, or in all: takes the action or restarts, and then lets bots play until `seat` is to
    /// move or the game is over. Describes every row to that seat, or in `out` only these.
    #[pyo3(signature = (seat, bots, rows=None, actions=None, *, restart=false, out=None))]
    fn _advance<'py>(
        &self,
        seat: &Bound<'py, PyAny>,
        bots: &Bound<'_, PyAny>,
        rows: Option<&Bound<'_, PyAny>>,
        actions: Option<&Bound<'_, PyAny>>,
        restart: bool,
        out: Option<Bound<'py, Step>>,
    ) -> PyResult<Bound<'py, Step>> {
        let (py, seat, players) = (seat.py(), convert::seat(&self.game, seat)?, Player::all(bots)?);
        let chosen = rows.map_or_else(|| Ok(vec![true; self.size]), |rows| self.chosen(rows))?;
        let ids = actions.map(|actions| self.actions(actions)).transpose()?;
        let opening = match &ids {
            Some(ids) => Opening::Act(ids),
            None if restart => Opening::Restart,
            None => Opening::Nothing,
        };
        let shown = out.is_some().then_some(&chosen[..]);
        self.fill(py, out, |batch, output, watch| {
            let (seated, threaded) =
                (Player::seat(&players, &self.game, watch), Player::are_native(&players));
            with_game!(&self.game, game => {
                let opponents = Opponents { seat, agents: &agents(&seated), threaded };
                batch.advance(game, &opponents, &chosen, opening, watch)?;
                batch.show(game, seat, shown, output)
            })
        })
    }

    fn __len__(&self) -> usize {
        self.size
    }

    fn __getitem__(&self, index: &Bound<'_, PyAny>) -> PyResult<PyState> {
        let row = self.index(index)?;
        Ok(PyState(self.lock()?.get(row)?))
    }

    fn __setitem__(&self, index: &Bound<'_, PyAny>, state: &Bound<'_, PyState>) -> PyResult<()> {
        let (row, state) = (self.index(index)?, PyState::copy(state)?);
        Ok(self.lock()?.set(row, &state)?)
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(format!("<Batch of {} × {}>", self.size, classes::describe(&self.game)?))
    }

    fn __copy__(&self) -> PyResult<Self> {
        self.check_room("copy", size_of::<AnyPosition>() + 64)?;
        Ok(self.lock()?.clone().into())
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.__copy__()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let batch = self.lock()?;
        // On its way out each row's text is held several times over, in buffers that double.
        let row = self.game.save_position(batch.get(0)?.position()).to_string();
        self.check_room("pickle", 1024 + 8 * row.len())?;
        let saved = batch.to_value();
        drop(batch);
        reduce(py, &saved)
    }
}
