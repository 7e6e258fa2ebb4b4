//! Views. Only other seats' sealed picks are secret.

use crate::game::rules::Turn;
use crate::games::seeds::Seeds;
use crate::games::seeds::rules::Position;
use crate::games::seeds::rules::save::seed_json;
use serde_json::{Value, json};

pub(crate) fn view(game: &Seeds, position: &Position, viewer: Option<usize>) -> Value {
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
