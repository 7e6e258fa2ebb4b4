//! What a seat knows, as tree searches need it.

use crate::base::bitset::ActionSet;
use crate::base::rng::{KeyHasher, Rng};
use crate::game::rules::{Game, Turn};
use std::hash::{Hash, Hasher};

/// Names what the mover knows. A redeal depends only on that and on its generator, so with a fixed
/// generator it turns all the positions that the mover cannot tell apart into the same one.
pub(super) fn key<G: Game>(game: &G, position: &G::Position, seat: usize) -> u64 {
    let (mut known, mut hasher) = (*position, KeyHasher::default());
    game.redeal(&mut known, seat, &mut Rng(0));
    known.hash(&mut hasher);
    // With these, even a game whose hash leaves something out gets only legal actions.
    let ActionSet(legal) = game.legal(position);
    legal.into_iter().chain([seat as u64]).for_each(|word| hasher.write_u64(word));
    hasher.finish()
}

/// Whether all that `seat` could not tell apart would have led to one node, or to one end, by the
/// action that led to `after`.
#[inline]
pub(super) fn is_certain<G: Game>(game: &G, seat: usize, after: &G::Position) -> bool {
    match game.turn(after) {
        Turn::Chance => false,
        Turn::Seat(mover) if mover != seat => !game.has_secrets(),
        _ => !game.actions_reveal_secrets(),
    }
}
