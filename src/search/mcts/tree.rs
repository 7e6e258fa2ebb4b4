//! What a search has learnt, within a cap on memory.

use crate::base::bitset::{Action, ActionSet};
use crate::base::rng::Rng;
use crate::game::rules::Returns;
use std::num::NonZeroU32;
use std::ops::Range;

/// How far the search favours actions it has tried less, in standard deviations of the returns.
const EXPLORATION: f32 = 0.8;
/// Added to a node's sum of squared deviations, so that a few equal returns never end exploration.
const PRIOR_SCATTER: f32 = 0.25;

/// A decision as its mover sees it: one node stands for all the positions it cannot tell apart.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    key: u64,
    /// The nodes that have keys form a trie, two bits a level. It never pauses to rehash.
    branches: [Option<NonZeroU32>; 4],
    /// Its edges, once it is expanded. The first `tried` of them have been taken.
    first: u32,
    count: u16,
    tried: u16,
    pub(super) visits: u32,
    pub(super) proof: Option<Proof>,
    /// The mean of the mover's returns, and the sum of their squared deviations.
    mean: f32,
    scatter: f32,
}

impl Node {
    #[inline]
    pub(super) fn edges(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }
}

/// Names exact returns that a [`Tree`] holds.
#[derive(Clone, Copy)]
pub(super) struct Proof(NonZeroU32);

/// Where an action is known to lead.
#[derive(Clone, Copy)]
pub(super) enum Link {
    /// Not known yet, or not always to the same node.
    Open,
    Node(u32),
    Proven(Proof),
}

/// An action at a node.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The mover's return: a mean, or exact once proven.
    pub(super) value: f64,
    /// 1/√visits, or 0 once proven.
    uncertainty: f32,
    pub(super) visits: u32,
    pub(super) link: Link,
    action: u16,
}

impl Edge {
    #[inline]
    pub(super) fn action(&self) -> Action {
        self.action.into()
    }

    #[inline]
    pub(super) fn proof(&self) -> Option<Proof> {
        if let Link::Proven(proof) = self.link { Some(proof) } else { None }
    }
}

/// The bytes that a search may still take.
struct Allowance(u64);

impl Allowance {
    /// Makes room for `more` items, each counted as `SIZE` bytes on every platform.
    #[inline]
    fn reserve<T, const SIZE: usize>(&mut self, items: &mut Vec<T>, more: usize) -> Option<()> {
        const { assert!(size_of::<T>() <= SIZE) };
        let spare = items.capacity() - items.len();
        if spare < more {
            // Half of what is left at most, so that one list cannot starve the others.
            let growth = (items.capacity().max(512) as u64).min(self.0 / 2 / SIZE as u64) as usize;
            if spare + growth < more {
                return None;
            }
            if items.try_reserve_exact(spare + growth).is_err() {
                self.0 = 0;
                return None;
            }
            self.0 -= (growth * SIZE) as u64;
        }
        Some(())
    }
}

/// Nodes, edges and proofs. Whatever adds to them gives `None` when memory has run out.
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    proofs: Vec<Returns>,
    allowance: Allowance,
}

impl Tree {
    pub(super) const ROOT: usize = 0;

    /// A tree with a root that has this key.
    pub(super) fn new(key: u64, mebibytes: u32) -> Option<Self> {
        let allowance = Allowance(u64::from(mebibytes) << 20);
        let mut tree = Self { nodes: Vec::new(), edges: Vec::new(), proofs: Vec::new(), allowance };
        tree.add(key).map(|_| tree)
    }

    /// A new node, which only its index can reach.
    #[inline]
    pub(super) fn add(&mut self, key: u64) -> Option<usize> {
        self.allowance.reserve::<_, 48>(&mut self.nodes, 1)?;
        self.nodes.push(Node { key, ..Node::default() });
        Some(self.nodes.len() - 1)
    }

    /// The node with this key, or else the node and the branch at which it belongs.
    pub(super) fn find(&self, key: u64) -> Result<usize, (usize, usize)> {
        let (mut node, mut digits) = (Self::ROOT, key);
        while self.nodes[node].key != key {
            let branch = (digits % 4) as usize;
            node = self.nodes[node].branches[branch].ok_or((node, branch))?.get() as usize;
            digits /= 4;
        }
        Ok(node)
    }

    pub(super) fn find_or_add(&mut self, key: u64) -> Option<usize> {
        self.find(key).map(Some).unwrap_or_else(|(parent, branch)| {
            let node = self.add(key)?;
            self.nodes[parent].branches[branch] = NonZeroU32::new(node as u32);
            Some(node)
        })
    }

    /// Gives a node its edges.
    pub(super) fn expand(&mut self, node: usize, actions: &ActionSet) -> Option<()> {
        self.allowance.reserve::<_, 32>(&mut self.edges, actions.len())?;
        let node = &mut self.nodes[node];
        (node.first, node.count) = (self.edges.len() as u32, actions.len() as u16);
        self.edges.extend(actions.iter().map(|action| Edge {
            value: 0.0,
            uncertainty: 1.0,
            visits: 0,
            link: Link::Open,
            action: action as u16,
        }));
        Some(())
    }

    /// Makes this edge the first that its node has tried, and gives its new index.
    #[inline]
    pub(super) fn promote(&mut self, node: usize, edge: usize) -> usize {
        let node = &mut self.nodes[node];
        let next = node.first as usize + usize::from(node.tried);
        self.edges.swap(next, edge);
        node.tried += 1;
        next
    }

    /// The edge to take from an expanded node: each once in random order, and then by UCB.
    #[inline]
    pub(super) fn select(&mut self, index: usize, rng: &mut Rng) -> usize {
        let node = &self.nodes[index];
        if node.tried < node.count {
            let untried = usize::from(node.count - node.tried);
            let edge = node.edges().end - 1 - crate::base::rng::choose(rng.word(), untried);
            return self.promote(index, edge);
        }
        let visits = node.visits.max(2) as f32;
        let weight =
            EXPLORATION * (libm::logf(visits) * (node.scatter + PRIOR_SCATTER) / visits).sqrt();
        // A positive float orders as its bits do, so the maximum needs no branch.
        let mut best = 0;
        for (offset, edge) in self.edges[node.edges()].iter().enumerate() {
            let bound = 2.0 + edge.value as f32 + weight * edge.uncertainty;
            best = best.max((u64::from(bound.to_bits()) << 32) | offset as u64);
        }
        node.first as usize + best as u32 as usize
    }

    /// Counts a visit to a node's edge, and what it brought the mover.
    #[inline]
    pub(super) fn record(&mut self, node: usize, edge: usize, gain: f64) {
        let (node, edge) = (&mut self.nodes[node], &mut self.edges[edge]);
        node.visits = node.visits.saturating_add(1);
        let deviation = gain as f32 - node.mean;
        node.mean += deviation / node.visits as f32;
        node.scatter += deviation * (gain as f32 - node.mean);
        edge.visits = edge.visits.saturating_add(1);
        if edge.proof().is_none() {
            let share = 1.0 / f64::from(edge.visits);
            edge.value += (gain - edge.value) * share;
            edge.uncertainty = (share as f32).sqrt();
        }
    }

    pub(super) fn add_proof(&mut self, returns: Returns) -> Option<Proof> {
        self.allowance.reserve::<_, 64>(&mut self.proofs, 1)?;
        self.proofs.push(returns);
        NonZeroU32::new(self.proofs.len() as u32).map(Proof)
    }

    pub(super) fn returns(&self, proof: Proof) -> &Returns {
        &self.proofs[proof.0.get() as usize - 1]
    }

    /// Fixes the value of an edge of `seat`'s node, and of the node too if that now follows.
    pub(super) fn prove(&mut self, node: usize, edge: usize, seat: usize, proof: Proof) {
        let value = self.returns(proof)[seat];
        let edge = &mut self.edges[edge];
        (edge.link, edge.value, edge.uncertainty) = (Link::Proven(proof), value, 0.0);
        if self.nodes[node].proof.is_none() {
            self.nodes[node].proof = if value >= 1.0 { Some(proof) } else { self.best_proof(node) };
        }
    }

    /// The mover's best result, if all are proven. There is none if the mover is indifferent
    /// between results that differ for other seats: nobody can count on being the one it favours.
    fn best_proof(&self, node: usize) -> Option<Proof> {
        let edges = &self.edges[self.nodes[node].edges()];
        if edges.iter().any(|edge| edge.proof().is_none()) {
            return None;
        }
        let top = edges.iter().map(|edge| edge.value).fold(f64::MIN, f64::max);
        let mut best = edges.iter().filter(|edge| edge.value == top).filter_map(Edge::proof);
        let first = best.next()?;
        best.all(|other| self.returns(other) == self.returns(first)).then_some(first)
    }

    /// Among a node's proven edges that are as good for the mover as this one, any, evenly.
    pub(super) fn any_equal(&self, node: usize, edge: usize, rng: &mut Rng) -> usize {
        let value = self.edges[edge].value;
        let mut equal = self.nodes[node].edges().filter(|&other| {
            self.edges[other].proof().is_some() && self.edges[other].value == value
        });
        let rank = crate::base::rng::choose(rng.word(), equal.clone().count());
        equal.nth(rank).unwrap_or(edge)
    }
}
