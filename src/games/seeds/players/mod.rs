//! The players of Seeds.

pub(super) mod expert;
pub(super) mod greedy;
mod matrix;
pub(super) mod solver;
