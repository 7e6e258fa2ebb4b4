//! The nodes and edges of all the rows' trees, and what is proven in them.

use super::noise::softmax;
use crate::base::bitset::{ActionSet, MAX_PLAYERS};
use crate::base::error::{Error, Result};
use crate::base::rng::KeyHasher;
use crate::game::rules::{Game, Turn};
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::ops::Range;

/// A return for each seat.
pub(super) type Values = [f32; MAX_PLAYERS];

/// The most that a node takes for each of its actions, given that vectors double as they grow.
pub(super) const BYTES_AN_ACTION: usize = 2 * (size_of::<Edge>() + size_of::<f32>());

const NONE: u32 = u32::MAX;

/// One seat's decision. Most nodes are visited only once, so edges wait for the second visit.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) seat: u8,
    /// Its actions, and those of them whose value is not proven.
    count: u16,
    open: u16,
    first_logit: u32,
    first_edge: u32,
    /// The network's value for the seat.
    pub(super) value: f32,
    /// Of the proven edges, the values of the one that is best for the seat.
    pub(super) best_proven: Option<Values>,
}

impl Node {
    /// Its exact values, once every edge is proven or one is a proven win.
    #[inline(always)]
    pub(super) fn proof(&self) -> Option<Values> {
        self.best_proven.filter(|values| self.open == 0 || values[usize::from(self.seat)] >= 1.0)
    }

    #[inline(always)]
    pub(super) fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.count)
    }

    #[inline(always)]
    pub(super) fn logits(&self) -> Range<usize> {
        self.first_logit as usize..self.first_logit as usize + usize::from(self.count)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) action: u8,
    pub(super) proven: bool,
    pub(super) prior: f32,
    pub(super) visits: u32,
    /// For the node's seat: the mean of the visits, or the exact value if it is proven.
    pub(super) value: f32,
    /// The node that it always leads to, if there is one and it has been made.
    child: u32,
}

impl Edge {
    #[inline(always)]
    pub(super) fn has_value(&self) -> bool {
        self.visits > 0 || self.proven
    }
}

/// Where a node hangs.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Under this edge, whatever the dice and secrets.
    Edge(usize),
    /// Wherever its row and its seat's knowledge give this key. So no seat in the tree can act on
    /// another's secret, and the paths that chance takes to one position share a node.
    Key(u64),
}

#[derive(Default)]
pub(super) struct Forest {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    /// Each node's, for its legal actions, less the highest.
    pub(super) logits: Vec<f32>,
    keys: HashMap<u64, u32, BuildHasherDefault<KeyHasher>>,
    /// Room for a number for each of one node's edges.
    pub(super) scratch: Vec<f32>,
}

impl Forest {
    #[inline(always)]
    pub(super) fn find(&self, place: Place) -> Option<usize> {
        let node = match place {
            Place::Edge(edge) => self.edges[edge].child,
            Place::Key(key) => self.keys.get(&key).copied().unwrap_or(NONE),
        };
        (node != NONE).then_some(node as usize)
    }

    /// Adds a node that has been evaluated. `logits` has one for every action id.
    #[inline]
    pub(super) fn add(
        &mut self,
        place: Place,
        seat: usize,
        legal: &ActionSet,
        logits: &[f32],
        value: f32,
    ) -> Result<usize> {
        /// So far below the highest logit that only a proof can raise an action from there.
        const LOWEST: f32 = -1e4;
        let (node, first, count) = (self.nodes.len(), self.logits.len(), legal.len());
        self.logits.resize(first + count, 0.0);
        let (own, mut highest) = (&mut self.logits[first..], f32::NEG_INFINITY);
        for (logit, action) in own.iter_mut().zip(legal.iter()) {
            *logit = logits[action];
            highest = if *logit > highest { *logit } else { highest };
        }
        if highest == f32::NEG_INFINITY {
            return Err(Error::option("the evaluator's logits hold -inf for every legal action"));
        }
        own.iter_mut().for_each(|logit| *logit = (*logit - highest).max(LOWEST));
        self.nodes.push(Node {
            seat: seat as u8,
            count: count as u16,
            open: count as u16,
            first_logit: first as u32,
            first_edge: NONE,
            value,
            best_proven: None,
        });
        match place {
            Place::Edge(edge) => self.edges[edge].child = node as u32,
            Place::Key(key) => drop(self.keys.insert(key, node as u32)),
        }
        Ok(node)
    }

    /// Gives a node its edges if it has none, and proves those that end the game at once.
    #[inline(always)]
    pub(super) fn open<G: Game>(
        &mut self,
        game: &G,
        node: usize,
        position: &G::Position,
        apply: impl Fn(&mut G::Position, usize),
    ) {
        if self.nodes[node].first_edge != NONE {
            return;
        }
        self.nodes[node].first_edge = self.edges.len() as u32;
        self.scratch.clear();
        self.scratch.extend_from_slice(&self.logits[self.nodes[node].logits()]);
        softmax(&mut self.scratch);
        for (rank, action) in game.legal(position).iter().enumerate() {
            let prior = self.scratch[rank];
            self.edges.push(Edge {
                action: action as u8,
                proven: false,
                prior,
                visits: 0,
                value: 0.0,
                child: NONE,
            });
            if !game.actions_reveal_secrets() {
                let mut next = *position;
                apply(&mut next, action);
                if game.turn(&next) == Turn::Over {
                    self.prove(node, self.edges.len() - 1, returns(game, &next));
                }
            }
        }
    }

    /// Records an edge's exact values.
    pub(super) fn prove(&mut self, node: usize, edge: usize, values: Values) {
        let (node, edge) = (&mut self.nodes[node], &mut self.edges[edge]);
        let seat = usize::from(node.seat);
        node.open -= u16::from(!edge.proven);
        (edge.proven, edge.value) = (true, values[seat]);
        if node.best_proven.is_none_or(|best| values[seat] > best[seat]) {
            node.best_proven = Some(values);
        }
    }
}

pub(super) fn returns<G: Game>(game: &G, end: &G::Position) -> Values {
    game.returns(end).map(|value| value as f32)
}
