//! Views and observations. Nothing on the pond is secret.

use super::Ducks;
use super::bitboard::{self, CELLS, NO_CELL};
use super::rules::{Phase, Position};
use crate::base::cpu::Kernel;
use crate::game::observation::{Layout, observe_seats, saturate, spread};
use serde_json::{Value, json};

pub(super) fn breadcrumb(position: &Position) -> Option<String> {
    (position.crumb != NO_CELL).then(|| bitboard::cell_name(position.crumb.into()))
}

pub(super) fn view(game: &Ducks, position: &Position) -> Value {
    let ducks = &position.ducks[..game.options.players];
    json!({
        "phase": match position.phase {
            Phase::Place | Phase::Deal => "setup",
            Phase::Breadcrumb => "breadcrumb",
            Phase::Winner => "winner",
            Phase::Over => "over",
        },
        "turns": position.turns,
        "ducks": ducks.iter().map(|&cells| bitboard::cell_names(cells)).collect::<Value>(),
        "breadcrumb": breadcrumb(position),
        "barred": bitboard::cell_names(position.barred()),
        "finishers": game.finishers(position).iter().collect::<Value>(),
    })
}

pub(super) fn layout(players: usize, max_turns: u32) -> Layout {
    Layout::for_seats(players)
        .flags("ducks", &[players, CELLS])
        .flags("breadcrumb", &[CELLS])
        .flags("barred", &[CELLS])
        .flags("phase", &[3])
        .flags("finishers", &[players])
        .counts("turns_left", &[1], max_turns as usize)
}

/// By breadcrumb: the fields `breadcrumb` and `barred`.
static CRUMB_FIELDS: [[u8; 128]; 64] = {
    let (mut table, mut index) = ([[0; _]; _], 0);
    while index < CELLS * CELLS {
        let (crumb, cell) = (index / CELLS, index % CELLS);
        table[crumb][crumb] = 1;
        table[crumb][CELLS + cell] = (bitboard::star(crumb).barred >> cell) as u8 & 1;
        index += 1;
    }
    table
};

#[inline(always)]
pub(super) fn observe(
    game: &Ducks,
    kernel: impl Kernel,
    players: usize,
    position: &Position,
    seat: usize,
    out: &mut [u8],
) {
    // With a constant number of players, this is the only check of the length.
    let out = &mut out[..(3 + CELLS) * players + 2 * CELLS + 4];
    let mut fields = observe_seats(out, players, seat, position.turn());
    for offset in 0..players {
        spread::<CELLS>(kernel, position.ducks[fields.seat_at(offset) % 4], fields.large(CELLS));
    }
    fields
        .large(2 * CELLS)
        .copy_from_slice(&CRUMB_FIELDS[usize::from(position.crumb % 64)][..2 * CELLS]);
    let phases = match position.phase {
        Phase::Place | Phase::Deal => 1,
        Phase::Breadcrumb => 2,
        Phase::Winner => 4,
        Phase::Over => 0,
    };
    spread::<3>(kernel, phases, fields.next(3));
    fields.seats(position.finishers);
    fields.next(1)[0] = saturate(game.options.max_turns - position.turns);
}
