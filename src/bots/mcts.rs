//! Monte Carlo search.

use crate::monitor::Pulse;
use crate::options::Options;
use crate::{Action, ActionAnalysis, Analysis, Game, Monitor, Result, Rng};
use serde_json::Value;
use std::fmt;

/// The settings of [`Bot::Mcts`](super::Bot::Mcts).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mcts {
    iterations: u32,
}

impl Mcts {
    pub(super) fn from_json(json: &Value) -> Result<Self> {
        let mut iterations = 1000;
        Options::new("mcts", json, &["iterations"])?.integer(
            "iterations",
            1..=u32::MAX,
            &mut iterations,
        )?;
        Ok(Self { iterations })
    }

    pub(super) fn is_timed(&self) -> bool {
        false
    }

    pub(super) fn choose<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        rng: &mut Rng,
        monitor: &dyn Monitor,
    ) -> Result<Action> {
        let actions = self.analyze(game, position, rng, monitor)?.actions;
        let value = |action: &ActionAnalysis| action.value.unwrap_or(-2.0);
        Ok(actions
            .iter()
            .max_by(|a, b| value(a).total_cmp(&value(b)))
            .map_or(0, |best| best.action))
    }

    /// Shares the iterations evenly among the root's actions.
    pub(super) fn analyze<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        rng: &mut Rng,
        monitor: &dyn Monitor,
    ) -> Result<Analysis> {
        let seat = super::mover(game, position)?;
        let untried = |action| ActionAnalysis { action, probability: 0.0, value: None, visits: 0 };
        let mut actions: Vec<_> = game.legal(position).iter().map(untried).collect();
        let (mut values, total) = (vec![0.0; game.num_players()], f64::from(self.iterations));
        let mut pulse = Pulse::new(monitor, 64);
        for index in (0..actions.len()).cycle().take(self.iterations as usize) {
            pulse.tick()?;
            let (tried, mut next) = (&mut actions[index], super::imagine(game, position, rng)?);
            game.apply(&mut next, tried.action);
            let returns = game.estimate(&next, rng);
            tried.visits += 1;
            tried.probability += 1.0 / total;
            let mean = tried.value.get_or_insert(0.0);
            *mean += (returns[seat] - *mean) / tried.visits as f64;
            values.iter_mut().zip(returns).for_each(|(value, gain)| *value += gain / total);
        }
        Ok(Analysis { values, actions })
    }
}

impl fmt::Display for Mcts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "iterations={}", self.iterations)
    }
}
