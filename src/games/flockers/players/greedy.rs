//! The `greedy` bot, which searches one turn, and the rollout that `mcts` values its leaves by.

use super::evaluate::{evaluate, when};
use super::rollout::{keep_best, rollout_policy};
use crate::base::bitset::{Action, ActionSet};
use crate::base::cpu::with_kernel;
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::{Game, Returns, Turn, pick, returns_by_odds};
use crate::games::flockers::rules::moves;
use crate::games::flockers::{Flockers, Phase, Position};
use arrayvec::ArrayVec;

/// The most positions that `greedy` visits before it finishes its lines by the rollout policy.
const EFFORT: usize = 100;
/// Likewise in the last round, where a line may win outright.
const LAST_EFFORT: usize = 4000;
/// A win, beside evaluations that are counted in cards of the path.
const VICTORY: f32 = 100.0;
/// What a win loses if it may have rested on luck, so that a certain one is preferred.
const GAMBLE: f32 = 50.0;
/// How much the best rival's evaluation counts against a seat's own.
const RIVALRY: f32 = 0.3;
/// The whole turns that a playout lasts.
const HORIZON: u32 = 2;
/// What a card of evaluation adds to the logarithm of a seat's odds.
const LOG_ODDS: f32 = 0.5;

/// The first step of the best way through the mover's turn. It reads no other seat's hand.
pub(crate) fn greedy(game: &Flockers, position: &Position, rng: &mut Rng) -> Action {
    let legal = game.legal(position);
    if legal.len() == 1 {
        return pick(&legal, 0);
    }
    let mut effort = if position.triggered_by.is_some() { LAST_EFFORT } else { EFFORT };
    let mut actions: ArrayVec<_, { ActionSet::CAPACITY }> =
        distinct(game, position).iter().collect();
    // Earlier actions win ties and get more effort. In order, these would favour the cards that
    // come first in the deck, and a report would show those as stronger.
    if matches!(position.phase, Phase::Play | Phase::Take) {
        for last in 1..actions.len() {
            actions.swap(last, rng.below(last as u64 + 1) as usize);
        }
    }
    let count = actions.len();
    look_ahead(game, position, (actions.into_iter(), count), *rng, &mut effort).1
}

/// The best value that the mover can reach in this turn, and which of `count` actions leads to it.
/// Every line meets the same `luck`, and takes from `effort` at most twice its fair share. The
/// refill, which would multiply the lines, is left to the rollout policy.
fn look_ahead(
    game: &Flockers,
    position: &Position,
    (actions, count): (impl Iterator<Item = Action>, usize),
    luck: Rng,
    effort: &mut usize,
) -> (f32, Action) {
    let (seat, mut best) = (position.seat(), (f32::MIN, 0));
    for (index, action) in actions.enumerate() {
        let (mut next, mut dice) = (*position, luck);
        let share = (2 * *effort / (count - index)).min(*effort);
        let mut left = share.saturating_sub(1);
        let mut going = advance(game, &mut next, action, &mut dice);
        while going && (left == 0 || next.phase == Phase::Take) {
            let action = rollout_policy(game, &next);
            going = advance(game, &mut next, action, &mut dice);
        }
        let value = if going {
            let actions = distinct(game, &next);
            look_ahead(game, &next, (actions.iter(), actions.len()), dice, &mut left).0
        } else {
            evaluate_against_rivals(game, &next, seat)
        };
        *effort -= share - left;
        keep_best(&mut best, value - when(dice != luck && value >= VICTORY, GAMBLE), action);
    }
    best
}

/// Takes an action, and any chance that draws on open cards. False once the turn has no more
/// decisions.
#[inline]
fn advance(game: &Flockers, position: &mut Position, action: Action, luck: &mut Rng) -> bool {
    let turns = position.turns;
    game.apply(position, action);
    if matches!(position.phase, Phase::Terrain | Phase::Decoy) {
        with_kernel!(game.cpu, kernel => game.resolve_chance(kernel, position, luck, |_, _| {}));
    }
    position.turns == turns && position.turn() != Turn::Chance
}

/// The legal actions, less the mirror images of others while the V has no branches.
#[inline]
pub(crate) fn distinct(game: &Flockers, position: &Position) -> ActionSet {
    if position.phase == Phase::Play && position.vee().len() == 1 {
        const LEFT: u64 = 0b010;
        return moves::plays(game.options.hand, LEFT);
    }
    game.legal(position)
}

/// How the seat stands against its best rival, by what it can see.
#[inline]
fn evaluate_against_rivals(game: &Flockers, position: &Position, seat: usize) -> f32 {
    if position.phase == Phase::Over && !position.truncated {
        return VICTORY * game.returns(position)[seat] as f32 + f32::from(position.tokens[seat]);
    }
    let rivals = (0..game.options.players).filter(|&rival| rival != seat);
    let seen = |rival| evaluate(game, position, rival, position.known_hand(rival, None));
    evaluate_own(game, position, seat) - RIVALRY * rivals.map(seen).fold(f32::MIN, f32::max)
}

#[inline]
fn evaluate_own(game: &Flockers, position: &Position, seat: usize) -> f32 {
    evaluate(game, position, seat, position.hands[seat])
}

/// Plays on by the rollout policy for a few turns, or to the end once that is triggered, and then shares the
/// win by the seats' evaluations.
pub(crate) fn estimate(game: &Flockers, position: &Position, rng: &mut Rng) -> Returns {
    let mut position = *position;
    let horizon = position.turns.saturating_add(HORIZON + u32::from(position.phase != Phase::Play));
    loop {
        match position.turn() {
            Turn::Over => return game.returns(&position),
            _ if position.turns >= horizon && position.triggered_by.is_none() => break,
            Turn::Chance => {
                with_kernel!(game.cpu, kernel => game.resolve_chance(kernel, &mut position, rng, |_, _| {}))
            }
            Turn::Seat(_) => {
                let action = rollout_policy(game, &position);
                game.apply(&mut position, action);
            }
        }
    }
    let players = game.options.players;
    let mut odds = Returns::default();
    for (seat, odds) in odds.iter_mut().enumerate().take(players) {
        *odds = libm::expf(LOG_ODDS * evaluate_own(game, &position, seat)).into();
    }
    returns_by_odds(players, odds)
}
