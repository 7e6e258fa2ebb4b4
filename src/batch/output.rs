//! The arrays that describe a batch's rows.

use crate::describe::{Describe, spread};
use crate::{ActionSet, Turn};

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

    /// Describes one row, in which a game has just come to `end` if that is given.
    #[inline(always)]
    pub(super) fn write<G: Describe>(
        &mut self,
        game: &G,
        row: usize,
        position: &G::Position,
        legal: &ActionSet,
        seat: Option<usize>,
        end: Option<&G::Position>,
    ) {
        let (size, actions, players) =
            (game.layout().size, game.num_distinct_actions(), game.num_players());
        let turn = game.turn(position);
        let mover = if let Turn::Seat(mover) = turn { mover } else { 0 };
        let observation = &mut self.observation[row * size..][..size];
        observation.fill(0);
        game.observe(position, seat.unwrap_or(mover), observation);
        // A finished row allows everything, so that a masked softmax survives it.
        let words = if turn == Turn::Over { [u64::MAX; 4] } else { legal.0 };
        for (flags, word) in self.mask[row * actions..][..actions].chunks_mut(64).zip(words) {
            spread(word, flags);
        }
        self.player[row] = turn.number();
        let returns = end.map(|end| game.returns(end)).unwrap_or_default();
        for (reward, value) in self.rewards[row * players..][..players].iter_mut().zip(returns) {
            *reward = value as f32;
        }
        let over = end.is_some() || turn == Turn::Over;
        self.truncated[row] = game.is_truncated(end.unwrap_or(position));
        self.terminated[row] = over && !self.truncated[row];
    }
}
