//! Views and observations. Only other seats' sealed picks are secret.

use super::notation::orientation;
use super::rules::{LOST, Position, Seed};
use super::{Seeds, SeedsOptions};
use crate::game::observation::{Layout, observe_seats};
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

pub(super) fn layout(options: &SeedsOptions) -> Layout {
    let players = options.players;
    Layout { sparse: true, ..Layout::for_seats(players) }
        .flags("row", &[players, options.height])
        .flags("column", &[players, options.ground.len()])
        .flags("orientation", &[players, 3])
        .flags("pick", &[players, 4])
}

#[inline(always)]
pub(super) fn observe(
    game: &Seeds,
    players: usize,
    position: &Position,
    viewer: usize,
    privileged: bool,
    out: &mut [u8],
) {
    let (height, width) = (game.options.height, game.options.ground.len());
    let mut fields = observe_seats(out, players, viewer, position.turn());
    let (rows, columns) = (fields.next(players * height), fields.next(players * width));
    let (lasts, picks) = (fields.next(players * 3), fields.next(players * 4));
    for offset in 0..players {
        let seat = fields.seat_at(offset);
        let seed = position.seeds[seat];
        // Each write lands inside its field, and is a 0 where there is nothing to show.
        let on_board = u8::from(seed.column != LOST);
        rows[offset * height + usize::from(seed.row)] = on_board;
        columns[offset * width + usize::from(seed.column * on_board)] = on_board;
        lasts[offset * 3 + usize::from(seed.last.min(2))] = u8::from(seed.last < 3);
        let sealed = !privileged & game.is_sealed(position, seat, Some(viewer));
        picks[offset * 4 + usize::from(seed.pick | (3 * u8::from(sealed)))] =
            u8::from(seed.pick < 3);
    }
}
