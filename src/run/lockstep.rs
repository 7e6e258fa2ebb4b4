//! Numbered games played side by side, so that a network decides for many in one call.

use crate::base::cpu::{Cpu, with_kernel};
use crate::base::error::Result;
use crate::base::monitor::{self, Monitor};
use crate::bots::Agent;
use crate::bots::consult::Consultation;
use crate::bots::queue::Queue;
use crate::game::engine::Engine;
use crate::game::playout::Ongoing;
use crate::game::rules::Turn;
use crate::game::series::{Observer, Series};

/// The games under way at once. A new one takes the place of each that ends.
const WIDTH: usize = 1024;

pub(super) struct Lockstep<P, N> {
    /// The games not yet begun.
    series: Series,
    games: Vec<Ongoing<P, N>>,
}

impl<P, N: Default> Lockstep<P, N> {
    pub(super) fn new(series: Series) -> Self {
        Self { series, games: Vec::new() }
    }

    /// Plays until every game is over, or `is_enough` says so of the observer. True in the first case.
    pub(super) fn play<G: Engine<Position = P>, O: Observer<P, Notes = N>>(
        &mut self,
        game: &G,
        seats: &[&dyn Agent<G>],
        observer: &mut O,
        monitor: &dyn Monitor,
        is_enough: impl Fn(&O) -> bool,
    ) -> Result<bool> {
        let Self { series, games } = self;
        let (mut queue, mut others) = (Queue::new(seats), Consultation::new(seats, monitor));
        let mut begin = || Some(Ongoing::new(game, series.seed, series.numbers.next()?));
        games.extend(std::iter::from_fn(&mut begin).take(WIDTH - games.len()));
        with_kernel!(Cpu::best(), kernel => {
            while !games.is_empty() && !is_enough(observer) {
                monitor::check(monitor)?;
                let (mut row, mut finished) = (0, 0);
                while let Some(one) = games.get_mut(row) {
                    // The word is only read here. The step that takes the answer draws it.
                    if let Turn::Seat(seat) = game.turn(&one.position)
                        && queue.offer(seat, row, &one.position, { one.seats[seat] }.word())
                    {
                        row += 1;
                    } else if !others.advance(game, kernel, one, observer)? {
                        let ended = match begin() {
                            Some(new) => std::mem::replace(one, new),
                            None => games.swap_remove(row),
                        };
                        ended.finish(observer);
                        finished += 1;
                    }
                }
                observer.flush();
                monitor.advanced(finished);
                let games = &mut games[..];
                queue.answer(game, monitor, #[inline(always)] |row, action, estimate| {
                    let one = &mut games[row];
                    observer.estimate(&mut one.notes, estimate);
                    let step = one.advance(game, kernel, observer, |_, _, _| Ok(action));
                    debug_assert!(matches!(step, Ok(true)));
                })?;
                // A position that is copied just after it changes would stall the CPU.
                for one in games {
                    one.resolve_chance(game, kernel, observer);
                }
            }
            Ok(games.is_empty())
        })
    }
}
