//! The players of Feed the Ducks.

pub(super) mod expert;
pub(super) mod greedy;
