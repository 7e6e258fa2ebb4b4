//! The options of Flockers.

use crate::base::error::{Error, Result, in_range};
use crate::base::options::{DEFAULT_MAX_TURNS, MAX_TURNS, Options};
use crate::games::flockers::{GooseDeck, TerrainDeck};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

pub(crate) const PLAYERS: RangeInclusive<usize> = 2..=5;
const TRACK: RangeInclusive<usize> = 1..=20;
const DISPLAY: RangeInclusive<usize> = 1..=5;

/// The options of [`Flockers`](crate::Flockers). Start from the default and set what differs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FlockersOptions {
    /// 2 (the default) to 5.
    pub players: usize,
    /// At least 12 × `players` + `display` + 1 cards.
    pub geese: GooseDeck,
    /// At least `track` cards, one of them with two or more areas.
    pub terrain: TerrainDeck,
    /// The path card that triggers the end: 1 to 20, and 10 by default.
    pub track: usize,
    /// The face-up geese: 1 to 5, and 3 by default.
    pub display: usize,
    /// A hand may also be refilled from the deck.
    pub blind_draw: bool,
    /// A bust seat cannot win.
    pub bust_loses: bool,
    /// The turns after which the game is truncated; 1000 by default.
    pub max_turns: u32,
}

impl Default for FlockersOptions {
    fn default() -> Self {
        Self {
            players: 2,
            geese: GooseDeck::default(),
            terrain: TerrainDeck::default(),
            track: 10,
            display: 3,
            blind_draw: false,
            bust_loses: false,
            max_turns: DEFAULT_MAX_TURNS,
        }
    }
}

impl FlockersOptions {
    pub(crate) fn check(&self) -> Result<()> {
        let players = in_range("players", self.players, PLAYERS)?;
        let track = in_range("track", self.track, TRACK)?;
        let display = in_range("display", self.display, DISPLAY)?;
        in_range("max_turns", self.max_turns, MAX_TURNS)?;
        let (geese, terrain) = (self.geese.0.len(), self.terrain.0.len());
        let needed = 12 * players + display + 1;
        Err(Error::option(if geese < needed {
            format!(
                "geese has {geese} cards, but {players} players and a display of {display} need \
                 at least {needed}"
            )
        } else if terrain < track {
            format!("terrain has {terrain} cards, but a track of {track} needs at least {track}")
        } else if !self.terrain.0.iter().any(|card| card.can_start()) {
            "terrain needs a card with two or more areas, to start the path".into()
        } else {
            return Ok(());
        }))
    }

    pub(crate) fn from_json(json: &Value) -> Result<Self> {
        let known = [
            "players",
            "geese",
            "terrain",
            "track",
            "display",
            "blind_draw",
            "bust_loses",
            "max_turns",
        ];
        let given = Options::new("flockers", json, &known)?;
        let mut options = Self::default();
        given.integer("players", PLAYERS, &mut options.players)?;
        if let Some(rows) = given.get("geese").filter(|rows| !rows.is_null()) {
            options.geese = GooseDeck::from_rows(rows)?;
        }
        if let Some(rows) = given.get("terrain").filter(|rows| !rows.is_null()) {
            options.terrain = TerrainDeck::from_rows(rows)?;
        }
        given.integer("track", TRACK, &mut options.track)?;
        given.integer("display", DISPLAY, &mut options.display)?;
        given.flag("blind_draw", &mut options.blind_draw)?;
        given.flag("bust_loses", &mut options.bust_loses)?;
        given.integer("max_turns", MAX_TURNS, &mut options.max_turns)?;
        Ok(options)
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({
            "players": self.players,
            "geese": self.geese.to_rows(),
            "terrain": self.terrain.to_rows(),
            "track": self.track,
            "display": self.display,
            "blind_draw": self.blind_draw,
            "bust_loses": self.bust_loses,
            "max_turns": self.max_turns,
        })
    }
}
