//! One position's search: its simulations, from the root to a leaf and back.
//!
//! Each simulation deals the searcher's unknowns afresh, and rolls dice of the search's own.

use super::choice::{Choice, Conclusion};
use super::select::select;
use super::tree::{Forest, Place, Values, returns};
use super::{Method, Search};
use crate::base::bitset::{ActionSet, bits};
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

/// The most trees that are walked together. A set of them is one word.
pub(super) const TOGETHER: usize = 32;

/// Gives a node the logits that were left out when it was added, given its legal actions.
pub(super) type LateLogits<'a> = dyn FnMut(&mut Forest, usize, &ActionSet) + 'a;

/// A decision taken on the way down.
#[derive(Clone, Copy)]
struct Step {
    node: u32,
    slot: u8,
    /// Whether the edge is proven once what the simulation met below it is.
    is_last_doubt: bool,
    /// The chance of the outcomes that were not yet proven, and what the others add to the values.
    open: f32,
    known: Values,
}

pub(super) struct Root<P> {
    /// Where its leaves go, among those that the network is shown.
    pub(super) row: usize,
    position: P,
    seat: usize,
    rng: Rng,
    /// Decides exact ties.
    ties: Rng,
    /// The sum of the values that the root has been told, and their number.
    told: (Values, f32),
    /// The node that the walk down has reached.
    node: usize,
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
        row: usize,
    ) -> Self {
        let (mut position, mut rng) = (*position, Rng(word));
        game.redeal(&mut position, seat, &mut rng);
        let (leaf, (path, choice, told)) = (Some(Place::Root), Default::default());
        Self {
            row,
            position,
            seat,
            rng,
            ties: Rng(word).child(1),
            told,
            node: 0,
            leaf,
            path,
            choice,
        }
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

    /// Hints that these trees will soon back up. Those that wait among thousands have left the cache.
    #[inline(always)]
    pub(super) fn prefetch(roots: &[Self], forest: &Forest) {
        roots.iter().for_each(|root| prefetch(root.path.as_ptr().cast::<[Step; 2]>()));
        for step in roots.iter().flat_map(|root| &root.path) {
            prefetch(&forest.edges(step.node as usize)[usize::from(step.slot)]);
        }
    }

    /// Walks down each tree, and puts its leaf in its row, or its root if the walk ended in a known
    /// result. True if there is a leaf for the network.
    ///
    /// The trees go down together, a level at a time, so that their waits for memory overlap.
    #[inline(never)]
    pub(super) fn descend(
        roots: &mut [Self],
        forest: &mut Forest,
        search: &Search,
        game: &impl Engine<Position = P>,
        leaves: &mut [P],
        late: &mut LateLogits<'_>,
    ) -> bool {
        let (mut walking, mut has_leaf, are_many) = (0_u64, false, roots.len() > 1);
        for (index, root) in roots.iter_mut().enumerate() {
            (leaves[root.row], root.node) = (root.position, root.choice.node);
            if !root.is_settled(forest) {
                game.redeal(&mut leaves[root.row], root.seat, &mut root.rng);
                root.choice.prefetch(forest);
                walking |= 1 << index;
            }
        }
        with_kernel!(Cpu::best(), kernel => while walking != 0 {
            for index in bits(walking) {
                let root = &mut roots[index];
                let leaf = &mut leaves[root.row];
                if let Some((values, proven)) = root.step(forest, search, game, kernel, leaf, late) {
                    root.back_up(forest, values, proven);
                    (*leaf, walking) = (root.position, walking ^ 1 << index);
                }
            }
            for index in bits(walking) {
                let root = &mut roots[index];
                if let Some(node) = root.leaf.and_then(|place| forest.find(place)) {
                    (root.node, root.leaf) = (node, None);
                    prefetch(&forest.nodes[node]);
                } else {
                    (has_leaf, walking) = (true, walking ^ 1 << index);
                }
            }
            if are_many {
                bits(walking).for_each(|index| forest.prefetch(roots[index].node));
            }
        });
        has_leaf
    }

    /// Takes a decision at the node reached, and notes where it leads. If instead the walk ends, gives
    /// the values there and whether they are exact.
    #[inline(always)]
    fn step(
        &mut self,
        forest: &mut Forest,
        search: &Search,
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
        position: &mut P,
        late: &mut LateLogits<'_>,
    ) -> Option<(Values, bool)> {
        let node = self.node;
        if forest.nodes[node].logits().is_empty() {
            late(forest, node, &game.legal(position));
        }
        forest.enter(game, node, position);
        if let Some(values) = forest.proof(node) {
            return Some((values, true));
        } else if self.path.len() == MAX_DEPTH {
            // Play that goes on so long is going round in circles, which nobody wins.
            return Some(([0.0; _], false));
        }
        let slot = match search.method {
            Method::Gumbel if self.path.is_empty() => self.choice.next_candidate(search, forest),
            _ => select(forest, node, search, &mut self.ties).unwrap_or_else(
                #[inline(always)]
                |rank| {
                    let action =
                        game.legal(position).select(kernel, rank).expect("a rank is legal");
                    forest.add_edge(node, rank, action)
                },
            ),
        };
        game.apply(position, forest.edges(node)[slot].action.into());
        let certain = is_certain(game, forest.nodes[node].seat.into(), position);
        let (node, slot) = (node as u32, slot as u8);
        self.path.push(Step { node, slot, is_last_doubt: certain, open: 1.0, known: [0.0; _] });
        if game.turn(position) == Turn::Chance {
            self.take_open_outcome(forest, game, position);
            game.resolve_chance(kernel, position, &mut self.rng, |_, _| {});
        }
        let Turn::Seat(mover) = game.turn(position) else {
            return Some((returns(game, position), true));
        };
        self.leaf = Some(if certain {
            Place::Edge(node, slot)
        } else {
            self.place_of(game, position, mover)
        });
        None
    }

    /// Takes a chance outcome whose result is not yet proven, if there is one, and notes in the last
    /// step what the others are worth. Where there are secrets the odds may depend on them, so it does
    /// nothing.
    fn take_open_outcome(
        &mut self,
        forest: &Forest,
        game: &impl Game<Position = P>,
        position: &mut P,
    ) {
        if game.has_secrets() || game.legal(position).len() > MOST_OUTCOMES {
            return;
        }
        let (before, outcomes) = (*position, game.legal(position));
        let total: u64 = outcomes.iter().map(|outcome| game.weight(&before, outcome)).sum();
        let (mut open, mut taken, last) = (0, None, self.path.len() - 1);
        let mut step = Step { is_last_doubt: true, ..self.path[last] };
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
        self.path[last] = Step { open: open as f32 / total as f32, ..step };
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
            && !forest.set_logits(node, &game.legal(leaf), logits)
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
        while let Some(Step { node, slot, is_last_doubt, open, known }) = self.path.pop() {
            let (node, slot) = (node as usize, usize::from(slot));
            values = std::array::from_fn(|seat| known[seat] + open * values[seat]);
            let (seat, taken) = (usize::from(forest.nodes[node].seat), forest.edge_mut(node, slot));
            taken.visits += 1;
            if proven && is_last_doubt {
                forest.prove(node, slot, values);
            } else if !taken.proven {
                taken.value += (values[seat] - taken.value) / taken.visits as f32;
            }
            // Trying an edge that seems worse than a proven one says nothing against the node.
            let mean = forest.edge_mut(node, slot).value;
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
    std::array::from_fn(
        |own| if own < players { seen[(own + players - seat) % players] } else { 0.0 },
    )
}
