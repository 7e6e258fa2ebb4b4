//! The same rules, compiled into one loop for a kernel, with quick ways to draw at random.

use super::piles::Pile;
use super::{Flockers, Phase, Position, moves};
use crate::cpu::Kernel;
use crate::rng::choose;
use crate::{Action, ActionSet, Game, Rng, Seats, Turn};

pub(super) struct Tuned<'a, K> {
    pub(super) game: &'a Flockers,
    pub(super) kernel: K,
}

/// One of the cards, evenly.
#[inline(always)]
pub(super) fn draw(kernel: impl Kernel, cards: Pile, rng: &mut Rng) -> Action {
    cards.select(kernel, rng.below(cards.len() as u64) as usize).into()
}

impl<K: Kernel> Game for Tuned<'_, K> {
    type Position = Position;

    #[inline(always)]
    fn num_players(&self) -> usize {
        self.game.num_players()
    }

    #[inline(always)]
    fn initial_position(&self) -> Position {
        self.game.start
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Turn {
        position.turn()
    }

    #[inline(always)]
    fn legal(&self, position: &Position) -> ActionSet {
        self.game.legal_steps(position)
    }

    #[inline(always)]
    fn apply(&self, position: &mut Position, action: Action) {
        self.game.step(position, action);
    }

    fn winners(&self, position: &Position) -> Seats {
        self.game.winners(position)
    }

    fn score(&self, position: &Position, seat: usize) -> i32 {
        self.game.score(position, seat)
    }

    #[inline(always)]
    fn random_action(&self, position: &Position, word: u64) -> Action {
        let pick = |set: u64| self.kernel.select(set, choose(word, set.count_ones() as usize));
        match position.phase {
            Phase::Play => moves::PLAY + pick(self.game.plays(position)),
            Phase::Take => moves::TAKE + pick(self.game.takes()),
            Phase::Activate => {
                // Main's effects, the bonus's and `done` follow one another.
                let effects = Pile(position.offers);
                match choose(word, effects.len() + 1) {
                    rank if rank == effects.len() => moves::DONE,
                    rank => moves::MAIN + usize::from(effects.select(self.kernel, rank)),
                }
            }
            _ => {
                let legal = self.legal(position);
                let rank = choose(word, legal.len());
                legal.select(self.kernel, rank).expect("a mover has a legal action")
            }
        }
    }

    #[inline(always)]
    fn resolve_chance(
        &self,
        position: &mut Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Position, Action),
    ) {
        while position.turn() == Turn::Chance {
            let outcome = draw(self.kernel, self.game.outcomes(position), rng);
            seen(position, outcome);
            self.apply(position, outcome);
        }
    }
}
