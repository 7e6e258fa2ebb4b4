//! One search: walking down the tree, proving results, and reading off the answer.
//!
//! Each iteration deals the searcher's unknowns afresh. A node belongs to one seat and is found by
//! what that seat knows, so no seat in the tree can act on another's secret, and an action's id
//! means the same at every visit even where it names a slot in a hidden hand.

use super::tree::{Edge, Link, Proof, Tree};
use crate::base::bitset::Action;
use crate::base::cpu::{Cpu, Kernel, with_kernel};
use crate::base::error::{Error, Result};
use crate::base::rng::Rng;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::engine::Engine;
use crate::game::rules::{Returns, Turn, lowest_return};
use crate::search::information::{is_certain, key};
use std::hash::Hash;

/// How often a node is estimated before it gets edges.
const EXPANSION_VISITS: u32 = 2;
/// The most decisions in one walk. Chance may lead back to a node, and so round in circles.
const MAX_DEPTH: usize = 256;
/// The most chance outcomes that one proof may add up.
const MOST_OUTCOMES: u32 = 64;
/// Limits on the search for a win within the searcher's own turn: its depth, and its nodes.
const WIN_DEPTH: u32 = 12;
const WIN_EFFORT: u32 = 4096;

/// A decision taken on the way down.
#[derive(Clone, Copy)]
struct Step {
    node: usize,
    edge: usize,
    seat: usize,
    /// Whether the action leads to the same node, or the same end, whatever the dice and secrets.
    certain: bool,
}

pub(super) struct Search<P> {
    root: P,
    seat: usize,
    rng: Rng,
    tree: Tree,
    path: Vec<Step>,
    /// By the root's edges: the sum of every seat's returns.
    totals: Vec<Returns>,
}

impl<P: Copy + Hash> Search<P> {
    pub(super) fn new(
        game: &impl Engine<Position = P>,
        root: P,
        seat: usize,
        rng: Rng,
        mebibytes: u32,
    ) -> Result<Self> {
        let no_memory = || Error::option("there is no memory free for a search");
        let tree = Tree::new(key(game, &root, seat), mebibytes).ok_or_else(no_memory)?;
        let totals = vec![Returns::default(); game.legal(&root).len()];
        let path = Vec::with_capacity(MAX_DEPTH);
        let mut search = Self { root, seat, rng, tree, path, totals };
        search.expand(game, Tree::ROOT, &root, seat).ok_or_else(no_memory)?;
        Ok(search)
    }

    pub(super) fn is_proven(&self) -> bool {
        self.tree.nodes[Tree::ROOT].proof.is_some()
    }

    /// Walks down to a leaf, values it, and tells every decision on the way.
    pub(super) fn iterate(&mut self, game: &impl Engine<Position = P>) {
        self.path.clear();
        let (returns, mut proof) = with_kernel!(Cpu::best(), kernel => self.descend(game, kernel));
        for &Step { node, edge, seat, certain } in self.path.iter().rev() {
            self.tree.record(node, edge, returns[seat]);
            proof = proof.filter(|_| certain).and_then(|proof| {
                self.tree.prove(node, edge, seat, proof);
                self.tree.nodes[node].proof
            });
        }
        let total = &mut self.totals[self.path[0].edge];
        total.iter_mut().zip(returns).for_each(|(sum, gain)| *sum += gain);
    }

    /// Fills the path. Gives the returns at its end, with their proof if they are exact.
    #[inline(always)]
    fn descend(
        &mut self,
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
    ) -> (Returns, Option<Proof>) {
        let mut position = self.root;
        if game.has_secrets() {
            game.redeal(&mut position, self.seat, &mut self.rng);
        }
        let (mut node, mut seat) = (Tree::ROOT, self.seat);
        loop {
            let mut edge = self.tree.select(node, &mut self.rng);
            if node != Tree::ROOT && self.tree.edges[edge].proof().is_some() {
                edge = self.tree.any_equal(node, edge, &mut self.rng);
            }
            let taken = self.tree.edges[edge];
            if let Some(proof) = taken.proof() {
                return self.end_at(Step { node, edge, seat, certain: true }, proof);
            }
            game.apply(&mut position, taken.action());
            let step = Step { node, edge, seat, certain: is_certain(game, seat, &position) };
            if game.turn(&position) == Turn::Chance {
                if let Some(proof) = self.prove_chance(game, &position) {
                    return self.end_at(Step { certain: true, ..step }, proof);
                }
                game.resolve_chance(kernel, &mut position, &mut self.rng, |_, _| {});
            }
            self.path.push(step);
            let Turn::Seat(mover) = game.turn(&position) else {
                let returns = game.returns(&position);
                return (returns, step.certain.then(|| self.tree.add_proof(returns)).flatten());
            };
            let Some(next) = self.enter(game, step, &position, mover) else {
                return (game.estimate(&position, &mut self.rng), None);
            };
            if let Some(proof) = self.tree.nodes[next].proof {
                return (*self.tree.returns(proof), Some(proof));
            }
            (node, seat) = (next, mover);
        }
    }

    fn end_at(&mut self, step: Step, proof: Proof) -> (Returns, Option<Proof>) {
        self.path.push(step);
        (*self.tree.returns(proof), Some(proof))
    }

    /// The expanded node that a step has led to, or `None` if the walk ends here.
    #[inline]
    fn enter(
        &mut self,
        game: &impl Engine<Position = P>,
        step: Step,
        position: &P,
        mover: usize,
    ) -> Option<usize> {
        let Edge { link, visits, .. } = self.tree.edges[step.edge];
        let node = match link {
            Link::Node(node) => node as usize,
            _ if step.certain => {
                if visits < EXPANSION_VISITS {
                    return None;
                }
                let node = self.tree.add(0)?;
                self.tree.edges[step.edge].link = Link::Node(node as u32);
                node
            }
            _ => self.tree.find_or_add(key(game, position, mover))?,
        };
        let entered = &mut self.tree.nodes[node];
        if entered.edges().is_empty() {
            if !step.certain && entered.visits < EXPANSION_VISITS {
                entered.visits += 1;
                return None;
            }
            entered.visits = 0;
            self.expand(game, node, position, mover)?;
        }
        (self.path.len() < MAX_DEPTH).then_some(node)
    }

    /// Gives a node its edges, and proves it at once if the mover can win in one step, or at the
    /// root in a few steps of its own.
    fn expand(
        &mut self,
        game: &impl Engine<Position = P>,
        node: usize,
        position: &P,
        seat: usize,
    ) -> Option<()> {
        self.tree.expand(node, &game.legal(position))?;
        if game.actions_reveal_secrets() {
            return Some(());
        }
        let within = |depth| self.sure_win(game, position, seat, depth, &mut { WIN_EFFORT });
        let win = within(1).or_else(|| (node == Tree::ROOT).then(|| within(WIN_DEPTH)).flatten());
        if let Some((rank, returns)) = win
            && let Some(proof) = self.tree.add_proof(returns)
        {
            let edge = self.tree.promote(node, self.tree.nodes[node].edges().start + rank);
            self.tree.prove(node, edge, seat, proof);
        }
        Some(())
    }

    /// The rank among the legal actions of one that wins within `depth` steps, all of them the
    /// seat's own, and the returns.
    fn sure_win(
        &self,
        game: &impl Engine<Position = P>,
        position: &P,
        seat: usize,
        depth: u32,
        effort: &mut u32,
    ) -> Option<(usize, Returns)> {
        game.legal(position).iter().enumerate().find_map(|(rank, action)| {
            *effort = effort.checked_sub(1)?;
            let mut next = *position;
            game.apply(&mut next, action);
            let returns = match game.turn(&next) {
                Turn::Over => game.returns(&next),
                Turn::Seat(mover) if mover == seat && depth > 1 => {
                    self.sure_win(game, &next, seat, depth - 1, effort)?.1
                }
                _ => return None,
            };
            (returns[seat] >= 1.0).then_some((rank, returns))
        })
    }

    /// The exact value of a chance step whose outcomes are all known. Where there are secrets,
    /// the odds may depend on them, and nothing is proven.
    fn prove_chance(&mut self, game: &impl Engine<Position = P>, position: &P) -> Option<Proof> {
        if game.has_secrets() {
            return None;
        }
        let returns = self.exact(game, position, &mut { MOST_OUTCOMES })?;
        self.tree.add_proof(returns)
    }

    fn exact(
        &self,
        game: &impl Engine<Position = P>,
        position: &P,
        outcomes_left: &mut u32,
    ) -> Option<Returns> {
        match game.turn(position) {
            Turn::Over => Some(game.returns(position)),
            Turn::Seat(seat) => {
                let node = self.tree.find(key(game, position, seat)).ok()?;
                self.tree.nodes[node].proof.map(|proof| *self.tree.returns(proof))
            }
            Turn::Chance => {
                let (mut sums, mut total) = (Returns::default(), 0.0);
                for outcome in game.legal(position).iter() {
                    *outcomes_left = outcomes_left.checked_sub(1)?;
                    let (weight, mut next) = (game.weight(position, outcome) as f64, *position);
                    game.apply(&mut next, outcome);
                    let returns = self.exact(game, &next, outcomes_left)?;
                    sums.iter_mut().zip(returns).for_each(|(sum, gain)| *sum += weight * gain);
                    total += weight;
                }
                Some(sums.map(|sum| sum / total))
            }
        }
    }

    fn root_edges(&self) -> &[Edge] {
        &self.tree.edges[self.tree.nodes[Tree::ROOT].edges()]
    }

    /// The most visited open edge, unless a proven one is worth more. Among equal proofs the most
    /// visited goes first, which for a lost game is the loss that was hardest to find.
    fn best_edge(&self, game: &impl Engine<Position = P>) -> usize {
        let edges = self.root_edges();
        let with =
            |proven| (0..edges.len()).filter(move |&at| edges[at].proof().is_some() == proven);
        let by_value = |&a: &usize, &b: &usize| edges[a].value.total_cmp(&edges[b].value);
        let by_visits = |&a: &usize, &b: &usize| edges[a].visits.cmp(&edges[b].visits);
        let open = with(false).max_by(|a, b| by_visits(a, b).then(by_value(a, b)));
        let proven = with(true).max_by(|a, b| by_value(a, b).then(by_visits(a, b)));
        match (open, proven) {
            (Some(open), Some(proven)) => {
                let (guess, exact) = (edges[open].value, edges[proven].value);
                if exact >= guess && exact > lowest_return(game.num_players()) {
                    proven
                } else {
                    open
                }
            }
            _ => open.or(proven).expect("a mover has a legal action"),
        }
    }

    pub(super) fn best_action(&self, game: &impl Engine<Position = P>) -> Action {
        self.root_edges()[self.best_edge(game)].action()
    }

    pub(super) fn analysis(&self, game: &impl Engine<Position = P>) -> Analysis {
        let (edges, best) = (self.root_edges(), self.best_edge(game));
        let values = match edges[best].proof() {
            Some(proof) => *self.tree.returns(proof),
            None => self.totals[best].map(|sum| sum / f64::from(edges[best].visits.max(1))),
        };
        let total: f64 = edges.iter().map(|edge| f64::from(edge.visits)).sum();
        let describe = |edge: &Edge| ActionAnalysis {
            action: edge.action(),
            probability: f64::from(edge.visits) / total,
            value: (edge.visits > 0 || edge.proof().is_some()).then_some(edge.value),
            visits: edge.visits.into(),
        };
        let mut actions: Vec<_> = edges.iter().map(describe).collect();
        actions.sort_by_key(|option| option.action);
        Analysis { values: values[..game.num_players()].to_vec(), actions }
    }
}
