//! The players of Flockers.

mod evaluate;
pub(super) mod expert;
pub(super) mod greedy;
mod rollout;
