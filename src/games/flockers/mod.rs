//! Flockers.

pub(crate) mod cards;
pub(crate) mod decks;
mod evaluate;
mod expert;
mod greedy;
mod interface;
mod legal;
mod moves;
mod notation;
mod observation;
mod options;
mod picture;
mod piles;
mod playout;
mod position;
mod rollout;
mod rules;
mod save;
mod statistics;
mod trials;
mod tuned;
mod view;

pub use decks::{GooseDeck, TerrainDeck};
#[cfg(feature = "train")]
pub use expert::train::train_flockers;
pub use options::FlockersOptions;
pub(crate) use position::{Phase, Position};

use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::cpu::{Cpu, with_kernel};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::describe::{Describe, Facts};
use crate::game::engine::Engine;
use crate::game::observation::{Layout, Viewer};
use crate::game::playout::{Observer, Series};
use crate::game::rules::{Game, Returns, Turn};
use crate::game::thinker::{Effort, Thinker};
use crate::game::tuned::Tuned;
use cards::Bird;
use observation::Features;
use serde_json::{Value, json};

/// Flockers: build a V of geese, and fly it furthest along a path of terrain cards.
///
/// ```
/// use wingbeat::{Flockers, FlockersOptions, State};
///
/// let state = State::new(Flockers::new(FlockersOptions::default())?, 7);
/// assert_eq!(state.view(Some(0))?["flocks"][0]["hand"].as_array().unwrap().len(), 5);
/// assert_eq!(state.view(Some(1))?["flocks"][0]["hand"].as_array().unwrap().len(), 0);
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Flockers {
    options: FlockersOptions,
    /// By goose card. Any byte is an index, so an empty place needs no test.
    birds: [Bird; 256],
    /// The birds' tallies again, since a table of words is quicker to index.
    tallies: [u32; 256],
    /// Likewise by terrain card: the lands on which it has an area.
    lands: [u8; 256],
    /// The terrain cards that may start the path.
    starters: u64,
    /// How common the chief verbs are in the goose deck, for the expert.
    supply: [usize; 3],
    next_seats: rules::NextSeats,
    start: Position,
    features: Features,
    cpu: Cpu,
}

impl Flockers {
    pub(crate) const NAME: &str = "flockers";

    /// The game with these options, if the rules allow them.
    pub fn new(options: FlockersOptions) -> Result<Self> {
        options.check()?;
        let (geese, terrain) = (&options.geese.0, &options.terrain.0);
        let starters = terrain.iter().enumerate().filter(|(_, card)| card.can_start());
        let birds = std::array::from_fn(|card| geese.get(card).map(Bird::new).unwrap_or_default());
        Ok(Self {
            birds,
            tallies: birds.map(|bird| bird.tally),
            lands: std::array::from_fn(|card| terrain.get(card).map_or(0, |card| card.lands())),
            starters: starters.fold(0, |set, (card, _)| set | (1 << card)),
            supply: expert::supply(&options),
            next_seats: rules::next_seats(options.players),
            start: Position::start(geese.len(), terrain.len()),
            features: Features::new(&options),
            cpu: Cpu::best(),
            options,
        })
    }

    /// The options that it was made with.
    pub fn options(&self) -> &FlockersOptions {
        &self.options
    }

    pub(crate) fn from_json(options: &Value) -> Result<Self> {
        Self::new(FlockersOptions::from_json(options)?)
    }
}

impl Game for Flockers {
    type Position = Position;

    #[inline]
    fn num_players(&self) -> usize {
        self.options.players
    }

    #[inline]
    fn initial_position(&self) -> Position {
        self.start
    }

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        position.turn()
    }

    #[inline(always)]
    fn legal(&self, position: &Position) -> ActionSet {
        self.legal_steps(position)
    }

    fn apply(&self, position: &mut Position, action: Action) {
        with_kernel!(self.cpu, kernel => self.apply_on(kernel, position, action));
    }

    #[inline]
    fn winners(&self, position: &Position) -> Seats {
        let ranked = position.phase == Phase::Over && !position.truncated;
        if ranked { self.leaders(position) } else { Seats::default() }
    }

    fn score(&self, position: &Position, seat: usize) -> i32 {
        position.tokens[seat].into()
    }

    fn is_truncated(&self, position: &Position) -> bool {
        position.truncated
    }

    fn has_secrets(&self) -> bool {
        true
    }

    fn actions_reveal_secrets(&self) -> bool {
        false
    }

    fn redeal(&self, position: &mut Position, seat: usize, rng: &mut Rng) {
        self.determinize_hands(position, seat, rng);
    }

    fn greedy(&self, position: &Position, rng: &mut Rng) -> Action {
        greedy::greedy(self, position, rng)
    }

    fn estimate(&self, position: &Position, rng: &mut Rng) -> Returns {
        greedy::estimate(self, position, rng)
    }

    fn as_builtin(&self) -> Option<&dyn std::any::Any> {
        Some(self)
    }
}

impl Engine for Flockers {
    type Study = statistics::FlockersStudy;

    fn expert(
        &self,
        position: &Position,
        effort: Effort,
        rng: Rng,
    ) -> Result<Box<dyn Thinker<Self>>> {
        Ok(Box::new(expert::Search::new(self, position, effort, rng)))
    }

    #[inline]
    fn expert_at_once(&self, position: &Position, level: u8, word: u64) -> Option<Action> {
        expert::at_once(self, position, level, word)
    }

    fn random_games(
        &self,
        series: Series,
        observer: &mut impl Observer<Position>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        with_kernel!(self.cpu, kernel => playout::random_games(self, kernel, series, observer, monitor))
    }
}

impl Describe for Flockers {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn options_json(&self) -> Value {
        self.options.to_json()
    }

    fn facts(&self) -> Facts {
        // A turn has at most four effects: two for each of two uses of `lead`. Its 29 decisions are
        // a play, 6 uses, 7 `done`, 7 discards with 7 promotions, and a take. Its 29 chance steps
        // are 7 for each effect, at a decoy, and a draw. Each token may drift onto each card once.
        let FlockersOptions { players: seats, display, .. } = self.options;
        let deal = 1 + position::TERRAIN_DISPLAY + position::HAND * seats + display;
        let drifts = seats * self.options.terrain.0.len();
        let players = [*options::PLAYERS.start(), *options::PLAYERS.end()];
        Facts { title: "Flockers", players, steps: [deal + drifts, 29], ids_are_public: false }
    }

    fn num_distinct_actions(&self) -> usize {
        moves::COUNT
    }

    fn max_chance_outcomes(&self) -> usize {
        self.options.geese.0.len().max(self.options.terrain.0.len())
    }

    fn text(&self, position: &Position, action: Action) -> Option<String> {
        notation::text(self, position, action)
    }

    fn respell(&self, text: String) -> String {
        notation::respell(text)
    }

    fn is_readable(&self, text: &str) -> bool {
        notation::is_readable(text)
    }

    fn refusal(&self, position: &Position, text: &str) -> String {
        notation::refusal(self, position, text)
    }

    fn secret(&self, position: &Position) -> Option<(usize, &'static str)> {
        (position.phase == Phase::Deal).then(|| (position.seat(), "draw ?"))
    }

    fn view(&self, position: &Position, seat: Option<usize>) -> Value {
        view::view(self, position, seat)
    }

    fn layout(&self) -> &Layout {
        &self.features.layout
    }

    fn observe(&self, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
        observation::observe(self, positions, viewer, out);
    }

    fn save_position(&self, position: &Position) -> Value {
        json!(view::table(self, position))
    }

    fn load_position(&self, saved: &Value) -> Result<Position> {
        save::load(self, saved)
    }
}
