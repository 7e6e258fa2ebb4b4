//! Fast paths: many skies at once. Each is tested against the rules, game for game.

pub(super) mod lanes;
mod playout;

use super::rules::most_rounds;
use super::{Choke, Position, Seeds, SeedsOptions};
use crate::base::cpu::simd_level;
use crate::base::error::Result;
use crate::game::series::{Decide, Observer, Series, TableBot};

/// Whether the fast paths serve a game. An option that is not named here must be at its default.
pub(super) fn serves(options: &SeedsOptions) -> bool {
    let SeedsOptions {
        players,
        ground,
        height,
        simultaneous,
        wind_shadow,
        no_repeat,
        double_catch,
        die,
        catch,
        avoid,
        start,
        choke,
        ..
    } = options.clone();
    // A lane looks a roll up among 16, moves only away from the tree, and counts rounds in a byte.
    let fits = die.len() <= lanes::MOST_FACES
        && die.iter().all(|&face| face > 0)
        && most_rounds(options) < 256;
    fits && choke != Choke::Late
        && *options
            == SeedsOptions {
                players,
                ground,
                height,
                simultaneous,
                wind_shadow,
                no_repeat,
                double_catch,
                die,
                catch,
                avoid,
                start,
                choke,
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
