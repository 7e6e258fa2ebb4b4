//! The setups of the SIMD playout's games. Random seats fill many rings at once, in lanes.

use super::lanes::{LANES, load, store};
use crate::base::bitset::{MAX_PLAYERS, low_bits};
use crate::base::cpu::{Kernel, Portable};
use crate::base::rng::Rng;
use crate::base::rng_lanes;
use crate::game::playout::Ongoing;
use crate::game::series::{Observer, Series, Streams};
use crate::games::ducks::rules::bitboard::{self, RING};
use crate::games::ducks::rules::rings::Rings;
use crate::games::ducks::rules::{Phase, Position, Rules};
use fearless_simd::{Level, dispatch, prelude::*};

const STEPS: usize = RING.len();

/// The games of a series, each brought as far as its first breadcrumb.
#[repr(C, align(64))]
pub(crate) struct Setups<const P: usize> {
    chance: [u64; LANES],
    streams: [[u64; LANES]; P],
    /// By colour: its ducks, as bits in ring order.
    rings: [[u32; LANES]; P],
    /// By step: how many colours had ducks left, the one placed, and which of the free cells it took.
    counts: [[u16; LANES]; STEPS],
    colours: [[u16; LANES]; STEPS],
    ranks: [[u16; LANES]; STEPS],
    series: Series,
    /// The lanes that have been handed out.
    used: usize,
}

impl<const P: usize> Setups<P> {
    pub(crate) fn new(series: Series) -> Self {
        let steps = [[0; _]; _];
        let (chance, streams, rings) = ([0; _], [[0; _]; _], [[0; _]; _]);
        Self {
            chance,
            streams,
            rings,
            counts: steps,
            colours: steps,
            ranks: steps,
            series,
            used: LANES,
        }
    }

    /// The next game, whose setup the observer is shown.
    #[inline(always)]
    pub(crate) fn next<O: Observer<Position>>(
        &mut self,
        rules: Rules<'_, Portable, P>,
        level: Level,
        observer: &mut O,
    ) -> Option<Ongoing<Position, O::Notes>> {
        let (number, mut position) = (self.series.numbers.next()?, rules.game.start);
        if self.used == LANES {
            self.refill(level, number, position.phase);
        }
        let (lane, mut notes) = (self.used % LANES, O::Notes::default());
        self.used += 1;
        let (mut chance, mut seats) = (Rng(self.chance[lane]), [Rng(0); MAX_PLAYERS]);
        for (seat, states) in seats.iter_mut().zip(&self.streams) {
            *seat = Rng(states[lane]);
        }
        let steps = if position.phase == Phase::Breadcrumb { 0 } else { STEPS as u64 };
        if P == 2 && position.phase == Phase::Deal {
            rules.deal(&mut position, &mut chance, |before, outcome| {
                observer.chance(&mut notes, before, outcome);
            });
        } else if position.phase != Phase::Breadcrumb {
            if position.phase == Phase::Deal {
                for (index, colours) in self.colours.iter().enumerate() {
                    let colour = usize::from(colours[lane]) % P;
                    observer.chance(&mut notes, &position, colour);
                    position.place(colour, index);
                }
            } else {
                self.show(lane, observer, &mut notes);
            }
            for (ducks, rings) in position.ducks.iter_mut().zip(&self.rings) {
                *ducks = bitboard::from_ring_order(rings[lane]);
            }
            position.phase = Phase::Breadcrumb;
        }
        Some(Ongoing { position, chance, seats, notes, number, steps })
    }

    /// Shows the observer a lane's placements.
    #[inline(always)]
    fn show<O: Observer<Position>>(&self, lane: usize, observer: &mut O, notes: &mut O::Notes) {
        let (mut ducks, mut free) = ([0; 4], low_bits(STEPS));
        for step in 0..STEPS {
            let colour = usize::from(self.colours[step][lane]) % P;
            let index = Portable.select(free, self.ranks[step][lane].into()) % STEPS;
            let before = Position { ducks, mover: (step % P) as u8, ..Position::EMPTY };
            let choices = || usize::from(self.counts[step][lane]) * (STEPS - step);
            let action = Rules::<Portable, P>::first_placement(colour) + index;
            observer.decision(notes, &before, step % P, choices, action);
            for (own, cells) in ducks.iter_mut().enumerate() {
                *cells |= u64::from(own == colour) << (RING[index] % 64);
            }
            free ^= 1 << index;
        }
    }

    /// Starts the games from number `first` on, and fills their rings as `phase` says.
    #[inline(never)]
    fn refill(&mut self, level: Level, first: u64, phase: Phase) {
        self.used = 0;
        dispatch!(level, simd => {
            Streams::in_lanes(simd, (self.series.seed, first), &mut self.chance, &mut self.streams);
            match phase {
                Phase::Place => self.place(simd),
                Phase::Deal if P > 2 => self.deal(),
                _ => return,
            }
            self.gather();
        });
    }

    /// As [`Rules::deal`], a cell at a time for all the lanes, so that their cache misses overlap.
    fn deal(&mut self) {
        let rings = Rings::get(P);
        let root = rings.after(&[0; 4]);
        let mut walks = self.chance.map(|state| (root, Rng(state).below(root.count())));
        for colours in &mut self.colours {
            for (colour, (node, number)) in colours.iter_mut().zip(&mut walks) {
                *colour = rings.descend::<P>(node, number) as u16;
            }
        }
    }

    /// As [`Rules::random_action`] for each placement.
    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S) {
        let mut left = [[(STEPS / P) as u16; LANES]; P];
        let zero = S::u16s::splat(simd, 0);
        for step in 0..STEPS {
            for first in (0..LANES).step_by(S::u16s::LEN) {
                let (mut count, free) = (zero, S::u16s::splat(simd, (STEPS - step) as u16));
                for left in &left {
                    count += load(simd, left, first).min(1);
                }
                let states = &mut self.streams[step % P][first..];
                let mut ticket = rng_lanes::choose(simd, states, count * free);
                let (mut colour, mut rank) = (zero, zero);
                for (own, left) in (0..).zip(&mut left) {
                    // A ticket that has found its colour wraps round, and finds no later one.
                    let ducks = load(simd, left, first);
                    let share = ducks.min(1) * free;
                    let found = ticket.simd_lt(share);
                    colour = found.select(S::u16s::splat(simd, own), colour);
                    rank = found.select(ticket, rank);
                    store::<S>(found.select(ducks - 1, ducks), left, first);
                    ticket -= share;
                }
                store::<S>(count, &mut self.counts[step], first);
                store::<S>(colour, &mut self.colours[step], first);
                store::<S>(rank, &mut self.ranks[step], first);
            }
        }
    }

    /// Makes the rings. Taken last to first, each duck goes in at its rank among the later ones.
    #[inline(always)]
    fn gather(&mut self) {
        self.rings = [[0; _]; _];
        for (colours, ranks) in self.colours.iter().zip(&self.ranks).rev() {
            for lane in 0..LANES {
                let bit = 1_u32 << (ranks[lane] % 32);
                for (own, rings) in (0..).zip(&mut self.rings) {
                    let duck = if colours[lane] == own { bit } else { 0 };
                    rings[lane] += (rings[lane] & bit.wrapping_neg()) + duck;
                }
            }
        }
    }
}
