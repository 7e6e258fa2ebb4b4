//! Seeds.

mod expert;
mod greedy;
mod interface;
mod lanes;
mod matrix;
mod notation;
mod observation;
mod options;
mod picture;
mod rules;
mod save;
mod simd_playout;
mod solver;
mod statistics;
mod view;

pub use options::SeedsOptions;
pub(crate) use rules::Position;

use crate::base::bitset::{Action, ActionSet, Seats, low_bits};
use crate::base::cpu::{Kernel, Portable, simd_level};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;
use crate::game::describe::{Describe, Facts};
use crate::game::engine::Engine;
use crate::game::observation::{Layout, Viewer};
use crate::game::playout::{self, Decide, Observer, Series, TableBot};
use crate::game::rules::{Game, Returns, Turn, shared_returns};
use crate::game::thinker::{Effort, Thinker};
use crate::game::tuned::{Finished, Moves, Tuned};
use rules::DIE;
use serde_json::{Value, json};

/// Seeds, by Joe Tortuga: ride one wind, and land on the good soil furthest from the tree.
///
/// ```
/// use wingbeat::{Seeds, SeedsOptions, State, Turn};
///
/// let mut state = State::explicit(Seeds::new(SeedsOptions::default())?);
/// state.apply_text("catch")?;
/// state.apply_text("avoid")?;
/// assert_eq!(state.turn(), Turn::Chance);
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Seeds {
    options: SeedsOptions,
    moves: [[(u8, u8); 8]; 4],
    lane_moves: [[u8; 16]; 3],
    ranks: [u8; 256],
    good_squares: usize,
    solo_values: Vec<f32>,
    features: observation::Features,
    solved: solver::Cache,
    expert: expert::Memory,
}

impl Seeds {
    pub(crate) const NAME: &str = "seeds";

    /// The game with these options, if the rules allow them.
    pub fn new(options: SeedsOptions) -> Result<Self> {
        options.check()?;
        let moves = rules::moves(options.double_catch);
        let mut game = Self {
            moves,
            lane_moves: lanes::lane_moves(&moves),
            ranks: rules::ranks(&options.ground),
            good_squares: options.ground.matches('g').count(),
            solo_values: Vec::new(),
            features: observation::Features::new(&options),
            solved: solver::Cache::default(),
            expert: expert::Memory::default(),
            options,
        };
        game.solo_values = greedy::solo_values(&game);
        Ok(game)
    }

    /// The options that it was made with.
    pub fn options(&self) -> &SeedsOptions {
        &self.options
    }

    pub(crate) fn from_json(options: &Value) -> Result<Self> {
        Self::new(SeedsOptions::from_json(options)?)
    }
}

impl Game for Seeds {
    type Position = Position;

    #[inline(always)]
    fn num_players(&self) -> usize {
        self.options.players
    }

    #[inline(always)]
    fn initial_position(&self) -> Position {
        Position::start(self.options.players)
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Turn {
        position.turn()
    }

    #[inline(always)]
    fn legal(&self, position: &Position) -> ActionSet {
        let ids = match position.turn() {
            Turn::Seat(seat) => self.choices(position.seeds[seat]),
            Turn::Chance => low_bits(DIE),
            Turn::Over => 0,
        };
        ActionSet::from_word(0, ids)
    }

    #[inline(always)]
    fn apply(&self, position: &mut Position, action: Action) {
        match position.turn() {
            Turn::Seat(seat) => position.pick(seat, action),
            _ => self.roll(position, action as u8 + 1),
        }
    }

    #[inline(always)]
    fn winners(&self, position: &Position) -> Seats {
        self.furthest(position)
    }

    #[inline]
    fn score(&self, position: &Position, seat: usize) -> i32 {
        self.rank(position, seat).into()
    }

    #[inline(always)]
    fn returns(&self, position: &Position) -> Returns {
        if self.options.players > 1 {
            return shared_returns(self.options.players, self.winners(position));
        }
        let mut returns = Returns::default();
        returns[0] = f64::from(self.rank(position, 0)) / self.good_squares as f64;
        returns
    }

    fn has_secrets(&self) -> bool {
        self.options.simultaneous && self.options.players > 1
    }

    fn redeal(&self, position: &mut Position, seat: usize, rng: &mut Rng) {
        self.determinize_picks(position, seat, rng);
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

impl Tuned for Seeds {
    #[inline(always)]
    fn random_action(&self, _: impl Kernel, position: &Position, word: u64) -> Action {
        match position.turn() {
            Turn::Seat(seat) => self.random_pick(position.seeds[seat], word).into(),
            _ => crate::base::rng::choose(word, DIE),
        }
    }

    #[inline(always)]
    fn resolve_chance(
        &self,
        _: impl Kernel,
        position: &mut Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Position, Action),
    ) {
        if position.turn() == Turn::Chance {
            let outcome = rng.below(DIE as u64) as Action;
            seen(position, outcome);
            self.roll(position, outcome as u8 + 1);
        }
    }

    fn step_many(&self, _: impl Kernel, moves: Moves<'_, Position>) -> Finished {
        lanes::step_many(self, simd_level(), moves)
    }
}

impl Engine for Seeds {
    type Study = statistics::SeedsStudy;

    fn solve(&self, position: &Position, monitor: &dyn Monitor) -> Result<Analysis> {
        solver::solve(self, position, monitor)
    }

    fn expert(
        &self,
        position: &Position,
        effort: Effort,
        _: Rng,
    ) -> Result<Box<dyn Thinker<Self>>> {
        Ok(Box::new(expert::Thought::new(self, position, effort)))
    }

    #[inline(always)]
    fn expert_at_once(&self, position: &Position, level: u8, word: u64) -> Option<Action> {
        expert::look_up(self, position, level, word)
    }

    fn random_games(
        &self,
        series: Series,
        observer: &mut impl Observer<Position>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let bots = &[TableBot::Random; 4][..self.options.players];
        let decide = &mut |position: &_, _, word| Ok(self.random_action(Portable, position, word));
        // A run in lanes is over too soon to need the monitor.
        if self.table_games(series.clone(), bots, observer, decide)? {
            return Ok(());
        }
        playout::random_games(self, Portable, series, observer, monitor)
    }

    fn table_games<O: Observer<Position>>(
        &self,
        series: Series,
        bots: &[TableBot],
        observer: &mut O,
        decide: &mut Decide<'_, Position>,
    ) -> Result<bool> {
        if !O::SEES_STEPS {
            simd_playout::play(self, simd_level(), series, bots, observer, decide)?;
        }
        Ok(!O::SEES_STEPS)
    }
}

impl Describe for Seeds {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn options_json(&self) -> Value {
        json!(self.options)
    }

    fn facts(&self) -> Facts {
        // In a round a seed falls a row or gains two columns. Only a doubled wind of 0, in a
        // shadow, holds it still, and then the seed that casts the shadow moves.
        let SeedsOptions { players: seats, height, wind_shadow, double_catch, .. } = self.options;
        let rounds = height + self.options.ground.len() / 2;
        let stalls = if wind_shadow && double_catch { seats } else { 1 };
        let players = [*options::PLAYERS.start(), *options::PLAYERS.end()];
        Facts { title: "Seeds", players, steps: [seats * rounds * stalls, 0], ids_are_public: true }
    }

    fn num_distinct_actions(&self) -> usize {
        rules::ORIENTATIONS.len()
    }

    fn max_chance_outcomes(&self) -> usize {
        DIE
    }

    fn text(&self, position: &Position, action: Action) -> Option<String> {
        notation::text(position, action)
    }

    fn is_readable(&self, text: &str) -> bool {
        notation::is_readable(text)
    }

    fn refusal(&self, position: &Position, text: &str) -> String {
        notation::refusal(position, text)
    }

    fn secret(&self, position: &Position) -> Option<(usize, &'static str)> {
        match position.turn() {
            Turn::Seat(seat) if self.options.simultaneous => Some((seat, "?")),
            _ => None,
        }
    }

    fn revealed(&self, position: &Position) -> Option<Vec<Option<String>>> {
        let seeds = position.seeds[..self.options.players].iter();
        let picks = seeds.map(|seed| notation::orientation(seed.pick).map(String::from));
        (self.options.simultaneous && position.turn() == Turn::Chance).then(|| picks.collect())
    }

    fn early_turn(&self, position: &Position, seat: usize) -> Option<Position> {
        (self.options.simultaneous && position.waiting.contains(seat))
            .then(|| Position { waiting: Seats(1 << seat), ..*position })
    }

    fn show_early(&self, position: &mut Position, seat: usize, action: Action) {
        position.pick(seat, action);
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
        save::save(self, position)
    }

    fn load_position(&self, saved: &Value) -> Result<Position> {
        save::load(self, saved)
    }
}
