//! Views. Only other seats' sealed picks are secret.

use super::Seeds;
use super::notation::orientation;
use super::rules::{LOST, Position, Seed};
use crate::game::rules::Turn;
use serde_json::{Value, json};

/// A seed's place, last orientation and pick, as views and saves both give them.
pub(super) fn seed_json(seed: Seed) -> Value {
    let on_board = seed.column != LOST;
    json!({
        "row": on_board.then_some(seed.row),
        "column": on_board.then_some(seed.column),
        "orientation": orientation(seed.last),
        "pick": orientation(seed.pick),
    })
}

pub(super) fn view(game: &Seeds, position: &Position, viewer: Option<usize>) -> Value {
    let seeds = (0..game.options.players).map(|seat| {
        let mut seed = seed_json(position.seeds[seat]);
        seed["status"] = json!(game.status(position, seat));
        if game.is_sealed(position, seat, viewer) {
            seed["pick"] = "?".into();
        }
        seed
    });
    let phase = match position.turn() {
        Turn::Seat(_) => "pick",
        Turn::Chance => "roll",
        Turn::Over => "over",
    };
    json!({ "phase": phase, "seeds": seeds.collect::<Value>() })
}
