//! The sky, its moves and its effects, for user interfaces.

use crate::base::bitset::Action;
use crate::game::rules::Turn;
use crate::games::seeds::Seeds;
use crate::games::seeds::rules::{LOST, NONE, ORIENTATIONS, Position, Seed, orientation, wind};
use serde_json::{Value, json};

/// A seed's square, unless it is lost.
fn square(seed: Seed) -> Option<Value> {
    (seed.column != LOST).then(|| json!({ "row": seed.row, "column": seed.column }))
}

pub(super) fn components(game: &Seeds) -> Value {
    let ground =
        game.options.ground.chars().zip(game.ranks).enumerate().map(|(column, (letter, score))| {
            let soil = match letter {
                'g' => "good",
                'd' => "dry",
                'r' => "gravel",
                _ => "asphalt",
            };
            json!({ "column": column, "soil": soil, "score": score })
        });
    json!({
        "width": game.options.ground.len(),
        "height": game.options.height,
        "ground": ground.collect::<Value>(),
        "orientations": ORIENTATIONS,
    })
}

pub(super) fn parts(game: &Seeds, position: &Position, action: Action) -> Value {
    let Turn::Seat(seat) = position.turn() else {
        return json!({ "kind": "roll", "die": game.die.faces[action] });
    };
    let seed = Seed { pick: action as u8, ..position.seeds[seat] };
    let reach = game.die.outcomes().map(|(outcome, _)| {
        square(game.blow(seed, outcome, game.shadowed(position, outcome).contains(seat)).0)
    });
    json!({ "kind": "pick", "orientation": ORIENTATIONS[action], "dice": game.die.faces, "reach": reach.collect::<Value>() })
}

pub(super) fn effects(
    game: &Seeds,
    before: &Position,
    action: Action,
    after: &Position,
    viewer: Option<usize>,
) -> Vec<Value> {
    let seats = 0..game.options.players;
    if before.turn() != Turn::Chance {
        let picked =
            seats.filter(|&seat| before.seeds[seat].pick == NONE && after.seeds[seat].pick != NONE);
        let effect = |seat| {
            let shown =
                if game.is_sealed(after, seat, viewer) { "?" } else { ORIENTATIONS[action] };
            json!({ "type": "pick", "seat": seat, "orientation": shown })
        };
        return picked.map(effect).collect();
    }
    let (die, shadowed) = (game.die.faces[action], game.shadowed(before, action));
    let flights = before.air.iter().map(|seat| {
        json!({
            "type": "fly",
            "seat": seat,
            "orientation": orientation(before.seeds[seat].pick),
            "wind": wind(die, shadowed.contains(seat)),
            "from": square(before.seeds[seat]),
            "to": square(after.seeds[seat]),
        })
    });
    let settled = seats.filter(|&seat| game.status(before, seat) != game.status(after, seat));
    let fates = settled
        .map(|seat| json!({ "type": "settle", "seat": seat, "status": game.status(after, seat) }));
    [json!({ "type": "roll", "die": die })].into_iter().chain(flights).chain(fates).collect()
}
