//! Quick ways to draw Flockers' actions and chance outcomes at random.

use super::piles::Pile;
use super::position::HAND;
use super::{Flockers, Phase, Position, moves};
use crate::base::bitset::Action;
use crate::base::cpu::Kernel;
use crate::base::rng::{Rng, choose};
use crate::game::rules::Turn;
use crate::game::tuned::Tuned;
use std::hint::select_unpredictable;

impl Flockers {
    /// The outcome of a chance step.
    #[inline(always)]
    pub(super) fn draw(&self, kernel: impl Kernel, position: &Position, rng: &mut Rng) -> Action {
        let cards = self.outcomes(position);
        cards.select(kernel, rng.below(cards.len() as u64) as usize).into()
    }
}

impl Tuned for Flockers {
    const KINDS: u8 = 9;

    #[inline(always)]
    fn kind(&self, _: &Position, action: Action) -> u8 {
        let later = u8::from(action > moves::DONE) + u8::from(action >= moves::TAKE);
        moves::VERB_OF_ACTION[action % 256] + later + 3 * u8::from(action < moves::MAIN)
    }

    #[inline(always)]
    fn apply_on(&self, _: impl Kernel, position: &mut Position, action: Action) {
        self.step(position, action);
    }

    #[inline(always)]
    fn random_action(&self, kernel: impl Kernel, position: &Position, word: u64) -> Action {
        match position.phase {
            Phase::Play => {
                // Every slot has the same ends: one of them, or both branches.
                let ends = self.plays(position) & 0b111;
                let has_both = usize::from(ends == 0b110);
                let rank = choose(word, HAND << has_both);
                moves::PLAY
                    + 3 * (rank >> has_both)
                    + ends.trailing_zeros() as usize
                    + (rank & has_both)
            }
            Phase::Take => {
                let rank =
                    choose(word, self.options.display + usize::from(self.options.blind_draw));
                select_unpredictable(
                    rank < self.options.display,
                    moves::TAKE + rank,
                    moves::TAKE_DECK,
                )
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
                let ids = self.legal_steps(position).0[moves::DONE / 64];
                moves::DONE / 64 * 64 + kernel.select(ids, choose(word, ids.count_ones() as usize))
            }
        }
    }

    #[inline(always)]
    fn resolve_chance(
        &self,
        kernel: impl Kernel,
        position: &mut Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Position, Action),
    ) {
        while position.turn() == Turn::Chance {
            let outcome = self.draw(kernel, position, rng);
            seen(position, outcome);
            self.step(position, outcome);
        }
    }
}

#[test]
fn rows_step_as_single_positions_do() {
    for players in 2..=5 {
        let game = Flockers::from_json(&serde_json::json!({ "players": players })).unwrap();
        let step = |moves: crate::game::tuned::Moves<'_, _>| {
            game.step_many(crate::base::cpu::Portable, moves)
        };
        crate::game::tuned::check_steps(&game, 66 - players, step);
    }
}
