//! What a user interface asks of a game, so that it needs no rule of its own.

use crate::base::bitset::Action;
use crate::game::describe::{self, Describe};
use serde_json::{Map, Value, json};

/// Moves, components and effects as JSON. `docs/interface.md` has the shapes, which never change.
pub(crate) trait Interface: Describe {
    /// The keys of a view whose changes [`effects`](Self::effects) describes.
    const PIECES: &[&str];

    fn components(&self) -> Value;

    /// A legal step's `kind` and its parts.
    fn parts(&self, position: &Self::Position, action: Action) -> Value;

    /// What the step moved, as far as a seat may know it, or a spectator for `None`.
    fn effects(
        &self,
        before: &Self::Position,
        action: Action,
        after: &Self::Position,
        seat: Option<usize>,
    ) -> Vec<Value>;
}

/// The legal steps, each with its id, its text and its parts.
pub(crate) fn moves<G: Interface>(game: &G, position: &G::Position) -> Vec<Value> {
    let each = game.legal(position).iter().map(|id| {
        let mut entry = json!({ "id": id, "text": game.text(position, id) });
        if let (Value::Object(entry), Value::Object(parts)) = (&mut entry, game.parts(position, id))
        {
            entry.extend(parts);
        }
        entry
    });
    each.collect()
}

/// A step's effects, and then a `status` with whatever else it changed in the seat's view.
pub(crate) fn effects<G: Interface>(
    game: &G,
    before: &G::Position,
    action: Action,
    after: &G::Position,
    seat: Option<usize>,
) -> Vec<Value> {
    let mut effects = game.effects(before, action, after, seat);
    let [old, new] = [before, after].map(|position| describe::status(game, position, seat));
    let mut status = Map::from_iter([("type".into(), "status".into())]);
    status.extend(
        new.into_iter().filter(|(key, value)| old[key] != *value && !G::PIECES.contains(&&**key)),
    );
    effects.extend((status.len() > 1).then(|| status.into()));
    effects
}
