//! Look-ahead over the hidden cards: each plan is played on in the same guessed worlds.

use super::evaluator::{Evaluator, resolve_chance};
use super::finish::{Finisher, is_near};
use super::lines::{Beam, Line};
use super::network::CERTAIN;
use crate::base::bitset::ActionSet;
use crate::base::rng::Rng;
use crate::game::rules::Game;
use crate::game::thinker::Plan;
use crate::games::flockers::players::greedy::distinct;
use crate::games::flockers::{Flockers, Phase, Position};

/// After `n` worlds, a plan is dropped if it trails the best by this over the square root of `n`.
const DOUBT: i64 = CERTAIN as i64 / 4;

/// The worlds in which a finish is tried before it is compared with other lines, and in an analysis.
const FINISH_WORLDS: i32 = 6;
pub(super) const ANALYSIS_WORLDS: i32 = 16;

/// How a plan is played on.
#[derive(Clone, Copy, Default)]
pub(super) struct Horizon {
    pub(super) rounds: u32,
    /// The width of each seat's beam.
    pub(super) width: usize,
    /// How many seats look for a finish in their turns, counted from the one that is valued.
    pub(super) finishers: usize,
}

/// A plan, and how it has fared.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) plan: Plan,
    /// The network's value of it, and how many worlds that counts as.
    prior: i64,
    trust: i64,
    total: i64,
    /// Its bonus for headway, which is no part of its value.
    bonus: i64,
    pub(super) worlds: i64,
    pub(super) dropped: bool,
}

impl Trial {
    pub(super) fn new(line: &Line, trust: i64) -> Self {
        let (prior, bonus) = ((line.value - line.bonus).into(), line.bonus.into());
        Self { plan: line.plan(), prior, trust, total: 0, bonus, worlds: 0, dropped: false }
    }

    pub(super) fn mean(&self) -> i64 {
        let total = self.trust * self.prior + self.total;
        total.checked_div(self.trust + self.worlds).unwrap_or(self.prior).max(0)
    }

    fn merit(&self) -> i64 {
        self.mean() + self.bonus
    }

    pub(super) fn record(&mut self, value: i32) {
        self.total += i64::from(value);
        self.worlds += 1;
    }
}

/// The first of the best trials that are still in the running.
pub(super) fn leader(trials: &[Trial]) -> Option<&Trial> {
    trials.iter().filter(|trial| !trial.dropped).min_by_key(|trial| -trial.merit())
}

/// Drops the trials that trail by more than luck explains. Returns how many are left.
pub(super) fn drop_stragglers(trials: &mut [Trial]) -> usize {
    let Some(&best) = leader(trials) else { return 0 };
    let least = best.merit() - DOUBT / (1 + best.trust + best.worlds).isqrt();
    trials.iter_mut().for_each(|trial| trial.dropped |= trial.merit() < least);
    trials.iter().filter(|trial| !trial.dropped).count()
}

/// One of the worlds in which finishes are tried.
pub(super) fn finish_world(luck: Rng, number: i32) -> Rng {
    luck.child(!(number as u64))
}

/// The mover's best finishes that start with one of `first`, each valued by playing the last round.
/// Among equals, the one with the higher standing wins the lot.
pub(super) fn finishes(
    start: &Position,
    first: ActionSet,
    evaluator: &mut Evaluator,
    (analyze, luck): (bool, Rng),
) -> Vec<Line> {
    let most = if analyze { ANALYSIS_WORLDS } else { FINISH_WORLDS };
    // A seat that can wait gives up on a finish once it has failed more often than not.
    let persists = analyze || start.triggered_by.is_some();
    let (mut finisher, mut lines) = (Finisher::new(evaluator.game, luck), Vec::new());
    for ((mut line, end), lot) in
        finisher.choices(start, first).into_iter().zip((0..u32::MAX).rev())
    {
        let (mut total, mut worlds) = (0, 0);
        while worlds < most && (persists || 2 * total >= worlds * CERTAIN) {
            let world = (Horizon::default(), finish_world(luck, worlds));
            total += play_out(start, line.plan(), world, evaluator);
            worlds += 1;
        }
        // Beside the lines that wait, the network's value of the end counts as one more world.
        let (bonus, is_sure) = (evaluator.bonus(&end), total == most * CERTAIN);
        if start.triggered_by.is_none() {
            total += evaluator.value(&end) - bonus;
            worlds += 1;
        }
        (line.value, line.bonus, line.lot) = (total / worlds + bonus, bonus, lot);
        lines.push(line);
        if is_sure {
            break;
        }
    }
    evaluator.evaluated += finisher.evaluated();
    lines
}

/// The value for the `judge`'s seat after the mover follows a plan, and then every seat plays on to
/// the horizon. `world` guesses the hidden cards and the draws. The work is counted to the judge.
pub(super) fn play_out(
    start: &Position,
    plan: Plan,
    (horizon, world): (Horizon, Rng),
    judge: &mut Evaluator,
) -> i32 {
    let game = judge.game;
    let (mut position, seat, players) = (*start, judge.seat, game.options.players);
    game.redeal(&mut position, start.seat(), &mut world.child(0));
    // Each turn has its own dice, so that a plan which uses more of them changes no later draw.
    let dice_for = |position: &Position| world.child(1 + u64::from(position.turns));
    let mut dice = dice_for(&position);
    let follow = |position: &mut Position, plan: Plan, dice: &mut Rng| {
        for action in plan {
            game.apply(position, action);
            resolve(game, position, dice, world);
        }
    };
    follow(&mut position, plan, &mut dice);
    let last_turn = start.turns.saturating_add(horizon.rounds * players as u32);
    let mut finisher = Finisher::new(game, dice.child(8));
    let value = loop {
        if position.phase == Phase::Over || position.triggered_by.is_some() {
            break finisher.last_round(position, seat);
        }
        let (mover, turn, mut value) = (position.seat(), position.turns, 0);
        let luck = dice_for(&position).child(9);
        let mut evaluator = judge.for_turn(mover, luck);
        if turn > start.turns {
            dice = dice_for(&position);
            // A seat takes a finish that wins, and otherwise waits.
            if (mover + players - seat) % players < horizon.finishers
                && is_near(game, &position)
                && let Some(end) = finisher.best(&position, |_| false)
            {
                match finisher.last_round(end, mover) {
                    share if share < CERTAIN / 2 => evaluator.waits = true,
                    share if mover == seat => break share,
                    // Whatever a rival leaves is shared by the others.
                    share => break (CERTAIN - share) / (players as i32 - 1),
                }
            }
        }
        while position.turns == turn && position.triggered_by.is_none() {
            let plan;
            (plan, value) = best_plan(game, &position, &mut evaluator, horizon.width, luck);
            follow(&mut position, plan, &mut dice);
        }
        judge.evaluated += evaluator.evaluated;
        if turn >= last_turn && position.triggered_by.is_none() && position.phase != Phase::Over {
            if mover == seat {
                break value;
            } else if position.bust.contains(seat) {
                break judge.for_turn(seat, dice).value(&position);
            }
        }
    };
    judge.evaluated += 1 + finisher.evaluated();
    value
}

/// The mover's best steps by a beam of this width, and their value.
fn best_plan(
    game: &Flockers,
    position: &Position,
    evaluator: &mut Evaluator,
    width: usize,
    lots: Rng,
) -> (Plan, i32) {
    if width <= 1 {
        let (action, value) = evaluator.best_step(position);
        return (action.into(), value);
    }
    let mut beam = Beam::new(position, distinct(game, position), width, lots);
    while !beam.deepen(game, evaluator) {}
    let line = &beam.best(1)[0];
    (line.plan(), line.value)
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
