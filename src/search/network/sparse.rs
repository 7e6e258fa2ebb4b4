//! A layer's inputs that are not 0.

use fearless_simd::{i16x8, i16x32, prelude::*, u8x64};

/// Each listed input's row of weights, and its size. What lies past `count` means nothing.
#[derive(Default)]
pub(super) struct Sparse {
    rows: Vec<i16>,
    sizes: Vec<i16>,
    count: usize,
}

impl Sparse {
    /// Empties the list, and makes room for this many inputs and a block more.
    #[inline(always)]
    fn clear(&mut self, most: usize) {
        if self.rows.len() < most + 64 {
            (self.rows, self.sizes) = (vec![0; most + 64], vec![0; most + 64]);
        }
        self.count = 0;
    }

    /// Lists the inputs that are not 0, of some whose rows begin at `first`. A branch for each would
    /// often mispredict. Only AVX-512 packs more than eight at a time quickly.
    #[inline(always)]
    fn extend<S: Simd>(&mut self, simd: S, first: usize, inputs: &[i16; 64]) {
        match S::i16s::LEN {
            32 => self.extend_by::<S, i16x32<S>>(simd, first, inputs),
            _ => self.extend_by::<S, i16x8<S>>(simd, first, inputs),
        }
    }

    #[inline(always)]
    fn extend_by<S: Simd, V: SimdInt<S, Element = i16>>(
        &mut self,
        simd: S,
        first: usize,
        inputs: &[i16; 64],
    ) {
        let (rows, sizes) =
            (&mut self.rows[self.count..][..64], &mut self.sizes[self.count..][..64]);
        let (mut places, mut count) = (V::from_fn(simd, |lane| lane as i16) + first as i16, 0);
        for some in inputs.chunks_exact(V::LEN) {
            let some = V::from_slice(simd, some);
            let is_listed = some.simd_ne(0);
            places.compress(is_listed).store_slice(&mut rows[count..][..V::LEN]);
            some.compress(is_listed).store_slice(&mut sizes[count..][..V::LEN]);
            count += is_listed.to_bitmask().count_ones() as usize;
            places += V::LEN as i16;
        }
        self.count += count;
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
        self.clear(128 * bytes.len());
        for (index, (old, new)) in before.iter().zip(bytes).enumerate() {
            let changes = u8x64::load_array(simd, *old) ^ u8x64::load_array(simd, *new);
            if changes.simd_ne(0).any_true() {
                self.extend(simd, 64 * index, &differences(old, new, 1));
            }
            if changes.simd_ge(large).any_true() {
                self.extend(simd, later + 64 * index, &differences(old, new, large));
            }
        }
        (self.rows[self.count], self.sizes[self.count]) = (0, 0);
    }

    /// Lists a hidden layer's units.
    #[inline(always)]
    pub(super) fn set_units(&mut self, simd: impl Simd, units: &[[i16; 64]]) {
        self.clear(64 * units.len());
        for (index, units) in units.iter().enumerate() {
            self.extend(simd, 64 * index, units);
        }
        (self.rows[self.count], self.sizes[self.count]) = (0, 0);
    }

    /// The inputs two at a time. An odd one out is paired with one of size 0.
    #[inline(always)]
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&[i16; 2], &[i16; 2])> {
        let count = self.count.div_ceil(2);
        self.rows.as_chunks().0[..count].iter().zip(self.sizes.as_chunks().0)
    }
}

/// By how many times more `unit` goes into each new byte than into the old one.
#[inline(always)]
fn differences(old: &[u8; 64], new: &[u8; 64], unit: u8) -> [i16; 64] {
    let mut differences = [0; 64];
    for at in 0..64 {
        differences[at] = (u16::from(new[at]) / u16::from(unit)) as i16
            - (u16::from(old[at]) / u16::from(unit)) as i16;
    }
    differences
}
