//! The pond's geometry. A bitboard, or set of cells, is a `u64` with the cells in row order.

use crate::base::bitset::bits;

pub(crate) const CELLS: usize = 61;
pub(crate) const POND: u64 = (1 << CELLS) - 1;
/// Stands for the breadcrumb's cell before the first turn. It has no lines.
pub(crate) const NO_CELL: u8 = 63;

pub(crate) const ROW_STARTS: [usize; 10] = [0, 5, 11, 18, 26, 35, 43, 50, 56, 61];

/// The edge cells, clockwise from a1.
pub(crate) const RING: [u8; 24] =
    [0, 1, 2, 3, 4, 10, 17, 25, 34, 42, 49, 55, 60, 59, 58, 57, 56, 50, 43, 35, 26, 18, 11, 5];

pub(crate) const EDGE: u64 = {
    let (mut edge, mut index) = (0, 0);
    while index < RING.len() {
        edge |= 1 << RING[index];
        index += 1;
    }
    edge
};

/// The ring cells among `cells`, as bits in ring order.
#[inline(always)]
pub(crate) fn in_ring_order(cells: u64) -> u64 {
    static BY_BYTE: [[u32; 256]; 8] = {
        let (mut table, mut index) = ([[0; 256]; 8], 0);
        while index < 256 * RING.len() {
            let (byte, cell) = (index % 256, RING[index / 256] as usize);
            table[cell / 8][byte] |= ((byte as u32 >> (cell % 8)) & 1) << (index / 256);
            index += 1;
        }
        table
    };
    let bytes = BY_BYTE.iter().zip(cells.to_le_bytes());
    bytes.fold(0, |ring, (table, byte)| ring | table[usize::from(byte)]).into()
}

/// The reverse of [`in_ring_order`].
#[inline(always)]
pub(crate) fn from_ring_order(ring: u32) -> u64 {
    static BY_BYTE: [[u64; 256]; 3] = {
        let (mut table, mut index) = ([[0; 256]; 3], 0);
        while index < 256 * RING.len() {
            let (byte, place) = (index % 256, index / 256);
            table[place / 8][byte] |= ((byte as u64 >> (place % 8)) & 1) << RING[place];
            index += 1;
        }
        table
    };
    let bytes = BY_BYTE.iter().zip(ring.to_le_bytes());
    bytes.fold(0, |cells, (table, byte)| cells | table[usize::from(byte)])
}

#[cfg(target_arch = "x86_64")]
pub(crate) const NORTH_WEST: usize = 0;
pub(crate) const WEST: usize = 1;
pub(crate) const EAST: usize = 2;
pub(crate) const SOUTH_EAST: usize = 3;
#[cfg(target_arch = "x86_64")]
pub(crate) const NORTH_EAST: usize = 4;
pub(crate) const SOUTH_WEST: usize = 5;
/// Each direction as a change of row and of axial column.
const STEPS: [(i32, i32); 6] = [(-1, -1), (0, -1), (0, 1), (1, 1), (-1, 0), (1, 0)];

pub(crate) const fn row_of(cell: usize) -> usize {
    let mut row = 0;
    while ROW_STARTS[row + 1] <= cell {
        row += 1;
    }
    row
}

/// The axial column of a row's first cell.
pub(crate) const fn indent(row: usize) -> i32 {
    row.saturating_sub(4) as i32
}

/// A cell's axial column and its row, counted from the centre.
pub(crate) fn coordinates(cell: usize) -> (i32, i32) {
    let row = row_of(cell);
    ((cell - ROW_STARTS[row]) as i32 + indent(row) - 4, row as i32 - 4)
}

pub(crate) const fn neighbour(cell: usize, direction: usize) -> Option<usize> {
    let row = row_of(cell);
    let column = (cell - ROW_STARTS[row]) as i32 + indent(row) + STEPS[direction].1;
    let row = row as i32 + STEPS[direction].0;
    if row < 0 || row > 8 {
        return None;
    }
    let (row, place) = (row as usize, column - indent(row as usize));
    if place < 0 || ROW_STARTS[row] + place as usize >= ROW_STARTS[row + 1] {
        return None;
    }
    Some(ROW_STARTS[row] + place as usize)
}

/// The cells that have a neighbour in this direction.
pub(crate) const fn with_neighbour(direction: usize) -> u64 {
    let (mut cells, mut cell) = (0, 0);
    while cell < CELLS {
        if neighbour(cell, direction).is_some() {
            cells |= 1 << cell;
        }
        cell += 1;
    }
    cells
}

/// The six lines out from one cell.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Star {
    /// Each line's cells, by direction.
    pub(crate) lines: [u64; 6],
    /// The cell itself and all its lines.
    pub(crate) barred: u64,
    pub(crate) neighbours: u64,
}

/// By cell, by direction: the `n` nearest cells of the line, for each `n`.
pub(crate) static NEAREST: [[[u64; 9]; 6]; 64] = {
    let mut table = [[[0; 9]; 6]; 64];
    let mut index = 0;
    while index < CELLS * 6 {
        let (mut cell, direction) = (index / 6, index % 6);
        let nearest = &mut table[cell][direction];
        let mut count = 1;
        while count < 9 {
            nearest[count] = nearest[count - 1];
            if let Some(next) = neighbour(cell, direction) {
                cell = next;
                nearest[count] |= 1 << cell;
            }
            count += 1;
        }
        index += 1;
    }
    table
};

static STARS: [Star; 64] = {
    let mut stars = [Star { lines: [0; 6], barred: 0, neighbours: 0 }; 64];
    let mut index = 0;
    while index < CELLS * 6 {
        let (cell, direction) = (index / 6, index % 6);
        let nearest = &NEAREST[cell][direction];
        stars[cell].lines[direction] = nearest[8];
        stars[cell].barred |= nearest[8] | (1 << cell);
        stars[cell].neighbours |= nearest[1];
        index += 1;
    }
    stars
};

#[inline(always)]
pub(crate) const fn star(cell: usize) -> &'static Star {
    &STARS[cell % 64]
}

pub(crate) fn cell_name(cell: usize) -> String {
    let row = row_of(cell);
    let characters = [b'a' + row as u8, b'1' + (cell - ROW_STARTS[row]) as u8];
    characters.map(char::from).iter().collect()
}

pub(crate) fn cell_names(cells: u64) -> Vec<String> {
    bits(cells).map(cell_name).collect()
}

pub(crate) fn parse_cell(name: &str) -> Option<usize> {
    let &[row @ b'a'..=b'i', place @ b'1'..=b'9'] = name.as_bytes() else { return None };
    let row = usize::from(row - b'a');
    Some(ROW_STARTS[row] + usize::from(place - b'1')).filter(|&cell| cell < ROW_STARTS[row + 1])
}

/// The connected group of `ducks` that holds the lowest cell; empty if there are none.
#[inline(always)]
pub(crate) fn first_group(ducks: u64) -> u64 {
    let mut frontier = ducks & ducks.wrapping_neg();
    let mut unseen = ducks ^ frontier;
    while frontier != 0 {
        let found = star(frontier.trailing_zeros() as usize).neighbours & unseen;
        unseen ^= found;
        frontier = (frontier & (frontier - 1)) | found;
    }
    ducks ^ unseen
}

/// The size of the largest connected group.
#[inline(always)]
pub(crate) fn largest_group(mut ducks: u64) -> u32 {
    let mut largest = 0;
    while ducks.count_ones() > largest {
        let group = first_group(ducks);
        largest = largest.max(group.count_ones());
        ducks ^= group;
    }
    largest
}
