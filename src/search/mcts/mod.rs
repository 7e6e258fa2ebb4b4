//! Information-set Monte Carlo tree search, and its settings.

mod search;
mod tree;

use crate::base::error::{Error, Result, in_range};
use crate::base::options::{Options, check_seconds, read_seconds};
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;
use crate::game::engine::Engine;
use crate::game::rules::mover;
use crate::game::thinker::{Plan, Thinker};
use search::Search;
use serde_json::Value;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

const ITERATIONS: RangeInclusive<u32> = 1..=u32::MAX;
/// In MiB. The largest tree still numbers its parts in 32 bits.
const MEMORY: RangeInclusive<u32> = 1..=65_536;
const DEFAULT_MEMORY: u32 = 256;

/// The settings of [`Bot::Mcts`](crate::Bot::Mcts): by default, 1000 iterations and 256 MiB.
///
/// The search tells positions apart by their [`Hash`], which should cover all that `==` does.
///
/// ```
/// use wingbeat::{Bot, Mcts};
///
/// let bot = Bot::Mcts(Mcts::iterations(2000)?.with_memory(64)?);
/// assert_eq!(bot, "mcts:iterations=2000,memory=64".parse()?);
/// assert!(!Bot::Mcts(Mcts::seconds(0.5)?).is_reproducible());
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mcts {
    budget: Budget,
    memory: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Budget {
    Iterations(u32),
    Seconds(f64),
}

impl Default for Mcts {
    fn default() -> Self {
        Self { budget: Budget::Iterations(1000), memory: DEFAULT_MEMORY }
    }
}

impl Mcts {
    /// A search of this many iterations a decision, at least 1. A seed fixes its choice.
    pub fn iterations(iterations: u32) -> Result<Self> {
        let budget = Budget::Iterations(in_range("iterations", iterations, ITERATIONS)?);
        Ok(Self { budget, ..Self::default() })
    }

    /// A search of this long a decision, up to a day. Its choice depends on the machine's speed.
    pub fn seconds(seconds: f64) -> Result<Self> {
        Ok(Self { budget: Budget::Seconds(check_seconds(seconds)?), ..Self::default() })
    }

    /// The same search with its tree capped at 1 to 65,536 MiB, taken only as needed. At the cap
    /// the tree stops growing, and the search goes on.
    pub fn with_memory(self, mebibytes: u32) -> Result<Self> {
        Ok(Self { memory: in_range("memory", mebibytes, MEMORY)?, ..self })
    }

    pub(crate) fn from_json(json: &Value) -> Result<Self> {
        let given = Options::new("mcts", json, &["iterations", "seconds", "memory"])?;
        let mut search = match (given.get("iterations"), given.get("seconds")) {
            (Some(_), Some(_)) => {
                return Err(Error::option("give mcts either iterations or seconds, not both"));
            }
            (Some(_), None) => {
                let mut iterations = 0;
                given.integer("iterations", ITERATIONS, &mut iterations)?;
                Self::iterations(iterations)?
            }
            (None, Some(seconds)) => Self::seconds(read_seconds(seconds)?)?,
            (None, None) => Self::default(),
        };
        given.integer("memory", MEMORY, &mut search.memory)?;
        Ok(search)
    }

    /// The budget, if it is one of time.
    pub(crate) fn time(&self) -> Option<Duration> {
        let Budget::Seconds(seconds) = self.budget else { return None };
        Some(Duration::from_secs_f64(seconds))
    }

    /// A search of this position. It stops once its choice is proven, unless it is to `analyze`.
    pub(crate) fn start<G: Engine>(
        &self,
        game: &G,
        position: &G::Position,
        analyze: bool,
        rng: Rng,
    ) -> Result<Box<dyn Thinker<G>>> {
        let search = Search::new(game, *position, mover(game, position)?, rng, self.memory)?;
        let left = match self.budget {
            _ if !analyze && game.legal(position).len() == 1 => 0,
            Budget::Iterations(iterations) => iterations,
            Budget::Seconds(_) => *ITERATIONS.end(),
        };
        Ok(Box::new(Running { search, left, analyze }))
    }
}

struct Running<P> {
    search: Search<P>,
    /// The iterations left.
    left: u32,
    analyze: bool,
}

impl<G: Engine> Thinker<G> for Running<G::Position> {
    fn work(&mut self, game: &G) -> Result<bool> {
        if self.left > 0 {
            self.search.iterate(game);
            self.left = if self.search.is_proven() && !self.analyze { 0 } else { self.left - 1 };
        }
        Ok(self.left == 0)
    }

    fn plan(&self, game: &G) -> Plan {
        self.search.best_action(game).into()
    }

    fn analysis(&self, game: &G) -> Result<Analysis> {
        Ok(self.search.analysis(game))
    }
}

impl fmt::Display for Mcts {
    /// The settings as a spec gives them, after `mcts:`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.budget {
            Budget::Iterations(iterations) => write!(f, "iterations={iterations}")?,
            Budget::Seconds(seconds) => write!(f, "seconds={seconds:?}")?,
        }
        if self.memory == DEFAULT_MEMORY { Ok(()) } else { write!(f, ",memory={}", self.memory) }
    }
}
