//! What each pick is worth to a seed that ignores the others in the air.

use super::Mix;
use crate::base::bitset::bits;
use crate::games::seeds::Seeds;
use crate::games::seeds::rules::{LOST, Seed};

/// The value of landing on the nearest good square.
const UNIT: u32 = 1 << 16;
/// In a rollout, a seed picks among those within `1 / SLACK` of its best, so that seeds part.
const SLACK: u32 = 8;

/// Each pick's mean score in [`UNIT`]s, for a seed that scores only beyond rank `to_beat`. `flying`
/// gives the value of a square in the air.
fn values(game: &Seeds, seed: Seed, to_beat: u8, flying: impl Fn(Seed) -> u32) -> [u32; 3] {
    let mut values = [0; 3];
    for pick in bits(game.choices(seed)) {
        let worth = |outcome| match game.blow(Seed { pick: pick as u8, ..seed }, outcome, false) {
            (moved, true) => flying(moved),
            (Seed { column: LOST, .. }, _) => 0,
            (moved, false) => {
                let rank = game.ranks[usize::from(moved.column)];
                u32::from(rank) * UNIT * u32::from(rank > to_beat)
            }
        };
        let weighed =
            game.die.outcomes().map(|(outcome, weight)| u32::from(weight) * worth(outcome));
        values[pick] = weighed.sum::<u32>().div_ceil(game.die.tickets.len() as u32);
    }
    values
}

/// The legal picks that come within `1 / slack` of the best. The better a pick, the greater its share.
fn mix(game: &Seeds, seed: Seed, values: [u32; 3], slack: u32) -> Mix {
    let (best, legal) = (values.into_iter().fold(0, u32::max), game.choices(seed));
    let floor = best - best / slack;
    Mix::new(std::array::from_fn(|pick| {
        u64::from((values[pick] + 1).saturating_sub(floor)) * ((legal >> pick) & 1)
    }))
}

/// The pick of a seed that sees one round ahead, and beyond it only that the air is better than nothing.
pub(super) fn short_sighted(game: &Seeds, seed: Seed) -> Mix {
    mix(game, seed, values(game, seed, 0, |_| 1), u32::MAX)
}

/// By [`Seeds::index`]: the pick of a seed that sees to the end.
pub(super) fn rollout_policy(game: &Seeds, to_beat: u8) -> Vec<Mix> {
    let airborne = game.index(Seed { row: game.ground_row(), column: 0, last: 0, pick: 0 });
    let (mut best, mut policy) = (vec![0; airborne], vec![Mix::default(); airborne]);
    // Every move leads to a later entry.
    for at in (0..airborne).rev() {
        let seed = game.seed_at(at);
        let values = values(game, seed, to_beat, |moved| best[game.index(moved)]);
        (best[at], policy[at]) =
            (values.into_iter().fold(0, u32::max), mix(game, seed, values, SLACK));
    }
    policy
}
