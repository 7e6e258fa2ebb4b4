//! The search's arithmetic and noise. It uses no function of the platform's, so it repeats exactly.

use crate::base::rng::Rng;
use libm::{logf, powf};

/// `e` to a power of at most 0, to five digits. Unlike libm's, it compiles to SIMD in a loop.
#[inline(always)]
pub(super) fn exp(power: f32) -> f32 {
    // Adding this rounds a float to a whole number, which is left in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let twos = power.max(-80.0) * std::f32::consts::LOG2_E;
    let rounded = twos + ROUNDER;
    let rest = (twos - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let series = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]
        .into_iter()
        .fold(1.0 / 120.0, |sum, term| sum * rest + term);
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// Turns logits into probabilities.
#[inline(always)]
pub(super) fn softmax(logits: &mut [f32]) {
    let highest = logits.iter().fold(f32::MIN, |a, &b| if b > a { b } else { a });
    logits.iter_mut().for_each(|logit| *logit = exp(*logit - highest));
    normalize(logits);
}

#[inline(always)]
pub(super) fn normalize(weights: &mut [f32]) {
    let scale = 1.0 / weights.iter().sum::<f32>();
    weights.iter_mut().for_each(|weight| *weight *= scale);
}

/// Evenly between 0 and 1, and never either.
pub(super) fn uniform(rng: &mut Rng) -> f32 {
    ((rng.word() >> 41) as f32 + 0.5) / (1 << 23) as f32
}

pub(super) fn gumbel(rng: &mut Rng) -> f32 {
    -logf(-logf(uniform(rng)))
}

/// A draw from the gamma distribution of a shape up to 1, by Jöhnk's method.
pub(super) fn gamma(shape: f32, rng: &mut Rng) -> f32 {
    loop {
        let (x, y) = (powf(uniform(rng), 1.0 / shape), powf(uniform(rng), 1.0 / (1.0 - shape)));
        if x + y <= 1.0 && x > 0.0 {
            return x / (x + y) * -logf(uniform(rng));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_to_the_true_one() {
        for power in (0..=800).map(|tenths| tenths as f32 / -10.0) {
            assert!((exp(power) / libm::expf(power) - 1.0).abs() < 2e-5, "{power}");
        }
    }

    #[test]
    fn noise_has_the_right_mean() {
        let mut rng = Rng::new(0);
        let mut mean = |draw: &dyn Fn(&mut Rng) -> f32| {
            (0..40_000).map(|_| draw(&mut rng)).sum::<f32>() / 40_000.0
        };
        assert!((mean(&gumbel) - 0.577).abs() < 0.02);
        for shape in [0.1, 0.4, 1.0] {
            assert!((mean(&|rng| gamma(shape, rng)) - shape).abs() < 0.02, "{shape}");
        }
    }
}
