//! The search's arithmetic and noise. It uses no function of the platform's, so it repeats exactly.

use crate::base::rng::Rng;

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

/// The logarithm of a positive number, likewise.
#[inline(always)]
pub(super) fn ln(number: f32) -> f32 {
    // The number is a power of two times a rest between √½ and √2, whose series is short.
    let twos = (number.to_bits() as i32 - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let rest = f32::from_bits((number.to_bits() as i32 - (twos << 23)) as u32);
    let ratio = (rest - 1.0) / (rest + 1.0);
    let series = 2.0 + ratio * ratio * (2.0 / 3.0 + ratio * ratio * 0.4);
    twos as f32 * std::f32::consts::LN_2 + ratio * series
}

/// The highest of some numbers, none of which is NaN, found eight at a time.
#[inline(always)]
pub(super) fn highest(numbers: &[f32]) -> f32 {
    let higher = |a: f32, b: f32| if b > a { b } else { a };
    let Some(mut best) = numbers.last_chunk::<8>().copied() else {
        return numbers.iter().copied().fold(f32::NEG_INFINITY, higher);
    };
    for eight in numbers.as_chunks::<8>().0 {
        best = std::array::from_fn(|lane| higher(best[lane], eight[lane]));
    }
    let [a, b, c, d] = std::array::from_fn(|lane| higher(best[lane], best[lane + 4]));
    higher(higher(a, c), higher(b, d))
}

/// Turns logits into probabilities.
#[inline(always)]
pub(super) fn softmax(logits: &mut [f32]) {
    let highest = highest(logits);
    logits.iter_mut().for_each(|logit| *logit = exp(*logit - highest));
    normalize(logits);
}

#[inline(always)]
pub(super) fn normalize(weights: &mut [f32]) {
    let scale = 1.0 / weights.iter().sum::<f32>();
    weights.iter_mut().for_each(|weight| *weight *= scale);
}

/// Evenly between 0 and 1, and never either.
#[inline(always)]
pub(super) fn uniform(rng: &mut Rng) -> f32 {
    ((rng.word() >> 41) as f32 + 0.5) / (1 << 23) as f32
}

pub(super) fn add_gumbel(scores: &mut [f32], scale: f32, rng: &mut Rng) {
    for eight in scores.chunks_mut(8) {
        let noise = [(); 8].map(|()| uniform(rng)).map(|uniform| ln(-ln(uniform)));
        eight.iter_mut().zip(noise).for_each(|(score, noise)| *score -= scale * noise);
    }
}

/// A draw from the gamma distribution of a shape up to 1, by Jöhnk's method.
pub(super) fn gamma(shape: f32, rng: &mut Rng) -> f32 {
    loop {
        let [x, y, z, _] = [(); 4].map(|()| uniform(rng)).map(ln);
        let [x, y] = [x / shape, y / (1.0 - shape)].map(exp);
        if x + y <= 1.0 {
            return x / (x + y) * -z;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_ln_are_close_to_the_true_ones() {
        for power in (0..=800).map(|tenths| tenths as f32 / -10.0) {
            assert!((exp(power) / libm::expf(power) - 1.0).abs() < 2e-5, "{power}");
            assert!((ln(libm::expf(power + 3.0)) - power - 3.0).abs() < 2e-5, "{power}");
        }
    }

    #[test]
    fn noise_has_the_right_mean() {
        let mut rng = Rng::new(0);
        let mut mean = |draw: &dyn Fn(&mut Rng) -> f32| {
            (0..40_000).map(|_| draw(&mut rng)).sum::<f32>() / 40_000.0
        };
        let gumbel = |rng: &mut Rng| {
            let mut score = [0.0];
            add_gumbel(&mut score, 1.0, rng);
            score[0]
        };
        assert!((mean(&gumbel) - 0.577).abs() < 0.02);
        for shape in [0.1, 0.4, 1.0] {
            assert!((mean(&|rng| gamma(shape, rng)) - shape).abs() < 0.02, "{shape}");
        }
    }
}
