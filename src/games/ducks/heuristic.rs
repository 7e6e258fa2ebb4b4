//! Judgement for bots.

use super::{Ducks, Position};
use crate::{Action, Game, Returns, Rng, playout};

pub(super) fn greedy(game: &Ducks, position: &Position, rng: &mut Rng) -> Action {
    playout::winning_action(game, position)
        .unwrap_or_else(|| game.random_action(position, rng.word()))
}

pub(super) fn estimate(game: &Ducks, position: &Position, rng: &mut Rng) -> Returns {
    super::with_rules!(game, rules => playout::random_returns(&rules, *position, rng))
}
