//! One layer's arithmetic, in 16-bit integers.
//!
//! Sums of integers are exact in any order, and floats are only ever added in one order, so every
//! machine gets the same outputs.

use super::Layer;
use super::sparse::Sparse;
use crate::search::floats::ROUNDER;
use fearless_simd::{f32x16, i16x16, i16x32, i32x16, prelude::*};

/// A layer's units are worked on in blocks of this many, whose sums stay in registers.
pub(super) const BLOCK: usize = 64;
/// Units are scaled so that, as a vector, they are at most this long. So each fits in 16 bits.
const LENGTH: f32 = 32_000.0;
/// A unit stops here, so that its square is finite.
const HIGHEST_UNIT: f32 = 1e15;
/// An input byte multiplies the error of rounding its weights. So each has a second row, with what
/// was rounded off times this, which is added once for every so many in the byte.
pub(super) const FINER: u8 = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([i16; BLOCK]);

impl Block {
    const ZERO: Self = Self([0; BLOCK]);

    #[inline(always)]
    fn half<S: Simd>(&self, simd: S, half: usize) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0[32 * half..][..32])
    }
}

/// Two vectors' numbers side by side: from the first half of each eight, and from the second. Unlike
/// halving whole vectors, that moves nothing between the 128-bit parts of a register.
#[inline(always)]
fn zip<S: Simd>(first: i16x32<S>, second: i16x32<S>) -> [i16x32<S>; 2] {
    #[inline(always)]
    fn halves<S: Simd>(first: i16x16<S>, second: i16x16<S>) -> [i16x16<S>; 2] {
        let ((a, b), (c, d)) = (first.split(), second.split());
        [a.zip_low(c).combine(b.zip_low(d)), a.zip_high(c).combine(b.zip_high(d))]
    }
    let ((a, b), (c, d)) = (first.split(), second.split());
    let (low, high) = (halves(a, c), halves(b, d));
    [low[0].combine(high[0]), low[1].combine(high[1])]
}

/// A layer with whole numbers for weights. Its outputs are padded to whole blocks.
pub(super) struct Dense {
    pub(super) outputs: usize,
    /// The rows of weights that inputs name.
    rows: usize,
    /// In a hidden layer: for each block of outputs, one for each row. In the last layer: for each
    /// output, one for each block of inputs.
    weights: Vec<Block>,
    /// By output: what a weight of 1 stands for.
    steps: Vec<f32>,
    biases: Vec<f32>,
}

impl Dense {
    /// Takes for each output the finest step at which no input can make its sum overflow.
    pub(super) fn new(layer: &Layer, takes_bytes: bool, is_last: bool) -> Self {
        let (inputs, outputs) = (layer.inputs(), layer.bias.len());
        let rows = if takes_bytes { 2 * inputs } else { inputs };
        let blocks = match is_last {
            true => outputs * inputs.div_ceil(BLOCK),
            false => outputs.div_ceil(BLOCK) * rows,
        };
        let (mut weights, mut biases) = (vec![Block::ZERO; blocks], layer.bias.clone());
        biases.resize(outputs.next_multiple_of(BLOCK), 0.0);
        let mut steps = vec![0.0; biases.len()];
        for (output, own) in layer.weight.chunks(inputs).enumerate() {
            let sizes = || own.iter().map(|&weight| f64::from(weight).abs());
            let highest_sum = match takes_bytes {
                true => 255.0 * sizes().sum::<f64>(),
                false => f64::from(LENGTH) * sizes().map(|size| size * size).sum::<f64>().sqrt(),
            };
            let step = (sizes().fold(1e-20, f64::max) / 32_767.0).max(highest_sum / 2e9);
            steps[output] = step as f32;
            // This order is the one that `zip` undoes.
            let place = (output & 32) + output % 16 / 4 * 8 + output / 16 % 2 * 4 + output % 4;
            let first = output / BLOCK * rows;
            for (input, &weight) in own.iter().enumerate() {
                let exact = f64::from(weight) / step;
                let whole = exact.round();
                if is_last {
                    let block = output * inputs.div_ceil(BLOCK) + input / BLOCK;
                    weights[block].0[input % BLOCK] = whole as i16;
                    continue;
                }
                weights[first + input].0[place] = whole as i16;
                if takes_bytes {
                    let rest = (exact - whole) * f64::from(FINER);
                    weights[first + inputs + input].0[place] = rest.round() as i16;
                }
            }
        }
        Self { outputs, rows, weights, steps, biases }
    }

    /// How many blocks its outputs fill.
    pub(super) fn blocks(&self) -> usize {
        self.biases.len() / BLOCK
    }

    /// Adds inputs to a hidden layer's sums, and gives its units. An input of 1 stands for `step`.
    /// The sums start from those that are `kept`, if any are.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(
        &self,
        simd: S,
        inputs: &Sparse,
        step: f32,
        kept: &mut [[i32; BLOCK]],
        units: &mut [f32],
    ) {
        // AVX-512 has the registers for two blocks at a time.
        let paired = if S::i16s::LEN == 32 { self.blocks() / 2 * 2 } else { 0 };
        for first in (0..paired).step_by(2) {
            self.forward_blocks::<S, 2>(simd, first, inputs, step, kept, units);
        }
        for first in paired..self.blocks() {
            self.forward_blocks::<S, 1>(simd, first, inputs, step, kept, units);
        }
    }

    /// Likewise, for `N` blocks from the `first`.
    #[inline(always)]
    fn forward_blocks<S: Simd, const N: usize>(
        &self,
        simd: S,
        first: usize,
        inputs: &Sparse,
        step: f32,
        kept: &mut [[i32; BLOCK]],
        units: &mut [f32],
    ) {
        let (mut rows, mut sums) = ([&self.weights[..0]; N], [[i32x16::splat(simd, 0); 4]; N]);
        for block in 0..N {
            rows[block] = &self.weights[(first + block) * self.rows..][..self.rows];
            if let Some(kept) = kept.get(first + block) {
                for (sum, &part) in sums[block].iter_mut().zip(kept.as_chunks().0) {
                    *sum = i32x16::load_array(simd, part);
                }
            }
        }
        for (&[one, other], &[x, y]) in inputs.pairs() {
            let sizes = i32::from(x as u16) | (i32::from(y) << 16);
            let sizes: i16x32<S> = i32x16::splat(simd, sizes).bitcast();
            for (rows, sums) in rows.iter().zip(&mut sums) {
                let (one, other) = (&rows[one as u16 as usize], &rows[other as u16 as usize]);
                for half in 0..2 {
                    let [low, high] = zip(one.half(simd, half), other.half(simd, half));
                    sums[2 * half] += low.pairwise_dot_product(sizes);
                    sums[2 * half + 1] += high.pairwise_dot_product(sizes);
                }
            }
        }
        for (block, sums) in (first..).zip(sums) {
            let (steps, biases) = (
                &self.steps.as_chunks::<BLOCK>().0[block],
                &self.biases.as_chunks::<BLOCK>().0[block],
            );
            let (mut all, mut found) = ([0; BLOCK], [0.0; BLOCK]);
            for (sum, part) in sums.iter().zip(all.as_chunks_mut::<16>().0) {
                *part = sum.to_array();
            }
            if let Some(kept) = kept.get_mut(block) {
                *kept = all;
            }
            for at in 0..BLOCK {
                let unit = all[at] as f32 * steps[at] * step + biases[at];
                let unit = if unit > 0.0 { unit } else { 0.0 };
                found[at] = if unit < HIGHEST_UNIT { unit } else { HIGHEST_UNIT };
            }
            units.as_chunks_mut().0[block] = found;
        }
    }

    /// One output of the last layer. An input of 1 stands for `step`.
    #[inline(always)]
    pub(super) fn output<S: Simd>(
        &self,
        simd: S,
        output: usize,
        inputs: &[[i16; BLOCK]],
        step: f32,
    ) -> f32 {
        let mut sums = i32x16::splat(simd, 0);
        for (weights, &some) in
            self.weights[output * inputs.len()..][..inputs.len()].iter().zip(inputs)
        {
            for half in 0..2 {
                sums += weights.half(simd, half).pairwise_dot_product(Block(some).half(simd, half));
            }
        }
        sums.reduce_sum() as f32 * self.steps[output] * step + self.biases[output]
    }
}

/// Adds units to `rounded` as whole numbers, and gives what 1 then stands for.
#[inline(always)]
pub(super) fn round<S: Simd>(simd: S, units: &[f32], rounded: &mut Vec<[i16; BLOCK]>) -> f32 {
    #[inline(always)]
    fn whole<S: Simd>(simd: S, units: &[f32], scale: f32) -> i32x16<S> {
        let sums = f32x16::from_slice(simd, units) * scale + ROUNDER;
        sums.bitcast::<i32x16<S>>() - ROUNDER.to_bits() as i32
    }
    let mut squares = f32x16::splat(simd, 0.0);
    for &some in units.as_chunks().0 {
        let some = f32x16::load_array(simd, some);
        squares += some * some;
    }
    let (low, high) = squares.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    // The step is the least power of two that keeps the length, so that whole numbers stay exact.
    let least_square = ((a + c) + (b + d) + 1e-20) * const { 1.0 / (LENGTH * LENGTH) };
    let exponent = ((least_square.to_bits() >> 23) + 129) / 2;
    let scale = f32::from_bits((254 - exponent) << 23);
    for units in units.as_chunks::<BLOCK>().0 {
        let mut block = [0; BLOCK];
        for (out, units) in block.as_chunks_mut().0.iter_mut().zip(units.as_chunks::<32>().0) {
            let (low, high) = (whole(simd, &units[..16], scale), whole(simd, &units[16..], scale));
            *out = low.relaxed_narrow(high).to_array();
        }
        rounded.push(block);
    }
    f32::from_bits(exponent << 23)
}
