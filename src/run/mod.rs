//! Many games at once: simulations, tallies, batches and training rows.

pub(crate) mod batch;
pub(crate) mod collect;
pub(crate) mod counts;
mod lockstep;
pub(crate) mod observed;
pub(crate) mod results;
pub(crate) mod simulation;
pub(crate) mod tally;
