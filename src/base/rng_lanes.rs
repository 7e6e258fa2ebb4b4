//! The random generator in SIMD lanes. Each lane draws what an [`Rng`] with its state would.

use super::rng::{GAMMA, MULTIPLIERS, Rng};
use fearless_simd::prelude::*;

/// Four vectors of words, which narrow to one of 16-bit lanes.
type Words<S> = [<S as Simd>::u64s; 4];

/// The vectors take each step together, so that one's multiplies overlap another's.
#[inline(always)]
fn mix<S: Simd>(mut words: Words<S>) -> Words<S> {
    for (shift, multiplier) in [(30, MULTIPLIERS[0]), (27, MULTIPLIERS[1])] {
        for word in &mut words {
            *word ^= *word >> shift;
        }
        for word in &mut words {
            *word *= multiplier;
        }
    }
    for word in &mut words {
        *word ^= *word >> 31;
    }
    words
}

/// The first states, each so many words further on.
#[inline(always)]
fn load<S: Simd>(simd: S, states: &[u64], ahead: u64) -> Words<S> {
    let mut words = [S::u64s::splat(simd, GAMMA.wrapping_mul(ahead)); 4];
    for (word, part) in words.iter_mut().zip(states[..S::u16s::LEN].chunks_exact(S::u64s::LEN)) {
        *word += S::u64s::from_slice(simd, part);
    }
    words
}

#[inline(always)]
fn store<S: Simd>(words: Words<S>, out: &mut [u64]) {
    for (word, part) in words.iter().zip(out[..S::u16s::LEN].chunks_exact_mut(S::u64s::LEN)) {
        word.store_slice(part);
    }
}

/// As [`Rng::word`], for as many of the first states as a vector has 16-bit lanes.
#[inline(always)]
fn next<S: Simd>(simd: S, states: &mut [u64]) -> Words<S> {
    let next = load(simd, states, 1);
    store::<S>(next, states);
    mix::<S>(next)
}

/// As [`Rng::word`], for each state.
#[inline(always)]
pub(crate) fn words<S: Simd>(simd: S, states: &mut [u64], out: &mut [u64]) {
    for (states, out) in
        states.chunks_exact_mut(S::u16s::LEN).zip(out.chunks_exact_mut(S::u16s::LEN))
    {
        store::<S>(next(simd, states), out);
    }
}

/// As [`Rng::child`], for each parent.
#[inline(always)]
pub(crate) fn children<S: Simd>(simd: S, parents: &[u64], index: u64, out: &mut [u64]) {
    for (parents, out) in parents.chunks_exact(S::u16s::LEN).zip(out.chunks_exact_mut(S::u16s::LEN))
    {
        store::<S>(mix::<S>(load(simd, parents, index.wrapping_add(1))), out);
    }
}

/// One generator's children, from its child `first` on.
#[inline(always)]
pub(crate) fn siblings<const N: usize>(simd: impl Simd, parent: Rng, first: u64) -> [u64; N] {
    let (mut parents, mut out) = ([parent.0; N], [0; N]);
    for (ahead, state) in (0..).zip(&mut parents) {
        *state = state.wrapping_add(GAMMA.wrapping_mul(ahead));
    }
    children(simd, &parents, first, &mut out);
    out
}

/// The high half of each lane's next word, times its count: the whole parts, and the least fractions.
#[inline(always)]
fn scaled<S: Simd>(simd: S, states: &mut [u64], counts: S::u16s) -> (S::u16s, S::u32s) {
    let (low, high) = counts.widen();
    let (low, high, mut words) = (low.widen(), high.widen(), next(simd, states));
    for (word, counts) in words.iter_mut().zip([low.0, low.1, high.0, high.1]) {
        *word = (*word >> 32) * counts;
    }
    let [a, b, c, d] = words;
    let whole = (a >> 32).narrow(b >> 32).relaxed_narrow((c >> 32).narrow(d >> 32));
    // Fractions are moved up by their counts, so that those about to wrap are the least.
    (whole, (a + low.0).narrow(b + low.1).min((c + high.0).narrow(d + high.1)))
}

/// As [`choose`](super::rng::choose) with each lane's next word.
#[inline(always)]
pub(crate) fn choose<S: Simd>(simd: S, states: &mut [u64], counts: S::u16s) -> S::u16s {
    scaled(simd, states, counts).0
}

/// As [`Rng::below`] in each lane.
#[inline(always)]
pub(crate) fn below<S: Simd>(simd: S, states: &mut [u64], bound: u16) -> S::u16s {
    let (mut drawn, fractions) = scaled(simd, states, S::u16s::splat(simd, bound));
    // A word's low half can carry into the result, or have it rejected, only where the fraction is
    // 0 or about to wrap. That is a few draws in 2³².
    if fractions.simd_le(u32::from(bound)).any_true() {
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
        let mut states = siblings::<32>(simd, Rng(word), 5)[..S::u16s::LEN].to_vec();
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
