//! What a search or a solver says about a position.

use crate::base::bitset::Action;

/// What a search or a solver makes of a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// Each seat's expected return.
    pub values: Vec<f64>,
    /// The mover's legal actions, ascending; none if no seat is to move.
    pub actions: Vec<ActionAnalysis>,
}

/// One action in an [`Analysis`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionAnalysis {
    /// Its id.
    pub action: Action,
    /// How often a solver plays it, or its share of a search's visits.
    pub probability: f64,
    /// The mover's expected return after it; `None` if a search never tried it.
    pub value: Option<f64>,
    /// How often a search tried it; 0 from a solver.
    pub visits: u64,
}
