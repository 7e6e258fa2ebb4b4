//! A network's arithmetic, in 16-bit integers.
//!
//! Most inputs are 0, as are most units after a ReLU, so a layer adds up only the weights of the
//! others. The last layer gives only the logits of legal actions. Sums of integers are exact in any
//! order, and floats are only ever added in one order, so every machine gets the same outputs.

use super::Layer;
use crate::base::bitset::{ActionSet, bits};
use crate::base::cpu::simd_level;
use fearless_simd::{Level, dispatch, i16x32, i32x16, prelude::*, u8x64};
use std::cell::RefCell;

/// A layer's units are worked on in blocks of this many, whose sums stay in registers.
const BLOCK: usize = 64;
/// Units are scaled so that, as a vector, they are at most this long. So each fits in 16 bits.
const LENGTH: f32 = 32_000.0;
/// A unit stops here, so that its square is finite.
const HIGHEST_UNIT: f32 = 1e15;
/// An input byte multiplies the error of rounding its weights. So each has a second row, with what
/// was rounded off times this, which is added once for every so many in the byte.
const FINER: u8 = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([i16; BLOCK]);

impl Block {
    const ZERO: Self = Self([0; BLOCK]);

    #[inline(always)]
    fn halves<S: Simd>(&self, simd: S) -> [i16x32<S>; 2] {
        [i16x32::from_slice(simd, &self.0[..32]), i16x32::from_slice(simd, &self.0[32..])]
    }
}

/// A layer with whole numbers for weights. Its outputs are padded to whole blocks.
struct Dense {
    /// In a hidden layer: for each block of outputs, one for each input. In the last layer: for each
    /// output, one for each block of inputs.
    weights: Vec<Block>,
    /// By output: what a weight of 1 stands for.
    steps: Vec<f32>,
    biases: Vec<f32>,
}

impl Dense {
    /// Takes for each output the finest step at which no input can make its sum overflow.
    fn new(layer: &Layer, takes_bytes: bool, is_last: bool) -> Self {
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
            // Neighbours in a block go to the sums of two vectors of 16 outputs.
            let (first, place) =
                (output / BLOCK * rows, (output & 32) + 2 * (output % 16) + output / 16 % 2);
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
        Self { weights, steps, biases }
    }

    /// A hidden layer's units, from its inputs that are not 0, of which 1 stands for `step`.
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, inputs: &[Input], step: f32, units: &mut Vec<f32>) {
        units.resize(self.biases.len(), 0.0);
        let rows = self.weights.chunks_exact(self.weights.len() / (units.len() / BLOCK));
        let outputs =
            self.steps.as_chunks::<BLOCK>().0.iter().zip(self.biases.as_chunks::<BLOCK>().0);
        for ((rows, (steps, biases)), units) in
            rows.zip(outputs).zip(units.as_chunks_mut::<BLOCK>().0)
        {
            let mut sums = [i32x16::splat(simd, 0); 4];
            for &Input { row, size } in inputs {
                // As a pair of 16-bit numbers with 0 for one, an input picks every other weight.
                let even = i32x16::splat(simd, size);
                let (even, odd): (i16x32<S>, i16x32<S>) = (even.bitcast(), (even << 16).bitcast());
                let [low, high] = rows[row as usize].halves(simd);
                sums[0] += low.pairwise_dot_product(even);
                sums[1] += low.pairwise_dot_product(odd);
                sums[2] += high.pairwise_dot_product(even);
                sums[3] += high.pairwise_dot_product(odd);
            }
            let mut all = [0; BLOCK];
            for (sum, part) in sums.iter().zip(all.as_chunks_mut::<16>().0) {
                *part = sum.to_array();
            }
            for at in 0..BLOCK {
                let unit = all[at] as f32 * steps[at] * step + biases[at];
                let unit = if unit > 0.0 { unit } else { 0.0 };
                units[at] = if unit < HIGHEST_UNIT { unit } else { HIGHEST_UNIT };
            }
        }
    }

    /// One output of the last layer.
    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, output: usize, inputs: &[Block], step: f32) -> f32 {
        let mut sum = i32x16::splat(simd, 0);
        for (weights, inputs) in self.weights[output * inputs.len()..].iter().zip(inputs) {
            let ([a, b], [x, y]) = (weights.halves(simd), inputs.halves(simd));
            sum += a.pairwise_dot_product(x) + b.pairwise_dot_product(y);
        }
        sum.reduce_sum() as f32 * self.steps[output] * step + self.biases[output]
    }
}

/// Turns units into whole numbers, and gives what 1 then stands for.
#[inline(always)]
fn round(units: &[f32], rounded: &mut Vec<Block>) -> f32 {
    // Adding this rounds a float to a whole number, which is left in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let mut squares = [0.0; 16];
    for some in units.as_chunks::<16>().0 {
        (0..16).for_each(|lane| squares[lane] += some[lane] * some[lane]);
    }
    let [a, b, c, d] = [0, 1, 2, 3]
        .map(|lane| (squares[lane] + squares[lane + 8]) + (squares[lane + 4] + squares[lane + 12]));
    // The scale is a power of two, so that whole numbers stay exact.
    let scale = LENGTH / ((a + c) + (b + d) + 1e-20).sqrt();
    let scale = f32::from_bits(scale.to_bits() & f32::INFINITY.to_bits());
    rounded.resize(units.len() / BLOCK, Block::ZERO);
    for (block, units) in rounded.iter_mut().zip(units.as_chunks::<BLOCK>().0) {
        (0..BLOCK).for_each(|at| block.0[at] = (units[at] * scale + ROUNDER).to_bits() as i16);
    }
    1.0 / scale
}

/// An input that is not 0.
#[derive(Clone, Copy, Default)]
struct Input {
    row: u32,
    size: i32,
}

/// Lists an observation's bytes that are not 0.
#[inline(always)]
fn list_bytes<'a>(simd: impl Simd, observation: &[u8], list: &'a mut Vec<Input>) -> &'a [Input] {
    list.resize(list.len().max(2 * observation.len()), Input::default());
    let (whole, rest) = observation.as_chunks::<64>();
    let (list, mut last, mut count) = (&mut list[..], [0; 64], 0);
    last[..rest.len()].copy_from_slice(rest);
    for index in 0..=whole.len() {
        let some = whole.get(index).unwrap_or(&last);
        let bytes = u8x64::from_slice(simd, some);
        for (first, each) in [(0, 1), (observation.len(), FINER)] {
            for at in bits(bytes.simd_ge(each).to_bitmask()) {
                let row = (first + 64 * index + at) as u32;
                list[count] = Input { row, size: (some[at % 64] / each).into() };
                count += 1;
            }
        }
    }
    &list[..count]
}

/// Lists the units that are not 0.
#[inline(always)]
fn list_units<'a>(simd: impl Simd, units: &[Block], list: &'a mut Vec<Input>) -> &'a [Input] {
    list.resize(list.len().max(BLOCK * units.len()), Input::default());
    let (list, mut count) = (&mut list[..], 0);
    for (index, block) in units.iter().enumerate() {
        let [low, high] = block.halves(simd);
        for at in bits(low.simd_gt(0).to_bitmask() | (high.simd_gt(0).to_bitmask() << 32)) {
            list[count] = Input { row: (BLOCK * index + at) as u32, size: block.0[at % 64].into() };
            count += 1;
        }
    }
    &list[..count]
}

/// A network, ready to run.
pub(super) struct Rounded {
    hidden: Vec<Dense>,
    last: Dense,
    level: Level,
}

#[derive(Default)]
struct Scratch {
    list: Vec<Input>,
    units: Vec<f32>,
    rounded: Vec<Block>,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

impl Rounded {
    pub(super) fn new(layers: &[Layer]) -> Self {
        let (last, hidden) = layers.split_last().expect("a network has a layer");
        let hidden = hidden.iter().enumerate().map(|(at, layer)| Dense::new(layer, at == 0, false));
        Self { hidden: hidden.collect(), last: Dense::new(last, false, true), level: simd_level() }
    }

    pub(super) fn run(
        &self,
        observation: &[u8],
        legal: &ActionSet,
        logits: &mut [f32],
        values: &mut [f32],
    ) {
        // A thread that is ending may have lost its buffers, and then gets new ones.
        let mut scratch = SCRATCH.try_with(RefCell::take).unwrap_or_default();
        let Scratch { list, units, rounded } = &mut scratch;
        dispatch!(self.level, simd => {
            if self.hidden.is_empty() {
                *units = observation.iter().map(|&byte| byte.into()).collect();
                units.resize(observation.len().next_multiple_of(BLOCK), 0.0);
            }
            for (at, layer) in self.hidden.iter().enumerate() {
                let (step, inputs) = match at {
                    0 => (1.0, list_bytes(simd, observation, list)),
                    _ => (round(units, rounded), list_units(simd, rounded, list)),
                };
                layer.forward(simd, inputs, step, units);
            }
            let step = round(units, rounded);
            for action in legal.iter() {
                logits[action] = self.last.output(simd, action, rounded, step);
            }
            for (seat, value) in values.iter_mut().enumerate() {
                *value = self.last.output(simd, logits.len() + seat, rounded, step);
            }
        });
        // This is tanh, and quicker than libm's own.
        values.iter_mut().for_each(|value| *value = 1.0 - 2.0 / (libm::expf(2.0 * *value) + 1.0));
        let _ = SCRATCH.try_with(|kept| kept.replace(scratch));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::simd_levels;
    use crate::base::rng::Rng;

    /// The last layer's outputs, by the definition.
    fn plain(layers: &[Layer], observation: &[u8]) -> Vec<f64> {
        let inputs = observation.iter().map(|&byte| byte.into()).collect();
        layers.iter().fold(inputs, |inputs: Vec<f64>, layer| {
            let term = |(&weight, input): (&f32, &f64)| f64::from(weight) * input.max(0.0);
            let sum = |row: &[f32]| row.iter().zip(&inputs).map(term).sum::<f64>();
            let rows = layer.weight.chunks(inputs.len()).zip(&layer.bias);
            rows.map(|(row, &bias)| sum(row) + f64::from(bias)).collect()
        })
    }

    fn outputs(layers: &[Layer], observation: &[u8], level: Level) -> Vec<f32> {
        let mut logits = vec![0.0; layers[layers.len() - 1].bias.len()];
        let network = Rounded { level, ..Rounded::new(layers) };
        network.run(observation, &(0..logits.len()).collect(), &mut logits, &mut []);
        logits
    }

    #[test]
    fn all_lanes_give_the_same_outputs_close_to_the_true_ones() {
        let mut rng = Rng::new(0);
        for sizes in [&[70, 9][..], &[64, 64, 3], &[300, 130, 65, 200], &[5, 1, 7, 90, 4]] {
            let mut numbers =
                |count| (0..count).map(|_| rng.below(2001) as f32 / 4e3 - 0.25).collect();
            let layer = |n: &[usize]| Layer { weight: numbers(n[0] * n[1]), bias: numbers(n[1]) };
            let layers: Vec<_> = sizes.windows(2).map(layer).collect();
            let mut observation: Vec<_> = (0..sizes[0]).map(|_| rng.below(4) as u8 / 2).collect();
            observation[sizes[0] - 1] = 37;
            let found: Vec<_> =
                simd_levels().map(|level| outputs(&layers, &observation, level)).collect();
            assert!(found.iter().all(|own| *own == found[0]));
            for (&own, exact) in found[0].iter().zip(plain(&layers, &observation)) {
                assert!((f64::from(own) - exact).abs() < 0.005, "{own}, {exact} in {sizes:?}");
            }
        }
    }

    #[test]
    fn no_sum_overflows_where_all_is_at_its_highest() {
        let layer = |inputs, outputs| Layer {
            weight: vec![3.0; inputs * outputs],
            bias: vec![0.0; outputs],
        };
        for width in [1, 64, 1000] {
            let layers = [layer(4000, width), layer(width, width), layer(width, 1)];
            let own = outputs(&layers, &[255; 4000], simd_level())[0];
            assert!((f64::from(own) / plain(&layers, &[255; 4000])[0] - 1.0).abs() < 0.005);
        }
    }
}
