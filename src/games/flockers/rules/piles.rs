//! Small collections of cards, packed into words. A card is its number less 1.

use crate::base::bitset::{bits, low_bits};
use crate::base::cpu::Kernel;
use fearless_simd::{prelude::*, u64x2};
use std::hint::select_unpredictable;

pub(crate) type Card = u8;
/// An empty place. Real cards have their top bit clear.
pub(crate) const NONE: Card = 0xff;

/// The number printed on a card.
pub(crate) fn number(card: Card) -> Option<usize> {
    (card != NONE).then(|| usize::from(card) + 1)
}

const ONES: u64 = 0x0101_0101_0101_0101;
const TOPS: u64 = 0x80 * ONES;

/// Removes byte `index`, and moves the bytes after it and before `end` down.
#[inline(always)]
fn close_gap(bytes: u64, index: usize, end: usize) -> u64 {
    let moving = (u64::MAX << (8 * index)) & (u64::MAX >> (64 - 8 * end));
    (bytes & !moving) | ((bytes >> 8) & moving) | (0xff << (8 * end - 8))
}

/// A set of up to 128 cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pile(pub(crate) [u64; 2]);

impl Pile {
    pub(crate) fn first(count: usize) -> Self {
        Self([low_bits(count), low_bits(count.saturating_sub(64))])
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, card: Card) {
        self.0[usize::from(card / 64) % 2] |= 1 << (card % 64);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, card: Card) {
        self.0[usize::from(card / 64) % 2] &= !(1 << (card % 64));
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u128) -> Self {
        Self([bits as u64, (bits >> 64) as u64])
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u128 {
        u128::from(self.0[0]) | (u128::from(self.0[1]) << 64)
    }

    #[inline(always)]
    pub(crate) fn contains(&self, card: Card) -> bool {
        (self.0[usize::from(card / 64) % 2] >> (card % 64)) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        (self.0[0].count_ones() + self.0[1].count_ones()) as usize
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    /// The card with `rank` lower ones in the pile. There must be one.
    #[inline(always)]
    pub(crate) fn select(&self, kernel: impl Kernel, rank: usize) -> Card {
        let low = self.0[0].count_ones() as usize;
        let half = usize::from(rank >= low);
        (64 * half + kernel.select(self.0[half], rank - half * low)) as Card
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Card> + use<> {
        bits(self.0[0]).chain(bits(self.0[1]).map(|bit| 64 + bit)).map(|card| card as Card)
    }
}

/// Up to seven cards, ascending: a hand, or cards face up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row(u64);

impl Row {
    pub(crate) const SLOTS: usize = 7;
    pub(crate) const EMPTY: Self = Self(u64::MAX);

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        (self.0 & TOPS).trailing_zeros() as usize / 8
    }

    /// The card in a slot, or `NONE`.
    #[inline(always)]
    pub(crate) fn get(self, slot: usize) -> Card {
        (self.0 >> (8 * slot)) as Card
    }

    /// The first slot whose card is `card` or higher.
    #[inline(always)]
    pub(crate) fn slot_for(self, card: Card) -> usize {
        (((self.0 | TOPS) - u64::from(card) * ONES) & TOPS).trailing_zeros() as usize / 8
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, card: Card) {
        let shift = 8 * self.slot_for(card);
        let later = self.0 & (u64::MAX << shift);
        self.0 = (self.0 ^ later) | (u64::from(card) << shift) | (later << 8);
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, slot: usize) -> Card {
        let card = self.get(slot);
        self.0 = close_gap(self.0, slot, 8);
        card
    }

    /// By slot, 1 if its card is in the pile.
    #[inline(always)]
    pub(crate) fn flag_among(self, simd: impl Simd, pile: Pile) -> u64 {
        let bytes = |words| u64x2::load_array(simd, words).to_bytes();
        let cards = bytes([self.0; 2]);
        let eights = bytes(pile.0).swizzle_dyn_within_blocks((cards >> 3) & 15);
        let own = bytes([0x8040_2010_0804_0201; 2]).swizzle_dyn_within_blocks(cards & 7);
        u64x2::from_bytes((eights & own).min(1))[0] & ((!self.0 & TOPS) >> 7)
    }

    /// The cards whose slots have a 1, of a row of at most so many `slots`.
    #[inline(always)]
    pub(crate) fn flagged(self, slots: usize, flags: u64) -> Self {
        Self((0..slots).rev().fold(u64::MAX, |later, slot| {
            let longer = (later << 8) | u64::from(self.get(slot));
            select_unpredictable((flags >> (8 * slot)) & 1 != 0, longer, later)
        }))
    }

    /// The cards that are in the pile.
    #[inline(always)]
    pub(crate) fn among(self, pile: Pile) -> Self {
        let flag = |slot| u64::from(pile.contains(self.get(slot))) << (8 * slot);
        self.flagged(Self::SLOTS, (0..Self::SLOTS).map(flag).sum())
    }

    /// By slot, 1 if it holds a card.
    #[inline(always)]
    pub(crate) fn filled(self) -> [u8; 8] {
        ((!self.0 & TOPS) >> 7).to_le_bytes()
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = Card> + Clone {
        (0..self.len()).map(move |slot| self.get(slot))
    }
}

impl Default for Row {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl FromIterator<Card> for Row {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        let mut row = Self::EMPTY;
        cards.into_iter().for_each(|card| row.insert(card));
        row
    }
}

/// A V. Place 0 is the lead, 1–3 are the left branch outward, and 4–6 the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Vee(u64);

impl Vee {
    pub(crate) const EMPTY: Self = Self(u64::MAX);
    pub(crate) const PLACES: usize = 7;
    pub(crate) const FULL: u8 = 0x7f;

    /// The innermost place of the left (0) or right (1) branch.
    #[inline(always)]
    pub(crate) const fn root(side: usize) -> usize {
        1 + 3 * side
    }

    /// The card in a place, or `NONE`.
    #[inline(always)]
    pub(crate) fn get(self, place: usize) -> Card {
        (self.0 >> (8 * place)) as Card
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, place: usize, card: Card) {
        self.0 ^= u64::from(self.get(place) ^ card) << (8 * place);
    }

    /// The V with the birds in two places exchanged.
    #[inline(always)]
    pub(crate) fn swapped(self, (first, second): (usize, usize)) -> Self {
        let mut swapped = self;
        swapped.set(first, self.get(second));
        swapped.set(second, self.get(first));
        swapped
    }

    /// The places that hold a bird, as bits.
    #[inline(always)]
    pub(crate) fn places(self) -> u8 {
        ((!self.0 & TOPS).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.places().count_ones() as usize
    }

    /// The birds, from the lead out along the left branch and then the right.
    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = Card> + Clone {
        bits(self.places().into()).map(move |place| self.get(place))
    }

    #[inline(always)]
    pub(crate) fn is_free(self, place: usize) -> bool {
        (self.0 >> (8 * place + 7)) & 1 != 0
    }

    /// The first free place from `from` on.
    #[inline(always)]
    fn next_free(self, from: usize) -> usize {
        from + ((self.0 & TOPS) >> (8 * from)).trailing_zeros() as usize / 8
    }

    /// Whether the left (0) or right (1) branch can take another bird.
    #[inline(always)]
    pub(crate) fn has_room(self, side: usize) -> bool {
        self.is_free(Self::root(side) + 2)
    }

    /// The V with a card as its lead (0), or at the end of its left (1) or right (2) branch. The
    /// square of that number is the first place there.
    #[inline(always)]
    pub(crate) fn joined(self, card: Card, end: usize) -> Self {
        Self(self.0 ^ (u64::from(NONE ^ card) << (8 * self.next_free(end * end))))
    }

    /// The V, which has no lead, with the first bird of a branch moved up to lead it.
    #[inline(always)]
    pub(crate) fn promoted(mut self, side: usize) -> Self {
        let card = self.take(Self::root(side));
        self.set(0, card);
        self
    }

    /// The V with a new lead if it needs one; `None` if its seat must pick the branch.
    #[inline(always)]
    pub(crate) fn with_lead(self) -> Option<Self> {
        match [0, Self::root(0), Self::root(1)].map(|place| self.get(place) != NONE) {
            [false, true, true] => None,
            [false, true, false] => Some(self.promoted(0)),
            [false, false, true] => Some(self.promoted(1)),
            _ => Some(self),
        }
    }

    /// Takes a bird out. A branch closes its gap; the lead's place stays empty.
    #[inline(always)]
    pub(crate) fn take(&mut self, place: usize) -> Card {
        let card = self.get(place);
        // Each digit, from the right, is the place at which that place's branch ends.
        self.0 = close_gap(self.0, place, (0x8777_4441_u32 >> (4 * (place % 8))) as usize % 16);
        card
    }
}
