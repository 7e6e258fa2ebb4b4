//! Training rows from whole games, a chunk at a time.

use super::lockstep::Lockstep;
use super::simulation::Simulation;
use crate::base::bitset::Action;
use crate::base::cpu::{Cpu, with_kernel};
use crate::base::error::{Result, in_range};
use crate::base::memory::{self, Guard};
use crate::base::monitor::Monitor;
use crate::base::workers;
use crate::bots::consult::Consultation;
use crate::bots::queue::Queue;
use crate::bots::{Agent, agents, seat_agents};
use crate::game::inputs::Inputs;
use crate::game::playout::Ongoing;
use crate::game::series::{Observer, Series};
use crate::games::any::{AnyGame, Member, with_game};
use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Row-major arrays with a row for each decision. A game's rows follow one another, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Samples {
    /// What the mover saw.
    pub inputs: Inputs,
    /// The action taken.
    pub action: Vec<i64>,
    /// By action id: a search's target, or else 1 for the action taken.
    pub policy: Vec<f32>,
    /// The game's final returns, counted from the mover.
    pub returns: Vec<f32>,
    /// The mover's return as its bot estimated it, or NaN for a bot with no estimate.
    pub value: Vec<f32>,
    /// Whether a turn limit ended the game.
    pub truncated: Vec<bool>,
    /// The mover's seat.
    pub player: Vec<i32>,
    /// The game's number.
    pub game: Vec<i64>,
}

/// One game's decisions. They are kept as positions, which are far smaller than observations.
struct Trace<P> {
    positions: Vec<P>,
    /// For each: its seat, its action, where its search's target ends in `targets`, and its value.
    moves: Vec<(u8, u8, u32, f32)>,
    /// The mover's estimate, for the decision that is to come.
    value: f32,
    /// The actions that have a share in a target, with their shares.
    targets: Vec<(u8, f32)>,
    /// About how many bytes all that takes.
    bytes: u64,
}

impl<P> Default for Trace<P> {
    fn default() -> Self {
        let (positions, moves, targets) = Default::default();
        Self { positions, moves, value: f32::NAN, targets, bytes: 0 }
    }
}

/// Finished games that have rows still to be given out.
struct Finished<P> {
    /// Each with its number and its last position.
    games: VecDeque<(u64, P, Trace<P>)>,
    rows: usize,
    /// The first game's rows that have been given out.
    given: usize,
    /// The bytes of all the collection's traces, finished or not.
    held: Arc<AtomicU64>,
}

impl<P> Finished<P> {
    fn new(held: Arc<AtomicU64>) -> Self {
        Self { games: VecDeque::new(), rows: 0, given: 0, held }
    }

    /// Doubles a trace's room for decisions.
    #[cold]
    fn grow(&self, trace: &mut Trace<P>) {
        let more = trace.moves.len().max(16);
        trace.positions.reserve_exact(more);
        trace.moves.reserve_exact(more);
        let bytes = trace.moves.capacity() * (size_of::<P>() + 12) + 16 * trace.targets.len();
        self.held.fetch_add(bytes as u64 - trace.bytes, Relaxed);
        trace.bytes = bytes as u64;
    }
}

impl<P: Copy> Observer<P> for Finished<P> {
    type Notes = Trace<P>;

    const LEARNS: bool = true;

    #[inline(always)]
    fn estimate(&mut self, trace: &mut Trace<P>, (policy, value): (&[f32], f32)) {
        trace.value = value;
        let shares = policy.iter().enumerate().filter(|&(_, &share)| share > 0.0);
        trace.targets.extend(shares.map(|(action, &share)| (action as u8, share)));
    }

    #[inline(always)]
    fn decision(
        &mut self,
        trace: &mut Trace<P>,
        before: &P,
        seat: usize,
        _: impl FnOnce() -> usize,
        action: Action,
    ) {
        if trace.moves.len() == trace.moves.capacity() {
            self.grow(trace);
        }
        trace.positions.push(*before);
        trace.moves.push((seat as u8, action as u8, trace.targets.len() as u32, trace.value));
    }

    fn finish(&mut self, trace: Trace<P>, number: u64, end: &P, _: u64) {
        self.rows += trace.moves.len();
        self.games.push_back((number, *end, trace));
    }
}

impl<P: Copy> Finished<P> {
    /// Gives out the first rows.
    fn take<G: Member<Position = P>>(&mut self, game: &G, rows: usize) -> Samples {
        let (players, actions) = (game.num_players(), game.num_distinct_actions());
        let (mut positions, mut policy) = (Vec::with_capacity(rows), vec![0.0; rows * actions]);
        let (mut action, mut player) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        let (mut returns, mut value) =
            (Vec::with_capacity(rows * players), Vec::with_capacity(rows));
        let (mut truncated, mut numbers) = (Vec::new(), Vec::new());
        while let Some((number, end, trace)) = self.games.front().filter(|_| action.len() < rows) {
            let span = self.given..trace.moves.len().min(self.given + rows - action.len());
            let result = game.returns(end).map(|value| value as f32);
            let mut start = self.given.checked_sub(1).map_or(0, |last| trace.moves[last].2);
            for &(seat, taken, stop, estimate) in &trace.moves[span.clone()] {
                let (row, seat) = (&mut policy[action.len() * actions..], usize::from(seat));
                match &trace.targets[start as usize..stop as usize] {
                    [] => row[usize::from(taken)] = 1.0,
                    shares => shares.iter().for_each(|&(id, share)| row[usize::from(id)] = share),
                }
                start = stop;
                action.push(taken.into());
                player.push(seat as i32);
                value.push(estimate);
                returns.extend(result[seat..players].iter().chain(&result[..seat]));
            }
            positions.extend_from_slice(&trace.positions[span.clone()]);
            truncated.resize(action.len(), game.is_truncated(end));
            numbers.resize(action.len(), *number as i64);
            self.given = span.end;
            if self.given == trace.moves.len() {
                self.given = 0;
                self.held.fetch_sub(trace.bytes, Relaxed);
                self.games.pop_front();
            }
        }
        self.rows -= rows;
        Samples {
            inputs: Inputs::new(game, &positions),
            action,
            policy,
            returns,
            value,
            truncated,
            player,
            game: numbers,
        }
    }
}

/// A collection under way, in its own game's types.
struct Progress<P> {
    finished: Finished<P>,
    /// The games under way, if a network plays.
    lockstep: Lockstep<P, Trace<P>>,
    /// Otherwise, the games not yet played, and the games and rows of the last run of them.
    series: Series,
    seen: (u64, u64),
}

/// The decisions of a [`Simulation`]'s games, as training rows. Its memory does not grow with the
/// number of games.
///
/// ```
/// use wingbeat::{AnyGame, Collector, Simulation};
///
/// let game = AnyGame::load("seeds", &serde_json::json!({}))?;
/// let mut collector = Collector::new(&game, Simulation::new(100), 256)?;
/// while let Some(samples) = collector.next_samples(&())? {
///     assert_eq!(samples.returns.len(), 2 * samples.inputs.rows);
/// }
/// # Ok::<(), wingbeat::Error>(())
/// ```
pub struct Collector {
    game: AnyGame,
    simulation: Simulation,
    rows: usize,
    /// The game's `Progress`, until the collection has ended or failed.
    progress: Option<Box<dyn Any + Send + Sync>>,
}

impl Collector {
    /// Collects in chunks of this many rows. Only the last may have fewer.
    pub fn new(game: impl Into<AnyGame>, simulation: Simulation, rows: usize) -> Result<Self> {
        fn start<G: Member>(_: &G, series: Series) -> Box<dyn Any + Send + Sync> {
            let (finished, lockstep) =
                (Finished::new(Arc::default()), Lockstep::new(series.clone()));
            Box::new(Progress::<G::Position> { finished, lockstep, series, seen: (0, 0) })
        }
        let (game, rows) = (game.into(), in_range("rows", rows, 1..=u32::MAX as usize)?);
        let progress = Some(with_game!(&game, game => start(game, simulation.series()?)));
        let collector = Self { game, simulation, rows, progress };
        collector.check_room().map(|()| collector)
    }

    fn check_room(&self) -> Result<()> {
        let row = 2 * self.game.observation_size() + 5 * self.game.num_distinct_actions() + 128;
        memory::ensure(self.rows as u64, row, &format!("a chunk of {} rows", self.rows))
    }

    /// Plays on until there is another chunk. There is none after the last, or after an error.
    pub fn next_samples(&mut self, monitor: &dyn Monitor) -> Result<Option<Samples>> {
        let bots = self.simulation.bots.clone();
        with_game!(&self.game.clone(), game => self.next_with(game, &agents(&bots), monitor))
    }

    /// As [`next_samples`](Self::next_samples), with these agents in the seats.
    pub(crate) fn next_with<G: Member>(
        &mut self,
        game: &G,
        agents: &[&dyn Agent<G>],
        monitor: &dyn Monitor,
    ) -> Result<Option<Samples>> {
        let Some(mut kept) = self.progress.take() else { return Ok(None) };
        let progress: &mut Progress<G::Position> =
            kept.downcast_mut().expect("a collector keeps to one game");
        self.check_room()?;
        let held = progress.finished.held.clone();
        Guard::run(monitor, &held, "holding the rows of the games under way", |monitor| {
            self.play(game, agents, progress, monitor)
        })?;
        let rows = self.rows.min(progress.finished.rows);
        let samples = (rows > 0).then(|| progress.finished.take(game, rows));
        self.progress = samples.is_some().then_some(kept);
        Ok(samples)
    }

    /// Plays until a chunk's rows are waiting, or no game is left.
    fn play<G: Member>(
        &self,
        game: &G,
        agents: &[&dyn Agent<G>],
        Progress { finished, lockstep, series, seen }: &mut Progress<G::Position>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let seats = seat_agents(game, agents, monitor)?;
        if Queue::new(&seats).is_needed() {
            lockstep
                .play(game, &seats, finished, monitor, |finished| finished.rows >= self.rows)?;
            series.numbers.start = series.numbers.end;
        }
        let threads = workers::count(self.simulation.threads)?;
        while finished.rows < self.rows && !series.numbers.is_empty() {
            // About enough games to fill the chunk, but not many more than the guess rests on.
            let wanted = (self.rows - finished.rows) as u64 * seen.0 / seen.1.max(1);
            let Series { numbers, seed } = series;
            let games =
                (wanted.min(16 * seen.0) + 8 * threads as u64).min(numbers.end - numbers.start);
            let (span, seed) = (numbers.start..numbers.start + games, *seed);
            let new = || Finished::new(finished.held.clone());
            let parts = workers::share(span, threads, monitor, new, |numbers, own, monitor| {
                let mut agents = Consultation::new(&seats, monitor);
                with_kernel!(Cpu::best(), kernel => {
                    for number in numbers {
                        let mut one = Ongoing::new(game, seed, number);
                        while agents.advance(game, kernel, &mut one, own)? {}
                        one.finish(own);
                    }
                    Ok(())
                })
            })?;
            let mut played: Vec<_> = parts.into_iter().flat_map(|part| part.games).collect();
            played.sort_unstable_by_key(|game| game.0);
            let rows: usize = played.iter().map(|game| game.2.moves.len()).sum();
            finished.games.extend(played);
            finished.rows += rows;
            (numbers.start, *seen) = (numbers.start + games, (games, rows as u64));
        }
        Ok(())
    }
}
