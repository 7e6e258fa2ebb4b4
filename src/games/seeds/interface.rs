//! The sky, its moves and its effects, for user interfaces.

use super::Seeds;
use super::notation::orientation;
use super::rules::{DIE, LOST, NONE, ORIENTATIONS, Position, Seed};
use crate::base::bitset::Action;
use crate::game::interface::Interface;
use crate::game::rules::Turn;
use serde_json::{Value, json};

/// A seed's square, unless it is lost.
fn square(seed: Seed) -> Option<Value> {
    (seed.column != LOST).then(|| json!({ "row": seed.row, "column": seed.column }))
}

impl Interface for Seeds {
    const PIECES: &[&str] = &["seeds"];

    fn components(&self) -> Value {
        let ground = self.options.ground.chars().zip(self.ranks).enumerate().map(
            |(column, (letter, score))| {
                let soil = match letter {
                    'g' => "good",
                    'd' => "dry",
                    'r' => "gravel",
                    _ => "asphalt",
                };
                json!({ "column": column, "soil": soil, "score": score })
            },
        );
        json!({
            "width": self.options.ground.len(),
            "height": self.options.height,
            "ground": ground.collect::<Value>(),
            "orientations": ORIENTATIONS,
        })
    }

    fn parts(&self, position: &Position, action: Action) -> Value {
        let Turn::Seat(seat) = position.turn() else {
            return json!({ "kind": "roll", "die": action + 1 });
        };
        let seed = Seed { pick: action as u8, ..position.seeds[seat] };
        let reach =
            (1..=DIE as u8).map(|die| square(self.blow(seed, self.winds(position, die)(seat)).0));
        json!({ "kind": "pick", "orientation": ORIENTATIONS[action], "reach": reach.collect::<Value>() })
    }

    fn effects(
        &self,
        before: &Position,
        action: Action,
        after: &Position,
        viewer: Option<usize>,
    ) -> Vec<Value> {
        let seats = 0..self.options.players;
        if before.turn() != Turn::Chance {
            let picked = seats
                .filter(|&seat| before.seeds[seat].pick == NONE && after.seeds[seat].pick != NONE);
            let effect = |seat| {
                let shown =
                    if self.is_sealed(after, seat, viewer) { "?" } else { ORIENTATIONS[action] };
                json!({ "type": "pick", "seat": seat, "orientation": shown })
            };
            return picked.map(effect).collect();
        }
        let die = action as u8 + 1;
        let flights = before.air.iter().map(|seat| {
            json!({
                "type": "fly",
                "seat": seat,
                "orientation": orientation(before.seeds[seat].pick),
                "wind": self.winds(before, die)(seat),
                "from": square(before.seeds[seat]),
                "to": square(after.seeds[seat]),
            })
        });
        let settled = seats.filter(|&seat| self.status(before, seat) != self.status(after, seat));
        let fates = settled.map(
            |seat| json!({ "type": "settle", "seat": seat, "status": self.status(after, seat) }),
        );
        [json!({ "type": "roll", "die": die })].into_iter().chain(flights).chain(fates).collect()
    }
}
