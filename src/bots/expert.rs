//! The settings of the `expert` bot. Each game has its own engine, in its folder's `expert`.

use crate::base::error::{Error, Result, in_range};
use crate::base::options::{Options, check_seconds, read_seconds};
use crate::base::workers::THREADS;
use serde_json::Value;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

const LEVELS: RangeInclusive<u8> = 1..=10;

/// The settings of [`Bot::Expert`](crate::Bot::Expert): by default, level 5.
///
/// ```
/// use wingbeat::{Bot, Expert};
///
/// assert_eq!(Bot::Expert(Expert::level(8)?), "expert:level=8".parse()?);
/// assert!(!Bot::Expert(Expert::seconds(0.5)?.with_threads(2)?).is_reproducible());
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expert {
    budget: Budget,
    pub(super) threads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Budget {
    Level(u8),
    Seconds(f64),
}

impl Default for Expert {
    fn default() -> Self {
        Self { budget: Budget::Level(5), threads: 1 }
    }
}

impl Expert {
    /// A level from 1, a beginner, to 10. A seed fixes its choice on every machine.
    pub fn level(level: u8) -> Result<Self> {
        Ok(Self { budget: Budget::Level(in_range("level", level, LEVELS)?), threads: 1 })
    }

    /// As strong as it can be in this long a decision, up to a day.
    pub fn seconds(seconds: f64) -> Result<Self> {
        Ok(Self { budget: Budget::Seconds(check_seconds(seconds)?), threads: 1 })
    }

    /// The same bot on up to this many threads. Only a budget in seconds uses more than one.
    pub fn with_threads(self, threads: usize) -> Result<Self> {
        Ok(Self { threads: in_range("threads", threads, THREADS)?, ..self })
    }

    pub(super) fn from_json(json: &Value) -> Result<Self> {
        let given = Options::new("expert", json, &["level", "seconds", "threads"])?;
        let mut expert = Self::default();
        if let Some(seconds) = given.get("seconds") {
            if given.get("level").is_some() {
                return Err(Error::option("give expert either level or seconds, not both"));
            }
            expert.budget = Budget::Seconds(read_seconds(seconds)?);
        }
        if let Budget::Level(level) = &mut expert.budget {
            given.integer("level", LEVELS, level)?;
        }
        given.integer("threads", THREADS, &mut expert.threads)?;
        Ok(expert)
    }

    /// The level, unless the budget is one of time.
    #[inline(always)]
    pub(crate) fn fixed_level(&self) -> Option<u8> {
        if let Budget::Level(level) = self.budget { Some(level) } else { None }
    }

    pub(super) fn time(&self) -> Option<Duration> {
        let Budget::Seconds(seconds) = self.budget else { return None };
        Some(Duration::from_secs_f64(seconds))
    }
}

impl fmt::Display for Expert {
    /// The settings as a spec gives them, after `expert:`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.budget {
            Budget::Level(level) => write!(f, "level={level}")?,
            Budget::Seconds(seconds) => write!(f, "seconds={seconds:?}")?,
        }
        if self.threads == 1 { Ok(()) } else { write!(f, ",threads={}", self.threads) }
    }
}
