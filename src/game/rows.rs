//! The rows of a batch that take a step together.

use crate::base::bitset::ActionSet;
use crate::base::rng::Rng;

/// Up to 64 rows that are to take a step together. None of them is at a chance step.
pub(crate) struct Moves<'a, P> {
    pub(crate) positions: &'a mut [P],
    pub(crate) dice: &'a mut [Rng],
    /// Each row's legal actions, which the step keeps up to date.
    pub(crate) legal: &'a mut [ActionSet],
    pub(crate) actions: &'a [u8],
    /// The rows that take part, as bits.
    pub(crate) chosen: u64,
}

/// The chosen rows whose games are over, as bits: those that a step ended, and those it found so.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Finished {
    pub(crate) now: u64,
    pub(crate) before: u64,
}
