//! A layer's inputs that are not 0.

use crate::base::bitset::bits;
use fearless_simd::{i16x8, prelude::*, u8x64};

/// Each listed input's row of weights, and its size. What lies past `count` means nothing.
#[derive(Default)]
pub(super) struct Sparse {
    rows: Vec<i16>,
    sizes: Vec<i16>,
    count: usize,
}

impl Sparse {
    /// The rows and the sizes, with room for this many and a vector more.
    #[inline(always)]
    fn room(&mut self, most: usize) -> (&mut [i16], &mut [i16]) {
        if self.rows.len() < most + 8 {
            (self.rows, self.sizes) = (vec![0; most + 8], vec![0; most + 8]);
        }
        (&mut self.rows[..most + 8], &mut self.sizes[..most + 8])
    }

    /// Lists how the bytes differ from those `before`. Each is listed again, so many rows `later`, if
    /// there is a change in how often `large`, a power of two, goes into it.
    #[inline(always)]
    pub(super) fn set_changes(
        &mut self,
        simd: impl Simd,
        before: &[[u8; 64]],
        bytes: &[[u8; 64]],
        (later, large): (usize, u8),
    ) {
        let ((rows, sizes), mut count) = (self.room(2 * later), 0);
        for (index, (old, new)) in before.iter().zip(bytes).enumerate() {
            let changes = u8x64::load_array(simd, *old) ^ u8x64::load_array(simd, *new);
            for (first, each) in [(0, 1), (later, large)] {
                for at in bits(changes.simd_ge(each).to_bitmask()).map(|at| at % 64) {
                    rows[count] = (first + 64 * index + at) as i16;
                    sizes[count] = i16::from(new[at] / each) - i16::from(old[at] / each);
                    count += 1;
                }
            }
        }
        (rows[count], sizes[count]) = (0, 0);
        self.count = count;
    }

    /// Lists a hidden layer's units. About half are 0, so a branch for each would often mispredict.
    #[inline(always)]
    pub(super) fn set_units(&mut self, simd: impl Simd, units: &[i16]) {
        let ((rows, sizes), mut count) = (self.room(units.len()), 0);
        let mut indexes = i16x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        for &eight in units.as_chunks().0 {
            let eight = i16x8::load_array(simd, eight);
            let is_listed = eight.simd_gt(0);
            indexes.compress(is_listed).store_slice(&mut rows[count..count + 8]);
            eight.compress(is_listed).store_slice(&mut sizes[count..count + 8]);
            count += is_listed.to_bitmask().count_ones() as usize;
            indexes += 8;
        }
        (rows[count], sizes[count]) = (0, 0);
        self.count = count;
    }

    /// The inputs two at a time. An odd one out is paired with one of size 0.
    #[inline(always)]
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&[i16; 2], &[i16; 2])> {
        let count = self.count.div_ceil(2);
        self.rows.as_chunks().0[..count].iter().zip(self.sizes.as_chunks().0)
    }
}
