//! Playing games out, over any [`Game`].

use crate::base::bitset::{Action, MAX_PLAYERS};
use crate::base::cpu::Kernel;
use crate::base::error::Result;
use crate::base::monitor::{Monitor, Poller};
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::{Game, Turn};
use crate::game::series::{Decide, Observer, Series, Streams};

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
    pub(crate) fn advance<G: Engine<Position = P>>(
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
                observer.chosen(notes, action);
                game.apply(position, action);
                *steps += 1;
            }
            Turn::Chance => self.resolve_chance(game, kernel, observer),
            Turn::Over => return Ok(false),
        }
        Ok(true)
    }

    /// Takes the chance steps that the game waits for.
    #[inline(always)]
    pub(crate) fn resolve_chance<G: Engine<Position = P>>(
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
pub(crate) fn play<G: Engine>(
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

/// Plays a series by the rules, one game at a time. With no `decide`, every seat picks at random.
#[inline(always)]
pub(crate) fn plain_games<G: Engine>(
    game: &G,
    kernel: impl Kernel,
    Series { seed, numbers }: Series,
    observer: &mut impl Observer<G::Position>,
    mut decide: Option<&mut Decide<'_, G::Position>>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut poller = Poller::new(monitor, Poller::STEPS);
    for number in numbers {
        play(
            game,
            kernel,
            seed,
            number,
            observer,
            #[inline(always)]
            |position, seat, word| match &mut decide {
                Some(decide) => decide(position, seat, word),
                None => poller.tick().map(|()| game.random_action(kernel, position, word)),
            },
        )?;
    }
    Ok(())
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
