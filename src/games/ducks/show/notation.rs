//! Action texts, and the reasons for refusing one.

use crate::base::bitset::Action;
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::bitboard::{self, CELLS, EDGE, RING};
use crate::games::ducks::rules::{COLOURS, Phase, Position, WINNER};

fn placement(colour: usize, ring_index: usize) -> String {
    format!("{} {}", COLOURS[colour], bitboard::cell_name(RING[ring_index].into()))
}

pub(crate) fn text(game: &Ducks, position: &Position, action: Action) -> Option<String> {
    let players = game.options.players;
    if position.phase == Phase::Deal {
        let next = position.occupied().count_ones() as usize;
        (action < players).then(|| placement(action, next))
    } else if action < CELLS {
        Some(bitboard::cell_name(action))
    } else if let Some(index) = action.checked_sub(WINNER + players) {
        let colour = index / RING.len();
        (colour < players).then(|| placement(colour, index % RING.len()))
    } else {
        Some(format!("winner {}", COLOURS[action - WINNER]))
    }
}

pub(crate) fn is_readable(text: &str) -> bool {
    match text.split_once(' ') {
        Some(("winner", colour)) => COLOURS.contains(&colour),
        Some((colour, cell)) => COLOURS.contains(&colour) && bitboard::parse_cell(cell).is_some(),
        None => bitboard::parse_cell(text).is_some(),
    }
}

pub(crate) fn refusal(game: &Ducks, position: &Position, text: &str) -> String {
    let colours = &COLOURS[..game.options.players];
    let has_duck = |cell: usize| (position.occupied() >> cell) & 1 != 0;
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    match position.phase {
        Phase::Breadcrumb | Phase::Over => match bitboard::parse_cell(text) {
            None => "a breadcrumb is due, on a cell of the pond from a1 to i5".into(),
            Some(cell) if has_duck(cell) => format!("{text} holds a duck"),
            Some(cell) if cell == usize::from(position.crumb) => {
                format!("{text} is where the last breadcrumb fell")
            }
            Some(_) => {
                let last = bitboard::cell_name(position.crumb.into());
                format!("{text} is on a line from the last breadcrumb at {last}")
            }
        },
        Phase::Winner if first == "winner" && colours.contains(&rest) => {
            format!("{rest} has not finished")
        }
        Phase::Winner => "several colours have finished, and the mover must pick the winner".into(),
        Phase::Place | Phase::Deal => {
            let colour = colours.iter().position(|&colour| colour == first);
            let (Some(colour), Some(cell)) = (colour, bitboard::parse_cell(rest)) else {
                return format!(
                    "the ring is being filled: give a colour ({}) and a ring cell",
                    colours.join(", ")
                );
            };
            let next = usize::from(RING[position.occupied().count_ones() as usize]);
            if (EDGE >> cell) & 1 == 0 {
                format!("{rest} is not on the ring")
            } else if has_duck(cell) {
                format!("{rest} holds a duck")
            } else if position.ducks[colour].count_ones() as usize == RING.len() / colours.len() {
                format!("{first} has no ducks left")
            } else if cell != next {
                format!("the ring fills in order, and {} is next", bitboard::cell_name(next))
            } else {
                format!("with {first} there, three neighbours would have to share a colour")
            }
        }
    }
}
