//! Watching and stopping long work.

use crate::base::error::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering};

/// Watches a simulation, search or count, and may stop it.
///
/// `()` never stops the work, and an [`AtomicBool`] stops it once set.
pub trait Monitor: Sync {
    /// Asked every few milliseconds by each working thread, the calling one included. On `true`
    /// the work ends with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    fn should_stop(&self) -> bool;

    /// Told that a simulation has finished this many more games.
    fn advanced(&self, _games: u64) {}

    /// Told that a search is about to do one more slice of work. The lab sizes its runs by these.
    #[doc(hidden)]
    fn working(&self) {}
}

impl Monitor for () {
    fn should_stop(&self) -> bool {
        false
    }
}

impl Monitor for AtomicBool {
    fn should_stop(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

pub(crate) fn check(monitor: &dyn Monitor) -> Result<()> {
    if monitor.should_stop() { Err(Error::interrupted()) } else { Ok(()) }
}

/// Asks a monitor once in so many ticks, so that a hot loop pays only for a counter.
pub(crate) struct Poller<'a> {
    monitor: &'a dyn Monitor,
    period: u32,
    left: u32,
}

impl<'a> Poller<'a> {
    /// A period for ticks that each stand for one step of a game.
    pub(crate) const STEPS: u32 = 1 << 14;

    pub(crate) fn new(monitor: &'a dyn Monitor, period: u32) -> Self {
        Self { monitor, period, left: period }
    }

    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Result<()> {
        self.left -= 1;
        if self.left == 0 {
            self.left = self.period;
            check(self.monitor)?;
        }
        Ok(())
    }
}
