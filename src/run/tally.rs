//! Statistics for designers, gathered in constant memory.
//!
//! Everything is a count or a sum of integers, so the threads' parts add up to the same totals
//! however the games were shared out. Estimates and intervals are left to the caller.

use super::counts::{Counts, Tally};

use crate::base::cpu::Portable;
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::workers;
use crate::bots::consult::consult;
use crate::bots::{Agent, Answers, agents, seat_agents};
use crate::game::engine::Engine;
use crate::game::playout::{Series, Streams, TableBot};
use crate::game::rules::Game;
use crate::game::study::Study;
use crate::game::thinker::Plan;
use crate::games::any::with_engine;
use crate::run::simulation::Simulation;

/// What [`Simulation::tally`] does beyond counting. Start from the default and set what differs.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TallyOptions {
    /// Whether to keep [`Tally::rows`]. Without them, memory is constant.
    pub rows: bool,
    /// Whether chance, and not the mover's bot, makes the opening that the game's statistics rate.
    pub random_opening: bool,
    /// Whether to play the game's own experiment instead, which fills only the game's own tables.
    /// Flockers plays each deal once for each seat, with the opening hands passed round.
    pub experiment: bool,
}

/// An agent whose opening may be left to chance, which makes a fair experiment of it.
struct Opener<'a, G: Engine> {
    agent: &'a dyn Agent<G>,
    at_random: bool,
}

impl<G: Engine> Agent<G> for Opener<'_, G> {
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Plan> {
        if self.at_random && G::Study::is_opening(position) {
            return Ok(game.random_action(Portable, position, word).into());
        }
        self.agent.decide(game, position, word, monitor)
    }

    fn network(&self) -> Option<usize> {
        self.agent.network()
    }

    fn decide_many(
        &self,
        game: &G,
        positions: &[G::Position],
        words: &[u64],
        monitor: &dyn Monitor,
    ) -> Result<Answers> {
        let mut answers = self.agent.decide_many(game, positions, words, monitor)?;
        for ((action, position), &word) in answers.actions.iter_mut().zip(positions).zip(words) {
            if self.at_random && G::Study::is_opening(position) {
                *action = game.random_action(Portable, position, word);
            }
        }
        Ok(answers)
    }

    fn is_random(&self) -> bool {
        self.agent.is_random()
    }

    fn table_bot(&self) -> Option<TableBot> {
        self.agent.table_bot().filter(|_| !self.at_random)
    }

    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()> {
        self.agent.prepare(game, monitor)
    }
}

impl Simulation {
    /// Plays the games, and counts how they went: lengths, endings and the game's own figures.
    ///
    /// ```
    /// use wingbeat::{Seeds, SeedsOptions, Simulation, TallyOptions};
    ///
    /// let game = Seeds::new(SeedsOptions::default())?;
    /// let tally = Simulation::new(100).tally(&game, TallyOptions::default(), &())?;
    /// assert_eq!(tally.tables["endings"].iter().sum::<i128>(), 100);
    /// # Ok::<(), wingbeat::Error>(())
    /// ```
    pub fn tally<G: Game>(
        &self,
        game: &G,
        options: TallyOptions,
        monitor: &dyn Monitor,
    ) -> Result<Tally> {
        with_engine!(game, game => self.tally_with(game, &agents(&self.bots), options, monitor))
    }

    /// As [`tally`](Self::tally), with these agents in the seats.
    pub(crate) fn tally_with<G: Engine>(
        &self,
        game: &G,
        seats: &[&dyn Agent<G>],
        options: TallyOptions,
        monitor: &dyn Monitor,
    ) -> Result<Tally> {
        let at_random = options.random_opening;
        let openers: Vec<_> = seats.iter().map(|&agent| Opener { agent, at_random }).collect();
        let new = || Counts::new(game, options.rows);
        let counts = if options.experiment {
            let (Series { seed, numbers }, threads) =
                (self.series()?, workers::count(self.threads)?);
            let seats = seat_agents(game, seats, monitor)?;
            workers::share(numbers, threads, monitor, new, |mut numbers, counts, monitor| {
                let mut decide = consult(game, &seats, monitor);
                numbers.try_for_each(|number| {
                    counts.study.experiment(game, Streams::new(seed, number), &mut decide)
                })
            })?
        } else {
            self.observe(game, &agents(&openers), monitor, new)?
        };
        let mut tally = Tally::new(game);
        counts.into_iter().for_each(|counts| counts.add_to(&mut tally));
        Ok(tally)
    }
}
