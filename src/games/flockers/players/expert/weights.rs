//! The trained weights.

use super::network::{Network, SIZE, Units, WIDTH};
use super::policy::{self, Policy};

pub(super) static TRAINED: Network = stored(0);
pub(super) static POLICY: Policy = stored(SIZE);

/// Rows of what `make train-flockers` wrote, which is little-endian 16-bit numbers.
const fn stored<const N: usize>(first: usize) -> [Units; N] {
    const BYTES: &[u8] = include_bytes!("weights.bin");
    // The trainer must build while the file is still that of other tables.
    let is_current = BYTES.len() == 2 * WIDTH * (SIZE + policy::ROWS);
    assert!(is_current || cfg!(feature = "train"), "run make train-flockers");
    let (mut rows, mut index) = ([Units([0; WIDTH]); N], 0);
    while is_current && index < N * WIDTH {
        let at = 2 * (first * WIDTH + index);
        rows[index / WIDTH].0[index % WIDTH] = i16::from_le_bytes([BYTES[at], BYTES[at + 1]]);
        index += 1;
    }
    rows
}
