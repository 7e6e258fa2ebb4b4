//! Many games of any [`Game`], on many threads.

use super::lockstep::Lockstep;
use super::results::{Counter, PerGame, Results};
use crate::base::bitset::{Action, MAX_PLAYERS};
use crate::base::cpu::{Cpu, Portable, with_kernel};
use crate::base::error::{Result, in_range};
use crate::base::monitor::Monitor;
use crate::base::workers;
use crate::bots::any::AnyBot;
use crate::bots::consult::consult;
use crate::bots::queue::Queue;
use crate::bots::{Agent, Bot, agents, seat_agents};
use crate::game::engine::Engine;
use crate::game::playout;
use crate::game::rules::Game;
use crate::game::series::{Decide, Observer, Series};
use crate::games::any::{AnyGame, Member, with_engine, with_game};
use crate::session::matches::Match;
use std::sync::Mutex;

/// Game numbers are below this, so that no count can overflow.
pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000_000;

/// A run of numbered games. Game `k` depends only on the game, the bots, the seed and `k`.
///
/// ```
/// use wingbeat::{Bot, Seeds, SeedsOptions, Simulation};
///
/// let game = Seeds::new(SeedsOptions::default())?;
/// let run = Simulation::new(500).bots([Bot::Greedy, Bot::Random]).seed(1);
/// assert_eq!(run.clone().threads(1).run(&game, &())?, run.threads(3).run(&game, &())?);
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Simulation {
    games: u64,
    first: u64,
    seed: u64,
    pub(super) threads: Option<usize>,
    record: bool,
    pub(super) bots: Vec<AnyBot>,
}

impl Simulation {
    /// This many games between random bots, from seed 0, on all the cores that the process may use.
    pub fn new(games: u64) -> Self {
        Self {
            games,
            first: 0,
            seed: 0,
            threads: None,
            record: false,
            bots: vec![Bot::Random.into()],
        }
    }

    /// One bot for all seats, or one a seat.
    pub fn bots(self, bots: impl IntoIterator<Item = Bot>) -> Self {
        self.any_bots(bots.into_iter().map(AnyBot::Bot))
    }

    /// Likewise, where some may be networks.
    pub fn any_bots(self, bots: impl IntoIterator<Item = AnyBot>) -> Self {
        Self { bots: bots.into_iter().collect(), ..self }
    }

    /// The seed from which every game's generators come.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The number of the first game, for splitting a run into parts.
    pub fn first(self, first: u64) -> Self {
        Self { first, ..self }
    }

    /// How many threads play, from 1 to 1024. The results do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Whether to keep [`Results::per_game`]. Without it, memory is constant.
    pub fn record(self, record: bool) -> Self {
        Self { record, ..self }
    }

    /// Plays the games.
    pub fn run<G: Game>(&self, game: &G, monitor: &dyn Monitor) -> Result<Results> {
        with_engine!(game, game => self.count(game, &agents(&self.bots), monitor))
    }

    /// Plays game `number` again, alone, as a match.
    pub fn replay(&self, game: &AnyGame, number: u64, monitor: &dyn Monitor) -> Result<Match> {
        with_game!(game, own => replay(game, own, &agents(&self.bots), self.seed, number, monitor))
    }

    pub(crate) fn series(&self) -> Result<Series> {
        let games = in_range("games", self.games, 0..=MAX_GAMES)?;
        let first = in_range("the first game", self.first, 0..=MAX_GAMES - games)?;
        Ok(Series { seed: self.seed, numbers: first..first + games })
    }

    /// As [`run`](Self::run), with these agents in the seats.
    pub(crate) fn count<G: Engine>(
        &self,
        game: &G,
        agents: &[&dyn Agent<G>],
        monitor: &dyn Monitor,
    ) -> Result<Results> {
        let players = in_range("players", game.num_players(), 1..=MAX_PLAYERS)?;
        let numbers = self.series()?.numbers;
        let record =
            self.record.then(|| PerGame::new(numbers, players).map(Mutex::new)).transpose()?;
        let counters =
            self.observe(game, agents, monitor, || Counter::new(game, record.as_ref()))?;
        let mut results = Results::new(players);
        counters.into_iter().for_each(|counter| counter.add_to(&mut results));
        results.per_game = record.and_then(|record| record.into_inner().ok());
        Ok(results)
    }

    /// Plays the games under one observer a thread, and gives the observers back.
    pub(crate) fn observe<G: Engine, O: Observer<G::Position> + Send>(
        &self,
        game: &G,
        agents: &[&dyn Agent<G>],
        monitor: &dyn Monitor,
        new_observer: impl Fn() -> O + Sync,
    ) -> Result<Vec<O>> {
        let Series { seed, numbers } = self.series()?;
        let threads = workers::count(self.threads)?;
        let seats = seat_agents(game, agents, monitor)?;
        if Queue::new(&seats).is_needed() {
            let mut observer = new_observer();
            Lockstep::new(Series { seed, numbers }).play(
                game,
                &seats,
                &mut observer,
                monitor,
                |_| false,
            )?;
            return Ok(vec![observer]);
        }
        let is_random = seats.iter().all(|agent| agent.is_random());
        let tabled: Option<Vec<_>> = seats.iter().map(|agent| agent.table_bot()).collect();
        workers::share(numbers, threads, monitor, new_observer, |numbers, observer, monitor| {
            let series = Series { seed, numbers: numbers.clone() };
            let mut decide = consult(game, &seats, monitor);
            let is_played = match &tabled {
                Some(bots) => game.fast_games(series, bots, observer, &mut decide, monitor)?,
                None => false,
            };
            if !is_played {
                let (series, decide) = (Series { seed, numbers }, &mut decide);
                let decide = (!is_random).then_some(decide as &mut Decide<'_, _>);
                with_kernel!(Cpu::best(), kernel => playout::plain_games(game, kernel, series, observer, decide, monitor))?;
            }
            observer.flush();
            Ok(())
        })
    }
}

/// Keeps a game's decisions.
struct Decisions(Vec<Action>);

impl<P> Observer<P> for Decisions {
    type Notes = ();

    fn decision(
        &mut self,
        (): &mut (),
        _: &P,
        _: usize,
        _: impl FnOnce() -> usize,
        action: Action,
    ) {
        self.0.push(action);
    }

    fn finish(&mut self, (): (), _: u64, _: &P, _: u64) {}
}

/// Plays one game of a seed again, as a match. `game` is the one inside `any`.
pub(crate) fn replay<G: Member>(
    any: &AnyGame,
    game: &G,
    agents: &[&dyn Agent<G>],
    seed: u64,
    number: u64,
    monitor: &dyn Monitor,
) -> Result<Match> {
    let (seats, mut decisions) = (seat_agents(game, agents, monitor)?, Decisions(Vec::new()));
    playout::play(game, Portable, seed, number, &mut decisions, consult(game, &seats, monitor))?;
    let mut again =
        Match::with_dice(any.clone(), crate::game::series::Streams::new(seed, number).chance());
    decisions.0.into_iter().try_for_each(|action| again.play_id(action, None))?;
    Ok(again)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::series::Transcripts;
    use crate::games::seeds::{Position, Seeds};
    use serde_json::{Value, json};

    /// Each game's end and steps. An observer that sees `STEPS` keeps the games out of the lanes.
    fn ends<const STEPS: bool>(options: &Value, bots: &[Bot], games: u64) -> Vec<(Position, u64)> {
        let (game, run) = (Seeds::from_json(options).unwrap(), Simulation::new(games).threads(1));
        let new = || Transcripts::<_, STEPS>(Default::default());
        let seen = run.observe(&game, &agents(bots), &(), new).unwrap().remove(0).0;
        seen.into_values().map(|(_, end, steps)| (end, steps)).collect()
    }

    #[test]
    fn seeds_bots_choose_in_lanes_as_they_do_alone() {
        let specs = ["perfect", "expert", "random", "expert:level=2"];
        for index in 0..64 {
            let players = 1 + index % 4;
            let options = json!({
                "players": players,
                "ground": "dgrgdaggdgdggg",
                "height": 4,
                "simultaneous": index & 4 != 0,
                "wind_shadow": index & 8 != 0,
                "no_repeat": index & 16 != 0,
                "double_catch": index & 32 != 0,
            });
            for first in usize::from(players > 2)..specs.len() {
                let usable = specs.iter().skip(first).chain(&specs[usize::from(players > 2)..]);
                let bots: Vec<Bot> =
                    usable.take(players).map(|spec| spec.parse().unwrap()).collect();
                let games = if players > 2 { 40 } else { 1000 };
                assert!(
                    ends::<false>(&options, &bots, games) == ends::<true>(&options, &bots, games),
                    "{bots:?} in {options}"
                );
            }
        }
    }
}
