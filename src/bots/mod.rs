//! Bots for any [`Game`].

mod spec;

use crate::base::bitset::Action;
use crate::base::cpu::Portable;
use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use crate::base::rng::{Purpose, Rng};
use crate::game::analysis::Analysis;
use crate::game::engine::Engine;
use crate::game::rules::{Game, mover};
use crate::games::any::{Member, own_position, with_engine, with_game};
use crate::search::mcts::Mcts;
use crate::session::state::State;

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
    }

    /// As [`choose`](Self::choose), in a state.
    pub fn step(&self, state: &State, seed: u64, monitor: &dyn Monitor) -> Result<Action> {
        let word = Rng::apart(seed, Purpose::Decision).word();
        with_game!(state.game(), game => self.decide(game, game.narrow(state.position()), word, monitor))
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

    pub(crate) fn analysis<G: Engine>(
        &self,
        game: &G,
        position: &G::Position,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Analysis> {
        let mut rng = Rng(Rng::apart(seed, Purpose::Decision).word());
        match self {
            Self::Mcts(search) => {
                search.analyze(game, &determinize(game, position, &mut rng)?, &mut rng, monitor)
            }
            Self::Perfect => game.solve(position, monitor),
            _ => {
                Err(Error::option(format!("the {self} bot makes no analysis; use mcts or perfect")))
            }
        }
    }

    /// Whether the same seed always gives the same choice, as it does unless time is the budget.
    pub fn is_reproducible(&self) -> bool {
        !matches!(self, Self::Mcts(search) if search.is_timed())
    }
}

/// What can sit in a seat: a [`Bot`], or a function from another language.
pub(crate) trait Agent<G: Game>: Sync {
    /// A legal action for the seat to move, given a random word.
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Action>;

    /// Whether it is [`Bot::Random`], for which games have a faster path.
    fn is_random(&self) -> bool;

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
    ) -> Result<Action> {
        let mut rng = Rng(word);
        match self {
            Self::Random => {
                mover(game, position).map(|_| game.random_action(Portable, position, word))
            }
            Self::Greedy => Ok(game.greedy(&determinize(game, position, &mut rng)?, &mut rng)),
            Self::Mcts(search) => {
                search.choose(game, &determinize(game, position, &mut rng)?, &mut rng, monitor)
            }
            Self::Perfect => {
                let analysis = game.solve(&determinize(game, position, &mut rng)?, monitor)?;
                Ok(sample(&analysis, &mut rng))
            }
        }
    }

    fn is_random(&self) -> bool {
        *self == Self::Random
    }

    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()> {
        match self {
            Self::Perfect => game.solve(&game.initial_position(), monitor).map(drop),
            _ => Ok(()),
        }
    }
}

/// One of the actions, by its probability.
fn sample(analysis: &Analysis, rng: &mut Rng) -> Action {
    let mut ticket = (rng.word() >> 11) as f64 / (1_u64 << 53) as f64;
    let mut chosen = analysis.actions[0].action;
    for option in analysis.actions.iter().filter(|option| option.probability > 0.0) {
        if ticket >= 0.0 {
            chosen = option.action;
        }
        ticket -= option.probability;
    }
    chosen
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
