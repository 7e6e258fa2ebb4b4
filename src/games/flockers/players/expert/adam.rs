//! Gradient descent on rows of weights, by the Adam method.
//!
//! Floats are only added, multiplied, divided and rooted, in a fixed order, so that every platform
//! comes to the same weights.

use super::network::{UNIT, Units, WIDTH};
use crate::base::cpu::simd_level;
use fearless_simd::{dispatch, f32x16, prelude::*};

pub(super) type Floats = [f32; WIDTH];

/// `N` rows that are being learned.
pub(super) struct Adam<const N: usize> {
    pub(super) weights: Vec<Floats>,
    /// The weights as the game is played with them.
    pub(super) rounded: Box<[Units; N]>,
    gradient: Vec<Floats>,
    /// Running means of the gradient and of its square.
    momentum: Vec<Floats>,
    energy: Vec<Floats>,
}

impl<const N: usize> Adam<N> {
    pub(super) fn new(weights: Vec<Floats>) -> Self {
        let (zeros, rounded) = (vec![[0.0; WIDTH]; N], Box::new([Units::default(); N]));
        Self { weights, rounded, gradient: zeros.clone(), momentum: zeros.clone(), energy: zeros }
    }

    /// Adds to a row's gradient.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, simd: S, row: usize, slope: &Floats) {
        for (total, slope) in self.gradient[row].chunks_exact_mut(16).zip(slope.chunks_exact(16)) {
            (f32x16::from_slice(simd, total) + f32x16::from_slice(simd, slope)).store_slice(total);
        }
    }

    /// Takes a step down the gradient, and rounds the weights.
    pub(super) fn update(&mut self, rate: f32) {
        dispatch!(simd_level(), _simd => for row in 0..N { self.update_row(row, rate) });
    }

    #[inline(always)]
    fn update_row(&mut self, row: usize, rate: f32) {
        // The largest weight, which keeps an output within 32 bits.
        const MOST: f32 = 2.0;
        // Adding this rounds a float to a whole number, which its low bits then hold.
        const ROUND: f32 = 12_582_912.0;
        let gradient = std::mem::replace(&mut self.gradient[row], [0.0; WIDTH]);
        let (mut momentum, mut energy) = (self.momentum[row], self.energy[row]);
        let mut weights = self.weights[row];
        for unit in 0..WIDTH {
            // The tiny terms keep the means of unused rows from becoming subnormal, and slow.
            momentum[unit] = 0.8 * momentum[unit] + 0.2 * gradient[unit] + 1e-20;
            energy[unit] = 0.995 * energy[unit] + 0.005 * gradient[unit] * gradient[unit] + 1e-9;
            weights[unit] -= rate * momentum[unit] / (energy[unit].sqrt() + 0.01);
            weights[unit] = weights[unit].clamp(-MOST, MOST);
        }
        self.rounded[row].0 = weights.map(|weight| (weight * UNIT as f32 + ROUND).to_bits() as i16);
        (self.weights[row], self.momentum[row], self.energy[row]) = (weights, momentum, energy);
    }
}
