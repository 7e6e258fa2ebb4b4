//! `wb_game`: rules and options.

use super::Status;
use super::boundary::{Output, answer, create, given, string};
use crate::base::error::ErrorKind;
use crate::base::json;
use crate::game::rules::Game;
use crate::games::any::AnyGame;
use serde_json::{Value, json};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// The game "ducks", "seeds" or "flockers". Its options are a JSON object: "{}" for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_game_new(
    name: *const c_char,
    options: *const c_char,
    out: Option<&mut MaybeUninit<*mut AnyGame>>,
) -> Status {
    // SAFETY: the caller passes C strings or null.
    let (name, options) = unsafe { (string(name, "name"), string(options, "options")) };
    create(out, || {
        let options = json::parse(options?)
            .map_err(|error| error.at("options").of_kind(ErrorKind::Option))?;
        Ok(AnyGame::load(name?, &options)?)
    })
}

/// Frees a game, or nothing for NULL. Its states and matches live on.
#[unsafe(no_mangle)]
pub extern "C" fn wb_game_free(game: Option<Box<AnyGame>>) {
    drop(game);
}

/// The name that `wb_game_new` takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_game_name(
    game: Option<&AnyGame>,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| Ok(given(game, "game")?.name().into()))
}

/// The options that `wb_game_new` takes, normalised, with defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_game_options(
    game: Option<&AnyGame>,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| Ok(given(game, "game")?.options().to_string()))
}

/// How many seats there are.
#[unsafe(no_mangle)]
pub extern "C" fn wb_game_num_players(
    game: Option<&AnyGame>,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    answer(out, || Ok(given(game, "game")?.num_players() as i32))
}

/// Every action's id is below this.
#[unsafe(no_mangle)]
pub extern "C" fn wb_game_num_distinct_actions(
    game: Option<&AnyGame>,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    answer(out, || Ok(given(game, "game")?.num_distinct_actions() as i32))
}

/// Every chance outcome's id is below this.
#[unsafe(no_mangle)]
pub extern "C" fn wb_game_max_chance_outcomes(
    game: Option<&AnyGame>,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    answer(out, || Ok(given(game, "game")?.max_chance_outcomes() as i32))
}

/// The length of an observation.
#[unsafe(no_mangle)]
pub extern "C" fn wb_game_observation_size(
    game: Option<&AnyGame>,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    answer(out, || Ok(given(game, "game")?.observation_size()))
}

/// The parts of an observation in order, as a JSON list of {"name", "offset", "shape", "high"}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_game_observation_layout(
    game: Option<&AnyGame>,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    out.text(|| {
        let fields = given(game, "game")?.observation_layout().iter().map(|field| {
            json!({
                "name": field.name,
                "offset": field.offset,
                "shape": field.shape,
                "high": field.high,
            })
        });
        Ok(fields.collect::<Value>().to_string())
    })
}
