//! The arrays that describe a batch's rows.

use crate::base::error::{Error, Result};
use crate::game::rules::Game;
use crate::game::show::Show;

/// The row-major arrays that a [`Batch`](crate::Batch) writes into, each with a row for each game.
#[derive(Debug)]
pub struct Output<'a> {
    /// The observation of the seat to move.
    pub observation: &'a mut [u8],
    /// By action id, whether it is legal. A finished row allows every action.
    pub mask: &'a mut [bool],
    /// The seat to move, as [`Turn::number`](crate::Turn::number) gives it.
    pub player: &'a mut [i32],
    /// By seat, the returns of a game that ended in this step, and otherwise 0.
    pub rewards: &'a mut [f32],
    /// Whether the rules ended the game.
    pub terminated: &'a mut [bool],
    /// Whether `max_turns` ended the game.
    pub truncated: &'a mut [bool],
}

fn front<'a, T>(array: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    array.split_off_mut(..len).expect("the arrays have a row for each of the batch's")
}

/// Refuses a list that has not `width` entries for each of the rows.
pub(crate) fn check_len(name: &str, len: usize, rows: usize, width: usize) -> Result<()> {
    if len == rows * width {
        return Ok(());
    }
    let each = if width == 1 { "one entry".into() } else { format!("{width} entries") };
    Err(Error::option(format!("{name} must have {each} for each of the {rows} rows, not {len}")))
}

impl Output<'_> {
    pub(super) fn check(&self, game: &impl Show, rows: usize) -> Result<()> {
        check_len("observation", self.observation.len(), rows, game.layout().size)?;
        check_len("mask", self.mask.len(), rows, game.num_distinct_actions())?;
        check_len("player", self.player.len(), rows, 1)?;
        check_len("rewards", self.rewards.len(), rows, game.num_players())?;
        check_len("terminated", self.terminated.len(), rows, 1)?;
        check_len("truncated", self.truncated.len(), rows, 1)
    }

    /// Takes the first rows off.
    pub(super) fn split_off(&mut self, game: &impl Show, rows: usize) -> Self {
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
