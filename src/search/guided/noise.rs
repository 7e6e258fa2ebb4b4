//! The noise with which a search explores.

use crate::base::rng::Rng;
use crate::search::floats::{exp, ln};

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
