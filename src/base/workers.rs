//! Sharing work among scoped threads. There is no pool, so a forked child inherits nothing broken.

use crate::base::error::{ErrorKind, Result, in_range};
use crate::base::monitor::{Monitor, check};
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{panic, thread};
use web_time::Instant;

pub(crate) const THREADS: RangeInclusive<usize> = 1..=1024;

/// Long enough to make handing out work cheap, and short enough to balance the threads.
const SLICE: Duration = Duration::from_millis(3);

/// The threads asked for, or by default the cores that the process may use.
pub(crate) fn count(threads: Option<usize>) -> Result<usize> {
    match threads {
        Some(threads) => in_range("threads", threads, THREADS),
        None => Ok(thread::available_parallelism().map_or(1, usize::from).min(*THREADS.end())),
    }
}

/// A monitor that also stops every worker once one has failed.
struct Team<'a> {
    monitor: &'a dyn Monitor,
    failed: AtomicBool,
}

impl Monitor for Team<'_> {
    fn should_stop(&self) -> bool {
        self.failed.load(Relaxed) || self.monitor.should_stop()
    }
}

/// Runs `work` on up to `threads` threads, the calling one included, and gives what each returned.
/// All have ended when it returns.
pub(crate) fn run<T: Send>(
    threads: usize,
    monitor: &dyn Monitor,
    work: impl Fn(&dyn Monitor) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // WebAssembly has no threads, and waiting on a channel panics there.
    if threads <= 1 || cfg!(target_family = "wasm") {
        return Ok(vec![work(monitor)?]);
    }
    let team = Team { monitor, failed: AtomicBool::new(false) };
    let work = || work(&team).inspect_err(|_| team.failed.store(true, Relaxed));
    let mut outcomes = thread::scope(|scope| {
        let (alive, ended) = channel::<()>();
        // If the system refuses a thread, the others do its share.
        let spawn = |_| {
            let alive = alive.clone();
            thread::Builder::new().spawn_scoped(scope, move || (work(), drop(alive)).0).ok()
        };
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        drop(alive);
        let mut outcomes = vec![work()];
        // Only the calling thread can see Ctrl-C, so it keeps asking while it waits.
        while ended.recv_timeout(3 * SLICE) == Err(RecvTimeoutError::Timeout) {
            team.failed.fetch_or(monitor.should_stop(), Relaxed);
        }
        let joined = helpers.into_iter().map(|helper| helper.join());
        outcomes.extend(
            joined.map(|outcome| outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))),
        );
        outcomes
    });
    // The failure that stopped the others comes before their interruptions.
    outcomes.sort_by_key(
        |outcome| matches!(outcome, Err(error) if error.kind() == ErrorKind::Interrupted),
    );
    outcomes.into_iter().collect()
}

/// Hands out `numbers` in runs. Each thread works with a `T` of its own, and all are given back.
pub(crate) fn share<T: Send>(
    numbers: Range<u64>,
    threads: usize,
    monitor: &dyn Monitor,
    new: impl Fn() -> T + Sync,
    work: impl Fn(Range<u64>, &mut T, &dyn Monitor) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicU64::new(numbers.start);
    let threads = (numbers.end - numbers.start).min(threads as u64) as usize;
    run(threads, monitor, |team| {
        let (mut own, mut size) = (new(), 1);
        loop {
            check(team)?;
            let (start, began) = (next.fetch_add(size, Relaxed), Instant::now());
            if start >= numbers.end {
                return Ok(own);
            }
            let end = numbers.end.min(start + size);
            work(start..end, &mut own, team)?;
            monitor.advanced(end - start);
            size = if began.elapsed() < SLICE { (2 * size).min(1 << 16) } else { size.div_ceil(2) };
        }
    })
}
