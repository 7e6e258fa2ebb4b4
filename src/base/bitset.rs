//! Small sets of actions and of seats.

use crate::base::cpu::{Kernel, Portable};
use std::fmt;
use std::hint::select_unpredictable;

/// An action's id, or a chance outcome's.
pub type Action = usize;

/// The indexes of a word's set bits, ascending.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// A word with its lowest `count` bits set.
#[inline(always)]
pub(crate) const fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// The index of the set bit that has `rank` set bits below it, among some words.
#[inline(always)]
pub(crate) fn select(kernel: impl Kernel, words: &[u64], rank: usize) -> Option<usize> {
    // A search for the right word would often mispredict, so the words before it are counted.
    let (mut first, mut below, mut found, mut total) = (0, 0, words[0], 0);
    for (index, &word) in words.iter().enumerate() {
        let is_reached = total <= rank;
        first = select_unpredictable(is_reached, 64 * index, first);
        below = select_unpredictable(is_reached, total, below);
        found = select_unpredictable(is_reached, word, found);
        total += word.count_ones() as usize;
    }
    if rank < total { Some(first + kernel.select(found, rank - below)) } else { None }
}

/// A set of action ids, held on the stack.
///
/// ```
/// let set: wingbeat::ActionSet = [70, 3].into_iter().collect();
/// assert_eq!(set.iter().collect::<Vec<_>>(), [3, 70]);
/// assert_eq!(set.get(1), Some(70));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ActionSet(pub(crate) [u64; 4]);

impl ActionSet {
    /// Ids are below this. Later releases may raise it.
    pub const CAPACITY: usize = 256;

    /// The set holding `first + i` for each set bit `i` of `word`.
    #[inline(always)]
    pub(crate) fn from_word(first: Action, word: u64) -> Self {
        Self::default().with_word(first, word)
    }

    /// This set, with `first + i` added for each set bit `i` of `word`. `first` is below 192.
    #[inline(always)]
    pub(crate) fn with_word(mut self, first: Action, word: u64) -> Self {
        let wide = u128::from(word) << (first % 64);
        self.0[first / 64] |= wide as u64;
        self.0[first / 64 + 1] |= (wide >> 64) as u64;
        self
    }

    /// Adds an id.
    ///
    /// # Panics
    /// If it is not below [`CAPACITY`](Self::CAPACITY).
    #[inline]
    pub fn insert(&mut self, action: Action) {
        self.0[action / 64] |= 1 << (action % 64);
    }

    /// Whether the id is in the set.
    #[inline]
    pub fn contains(&self, action: Action) -> bool {
        self.0.get(action / 64).is_some_and(|word| (word >> (action % 64)) & 1 != 0)
    }

    /// Likewise, for a number from outside, which may be no id at all.
    #[inline(always)]
    pub(crate) fn allows(&self, number: i64) -> bool {
        usize::try_from(number).is_ok_and(|action| self.contains(action))
    }

    /// How many ids there are.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    /// The id with `rank` smaller ones in the set.
    #[inline]
    pub fn get(&self, rank: usize) -> Option<Action> {
        self.select(Portable, rank)
    }

    #[inline(always)]
    pub(crate) fn select(&self, kernel: impl Kernel, rank: usize) -> Option<Action> {
        select(kernel, &self.0, rank)
    }

    /// The ids, ascending.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Action> + use<> {
        let (words, mut word, mut index) = (self.0, self.0[0], 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while word == 0 {
                    word = *words.get(index + 1)?;
                    index += 1;
                }
                let action = 64 * index + word.trailing_zeros() as usize;
                word &= word - 1;
                Some(action)
            },
        )
    }
}

impl FromIterator<Action> for ActionSet {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        let mut set = Self::default();
        actions.into_iter().for_each(|action| set.insert(action));
        set
    }
}

impl fmt::Debug for ActionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// The most seats that a game may have.
pub const MAX_PLAYERS: usize = 8;

/// A set of seats, each below [`MAX_PLAYERS`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Seats(pub(crate) u8);

impl Seats {
    /// Whether the seat is in the set.
    #[inline]
    pub fn contains(self, seat: usize) -> bool {
        seat < MAX_PLAYERS && (self.0 >> seat) & 1 != 0
    }

    /// How many seats there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The seats, ascending.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        bits(self.0.into())
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |set, seat| set | (1 << seat)))
    }
}

impl fmt::Debug for Seats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
