//! The class `State`.

use super::convert::{self, IdOrText, Number, Seed, Text, to_js, viewer};
use super::game::Game;
use crate::base::error::Result;
use crate::base::rng::{Purpose, Rng};
use crate::game::rules::Turn;
use crate::session::{picture, state};
use wasm_bindgen::prelude::*;

/// A game in progress, with no history. A call that throws changes nothing.
#[wasm_bindgen]
pub struct State(pub(super) state::State);

#[wasm_bindgen]
impl State {
    /// A new game in which chance resolves by itself, from `seed` or from one that the system gives.
    #[wasm_bindgen(constructor)]
    pub fn new(game: &Game, seed: Option<Seed>) -> Result<State> {
        Ok(Self(state::State::new(&game.0, convert::seed(seed)?)))
    }

    /// A new game that stops at chance steps, for the caller to supply the outcomes.
    pub fn explicit(game: &Game) -> State {
        Self(state::State::explicit(&game.0))
    }

    /// The game being played.
    #[wasm_bindgen(getter)]
    pub fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    /// A copy that continues identically, dice included.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> State {
        Self(self.0.clone())
    }

    /// The seat to move, −1 at a chance step, or −4 when the game is over.
    #[wasm_bindgen(js_name = currentPlayer)]
    pub fn current_player(&self) -> i32 {
        self.0.turn().number()
    }

    /// Whether the game is over.
    #[wasm_bindgen(js_name = isTerminal)]
    pub fn is_terminal(&self) -> bool {
        self.0.turn() == Turn::Over
    }

    /// Whether `max_turns`, and not the rules, has ended the game.
    #[wasm_bindgen(js_name = isTruncated)]
    pub fn is_truncated(&self) -> bool {
        self.0.is_truncated()
    }

    /// The ids of the mover's actions, or of the outcomes at a chance step.
    #[wasm_bindgen(js_name = legalActions, unchecked_return_type = "number[]")]
    pub fn legal_actions(&self) -> js_sys::Array {
        self.0.legal_actions().iter().map(JsValue::from).collect()
    }

    /// Each outcome with its probability; none unless this is a chance step.
    #[wasm_bindgen(js_name = chanceOutcomes, unchecked_return_type = "[number, number][]")]
    pub fn chance_outcomes(&self) -> JsValue {
        to_js(self.0.chance_outcomes())
    }

    /// Takes an action or a chance outcome, by id or by text.
    #[wasm_bindgen(js_name = applyAction)]
    pub fn apply_action(&mut self, action: IdOrText) -> Result<()> {
        self.find(&action).map(|action| self.0.apply_legal(action))
    }

    /// The text of a legal action or outcome.
    #[wasm_bindgen(js_name = actionToString)]
    pub fn action_to_string(&self, action: Number) -> Result<String> {
        self.0.action_to_string(self.find(&action)?)
    }

    /// The id of a legal action or outcome.
    #[wasm_bindgen(js_name = stringToAction)]
    pub fn string_to_action(&self, text: Text) -> Result<usize> {
        self.0.string_to_action(&convert::text("text", &text)?)
    }

    fn find(&self, action: &JsValue) -> Result<usize> {
        convert::action(self.0.game(), self.0.position(), action)
    }

    /// Who has won: nobody until the game is over.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn winners(&self) -> js_sys::Array {
        self.0.winners().iter().map(JsValue::from).collect()
    }

    /// Each seat's return: all 0 until the game is over.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn returns(&self) -> JsValue {
        to_js(self.0.returns())
    }

    /// Each seat's progress, in the game's natural measure.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn scores(&self) -> JsValue {
        to_js(self.0.scores())
    }

    /// What a seat may know, or a spectator.
    #[wasm_bindgen(unchecked_return_type = "shapes.View")]
    pub fn view(&self, seat: Option<Number>) -> Result<JsValue> {
        self.0.view(viewer(seat)?).map(to_js)
    }

    /// A seat's view as the flat array that a network reads.
    pub fn observation(&self, seat: Number) -> Result<Vec<u8>> {
        self.0.observation(convert::whole("seat", &seat)?)
    }

    /// By action id, 1 if it is legal. All are 0 when no seat is to move.
    #[wasm_bindgen(js_name = legalActionsMask)]
    pub fn legal_actions_mask(&self) -> Vec<u8> {
        let (legal, moving) = (self.0.legal_actions(), matches!(self.0.turn(), Turn::Seat(_)));
        let ids = 0..self.0.game().num_distinct_actions();
        ids.map(|id| u8::from(moving && legal.contains(id))).collect()
    }

    /// A state drawn evenly from those that give the seat the same view, with new dice.
    pub fn determinize(&self, seat: Number, seed: Option<Seed>) -> Result<State> {
        let mut rng = Rng::apart(convert::seed(seed)?, Purpose::Determinization);
        let drawn = self.0.determinize(convert::whole("seat", &seat)?, &mut rng)?;
        Ok(Self(drawn.with_generator(Some(rng))))
    }

    /// A hash of the position, secrets included. It may differ between releases and platforms.
    pub fn key(&self) -> u64 {
        self.0.key()
    }

    /// Whether two states have the same game and position. Their dice may differ.
    pub fn equals(&self, other: &State) -> bool {
        self.0 == other.0
    }

    /// A seat's view as an SVG image, or a spectator's. A `narrow` one is laid out for a phone.
    #[wasm_bindgen(js_name = toSvg)]
    pub fn to_svg(&self, seat: Option<Number>, narrow: Option<bool>) -> Result<String> {
        Ok(picture::draw(self.0.game(), &self.0.view(viewer(seat)?)?, narrow == Some(true)))
    }

    /// The whole state, secrets and dice included, as versioned JSON.
    #[wasm_bindgen(js_name = toJson)]
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Opens a state saved by any binding, in this or any earlier release.
    #[wasm_bindgen(js_name = fromJson)]
    pub fn from_json(text: Text) -> Result<State> {
        state::State::from_json(&convert::text("a save", &text)?).map(Self)
    }
}
