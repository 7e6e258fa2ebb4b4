//! `wb_game`: rules and options, and simulations of them.

use super::Status;
use super::boundary::{Output, answer, create, given, string};
use crate::base::error::ErrorKind;
use crate::base::json;
use crate::bots::{Bot, agents};
use crate::game::rules::Game;
use crate::games::any::{AnyGame, with_game};
use crate::run::simulation::Simulation;
use serde_json::json;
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
    out.text(|| Ok(given(game, "game")?.layout_json().to_string()))
}

/// Plays many games on this many threads, or on one a core for 0. `bots` has one spec for all seats
/// or one a seat, with spaces between them. It gives a JSON object of "games", "steps", "wins" by
/// seat, "truncated" and "no_winner", which 512 bytes always hold. Every call plays again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wb_simulate(
    game: Option<&AnyGame>,
    games: u64,
    bots: *const c_char,
    seed: u64,
    threads: usize,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> Status {
    // SAFETY: the caller passes a buffer of this capacity, and room for its size.
    let out = unsafe { Output::new(buffer, capacity, needed) };
    // SAFETY: the caller passes a C string or null.
    let bots = unsafe { string(bots, "bots") };
    out.text(|| {
        let game = given(game, "game")?;
        let bots = bots?.split_whitespace().map(str::parse).collect::<Result<Vec<Bot>, _>>()?;
        let simulation = Simulation::new(games).seed(seed);
        let simulation = if threads == 0 { simulation } else { simulation.threads(threads) };
        let results = with_game!(game, game => simulation.count(game, &agents(&bots), &()))?;
        let results = json!({
            "games": results.games,
            "steps": results.steps,
            "wins": results.wins(),
            "truncated": results.truncated,
            "no_winner": results.no_winner,
        });
        Ok(results.to_string())
    })
}
