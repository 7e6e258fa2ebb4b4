//! Information-set Monte Carlo tree search: its settings, and the spending of its budget.

mod search;
mod tree;

use crate::base::bitset::Action;
use crate::base::error::{Error, Result, in_range};
use crate::base::monitor::{self, Monitor};
use crate::base::options::{Options, show, wrong_type};
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;
use crate::game::rules::mover;
use crate::game::tuned::Tuned;
use search::Search;
use serde_json::Value;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

const ITERATIONS: RangeInclusive<u32> = 1..=u32::MAX;
const MOST_SECONDS: f64 = 86_400.0;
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
        if seconds > 0.0 && seconds <= MOST_SECONDS {
            Ok(Self { budget: Budget::Seconds(seconds), ..Self::default() })
        } else {
            Err(bad_seconds(format_args!("{seconds:?}")))
        }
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

    pub(crate) fn is_timed(&self) -> bool {
        matches!(self.budget, Budget::Seconds(_))
    }

    /// Searches until the budget is spent or the result is proven; not at all for a forced move.
    pub(crate) fn choose<G: Tuned>(
        &self,
        game: &G,
        position: &G::Position,
        rng: &mut Rng,
        monitor: &dyn Monitor,
    ) -> Result<Action> {
        let (seat, legal) = (mover(game, position)?, game.legal(position));
        if let (Some(only), 1) = (legal.get(0), legal.len()) {
            return Ok(only);
        }
        let mut search = Search::new(game, *position, seat, *rng, self.memory)?;
        self.spend(monitor, || {
            search.iterate();
            !search.is_proven()
        })?;
        Ok(search.best_action())
    }

    /// Spends the whole budget, so that the other actions get values even beside a proven win.
    pub(crate) fn analyze<G: Tuned>(
        &self,
        game: &G,
        position: &G::Position,
        rng: &mut Rng,
        monitor: &dyn Monitor,
    ) -> Result<Analysis> {
        let seat = mover(game, position)?;
        let mut search = Search::new(game, *position, seat, *rng, self.memory)?;
        self.spend(monitor, || {
            search.iterate();
            true
        })?;
        Ok(search.analysis())
    }

    /// Calls `iterate` at least once, and then until it gives false or the budget is spent.
    ///
    /// The clock and the monitor are read between runs of iterations, which stay short in time
    /// whatever an iteration costs.
    fn spend(&self, monitor: &dyn Monitor, mut iterate: impl FnMut() -> bool) -> Result<()> {
        const LONGEST_RUN: u32 = 32;
        const QUICK: Duration = Duration::from_millis(1);
        let (mut left, time) = match self.budget {
            Budget::Iterations(iterations) => (iterations, Duration::MAX),
            Budget::Seconds(seconds) => (*ITERATIONS.end(), Duration::from_secs_f64(seconds)),
        };
        let (began, mut spent, mut run) = (Instant::now(), Duration::ZERO, 1);
        while (0..run).all(|_| iterate()) {
            monitor::check(monitor)?;
            let before = std::mem::replace(&mut spent, began.elapsed());
            left -= run;
            if left == 0 || spent >= time {
                break;
            }
            let quick = spent.saturating_sub(before) < QUICK;
            run = if quick { (2 * run).min(LONGEST_RUN).min(left) } else { 1 };
        }
        Ok(())
    }
}

fn bad_seconds(shown: impl fmt::Display) -> Error {
    Error::option(format!("seconds must be above 0 and at most {MOST_SECONDS}, not {shown}"))
}

/// JSON cannot hold NaN or an infinity, so they arrive as null and as a foreign float.
fn read_seconds(value: &Value) -> Result<f64> {
    match value.as_f64() {
        Some(seconds) if seconds > 0.0 && seconds <= MOST_SECONDS => Ok(seconds),
        Some(_) => Err(bad_seconds(show(value))),
        None if value.is_null() => Err(bad_seconds("NaN or None")),
        None if value[crate::base::options::FOREIGN] == "float" => Err(bad_seconds("infinite")),
        None => Err(wrong_type("seconds", "a number", value)),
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
