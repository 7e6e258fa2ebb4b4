//! The random generator in SIMD lanes. Each lane draws what an [`Rng`] with its state would.

use super::rng::{GAMMA, MULTIPLIERS, Rng};
use fearless_simd::prelude::*;

#[inline(always)]
fn mix<S: Simd>(mut z: S::u64s) -> S::u64s {
    z = (z ^ (z >> 30)) * MULTIPLIERS[0];
    z = (z ^ (z >> 27)) * MULTIPLIERS[1];
    z ^ (z >> 31)
}

/// As [`Rng::word`], for a vector's worth of states.
#[inline(always)]
pub(crate) fn words<S: Simd>(simd: S, states: &mut [u64]) -> S::u64s {
    let states = &mut states[..S::u64s::LEN];
    let next = S::u64s::from_slice(simd, states) + GAMMA;
    next.store_slice(states);
    mix::<S>(next)
}

/// Fills `states` with the children of one generator, from its child `first` on.
#[inline(always)]
pub(crate) fn siblings<S: Simd>(simd: S, parent: Rng, first: u64, states: &mut [u64]) {
    let mut next = (S::u64s::from_fn(simd, |lane| lane as u64 + 1) + first) * GAMMA + parent.0;
    for part in states.chunks_exact_mut(S::u64s::LEN) {
        mix::<S>(next).store_slice(part);
        next += GAMMA.wrapping_mul(S::u64s::LEN as u64);
    }
}

/// Fills `states` with each parent's child `index`.
#[inline(always)]
pub(crate) fn children<S: Simd>(simd: S, parents: &[u64], index: u64, states: &mut [u64]) {
    let parents = parents.chunks_exact(S::u64s::LEN);
    for (part, parents) in states.chunks_exact_mut(S::u64s::LEN).zip(parents) {
        let next = S::u64s::from_slice(simd, parents) + GAMMA.wrapping_mul(index + 1);
        mix::<S>(next).store_slice(part);
    }
}

/// The high half of each lane's next word, times its count: the whole part, and the fraction.
#[inline(always)]
fn scaled<S: Simd>(simd: S, states: &mut [u64], counts: S::u32s) -> [S::u32s; 2] {
    let counts = counts.widen();
    let low = (words(simd, states) >> 32) * counts.0;
    let high = (words(simd, &mut states[S::u64s::LEN..]) >> 32) * counts.1;
    [(low >> 32).narrow(high >> 32), low.narrow(high)]
}

/// As [`choose`](super::rng::choose) with each lane's next word.
#[inline(always)]
pub(crate) fn choose<S: Simd>(simd: S, states: &mut [u64], counts: S::u16s) -> S::u16s {
    let counts = counts.widen();
    let low = scaled(simd, states, counts.0)[0];
    low.relaxed_narrow(scaled(simd, &mut states[S::u32s::LEN..], counts.1)[0])
}

/// As [`Rng::below`] in each lane.
#[inline(always)]
pub(crate) fn below<S: Simd>(simd: S, states: &mut [u64], bound: u16) -> S::u16s {
    let bounds = S::u32s::splat(simd, bound.into());
    let low = scaled(simd, states, bounds);
    let high = scaled(simd, &mut states[S::u32s::LEN..], bounds);
    // A word's low half can carry into the result, or have it rejected, only where the fraction is
    // about to wrap. That is a few draws in 2³².
    let mut drawn = low[0].relaxed_narrow(high[0]);
    if (low[1] + bounds).min(high[1] + bounds).simd_le(bounds).any_true() {
        draw_again(states, bound, drawn.as_mut_slice());
    }
    drawn
}

#[cold]
fn draw_again(states: &mut [u64], bound: u16, drawn: &mut [u16]) {
    for (state, drawn) in states.iter_mut().zip(drawn) {
        let mut rng = Rng(state.wrapping_sub(GAMMA));
        *drawn = rng.below(bound.into()) as u16;
        *state = rng.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::simd_levels;

    /// The state whose next word is this one.
    fn state_before(word: u64) -> u64 {
        let unshift = |z: u64, by: u32| z ^ (z >> by) ^ (z >> (2 * by));
        let inverse = |odd: u64| {
            (0..6).fold(odd, |x, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x))))
        };
        let z = unshift(word, 31).wrapping_mul(inverse(MULTIPLIERS[1]));
        unshift(unshift(z, 27).wrapping_mul(inverse(MULTIPLIERS[0])), 30).wrapping_sub(GAMMA)
    }

    fn check<S: Simd>(simd: S, word: u64) {
        let mut states = vec![0; S::u16s::LEN];
        siblings(simd, Rng(word), 5, &mut states);
        assert_eq!(states[3], Rng(word).child(8).0);
        states[1] = state_before(word);
        assert_eq!(Rng(states[1]).word(), word);
        let mut alone: Vec<_> = states.iter().copied().map(Rng).collect();
        let dice = below(simd, &mut states, 6);
        let picks = choose(simd, &mut states, S::u16s::from_fn(simd, |lane| 90 - lane as u16));
        for (lane, rng) in alone.iter_mut().enumerate() {
            assert_eq!(u64::from(dice[lane]), rng.below(6));
            assert_eq!(usize::from(picks[lane]), crate::base::rng::choose(rng.word(), 90 - lane));
        }
    }

    #[test]
    fn lanes_draw_as_one_generator_does_even_where_a_word_carries_or_is_rejected() {
        for (level, face) in simd_levels().flat_map(|level| (0..6).map(move |face| (level, face))) {
            let edge = ((face << 64) / 6_u128) as u64;
            for word in [0, 1, 2, 1 << 33, u64::MAX].map(|offset| edge.wrapping_add(offset)) {
                fearless_simd::dispatch!(level, simd => check(simd, word));
            }
        }
    }
}
