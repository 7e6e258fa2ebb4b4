//! Judgement for bots: a search through one turn, and a far cheaper policy for playouts.

use super::instinct::{instinct, keep_best};
use super::outlook::{outlook, when};
use super::{Flockers, Phase, Position, moves};
use crate::game::returns_by_odds;
use crate::{Action, ActionSet, Game, Returns, Rng, Turn};
use arrayvec::ArrayVec;

/// The most positions that `greedy` visits before it finishes its lines by instinct.
const EFFORT: usize = 100;
/// Likewise in the last round, where a line may win outright.
const LAST_EFFORT: usize = 4000;
/// A win, beside outlooks that are counted in cards of the path.
const VICTORY: f32 = 100.0;
/// What a win loses if it may have rested on luck, so that a certain one is preferred.
const GAMBLE: f32 = 50.0;
/// How much the best rival's outlook counts against a seat's own.
const RIVALRY: f32 = 0.3;
/// The whole turns that a playout lasts.
const HORIZON: u32 = 2;
/// What a card of outlook adds to the logarithm of a seat's odds.
const LOG_ODDS: f32 = 0.5;

/// The first step of the best way through the mover's turn. It reads no other seat's hand.
pub(super) fn greedy(game: &Flockers, position: &Position, rng: &mut Rng) -> Action {
    let legal = game.legal(position);
    if legal.len() == 1 {
        return game.random_action(position, 0);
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

/// The best merit that the mover can reach in this turn, and which of `count` actions leads to it.
/// Every line meets the same `luck`, and takes from `effort` at most twice its fair share. The
/// refill, which would multiply the lines, is left to instinct.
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
            let action = instinct(game, &next);
            going = advance(game, &mut next, action, &mut dice);
        }
        let merit = if going {
            let actions = distinct(game, &next);
            look_ahead(game, &next, (actions.iter(), actions.len()), dice, &mut left).0
        } else {
            merit(game, &next, seat)
        };
        *effort -= share - left;
        keep_best(&mut best, merit - when(dice != luck && merit >= VICTORY, GAMBLE), action);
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
        game.resolve_chance(position, luck, |_, _| {});
    }
    position.turns == turns && position.turn() != Turn::Chance
}

/// The legal actions, less the mirror images of others while the V has no branches.
#[inline]
fn distinct(game: &Flockers, position: &Position) -> ActionSet {
    if position.phase == Phase::Play && position.vee().len() == 1 {
        const LEFT: u64 = 0b010_010_010_010_010;
        return ActionSet::from_word(moves::PLAY, game.plays(position) & LEFT);
    }
    game.legal(position)
}

/// How the seat stands against its best rival, by what it can see.
#[inline]
fn merit(game: &Flockers, position: &Position, seat: usize) -> f32 {
    if position.phase == Phase::Over && !position.truncated {
        return VICTORY * game.returns(position)[seat] as f32 + f32::from(position.tokens[seat]);
    }
    let rivals = (0..game.options.players).filter(|&rival| rival != seat);
    let seen = |rival| outlook(game, position, rival, position.known_hand(rival, None));
    own_outlook(game, position, seat) - RIVALRY * rivals.map(seen).fold(f32::MIN, f32::max)
}

#[inline]
fn own_outlook(game: &Flockers, position: &Position, seat: usize) -> f32 {
    outlook(game, position, seat, position.hands[seat])
}

/// Plays on by instinct for a few turns, or to the end once that is triggered, and then shares the
/// win by the seats' outlooks.
pub(super) fn estimate(game: &Flockers, position: &Position, rng: &mut Rng) -> Returns {
    let mut position = *position;
    let horizon = position.turns.saturating_add(HORIZON + u32::from(position.phase != Phase::Play));
    loop {
        match position.turn() {
            Turn::Over => return game.returns(&position),
            _ if position.turns >= horizon && position.triggered_by.is_none() => break,
            Turn::Chance => game.resolve_chance(&mut position, rng, |_, _| {}),
            Turn::Seat(_) => {
                let action = instinct(game, &position);
                game.apply(&mut position, action);
            }
        }
    }
    let players = game.options.players;
    let mut odds = Returns::default();
    for (seat, odds) in odds.iter_mut().enumerate().take(players) {
        *odds = libm::expf(LOG_ODDS * own_outlook(game, &position, seat)).into();
    }
    returns_by_odds(players, odds)
}
