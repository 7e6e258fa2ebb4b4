//! Views and observations. Nothing on the pond is secret.

use crate::base::cpu::simd_level;
use crate::game::observation::{Layout, Viewer, observe_seats, saturate, with_players};
use crate::game::rules::Game;
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::bitboard::{self, CELLS};
use crate::games::ducks::rules::{Phase, Position};
use fearless_simd::{Simd, dispatch};
use serde_json::{Value, json};

pub(crate) fn view(game: &Ducks, position: &Position) -> Value {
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
        "breadcrumb": position.breadcrumb(),
        "barred": bitboard::cell_names(position.barred()),
        "finishers": game.finishers(position).iter().collect::<Value>(),
    })
}

pub(crate) fn layout(players: usize, max_turns: u32) -> Layout {
    Layout::for_seats(players)
        .flags("ducks", &[players, CELLS])
        .flags("breadcrumb", &[CELLS])
        .flags("barred", &[CELLS])
        .flags("phase", &[3])
        .flags("finishers", &[players])
        .counts("turns_left", &[1], max_turns as usize)
}

pub(crate) fn observe(game: &Ducks, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
    dispatch!(simd_level(), simd => with_players!(game, players => {
        // With a constant number of players, no field needs a check of the length.
        let size = (3 + CELLS) * players + 2 * CELLS + 4;
        for (position, out) in positions.iter().zip(out.chunks_exact_mut(size)) {
            observe_one(game, simd, players, position, viewer.seat(position.turn()), out);
        }
    }));
}

#[inline(always)]
fn observe_one(
    game: &Ducks,
    simd: impl Simd,
    players: usize,
    position: &Position,
    seat: usize,
    out: &mut [u8],
) {
    let mut fields = observe_seats(out, players, seat, position.turn());
    for offset in 0..players {
        fields.many_flags(simd, CELLS, position.ducks[fields.seat_at(offset) % 4]);
    }
    fields.many_flags(simd, CELLS, 1 << (position.crumb % 64));
    fields.many_flags(simd, CELLS, position.barred());
    let phases = match position.phase {
        Phase::Place | Phase::Deal => 1,
        Phase::Breadcrumb => 2,
        Phase::Winner => 4,
        Phase::Over => 0,
    };
    fields.flags(3, phases);
    fields.seats(position.finishers);
    fields.next(1)[0] = saturate(game.options.max_turns - position.turns);
}
