//! A batch as one seat meets it, with bots in the other seats.

use super::block::Block;
use super::rows::{Row, Table};
use super::{Batch, Output, next};
use crate::base::bitset::Action;
use crate::base::cpu::{Cpu, Kernel, with_kernel};
use crate::base::error::{Result, in_range};
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::base::workers;
use crate::bots::consult::consult;
use crate::bots::queue::Queue;
use crate::bots::{Agent, Bot, agents, seat_agents};
use crate::game::observation::Viewer;
use crate::game::rules::{Game, Turn};
use crate::games::any::{Member, with_game};
use std::sync::Mutex;

/// What happens in a row before the bots play.
#[derive(Clone, Copy, Debug)]
pub enum Opening<'a> {
    /// Nothing.
    Nothing,
    /// A new game.
    Restart,
    /// The row's action, unless its game is over.
    Act(&'a [i64]),
}

/// One seat, and who plays the others.
pub(crate) struct Opponents<'a, G: Game> {
    pub(crate) seat: usize,
    pub(crate) agents: &'a [&'a dyn Agent<G>],
    /// Whether the agents may run off the calling thread.
    pub(crate) threaded: bool,
}

impl<G: Member> Opponents<'_, G> {
    /// Plays a row until the seat or a network is to move, and queues the network's decision.
    #[inline(always)]
    fn play(
        &self,
        game: &G,
        kernel: impl Kernel,
        (number, row, picker): (usize, &mut Row<G::Position>, &mut Rng),
        queue: &mut Queue<'_, G>,
        decide: &mut impl FnMut(&G::Position, usize, u64) -> Result<Action>,
    ) -> Result<()> {
        while let Turn::Seat(mover) = game.turn(&row.position)
            && mover != self.seat
        {
            let word = picker.word();
            if queue.offer(mover, number, &row.position, word) {
                break;
            }
            row.apply(game, kernel, decide(&row.position, mover, word)?);
        }
        Ok(())
    }
}

impl Batch {
    /// Opens each row, lets the bots play until `seat` is to move or the game is over, and describes
    /// the rows to that seat. If anything fails, no row changes.
    pub fn play_against(
        &mut self,
        seat: usize,
        bots: &[Bot],
        opening: Opening<'_>,
        output: Output<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        in_range("seat", seat, 0..=self.game.num_players() - 1)?;
        output.check(&self.game, self.len())?;
        with_game!(&self.game.clone(), game => {
            let opponents = Opponents { seat, agents: &agents(bots), threaded: true };
            self.advance(game, &opponents, &vec![true; self.len()], opening, monitor)?;
            self.show(game, seat, None, output)
        })
    }

    /// Opens each chosen row, and lets the bots play until the seat is to move or the game is over.
    /// If anything fails, no row changes.
    pub(crate) fn advance<G: Member>(
        &mut self,
        game: &G,
        opponents: &Opponents<'_, G>,
        chosen: &[bool],
        opening: Opening<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let actions = match opening {
            Opening::Act(actions) => self.check(actions, |index| chosen[index])?,
            _ => Vec::new(),
        };
        let table = self.rows.table(game);
        let mut copies = Vec::with_capacity(chosen.iter().filter(|&&chosen| chosen).count());
        let indexes = (0..chosen.len()).filter(|&index| chosen[index]);
        copies.extend(indexes.map(|index| (index, table.get(index), self.pickers[index])));
        let seats = seat_agents(game, opponents.agents, monitor)?;
        let is_random = seats.iter().all(|agent| agent.is_random());
        let (threads, run) = match opponents.threaded {
            false => (1, usize::MAX),
            true if is_random => (self.threads_for(copies.len().saturating_mul(50)), 256),
            true => (self.threads.1.min(copies.len()), 1),
        };
        let parts = Mutex::new(copies.chunks_mut(run));
        workers::run(threads, monitor, |monitor| {
            let (mut decide, mut queue) = (consult(game, &seats, monitor), Queue::new(&seats));
            let mut answers = Vec::new();
            with_kernel!(Cpu::best(), kernel => {
                let mut decide = |position: &_, seat, word| match is_random {
                    true => Ok(game.random_action(kernel, position, word)),
                    false => decide(position, seat, word),
                };
                while let Some(part) = next(&parts) {
                    for (number, (index, row, picker)) in part.iter_mut().enumerate() {
                        match opening {
                            Opening::Restart => *row = Row::restarted(game, kernel, row.dice, *index),
                            Opening::Act(_) if game.turn(&row.position) != Turn::Over => {
                                row.apply(game, kernel, actions[*index].into());
                            }
                            _ => {}
                        }
                        opponents.play(game, kernel, (number, row, picker), &mut queue, &mut decide)?;
                    }
                    while queue.answer(game, monitor, |number, action, _| answers.push((number, action)))? {
                        for (number, action) in answers.drain(..) {
                            let (_, row, picker) = &mut part[number];
                            row.apply(game, kernel, action);
                            opponents.play(game, kernel, (number, row, picker), &mut queue, &mut decide)?;
                        }
                    }
                }
                Ok(())
            })
        })?;
        let table = self.rows.table_mut(game);
        with_kernel!(Cpu::best(), _kernel => for (index, row, picker) in &copies {
            table.set(*index, *row);
            self.pickers[*index] = *picker;
            self.legal[*index] = game.legal(&row.position);
        });
        Ok(())
    }

    /// Describes the chosen rows to `seat`, or all. A finished row shows its returns as rewards.
    pub(crate) fn show<G: Member>(
        &mut self,
        game: &G,
        seat: usize,
        chosen: Option<&[bool]>,
        mut output: Output<'_>,
    ) -> Result<()> {
        let Some(chosen) = chosen else {
            return self.each_block(game, output, |block| {
                block.pay_finished(game);
                block.describe(game, Viewer::at(seat));
            });
        };
        let mut first = 0;
        for run in chosen.chunk_by(bool::eq) {
            let (output, span) = (output.split_off(game, run.len()), first..first + run.len());
            if run[0] {
                let Table { positions, dice, .. } = self.rows.table_mut(game);
                let (positions, dice) = (&mut positions[span.clone()], &mut dice[span.clone()]);
                let (legal, ends) = (&mut self.legal[span], &mut Vec::new());
                let mut block = Block { first, positions, dice, legal, ends, output };
                block.output.clear();
                block.pay_finished(game);
                block.describe(game, Viewer::at(seat));
            }
            first += run.len();
        }
        Ok(())
    }
}
