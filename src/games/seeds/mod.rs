//! Seeds.

mod fast;
mod players;
mod rules;
mod show;
mod statistics;

pub(crate) use rules::Position;
pub use rules::options::{Choke, SeedsOptions};

use crate::base::bitset::{Action, ActionSet, Seats, low_bits};
use crate::base::cpu::{Kernel, simd_level};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;
use crate::game::engine::{Engine, step_each};
use crate::game::rows::{Finished, Moves};
use crate::game::rules::{Game, Returns, Turn, shared_returns};
use crate::game::series::{Decide, Observer, Series, TableBot};
use crate::game::thinker::{Effort, Thinker};
use fast::lanes;
use players::{expert, greedy, solver};
use rules::die::Die;
use serde_json::Value;
use show::observation;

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
    start: Position,
    die: Die,
    /// By the die's outcome.
    moves: Vec<rules::Moves>,
    lanes: lanes::Tables,
    ranks: [u8; 256],
    good_squares: usize,
    /// Whether the fast paths serve these options.
    fast: bool,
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
        let die = Die::new(&options.die);
        let mut game = Self {
            start: Position::start(&options),
            moves: die.faces.iter().map(|&face| rules::moves(&options, face)).collect(),
            lanes: lanes::Tables::new(&options, &die),
            die,
            ranks: rules::ranks(&options.ground),
            good_squares: options.ground.matches('g').count(),
            fast: fast::serves(&options),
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
        self.start
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Turn {
        position.turn()
    }

    #[inline(always)]
    fn legal(&self, position: &Position) -> ActionSet {
        let ids = match position.turn() {
            Turn::Seat(seat) => self.choices(position.seeds[seat]),
            Turn::Chance => low_bits(self.die.faces.len()),
            Turn::Over => 0,
        };
        ActionSet::from_word(0, ids)
    }

    #[inline(always)]
    fn apply(&self, position: &mut Position, action: Action) {
        match position.turn() {
            Turn::Seat(seat) => position.pick(seat, action),
            _ => self.roll(position, action),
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

    #[inline]
    fn weight(&self, _: &Position, outcome: Action) -> u64 {
        self.die.weights[outcome].into()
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
        Ok(Box::new(expert::Search::new(self, position, effort)))
    }

    #[inline(always)]
    fn expert_at_once(&self, position: &Position, level: u8, word: u64) -> Option<Action> {
        expert::look_up(self, position, level, word)
    }

    #[inline(always)]
    fn random_action(&self, _: impl Kernel, position: &Position, word: u64) -> Action {
        match position.turn() {
            Turn::Seat(seat) => self.random_pick(position.seeds[seat], word).into(),
            _ => crate::base::rng::choose(word, self.die.faces.len()),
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
            let outcome = self.draw(rng);
            seen(position, outcome);
            self.roll(position, outcome);
        }
    }

    fn step_many(&self, kernel: impl Kernel, moves: Moves<'_, Position>) -> Finished {
        if self.fast {
            lanes::step_many(self, simd_level(), moves)
        } else {
            step_each(self, kernel, moves)
        }
    }

    fn fast_games(
        &self,
        series: Series,
        bots: &[TableBot],
        observer: &mut impl Observer<Position>,
        decide: &mut Decide<'_, Position>,
        _: &dyn Monitor,
    ) -> Result<bool> {
        fast::games(self, series, bots, observer, decide)
    }
}
