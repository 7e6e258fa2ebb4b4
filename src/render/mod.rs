//! What the games' pictures are made of. Nothing here names a game.

#[cfg(feature = "python")]
pub(crate) mod parts;
pub(crate) mod sheet;
pub(crate) mod svg;

use serde_json::Value;

/// A game that can be drawn. It is given a view and no position, so it cannot show a secret.
pub(crate) trait Picture {
    /// One of this game's views as an SVG image. A `narrow` one is laid out for a phone.
    fn picture(&self, view: &Value, narrow: bool) -> svg::Svg;
}
