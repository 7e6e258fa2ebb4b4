//! Bit tricks in two versions, BMI2 and portable, and the choice between them at run time.

#![allow(unsafe_code)]

use fearless_simd::{Level, mask8x64, prelude::*};
use std::sync::OnceLock;

/// A way to do the bit tricks. Every kernel gives the same answers.
pub(crate) trait Kernel: Copy + Send + Sync {
    /// Proof of a fast PEXT and PDEP, if this kernel has them.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn bmi2(self) -> Option<Bmi2> {
        None
    }

    /// The index of the set bit that has `rank` set bits below it. There must be one.
    fn select(self, set: u64, rank: usize) -> usize;

    /// The places that hold `value`, as bits. It and all the bytes are below 128.
    fn matches(self, bytes: &[u8; 64], value: u8) -> u64;
}

/// Plain integer arithmetic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

/// For each byte, the indexes of its set bits.
static BITS_OF_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut rank) = (byte, 0);
        while rest != 0 {
            table[byte][rank] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            rank += 1;
        }
        byte += 1;
    }
    table
};

const ONES: u64 = 0x0101_0101_0101_0101;

impl Kernel for Portable {
    #[inline(always)]
    fn matches(self, bytes: &[u8; 64], value: u8) -> u64 {
        bytes.as_chunks().0.iter().rev().fold(0, |later, &eight| {
            let differences = u64::from_le_bytes(eight) ^ (u64::from(value) * ONES);
            let equal = (0x80 * ONES - differences) & (0x80 * ONES);
            (later << 8) | (equal.wrapping_mul(0x0002_0408_1020_4081) >> 56)
        })
    }

    #[inline(always)]
    fn select(self, set: u64, rank: usize) -> usize {
        let twos = set - ((set >> 1) & (0x55 * ONES));
        let fours = (twos & (0x33 * ONES)) + ((twos >> 2) & (0x33 * ONES));
        let running = ((fours + (fours >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
        // The top bit of each byte whose running count has passed the rank.
        let passed = (running + (0x7f - rank as u64) * ONES) & (0x80 * ONES);
        let shift = passed.trailing_zeros() & 56;
        let rest = rank - usize::from(((running << 8) >> shift) as u8);
        shift as usize + usize::from(BITS_OF_BYTE[usize::from((set >> shift) as u8)][rest & 7])
    }
}

/// Proof that this CPU has AVX2, BMI1, BMI2, LZCNT and POPCNT, and that its PEXT and PDEP are fast.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bmi2(());

#[cfg(target_arch = "x86_64")]
impl Bmi2 {
    fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        #[allow(unused_unsafe, reason = "older compilers need it")]
        // SAFETY: every x86-64 CPU has CPUID, with these two leaves.
        let cpuid = |leaf| unsafe { std::arch::x86_64::__cpuid(leaf) };
        (present && pdep_is_fast(cpuid(0).ebx, cpuid(1).eax)).then_some(Self(()))
    }

    /// Calls `work`, which may use these instructions as far as it is inlined.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: a `Bmi2` exists only where `detect` found these features.
        unsafe { enabled(work) }
    }

    /// The bits of `set` under `mask`, packed together.
    #[inline(always)]
    pub(crate) fn extract(self, set: u64, mask: u64) -> u64 {
        // SAFETY: a `Bmi2` exists only where `detect` found BMI2.
        unsafe { std::arch::x86_64::_pext_u64(set, mask) }
    }

    /// The low bits of `bits`, spread over `mask`.
    #[inline(always)]
    pub(crate) fn deposit(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: a `Bmi2` exists only where `detect` found BMI2.
        unsafe { std::arch::x86_64::_pdep_u64(bits, mask) }
    }
}

/// AMD before Zen 3 (family 0x19), and Hygon's copy of it, run PEXT and PDEP in slow microcode.
#[cfg(target_arch = "x86_64")]
fn pdep_is_fast(vendor: u32, signature: u32) -> bool {
    let family = ((signature >> 8) & 0xf) + ((signature >> 20) & 0xff);
    !matches!(&vendor.to_le_bytes(), b"Auth" | b"Hygo") || family >= 0x19
}

#[cfg(target_arch = "x86_64")]
impl Kernel for Bmi2 {
    #[inline(always)]
    fn bmi2(self) -> Option<Bmi2> {
        Some(self)
    }

    #[inline(always)]
    fn select(self, set: u64, rank: usize) -> usize {
        self.deposit(1 << rank, set).trailing_zeros() as usize
    }

    #[inline(always)]
    fn matches(self, bytes: &[u8; 64], value: u8) -> u64 {
        use std::arch::x86_64::*;
        // SAFETY: a `Bmi2` exists only where `detect` found AVX2, and any bytes make a vector.
        unsafe {
            let [low, high] = std::mem::transmute::<[u8; 64], [__m256i; 2]>(*bytes);
            let value = _mm256_set1_epi8(value as i8);
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, value)) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, value)) as u32;
            u64::from(low) | (u64::from(high) << 32)
        }
    }
}

/// Hints that the value at this address will soon be used. It may be anywhere.
#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..size_of::<T>().div_ceil(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has this instruction, which never reads or faults.
        unsafe { _mm_prefetch(_address.cast::<i8>().wrapping_add(64 * line), _MM_HINT_T0) };
    }
}

/// Each bit as a flag, lowest first.
#[inline(always)]
pub(crate) fn flags(simd: impl Simd, bits: u64) -> [bool; 64] {
    // SAFETY: each byte is 0 or 1. Converting them one by one compiles to slow code.
    unsafe { std::mem::transmute::<[u8; 64], [bool; 64]>(spread(simd, bits)) }
}

/// Likewise, as bytes of 0 or 1.
#[inline(always)]
pub(crate) fn spread(simd: impl Simd, bits: u64) -> [u8; 64] {
    (mask8x64::from_bitmask(simd, bits).to_vector().cast_unsigned() & 1).to_array()
}

/// The widest SIMD instructions that lanes may use. It is chosen once in a process.
///
/// `WINGBEAT_PORTABLE` holds x86 to 128 bits, the width that Arm and WebAssembly have.
#[inline]
pub(crate) fn simd_level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        if is_set("WINGBEAT_PORTABLE") {
            return level.as_sse4_2().map_or(level, Level::Sse4_2);
        } else if is_set("WINGBEAT_NO_AVX512") {
            return level.as_avx2().map_or(level, Level::Avx2);
        }
        level
    })
}

/// Every level that this CPU has.
#[cfg(test)]
pub(crate) fn simd_levels() -> impl Iterator<Item = Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    lower.into_iter().flatten().chain([best])
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty() && value != "0")
}

/// The kernel in use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Bmi2(Bmi2),
}

impl Cpu {
    /// The fastest kernel, unless `WINGBEAT_PORTABLE` is set. It is chosen once in a process.
    pub(crate) fn best() -> Self {
        static BEST: OnceLock<Cpu> = OnceLock::new();
        *BEST.get_or_init(|| {
            if is_set("WINGBEAT_PORTABLE") {
                return Self::Portable;
            }
            #[cfg(target_arch = "x86_64")]
            if let Some(bmi2) = Bmi2::detect() {
                return Self::Bmi2(bmi2);
            }
            Self::Portable
        })
    }
}

/// The name of the kernel that this process runs: `"portable"`, `"bmi2"` or `"bmi2+avx512"`.
///
/// All play the same games. The environment variable `WINGBEAT_PORTABLE=1` forces the first, and
/// `WINGBEAT_NO_AVX512=1` rules out the last.
pub fn kernel() -> &'static str {
    match Cpu::best() {
        Cpu::Portable => "portable",
        #[cfg(target_arch = "x86_64")]
        Cpu::Bmi2(_) if simd_level().as_avx512().is_none() => "bmi2",
        #[cfg(target_arch = "x86_64")]
        Cpu::Bmi2(_) => "bmi2+avx512",
    }
}

/// Compiles `$work` once for each kernel, and runs the one for `$cpu`.
macro_rules! with_kernel {
    ($cpu:expr, $kernel:ident => $work:expr) => {
        match $cpu {
            $crate::base::cpu::Cpu::Portable => {
                let $kernel = $crate::base::cpu::Portable;
                $work
            }
            #[cfg(target_arch = "x86_64")]
            $crate::base::cpu::Cpu::Bmi2($kernel) => $kernel.run(
                #[inline(always)]
                || $work,
            ),
        }
    };
}
pub(crate) use with_kernel;

/// Likewise, for a method that is inlined into many loops. Each gets the choice and one call, and
/// not a copy of `$work`.
macro_rules! call_with_kernel {
    ($cpu:expr, $kernel:ident => $work:expr) => {
        match $cpu {
            $crate::base::cpu::Cpu::Portable => {
                let $kernel = $crate::base::cpu::Portable;
                $crate::base::cpu::out_of_line(move || $work)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::base::cpu::Cpu::Bmi2($kernel) => $kernel.run(
                #[inline(always)]
                move || $work,
            ),
        }
    };
}
pub(crate) use call_with_kernel;

#[inline(never)]
pub(crate) fn out_of_line(work: impl FnOnce()) {
    work();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bitset::bits;
    use crate::base::rng::Rng;

    #[test]
    fn select_finds_every_set_bit() {
        let mut rng = Rng::new(0);
        let random = (0..2000).map(|_| rng.word() & rng.word());
        for set in random.chain([u64::MAX, 1, 1 << 63]) {
            for (rank, bit) in bits(set).enumerate() {
                assert_eq!(Portable.select(set, rank), bit);
                assert_eq!(with_kernel!(Cpu::best(), kernel => kernel.select(set, rank)), bit);
            }
        }
    }

    #[test]
    fn matches_are_the_equal_bytes() {
        let mut rng = Rng::new(0);
        for value in 0..128 {
            let bytes = std::array::from_fn(|_| value ^ (rng.word() & rng.word() & 0x43) as u8);
            let expected = (0..64).fold(0, |set, at| set | (u64::from(bytes[at] == value) << at));
            assert_eq!(Portable.matches(&bytes, value), expected);
            assert_eq!(
                with_kernel!(Cpu::best(), kernel => kernel.matches(&bytes, value)),
                expected
            );
        }
    }

    #[test]
    fn flags_are_the_bits() {
        let mut rng = Rng::new(0);
        for bits in (0..200).map(|_| rng.word()).chain([0, u64::MAX]) {
            let expected: [bool; 64] = std::array::from_fn(|bit| (bits >> bit) & 1 != 0);
            for level in simd_levels() {
                assert_eq!(fearless_simd::dispatch!(level, simd => flags(simd, bits)), expected);
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[test]
    fn early_zen_is_passed_over() {
        let (amd, intel) = (u32::from_le_bytes(*b"Auth"), u32::from_le_bytes(*b"Genu"));
        let (zen2, zen3, haswell) = (0x0083_0f10, 0x00a0_0f11, 0x0003_06c3);
        assert!(!pdep_is_fast(amd, zen2));
        assert!(pdep_is_fast(amd, zen3));
        assert!(pdep_is_fast(intel, haswell));
    }
}
