//! The expert's setup: where to put which colour's duck on the ring.

use crate::base::bitset::bits;
use crate::base::rng::Rng;
use crate::games::ducks::rules::Position;
use crate::games::ducks::rules::bitboard::{self, RING};

const CELLS: usize = RING.len();

/// What a placement is worth: for each duck of its colour one, two, three or four cells away round
/// the ring; on a corner; and in any case.
pub(super) const FEATURES: usize = 6;

/// Those weights for a duck of the seat's own colour, and for one of a rival's.
pub(super) type Weights = [[i16; FEATURES]; 2];

/// By ring cell, what it is worth to `seat` to put this colour there, with a little noise.
#[inline(always)]
pub(super) fn values(
    position: &Position,
    colour: usize,
    weights: &Weights,
    noise: i16,
    rng: &mut Rng,
) -> [i16; 32] {
    let weights = &weights[usize::from(colour != usize::from(position.mover))];
    let mut values = [0; 32];
    for eight in values.as_chunks_mut::<8>().0.iter_mut().take(CELLS / 8) {
        *eight =
            rng.word().to_le_bytes().map(|byte| weights[5] + ((i16::from(byte / 4) * noise) >> 6));
    }
    for corner in (0..CELLS).step_by(4) {
        values[corner] += weights[4];
    }
    // What one duck adds round itself, laid out twice so that a slice turns it to any cell.
    let mut nearby = [0; CELLS + 32];
    for (distance, &weight) in (1..).zip(&weights[..4]) {
        for index in [distance, CELLS - distance, CELLS + distance, 2 * CELLS - distance] {
            nearby[index] = weight;
        }
    }
    for duck in bits(bitboard::in_ring_order(position.ducks[colour])) {
        values
            .iter_mut()
            .zip(&nearby[CELLS - duck..][..32])
            .for_each(|(value, gain)| *value += gain);
    }
    values
}
