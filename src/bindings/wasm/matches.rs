//! The class `Match`.

use super::convert::{self, IdOrText, Number, Seed, Text, to_js, viewer};
use super::game::Game;
use super::state::State;
use crate::base::error::Result;
use crate::bots::Bot;
use crate::session::{matches, picture};
use js_sys::{Array, JSON};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "readonly string[]")]
    pub type Players;
}

/// A game with its history, for interfaces, undo and saves. A call that throws changes nothing.
#[wasm_bindgen]
pub struct Match(matches::Match);

impl Match {
    /// The seat that acts or asks, which is the first of these arguments. They come as a list, since
    /// only so does leaving it out differ from passing `undefined`.
    fn actor(&self, arguments: &Array) -> Result<Option<usize>> {
        match arguments.iter().next() {
            None => Ok(None),
            Some(seat) if seat.is_null_or_undefined() => {
                self.0.check_null_seat("null or undefined").map(|()| None)
            }
            Some(seat) => convert::whole("seat", &seat).map(Some),
        }
    }
}

#[wasm_bindgen]
impl Match {
    /// A new match in which chance resolves by itself, from `seed` or from one that the system gives.
    #[wasm_bindgen(constructor)]
    pub fn new(game: &Game, seed: Option<Seed>, players: Option<Players>) -> Result<Match> {
        let mut new = Self(matches::Match::new(&game.0, convert::seed(seed)?));
        new.set_players(players).map(|()| new)
    }

    /// A match that starts from a copy of this state, with its dice.
    #[wasm_bindgen(js_name = fromState)]
    pub fn from_state(state: &State) -> Match {
        Self(state.0.clone().into())
    }

    /// An independent copy, history included.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> Result<Match> {
        self.0.try_clone().map(Self)
    }

    /// Who sits where: for each seat a person's name, "human" or a bot's spec. Saves keep it.
    #[wasm_bindgen(getter, unchecked_return_type = "string[] | null")]
    pub fn players(&self) -> JsValue {
        to_js(self.0.players())
    }

    /// Says who sits where.
    #[wasm_bindgen(setter)]
    pub fn set_players(&mut self, players: Option<Players>) -> Result<()> {
        let players = players.map(|players| convert::from_js("players", &players)).transpose()?;
        self.0.read_players(&players.unwrap_or_default())
    }

    /// By seat, how many hints were noted. An undo takes none back.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn hints(&self) -> JsValue {
        to_js(self.0.hints())
    }

    /// Records that a waiting seat was given this move as a hint. It gives a sentence to show with
    /// the hint if the move only holds a draw, and otherwise an empty text.
    #[wasm_bindgen(js_name = noteHint)]
    pub fn note_hint(&mut self, action: IdOrText, seat: Number) -> Result<String> {
        let find = |game: &_, position: &_| convert::action(game, position, &action);
        self.0.note_hint_with(convert::whole("seat", &seat)?, find).map(String::from)
    }

    /// Judges each decision, or only one seat's, on what its seat knew then. `bot` is a spec, by
    /// default `expert` at level 8. To work in slices, give the events from `since` to before `until`.
    #[wasm_bindgen(unchecked_return_type = "shapes.Judgement[]")]
    pub fn review(
        &self,
        bot: Option<Text>,
        seat: Option<Number>,
        since: Option<Number>,
        until: Option<Number>,
    ) -> Result<JsValue> {
        let bot = bot.map_or(Ok(Bot::reviewer()), |spec| convert::text("bot", &spec)?.parse())?;
        let since = since.map_or(Ok(0), |since| convert::whole("since", &since))?;
        let until = until.map_or(Ok(usize::MAX), |until| convert::whole("until", &until))?;
        let analyze = &mut |state: &_, seed| bot.analyze_json(state, seed, &());
        self.0.review_with(viewer(seat)?, since..until, analyze).map(to_js)
    }

    /// A new match that stops at chance steps, for the caller to play the outcomes.
    pub fn explicit(game: &Game) -> Match {
        Self(matches::Match::explicit(&game.0))
    }

    /// The game being played.
    #[wasm_bindgen(getter)]
    pub fn game(&self) -> Game {
        Game(self.0.state().game().clone())
    }

    /// A copy of the state now. Sealed picks that came early are not in it yet.
    #[wasm_bindgen(getter)]
    pub fn state(&self) -> State {
        State(self.0.state().clone())
    }

    /// The seats that may act now.
    #[wasm_bindgen(unchecked_return_type = "number[]")]
    pub fn waiting(&self) -> Array {
        self.0.waiting().iter().map(JsValue::from).collect()
    }

    /// What a seat may do now. Without one, the mover's moves or the chance outcomes, unless those
    /// would show a secret.
    #[wasm_bindgen(variadic, unchecked_return_type = "shapes.Move[]")]
    pub fn moves(
        &self,
        #[wasm_bindgen(unchecked_param_type = "[seat?: number | null]")] rest: &Array,
    ) -> Result<JsValue> {
        self.0.moves(self.actor(rest)?).map(to_js)
    }

    /// The effects that an action would have, up to the next chance step or secret.
    #[wasm_bindgen(variadic, unchecked_return_type = "shapes.Effect[]")]
    pub fn preview(
        &self,
        action: IdOrText,
        #[wasm_bindgen(unchecked_param_type = "[seat?: number | null]")] rest: &Array,
    ) -> Result<JsValue> {
        let find = |game: &_, position: &_| convert::action(game, position, &action);
        self.0.preview_with(self.actor(rest)?, find).map(to_js)
    }

    /// Plays an action by id or by text. With a seat, any other seat's move is refused. With a
    /// revision, it is refused as "stale" unless that is the seat's revision now. In a game with
    /// secrets the seat may be left out, but may not be `null` or `undefined`.
    #[wasm_bindgen(variadic)]
    pub fn play(
        &mut self,
        action: IdOrText,
        #[wasm_bindgen(unchecked_param_type = "[seat?: number | null, revision?: number | null]")]
        rest: &Array,
    ) -> Result<()> {
        let (seat, revision) = (self.actor(rest)?, rest.get(1));
        if !revision.is_null_or_undefined() {
            self.0.check_revision(seat, convert::whole("revision", &revision)?)?;
        }
        self.0.play_with(seat, |game, position| convert::action(game, position, &action))
    }

    /// A state in which that waiting seat is to move, with its unknowns and the dice dealt afresh.
    /// This is what to hand a bot.
    pub fn determinize(&self, seat: Number, seed: Option<Seed>) -> Result<State> {
        self.0.determinize(convert::whole("seat", &seat)?, convert::seed(seed)?).map(State)
    }

    /// Takes back the last play and the chance after it. The dice rewind too.
    pub fn undo(&mut self) -> Result<()> {
        self.0.undo()
    }

    /// How many undos there have been. While that stays the same, no event changes.
    pub fn undos(&self) -> f64 {
        self.0.undos() as f64
    }

    /// A number that goes up whenever a seat's pending decision changes, or at every play and undo.
    pub fn revision(&self, seat: Option<Number>) -> Result<f64> {
        Ok(self.0.revision(viewer(seat)?)? as f64)
    }

    /// The steps from index `since` on, as a seat may know them, and if asked with their effects
    /// and words.
    #[wasm_bindgen(unchecked_return_type = "shapes.Event[]")]
    pub fn events(
        &self,
        seat: Option<Number>,
        since: Option<Number>,
        effects: Option<bool>,
    ) -> Result<JsValue> {
        let since = since.map_or(Ok(0), |since| convert::whole("since", &since))?;
        if effects == Some(true) {
            Ok(JSON::parse(&self.0.story_json(viewer(seat)?, since)?).expect("it is JSON"))
        } else {
            self.0.events(viewer(seat)?, since).map(to_js)
        }
    }

    /// What a seat may know, or a spectator.
    #[wasm_bindgen(unchecked_return_type = "shapes.View")]
    pub fn view(&self, seat: Option<Number>) -> Result<JsValue> {
        self.0.view(viewer(seat)?).map(to_js)
    }

    /// That view as an SVG image. A `narrow` one is laid out for a phone.
    #[wasm_bindgen(js_name = toSvg)]
    pub fn to_svg(&self, seat: Option<Number>, narrow: Option<bool>) -> Result<String> {
        let view = self.0.view(viewer(seat)?)?;
        Ok(picture::draw(self.0.state().game(), &view, narrow == Some(true)))
    }

    /// The whole match, secrets and dice included, as versioned JSON.
    #[wasm_bindgen(js_name = toJson)]
    pub fn to_json(&self) -> Result<String> {
        self.0.to_json()
    }

    /// Opens a match saved by any binding, in this or any earlier release, checking every step.
    #[wasm_bindgen(js_name = fromJson)]
    pub fn from_json(text: Text) -> Result<Match> {
        matches::Match::from_json(&convert::text("a save", &text)?).map(Self)
    }
}
