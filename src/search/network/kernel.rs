//! Running a network, layer by layer.
//!
//! Most inputs are 0, as are most units after a ReLU, so a layer adds up only the weights of the
//! others. Positions in a search are much alike, so the first layer starts from its last sums, if
//! that is less work. The last layer gives only the logits of legal actions.

use super::Layer;
use super::dense::{BLOCK, Dense, FINER, round};
use super::sparse::Sparse;
use crate::base::bitset::{ActionSet, bits};
use crate::base::cpu::{prefetch, simd_level};
use crate::search::floats::tanh;
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

/// A network, ready to run.
pub(super) struct Rounded {
    inputs: usize,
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
    /// A layer's units for each observation, before they are rounded.
    units: Vec<f32>,
    /// For each observation that is remembered: the last layer's inputs, and what 1 stands for.
    rounded: Vec<[i16; BLOCK]>,
    steps: Vec<f32>,
}

impl Workspace {
    /// Forgets the observations whose logits could still be asked for.
    pub(crate) fn forget(&mut self) {
        self.rounded.clear();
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
        let (inputs, last) = (layers[0].inputs(), Dense::new(last, false, true));
        Self { inputs, hidden: hidden.collect(), last, level: simd_level() }
    }

    /// The blocks of the last layer's inputs.
    #[inline(always)]
    fn width(&self) -> usize {
        self.hidden.last().map_or(self.inputs.div_ceil(BLOCK), Dense::blocks)
    }

    /// The bytes that a workspace keeps of each observation.
    pub(super) fn bytes_remembered(&self) -> usize {
        self.width() * size_of::<[i16; BLOCK]>() + size_of::<f32>()
    }

    pub(super) fn logits(
        &self,
        workspace: &Workspace,
        number: usize,
        legal: &ActionSet,
        logits: &mut [f32],
    ) {
        let (step, inputs) =
            (workspace.steps[number], &workspace.rounded[number * self.width()..][..self.width()]);
        dispatch!(self.level, simd => for (word, logits) in logits.chunks_mut(64).enumerate() {
            for id in bits(legal.0[word]) {
                logits[id] = self.last.output(simd, 64 * word + id, inputs, step);
            }
        });
    }

    /// Each layer does all the observations in turn, while its weights are in the cache.
    pub(super) fn values(
        &self,
        workspace: &mut Workspace,
        observations: &[u8],
        values: &mut [f32],
    ) {
        let (blocks, number) = (workspace.rounded.len(), workspace.steps.len());
        let rows = observations.len() / self.inputs;
        // These count the blocks of units in the layer at hand, and in the widest.
        let mut width = self.hidden.first().map_or(self.width(), Dense::blocks);
        let widest = self.hidden.iter().map(Dense::blocks).fold(width, usize::max);
        workspace.steps.resize(number + rows, 0.0);
        workspace.units.resize(rows * widest * BLOCK, 0.0);
        dispatch!(self.level, simd => {
            for (row, observation) in observations.chunks_exact(self.inputs).enumerate() {
                self.first_layer(simd, workspace, observation, row * width * BLOCK);
            }
            let Workspace { list, units, rounded, steps, .. } = workspace;
            let (steps, mut layers) = (&mut steps[number..], self.hidden.iter().skip(1));
            loop {
                rounded.truncate(blocks);
                for (step, units) in steps.iter_mut().zip(units.chunks_exact(width * BLOCK)) {
                    *step = round(simd, units, rounded);
                }
                let Some(layer) = layers.next() else { break };
                let inputs = rounded[blocks..].chunks_exact(width).zip(&*steps);
                width = layer.blocks();
                for ((inputs, &step), units) in inputs.zip(units.chunks_exact_mut(width * BLOCK)) {
                    list.set_units(simd, inputs);
                    layer.forward(simd, list, step, &mut [], units);
                }
            }
            let seats = values.len() / rows;
            let inputs = rounded[blocks..].chunks_exact(width).zip(&*steps);
            for ((inputs, &step), values) in inputs.zip(values.chunks_exact_mut(seats.max(1))) {
                for (output, value) in (self.last.outputs - seats..).zip(values) {
                    *value = self.last.output(simd, output, inputs, step);
                }
            }
            for value in values {
                *value = tanh(*value);
            }
        });
    }

    /// Writes the first layer's units from the place `first` on, or the observation if that is the last.
    #[inline(always)]
    fn first_layer(
        &self,
        simd: impl Simd,
        workspace: &mut Workspace,
        observation: &[u8],
        first: usize,
    ) {
        let Workspace { seen: [new, old], sums, list, units, .. } = workspace;
        let units = &mut units[first..];
        std::mem::swap(new, old);
        new.resize(observation.len().div_ceil(64), [0; 64]);
        new.as_flattened_mut()[..observation.len()].copy_from_slice(observation);
        if let Some(layer) = self.hidden.first() {
            if !is_near(simd, new, old) {
                old.clear();
                old.resize(new.len(), [0; 64]);
                sums.clear();
                sums.resize(layer.blocks(), [0; BLOCK]);
            }
            list.set_changes(simd, old, new, (observation.len(), FINER));
            // In an array of observations, the next one follows.
            let next = observation.as_ptr_range().end.cast::<[u8; 64]>();
            (0..new.len()).for_each(|line| prefetch(next.wrapping_add(line)));
            layer.forward(simd, list, 1.0, sums, units);
        } else {
            units.iter_mut().zip(new.as_flattened()).for_each(|(unit, &byte)| *unit = byte.into());
        }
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
