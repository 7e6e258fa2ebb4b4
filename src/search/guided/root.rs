//! One position's search: its simulations, from the root to a leaf and back.
//!
//! Each simulation deals the searcher's unknowns afresh, and rolls dice of the search's own.

use super::choice::{Choice, Conclusion};
use super::select::select;
use super::tree::{Forest, Place, Values, returns};
use super::{Method, Search};
use crate::base::bitset::ActionSet;
use crate::base::cpu::{Cpu, Kernel, prefetch, with_kernel};
use crate::base::error::{Error, Result};
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::{Game, Turn};
use crate::game::show::Show;
use crate::search::information::{is_certain, key};

/// The most decisions in one simulation.
const MAX_DEPTH: usize = 256;
/// The most outcomes of a chance step that are looked at one by one.
const MOST_OUTCOMES: usize = 16;

/// How many rows ahead a tree is first fetched.
pub(super) const LOOK_AHEAD: usize = 4;

/// Gives a node the logits that were left out when it was added, given its legal actions.
pub(super) type LateLogits<'a> = dyn FnMut(&mut Forest, usize, &ActionSet) + 'a;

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
    /// The sum of the values that the root has been told, and their number.
    told: (Values, f32),
    /// The leaf that waits for the network, and the way to it.
    leaf: Option<Place>,
    path: Vec<Step>,
    choice: Choice,
}

impl<P: Copy + std::hash::Hash> Root<P> {
    /// The search for the seat to move, whose root has yet to be expanded.
    pub(super) fn new(
        game: &impl Show<Position = P>,
        position: &P,
        seat: usize,
        word: u64,
    ) -> Self {
        let (mut position, mut rng) = (*position, Rng(word));
        game.redeal(&mut position, seat, &mut rng);
        let (leaf, (path, choice, told)) = (Some(Place::Root), Default::default());
        Self { position, seat, rng, ties: Rng(word).child(1), told, leaf, path, choice }
    }

    /// Whether no simulation could change the move: it is forced, or the result is proven.
    #[inline(always)]
    pub(super) fn is_settled(&self, forest: &Forest) -> bool {
        let root = &forest.nodes[self.choice.node];
        root.is_proven || root.logits().len() == 1
    }

    /// Where this tree keeps a position that chance or secrets lead to.
    #[inline(always)]
    fn place_of(&self, game: &impl Game<Position = P>, position: &P, mover: usize) -> Place {
        Place::Key(key(game, position, mover) ^ self.choice.node as u64)
    }

    /// Hints that the search will go on after `distance` others have. A tree that waits among
    /// thousands has left the cache, and each hint needs what an earlier one fetched.
    #[inline(always)]
    pub(super) fn prefetch(&self, forest: &Forest, distance: usize) {
        if distance == LOOK_AHEAD {
            prefetch(self.path.as_ptr().cast::<[Step; 3]>());
            self.choice.prefetch();
            return prefetch(forest.nodes.as_ptr().wrapping_add(self.choice.node));
        } else if distance == LOOK_AHEAD - 1 {
            for step in &self.path {
                prefetch(&forest.nodes[step.node]);
                prefetch(&forest.edges[step.edge]);
            }
        }
        if let Some(edge) = self.choice.likely_edge() {
            forest.prefetch_below(edge, LOOK_AHEAD - 1 - distance);
        }
    }

    /// Walks down the tree. True if that ends at a `leaf` for the network, and not in a known result.
    #[inline(never)]
    pub(super) fn descend(
        &mut self,
        forest: &mut Forest,
        search: &Search,
        game: &impl Engine<Position = P>,
        leaf: &mut P,
        late: &mut LateLogits<'_>,
    ) -> bool {
        if !self.is_settled(forest) {
            *leaf = self.position;
            game.redeal(leaf, self.seat, &mut self.rng);
            let end = with_kernel!(Cpu::best(), kernel => self.walk(forest, search, game, kernel, leaf, late));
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
        forest: &mut Forest,
        search: &Search,
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
        position: &mut P,
        late: &mut LateLogits<'_>,
    ) -> Option<(Values, bool)> {
        let mut node = self.choice.node;
        while self.path.len() < MAX_DEPTH {
            let edge = match search.method {
                Method::Gumbel if self.path.is_empty() => {
                    self.choice.next_candidate(search, forest)
                }
                _ => select(forest, node, search, &mut self.ties).unwrap_or_else(
                    #[inline(always)]
                    |rank| {
                        let action =
                            game.legal(position).select(kernel, rank).expect("a rank is legal");
                        forest.add_edge(node, rank, action)
                    },
                ),
            };
            game.apply(position, forest.edges[edge].action.into());
            let certain = is_certain(game, forest.nodes[node].seat.into(), position);
            let mut step = Step { node, edge, is_last_doubt: certain, open: 1.0, known: [0.0; _] };
            if game.turn(position) == Turn::Chance {
                self.take_open_outcome(forest, game, position, &mut step);
                game.resolve_chance(kernel, position, &mut self.rng, |_, _| {});
            }
            self.path.push(step);
            let Turn::Seat(mover) = game.turn(position) else {
                return Some((returns(game, position), true));
            };
            let place =
                if certain { Place::Edge(edge) } else { self.place_of(game, position, mover) };
            let Some(next) = forest.find(place) else {
                self.leaf = Some(place);
                return None;
            };
            node = next;
            if forest.nodes[node].logits().is_empty() {
                late(forest, node, &game.legal(position));
            }
            forest.enter(game, node, position);
            if let Some(values) = forest.proof(node) {
                return Some((values, true));
            }
        }
        // Play that goes on so long is going round in circles, which nobody wins.
        Some(([0.0; _], false))
    }

    /// Takes a chance outcome whose result is not yet proven, if there is one, and notes in `step`
    /// what the others are worth. Where there are secrets the odds may depend on them, so it does
    /// nothing.
    fn take_open_outcome(
        &mut self,
        forest: &Forest,
        game: &impl Game<Position = P>,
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
                    .find(self.place_of(game, &next, mover))
                    .and_then(|node| forest.proof(node)),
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

    /// Adds the leaf that was waiting, if any. `values` are counted from its mover. Only the root
    /// must have its logits now.
    #[inline(never)]
    pub(super) fn expand(
        &mut self,
        forest: &mut Forest,
        search: &Search,
        game: &impl Engine<Position = P>,
        leaf: &P,
        (logits, values): (Option<&[f32]>, Values),
    ) -> Result<()> {
        let (Some(place), Turn::Seat(seat)) = (self.leaf.take(), game.turn(leaf)) else {
            return Ok(());
        };
        let node = forest.add(place, seat, values[0]);
        if let Some(logits) = logits
            && !with_kernel!(Cpu::best(), _kernel => forest.set_logits(node, &game.legal(leaf), logits))
        {
            return Err(Error::option("the evaluator's logits hold -inf for every legal action"));
        }
        let values = by_seat(values, seat, game.num_players());
        if self.path.is_empty() {
            self.told = (values, 1.0);
            self.choice = Choice::new(
                search,
                forest,
                node,
                game.legal(leaf),
                &mut self.rng,
                self.ties.word(),
            );
            with_kernel!(Cpu::best(), _kernel => forest.prove_endings(game, node, &self.position));
        } else {
            self.back_up(forest, values, false);
        }
        Ok(())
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
            let mean = forest.edges[edge].value;
            proven = forest.nodes[node].is_proven;
            values = forest
                .best_proven(node)
                .filter(|best| proven || best[seat] > mean)
                .unwrap_or(values);
        }
        self.told =
            (std::array::from_fn(|seat| self.told.0[seat] + values[seat]), self.told.1 + 1.0);
    }

    /// The result so far.
    pub(super) fn conclude(
        &self,
        forest: &Forest,
        search: &Search,
        game: &impl Game<Position = P>,
    ) -> Conclusion {
        let players = game.num_players();
        let mut found = self.choice.conclude(search, forest, players, self.rng);
        // The rivals divide what the mover leaves, by how they fared in the simulations.
        let means = forest.proof(self.choice.node);
        let means = means.unwrap_or(self.told.0.map(|sum| sum / self.told.1));
        let rivals = || (0..players).filter(|&rival| rival != self.seat);
        let excess = found.value() + rivals().map(|rival| means[rival]).sum::<f32>();
        for rival in rivals() {
            found.values[rival] = (means[rival] - excess / (players - 1) as f32).clamp(-1.0, 1.0);
        }
        found
    }
}

/// Values that are counted from `seat`, as counted from seat 0.
#[inline(always)]
pub(super) fn by_seat(seen: Values, seat: usize, players: usize) -> Values {
    let mut values = Values::default();
    for (offset, value) in seen.into_iter().enumerate().take(players) {
        values[if seat + offset < players { seat + offset } else { seat + offset - players }] =
            value;
    }
    values
}
