//! What the games' pictures are made of. Nothing here names a game.

#[cfg(feature = "python")]
pub(crate) mod parts;
pub(crate) mod sheet;
pub(crate) mod svg;
