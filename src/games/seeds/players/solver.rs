//! Seeds for one or two players, solved by backward induction.
//!
//! A round is a matrix game between the two seats' picks, and its payoffs are the values of the
//! rounds that can follow. Each value is worked out when first needed and then kept, so any
//! position is covered and none is solved twice. Every step is taken through [`Game`].

use super::matrix::{Matrix, Mix, Mixes, SIZE, dot, keep_best};
use crate::base::bitset::Action;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::monitor::{Monitor, Poller};
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::rules::{Game, Turn};
use crate::games::seeds::rules::{LOST, NONE, Position};
use crate::games::seeds::{Seeds, SeedsOptions};
use arrayvec::ArrayVec;
use once_cell::race::OnceBox;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Rounds solved between looks at the monitor.
const PERIOD: u32 = 1 << 11;

/// The values found so far, shared by a game's clones.
///
/// Nothing here is ever locked. Threads that race to a value find the same bits, and an entry is
/// either final or absent, so an interrupt or a fork may come at any moment.
#[derive(Clone, Default)]
pub(crate) struct Cache(Arc<Tables>);

#[derive(Default)]
struct Tables {
    /// By seat 1's slot.
    rows: OnceBox<Vec<Row>>,
    /// The same board for one player, which breaks ties.
    solo: OnceBox<Seeds>,
}

/// By seat 0's slot, the inverted bits of its value as a round begins, or 0 if not yet known.
type Row = OnceBox<Vec<AtomicU64>>;

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").finish_non_exhaustive()
    }
}

pub(crate) fn solve(game: &Seeds, position: &Position, monitor: &dyn Monitor) -> Result<Analysis> {
    let mut solver = Solver::new(game, monitor)?;
    let (value, actions) = match game.turn(position) {
        Turn::Seat(seat) => solver.decision(position, seat)?,
        Turn::Chance => (solver.before_roll(position)?, Vec::new()),
        Turn::Over => (game.returns(position)[0], Vec::new()),
    };
    // Written so that a draw is never −0.
    let values = [0.0 + value, 0.0 - value][..game.num_players()].to_vec();
    Ok(Analysis { values, actions })
}

/// A seat's picks in one round. A seed that is down has the single pick `None`.
type Picks = ArrayVec<Option<Action>, SIZE>;

/// All values are seat 0's expected return.
struct Solver<'a> {
    game: &'a Seeds,
    rows: &'a [Row],
    /// How many slots there are for one seed.
    slots: usize,
    monitor: &'a dyn Monitor,
    poller: Poller<'a>,
}

impl<'a> Solver<'a> {
    fn new(game: &'a Seeds, monitor: &'a dyn Monitor) -> Result<Self> {
        let SeedsOptions { players, height, ref ground, no_repeat, .. } = game.options;
        if players > 2 {
            return Err(Error::option(format!(
                "the perfect bot plays Seeds with one or two players, not {players}; try mcts"
            )));
        }
        let slots = (height * ground.len() + 1) * if no_repeat { 4 } else { 1 };
        let rows = game.solved.0.rows.get_or_try_init(|| {
            let rows = if players == 2 { slots } else { 1 };
            memory::ensure((rows * slots) as u64, size_of::<AtomicU64>(), "").map_err(|_| {
                Error::option(format!(
                    "a board of {} columns and height {height} is too large to solve: it needs {} \
                     MiB of memory, more than is free; use a smaller board, or try mcts",
                    ground.len(),
                    (rows * slots * size_of::<AtomicU64>()) >> 20,
                ))
            })?;
            Ok(Box::new((0..rows).map(|_| Row::new()).collect()))
        })?;
        Ok(Self { game, rows, slots, monitor, poller: Poller::new(monitor, PERIOD) })
    }

    /// A number for all that matters about a seed between rounds.
    #[inline(always)]
    fn slot(&self, position: &Position, seat: usize) -> usize {
        let (options, seed) = (&self.game.options, position.seeds[seat]);
        let square = 1 + usize::from(seed.row) * options.ground.len() + usize::from(seed.column);
        let square = if seed.column == LOST { 0 } else { square };
        if !options.no_repeat {
            return square;
        }
        4 * square + usize::from(if position.air.contains(seat) { seed.last } else { NONE })
    }

    /// The value of a position in which nobody has picked.
    #[inline(always)]
    fn between_rounds(&mut self, position: &Position) -> Result<f64> {
        // Two seeds on one square have one pair of slots, whichever of them choked.
        if !position.late.is_empty() {
            return Ok(self.game.returns(position)[0]);
        }
        let row = &self.rows[if self.rows.len() > 1 { self.slot(position, 1) } else { 0 }];
        let slot = self.slot(position, 0);
        match row.get().map_or(0, |row| row[slot].load(Relaxed)) {
            0 => self.work_out(position, row, slot),
            known => Ok(f64::from_bits(!known)),
        }
    }

    /// This recurses once for each round that a game can still last: some hundreds at the most.
    #[inline(never)]
    fn work_out(&mut self, position: &Position, row: &Row, slot: usize) -> Result<f64> {
        self.poller.tick()?;
        let value = match self.game.turn(position) {
            Turn::Over => self.game.returns(position)[0],
            _ if self.game.has_secrets() => self.round(position)?.sealed_value(),
            _ => self.round(position)?.open_value(),
        };
        let row = row.get_or_init(|| Box::new((0..self.slots).map(|_| 0.into()).collect()));
        row[slot].store(!value.to_bits(), Relaxed);
        Ok(value)
    }

    /// The value of a position in which everybody has picked.
    fn before_roll(&mut self, position: &Position) -> Result<f64> {
        let (mut sum, mut total) = (0.0, 0.0);
        for outcome in self.game.legal(position).iter() {
            let weight = self.game.weight(position, outcome) as f64;
            sum += weight * self.between_rounds(&self.after(position, Some(outcome)))?;
            total += weight;
        }
        Ok(sum / total)
    }

    #[inline(always)]
    fn after(&self, position: &Position, action: Option<Action>) -> Position {
        let mut next = *position;
        if let Some(action) = action {
            self.game.apply(&mut next, action);
        }
        next
    }

    fn picks(&self, position: &Position, seat: usize) -> Picks {
        if self.game.turn(position) == Turn::Seat(seat) {
            self.game.legal(position).iter().map(Some).collect()
        } else {
            Picks::from_iter([None])
        }
    }

    /// The rest of this round: a row for each pick left to seat 0, and a column for each of seat 1's.
    fn round(&mut self, position: &Position) -> Result<Matrix> {
        let rows = self.picks(position, 0);
        let columns = self.picks(&self.after(position, rows[0]), 1);
        let mut matrix = Matrix::new(rows.len(), columns.len());
        for (row, &first) in rows.iter().enumerate() {
            for (column, &second) in columns.iter().enumerate() {
                let picked = self.after(&self.after(position, first), second);
                matrix.set(row, column, self.before_roll(&picked)?);
            }
        }
        Ok(matrix)
    }

    /// The value and the mover's best play, from what the mover knows.
    fn decision(&mut self, position: &Position, seat: usize) -> Result<(f64, Vec<ActionAnalysis>)> {
        let sealed = self.game.has_secrets();
        let mut known = *position;
        if sealed {
            known.seeds[0].pick = NONE;
            known.waiting = known.air;
        }
        let round = self.round(&known)?;
        let mine = if seat == 0 { round } else { round.flipped() };
        let (value, mixes, values) = if sealed {
            let theirs = mine.flipped();
            let reply = self.prefer(&theirs, theirs.equilibria(), &known, 1 - seat)?;
            (round.sealed_value(), mine.equilibria(), mine.against(&reply))
        } else {
            let (mut mixes, floors) = (mine.pure_mixes(), mine.floors());
            keep_best(&mut mixes, |mix| dot(mix, &floors));
            (round.open_value(), mixes, floors)
        };
        let mix = self.prefer(&mine, mixes, &known, seat)?;
        let legal = self.game.legal(position);
        let actions = legal.iter().enumerate().map(|(row, action)| ActionAnalysis {
            action,
            probability: mix[row],
            value: Some(0.0 + values[row]),
            visits: 0,
        });
        Ok((value, actions.collect()))
    }

    /// One of a seat's equally safe mixes: the one that gains most from a careless pick this round,
    /// then the one that would do best alone, and then the first.
    fn prefer(
        &self,
        matrix: &Matrix,
        mut mixes: Mixes,
        position: &Position,
        seat: usize,
    ) -> Result<Mix> {
        let totals = matrix.against(&[1.0; SIZE]);
        keep_best(&mut mixes, |mix| dot(mix, &totals));
        if mixes.len() > 1 && self.game.num_players() > 1 {
            let options = || SeedsOptions { players: 1, start: None, ..self.game.options.clone() };
            let solo = &self.game.solved.0.solo;
            let solo = solo.get_or_try_init(|| Seeds::new(options()).map(Box::new))?;
            let mut alone = solo.initial_position();
            alone.seeds[0] = position.seeds[seat];
            let values = Solver::new(solo, self.monitor)?.round(&alone)?.floors();
            keep_best(&mut mixes, |mix| dot(mix, &values));
        }
        Ok(mixes[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::ErrorKind;
    use crate::game::engine::Engine;
    use std::sync::atomic::AtomicBool;

    fn start(game: &Seeds, monitor: &dyn Monitor) -> Result<Analysis> {
        game.solve(&game.initial_position(), monitor)
    }

    fn game() -> Seeds {
        Seeds::new(SeedsOptions::default()).unwrap()
    }

    #[test]
    fn an_interrupted_solve_can_be_taken_up_again() {
        let stopped = game();
        let error = start(&stopped, &AtomicBool::new(true)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Interrupted);
        assert_eq!(start(&stopped, &()).unwrap(), start(&game(), &()).unwrap());
    }

    #[test]
    fn clones_share_the_solution() {
        let game = game();
        let clone = game.clone();
        // Solving again would take long enough to meet the monitor.
        assert_eq!(start(&game, &()).unwrap(), start(&clone, &AtomicBool::new(true)).unwrap());
    }

    #[test]
    fn racing_threads_agree() {
        let (shared, expected) = (game(), start(&game(), &()).unwrap());
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(start(&shared, &()).unwrap(), expected));
            }
        });
    }
}
