//! What tuned loops ask of a game: its steps, with the CPU kernel as a parameter.

use crate::base::bitset::{Action, ActionSet};
use crate::base::cpu::Kernel;
use crate::base::rng::Rng;
use crate::game::rules::{Game, Turn, draw_outcome, pick};

/// Quicker ways to do what [`Game`] defines. Each must give exactly what its default would.
///
/// A loop picks the kernel once, with [`with_kernel`](crate::base::cpu::with_kernel), and these
/// methods inline into it. There is no second type for the tuned rules, so secrets, chance weights
/// and truncation always come from the game itself.
pub(crate) trait Tuned: Game {
    /// How many kinds of decision there are, up to 100.
    const KINDS: u8 = 1;

    /// A decision's kind. A batch takes those of one kind together, so that branches predict well.
    #[inline(always)]
    fn kind(&self, _position: &Self::Position, _action: Action) -> u8 {
        0
    }

    /// As [`Game::apply`].
    #[inline(always)]
    fn apply_on(&self, _kernel: impl Kernel, position: &mut Self::Position, action: Action) {
        self.apply(position, action);
    }

    /// The legal action that a random word picks.
    #[inline(always)]
    fn random_action(&self, _kernel: impl Kernel, position: &Self::Position, word: u64) -> Action {
        pick(&self.legal(position), word)
    }

    /// The legal actions that end the game, and perhaps some other legal ones.
    #[inline(always)]
    fn may_end(&self, position: &Self::Position) -> ActionSet {
        self.legal(position)
    }

    /// Takes chance steps until there is none, showing `seen` each one before it is taken.
    #[inline(always)]
    fn resolve_chance(
        &self,
        kernel: impl Kernel,
        position: &mut Self::Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Self::Position, Action),
    ) {
        while self.turn(position) == Turn::Chance {
            let outcome = draw_outcome(self, position, rng);
            seen(position, outcome);
            self.apply_on(kernel, position, outcome);
        }
    }
}
