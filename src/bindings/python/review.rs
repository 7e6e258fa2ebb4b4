//! What `Match` tells of how it was played.

use super::bots::PyBot;
use super::convert;
use super::json;
use super::networks::Network;
use super::players::Player;
use super::state::PyState;
use super::watch::Watch;
use crate::base::error::ErrorKind;
use crate::bots::review::Judgement;
use crate::game::rules::Turn;
use crate::game::study::{Outcome, Study};
use crate::games::any::Member;
use crate::session::matches::Match;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// A review by a built-in bot or its spec, or by anything else that has `analyze`.
pub(super) fn review(
    py: Python<'_>,
    table: &Match,
    bot: Option<&Bound<'_, PyAny>>,
    seat: Option<usize>,
) -> PyResult<Vec<Judgement>> {
    let bot = match bot {
        None => None,
        Some(bot) if bot.is_instance_of::<PyBot>() || bot.is_instance_of::<PyString>() => {
            match Player::new(bot)? {
                Player::Native(bot) => Some(bot),
                Player::Network(Network { object, .. }, _) | Player::Function(object, _) => {
                    return review(py, table, Some(object.bind(py)), seat);
                }
            }
        }
        Some(bot) if bot.hasattr("analyze")? => {
            let bot = bot.clone().unbind();
            return Watch::run(py, None, |watch| {
                table.review_with(seat, 0..usize::MAX, &mut |state, seed| {
                    watch.call(|py| {
                        let found =
                            bot.bind(py).call_method1("analyze", (PyState(state.clone()), seed))?;
                        json::from_python(&found, ErrorKind::Option)
                    })
                })
            });
        }
        Some(other) => {
            return Err(convert::wrong_type("bot", "a spec, or a bot that has analyze", other));
        }
    };
    Watch::run(py, None, |watch| table.review(bot, seat, watch))
}

/// A finished match's length and the name of its ending, as the lab counts a bot's game.
pub(super) fn summary<G: Member>(game: &G, table: &Match) -> Option<(u64, &'static str)> {
    let state = Some(table.state()).filter(|state| state.turn() == Turn::Over)?;
    let mut outcome = Outcome { winners: state.winners(), steps: 0, decisions: 0 };
    let mut notes = Default::default();
    for (position, action) in table.steps() {
        outcome.steps += 1;
        if game.turn(game.narrow(&position)) != Turn::Chance {
            outcome.decisions += 1;
            G::Study::decision(&mut notes, game.narrow(&position), action);
        }
    }
    let summary = G::Study::new(game).finish(game, notes, game.narrow(state.position()), outcome);
    let ending = if state.is_truncated() { "truncated" } else { G::Study::ENDINGS[summary.ending] };
    Some((summary.length, ending))
}
