//! One row's search: its simulations, the choice at its root, and its result.
//!
//! Each simulation deals the searcher's unknowns afresh, and rolls dice of the search's own.

use super::noise::{self, normalize, softmax};
use super::select::{Completion, best, select};
use super::tree::{Forest, Place, Values, returns};
use super::{Method, Search, SearchResult};
use crate::base::cpu::{Cpu, Kernel, with_kernel};
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::game::rules::{Game, Turn, lowest_return};
use crate::game::tuned::Tuned;
use crate::search::information::{is_certain, key};

/// The most decisions in one simulation.
const MAX_DEPTH: usize = 256;
/// The most outcomes of a chance step that are looked at one by one.
const MOST_OUTCOMES: usize = 16;

/// A decision taken on the way down.
#[derive(Clone, Copy)]
struct Step {
    node: usize,
    edge: usize,
    /// Whether the edge is proven once what the simulation met below it is.
    is_last_doubt: bool,
    /// The chance of the outcomes that were not yet proven, and what the others add to the values.
    open: f32,
    known: Values,
}

pub(super) struct Root<P> {
    position: P,
    seat: usize,
    rng: Rng,
    /// Keeps this row's keys apart from the other rows'.
    salt: u64,
    node: usize,
    /// The leaf that waits for the network, and the way to it.
    leaf: Option<Place>,
    path: Vec<Step>,
    /// For Gumbel search: each edge's logit with its noise.
    scores: Vec<f32>,
    halving: Halving,
}

/// Sequential halving: the candidates are visited in turn, and after each phase half are dropped.
#[derive(Default)]
struct Halving {
    /// As ranks among the root's edges.
    candidates: Vec<usize>,
    phases: u32,
    /// The simulations that are left in this phase.
    left: u32,
}

impl<P: Copy + std::hash::Hash> Root<P> {
    /// The search of a row, unless its game is over.
    pub(super) fn new(
        game: &impl Game<Position = P>,
        row: usize,
        position: &P,
        word: u64,
    ) -> Option<Self> {
        let Turn::Seat(seat) = game.turn(position) else { return None };
        let (mut position, mut rng, salt) = (*position, Rng(word), Rng::new(row as u64).word());
        game.redeal(&mut position, seat, &mut rng);
        let (leaf, (path, scores, halving)) = (Some(Place::Key(salt)), Default::default());
        Some(Self { position, seat, rng, salt, node: 0, leaf, path, scores, halving })
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.leaf.is_some()
    }

    /// Walks down the tree. True if that ends at a `leaf` for the network, and not in a known result.
    pub(super) fn descend(
        &mut self,
        search: &Search,
        game: &impl Tuned<Position = P>,
        forest: &mut Forest,
        leaf: &mut P,
    ) -> bool {
        if forest.nodes[self.node].proof().is_none() {
            *leaf = self.position;
            game.redeal(leaf, self.seat, &mut self.rng);
            let end =
                with_kernel!(Cpu::best(), kernel => self.walk(search, game, kernel, forest, leaf));
            let Some((values, proven)) = end else { return true };
            self.back_up(forest, values, proven);
        }
        *leaf = self.position;
        false
    }

    /// Fills the path. Unless it ends at a new leaf, gives the values there and whether they are exact.
    #[inline(always)]
    fn walk(
        &mut self,
        search: &Search,
        game: &impl Tuned<Position = P>,
        kernel: impl Kernel,
        forest: &mut Forest,
        position: &mut P,
    ) -> Option<(Values, bool)> {
        let mut node = self.node;
        while self.path.len() < MAX_DEPTH {
            let edge = match search.method {
                Method::Gumbel if self.path.is_empty() => self.next_candidate(search, forest),
                method => select(forest, node, method),
            };
            game.apply_on(kernel, position, forest.edges[edge].action.into());
            let certain = is_certain(game, forest.nodes[node].seat.into(), position);
            let mut step = Step { node, edge, is_last_doubt: certain, open: 1.0, known: [0.0; _] };
            if game.turn(position) == Turn::Chance {
                self.take_open_outcome(game, forest, position, &mut step);
                game.resolve_chance(kernel, position, &mut self.rng, |_, _| {});
            }
            self.path.push(step);
            let Turn::Seat(mover) = game.turn(position) else {
                return Some((returns(game, position), true));
            };
            let place = if certain { Place::Edge(edge) } else { self.place(game, position, mover) };
            let Some(next) = forest.find(place) else {
                self.leaf = Some(place);
                return None;
            };
            node = next;
            forest.open(
                game,
                node,
                position,
                #[inline(always)]
                |position, action| game.apply_on(kernel, position, action),
            );
            if let Some(values) = forest.nodes[node].proof() {
                return Some((values, true));
            }
        }
        // Play that goes on so long is going round in circles, which nobody wins.
        Some(([0.0; _], false))
    }

    fn place(&self, game: &impl Game<Position = P>, position: &P, mover: usize) -> Place {
        Place::Key(self.salt ^ key(game, position, mover))
    }

    /// Takes a chance outcome whose result is not yet proven, if there is one, and notes in `step`
    /// what the others are worth. Where there are secrets the odds may depend on them, so it does
    /// nothing.
    fn take_open_outcome(
        &mut self,
        game: &impl Game<Position = P>,
        forest: &Forest,
        position: &mut P,
        step: &mut Step,
    ) {
        if game.has_secrets() || game.legal(position).len() > MOST_OUTCOMES {
            return;
        }
        let (before, outcomes) = (*position, game.legal(position));
        let total: u64 = outcomes.iter().map(|outcome| game.weight(&before, outcome)).sum();
        let (mut open, mut taken) = (0, None);
        step.is_last_doubt = true;
        for outcome in outcomes.iter() {
            let (weight, mut next) = (game.weight(&before, outcome), before);
            game.apply(&mut next, outcome);
            let proof = match game.turn(&next) {
                Turn::Over => Some(returns(game, &next)),
                Turn::Seat(mover) => forest
                    .find(self.place(game, &next, mover))
                    .and_then(|node| forest.nodes[node].proof()),
                Turn::Chance => None,
            };
            if let Some(values) = proof {
                let chance = weight as f32 / total as f32;
                step.known = std::array::from_fn(|seat| step.known[seat] + chance * values[seat]);
                *position = next;
                continue;
            }
            step.is_last_doubt &= game.turn(&next) != Turn::Chance && taken.is_none();
            open += weight;
            if self.rng.below(open) < weight {
                taken = Some(next);
            }
        }
        step.open = open as f32 / total as f32;
        *position = taken.unwrap_or(*position);
    }

    /// Adds the leaf that was waiting. `values` are counted from its mover.
    pub(super) fn expand(
        &mut self,
        search: &Search,
        game: &impl Game<Position = P>,
        forest: &mut Forest,
        leaf: &P,
        logits: &[f32],
        mut values: Values,
    ) -> Result<()> {
        let (Some(place), Turn::Seat(seat)) = (self.leaf.take(), game.turn(leaf)) else {
            return Ok(());
        };
        let node = forest.add(place, seat, &game.legal(leaf), logits, values[0])?;
        if self.path.is_empty() {
            self.node = node;
            forest
                .open(game, node, &self.position, |position, action| game.apply(position, action));
            self.add_noise(search, forest);
        } else {
            let (seen, players) = (values, game.num_players());
            for (other, value) in (seat..players).chain(0..seat).zip(seen) {
                values[other] = value;
            }
            self.back_up(forest, values, false);
        }
        Ok(())
    }

    fn add_noise(&mut self, search: &Search, forest: &mut Forest) {
        let root = forest.nodes[self.node];
        self.scores = forest.logits[root.logits()].to_vec();
        match search.method {
            _ if !search.explore => {}
            Method::Gumbel => {
                self.scores.iter_mut().for_each(|score| *score += noise::gumbel(&mut self.rng))
            }
            // A quarter of each prior is replaced by Dirichlet noise.
            Method::Puct => {
                let shape = (10.0 / self.scores.len() as f32).min(1.0);
                let mut noise: Vec<_> =
                    root.edges().map(|_| noise::gamma(shape, &mut self.rng)).collect();
                normalize(&mut noise);
                for (edge, noise) in forest.edges[root.edges()].iter_mut().zip(noise) {
                    edge.prior += 0.25 * (noise - edge.prior);
                }
            }
        }
    }

    /// Tells every decision on the path what the simulation found.
    fn back_up(&mut self, forest: &mut Forest, mut values: Values, mut proven: bool) {
        while let Some(Step { node, edge, is_last_doubt, open, known }) = self.path.pop() {
            values = std::array::from_fn(|seat| known[seat] + open * values[seat]);
            let (seat, taken) = (usize::from(forest.nodes[node].seat), &mut forest.edges[edge]);
            taken.visits += 1;
            if proven && is_last_doubt {
                forest.prove(node, edge, values);
            } else if !taken.proven {
                taken.value += (values[seat] - taken.value) / taken.visits as f32;
            }
            // Trying an edge that seems worse than a proven one says nothing against the node.
            let (node, mean) = (&forest.nodes[node], forest.edges[edge].value);
            proven = node.proof().is_some();
            values = node.best_proven.filter(|best| proven || best[seat] > mean).unwrap_or(values);
        }
    }

    /// The root edge that sequential halving visits next.
    fn next_candidate(&mut self, search: &Search, forest: &Forest) -> usize {
        let (root, halving) = (forest.nodes[self.node], &mut self.halving);
        let edges = &forest.edges[root.edges()];
        halving.candidates.retain(|&rank| !edges[rank].proven);
        if halving.left == 0 || halving.candidates.is_empty() {
            let mut width = halving.candidates.len().div_ceil(2).max(2);
            if halving.candidates.is_empty() {
                halving.candidates.extend((0..edges.len()).filter(|&rank| !edges[rank].proven));
                // The paper considers 16 actions. A long search can afford them all.
                let simulations = search.simulations as usize;
                width = (simulations / 8).max(16).min(simulations).min(halving.candidates.len());
                halving.phases = width.next_power_of_two().ilog2().max(1);
            }
            let completion = Completion::new(forest, self.node);
            let score = |rank: usize| self.scores[rank] + completion.bonus(&edges[rank]);
            halving.candidates.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
            halving.candidates.truncate(width);
            let width = halving.candidates.len() as u32;
            halving.left = (search.simulations / halving.phases / width).max(1) * width;
        }
        halving.left -= 1;
        let rank = halving.candidates[0];
        halving.candidates.rotate_left(1);
        root.edges().start + rank
    }

    /// Writes the result into its row.
    pub(super) fn conclude(
        &mut self,
        search: &Search,
        forest: &Forest,
        players: usize,
        row: usize,
        result: &mut SearchResult,
    ) {
        let (root, completion) = (forest.nodes[self.node], Completion::new(forest, self.node));
        let (edges, logits) = (&forest.edges[root.edges()], &forest.logits[root.logits()]);
        // Proofs outrank priors. A proven edge is ruled out if it loses, or another is proven better.
        let (proof, best_proven) =
            (root.proof().is_some(), root.best_proven.map_or(-1.0, |best| best[self.seat]));
        let allowed = |&rank: &usize| match &edges[rank] {
            edge if edge.proven => {
                edge.value >= best_proven && (proof || edge.value > lowest_return(players) as f32)
            }
            _ => !proof,
        };
        let ranks: Vec<_> = (0..edges.len()).filter(allowed).collect();
        let is_counted = search.method == Method::Puct && !proof;
        let mut policy: Vec<_> =
            ranks.iter().map(|&rank| logits[rank] + completion.bonus(&edges[rank])).collect();
        softmax(&mut policy);
        if is_counted && ranks.iter().any(|&rank| edges[rank].visits > 0) {
            // A proven edge stopped getting visits, so it counts as the best of those that it beats.
            let beaten =
                ranks.iter().map(|&rank| &edges[rank]).filter(|edge| edge.value <= best_proven);
            let most = beaten.map(|edge| edge.visits).max().unwrap_or(0);
            for (share, edge) in policy.iter_mut().zip(ranks.iter().map(|&rank| &edges[rank])) {
                *share = if edge.proven { most + 1 } else { edge.visits } as f32;
            }
            normalize(&mut policy);
        }
        let candidates = &self.halving.candidates;
        let has_candidate = ranks.iter().any(|rank| candidates.contains(rank));
        let scores = ranks.iter().zip(&policy).filter_map(|(&rank, &share)| {
            let score = match search.method {
                Method::Puct if search.explore => libm::logf(share) + noise::gumbel(&mut self.rng),
                Method::Puct => share,
                Method::Gumbel => self.scores[rank] + completion.bonus(&edges[rank]),
            };
            (!has_candidate || edges[rank].proven || candidates.contains(&rank))
                .then_some((rank, score))
        });
        let chosen = &edges[best(scores).expect("some action is allowed")];
        let first = row * (result.policy.len() / result.action.len());
        result.action[row] = chosen.action.into();
        for (&rank, share) in ranks.iter().zip(policy) {
            result.policy[first + usize::from(edges[rank].action)] = share;
            result.value[row] += share * completion.value(&edges[rank]);
        }
        edges.iter().for_each(|edge| result.visits[first + usize::from(edge.action)] = edge.visits);
        // The simulations that a proof made needless go to the action chosen.
        let made: u32 = edges.iter().map(|edge| edge.visits).sum();
        result.visits[first + usize::from(chosen.action)] += search.simulations - made;
    }
}
