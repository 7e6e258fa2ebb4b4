//! Steps in SIMD lanes: many games' seeds moved at once, each game in an 8-bit lane.

use crate::base::bitset::{Seats, bits};
use crate::base::rng_lanes;
use crate::game::observation::with_players;
use crate::game::rows::{Finished, Moves};
use crate::game::rules::Game;
use crate::games::seeds::rules::die::Die;
use crate::games::seeds::rules::{self, LOST, NONE, Position, Seed};
use crate::games::seeds::{Seeds, SeedsOptions};
use fearless_simd::{Level, dispatch, prelude::*};

/// The games in a block, which is the most that one vector holds.
pub(crate) const LANES: usize = 64;

/// One seat's seed in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Flight<S: Simd> {
    pub(crate) row: S::u8s,
    pub(crate) column: S::u8s,
    pub(crate) last: S::u8s,
    pub(crate) pick: S::u8s,
    pub(crate) air: S::mask8s,
    pub(crate) rounds: S::u8s,
}

impl<S: Simd> Flight<S> {
    /// Reads each lane's seed as [`Seed::unpack`] does. It is in the air if it has a pick.
    #[inline(always)]
    fn load(simd: S, seeds: &[u32]) -> Self {
        let [a, b, c, d]: [S::u8s; 4] = std::array::from_fn(
            #[inline(always)]
            |part| {
                S::u32s::from_slice(simd, &seeds[part * S::u32s::LEN..][..S::u32s::LEN]).bitcast()
            },
        );
        let (low, high) = (a.deinterleave(b), c.deinterleave(d));
        let ((row, last), (column, pick)) =
            (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
        Self { row, column, last, pick, air: pick.simd_ne(NONE), rounds: S::u8s::splat(simd, 0) }
    }

    /// Writes each lane's seed as [`Seed::pack`] does.
    #[inline(always)]
    pub(crate) fn store(&self, seeds: &mut [u32]) {
        let (even, odd) = (self.row.interleave(self.last), self.column.interleave(self.pick));
        let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        let parts = seeds.chunks_exact_mut(S::u32s::LEN);
        for (part, bytes) in parts.zip([low.0, low.1, high.0, high.1]) {
            bytes.bitcast::<S::u32s>().store_slice(part);
        }
    }
}

/// The most faces that a die in lanes can have.
pub(crate) const MOST_FACES: usize = 16;
/// The bits of a packed move that say how far right it goes. The others say how far down.
const RIGHT_BITS: u32 = 5;

/// The rules' moves, packed: out of shadow and in it, by pick and by the die's ticket.
#[derive(Clone, Debug)]
pub(crate) struct Tables([[[u8; MOST_FACES]; 3]; 2]);

impl Tables {
    pub(crate) fn new(options: &SeedsOptions, die: &Die) -> Self {
        let packed = |shadowed: usize, pick: usize, ticket: usize| {
            let face = die.faces[die.outcome(ticket % die.tickets.len())];
            let (right, down) = rules::moves(options, face)[shadowed][pick];
            right as u8 | (down << RIGHT_BITS)
        };
        Self([0, 1].map(|shadowed| {
            [0, 1, 2].map(|pick| std::array::from_fn(|ticket| packed(shadowed, pick, ticket)))
        }))
    }

    /// Each lane's move. A seed that is down has no pick, and so makes none.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, shadowed: bool, picks: S::u8s, tickets: S::u8s) -> S::u8s {
        let mut step = S::u8s::splat(simd, 0);
        for (pick, by_ticket) in (0..).zip(&self.0[usize::from(shadowed)]) {
            let table = S::u8s::block_splat(fearless_simd::u8x16::load_array(simd, *by_ticket));
            step = picks.simd_eq(pick).select(table.swizzle_dyn_within_blocks(tickets), step);
        }
        step
    }
}

/// As [`Seeds::roll`]. It tells whether any seed is still in the air.
#[inline(always)]
pub(crate) fn roll<S: Simd>(
    simd: S,
    game: &Seeds,
    flights: &mut [Flight<S>],
    tickets: S::u8s,
) -> bool {
    let mut shadows = [S::mask8s::splat(simd, false); 4];
    if game.options.wind_shadow {
        for (shadow, flight) in shadows.iter_mut().zip(&*flights) {
            for other in &*flights {
                *shadow |= other.air
                    & other.row.simd_eq(flight.row)
                    & (other.column + 1).simd_eq(flight.column);
            }
        }
    }
    let (ground, mut any) = (game.ground_row(), S::mask8s::splat(simd, false));
    for (flight, shadow) in flights.iter_mut().zip(shadows) {
        let mut step = game.lanes.look_up(simd, false, flight.pick, tickets);
        if game.options.wind_shadow {
            step = shadow.select(game.lanes.look_up(simd, true, flight.pick, tickets), step);
        }
        let column = flight.column + (step & ((1 << RIGHT_BITS) - 1));
        let row = (flight.row + (step >> RIGHT_BITS)).min(ground);
        let lost = column.simd_ge(game.options.ground.len() as u8);
        flight.column = lost.select(S::u8s::splat(simd, LOST), column);
        flight.row = lost.select(S::u8s::splat(simd, 0), row);
        flight.last = flight.air.select(flight.pick, flight.last);
        flight.pick = S::u8s::splat(simd, NONE);
        flight.rounds = flight.air.select(flight.rounds + 1, flight.rounds);
        flight.air &= !lost & row.simd_lt(ground);
        any |= flight.air;
    }
    any.any_true()
}

/// A ticket of the die in each lane.
#[inline(always)]
pub(crate) fn draw_die<S: Simd>(simd: S, game: &Seeds, states: &mut [u64]) -> S::u8s {
    let count = game.die.tickets.len() as u16;
    let low = rng_lanes::below(simd, states, count);
    low.relaxed_narrow(rng_lanes::below(simd, &mut states[S::u16s::LEN..], count))
}

/// As [`Engine::step_many`](crate::game::engine::Engine::step_many), with a row in each lane.
pub(crate) fn step_many(game: &Seeds, level: Level, moves: Moves<'_, Position>) -> Finished {
    dispatch!(level, simd => with_players!(game, players => {
        step_in_lanes(simd, game, players.min(4), moves)
    }))
}

#[inline(always)]
fn step_in_lanes<S: Simd>(
    simd: S,
    game: &Seeds,
    players: usize,
    Moves { positions, dice, legal, actions, chosen }: Moves<'_, Position>,
) -> Finished {
    let (width, zero) = (S::u8s::LEN, S::u8s::splat(simd, 0));
    let (mut seeds, mut states) = ([[0; LANES]; 4], [0; LANES]);
    let [mut picks, mut airs, mut waits] = [[0; LANES]; 3];
    for (lane, position) in (0..LANES).zip(&*positions) {
        (0..players).for_each(|seat| seeds[seat][lane] = position.seeds[seat].pack());
        (airs[lane], waits[lane]) = (position.air.0, position.waiting.0);
    }
    picks[..actions.len()].copy_from_slice(actions);
    states.iter_mut().zip(&*dice).for_each(|(state, dice)| *state = dice.0);
    let (mut finished, mut rolled) = (Finished::default(), 0);
    for first in (0..positions.len().min(LANES)).step_by(width) {
        let [pick, air, waiting] = [&picks, &airs, &waits].map(
            #[inline(always)]
            |bytes| S::u8s::from_slice(simd, &bytes[first..][..width]),
        );
        let chosen = S::mask8s::from_bitmask(simd, chosen >> first);
        let mover = chosen.select(waiting & (zero - waiting), zero);
        let rolls = mover.simd_ne(0) & mover.simd_eq(waiting);
        let mut flights = [Flight::load(simd, &seeds[0][first..]); 4];
        // The lanes that do not roll put their picks aside, and so stand still.
        let mut aside = [zero; 4];
        for seat in 0..players {
            let mut flight = Flight::load(simd, &seeds[seat][first..]);
            aside[seat] = mover.simd_eq(1 << seat).select(pick, flight.pick);
            flight.pick = rolls.select(aside[seat], S::u8s::splat(simd, NONE));
            flights[seat] = Flight { air: flight.pick.simd_ne(NONE), ..flight };
        }
        roll(simd, game, &mut flights[..players], draw_die(simd, game, &mut states[first..]));
        let mut flying = zero;
        for (seat, flight) in flights[..players].iter_mut().enumerate() {
            flight.pick = rolls.select(flight.pick, aside[seat]);
            flight.store(&mut seeds[seat][first..][..width]);
            flying = flight.air.select(flying | (1 << seat), flying);
        }
        rolls.select(flying, air).store_slice(&mut airs[first..][..width]);
        (flying | (waiting ^ mover)).store_slice(&mut waits[first..][..width]);
        rolled |= rolls.to_bitmask() << first;
        finished.now |= (rolls & flying.simd_eq(0)).to_bitmask() << first;
        finished.before |= (chosen & air.simd_eq(0)).to_bitmask() << first;
    }
    for ((lane, position), legal) in (0..LANES).zip(positions).zip(legal) {
        (0..players).for_each(|seat| position.seeds[seat] = Seed::unpack(seeds[seat][lane]));
        (position.air, position.waiting) = (Seats(airs[lane]), Seats(waits[lane]));
        *legal = game.legal(position);
    }
    bits(rolled).for_each(|lane| dice[lane].0 = states[lane % LANES]);
    finished
}

#[test]
fn lanes_step_as_single_positions_do() {
    for index in 0..32 {
        let [wind_shadow, double_catch, is_tall] = [4, 8, 16].map(|flag| index & flag != 0);
        let options = serde_json::json!({
            "players": 1 + index % 4,
            "wind_shadow": wind_shadow,
            "double_catch": double_catch,
            "no_repeat": index % 3 == 0,
            "height": if is_tall { 16 } else { 3 },
            "die": (["d6", "2d4", "d12", "d1", "d7"][index % 5]),
            "avoid": index % 7,
        });
        let game = Seeds::from_json(&options).unwrap();
        for level in crate::base::cpu::simd_levels() {
            crate::game::checks::check_steps(&game, LANES - index, |moves| {
                step_many(&game, level, moves)
            });
        }
    }
}
