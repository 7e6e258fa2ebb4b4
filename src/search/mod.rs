//! Searches over any game. They name none.

pub(crate) mod mcts;
