//! The pond, its moves and its effects, for user interfaces.

use crate::base::bitset::{Action, bits};
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::bitboard::{self, CELLS, NEAREST, RING, cell_name};
use crate::games::ducks::rules::{COLOURS, Phase, Position, WINNER};
use serde_json::{Value, json};

/// The ducks on one line out from a cell, the nearest first, each with its seat.
fn line(
    position: &Position,
    cell: usize,
    direction: usize,
) -> impl Iterator<Item = (usize, usize)> {
    let cells = NEAREST[cell][direction].windows(2).flat_map(|pair| bits(pair[0] ^ pair[1]));
    cells.filter_map(|cell| {
        Some((position.ducks.iter().position(|ducks| ducks >> cell & 1 != 0)?, cell))
    })
}

pub(super) fn components(game: &Ducks) -> Value {
    let cells = (0..CELLS).map(|cell| {
        let (x, y) = bitboard::coordinates(cell);
        json!({
            "name": cell_name(cell),
            "q": x - y,
            "r": y,
            "x": f64::from(x) - f64::from(y) / 2.0,
            "y": f64::from(y) * 0.75_f64.sqrt(),
            "ring": RING.iter().position(|&edge| usize::from(edge) == cell),
            "neighbours": bitboard::cell_names(bitboard::star(cell).neighbours),
        })
    });
    json!({
        "colours": COLOURS[..game.options.players],
        "goal": game.goal,
        "cells": cells.collect::<Value>(),
    })
}

pub(super) fn parts(game: &Ducks, position: &Position, action: Action) -> Value {
    let place = |seat, index: usize| json!({ "kind": "place", "seat": seat, "cell": cell_name(RING[index].into()) });
    match position.phase {
        Phase::Deal => place(action, position.occupied().count_ones() as usize),
        Phase::Place => {
            let (colour, cell) = game.placement(action);
            place(colour, cell)
        }
        Phase::Winner => json!({ "kind": "winner", "seat": action - WINNER }),
        _ => json!({ "kind": "breadcrumb", "cell": cell_name(action) }),
    }
}

pub(super) fn effects(
    game: &Ducks,
    before: &Position,
    action: Action,
    after: &Position,
    _: Option<usize>,
) -> Vec<Value> {
    let parts = parts(game, before, action);
    match before.phase {
        Phase::Breadcrumb => {
            // Ducks keep their order on a line, so the first before is the first after.
            let pairs =
                (0..6).flat_map(|way| line(before, action, way).zip(line(after, action, way)));
            let slides = pairs.filter(|(from, to)| from != to).map(|((seat, from), (_, to))| {
                json!({ "type": "slide", "seat": seat, "from": cell_name(from), "to": cell_name(to) })
            });
            [json!({ "type": "breadcrumb", "cell": parts["cell"] })]
                .into_iter()
                .chain(slides)
                .collect()
        }
        Phase::Winner => Vec::new(),
        _ => vec![json!({ "type": "place", "seat": parts["seat"], "cell": parts["cell"] })],
    }
}
