//! Choosing an edge: Gumbel search's rule and PUCT's. A proven edge needs no more visits.

use super::Method;
use super::noise::softmax;
use super::tree::{Edge, Forest};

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
    pub(super) fn new(forest: &Forest, node: usize) -> Self {
        /// The paper's `c_visit`, and its `c_scale` for values that are stretched to span 0 to 1.
        const VISIT: f32 = 50.0;
        const SCALE: f32 = 0.1;
        /// Values that differ by less than this are not stretched further, since it is mostly noise.
        const LEAST_RANGE: f32 = 0.05;
        let node = &forest.nodes[node];
        let (mut visits, mut most, mut priors, mut sum) = (0, 0, f32::MIN_POSITIVE, 0.0);
        let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
        for edge in forest.edges[node.edges()].iter().filter(|edge| edge.visits > 0) {
            (visits, most) = (visits + edge.visits, most.max(edge.visits));
            (priors, sum) = (priors + edge.prior, sum + edge.prior * edge.value);
            (lowest, highest) = (lowest.min(edge.value), highest.max(edge.value));
        }
        let mixed = (node.value + visits as f32 * (sum / priors)) / (visits + 1) as f32;
        let range = (highest.max(mixed) - lowest.min(mixed)).max(LEAST_RANGE);
        Self { visits, mixed, scale: (VISIT + most as f32) * SCALE / range }
    }

    #[inline(always)]
    pub(super) fn value(&self, edge: &Edge) -> f32 {
        if edge.has_value() { edge.value } else { self.mixed }
    }

    /// What the search adds to an edge's logit.
    #[inline(always)]
    pub(super) fn bonus(&self, edge: &Edge) -> f32 {
        self.scale * (self.value(edge) - self.mixed)
    }
}

/// The first of the edges with the highest score.
#[inline(always)]
pub(super) fn best(scores: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    scores.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
}

/// The edge to visit at a node that has edges and no proof.
#[inline(always)]
pub(super) fn select(forest: &mut Forest, node: usize, method: Method) -> usize {
    let (completion, node) = (Completion::new(forest, node), forest.nodes[node]);
    let (edges, visits) = (&forest.edges[node.edges()], completion.visits as f32);
    let open = edges.iter().enumerate().filter(|(_, edge)| !edge.proven);
    let rank = match method {
        // Visits go to the edge that is furthest below its share of the improved policy.
        Method::Gumbel => {
            let (policy, logits) = (&mut forest.scratch, &forest.logits[node.logits()]);
            policy.clear();
            policy.extend(
                logits.iter().zip(edges).map(|(logit, edge)| logit + completion.bonus(edge)),
            );
            softmax(policy);
            let each = 1.0 / (visits + 1.0);
            best(open.map(|(rank, edge)| (rank, policy[rank] - edge.visits as f32 * each)))
        }
        Method::Puct => {
            /// AlphaZero's constant, doubled because values span 2 here.
            const EXPLORATION: f32 = 2.5;
            let weight = EXPLORATION * (visits + 1.0).sqrt();
            best(open.map(|(rank, edge)| {
                (rank, completion.value(edge) + weight * edge.prior / (edge.visits + 1) as f32)
            }))
        }
    };
    node.edges().start + rank.expect("a node with no proof has an open edge")
}
