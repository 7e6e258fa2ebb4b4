//! The search for three and four seats: a best-first tree in which each seat plays for itself.
//!
//! A position's value is the mean of its children's, weighted toward those that its mover likes. So
//! it neither takes the rivals for one side, nor counts on their finding the one best move. Rivals
//! may also see less than it does, so it sets them traps.

use super::evaluate::Evaluator;
use super::network::{Shares, UNIT};
use crate::base::bitset::{Action, Seats};
use crate::games::ducks::{AtLimit, Phase, Position};
use crate::search::alpha_beta::Tree;
use std::array::from_fn;
use std::ops::Range;

/// The bonus, before any visit, with which a move that looks worse comes to be tried.
const EXPLORATION: f32 = UNIT as f32 / 4.0;
/// What is taken off the value of a move that has been tried only once, when one is chosen.
const CAUTION: f32 = UNIT as f32 * 0.75;
/// What a share keeps of its worth for each move before it, so that a sooner win is better.
const HASTE: f32 = 0.999;
/// What each move before a certain loss adds to its value.
const DELAY: i16 = UNIT / 16;
/// How often a rival is taken to pick any of its likely moves, with no look past the reply.
const CARELESSNESS: f32 = 0.5;
/// How many throws before a limit that names a winner the search comes to see it.
pub(super) const SIGHT: u32 = 4;
/// A search that has this many moves stops, at about 64 MiB.
const MOST_EDGES: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// It may let the next seat win at once.
    Unchecked,
    Open,
    Proven,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) shares: Shares,
    /// What the mover makes of those.
    value: i16,
    pub(super) visits: u32,
    /// The node that it leads to, or 0 for none yet.
    child: u32,
    pub(super) action: u8,
    status: Status,
}

impl Edge {
    pub(super) fn is_proven(&self) -> bool {
        self.status == Status::Proven
    }

    fn update(&mut self, evaluator: &Evaluator, from: &Position, shares: Shares, status: Status) {
        (self.shares, self.value, self.status) =
            (shares, evaluator.value_of(from, &shares), status);
        // A seat that must lose puts that off, since its rivals may yet go wrong.
        if self.is_proven() && shares[usize::from(from.mover)] == 0.0 {
            let moves = (1.0 - shares.iter().sum::<f32>()) / (1.0 - HASTE);
            self.value += DELAY * ((moves + 0.5) as i16).min(12);
        }
    }
}

struct Node {
    position: Position,
    edges: Range<usize>,
    visits: u32,
}

pub(super) struct MaxN {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes that the last iteration left, each with the edge that it took.
    path: Vec<(usize, usize)>,
    pub(super) iterations: u64,
    /// Whether the turn limit is about to name a winner, which the network does not know.
    pub(super) is_closing: bool,
}

impl MaxN {
    pub(super) fn new(evaluator: &Evaluator, root: &Position) -> Self {
        let (nodes, edges, path) = Default::default();
        let options = &evaluator.game.options;
        let is_closing = options.at_limit == AtLimit::Largest
            && root.phase == Phase::Breadcrumb
            && options.max_turns - root.turns <= SIGHT;
        let mut search = Self { nodes, edges, path, iterations: 0, is_closing };
        search.expand(evaluator, root);
        search
    }

    pub(super) fn root(&self) -> &[Edge] {
        &self.edges[self.nodes[0].edges.clone()]
    }

    /// The root's moves that have been tried, each with the value that its mover can rely on.
    pub(super) fn tried(&self) -> impl Iterator<Item = (Action, i16)> {
        self.root().iter().filter(|edge| edge.visits > 0).map(move |edge| {
            let doubt = if edge.is_proven() { 0.0 } else { CAUTION / (edge.visits as f32).sqrt() };
            (edge.action.into(), edge.value - doubt as i16)
        })
    }

    pub(super) fn is_full(&self) -> bool {
        self.edges.len() > MOST_EDGES
    }

    pub(super) fn is_proven(&self) -> bool {
        self.value(0).1
    }

    /// Adds a node, in which the best safe move counts as tried.
    fn expand(&mut self, evaluator: &Evaluator, position: &Position) -> usize {
        let (options, first) = (evaluator.options(position), self.edges.len());
        self.edges.extend((0..options.count).map(|slot| {
            let mut shares = evaluator.shares(&options, slot);
            if self.is_closing {
                let total: f32 = shares.iter().sum();
                shares = shares.map(|share| share / total);
            }
            let value = evaluator.value_of(position, &shares);
            Edge {
                shares,
                value,
                visits: 0,
                child: 0,
                action: options.actions[slot],
                status: Status::Unchecked,
            }
        }));
        for (slot, winners) in evaluator.endings(position, &options) {
            self.edges[first + slot].update(
                evaluator,
                position,
                evaluator.result(winners),
                Status::Proven,
            );
        }
        self.nodes.push(Node { position: *position, edges: first..self.edges.len(), visits: 0 });
        self.select(evaluator, self.nodes.len() - 1, None);
        self.nodes.len() - 1
    }

    /// Picks the edge to follow from a node, unless one is `given`, and counts the visit.
    fn select(&mut self, evaluator: &Evaluator, node: usize, given: Option<usize>) -> usize {
        let Node { position, edges, visits } = &mut self.nodes[node];
        let eagerness = EXPLORATION * (*visits as f32).sqrt().sqrt();
        *visits += 1;
        loop {
            let mut best = (f32::MIN, edges.start);
            for (edge, index) in self.edges[edges.clone()].iter().zip(edges.start..) {
                let bonus = if edge.is_proven() {
                    0.0
                } else {
                    eagerness / (1.0 + edge.visits as f32).sqrt()
                };
                let score = f32::from(edge.value) + bonus;
                best = if score > best.0 { (score, index) } else { best };
            }
            let index = given.unwrap_or(best.1);
            let edge = &mut self.edges[index];
            if edge.status != Status::Unchecked {
                edge.visits += 1;
                return index;
            }
            let child = evaluator.after(position, edge.action.into());
            edge.status = Status::Open;
            if evaluator.mover_wins(&child) {
                edge.update(
                    evaluator,
                    position,
                    later(evaluator.result(Seats(1 << child.mover))),
                    Status::Proven,
                );
            }
        }
    }

    /// A node's shares, and whether they are proven.
    fn value(&self, node: usize) -> (Shares, bool) {
        let Node { position, edges, .. } = &self.nodes[node];
        let edges = &self.edges[edges.clone()];
        let (careful, is_proven) = with_care(edges, position.mover.into());
        if is_proven || position.mover == self.nodes[0].position.mover {
            return (careful, is_proven);
        }
        let likely = edges.iter().filter(|edge| edge.status == Status::Open || edge.child != 0);
        let careless = mean_shares(likely).unwrap_or(careful);
        (from_fn(|seat| careful[seat] + CARELESSNESS * (careless[seat] - careful[seat])), false)
    }

    /// Adds at most one node, below the root's move `first` if that is given.
    pub(super) fn iterate(&mut self, evaluator: &Evaluator, mut first: Option<usize>) {
        self.iterations += 1;
        self.path.clear();
        let mut node = 0;
        loop {
            let index = self.select(evaluator, node, first.take());
            let Edge { child, action, status, .. } = self.edges[index];
            if status == Status::Proven {
                break;
            }
            self.path.push((node, index));
            if child == 0 {
                let position = evaluator.after(&self.nodes[node].position, action.into());
                self.edges[index].child = self.expand(evaluator, &position) as u32;
                break;
            }
            node = child as usize;
        }
        for &(node, index) in self.path.iter().rev() {
            let (shares, is_proven) = self.value(self.edges[index].child as usize);
            let status = if is_proven { Status::Proven } else { Status::Open };
            self.edges[index].update(evaluator, &self.nodes[node].position, later(shares), status);
        }
    }
}

/// The shares if the mover weighs these moves as the search has, and whether they are proven.
fn with_care(edges: &[Edge], mover: usize) -> (Shares, bool) {
    let (mut proven, mut sum, mut total, mut mean) = (None::<&Edge>, [0.0; 4], 0.0, 0.0);
    for edge in edges {
        if edge.is_proven() {
            proven = proven.filter(|best| best.value >= edge.value).or(Some(edge));
            continue;
        }
        // A move that is yet to be tried counts only if all the tried ones have lost.
        let weight = edge.visits as f32 * edge.visits as f32 + 1e-6;
        sum = from_fn(|seat| sum[seat] + weight * edge.shares[seat]);
        (total, mean) = (total + weight, mean + weight * f32::from(edge.value));
    }
    match proven {
        // A seat that cannot win may crown any rival.
        Some(best) if total == 0.0 => {
            let equals = edges.iter().filter(|edge| edge.value == best.value);
            (mean_shares(equals).unwrap_or(best.shares), true)
        }
        Some(best) if best.shares[mover % 4] > 0.75 => (best.shares, true),
        Some(best) if f32::from(best.value) > mean / total => (best.shares, false),
        _ => (sum.map(|sum| sum / total), false),
    }
}

fn mean_shares<'a>(edges: impl Iterator<Item = &'a Edge>) -> Option<Shares> {
    let (mut sum, mut count) = ([0.0; 4], 0.0);
    for edge in edges {
        (sum, count) = (from_fn(|seat| sum[seat] + edge.shares[seat]), count + 1.0);
    }
    (count > 0.0).then(|| sum.map(|sum| sum / count))
}

/// Shares as they are seen from one move earlier.
fn later(shares: Shares) -> Shares {
    shares.map(|share| HASTE * share)
}
