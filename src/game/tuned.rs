//! What tuned loops ask of a game: its steps, with the CPU kernel as a parameter.

use crate::base::bitset::{Action, ActionSet, bits};
use crate::base::cpu::{Kernel, prefetch};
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

    /// Takes the action of each chosen row that is not over, and then its chance steps.
    ///
    /// Rows are sorted by what they need next, which costs less than the branches that would mispredict.
    #[inline(always)]
    fn step_many(&self, kernel: impl Kernel, moves: Moves<'_, Self::Position>) -> Finished {
        let Moves { positions, dice, legal, actions, chosen } = moves;
        let (legal, actions) = (&mut legal[..positions.len()], &actions[..positions.len()]);
        let mut kinds = [Self::KINDS; 64];
        for ((kind, position), &action) in kinds.iter_mut().zip(&*positions).zip(actions) {
            let is_over = self.turn(position) == Turn::Over;
            *kind = if is_over { Self::KINDS } else { self.kind(position, action.into()) };
        }
        let (mut waiting, mut now) = (0, 0);
        for kind in 0..Self::KINDS {
            let alike = kernel.matches(&kinds, kind) & chosen;
            for index in bits(alike) {
                // Writing observations has pushed the later rows out of the cache.
                prefetch(positions.as_ptr().wrapping_add(index + 64));
                self.apply_on(kernel, &mut positions[index], actions[index].into());
                waiting |= u64::from(self.turn(&positions[index]).number() < 0) << index;
            }
            // Rows that took the same kind of step are mostly in the same phase again.
            for index in bits(alike & !waiting) {
                legal[index] = self.legal(&positions[index]);
            }
        }
        for index in bits(waiting) {
            self.resolve_chance(kernel, &mut positions[index], &mut dice[index], |_, _| {});
            now |= u64::from(self.turn(&positions[index]) == Turn::Over) << index;
            legal[index] = self.legal(&positions[index]);
        }
        Finished { now, before: kernel.matches(&kinds, Self::KINDS) & chosen }
    }
}

/// Up to 64 rows that are to take a step together. None of them is at a chance step.
pub(crate) struct Moves<'a, P> {
    pub(crate) positions: &'a mut [P],
    pub(crate) dice: &'a mut [Rng],
    /// Each row's legal actions, which the step keeps up to date.
    pub(crate) legal: &'a mut [ActionSet],
    pub(crate) actions: &'a [u8],
    /// The rows that take part, as bits.
    pub(crate) chosen: u64,
}

/// The chosen rows whose games are over, as bits: those that a step ended, and those it found so.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Finished {
    pub(crate) now: u64,
    pub(crate) before: u64,
}

/// Plays so many random games to their ends with `step`, which must do what single steps do.
#[cfg(test)]
pub(crate) fn check_steps<G: Tuned>(
    game: &G,
    rows: usize,
    step: impl Fn(Moves<'_, G::Position>) -> Finished,
) {
    use crate::base::{bitset::low_bits, cpu::Portable};
    let (mut rng, mut start) = (Rng::new(rows as u64), game.initial_position());
    game.resolve_chance(Portable, &mut start, &mut rng, |_, _| {});
    let mut positions = vec![start; rows];
    let mut dice: Vec<_> = (0..rows).map(|_| Rng::new(rng.word())).collect();
    let legal_in = |rows: &[_]| rows.iter().map(|row| game.legal(row)).collect::<Vec<_>>();
    while positions.iter().any(|row| game.turn(row) != Turn::Over) {
        let chosen = (rng.word() | rng.word()) & low_bits(rows);
        let mut many = (positions.clone(), dice.clone(), legal_in(&positions));
        let (mut actions, mut expected) = (vec![0; rows], Finished::default());
        for row in bits(chosen) {
            let position = &mut positions[row];
            if game.turn(position) == Turn::Over {
                expected.before |= 1 << row;
                continue;
            }
            actions[row] = pick(&game.legal(position), rng.word()) as u8;
            game.apply(position, actions[row].into());
            game.resolve_chance(Portable, position, &mut dice[row], |_, _| {});
            expected.now |= u64::from(game.turn(position) == Turn::Over) << row;
        }
        let (actions, legal) = (&actions, &mut many.2);
        let moves = Moves { positions: &mut many.0, dice: &mut many.1, legal, actions, chosen };
        assert_eq!(step(moves), expected);
        assert!(many == (positions.clone(), dice.clone(), legal_in(&positions)));
    }
}
