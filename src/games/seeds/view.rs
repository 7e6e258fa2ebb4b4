//! Views and observations. Only other seats' sealed picks are secret.

use super::notation::orientation;
use super::rules::{LOST, NONE, Position, Seed};
use super::{Seeds, SeedsOptions};
use crate::game::observation::{Layout, observe_seats, one_hot};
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
    Layout::for_seats(players)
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
    let (seats, rest) = out.split_at_mut(2 * players);
    let (rest, small) = rest.split_at_mut(rest.len() - 7 * players);
    let (rows, columns) = rest.split_at_mut(players * height);
    let (lasts, picks) = small.split_at_mut(3 * players);
    let fields = observe_seats(seats, players, viewer, position.turn());
    for offset in 0..players {
        let seat = fields.seat_at(offset) % 4;
        let seed = position.seeds[seat];
        one_hot(
            if seed.column == LOST { LOST } else { seed.row },
            &mut rows[offset * height..][..height],
        );
        one_hot(seed.column, &mut columns[offset * width..][..width]);
        let last = 1_u32 << (8 * (seed.last % 4));
        lasts[3 * offset..][..3].copy_from_slice(&last.to_le_bytes()[..3]);
        let shown = if !privileged & (offset > 0) & game.is_sealed(position, seat, None) {
            3
        } else {
            seed.pick % 4
        };
        let pick = u32::from(seed.pick != NONE) << (8 * shown);
        picks[4 * offset..][..4].copy_from_slice(&pick.to_le_bytes());
    }
}
