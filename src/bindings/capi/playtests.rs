//! Who played a match, the hints that they had, and its review.

use super::Status;
use super::boundary::{self, Output, given, guard, optional_seat, string};
use crate::base::error::ErrorKind;
use crate::base::json;
use crate::bots::Bot;
use crate::session::matches::Match;
use serde_json::json;
use std::ffi::c_char;

/// Who sits where, as a JSON list, or null if that was never set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_players(
    table: Option<&Match>,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| Ok(json!(given(table, "table")?.players()).to_string()))
}

/// Says who sits where: a JSON list with, for each seat, a person's name, "human" or a bot's spec.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_set_players(
    table: Option<&mut Match>,
    players: *const c_char,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let players = unsafe { string(players, "players") };
    guard(|| {
        let table = given(table, "table")?;
        let players = json::parse(players?)
            .map_err(|error| error.at("players").of_kind(ErrorKind::Option))?;
        Ok(table.read_players(&players)?)
    })
}

/// By seat, how many hints were noted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_hints(
    table: Option<&Match>,
    buffer: *mut i32,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    let fitted = |&hints: &u32| i32::try_from(hints).unwrap_or(i32::MAX);
    out.list(|| Ok(given(table, "table")?.hints().iter().map(fitted).collect()))
}

/// Records that a waiting seat was given this move as a hint. It gives a sentence to show with the
/// hint if the move only holds a draw, and otherwise "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_note_hint(
    table: Option<&mut Match>,
    text: *const c_char,
    seat: i32,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    // SAFETY: the caller passes a C string or null.
    let text = unsafe { string(text, "text") };
    out.text(|| {
        let table = given(table, "table")?;
        let (seat, mut noted) = (boundary::seat(table.state().game(), seat)?, table.try_clone()?);
        let words = noted.note_hint(text?, seat)?;
        // A call that fails for a short buffer must change nothing.
        if words.len() < capacity {
            *table = noted;
        }
        Ok(words.into())
    })
}

/// Judges one seat's decisions, or all for `WB_NO_SEAT`, with the bot of this spec, or the default
/// one for "". It gives a JSON list of {"index", "seat", "text", "best", "loss", "verdict",
/// "best_words", "chances"}. Every call searches again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_review(
    table: Option<&Match>,
    spec: *const c_char,
    seat: i32,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    // SAFETY: the caller passes a C string or null.
    let spec = unsafe { string(spec, "spec") };
    out.text(|| {
        let (table, spec) = (given(table, "table")?, spec?);
        let bot = (!spec.is_empty()).then(|| spec.parse::<Bot>()).transpose()?;
        let seat = optional_seat(table.state().game(), seat)?;
        Ok(json!(table.review(bot, seat, &())?).to_string())
    })
}
