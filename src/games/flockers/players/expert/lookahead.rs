//! Look-ahead over the hidden cards: each plan is played on in the same guessed worlds.

use super::evaluator::{Evaluation, Evaluator, resolve_chance, result};
use super::lines::Line;
use super::network::CERTAIN;
use super::weights::TRAINED;
use crate::base::rng::Rng;
use crate::game::rules::Game;
use crate::game::thinker::Plan;
use crate::games::flockers::{Flockers, Phase, Position};

/// The network's own value of a plan counts as this many worlds.
const PRIOR: i64 = 12;
/// After `n` worlds, a plan is dropped if it trails the best by this over the square root of `n`.
const DOUBT: i64 = CERTAIN as i64 / 4;

/// A plan, and how it has fared.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) plan: Plan,
    total: i64,
    pub(super) worlds: i64,
    pub(super) dropped: bool,
}

impl Trial {
    pub(super) fn new(line: &Line) -> Self {
        let total = PRIOR * i64::from(line.value);
        Self { plan: line.plan(), total, worlds: 0, dropped: false }
    }

    pub(super) fn mean(&self) -> i64 {
        self.total / (PRIOR + self.worlds)
    }

    /// The trial as it would be if its line had not had this bonus.
    pub(super) fn without(self, bonus: i32) -> Self {
        Self { total: (self.total - PRIOR * i64::from(bonus)).max(0), ..self }
    }

    pub(super) fn record(&mut self, value: i32) {
        self.total += i64::from(value);
        self.worlds += 1;
    }
}

/// The first of the best trials that are still in the running.
pub(super) fn leader(trials: &[Trial]) -> Option<&Trial> {
    trials.iter().filter(|trial| !trial.dropped).min_by_key(|trial| -trial.mean())
}

/// Drops the trials that trail by more than luck explains. Returns how many are left.
pub(super) fn drop_stragglers(trials: &mut [Trial]) -> usize {
    let Some(&best) = leader(trials) else { return 0 };
    let least = best.mean() - DOUBT / (PRIOR + best.worlds).isqrt();
    trials.iter_mut().for_each(|trial| trial.dropped |= trial.mean() < least);
    trials.iter().filter(|trial| !trial.dropped).count()
}

/// The mover's value after it follows a plan, and then every seat takes its best steps for so many
/// rounds. `world` guesses the hidden cards and the draws. Adds the positions evaluated to `evaluated`.
pub(super) fn play_out(
    game: &Flockers,
    start: &Position,
    plan: Plan,
    (rounds, world): (u32, Rng),
    evaluated: &mut u32,
) -> i32 {
    let (mut position, seat) = (*start, start.seat());
    game.redeal(&mut position, seat, &mut world.child(0));
    // Each turn has its own dice, so that a plan which uses more of them changes no later draw.
    let dice_for = |position: &Position| world.child(1 + u64::from(position.turns));
    let mut dice = dice_for(&position);
    for action in plan {
        game.apply(&mut position, action);
        resolve(game, &mut position, &mut dice, world);
    }
    let last_turn = start.turns.saturating_add(rounds * game.options.players as u32);
    while position.phase != Phase::Over {
        let (mover, turn, mut value) = (position.seat(), position.turns, 0);
        let mut evaluator = Evaluator::new(
            game,
            &TRAINED,
            mover,
            Evaluation::Network,
            dice_for(&position).child(9),
        );
        if turn > start.turns {
            dice = dice_for(&position);
        }
        while position.turns == turn {
            let action;
            (action, value) = evaluator.best_step(&position);
            game.apply(&mut position, action);
            resolve(game, &mut position, &mut dice, world);
        }
        *evaluated += evaluator.evaluated;
        if turn >= last_turn && position.triggered_by.is_none() && position.phase != Phase::Over {
            if mover == seat {
                return value;
            } else if position.bust.contains(seat) {
                return Evaluator::new(game, &TRAINED, seat, Evaluation::Network, dice)
                    .value(&position);
            }
        }
    }
    *evaluated += 1;
    result(game, &position, seat)
}

/// Takes the chance steps that are due. The card that refills a turn is the same for every plan.
fn resolve(game: &Flockers, position: &mut Position, dice: &mut Rng, world: Rng) {
    match position.phase {
        Phase::Deal | Phase::Display => {
            resolve_chance(game, position, &mut world.child(!u64::from(position.turns)));
        }
        Phase::Terrain | Phase::Decoy => resolve_chance(game, position, dice),
        _ => {}
    }
}
