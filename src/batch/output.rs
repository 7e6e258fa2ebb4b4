//! The arrays that describe a batch's rows.

use super::rows::Row;
use crate::describe::{Describe, Flag};
use crate::{ActionSet, Game, MAX_PLAYERS, Turn};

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

    pub(super) fn clear(&mut self) {
        self.observation.fill(0);
        self.rewards.fill(0.0);
        self.terminated.fill(false);
        self.truncated.fill(false);
    }

    #[inline(always)]
    fn flag(&mut self, row: usize, truncated: bool) {
        (self.terminated[row], self.truncated[row]) = (!truncated, truncated);
    }

    /// Records that a row's game has just ended.
    #[inline(always)]
    pub(super) fn pay(&mut self, game: &impl Game, row: usize, ending: &Ending) {
        let players = game.num_players();
        self.rewards[row * players..][..players].copy_from_slice(&ending.rewards[..players]);
        self.flag(row, ending.truncated);
    }

    /// Describes the rows as they are now, to `seat` or to each one's mover.
    pub(super) fn describe<G: Describe>(
        &mut self,
        game: &G,
        rows: &[Row<G::Position>],
        legal: &[ActionSet],
        seat: Option<usize>,
    ) {
        let (size, actions) = (game.layout().size, game.num_distinct_actions());
        for (row, (Row { position, .. }, legal)) in rows.iter().zip(legal).enumerate() {
            let turn = game.turn(position);
            let mover = if let Turn::Seat(mover) = turn { mover } else { 0 };
            game.observe(
                position,
                seat.unwrap_or(mover),
                &mut self.observation[row * size..][..size],
            );
            self.player[row] = turn.number();
            let mask = &mut self.mask[row * actions..];
            if turn == Turn::Over {
                // A finished row allows everything, so that a masked softmax survives it.
                mask[..actions].fill(true);
                self.flag(row, game.is_truncated(position));
            } else {
                write_mask(legal, actions, mask);
            }
        }
    }
}

/// Writes eight flags at a time where it can, running over into rows that are yet to be written.
#[inline(always)]
fn write_mask(legal: &ActionSet, actions: usize, mask: &mut [bool]) {
    match mask.as_chunks_mut().0.get_mut(..actions.div_ceil(8)) {
        Some(eights) => {
            let bytes = legal.0.map(u64::to_le_bytes);
            for (eight, &byte) in eights.iter_mut().zip(bytes.as_flattened()) {
                *eight = bool::SPREAD[usize::from(byte)];
            }
        }
        None => (0..actions).for_each(|action| mask[action] = legal.contains(action)),
    }
}

/// How a game came out.
pub(super) struct Ending {
    rewards: [f32; MAX_PLAYERS],
    truncated: bool,
}

impl Ending {
    pub(super) fn new<G: Game>(game: &G, end: &G::Position) -> Self {
        Self {
            rewards: game.returns(end).map(|value| value as f32),
            truncated: game.is_truncated(end),
        }
    }
}
