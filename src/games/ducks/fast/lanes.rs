//! Ponds in SIMD lanes: a different pond, or a different breadcrumb, in each 16-bit lane.
//!
//! A colour is nine vectors, one for each row, in which a cell is the bit of its axial column. The
//! three lines through a cell are then a row, a column and a diagonal, and no PEXT is needed.

use crate::games::ducks::rules::bitboard::{CELLS, POND, ROW_STARTS, indent, row_of};
use fearless_simd::prelude::*;

pub(crate) const ROWS: usize = 9;

/// One colour's ducks in each lane.
pub(crate) type Rows<S> = [<S as Simd>::u16s; ROWS];

/// The games that a playout has under way. They fill two or more vectors.
pub(crate) const LANES: usize = 64;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, field: &[u16; LANES], first: usize) -> S::u16s {
    S::u16s::from_slice(simd, &field[first..][..S::u16s::LEN])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: S::u16s, field: &mut [u16; LANES], first: usize) {
    vector.store_slice(&mut field[first..][..S::u16s::LEN]);
}

/// One row of a bitboard.
#[inline(always)]
pub(crate) const fn row(cells: u64, row: usize) -> u16 {
    let width = ROW_STARTS[row + 1] - ROW_STARTS[row];
    (((cells >> ROW_STARTS[row]) & ((1 << width) - 1)) << indent(row)) as u16
}

/// The reverse of [`row`].
#[inline(always)]
pub(crate) const fn cells(bits: u16, row: usize) -> u64 {
    ((bits >> indent(row)) as u64) << ROW_STARTS[row]
}

/// By cell: its column in the low four bits, and its diagonal, from 4 to 12, in the high four.
pub(crate) static CODES: [u8; 64] = {
    let (mut codes, mut cell) = ([0x40; 64], 0);
    while cell < CELLS {
        let row = row_of(cell);
        let column = cell - ROW_STARTS[row] + indent(row) as usize;
        codes[cell] = (column | ((column + 8 - row) << 4)) as u8;
        cell += 1;
    }
    codes
};

/// Each byte's entry in a table of 16.
#[inline(always)]
fn look_up<S: Simd>(simd: S, table: [u8; 16], indexes: S::u16s) -> S::u16s {
    let table = S::u8s::block_splat(fearless_simd::u8x16::load_array(simd, table));
    table.swizzle_dyn_within_blocks(indexes.to_bytes()).bitcast()
}

/// The [`CODES`] of the cell in each lane.
#[inline(always)]
pub(crate) fn codes<S: Simd>(simd: S, cells: S::u16s) -> S::u16s {
    let mut codes = cells;
    for (index, table) in (0..).zip(CODES.as_chunks().0) {
        codes = (cells >> 4).simd_eq(index).select(look_up(simd, *table, cells & 15), codes);
    }
    codes & 0xff
}

/// In each lane, the index of the set bit that has `rank` set bits below it.
#[inline(always)]
pub(crate) fn select<S: Simd>(simd: S, mut set: S::u16s, mut rank: S::u16s) -> S::u16s {
    const COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
    let mut index = S::u16s::splat(simd, 0);
    for half in [8_u16, 4, 2, 1] {
        let low = set & ((1 << half) - 1);
        let count = if half > 4 { low.count_ones() } else { look_up(simd, COUNTS, low) };
        let is_low = rank.cast_signed().simd_lt(count.cast_signed());
        let is_high = !is_low.to_vector().cast_unsigned();
        set = is_low.select(set, set >> u32::from(half));
        rank -= count & is_high;
        index |= is_high & half;
    }
    index
}

/// The cells that have no duck and are on no line of the breadcrumb, as a bitboard's quarters.
#[inline(always)]
pub(crate) fn open<S: Simd>(simd: S, ducks: &[Rows<S>], crumbs: Crumbs<S>) -> [S::u16s; 4] {
    let mut quarters = [S::u16s::splat(simd, 0); 4];
    for (index, &start) in ROW_STARTS[..ROWS].iter().enumerate() {
        let [own_row, column, diagonal] = crumbs.lines(simd, index);
        let mut closed = own_row | column | diagonal;
        for rows in ducks {
            closed |= rows[index];
        }
        let open = (!closed & row(POND, index)) >> indent(index) as u32;
        quarters[start / 16] |= open << (start % 16) as u32;
        if (ROW_STARTS[index + 1] - 1) / 16 > start / 16 {
            quarters[start / 16 + 1] |= open >> (16 - start % 16) as u32;
        }
    }
    quarters
}

/// A breadcrumb in each lane, as the bits of its column and of its diagonal.
#[derive(Clone, Copy)]
pub(crate) struct Crumbs<S: Simd> {
    column: S::u16s,
    diagonal: S::u16s,
}

impl<S: Simd> Crumbs<S> {
    /// The breadcrumbs on the cells that have these [`CODES`].
    #[inline(always)]
    pub(crate) fn new(simd: S, codes: S::u16s) -> Self {
        Self { column: bit(simd, codes & 15), diagonal: bit(simd, codes >> 4) }
    }

    /// Where the breadcrumb's own row, its column and its diagonal cross a row.
    #[inline(always)]
    fn lines(self, simd: S, row: usize) -> [S::u16s; 3] {
        let diagonal = self.diagonal >> (8 - row) as u32;
        let [all, none] = [S::u16s::splat(simd, u16::MAX), S::u16s::splat(simd, 0)];
        [diagonal.simd_eq(self.column).select(all, none), self.column, diagonal]
    }
}

/// `1 << index` in each lane. Before AVX-512, x86 cannot shift 16-bit lanes by different amounts.
#[inline(always)]
fn bit<S: Simd>(simd: S, index: S::u16s) -> S::u16s {
    let bytes =
        S::u16s::from_fn(simd, |lane| [0x0201, 0x0804, 0x2010, 0x8040, 0, 0, 0, 0][lane % 8]);
    bytes.swizzle_dyn_within_blocks(((index * 0x0101) ^ 0x0800).to_bytes())
}

/// Packs each colour's ducks toward the breadcrumbs.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "a row is taken from each colour")]
pub(crate) fn swim<S: Simd, const P: usize>(simd: S, ducks: &mut [Rows<S>; P], crumbs: Crumbs<S>) {
    let zero = [S::u16s::splat(simd, 0); P];
    // Each line becomes nine neighbouring bits. Along a row or a diagonal every cell has a column of
    // its own. Along a column the rows are shifted apart, onto the bits of their diagonals.
    let (mut across, mut down, mut slant) = (zero, zero, zero);
    for row in 0..ROWS {
        let [own_row, column, diagonal] = crumbs.lines(simd, row);
        for colour in 0..P {
            across[colour] |= ducks[colour][row] & own_row;
            down[colour] = (down[colour] << 1) | (ducks[colour][row] & column);
            slant[colour] |= ducks[colour][row] & diagonal;
        }
    }
    let across = changes(simd, across, crumbs.column, 0);
    let down = changes(simd, down, crumbs.diagonal, 4);
    let slant = changes(simd, slant, crumbs.column, 0);
    for row in 0..ROWS {
        let [own_row, column, diagonal] = crumbs.lines(simd, row);
        for colour in 0..P {
            ducks[colour][row] ^= (across[colour] & own_row)
                ^ ((down[colour] >> (8 - row) as u32) & column)
                ^ (slant[colour] & diagonal);
        }
    }
}

/// The bits that change when the ducks on a line, nine bits from `first`, pack toward its `crumb`.
#[inline(always)]
fn changes<S: Simd, const P: usize>(
    simd: S,
    before: [S::u16s; P],
    crumb: S::u16s,
    first: u16,
) -> [S::u16s; P] {
    let (mut after, mut taken) = (before, crumb);
    for colour in before {
        taken |= colour;
    }
    // First all pack toward the top: adding the bits below a gap to themselves moves them into it.
    for cell in first + 1..first + 9 {
        let is_gap = (taken & (1 << cell)).simd_eq(0);
        let below = is_gap.select(S::u16s::splat(simd, (1 << cell) - 1), S::u16s::splat(simd, 0));
        for colour in &mut after {
            *colour += *colour & below;
        }
    }
    // Then all move back down by the gaps that were above the breadcrumb.
    let gaps = (!(taken | (crumb - 1)) & (0x1ff << first)).count_ones();
    for step in [1, 2, 4] {
        let stays = (gaps & step).simd_eq(0);
        for colour in &mut after {
            *colour = stays.select(*colour, *colour >> u32::from(step));
        }
    }
    for colour in 0..P {
        after[colour] ^= before[colour];
    }
    after
}

/// A colour in five vectors, so that counting takes fewer steps: rows 5 to 8 lie above rows 0 to 3.
#[derive(Clone, Copy)]
pub(crate) struct Folded<S: Simd>(pub(crate) [S::u16s; 5]);

/// How far up the later rows lie.
const FOLD: u32 = 6;

/// A bitboard as [`Folded`] lays it out.
pub(crate) const fn fold(cells: u64) -> [u16; 5] {
    let (mut words, mut index) = ([0; 5], 0);
    while index < ROWS {
        words[index % 5] |= row(cells, index) << (FOLD * (index / 5) as u32);
        index += 1;
    }
    words
}

impl<S: Simd> Folded<S> {
    #[inline(always)]
    pub(crate) fn new(rows: &Rows<S>) -> Self {
        let mut words = [rows[4]; 5];
        for index in 0..4 {
            words[index] = rows[index] | (rows[index + 5] << FOLD);
        }
        Self(words)
    }

    /// For one word: the cells with a duck to the west, to the north-west and to the north-east.
    #[inline(always)]
    pub(crate) fn earlier(&self, index: usize) -> [S::u16s; 3] {
        let above = if index == 0 { self.0[4] << FOLD } else { self.0[index - 1] };
        [self.0[index] << 1, above << 1, above]
    }

    /// Likewise with a duck to the east, to the south-east and to the south-west.
    #[inline(always)]
    pub(crate) fn each_later(&self, index: usize) -> [S::u16s; 3] {
        let below = if index == 4 { self.0[0] >> FOLD } else { self.0[index + 1] };
        [self.0[index] >> 1, below >> 1, below]
    }

    /// The cells with any of those three.
    #[inline(always)]
    pub(crate) fn later(&self, index: usize) -> S::u16s {
        let [east, south_east, south_west] = self.each_later(index);
        east | south_east | south_west
    }

    /// Whether some duck touches no other.
    #[inline(always)]
    pub(crate) fn has_loner(&self, simd: S) -> S::mask16s {
        let mut loners = S::u16s::splat(simd, 0);
        for index in 0..5 {
            let [west, north_west, north_east] = self.earlier(index);
            loners |= self.0[index] & !(west | north_west | north_east | self.later(index));
        }
        loners.simd_ne(0)
    }

    /// As [`swim::euler_number`](crate::games::ducks::rules::swim::euler_number), in each lane.
    #[inline(always)]
    pub(crate) fn euler_number(&self, simd: S) -> S::i16s {
        let mut sums = S::u8s::splat(simd, 0);
        for index in 0..5 {
            let [west, north_west, north_east] = self.earlier(index);
            let open = self.0[index] & !north_west;
            sums += (open & !(west | north_east)).to_bytes().count_ones()
                - (open & west & north_east).to_bytes().count_ones();
        }
        sums.bitcast::<S::i8s>().pairwise_widening_add()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::{Portable, simd_level};
    use crate::base::rng::Rng;
    use crate::games::ducks::rules::swim;

    fn check<S: Simd>(simd: S, before: [u64; 4], crumb: usize) {
        let mut after = before;
        swim::swim::<4>(Portable, &mut after, crumb);
        let mut ducks = before
            .map(|cells| std::array::from_fn(|index| S::u16s::splat(simd, row(cells, index))));
        swim(simd, &mut ducks, Crumbs::new(simd, S::u16s::splat(simd, CODES[crumb].into())));
        for (rows, cells) in ducks.iter().zip(after) {
            let folded = Folded::<S>::new(rows);
            assert_eq!(folded.0.map(|word| word[1]), fold(cells));
            assert_eq!(
                i32::from(folded.euler_number(simd)[1]),
                swim::euler_number(Portable, cells)
            );
        }
    }

    #[test]
    fn lanes_swim_and_count_as_bitboards_do() {
        let mut rng = Rng::new(0);
        for (round, crumb) in (0..CELLS).cycle().take(6000).enumerate() {
            let mut ducks = [0; 4];
            for cell in (0..CELLS).filter(|&cell| cell != crumb) {
                if let Some(colour) = ducks.get_mut(rng.below(2 + round as u64 % 17) as usize) {
                    *colour |= 1 << cell;
                }
            }
            fearless_simd::dispatch!(simd_level(), simd => check(simd, ducks, crumb));
        }
    }
}
