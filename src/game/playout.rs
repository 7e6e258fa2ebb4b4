//! Playing games out, over any [`Game`].

use crate::base::bitset::{Action, MAX_PLAYERS};
use crate::base::cpu::Kernel;
use crate::base::error::Result;
use crate::base::monitor::{Monitor, Poller};
use crate::base::rng::Rng;
use crate::base::rng_lanes;
use crate::game::rules::{Game, LONGEST_ROLLOUT, Returns, Turn};
use crate::game::tuned::Tuned;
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

    /// The coming decision is a network's. If it searched, `policy` has its target by action id.
    #[inline(always)]
    fn policy(&mut self, _notes: &mut Self::Notes, _policy: &[f32]) {}

    /// Chance gives `outcome`.
    #[inline(always)]
    fn chance(&mut self, _notes: &mut Self::Notes, _before: &P, _outcome: Action) {}

    /// Game `number` is over.
    fn finish(&mut self, notes: Self::Notes, number: u64, end: &P, steps: u64);

    /// A run of games is over, and none is under way.
    fn flush(&mut self) {}
}

/// A bot that a playout in lanes can run by itself, from the game's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableBot {
    Random,
    /// With its level.
    Expert(u8),
    Perfect,
}

/// Decides for a seat, given the position and a word of that seat's stream.
pub(crate) type Decide<'a, P> = dyn FnMut(&P, usize, u64) -> Result<Action> + 'a;

/// A numbered game under way, with its generators and its observer's notes.
pub(crate) struct Ongoing<P, N> {
    pub(crate) position: P,
    pub(crate) chance: Rng,
    pub(crate) seats: [Rng; MAX_PLAYERS],
    pub(crate) notes: N,
    pub(crate) number: u64,
    pub(crate) steps: u64,
}

impl<P, N: Default> Ongoing<P, N> {
    #[inline(always)]
    pub(crate) fn new<G: Game<Position = P>>(game: &G, seed: u64, number: u64) -> Self {
        let streams = Streams::new(seed, number);
        let mut seats = [Rng(0); MAX_PLAYERS];
        for (seat, rng) in seats.iter_mut().enumerate().take(game.num_players()) {
            *rng = streams.seat(seat);
        }
        let (position, chance) = (game.initial_position(), streams.chance());
        Self { position, chance, seats, notes: N::default(), number, steps: 0 }
    }

    /// Takes one decision, or a run of chance steps; false if the game is over instead. `decide`
    /// gets the position, the seat and a word of that seat's stream.
    #[inline(always)]
    pub(crate) fn advance<G: Tuned<Position = P>>(
        &mut self,
        game: &G,
        kernel: impl Kernel,
        observer: &mut impl Observer<P, Notes = N>,
        decide: impl FnOnce(&P, usize, u64) -> Result<Action>,
    ) -> Result<bool> {
        let Self { position, seats, notes, steps, .. } = self;
        match game.turn(position) {
            Turn::Seat(seat) => {
                let action = decide(position, seat, seats[seat].word())?;
                observer.decision(
                    notes,
                    position,
                    seat,
                    #[inline(always)]
                    || game.legal(position).len(),
                    action,
                );
                game.apply_on(kernel, position, action);
                *steps += 1;
            }
            Turn::Chance => self.resolve_chance(game, kernel, observer),
            Turn::Over => return Ok(false),
        }
        Ok(true)
    }

    /// Takes the chance steps that the game waits for.
    #[inline(always)]
    pub(crate) fn resolve_chance<G: Tuned<Position = P>>(
        &mut self,
        game: &G,
        kernel: impl Kernel,
        observer: &mut impl Observer<P, Notes = N>,
    ) {
        let Self { position, chance, notes, steps, .. } = self;
        game.resolve_chance(
            kernel,
            position,
            chance,
            #[inline(always)]
            |before, outcome| {
                observer.chance(notes, before, outcome);
                *steps += 1;
            },
        );
    }

    /// Shows the observer the end.
    #[inline(always)]
    pub(crate) fn finish(self, observer: &mut impl Observer<P, Notes = N>) {
        observer.finish(self.notes, self.number, &self.position, self.steps);
    }
}

/// Plays game `number` of a seed, with `decide` as in [`Ongoing::advance`].
#[inline(always)]
pub(crate) fn play<G: Tuned>(
    game: &G,
    kernel: impl Kernel,
    seed: u64,
    number: u64,
    observer: &mut impl Observer<G::Position>,
    mut decide: impl FnMut(&G::Position, usize, u64) -> Result<Action>,
) -> Result<()> {
    let mut ongoing = Ongoing::new(game, seed, number);
    while ongoing.advance(
        game,
        kernel,
        observer,
        #[inline(always)]
        |position, seat, word| decide(position, seat, word),
    )? {}
    ongoing.finish(observer);
    Ok(())
}

/// Plays a series with random bots, one game at a time.
#[inline(always)]
pub(crate) fn random_games<G: Tuned>(
    game: &G,
    kernel: impl Kernel,
    series: Series,
    observer: &mut impl Observer<G::Position>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut poller = Poller::new(monitor, Poller::STEPS);
    for number in series.numbers {
        play(
            game,
            kernel,
            series.seed,
            number,
            observer,
            #[inline(always)]
            |position, _, word| poller.tick().map(|()| game.random_action(kernel, position, word)),
        )?;
    }
    Ok(())
}

/// The returns of one random game from here, or 0s if it is not over in [`LONGEST_ROLLOUT`] steps.
#[inline(always)]
pub(crate) fn random_rollout<G: Tuned>(
    game: &G,
    kernel: impl Kernel,
    mut position: G::Position,
    rng: &mut Rng,
) -> Returns {
    for _ in 0..LONGEST_ROLLOUT {
        match game.turn(&position) {
            Turn::Seat(_) => {
                let action = game.random_action(kernel, &position, rng.word());
                game.apply_on(kernel, &mut position, action);
            }
            Turn::Chance => game.resolve_chance(kernel, &mut position, rng, |_, _| {}),
            Turn::Over => break,
        }
    }
    game.returns(&position)
}

/// How many sequences of exactly `depth` steps start here.
pub(crate) fn perft<G: Game>(
    game: &G,
    position: &G::Position,
    depth: usize,
    poller: &mut Poller<'_>,
) -> Result<u64> {
    poller.tick()?;
    match depth {
        0 => Ok(1),
        1 => Ok(game.legal(position).len() as u64),
        _ => game.legal(position).iter().try_fold(0, |count, action| {
            let mut next = *position;
            game.apply(&mut next, action);
            Ok(count + perft(game, &next, depth - 1, poller)?)
        }),
    }
}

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
