//! The expert's evaluation: all of a position's children, made and valued in SIMD lanes.

use super::features::{self, FEATURES};
use super::network::{Shares, Weights, log_odds, odds, worth};
use crate::base::bitset::{Action, Seats, bits, low_bits};
use crate::base::cpu::simd_level;
use crate::base::rng::Rng;
use crate::game::rules::Game;
use crate::games::ducks::Ducks;
use crate::games::ducks::fast::children::{Children, may_finish};
use crate::games::ducks::fast::lanes::Folded;
use crate::games::ducks::rules::bitboard::{RING, in_ring_order};
use crate::games::ducks::rules::{Phase, Position};
use crate::search::alpha_beta::{MATE, Moves, Tree};
use fearless_simd::{dispatch, prelude::*};

/// The most legal actions: any colour on any cell of the ring.
const SLOTS: usize = 4 * RING.len();

/// A position's legal actions, and how the colours stand after each.
pub(super) struct Options {
    pub(super) count: usize,
    pub(super) actions: [u8; SLOTS],
    /// By colour and slot.
    worths: [[i16; SLOTS]; 4],
    /// The slots that may end the game, as bits.
    may_end: u64,
}

/// A game, with the weights that value it.
#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    pub(super) game: &'a Ducks,
    pub(super) weights: &'a Weights,
}

impl Evaluator<'_> {
    pub(super) fn players(&self) -> usize {
        self.game.options.players
    }

    /// The position after an action, by the rules themselves.
    #[inline]
    pub(super) fn after(&self, position: &Position, action: Action) -> Position {
        let mut next = *position;
        self.game.apply(&mut next, action);
        next
    }

    /// Values every legal action of a position that is not over.
    #[inline(always)]
    pub(super) fn options(&self, position: &Position) -> Options {
        let mut options = Options { count: 0, actions: [0; _], worths: [[0; _]; _], may_end: 0 };
        match (position.phase, self.players()) {
            (Phase::Breadcrumb, 2) => self.breadcrumbs::<2>(position, &mut options),
            (Phase::Breadcrumb, 3) => self.breadcrumbs::<3>(position, &mut options),
            (Phase::Breadcrumb, _) => self.breadcrumbs::<4>(position, &mut options),
            _ => {
                for action in self.game.legal(position).iter() {
                    options.actions[options.count] = action as u8;
                    options.count += 1;
                }
                if position.phase == Phase::Place {
                    self.placements(position, &mut options);
                } else {
                    options.may_end = low_bits(options.count);
                }
            }
        }
        options
    }

    /// How many seats after the next mover a colour comes.
    #[inline(always)]
    fn role(players: usize, position: &Position, colour: usize) -> usize {
        (colour + 2 * players - 1 - usize::from(position.mover)) % players
    }

    #[inline(never)]
    fn breadcrumbs<const P: usize>(&self, position: &Position, options: &mut Options) {
        dispatch!(simd_level(), simd => self.breadcrumbs_on::<_, P>(simd, position, options));
        if position.turns + 1 == self.game.options.max_turns {
            options.may_end = u64::MAX;
        }
        options.may_end &= low_bits(options.count);
    }

    #[inline(always)]
    fn breadcrumbs_on<S: Simd, const P: usize>(
        &self,
        simd: S,
        position: &Position,
        options: &mut Options,
    ) {
        let (children, most_groups) = (Children::<P>::of(simd, position), self.game.most_groups());
        for first in (0..children.count).step_by(S::u16s::LEN) {
            let colours = children.make(simd, first);
            let mut all = colours[0];
            for rows in &colours[1..] {
                for (all, &row) in all.iter_mut().zip(rows) {
                    *all |= row;
                }
            }
            let all = Folded::new(&all);
            for (colour, rows) in colours.iter().enumerate() {
                let features = features::in_pond(simd, rows, &all);
                options.may_end |= features[0].simd_le(most_groups).to_bitmask() << first;
                worth(simd, &self.weights[1][Self::role(P, position, colour)], &features)
                    .store_slice(&mut options.worths[colour][first..][..S::u16s::LEN]);
            }
        }
        options.actions[..children.cells.len()].copy_from_slice(&children.cells);
        options.count = children.count;
    }

    #[inline(never)]
    fn placements(&self, position: &Position, options: &mut Options) {
        dispatch!(simd_level(), simd => self.placements_on(simd, position, options));
    }

    #[inline(always)]
    fn placements_on<S: Simd>(&self, simd: S, position: &Position, options: &mut Options) {
        let (players, width) = (self.players(), S::i16s::LEN);
        let free = in_ring_order(!position.occupied()) as u32;
        for colour in 0..players {
            let (own, mut counts) =
                (in_ring_order(position.ducks[colour]) as u32, [[0; SLOTS]; FEATURES]);
            for (slot, &action) in options.actions[..options.count].iter().enumerate() {
                let (placed, cell) = self.game.placement(action.into());
                let own = own | (u32::from(placed == colour) << cell);
                for (counts, count) in
                    counts.iter_mut().zip(features::on_ring(own, free ^ (1 << cell)))
                {
                    counts[slot] = count;
                }
            }
            for first in (0..options.count).step_by(width) {
                let mut features = [S::i16s::splat(simd, 0); FEATURES];
                for (feature, counts) in features.iter_mut().zip(&counts) {
                    *feature = S::i16s::from_slice(simd, &counts[first..][..width]);
                }
                worth(simd, &self.weights[0][Self::role(players, position, colour)], &features)
                    .store_slice(&mut options.worths[colour][first..][..width]);
            }
        }
    }

    /// The slots that end the game, each with its winners. Among finishers the mover names itself,
    /// or else any of them.
    #[inline]
    pub(super) fn endings(
        &self,
        position: &Position,
        options: &Options,
    ) -> impl Iterator<Item = (usize, Seats)> {
        bits(options.may_end).filter_map(move |slot| {
            let child = self.after(position, options.actions[slot].into());
            match child.phase {
                Phase::Winner if child.finishers.contains(position.mover.into()) => {
                    Some((slot, Seats(1 << position.mover)))
                }
                Phase::Winner | Phase::Over => Some((slot, child.finishers)),
                _ => None,
            }
        })
    }

    /// The network's shares after the action in a slot.
    #[inline(always)]
    pub(super) fn shares(&self, options: &Options, slot: usize) -> Shares {
        let odds: Shares = std::array::from_fn(|colour| {
            if colour < self.players() { odds(options.worths[colour][slot]) } else { 0.0 }
        });
        let scale = 1.0 / (1.0 + odds.iter().sum::<f32>());
        odds.map(|odds| odds * scale)
    }

    /// The shares when these seats, or none, have won.
    pub(super) fn result(&self, winners: Seats) -> Shares {
        std::array::from_fn(|seat| f32::from(winners.contains(seat)) / winners.len().max(1) as f32)
    }

    /// What the mover makes of its own worth, its rivals' odds, and the odds that nobody wins soon.
    #[inline(always)]
    fn value(&self, position: &Position, own: i32, rivals: f32, nobody: f32) -> i16 {
        // How much a rival's loss counts beside its own gain, in sixteenths. Among several rivals,
        // thwarting one helps the others as much, so a seat does better to gather its own ducks.
        // On the ring that would hand the game to the first throws, so there it blocks.
        let rivalry = match (self.players(), position.phase) {
            (2, _) => 16,
            (_, Phase::Place) => 24,
            _ => 2,
        };
        (own - (rivalry * log_odds(rivals) + (16 - rivalry) * log_odds(rivals + nobody)) / 16)
            as i16
    }

    /// Likewise, of each of its moves.
    #[inline(always)]
    fn values(&self, position: &Position, options: &Options) -> [i16; SLOTS] {
        let mover = usize::from(position.mover) % 4;
        let mut values = options.worths[mover];
        if self.players() == 2 {
            // With one rival, that comes to the difference of the two worths.
            values
                .iter_mut()
                .zip(&options.worths[mover ^ 1])
                .for_each(|(own, other)| *own -= other);
            return values;
        }
        let mut rivals = [0.0; SLOTS];
        for colour in (0..self.players()).filter(|&colour| colour != mover) {
            for (sum, &worth) in rivals.iter_mut().zip(&options.worths[colour][..options.count]) {
                *sum += odds(worth);
            }
        }
        for (own, &rivals) in values[..options.count].iter_mut().zip(&rivals) {
            *own = self.value(position, (*own).into(), rivals, 1.0);
        }
        values
    }

    /// What the mover makes of the shares after one of its moves.
    #[inline(always)]
    pub(super) fn value_of(&self, position: &Position, shares: &Shares) -> i16 {
        const LEAST: f32 = 0.001;
        let (own, all) = (shares[usize::from(position.mover) % 4], shares.iter().sum::<f32>());
        self.value(position, log_odds(own + LEAST), all - own + LEAST, (1.0 - all).max(0.0))
    }

    /// How many of the mover's actions lose nothing at once, counting no further than `most`.
    pub(super) fn safe_actions(&self, position: &Position, most: usize) -> usize {
        let is_safe = |&action: &Action| {
            let child = self.after(position, action);
            child.finishers.is_empty() && !self.mover_wins(&child)
        };
        self.game.legal(position).iter().filter(is_safe).take(most).count()
    }
}

impl Tree for Evaluator<'_> {
    type Position = Position;

    fn expand(&self, position: &Position) -> Moves {
        let (options, mover) = (self.options(position), usize::from(position.mover));
        let mut moves = Moves::new(options.actions, options.count, self.values(position, &options));
        for (slot, winners) in self.endings(position, &options) {
            moves.values[slot] = match (winners.contains(mover), winners.len()) {
                (true, 1) => MATE,
                (false, 1..) => -MATE,
                _ => 0,
            };
        }
        moves
    }

    fn mover_wins(&self, position: &Position) -> bool {
        let wins = |cell| {
            let child = self.after(position, cell);
            child.finishers.contains(position.mover.into())
                && (child.phase == Phase::Winner || child.finishers.len() == 1)
        };
        position.phase == Phase::Breadcrumb
            && if position.turns + 1 == self.game.options.max_turns {
                self.game.legal(position).iter().any(wins)
            } else {
                bits(may_finish(self.game, position, position.mover.into())).any(wins)
            }
    }

    fn child(&self, position: &Position, action: Action) -> Option<Position> {
        Some(self.after(position, action))
            .filter(|child| !matches!(child.phase, Phase::Winner | Phase::Over))
    }

    fn key(&self, position: &Position) -> u64 {
        // The turn matters only once the limit is in sight.
        let left = (self.game.options.max_turns - position.turns).min(64) as u8;
        let rest = u64::from_le_bytes([position.crumb, position.mover, left, 0, 0, 0, 0, 0]);
        position.ducks[..2].iter().fold(Rng(rest).word(), |key, ducks| Rng(key ^ ducks).word())
    }
}
