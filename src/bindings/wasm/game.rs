//! The class `Game`.

use super::convert::{self, Options, Text, to_js};
use crate::base::error::Result;
use crate::game::rules::Game as _;
use crate::games::any::AnyGame;
use serde_json::json;
use wasm_bindgen::prelude::*;

/// A game's rules, with its options. It never changes.
#[wasm_bindgen]
pub struct Game(pub(super) AnyGame);

#[wasm_bindgen]
impl Game {
    /// The game of this name: "ducks", "seeds" or "flockers".
    #[wasm_bindgen(constructor)]
    pub fn new(name: Text, options: Option<Options>) -> Result<Game> {
        let options = options.map_or(Ok(json!({})), |given| convert::from_js("options", &given))?;
        AnyGame::load(&convert::text("name", &name)?, &options).map(Self)
    }

    /// The name that the constructor takes.
    #[wasm_bindgen(getter, unchecked_return_type = "shapes.GameName")]
    pub fn name(&self) -> String {
        self.0.name().into()
    }

    /// A normalised copy of the options, with defaults filled in.
    #[wasm_bindgen(getter, unchecked_return_type = "shapes.Options")]
    pub fn options(&self) -> JsValue {
        to_js(self.0.options())
    }

    /// How many seats there are.
    #[wasm_bindgen(js_name = numPlayers)]
    pub fn num_players(&self) -> usize {
        self.0.num_players()
    }

    /// Every action's id is below this.
    #[wasm_bindgen(js_name = numDistinctActions)]
    pub fn num_distinct_actions(&self) -> usize {
        self.0.num_distinct_actions()
    }

    /// Every chance outcome's id is below this.
    #[wasm_bindgen(js_name = maxChanceOutcomes)]
    pub fn max_chance_outcomes(&self) -> usize {
        self.0.max_chance_outcomes()
    }

    /// The parts of an observation, in order.
    #[wasm_bindgen(js_name = observationLayout, unchecked_return_type = "shapes.Field[]")]
    pub fn observation_layout(&self) -> JsValue {
        to_js(self.0.layout_json())
    }

    /// Whether one seat can know what another does not.
    #[wasm_bindgen(js_name = hasSecrets)]
    pub fn has_secrets(&self) -> bool {
        self.0.has_secrets()
    }

    /// The cells with their coordinates, the ground, or the cards by number.
    #[wasm_bindgen(unchecked_return_type = "shapes.Components")]
    pub fn components(&self) -> JsValue {
        to_js(self.0.components())
    }
}
