//! What a network is shown: a row of observation and mask for each of some positions.

use crate::base::bitset::ActionSet;
use crate::base::cpu::{Cpu, Kernel, Portable, prefetch, with_kernel};
use crate::game::describe::Describe;
use crate::game::rules::Turn;

/// Row-major arrays with a row for each position, as its mover sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inputs {
    /// How many rows there are.
    pub rows: usize,
    /// The mover's observation, or seat 0's once the game is over.
    pub observation: Vec<u8>,
    /// By action id, whether it is legal. A finished game allows every action.
    pub mask: Vec<bool>,
}

impl Inputs {
    pub(crate) fn new<G: Describe>(game: &G, positions: &[G::Position]) -> Self {
        let (rows, size, actions) =
            (positions.len(), game.layout().size, game.num_distinct_actions());
        let (mut observation, mut mask) = (vec![0; rows * size], vec![false; rows * actions]);
        // A block at a time, so that its positions are still in the cache for the masks.
        const BLOCK: usize = 64;
        let blocks = positions.chunks(BLOCK).zip(observation.chunks_mut(BLOCK * size));
        with_kernel!(Cpu::best(), kernel => {
            let mut legal = [ActionSet::default(); BLOCK];
            for ((block, observation), mask) in blocks.zip(mask.chunks_mut(BLOCK * actions)) {
                let seen = block.iter().map(
                    #[inline(always)]
                    |position| (position, game.turn(position).number().max(0) as usize),
                );
                game.observe_many(kernel, seen, observation);
                for (legal, position) in legal.iter_mut().zip(block) {
                    let is_over = game.turn(position) == Turn::Over;
                    *legal = if is_over { ActionSet([u64::MAX; _]) } else { game.legal(position) };
                }
                write_masks(kernel, &legal[..block.len()], actions, mask);
            }
        });
        Self { rows, observation, mask }
    }
}

/// Writes a row of flags for each set. It may run over into the rows after them.
#[inline(always)]
pub(crate) fn write_masks(
    kernel: impl Kernel,
    sets: &[ActionSet],
    actions: usize,
    mask: &mut [bool],
) {
    match actions {
        ..=8 => write_wide::<8>(Portable, sets, actions, mask),
        9..=128 => write_wide::<128>(kernel, sets, actions, mask),
        129..=192 => write_wide::<192>(kernel, sets, actions, mask),
        _ => write_wide::<{ ActionSet::CAPACITY }>(kernel, sets, actions, mask),
    }
}

/// Writes `N` flags for each row, of which the next row overwrites those that are too many.
#[inline(always)]
fn write_wide<const N: usize>(
    kernel: impl Kernel,
    sets: &[ActionSet],
    actions: usize,
    mask: &mut [bool],
) {
    let mut spare = [false; N];
    for (row, set) in sets.iter().enumerate() {
        let mask = &mut mask[row * actions..];
        (0..N / 64).for_each(|line| prefetch(mask.as_ptr().wrapping_add(2048 + 64 * line).cast()));
        let is_short = mask.len() < N;
        let out = mask.first_chunk_mut().unwrap_or(&mut spare);
        for (index, part) in out.chunks_mut(32).enumerate() {
            let flags = kernel.flags((set.0[index / 2] >> (index % 2 * 32)) as u32);
            part.copy_from_slice(&flags[..N.min(32)]);
        }
        if is_short {
            mask[..actions].copy_from_slice(&spare[..actions]);
        }
    }
}
