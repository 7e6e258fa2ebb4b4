//! Alpha-beta search with iterative deepening and a transposition table.
//!
//! It is for two seats that take turns. The stack is explicit, so that it can stop anywhere.

use super::table::{Bound, Entry, Table};
use crate::base::bitset::Action;
use crate::base::cpu::simd_level;
use crate::base::rng::Rng;
use arrayvec::ArrayVec;
use fearless_simd::{dispatch, i16x32, prelude::*};
use std::sync::Arc;

/// A win now. A later one is worth one less for each move before it.
pub(crate) const MATE: i16 = 30_000;
/// Values beyond this, either way, are proven.
pub(crate) const PROVEN: i16 = MATE - 1000;
/// The value of a move that is not to be searched, or has been.
pub(crate) const SKIP: i16 = -32_000;
/// Work is counted in looks for a win at once. Expanding a position takes as long as this many.
pub(crate) const EXPANSION: u64 = 6;
/// While its best move stands refuted, a search may go on to this many times its budget.
const OVERTIME: u64 = 4;
/// The deepest search.
const MAX_DEPTH: u8 = 40;

/// The most moves that a position can have.
const SLOTS: usize = 96;

/// A position's moves with their static values, for the side that is to move.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Moves {
    /// [`MATE`] or its negative for a move that ends the game so, and [`SKIP`] in unused slots.
    pub(crate) values: [i16; SLOTS],
    pub(crate) actions: [u8; SLOTS],
}

impl Moves {
    /// The first `count` of these actions, with their values.
    #[inline(always)]
    pub(crate) fn new(actions: [u8; SLOTS], count: usize, mut values: [i16; SLOTS]) -> Self {
        values[count..].fill(SKIP);
        Self { values, actions }
    }

    /// The first slot with the highest value, and that value.
    #[inline]
    fn best(&self) -> (usize, i16) {
        dispatch!(simd_level(), simd => {
            let (parts, mut best) = (self.values.as_chunks().0, i16x32::splat(simd, SKIP));
            for &part in parts {
                best = best.max(i16x32::load_array(simd, part));
            }
            let (best, mut slots) = (best.reduce_max(), 0);
            for &part in parts.iter().rev() {
                let equal = i16x32::load_array(simd, part).simd_eq(best).to_bitmask();
                slots = (slots << 32) | u128::from(equal);
            }
            (slots.trailing_zeros() as usize, best)
        })
    }
}

/// A game without chance or secrets, with its evaluation.
pub(crate) trait Tree {
    type Position: Copy;

    /// Makes and evaluates all the children of a position that is not over.
    fn expand(&self, position: &Self::Position) -> Moves;

    /// Whether the mover can win at once, which costs less to find than `expand`.
    fn mover_wins(&self, position: &Self::Position) -> bool;

    /// The position after a move, or `None` if that ends the game.
    fn child(&self, position: &Self::Position, action: Action) -> Option<Self::Position>;

    fn key(&self, position: &Self::Position) -> u64;
}

/// The best of `moves`, none of which is searched further, except that one which lets the next seat
/// win at once is passed over. It gives up once no move can beat `alpha`.
pub(crate) fn best_safe_move<T: Tree>(
    tree: &T,
    position: &T::Position,
    moves: &mut Moves,
    alpha: i16,
) -> (usize, i16) {
    loop {
        let (slot, value) = moves.best();
        if value <= alpha || value.abs() >= PROVEN {
            return (slot, value);
        }
        match tree.child(position, moves.actions[slot].into()) {
            Some(child) if tree.mover_wins(&child) => moves.values[slot] = later(-MATE),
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
    /// How many moves that do not lose have been searched.
    tried: u8,
}

/// One of the root's moves.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) action: Action,
    /// From the deepest search of it. Unless it `is_exact`, it only shows that another is better.
    pub(crate) value: i16,
    is_exact: bool,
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
    /// Below the root, only this many moves that do not lose are searched, the most promising first.
    /// Lines in which few moves are safe are then followed much further, and a proof is still sound.
    pub(crate) width: u8,
    /// A move after the first such is passed over if its static value is too low to matter, even with
    /// this much more for each further move that would be searched.
    pub(crate) drift: i16,
    /// Root moves whose values are this close count as equal.
    pub(crate) margin: i16,
    /// In looks for a win at once; see [`EXPANSION`].
    pub(crate) nodes: u64,
    /// The bound on each root move's random bonus.
    pub(crate) noise: i16,
    /// Whether every root move is searched as fully as the best, which costs several times as much.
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
    /// Whether it did so well in a shorter search that it is now getting the full one.
    is_retrying: bool,
    stack: Vec<Frame<P>>,
    pub(crate) nodes: u64,
}

impl<P: Copy> AlphaBeta<P> {
    /// A search of the root, whose children are `moves`.
    pub(crate) fn new(root: P, moves: &Moves, limits: Limits, rng: &mut Rng) -> Self {
        // Each key holds a move's rank, its slot and its noise. Plain numbers sort quickly.
        let mut keys = ArrayVec::<i64, SLOTS>::new();
        let candidate = |slot: usize, noise| Candidate {
            action: moves.actions[slot].into(),
            value: moves.values[slot],
            is_exact: false,
            noise,
        };
        for slot in (0..SLOTS).take_while(|&slot| moves.values[slot] != SKIP) {
            let noise = rng.below(limits.noise as u64) as i16;
            let rank = candidate(slot, noise).rank();
            keys.push((-i64::from(rank) << 24) | (slot as i64) << 16 | i64::from(noise));
        }
        keys.sort_unstable();
        let candidates =
            keys.iter().map(|&key| candidate(usize::from((key >> 16) as u8), key as i16)).collect();
        let table = Arc::new(Table::new(limits.nodes / 32));
        Self {
            root,
            limits,
            table,
            candidates,
            depth: 1,
            next: 0,
            is_retrying: false,
            stack: Vec::new(),
            nodes: 0,
        }
    }

    /// A search for another thread. It shares the table, and takes the moves in another order.
    pub(crate) fn helper(&self, mut rng: Rng) -> Self {
        let mut candidates = self.candidates.clone();
        candidates.iter_mut().for_each(|candidate| candidate.noise = rng.below(200) as i16);
        Self {
            table: self.table.clone(),
            candidates,
            next: 0,
            is_retrying: false,
            stack: Vec::new(),
            ..*self
        }
    }

    /// The best actions so far, within the margin of the first. If the best has just been refuted,
    /// one not yet searched as deep is better.
    pub(crate) fn best(&self) -> impl Iterator<Item = Action> {
        let not_lost = self.candidates.iter().find(|candidate| candidate.value >= -PROVEN);
        let best = not_lost.unwrap_or(&self.candidates[0]);
        let is_equal = move |other: &&Candidate| {
            best.value.abs() <= PROVEN
                && other.is_exact
                && other.action != best.action
                && other.rank() > best.rank() - self.limits.margin
        };
        [best]
            .into_iter()
            .chain(self.candidates.iter().filter(is_equal))
            .map(|candidate| candidate.action)
    }

    /// Does about this much more work. True once the search is over.
    pub(crate) fn run(&mut self, tree: &impl Tree<Position = P>, nodes: u64) -> bool {
        let pause = self.nodes + nodes;
        while self.nodes < pause {
            if self.is_over() {
                return true;
            }
            // The move to try next: its position, its action and static value, and its window.
            let (position, action, value, depth, alpha, beta) = match self.stack.last_mut() {
                None => {
                    let Candidate { action, value, .. } = self.candidates[self.next];
                    if value.abs() > PROVEN {
                        self.settle(value);
                        continue;
                    }
                    let depth = self.depth - self.reduction();
                    (self.root, action, value, depth, self.root_alpha(), -SKIP)
                }
                Some(frame) => {
                    let (slot, value) = frame.moves.best();
                    let alpha = frame.alpha.max(frame.best);
                    let hope = value.saturating_add(self.limits.drift * i16::from(frame.depth - 1));
                    let is_futile = frame.tried > 0 && hope < alpha && alpha.abs() < PROVEN;
                    if value == SKIP
                        || frame.best >= frame.beta
                        || frame.tried == self.limits.width
                        || is_futile
                    {
                        self.leave();
                        continue;
                    }
                    (frame.moves.values[slot], frame.action) = (SKIP, frame.moves.actions[slot]);
                    (frame.position, frame.action.into(), value, frame.depth, alpha, frame.beta)
                }
            };
            let value = match tree.child(&position, action) {
                None => Some(value),
                Some(_) if depth == 1 && value <= alpha => Some(value),
                Some(child) if depth == 1 => {
                    self.nodes += 1;
                    Some(if tree.mover_wins(&child) { later(-MATE) } else { value })
                }
                Some(child) => self
                    .enter(tree, child, depth - 1, -sooner(beta), -sooner(alpha))
                    .map(|value| later(-value)),
            };
            value.into_iter().for_each(|value| self.record(value));
        }
        self.is_over()
    }

    /// How much less deep the root's next move is searched: the later it comes, the less.
    fn reduction(&self) -> u8 {
        let is_full = self.limits.exact || self.is_retrying;
        if is_full { 0 } else { ((self.next + 1).ilog2() as u8 / 2).min(self.depth - 1) }
    }

    /// The value that the root's next move must beat to matter.
    fn root_alpha(&self) -> i16 {
        match self.candidates[0].rank() {
            _ if self.next == 0 || self.limits.exact => SKIP,
            best if best.abs() > PROVEN => best,
            best => best - self.candidates[self.next].noise - self.limits.margin,
        }
    }

    fn is_over(&self) -> bool {
        // Depths go up one at a time, so the first win to be proven is the shortest.
        let open = |candidate: &Candidate| candidate.value.abs() <= PROVEN;
        let decided = || match &self.candidates[..] {
            all if self.limits.exact => !all.iter().any(open),
            [best, rest @ ..] => !open(best) || !rest.iter().any(open),
            [] => true,
        };
        let is_refuted = self.candidates[0].value < -PROVEN;
        self.depth > MAX_DEPTH
            || self.nodes >= self.limits.nodes.saturating_mul(if is_refuted { OVERTIME } else { 1 })
            || (self.next == 0 && self.stack.is_empty() && decided())
    }

    /// Gives a position's value if that needs no deeper search, and otherwise pushes its frame.
    fn enter(
        &mut self,
        tree: &impl Tree<Position = P>,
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
        let mut moves = tree.expand(&position);
        self.nodes += EXPANSION;
        if depth == 1 {
            return Some(best_safe_move(tree, &position, &mut moves, alpha).1);
        } else if moves.best().1 == MATE {
            return Some(MATE);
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
            tried: 0,
        });
        None
    }

    /// Pops the top frame, whose moves are done with, and passes its value down.
    fn leave(&mut self) {
        let Some(&Frame { key, depth, alpha, beta, best: value, best_action, .. }) =
            self.stack.last()
        else {
            return;
        };
        self.stack.truncate(self.stack.len() - 1);
        let bound = if value <= alpha {
            Bound::Upper
        } else if value >= beta {
            Bound::Lower
        } else {
            Bound::Exact
        };
        self.table.put(key, Entry { value, depth, bound, action: best_action });
        self.record(later(-value));
    }

    /// Takes the value of the move that was being searched.
    #[inline(always)]
    fn record(&mut self, value: i16) {
        if let Some(frame) = self.stack.last_mut() {
            frame.tried += u8::from(value >= -PROVEN);
            if value > frame.best {
                (frame.best, frame.best_action) = (value, frame.action);
            }
            return;
        }
        self.is_retrying =
            self.reduction() > 0 && value > self.root_alpha() && value.abs() <= PROVEN;
        if !self.is_retrying {
            self.settle(value);
        }
    }

    /// Gives the root's next move its value at this depth.
    fn settle(&mut self, value: i16) {
        self.candidates[self.next].is_exact = value > self.root_alpha();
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
