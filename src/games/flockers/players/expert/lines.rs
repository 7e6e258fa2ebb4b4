//! A beam search through the rest of a turn.

use super::evaluator::{Evaluator, Then};
use crate::base::bitset::{Action, ActionSet};
use crate::base::rng::Rng;
use crate::game::thinker::Plan;
use crate::games::flockers::players::greedy::distinct;
use crate::games::flockers::rules::moves;
use crate::games::flockers::rules::moves::Effect;
use crate::games::flockers::{Flockers, Phase, Position};
use arrayvec::ArrayVec;
use std::cmp::Reverse;

/// A way through a turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// Its first steps: those that mean the same whatever chance brings.
    steps: ArrayVec<u8, 8>,
    navigated: bool,
    /// Whether the V has been shuffled, and whether later steps have been left out.
    pub(super) shuffled: bool,
    cut: bool,
    /// Its value, and the part of that which is a preference.
    pub(super) value: i32,
    pub(super) bonus: i32,
    /// Breaks ties, which would otherwise go by the cards' numbers.
    pub(super) lot: u32,
}

impl Line {
    pub(super) fn plan(&self) -> Plan {
        self.steps.iter().rev().fold(Plan::default(), |plan, &step| plan.after(step.into()))
    }

    #[inline]
    pub(super) fn then(&self, position: &Position, action: Action) -> Self {
        let navigates = position.phase == Phase::Activate
            && action != moves::DONE
            && matches!(Effect::decode(action).1, Effect::Navigate { .. });
        let mut line = self.clone();
        // A second navigation chooses among cards of which one is yet to be turned up.
        line.cut =
            self.cut || self.shuffled || (self.navigated && navigates) || self.steps.is_full();
        line.navigated |= navigates;
        if !line.cut {
            line.steps.push(action as u8);
        }
        line
    }

    fn rank(&self) -> Reverse<(i32, u32)> {
        Reverse((self.value, self.lot))
    }
}

/// The most promising ways through a turn, a step deeper at a time.
pub(super) struct Beam {
    width: usize,
    /// The lines under way, where each has come to, and the steps to try there.
    open: Vec<(Line, Position, ActionSet)>,
    finished: Vec<Line>,
    lots: Rng,
    /// Whether it was given the lines that finish. It then looks for those that wait or, in the last
    /// round, for those that hope for a lucky shuffle.
    pub(super) has_finishes: bool,
}

impl Beam {
    /// The search of the lines that start with one of the actions in `first`.
    pub(super) fn new(position: &Position, first: ActionSet, width: usize, lots: Rng) -> Self {
        let open = vec![(Line::default(), *position, first)];
        Self { width, open, finished: Vec::with_capacity(8 * width), lots, has_finishes: false }
    }

    /// Takes a line that finishes, and has been valued elsewhere.
    pub(super) fn adopt(&mut self, finish: Line) {
        self.finished.push(finish);
        self.has_finishes = true;
    }

    /// Takes every line a step further, and keeps the best. True once all have ended.
    pub(super) fn deepen(&mut self, game: &Flockers, evaluator: &mut Evaluator) -> bool {
        let mut going = Vec::with_capacity(16 * self.open.len());
        for (parent, (line, position, actions)) in self.open.iter().enumerate() {
            let only_shuffles = self.has_finishes && position.triggered_by.is_some();
            for action in actions.iter() {
                let mut next = *position;
                let then = evaluator.advance(&mut next, action);
                let (value, lot) = (evaluator.outcome(&next, then), self.lots.word() as u32);
                match then {
                    Then::Decision => going.push((Reverse((value, lot)), parent, action)),
                    Then::End if only_shuffles => {}
                    _ => self.finished.push(Line {
                        value,
                        bonus: evaluator.bonus(&next),
                        lot,
                        ..line.then(position, action)
                    }),
                }
            }
        }
        // Lines of exactly equal value nearly always differ only in the order of their steps.
        going.sort_unstable();
        going.dedup_by_key(|(Reverse((value, _)), ..)| *value);
        let best = going.into_iter().take(self.width).map(|(_, parent, action)| {
            let (line, position, _) = &self.open[parent];
            let mut next = *position;
            evaluator.advance(&mut next, action);
            (line.then(position, action), next, distinct(game, &next))
        });
        self.open = best.collect();
        self.open.dedup_by(|line, other| line.1 == other.1);
        self.open.is_empty()
    }

    /// Up to `count` finished lines with different plans, best first.
    pub(super) fn best(&mut self, count: usize) -> Vec<Line> {
        if count == 1 {
            return self
                .finished
                .iter()
                .min_by_key(|line| line.rank())
                .cloned()
                .into_iter()
                .collect();
        }
        self.finished.sort_by_key(Line::rank);
        let mut best: Vec<Line> = Vec::with_capacity(count);
        for line in &self.finished {
            let is_new = |old: &Line| old.value != line.value && old.steps != line.steps;
            if best.len() < count && best.iter().all(is_new) {
                best.push(line.clone());
            }
        }
        best
    }
}
