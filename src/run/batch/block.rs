//! A run of rows short enough to stay in the cache while it is changed and described.

use super::Output;
use super::rows::{Ends, Row};
use crate::base::bitset::{ActionSet, bits};
use crate::base::cpu::{Cpu, Kernel, Portable, prefetch, with_kernel};
use crate::game::describe::Describe;
use crate::game::inputs::write_masks;
use crate::game::rules::{Game, Turn};
use crate::game::tuned::Tuned;

/// The most rows in a block. A set of its rows is one word.
pub(super) const ROWS: usize = 64;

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
        let (output, mut over) = (&mut self.output, 0);
        for (row, player) in self.rows.iter().zip(&mut *output.player) {
            *player = game.turn(&row.position).number();
            over |= *player;
        }
        let rows = self.rows.iter().zip(&*output.player).map(
            #[inline(always)]
            |(row, &player)| {
                // Writing observations pushes the later blocks' rows out of the cache.
                let later = std::ptr::from_ref(row).wrapping_add(ROWS).cast::<u8>();
                (0..size_of_val(row).div_ceil(64))
                    .for_each(|line| prefetch(later.wrapping_add(64 * line)));
                (&row.position, seat.unwrap_or(player.max(0) as usize))
            },
        );
        game.observe_many(kernel, rows, output.observation);
        write_masks(kernel, self.legal, game.num_distinct_actions(), output.mask);
        if over < 0 {
            self.describe_finished(game);
        }
    }

    /// A finished row allows everything, so that a masked softmax survives it.
    fn describe_finished(&mut self, game: &impl Describe<Position = P>) {
        let actions = game.num_distinct_actions();
        for (index, Row { position, .. }) in self.rows.iter().enumerate() {
            if game.turn(position) == Turn::Over {
                self.output.mask[index * actions..][..actions].fill(true);
                self.output.flag(index, game.is_truncated(position));
            }
        }
    }
}

/// Rows are sorted by what they need next, which costs less than the branches that would mispredict.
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
    let (first, rows) = (*first, &mut **rows);
    let (legal, actions) = (&mut legal[..rows.len()], &actions[..rows.len()]);
    let [finished, idle] = [G::KINDS, G::KINDS + 1];
    let mut kinds = [idle; ROWS];
    for ((kind, Row { position, .. }), &action) in kinds.iter_mut().zip(&*rows).zip(actions) {
        let is_over = game.turn(position) == Turn::Over;
        *kind = if is_over { finished } else { game.kind(position, action as usize) };
    }
    for (kind, &acts) in kinds.iter_mut().zip(chosen.map_or(&[][..], |chosen| &chosen[first..])) {
        *kind = if acts { *kind } else { idle };
    }
    let (mut halted, mut ended) = (0, 0);
    for kind in 0..G::KINDS {
        let alike = kernel.matches(&kinds, kind);
        for index in bits(alike) {
            let position = &mut rows[index].position;
            game.apply_on(kernel, position, actions[index] as usize);
            halted |= u64::from(game.turn(position).number() < 0) << index;
        }
        // Rows that took the same kind of step are mostly in the same phase again.
        if G::KINDS > 1 {
            for index in bits(alike & !halted) {
                legal[index] = game.legal(&rows[index].position);
            }
        }
    }
    for index in bits(halted) {
        let Row { position, dice } = &mut rows[index];
        game.resolve_chance(kernel, position, dice, |_, _| {});
        ended |= u64::from(game.turn(position) == Turn::Over) << index;
        if G::KINDS > 1 {
            legal[index] = game.legal(position);
        }
    }
    for index in bits(ended) {
        output.pay(game, index, &rows[index].position);
    }
    if autoreset {
        for index in bits(ended | kernel.matches(&kinds, finished)) {
            ends.push((first + index, rows[index].position));
            rows[index].restart(game, kernel, first + index);
            legal[index] = game.legal(&rows[index].position);
        }
    }
    if G::KINDS == 1 {
        for (row, legal) in rows.iter().zip(legal) {
            *legal = game.legal(&row.position);
        }
    }
}
