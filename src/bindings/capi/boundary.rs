//! What crosses the boundary: failures, handles, strings, seats and buffers.

use super::{Status, WB_NO_SEAT};
use crate::base::bitset::{Action, Seats};
use crate::base::error::{Error, ErrorKind, out_of_range};
use crate::game::rules::Game;
use crate::game::show;
use crate::games::any::{AnyGame, AnyPosition};
use crate::session::matches::Match;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) struct Failure(Status, &'static str, String);

pub(super) type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::IllegalAction => Status::WbIllegalAction,
            ErrorKind::Option | ErrorKind::Type => Status::WbBadOption,
            ErrorKind::Format => Status::WbBadFormat,
            ErrorKind::Io => Status::WbIoError,
            ErrorKind::Interrupted => Status::WbInternalError,
        };
        Self(status, error.code(), error.to_string())
    }
}

thread_local! {
    /// Its message and its code.
    static LAST_ERROR: RefCell<[CString; 2]> = RefCell::default();
}

// C may call while its thread is being torn down, so the message is reached with `try_with`.
pub(super) fn last_error(part: usize) -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow()[part].as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs a call's work, turning a failure or a panic into a status and a message.
pub(super) fn guard(work: impl FnOnce() -> Outcome) -> Status {
    let Failure(status, code, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return Status::WbOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
            Failure(Status::WbInternalError, "internal_error", format!("a bug in wingbeat: {text}"))
        }
    };
    let texts =
        [&*message, code].map(|text| CString::new(text.replace('\0', "\\0")).unwrap_or_default());
    let _ = LAST_ERROR.try_with(|last| last.replace(texts));
    status
}

/// The argument of this name, unless it is null.
pub(super) fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| {
        Failure(Status::WbNullPointer, "null_pointer", format!("{name} must not be NULL"))
    })
}

/// Runs a call that gives one value. Nothing is made if there is nowhere to put it.
pub(super) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Outcome<T>,
) -> Status {
    guard(|| {
        given(out, "out")?.write(work()?);
        Ok(())
    })
}

/// Runs a call that gives a new handle.
pub(super) fn create<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    work: impl FnOnce() -> Outcome<T>,
) -> Status {
    answer(out, || Ok(Box::into_raw(Box::new(work()?))))
}

/// The string argument of this name.
///
/// # Safety
/// `text` is null, or ends with a NUL and stays unchanged for `'a`.
pub(super) unsafe fn string<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    given((!text.is_null()).then_some(()), name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|error| {
        Failure(
            Status::WbBadUtf8,
            "bad_utf8",
            format!("{name} is not UTF-8, at byte {}", error.valid_up_to()),
        )
    })
}

/// A seat of this game.
pub(super) fn seat(game: &AnyGame, seat: i32) -> Outcome<usize> {
    let seats = 0..=game.num_players() - 1;
    let found = usize::try_from(seat).ok().filter(|seat| seats.contains(seat));
    Ok(found.ok_or_else(|| out_of_range("seat", seat, &seats))?)
}

/// A seat of this game, or none.
pub(super) fn optional_seat(game: &AnyGame, number: i32) -> Outcome<Option<usize>> {
    (number != WB_NO_SEAT).then(|| seat(game, number)).transpose()
}

/// The seat that acts or asks in a match, if there is one.
pub(super) fn actor(table: &Match, seat: i32) -> Outcome<Option<usize>> {
    if seat == super::WB_NULL_SEAT {
        table.check_null_seat("null")?;
        return Ok(None);
    }
    optional_seat(table.state().game(), seat)
}

/// The id, if it is legal here.
pub(super) fn legal(
    game: &AnyGame,
    position: &AnyPosition,
    id: i32,
) -> crate::base::error::Result<Action> {
    let action = Action::try_from(id).map_err(|_| show::refuse_id(game, position, id.into()))?;
    show::check(game, position, action)
}

pub(super) fn seat_list(seats: Seats) -> Vec<i32> {
    seats.iter().map(|seat| seat as i32).collect()
}

/// A caller's `(buffer, capacity, &needed)`.
pub(super) struct Output<T> {
    buffer: *mut T,
    capacity: usize,
    needed: *mut usize,
}

impl<T: Copy> Output<T> {
    /// # Safety
    /// While the result lives, `buffer` is null or has room for `capacity` items, and `needed` is
    /// null or has room for one.
    pub(super) unsafe fn new(buffer: *mut T, capacity: usize, needed: *mut usize) -> Self {
        Self { buffer, capacity, needed }
    }

    /// Runs a call that gives a list. It writes all of it or none.
    pub(super) fn list(self, work: impl FnOnce() -> Outcome<Vec<T>>) -> Status {
        let Self { buffer, capacity, needed } = self;
        guard(|| {
            given((!needed.is_null()).then_some(()), "needed")?;
            given((!buffer.is_null() || capacity == 0).then_some(()), "buffer")?;
            let items = work()?;
            let count = items.len();
            // SAFETY: it is not null, and `new`'s caller vouches for the rest.
            unsafe { needed.write(count) };
            if count > capacity {
                let message = format!("capacity must be at least {count}, not {capacity}");
                return Err(Failure(Status::WbShortBuffer, "short_buffer", message));
            }
            if count > 0 {
                // SAFETY: the buffer has room, so it is not null; `items` is ours and lies elsewhere.
                unsafe { buffer.copy_from_nonoverlapping(items.as_ptr(), count) };
            }
            Ok(())
        })
    }
}

impl Output<c_char> {
    /// Runs a call that gives a string.
    pub(super) fn text(self, work: impl FnOnce() -> Outcome<String>) -> Status {
        self.list(|| Ok(work()?.bytes().chain([0]).map(|byte| byte as c_char).collect()))
    }
}
