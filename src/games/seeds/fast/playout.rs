//! The SIMD playout: games side by side, each in an 8-bit lane, a round at a time.
//!
//! Games are short and of much the same length, so a vector's games run until the last has ended.

use super::lanes::{Flight, LANES, draw_die, roll};
use crate::base::bitset::{Seats, bits, low_bits};
use crate::base::error::Result;
use crate::base::rng_lanes;
use crate::game::series::{Decide, Observer, Series, Streams, TableBot};
use crate::games::seeds::Seeds;
use crate::games::seeds::players::expert;
use crate::games::seeds::rules::{NONE, Position, Seed};
use fearless_simd::{Level, dispatch, prelude::*};

/// How a block's games ended.
#[repr(align(64))]
struct Ends {
    /// By seat: the row, column and last orientation, a byte each.
    seeds: [[u32; LANES]; 4],
    decisions: [u16; LANES],
    rounds: [u8; LANES],
}

/// Plays a series for an observer that need not see each step.
pub(crate) fn play(
    game: &Seeds,
    level: Level,
    Series { seed, numbers }: Series,
    bots: &[TableBot],
    observer: &mut impl Observer<Position>,
    decide: &mut Decide<'_, Position>,
) -> Result<()> {
    let start = Position::EMPTY;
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
        for (flight, seed) in flights.iter_mut().zip(game.start.seeds) {
            flight.column = S::u8s::splat(simd, seed.column);
        }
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
            going = roll(simd, game, flights, draw_die(simd, game, chance));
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
        let mut position = Position::EMPTY;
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
    use super::*;
    use crate::base::cpu::simd_levels;
    use crate::game::checks::by_the_rules;
    use crate::game::series::Transcripts;
    use crate::games::seeds::{Choke, SeedsOptions};

    #[test]
    fn lanes_play_the_same_random_games_for_every_option() {
        let boards = [(6, SeedsOptions::default().ground), (2, "dg".into()), (16, "dg".repeat(32))];
        for (index, (height, ground)) in
            (0..64).flat_map(|index| boards.clone().map(|board| (index, board)))
        {
            let [simultaneous, wind_shadow, no_repeat, double_catch] =
                [4, 8, 16, 32].map(|flag| index & flag != 0);
            let players = 1 + index % 4;
            let start = Some((0..players).map(|seat| seat * index % ground.len()).collect());
            let options = SeedsOptions {
                players,
                ground,
                height,
                simultaneous,
                wind_shadow,
                no_repeat,
                double_catch,
                die: [vec![1, 2, 3, 4, 5, 6], vec![12, 1, 1], vec![2; 16]][index % 3].clone(),
                catch: if double_catch { 2 } else { index as u8 % 7 },
                avoid: index as u8 % 5,
                start,
                choke: if index % 5 == 0 { Choke::None } else { Choke::All },
            };
            let game = Seeds::new(options).unwrap();
            if !game.fast {
                assert!(
                    wind_shadow && height == 16,
                    "only a game that may be very long is not served"
                );
                continue;
            }
            let series = Series { seed: index as u64, numbers: 7..90 + index as u64 };
            let alone = by_the_rules::<_, false>(&game, &series);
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
