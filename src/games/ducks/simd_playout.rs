//! The SIMD playout: random games side by side, each in a lane.
//!
//! One game is a chain of steps that each wait for the last. Here each part of a turn is done for
//! many games in a row, so the CPU overlaps them, and the compiler can vectorise the arithmetic.
//! Setups, and any turn that may end a game, go through the ordinary rules.

use super::rules::{Phase, Position, Rules};
use super::{Ducks, bitboard, swim};
use crate::base::bitset::{MAX_PLAYERS, bits};
use crate::base::cpu::{Cpu, Kernel, Portable};
use crate::base::error::Result;
use crate::base::monitor::{Monitor, Poller};
use crate::base::rng::{Rng, choose};
use crate::game::playout::{Observer, Ongoing, Series};
use crate::game::rules::Turn;
use std::array::from_fn;

const LANES: usize = 32;

pub(super) fn random_games<const P: usize>(
    game: &Ducks,
    series: Series,
    observer: &mut impl Observer<Position>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let portable = Rules::<_, P> { game, kernel: Portable };
    match game.cpu {
        Cpu::Portable => play(portable, portable, series, observer, monitor),
        #[cfg(target_arch = "x86_64")]
        Cpu::Bmi2(kernel, wide) => {
            let rules = Rules::<_, P> { game, kernel };
            match wide {
                // PEXT has no vector form, but the portable shifts do.
                Some(wide) => wide.run(
                    #[inline(always)]
                    || play(rules, portable, series, observer, monitor),
                ),
                None => kernel.run(
                    #[inline(always)]
                    || play(rules, rules, series, observer, monitor),
                ),
            }
        }
    }
}

/// Games in their breadcrumb phase, a field at a time.
#[repr(C, align(64))]
struct Lanes<N, const P: usize> {
    ducks: [[u64; LANES]; P],
    /// Row `round % P` holds the streams of the seats that move in that round.
    streams: [[Rng; LANES]; P],
    barred: [u64; LANES],
    /// The round in which each game began.
    began: [u64; LANES],
    numbers: [u64; LANES],
    setup_steps: [u64; LANES],
    crumbs: [u8; LANES],
    notes: [N; LANES],
    round: u64,
}

impl<N: Default, const P: usize> Lanes<N, P> {
    #[inline(always)]
    fn ducks(&self, lane: usize) -> [u64; 4] {
        from_fn(|colour| if colour < P { self.ducks[colour][lane] } else { 0 })
    }

    /// A lane's position, with the mover as it was `ago` rounds back.
    #[inline(always)]
    fn position(&self, lane: usize, ago: u64) -> Position {
        let turns = self.round - self.began[lane];
        Position {
            ducks: self.ducks(lane),
            turns: turns as u32,
            crumb: self.crumbs[lane],
            mover: ((turns - ago) % P as u64) as u8,
            phase: Phase::Breadcrumb,
            ..Position::EMPTY
        }
    }

    /// Puts in a game that has had no breadcrumb yet.
    #[inline(always)]
    fn put(&mut self, lane: usize, game: Ongoing<Position, N>) {
        for seat in 0..P {
            self.ducks[seat][lane] = game.position.ducks[seat];
            self.streams[(self.round as usize + seat) % P][lane] = game.seats[seat];
        }
        (self.barred[lane], self.crumbs[lane]) = (game.position.barred(), game.position.crumb);
        (self.began[lane], self.numbers[lane]) = (self.round, game.number);
        (self.setup_steps[lane], self.notes[lane]) = (game.steps, game.notes);
    }

    #[inline(always)]
    fn take(&mut self, lane: usize, position: Position) -> Ongoing<Position, N> {
        let mut seats = [Rng(0); MAX_PLAYERS];
        for (seat, stream) in seats.iter_mut().enumerate().take(P) {
            *stream = self.streams[(self.began[lane] as usize + seat) % P][lane];
        }
        Ongoing {
            position,
            // Nothing is left to chance after the setup.
            chance: Rng(0),
            seats,
            notes: std::mem::take(&mut self.notes[lane]),
            number: self.numbers[lane],
            steps: self.setup_steps[lane] + u64::from(position.turns),
        }
    }
}

/// Plays by the ordinary rules until the first breadcrumb is due, or with `to_end` until the end.
#[inline(always)]
fn play_alone<K: Kernel, O: Observer<Position>, const P: usize>(
    rules: Rules<'_, K, P>,
    game: &mut Ongoing<Position, O::Notes>,
    to_end: bool,
    observer: &mut O,
) {
    let Ongoing { position, chance, seats, notes, steps, .. } = game;
    if position.phase == Phase::Deal {
        rules.deal(position, chance, |before, outcome| {
            observer.chance(notes, before, outcome);
            *steps += 1;
        });
    }
    while let Turn::Seat(seat) = position.turn()
        && (to_end || position.phase != Phase::Breadcrumb)
    {
        let action = rules.random_action(position, seats[seat].word());
        observer.decision(
            notes,
            position,
            seat,
            #[inline(always)]
            || rules.legal(position).len(),
            action,
        );
        rules.apply(position, action);
        *steps += 1;
    }
}

/// Plays a series. `filter` is the same rules, on the kernel that best tests many lanes at once.
#[inline(always)]
fn play<K: Kernel, S: Kernel, O: Observer<Position>, const P: usize>(
    rules: Rules<'_, K, P>,
    filter: Rules<'_, S, P>,
    Series { seed, mut numbers }: Series,
    observer: &mut O,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut lanes = Lanes::<O::Notes, P> {
        ducks: [[0; LANES]; P],
        streams: [[Rng(0); LANES]; P],
        barred: [0; LANES],
        began: [0; LANES],
        numbers: [0; LANES],
        setup_steps: [0; LANES],
        crumbs: [0; LANES],
        notes: from_fn(|_| Default::default()),
        round: 0,
    };
    let mut poller = Poller::new(monitor, Poller::STEPS / LANES as u32);
    let max_turns = u64::from(rules.game.options.max_turns);
    let mut free = (1_u64 << LANES) - 1;
    loop {
        while free != 0
            && let Some(number) = numbers.next()
        {
            let mut game = Ongoing::new(rules.game, seed, number);
            play_alone(rules, &mut game, false, observer);
            lanes.put(free.trailing_zeros() as usize % LANES, game);
            free &= free - 1;
        }
        // Once the games run out, those left in the lanes are finished one by one.
        let draining = free != 0;
        let mut candidates = !free & ((1 << LANES) - 1);
        if !draining {
            poller.tick()?;
            feed(rules, &mut lanes, observer);
            candidates = 0;
            for lane in 0..LANES {
                let last_turn = lanes.round - lanes.began[lane] == max_turns;
                let stop = (0..P).fold(last_turn, |stop, colour| {
                    stop | filter.may_finish(lanes.ducks[colour][lane])
                });
                candidates |= u64::from(stop) << lane;
            }
        }
        for lane in bits(candidates).map(|lane| lane % LANES) {
            let mut position = lanes.position(lane, u64::from(!draining));
            if !draining {
                rules.judge(&mut position);
            }
            if draining || position.phase != Phase::Breadcrumb {
                let mut game = lanes.take(lane, position);
                play_alone(rules, &mut game, true, observer);
                game.finish(observer);
                free |= 1 << lane;
            }
        }
        if draining {
            return Ok(());
        }
    }
}

/// Drops a random breadcrumb in every lane, and lets the ducks swim.
#[inline(always)]
fn feed<K: Kernel, O: Observer<Position>, const P: usize>(
    rules: Rules<'_, K, P>,
    lanes: &mut Lanes<O::Notes, P>,
    observer: &mut O,
) {
    let (mut open, mut ranks) = ([0; LANES], [0; LANES]);
    let row = lanes.round as usize % P;
    for lane in 0..LANES {
        open[lane] = Rules::<K, P>::open_cells(lanes.ducks(lane), lanes.barred[lane]);
        ranks[lane] = choose(lanes.streams[row][lane].word(), open[lane].count_ones() as usize);
    }
    for lane in 0..LANES {
        let (before, cell) =
            (lanes.position(lane, 0), rules.kernel.select(open[lane], ranks[lane]));
        let choices = || open[lane].count_ones() as usize;
        observer.decision(&mut lanes.notes[lane], &before, before.mover.into(), choices, cell);
        lanes.crumbs[lane] = cell as u8;
    }
    for lane in 0..LANES {
        let (mut ducks, cell) = (lanes.ducks(lane), usize::from(lanes.crumbs[lane]));
        swim::swim::<P>(rules.kernel, &mut ducks, cell);
        (0..P).for_each(|colour| lanes.ducks[colour][lane] = ducks[colour]);
        lanes.barred[lane] = bitboard::star(cell).barred;
    }
    lanes.round += 1;
}
