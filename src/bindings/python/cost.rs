//! What a decision costs each seat's bot.

use super::watch::Watch;
use crate::base::cpu::Portable;
use crate::base::error::Result;
use crate::base::monitor;
use crate::bots::Agent;
use crate::game::engine::Engine;
use crate::game::playout;
use crate::game::series::Observer;
use crate::game::thinker::Plan;
use pyo3::prelude::*;
use std::hint::black_box;
use std::ops::Range;

/// The most decisions that are timed, which bounds the memory.
const MOST: usize = 1 << 16;

struct Unobserved;

impl<P> Observer<P> for Unobserved {
    type Notes = ();

    fn finish(&mut self, (): (), _: u64, _: &P, _: u64) {}
}

/// By seat: the CPU seconds that its bot took in these games, and its decisions.
///
/// Reading the CPU clock costs more than a quick bot's decision. So the games are played first,
/// and then each bot is asked all its questions again between two readings.
pub(super) fn measure<G: Engine>(
    game: &G,
    seats: &[&dyn Agent<G>],
    seed: u64,
    numbers: Range<u64>,
    watch: &Watch,
) -> Result<Vec<(f64, u64)>> {
    let (mut questions, mut decisions) = (vec![Vec::new(); seats.len()], vec![0; seats.len()]);
    let mut plan = Plan::default();
    for number in numbers {
        playout::play(game, Portable, seed, number, &mut Unobserved, |position, seat, word| {
            let has_room = questions[seat].len() < MOST;
            decisions[seat] += u64::from(has_room);
            if plan == Plan::default() {
                monitor::check(watch)?;
                plan = seats[seat].decide(game, position, word, watch)?;
                questions[seat].extend(has_room.then_some((*position, word)));
            }
            Ok(plan.next().expect("a plan has an action"))
        })?;
    }
    // On Windows the CPU clock ticks only every 15.6 ms, so the wall clock stands in.
    let name = if cfg!(windows) { "perf_counter" } else { "thread_time" };
    let clock = || watch.call(|py| py.import("time")?.call_method0(name)?.extract::<f64>());
    let mut costs = Vec::new();
    for ((agent, questions), decisions) in seats.iter().zip(questions).zip(decisions) {
        let began = clock()?;
        for some in questions.chunks(256) {
            monitor::check(watch)?;
            for (position, word) in some {
                black_box(agent.decide(game, position, *word, watch)?);
            }
        }
        costs.push((clock()? - began, decisions));
    }
    Ok(costs)
}
