//! What a user interface needs: components, moves, effects and revisions.

use super::Status;
use super::boundary::{Output, actor, answer, given, guard, optional_seat, string};
use crate::games::any::AnyGame;
use crate::session::matches::Match;
use serde_json::Value;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// What a picture of the game is made of, as JSON: cells with their coordinates, the ground, or the
/// cards by number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_game_components(
    game: Option<&AnyGame>,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| Ok(given(game, "game")?.components().to_string()))
}

/// The moves that a seat may make now: a JSON list of {"id", "text", "kind"} with each kind's parts.
/// With `WB_NO_SEAT` they are the mover's, or the chance outcomes, unless those would show a secret.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_moves(
    table: Option<&Match>,
    seat: i32,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| {
        let table = given(table, "table")?;
        Ok(Value::from(table.moves(actor(table, seat)?)?).to_string())
    })
}

/// The effects that an action would have, up to the next chance step or secret, as a JSON list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_preview(
    table: Option<&Match>,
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
        Ok(Value::from(table.preview(text?, actor(table, seat)?)?).to_string())
    })
}

/// As `wb_match_events`, and each event also has "effects": what it moved and changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_events_with_effects(
    table: Option<&Match>,
    seat: i32,
    since: usize,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| {
        let table = given(table, "table")?;
        let seat = optional_seat(table.state().game(), seat)?;
        Ok(Value::from(table.events_with_effects(seat, since)?).to_string())
    })
}

/// A number that goes up whenever the seat's pending decision changes, by an undo too. With
/// `WB_NO_SEAT` it goes up at every play and undo.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_revision(
    table: Option<&Match>,
    seat: i32,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    answer(out, || {
        let table = given(table, "table")?;
        Ok(table.revision(optional_seat(table.state().game(), seat)?)?)
    })
}

/// How many undos there have been. While that stays the same, no event changes.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_undos(
    table: Option<&Match>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    answer(out, || Ok(given(table, "table")?.undos()))
}

/// As `wb_match_play`, but refused with the code "stale" unless this is the seat's revision now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_play_at(
    table: Option<&mut Match>,
    text: *const c_char,
    seat: i32,
    revision: u64,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let text = unsafe { string(text, "text") };
    guard(|| {
        let table = given(table, "table")?;
        let seat = actor(table, seat)?;
        Ok(table.play_at(text?, seat, revision)?)
    })
}
