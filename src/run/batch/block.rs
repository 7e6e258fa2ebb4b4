//! A run of rows short enough to stay in the cache while it is changed and described.

use super::Output;
use super::rows::{Ends, Row};
use crate::base::bitset::{ActionSet, bits, low_bits};
use crate::base::cpu::{Cpu, Kernel, Portable, with_kernel};
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::inputs::write_masks;
use crate::game::observation::Viewer;
use crate::game::rows::{Finished, Moves};
use crate::game::rules::{Game, Turn};
use crate::game::show::Show;

/// The most rows in a block. A set of its rows is one word.
pub(super) const ROWS: usize = 64;

pub(super) struct Block<'a, P> {
    /// The number of its first row in the batch.
    pub(super) first: usize,
    pub(super) positions: &'a mut [P],
    pub(super) dice: &'a mut [Rng],
    pub(super) legal: &'a mut [ActionSet],
    /// The last positions of the games that this step has restarted.
    pub(super) ends: &'a mut Ends<P>,
    pub(super) output: Output<'a>,
}

impl<P: Copy> Block<'_, P> {
    /// Restarts the rows that are chosen among the batch's, or all.
    pub(super) fn restart(&mut self, game: &impl Engine<Position = P>, chosen: Option<&[bool]>) {
        self.ends.clear();
        for index in 0..self.positions.len() {
            if chosen.is_none_or(|chosen| chosen[self.first + index]) {
                self.restart_row(game, Portable, index);
            }
        }
    }

    #[inline(always)]
    fn restart_row(&mut self, game: &impl Engine<Position = P>, kernel: impl Kernel, index: usize) {
        let row = Row::restarted(game, kernel, self.dice[index], self.first + index);
        (self.positions[index], self.dice[index]) = (row.position, row.dice);
        self.legal[index] = game.legal(&row.position);
    }

    /// Takes the action of each chosen row, or of all, which is legal, and pays the games that end.
    pub(super) fn step(
        &mut self,
        game: &impl Engine<Position = P>,
        actions: &[u8],
        chosen: Option<&[bool]>,
        autoreset: bool,
    ) {
        self.ends.clear();
        let rows = self.first..self.first + self.positions.len();
        let as_bits =
            |flags: &[bool]| flags.iter().rev().fold(0, |set, &flag| 2 * set + u64::from(flag));
        let chosen = chosen.map_or(low_bits(rows.len()), |chosen| as_bits(&chosen[rows.clone()]));
        with_kernel!(Cpu::best(), kernel => {
            let Self { positions, dice, legal, .. } = self;
            let moves = Moves { positions, dice, legal, actions: &actions[rows], chosen };
            let Finished { now, before } = game.step_many(kernel, moves);
            for index in bits(now) {
                self.output.pay(game, index, &self.positions[index]);
            }
            for index in bits(if autoreset { now | before } else { 0 }) {
                self.ends.push((self.first + index, self.positions[index]));
                self.restart_row(game, kernel, index);
            }
        });
    }

    pub(super) fn pay_finished(&mut self, game: &impl Game<Position = P>) {
        for (index, position) in self.positions.iter().enumerate() {
            if game.turn(position) == Turn::Over {
                self.output.pay(game, index, position);
            }
        }
    }

    /// Describes the rows as they are now.
    pub(super) fn describe(&mut self, game: &impl Show<Position = P>, viewer: Viewer) {
        let (output, mut over) = (&mut self.output, 0);
        for (position, player) in self.positions.iter().zip(&mut *output.player) {
            *player = game.turn(position).number();
            over |= *player;
        }
        game.observe(self.positions, viewer, output.observation);
        write_masks(self.legal, game.num_distinct_actions(), output.mask);
        if over < 0 {
            self.describe_finished(game);
        }
    }

    /// A finished row allows everything, so that a masked softmax survives it.
    fn describe_finished(&mut self, game: &impl Show<Position = P>) {
        let actions = game.num_distinct_actions();
        for (index, position) in self.positions.iter().enumerate() {
            if game.turn(position) == Turn::Over {
                self.output.mask[index * actions..][..actions].fill(true);
                self.output.flag(index, game.is_truncated(position));
            }
        }
    }
}
