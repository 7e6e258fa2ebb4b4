//! Observations: their layout, and helpers for writing them.

use crate::base::bitset::Seats;
use crate::base::cpu::{prefetch, spread};
use crate::game::rules::Turn;
use fearless_simd::Simd;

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

/// Whose view an observation gives.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewer {
    /// By default it is each position's mover, or seat 0 where there is none.
    pub(crate) seat: Option<usize>,
    /// Whether it sees every secret.
    pub(crate) privileged: bool,
}

impl Viewer {
    pub(crate) fn at(seat: usize) -> Self {
        Self { seat: Some(seat), privileged: false }
    }

    #[inline(always)]
    pub(crate) fn seat(self, turn: Turn) -> usize {
        self.seat.unwrap_or(turn.number().max(0) as usize)
    }
}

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
///
/// A batch's rows follow one another in memory, so long fields prefetch the rows a page or so ahead.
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

    /// Fills a field with 0s.
    #[inline(always)]
    pub(crate) fn zeros(&mut self, size: usize) {
        (0..(size + 32) / 64)
            .for_each(|line| prefetch(self.rest.as_ptr().wrapping_add(4096 + 64 * line)));
        self.next(size).fill(0);
    }

    /// The next field and the bytes after it, `wide` in all. Later fields overwrite those that a wide
    /// store runs over.
    #[inline(always)]
    pub(crate) fn wide(&mut self, size: usize, wide: usize, write: impl FnOnce(&mut [u8])) {
        write(&mut self.rest[..wide]);
        self.next(size);
    }

    /// Fills a field of up to 64 flags from their bits. At least 64 bytes of the row must remain.
    #[inline(always)]
    pub(crate) fn many_flags(&mut self, simd: impl Simd, size: usize, bits: u64) {
        prefetch(self.rest.as_ptr().wrapping_add(2048));
        self.rest[..64].copy_from_slice(&spread(simd, bits));
        self.next(size);
    }

    /// Fills a field of up to 8 flags from their bits.
    #[inline(always)]
    pub(crate) fn flags(&mut self, size: usize, bits: u8) {
        static BY_BYTE: [[u8; 8]; 256] = {
            let (mut table, mut index) = ([[0; 8]; 256], 0);
            while index < 256 * 8 {
                table[index / 8][index % 8] = ((index / 8) >> (index % 8)) as u8 & 1;
                index += 1;
            }
            table
        };
        for (out, flag) in self.next(size).iter_mut().zip(&BY_BYTE[usize::from(bits)]) {
            *out = *flag;
        }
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
        self.flags(self.players, (twice >> self.observer) as u8);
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
    fields.flags(players, 1 << observer);
    fields.seats(Seats(if let Turn::Seat(seat) = turn { 1 << seat } else { 0 }));
    fields
}
