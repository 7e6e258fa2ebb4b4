//! Many games at once: simulations, tallies and batches.

pub(crate) mod batch;
pub(crate) mod counts;
pub(crate) mod results;
pub(crate) mod simulation;
pub(crate) mod tally;
