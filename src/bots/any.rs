//! A built-in bot or a network, as one type.

use super::thinking::Thinking;
use super::{Agent, Bot, Decision, analysis_json};
use crate::base::bitset::Action;
use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use crate::base::rng::{Purpose, Rng};
use crate::game::analysis::Analysis;
use crate::game::engine::External;
use crate::game::rules::{Game, mover};
use crate::game::series::TableBot;
use crate::game::thinker::Plan;
use crate::games::any::{Member, with_game};
use crate::search::guided::native::{Searching, by_policy};
use crate::search::guided::{Conclusion, Evaluator, Search};
use crate::search::network::Network;
use crate::session::state::State;
use serde_json::{Value, json};
use std::time::Duration;

/// Whatever plays with no callback. A network plays only the built-in games.
///
/// ```
/// use wingbeat::{AnyBot, AnyGame, Bot, Layer, Network, Search, Simulation};
///
/// let game = AnyGame::load("seeds", &serde_json::json!({}))?;
/// let weight = vec![0.0; 5 * game.observation_size()];
/// let network = Network::new(vec![Layer { weight, bias: vec![0.0; 5] }])?;
/// let bots = [AnyBot::Search(network, Search::new(64)?), Bot::Random.into()];
/// let wins = Simulation::new(200).any_bots(bots).run(&game, &())?.wins();
/// assert!(wins[0] > wins[1]);
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AnyBot {
    /// A built-in bot.
    Bot(Bot),
    /// A network's likeliest action.
    Policy(Network),
    /// A search that a network guides.
    Search(Network, Search),
}

impl From<Bot> for AnyBot {
    fn from(bot: Bot) -> Self {
        Self::Bot(bot)
    }
}

fn word(seed: u64) -> u64 {
    Rng::apart(seed, Purpose::Decision).word()
}

impl AnyBot {
    /// A network with a [`Search`]'s settings as text. With `simulations=0` it does not search.
    pub fn from_network(network: Network, settings: &str) -> Result<Self> {
        if Search::read_settings(settings)? == json!({ "simulations": 0 }) {
            return Ok(Self::Policy(network));
        }
        Ok(Self::Search(network, settings.parse()?))
    }

    /// An action for the seat to move.
    pub fn step(&self, state: &State, seed: u64, monitor: &dyn Monitor) -> Result<Action> {
        with_game!(state.game(), game => self.decide(game, game.narrow(state.position()), word(seed), monitor)).map(Plan::first)
    }

    /// Starts the decision that [`step`](Self::step) would make, to be run in slices.
    pub fn think(&self, state: &State, seed: u64) -> Result<Thinking> {
        match self {
            Self::Bot(bot) => bot.think(state, seed),
            Self::Policy(_) => Ok(Thinking::over(state, self.step(state, seed, &())?)),
            Self::Search(network, search) => with_game!(state.game(), game => {
                let position = game.narrow(state.position());
                let thinker = Searching::new(game, (network, *search), position, word(seed))?;
                Ok(Thinking::new(state, game, Box::new(thinker), Duration::MAX))
            }),
        }
    }

    /// What it makes of a state. A network's probabilities are its policy, or its search's.
    pub fn analyze(&self, state: &State, seed: u64, monitor: &dyn Monitor) -> Result<Analysis> {
        with_game!(state.game(), game => {
            let position = game.narrow(state.position());
            match self {
                Self::Bot(bot) => bot.analysis(game, position, seed, monitor),
                _ => Ok(self.conclude(game, position, word(seed), false, monitor)?.analysis(game.num_players())),
            }
        })
    }

    /// That, as the JSON of [`Bot::analyze_json`].
    pub fn analyze_json(&self, state: &State, seed: u64, monitor: &dyn Monitor) -> Result<Value> {
        analysis_json(state, &self.analyze(state, seed, monitor)?)
    }

    /// A network's decision.
    pub(crate) fn conclude<G: Member>(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        is_training: bool,
        monitor: &dyn Monitor,
    ) -> Result<Conclusion> {
        match self {
            Self::Bot(_) => unreachable!("only a network is asked so"),
            Self::Policy(network) => by_policy(game, network, position, word),
            Self::Search(network, search) => {
                let search = if is_training { search.for_training() } else { *search };
                Searching::new(game, (network, search), position, word)?.finish(game, monitor)
            }
        }
    }

    fn builtin(&self) -> Result<&Bot> {
        let Self::Bot(bot) = self else {
            return Err(Error::option("a network plays only the built-in games"));
        };
        Ok(bot)
    }
}

impl<G: Member> Agent<G> for AnyBot {
    #[inline]
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Plan> {
        match self {
            Self::Bot(bot) => bot.decide(game, position, word, monitor),
            _ => Ok(self.conclude(game, position, word, false, monitor)?.action.into()),
        }
    }

    fn demonstrate(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Decision> {
        if let Self::Bot(bot) = self {
            return bot.demonstrate(game, position, word, monitor);
        }
        let found = self.conclude(game, position, word, true, monitor)?;
        let mut policy = Vec::new();
        if let Self::Search(..) = self {
            policy.resize(game.num_distinct_actions(), 0.0);
            found.actions.iter().for_each(|verdict| policy[verdict.action] = verdict.share);
        }
        Ok(Decision { plan: found.action.into(), policy, value: found.value() })
    }

    fn is_random(&self) -> bool {
        matches!(self, Self::Bot(Bot::Random))
    }

    fn table_bot(&self) -> Option<TableBot> {
        let Self::Bot(bot) = self else { return None };
        Agent::<G>::table_bot(bot)
    }

    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()> {
        match self {
            Self::Bot(bot) => bot.prepare(game, monitor),
            Self::Policy(network) | Self::Search(network, _) => network.check(game),
        }
    }
}

/// A game from outside this crate has no observations.
impl<'a, G: Game> Agent<External<'a, G>> for AnyBot {
    fn decide(
        &self,
        game: &External<'a, G>,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Plan> {
        self.builtin()?.decide(game, position, word, monitor)
    }

    fn is_random(&self) -> bool {
        matches!(self, Self::Bot(Bot::Random))
    }

    fn prepare(&self, game: &External<'a, G>, monitor: &dyn Monitor) -> Result<()> {
        self.builtin()?.prepare(game, monitor)
    }
}

impl Search {
    /// An action for the seat to move, with any evaluator. It is shown one row at a time.
    pub fn step(
        &self,
        state: &State,
        evaluator: &mut dyn Evaluator,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Action> {
        Ok(self.conclude(state, evaluator, seed, monitor)?.action)
    }

    /// What that search makes of a state, as the JSON of [`Bot::analyze_json`].
    pub fn analyze_json(
        &self,
        state: &State,
        evaluator: &mut dyn Evaluator,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Value> {
        let found = self.conclude(state, evaluator, seed, monitor)?;
        analysis_json(state, &found.analysis(state.game().num_players()))
    }

    fn conclude(
        &self,
        state: &State,
        evaluator: &mut dyn Evaluator,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Conclusion> {
        let mut conclusion = None;
        with_game!(state.game(), game => {
            let position = *game.narrow(state.position());
            mover(game, &position)?;
            let keep = &mut |_, found| conclusion = Some(found);
            self.run_rows(game, (&[position], &[word(seed)]), evaluator, monitor, keep)?;
        });
        Ok(conclusion.expect("a mover is searched"))
    }
}
