//! Bots: a decision in one go or in slices, and analysis.

use super::Status;
use super::boundary::{Output, answer, create, given, string};
use crate::bots::Bot;
use crate::bots::thinking::{Thinking, slice};
use crate::session::state::State;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// A bot's action for the seat to move, from that seat's view and the seed alone. The spec is
/// "random", "greedy", "perfect", "mcts" or "expert", with any settings, as in "expert:level=7".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_bot_step(
    spec: *const c_char,
    state: Option<&State>,
    seed: u64,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let spec = unsafe { string(spec, "spec") };
    answer(out, || {
        let (bot, state) = (spec?.parse::<Bot>()?, given(state, "state")?);
        Ok(bot.step(state, seed, &())? as i32)
    })
}

/// What a searching bot makes of a state, as JSON: each seat's "values", and "actions", each with
/// its "action", "text", "probability", "value" and "visits". Every call searches again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_bot_analyze(
    spec: *const c_char,
    state: Option<&State>,
    seed: u64,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    // SAFETY: the caller passes a C string or null.
    let spec = unsafe { string(spec, "spec") };
    out.text(|| {
        Ok(spec?.parse::<Bot>()?.analyze_json(given(state, "state")?, seed, &())?.to_string())
    })
}

/// Starts the decision that `wb_bot_step` would make, to be run in slices. It keeps its own copy of
/// the state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_bot_think(
    spec: *const c_char,
    state: Option<&State>,
    seed: u64,
    out: Option<&mut MaybeUninit<*mut Thinking>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let spec = unsafe { string(spec, "spec") };
    create(out, || Ok(spec?.parse::<Bot>()?.think(given(state, "state")?, seed)?))
}

/// Thinks for about this long on the calling thread, and says whether the bot's budget is spent.
#[unsafe(no_mangle)]
pub extern "C" fn wb_thinking_run(
    thinking: Option<&mut Thinking>,
    seconds: f64,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || Ok(given(thinking, "thinking")?.run(slice(seconds)?, &())?))
}

/// The best action so far.
#[unsafe(no_mangle)]
pub extern "C" fn wb_thinking_best(
    thinking: Option<&Thinking>,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    answer(out, || Ok(given(thinking, "thinking")?.best() as i32))
}

/// Frees a decision, finished or not, or nothing for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wb_thinking_free(thinking: Option<Box<Thinking>>) {
    drop(thinking);
}
