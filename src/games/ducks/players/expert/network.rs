//! The value network. It gives each colour a worth, and each `UNIT` of that doubles the odds
//! that the colour wins soon, against nobody's doing so.

use super::features::FEATURES;
use fearless_simd::prelude::*;

pub(super) const UNIT: i16 = 256;
/// The hidden units. The first half add to the worth, and the others take from it.
pub(super) const HIDDEN: usize = 8;

/// By hidden unit: a weight for each feature, and then a bias.
pub(super) type Network = [[i16; FEATURES + 1]; HIDDEN];

/// For the ring and for the pond, by how many seats after the mover a colour comes.
pub(super) type Weights = [[Network; 4]; 2];

/// For two, three and four players. `make train` writes the file.
pub(super) static TRAINED: [Weights; 3] = include!("weights.in");

/// Each seat's share of the win. What they leave is the chance that nobody wins soon.
pub(super) type Shares = [f32; 4];

/// The worth in each lane. Sums may wrap on the way, and come out right.
#[inline(always)]
pub(super) fn worth<S: Simd>(
    simd: S,
    network: &Network,
    features: &[S::i16s; FEATURES],
) -> S::i16s {
    let mut worth = S::i16s::splat(simd, 0);
    for (unit, weights) in network.iter().enumerate() {
        let mut sum = S::i16s::splat(simd, weights[FEATURES]);
        for (&feature, &weight) in features.iter().zip(weights) {
            sum += feature * weight;
        }
        if unit < HIDDEN / 2 { worth += sum.max(0) } else { worth -= sum.max(0) }
    }
    worth.clamp(-40 * UNIT, 40 * UNIT)
}

/// The odds for a worth. Powers of 2 are joined by lines, which is how a float's bits count.
#[inline(always)]
pub(super) fn odds(worth: i16) -> f32 {
    let per_step = (1 << (f32::MANTISSA_DIGITS - 1)) / i32::from(UNIT);
    f32::from_bits(1_f32.to_bits().wrapping_add_signed(i32::from(worth) * per_step))
}

/// The reverse of [`odds`].
#[inline(always)]
pub(super) fn log_odds(odds: f32) -> i32 {
    let per_step = (1 << (f32::MANTISSA_DIGITS - 1)) / i32::from(UNIT);
    (odds.to_bits() as i32 - 1_f32.to_bits() as i32) / per_step
}
