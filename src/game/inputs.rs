//! What a network is shown: a row of observation and mask for each of some positions.

use crate::base::bitset::ActionSet;
use crate::base::cpu::{Cpu, flags, prefetch, simd_level, with_kernel};
use crate::game::observation::Viewer;
use crate::game::rules::Turn;
use crate::game::show::Show;
use fearless_simd::{Simd, dispatch};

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
    pub(crate) fn new<G: Show>(game: &G, positions: &[G::Position]) -> Self {
        let rows = positions.len();
        let mut observation = vec![0; rows * game.layout().size];
        let mut mask = vec![false; rows * game.num_distinct_actions()];
        write_inputs(game, positions, &mut observation, &mut mask);
        Self { rows, observation, mask }
    }
}

/// Fills the arrays of [`Inputs`], whatever they held, and gives the sets that the masks show.
pub(crate) fn write_inputs<G: Show>(
    game: &G,
    positions: &[G::Position],
    observation: &mut [u8],
    mask: &mut [bool],
) -> Vec<ActionSet> {
    // A block at a time, so that its positions are still in the cache for the observations.
    const BLOCK: usize = 64;
    let mut legal = Vec::with_capacity(positions.len());
    let observations = observation.chunks_mut(BLOCK * game.layout().size);
    for (block, observation) in positions.chunks(BLOCK).zip(observations) {
        with_kernel!(Cpu::best(), _kernel => for position in block {
            legal.push(match game.turn(position) {
                Turn::Over => ActionSet([u64::MAX; _]),
                _ => game.legal(position),
            });
        });
        game.observe(block, Viewer::default(), observation);
    }
    write_masks(&legal, game.num_distinct_actions(), mask);
    legal
}

/// Writes a row of flags for each set.
pub(crate) fn write_masks(sets: &[ActionSet], actions: usize, mask: &mut [bool]) {
    dispatch!(simd_level(), simd => match actions {
        ..=8 => write_wide::<8>(simd, sets, actions, mask),
        9..=128 => write_wide::<128>(simd, sets, actions, mask),
        129..=192 => write_wide::<192>(simd, sets, actions, mask),
        _ => write_wide::<{ ActionSet::CAPACITY }>(simd, sets, actions, mask),
    });
}

/// Writes `N` flags for each row, of which the next rows overwrite those that are too many.
#[inline(always)]
fn write_wide<const N: usize>(
    simd: impl Simd,
    sets: &[ActionSet],
    actions: usize,
    mut mask: &mut [bool],
) {
    let mut spare = [false; N];
    for set in sets {
        let is_short = mask.len() < N;
        let out = mask.first_chunk_mut().unwrap_or(&mut spare);
        for (part, word) in out.chunks_mut(64).zip(set.0) {
            if N >= 64 {
                prefetch(part.as_ptr().wrapping_add(2048));
            }
            part.copy_from_slice(&flags(simd, word)[..N.min(64)]);
        }
        if is_short {
            mask[..actions].copy_from_slice(&spare[..actions]);
        }
        mask = &mut mask[actions..];
    }
}
