//! `wb_match`: a state with its history.

use super::Status;
use super::boundary::{
    Output, actor, create, given, guard, legal, optional_seat, seat_list, string,
};
use crate::games::any::AnyGame;
use crate::session::matches::Match;
use crate::session::state::State;
use serde_json::json;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// A new match. The seed and `explicit_chance` are as in `wb_state_new`.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_new(
    game: Option<&AnyGame>,
    seed: u64,
    explicit_chance: bool,
    out: Option<&mut MaybeUninit<*mut Match>>,
) -> Status {
    create(out, || {
        let game = given(game, "game")?;
        Ok(if explicit_chance { Match::explicit(game) } else { Match::new(game, seed) })
    })
}

/// A match that starts from a copy of this state, with its dice.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_from_state(
    state: Option<&State>,
    out: Option<&mut MaybeUninit<*mut Match>>,
) -> Status {
    create(out, || Ok(given(state, "state")?.clone().into()))
}

/// An independent copy, history included.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_clone(
    table: Option<&Match>,
    out: Option<&mut MaybeUninit<*mut Match>>,
) -> Status {
    create(out, || Ok(given(table, "table")?.try_clone()?))
}

/// Frees a match, or nothing for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_free(table: Option<Box<Match>>) {
    drop(table);
}

/// A copy of the state now, as a new handle. Sealed picks that came early are not in it yet.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_state(
    table: Option<&Match>,
    out: Option<&mut MaybeUninit<*mut State>>,
) -> Status {
    create(out, || Ok(given(table, "table")?.state().clone()))
}

/// A state in which that waiting seat is to move, with its unknowns and the dice dealt afresh, as a
/// new handle. This is what to hand a bot.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_determinize(
    table: Option<&Match>,
    seat: i32,
    seed: u64,
    out: Option<&mut MaybeUninit<*mut State>>,
) -> Status {
    create(out, || {
        let table = given(table, "table")?;
        Ok(table.determinize(super::boundary::seat(table.state().game(), seat)?, seed)?)
    })
}

/// The seats that may act now: none at a chance step, or when the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_waiting(
    table: Option<&Match>,
    buffer: *mut i32,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| Ok(seat_list(given(table, "table")?.waiting())))
}

/// Plays an action by its text. With a seat, any other seat's move is refused, and the error is
/// safe to show that seat. With `WB_NO_SEAT`, it is the mover's action or the chance outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_play(
    table: Option<&mut Match>,
    text: *const c_char,
    seat: i32,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let text = unsafe { string(text, "text") };
    guard(|| {
        let table = given(table, "table")?;
        let seat = actor(table, seat)?;
        Ok(table.play(text?, seat)?)
    })
}

/// As `wb_match_play`, by id.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_play_id(table: Option<&mut Match>, action: i32, seat: i32) -> Status {
    guard(|| {
        let table = given(table, "table")?;
        let seat = actor(table, seat)?;
        Ok(table.play_with(seat, |game, position| legal(game, position, action))?)
    })
}

/// Takes back the last play, the chance after it, and the generator's advance.
#[unsafe(no_mangle)]
pub extern "C" fn wb_match_undo(table: Option<&mut Match>) -> Status {
    guard(|| Ok(given(table, "table")?.undo()?))
}

/// As `wb_state_view`, but "legal" also lists the sealed picks that the seat may make early.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_view(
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
        let seat = optional_seat(table.state().game(), seat)?;
        Ok(table.view(seat)?.to_string())
    })
}

/// The steps from index `since` on, as a seat may know them, or a spectator for `WB_NO_SEAT`: a
/// JSON list of {"index", "player", "text"}, with "revealed" on a roll that opens sealed picks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_events(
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
        Ok(json!(table.events(seat, since)?).to_string())
    })
}

/// The whole match, secrets and dice included, as versioned JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_to_json(
    table: Option<&Match>,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| Ok(given(table, "table")?.to_json()?))
}

/// Opens a saved match, from this or any earlier release, checking every step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_from_json(
    json: *const c_char,
    out: Option<&mut MaybeUninit<*mut Match>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let json = unsafe { string(json, "json") };
    create(out, || Ok(Match::from_json(json?)?))
}

/// Writes the match to a file. A failure leaves any old file whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_save(table: Option<&Match>, path: *const c_char) -> Status {
    // SAFETY: the caller passes a C string or null.
    let path = unsafe { string(path, "path") };
    guard(|| Ok(given(table, "table")?.save(path?)?))
}

/// Opens a match from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_match_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut Match>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let path = unsafe { string(path, "path") };
    create(out, || Ok(Match::load(path?)?))
}
