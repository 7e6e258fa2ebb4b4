//! The options of Seeds.

use super::die;
use crate::base::error::{Error, Result, in_range, quote};
use crate::base::options::{Options, integer, list, word};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::RangeInclusive;

pub(crate) const PLAYERS: RangeInclusive<usize> = 1..=4;
const HEIGHT: RangeInclusive<usize> = 2..=16;
const WIDTH: RangeInclusive<usize> = 2..=64;
/// What `catch` and `avoid` may be, and what they are in the published game.
const TRIM: RangeInclusive<u8> = 0..=6;
const PUBLISHED_TRIM: u8 = 2;

/// What becomes of seeds that land on one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Choke {
    /// All of them choke.
    All,
    /// A seed chokes if another lands there in the same round, or lies there already.
    Late,
    /// None chokes.
    None,
}

/// The options of [`Seeds`](crate::Seeds). Start from the default and set what differs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct SeedsOptions {
    /// 1 to 4; 2 by default.
    pub players: usize,
    /// The bottom row, 2 to 64 letters: `d` dry, `r` gravel, `a` asphalt and at least one `g` good.
    pub ground: String,
    /// The rows, the ground included: 2 to 16, and 6 by default.
    pub height: usize,
    /// Picks stay sealed until the die is rolled. True by default.
    pub simultaneous: bool,
    /// A seed directly upwind halves your wind.
    pub wind_shadow: bool,
    /// A seed may not keep the orientation that it had last round.
    pub no_repeat: bool,
    /// Catching the wind doubles it instead of adding to it.
    pub double_catch: bool,
    /// The die's 1 to 36 faces, each from −6 to 12. One below 0 blows toward the tree.
    pub die: Vec<i8>,
    /// What catching adds to the wind: 0 to 6, and 2 by default.
    pub catch: u8,
    /// What avoiding takes from the wind: 0 to 6, and 2 by default.
    pub avoid: u8,
    /// Each seat's first column. By default all start at the tree.
    pub start: Option<Vec<usize>>,
    /// By default all the seeds on one square choke.
    pub choke: Choke,
}

impl Default for SeedsOptions {
    fn default() -> Self {
        Self {
            players: 2,
            ground: "ddddddrrrrrrddddddaaaaaagggggg".into(),
            height: 6,
            simultaneous: true,
            wind_shadow: false,
            no_repeat: false,
            double_catch: false,
            die: (1..=6).collect(),
            catch: PUBLISHED_TRIM,
            avoid: PUBLISHED_TRIM,
            start: None,
            choke: Choke::All,
        }
    }
}

impl SeedsOptions {
    pub(crate) fn check(&self) -> Result<()> {
        in_range("players", self.players, PLAYERS)?;
        in_range("height", self.height, HEIGHT)?;
        self.check_ground()?;
        die::check(&self.die)?;
        in_range("avoid", self.avoid, TRIM)?;
        if in_range("catch", self.catch, TRIM)? != PUBLISHED_TRIM && self.double_catch {
            return Err(Error::option(format!(
                "catch must be {PUBLISHED_TRIM} with double_catch, which takes its place, not {}",
                self.catch
            )));
        }
        let Some(start) = &self.start else { return Ok(()) };
        if start.len() != self.players {
            return Err(Error::option(format!(
                "start must have a column for each of the {} seats, not {}",
                self.players,
                start.len()
            )));
        }
        let columns = 0..=self.ground.len() - 1;
        start.iter().try_for_each(|&column| {
            in_range("each item of start", column, columns.clone()).map(drop)
        })
    }

    fn check_ground(&self) -> Result<()> {
        let ground = &self.ground;
        let fault = if let Some(letter) = ground.chars().find(|&letter| !"drag".contains(letter)) {
            format!("has the letter {letter:?}")
        } else if !WIDTH.contains(&ground.len()) {
            format!("has length {}", ground.len())
        } else if !ground.contains('g') {
            "has no good square".into()
        } else {
            return Ok(());
        };
        Err(Error::option(format!(
            "ground {} {fault}; give 2 to 64 of d (dry), r (gravel), a (asphalt) and g (good), \
             with at least one g",
            quote(ground)
        )))
    }

    pub(crate) fn from_json(json: &Value) -> Result<Self> {
        let known = [
            "players",
            "ground",
            "height",
            "simultaneous",
            "wind_shadow",
            "no_repeat",
            "double_catch",
            "die",
            "catch",
            "avoid",
            "start",
            "choke",
        ];
        let given = Options::new("seeds", json, &known)?;
        let mut options = Self::default();
        given.integer("players", PLAYERS, &mut options.players)?;
        if let Some(ground) = given.text("ground")? {
            options.ground = ground.into();
        }
        given.integer("height", HEIGHT, &mut options.height)?;
        given.flag("simultaneous", &mut options.simultaneous)?;
        given.flag("wind_shadow", &mut options.wind_shadow)?;
        given.flag("no_repeat", &mut options.no_repeat)?;
        given.flag("double_catch", &mut options.double_catch)?;
        given.read("die", &mut options.die, die::read)?;
        given.integer("catch", TRIM, &mut options.catch)?;
        given.integer("avoid", TRIM, &mut options.avoid)?;
        options.check_ground()?;
        let column = |name: &str, value: &_| integer(name, value, 0..=options.ground.len() - 1);
        given.read("start", &mut options.start, |name, value| {
            (!value.is_null()).then(|| list(name, value, column)).transpose()
        })?;
        given.read("choke", &mut options.choke, word)?;
        Ok(options)
    }
}
