//! Arithmetic for networks and their search. It uses no function of the platform's, so it repeats
//! exactly.

/// Adding this rounds a float to a whole number, which is left in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// `e` to a power of at most 0, to five digits. Unlike libm's, it compiles to SIMD in a loop.
#[inline(always)]
pub(super) fn exp(power: f32) -> f32 {
    let twos = power.max(-80.0) * std::f32::consts::LOG2_E;
    let rounded = twos + ROUNDER;
    let rest = (twos - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    // In this form the terms need not wait for one another.
    let (square, last) = (rest * rest, 1.0 / 24.0 + rest * (1.0 / 120.0));
    let series = (1.0 + rest) + square * (0.5 + rest * (1.0 / 6.0)) + square * square * last;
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

/// The hyperbolic tangent, likewise.
#[inline(always)]
pub(super) fn tanh(number: f32) -> f32 {
    let power = exp(-2.0 * number.abs());
    ((1.0 - power) / (1.0 + power)).copysign(number)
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

#[test]
fn exp_ln_and_tanh_are_close_to_the_true_ones() {
    for power in (0..=800).map(|tenths| tenths as f32 / -10.0) {
        assert!((exp(power) / libm::expf(power) - 1.0).abs() < 2e-5, "{power}");
        assert!((ln(libm::expf(power + 3.0)) - power - 3.0).abs() < 2e-5, "{power}");
        assert!((tanh(power + 3.0) - libm::tanhf(power + 3.0)).abs() < 2e-5, "{power}");
    }
}
