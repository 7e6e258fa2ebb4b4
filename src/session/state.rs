//! A position with its game and its dice, checked at every call.

use super::save;
use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::error::{Result, in_range};
use crate::base::json::{self, Generator};
use crate::base::monitor::{Monitor, Poller};
use crate::base::rng::{KeyHasher, Rng};
use crate::game::observation::Viewer;
use crate::game::playout;
use crate::game::rules::{Game, Turn};
use crate::game::show::{self, Show};
use crate::games::any::{AnyGame, AnyPosition, Member, with_game};
use serde_json::{Value, json};
use std::hash::{Hash, Hasher};

/// The deepest [`State::perft`].
pub(crate) const MAX_DEPTH: usize = 255;

/// A game in progress. It keeps no history, and a clone continues identically, dice included.
///
/// A call that fails changes nothing. `==` compares the game and the position, but not the dice.
///
/// ```
/// use wingbeat::{Ducks, DucksOptions, State, Turn};
///
/// let mut state = State::new(Ducks::new(DucksOptions::default())?, 7);
/// state.apply_text("black a3")?;
/// assert_eq!(state.turn(), Turn::Seat(1));
/// assert!(state.apply_text("white a3").unwrap_err().to_string().contains("a3 holds a duck"));
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct State {
    pub(crate) game: AnyGame,
    pub(crate) position: AnyPosition,
    /// With one, the position never rests at a chance step.
    pub(crate) generator: Option<Rng>,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && self.game == other.game
    }
}

impl Eq for State {}

impl State {
    /// A new game in which chance resolves by itself.
    pub fn new(game: impl Into<AnyGame>, seed: u64) -> Self {
        Self::explicit(game).with_generator(Some(Rng::new(seed)))
    }

    /// A new game that stops at chance steps, for the caller to supply the outcomes.
    pub fn explicit(game: impl Into<AnyGame>) -> Self {
        let game = game.into();
        Self { position: game.initial_position(), game, generator: None }
    }

    /// The same position with other dice, or with explicit chance for `None`.
    #[must_use]
    pub fn with_generator(mut self, generator: Option<Rng>) -> Self {
        self.generator = generator;
        self.resolve_chance();
        self
    }

    #[inline]
    fn resolve_chance(&mut self) {
        if let Some(rng) = &mut self.generator {
            self.game.resolve_chance(&mut self.position, rng, |_, _| {});
        }
    }

    /// The game being played.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// The bare position, for the methods of [`Game`].
    pub fn position(&self) -> &AnyPosition {
        &self.position
    }

    /// What the state waits for.
    #[inline]
    pub fn turn(&self) -> Turn {
        self.game.turn(&self.position)
    }

    /// The mover's actions; the outcomes at a chance step; none once the game is over.
    #[inline(always)]
    pub fn legal_actions(&self) -> ActionSet {
        with_game!(&self.game, game => game.legal(game.narrow(&self.position)))
    }

    /// Each outcome with its probability; none unless this is a chance step.
    pub fn chance_outcomes(&self) -> Vec<(Action, f64)> {
        if self.turn() != Turn::Chance {
            return Vec::new();
        }
        let weight = |outcome| self.game.weight(&self.position, outcome);
        let outcomes = self.legal_actions();
        let total = outcomes.iter().map(weight).sum::<u64>() as f64;
        outcomes.iter().map(|outcome| (outcome, weight(outcome) as f64 / total)).collect()
    }

    /// Takes an action or a chance outcome, by id.
    #[inline(always)]
    pub fn apply(&mut self, action: Action) -> Result<()> {
        let next = with_game!(&self.game, game => {
            let position = game.narrow_mut(&mut self.position);
            game.apply(position, show::check(game, position, action)?);
            game.turn(position)
        });
        if next == Turn::Chance {
            self.resolve_chance();
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn apply_legal(&mut self, action: Action) {
        self.game.apply(&mut self.position, action);
        self.resolve_chance();
    }

    /// Takes an action or a chance outcome, by text.
    pub fn apply_text(&mut self, text: &str) -> Result<()> {
        self.string_to_action(text).map(|action| self.apply_legal(action))
    }

    /// The text of a legal action or outcome.
    pub fn action_to_string(&self, action: Action) -> Result<String> {
        show::check(&self.game, &self.position, action)?;
        Ok(self.game.text(&self.position, action).expect("a legal action has a text"))
    }

    /// The id of a legal action or outcome. Letter case and extra spaces are ignored.
    pub fn string_to_action(&self, text: &str) -> Result<Action> {
        show::parse(&self.game, &self.position, text)
    }

    /// Whether `max_turns`, and not the rules, has ended the game.
    pub fn is_truncated(&self) -> bool {
        self.game.is_truncated(&self.position)
    }

    /// Who has won: nobody until the game is over.
    pub fn winners(&self) -> Seats {
        self.game.winners(&self.position)
    }

    /// Each seat's return: all 0 until the game is over.
    pub fn returns(&self) -> Vec<f64> {
        self.game.returns(&self.position)[..self.game.num_players()].to_vec()
    }

    /// Each seat's progress, in the game's natural measure.
    pub fn scores(&self) -> Vec<i32> {
        (0..self.game.num_players()).map(|seat| self.game.score(&self.position, seat)).collect()
    }

    /// A hash of the position, secrets included. It may change between releases.
    pub fn key(&self) -> u64 {
        let mut hasher = KeyHasher::default();
        self.position.hash(&mut hasher);
        hasher.finish()
    }

    /// How many sequences of exactly `depth` steps start here, chance steps included.
    pub fn perft(&self, depth: usize, monitor: &dyn Monitor) -> Result<u64> {
        let depth = in_range("depth", depth, 0..=MAX_DEPTH)?;
        playout::perft(&self.game, &self.position, depth, &mut Poller::new(monitor, Poller::STEPS))
    }

    pub(crate) fn check_seat(&self, seat: usize) -> Result<usize> {
        in_range("seat", seat, 0..=self.game.num_players() - 1)
    }

    pub(crate) fn check_viewer(&self, seat: Option<usize>) -> Result<Option<usize>> {
        seat.map(|seat| self.check_seat(seat)).transpose()
    }

    /// What a seat may know, or a spectator for `None`.
    pub fn view(&self, seat: Option<usize>) -> Result<Value> {
        Ok(show::view(&self.game, &self.position, self.check_viewer(seat)?))
    }

    /// A seat's view as a flat array, laid out as [`AnyGame::observation_layout`] says.
    pub fn observation(&self, seat: usize) -> Result<Vec<u8>> {
        self.observe(seat, false)
    }

    /// As [`observation`](Self::observation), with every secret shown, for a critic.
    pub fn privileged_observation(&self, seat: usize) -> Result<Vec<u8>> {
        self.observe(seat, true)
    }

    pub(crate) fn observe(&self, seat: usize, privileged: bool) -> Result<Vec<u8>> {
        let mut observation = vec![0; self.game.observation_size()];
        let viewer = Viewer { seat: Some(self.check_seat(seat)?), privileged };
        self.game.observe(&[self.position], viewer, &mut observation);
        Ok(observation)
    }

    /// A state drawn evenly from those that give `seat` the same view. It has explicit chance;
    /// [`with_generator`](Self::with_generator) gives it dice.
    pub fn determinize(&self, seat: usize, rng: &mut Rng) -> Result<Self> {
        let mut state = Self { generator: None, ..self.clone() };
        self.game.redeal(&mut state.position, self.check_seat(seat)?, rng);
        Ok(state)
    }

    /// The whole state, secrets and dice included, as versioned JSON.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.to_value())
    }

    /// Opens what [`to_json`](Self::to_json) gave, in this or any earlier release.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::from_value(&json::parse(text)?)
    }

    pub(crate) fn to_value(&self) -> Value {
        let position = self.game.save_position(&self.position);
        let body = json!({ "position": position, "generator": self.generator.map(Generator) });
        save::with_header("state", &self.game, body)
    }

    pub(crate) fn from_value(saved: &Value) -> Result<Self> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Body {
            position: Value,
            generator: Option<Generator>,
        }
        save::open("state", saved, |game, body: Body| {
            let position =
                game.load_position(&body.position).map_err(|error| error.at("position"))?;
            let state = Self { game, position, generator: None };
            Ok(state.with_generator(body.generator.map(|generator| generator.0)))
        })
    }
}
