//! AlphaZero's search, in which a network gives priors and values. Here many games are searched at
//! once, and an evaluator is asked once a round for one leaf of each.

mod choice;
pub(crate) mod native;
mod noise;
mod root;
mod select;
mod settings;
mod tree;

pub(crate) use choice::Conclusion;
#[cfg(feature = "python")]
pub(crate) use settings::SIMULATIONS;
pub use settings::{Method, Search};

use crate::base::bitset::Action;
use crate::base::cpu::simd_level;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::monitor::{self, Monitor};
use crate::game::engine::Engine;
use crate::game::inputs::Inputs;
use crate::game::rules::Turn;
use crate::game::show::Show;
use fearless_simd::dispatch;
use root::{Root, TOGETHER};
use tree::{Forest, Values, bytes_a_simulation};

/// Rows are searched in groups whose trees cannot outgrow this, or half of the free memory, though
/// a group has at least one.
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

impl SearchResult {
    pub(crate) fn new(rows: usize, actions: usize) -> Result<Self> {
        memory::ensure(rows as u64, 8 * actions, &format!("a search of {rows} rows"))?;
        Ok(Self {
            action: vec![0; rows],
            policy: vec![0.0; rows * actions],
            value: vec![0.0; rows],
            visits: vec![0; rows * actions],
        })
    }

    pub(crate) fn set(&mut self, search: &Search, row: usize, found: &Conclusion) {
        let (first, mut unspent) =
            (row * (self.policy.len() / self.action.len()), search.simulations);
        (self.action[row], self.value[row]) = (found.action, found.value());
        for verdict in &found.actions {
            self.policy[first + verdict.action] = verdict.share;
            self.visits[first + verdict.action] = verdict.visits;
            unspent -= verdict.visits;
        }
        // The simulations that were needless go to the action chosen.
        self.visits[first + found.action] += unspent;
    }
}

impl Search {
    /// Searches each position with its random word. No row's result depends on another row.
    pub(crate) fn run<G: Show + Engine>(
        &self,
        game: &G,
        rows: (&[G::Position], &[u64]),
        evaluator: &mut dyn Evaluator,
        monitor: &dyn Monitor,
    ) -> Result<SearchResult> {
        let mut result = SearchResult::new(rows.0.len(), game.num_distinct_actions())?;
        let keep = &mut |row, found| result.set(self, row, &found);
        self.run_rows(game, rows, evaluator, monitor, keep).map(|()| result)
    }

    /// As [`run`](Self::run), showing `found` each row whose game is not over.
    pub(crate) fn run_rows<G: Show + Engine>(
        &self,
        game: &G,
        (positions, words): (&[G::Position], &[u64]),
        evaluator: &mut dyn Evaluator,
        monitor: &dyn Monitor,
        found: &mut dyn FnMut(usize, Conclusion),
    ) -> Result<()> {
        let (rows, actions) = (positions.len(), game.num_distinct_actions());
        let players = game.num_players();
        let tree = (self.simulations as usize + 1).saturating_mul(bytes_a_simulation(actions));
        let row = tree.saturating_add(game.layout().size + 2 * size_of::<G::Position>());
        let what = format!("a search of {rows} rows with {} simulations", self.simulations);
        let mut group = (GROUP_BYTES / row as u64).clamp(1, rows.max(1) as u64) as usize;
        while group > 1 && memory::ensure(2 * group as u64, row, &what).is_err() {
            group = group.div_ceil(2);
        }
        memory::ensure(group as u64, row, &what)?;
        for first in (0..rows).step_by(group) {
            let (span, mut leaves) = (first..rows.min(first + group), positions.to_vec());
            let start = |row: usize| match game.turn(&positions[row]) {
                Turn::Seat(seat) => Some(Root::new(game, &positions[row], seat, words[row], row)),
                _ => None,
            };
            let mut roots: Vec<_> = span.clone().filter_map(start).collect();
            let choices = positions[span.clone()].iter().map(|own| game.legal(own).len());
            let nodes = span.len() * (self.simulations as usize + 1);
            let forest = &mut Forest::new(nodes, choices.sum::<usize>().div_ceil(span.len()));
            // The first round evaluates the roots. A row with no leaf, or of another group, shows
            // its root again, so that the evaluator always gets arrays of one shape.
            let mut wanted = true;
            for round in 0..=self.simulations {
                monitor::check(monitor)?;
                let mut evaluation = None;
                if std::mem::take(&mut wanted) {
                    let answer = evaluation.insert(evaluator.evaluate(Inputs::new(game, &leaves))?);
                    dispatch!(simd_level(), _simd => answer.check(rows, actions, players))?;
                }
                // Trees take their answers and find their next leaves at once, while in the cache.
                for roots in roots.chunks_mut(TOGETHER) {
                    Root::prefetch(roots, forest);
                    if let Some(evaluation) = &evaluation {
                        for root in &mut *roots {
                            let row = root.row;
                            let logits = &evaluation.logits[row * actions..][..actions];
                            let answer = (Some(logits), evaluation.values(row, rows, players));
                            root.expand(forest, self, game, &leaves[row], answer)
                                .map_err(|error| error.at(format!("row {row}")))?;
                        }
                    }
                    wanted |= round < self.simulations
                        && Root::descend(roots, forest, self, game, &mut leaves, &mut |_, _, _| {});
                }
            }
            roots.iter().for_each(|root| found(root.row, root.conclude(forest, self, game)));
        }
        Ok(())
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
        check_numbers("logits", &self.logits, rows, |logit| logit <= f32::MAX)?;
        check_numbers("values", &self.values, rows, f32::is_finite)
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

#[inline(always)]
fn check_numbers(
    name: &str,
    numbers: &[f32],
    rows: usize,
    is_usable: impl Fn(f32) -> bool,
) -> Result<()> {
    // Going through them all without stopping lets the compiler use SIMD.
    let mut faults = 0_u32;
    for &number in numbers {
        faults |= u32::from(!is_usable(number));
    }
    if faults == 0 {
        return Ok(());
    }
    let index = numbers.iter().take_while(|&&number| is_usable(number)).count();
    let (row, number) = (index / (numbers.len() / rows), numbers[index]);
    Err(Error::option(format!("row {row}: the evaluator's {name} hold {number}")))
}
