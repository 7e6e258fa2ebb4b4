//! The `perfect` bot: it asks the game's solver, and samples from the answer.

use crate::base::bitset::Action;
use crate::base::error::{ErrorKind, Result};
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;
use crate::game::engine::Engine;
use crate::game::thinker::{Plan, Thinker};
use std::sync::atomic::AtomicBool;

/// A position being solved. A solver keeps what it has found, so it can be stopped and asked again.
pub(super) struct Solving<P> {
    pub(super) position: P,
    pub(super) rng: Rng,
    pub(super) solution: Option<Analysis>,
}

impl<G: Engine> Thinker<G> for Solving<G::Position> {
    fn work(&mut self, game: &G) -> Result<bool> {
        match game.solve(&self.position, &AtomicBool::new(true)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            solution => self.solution = Some(solution?),
        }
        Ok(self.solution.is_some())
    }

    fn plan(&self, game: &G) -> Plan {
        let mut rng = self.rng;
        match &self.solution {
            Some(solution) => sample(solution, &mut rng).into(),
            None => game.greedy(&self.position, &mut rng).into(),
        }
    }

    fn analysis(&self, game: &G) -> Result<Analysis> {
        game.solve(&self.position, &())
    }
}

/// One of the actions, by its probability.
fn sample(analysis: &Analysis, rng: &mut Rng) -> Action {
    let mut ticket = (rng.word() >> 11) as f64 / (1_u64 << 53) as f64;
    let mut chosen = analysis.actions[0].action;
    for option in analysis.actions.iter().filter(|option| option.probability > 0.0) {
        if ticket >= 0.0 {
            chosen = option.action;
        }
        ticket -= option.probability;
    }
    chosen
}
