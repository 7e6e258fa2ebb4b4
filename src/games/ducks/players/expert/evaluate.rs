//! The expert's evaluation: all of a position's children, made and judged in SIMD lanes.

use crate::base::bitset::{Action, bits, low_bits};
use crate::base::cpu::Portable;
use crate::base::rng::Rng;
use crate::game::rules::Game;
use crate::games::ducks::Ducks;
use crate::games::ducks::fast::children::Children;
use crate::games::ducks::fast::lanes::{self, Folded};
use crate::games::ducks::rules::bitboard::{self, CELLS, POND};
use crate::games::ducks::rules::{Phase, Position, Rules};
use crate::search::alpha_beta::{HANDOVER, Moves, SKIP, Tree, WIN};
use fearless_simd::prelude::*;

/// What is counted of a colour: its groups; those beyond two, and beyond four; touching pairs; lone
/// ducks; the water next to it; and its ducks at least two, three and four cells from the centre.
pub(super) const FEATURES: usize = 9;

/// What each feature is worth, for the searcher's own colour and for its best rival's.
pub(super) type Weights = [[i16; FEATURES]; 2];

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

/// A colour's worth in each lane, given its Euler number.
#[inline(always)]
fn worth<S: Simd>(
    simd: S,
    ducks: &Folded<S>,
    groups: S::i16s,
    weights: &[i16; FEATURES],
) -> S::i16s {
    const RINGS: [[u16; 5]; 3] = [beyond(1), beyond(2), beyond(3)];
    let mut counts = [S::u16s::splat(simd, 0); 6];
    for (index, pond) in const { lanes::fold(POND) }.into_iter().enumerate() {
        let (own, [west, north_west, north_east]) = (ducks.0[index], ducks.earlier(index));
        let next_to = west | north_west | north_east | ducks.later(index);
        // A duck's earlier neighbours are added as a two-digit binary number.
        let twos = (west & north_west) | (north_east & (west | north_west));
        counts[0] += (own & (west ^ north_west ^ north_east)).count_ones()
            + ((own & twos).count_ones() << 1);
        counts[1] += (own & !next_to).count_ones();
        counts[2] += (next_to & !own & pond).count_ones();
        for ring in 0..3 {
            counts[3 + ring] += (own & RINGS[ring][index]).count_ones();
        }
    }
    let mut sum =
        groups * weights[0] + (groups - 2).max(0) * weights[1] + (groups - 4).max(0) * weights[2];
    for (count, &weight) in counts.into_iter().zip(&weights[3..]) {
        sum += count.cast_signed() * weight;
    }
    sum
}

/// The game of `P` players as one seat searches it.
pub(super) struct Evaluator<'a, const P: usize> {
    pub(super) game: &'a Ducks,
    pub(super) seat: usize,
    pub(super) weights: &'a Weights,
}

impl<const P: usize> Evaluator<'_, P> {
    /// The highest Euler number that a colour which has finished can have.
    #[inline(always)]
    fn most_groups(&self) -> i16 {
        Rules::<_, P> { game: self.game, kernel: Portable }.most_groups() as i16
    }

    /// The position after a breadcrumb, by the rules themselves.
    #[inline(always)]
    fn after(&self, position: &Position, cell: u8) -> Position {
        let mut next = *position;
        self.game.apply(&mut next, cell.into());
        next
    }

    fn expand_on<S: Simd>(&self, simd: S, position: &Position, moves: &mut Moves) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (children, own_turn) =
                    (Children::<P>::of(simd, position), usize::from(position.mover) == self.seat);
                let mut may_end = 0;
                for first in (0..children.count).step_by(S::u16s::LEN) {
                    let (mut own, mut rival) =
                        (S::i16s::splat(simd, 0), S::i16s::splat(simd, i16::MIN));
                    for (colour, rows) in children.make(simd, first).iter().enumerate() {
                        let ducks = Folded::new(rows);
                        let groups = ducks.euler_number(simd);
                        may_end |= groups.simd_le(self.most_groups()).to_bitmask() << first;
                        let worth = worth(
                            simd,
                            &ducks,
                            groups,
                            &self.weights[usize::from(colour != self.seat)],
                        );
                        if colour == self.seat { own = worth } else { rival = rival.max(worth) }
                    }
                    let used = S::i16s::from_fn(simd, |lane| lane as i16)
                        .simd_lt((children.count - first) as i16);
                    let values = used.select(
                        if own_turn { own - rival } else { rival - own },
                        S::i16s::splat(simd, SKIP),
                    );
                    values.store_slice(&mut moves.values[first..][..S::u16s::LEN]);
                }
                moves.actions = children.cells;
                for slot in bits(may_end & low_bits(children.count)) {
                    let finishers = self.after(position, children.cells[slot]).finishers;
                    if finishers.contains(position.mover.into()) {
                        moves.values[slot] = WIN;
                    } else if !finishers.is_empty() {
                        moves.values[slot] =
                            if own_turn || finishers.contains(self.seat) { -WIN } else { HANDOVER };
                    }
                }
            },
        );
    }
}

impl<S: Simd, const P: usize> Tree<S> for Evaluator<'_, P> {
    type Position = Position;

    #[inline(always)]
    fn expand(&self, simd: S, position: &Position, moves: &mut Moves) {
        self.expand_on(simd, position, moves);
    }

    fn mover_wins(&self, simd: S, position: &Position) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                // Two colours are enough here: the mover's, and all the others as one.
                let own = position.ducks[usize::from(position.mover) % P];
                let two_colours =
                    Position { ducks: [own, position.occupied() ^ own, 0, 0], ..*position };
                let (children, mut may_win) = (Children::<2>::of(simd, &two_colours), 0);
                for first in (0..children.count).step_by(S::u16s::LEN) {
                    let groups = Folded::new(&children.make(simd, first)[0]).euler_number(simd);
                    may_win |= groups.simd_le(self.most_groups()).to_bitmask() << first;
                }
                let wins = |slot: usize| {
                    self.after(position, children.cells[slot])
                        .finishers
                        .contains(position.mover.into())
                };
                bits(may_win & low_bits(children.count)).any(wins)
            },
        )
    }

    #[inline(always)]
    fn child(&self, position: &Position, action: Action) -> Option<Position> {
        Some(self.after(position, action as u8)).filter(|child| child.phase == Phase::Breadcrumb)
    }

    #[inline(always)]
    fn is_own_turn(&self, position: &Position) -> bool {
        usize::from(position.mover) == self.seat
    }

    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        let rest = u64::from(position.crumb) << 8 | u64::from(position.mover);
        position.ducks[..P].iter().fold(Rng(rest).word(), |key, ducks| Rng(key ^ ducks).word())
    }
}
