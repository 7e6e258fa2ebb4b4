//! The one trait that every game implements.

use crate::playout::{self, Observer, Series};
use crate::{Action, ActionSet, Error, MAX_PLAYERS, Monitor, Result, Rng, Seats, rng};
use std::hash::Hash;

/// A number for each seat. Entries past the game's seats are 0.
pub type Returns = [f64; MAX_PLAYERS];

/// What a position waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// This seat's decision.
    Seat(usize),
    /// A chance outcome.
    Chance,
    /// Nothing: the game is over.
    Over,
}

impl Turn {
    /// The seat, −1 for chance, or −4 when over: the numbers in views, Python and C.
    #[inline]
    pub fn number(self) -> i32 {
        match self {
            Self::Seat(seat) => seat as i32,
            Self::Chance => -1,
            Self::Over => -4,
        }
    }
}

/// What a search or a solver makes of a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// Each seat's expected return.
    pub values: Vec<f64>,
    /// The mover's legal actions, ascending; none if no seat is to move.
    pub actions: Vec<ActionAnalysis>,
}

/// One action in an [`Analysis`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionAnalysis {
    /// Its id.
    pub action: Action,
    /// How often a solver plays it, or its share of a search's visits.
    pub probability: f64,
    /// The mover's expected return after it; `None` if a search never tried it.
    pub value: Option<f64>,
    /// How often a search tried it; 0 from a solver.
    pub visits: u64,
}

/// The rules of a game. Seven methods are enough for simulation and search.
///
/// Options and tables live in the game. A position holds no history, no generator and no deck
/// order: chance is a step of its own. These methods trust their caller, and may panic on a
/// position from another game or an illegal action; [`State`](crate::State) checks everything.
pub trait Game: Send + Sync {
    /// Everything that changes during a game, secrets included.
    type Position: Copy + Eq + Hash + Send + Sync + 'static;

    /// How many seats there are, from 1 to [`MAX_PLAYERS`].
    fn num_players(&self) -> usize;

    /// The position before any step, chance steps included.
    fn initial_position(&self) -> Self::Position;

    /// What the position waits for. Every game must come to [`Turn::Over`].
    fn turn(&self, position: &Self::Position) -> Turn;

    /// The mover's actions, or the chance outcomes. It is empty exactly when the game is over, and
    /// depends only on what the mover knows.
    fn legal(&self, position: &Self::Position) -> ActionSet;

    /// Takes one legal step.
    fn apply(&self, position: &mut Self::Position, action: Action);

    /// Who has won: nobody until the game is over, and nobody if it was truncated.
    fn winners(&self, position: &Self::Position) -> Seats;

    /// The seat's progress, in the game's natural measure.
    fn score(&self, position: &Self::Position, seat: usize) -> i32;

    /// Whether a turn limit, and not the rules, has ended the game.
    fn is_truncated(&self, _position: &Self::Position) -> bool {
        false
    }

    /// A legal chance outcome's weight, above 0. By default all are equally likely.
    fn weight(&self, _position: &Self::Position, _outcome: Action) -> u64 {
        1
    }

    /// Each seat's return, from −1 to 1. By default the winners share what the others lose.
    fn returns(&self, position: &Self::Position) -> Returns {
        shared_returns(self.num_players(), self.winners(position))
    }

    /// Whether a seat can ever know less than the whole position. A game that says so must
    /// implement [`redeal`](Self::redeal).
    fn has_secrets(&self) -> bool {
        false
    }

    /// Draws afresh, evenly, all that `seat` cannot know. The result, and how far the generator
    /// moves, depend only on what the seat knows.
    fn redeal(&self, _position: &mut Self::Position, _seat: usize, _rng: &mut Rng) {}

    /// Whether an action can by itself tell its seat a secret, as calling a bluff does, or end the
    /// game with returns that depend on one. If none can, a search may prove results within a turn.
    fn actions_reveal_secrets(&self) -> bool {
        self.has_secrets()
    }

    /// A quick, sensible action for the mover. By default: a win in one step, or else any.
    fn greedy(&self, position: &Self::Position, rng: &mut Rng) -> Action {
        playout::winning_action(self, position)
            .unwrap_or_else(|| self.random_action(position, rng.word()))
    }

    /// A quick guess at the final returns, for a search's leaves. By default: one random game.
    fn estimate(&self, position: &Self::Position, rng: &mut Rng) -> Returns {
        playout::random_returns(self, *position, rng)
    }

    /// Exact values and best play, for a game that can be solved.
    #[doc(hidden)]
    fn solve(&self, _position: &Self::Position, _monitor: &dyn Monitor) -> Result<Analysis> {
        Err(Error::option("the perfect bot plays only Seeds, with one or two players; try mcts"))
    }

    /// The legal action that a random word picks. An override must pick the same one.
    #[doc(hidden)]
    #[inline]
    fn random_action(&self, position: &Self::Position, word: u64) -> Action {
        let legal = self.legal(position);
        legal.get(rng::choose(word, legal.len())).expect("a mover has a legal action")
    }

    /// Takes chance steps until there is none, showing `seen` each one before it is taken.
    #[doc(hidden)]
    #[inline]
    fn resolve_chance(
        &self,
        position: &mut Self::Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Self::Position, Action),
    ) {
        while self.turn(position) == Turn::Chance {
            let outcome = playout::draw_outcome(self, position, rng);
            seen(position, outcome);
            self.apply(position, outcome);
        }
    }

    /// Plays a series with random bots. An override must play the same games, in any order.
    #[doc(hidden)]
    fn random_games(
        &self,
        series: Series,
        observer: &mut impl Observer<Self::Position>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        playout::random_games(self, series, observer, monitor)
    }
}

/// The mean returns of two or more seats, if one of them will win and these are its odds.
#[inline]
pub(crate) fn returns_by_odds(players: usize, mut odds: Returns) -> Returns {
    let (total, seats) = (odds[..players].iter().sum::<f64>(), players as f64);
    odds[..players]
        .iter_mut()
        .for_each(|odds| *odds = (seats * *odds / total - 1.0) / (seats - 1.0));
    odds
}

/// Returns that sum to 0, with 1 for a sole winner. A solo winner gets 1.
pub(crate) fn shared_returns(players: usize, winners: Seats) -> Returns {
    let mut returns = [0.0; MAX_PLAYERS];
    if !winners.is_empty() {
        let (n, k) = (players as f64, winners.len() as f64);
        let won = if players == 1 { 1.0 } else { (n / k - 1.0) / (n - 1.0) };
        for (seat, value) in returns.iter_mut().enumerate().take(players) {
            *value = if winners.contains(seat) { won } else { -1.0 / (n - 1.0) };
        }
    }
    returns
}
