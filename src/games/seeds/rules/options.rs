//! The options of Seeds.

use crate::base::error::{Error, Result, in_range, quote};
use crate::base::options::Options;
use serde::Serialize;
use serde_json::Value;
use std::ops::RangeInclusive;

pub(crate) const PLAYERS: RangeInclusive<usize> = 1..=4;
const HEIGHT: RangeInclusive<usize> = 2..=16;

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
    /// Catching the wind doubles it instead of adding 2.
    pub double_catch: bool,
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
        }
    }
}

impl SeedsOptions {
    pub(crate) fn check(&self) -> Result<()> {
        in_range("players", self.players, PLAYERS)?;
        in_range("height", self.height, HEIGHT)?;
        let ground = &self.ground;
        let fault = if let Some(letter) = ground.chars().find(|&letter| !"drag".contains(letter)) {
            format!("has the letter {letter:?}")
        } else if !(2..=64).contains(&ground.len()) {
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
        Ok(options)
    }
}
