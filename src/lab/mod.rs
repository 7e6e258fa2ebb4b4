//! Statistics for designers, gathered in constant memory.
//!
//! Everything is a count or a sum of integers, so the threads' parts add up to the same totals
//! however the games were shared out. Estimates and intervals are left to the Python package.

mod ducks;
mod flockers;
mod seeds;
mod tally;

pub(crate) use ducks::DucksStudy;
pub(crate) use flockers::FlockersStudy;
pub(crate) use seeds::SeedsStudy;
pub(crate) use tally::{COLUMNS, Part};

use crate::bots::Agent;
use crate::{Action, AnyGame, AnyPosition, Game, Monitor, Result, Seats, Simulation};
use tally::Tally;

/// Lists of sums, by name.
pub(crate) type Tables = Vec<(&'static str, Vec<i128>)>;

/// What every game has when it ends.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    winners: Seats,
    steps: u64,
    decisions: u64,
}

/// What a study makes of one game.
pub(crate) struct Summary {
    /// In the game's own unit, such as turns.
    length: u64,
    /// An index of [`Study::ENDINGS`]. It is ignored if the game was truncated.
    ending: usize,
    /// In the order of [`Study::MEASURES`].
    measures: [u8; 4],
}

/// One game's own statistics. A game that has none gets [`Plain`].
pub(crate) trait Study<G: Game>: Send {
    /// What is kept about one game until it ends.
    type Notes: Default;

    /// The ways in which the rules can end a game.
    const ENDINGS: &[&str];
    /// Up to four small numbers that describe a game.
    const MEASURES: &[&str];

    fn new(game: &G) -> Self;

    /// Whether this decision is the one whose choices the study rates.
    fn is_opening(_position: &G::Position) -> bool {
        false
    }

    #[inline(always)]
    fn decision(_notes: &mut Self::Notes, _before: &G::Position, _action: Action) {}

    fn finish(
        &mut self,
        game: &G,
        notes: Self::Notes,
        end: &G::Position,
        outcome: Outcome,
    ) -> Summary;

    fn tables(self) -> Tables;
}

/// What can be said of any game. Its length is in decisions.
pub(crate) struct Plain;

impl Study<AnyGame> for Plain {
    type Notes = ();

    const ENDINGS: &[&str] = &["no_winner", "one_winner", "shared_win"];
    const MEASURES: &[&str] = &[];

    fn new(_: &AnyGame) -> Self {
        Self
    }

    fn finish(&mut self, _: &AnyGame, (): (), _: &AnyPosition, outcome: Outcome) -> Summary {
        let ending = outcome.winners.len().min(2);
        Summary { length: outcome.decisions, ending, measures: [0; 4] }
    }

    fn tables(self) -> Tables {
        Tables::new()
    }
}

/// An agent whose opening may be left to chance, which makes a fair experiment of it.
struct Opener<'a, A, P> {
    agent: &'a A,
    at_random: fn(&P) -> bool,
}

impl<G: Game, A: Agent<G>> Agent<G> for Opener<'_, A, G::Position> {
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Action> {
        if (self.at_random)(position) {
            return Ok(game.random_action(position, word));
        }
        self.agent.decide(game, position, word, monitor)
    }

    fn is_random(&self) -> bool {
        self.agent.is_random()
    }

    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()> {
        self.agent.prepare(game, monitor)
    }
}

/// A pass over some games.
pub(crate) struct Survey<'a> {
    pub(crate) simulation: &'a Simulation,
    /// Whether to keep a row for each game. Without them, memory is constant.
    pub(crate) rows: bool,
    /// Whether chance, and not the mover's agent, makes the study's opening.
    pub(crate) random_opening: bool,
}

/// What a survey found.
pub(crate) struct Findings {
    pub(crate) endings: &'static [&'static str],
    pub(crate) measures: &'static [&'static str],
    /// One for each thread.
    pub(crate) parts: Vec<Part>,
}

impl Survey<'_> {
    pub(crate) fn run<G: Game, S: Study<G>>(
        &self,
        game: &G,
        agents: &[impl Agent<G>],
        monitor: &dyn Monitor,
    ) -> Result<Findings> {
        let at_random: fn(&G::Position) -> bool =
            if self.random_opening { S::is_opening } else { |_| false };
        let agents: Vec<_> = agents.iter().map(|agent| Opener { agent, at_random }).collect();
        let new_tally = || Tally::<G, S>::new(game, self.rows);
        let tallies = self.simulation.observe(game, &agents, monitor, new_tally)?;
        let parts = tallies.into_iter().map(Tally::into_part).collect();
        Ok(Findings { endings: S::ENDINGS, measures: S::MEASURES, parts })
    }
}

fn table(name: &'static str, counts: &[u64]) -> (&'static str, Vec<i128>) {
    (name, counts.iter().map(|&count| count.into()).collect())
}
