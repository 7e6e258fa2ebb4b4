//! What the fuzz targets share. Every input is JSON, which starts as a sample of real play and is
//! then mutated as a tree, so there is no seed corpus to keep.

mod check;
mod mutate;
pub mod sample;

pub use check::{check_match, check_state, dice};
pub use mutate::mutate;

use wingbeat::Rng;

/// Defines a target from a function that makes samples and one that checks an input's text.
#[macro_export]
macro_rules! target {
    ($sample:path, $check:path) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| {
            if let Ok(text) = std::str::from_utf8(data) {
                $check(text);
            }
        });
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(data, size, most, seed, $sample)
        });
    };
}

/// A number below `bound`.
pub fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.below(bound as u64) as usize
}

/// True once in `times`.
pub fn one_in(rng: &mut Rng, times: usize) -> bool {
    below(rng, times) == 0
}

/// Any one of some items.
pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[below(rng, items.len())]
}
