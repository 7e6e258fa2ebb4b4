//! Judgement for bots.

use super::{Position, Seeds};
use crate::{Action, Game, Returns, Rng, playout};

pub(super) fn greedy(game: &Seeds, position: &Position, rng: &mut Rng) -> Action {
    game.random_action(position, rng.word())
}

pub(super) fn estimate(game: &Seeds, position: &Position, rng: &mut Rng) -> Returns {
    playout::random_returns(game, *position, rng)
}
