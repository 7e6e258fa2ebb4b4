//! Views. Only the cards that were dealt to other seats' hands are secret.

use crate::games::flockers::rules::table::{numbers, table};
use crate::games::flockers::{Flockers, Position};
use serde_json::{Value, json};

pub(crate) fn view(game: &Flockers, position: &Position, viewer: Option<usize>) -> Value {
    let mut view = json!(table(game, position));
    for seat in 0..game.options.players {
        let flock = &mut view["flocks"][seat];
        flock["hand"] = numbers(position.known_hand(seat, viewer).iter()).into();
        flock["hand_size"] = position.hands[seat].len().into();
    }
    view["terrain_deck"] = position.terrain_deck.count_ones().into();
    view["deck"] = position.deck.len().into();
    view
}
