//! Fast paths: many skies at once. Each is tested against the rules, game for game.

pub(super) mod lanes;
mod playout;

use super::{Position, Seeds, SeedsOptions};
use crate::base::cpu::simd_level;
use crate::base::error::Result;
use crate::game::series::{Decide, Observer, Series, TableBot};

/// Whether the fast paths serve a game. An option that is not named here must be at its default.
pub(super) fn serves(options: &SeedsOptions) -> bool {
    let SeedsOptions {
        players, height, simultaneous, wind_shadow, no_repeat, double_catch, ..
    } = *options;
    *options
        == SeedsOptions {
            players,
            ground: options.ground.clone(),
            height,
            simultaneous,
            wind_shadow,
            no_repeat,
            double_catch,
            ..Default::default()
        }
}

/// As [`Engine::fast_games`](crate::game::engine::Engine::fast_games). The lanes show no single step,
/// and a run in them is over too soon to need the monitor.
pub(super) fn games<O: Observer<Position>>(
    game: &Seeds,
    series: Series,
    bots: &[TableBot],
    observer: &mut O,
    decide: &mut Decide<'_, Position>,
) -> Result<bool> {
    let serves = game.fast && !O::SEES_STEPS;
    if serves {
        playout::play(game, simd_level(), series, bots, observer, decide)?;
    }
    Ok(serves)
}
