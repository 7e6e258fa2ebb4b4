//! The traits: what a game is, and what people, players and tuned loops ask of one.

pub(crate) mod analysis;
pub(crate) mod describe;
pub(crate) mod engine;
pub(crate) mod inputs;
pub(crate) mod interface;
pub(crate) mod observation;
pub(crate) mod playout;
pub(crate) mod rules;
pub(crate) mod study;
pub(crate) mod thinker;
pub(crate) mod tuned;
