//! Action texts, and the reasons for refusing one.

use crate::base::bitset::Action;
use crate::game::rules::Turn;
use crate::games::seeds::Seeds;
use crate::games::seeds::rules::{ORIENTATIONS, Position};

pub(crate) fn text(game: &Seeds, position: &Position, action: Action) -> Option<String> {
    match position.turn() {
        Turn::Chance => game.die.faces.get(action).map(|face| format!("roll {face}")),
        _ => ORIENTATIONS.get(action).map(|&name| name.into()),
    }
}

pub(crate) fn is_readable(text: &str) -> bool {
    ORIENTATIONS.contains(&text)
        || text.strip_prefix("roll ").is_some_and(|die| die.parse::<i16>().is_ok())
}

pub(crate) fn refusal(position: &Position, text: &str) -> String {
    match position.turn() {
        Turn::Chance => "the die is due to be rolled".into(),
        _ if ORIENTATIONS.contains(&text) => {
            format!("the seed had {text} last round, and no_repeat is on")
        }
        _ => "an orientation is due".into(),
    }
}
