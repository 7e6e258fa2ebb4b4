//! Moves and effects as JSON, so that a user interface needs no rule of its own.

use crate::base::bitset::Action;
use crate::game::show::{self, Show};
use serde_json::{Map, Value};

/// The legal steps, each with its id, its text and its parts.
pub(crate) fn moves<G: Show>(game: &G, position: &G::Position) -> Vec<Value> {
    let each = game.legal(position).iter().map(|id| {
        let mut entry = Map::with_capacity(7);
        entry.insert("id".into(), id.into());
        entry.insert("text".into(), game.text(position, id).into());
        if let Value::Object(parts) = game.parts(position, id) {
            entry.extend(parts);
        }
        entry.extend(game.warning(position, id).map(|words| ("warning".into(), words.into())));
        entry.into()
    });
    each.collect()
}

/// A step's effects, and then a `status` with whatever else it changed in the seat's view.
pub(crate) fn effects<G: Show>(
    game: &G,
    before: &G::Position,
    action: Action,
    after: &G::Position,
    seat: Option<usize>,
) -> Vec<Value> {
    let mut effects = game.effects(before, action, after, seat);
    let [old, new] = [before, after].map(|position| show::status(game, position, seat));
    let mut status = Map::from_iter([("type".into(), "status".into())]);
    status.extend(
        new.into_iter()
            .filter(|(key, value)| old[key] != *value && !game.pieces().contains(&&**key)),
    );
    effects.extend((status.len() > 1).then(|| status.into()));
    effects
}
