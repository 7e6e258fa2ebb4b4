//! A network's arithmetic, in 16-bit integers.
//!
//! Most inputs are 0, as are most units after a ReLU, so a layer adds up only the weights of the
//! others. Positions in a search are much alike, so the first layer starts from its last sums, if
//! that is less work. The last layer gives only the logits of legal actions. Sums of integers are exact in any
//! order, and floats are only ever added in one order, so every machine gets the same outputs.

use super::Layer;
use super::sparse::Sparse;
use crate::base::bitset::ActionSet;
use crate::base::cpu::simd_level;
use crate::search::floats::{ROUNDER, tanh};
use fearless_simd::{Level, dispatch, f32x16, i16x16, i16x32, i32x16, prelude::*, u8x64};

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
struct Dense {
    outputs: usize,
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
        Self { outputs, weights, steps, biases }
    }

    /// Adds inputs to a hidden layer's sums, and gives its units. An input of 1 stands for `step`.
    /// The sums start from those that are `kept`, if any are.
    #[inline(always)]
    fn forward<S: Simd>(
        &self,
        simd: S,
        inputs: &Sparse,
        step: f32,
        kept: &mut [[i32; BLOCK]],
        units: &mut Vec<f32>,
    ) {
        units.resize(self.biases.len(), 0.0);
        let rows = self.weights.chunks_exact(self.weights.len() / (units.len() / BLOCK));
        let outputs =
            self.steps.as_chunks::<BLOCK>().0.iter().zip(self.biases.as_chunks::<BLOCK>().0);
        let (mut kept, units) = (kept.iter_mut(), units.as_chunks_mut::<BLOCK>().0);
        for ((rows, (steps, biases)), units) in rows.zip(outputs).zip(units) {
            let (mut sums, kept) = ([i32x16::splat(simd, 0); 4], kept.next());
            if let Some(kept) = &kept {
                for (sum, &part) in sums.iter_mut().zip(kept.as_chunks().0) {
                    *sum = i32x16::load_array(simd, part);
                }
            }
            for (&[first, second], &[x, y]) in inputs.pairs() {
                let sizes = i32::from(x as u16) | (i32::from(y) << 16);
                let sizes: i16x32<S> = i32x16::splat(simd, sizes).bitcast();
                let (first, second) = (&rows[first as u16 as usize], &rows[second as u16 as usize]);
                for half in 0..2 {
                    let [low, high] = zip(first.half(simd, half), second.half(simd, half));
                    sums[2 * half] += low.pairwise_dot_product(sizes);
                    sums[2 * half + 1] += high.pairwise_dot_product(sizes);
                }
            }
            let mut all = [0; BLOCK];
            for (sum, part) in sums.iter().zip(all.as_chunks_mut::<16>().0) {
                *part = sum.to_array();
            }
            if let Some(kept) = kept {
                *kept = all;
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
    fn output<S: Simd>(&self, simd: S, output: usize, inputs: &[[i16; BLOCK]], step: f32) -> f32 {
        let mut sum = S::i32s::splat(simd, 0);
        for (weights, inputs) in
            self.weights[output * inputs.len()..][..inputs.len()].iter().zip(inputs)
        {
            for first in (0..BLOCK).step_by(S::i16s::LEN) {
                let span = first..first + S::i16s::LEN;
                let weights = S::i16s::from_slice(simd, &weights.0[span.clone()]);
                sum += weights.pairwise_dot_product(S::i16s::from_slice(simd, &inputs[span]));
            }
        }
        sum.reduce_sum() as f32 * self.steps[output] * step + self.biases[output]
    }
}

/// Turns units into whole numbers, and gives what 1 then stands for.
#[inline(always)]
fn round<S: Simd>(simd: S, units: &[f32], rounded: &mut Vec<i16>) -> f32 {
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
    rounded.resize(units.len(), 0);
    for (out, units) in rounded.as_chunks_mut::<32>().0.iter_mut().zip(units.as_chunks::<32>().0) {
        let (low, high) = (whole(simd, &units[..16], scale), whole(simd, &units[16..], scale));
        *out = low.relaxed_narrow(high).to_array();
    }
    f32::from_bits(exponent << 23)
}

/// A network, ready to run.
pub(super) struct Rounded {
    hidden: Vec<Dense>,
    last: Dense,
    level: Level,
}

/// A network's working memory, which must stay with one network.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The observation, and the one before it. Both are filled out with 0s.
    seen: [Vec<[u8; 64]>; 2],
    /// The first layer's sums for the last observation.
    sums: Vec<[i32; BLOCK]>,
    list: Sparse,
    units: Vec<f32>,
    rounded: Vec<i16>,
    /// For each observation that is remembered: the last layer's inputs, and what 1 stands for.
    inputs: Vec<i16>,
    steps: Vec<f32>,
}

impl Workspace {
    /// Forgets the observations whose logits could still be asked for.
    pub(crate) fn forget(&mut self) {
        self.inputs.clear();
        self.steps.clear();
    }
}

/// Whether two observations differ in fewer bytes than the first has that are not 0.
#[inline(always)]
fn is_near(simd: impl Simd, new: &[[u8; 64]], old: &[[u8; 64]]) -> bool {
    let (mut changes, mut filled) = (0, 0);
    for (&new, &old) in new.iter().zip(old) {
        let new = u8x64::load_array(simd, new);
        changes += new.simd_ne(u8x64::load_array(simd, old)).to_bitmask().count_ones();
        filled += new.simd_ne(0).to_bitmask().count_ones();
    }
    changes < filled
}

impl Rounded {
    pub(super) fn new(layers: &[Layer]) -> Self {
        let (last, hidden) = layers.split_last().expect("a network has a layer");
        let hidden = hidden.iter().enumerate().map(|(at, layer)| Dense::new(layer, at == 0, false));
        Self { hidden: hidden.collect(), last: Dense::new(last, false, true), level: simd_level() }
    }

    /// The bytes that a workspace keeps of each observation.
    pub(super) fn bytes_remembered(&self) -> usize {
        size_of::<Block>() * self.last.weights.len() / self.last.outputs + size_of::<f32>()
    }

    pub(super) fn logits(
        &self,
        workspace: &Workspace,
        number: usize,
        legal: &ActionSet,
        logits: &mut [f32],
    ) {
        let (step, width) =
            (workspace.steps[number], workspace.inputs.len() / workspace.steps.len());
        let inputs = workspace.inputs[number * width..][..width].as_chunks().0;
        dispatch!(self.level, simd => for action in legal.iter() {
            logits[action] = self.last.output(simd, action, inputs, step);
        });
    }

    pub(super) fn values(&self, workspace: &mut Workspace, observation: &[u8], values: &mut [f32]) {
        let Workspace { seen: [new, old], sums, list, units, rounded, inputs, steps } = workspace;
        std::mem::swap(new, old);
        new.resize(observation.len().div_ceil(64), [0; 64]);
        new.as_flattened_mut()[..observation.len()].copy_from_slice(observation);
        dispatch!(self.level, simd => {
            if self.hidden.is_empty() {
                *units = new.as_flattened().iter().map(|&byte| byte.into()).collect();
            }
            for (at, layer) in self.hidden.iter().enumerate() {
                let (step, kept) = if at == 0 {
                    if !is_near(simd, new, old) {
                        old.clear();
                        old.resize(new.len(), [0; 64]);
                        sums.clear();
                        sums.resize(layer.biases.len() / BLOCK, [0; BLOCK]);
                    }
                    list.set_changes(simd, old, new, (observation.len(), FINER));
                    (1.0, &mut sums[..])
                } else {
                    let step = round(simd, units, rounded);
                    list.set_units(simd, rounded);
                    (step, &mut [][..])
                };
                layer.forward(simd, list, step, kept, units);
            }
            let (step, first) = (round(simd, units, rounded), self.last.outputs - values.len());
            for (output, value) in (first..).zip(values) {
                *value = tanh(self.last.output(simd, output, rounded.as_chunks().0, step));
            }
            inputs.extend_from_slice(rounded);
            steps.push(step);
        });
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
        let workspace = &mut Workspace::default();
        network.values(workspace, observation, &mut []);
        network.logits(workspace, 0, &(0..logits.len()).collect(), &mut logits);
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
    fn outputs_do_not_depend_on_the_observations_before() {
        let mut rng = Rng::new(1);
        let mut numbers = |count| (0..count).map(|_| rng.below(201) as f32 / 1e3 - 0.1).collect();
        let layers = [(150, 70), (70, 5)].map(|(inputs, outputs)| Layer {
            weight: numbers(inputs * outputs),
            bias: numbers(outputs),
        });
        let (network, workspace) = (Rounded::new(&layers), &mut Workspace::default());
        let (mut observation, mut logits) = ([0; 150], [0.0; 5]);
        for number in 0..300 {
            for _ in 0..[0, 1, 5, 400][number % 4] {
                observation[rng.below(150) as usize] = (rng.word() as u8) >> rng.below(8);
            }
            network.values(workspace, &observation, &mut []);
            network.logits(workspace, number, &(0..5).collect(), &mut logits);
            assert_eq!(logits[..], outputs(&layers, &observation, simd_level()));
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
