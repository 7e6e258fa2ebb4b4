//! Spending a search's budget: in one go, in slices, or on several threads.

use crate::base::error::Result;
use crate::base::monitor::{self, Monitor};
use crate::base::rng::Rng;
use crate::base::workers;
use crate::game::thinker::Thinker;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use web_time::Instant;

/// Makes a thinker work at least once, and then until it has finished or `time` has passed. True if
/// it has finished.
///
/// The clock and the monitor are read between runs of work, which stay short whatever it costs.
pub(crate) fn spend<G>(
    game: &G,
    thinker: &mut dyn Thinker<G>,
    time: Duration,
    monitor: &dyn Monitor,
) -> Result<bool> {
    const LONGEST_RUN: u32 = 32;
    const QUICK: Duration = Duration::from_micros(100);
    // Most cheap decisions end here, without the cost of reading the clock.
    monitor.working();
    if thinker.work(game)? {
        return Ok(true);
    }
    let (began, mut spent, mut run) = (Instant::now(), Duration::ZERO, 1);
    while spent < time {
        for _ in 0..run {
            monitor.working();
            if thinker.work(game)? {
                return Ok(true);
            }
        }
        monitor::check(monitor)?;
        let before = std::mem::replace(&mut spent, began.elapsed());
        run = if spent.saturating_sub(before) < QUICK { (2 * run).min(LONGEST_RUN) } else { 1 };
    }
    Ok(false)
}

/// As [`spend`], while the thinker's helpers work on the other threads.
pub(crate) fn spend_on_threads<G: Sync>(
    game: &G,
    thinker: &mut dyn Thinker<G>,
    time: Duration,
    threads: usize,
    monitor: &dyn Monitor,
) -> Result<()> {
    const SLICE: Duration = Duration::from_millis(1);
    let (began, finished) = (Instant::now(), AtomicBool::new(false));
    // Threads beyond the cores would only slow the main thinker down.
    let others = 1..threads.min(workers::count(None)?) as u64;
    let mut helpers: Vec<_> = others.map_while(|seed| thinker.helper(Rng::new(seed))).collect();
    let mut waiting: Vec<&mut dyn Thinker<G>> =
        helpers.iter_mut().map(|helper| &mut **helper as _).collect();
    waiting.push(thinker);
    let (threads, waiting) = (waiting.len(), Mutex::new(waiting));
    let work = |monitor: &dyn Monitor| {
        let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let (is_main, own) = (waiting.len() == threads, waiting.pop());
        drop(waiting);
        let Some(own) = own else { return Ok(()) };
        let left = || time.saturating_sub(began.elapsed());
        while !spend(game, own, left().min(SLICE), monitor)?
            && !left().is_zero()
            && !finished.load(Relaxed)
        {}
        finished.fetch_or(is_main, Relaxed);
        Ok(())
    };
    workers::run(threads, monitor, work).map(drop)
}
