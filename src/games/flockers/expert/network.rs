//! The value network: a sum of rows, a rectifier and one output, all in integers.

use super::features::ROWS;
use fearless_simd::{i16x32, prelude::*};

/// The hidden units.
pub(super) const WIDTH: usize = 32;
/// A weight of 1.
pub(super) const UNIT: i32 = 512;
/// The largest weight, which keeps the output within 32 bits.
pub(super) const LIMIT: i32 = 2 * UNIT;
/// A whole win. Values are a seat's expected share of it.
pub(super) const WIN: i32 = 1 << 20;

/// A number for each hidden unit.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Units(pub(super) [i16; WIDTH]);

impl Units {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0)
    }

    /// The output of these weights for a sum of rows: the logarithm to base 2 of the odds, in
    /// `UNIT` squared.
    #[inline(always)]
    pub(super) fn log_odds<S: Simd>(&self, simd: S, sum: i16x32<S>) -> i32 {
        let active = sum.max(i16x32::splat(simd, 0));
        active.pairwise_dot_product(self.load(simd)).reduce_sum()
    }
}

pub(super) type Network = [Units; ROWS];

/// What `make train-flockers` wrote: each row's weights in turn, as little-endian 16-bit numbers.
pub(super) static TRAINED: Network = {
    let bytes = include_bytes!("weights.bin");
    let (mut network, mut index) = ([Units([0; WIDTH]); ROWS], 0);
    // The trainer must build while the file is still that of other tables.
    assert!(cfg!(feature = "train") || bytes.len() == 2 * ROWS * WIDTH, "run make train-flockers");
    while index < ROWS * WIDTH && 2 * index < bytes.len() {
        let weight = i16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        network[index / WIDTH].0[index % WIDTH] = weight;
        index += 1;
    }
    network
};

/// The share of a win at these odds, never quite none or all. Powers of 2 are joined by lines.
#[inline(always)]
pub(super) fn share(log_odds: i32) -> i32 {
    const ONE: i32 = UNIT * UNIT;
    const MOST: i32 = 14;
    let power = log_odds.clamp(-MOST * ONE, MOST * ONE) + MOST * ONE;
    let odds = (((ONE + power % ONE) >> 4) as u64) << (power / ONE);
    (odds * WIN as u64 / (odds + ((ONE as u64 >> 4) << MOST))) as i32
}
