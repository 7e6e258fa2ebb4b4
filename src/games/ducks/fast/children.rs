//! All of a position's children, made in SIMD lanes.

use super::lanes::{self, CODES, Crumbs, Folded, ROWS, Rows};
use crate::base::bitset::{bits, low_bits};
use crate::base::cpu::{Portable, simd_level};
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::{Position, Rules};
use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};

/// A position's legal breadcrumbs, to be dropped a vector at a time.
pub(crate) struct Children<const P: usize> {
    ducks: [[u16; ROWS]; P],
    pub(crate) cells: [u8; 64],
    codes: [u16; 64],
    pub(crate) count: usize,
}

impl<const P: usize> Children<P> {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(simd: S, position: &Position) -> Self {
        let open = Rules::<Portable, P>::open_cells(position.ducks, position.barred());
        let mask = mask8x64::from_bitmask(simd, open);
        let cells = u8x64::from_fn(simd, |cell| cell as u8).compress(mask).to_array();
        let (low, high) = u8x64::from_slice(simd, &CODES).compress(mask).widen();
        let (mut ducks, mut codes) = ([[0; ROWS]; P], [0; 64]);
        low.store_slice(&mut codes[..32]);
        high.store_slice(&mut codes[32..]);
        for (rows, cells) in ducks.iter_mut().zip(position.ducks) {
            for (index, row) in rows.iter_mut().enumerate() {
                *row = lanes::row(cells, index);
            }
        }
        Self { ducks, cells, codes, count: open.count_ones() as usize }
    }

    /// The children from number `first` on, one in each lane.
    #[inline(always)]
    pub(crate) fn make<S: Simd>(&self, simd: S, first: usize) -> [Rows<S>; P] {
        let mut ducks = [[S::u16s::splat(simd, 0); ROWS]; P];
        for (vectors, rows) in ducks.iter_mut().zip(&self.ducks) {
            for (vector, &row) in vectors.iter_mut().zip(rows) {
                *vector = S::u16s::splat(simd, row);
            }
        }
        let codes = S::u16s::from_slice(simd, &self.codes[first..][..S::u16s::LEN]);
        lanes::swim(simd, &mut ducks, Crumbs::new(simd, codes));
        ducks
    }
}

/// The cells on which a breadcrumb may let one of the first `N` of two colours finish.
#[inline(always)]
fn suspects<S: Simd, const N: usize>(simd: S, game: &Ducks, position: &Position) -> u64 {
    let (children, mut slots) = (Children::<2>::of(simd, position), 0);
    for first in (0..children.count).step_by(S::u16s::LEN) {
        for rows in &children.make(simd, first)[..N] {
            let groups = Folded::new(rows).euler_number(simd);
            slots |= groups.simd_le(game.most_groups()).to_bitmask() << first;
        }
    }
    bits(slots & low_bits(children.count)).fold(0, |cells, slot| cells | 1 << children.cells[slot])
}

/// The cells on which a breadcrumb lets a colour finish, and a few others.
pub(crate) fn may_finish(game: &Ducks, position: &Position, colour: usize) -> u64 {
    // Two colours are enough: this one, and all the others as one.
    let own = position.ducks[colour];
    let position = Position { ducks: [own, position.occupied() ^ own, 0, 0], ..*position };
    dispatch!(simd_level(), simd => suspects::<_, 1>(simd, game, &position))
}

/// Likewise, for any colour.
pub(crate) fn may_end(game: &Ducks, position: &Position) -> u64 {
    match game.options.players {
        2 => dispatch!(simd_level(), simd => suspects::<_, 2>(simd, game, position)),
        players => (0..players).fold(0, |cells, colour| cells | may_finish(game, position, colour)),
    }
}
