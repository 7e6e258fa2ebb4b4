//! The SIMD playout: games side by side, each in an 8-bit lane, a round at a time.
//!
//! Games are short and of much the same length, so a vector's games run until the last has ended.

use super::rules::{DIE, LOST, NONE, Position, Seed};
use super::{Seeds, expert};
use crate::base::bitset::{Seats, bits, low_bits};
use crate::base::error::Result;
use crate::base::rng_lanes;
use crate::game::playout::{Decide, Observer, Series, Streams, TableBot};
use fearless_simd::{Level, dispatch, prelude::*};

/// The games in a block, which is the most that one vector holds.
const LANES: usize = 64;

/// How a block's games ended.
#[repr(align(64))]
struct Ends {
    /// By seat: the row, column and last orientation, a byte each.
    seeds: [[u32; LANES]; 4],
    decisions: [u16; LANES],
    rounds: [u8; LANES],
}

/// Plays a series for an observer that need not see each step.
pub(super) fn play(
    game: &Seeds,
    level: Level,
    Series { seed, numbers }: Series,
    bots: &[TableBot],
    observer: &mut impl Observer<Position>,
    decide: &mut Decide<'_, Position>,
) -> Result<()> {
    let start = Position::start(0);
    let mut ends =
        Ends { seeds: [[start.seeds[0].pack(); _]; _], decisions: [0; _], rounds: [0; _] };
    let players = bots.len() as u64;
    for first in numbers.clone().step_by(LANES) {
        let games = (numbers.end - first).min(LANES as u64) as usize;
        play_block(game, level, (seed, first), games, bots, decide, &mut ends)?;
        for lane in 0..games {
            let (mut notes, decisions) = (Default::default(), u64::from(ends.decisions[lane]));
            if game.options.no_repeat {
                observer.decisions(&mut notes, 3, players);
                observer.decisions(&mut notes, 2, decisions - players);
            } else {
                observer.decisions(&mut notes, 3, decisions);
            }
            let seeds = std::array::from_fn(|seat| Seed::unpack(ends.seeds[seat][lane]));
            let steps = decisions + u64::from(ends.rounds[lane]);
            observer.finish(notes, first + lane as u64, &Position { seeds, ..start }, steps);
        }
    }
    Ok(())
}

/// It knows no observer, so that it is compiled once for each SIMD level.
#[inline(never)]
fn play_block(
    game: &Seeds,
    level: Level,
    start: (u64, u64),
    games: usize,
    bots: &[TableBot],
    decide: &mut Decide<'_, Position>,
    ends: &mut Ends,
) -> Result<()> {
    dispatch!(level, simd => play_vectors(simd, game, start, games, bots, decide, ends))
}

/// One seat's seed in each lane.
#[derive(Clone, Copy)]
struct Flight<S: Simd> {
    row: S::u8s,
    column: S::u8s,
    last: S::u8s,
    pick: S::u8s,
    air: S::mask8s,
    rounds: S::u8s,
}

#[inline(always)]
fn play_vectors<S: Simd>(
    simd: S,
    game: &Seeds,
    start: (u64, u64),
    games: usize,
    bots: &[TableBot],
    decide: &mut Decide<'_, Position>,
    ends: &mut Ends,
) -> Result<()> {
    let (players, width, half) = (bots.len().min(4), S::u8s::LEN, S::u16s::LEN);
    let (mut chance, mut streams) = ([0; LANES], [[0; LANES]; 4]);
    Streams::in_lanes(simd, start, &mut chance, &mut streams[..players]);
    let (zero, none) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, NONE));
    for first in (0..games.min(LANES)).step_by(width) {
        let air = S::mask8s::from_bitmask(simd, low_bits(games - first));
        let mut flights =
            [Flight::<S> { row: zero, column: zero, last: none, pick: none, air, rounds: zero }; 4];
        let (flights, chance) = (&mut flights[..players], &mut chance[first..][..width]);
        let (mut choices, mut going) = (3, true);
        while going {
            for seat in 0..players {
                // A seed that is down never picks again, so its stream may run on unread.
                let states = &mut streams[seat][first..][..width];
                let pick = if bots[seat] == TableBot::Random {
                    let counts = S::u16s::splat(simd, choices);
                    let low = rng_lanes::choose(simd, states, counts);
                    let pick =
                        low.relaxed_narrow(rng_lanes::choose(simd, &mut states[half..], counts));
                    let skips = choices == 2;
                    if skips {
                        pick.simd_ge(flights[seat].last).select(pick + 1, pick)
                    } else {
                        pick
                    }
                } else {
                    look_up(simd, game, flights, seat, bots[seat], states, decide)?
                };
                flights[seat].pick = flights[seat].air.select(pick, none);
            }
            let low = rng_lanes::below(simd, chance, DIE as u16);
            let die =
                low.relaxed_narrow(rng_lanes::below(simd, &mut chance[half..], DIE as u16)) + 1;
            going = roll(simd, game, flights, die);
            choices = 3 - u16::from(game.options.no_repeat);
        }
        let (mut rounds, mut decisions) = (zero, zero.widen());
        for (flight, seeds) in flights.iter().zip(&mut ends.seeds) {
            rounds = rounds.max(flight.rounds);
            let own = flight.rounds.widen();
            decisions = (decisions.0 + own.0, decisions.1 + own.1);
            flight.store(&mut seeds[first..][..width]);
        }
        rounds.store_slice(&mut ends.rounds[first..][..width]);
        decisions.0.store_slice(&mut ends.decisions[first..][..half]);
        decisions.1.store_slice(&mut ends.decisions[first + half..][..half]);
    }
    Ok(())
}

impl<S: Simd> Flight<S> {
    /// Writes each lane's seed as [`Seed::pack`] does.
    #[inline(always)]
    fn store(&self, seeds: &mut [u32]) {
        let (even, odd) = (self.row.interleave(self.last), self.column.interleave(self.pick));
        let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        let parts = seeds.chunks_exact_mut(S::u32s::LEN);
        for (part, bytes) in parts.zip([low.0, low.1, high.0, high.1]) {
            bytes.bitcast::<S::u32s>().store_slice(part);
        }
    }
}

/// As [`Seeds::roll`]. It tells whether any seed is still in the air.
#[inline(always)]
fn roll<S: Simd>(simd: S, game: &Seeds, flights: &mut [Flight<S>], die: S::u8s) -> bool {
    let mut winds = [die; 4];
    if game.options.wind_shadow {
        for (wind, flight) in winds.iter_mut().zip(&*flights) {
            for other in &*flights {
                let upwind =
                    other.row.simd_eq(flight.row) & (other.column + 1).simd_eq(flight.column);
                *wind = (upwind & other.air).select(die >> 1, *wind);
            }
        }
    }
    let (ground, mut any) = (game.ground_row(), S::mask8s::splat(simd, false));
    for (flight, wind) in flights.iter_mut().zip(winds) {
        // A seed that is down has no pick, and so makes no move.
        let mut step = S::u8s::splat(simd, 0);
        for (pick, by_wind) in (0..).zip(&game.lane_moves) {
            let table = S::u8s::block_splat(fearless_simd::u8x16::load_array(simd, *by_wind));
            step = flight.pick.simd_eq(pick).select(table.swizzle_dyn_within_blocks(wind), step);
        }
        let (column, row) = (flight.column + (step & 15), (flight.row + (step >> 4)).min(ground));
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

/// By orientation and wind: how far right in the low four bits, and how far down in the high four.
pub(super) fn lane_moves(moves: &[[(u8, u8); 8]; 4]) -> [[u8; 16]; 3] {
    let step = |(right, down): (u8, u8)| right | (down << 4);
    [0, 1, 2].map(|pick| std::array::from_fn(|wind| step(moves[pick][wind % 8])))
}

/// A seat's picks from the tables of `expert` or `perfect`.
#[inline(always)]
fn look_up<S: Simd>(
    simd: S,
    game: &Seeds,
    flights: &[Flight<S>],
    seat: usize,
    bot: TableBot,
    states: &mut [u64],
    decide: &mut Decide<'_, Position>,
) -> Result<S::u8s> {
    let (mut seeds, width) = ([[0; LANES]; 4], S::u8s::LEN);
    let (mut keys, mut words) = ([expert::key_start(bot, seat); LANES], [0; LANES]);
    for (flight, seeds) in flights.iter().zip(&mut seeds) {
        flight.store(&mut seeds[..width]);
        for lane in 0..width {
            keys[lane] = expert::key_with(game, keys[lane], Seed::unpack(seeds[lane]));
        }
    }
    let unmixed = &mut { keys }[..width];
    rng_lanes::words(simd, unmixed, &mut keys);
    rng_lanes::words(simd, states, &mut words);
    let position = |lane: usize| {
        let mut position = Position::start(0);
        for (other, flight) in flights.iter().enumerate() {
            position.seeds[other] = Seed::unpack(seeds[other][lane]);
            position.air.0 |= u8::from(flight.air.test(lane)) << other;
        }
        Position { waiting: Seats(position.air.0 >> seat << seat), ..position }
    };
    // Only `perfect` asks, and it has at most one rival.
    let sealed = flights[0].air.to_bitmask() * u64::from(seat > 0 && game.options.simultaneous);
    let (tables, mut picks) = (game.expert.get(), [0; LANES]);
    for lane in bits(flights[seat].air.to_bitmask()).map(|lane| lane % LANES) {
        let known = match bot {
            TableBot::Perfect => tables.perfect_pick(keys[lane], words[lane], (sealed >> lane) & 1),
            _ => tables.pick(keys[lane], words[lane]),
        };
        picks[lane] = match known {
            Some(pick) => pick,
            None => {
                let position = position(lane);
                let pick = decide(&position, seat, words[lane])?;
                if bot == TableBot::Perfect {
                    tables.keep_perfect(game, keys[lane], &position)?;
                }
                pick
            }
        } as u8;
    }
    Ok(S::u8s::from_slice(simd, &picks[..width]))
}

#[cfg(test)]
mod tests {
    use super::super::SeedsOptions;
    use super::*;
    use crate::base::cpu::{Portable, simd_levels};
    use crate::game::playout::{self, Transcripts};

    #[test]
    fn lanes_play_the_same_random_games_for_every_option() {
        let boards = [(6, SeedsOptions::default().ground), (2, "dg".into()), (16, "dg".repeat(32))];
        for (index, (height, ground)) in
            (0..64).flat_map(|index| boards.clone().map(|board| (index, board)))
        {
            let [simultaneous, wind_shadow, no_repeat, double_catch] =
                [4, 8, 16, 32].map(|flag| index & flag != 0);
            let players = 1 + index % 4;
            let options = SeedsOptions {
                players,
                ground,
                height,
                simultaneous,
                wind_shadow,
                no_repeat,
                double_catch,
            };
            let game = Seeds::new(options).unwrap();
            let series = Series { seed: index as u64, numbers: 7..90 + index as u64 };
            let mut alone = Transcripts::<_, false>(Default::default());
            playout::random_games(&game, Portable, series.clone(), &mut alone, &()).unwrap();
            for level in simd_levels() {
                let (mut lanes, bots) =
                    (Transcripts(Default::default()), vec![TableBot::Random; players]);
                play(
                    &game,
                    level,
                    series.clone(),
                    &bots,
                    &mut lanes,
                    &mut |_, _, _| unreachable!(),
                )
                .unwrap();
                assert!(lanes == alone, "{:?} on {level:?}", game.options);
            }
        }
    }
}
