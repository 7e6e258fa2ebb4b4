//! A run of rows short enough to stay in the cache while it is changed and described.

use super::Output;
use super::rows::Row;
use crate::cpu::{Cpu, Kernel, with_kernel};
use crate::describe::{Describe, Task};
use crate::{ActionSet, Game, Turn};

/// The most rows in a block.
pub(super) const ROWS: usize = 128;

pub(super) struct Block<'a, P> {
    /// The number of its first row in the batch.
    pub(super) first: usize,
    pub(super) rows: &'a mut [Row<P>],
    pub(super) legal: &'a mut [ActionSet],
    pub(super) output: Output<'a>,
}

impl<P> Block<'_, P> {
    /// Restarts the rows that are chosen among the batch's, or all.
    pub(super) fn restart(&mut self, game: &impl Game<Position = P>, chosen: Option<&[bool]>) {
        for (index, (row, legal)) in self.rows.iter_mut().zip(&mut *self.legal).enumerate() {
            if chosen.is_none_or(|chosen| chosen[self.first + index]) {
                row.restart(game, self.first + index);
                *legal = game.legal(&row.position);
            }
        }
    }

    /// Takes each row's action among the batch's, which are legal, and pays the games that end.
    pub(super) fn step(
        &mut self,
        game: &impl Describe<Position = P>,
        actions: &[i64],
        autoreset: bool,
    ) {
        let actions = &actions[self.first..][..self.rows.len()];
        game.tuned(Step { block: self, game, actions, autoreset });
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

/// Writes 32 flags at a time where it can, running over into rows that are yet to be written.
#[inline(always)]
fn write_mask(kernel: impl Kernel, legal: &ActionSet, actions: usize, mask: &mut [bool]) {
    let (parts, rest) = mask.as_chunks_mut();
    for index in 0..ActionSet::CAPACITY / 32 {
        let Some(left @ 1..) = actions.checked_sub(32 * index) else { return };
        let flags = kernel.flags((legal.0[index / 2] >> (index % 2 * 32)) as u32);
        match parts.get_mut(index) {
            Some(part) => *part = flags,
            None => return rest[..left].copy_from_slice(&flags[..left]),
        }
    }
}

struct Step<'a, 'b, G: Game> {
    block: &'a mut Block<'b, G::Position>,
    game: &'a G,
    actions: &'a [i64],
    autoreset: bool,
}

/// Indexes into a block. Sorting rows into these costs less than a branch that is hard to foretell.
struct Shortlist([u8; ROWS], usize);

impl Shortlist {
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

impl<G: Describe> Task<G::Position> for Step<'_, '_, G> {
    #[inline(always)]
    fn run(self, rules: &impl Game<Position = G::Position>) {
        let Block { first, rows, legal, output } = self.block;
        let [mut halted, mut ended] = [(); 2].map(|()| Shortlist([0; ROWS], 0));
        // Straight after a change the CPU can foretell the phase, and so the way to the legal set.
        let at_once = G::HAS_PHASES;
        let inputs = rows.iter_mut().zip(&mut **legal).zip(self.actions);
        for (index, ((row, legal), &action)) in inputs.enumerate() {
            if rules.turn(&row.position) != Turn::Over {
                rules.apply(&mut row.position, action as usize);
                halted.add_if(rules.turn(&row.position).number() < 0, index);
            } else if self.autoreset {
                row.restart(self.game, *first + index);
            }
            if at_once {
                *legal = rules.legal(&row.position);
            }
        }
        for index in halted.iter() {
            let Row { position, dice } = &mut rows[index];
            rules.resolve_chance(position, dice, |_, _| {});
            ended.add_if(rules.turn(position) == Turn::Over, index);
            if at_once {
                legal[index] = rules.legal(position);
            }
        }
        for index in ended.iter() {
            output.pay(self.game, index, &rows[index].position);
            if self.autoreset {
                rows[index].restart(rules, *first + index);
                if at_once {
                    legal[index] = rules.legal(&rows[index].position);
                }
            }
        }
        if !at_once {
            for (row, legal) in rows.iter().zip(&mut **legal) {
                *legal = rules.legal(&row.position);
            }
        }
    }
}
