//! Refusing work that the machine has no memory for, where an allocation would abort.

use crate::base::error::{Error, Result};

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
        system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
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
    let message = format!("{what} needs {size} of memory, more than is free; use fewer");
    Error::option(message).with_code("out_of_memory")
}
