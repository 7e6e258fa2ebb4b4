//! Quick ways to draw Flockers' actions and chance outcomes at random.

use super::piles::Pile;
use super::{Flockers, Phase, Position, moves};
use crate::base::bitset::Action;
use crate::base::cpu::Kernel;
use crate::base::rng::{Rng, choose};
use crate::game::rules::Turn;
use crate::game::tuned::Tuned;

impl Tuned for Flockers {
    #[inline(always)]
    fn apply_on(&self, _: impl Kernel, position: &mut Position, action: Action) {
        self.step(position, action);
    }

    #[inline(always)]
    fn random_action(&self, kernel: impl Kernel, position: &Position, word: u64) -> Action {
        let pick = |set: u64| kernel.select(set, choose(word, set.count_ones() as usize));
        match position.phase {
            Phase::Play => moves::PLAY + pick(self.plays(position)),
            Phase::Take => moves::TAKE + pick(self.takes()),
            Phase::Activate => {
                // Main's effects, the bonus's and `done` follow one another.
                let effects = Pile(position.offers);
                match choose(word, effects.len() + 1) {
                    rank if rank == effects.len() => moves::DONE,
                    rank => moves::MAIN + usize::from(effects.select(kernel, rank)),
                }
            }
            _ => {
                let legal = self.legal_steps(position);
                let rank = choose(word, legal.len());
                legal.select(kernel, rank).expect("a mover has a legal action")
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
            let cards = self.outcomes(position);
            let outcome = cards.select(kernel, rng.below(cards.len() as u64) as usize).into();
            seen(position, outcome);
            self.step(position, outcome);
        }
    }
}
