//! The random generator. Its words and the way ranges are drawn from them never change.

use std::hash::Hasher;

pub(super) const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
pub(super) const MULTIPLIERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

#[inline(always)]
const fn mix(mut z: u64) -> u64 {
    z = (z ^ (z >> 30)).wrapping_mul(MULTIPLIERS[0]);
    z = (z ^ (z >> 27)).wrapping_mul(MULTIPLIERS[1]);
    z ^ (z >> 31)
}

/// SplitMix64: one word of state, the same on every platform, and not cryptographic.
///
/// ```
/// let mut dice = wingbeat::Rng::new(7);
/// assert!(dice.below(6) < 6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rng(pub(crate) u64);

/// What a seed may be for, apart from dice.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Decision = 1,
    Determinization = 2,
    BotSeeds = 3,
}

impl Rng {
    /// The generator for a seed. Neighbouring seeds give unrelated streams.
    #[inline(always)]
    pub const fn new(seed: u64) -> Self {
        Self(seed).child(0)
    }

    /// The generator for a seed that is not the dice's. People reuse seeds, and a bot or a guess
    /// with the game's own stream would foresee its dice.
    pub(crate) const fn apart(seed: u64, purpose: Purpose) -> Self {
        Self::new(seed ^ mix(purpose as u64))
    }

    /// The generator that starts from this one's `index`-th word to come.
    #[inline(always)]
    pub(crate) const fn child(self, index: u64) -> Self {
        Self(mix(self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(GAMMA))))
    }

    /// The next 64 random bits.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GAMMA);
        mix(self.0)
    }

    /// A number in `0..bound`, exactly uniform (Lemire's method); 0 if `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.word()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }
}

/// One of `count` choices, from a random word. Each is within 2⁻³² of its fair share.
#[inline(always)]
pub(crate) fn choose(word: u64, count: usize) -> usize {
    (((word >> 32) * count as u64) >> 32) as usize
}

/// A hasher that gives the same keys in every process and at every pointer width.
#[derive(Default)]
pub(crate) struct KeyHasher {
    sum: u64,
    /// Differs for each word. So the words are mixed side by side, and none waits for the last.
    salt: u64,
}

impl Hasher for KeyHasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.salt = self.salt.wrapping_add(GAMMA);
            self.sum = self.sum.wrapping_add(mix(u64::from_le_bytes(word) ^ self.salt));
        }
    }

    fn finish(&self) -> u64 {
        self.sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_splitmix64() {
        let mut rng = Rng(0);
        let published = [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4, 0x06c4_5d18_8009_454f];
        assert_eq!([rng.word(), rng.word(), rng.word()], published);
        assert_eq!(Rng(0).child(2), Rng(published[2]));
    }

    #[test]
    fn below_rejects_the_uneven_remainder() {
        // Without rejection, multiples of 3 would take half the draws below this bound.
        let mut rng = Rng::new(1);
        let multiples = (0..30_000).filter(|_| rng.below(3 << 62).is_multiple_of(3)).count();
        assert!((9_600..10_400).contains(&multiples), "{multiples}");
    }
}
