//! The value network: a sum of rows, a rectifier and one output, all in integers.

use crate::games::flockers::show::features::rows::{ROWS, STAGE_ROWS};
use crate::games::flockers::{Flockers, Position};
use fearless_simd::{i16x32, prelude::*};

/// The hidden units.
pub(super) const WIDTH: usize = 32;
/// A weight of 1.
pub(super) const UNIT: i32 = 512;
/// A whole win. Values are a seat's expected share of it.
pub(super) const CERTAIN: i32 = 1 << 20;

/// A number for each hidden unit.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Units(pub(super) [i16; WIDTH]);

impl Units {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0)
    }
}

/// The output of a head's weights for a sum of rows: a logarithm to base 2 of odds, in `UNIT`
/// squared.
#[inline(always)]
pub(super) fn log_odds<S: Simd>(simd: S, sum: i16x32<S>, head: i16x32<S>) -> i32 {
    sum.max(i16x32::splat(simd, 0)).pairwise_dot_product(head).reduce_sum()
}

/// A row for each feature, and then the heads, which are output weights.
pub(super) type Network = [Units; SIZE];
pub(super) const SIZE: usize = ROWS + 2 * ZONES * STAGES;

/// The stages of a turn, and the zones of the race, of which the last round is the first.
const STAGES: usize = STAGE_ROWS / 2;
const ZONES: usize = 5;

/// How far the leading token is from the finish.
#[inline(always)]
pub(super) fn cards_left(game: &Flockers, position: &Position) -> usize {
    game.options.track.saturating_sub(position.tokens.into_iter().fold(0, u8::max).into())
}

/// The head for a position whose features end in the row `stage`. A lead is worth less among seats
/// that search the finish, so they have heads of their own.
#[inline(always)]
pub(super) fn head(game: &Flockers, position: &Position, stage: usize, sees_finish: bool) -> usize {
    let zone = match cards_left(game, position) {
        _ if position.triggered_by.is_some() => 0,
        0..2 => 1,
        2..4 => 2,
        4..7 => 3,
        _ => 4,
    };
    ROWS + (usize::from(sees_finish) * ZONES + zone) * STAGES + stage / 2
}

/// The share of a win at these odds, never quite none or all. Powers of 2 are joined by lines.
#[inline(always)]
pub(super) fn share(log_odds: i32) -> i32 {
    const ONE: i32 = UNIT * UNIT;
    const MOST: i32 = 14;
    let power = log_odds.clamp(-MOST * ONE, MOST * ONE) + MOST * ONE;
    let odds = (((ONE + power % ONE) >> 4) as u64) << (power / ONE);
    (odds * CERTAIN as u64 / (odds + ((ONE as u64 >> 4) << MOST))) as i32
}
