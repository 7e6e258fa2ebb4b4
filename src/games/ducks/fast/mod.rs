//! Fast paths: many ponds at once. Each is tested against the rules, game for game.

pub(super) mod batch;
pub(super) mod children;
pub(super) mod lanes;
mod playout;
mod setup;

use super::rules::Rules;
use super::{Ducks, DucksOptions, Phase, Position};
use crate::base::cpu::{Kernel, simd_level};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::rules::LONGEST_ROLLOUT;
use crate::game::series::{Observer, Series};

/// Whether the fast paths serve a game. An option that is not named here must be at its default.
pub(super) fn serves(options: &DucksOptions) -> bool {
    let DucksOptions { players, setup, advanced, max_turns, goal, at_limit, .. } = *options;
    *options
        == DucksOptions {
            players,
            setup,
            advanced,
            max_turns,
            goal,
            at_limit,
            ..Default::default()
        }
}

/// Plays a series with random bots.
pub(super) fn random_games(
    game: &Ducks,
    series: Series,
    observer: &mut impl Observer<Position>,
    monitor: &dyn Monitor,
) -> Result<()> {
    match game.options.players {
        2 => playout::random_games::<_, 2>(game, simd_level(), series, observer, monitor),
        3 => playout::random_games::<_, 3>(game, simd_level(), series, observer, monitor),
        _ => playout::random_games::<_, 4>(game, simd_level(), series, observer, monitor),
    }
}

/// Where one random game from here ends, or has come to after [`LONGEST_ROLLOUT`] steps.
#[inline(always)]
pub(super) fn rollout<const P: usize>(
    rules: Rules<'_, impl Kernel, P>,
    mut position: Position,
    rng: &mut Rng,
) -> Position {
    for _ in 0..LONGEST_ROLLOUT {
        match position.phase {
            Phase::Over => break,
            Phase::Deal => rules.deal(&mut position, rng, |_, _| {}),
            _ => {
                let action = rules.random_action(&position, rng.word());
                rules.apply(&mut position, action);
            }
        }
    }
    position
}
