//! What a game is: the one public trait.

use crate::base::bitset::{Action, ActionSet, MAX_PLAYERS, Seats};
use crate::base::error::{Error, Result};
use crate::base::rng::{Rng, choose};
use std::any::Any;
use std::hash::Hash;

/// A number for each seat. Entries past the game's seats are 0.
pub type Returns = [f64; MAX_PLAYERS];

/// One win, in parts. Any number of seats can split it evenly, so sums are exact in any order.
pub(crate) const WIN: u64 = 840;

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
        let (legal, turn) = (self.legal(position), self.turn(position));
        let wins = |&action: &Action| {
            let mut next = *position;
            self.apply(&mut next, action);
            self.winners(&next).iter().map(Turn::Seat).eq([turn])
        };
        legal.iter().find(wins).unwrap_or_else(|| pick(&legal, rng.word()))
    }

    /// A quick guess at the final returns, for a search's leaves. By default: one random game.
    fn estimate(&self, position: &Self::Position, rng: &mut Rng) -> Returns {
        let mut position = *position;
        for _ in 0..LONGEST_ROLLOUT {
            let action = match self.turn(&position) {
                Turn::Seat(_) => pick(&self.legal(&position), rng.word()),
                Turn::Chance => draw_outcome(self, &position, rng),
                Turn::Over => break,
            };
            self.apply(&mut position, action);
        }
        self.returns(&position)
    }

    /// A built-in game as itself, so that generic callers find its engine.
    #[doc(hidden)]
    fn as_builtin(&self) -> Option<&dyn Any> {
        None
    }
}

/// The steps after which a rollout gives up, and counts as undecided.
pub(crate) const LONGEST_ROLLOUT: u32 = 1 << 14;

/// The seat that a bot would move for.
pub(crate) fn mover<G: Game>(game: &G, position: &G::Position) -> Result<usize> {
    match game.turn(position) {
        Turn::Seat(seat) => Ok(seat),
        Turn::Chance => Err(Error::illegal("a bot has no move to make at a chance step")),
        Turn::Over => Err(Error::illegal("a bot has no move to make: the game is over")),
    }
}

/// The action that a random word picks.
#[inline]
pub(crate) fn pick(legal: &ActionSet, word: u64) -> Action {
    legal.get(choose(word, legal.len())).expect("a mover has a legal action")
}

/// One outcome of a chance step, by weight.
pub(crate) fn draw_outcome<G: Game + ?Sized>(
    game: &G,
    position: &G::Position,
    rng: &mut Rng,
) -> Action {
    let outcomes = game.legal(position);
    let mut ticket = rng.below(outcomes.iter().map(|id| game.weight(position, id)).sum());
    for outcome in outcomes.iter() {
        match ticket.checked_sub(game.weight(position, outcome)) {
            Some(rest) => ticket = rest,
            None => return outcome,
        }
    }
    panic!("a chance step has an outcome")
}

/// What a loser gets, where the returns are the default ones.
pub(crate) fn lowest_return(players: usize) -> f64 {
    if players == 1 { 0.0 } else { -1.0 / (players - 1) as f64 }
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
#[inline(always)]
pub(crate) fn shared_returns(players: usize, winners: Seats) -> Returns {
    if winners.is_empty() {
        return [0.0; MAX_PLAYERS];
    }
    let (n, k) = (players as f64, winners.len() as f64);
    let won = if players == 1 { 1.0 } else { (n / k - 1.0) / (n - 1.0) };
    let mut returns = [lowest_return(players); MAX_PLAYERS];
    for (seat, value) in returns.iter_mut().enumerate() {
        *value = if winners.contains(seat) { won } else { *value };
        *value = if seat < players { *value } else { 0.0 };
    }
    returns
}
