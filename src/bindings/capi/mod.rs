//! The C interface. It converts and validates, and holds no rule.
//!
//! cbindgen makes `include/wingbeat.h` from these files, doc comments included, so they are written
//! for C programmers. `cbindgen.toml` has the contract that every `unsafe` block here rests on.
//! Handles and single outputs arrive as optional references, so that none can be used unchecked.

#![allow(unsafe_code, reason = "the C boundary")]

mod bots;
mod boundary;
mod games;
mod interface;
mod matches;
mod networks;
mod playtests;
mod states;

use std::ffi::c_char;

/// The current player at a chance step.
#[allow(dead_code, reason = "it is for the header")]
pub const WB_CHANCE: i32 = -1;

/// The current player once the game is over.
#[allow(dead_code, reason = "it is for the header")]
pub const WB_TERMINAL: i32 = -4;

/// In place of a seat: a spectator in views and events, and whoever is to move in a play.
pub const WB_NO_SEAT: i32 = -2;

/// For bindings: a seat that their caller passed as null. In plays, moves and previews it is refused
/// in a game with secrets, and otherwise is `WB_NO_SEAT`.
pub const WB_NULL_SEAT: i32 = -3;

/// How a call went. Later releases may add failures.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum Status {
    /// It worked.
    WbOk = 0,
    /// The rules do not allow this action now.
    WbIllegalAction = 1,
    /// A game's name, an option, a deck, a bot's spec or a seat is not accepted.
    WbBadOption = 2,
    /// A save cannot be opened, or a match is too long to save.
    WbBadFormat = 3,
    /// A file could not be read or written.
    WbIoError = 4,
    /// A pointer is null.
    WbNullPointer = 5,
    /// A string is not UTF-8.
    WbBadUtf8 = 6,
    /// The output needs more room, and `*needed` says how much.
    WbShortBuffer = 7,
    /// A bug in the library. Free the handles that the call was given.
    WbInternalError = 8,
}

/// The library's version, such as "0.3.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn wb_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The message of this thread's latest failure, or "" if there has been none. Do not free it. It
/// lasts until the thread's next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn wb_last_error() -> *const c_char {
    boundary::last_error(0)
}

/// That failure's code: a word that never changes, such as "illegal", "unreadable", "not_your_turn",
/// "game_over" or "stale". It lasts as the message does.
#[unsafe(no_mangle)]
pub extern "C" fn wb_last_error_code() -> *const c_char {
    boundary::last_error(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ffi::CStr;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(boundary::guard(|| panic!("{} went wrong", 7)), Status::WbInternalError);
        // SAFETY: the message is a C string, and lasts until the next failure.
        let message = unsafe { CStr::from_ptr(wb_last_error()) };
        assert_eq!(message, c"a bug in wingbeat: 7 went wrong");
    }
}
