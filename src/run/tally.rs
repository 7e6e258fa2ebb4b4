//! Statistics for designers, gathered in constant memory.
//!
//! Everything is a count or a sum of integers, so the threads' parts add up to the same totals
//! however the games were shared out. Estimates and intervals are left to the caller.

use super::counts::{Counts, Tally};
use super::observed::{Observed, TallyOptions};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::workers;
use crate::bots::consult::consult;
use crate::bots::{Agent, agents, seat_agents};
use crate::game::engine::Engine;
use crate::game::rules::Game;
use crate::game::series::{Series, Streams};
use crate::game::study::Study;
use crate::games::any::with_engine;
use crate::run::simulation::Simulation;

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
        let seats = seat_agents(game, seats, monitor)?;
        let observed = Observed::all(&seats, options);
        let new = || Counts::new(game, options.rows, options.detail);
        let counts = if options.experiment {
            let (Series { seed, numbers }, threads) =
                (self.series()?, workers::count(self.threads)?);
            workers::share(numbers, threads, monitor, new, |mut numbers, counts, monitor| {
                let mut decide = consult(game, &seats, monitor);
                numbers.try_for_each(|number| {
                    counts.study.experiment(game, Streams::new(seed, number), &mut decide)
                })
            })?
        } else {
            self.observe(game, &agents(&observed), monitor, new)?
        };
        let mut tally = Tally::new(game);
        counts.into_iter().for_each(|counts| counts.add_to(&mut tally));
        if options.metered {
            tally.tables.insert("work", observed.iter().flat_map(Observed::work).collect());
        }
        Ok(tally)
    }
}
