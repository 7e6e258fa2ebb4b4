//! The native half of `simulate`.

use super::classes::PyGame;
use super::decisions::{Decision, Decisions};
use super::matches::PyMatch;
use super::networks::Network;
use super::players::Player;
use super::watch::Watch;
use super::{arrays, convert, cost};
use crate::base::error::Error;
use crate::bots::{agents, check_count, seat_agents};
use crate::game::rules::{Game, WIN};
use crate::games::any::{AnyGame, with_game};
use crate::run::results::PerGame;
use crate::run::simulation::{self, MAX_GAMES, Simulation};
use numpy::PyArrayMethods;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};
use std::sync::Arc;

/// Games to play, with every argument checked.
#[pyclass(module = "wingbeat._native", frozen)]
pub(super) struct Job {
    pub(super) game: AnyGame,
    pub(super) players: Vec<Player>,
    pub(super) simulation: Simulation,
    /// The number of the first game.
    #[pyo3(get)]
    first: u64,
    /// How many games there are.
    #[pyo3(get)]
    games: u64,
    /// The seed, which the system gave if it was `None`.
    #[pyo3(get)]
    seed: u64,
    decisions: Option<Arc<Decisions>>,
}

#[pymethods]
impl Job {
    /// It keeps what Python's bots choose in the first `noted` games.
    #[new]
    #[pyo3(signature = (game, bots, seed, first, games, threads, noted=0))]
    fn new(
        game: &PyGame,
        bots: &Bound<'_, PyAny>,
        seed: Option<&Bound<'_, PyAny>>,
        first: &Bound<'_, PyAny>,
        games: &Bound<'_, PyAny>,
        threads: Option<&Bound<'_, PyAny>>,
        noted: u8,
    ) -> PyResult<Self> {
        let games = convert::integer("games", games, 0..=MAX_GAMES)?;
        let first = convert::integer("the first game", first, 0..=MAX_GAMES - games)?;
        let (mut players, seed, threads) =
            (Player::all(bots)?, convert::seed(seed)?, convert::threads(threads)?);
        check_count(players.len(), game.0.num_players())?;
        let mut simulation = Simulation::new(games).first(first).seed(seed);
        if let Some(threads) = if Player::are_native(&players) { threads } else { Some(1) } {
            simulation = simulation.threads(threads);
        }
        let noted = first..first + games.min(noted.into());
        let decisions = (!noted.is_empty() && players.iter().any(|one| one.object().is_some()))
            .then(|| Arc::new(Decisions::new(seed, noted, game.0.num_players())));
        for player in &mut players {
            if let Player::Function(_, own) | Player::Network(_, own) = player {
                own.clone_from(&decisions);
            }
        }
        Ok(Self { game: game.0.clone(), players, simulation, first, games, seed, decisions })
    }

    /// By noted game: each decision's seat, a hash of its position, and the action taken.
    fn decisions(&self) -> Vec<Vec<Decision>> {
        self.decisions.as_ref().map_or_else(Vec::new, |decisions| decisions.by_game())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.players.iter().try_for_each(|player| visit.call(player.object()))
    }

    /// The game to play.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        super::classes::wrap(py, self.game.clone())
    }

    /// Each seat's bot, as a spec or a function.
    #[getter]
    fn bots<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyAny>> {
        let seats = self.players.iter().cycle().take(self.game.num_players());
        let bots = seats.map(|player| match player {
            Player::Native(bot) => pyo3::types::PyString::new(py, &bot.to_string()).into_any(),
            Player::Function(object, _) | Player::Network(Network { object, .. }, _) => {
                object.bind(py).clone()
            }
        });
        bots.collect()
    }

    /// Plays the games, and gives their totals; `shares` counts a win as `WIN`. Every so often
    /// `progress` is called with the number finished.
    #[pyo3(signature = (record=false, progress=None))]
    fn run<'py>(
        &self,
        py: Python<'py>,
        record: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let simulation = self.simulation.clone().record(record);
        let results = Watch::run(py, progress, |watch| {
            let seated = Player::seat(&self.players, &self.game, watch);
            with_game!(&self.game, game => simulation.count(game, &agents(&seated), watch))
        })?;
        let totals = PyDict::new(py);
        totals.set_item("games", results.games)?;
        totals.set_item("steps", results.steps)?;
        totals.set_item("truncated", results.truncated)?;
        totals.set_item("no_winner", results.no_winner)?;
        totals.set_item("shares", results.shares)?;
        let per_game = results.per_game.map(|record| {
            let (arrays, shape) = (PyDict::new(py), [record.steps.len(), self.game.num_players()]);
            arrays.set_item("winners", arrays::array(py, record.winners)?.reshape(shape)?)?;
            arrays.set_item("scores", arrays::array(py, record.scores)?.reshape(shape)?)?;
            arrays.set_item("steps", arrays::array(py, record.steps)?)?;
            arrays.set_item("truncated", arrays::array(py, record.truncated)?)?;
            Ok::<_, PyErr>(arrays)
        });
        totals.set_item("per_game", per_game.transpose()?)?;
        Ok(totals)
    }

    /// By seat: the CPU seconds that its bot takes in these games, and its decisions. It plays them
    /// twice, on the calling thread.
    fn costs(&self, py: Python<'_>) -> PyResult<Vec<(f64, u64)>> {
        Watch::run(py, None, |watch| {
            let seated = Player::seat(&self.players, &self.game, watch);
            with_game!(&self.game, game => {
                let seats = seat_agents(game, &agents(&seated), watch)?;
                cost::measure(game, &seats, self.seed, self.first..self.first + self.games, watch)
            })
        })
    }

    /// Refuses a record of these games if this machine has no memory for it.
    fn check_record(&self) -> PyResult<()> {
        Ok(PerGame::check_room(self.games, self.game.num_players())?)
    }

    /// Plays one of the games again, alone.
    fn replay(&self, number: &Bound<'_, PyAny>) -> PyResult<PyMatch> {
        if self.games == 0 {
            return Err(Error::option("no game was played").into());
        } else if self
            .players
            .iter()
            .any(|player| matches!(player, Player::Native(bot) if !bot.is_reproducible()))
        {
            return Err(Error::option(
                "a bot with a budget in seconds cannot repeat a game; give it iterations or a level",
            )
            .into());
        }
        let (py, last) = (number.py(), self.first + self.games - 1);
        let number = convert::integer("the game's number", number, self.first..=last)?;
        Watch::run(py, None, |watch| {
            let seated = Player::seat(&self.players, &self.game, watch);
            with_game!(&self.game, game => {
                simulation::replay(&self.game, game, &agents(&seated), self.seed, number, watch).map(PyMatch)
            })
        })
    }
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("WIN", WIN)?;
    module.add_class::<Job>()
}
