//! What a search has found, as a return for each action and each seat.

use super::calibration::{as_return, calibrated};
use super::evaluator::advance;
use super::finish::is_beaten;
use super::lookahead::{ANALYSIS_WORLDS, Horizon, finish_world, play_out};
use super::network::CERTAIN;
use super::{Level, Search};
use crate::base::bitset::Action;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::rules::Game;
use crate::game::thinker::Plan;
use crate::games::flockers::{Flockers, Position};

/// How many rounds are played on if the game may end with no finish, which the network judges badly.
const ENDING: u32 = 6;
/// The least that is then spent on each seat, in evaluations.
const ENDING_BUDGET: u64 = 30_000;

/// Near the limit a lead short of a safe finish is worth this much of its square, with two to five
/// seats. The best of many plans is apt to be one that the rivals of the look-ahead answer badly.
const DOUBTFUL: [f64; 4] = [0.7, 0.7, 0.6, 0.5];

fn is_alone(game: &Flockers, position: &Position) -> bool {
    position.bust.len() + 1 == game.options.players
}

/// Whether the turn limit is in sight, or the mover flies on alone.
pub(super) fn is_ending(game: &Flockers, position: &Position) -> bool {
    let is_late = game.options.max_turns - position.turns <= ENDING * game.options.players as u32;
    position.triggered_by.is_none() && (is_late || is_alone(game, position))
}

impl Level {
    /// The same level, but it values plans by look-ahead alone.
    pub(super) fn for_an_ending(self, game: &Flockers) -> Self {
        let players = game.options.players;
        let horizon = Horizon { rounds: ENDING, width: 2, finishers: players };
        Self {
            horizon,
            budget: self.budget.max(ENDING_BUDGET * players as u64),
            is_ending: true,
            ..self
        }
    }
}

impl Search {
    /// A seat's share of the win after the mover's plan.
    fn played_on(&self, game: &Flockers, plan: Plan, seat: usize) -> f64 {
        let horizon = if self.level.is_ending { self.level.horizon } else { Horizon::default() };
        // This comes after the time is up, so with a clock it tries no more worlds than the mover has.
        let is_hurried = self.level.is_ending && self.level.budget == u64::MAX;
        let most = if is_hurried { self.world.max(1) } else { u64::MAX };
        let count = most.min(ANALYSIS_WORLDS as u64) as i32;
        let mut judge = self.evaluator(game, seat);
        let worlds = (0..count).map(|world| (horizon, finish_world(self.luck, world)));
        let total: i32 =
            worlds.map(|world| play_out(&self.position, plan, world, &mut judge)).sum();
        f64::from(total) / f64::from(count * CERTAIN)
    }

    /// The best plan that starts with an action, the mover's share after it, and the worlds tried.
    fn appraise(&self, game: &Flockers, action: Action) -> (Plan, f64, u64) {
        let trial = self.trials().iter().find(|trial| trial.plan.first() == action).copied();
        let mover = self.position.seat();
        let (plan, value, worlds) = match trial {
            Some(trial) => (trial.plan, trial.mean(), trial.worlds as u64),
            // An action that the search has not reached is evaluated by its first step.
            None => {
                (action.into(), self.evaluator(game, mover).step(&self.position, action).into(), 0)
            }
        };
        let (share, even) = (calibrated(game, self, value), 1.0 / game.options.players as f64);
        let is_contested = self.level.is_ending && !is_alone(game, &self.position);
        let is_safe = || share > 0.999 && self.finishes(game, plan);
        let is_doubtful = is_contested && share > even && !is_safe();
        let kept = DOUBTFUL[game.options.players - 2] * as_return(game, share);
        (plan, if is_doubtful { even + kept * (share - even) } else { share }, worlds + 1)
    }

    /// Whether a plan triggers the end.
    fn finishes(&self, game: &Flockers, plan: Plan) -> bool {
        let mut position = self.position;
        for action in plan {
            advance(game, &mut position, action, self.luck);
        }
        position.triggered_by.is_some()
    }

    pub(super) fn findings(&self, game: &Flockers) -> Analysis {
        let (mover, players) = (self.position.seat(), game.options.players);
        let legal = game.legal(&self.position);
        let found: Vec<_> = legal.iter().map(|action| self.appraise(game, action)).collect();
        let &(plan, best, _) = (found.iter().max_by(|one, other| one.1.total_cmp(&other.1)))
            .expect("a mover has an action");
        let ties = found.iter().filter(|&&(_, share, _)| share == best).count();
        let actions = found.iter().map(|&(plan, share, visits)| ActionAnalysis {
            action: plan.first(),
            probability: f64::from(u8::from(share == best)) / ties as f64,
            value: Some(as_return(game, share)),
            visits,
        });
        // The rivals divide what the mover leaves, by how each of them fares after its best plan.
        // If all of them are beaten, that is their part of a game which nobody wins.
        let claim = |seat| match seat == mover {
            true => 0.0,
            false if players == 2 || is_beaten(game, &self.position, seat) => f64::EPSILON,
            false => self.played_on(game, plan, seat).max(1.0 / f64::from(CERTAIN)),
        };
        let claims: Vec<f64> = (0..players).map(claim).collect();
        let rest = (1.0 - best) / claims.iter().sum::<f64>();
        let share = |seat| if seat == mover { best } else { claims[seat] * rest };
        let values = (0..players).map(|seat| as_return(game, share(seat))).collect();
        Analysis { values, actions: actions.collect() }
    }
}
