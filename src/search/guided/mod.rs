//! AlphaZero's search, over many games at once: a network gives priors and values, and is asked
//! once a round for one leaf of every game.

mod choice;
mod noise;
mod root;
mod select;
mod tree;

use crate::base::bitset::Action;
use crate::base::cpu::{Cpu, with_kernel};
use crate::base::error::{Error, Result, in_range};
use crate::base::memory;
use crate::base::monitor::{self, Monitor};
use crate::game::engine::Engine;
use crate::game::inputs::Inputs;
use crate::game::show::Show;
use root::Root;
use std::ops::RangeInclusive;
use tree::{Forest, Values, bytes_a_simulation};

pub(crate) const SIMULATIONS: RangeInclusive<u32> = 1..=1_000_000;

/// Rows are searched in groups whose trees cannot outgrow this, or half of the free memory, though
/// a group has at least one. So a forest's indexes fit in 32 bits.
const GROUP_BYTES: u64 = 1 << 33;

/// What a network says about some [`Inputs`], in row-major arrays.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// By action id. Those of masked actions are not used.
    pub logits: Vec<f32>,
    /// Each seat's expected return, counted from the observer, and clipped to −1 to 1. With one or
    /// two players it may instead be one number a row, the observer's own.
    pub values: Vec<f32>,
}

/// A network, or anything else that can guide a [`Search`]. A closure is one.
pub trait Evaluator {
    /// Evaluates every row. An error ends the search.
    fn evaluate(&mut self, inputs: Inputs) -> Result<Evaluation>;
}

impl<F: FnMut(Inputs) -> Result<Evaluation>> Evaluator for F {
    fn evaluate(&mut self, inputs: Inputs) -> Result<Evaluation> {
        self(inputs)
    }
}

/// How a [`Search`] spends its simulations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Gumbel search with sequential halving (Danihelka et al., 2022).
    #[default]
    Gumbel,
    /// AlphaZero's PUCT.
    Puct,
}

/// The settings of a search that a network guides. [`Batch::search`](crate::Batch::search) runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Search {
    simulations: u32,
    method: Method,
    explore: bool,
}

/// What a [`Search`] found, in row-major arrays. All is 0 in a row whose game is over.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The action to play.
    pub action: Vec<Action>,
    /// By action id, the improved policy, which is the target for training.
    pub policy: Vec<f32>,
    /// The mover's expected return under that policy.
    pub value: Vec<f32>,
    /// By action id, its simulations.
    pub visits: Vec<u32>,
}

impl Search {
    /// Gumbel search with exploration, and from 1 to 1,000,000 simulations a decision.
    pub fn new(simulations: u32) -> Result<Self> {
        let simulations = in_range("simulations", simulations, SIMULATIONS)?;
        Ok(Self { simulations, method: Method::Gumbel, explore: true })
    }

    /// The same search by this method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Whether to add noise at the root and sample the action, as self-play should.
    pub fn explore(self, explore: bool) -> Self {
        Self { explore, ..self }
    }

    /// Searches each position with its random word. No row's result depends on another row.
    pub(crate) fn run<G: Show + Engine>(
        &self,
        game: &G,
        positions: &[G::Position],
        words: &[u64],
        evaluator: &mut dyn Evaluator,
        monitor: &dyn Monitor,
    ) -> Result<SearchResult> {
        let (rows, actions) = (positions.len(), game.num_distinct_actions());
        let tree = (self.simulations as usize + 1).saturating_mul(bytes_a_simulation(actions));
        let row = tree.saturating_add(game.layout().size + 2 * size_of::<G::Position>());
        let what = format!("a search of {rows} rows with {} simulations", self.simulations);
        let mut group = (GROUP_BYTES / row as u64).clamp(1, rows.max(1) as u64) as usize;
        while group > 1 && memory::ensure(2 * group as u64, row, &what).is_err() {
            group = group.div_ceil(2);
        }
        memory::ensure(1, (group * row).saturating_add(rows.saturating_mul(8 * actions)), &what)?;
        let mut result = SearchResult {
            action: vec![0; rows],
            policy: vec![0.0; rows * actions],
            value: vec![0.0; rows],
            visits: vec![0; rows * actions],
        };
        for first in (0..rows).step_by(group) {
            let span = first..rows.min(first + group);
            let (mut forest, mut leaves) = (
                Forest::new(span.len() * (self.simulations as usize + 1), actions),
                positions.to_vec(),
            );
            let mut roots: Vec<_> = (0..rows)
                .map(|row| {
                    span.contains(&row).then(|| Root::new(game, row, &leaves[row], words[row]))?
                })
                .collect();
            // The first round evaluates the roots. A row with no leaf, or of another group, shows
            // its root again, so that the evaluator always gets arrays of one shape.
            with_kernel!(Cpu::best(), kernel => {
                for round in 0..=self.simulations {
                    monitor::check(monitor)?;
                    let mut wanted = false;
                    for (root, leaf) in roots.iter_mut().zip(&mut leaves) {
                        let Some(root) = root else { continue };
                        wanted |= round == 0 || root.descend(self, game, kernel, &mut forest, leaf);
                    }
                    if !wanted {
                        continue;
                    }
                    let evaluation = evaluator.evaluate(Inputs::new(game, &leaves))?;
                    evaluation.check(leaves.len(), actions, game.num_players())?;
                    for (row, (root, leaf)) in roots.iter_mut().zip(&leaves).enumerate() {
                        let Some(root) = root else { continue };
                        let values = evaluation.values(row, leaves.len(), game.num_players());
                        let logits = &evaluation.logits[row * actions..][..actions];
                        root.expand(self, game, &mut forest, leaf, (logits, values))
                            .map_err(|error| error.at(format!("row {row}")))?;
                    }
                }
                Ok::<_, Error>(())
            })?;
            for (row, root) in roots.into_iter().enumerate() {
                if let Some(mut root) = root {
                    root.conclude(self, game, &forest, row, &mut result);
                }
            }
        }
        Ok(result)
    }
}

impl Evaluation {
    /// Refuses arrays of the wrong size, and numbers that cannot be used.
    #[inline(always)]
    fn check(&self, rows: usize, actions: usize, players: usize) -> Result<()> {
        let (logits, values) = (self.logits.len(), self.values.len());
        if logits != rows * actions || (values != rows * players && (values != rows || players > 2))
        {
            return Err(Error::option(format!(
                "the evaluator must give {actions} logits and {players} values for each of the \
                 {rows} rows, but gave {logits} and {values} in all"
            )));
        }
        // A logit of minus infinity is the usual way to mask an action.
        let lists =
            [("logits", &self.logits, f32::NEG_INFINITY), ("values", &self.values, f32::MIN)];
        for (name, numbers, least) in lists {
            let usable = |number: &f32| (least <= *number) & (*number <= f32::MAX);
            // Going through them all without stopping lets the compiler use SIMD.
            if !numbers.iter().fold(true, |all, number| all & usable(number)) {
                let index = numbers.iter().take_while(|number| usable(number)).count();
                let (row, number) = (index / (numbers.len() / rows), numbers[index]);
                return Err(Error::option(format!(
                    "row {row}: the evaluator's {name} hold {number}"
                )));
            }
        }
        Ok(())
    }

    /// One row's values, counted from the observer.
    #[inline(always)]
    fn values(&self, row: usize, rows: usize, players: usize) -> Values {
        let mut values = Values::default();
        if self.values.len() == rows {
            (values[0], values[1]) = (self.values[row], -self.values[row]);
        } else {
            values[..players].copy_from_slice(&self.values[row * players..][..players]);
        }
        values.map(|value| value.clamp(-1.0, 1.0))
    }
}
