//! The classes `Bot` and `Thinking`, and `simulate`.

use super::convert::{self, Number, Seed, Specs, Text, to_js};
use super::game::Game;
use super::state::State;
use crate::base::error::Result;
use crate::base::rng::{Purpose, Rng};
use crate::bots::any::AnyBot;
use crate::bots::{self, thinking};
use crate::games::any::with_game;
use crate::run::simulation::Simulation;
use js_sys::Array;
use serde_json::json;
use std::time::Duration;
use wasm_bindgen::prelude::*;

/// A way to pick actions. A choice depends only on what the mover knows, and on a seed.
#[wasm_bindgen]
pub struct Bot {
    bot: AnyBot,
    spec: String,
    seeds: Rng,
}

#[wasm_bindgen]
impl Bot {
    /// The bot of a spec, such as "greedy" or "expert:level=3". `seed` decides its decisions' seeds.
    #[wasm_bindgen(constructor)]
    pub fn new(spec: Text, seed: Option<Seed>) -> Result<Bot> {
        let bot: bots::Bot = convert::text("spec", &spec)?.parse()?;
        Self::of(bot.into(), bot.to_string(), seed)
    }

    /// The text that names this bot and its options.
    #[wasm_bindgen(getter)]
    pub fn spec(&self) -> String {
        self.spec.clone()
    }

    /// An action for the seat to move. Each call takes the bot's next seed, unless one is given.
    pub fn step(&mut self, state: &State, seed: Option<Seed>) -> Result<usize> {
        self.with_seed(seed, |bot, seed| bot.step(&state.0, seed, &()))
    }

    /// Starts the decision that `step` would make, to be run in slices.
    pub fn think(&mut self, state: &State, seed: Option<Seed>) -> Result<Thinking> {
        self.with_seed(seed, |bot, seed| bot.think(&state.0, seed)).map(Thinking)
    }

    /// The search's visits and values, or the solver's values and probabilities, by action.
    #[wasm_bindgen(unchecked_return_type = "shapes.Analysis")]
    pub fn analyze(&mut self, state: &State, seed: Option<Seed>) -> Result<JsValue> {
        self.with_seed(seed, |bot, seed| bot.analyze_json(&state.0, seed, &())).map(to_js)
    }

    pub(super) fn of(bot: AnyBot, spec: String, seed: Option<Seed>) -> Result<Self> {
        Ok(Self { bot, spec, seeds: Rng::apart(convert::seed(seed)?, Purpose::BotSeeds) })
    }

    /// A call that fails uses up no seed.
    fn with_seed<T>(
        &mut self,
        seed: Option<Seed>,
        work: impl FnOnce(&AnyBot, u64) -> Result<T>,
    ) -> Result<T> {
        let mut seeds = self.seeds;
        let seed = if seed.is_some() { convert::seed(seed)? } else { seeds.word() };
        work(&self.bot, seed).inspect(|_| self.seeds = seeds)
    }
}

/// A decision under way. It works only within `run`; to cancel it, stop calling that.
#[wasm_bindgen]
pub struct Thinking(thinking::Thinking);

#[wasm_bindgen]
impl Thinking {
    /// Thinks for about this long, or to the end. True once the bot's budget is spent.
    pub fn run(&mut self, seconds: Option<Number>) -> Result<bool> {
        let slice = |seconds: Number| thinking::slice(convert::number("seconds", &seconds)?);
        self.0.run(seconds.map_or(Ok(Duration::MAX), slice)?, &())
    }

    /// The best action so far.
    pub fn best(&self) -> usize {
        self.0.best()
    }
}

/// Plays many games, with one spec for all seats or one a seat. By default play is random, and the
/// seed is 0.
#[wasm_bindgen(unchecked_return_type = "shapes.Results")]
pub fn simulate(
    game: &Game,
    games: Number,
    bots: Option<Specs>,
    seed: Option<Seed>,
) -> Result<JsValue> {
    let seed = if seed.is_some() { convert::seed(seed)? } else { 0 };
    let simulation = Simulation::new(convert::whole("games", &games)?).seed(seed);
    let specs = bots.map_or_else(|| JsValue::from("random"), JsValue::from);
    let specs = specs.dyn_into::<Array>().unwrap_or_else(|spec| Array::of1(&spec));
    let bots = specs.iter().map(|spec| convert::text("a bot's spec", &spec)?.parse());
    let bots = bots.collect::<Result<Vec<bots::Bot>>>()?;
    // `Simulation::run` would also bring in every search once more, for games from outside the crate.
    let results = with_game!(&game.0, game => simulation.count(game, &bots::agents(&bots), &()))?;
    Ok(to_js(json!({
        "games": results.games,
        "steps": results.steps,
        "wins": results.wins(),
        "truncated": results.truncated,
        "noWinner": results.no_winner,
    })))
}
