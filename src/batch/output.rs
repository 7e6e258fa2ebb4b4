//! The arrays that describe a batch's rows.

use crate::Game;
use crate::describe::Describe;

/// Row-major arrays, each with the same number of rows.
pub(crate) struct Output<'a> {
    pub(crate) observation: &'a mut [u8],
    pub(crate) mask: &'a mut [bool],
    pub(crate) player: &'a mut [i32],
    pub(crate) rewards: &'a mut [f32],
    pub(crate) terminated: &'a mut [bool],
    pub(crate) truncated: &'a mut [bool],
}

fn front<'a, T>(array: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    array.split_off_mut(..len).expect("the arrays have a row for each of the batch's")
}

impl Output<'_> {
    /// Takes the first rows off.
    pub(super) fn split_off(&mut self, game: &impl Describe, rows: usize) -> Self {
        Self {
            observation: front(&mut self.observation, rows * game.layout().size),
            mask: front(&mut self.mask, rows * game.num_distinct_actions()),
            player: front(&mut self.player, rows),
            rewards: front(&mut self.rewards, rows * game.num_players()),
            terminated: front(&mut self.terminated, rows),
            truncated: front(&mut self.truncated, rows),
        }
    }

    /// Clears all but the observations, masks and players, which are written whole.
    pub(super) fn clear(&mut self) {
        self.rewards.fill(0.0);
        self.terminated.fill(false);
        self.truncated.fill(false);
    }

    /// Records how a row's game ended.
    #[inline(always)]
    pub(super) fn flag(&mut self, row: usize, truncated: bool) {
        (self.terminated[row], self.truncated[row]) = (!truncated, truncated);
    }

    /// Records that, and the returns.
    #[inline(always)]
    pub(super) fn pay<G: Game>(&mut self, game: &G, row: usize, end: &G::Position) {
        let players = game.num_players();
        let rewards = self.rewards[row * players..][..players].iter_mut();
        rewards.zip(game.returns(end)).for_each(|(reward, value)| *reward = value as f32);
        self.flag(row, game.is_truncated(end));
    }
}
