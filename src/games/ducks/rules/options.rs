//! The options of Feed the Ducks.

use super::bitboard::RING;
use crate::base::error::{Error, Result, in_range, quote, suggestion};
use crate::base::options::{DEFAULT_MAX_TURNS, MAX_TURNS, Options, integer, word};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use std::ops::RangeInclusive;
use std::{fmt, str::FromStr};

pub(crate) const PLAYERS: RangeInclusive<usize> = 2..=4;
const SMALLEST_GOAL: usize = 3;

/// How the ducks get onto the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setup {
    /// The seats take turns to put a duck of any colour on any free ring cell.
    Place,
    /// Chance picks evenly among the rings with no three neighbours of one colour.
    Random,
    /// Each ring cell's seat, clockwise from a1.
    Ring([u8; 24]),
}

impl FromStr for Setup {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match (text, <[u8; 24]>::try_from(text.as_bytes())) {
            ("place", _) => Ok(Self::Place),
            ("random", _) => Ok(Self::Random),
            (_, Ok(digits)) if digits.iter().all(u8::is_ascii_digit) => {
                Ok(Self::Ring(digits.map(|digit| digit - b'0')))
            }
            _ => Err(Error::option(format!(
                "setup must be 'place', 'random' or a ring of 24 seat digits, not {}{}",
                quote(text),
                suggestion(text, &["place", "random"])
            ))),
        }
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place => f.write_str("place"),
            Self::Random => f.write_str("random"),
            Self::Ring(seats) => seats.iter().try_for_each(|seat| write!(f, "{seat}")),
        }
    }
}

impl Serialize for Setup {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What happens when `max_turns` breadcrumbs have brought no finisher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AtLimit {
    /// The game is truncated, and nobody wins.
    Truncate,
    /// The seats with the largest group win together.
    Largest,
}

/// The options of [`Ducks`](crate::Ducks). Start from the default and set what differs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct DucksOptions {
    /// 2 (the default), 3 or 4.
    pub players: usize,
    /// By default the seats place the ducks.
    pub setup: Setup,
    /// With three players, all 8 ducks must join, and not just 7.
    pub advanced: bool,
    /// The breadcrumbs after which the game is truncated; 1000 by default.
    pub max_turns: u32,
    /// The size of group that finishes, from 3 to a seat's ducks, in place of the published one.
    pub goal: Option<usize>,
    /// By default the turn limit truncates the game.
    pub at_limit: AtLimit,
}

impl Default for DucksOptions {
    fn default() -> Self {
        Self {
            players: 2,
            setup: Setup::Place,
            advanced: false,
            max_turns: DEFAULT_MAX_TURNS,
            goal: None,
            at_limit: AtLimit::Truncate,
        }
    }
}

impl DucksOptions {
    /// How many ducks each seat has.
    pub(crate) fn ducks_each(&self) -> usize {
        RING.len() / self.players
    }

    /// The size of the group with which a colour finishes.
    pub(crate) fn group_to_finish(&self) -> usize {
        self.goal.unwrap_or(self.ducks_each() - usize::from(self.players == 3 && !self.advanced))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let players = in_range("players", self.players, PLAYERS)?;
        in_range("max_turns", self.max_turns, MAX_TURNS)?;
        if self.advanced && players != 3 {
            return Err(Error::option(format!("advanced needs 3 players, not {players}")));
        }
        if let Some(goal) = self.goal {
            in_range("goal", goal, SMALLEST_GOAL..=self.ducks_each())?;
            if self.advanced {
                return Err(Error::option(
                    "give goal or advanced, not both: advanced is a goal of 8",
                ));
            }
        }
        if let Setup::Ring(seats) = self.setup {
            let (each, last) = (self.ducks_each(), players - 1);
            for seat in 0..players {
                let count = seats.iter().filter(|&&digit| usize::from(digit) == seat).count();
                if count != each {
                    return Err(Error::option(format!(
                        "setup '{}' has {count} ducks for seat {seat}; {players} players need \
                         {each} of each digit from 0 to {last}",
                        self.setup
                    )));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn from_json(json: &Value) -> Result<Self> {
        let given = Options::new(
            "ducks",
            json,
            &["players", "setup", "advanced", "max_turns", "goal", "at_limit"],
        )?;
        let mut options = Self::default();
        given.integer("players", PLAYERS, &mut options.players)?;
        if let Some(setup) = given.text("setup")? {
            options.setup = setup.parse()?;
        }
        given.flag("advanced", &mut options.advanced)?;
        given.integer("max_turns", MAX_TURNS, &mut options.max_turns)?;
        let goals = SMALLEST_GOAL..=options.ducks_each();
        given.read("goal", &mut options.goal, |name, value| {
            (!value.is_null()).then(|| integer(name, value, goals)).transpose()
        })?;
        given.read("at_limit", &mut options.at_limit, word)?;
        Ok(options)
    }
}
