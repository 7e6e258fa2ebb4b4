//! The table in card numbers, as views and saves give it.

use super::piles::{Card, NONE, Vee, number};
use super::position::{Phase, Position};
use crate::games::flockers::Flockers;
use serde::{Deserialize, Serialize};

/// Everything but the decks, which hold the cards that are nowhere else.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a position")]
pub(crate) struct Table {
    pub(crate) phase: Phase,
    pub(crate) turns: u32,
    pub(crate) active: Option<usize>,
    pub(crate) triggered_by: Option<usize>,
    pub(crate) flocks: Vec<Flock>,
    pub(crate) path: Vec<usize>,
    pub(crate) terrain_display: Vec<usize>,
    pub(crate) display: Vec<usize>,
    pub(crate) discard: Vec<usize>,
    pub(crate) activations: Vec<Uses>,
    pub(crate) shedding: bool,
    pub(crate) unplaced: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a flock")]
pub(crate) struct Flock {
    pub(crate) token: usize,
    pub(crate) bust: bool,
    pub(crate) lead: Option<usize>,
    pub(crate) left: Vec<Option<usize>>,
    pub(crate) right: Vec<Option<usize>>,
    pub(crate) hand: Vec<usize>,
    pub(crate) public: Vec<usize>,
}

/// An activation, and which of its uses are left.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an activation")]
pub(crate) struct Uses {
    pub(crate) card: usize,
    pub(crate) main: bool,
    pub(crate) bonus: bool,
}

pub(crate) fn numbers(cards: impl Iterator<Item = Card>) -> Vec<usize> {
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

pub(crate) fn table(game: &Flockers, position: &Position) -> Table {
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
