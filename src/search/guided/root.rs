//! One row's search: its simulations, from the root to a leaf and back.
//!
//! Each simulation deals the searcher's unknowns afresh, and rolls dice of the search's own.

use super::choice::Choice;
use super::select::select;
use super::tree::{Forest, Place, Values, returns};
use super::{Method, Search, SearchResult};
use crate::base::cpu::Kernel;
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::{Game, Turn};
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
    /// Decides exact ties.
    ties: Rng,
    /// Keeps this row's keys apart from the other rows'.
    salt: u64,
    /// The leaf that waits for the network, and the way to it.
    leaf: Option<Place>,
    path: Vec<Step>,
    choice: Choice,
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
        let (leaf, (path, choice)) = (Some(Place::Root), Default::default());
        Some(Self { position, seat, rng, ties: Rng(word).child(1), salt, leaf, path, choice })
    }

    /// Walks down the tree. True if that ends at a `leaf` for the network, and not in a known result.
    #[inline(always)]
    pub(super) fn descend(
        &mut self,
        search: &Search,
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
        forest: &mut Forest,
        leaf: &mut P,
    ) -> bool {
        if !forest.nodes[self.choice.node].is_proven {
            *leaf = self.position;
            game.redeal(leaf, self.seat, &mut self.rng);
            let end = self.walk(search, game, kernel, forest, leaf);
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
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
        forest: &mut Forest,
        position: &mut P,
    ) -> Option<(Values, bool)> {
        let mut node = self.choice.node;
        while self.path.len() < MAX_DEPTH {
            let edge = match search.method {
                Method::Gumbel if self.path.is_empty() => {
                    self.choice.next_candidate(search, forest)
                }
                method => select(
                    forest,
                    node,
                    method,
                    &mut self.ties,
                    #[inline(always)]
                    |rank| game.legal(position).select(kernel, rank).expect("a rank is legal"),
                ),
            };
            game.apply(position, forest.edges[edge].action.into());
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
            forest.enter(game, node, position);
            if let Some(values) = forest.proof(node) {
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
                Turn::Seat(mover) => {
                    forest.find(self.place(game, &next, mover)).and_then(|node| forest.proof(node))
                }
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

    /// Adds the leaf that was waiting, if any. `values` are counted from its mover.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        search: &Search,
        game: &impl Engine<Position = P>,
        forest: &mut Forest,
        leaf: &P,
        (logits, mut values): (&[f32], Values),
    ) -> Result<()> {
        let (Some(place), Turn::Seat(seat)) = (self.leaf.take(), game.turn(leaf)) else {
            return Ok(());
        };
        let node = forest.add(place, seat, &game.legal(leaf), logits, values[0])?;
        if self.path.is_empty() {
            self.choice = Choice::new(
                search,
                forest,
                node,
                game.legal(leaf),
                &mut self.rng,
                self.ties.word(),
            );
            forest.enter(game, node, &self.position);
        } else {
            let (seen, players) = (values, game.num_players());
            for (other, value) in (seat..players).chain(0..seat).zip(seen) {
                values[other] = value;
            }
            self.back_up(forest, values, false);
        }
        Ok(())
    }

    /// Tells every decision on the path what the simulation found.
    #[inline(always)]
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
            let mean = forest.edges[edge].value;
            proven = forest.nodes[node].is_proven;
            values = forest
                .best_proven(node)
                .filter(|best| proven || best[seat] > mean)
                .unwrap_or(values);
        }
    }

    /// Writes the result into its row.
    pub(super) fn conclude(
        &mut self,
        search: &Search,
        game: &impl Game<Position = P>,
        forest: &Forest,
        row: usize,
        result: &mut SearchResult,
    ) {
        self.choice.conclude(search, forest, game.num_players(), &mut self.rng, row, result);
    }
}
