//! The transposition table. An entry is one atomic word, so threads share it without a lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most entries: 2 MiB. Every decision with a budget in time starts by clearing them.
const LARGEST: u64 = 1 << 18;

/// How a stored value relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Exact = 1,
    Lower = 2,
    Upper = 3,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) value: i16,
    /// Below 64.
    pub(super) depth: u8,
    pub(super) bound: Bound,
    pub(super) action: u8,
}

impl Entry {
    /// Whether the value settles a search with this window.
    #[inline(always)]
    pub(super) fn decides(&self, alpha: i16, beta: i16) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::Lower => self.value >= beta,
            Bound::Upper => self.value <= alpha,
        }
    }
}

/// A key's low bits choose the slot, and its high half is kept to check it. The newest entry wins.
pub(super) struct Table(Vec<AtomicU64>);

impl Table {
    pub(super) fn new(entries: u64) -> Self {
        Self((0..entries.min(LARGEST).next_power_of_two()).map(|_| 0.into()).collect())
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let word = self.slot(key).load(Relaxed);
        let bound =
            [None, Some(Bound::Exact), Some(Bound::Lower), Some(Bound::Upper)][word as usize % 4]?;
        let (depth, action, value) = (word as u8 >> 2, (word >> 8) as u8, (word >> 16) as i16);
        ((word ^ key) >> 32 == 0).then_some(Entry { value, depth, bound, action })
    }

    #[inline(always)]
    pub(super) fn put(&self, key: u64, Entry { value, depth, bound, action }: Entry) {
        let data = (u64::from(value as u16) << 16)
            | (u64::from(action) << 8)
            | u64::from(depth << 2)
            | bound as u64;
        self.slot(key).store((key >> 32 << 32) | data, Relaxed);
    }
}
