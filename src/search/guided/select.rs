//! Choosing an edge: Gumbel search's rule and PUCT's. A proven edge needs no more visits.

use super::tree::{Edge, Forest};
use super::{Method, Search};
use crate::base::bitset::ActionSet;
use crate::base::cpu::{Portable, simd_level};
use crate::base::rng::{Rng, choose};
use crate::search::floats::exp;
use arrayvec::ArrayVec;
use fearless_simd::{dispatch, f32x8, prelude::*};

/// What a node's edges say together, for completing the values of those that have none.
pub(super) struct Completion {
    visits: u32,
    /// The value of an edge that has none: the network's for the node, mixed with its edges'.
    mixed: f32,
    /// The logits that a difference of 1 in value is worth.
    scale: f32,
}

impl Completion {
    #[inline(always)]
    pub(super) fn new(search: &Search, forest: &Forest, node: usize) -> Self {
        /// The paper's `c_visit`.
        const VISIT: f32 = 50.0;
        let (mut visits, mut most, mut priors, mut sum) = (0, 0, f32::MIN_POSITIVE, 0.0);
        for edge in forest.edges(node).iter().rev().filter(|edge| edge.visits > 0) {
            (visits, most) = (visits + edge.visits, most.max(edge.visits));
            (priors, sum) = (priors + edge.prior, sum + edge.prior * edge.value);
        }
        let mixed =
            (forest.nodes[node].value + visits as f32 * (sum / priors)) / (visits + 1) as f32;
        // mctx stretches each node's values to span 0 to 1, as rewards of unknown size need. Ours
        // have a known size, and stretching would make a network's noise count as much as a win.
        Self { visits, mixed, scale: (VISIT + most as f32) * search.weight_of_values() }
    }

    #[inline(always)]
    pub(super) fn value(&self, edge: &Edge) -> f32 {
        if edge.visits > 0 || edge.proven { edge.value } else { self.mixed }
    }

    /// What the search adds to an edge's logit.
    #[inline(always)]
    pub(super) fn bonus(&self, edge: &Edge) -> f32 {
        self.scale * (self.value(edge) - self.mixed)
    }
}

/// The first of the choices with the highest score.
#[inline(always)]
fn best(scores: impl Iterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    let mut best = (0, f32::NEG_INFINITY);
    for next in scores {
        best = std::hint::select_unpredictable(next.1 > best.1, next, best);
    }
    (best.1 > f32::NEG_INFINITY).then_some(best)
}

/// At a node that has been entered and has no proof: the slot of the edge to visit, or else the rank
/// of an action that has none yet.
pub(super) fn select(
    forest: &Forest,
    node: usize,
    search: &Search,
    ties: &mut Rng,
) -> Result<usize, usize> {
    dispatch!(simd_level(), simd => {
        // The actions without an edge all have one value, so only the likeliest can be chosen.
        let fresh = forest.highest(simd, node);
        if !forest.edges(node).is_empty()
            && let Some(edge) = tried_edge(simd, forest, node, search, fresh)
        {
            return Ok(edge);
        }
        let mut tied = ActionSet::default();
        for (index, &eight) in forest.eights(node).iter().enumerate() {
            let equal = f32x8::load_array(simd, eight).simd_eq(fresh).to_bitmask();
            tied.0[index / 8] |= equal << (8 * (index % 8));
        }
        Err(tied.select(Portable, choose(ties.word(), tied.len())).expect("one is the highest"))
    })
}

/// The best edge, unless an action that has none is better. The likeliest has the logit `fresh`.
#[inline(always)]
fn tried_edge(
    simd: impl Simd,
    forest: &Forest,
    node: usize,
    search: &Search,
    fresh: f32,
) -> Option<usize> {
    let (completion, scale) = (Completion::new(search, forest, node), forest.nodes[node].scale);
    let (edges, visits) =
        (|| forest.edges(node).iter().enumerate().rev(), completion.visits as f32);
    let open = || edges().filter(|(_, edge)| !edge.proven);
    let (old, fresh_score) = match search.method {
        // Visits go to the action that is furthest below its share of the improved policy.
        Method::Gumbel => {
            // The weights are gathered first, so that their powers are taken in SIMD lanes. The first
            // two are for the fresh action's prior and its weight.
            let mut weights = ArrayVec::<f32, { ActionSet::CAPACITY + 16 }>::new();
            let (mut highest, mut untried) = (fresh, 1.0);
            weights.extend([0.0, fresh]);
            for (_, edge) in edges() {
                let weight = edge.logit + completion.bonus(edge);
                weights.push(weight);
                highest = if weight > highest { weight } else { highest };
                untried -= edge.prior;
            }
            let count = weights.len();
            weights[0] = fresh + highest;
            weights.extend([highest; 7]);
            for eight in weights.as_chunks_mut::<8>().0 {
                *eight = f32x8::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| exp(eight[lane] - highest),
                )
                .to_array();
            }
            let (prior, fresh_weight, weights) =
                (scale * weights[0], weights[1], &weights[2..count]);
            // The untried actions together weigh this many times as much as the likeliest of them.
            let crowd = (untried / prior).clamp(1.0, forest.nodes[node].logits().len() as f32);
            let each = (weights.iter().sum::<f32>() + crowd * fresh_weight) / (visits + 1.0);
            let lacks = edges().zip(weights).filter(|((_, edge), _)| !edge.proven);
            let lacks =
                lacks.map(|((index, edge), weight)| (index, weight - each * edge.visits as f32));
            (best(lacks), fresh_weight)
        }
        Method::Puct => {
            let weight = search.weight_of_exploring() * (visits + 1.0).sqrt();
            let trust = search.weight_of_values();
            let score = |edge: &Edge| {
                trust * completion.value(edge) + weight * edge.prior / (edge.visits + 1) as f32
            };
            (
                best(open().map(|(index, edge)| (index, score(edge)))),
                trust * completion.mixed + weight * scale * exp(fresh),
            )
        }
    };
    old.filter(|&(_, score)| score >= fresh_score || fresh == f32::NEG_INFINITY).map(|old| old.0)
}
