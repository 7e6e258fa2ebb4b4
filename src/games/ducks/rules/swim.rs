//! Moving ducks and counting their groups on bitboards, once with PEXT and PDEP and once without.

use super::bitboard::{self, CELLS, NEAREST, SOUTH_EAST, SOUTH_WEST, WEST};
#[cfg(target_arch = "x86_64")]
use super::bitboard::{EAST, NORTH_EAST, NORTH_WEST};
use crate::base::bitset::bits;
use crate::base::cpu::Kernel;

/// Packs the ducks of the first `P` colours toward a breadcrumb on `cell`, which is free.
#[inline(always)]
pub(crate) fn swim<const P: usize>(_kernel: impl Kernel, ducks: &mut [u64; 4], cell: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(bmi2) = _kernel.bmi2() {
        return swim_by_pext::<P>(bmi2, ducks, cell);
    }
    swim_one_by_one::<P>(ducks, cell);
}

/// The cells whose north-west neighbour is in `cells`, and those whose north-east one is.
#[inline(always)]
fn below(_kernel: impl Kernel, cells: u64) -> (u64, u64) {
    #[cfg(target_arch = "x86_64")]
    if let Some(bmi2) = _kernel.bmi2() {
        let south_east = bmi2.extract(cells, const { bitboard::with_neighbour(SOUTH_EAST) });
        let south_west = bmi2.extract(cells, const { bitboard::with_neighbour(SOUTH_WEST) });
        return (
            bmi2.deposit(south_east, const { bitboard::with_neighbour(NORTH_WEST) }),
            bmi2.deposit(south_west, const { bitboard::with_neighbour(NORTH_EAST) }),
        );
    }
    (shift(cells, const { strides(SOUTH_EAST) }), shift(cells, const { strides(SOUTH_WEST) }))
}

/// The Euler number: how many groups the ducks form, less the number of holes in them. It is never
/// more than the groups, and far cheaper than a flood fill.
///
/// It is cells − touching pairs + touching triples, summed over each duck and its three earlier
/// neighbours: +1 with none of them, and −1 with the outer two alone.
#[inline(always)]
pub(crate) fn euler_number(kernel: impl Kernel, ducks: u64) -> i32 {
    let west = (ducks << 1) & const { bitboard::with_neighbour(WEST) };
    let (north_west, north_east) = below(kernel, ducks);
    let open = ducks & !north_west;
    (open & !(west | north_east)).count_ones() as i32
        - (open & west & north_east).count_ones() as i32
}

/// For a move by one cell: the cells that move 5, 6, 7, 8 and 9 bits up.
const fn strides(direction: usize) -> [u64; 5] {
    let (mut masks, mut cell) = ([0; 5], 0);
    while cell < CELLS {
        if let Some(next) = bitboard::neighbour(cell, direction) {
            masks[next - cell - 5] |= 1 << cell;
        }
        cell += 1;
    }
    masks
}

#[inline(always)]
fn shift(cells: u64, strides: [u64; 5]) -> u64 {
    (0..5).fold(0, |moved, index| moved | ((cells & strides[index]) << (index + 5)))
}

/// By breadcrumb and by cell on one of its lines: that line's direction.
static DIRECTIONS: [[u8; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut index = 0;
    while index < CELLS * 6 {
        let (crumb, direction) = (index / 6, index % 6);
        let mut cell = crumb;
        while let Some(next) = bitboard::neighbour(cell, direction) {
            table[crumb][next] = direction as u8;
            cell = next;
        }
        index += 1;
    }
    table
};

#[inline(always)]
fn swim_one_by_one<const P: usize>(ducks: &mut [u64; 4], cell: usize) {
    let cell = cell % 64;
    let lines = bitboard::star(cell).barred;
    let before = *ducks;
    let swimmers = (0..P).fold(0, |all, colour| all | before[colour]) & lines;
    ducks[..P].iter_mut().for_each(|colour| *colour &= !lines);
    // One byte for each direction: how many ducks have arrived.
    let mut arrived = 0_u64;
    let mut arrive = |duck: usize| {
        let direction = usize::from(DIRECTIONS[cell][duck]);
        let (nearest, count) = (&NEAREST[cell][direction], (arrived >> (8 * direction)) & 7);
        let target = nearest[count as usize] ^ nearest[count as usize + 1];
        arrived += 1 << (8 * direction);
        for colour in 0..P {
            ducks[colour] |= target & ((before[colour] >> duck) & 1).wrapping_neg();
        }
    };
    // Nearest first: upward through the later cells, and downward through the earlier.
    let mut earlier = swimmers & ((1 << cell) - 1);
    bits(swimmers ^ earlier).for_each(&mut arrive);
    while let Some(duck) = earlier.checked_ilog2() {
        arrive(duck as usize);
        earlier ^= 1 << duck;
    }
}

/// Swimming keeps the order of the cells on a line. The north-west, west, east and south-east
/// lines follow one another in cell order, and so do the other two, so a colour moves in two
/// extracts and two deposits.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn swim_by_pext<const P: usize>(bmi2: crate::base::cpu::Bmi2, ducks: &mut [u64; 4], cell: usize) {
    let lines = &bitboard::star(cell).lines;
    let all = (0..P).fold(0, |all, colour| all | ducks[colour]);
    let from = |direction: usize| all & lines[direction];
    // On a line of later cells the ducks end up first, and on one of earlier cells the gaps do.
    let after = |line: u64, like: u64| bmi2.deposit(u64::MAX << (line & like).count_ones(), line);
    let later = |direction: usize| lines[direction] ^ after(lines[direction], all);
    let earlier = |direction: usize| after(lines[direction], !all);
    let from_four = from(NORTH_WEST) | from(WEST) | from(EAST) | from(SOUTH_EAST);
    let to_four = earlier(NORTH_WEST) | earlier(WEST) | later(EAST) | later(SOUTH_EAST);
    let from_two = from(NORTH_EAST) | from(SOUTH_WEST);
    let to_two = earlier(NORTH_EAST) | later(SOUTH_WEST);
    let still = all ^ from_four ^ from_two;
    let mut last = still | to_four | to_two;
    for colour in &mut ducks[..P - 1] {
        *colour = (*colour & still)
            | bmi2.deposit(bmi2.extract(*colour, from_four), to_four)
            | bmi2.deposit(bmi2.extract(*colour, from_two), to_two);
        last ^= *colour;
    }
    ducks[P - 1] = last;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::{Cpu, with_kernel};
    use crate::base::rng::Rng;

    /// Walks each line, one cell at a time.
    fn slow_swim(ducks: [u64; 4], crumb: usize) -> [u64; 4] {
        let mut after = ducks.map(|colour| colour & !bitboard::star(crumb).barred);
        for direction in 0..6 {
            let next = |&cell: &usize| bitboard::neighbour(cell, direction);
            let line: Vec<usize> = std::iter::successors(next(&crumb), next).collect();
            let colour_at = |cell: &usize| ducks.iter().position(|set| (set >> cell) & 1 != 0);
            for (colour, cell) in line.iter().filter_map(colour_at).zip(&line) {
                after[colour] |= 1 << cell;
            }
        }
        after
    }

    #[test]
    fn both_kernels_swim_like_a_walk_along_each_line() {
        let mut rng = Rng::new(0);
        for crumb in (0..CELLS).cycle().take(6000) {
            let mut ducks = [0; 4];
            for cell in (0..CELLS).filter(|&cell| cell != crumb) {
                if let Some(colour) = ducks.get_mut(rng.below(7) as usize) {
                    *colour |= 1 << cell;
                }
            }
            for cpu in [Cpu::Portable, Cpu::best()] {
                let mut after = ducks;
                with_kernel!(cpu, kernel => swim::<4>(kernel, &mut after, crumb));
                assert_eq!(after, slow_swim(ducks, crumb));
            }
        }
    }

    #[test]
    fn the_euler_number_is_what_flood_fills_count() {
        let groups = |mut cells: u64| {
            std::iter::from_fn(move || {
                let group = bitboard::first_group(cells);
                cells ^= group;
                (group != 0).then_some(group)
            })
        };
        let mut rng = Rng::new(0);
        for _ in 0..4000 {
            let ducks = rng.word() & bitboard::POND;
            let holes = groups(bitboard::POND ^ ducks).filter(|water| water & bitboard::EDGE == 0);
            let expected = groups(ducks).count() as i32 - holes.count() as i32;
            for cpu in [Cpu::Portable, Cpu::best()] {
                assert_eq!(with_kernel!(cpu, kernel => euler_number(kernel, ducks)), expected);
            }
        }
    }
}
