//! Networks as bots, and a search that the caller's own network guides.

use super::Status;
use super::boundary::{Outcome, Output, answer, create, given, string};
use crate::base::error::Error;
use crate::bots::any::AnyBot;
use crate::bots::thinking::Thinking;
use crate::game::inputs::Inputs;
use crate::game::rules::Game;
use crate::search::guided::{Evaluation, Evaluator, Search};
use crate::search::network::Network;
use crate::session::state::State;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

/// Opens a network from the content of a safetensors file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_network_new(
    bytes: *const u8,
    size: usize,
    out: Option<&mut MaybeUninit<*mut Network>>,
) -> Status {
    create(out, || {
        given((!bytes.is_null()).then_some(()), "bytes")?;
        // SAFETY: it is not null, and the caller passes so many bytes.
        Ok(Network::from_bytes(unsafe { std::slice::from_raw_parts(bytes, size) })?)
    })
}

/// Opens a network from a safetensors file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_network_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut Network>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let path = unsafe { string(path, "path") };
    create(out, || Ok(Network::load(path?)?))
}

/// Frees a network, or nothing for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wb_network_free(network: Option<Box<Network>>) {
    drop(network);
}

fn bot(network: Option<&Network>, settings: Outcome<&str>) -> Outcome<AnyBot> {
    Ok(AnyBot::from_network(given(network, "network")?.clone(), settings?)?)
}

/// A network's action for the seat to move. The settings are its search's, as in
/// "simulations=200,method=puct". With "" it runs 64 simulations, and with "simulations=0" it plays
/// its likeliest action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_network_step(
    network: Option<&Network>,
    settings: *const c_char,
    state: Option<&State>,
    seed: u64,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let settings = unsafe { string(settings, "settings") };
    answer(out, || Ok(bot(network, settings)?.step(given(state, "state")?, seed, &())? as i32))
}

/// Starts the decision that `wb_network_step` would make, to be run in slices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_network_think(
    network: Option<&Network>,
    settings: *const c_char,
    state: Option<&State>,
    seed: u64,
    out: Option<&mut MaybeUninit<*mut Thinking>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let settings = unsafe { string(settings, "settings") };
    create(out, || Ok(bot(network, settings)?.think(given(state, "state")?, seed)?))
}

/// What a network makes of a state, as the JSON of `wb_bot_analyze`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_network_analyze(
    network: Option<&Network>,
    settings: *const c_char,
    state: Option<&State>,
    seed: u64,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    // SAFETY: the caller passes a C string or null.
    let settings = unsafe { string(settings, "settings") };
    out.text(|| {
        Ok(bot(network, settings)?.analyze_json(given(state, "state")?, seed, &())?.to_string())
    })
}

/// Your own network. It is given an observation and a mask by action, and writes a logit for each
/// action and a value for each seat, counted from the observer. Both start as 0s. It returns false
/// to end the search with a failure, and must not unwind or change the state that is searched.
pub type Evaluate = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        observation: *const u8,
        mask: *const bool,
        logits: *mut f32,
        values: *mut f32,
    ) -> bool,
>;

fn evaluator(evaluate: Evaluate, context: *mut c_void, state: &State) -> Outcome<impl Evaluator> {
    let (evaluate, players) = (given(evaluate, "evaluate")?, state.game().num_players());
    Ok(move |Inputs { observation, mask, .. }| {
        let (mut logits, mut values) = (vec![0.0; mask.len()], vec![0.0; players]);
        let outputs = (logits.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: the caller passes a function of this type, which keeps within the arrays.
        if unsafe { evaluate(context, observation.as_ptr(), mask.as_ptr(), outputs.0, outputs.1) } {
            Ok(Evaluation { logits, values })
        } else {
            Err(Error::option("the evaluator returned false").with_code("interrupted"))
        }
    })
}

/// As `wb_network_step`, with a search that calls `evaluate` on the calling thread, at most once for
/// the root and once a simulation. `context` is passed on to it, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_search_step(
    evaluate: Evaluate,
    context: *mut c_void,
    settings: *const c_char,
    state: Option<&State>,
    seed: u64,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    // SAFETY: the caller passes a C string or null.
    let settings = unsafe { string(settings, "settings") };
    answer(out, || {
        let (search, state) = (settings?.parse::<Search>()?, given(state, "state")?);
        Ok(search.step(state, &mut evaluator(evaluate, context, state)?, seed, &())? as i32)
    })
}

/// What that search makes of a state, as the JSON of `wb_bot_analyze`. Every call searches again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_search_analyze(
    evaluate: Evaluate,
    context: *mut c_void,
    settings: *const c_char,
    state: Option<&State>,
    seed: u64,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    // SAFETY: the caller passes a C string or null.
    let settings = unsafe { string(settings, "settings") };
    out.text(|| {
        let (search, state) = (settings?.parse::<Search>()?, given(state, "state")?);
        let evaluator = &mut evaluator(evaluate, context, state)?;
        Ok(search.analyze_json(state, evaluator, seed, &())?.to_string())
    })
}
