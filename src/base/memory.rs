//! Refusing work that the machine has no memory for, where an allocation would abort.

use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The bytes that the process can still use. Linux grants more than it has, and kills the process
/// later, so there an allocation that succeeds proves nothing.
#[cfg(target_os = "linux")]
fn available() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    if system.total_memory() == 0 {
        return u64::MAX; // The system's files could not be read.
    }
    let container =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    system.available_memory().min(container.unwrap_or(u64::MAX))
}

#[cfg(not(target_os = "linux"))]
fn available() -> u64 {
    u64::MAX
}

/// Checks that `count` items of `size` bytes fit; `what` names them in the error.
pub(crate) fn ensure(count: u64, size: usize, what: &str) -> Result<()> {
    let bytes = u128::from(count) * size as u128;
    if bytes < 1 << 24 {
        return Ok(());
    }
    let fits = bytes <= available().into()
        && usize::try_from(bytes).is_ok_and(|bytes| {
            let mut trial = Vec::<u8>::new();
            let granted = trial.try_reserve_exact(bytes).is_ok();
            // Without this, the optimiser may drop the allocation and take it as granted.
            std::hint::black_box(&trial);
            granted
        });
    if fits {
        return Ok(());
    }
    Err(shortage(what, bytes))
}

/// The error for work that needs this many bytes, and cannot have them.
pub(crate) fn shortage(what: &str, bytes: u128) -> Error {
    let size = match bytes.div_ceil(1 << 20) {
        mebibytes @ ..1024 => format!("{mebibytes} MiB"),
        mebibytes => format!("{:.1} GiB", mebibytes as f64 / 1024.0),
    };
    let message =
        format!("{what} needs {size} of memory, more than is free; free some, or ask for less");
    Error::option(message).with_code("out_of_memory")
}

/// Stops work whose memory grows in steps that cannot fail, while there is still room for the next.
pub(crate) struct Guard<'a> {
    monitor: &'a dyn Monitor,
    /// The bytes that the work holds. They may double between two looks.
    held: &'a AtomicU64,
    /// What it held at the last check.
    checked: AtomicU64,
    what: &'a str,
    shortage: OnceLock<Error>,
}

impl<'a> Guard<'a> {
    /// Runs `work` under a monitor that also watches `held`; `what` names those bytes in the error.
    pub(crate) fn run<T>(
        monitor: &'a dyn Monitor,
        held: &'a AtomicU64,
        what: &'a str,
        work: impl FnOnce(&dyn Monitor) -> Result<T>,
    ) -> Result<T> {
        let guard = Self { monitor, held, checked: 0.into(), what, shortage: OnceLock::new() };
        let outcome = work(&guard);
        guard.shortage.into_inner().map_or(outcome, Err)
    }
}

impl Monitor for Guard<'_> {
    fn should_stop(&self) -> bool {
        let held = self.held.load(Relaxed);
        // A check is slow, so it waits for a quarter more. It asks for room to double and be copied.
        if held / 5 > self.checked.load(Relaxed) / 4 {
            self.checked.store(held, Relaxed);
            if let Err(error) = ensure(held, 3, self.what) {
                self.shortage.get_or_init(|| error);
            }
        }
        self.shortage.get().is_some() || self.monitor.should_stop()
    }

    fn advanced(&self, games: u64) {
        self.monitor.advanced(games);
    }
}
