//! Bots for any [`Game`].

pub(crate) mod any;
pub(crate) mod consult;
pub(crate) mod expert;
mod perfect;
pub(crate) mod queue;
pub(crate) mod review;
pub(crate) mod spec;
pub(crate) mod thinking;

use crate::base::bitset::Action;
use crate::base::cpu::Portable;
use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use crate::base::rng::{Purpose, Rng};
use crate::game::analysis::Analysis;
use crate::game::engine::Engine;
use crate::game::rules::{Game, mover};
use crate::game::series::TableBot;
use crate::game::thinker::{Effort, Plan, Thinker};
use crate::games::any::{Member, own_position, with_engine, with_game};
use crate::search::budget;
use crate::search::mcts::Mcts;
use crate::session::state::State;
use expert::Expert;
use serde_json::{Value, json};
use std::time::Duration;

/// A way to pick actions. A choice depends only on what the mover knows, and on a seed.
///
/// ```
/// use wingbeat::{Bot, Seeds, SeedsOptions, State};
///
/// let mut state = State::new(Seeds::new(SeedsOptions::default())?, 7);
/// let bot: Bot = "mcts:iterations=200".parse()?;
/// state.apply(bot.choose(state.game(), state.position(), 0, &())?)?;
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bot {
    /// Any legal action, evenly.
    Random,
    /// The game's own quick heuristic, [`Game::greedy`].
    Greedy,
    /// Information-set Monte Carlo tree search.
    Mcts(Mcts),
    /// Best play, in Seeds for one or two players.
    Perfect,
    /// An engine made for each built-in game, at ten levels.
    Expert(Expert),
}

/// A copy of the position in which all that the mover cannot know is dealt afresh. Bots see only
/// this, so they cannot cheat.
pub(crate) fn determinize<G: Game>(
    game: &G,
    position: &G::Position,
    rng: &mut Rng,
) -> Result<G::Position> {
    let mut sampled = *position;
    game.redeal(&mut sampled, mover(game, position)?, rng);
    Ok(sampled)
}

impl Bot {
    /// An action for the seat to move.
    pub fn choose<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Action> {
        let word = Rng::apart(seed, Purpose::Decision).word();
        with_engine!(game, game => self.decide(game, own_position(game, position), word, monitor))
            .map(Plan::first)
    }

    /// As [`choose`](Self::choose), in a state.
    pub fn step(&self, state: &State, seed: u64, monitor: &dyn Monitor) -> Result<Action> {
        let word = Rng::apart(seed, Purpose::Decision).word();
        with_game!(state.game(), game => self.decide(game, game.narrow(state.position()), word, monitor)).map(Plan::first)
    }

    /// A search's visits and values, or the solver's values and probabilities.
    pub fn analyze<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Analysis> {
        with_engine!(game, game => self.analysis(game, own_position(game, position), seed, monitor))
    }

    /// As [`analyze`](Self::analyze), in a state, as JSON: `values`, and `actions` with each one's
    /// `action`, `text`, `probability`, `value` and `visits`.
    pub fn analyze_json(&self, state: &State, seed: u64, monitor: &dyn Monitor) -> Result<Value> {
        let analysis = with_game!(state.game(), game => self.analysis(game, game.narrow(state.position()), seed, monitor))?;
        analysis_json(state, &analysis)
    }

    fn analysis<G: Engine>(
        &self,
        game: &G,
        position: &G::Position,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Analysis> {
        match self {
            Self::Perfect => game.solve(position, monitor),
            _ => {
                let word = Rng::apart(seed, Purpose::Decision).word();
                self.search(game, position, true, word, monitor)?.analysis(game)
            }
        }
    }

    /// Whether the same seed always gives the same choice, as it does unless time is the budget.
    pub fn is_reproducible(&self) -> bool {
        self.time().is_none()
    }

    fn time(&self) -> Option<Duration> {
        match self {
            Self::Mcts(search) => search.time(),
            Self::Expert(expert) => expert.time(),
            _ => None,
        }
    }

    /// The action, if this bot needs no search for it.
    #[inline(always)]
    fn decide_at_once<G: Engine>(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
    ) -> Result<Option<Action>> {
        if *self == Self::Random {
            return mover(game, position)
                .map(|_| Some(game.random_action(Portable, position, word)));
        }
        let mut rng = Rng(word);
        let known = determinize(game, position, &mut rng)?;
        Ok(match self {
            Self::Greedy => Some(game.greedy(&known, &mut rng)),
            Self::Expert(expert) => {
                expert.fixed_level().and_then(|level| game.expert_at_once(&known, level, word))
            }
            _ => None,
        })
    }

    /// This bot's search, before any work.
    fn start<G: Engine>(
        &self,
        game: &G,
        position: &G::Position,
        analyze: bool,
        word: u64,
    ) -> Result<Box<dyn Thinker<G>>> {
        let mut rng = Rng(word);
        let position = determinize(game, position, &mut rng)?;
        match self {
            Self::Mcts(search) => search.start(game, &position, analyze, rng),
            Self::Expert(expert) => {
                game.expert(&position, Effort { level: expert.fixed_level(), analyze, word }, rng)
            }
            Self::Perfect => Ok(Box::new(perfect::Solving { position, rng, solution: None })),
            _ => Err(Error::option(format!(
                "the {self} bot makes no analysis; use expert, mcts or perfect"
            ))),
        }
    }

    /// This bot's search, with its budget spent.
    fn search<G: Engine>(
        &self,
        game: &G,
        position: &G::Position,
        analyze: bool,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Box<dyn Thinker<G>>> {
        let mut thinker = self.start(game, position, analyze, word)?;
        match (self, self.time()) {
            (Self::Expert(Expert { threads: threads @ 2.., .. }), Some(time)) => {
                budget::spend_on_threads(game, &mut *thinker, time, *threads, monitor)?;
            }
            (_, time) => {
                budget::spend(game, &mut *thinker, time.unwrap_or(Duration::MAX), monitor)?;
            }
        }
        Ok(thinker)
    }
}

fn analysis_json(state: &State, analysis: &Analysis) -> Result<Value> {
    let actions = analysis.actions.iter().map(|option| {
        Ok(json!({
            "action": option.action,
            "text": state.action_to_string(option.action)?,
            "probability": option.probability,
            "value": option.value,
            "visits": option.visits,
        }))
    });
    Ok(json!({ "values": analysis.values, "actions": actions.collect::<Result<Vec<_>>>()? }))
}

/// A decision, with what a learner is told of it.
pub(crate) struct Decision {
    pub(crate) plan: Plan,
    /// A search's target by action id, or nothing.
    pub(crate) policy: Vec<f32>,
    /// The mover's expected return, or NaN.
    pub(crate) value: f32,
}

impl From<Plan> for Decision {
    #[inline]
    fn from(plan: Plan) -> Self {
        Self { plan, policy: Vec::new(), value: f32::NAN }
    }
}

/// What a network makes of many positions.
#[derive(Default)]
pub(crate) struct Answers {
    pub(crate) actions: Vec<Action>,
    /// If it searched: its targets, with a row for each position and a column for each action id.
    pub(crate) policy: Vec<f32>,
    /// Likewise, each mover's expected return.
    pub(crate) values: Vec<f32>,
}

/// What can sit in a seat: a [`Bot`], or a function or network from another language.
pub(crate) trait Agent<G: Game>: Sync {
    /// The mover's next action, or its next few, given a random word.
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Plan>;

    /// As [`decide`](Self::decide), where the game is played for training data.
    fn demonstrate(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Decision> {
        self.decide(game, position, word, monitor).map(Decision::from)
    }

    /// For an agent that is best asked about many games at once: a number that it shares only with
    /// the seats in which the same network plays.
    fn network(&self) -> Option<usize> {
        None
    }

    /// The movers' actions in many positions, given a random word for each.
    fn decide_many(
        &self,
        game: &G,
        positions: &[G::Position],
        words: &[u64],
        monitor: &dyn Monitor,
    ) -> Result<Answers> {
        let each = positions.iter().zip(words);
        let actions = each
            .map(|(position, &word)| self.decide(game, position, word, monitor).map(Plan::first));
        Ok(Answers { actions: actions.collect::<Result<_>>()?, ..Answers::default() })
    }

    /// Whether it is [`Bot::Random`], for which games have a faster path.
    fn is_random(&self) -> bool;

    /// Which bot it is, if it is one that a playout in lanes can run.
    fn table_bot(&self) -> Option<TableBot> {
        None
    }

    /// Refuses a game that it cannot play, and does once what every thread would otherwise repeat.
    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()>;
}

impl<G: Engine> Agent<G> for Bot {
    #[inline]
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Plan> {
        Ok(match self.decide_at_once(game, position, word)? {
            Some(action) => action.into(),
            None => self.search(game, position, false, word, monitor)?.plan(game),
        })
    }

    #[inline]
    fn demonstrate(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Decision> {
        if let Some(action) = self.decide_at_once(game, position, word)? {
            return Ok(Plan::from(action).into());
        }
        let thinker = self.search(game, position, false, word, monitor)?;
        let plan = thinker.plan(game);
        // An answer that the game now keeps has no value when it is looked up, so it has none here.
        if self.decide_at_once(game, position, word)?.is_some() {
            return Ok(plan.into());
        }
        let value = thinker.value(game, plan.first()).map_or(f32::NAN, |value| value as f32);
        Ok(Decision { value, ..plan.into() })
    }

    fn is_random(&self) -> bool {
        *self == Self::Random
    }

    fn table_bot(&self) -> Option<TableBot> {
        match self {
            Self::Random => Some(TableBot::Random),
            Self::Expert(expert) => expert.fixed_level().map(TableBot::Expert),
            Self::Perfect => Some(TableBot::Perfect),
            _ => None,
        }
    }

    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()> {
        match self {
            Self::Perfect => game.solve(&game.initial_position(), monitor).map(drop),
            _ => Ok(()),
        }
    }
}

/// Agents of one type, as trait objects.
pub(crate) fn agents<G: Game>(agents: &[impl Agent<G>]) -> Vec<&dyn Agent<G>> {
    agents.iter().map(|agent| agent as _).collect()
}

/// One agent for each seat, from one for all or one a seat.
pub(crate) fn seat_agents<'a, G: Game>(
    game: &G,
    agents: &[&'a dyn Agent<G>],
    monitor: &dyn Monitor,
) -> Result<Vec<&'a dyn Agent<G>>> {
    let players = game.num_players();
    check_count(agents.len(), players)?;
    agents.iter().try_for_each(|agent| agent.prepare(game, monitor))?;
    Ok(agents.iter().copied().cycle().take(players).collect())
}

pub(crate) fn check_count(given: usize, players: usize) -> Result<()> {
    if given == 1 || given == players {
        return Ok(());
    }
    Err(Error::option(format!(
        "bots must be one for all seats or one for each of the {players}, not {given}"
    )))
}
