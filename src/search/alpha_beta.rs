//! Alpha-beta search with iterative deepening and a transposition table.
//!
//! With more than two seats it is *paranoid*: the rivals play as one side against the searcher,
//! except that none willingly hands another the win. The stack is explicit, so that it can stop anywhere.

use super::table::{Bound, Entry, Table};
use crate::base::bitset::Action;
use crate::base::rng::Rng;
use fearless_simd::{i16x32, prelude::*};
use std::sync::Arc;

/// A win now. A later one is worth one less for each move before it.
pub(crate) const WIN: i16 = 30_000;
/// Values beyond this, either way, are proven.
pub(crate) const PROVEN: i16 = WIN - 1000;
/// The value, to a rival, of a move that hands another rival the win. It makes one only if every
/// other move loses to the searcher, who has then lost too.
pub(crate) const HANDOVER: i16 = -PROVEN;
/// The value of a move that is not to be searched, or has been.
pub(crate) const SKIP: i16 = -32_000;
/// The deepest search.
pub(crate) const MAX_DEPTH: u8 = 40;

/// A position's moves with their static values, for the side that is to move.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Moves {
    /// [`WIN`] or its negative for a move that ends the game so, and [`SKIP`] in unused slots.
    pub(crate) values: [i16; 64],
    pub(crate) actions: [u8; 64],
}

impl Moves {
    pub(crate) const NONE: Self = Self { values: [SKIP; 64], actions: [0; 64] };

    /// The first slot with the highest value, and that value.
    #[inline(always)]
    fn best<S: Simd>(&self, simd: S) -> (usize, i16) {
        let (low, high) = (
            i16x32::from_slice(simd, &self.values[..32]),
            i16x32::from_slice(simd, &self.values[32..]),
        );
        let best = low.max(high).reduce_max();
        let slots = low.simd_eq(best).to_bitmask() | (high.simd_eq(best).to_bitmask() << 32);
        (slots.trailing_zeros() as usize % 64, best)
    }
}

/// A game without chance or secrets, as one seat searches it.
pub(crate) trait Tree<S: Simd> {
    type Position: Copy;

    /// Makes and evaluates all the children of a position that is not over.
    fn expand(&self, simd: S, position: &Self::Position, moves: &mut Moves);

    /// Whether the mover can win at once, which costs less to find than `expand`.
    fn mover_wins(&self, simd: S, position: &Self::Position) -> bool;

    /// The position after a move, or `None` if that ends the game.
    fn child(&self, position: &Self::Position, action: Action) -> Option<Self::Position>;

    /// Whether the searcher is to move, and not a rival.
    fn is_own_turn(&self, position: &Self::Position) -> bool;

    fn key(&self, position: &Self::Position) -> u64;
}

/// The best of `moves`, none of which is searched further, except that one which lets the next seat
/// win at once is passed over. It gives up once no move can beat `alpha`.
#[inline(always)]
pub(crate) fn best_safe_move<S: Simd, T: Tree<S>>(
    simd: S,
    tree: &T,
    position: &T::Position,
    moves: &mut Moves,
    alpha: i16,
) -> (usize, i16) {
    loop {
        let (slot, value) = moves.best(simd);
        if value <= alpha || value.abs() >= PROVEN {
            return (slot, value);
        }
        match tree.child(position, moves.actions[slot].into()) {
            Some(child) if tree.mover_wins(simd, &child) => {
                let teammate = tree.is_own_turn(position) == tree.is_own_turn(&child);
                moves.values[slot] = if teammate { HANDOVER } else { 1 - WIN };
            }
            _ => return (slot, value),
        }
    }
}

/// A node whose moves are being searched.
struct Frame<P> {
    moves: Moves,
    position: P,
    key: u64,
    depth: u8,
    /// The window as it was given, and the best value and action so far.
    alpha: i16,
    beta: i16,
    best: i16,
    best_action: u8,
    /// The action being searched.
    action: u8,
    /// How many more moves that do not lose may be searched.
    width: u8,
}

/// One of the root's moves.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) action: Action,
    /// From the deepest search of it. Unless the search is `exact`, it may be only an upper bound.
    pub(crate) value: i16,
    /// A small random bonus, which varies the play.
    noise: i16,
}

impl Candidate {
    fn rank(&self) -> i16 {
        if self.value.abs() > PROVEN { self.value } else { self.value + self.noise }
    }
}

/// How far a search goes.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// In moves. One more is always checked for an immediate win.
    pub(crate) depth: u8,
    /// Below the root, only this many moves that do not lose are searched, the most promising first.
    /// Lines in which few moves are safe are then followed much further, and a proof is still sound.
    pub(crate) width: u8,
    /// In positions expanded.
    pub(crate) nodes: u64,
    /// The bound on each root move's random bonus.
    pub(crate) noise: i16,
    /// Whether every root move gets its true value, which costs several times as much.
    pub(crate) exact: bool,
}

pub(crate) struct AlphaBeta<P> {
    root: P,
    limits: Limits,
    table: Arc<Table>,
    /// The best so far comes first.
    pub(crate) candidates: Vec<Candidate>,
    /// The depth being searched, and the next candidate to be searched to it.
    depth: u8,
    next: usize,
    stack: Vec<Frame<P>>,
    pub(crate) nodes: u64,
}

impl<P: Copy> AlphaBeta<P> {
    /// A search of the root, whose children are `moves`.
    pub(crate) fn new(root: P, moves: &Moves, limits: Limits, rng: &mut Rng) -> Self {
        let slots = moves.values.iter().zip(moves.actions).filter(|&(&value, _)| value != SKIP);
        let mut noise = || rng.below(limits.noise as u64) as i16;
        let mut candidates: Vec<_> = slots
            .map(|(&value, action)| Candidate { action: action.into(), value, noise: noise() })
            .collect();
        candidates.sort_by_key(|candidate| -candidate.rank());
        let table = Arc::new(Table::new(if limits.depth > 2 { limits.nodes / 8 } else { 0 }));
        Self { root, limits, table, candidates, depth: 1, next: 0, stack: Vec::new(), nodes: 0 }
    }

    /// A search for another thread. It shares the table, and takes the moves in another order.
    pub(crate) fn helper(&self, mut rng: Rng) -> Self {
        let mut candidates = self.candidates.clone();
        candidates.iter_mut().for_each(|candidate| candidate.noise = rng.below(200) as i16);
        Self { table: self.table.clone(), candidates, next: 0, stack: Vec::new(), ..*self }
    }

    /// The best action so far. If that has just been refuted, one not yet searched as deep is better.
    pub(crate) fn best(&self) -> Action {
        let not_lost = self.candidates.iter().find(|candidate| candidate.value >= -PROVEN);
        not_lost.unwrap_or(&self.candidates[0]).action
    }

    /// Expands about this many more positions. True once the search is over.
    #[inline(always)]
    pub(crate) fn run<S: Simd, T: Tree<S, Position = P>>(
        &mut self,
        simd: S,
        tree: &T,
        nodes: u64,
    ) -> bool {
        let pause = self.nodes + nodes;
        while self.nodes < pause {
            if self.is_over() {
                return true;
            }
            // The move to try next: its position, its action and static value, and its window.
            let (position, action, value, depth, alpha, beta) = match self.stack.last_mut() {
                None => {
                    let Candidate { action, value, noise } = self.candidates[self.next];
                    let best = self.candidates[0].rank();
                    let alpha = if best.abs() > PROVEN { best } else { best - noise };
                    let alpha = if self.next == 0 || self.limits.exact { SKIP } else { alpha };
                    (self.root, action, value, self.depth, alpha, -SKIP)
                }
                Some(frame) => {
                    let (slot, value) = frame.moves.best(simd);
                    if value == SKIP || frame.best >= frame.beta || frame.width == 0 {
                        self.leave(tree);
                        continue;
                    }
                    (frame.moves.values[slot], frame.action) = (SKIP, frame.moves.actions[slot]);
                    (
                        frame.position,
                        frame.action.into(),
                        value,
                        frame.depth,
                        frame.alpha.max(frame.best),
                        frame.beta,
                    )
                }
            };
            let Some(child) = tree.child(&position, action) else {
                self.record(value);
                continue;
            };
            let teammate = tree.is_own_turn(&position) == tree.is_own_turn(&child);
            if depth == 1 || teammate {
                self.nodes += 1;
                if tree.mover_wins(simd, &child) {
                    self.record(if teammate { HANDOVER } else { 1 - WIN });
                    continue;
                } else if depth == 1 {
                    self.record(value);
                    continue;
                }
            }
            let (alpha, beta) = if teammate {
                (sooner(alpha), sooner(beta))
            } else {
                (-sooner(beta), -sooner(alpha))
            };
            if let Some(value) = self.enter(simd, tree, child, depth - 1, alpha, beta) {
                self.record(later(if teammate { value } else { -value }));
            }
        }
        self.is_over()
    }

    fn is_over(&self) -> bool {
        // Depths go up one at a time, so the first win to be proven is the shortest.
        let open = |candidate: &Candidate| candidate.value.abs() <= PROVEN;
        let decided = || match &self.candidates[..] {
            all if self.limits.exact => !all.iter().any(open),
            [best, rest @ ..] => !open(best) || !rest.iter().any(open),
            [] => true,
        };
        self.depth > self.limits.depth
            || self.nodes >= self.limits.nodes
            || (self.next == 0 && self.stack.is_empty() && decided())
    }

    /// Gives a position's value if that needs no deeper search, and otherwise pushes its frame.
    #[inline(always)]
    fn enter<S: Simd, T: Tree<S, Position = P>>(
        &mut self,
        simd: S,
        tree: &T,
        position: P,
        depth: u8,
        alpha: i16,
        beta: i16,
    ) -> Option<i16> {
        let key = if depth > 1 { tree.key(&position) } else { 0 };
        let known = if depth > 1 { self.table.get(key) } else { None };
        if let Some(known) =
            known.filter(|known| known.depth >= depth && known.decides(alpha, beta))
        {
            return Some(known.value);
        }
        let mut moves = Moves::NONE;
        tree.expand(simd, &position, &mut moves);
        self.nodes += 1;
        if depth == 1 {
            let (_, value) = best_safe_move(simd, tree, &position, &mut moves, alpha);
            return Some(if value == HANDOVER { WIN - 1 } else { value });
        } else if moves.best(simd).1 == WIN {
            return Some(WIN);
        }
        if let Some(known) = known
            && let Some(slot) = moves.actions.iter().position(|&action| action == known.action)
            && moves.values[slot] != SKIP
            && tree.child(&position, known.action.into()).is_some()
        {
            moves.values[slot] = PROVEN; // The table's move goes first.
        }
        self.stack.push(Frame {
            moves,
            position,
            key,
            depth,
            alpha,
            beta,
            best: SKIP,
            best_action: 0,
            action: 0,
            width: self.limits.width,
        });
        None
    }

    /// Pops the top frame, whose moves are done with, and passes its value down.
    #[inline(always)]
    fn leave<S: Simd, T: Tree<S, Position = P>>(&mut self, tree: &T) {
        let Some(&Frame { position, key, depth, alpha, beta, best, best_action, .. }) =
            self.stack.last()
        else {
            return;
        };
        self.stack.truncate(self.stack.len() - 1);
        let value = if best == HANDOVER { WIN - 1 } else { best };
        let bound = if value <= alpha {
            Bound::Upper
        } else if value >= beta {
            Bound::Lower
        } else {
            Bound::Exact
        };
        self.table.put(key, Entry { value, depth, bound, action: best_action });
        let parent = self.stack.last().map_or(&self.root, |frame| &frame.position);
        let teammate = tree.is_own_turn(parent) == tree.is_own_turn(&position);
        self.record(later(if teammate { value } else { -value }));
    }

    /// Takes the value of the move that was being searched.
    #[inline(always)]
    fn record(&mut self, value: i16) {
        if let Some(frame) = self.stack.last_mut() {
            frame.width -= u8::from(value > HANDOVER);
            if value > frame.best {
                (frame.best, frame.best_action) = (value, frame.action);
            }
            return;
        }
        self.candidates[self.next].value = value;
        if self.candidates[self.next].rank() > self.candidates[0].rank() {
            self.candidates[..=self.next].rotate_right(1);
        }
        self.next += 1;
        if self.next == self.candidates.len() {
            (self.depth, self.next) = (self.depth + 1, 0);
        }
    }
}

/// A child's value as its parent sees it: a proven result is one move further off.
#[inline(always)]
fn later(value: i16) -> i16 {
    value - i16::from(value > PROVEN) + i16::from(value < -PROVEN)
}

/// The reverse of [`later`], for a window on its way to a child.
#[inline(always)]
fn sooner(value: i16) -> i16 {
    value + i16::from(value > PROVEN) - i16::from(value < -PROVEN)
}
