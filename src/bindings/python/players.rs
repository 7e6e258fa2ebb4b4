//! Whatever Python may put in a seat: a spec, a `Bot`, a function, a `Policy` or a `Search`.

use super::bots::{PyBot, PyThinking};
use super::convert::{self, Move};
use super::decisions::Decisions;
use super::json;
use super::network::PyNetwork;
use super::networks::Network;
use super::state::PyState;
use super::watch::Watch;
use crate::base::bitset::Action;
use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use crate::base::rng::{Purpose, Rng};
use crate::bots::any::AnyBot;
use crate::bots::spec::names_network;
use crate::bots::{Agent, Answers, Bot, Decision, determinize};
use crate::game::rules::{Game, mover};
use crate::game::series::TableBot;
use crate::game::thinker::Plan;
use crate::games::any::{AnyGame, AnyPosition, Member, with_game};
use crate::session::state::State;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use std::sync::Arc;

/// A job's bots share its record of their decisions, if it keeps one.
pub(super) enum Player {
    Native(Bot),
    Function(Py<PyAny>, Option<Arc<Decisions>>),
    Network(Network, Option<Arc<Decisions>>),
}

impl Player {
    pub(super) fn new(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(spec) = value.cast::<PyString>() {
            let spec = convert::phrase(spec)?;
            if names_network(&spec) {
                let files = value.py().import("wingbeat._bots.files")?;
                let read = files.call_method1("read_network", (&spec,))?;
                if let Some(network) = Network::new(&read)? {
                    return Ok(Self::Network(network, None));
                }
            }
            Ok(Self::Native(spec.parse()?))
        } else if value.is_instance_of::<PyNetwork>() {
            Err(PyTypeError::new_err("a Network plays as Search(network) or as Policy(network)"))
        } else if let Ok(bot) = value.cast::<PyBot>() {
            Ok(Self::Native(bot.get().bot))
        } else if let Some(network) = Network::new(value)? {
            Ok(Self::Network(network, None))
        } else if value.is_callable() {
            Ok(Self::Function(value.clone().unbind(), None))
        } else {
            Err(convert::wrong_type(
                "a bot",
                "a spec, a Bot or a function (state, seed) -> action",
                value,
            ))
        }
    }

    /// One bot, or a list of them.
    pub(super) fn all(bots: &Bound<'_, PyAny>) -> PyResult<Vec<Self>> {
        if bots.is_instance_of::<PyList>() || bots.is_instance_of::<PyTuple>() {
            bots.try_iter()?.map(|bot| Self::new(&bot?)).collect()
        } else {
            Ok(vec![Self::new(bots)?])
        }
    }

    /// The Python object that plays, unless the bot is built in.
    pub(super) fn object(&self) -> Option<&Py<PyAny>> {
        match self {
            Self::Native(_) => None,
            Self::Function(object, _) | Self::Network(Network { object, .. }, _) => Some(object),
        }
    }

    /// The network that plays, if it needs no Python.
    fn native_network(&self) -> Option<&AnyBot> {
        let Self::Network(network, _) = self else { return None };
        network.native.as_ref()
    }

    pub(super) fn is_native(&self) -> bool {
        self.object().is_none() || self.native_network().is_some()
    }

    /// Whether they can play on other threads. Python code is called only on the caller's.
    pub(super) fn are_native(players: &[Self]) -> bool {
        players.iter().all(Self::is_native)
    }

    pub(super) fn seat<'a>(
        players: &'a [Self],
        game: &'a AnyGame,
        watch: &'a Watch,
    ) -> Vec<Seated<'a>> {
        players.iter().map(|player| Seated::new(player, game, watch)).collect()
    }
}

/// A player, with what it takes to call Python.
pub(super) struct Seated<'a> {
    player: &'a Player,
    game: &'a AnyGame,
    watch: &'a Watch,
    /// Whether its games make training data.
    pub(super) is_training: bool,
}

impl<'a> Seated<'a> {
    pub(super) fn new(player: &'a Player, game: &'a AnyGame, watch: &'a Watch) -> Self {
        Self { player, game, watch, is_training: false }
    }

    /// Names the bot in its error, or in the exception that it raised.
    #[cold]
    fn blame(&self, error: Error) -> Error {
        let name = Python::try_attach(|py| {
            let files = py.import("wingbeat._bots.files").ok()?;
            files.call_method1("bot_name", (self.player.object(),)).ok()?.extract::<String>().ok()
        });
        let Some(name) = name.flatten() else { return error };
        self.watch.blame(&name);
        error.at(name)
    }

    /// Shows the function a determinized state, and checks its answer against the real one.
    fn ask(&self, function: &Py<PyAny>, position: &AnyPosition, word: u64) -> Result<Action> {
        let mut rng = Rng(word);
        // Small enough for any library's generator.
        let seed = rng.word() >> 33;
        let sampled = determinize(self.game, position, &mut rng)?;
        let state =
            PyState(State { game: self.game.clone(), position: sampled, generator: Some(rng) });
        let answer =
            self.watch.call(|py| Move::new(function.call1(py, (state, seed))?.bind(py)))?;
        let mover = self.game.turn(position).number();
        answer
            .find(self.game, position)
            .map_err(|error| error.at(format!("the bot in seat {mover}")))
    }
}

impl<G: Member> Agent<G> for Seated<'_> {
    #[inline]
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Plan> {
        match self.player {
            Player::Native(bot) => bot.decide(game, position, word, monitor),
            Player::Function(function, decisions) => {
                let action = self
                    .ask(function, &game.widen(*position), word)
                    .map_err(|error| self.blame(error))?;
                decisions.iter().for_each(|decisions| decisions.note(word, position, action));
                Ok(action.into())
            }
            Player::Network(Network { native: Some(bot), .. }, decisions) => {
                let plan = bot.decide(game, position, word, monitor)?;
                decisions.iter().for_each(|decisions| decisions.note(word, position, plan.first()));
                Ok(plan)
            }
            Player::Network(..) => {
                mover(game, position)?;
                Ok(self.decide_many(game, &[*position], &[word], monitor)?.actions[0].into())
            }
        }
    }

    fn demonstrate(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Decision> {
        match (self.player, self.player.native_network()) {
            (Player::Native(bot), _) => bot.demonstrate(game, position, word, monitor),
            (_, Some(bot)) => bot.demonstrate(game, position, word, monitor),
            _ => self.decide(game, position, word, monitor).map(Decision::from),
        }
    }

    fn network(&self) -> Option<usize> {
        let Player::Network(network, _) = self.player else { return None };
        network.native.is_none().then(|| network.object.as_ptr().addr())
    }

    fn decide_many(
        &self,
        game: &G,
        positions: &[G::Position],
        words: &[u64],
        _: &dyn Monitor,
    ) -> Result<Answers> {
        let Player::Network(network, decisions) = self.player else {
            unreachable!("only a network is asked so")
        };
        let answers = network
            .decide(game, (positions, words), self.is_training, self.watch)
            .map_err(|error| self.blame(error))?;
        if let Some(decisions) = decisions {
            // The noted games begin first, and a game never moves to a later row.
            let rows = positions.iter().zip(words).zip(&answers.actions).take(decisions.games);
            for ((position, &word), &action) in rows {
                decisions.note(word, position, action);
            }
        }
        Ok(answers)
    }

    fn is_random(&self) -> bool {
        matches!(self.player, Player::Native(Bot::Random))
    }

    fn table_bot(&self) -> Option<TableBot> {
        let Player::Native(bot) = &self.player else { return None };
        Agent::<G>::table_bot(bot)
    }

    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()> {
        match (self.player, self.player.native_network()) {
            (Player::Native(bot), _) => bot.prepare(game, monitor),
            (_, Some(bot)) => bot.prepare(game, monitor).map_err(|error| self.blame(error)),
            _ => Ok(()),
        }
    }
}

/// Refuses what is no bot, or has settings that are not allowed.
#[pyfunction]
pub(super) fn check_bot(bot: &Bound<'_, PyAny>) -> PyResult<()> {
    Player::new(bot).map(drop)
}

/// Any bot's action in one state.
#[pyfunction]
pub(super) fn decide(
    bot: &Bound<'_, PyAny>,
    state: &Bound<'_, PyState>,
    seed: Option<&Bound<'_, PyAny>>,
) -> PyResult<Action> {
    let (player, state) = (&Player::new(bot)?, PyState::copy(state)?);
    let word = Rng::apart(convert::seed(seed)?, Purpose::Decision).word();
    Watch::run(bot.py(), None, |watch| {
        let seated = Seated::new(player, state.game(), watch);
        with_game!(state.game(), game => seated.decide(game, game.narrow(state.position()), word, watch)).map(Plan::first)
    })
}

/// What a `Search`, or a `Policy` of a `Network`, makes of one state.
#[pyfunction]
pub(super) fn analyze<'py>(
    bot: &Bound<'py, PyAny>,
    state: &Bound<'_, PyState>,
    seed: Option<&Bound<'_, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (network, state, seed) = (Network::new(bot)?, PyState::copy(state)?, convert::seed(seed)?);
    let analysis = Watch::run(bot.py(), None, |watch| match &network {
        Some(Network { native: Some(bot), .. }) => bot.analyze_json(&state, seed, watch),
        Some(network @ Network { search: Some(search), .. }) => {
            let evaluator = &mut network.evaluator(state.game().num_players(), watch);
            search.analyze_json(&state, evaluator, seed, watch)
        }
        _ => Err(Error::option("a Policy makes an analysis only with a Network")),
    })?;
    json::to_python(bot.py(), &analysis)
}

/// Starts the decision of a `Policy` or a `Search` of a `Network`.
#[pyfunction]
pub(super) fn think(
    bot: &Bound<'_, PyAny>,
    state: &Bound<'_, PyState>,
    seed: Option<&Bound<'_, PyAny>>,
) -> PyResult<PyThinking> {
    let bot = Network::new(bot)?.and_then(|network| network.native);
    let bot =
        bot.ok_or_else(|| Error::option("only a Network, not a function, thinks in slices"))?;
    Ok(bot.think(&PyState::copy(state)?, convert::seed(seed)?)?.into())
}
