//! What everything rests on. Nothing here knows of games.

pub(crate) mod bitset;
pub(crate) mod cpu;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod json;
pub(crate) mod memory;
pub(crate) mod monitor;
pub(crate) mod options;
pub(crate) mod rng;
pub(crate) mod rng_lanes;
pub(crate) mod workers;
