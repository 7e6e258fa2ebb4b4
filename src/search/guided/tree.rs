//! The nodes and edges of trees, and what is proven in them.
//!
//! Most actions are never tried, so a node keeps only a logit for each, and an edge is made when an
//! action is first chosen. An action's *rank* is its place among the node's legal ones, and an edge's
//! *slot* is its place among the node's edges.

use crate::base::bitset::{Action, ActionSet, MAX_PLAYERS, bits, low_bits};
use crate::base::cpu::{prefetch, simd_level};
use crate::base::rng::KeyHasher;
use crate::game::engine::Engine;
use crate::game::rules::{Game, Turn};
use crate::search::floats::exp;
use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::ops::Range;

/// A return for each seat.
pub(super) type Values = [f32; MAX_PLAYERS];

/// About the most that a simulation adds to a tree, given that vectors double as they grow.
pub(super) fn bytes_a_simulation(actions: usize) -> usize {
    2 * (actions.next_multiple_of(8) * size_of::<f32>()
        + size_of::<Node>()
        + 4 * size_of::<Edge>()
        + size_of::<Values>())
}

const NONE: u32 = u32::MAX;

/// One seat's decision.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) seat: u8,
    /// Whether its values are exact: every action is proven, or one is a proven win.
    pub(super) is_proven: bool,
    /// Its actions, and those of them that are not proven. Both are 0 until it has its logits.
    count: u16,
    open: u16,
    /// How many edges it has, and how many fit where they lie.
    edges: u16,
    room: u16,
    first_logit: u32,
    first_edge: u32,
    /// In `Forest::proofs`: the values of the proven edge that is best for the seat.
    best_proven: u32,
    /// The network's value for the seat.
    pub(super) value: f32,
    /// What turns `exp(logit)` into a prior. It is 0 until the node has been entered.
    pub(super) scale: f32,
}

impl Node {
    #[inline(always)]
    pub(super) fn logits(&self) -> Range<usize> {
        self.first_logit as usize..self.first_logit as usize + usize::from(self.count)
    }

    #[inline(always)]
    fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edges)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) action: u8,
    pub(super) rank: u8,
    pub(super) proven: bool,
    pub(super) logit: f32,
    pub(super) prior: f32,
    pub(super) visits: u32,
    /// For the node's seat: the mean of the visits, or the exact value if it is proven.
    pub(super) value: f32,
    /// The node that it always leads to, if there is one and it has been made.
    child: u32,
}

/// Where a node hangs.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Root,
    /// Under this node's edge in this slot, whatever the dice and secrets.
    Edge(u32, u8),
    /// Wherever its seat's knowledge gives this key. So no seat in the tree can act on
    /// another's secret, and the paths that chance takes to one position share a node.
    Key(u64),
}

/// The trees that are searched together. They grow by turns, so what each needs next lies just after
/// what the one before it needed, where the CPU has already looked.
#[derive(Default)]
pub(super) struct Forest {
    pub(super) nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// Each node's, by rank, and less the highest once it has been entered. One whose action has an
    /// edge is minus infinity, as are those that fill the node's last eight.
    pub(super) logits: Vec<f32>,
    proofs: Vec<Values>,
    keys: HashMap<u64, u32, BuildHasherDefault<KeyHasher>>,
}

impl Forest {
    /// With room for about this many nodes, of so many actions each.
    pub(super) fn new(nodes: usize, actions: usize) -> Self {
        let (edges, logits) =
            (Vec::with_capacity(2 * nodes + 16), Vec::with_capacity(nodes * (actions.min(48) + 8)));
        Self { nodes: Vec::with_capacity(nodes), edges, logits, ..Self::default() }
    }

    /// Hints that a node will soon choose among its actions.
    #[inline(always)]
    pub(super) fn prefetch(&self, node: usize) {
        prefetch_all(&self.logits[self.nodes[node].logits()]);
        prefetch_all(self.edges(node));
    }

    #[inline(always)]
    pub(super) fn find(&self, place: Place) -> Option<usize> {
        let node = match place {
            Place::Root => NONE,
            Place::Edge(node, slot) => self.edges(node as usize)[usize::from(slot)].child,
            Place::Key(key) => self.keys.get(&key).copied().unwrap_or(NONE),
        };
        (node != NONE).then_some(node as usize)
    }

    #[inline(always)]
    pub(super) fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.nodes[node].edges()]
    }

    #[inline(always)]
    pub(super) fn edge_mut(&mut self, node: usize, slot: usize) -> &mut Edge {
        &mut self.edges[self.nodes[node].first_edge as usize + slot]
    }

    /// The values of a node's proven edge that is best for its seat.
    #[inline(always)]
    pub(super) fn best_proven(&self, node: usize) -> Option<Values> {
        self.proofs.get(self.nodes[node].best_proven as usize).copied()
    }

    /// A node's exact values.
    #[inline(always)]
    pub(super) fn proof(&self, node: usize) -> Option<Values> {
        self.best_proven(node).filter(|_| self.nodes[node].is_proven)
    }

    /// Adds a node with this value. It needs its logits before it is entered.
    #[inline(always)]
    pub(super) fn add(&mut self, place: Place, seat: usize, value: f32) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node {
            seat: seat as u8,
            is_proven: false,
            count: 0,
            open: 0,
            edges: 0,
            room: 0,
            first_logit: 0,
            first_edge: 0,
            best_proven: NONE,
            value,
            scale: 0.0,
        });
        match place {
            Place::Root => {}
            Place::Edge(above, slot) => {
                self.edge_mut(above as usize, slot.into()).child = node as u32
            }
            Place::Key(key) => drop(self.keys.insert(key, node as u32)),
        }
        node
    }

    /// Keeps the legal actions' logits, of some for every action id. False if all are minus infinity.
    pub(super) fn set_logits(&mut self, node: usize, legal: &ActionSet, logits: &[f32]) -> bool {
        let (node, first, count) = (&mut self.nodes[node], self.logits.len(), legal.len());
        (node.first_logit, node.count, node.open) = (first as u32, count as u16, count as u16);
        for (word, logits) in legal.0.into_iter().zip(logits.chunks(64)) {
            let mut ids = bits(word);
            self.logits.extend((0..word.count_ones()).map(|_| logits[ids.next().unwrap_or(0)]));
        }
        self.logits.extend_from_slice(&[f32::NEG_INFINITY; 8]);
        self.logits.truncate(first + count.next_multiple_of(8));
        self.logits[first..].iter().any(|&logit| logit > f32::NEG_INFINITY)
    }

    /// Makes room for this many more edges of a node, by moving those that it has.
    #[inline(always)]
    pub(super) fn reserve(&mut self, node: usize, more: usize) {
        let (node, first) = (&mut self.nodes[node], self.edges.len());
        if node.edges + more as u16 > node.room {
            self.edges.extend_from_within(node.edges());
            node.room = (node.edges + node.edges.max(2).max(more as u16)).min(node.count);
            node.first_edge = first as u32;
            self.edges.resize(first + usize::from(node.room), Edge::default());
        }
    }

    /// Makes the edge for an action that has none, and gives its slot.
    #[inline(always)]
    pub(super) fn add_edge(&mut self, node: usize, rank: usize, action: Action) -> usize {
        self.reserve(node, 1);
        let node = &mut self.nodes[node];
        let logit = std::mem::replace(&mut self.logits[node.logits()][rank], f32::NEG_INFINITY);
        self.edges[node.edges().end] = Edge {
            action: action as u8,
            rank: rank as u8,
            logit,
            prior: exp(logit) * node.scale,
            child: NONE,
            ..Edge::default()
        };
        node.edges += 1;
        usize::from(node.edges - 1)
    }

    /// A node's logits, in whole vectors.
    #[inline(always)]
    pub(super) fn eights(&self, node: usize) -> &[[f32; 8]] {
        let logits = self.nodes[node].logits();
        &self.logits[logits.start..].as_chunks().0[..logits.len().div_ceil(8)]
    }

    /// The highest logit of the actions that have no edge.
    #[inline(always)]
    pub(super) fn highest<S: Simd>(&self, simd: S, node: usize) -> f32 {
        let mut best = f32x8::splat(simd, f32::NEG_INFINITY);
        for &eight in self.eights(node) {
            best = best.max(f32x8::load_array(simd, eight));
        }
        // Adding 0 turns -0 into 0, since CPUs differ in which of the two is higher.
        best.reduce_max() + 0.0
    }

    /// Takes the highest logit off each, and finds what turns them into priors.
    pub(super) fn find_priors(&mut self, node: usize) {
        /// So far below the highest logit that only a proof can raise an action from there.
        const LOWEST: f32 = -1e4;
        dispatch!(simd_level(), simd => {
            let (highest, own) = (self.highest(simd, node), self.nodes[node].logits());
            let logits = &mut self.logits[own.start..][..own.len().next_multiple_of(8)];
            let mut sums = f32x8::splat(simd, 0.0);
            for (first, eight) in (0..).step_by(8).zip(logits.as_chunks_mut::<8>().0) {
                let is_action = mask32x8::from_bitmask(simd, low_bits(own.len() - first));
                let given = f32x8::load_array(simd, *eight);
                *eight = is_action.select((given - highest).max(LOWEST), given).to_array();
                sums += f32x8::from_fn(simd, #[inline(always)] |lane| exp(eight[lane]));
            }
            let [a, b, c, d] = (sums.split().0 + sums.split().1).to_array();
            self.nodes[node].scale = 1.0 / ((a + c) + (b + d));
        });
    }

    /// The first time that a node is entered, finds its priors, and proves the actions that end the
    /// game. Most nodes never are.
    #[inline(always)]
    pub(super) fn enter<G: Engine>(&mut self, game: &G, node: usize, position: &G::Position) {
        if self.nodes[node].scale == 0.0 {
            self.find_priors(node);
            self.prove_endings(game, node, position);
        }
    }

    #[inline(always)]
    pub(super) fn prove_endings<G: Engine>(
        &mut self,
        game: &G,
        node: usize,
        position: &G::Position,
    ) {
        if game.actions_reveal_secrets() {
            return;
        }
        for action in game.may_end(position).iter() {
            let mut next = *position;
            game.apply(&mut next, action);
            if game.turn(&next) == Turn::Over {
                let rank = game.legal(position).iter().take_while(|&id| id < action).count();
                let slot = self.add_edge(node, rank, action);
                self.prove(node, slot, returns(game, &next));
            }
        }
    }

    /// Records an edge's exact values.
    pub(super) fn prove(&mut self, node: usize, slot: usize, values: Values) {
        let best = self.best_proven(node);
        let node = &mut self.nodes[node];
        let edge = &mut self.edges[node.edges()][slot];
        let seat = usize::from(node.seat);
        node.open -= u16::from(!edge.proven);
        node.is_proven |= node.open == 0 || values[seat] >= 1.0;
        (edge.proven, edge.value) = (true, values[seat]);
        if best.is_none_or(|best| values[seat] > best[seat]) {
            node.best_proven = self.proofs.len() as u32;
            self.proofs.push(values);
        }
    }
}

/// Hints that all of these will soon be used.
#[inline(always)]
fn prefetch_all<T>(items: &[T]) {
    let first = items.as_ptr().cast::<u8>();
    (0..size_of_val(items) + 63).step_by(64).for_each(|at| prefetch(first.wrapping_add(at)));
}

pub(super) fn returns<G: Game>(game: &G, end: &G::Position) -> Values {
    game.returns(end).map(|value| value as f32)
}
