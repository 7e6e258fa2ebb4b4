//! Choosing an edge: Gumbel search's rule and PUCT's. A proven edge needs no more visits.

use super::noise::{exp, highest};
use super::tree::{Edge, Tree};
use super::{Method, Search};
use crate::base::bitset::{Action, ActionSet};
use crate::base::rng::{Rng, choose};
use arrayvec::ArrayVec;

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
    pub(super) fn new(search: &Search, tree: &Tree, node: usize) -> Self {
        /// The paper's `c_visit`.
        const VISIT: f32 = 50.0;
        let (mut visits, mut most, mut priors, mut sum) = (0, 0, f32::MIN_POSITIVE, 0.0);
        for (_, edge) in tree.edges_of(node).filter(|(_, edge)| edge.visits > 0) {
            (visits, most) = (visits + edge.visits, most.max(edge.visits));
            (priors, sum) = (priors + edge.prior, sum + edge.prior * edge.value);
        }
        let mixed = (tree.nodes[node].value + visits as f32 * (sum / priors)) / (visits + 1) as f32;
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

/// The edge to visit at a node that has been entered and has no proof. `action` gives a rank's id.
#[inline(always)]
pub(super) fn select(
    tree: &mut Tree,
    node: usize,
    search: &Search,
    ties: &mut Rng,
    action: impl FnOnce(usize) -> Action,
) -> usize {
    // The actions without an edge all have one value, so only the likeliest of them can be chosen.
    let logits = &tree.logits[tree.nodes[node].logits()];
    let fresh = highest(logits);
    let (completion, scale) = (Completion::new(search, tree, node), tree.nodes[node].scale);
    let (edges, visits) = (|| tree.edges_of(node), completion.visits as f32);
    let open = || edges().filter(|(_, edge)| !edge.proven);
    let (old, fresh_score) = match search.method {
        // Visits go to the action that is furthest below its share of the improved policy.
        Method::Gumbel => {
            // The weights are gathered first, so that their powers are taken in SIMD lanes.
            let (mut weights, mut untried) = (ArrayVec::<f32, { ActionSet::CAPACITY }>::new(), 1.0);
            for (_, edge) in edges() {
                weights.push(edge.logit + completion.bonus(edge));
                untried -= edge.prior;
            }
            let highest = highest(&weights).max(fresh);
            weights.iter_mut().for_each(|weight| *weight = exp(*weight - highest));
            // The untried actions together weigh this many times as much as the likeliest of them.
            let crowd = (untried / (scale * exp(fresh))).clamp(1.0, logits.len() as f32);
            let total = weights.iter().sum::<f32>() + crowd * exp(fresh - highest);
            let each = total / (visits + 1.0);
            let lacks = edges().zip(&weights).filter(|((_, edge), _)| !edge.proven);
            let lacks =
                lacks.map(|((index, edge), weight)| (index, weight - each * edge.visits as f32));
            (best(lacks), exp(fresh - highest))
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
    match old {
        Some((edge, score)) if score >= fresh_score || fresh == f32::NEG_INFINITY => edge,
        _ => {
            let tied = logits.iter().filter(|&&logit| logit == fresh).count();
            let mut ranks = (0..logits.len()).filter(|&rank| logits[rank] == fresh);
            let rank = ranks.nth(choose(ties.word(), tied)).expect("one logit is the highest");
            tree.add_edge(node, rank, action(rank))
        }
    }
}
