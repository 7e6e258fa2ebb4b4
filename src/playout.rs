//! Playing games out, over any [`Game`].

use crate::monitor::Pulse;
use crate::{Action, Game, MAX_PLAYERS, Monitor, Result, Returns, Rng, Turn};
use std::ops::Range;

/// Some of the numbered games that a seed gives.
#[derive(Clone, Debug)]
pub struct Series {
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
}

/// Sees the games of a series. Several may be under way at once, and they may end in any order,
/// so what is known of an unfinished game belongs in its `Notes`.
pub trait Observer<P> {
    /// What is kept about one game until it ends.
    type Notes: Default;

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

    /// Chance gives `outcome`.
    #[inline(always)]
    fn chance(&mut self, _notes: &mut Self::Notes, _before: &P, _outcome: Action) {}

    /// Game `number` is over.
    fn finish(&mut self, notes: Self::Notes, number: u64, end: &P, steps: u64);

    /// A run of games is over, and none is under way.
    fn flush(&mut self) {}
}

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
    pub(crate) fn new<G: Game<Position = P> + ?Sized>(game: &G, seed: u64, number: u64) -> Self {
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
    pub(crate) fn advance<G: Game<Position = P> + ?Sized>(
        &mut self,
        game: &G,
        observer: &mut impl Observer<P, Notes = N>,
        decide: impl FnOnce(&P, usize, u64) -> Result<Action>,
    ) -> Result<bool> {
        let Self { position, chance, seats, notes, steps, .. } = self;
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
                game.apply(position, action);
                *steps += 1;
            }
            Turn::Chance => game.resolve_chance(
                position,
                chance,
                #[inline(always)]
                |before, outcome| {
                    observer.chance(notes, before, outcome);
                    *steps += 1;
                },
            ),
            Turn::Over => return Ok(false),
        }
        Ok(true)
    }

    /// Shows the observer the end.
    #[inline(always)]
    pub(crate) fn finish(self, observer: &mut impl Observer<P, Notes = N>) {
        observer.finish(self.notes, self.number, &self.position, self.steps);
    }
}

/// Plays game `number` of a seed, with `decide` as in [`Ongoing::advance`].
#[inline(always)]
pub(crate) fn play<G: Game + ?Sized>(
    game: &G,
    seed: u64,
    number: u64,
    observer: &mut impl Observer<G::Position>,
    mut decide: impl FnMut(&G::Position, usize, u64) -> Result<Action>,
) -> Result<()> {
    let mut ongoing = Ongoing::new(game, seed, number);
    while ongoing.advance(
        game,
        observer,
        #[inline(always)]
        |position, seat, word| decide(position, seat, word),
    )? {}
    ongoing.finish(observer);
    Ok(())
}

/// Plays a series with random bots, one game at a time.
#[inline(always)]
pub(crate) fn random_games<G: Game + ?Sized>(
    game: &G,
    series: Series,
    observer: &mut impl Observer<G::Position>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut pulse = Pulse::new(monitor, Pulse::STEPS);
    for number in series.numbers {
        play(
            game,
            series.seed,
            number,
            observer,
            #[inline(always)]
            |position, _, word| pulse.tick().map(|()| game.random_action(position, word)),
        )?;
    }
    Ok(())
}

/// One outcome of a chance step, by weight.
pub(crate) fn draw_outcome<G: Game + ?Sized>(
    game: &G,
    position: &G::Position,
    rng: &mut Rng,
) -> Action {
    let outcomes = game.legal(position);
    let mut ticket = rng.below(outcomes.iter().map(|id| game.weight(position, id)).sum());
    for outcome in outcomes.iter() {
        match ticket.checked_sub(game.weight(position, outcome)) {
            Some(rest) => ticket = rest,
            None => return outcome,
        }
    }
    panic!("a chance step has an outcome")
}

/// The returns of one random game from here, or 0s if it goes on beyond reason.
#[inline(always)]
pub(crate) fn random_returns<G: Game + ?Sized>(
    game: &G,
    mut position: G::Position,
    rng: &mut Rng,
) -> Returns {
    for _ in 0..Pulse::STEPS {
        match game.turn(&position) {
            Turn::Seat(_) => {
                let action = game.random_action(&position, rng.word());
                game.apply(&mut position, action);
            }
            Turn::Chance => game.resolve_chance(&mut position, rng, |_, _| {}),
            Turn::Over => break,
        }
    }
    game.returns(&position)
}

/// An action with which the mover wins alone, at once.
pub(crate) fn winning_action<G: Game + ?Sized>(game: &G, position: &G::Position) -> Option<Action> {
    let Turn::Seat(seat) = game.turn(position) else { return None };
    game.legal(position).iter().find(|&action| {
        let mut next = *position;
        game.apply(&mut next, action);
        game.winners(&next).iter().eq([seat])
    })
}

/// How many sequences of exactly `depth` steps start here.
pub(crate) fn perft<G: Game>(
    game: &G,
    position: &G::Position,
    depth: usize,
    pulse: &mut Pulse<'_>,
) -> Result<u64> {
    pulse.tick()?;
    match depth {
        0 => Ok(1),
        1 => Ok(game.legal(position).len() as u64),
        _ => game.legal(position).iter().try_fold(0, |count, action| {
            let mut next = *position;
            game.apply(&mut next, action);
            Ok(count + perft(game, &next, depth - 1, pulse)?)
        }),
    }
}
