//! Lists of action ids. Building them takes more of a simple Python loop's time than the rules do.

#![allow(unsafe_code)]

use crate::base::bitset::{ActionSet, bits};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList};

struct Numbers {
    by_id: [Py<PyInt>; ActionSet::CAPACITY],
    /// In Python 3.11 a reference is taken by adding 1 to the object's first word, as that version's
    /// stable ABI does. PyO3 would call into Python for it, as later versions ask.
    has_plain_counts: bool,
}

/// The ids, ascending.
#[inline]
pub(super) fn ids<'py>(py: Python<'py>, set: &ActionSet) -> PyResult<Bound<'py, PyList>> {
    static NUMBERS: PyOnceLock<Numbers> = PyOnceLock::new();
    let Numbers { by_id, has_plain_counts } = NUMBERS.get_or_init(py, || Numbers {
        by_id: std::array::from_fn(|id| PyInt::new(py, id).unbind()),
        has_plain_counts: py.version_info() < (3, 12),
    });
    let used = if set.0[1..] == [0; 3] { set.0[0].count_ones() as usize } else { set.len() };
    // SAFETY: this thread is attached, and holds the GIL in 3.11. Each of the new list's slots is
    // given a reference of its own before any Python code can see the list.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(used as isize))?;
        let mut slot = 0;
        for (numbers, word) in by_id.as_chunks::<64>().0.iter().zip(set.0) {
            for number in bits(word).map(|bit| numbers[bit].as_ptr()) {
                if *has_plain_counts {
                    *number.cast::<ffi::Py_ssize_t>() += 1;
                } else {
                    ffi::Py_INCREF(number);
                }
                ffi::PyList_SetItem(list.as_ptr(), slot, number);
                slot += 1;
            }
        }
        Ok(list.cast_into_unchecked())
    }
}
