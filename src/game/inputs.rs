//! What a network is shown: a row of observation and mask for each of some positions.

use crate::base::bitset::ActionSet;
use crate::base::cpu::{Cpu, Kernel, with_kernel};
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
        with_kernel!(Cpu::best(), kernel => for (row, position) in positions.iter().enumerate() {
            let seat = match game.turn(position) {
                Turn::Seat(seat) => {
                    write_mask(kernel, &game.legal(position), actions, &mut mask[row * actions..]);
                    seat
                }
                _ => {
                    mask[row * actions..][..actions].fill(true);
                    0
                }
            };
            game.observe(kernel, position, seat, &mut observation[row * size..][..size]);
        });
        Self { rows, observation, mask }
    }
}

/// Writes 32 flags at a time where it can, running over into rows that are yet to be written.
#[inline(always)]
pub(crate) fn write_mask(
    kernel: impl Kernel,
    legal: &ActionSet,
    actions: usize,
    mask: &mut [bool],
) {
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
