//! Numbered games: their generators, and what sees them played.

use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::base::rng_lanes;
use fearless_simd::Simd;
use std::ops::Range;

/// Some of the numbered games that a seed gives.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) seed: u64,
    pub(crate) numbers: Range<u64>,
}

/// One game's generators: chance has its own, and so has each seat.
#[derive(Clone, Copy)]
pub(crate) struct Streams(Rng);

impl Streams {
    #[inline(always)]
    pub(crate) fn new(seed: u64, number: u64) -> Self {
        Self(Rng::new(seed).child(number))
    }

    #[inline(always)]
    pub(crate) fn chance(self) -> Rng {
        self.0.child(0)
    }

    #[inline(always)]
    pub(crate) fn seat(self, seat: usize) -> Rng {
        self.0.child(1 + seat as u64)
    }

    /// The states of the generators of `N` games from `first` on, for SIMD lanes.
    #[inline(always)]
    pub(crate) fn in_lanes<const N: usize>(
        simd: impl Simd,
        (seed, first): (u64, u64),
        chance: &mut [u64; N],
        seats: &mut [[u64; N]],
    ) {
        let keys = rng_lanes::siblings::<N>(simd, Rng::new(seed), first);
        rng_lanes::children(simd, &keys, 0, chance);
        for (index, states) in (1..).zip(seats) {
            rng_lanes::children(simd, &keys, index, states);
        }
    }
}

/// Sees the games of a series. Several may be under way at once, and they may end in any order,
/// so what is known of an unfinished game belongs in its `Notes`.
pub(crate) trait Observer<P> {
    /// What is kept about one game until it ends.
    type Notes: Default;

    /// Whether it must see each step. If not, a playout may skip the chance steps, and report a
    /// game's decisions through [`decisions`](Self::decisions).
    const SEES_STEPS: bool = true;

    /// Whether it makes training data, for which bots give their estimates and searches explore.
    const LEARNS: bool = false;

    /// There were `count` decisions that each had this many `choices`.
    #[inline(always)]
    fn decisions(&mut self, _notes: &mut Self::Notes, _choices: usize, _count: u64) {}

    /// `seat` takes `action`. `choices()` counts the actions that it had.
    #[inline(always)]
    fn decision(
        &mut self,
        _notes: &mut Self::Notes,
        _before: &P,
        _seat: usize,
        _choices: impl FnOnce() -> usize,
        _action: Action,
    ) {
    }

    /// A seat's bot has chosen `action`. Fast paths, which ask no bot, leave this out.
    #[inline(always)]
    fn chosen(&mut self, _notes: &mut Self::Notes, _action: Action) {}

    /// What the mover thinks of the coming decision: a search's target by action id, or nothing, and
    /// its expected return, or NaN.
    #[inline(always)]
    fn estimate(&mut self, _notes: &mut Self::Notes, _estimate: (&[f32], f32)) {}

    /// Chance gives `outcome`.
    #[inline(always)]
    fn chance(&mut self, _notes: &mut Self::Notes, _before: &P, _outcome: Action) {}

    /// Game `number` is over.
    fn finish(&mut self, notes: Self::Notes, number: u64, end: &P, steps: u64);

    /// A run of games is over, and none is under way.
    fn flush(&mut self) {}
}

/// A bot that a fast path may be able to run by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableBot {
    Random,
    /// With its level.
    Expert(u8),
    Perfect,
}

/// Decides for a seat, given the position and a word of that seat's stream.
pub(crate) type Decide<'a, P> = dyn FnMut(&P, usize, u64) -> Result<Action> + 'a;

/// Keeps all that an observer can see of each game, so that tests can compare two playouts.
#[cfg(test)]
#[derive(Debug, PartialEq)]
pub(crate) struct Transcripts<P, const STEPS: bool>(
    pub(crate) std::collections::BTreeMap<u64, (Transcript<P>, P, u64)>,
);

/// Each step's position and id, and the decisions by their number of choices.
#[cfg(test)]
type Transcript<P> = (Vec<(P, Action)>, std::collections::BTreeMap<usize, u64>);

#[cfg(test)]
impl<P: Copy, const STEPS: bool> Observer<P> for Transcripts<P, STEPS> {
    type Notes = Transcript<P>;

    const SEES_STEPS: bool = STEPS;

    fn decisions(&mut self, notes: &mut Self::Notes, choices: usize, count: u64) {
        if count > 0 {
            *notes.1.entry(choices).or_default() += count;
        }
    }

    fn decision(
        &mut self,
        notes: &mut Self::Notes,
        before: &P,
        _: usize,
        choices: impl FnOnce() -> usize,
        action: Action,
    ) {
        self.decisions(notes, choices(), 1);
        self.chance(notes, before, action);
    }

    fn chance(&mut self, notes: &mut Self::Notes, before: &P, outcome: Action) {
        notes.0.extend(STEPS.then_some((*before, outcome)));
    }

    fn finish(&mut self, notes: Self::Notes, number: u64, end: &P, steps: u64) {
        assert!(self.0.insert(number, (notes, *end, steps)).is_none());
    }
}
