//! Searches over any game. They name none.

pub(crate) mod alpha_beta;
pub(crate) mod budget;
mod floats;
pub(crate) mod guided;
mod information;
pub(crate) mod mcts;
pub(crate) mod network;
mod table;
