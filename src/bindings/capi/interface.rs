//! What a user interface needs: components, moves, effects and revisions.

use super::Status;
use super::boundary::{Output, actor, answer, given, guard, legal, optional_seat, string};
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

/// As `wb_match_events`, and each event also has "effects", which is what it moved and changed, and
/// "words", which tell of it in plain sentences.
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
        Ok(table.story_json(seat, since)?)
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

/// As `wb_match_play_at`, by id.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_play_id_at(
    table: Option<&mut Match>,
    action: i32,
    seat: i32,
    revision: u64,
) -> Status {
    guard(|| {
        let table = given(table, "table")?;
        let seat = actor(table, seat)?;
        table.check_revision(seat, revision.into())?;
        Ok(table.play_with(seat, |game, position| legal(game, position, action))?)
    })
}

/// `wb_match_view` as an SVG picture. A `narrow` one is laid out for a phone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_svg(
    table: Option<&Match>,
    seat: i32,
    narrow: bool,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| {
        let table = given(table, "table")?;
        let seat = optional_seat(table.state().game(), seat)?;
        Ok(if narrow { table.to_narrow_svg(seat) } else { table.to_svg(seat) }?)
    })
}
