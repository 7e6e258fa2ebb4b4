//! Judgement for bots.

use super::{Flockers, Position};
use crate::{Action, Game, Returns, Rng, playout};

pub(super) fn greedy(game: &Flockers, position: &Position, rng: &mut Rng) -> Action {
    game.random_action(position, rng.word())
}

pub(super) fn estimate(game: &Flockers, position: &Position, rng: &mut Rng) -> Returns {
    playout::random_returns(game, *position, rng)
}
