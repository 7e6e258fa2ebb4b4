//! What the network is told about one colour's ducks: a few counts, which no symmetry changes.

use crate::games::ducks::fast::lanes::{self, Folded, Rows};
use crate::games::ducks::rules::bitboard::{self, CELLS, POND, RING};
use fearless_simd::prelude::*;

/// How many counts there are, in the pond and on the ring alike.
pub(super) const FEATURES: usize = 11;

/// The cells that are more than `distance` steps from the centre.
const fn beyond(distance: usize) -> [u16; 5] {
    let (mut near, mut step) = (1_u64 << (CELLS / 2), 0);
    while step < distance {
        let (before, mut index) = (near, 0);
        while index < 6 * CELLS {
            if let Some(next) = bitboard::neighbour(index / 6, index % 6) {
                near |= ((before >> (index / 6)) & 1) << next;
            }
            index += 1;
        }
        step += 1;
    }
    lanes::fold(POND & !near)
}

/// The set bits of each byte.
#[inline(always)]
fn by_bytes<S: Simd>(cells: S::u16s) -> S::u8s {
    cells.to_bytes().count_ones()
}

/// A colour's counts in each lane, where `all` has every colour's ducks.
///
/// They are: its groups; touching pairs; lone ducks; ducks with one neighbour; the cells next to it,
/// and the rivals among them; the cells within two steps; its ducks at least two, three and four
/// cells from the centre; and the lines that hold any of its ducks.
#[inline(always)]
pub(super) fn in_pond<S: Simd>(simd: S, rows: &Rows<S>, all: &Folded<S>) -> [S::i16s; FEATURES] {
    const RINGS: [[u16; 5]; 3] = [beyond(1), beyond(2), beyond(3)];
    const WATER: [u16; 5] = lanes::fold(POND);
    let (ducks, zero) = (Folded::<S>::new(rows), S::u16s::splat(simd, 0));
    // Counting by bytes, and adding each pair only at the end, takes fewer steps.
    let mut counts = [S::u8s::splat(simd, 0); FEATURES];
    let mut near = ducks;
    for index in 0..5 {
        let (own, [west, north_west, north_east]) = (ducks.0[index], ducks.earlier(index));
        let (mut once, mut twice) = (zero, zero);
        for neighbour in [west, north_west, north_east].into_iter().chain(ducks.each_later(index)) {
            (once, twice) = (once | neighbour, twice | (once & neighbour));
        }
        for earlier in [west, north_west, north_east] {
            counts[1] += by_bytes::<S>(own & earlier);
        }
        near.0[index] = (once | own) & WATER[index];
        counts[2] += by_bytes::<S>(own & !once);
        counts[3] += by_bytes::<S>(own & once & !twice);
        counts[4] += by_bytes::<S>(near.0[index]);
        counts[5] += by_bytes::<S>(once & all.0[index] & !own);
        for ring in 0..3 {
            counts[7 + ring] += by_bytes::<S>(own & RINGS[ring][index]);
        }
    }
    for (index, &water) in WATER.iter().enumerate() {
        let [west, north_west, north_east] = near.earlier(index);
        counts[6] += by_bytes::<S>((west | north_west | north_east | near.later(index)) & water);
    }
    let (mut columns, mut diagonals, mut used_rows) = (zero, zero, zero);
    for &row in rows {
        (columns, diagonals, used_rows) =
            (columns | row, (diagonals << 1) | row, used_rows + row.min(1));
    }
    counts[10] += by_bytes::<S>(columns);
    counts[10] += by_bytes::<S>(diagonals);
    let mut features = [zero.cast_signed(); FEATURES];
    for (feature, bytes) in features.iter_mut().zip(counts) {
        *feature = bytes.bitcast::<S::i8s>().pairwise_widening_add();
    }
    features[0] = ducks.euler_number(simd);
    features[10] += used_rows.cast_signed();
    features
}

/// A colour's counts while the ring is filled. Its ducks and the free cells are bits in ring order.
///
/// They are: its ducks; their pairs one to five cells apart; its threes in a row; its ducks on
/// corners; the free cells; and those that are one and two cells from its ducks.
#[inline(always)]
pub(super) fn on_ring(own: u32, free: u32) -> [i16; FEATURES] {
    const CORNERS: u32 = 0x11_1111;
    let length = RING.len();
    let twice = u64::from(own) | (u64::from(own) << length);
    let ahead = |distance: usize| (twice >> distance) as u32;
    let beside = |distance: usize| free & (ahead(distance) | ahead(length - distance));
    let pairs = |distance| own & ahead(distance);
    let threes = pairs(1) & pairs(2);
    [
        own,
        pairs(1),
        pairs(2),
        pairs(3),
        pairs(4),
        pairs(5),
        threes,
        own & CORNERS,
        free,
        beside(1),
        beside(2),
    ]
    .map(
        #[inline(always)]
        |cells| cells.count_ones() as i16,
    )
}
