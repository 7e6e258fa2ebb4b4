//! What a search has found, as a return for each action and each seat.

use super::Search;
use super::calibration::{as_return, calibrated};
use super::finish::is_beaten;
use super::lookahead::{ANALYSIS_WORLDS, Horizon, play_out};
use super::network::CERTAIN;
use crate::base::bitset::Action;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::rules::Game;
use crate::game::thinker::Plan;
use crate::games::flockers::Flockers;

/// How far a game is played on if it may end with no finish, which the network judges badly.
const ENDING: Horizon = Horizon { rounds: 6, width: 2, finishers: 1 };

impl Search {
    /// Whether the turn limit is in sight, or the mover flies on alone.
    fn is_ending(&self, game: &Flockers) -> bool {
        let (position, players) = (&self.position, game.options.players);
        let is_late = game.options.max_turns - position.turns <= ENDING.rounds * players as u32;
        position.triggered_by.is_none() && (is_late || position.bust.len() + 1 == players)
    }

    /// A seat's share of the win after the mover's plan, in the worlds in which finishes are tried.
    fn played_on(&self, game: &Flockers, plan: Plan, seat: usize) -> f64 {
        let horizon = if self.is_ending(game) { ENDING } else { Horizon::default() };
        let mut judge = self.evaluator(game, seat);
        let worlds = (0..ANALYSIS_WORLDS).map(|world| (horizon, self.luck.child(!(world as u64))));
        let total: i32 =
            worlds.map(|world| play_out(&self.position, plan, world, &mut judge)).sum();
        f64::from(total) / f64::from(ANALYSIS_WORLDS * CERTAIN)
    }

    /// The best plan that starts with an action, the mover's share after it, and the worlds tried.
    fn appraise(&self, game: &Flockers, action: Action) -> (Plan, f64, u64) {
        let trial = self.trials().iter().find(|trial| trial.plan.first() == action).copied();
        let (plan, mover) = (trial.map_or(action.into(), |trial| trial.plan), self.position.seat());
        if self.is_ending(game) {
            return (plan, self.played_on(game, plan, mover), ANALYSIS_WORLDS as u64);
        }
        let (value, worlds) = match trial {
            Some(trial) => (trial.mean(), trial.worlds as u64),
            // An action that the search has not reached is evaluated by its first step.
            None => (self.evaluator(game, mover).step(&self.position, action).into(), 0),
        };
        (plan, calibrated(game, self, value), worlds + 1)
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
