//! A run of rows short enough to stay in the cache while it is changed and described.

use super::Output;
use super::rows::{Ends, Row};
use crate::base::bitset::ActionSet;
use crate::base::cpu::{Cpu, Kernel, Portable, with_kernel};
use crate::game::describe::Describe;
use crate::game::inputs::write_mask;
use crate::game::rules::{Game, Turn};
use crate::game::tuned::Tuned;

/// The most rows in a block.
pub(super) const ROWS: usize = 128;

pub(super) struct Block<'a, P> {
    /// The number of its first row in the batch.
    pub(super) first: usize,
    pub(super) rows: &'a mut [Row<P>],
    pub(super) legal: &'a mut [ActionSet],
    /// The last positions of the games that this step has restarted.
    pub(super) ends: &'a mut Ends<P>,
    pub(super) output: Output<'a>,
}

impl<P: Copy> Block<'_, P> {
    /// Restarts the rows that are chosen among the batch's, or all.
    pub(super) fn restart(&mut self, game: &impl Tuned<Position = P>, chosen: Option<&[bool]>) {
        self.ends.clear();
        for (index, (row, legal)) in self.rows.iter_mut().zip(&mut *self.legal).enumerate() {
            if chosen.is_none_or(|chosen| chosen[self.first + index]) {
                row.restart(game, Portable, self.first + index);
                *legal = game.legal(&row.position);
            }
        }
    }

    /// Takes the action of each chosen row, or of all, which is legal, and pays the games that end.
    pub(super) fn step(
        &mut self,
        game: &impl Tuned<Position = P>,
        actions: &[i64],
        chosen: Option<&[bool]>,
        autoreset: bool,
    ) {
        self.ends.clear();
        let actions = &actions[self.first..][..self.rows.len()];
        with_kernel!(Cpu::best(), kernel => step(self, game, kernel, actions, chosen, autoreset));
    }

    pub(super) fn pay_finished(&mut self, game: &impl Game<Position = P>) {
        for (index, Row { position, .. }) in self.rows.iter().enumerate() {
            if game.turn(position) == Turn::Over {
                self.output.pay(game, index, position);
            }
        }
    }

    /// Describes the rows as they are now, to `seat` or to each one's mover.
    pub(super) fn describe(&mut self, game: &impl Describe<Position = P>, seat: Option<usize>) {
        with_kernel!(Cpu::best(), kernel => self.describe_on(kernel, game, seat));
    }

    /// As [`describe`](Self::describe), with every secret in the observations.
    pub(super) fn describe_privileged(
        &mut self,
        game: &impl Describe<Position = P>,
        seat: Option<usize>,
    ) {
        self.describe(game, seat);
        let observations = self.output.observation.chunks_mut(game.layout().size);
        for ((row, observation), mover) in
            self.rows.iter().zip(observations).zip(&*self.output.player)
        {
            observation.fill(0);
            game.observe_privileged(
                &row.position,
                seat.unwrap_or((*mover).max(0) as usize),
                observation,
            );
        }
    }

    #[inline(always)]
    fn describe_on(
        &mut self,
        kernel: impl Kernel,
        game: &impl Describe<Position = P>,
        seat: Option<usize>,
    ) {
        let (size, actions) = (game.layout().size, game.num_distinct_actions());
        let output = &mut self.output;
        if game.layout().sparse {
            output.observation.fill(0);
        }
        for (index, (Row { position, .. }, legal)) in self.rows.iter().zip(&*self.legal).enumerate()
        {
            let turn = game.turn(position);
            let mover = if let Turn::Seat(mover) = turn { mover } else { 0 };
            let observation = &mut output.observation[index * size..][..size];
            game.observe(kernel, position, seat.unwrap_or(mover), observation);
            output.player[index] = turn.number();
            let mask = &mut output.mask[index * actions..];
            if turn == Turn::Over {
                // A finished row allows everything, so that a masked softmax survives it.
                mask[..actions].fill(true);
                output.flag(index, game.is_truncated(position));
            } else {
                write_mask(kernel, legal, actions, mask);
            }
        }
    }
}

/// Indexes into a block. Sorting rows into these lists costs less than a mispredicted branch.
struct RowList([u8; ROWS], usize);

impl RowList {
    #[inline(always)]
    fn add_if(&mut self, wanted: bool, index: usize) {
        self.0[self.1 % ROWS] = index as u8;
        self.1 += usize::from(wanted);
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0[..self.1].iter().map(|&index| index.into())
    }
}

#[inline(always)]
fn step<G: Tuned>(
    block: &mut Block<'_, G::Position>,
    game: &G,
    kernel: impl Kernel,
    actions: &[i64],
    chosen: Option<&[bool]>,
    autoreset: bool,
) {
    let Block { first, rows, legal, ends, output } = block;
    let [mut halted, mut ended] = [(); 2].map(|()| RowList([0; ROWS], 0));
    // Straight after a step the branches on the phase predict well, so the legal set is made then.
    let at_once = G::HAS_PHASES;
    let inputs = rows.iter_mut().zip(&mut **legal).zip(actions);
    for (index, ((row, legal), &action)) in inputs.enumerate() {
        if chosen.is_some_and(|chosen| !chosen[*first + index]) {
            continue;
        } else if game.turn(&row.position) != Turn::Over {
            game.apply_on(kernel, &mut row.position, action as usize);
            halted.add_if(game.turn(&row.position).number() < 0, index);
        } else if autoreset {
            ends.push((*first + index, row.position));
            row.restart(game, kernel, *first + index);
        }
        if at_once {
            *legal = game.legal(&row.position);
        }
    }
    for index in halted.iter() {
        let Row { position, dice } = &mut rows[index];
        game.resolve_chance(kernel, position, dice, |_, _| {});
        ended.add_if(game.turn(position) == Turn::Over, index);
        if at_once {
            legal[index] = game.legal(position);
        }
    }
    for index in ended.iter() {
        output.pay(game, index, &rows[index].position);
        if autoreset {
            ends.push((*first + index, rows[index].position));
            rows[index].restart(game, kernel, *first + index);
            if at_once {
                legal[index] = game.legal(&rows[index].position);
            }
        }
    }
    if !at_once {
        for (row, legal) in rows.iter().zip(&mut **legal) {
            *legal = game.legal(&row.position);
        }
    }
}
