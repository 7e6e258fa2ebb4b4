//! Many states stepped together, with observations and masks written straight into arrays.

mod block;
mod opponents;
mod output;
mod rows;
mod save;

use block::Block;
pub(crate) use opponents::{Opening, Opponents};
pub(crate) use output::Output;

use crate::cpu::{Cpu, Kernel, with_kernel};
use crate::describe::refuse_id;
use crate::games::{Member, with_game};
use crate::playout::Streams;
use crate::rng::choose;
use crate::sim::workers;
use crate::{ActionSet, AnyGame, AnyPosition, Error, Game, Monitor, Result, Rng, State, memory};
use rows::{Row, Rows};
use std::sync::{Mutex, PoisonError};

/// About this many nanoseconds of work make it worth starting a thread.
const WORTH_A_THREAD: usize = 150_000;

pub(crate) struct Batch {
    pub(crate) game: AnyGame,
    autoreset: bool,
    /// As asked for, and as worked out for this machine.
    threads: (Option<usize>, usize),
    rows: Rows,
    /// By row, kept apart so that checking and picking actions stay in the cache.
    legal: Vec<ActionSet>,
    /// By row: the stream of random actions and of bots' seeds.
    pickers: Vec<Rng>,
}

impl Clone for Batch {
    fn clone(&self) -> Self {
        let rows = with_game!(&self.game, game => Rows::new(self.rows.of(&**game).to_vec()));
        let (game, legal, pickers) = (self.game.clone(), self.legal.clone(), self.pickers.clone());
        Self { game, rows, legal, pickers, ..*self }
    }
}

impl Batch {
    pub(crate) fn new(
        game: AnyGame,
        size: u64,
        seed: u64,
        threads: Option<usize>,
        autoreset: bool,
    ) -> Result<Self> {
        // A step's arrays live beside those of the step before.
        let arrays = game.observation_size() + game.num_distinct_actions() + 64;
        memory::ensure(size, size_of::<State>() + 2 * arrays, &format!("a batch of {size} rows"))?;
        let start = game.initial_position();
        let streams = (0..size).map(|row| Streams::new(seed, row));
        Self::assemble(
            game,
            autoreset,
            threads,
            streams.map(|row| Ok((start, row.chance(), row.seat(0)))),
        )
    }

    /// A batch from each row's position, dice and stream of random actions.
    fn assemble(
        game: AnyGame,
        autoreset: bool,
        threads: Option<usize>,
        parts: impl Iterator<Item = Result<(AnyPosition, Rng, Rng)>>,
    ) -> Result<Self> {
        let threads = (threads, workers::count(threads)?);
        let (legal, (pickers, rows)) = with_game!(&game, game => {
            let rows = parts.map(|part| part.map(|(position, dice, picker)| {
                let row = Row::new(&**game, *game.narrow(&position), dice);
                (game.legal(&row.position), (picker, row))
            }));
            let (legal, (pickers, rows)) = rows.collect::<Result<_>>()?;
            (legal, (pickers, Rows::new(rows)))
        });
        Ok(Self { game, autoreset, threads, rows, legal, pickers })
    }

    pub(crate) fn len(&self) -> usize {
        self.legal.len()
    }

    fn row(&self, index: usize) -> Row<AnyPosition> {
        with_game!(&self.game, game => {
            let Row { dice, position } = self.rows.of(&**game)[index];
            Row { dice, position: game.widen(position) }
        })
    }

    pub(crate) fn get(&self, index: usize) -> State {
        let Row { dice, position } = self.row(index);
        State { game: self.game.clone(), position, generator: Some(dice) }
    }

    /// Copies a state into a row. One with explicit chance goes on with the row's dice.
    pub(crate) fn set(&mut self, index: usize, state: &State) -> Result<()> {
        if state.game != self.game {
            return Err(Error::option(
                "the state is of another game, or of other options, than the batch",
            ));
        }
        with_game!(&self.game, game => {
            let row = &mut self.rows.of_mut(&**game)[index];
            let dice = state.generator.unwrap_or(row.dice);
            *row = Row::new(&**game, *game.narrow(&state.position), dice);
            self.legal[index] = game.legal(&row.position);
        });
        Ok(())
    }

    /// A legal action for each row, evenly; 0 for a finished one.
    pub(crate) fn random_actions(&mut self) -> Vec<i64> {
        let (mut actions, few) = (vec![0; self.len()], self.game.num_distinct_actions() <= 64);
        with_kernel!(Cpu::best(), kernel => {
            for ((action, legal), picker) in actions.iter_mut().zip(&self.legal).zip(&mut self.pickers) {
                let word = picker.word();
                *action = match legal.0 {
                    [set, ..] if few && set != 0 => kernel.select(set, choose(word, set.count_ones() as usize)),
                    _ => legal.select(kernel, choose(word, legal.len())).unwrap_or(0),
                } as i64;
            }
        });
        actions
    }

    /// Describes every row, to `seat` or to its mover.
    pub(crate) fn observe(&mut self, seat: Option<usize>, output: Output<'_>) {
        with_game!(self.game.clone(), game => self.each_block(&*game, seat, output, |_| {}));
    }

    /// Restarts the chosen rows, or all, and describes every row.
    pub(crate) fn reset(&mut self, chosen: Option<&[bool]>, output: Output<'_>) {
        with_game!(self.game.clone(), game => self.each_block(&*game, None, output, |block| {
            block.restart(&*game, chosen);
        }));
    }

    /// The error for the first row that acts and whose action is illegal.
    fn check(&self, actions: &[i64], acts: impl Fn(usize) -> bool) -> Result<()> {
        let refused = |(index, (legal, &action)): (usize, (&ActionSet, &i64))| {
            let allowed = usize::try_from(action).is_ok_and(|action| legal.contains(action));
            !allowed && !legal.is_empty() && acts(index)
        };
        let Some(index) = self.legal.iter().zip(actions).enumerate().position(refused) else {
            return Ok(());
        };
        let error = refuse_id(&self.game, &self.row(index).position, actions[index].into());
        Err(error.at(format!("row {index}")))
    }

    /// Takes one action in each row, or if one is illegal, none.
    pub(crate) fn step(&mut self, actions: &[i64], output: Output<'_>) -> Result<()> {
        self.check(actions, |_| true)?;
        let autoreset = self.autoreset;
        with_game!(self.game.clone(), game => self.each_block(&*game, None, output, |block| {
            block.step(&*game, actions, autoreset);
        }));
        Ok(())
    }

    /// The threads that pay, for about this many nanoseconds of work.
    fn threads_for(&self, nanoseconds: usize) -> usize {
        (nanoseconds / WORTH_A_THREAD).clamp(1, self.threads.1)
    }

    /// Changes each block of rows and describes it.
    fn each_block<G: Member>(
        &mut self,
        game: &G,
        seat: Option<usize>,
        mut output: Output<'_>,
        change: impl Fn(&mut Block<'_, G::Position>) + Sync,
    ) {
        let threads = self.threads_for(self.len().saturating_mul(20 + game.layout().size / 10));
        let run = block::ROWS;
        let parts = self.rows.of_mut(game).chunks_mut(run).zip(self.legal.chunks_mut(run));
        let blocks = parts.enumerate().map(|(part, (rows, legal))| Block {
            first: part * run,
            output: output.split_off(game, rows.len()),
            rows,
            legal,
        });
        let blocks = Mutex::new(blocks);
        let work = |_: &dyn Monitor| {
            while let Some(mut block) = next(&blocks) {
                block.output.clear();
                change(&mut block);
                block.describe(game, seat);
            }
            Ok(())
        };
        workers::run(threads, &(), work).expect("describing rows cannot fail");
    }
}

fn next<I: Iterator>(parts: &Mutex<I>) -> Option<I::Item> {
    parts.lock().unwrap_or_else(PoisonError::into_inner).next()
}
