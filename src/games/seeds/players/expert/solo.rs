//! What each pick is worth to a seed that ignores the others in the air.

use crate::base::bitset::bits;
use crate::games::seeds::Seeds;
use crate::games::seeds::rules::{LOST, NONE, Seed};

/// The value of landing on the nearest good square.
pub(super) const UNIT: u32 = 1 << 16;

/// By [`Seeds::index`]: each pick's mean score, in [`UNIT`]s, and 0 for one that is not legal.
pub(super) struct Solo(pub(super) Vec<[u32; 3]>);

impl Solo {
    /// The values for a seed that sees `horizon` rounds ahead, and scores only beyond rank `to_beat`.
    /// Past its horizon it knows only that being in the air is better than nothing.
    pub(super) fn new(game: &Seeds, horizon: Option<u8>, to_beat: u8) -> Self {
        let mut table = vec![[1; 3]; game.solo_values.len()];
        for _ in 0..horizon.unwrap_or(1) {
            // Every move leads to a later entry. So a pass forward sees one round further than the
            // last did, and a pass backward sees to the end.
            for step in 0..table.len() {
                let at = if horizon.is_some() { step } else { table.len() - 1 - step };
                let (seed, mut values) = (game.seed_at(at), [0; 3]);
                for pick in bits(game.choices(seed)).filter(|_| seed.row < game.ground_row()) {
                    let worth = |outcome| match game.blow(
                        Seed { pick: pick as u8, ..seed },
                        outcome,
                        false,
                    ) {
                        (moved, true) => table[game.index(moved)].into_iter().fold(0, u32::max),
                        (Seed { column: LOST, .. }, _) => 0,
                        (moved, false) => {
                            let rank = game.ranks[usize::from(moved.column)];
                            u32::from(rank) * UNIT * u32::from(rank > to_beat)
                        }
                    };
                    values[pick] = game
                        .die
                        .outcomes()
                        .map(|(outcome, weight)| u32::from(weight) * worth(outcome))
                        .sum::<u32>()
                        .div_ceil(game.die.tickets.len() as u32);
                }
                table[at] = values;
            }
        }
        Self(table)
    }

    /// Weights for the legal picks that come within `1 / slack` of the best. The better a pick, the
    /// greater its weight.
    #[inline]
    pub(super) fn weights(&self, game: &Seeds, seed: Seed, slack: u32) -> [u64; 3] {
        let values = self.0[game.index(Seed { pick: NONE, ..seed })];
        let (best, legal) = (values.into_iter().fold(0, u32::max), game.choices(seed));
        let floor = best - best / slack;
        std::array::from_fn(|pick| {
            u64::from((values[pick] + 1).saturating_sub(floor)) * ((legal >> pick) & 1)
        })
    }
}
