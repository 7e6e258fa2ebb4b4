//! Checked play: states, matches and their saves.

pub(crate) mod matches;
pub(crate) mod picture;
pub(crate) mod save;
pub(crate) mod state;
