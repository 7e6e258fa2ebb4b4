//! Fast paths: many games at once, sorted by what each needs next. They call the rules' own steps,
//! and are tested against the plain path, game for game.

pub(super) mod batch;
pub(super) mod playout;

use super::rules::moves;
use super::rules::piles::Pile;
use super::{Flockers, FlockersOptions, Phase, Position};
use crate::base::bitset::Action;
use crate::base::cpu::Kernel;
use crate::base::rng::choose;
use std::hint::select_unpredictable;

/// Whether the fast paths serve a game. An option that is not named here must be at its default.
pub(super) fn serves(options: &FlockersOptions) -> bool {
    let FlockersOptions {
        players,
        geese,
        terrain,
        track,
        display,
        blind_draw,
        bust_loses,
        max_turns,
        hand,
        bust_at,
        eagle,
        tie_break,
        observation,
        ..
    } = options.clone();
    *options
        == FlockersOptions {
            players,
            geese,
            terrain,
            track,
            display,
            blind_draw,
            bust_loses,
            max_turns,
            hand,
            bust_at,
            eagle,
            tie_break,
            observation,
            ..Default::default()
        }
}

/// The legal action that a random word picks.
#[inline(always)]
pub(super) fn random_action(
    game: &Flockers,
    kernel: impl Kernel,
    position: &Position,
    word: u64,
) -> Action {
    match position.phase {
        Phase::Play => {
            // Every slot has the same ends: one of them, or both branches.
            let ends = game.open_ends(position);
            let has_both = usize::from(ends == 0b110);
            let rank = choose(word, game.options.hand << has_both);
            moves::play(rank >> has_both, ends.trailing_zeros() as usize + (rank & has_both))
        }
        Phase::Take => {
            let rank = choose(word, game.options.display + usize::from(game.options.blind_draw));
            select_unpredictable(rank < game.options.display, moves::TAKE + rank, moves::TAKE_DECK)
        }
        Phase::Activate => {
            // Main's effects, the bonus's and `done` follow one another.
            let effects = Pile(position.offers);
            let rank = choose(word, effects.len() + 1);
            let effect = effects.select(kernel, rank.min(effects.len() - 1));
            select_unpredictable(
                rank == effects.len(),
                moves::DONE,
                moves::MAIN + usize::from(effect),
            )
        }
        _ => {
            // The other phases' ids all lie in the same word as `done`.
            let ids = game.legal_steps(position).0[moves::DONE / 64];
            moves::DONE / 64 * 64 + kernel.select(ids, choose(word, ids.count_ones() as usize))
        }
    }
}
