//! The rules of Feed the Ducks, compiled for each kernel and number of players.

pub(crate) mod bitboard;
pub(crate) mod options;
pub(crate) mod rings;
pub(crate) mod save;
pub(crate) mod swim;

use super::{AtLimit, Ducks, Setup};
use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::cpu::Kernel;
use crate::base::rng::{Rng, choose};
use crate::game::rules::{Turn, pick};
use bitboard::{CELLS, EDGE, NO_CELL, POND, RING};
use rings::Rings;

/// Each seat's colour.
pub(crate) const COLOURS: [&str; 4] = ["white", "black", "red", "blue"];

/// The id of `winner white`. The placements follow the winners.
pub(crate) const WINNER: Action = CELLS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    Breadcrumb,
    /// The seats are filling the ring.
    Place,
    /// Chance is filling the ring.
    Deal,
    /// The mover is picking among several finishers.
    Winner,
    Over,
}

/// A position of [`Ducks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Each seat's cells.
    pub(crate) ducks: [u64; 4],
    /// Breadcrumbs dropped.
    pub(crate) turns: u32,
    pub(crate) crumb: u8,
    /// 0 while chance deals; the last to drop a breadcrumb once the game is over.
    pub(crate) mover: u8,
    pub(crate) phase: Phase,
    /// The finishers while the mover picks among them, then the winners.
    pub(crate) finishers: Seats,
}

impl Position {
    pub(crate) const EMPTY: Self = Self {
        ducks: [0; 4],
        turns: 0,
        crumb: NO_CELL,
        mover: 0,
        phase: Phase::Place,
        finishers: Seats(0),
    };

    #[inline(always)]
    pub(crate) fn occupied(&self) -> u64 {
        self.ducks.iter().fold(0, |all, colour| all | colour)
    }

    /// The name of the breadcrumb's cell, once one has fallen.
    pub(crate) fn breadcrumb(&self) -> Option<String> {
        (self.crumb != NO_CELL).then(|| bitboard::cell_name(self.crumb.into()))
    }

    /// The breadcrumb's cell and its lines.
    #[inline(always)]
    pub(crate) fn barred(&self) -> u64 {
        bitboard::star(self.crumb.into()).barred
    }

    #[inline(always)]
    pub(crate) fn turn(&self) -> Turn {
        match self.phase {
            Phase::Deal => Turn::Chance,
            Phase::Over => Turn::Over,
            _ => Turn::Seat(self.mover.into()),
        }
    }

    #[inline(always)]
    pub(crate) fn winners(&self) -> Seats {
        if self.phase == Phase::Over { self.finishers } else { Seats(0) }
    }

    /// Puts a duck on the ring, and ends the setup if that fills it.
    #[inline(always)]
    pub(crate) fn place(&mut self, colour: usize, ring_index: usize) {
        let (duck, others) = (1 << RING[ring_index], self.occupied());
        // A write to just one colour would stall the wide reads that follow it.
        for (own, ducks) in self.ducks.iter_mut().enumerate() {
            *ducks |= duck & u64::from(own == colour).wrapping_neg();
        }
        if others | duck == EDGE {
            self.phase = Phase::Breadcrumb;
        }
    }
}

impl Ducks {
    /// The most groups that a colour which has finished can have.
    #[inline(always)]
    pub(crate) fn most_groups(&self) -> i16 {
        1 + i16::from(self.stragglers)
    }

    /// The colour that a seat's placement puts on the ring, and the cell in ring order.
    #[inline(always)]
    pub(crate) fn placement(&self, action: Action) -> (usize, usize) {
        let index = action - WINNER - self.options.players;
        (index / RING.len(), index % RING.len())
    }
}

/// A game of `P` players on kernel `K`.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a, K, const P: usize> {
    pub(crate) game: &'a Ducks,
    pub(crate) kernel: K,
}

impl<K: Kernel, const P: usize> Rules<'_, K, P> {
    const EACH: u32 = (RING.len() / P) as u32;

    /// The cells on which a breadcrumb may fall.
    #[inline(always)]
    pub(crate) fn open_cells(ducks: [u64; 4], barred: u64) -> u64 {
        ducks[..P].iter().fold(POND & !barred, |open, colour| open & !colour)
    }

    /// A quick filter: true for every colour that has finished, and for few others.
    #[inline(always)]
    pub(crate) fn may_finish(&self, ducks: u64) -> bool {
        swim::euler_number(self.kernel, ducks) <= self.game.most_groups().into()
    }

    #[inline(always)]
    pub(crate) fn finishers(&self, position: &Position) -> Seats {
        let mut finishers = 0;
        for (colour, &ducks) in position.ducks[..P].iter().enumerate() {
            if self.may_finish(ducks) && bitboard::largest_group(ducks) >= self.game.goal {
                finishers |= 1 << colour;
            }
        }
        Seats(finishers)
    }

    /// Checks the goal after a breadcrumb, and ends the game or passes the turn.
    #[inline(always)]
    pub(crate) fn check_goal(&self, position: &mut Position) {
        position.finishers = self.finishers(position);
        match position.finishers.0 {
            0 if position.turns < self.game.options.max_turns => Self::pass(position),
            0 if self.game.options.at_limit == AtLimit::Largest => {
                (position.finishers, position.phase) = (largest(&position.ducks[..P]), Phase::Over);
            }
            set if set & set.wrapping_sub(1) == 0 => position.phase = Phase::Over,
            _ => position.phase = Phase::Winner,
        }
    }

    #[inline(always)]
    fn pass(position: &mut Position) {
        position.mover = (position.mover + 1) % P as u8;
    }

    /// While the seats fill the ring: the colours with ducks left, and the free ring cells.
    #[inline(always)]
    pub(crate) fn placements(position: &Position) -> (u64, u64) {
        let left = |colour: usize| u64::from(position.ducks[colour].count_ones() < Self::EACH);
        let colours = (0..P).fold(0, |colours, colour| colours | (left(colour) << colour));
        (colours, bitboard::in_ring_order(!position.occupied()))
    }

    /// The id that puts this colour on the ring's first cell.
    #[inline(always)]
    pub(crate) fn first_placement(colour: usize) -> Action {
        WINNER + P + RING.len() * colour
    }

    /// The legal steps in the phases that are rare for a seat.
    #[inline(always)]
    fn other_steps(&self, position: &Position) -> ActionSet {
        match position.phase {
            Phase::Deal => {
                let node = Rings::get(P).after(&position.ducks);
                (0..P).filter(|&colour| node.weight(colour) > 0).collect()
            }
            Phase::Winner => ActionSet::from_word(WINNER, position.finishers.0.into()),
            _ => ActionSet::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn legal(&self, position: &Position) -> ActionSet {
        match position.phase {
            Phase::Breadcrumb => {
                ActionSet::from_word(0, Self::open_cells(position.ducks, position.barred()))
            }
            Phase::Place => {
                let (colours, free) = Self::placements(position);
                (0..P).fold(ActionSet::default(), |legal, colour| {
                    legal.with_word(Self::first_placement(colour), free * ((colours >> colour) & 1))
                })
            }
            _ => self.other_steps(position),
        }
    }

    /// The part of a turn that comes before [`check_goal`](Self::check_goal).
    #[inline(always)]
    pub(crate) fn drop_crumb(&self, position: &mut Position, cell: usize) {
        swim::swim::<P>(self.kernel, &mut position.ducks, cell);
        position.crumb = cell as u8;
        position.turns += 1;
    }

    #[inline(always)]
    pub(crate) fn apply(&self, position: &mut Position, action: Action) {
        match position.phase {
            Phase::Breadcrumb => {
                self.drop_crumb(position, action);
                self.check_goal(position);
            }
            Phase::Place => {
                let (colour, cell) = self.game.placement(action);
                position.place(colour, cell);
                Self::pass(position);
            }
            Phase::Deal => position.place(action, position.occupied().count_ones() as usize),
            Phase::Winner => {
                position.finishers = Seats(1 << (action - WINNER));
                position.phase = Phase::Over;
            }
            Phase::Over => {}
        }
    }

    #[inline(always)]
    pub(crate) fn random_action(&self, position: &Position, word: u64) -> Action {
        let select = |set: u64, rank| self.kernel.select(set, rank);
        match position.phase {
            Phase::Breadcrumb => {
                let open = Self::open_cells(position.ducks, position.barred());
                select(open, choose(word, open.count_ones() as usize))
            }
            Phase::Place => {
                let (colours, free) = Self::placements(position);
                let (cells, count) = (free.count_ones() as usize, colours.count_ones() as usize);
                // `colour` equals `rank / cells`, but needs no division.
                let (colour, rank) = (choose(word, count), choose(word, count * cells));
                Self::first_placement(select(colours, colour)) + select(free, rank - colour * cells)
            }
            _ => pick(&self.other_steps(position), word),
        }
    }

    /// Fills the rest of a random ring. One draw picks among all the valid rings, which gives each
    /// cell's colours their right weights.
    #[inline(always)]
    pub(crate) fn deal(
        &self,
        position: &mut Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Position, Action),
    ) {
        let rings = Rings::get(P);
        if P == 2 && position.occupied() == 0 {
            let white = rings.listed[rng.below(rings.listed.len() as u64) as usize];
            // Where nobody looks at the steps, the compiler drops this loop.
            let mut shown = *position;
            for (index, cell) in RING.into_iter().enumerate() {
                let colour = usize::from((white >> cell) & 1 == 0);
                seen(&shown, colour);
                shown.place(colour, index);
            }
            (position.ducks, position.phase) = ([white, EDGE ^ white, 0, 0], Phase::Breadcrumb);
            return;
        }
        let mut node = rings.after(&position.ducks);
        let mut number = rng.below(node.count());
        for index in position.occupied().count_ones() as usize..RING.len() {
            let colour = rings.descend::<P>(&mut node, &mut number);
            seen(position, colour);
            position.place(colour, index);
        }
    }
}

/// The colours whose largest group is as large as any.
#[cold]
fn largest(ducks: &[u64]) -> Seats {
    let size = |colour: usize| bitboard::largest_group(ducks[colour]);
    let best = (0..ducks.len()).map(size).max();
    (0..ducks.len()).filter(|&colour| Some(size(colour)) == best).collect()
}

/// The position before any step.
pub(crate) fn start(setup: &Setup) -> Position {
    let mut position = Position::EMPTY;
    match setup {
        Setup::Place => {}
        Setup::Random => position.phase = Phase::Deal,
        Setup::Ring(seats) => {
            seats.iter().enumerate().for_each(|(index, &seat)| position.place(seat.into(), index));
        }
    }
    position
}
