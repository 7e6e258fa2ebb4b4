//! The SIMD playout: random games side by side, each in a 16-bit lane.
//!
//! A lane whose game has ended takes the next one, since lengths differ widely. Whatever may end a
//! game is judged by the ordinary rules. The vector code knows no observer, so that it is compiled
//! only once for each SIMD level and number of players. The positions that an observer is shown
//! are made where it is inlined, and the compiler drops whatever it does not look at.

use super::lanes::{self, Crumbs, Folded, LANES, ROWS, Rows, load, store};
use super::setup::Setups;
use crate::base::bitset::{bits, low_bits};
use crate::base::cpu::Portable;
use crate::base::error::Result;
use crate::base::monitor::{Monitor, Poller};
use crate::base::rng::Rng;
use crate::base::rng_lanes;
use crate::game::playout::Ongoing;
use crate::game::series::{Observer, Series};
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::bitboard::{EDGE, NO_CELL, POND};
use crate::games::ducks::rules::{Phase, Position, Rules};
use fearless_simd::{Level, dispatch, prelude::*};
use std::array::from_fn;

/// Games in their breadcrumb phase, a field at a time.
#[repr(C, align(64))]
struct Ponds<const P: usize> {
    ducks: [[[u16; LANES]; ROWS]; P],
    /// The cells on which a breadcrumb may fall, as the four quarters of a bitboard.
    open: [[u16; LANES]; 4],
    /// How many those are.
    choices: [u16; LANES],
    /// The breadcrumb that lies there, and the one that is about to fall.
    crumbs: [u16; LANES],
    picks: [u16; LANES],
    turns: [u32; LANES],
    /// Row `round % P` holds the streams of the seats that move in that round.
    streams: [[u64; LANES]; P],
    /// The position of each game that has just left its breadcrumb phase.
    ends: [Position; LANES],
    round: usize,
    /// The lanes that hold a game, as bits.
    live: u64,
}

pub(crate) fn random_games<O: Observer<Position>, const P: usize>(
    game: &Ducks,
    level: Level,
    series: Series,
    observer: &mut O,
    monitor: &dyn Monitor,
) -> Result<()> {
    let rules = Rules::<_, P> { game, kernel: Portable };
    let (mut ponds, mut setups) = (Ponds::<P>::EMPTY, Setups::<P>::new(series));
    let mut notes: [O::Notes; LANES] = from_fn(|_| Default::default());
    // Each lane's game number, and the steps of its setup.
    let mut games = [(0, 0); LANES];
    let mut poller = Poller::new(monitor, Poller::STEPS / LANES as u32);
    loop {
        for lane in bits(!ponds.live) {
            let Some(next) = setups.next(rules, level, observer) else { break };
            ponds.put(lane, &next);
            (games[lane], notes[lane]) = ((next.number, next.steps), next.notes);
        }
        if ponds.live == 0 {
            return Ok(());
        }
        poller.tick()?;
        ponds.pick(level);
        for lane in bits(ponds.live).map(|lane| lane % LANES) {
            let (before, choices) = (ponds.position(lane), || ponds.choices[lane].into());
            let (seat, cell) = (before.mover.into(), ponds.picks[lane].into());
            observer.decision(&mut notes[lane], &before, seat, choices, cell);
        }
        for lane in bits(ponds.feed(level, game)) {
            let (mut end, mut notes) = (ponds.ends[lane], std::mem::take(&mut notes[lane]));
            let mut steps = games[lane].1 + u64::from(end.turns);
            if end.phase == Phase::Winner {
                let word = Rng(ponds.streams[(ponds.round + P - 1) % P][lane]).word();
                let action = rules.random_action(&end, word);
                observer.decision(
                    &mut notes,
                    &end,
                    end.mover.into(),
                    || end.finishers.len(),
                    action,
                );
                rules.apply(&mut end, action);
                steps += 1;
            }
            observer.finish(notes, games[lane].0, &end, steps);
        }
    }
}

impl<const P: usize> Ponds<P> {
    const EMPTY: Self = Self {
        ducks: [[[0; _]; _]; _],
        open: [[0; _]; _],
        choices: [0; _],
        crumbs: [0; _],
        picks: [0; _],
        turns: [0; _],
        streams: [[0; _]; _],
        ends: [Position::EMPTY; _],
        round: 0,
        live: 0,
    };

    #[inline(always)]
    fn position(&self, lane: usize) -> Position {
        let mut ducks = [0; 4];
        for (cells, rows) in ducks.iter_mut().zip(&self.ducks) {
            for (index, row) in rows.iter().enumerate() {
                *cells |= lanes::cells(row[lane], index);
            }
        }
        let (turns, crumb) = (self.turns[lane], self.crumbs[lane] as u8);
        let (mover, phase) = ((turns % P as u32) as u8, Phase::Breadcrumb);
        Position { ducks, turns, crumb, mover, phase, ..Position::EMPTY }
    }

    /// Puts in a game that has had no breadcrumb yet.
    #[inline(always)]
    fn put<N>(&mut self, lane: usize, game: &Ongoing<Position, N>) {
        for seat in 0..P {
            for index in 0..ROWS {
                self.ducks[seat][index][lane] = lanes::row(game.position.ducks[seat], index);
            }
            self.streams[(self.round + seat) % P][lane] = game.seats[seat].0;
        }
        for (index, quarter) in self.open.iter_mut().enumerate() {
            quarter[lane] = ((POND ^ EDGE) >> (16 * index)) as u16;
        }
        (self.crumbs[lane], self.turns[lane]) = (NO_CELL.into(), 0);
        self.live |= 1 << lane;
    }

    /// The first lane of each vector that holds a game.
    #[inline(always)]
    fn vectors<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S, P> {
        let (live, width) = (self.live, S::u16s::LEN);
        (0..LANES / width)
            .map(move |index| index * width)
            .filter(move |first| (live >> first) & low_bits(width) != 0)
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, first: usize) -> [Rows<S>; P] {
        let mut ducks = [[S::u16s::splat(simd, 0); ROWS]; P];
        for (rows, stored) in ducks.iter_mut().zip(&self.ducks) {
            for (row, stored) in rows.iter_mut().zip(stored) {
                *row = load(simd, stored, first);
            }
        }
        ducks
    }

    /// Picks a random open cell in every lane.
    #[inline(never)]
    fn pick(&mut self, level: Level) {
        dispatch!(level, simd => self.pick_on(simd));
    }

    #[inline(always)]
    fn pick_on<S: Simd>(&mut self, simd: S) {
        // Each loop is short, so that the CPU overlaps one vector's long chain with the next's.
        let mut counts = [[0; LANES]; 4];
        for first in self.vectors::<S>() {
            let mut total = S::u16s::splat(simd, 0);
            for (quarter, counts) in self.open.iter().zip(&mut counts) {
                total += load(simd, quarter, first).count_ones();
                store::<S>(total, counts, first);
            }
            let states = &mut self.streams[self.round % P][first..];
            store::<S>(rng_lanes::choose(simd, states, total), &mut self.picks, first);
        }
        self.choices = counts[3];
        for first in self.vectors::<S>() {
            let rank = load(simd, &self.picks, first);
            let (mut word, mut rest) = (load(simd, &self.open[0], first), rank);
            let mut cell = S::u16s::splat(simd, 0);
            for index in 1..4 {
                let earlier = load(simd, &counts[index - 1], first);
                let is_before = rank.cast_signed().simd_lt(earlier.cast_signed());
                word = is_before.select(word, load(simd, &self.open[index], first));
                rest = is_before.select(rest, rank - earlier);
                cell = is_before.select(cell, S::u16s::splat(simd, 16 * index as u16));
            }
            store::<S>(cell + lanes::select(simd, word, rest), &mut self.picks, first);
        }
    }

    /// Drops the picked breadcrumbs, and gives the lanes whose breadcrumb phase that ends.
    #[inline(never)]
    fn feed(&mut self, level: Level, game: &Ducks) -> u64 {
        dispatch!(level, simd => self.feed_on(simd, Rules { game, kernel: Portable }))
    }

    #[inline(always)]
    fn feed_on<S: Simd>(&mut self, simd: S, rules: Rules<'_, Portable, P>) -> u64 {
        let (mut suspects, mut codes, most_groups) = (0, [0; LANES], rules.game.most_groups());
        for first in self.vectors::<S>() {
            store::<S>(lanes::codes(simd, load(simd, &self.picks, first)), &mut codes, first);
        }
        for first in self.vectors::<S>() {
            let mut ducks = self.rows(simd, first);
            let crumbs = Crumbs::new(simd, load(simd, &codes, first));
            lanes::swim(simd, &mut ducks, crumbs);
            for (quarter, stored) in lanes::open(simd, &ducks, crumbs).iter().zip(&mut self.open) {
                store::<S>(*quarter, stored, first);
            }
            let mut fewest = S::i16s::splat(simd, i16::MAX);
            for (rows, stored) in ducks.iter().zip(&mut self.ducks) {
                for (row, stored) in rows.iter().zip(stored) {
                    store::<S>(*row, stored, first);
                }
                let colour = Folded::<S>::new(rows);
                let mut groups = colour.euler_number(simd);
                // With as many groups as it may have, a colour's stragglers are all alone.
                if most_groups > 1 {
                    groups += colour.has_loner(simd).to_vector();
                }
                fewest = fewest.min(groups);
            }
            suspects |= fewest.simd_lt(most_groups.max(2)).to_bitmask() << first;
        }
        (self.crumbs, self.round) = (self.picks, (self.round + 1) % P);
        let (max_turns, mut any_last) = (rules.game.options.max_turns, false);
        for turns in &mut self.turns {
            *turns = turns.wrapping_add(1);
            any_last |= *turns == max_turns;
        }
        if any_last {
            for (lane, &turns) in self.turns.iter().enumerate() {
                suspects |= u64::from(turns == max_turns) << lane;
            }
        }
        let mut ended = 0;
        for lane in bits(suspects & self.live).map(|lane| lane % LANES) {
            let mut position = self.position(lane);
            position.mover = ((position.turns - 1) % P as u32) as u8;
            rules.check_goal(&mut position);
            self.ends[lane] = position;
            ended |= u64::from(position.phase != Phase::Breadcrumb) << lane;
        }
        self.live ^= ended;
        ended
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::simd_levels;
    use crate::game::checks::by_the_rules;
    use crate::game::series::Transcripts;
    use serde_json::json;

    fn check<const P: usize>() {
        let ring: String = (0..24).map(|cell| (cell % P).to_string()).collect();
        for setup in ["place", "random", &ring] {
            for (goal, max_turns) in [
                (None, 1000),
                (Some(24 / P), 300),
                (None, 9),
                (None, 1),
                (Some(3), 5),
                (Some(24 / P - 2), 40),
            ] {
                let at_limit =
                    if max_turns < 50 && setup != "place" { "largest" } else { "truncate" };
                let options = json!({"players": P, "setup": setup, "goal": goal, "max_turns": max_turns, "at_limit": at_limit});
                let game = Ducks::from_json(&options).unwrap();
                let series = Series { seed: max_turns, numbers: 5..155 };
                let alone = by_the_rules::<_, true>(&game, &series);
                for level in simd_levels() {
                    let mut lanes = Transcripts(Default::default());
                    random_games::<_, P>(&game, level, series.clone(), &mut lanes, &()).unwrap();
                    assert!(lanes == alone, "{options} on {level:?}");
                }
            }
        }
    }

    #[test]
    fn lanes_play_the_same_random_games_for_every_option() {
        check::<2>();
        check::<3>();
        check::<4>();
    }
}
