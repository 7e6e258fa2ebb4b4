//! Flockers.

pub(crate) mod cards;
pub(crate) mod decks;
mod heuristic;
mod instinct;
mod legal;
mod moves;
mod notation;
mod observation;
mod options;
mod outlook;
mod piles;
mod position;
mod rules;
mod save;
mod tuned;
mod view;

pub use decks::{GooseDeck, TerrainDeck};
pub use options::FlockersOptions;
pub(crate) use position::{Phase, Position};

use crate::cpu::{Cpu, Kernel, Portable, with_kernel};
use crate::describe::{Describe, Layout, with_players};
use crate::playout::{self, Observer, Series};
use crate::{Action, ActionSet, Game, Monitor, Result, Returns, Rng, Seats, Turn};
use cards::Bird;
use observation::Features;
use serde_json::{Value, json};
use tuned::Tuned;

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
    /// Likewise by terrain card: the lands on which it has an area.
    lands: [u8; 256],
    /// The terrain cards that may start the path.
    starters: u64,
    start: Position,
    features: Features,
}

impl Flockers {
    pub(crate) const NAME: &str = "flockers";

    /// The game with these options, if the rules allow them.
    pub fn new(options: FlockersOptions) -> Result<Self> {
        options.check()?;
        let (geese, terrain) = (&options.geese.0, &options.terrain.0);
        let starters = terrain.iter().enumerate().filter(|(_, card)| card.can_start());
        Ok(Self {
            birds: std::array::from_fn(|card| geese.get(card).map(Bird::new).unwrap_or_default()),
            lands: std::array::from_fn(|card| terrain.get(card).map_or(0, |card| card.lands())),
            starters: starters.fold(0, |set, (card, _)| set | (1 << card)),
            start: Position::start(geese.len(), terrain.len()),
            features: Features::new(&options),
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

    #[inline]
    fn legal(&self, position: &Position) -> ActionSet {
        self.legal_steps(position)
    }

    fn apply(&self, position: &mut Position, action: Action) {
        self.step(position, action);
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
        self.redeal_hands(position, seat, rng);
    }

    fn greedy(&self, position: &Position, rng: &mut Rng) -> Action {
        heuristic::greedy(self, position, rng)
    }

    fn estimate(&self, position: &Position, rng: &mut Rng) -> Returns {
        heuristic::estimate(self, position, rng)
    }

    #[inline]
    fn random_action(&self, position: &Position, word: u64) -> Action {
        Tuned { game: self, kernel: Portable }.random_action(position, word)
    }

    #[inline]
    fn resolve_chance(
        &self,
        position: &mut Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Position, Action),
    ) {
        while position.turn() == Turn::Chance {
            let outcome = tuned::draw(Portable, self.outcomes(position), rng);
            seen(position, outcome);
            self.apply(position, outcome);
        }
    }

    fn random_games(
        &self,
        series: Series,
        observer: &mut impl Observer<Position>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        with_kernel!(Cpu::best(), kernel => {
            playout::random_games(&Tuned { game: self, kernel }, series, observer, monitor)
        })
    }
}

impl Describe for Flockers {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn options_json(&self) -> Value {
        self.options.to_json()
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

    #[inline(always)]
    fn observe(&self, kernel: impl Kernel, position: &Position, seat: usize, out: &mut [u8]) {
        with_players!(self, players => observation::observe(self, kernel, players, position, seat, out));
    }

    #[cfg(feature = "python")]
    fn tuned(&self, task: impl crate::describe::Task<Position>) {
        with_kernel!(Cpu::best(), kernel => task.run(&Tuned { game: self, kernel }));
    }

    fn save_position(&self, position: &Position) -> Value {
        json!(view::table(self, position))
    }

    fn load_position(&self, saved: &Value) -> Result<Position> {
        save::load(self, saved)
    }
}
