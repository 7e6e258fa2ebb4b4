//! The table in card numbers, as views and saves give it.

use super::Flockers;
use super::notation::number;
use super::piles::{Card, NONE, Vee};
use super::position::{Phase, Position};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Everything but the decks, which hold the cards that are nowhere else.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a position")]
pub(super) struct Table {
    pub(super) phase: Phase,
    pub(super) turns: u32,
    pub(super) active: Option<usize>,
    pub(super) triggered_by: Option<usize>,
    pub(super) flocks: Vec<Flock>,
    pub(super) path: Vec<usize>,
    pub(super) terrain_display: Vec<usize>,
    pub(super) display: Vec<usize>,
    pub(super) discard: Vec<usize>,
    pub(super) activations: Vec<Uses>,
    pub(super) shedding: bool,
    pub(super) unplaced: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a flock")]
pub(super) struct Flock {
    pub(super) token: usize,
    pub(super) bust: bool,
    pub(super) lead: Option<usize>,
    pub(super) left: Vec<Option<usize>>,
    pub(super) right: Vec<Option<usize>>,
    pub(super) hand: Vec<usize>,
    pub(super) public: Vec<usize>,
}

/// An activation, and which of its uses are left.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an activation")]
pub(super) struct Uses {
    pub(super) card: usize,
    pub(super) main: bool,
    pub(super) bonus: bool,
}

fn numbers(cards: impl Iterator<Item = Card>) -> Vec<usize> {
    cards.filter_map(number).collect()
}

fn flock(position: &Position, seat: usize) -> Flock {
    let vee = position.vees[seat];
    let unfilled = if seat == position.seat() { position.unfilled } else { 0 };
    let branch = |side| {
        let places = Vee::root(side)..Vee::root(side + 1);
        let places = places.filter(|&place| vee.get(place) != NONE || (unfilled >> place) & 1 != 0);
        places.map(|place| number(vee.get(place))).collect()
    };
    Flock {
        token: position.tokens[seat].into(),
        bust: position.bust.contains(seat),
        lead: number(vee.get(0)),
        left: branch(0),
        right: branch(1),
        hand: numbers(position.hands[seat].iter()),
        public: numbers(position.known_hand(seat, None).iter()),
    }
}

pub(super) fn table(game: &Flockers, position: &Position) -> Table {
    let uses = position.activations().iter().map(|activation| Uses {
        card: usize::from(activation.card) + 1,
        main: activation.unused[0] != 0,
        bonus: activation.unused[1] != 0,
    });
    Table {
        phase: position.phase,
        turns: position.turns,
        active: position.active(),
        triggered_by: position.triggered_by.map(usize::from),
        flocks: (0..game.options.players).map(|seat| flock(position, seat)).collect(),
        path: numbers(position.path().iter().copied()),
        terrain_display: numbers(position.terrain_display.iter()),
        display: numbers(position.display.iter()),
        discard: numbers(position.discard.iter()),
        activations: uses.collect(),
        shedding: position.shedding,
        unplaced: numbers(position.unplaced.iter()),
    }
}

pub(super) fn view(game: &Flockers, position: &Position, viewer: Option<usize>) -> Value {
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
