//! Observations: their layout, and helpers for writing them.

use crate::base::bitset::{MAX_PLAYERS, Seats};
use crate::base::cpu::{Kernel, Portable, prefetch};
use crate::game::rules::Turn;

/// Compiles `$work` twice: for the usual two players, where loops over seats unroll, and for any.
macro_rules! with_players {
    ($game:expr, $players:ident => $work:expr) => {
        match $game.num_players() {
            2 => {
                let $players = 2;
                $work
            }
            $players => $work,
        }
    };
}
pub(crate) use with_players;

/// One named part of an observation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// What it holds.
    pub name: &'static str,
    /// Where it starts in the flat observation.
    pub offset: usize,
    /// Its dimensions, in row-major order.
    pub shape: Vec<usize>,
    /// Its largest possible value.
    pub high: u8,
}

/// A way to mirror or turn a game that leaves its rules as they are. Entry `i` of the image's
/// observation is entry `observation_order[i]` of the original's, and likewise for actions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symmetry {
    /// An index of the observation for each of its entries.
    pub observation_order: Vec<usize>,
    /// An action id for each action id.
    pub action_order: Vec<usize>,
}

impl Symmetry {
    pub(crate) fn identity(size: usize, actions: usize) -> Self {
        Self { observation_order: (0..size).collect(), action_order: (0..actions).collect() }
    }
}

/// The fields of an observation, end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) fields: Vec<Field>,
    pub(crate) size: usize,
}

impl Layout {
    /// The fields that every game's observation starts with; [`observe_seats`] fills them.
    pub(crate) fn for_seats(players: usize) -> Self {
        Self::default().flags("seat", &[players]).flags("to_move", &[players])
    }

    pub(crate) fn counts(mut self, name: &'static str, shape: &[usize], high: usize) -> Self {
        let high = saturate(high as u64);
        self.fields.push(Field { name, offset: self.size, shape: shape.to_vec(), high });
        self.size += shape.iter().product::<usize>();
        self
    }

    pub(crate) fn flags(self, name: &'static str, shape: &[usize]) -> Self {
        self.counts(name, shape, 1)
    }
}

#[inline(always)]
pub(crate) fn saturate(count: impl Into<u64>) -> u8 {
    count.into().min(255) as u8
}

/// Hands out an observation's fields in order, and counts seats from the observer.
pub(crate) struct Fields<'a> {
    rest: &'a mut [u8],
    observer: usize,
    players: usize,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub(crate) fn next(&mut self, size: usize) -> &'a mut [u8] {
        self.rest.split_off_mut(..size).expect("the layout has room for each field")
    }

    /// The bytes from `offset` on, for a write of about `size` bytes. It does not move on. A batch's
    /// rows follow one another in memory, so it also prefetches the same field a few rows later.
    #[inline(always)]
    pub(crate) fn ahead(&mut self, offset: usize, size: usize) -> &mut [u8] {
        let later = self.rest.as_ptr().wrapping_add(offset + 4096);
        (0..size.div_ceil(64)).for_each(|line| prefetch(later.wrapping_add(64 * line)));
        &mut self.rest[offset..]
    }

    /// As `next`, for a field large enough to be worth prefetching.
    #[inline(always)]
    pub(crate) fn large(&mut self, size: usize) -> &'a mut [u8] {
        self.ahead(0, size);
        self.next(size)
    }

    /// The seat that comes `offset` after the observer.
    #[inline(always)]
    pub(crate) fn seat_at(&self, offset: usize) -> usize {
        let seat = self.observer + offset;
        if seat >= self.players { seat - self.players } else { seat }
    }

    /// Fills a field that has one flag a seat.
    #[inline(always)]
    pub(crate) fn seats(&mut self, seats: Seats) {
        let twice = u32::from(seats.0) | (u32::from(seats.0) << self.players);
        self.flags(twice >> self.observer);
    }

    #[inline(always)]
    fn flags(&mut self, bits: u32) {
        let flags = Portable.bytes(bits);
        for (out, flag) in self.next(self.players).iter_mut().zip(&flags[..MAX_PLAYERS]) {
            *out = *flag;
        }
    }

    /// Fills a field that has one value a seat.
    #[inline(always)]
    pub(crate) fn by_seat(&mut self, value: impl Fn(usize) -> u8) {
        for (offset, out) in self.next(self.players).iter_mut().enumerate() {
            *out = value(self.seat_at(offset));
        }
    }
}

/// Fills the fields of [`Layout::for_seats`], and gives the rest.
#[inline(always)]
pub(crate) fn observe_seats(
    out: &mut [u8],
    players: usize,
    observer: usize,
    turn: Turn,
) -> Fields<'_> {
    let mut fields = Fields { rest: out, observer, players };
    fields.flags(1 << observer);
    fields.seats(Seats(if let Turn::Seat(seat) = turn { 1 << seat } else { 0 }));
    fields
}

/// Writes a word's first `N` bits, at most 64, one to a byte.
#[inline(always)]
pub(crate) fn spread<const N: usize>(kernel: impl Kernel, word: u64, out: &mut [u8]) {
    if N <= 16 {
        return out[..N].copy_from_slice(&Portable.bytes(word as u32)[..N]);
    }
    // The last write overlaps the first, so that both are whole.
    for start in [0, N.saturating_sub(32)] {
        out[start..][..N.min(32)]
            .copy_from_slice(&kernel.bytes((word >> start) as u32)[..N.min(32)]);
    }
}
