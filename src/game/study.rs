//! What tallies ask of a game: its own statistics.

use crate::base::bitset::{Action, Seats};
use crate::base::error::Result;
use crate::game::rules::Game;
use crate::game::series::Streams;
use serde_json::Value;

/// Lists of sums, by name.
pub(crate) type Tables = Vec<(&'static str, Vec<i128>)>;

pub(crate) const MOST_MEASURES: usize = 8;
pub(crate) const MOST_KINDS: usize = 6;

/// What every game has when it ends.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub(crate) winners: Seats,
    pub(crate) steps: u64,
    pub(crate) decisions: u64,
}

/// What a study makes of one game.
pub(crate) struct Summary {
    /// In the game's own unit, such as turns.
    pub(crate) length: u64,
    /// An index of [`Study::ENDINGS`]. It is ignored if the game was truncated.
    pub(crate) ending: usize,
    /// In the order of [`Study::MEASURES`].
    pub(crate) measures: [u8; MOST_MEASURES],
}

/// One game's own statistics. A game that has none gets [`PlainStudy`].
pub(crate) trait Study<G: Game>: Send {
    /// What is kept about one game until it ends.
    type Notes: Default;

    /// The ways in which the rules can end a game.
    const ENDINGS: &[&str];
    /// Small numbers that describe a game.
    const MEASURES: &[&str];
    /// The kinds of action whose use is counted.
    const KINDS: &[&str] = &[];

    fn new(game: &G) -> Self;

    /// Whether this decision is the one whose choices the study rates.
    fn is_opening(_position: &G::Position) -> bool {
        false
    }

    /// Whether this is one of the first few decisions, which are left to chance where the same bots
    /// would otherwise play the same game again and again.
    fn is_early(_game: &G, _position: &G::Position) -> bool {
        false
    }

    /// A decision's index in [`KINDS`](Self::KINDS), if it has one.
    fn kind_of(_action: Action) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn decision(_notes: &mut Self::Notes, _before: &G::Position, _action: Action) {}

    fn finish(
        &mut self,
        game: &G,
        notes: Self::Notes,
        end: &G::Position,
        outcome: Outcome,
    ) -> Summary;

    /// Plays games of the study's own design from one game's generators, and counts them.
    fn experiment(
        &mut self,
        _game: &G,
        _streams: Streams,
        _decide: &mut impl FnMut(&G::Position, usize, u64) -> Result<Action>,
    ) -> Result<()> {
        Ok(())
    }

    fn tables(self) -> Tables;

    /// What a reader needs to know to make sense of the tables.
    fn about(_game: &G) -> Value {
        Value::Null
    }
}

/// What can be said of any game. Its length is in decisions.
pub(crate) struct PlainStudy;

impl<G: Game> Study<G> for PlainStudy {
    type Notes = ();

    const ENDINGS: &[&str] = &["no_winner", "one_winner", "shared_win"];
    const MEASURES: &[&str] = &[];

    fn new(_: &G) -> Self {
        Self
    }

    fn finish(&mut self, _: &G, (): (), _: &G::Position, outcome: Outcome) -> Summary {
        let ending = outcome.winners.len().min(2);
        Summary { length: outcome.decisions, ending, measures: [0; _] }
    }

    fn tables(self) -> Tables {
        Tables::new()
    }
}

pub(crate) fn table(name: &'static str, counts: &[u64]) -> (&'static str, Vec<i128>) {
    (name, counts.iter().map(|&count| count.into()).collect())
}
