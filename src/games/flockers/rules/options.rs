//! The options of Flockers.

use super::piles::{Row, Vee};
use crate::base::error::{Error, Result, in_range};
use crate::base::options::{DEFAULT_MAX_TURNS, MAX_TURNS, Options, list, word};
use crate::games::flockers::{GooseDeck, TerrainDeck};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

pub(crate) const PLAYERS: RangeInclusive<usize> = 2..=5;
const TRACK: RangeInclusive<usize> = 1..=20;
const DISPLAY: RangeInclusive<usize> = 1..=5;
const HAND: RangeInclusive<usize> = 3..=Row::SLOTS;
const BUST_AT: RangeInclusive<usize> = 4..=Vee::PLACES;

/// Whether a seat that stops under an eagle must give up its juveniles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Eagle {
    /// It must.
    Forced,
    /// It chooses.
    Optional,
}

/// A test that parts seats whose tokens are level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TieBreak {
    /// The most birds in the V.
    MostBirds,
    /// The fewest birds in the V.
    FewestBirds,
    /// The most birds of any one type in the V.
    MostOfAType,
    /// A seat that is not bust.
    NotBust,
}

/// What an observation of Flockers holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlockersObservation {
    /// Every card that the seat can see, where it lies.
    Cards,
    /// What those cards can do, as the expert sees it. A small network learns far more from this.
    Features,
}

/// The options of [`Flockers`](crate::Flockers). Start from the default and set what differs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct FlockersOptions {
    /// 2 (the default) to 5.
    pub players: usize,
    /// At least (7 + `hand`) × `players` + `display` + 1 cards.
    #[serde(skip)]
    pub geese: GooseDeck,
    /// At least `track` cards, one of them with two or more areas.
    #[serde(skip)]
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
    /// The cards in a hand: 3 to 7, and 5 by default.
    pub hand: usize,
    /// A seat that ends its activation with this many birds is bust: 4 to 7, and 7 by default.
    pub bust_at: usize,
    /// By default an eagle leaves no choice.
    pub eagle: Eagle,
    /// Different tests, applied in order. By default: the most birds, and then the most of a type.
    pub tie_break: Vec<TieBreak>,
    /// The cards by default. It changes no rule.
    pub observation: FlockersObservation,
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
            hand: 5,
            bust_at: Vee::PLACES,
            eagle: Eagle::Forced,
            tie_break: vec![TieBreak::MostBirds, TieBreak::MostOfAType],
            observation: FlockersObservation::Cards,
        }
    }
}

impl FlockersOptions {
    pub(crate) fn check(&self) -> Result<()> {
        let players = in_range("players", self.players, PLAYERS)?;
        let track = in_range("track", self.track, TRACK)?;
        let display = in_range("display", self.display, DISPLAY)?;
        in_range("max_turns", self.max_turns, MAX_TURNS)?;
        let hand = in_range("hand", self.hand, HAND)?;
        in_range("bust_at", self.bust_at, BUST_AT)?;
        let tests = &self.tie_break;
        if let Some(at) = (0..tests.len()).find(|&at| tests[..at].contains(&tests[at])) {
            let test = json!(tests[at]).to_string().replace('"', "'");
            return Err(Error::option(format!(
                "tie_break must list different tests, but has {test} twice"
            )));
        }
        let (geese, terrain) = (self.geese.0.len(), self.terrain.0.len());
        let needed = (Vee::PLACES + hand) * players + display + 1;
        Err(Error::option(if geese < needed {
            format!(
                "geese has {geese} cards, but {players} players with hands of {hand} and a \
                 display of {display} need at least {needed}"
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
            "hand",
            "bust_at",
            "eagle",
            "tie_break",
            "observation",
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
        given.integer("hand", HAND, &mut options.hand)?;
        given.integer("bust_at", BUST_AT, &mut options.bust_at)?;
        given.read("eagle", &mut options.eagle, word)?;
        given.read("tie_break", &mut options.tie_break, |name, value| list(name, value, word))?;
        given.read("observation", &mut options.observation, word)?;
        Ok(options)
    }

    pub(crate) fn to_json(&self) -> Value {
        let mut options = json!(self);
        if let Value::Object(entries) = &mut options {
            entries.shift_insert(1, "geese".into(), self.geese.to_rows());
            entries.shift_insert(2, "terrain".into(), self.terrain.to_rows());
        }
        options
    }
}
