//! Refusing work that the machine has no memory for, where an allocation would abort.

use crate::{Error, Result};

/// The number after `label` in a system file.
fn read_number(path: &str, label: &str) -> Option<u128> {
    let text = std::fs::read_to_string(path).ok()?;
    text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

/// Checks that `count` items of `size` bytes fit; `what` names them in the error.
pub(crate) fn ensure(count: u64, size: usize, what: &str) -> Result<()> {
    let bytes = u128::from(count) * size as u128;
    if bytes < 1 << 24 {
        return Ok(());
    }
    // Linux grants more than it has, and kills the process later. Elsewhere these files are absent.
    let free = read_number("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10);
    let allowed = read_number("/sys/fs/cgroup/memory.max", "");
    let fits = free.into_iter().chain(allowed).all(|limit| bytes <= limit)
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
    let gib = bytes as f64 / f64::from(1 << 30);
    Err(Error::option(format!("{what} needs {gib:.1} GiB of memory, more than is free; use fewer")))
}
