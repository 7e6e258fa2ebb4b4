//! Many states stepped together, with observations and masks written straight into arrays.

mod block;
mod decide;
pub(crate) mod opponents;
pub(crate) mod output;
mod read;
mod rows;
mod save;

use crate::base::bitset::{ActionSet, select};
use crate::base::cpu::{Cpu, Kernel, Portable, with_kernel};
use crate::base::error::{Error, Result, in_range};
use crate::base::monitor::Monitor;
use crate::base::rng::{Rng, choose};
use crate::base::{memory, workers};
use crate::game::observation::Viewer;
use crate::game::rules::Game;
use crate::game::series::Streams;
use crate::game::show::refuse_id;
use crate::games::any::{AnyGame, AnyPosition, Member, with_game};
use crate::session::state::State;
use block::Block;
pub use output::Output;
use output::check_len;

use rows::{Row, Rows, Table};
use std::sync::{Mutex, PoisonError};

/// About this many nanoseconds of work make it worth starting a thread.
const WORTH_A_THREAD: usize = 150_000;

/// Many games stepped together, with observations and masks written straight into your arrays.
///
/// ```
/// use wingbeat::{AnyGame, Batch, Output};
///
/// let game = AnyGame::load("seeds", &serde_json::json!({}))?;
/// let mut batch = Batch::new(&game, 8, 0, None, true)?;
/// let (actions, mut player) = (batch.random_actions(), [0; 8]);
/// batch.step(&actions, Output {
///     observation: &mut vec![0; 8 * game.observation_size()],
///     mask: &mut [false; 8 * 3],
///     player: &mut player,
///     rewards: &mut [0.0; 8 * 2],
///     terminated: &mut [false; 8],
///     truncated: &mut [false; 8],
/// })?;
/// assert_eq!(player, [1; 8]);
/// # Ok::<(), wingbeat::Error>(())
/// ```
pub struct Batch {
    game: AnyGame,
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
        let rows = with_game!(&self.game, game => Rows::new(self.rows.table(game).clone()));
        let (game, legal, pickers) = (self.game.clone(), self.legal.clone(), self.pickers.clone());
        Self { game, rows, legal, pickers, ..*self }
    }
}

impl Batch {
    /// A batch of `size` new games, on `threads` threads or on all. With `autoreset`, a row whose
    /// game ends starts another in the same step.
    pub fn new(
        game: impl Into<AnyGame>,
        size: u64,
        seed: u64,
        threads: Option<usize>,
        autoreset: bool,
    ) -> Result<Self> {
        let (game, size) = (game.into(), in_range("size", size, 1..=u32::MAX.into())?);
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
                let row = Row::new(game, Portable, *game.narrow(&position), dice);
                (game.legal(&row.position), (picker, (row.position, row.dice)))
            }));
            let (legal, (pickers, (positions, dice))): (_, (_, (Vec<_>, _))) = rows.collect::<Result<_>>()?;
            let ends = vec![Vec::new(); positions.len().div_ceil(block::ROWS)];
            (legal, (pickers, Rows::new(Table { positions, dice, ends })))
        });
        Ok(Self { game, autoreset, threads, rows, legal, pickers })
    }

    /// The game being played.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// How many rows there are.
    #[allow(clippy::len_without_is_empty, reason = "a batch has at least one row")]
    pub fn len(&self) -> usize {
        self.legal.len()
    }

    fn row(&self, index: usize) -> Row<AnyPosition> {
        with_game!(&self.game, game => {
            let Row { dice, position } = self.rows.table(game).get(index);
            Row { dice, position: game.widen(position) }
        })
    }

    /// A copy of a row's state, with its dice.
    pub fn get(&self, index: usize) -> Result<State> {
        let Row { dice, position } = self.row(in_range("row", index, 0..=self.len() - 1)?);
        Ok(State { game: self.game.clone(), position, generator: Some(dice) })
    }

    /// Copies a state into a row. One with explicit chance goes on with the row's dice.
    pub fn set(&mut self, index: usize, state: &State) -> Result<()> {
        in_range("row", index, 0..=self.len() - 1)?;
        if state.game != self.game {
            return Err(Error::option(
                "the state is of another game, or of other options, than the batch",
            ));
        }
        with_game!(&self.game, game => {
            let table = self.rows.table_mut(game);
            let dice = state.generator.unwrap_or(table.dice[index]);
            table.set(index, Row::new(game, Portable, *game.narrow(&state.position), dice));
            self.legal[index] = game.legal(&table.positions[index]);
        });
        Ok(())
    }

    /// A legal action for each row, evenly; 0 for a finished one.
    pub fn random_actions(&mut self) -> Vec<i64> {
        let mut actions = vec![0; self.len()];
        with_kernel!(Cpu::best(), kernel => match self.game.num_distinct_actions() {
            ..=64 => self.pick::<1>(kernel, &mut actions),
            65..=128 => self.pick::<2>(kernel, &mut actions),
            _ => self.pick::<4>(kernel, &mut actions),
        });
        actions
    }

    /// Picks random actions, for a game whose ids fill only so many words of a set.
    #[inline(always)]
    fn pick<const WORDS: usize>(&mut self, kernel: impl Kernel, actions: &mut [i64]) {
        // Two short loops overlap their rows better than a long one would.
        for (action, picker) in actions.iter_mut().zip(&mut self.pickers) {
            *action = picker.word() as i64;
        }
        for (action, legal) in actions.iter_mut().zip(&self.legal) {
            let words = &legal.0[..WORDS];
            let rank =
                choose(*action as u64, words.iter().map(|word| word.count_ones() as usize).sum());
            *action = select(kernel, words, rank).unwrap_or(0) as i64;
        }
    }

    /// Describes every row, to `seat` or to its mover.
    pub fn observe(&mut self, seat: Option<usize>, output: Output<'_>) -> Result<()> {
        self.describe(Viewer { seat, privileged: false }, output)
    }

    /// As [`observe`](Self::observe), with every secret in the observations, for a critic.
    pub fn observe_privileged(&mut self, seat: Option<usize>, output: Output<'_>) -> Result<()> {
        self.describe(Viewer { seat, privileged: true }, output)
    }

    pub(crate) fn describe(&mut self, viewer: Viewer, output: Output<'_>) -> Result<()> {
        viewer
            .seat
            .map(|seat| in_range("seat", seat, 0..=self.game.num_players() - 1))
            .transpose()?;
        with_game!(&self.game.clone(), game => self.each_block(game, output, |block| {
            block.describe(game, viewer);
        }))
    }

    /// Gives a row the game and the streams that row 0 of a new batch has with this seed.
    pub fn reseed(&mut self, index: usize, seed: u64) -> Result<()> {
        let streams = Streams::new(seed, 0);
        let start = State::explicit(&self.game).with_generator(Some(streams.chance()));
        self.set(index, &start)?;
        self.pickers[index] = streams.seat(0);
        Ok(())
    }

    /// Restarts the chosen rows, or all, and describes every row.
    pub fn reset(&mut self, chosen: Option<&[bool]>, output: Output<'_>) -> Result<()> {
        chosen.map_or(Ok(()), |chosen| check_len("where", chosen.len(), self.len(), 1))?;
        with_game!(&self.game.clone(), game => self.each_block(game, output, |block| {
            block.restart(game, chosen);
            block.describe(game, Viewer::default());
        }))
    }

    /// The actions as bytes, or the error for the first row that acts and whose action is illegal.
    fn check(&self, actions: &[i64], acts: impl Fn(usize) -> bool) -> Result<Vec<u8>> {
        check_len("actions", actions.len(), self.len(), 1)?;
        // Nearly always every action is legal, which one pass with no branch can tell.
        let (mut are_legal, mut bytes) = (true, vec![0; actions.len()]);
        for ((legal, &action), byte) in self.legal.iter().zip(actions).zip(&mut bytes) {
            *byte = action as u8;
            are_legal &= legal.contains((*byte).into()) & (action == i64::from(*byte));
        }
        if are_legal {
            return Ok(bytes);
        }
        let mut rows = self.legal.iter().zip(actions).enumerate();
        let refused = rows.find(|&(index, (legal, &action))| {
            !legal.allows(action) && !legal.is_empty() && acts(index)
        });
        let Some((index, (_, &action))) = refused else {
            return Ok(bytes);
        };
        let error = refuse_id(&self.game, &self.row(index).position, action.into());
        Err(error.at(format!("row {index}")))
    }

    /// Takes one action in each row, or if one is illegal, none.
    pub fn step(&mut self, actions: &[i64], output: Output<'_>) -> Result<()> {
        self.step_checked(&self.check(actions, |_| true)?, None, output)
    }

    /// As [`step`](Self::step), in only the chosen rows. The others' actions are not read.
    pub fn step_where(
        &mut self,
        actions: &[i64],
        chosen: &[bool],
        output: Output<'_>,
    ) -> Result<()> {
        check_len("where", chosen.len(), self.len(), 1)?;
        self.step_checked(&self.check(actions, |index| chosen[index])?, Some(chosen), output)
    }

    fn step_checked(
        &mut self,
        actions: &[u8],
        chosen: Option<&[bool]>,
        output: Output<'_>,
    ) -> Result<()> {
        let autoreset = self.autoreset;
        with_game!(&self.game.clone(), game => self.each_block(game, output, |block| {
            block.step(game, actions, chosen, autoreset);
            block.describe(game, Viewer::default());
        }))
    }

    /// The threads that pay, for about this many nanoseconds of work.
    fn threads_for(&self, nanoseconds: usize) -> usize {
        (nanoseconds / WORTH_A_THREAD).clamp(1, self.threads.1)
    }

    /// Clears the output of each block of rows, and has `visit` fill it.
    fn each_block<G: Member>(
        &mut self,
        game: &G,
        mut output: Output<'_>,
        visit: impl Fn(&mut Block<'_, G::Position>) + Sync,
    ) -> Result<()> {
        output.check(game, self.len())?;
        let threads = self.threads_for(self.len().saturating_mul(20 + game.layout().size / 10));
        let run = block::ROWS;
        let Table { positions, dice, ends } = self.rows.table_mut(game);
        let rows = positions.chunks_mut(run).zip(dice.chunks_mut(run));
        let parts = rows.zip(self.legal.chunks_mut(run)).zip(ends);
        let blocks = parts.enumerate().map(|(part, (((positions, dice), legal), ends))| Block {
            ends,
            first: part * run,
            output: output.split_off(game, positions.len()),
            positions,
            dice,
            legal,
        });
        let blocks = Mutex::new(blocks);
        let work = |_: &dyn Monitor| {
            while let Some(mut block) = next(&blocks) {
                block.output.clear();
                visit(&mut block);
            }
            Ok(())
        };
        workers::run(threads, &(), work).map(drop)
    }
}

fn next<I: Iterator>(parts: &Mutex<I>) -> Option<I::Item> {
    parts.lock().unwrap_or_else(PoisonError::into_inner).next()
}
