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
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    system.available_memory().min(left_in_cgroups("/sys/fs/cgroup".as_ref(), &groups))
}

/// The least that the process's control groups, or any above them, have left. `groups` is the text
/// of `/proc/self/cgroup`. sysinfo reads only the topmost group, in the versions for our oldest Rust.
#[cfg(target_os = "linux")]
fn left_in_cgroups(mount: &std::path::Path, groups: &str) -> u64 {
    let mut least = u64::MAX;
    for line in groups.lines() {
        let (folder, own, limit, used) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", own] => ("", own, "memory.max", "anon "),
            [_, "memory", own] => ("memory", own, "memory.limit_in_bytes", "total_rss "),
            _ => continue,
        };
        for group in std::path::Path::new(own.trim_start_matches('/')).ancestors() {
            let number = |file: &str, key: &str| {
                let text =
                    std::fs::read_to_string(mount.join(folder).join(group).join(file)).ok()?;
                text.lines().find_map(|line| line.strip_prefix(key)?.parse::<u64>().ok())
            };
            if let Some(limit) = number(limit, "") {
                least = least.min(limit.saturating_sub(number("memory.stat", used).unwrap_or(0)));
            }
        }
    }
    least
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("pod/memory.max", "1000\n"),
            ("pod/memory.stat", "anon_thp 5\nanon 300\n"),
            ("pod/job/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "9000\n"),
            ("memory/job/memory.limit_in_bytes", "500\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_rss 100\n"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let left = |groups| super::left_in_cgroups(mount.path(), groups);
        assert_eq!(left("0::/pod/job\n"), 700);
        assert_eq!(left("5:cpu:/\n4:memory:/job\n0::/\n"), 400);
        assert_eq!(left("4:memory:/not/mounted/here\n"), 9000);
        assert_eq!(left("0::/\n"), u64::MAX);
    }
}
