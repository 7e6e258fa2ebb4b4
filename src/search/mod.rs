//! Searches over any game. They name none.

pub(crate) mod budget;
pub(crate) mod mcts;
