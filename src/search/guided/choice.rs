//! The choice at a root: its noise, sequential halving, and the result.

use super::noise;
use super::select::Completion;
use super::tree::{Edge, Forest, Values};
use super::{Method, Search};
use crate::base::bitset::{Action, ActionSet};
use crate::base::cpu::prefetch;
use crate::base::rng::Rng;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::rules::lowest_return;
use crate::search::floats::{ln, normalize, softmax};

/// What a search made of one legal action.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub(crate) action: Action,
    /// Its share of the improved policy.
    pub(crate) share: f32,
    pub(crate) visits: u32,
    /// The mover's expected return, if it was tried.
    pub(crate) value: Option<f32>,
}

/// What a search made of a position.
pub(crate) struct Conclusion {
    pub(crate) action: Action,
    pub(super) seat: usize,
    /// Each seat's expected return. The mover's is that under the improved policy.
    pub(super) values: Values,
    pub(crate) actions: Vec<Verdict>,
}

impl Conclusion {
    pub(crate) fn value(&self) -> f32 {
        self.values[self.seat]
    }

    pub(crate) fn analysis(&self, players: usize) -> Analysis {
        let actions = self.actions.iter().map(|verdict| ActionAnalysis {
            action: verdict.action,
            probability: verdict.share.into(),
            value: verdict.value.map(f64::from),
            visits: verdict.visits.into(),
        });
        let values = self.values[..players].iter().map(|&value| value.into());
        Analysis { values: values.collect(), actions: actions.collect() }
    }
}

#[derive(Default)]
pub(super) struct Choice {
    pub(super) node: usize,
    legal: ActionSet,
    /// For Gumbel search, by rank: the logit with its noise.
    scores: Vec<f32>,
    /// Sequential halving visits the edges in these slots in turn, and after each phase drops the worse half.
    /// Each comes with its score as the phase began.
    candidates: Vec<(usize, f32)>,
    next: usize,
    phases: u32,
    /// The simulations that are left in this phase.
    left: u32,
    /// Those that are left in all.
    budget: u32,
    /// Decides exact ties.
    ties: u64,
}

/// Orders scores from the highest down. Exact ties go by a random word and by each one's number.
pub(super) fn best_first(ties: u64, a: (usize, f32), b: (usize, f32)) -> std::cmp::Ordering {
    let lot = |number: usize| Rng(ties).child(number as u64).0;
    b.1.total_cmp(&a.1).then_with(|| lot(a.0).cmp(&lot(b.0)))
}

impl Choice {
    /// The choice at a new node, whose priors it finds.
    pub(super) fn new(
        search: &Search,
        forest: &mut Forest,
        node: usize,
        legal: ActionSet,
        rng: &mut Rng,
        ties: u64,
    ) -> Self {
        forest.find_priors(node);
        let logits = &mut forest.logits[forest.nodes[node].logits()];
        let mut scores = logits.to_vec();
        match search.method {
            _ if !search.explores() => {}
            Method::Gumbel => noise::add_gumbel(&mut scores, search.weight_of_exploring(), rng),
            // A quarter of each prior is replaced by Dirichlet noise.
            Method::Puct => {
                let shape = (10.0 / scores.len() as f32).min(1.0);
                scores.iter_mut().for_each(|share| *share = noise::gamma(shape, rng));
                normalize(&mut scores);
                softmax(logits);
                logits
                    .iter_mut()
                    .zip(&scores)
                    .for_each(|(prior, share)| *prior = ln(0.75 * *prior + 0.25 * share));
                forest.find_priors(node);
            }
        }
        Self { node, legal, scores, ties, budget: search.simulations, ..Self::default() }
    }

    /// Hints that the next candidate will soon be asked for.
    #[inline(always)]
    pub(super) fn prefetch(&self, forest: &Forest) {
        match self.candidates.get(self.next).filter(|_| self.left > 0) {
            Some(&(slot, _)) => prefetch(&forest.edges(self.node)[slot]),
            None => forest.prefetch(self.node),
        }
    }

    /// The slot of the edge that sequential halving visits next.
    #[inline(always)]
    pub(super) fn next_candidate(&mut self, search: &Search, forest: &mut Forest) -> usize {
        loop {
            if self.left == 0 || self.candidates.is_empty() {
                self.begin_phase(search, forest);
            }
            self.next = if self.next < self.candidates.len() { self.next } else { 0 };
            if self.next == 0 && (self.budget as usize) < self.candidates.len() {
                // The last turn does not go all the way round, so it starts with the best.
                self.rank(search, forest);
            }
            let slot = self.candidates[self.next].0;
            if !forest.edges(self.node)[slot].proven {
                (self.next, self.left) = (self.next + 1, self.left - 1);
                self.budget -= 1;
                return slot;
            }
            self.candidates.remove(self.next);
        }
    }

    /// Scores the candidates afresh, and puts the best first.
    fn rank(&mut self, search: &Search, forest: &Forest) {
        let completion = Completion::new(search, forest, self.node);
        let edges = forest.edges(self.node);
        for (slot, score) in &mut self.candidates {
            let edge = &edges[*slot];
            *score = self.scores[usize::from(edge.rank)] + completion.bonus(edge);
        }
        let by_rank = |&(slot, score): &(usize, f32)| (edges[slot].rank.into(), score);
        self.candidates.sort_unstable_by(|a, b| best_first(self.ties, by_rank(a), by_rank(b)));
    }

    fn begin_phase(&mut self, search: &Search, forest: &mut Forest) {
        let ties = self.ties;
        if self.candidates.is_empty() {
            // The actions that have no edge come first. Once all have one, those dropped return.
            let logits = &forest.logits[forest.nodes[self.node].logits()];
            self.candidates.reserve(logits.len());
            self.candidates.extend(
                self.scores
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|&(rank, _)| logits[rank].is_finite()),
            );
            // The paper and mctx consider 16 actions. A long search can afford more, and could
            // otherwise never find a good move that the network dislikes.
            let width = (search.simulations / 8).max(16).min(search.simulations) as usize;
            if width < self.candidates.len() {
                self.candidates.select_nth_unstable_by(width, |a, b| best_first(ties, *a, *b));
                self.candidates.truncate(width);
            }
            // That leaves them in an order which may differ between compilers.
            self.candidates.sort_unstable_by_key(|candidate| candidate.0);
            let mut actions = self.legal.iter().enumerate();
            forest.reserve(self.node, self.candidates.len());
            for (place, _) in &mut self.candidates {
                let (rank, action) =
                    actions.find(|(rank, _)| rank == place).expect("a rank is legal");
                *place = forest.add_edge(self.node, rank, action);
            }
            if self.candidates.is_empty() {
                self.candidates.extend((0..forest.edges(self.node).len()).map(|slot| (slot, 0.0)));
            }
            self.rank(search, forest);
            self.phases = self.candidates.len().next_power_of_two().ilog2().max(1);
        } else {
            self.rank(search, forest);
            self.candidates.truncate((self.candidates.len() / 2).max(2));
        }
        let width = self.candidates.len() as u32;
        (self.next, self.left) = (0, (search.simulations / self.phases / width).max(1) * width);
    }

    /// The result so far. Of its values, only the mover's is filled in.
    pub(super) fn conclude(
        &self,
        search: &Search,
        forest: &Forest,
        players: usize,
        mut rng: Rng,
    ) -> Conclusion {
        let (root, completion) =
            (forest.nodes[self.node], Completion::new(search, forest, self.node));
        let mut edges = vec![Edge::default(); root.logits().len()];
        for (rank, (edge, action)) in edges.iter_mut().zip(self.legal.iter()).enumerate() {
            (edge.action, edge.rank, edge.logit) =
                (action as u8, rank as u8, forest.logits[root.logits()][rank]);
        }
        forest.edges(self.node).iter().for_each(|edge| edges[usize::from(edge.rank)] = *edge);
        let verdict = |edge: &Edge| Verdict {
            action: edge.action.into(),
            share: 0.0,
            visits: edge.visits,
            value: (edge.visits > 0 || edge.proven).then_some(edge.value),
        };
        let mut actions: Vec<_> = edges.iter().map(verdict).collect();
        // Proofs outrank priors. A proven edge is ruled out if it loses, or another is proven better.
        let best_proven =
            forest.best_proven(self.node).map_or(-1.0, |best| best[usize::from(root.seat)]);
        let loses = |edge: &Edge| !root.is_proven && edge.value <= lowest_return(players) as f32;
        edges.retain(|edge| {
            if edge.proven { edge.value >= best_proven && !loses(edge) } else { !root.is_proven }
        });

        let mut policy: Vec<_> =
            edges.iter().map(|edge| edge.logit + completion.bonus(edge)).collect();
        softmax(&mut policy);
        if search.method == Method::Puct
            && !root.is_proven
            && edges.iter().any(|edge| edge.visits > 0)
        {
            // A proven edge stopped getting visits, so it counts as the best of those that it beats.
            let beaten = edges.iter().filter(|edge| edge.value <= best_proven);
            let most = beaten.map(|edge| edge.visits).max().unwrap_or(0);
            for (share, edge) in policy.iter_mut().zip(&edges) {
                *share = if edge.proven { most + 1 } else { edge.visits } as f32;
            }
            normalize(&mut policy);
        }
        let score = |edge: &Edge| {
            (edge.action, self.scores[usize::from(edge.rank)] + completion.bonus(edge))
        };
        let mut shares = edges.iter().map(|edge| edge.action).zip(policy.iter().copied());
        let best = |scores: &mut dyn Iterator<Item = (u8, f32)>| {
            let scores = scores.map(|(action, score)| (usize::from(action), score));
            scores.min_by(|&a, &b| best_first(self.ties, a, b))
        };
        let chosen = match search.method {
            Method::Puct if search.explores() => best(
                &mut shares
                    .filter(|(_, share)| *share > 0.0)
                    .map(|(action, share)| (action, share / -ln(noise::uniform(&mut rng)))),
            ),
            Method::Puct => best(&mut shares),
            Method::Gumbel => {
                let survivors =
                    self.candidates.iter().map(|&(slot, _)| &forest.edges(self.node)[slot]);
                let open = survivors.filter(|edge| !edge.proven && !root.is_proven);
                let most = open.clone().map(|edge| edge.visits).max();
                let open = open.filter(|edge| Some(edge.visits) == most);
                best(&mut open.chain(edges.iter().filter(|edge| edge.proven)).map(score))
                    .or_else(|| best(&mut edges.iter().map(score)))
            }
        };
        let action = chosen.expect("some action is not ruled out").0;
        let (seat, mut values) = (usize::from(root.seat), Values::default());
        for (edge, share) in edges.iter().zip(policy) {
            actions[usize::from(edge.rank)].share = share;
            values[seat] += share * completion.value(edge);
        }
        Conclusion { action, seat, values, actions }
    }
}
