//! `wb_state`: a game in progress, and bots' choices in it.

use super::Status;
use super::boundary::{
    self, Output, answer, create, given, guard, legal, optional_seat, seat_list, string,
};
use crate::base::rng::{Purpose, Rng};
use crate::game::rules::Turn;
use crate::games::any::AnyGame;
use crate::session::state::State;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// A new game, in which chance resolves by itself from the seed. With `explicit_chance` the seed is
/// unused, and the state stops at each chance step for the caller to apply an outcome.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_new(
    game: Option<&AnyGame>,
    seed: u64,
    explicit_chance: bool,
    out: Option<&mut MaybeUninit<*mut State>>,
) -> Status {
    create(out, || {
        let game = given(game, "game")?;
        Ok(if explicit_chance { State::explicit(game) } else { State::new(game, seed) })
    })
}

/// A copy that continues identically, dice included. `explicit_chance` drops the dice.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_clone(
    state: Option<&State>,
    explicit_chance: bool,
    out: Option<&mut MaybeUninit<*mut State>>,
) -> Status {
    create(out, || {
        let copy = given(state, "state")?.clone();
        Ok(if explicit_chance { copy.with_generator(None) } else { copy })
    })
}

/// Frees a state, or nothing for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_free(state: Option<Box<State>>) {
    drop(state);
}

/// The game being played, as a new handle.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_game(
    state: Option<&State>,
    out: Option<&mut MaybeUninit<*mut AnyGame>>,
) -> Status {
    create(out, || Ok(given(state, "state")?.game().clone()))
}

/// The seat to move, `WB_CHANCE` or `WB_TERMINAL`.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_current_player(
    state: Option<&State>,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    answer(out, || Ok(given(state, "state")?.turn().number()))
}

/// The mover's actions, ascending; the outcomes at a chance step; none once the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_legal_actions(
    state: Option<&State>,
    buffer: *mut i32,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| Ok(given(state, "state")?.legal_actions().iter().map(|id| id as i32).collect()))
}

/// For each action id, 1 if it is legal and else 0. All are 0 when no seat is to move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_legal_actions_mask(
    state: Option<&State>,
    buffer: *mut u8,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| {
        let state = given(state, "state")?;
        let (legal, moving) = (state.legal_actions(), matches!(state.turn(), Turn::Seat(_)));
        let ids = 0..state.game().num_distinct_actions();
        Ok(ids.map(|id| u8::from(moving && legal.contains(id))).collect())
    })
}

/// At a chance step, the probability of each outcome in `wb_state_legal_actions`; else none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_chance_probabilities(
    state: Option<&State>,
    buffer: *mut f64,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| {
        let outcomes = given(state, "state")?.chance_outcomes();
        Ok(outcomes.into_iter().map(|(_, probability)| probability).collect())
    })
}

/// Takes an action or a chance outcome, by id.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_apply_action(state: Option<&mut State>, action: i32) -> Status {
    guard(|| {
        let state = given(state, "state")?;
        state.apply_legal(legal(state.game(), state.position(), action)?);
        Ok(())
    })
}

/// Takes an action or a chance outcome, by text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_apply_text(
    state: Option<&mut State>,
    text: *const c_char,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let text = unsafe { string(text, "text") };
    guard(|| Ok(given(state, "state")?.apply_text(text?)?))
}

/// The text of a legal action or outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_action_to_string(
    state: Option<&State>,
    action: i32,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| {
        let state = given(state, "state")?;
        Ok(state.action_to_string(legal(state.game(), state.position(), action)?)?)
    })
}

/// The id of a legal action or outcome. Letter case and extra spaces are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_string_to_action(
    state: Option<&State>,
    text: *const c_char,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let text = unsafe { string(text, "text") };
    answer(out, || Ok(given(state, "state")?.string_to_action(text?)? as i32))
}

/// Whether `max_turns`, and not the rules, has ended the game.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_is_truncated(
    state: Option<&State>,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || Ok(given(state, "state")?.is_truncated()))
}

/// The seats that have won: none until the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_winners(
    state: Option<&State>,
    buffer: *mut i32,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| Ok(seat_list(given(state, "state")?.winners())))
}

/// Each seat's return, from -1 to 1: all 0 until the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_returns(
    state: Option<&State>,
    buffer: *mut f64,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| Ok(given(state, "state")?.returns()))
}

/// Each seat's progress, in the game's natural measure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_scores(
    state: Option<&State>,
    buffer: *mut i32,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| Ok(given(state, "state")?.scores()))
}

/// A hash of the position, secrets included. It may change between releases.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_key(
    state: Option<&State>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    answer(out, || Ok(given(state, "state")?.key()))
}

/// Whether two states have the same game and position. Their dice may differ.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_equal(
    state: Option<&State>,
    other: Option<&State>,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || Ok(given(state, "state")? == given(other, "other")?))
}

/// What a seat may know, or a spectator for `WB_NO_SEAT`, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_view(
    state: Option<&State>,
    seat: i32,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| {
        let state = given(state, "state")?;
        Ok(state.view(optional_seat(state.game(), seat)?)?.to_string())
    })
}

/// What a seat may know, or a spectator for `WB_NO_SEAT`, as an SVG picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_svg(
    state: Option<&State>,
    seat: i32,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| {
        let state = given(state, "state")?;
        Ok(state.to_svg(optional_seat(state.game(), seat)?)?)
    })
}

/// A seat's view as a flat array, laid out as `wb_game_observation_layout` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_observation(
    state: Option<&State>,
    seat: i32,
    buffer: *mut u8,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.list(|| {
        let state = given(state, "state")?;
        Ok(state.observation(boundary::seat(state.game(), seat)?)?)
    })
}

/// A state drawn evenly from those that give the seat the same view, with new dice or, with
/// `explicit_chance`, none.
#[unsafe(no_mangle)]
pub extern "C" fn wb_state_determinize(
    state: Option<&State>,
    seat: i32,
    seed: u64,
    explicit_chance: bool,
    out: Option<&mut MaybeUninit<*mut State>>,
) -> Status {
    create(out, || {
        let (state, mut rng) = (given(state, "state")?, Rng::apart(seed, Purpose::Determinization));
        let drawn = state.determinize(boundary::seat(state.game(), seat)?, &mut rng)?;
        Ok(drawn.with_generator((!explicit_chance).then_some(rng)))
    })
}

/// The whole state, secrets and dice included, as versioned JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_to_json(
    state: Option<&State>,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| Ok(given(state, "state")?.to_json()))
}

/// Opens a saved state, from this or any earlier release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_state_from_json(
    json: *const c_char,
    out: Option<&mut MaybeUninit<*mut State>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let json = unsafe { string(json, "json") };
    create(out, || Ok(State::from_json(json?)?))
}
