//! What a search offers to whoever spends its budget: work in slices, and the best move so far.

use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;

/// The next few actions of one seat, in order, so that a turn is planned only once.
///
/// They must be the seat's next decisions, and legal whatever chance brings in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Plan {
    /// A byte for each action, the first lowest.
    actions: u64,
    len: u8,
}

impl Plan {
    /// The plan that starts with `action` and goes on as this one. Only eight actions are kept.
    #[inline(always)]
    #[must_use]
    pub(crate) fn after(self, action: Action) -> Self {
        Self { actions: (self.actions << 8) | action as u64, len: (self.len + 1).min(8) }
    }

    #[inline(always)]
    pub(crate) fn first(self) -> Action {
        usize::from(self.actions as u8)
    }
}

impl From<Action> for Plan {
    #[inline(always)]
    fn from(action: Action) -> Self {
        Self::default().after(action)
    }
}

impl Iterator for Plan {
    type Item = Action;

    #[inline(always)]
    fn next(&mut self) -> Option<Action> {
        let first = self.first();
        *self = Self { actions: self.actions >> 8, len: self.len.checked_sub(1)? };
        Some(first)
    }
}

/// What an expert is asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// From 1 to 10, or `None` to go on improving until the caller stops.
    pub(crate) level: Option<u8>,
    /// Whether [`Thinker::analysis`] will be asked for, so that every action needs a value.
    pub(crate) analyze: bool,
    /// The decision's random word, as `expert_at_once` got it.
    pub(crate) word: u64,
}

/// One decision being thought about. It reads no clock, so its result depends only on how often
/// [`work`](Self::work) is called.
pub(crate) trait Thinker<G>: Send {
    /// Works for well under a millisecond. True once there is no more to do.
    fn work(&mut self, game: &G) -> Result<bool>;

    /// The best plan so far. It has a legal action even before any work.
    fn plan(&self, game: &G) -> Plan;

    /// The values so far, after some work.
    fn analysis(&self, game: &G) -> Result<Analysis>;

    /// The mover's expected return by the plan, which starts with this action. One that needed no
    /// thought may have none.
    fn value(&self, game: &G, first: Action) -> Option<f64> {
        self.analysis(game).ok()?.actions.iter().find(|own| own.action == first)?.value
    }

    /// A thinker for another thread, whose work adds to this one's through memory that they share.
    fn helper(&self, _rng: Rng) -> Option<Box<dyn Thinker<G>>> {
        None
    }
}
