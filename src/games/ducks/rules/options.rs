//! The options of Feed the Ducks.

use super::bitboard::RING;
use crate::base::error::{Error, Result, in_range, quote, suggestion};
use crate::base::options::{DEFAULT_MAX_TURNS, MAX_TURNS, Options};
use serde_json::{Value, json};
use std::ops::RangeInclusive;
use std::{fmt, str::FromStr};

pub(crate) const PLAYERS: RangeInclusive<usize> = 2..=4;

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

/// The options of [`Ducks`](crate::Ducks). Start from the default and set what differs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
}

impl Default for DucksOptions {
    fn default() -> Self {
        Self { players: 2, setup: Setup::Place, advanced: false, max_turns: DEFAULT_MAX_TURNS }
    }
}

impl DucksOptions {
    pub(crate) fn check(&self) -> Result<()> {
        let players = in_range("players", self.players, PLAYERS)?;
        in_range("max_turns", self.max_turns, MAX_TURNS)?;
        if self.advanced && players != 3 {
            return Err(Error::option(format!("advanced needs 3 players, not {players}")));
        }
        if let Setup::Ring(seats) = self.setup {
            let (each, last) = (RING.len() / players, players - 1);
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
        let given = Options::new("ducks", json, &["players", "setup", "advanced", "max_turns"])?;
        let mut options = Self::default();
        given.integer("players", PLAYERS, &mut options.players)?;
        if let Some(setup) = given.text("setup")? {
            options.setup = setup.parse()?;
        }
        given.flag("advanced", &mut options.advanced)?;
        given.integer("max_turns", MAX_TURNS, &mut options.max_turns)?;
        Ok(options)
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({
            "players": self.players,
            "setup": self.setup.to_string(),
            "advanced": self.advanced,
            "max_turns": self.max_turns,
        })
    }
}
