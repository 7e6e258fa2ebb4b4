//! The three traits: what a game is, how it is shown, and how it is played well.

pub(crate) mod analysis;
#[cfg(test)]
pub(crate) mod checks;
pub(crate) mod engine;
pub(crate) mod inputs;
pub(crate) mod interface;
pub(crate) mod observation;
pub(crate) mod playout;
pub(crate) mod rows;
pub(crate) mod rules;
pub(crate) mod series;
pub(crate) mod show;
pub(crate) mod study;
pub(crate) mod thinker;
