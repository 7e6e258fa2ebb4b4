//! Many states stepped together, with observations and masks written straight into arrays.

mod output;
mod save;

pub(crate) use output::Output;

use crate::bots::{Agent, seat_agents};
use crate::cpu::{Cpu, with_kernel};
use crate::describe::refuse_id;
use crate::games::{Member, with_game};
use crate::playout::Streams;
use crate::rng::choose;
use crate::sim::{consult, workers};
use crate::{
    ActionSet, AnyGame, AnyPosition, Error, Game, Monitor, Result, Rng, State, Turn, memory,
};
use std::sync::{Mutex, PoisonError};

/// About this many nanoseconds of work make it worth starting a thread.
const WORTH_A_THREAD: usize = 150_000;

#[derive(Clone, Copy)]
struct Row {
    dice: Rng,
    /// Never at a chance step.
    position: AnyPosition,
}

#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) game: AnyGame,
    pub(crate) autoreset: bool,
    /// As asked for, and as worked out for this machine.
    threads: (Option<usize>, usize),
    rows: Vec<Row>,
    /// By row, kept apart so that checking and picking actions stay in the cache.
    legal: Vec<ActionSet>,
    /// By row: the stream of random actions and of bots' seeds.
    pickers: Vec<Rng>,
}

/// Starts a new game with the row's own dice.
#[inline(always)]
fn restart<G: Game>(game: &G, position: &mut G::Position, dice: &mut Rng) {
    *position = game.initial_position();
    game.resolve_chance(position, dice, |_, _| {});
}

impl Batch {
    pub(crate) fn new(
        game: AnyGame,
        size: u64,
        seed: u64,
        threads: Option<usize>,
        autoreset: bool,
    ) -> Result<Self> {
        let threads = (threads, workers::count(threads)?);
        // A step's arrays live beside those of the step before.
        let arrays = game.observation_size() + game.num_distinct_actions() + 64;
        memory::ensure(size, size_of::<Row>() + 2 * arrays, &format!("a batch of {size} rows"))?;
        let streams = (0..size).map(|row| Streams::new(seed, row));
        let rows = streams.clone().map(|streams| {
            let mut row = Row { dice: streams.chance(), position: game.initial_position() };
            restart(&game, &mut row.position, &mut row.dice);
            row
        });
        let (rows, pickers) = (rows.collect(), streams.map(|streams| streams.seat(0)).collect());
        Ok(Self::assemble(game, autoreset, threads, rows, pickers))
    }

    fn assemble(
        game: AnyGame,
        autoreset: bool,
        threads: (Option<usize>, usize),
        rows: Vec<Row>,
        pickers: Vec<Rng>,
    ) -> Self {
        let legal = rows.iter().map(|row| game.legal(&row.position)).collect();
        Self { game, autoreset, threads, rows, legal, pickers }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn get(&self, index: usize) -> State {
        let Row { dice, position } = self.rows[index];
        State { game: self.game.clone(), position, generator: Some(dice) }
    }

    /// Copies a state into a row. One with explicit chance goes on with the row's dice.
    pub(crate) fn set(&mut self, index: usize, state: &State) -> Result<()> {
        if state.game != self.game {
            return Err(Error::option(
                "the state is of another game, or of other options, than the batch",
            ));
        }
        let row = &mut self.rows[index];
        *row = Row { dice: state.generator.unwrap_or(row.dice), position: state.position };
        self.game.resolve_chance(&mut row.position, &mut row.dice, |_, _| {});
        self.legal[index] = self.game.legal(&row.position);
        Ok(())
    }

    /// A legal action for each row, evenly; 0 for a finished one.
    pub(crate) fn random_actions(&mut self) -> Vec<i64> {
        let mut actions = vec![0; self.len()];
        with_kernel!(Cpu::best(), kernel => {
            for ((action, legal), picker) in actions.iter_mut().zip(&self.legal).zip(&mut self.pickers) {
                *action = legal.select(kernel, choose(picker.word(), legal.len())).unwrap_or(0) as i64;
            }
        });
        actions
    }

    /// Describes every row, to `seat` or to its mover.
    pub(crate) fn observe(&mut self, seat: Option<usize>, output: Output<'_>) {
        with_game!(self.game.clone(), game => self.each_row(&*game, seat, output, |_, _, _| None));
    }

    /// Restarts the chosen rows, or all, and describes every row.
    pub(crate) fn reset(&mut self, chosen: Option<&[bool]>, output: Output<'_>) {
        with_game!(self.game.clone(), game => self.each_row(&*game, None, output, |index, position, dice| {
            if chosen.is_none_or(|chosen| chosen[index]) {
                restart(&*game, position, dice);
            }
            None
        }));
    }

    /// The error for the first row whose action is illegal.
    fn check(&self, actions: &[i64]) -> Result<()> {
        let allowed = |(legal, &action): (&ActionSet, &i64)| {
            usize::try_from(action).is_ok_and(|action| legal.contains(action)) || legal.is_empty()
        };
        let Some(index) = self.legal.iter().zip(actions).position(|pair| !allowed(pair)) else {
            return Ok(());
        };
        let error = refuse_id(&self.game, &self.rows[index].position, actions[index].into());
        Err(error.at(format!("row {index}")))
    }

    /// Takes one action in each row, or if one is illegal, none.
    pub(crate) fn step(&mut self, actions: &[i64], output: Output<'_>) -> Result<()> {
        self.check(actions)?;
        let autoreset = self.autoreset;
        with_game!(self.game.clone(), game => self.each_row(&*game, None, output, |index, position, dice| {
            let playing = game.turn(position) != Turn::Over;
            if playing {
                game.apply(position, actions[index] as usize);
                game.resolve_chance(position, dice, |_, _| {});
            }
            if game.turn(position) != Turn::Over {
                return None;
            }
            let end = playing.then_some(*position);
            if autoreset {
                restart(&*game, position, dice);
            }
            end
        }));
        Ok(())
    }

    /// Lets agents play in each row until `seat` is to move or the game is over, and describes
    /// every row to that seat. No row restarts.
    pub(crate) fn advance(
        &mut self,
        seat: usize,
        agents: &[impl Agent<AnyGame>],
        threaded: bool,
        output: Output<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let game = &self.game;
        let seats = seat_agents(game, agents, monitor)?;
        let quick = seats.iter().all(|agent| agent.is_random());
        let threads = if !threaded {
            1
        } else if quick {
            self.threads_for(100)
        } else {
            self.threads.1.min(self.len())
        };
        // On copies, so that a failure changes nothing.
        let (mut rows, mut pickers) = (self.rows.clone(), self.pickers.clone());
        let run = if quick { 256 } else { 1 };
        let parts = Mutex::new(rows.chunks_mut(run).zip(pickers.chunks_mut(run)));
        workers::run(threads, monitor, |monitor| {
            let mut decide = consult(game, &seats, if quick { &() } else { monitor });
            while let Some((rows, pickers)) = next(&parts) {
                for (Row { dice, position }, picker) in rows.iter_mut().zip(pickers) {
                    while let Turn::Seat(mover) = game.turn(position)
                        && mover != seat
                    {
                        game.apply(position, decide(position, mover, picker.word())?);
                        game.resolve_chance(position, dice, |_, _| {});
                    }
                }
            }
            Ok(())
        })?;
        self.pickers = pickers;
        with_game!(self.game.clone(), game => self.each_row(&*game, Some(seat), output, |index, position, dice| {
            let playing = game.turn(position) != Turn::Over;
            (*position, *dice) = (*game.narrow(&rows[index].position), rows[index].dice);
            (playing && game.turn(position) == Turn::Over).then_some(*position)
        }));
        Ok(())
    }

    /// The threads that pay, for work of about this many nanoseconds a row.
    fn threads_for(&self, nanoseconds: usize) -> usize {
        (self.len().saturating_mul(nanoseconds) / WORTH_A_THREAD).clamp(1, self.threads.1)
    }

    /// Changes each row and describes it. `change` gives the last position of a game that it ended.
    fn each_row<G: Member>(
        &mut self,
        game: &G,
        seat: Option<usize>,
        mut output: Output<'_>,
        change: impl Fn(usize, &mut G::Position, &mut Rng) -> Option<G::Position> + Sync,
    ) {
        let threads = self.threads_for(20 + game.layout().size / 10);
        let run = self.len().div_ceil(4 * threads);
        let parts = self.rows.chunks_mut(run).zip(self.legal.chunks_mut(run));
        let parts = parts.enumerate().map(|(part, (rows, legal))| {
            (part * run, output.split_off(game, rows.len()), rows, legal)
        });
        let parts = Mutex::new(parts);
        let work = |_: &dyn Monitor| {
            while let Some((first, mut output, rows, legal)) = next(&parts) {
                for (index, (row, legal)) in rows.iter_mut().zip(legal).enumerate() {
                    let position = game.narrow_mut(&mut row.position);
                    let end = change(first + index, position, &mut row.dice);
                    *legal = game.legal(position);
                    output.write(game, index, position, legal, seat, end.as_ref());
                }
            }
            Ok(())
        };
        workers::run(threads, &(), work).expect("describing rows cannot fail");
    }
}

fn next<I: Iterator>(parts: &Mutex<I>) -> Option<I::Item> {
    parts.lock().unwrap_or_else(PoisonError::into_inner).next()
}
