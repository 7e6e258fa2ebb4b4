//! Feed the Ducks.

mod batch;
mod bitboard;
mod children;
mod expert;
mod greedy;
mod interface;
mod lanes;
mod notation;
mod options;
mod picture;
mod rings;
mod rules;
mod save;
mod simd_playout;
mod simd_setup;
mod statistics;
mod swim;
mod symmetry;
mod view;

#[cfg(feature = "train")]
#[doc(hidden)]
pub use expert::train::train_ducks;
pub use options::{DucksOptions, Setup};
pub(crate) use rules::{Phase, Position};

use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::cpu::{Cpu, Kernel, Portable, simd_level, with_kernel};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::describe::{Describe, Facts};
use crate::game::engine::Engine;
use crate::game::observation::{Layout, Symmetry, Viewer};
use crate::game::playout::{self, Observer, Series};
use crate::game::rules::{Game, Returns, Turn};
use crate::game::thinker::{Effort, Thinker};
use crate::game::tuned::{Finished, Moves, Tuned};
use serde_json::Value;

/// Runs `$work` with the rules compiled for a kernel and for this game's number of players.
macro_rules! with_rules {
    ($game:expr, $kernel:expr, $rules:ident => $work:expr) => {{
        use $crate::games::ducks::rules::Rules;
        let (game, kernel) = ($game, $kernel);
        match game.options.players {
            2 => {
                let $rules = Rules::<_, 2> { game, kernel };
                $work
            }
            3 => {
                let $rules = Rules::<_, 3> { game, kernel };
                $work
            }
            _ => {
                let $rules = Rules::<_, 4> { game, kernel };
                $work
            }
        }
    }};
}
use with_rules;

/// Feed the Ducks, by Néstor Romeral Andrés: drop breadcrumbs until your ducks form one group.
///
/// ```
/// use wingbeat::{Ducks, DucksOptions, Setup, State};
///
/// let mut options = DucksOptions::default();
/// options.players = 3;
/// options.setup = Setup::Random;
/// let state = State::new(Ducks::new(options)?, 7);
/// assert_eq!(state.legal_actions().len(), 37);
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ducks {
    options: DucksOptions,
    cpu: Cpu,
    start: Position,
    layout: Layout,
}

impl Ducks {
    pub(crate) const NAME: &str = "ducks";

    /// The game with these options, if the rules allow them.
    pub fn new(options: DucksOptions) -> Result<Self> {
        options.check()?;
        if options.setup == Setup::Random {
            // Built now, so that no worker thread is building it when a process forks.
            rings::Rings::get(options.players);
        }
        let layout = view::layout(options.players, options.max_turns);
        Ok(Self { cpu: Cpu::best(), start: rules::start(&options.setup), layout, options })
    }

    /// The options that it was made with.
    pub fn options(&self) -> &DucksOptions {
        &self.options
    }

    pub(crate) fn from_json(options: &Value) -> Result<Self> {
        Self::new(DucksOptions::from_json(options)?)
    }

    /// The colours that finished on the last breadcrumb.
    fn finishers(&self, position: &Position) -> Seats {
        if position.turns == 0 {
            return Seats::default();
        }
        with_rules!(self, Portable, rules => rules.finishers(position))
    }

    fn judge(&self, position: &mut Position) {
        with_rules!(self, Portable, rules => rules.judge(position));
    }
}

impl Game for Ducks {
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
        with_rules!(self, Portable, rules => rules.legal(position))
    }

    #[inline]
    fn apply(&self, position: &mut Position, action: Action) {
        with_kernel!(self.cpu, kernel => self.apply_on(kernel, position, action));
    }

    #[inline]
    fn winners(&self, position: &Position) -> Seats {
        position.winners()
    }

    fn score(&self, position: &Position, seat: usize) -> i32 {
        bitboard::largest_group(position.ducks[seat]) as i32
    }

    #[inline]
    fn is_truncated(&self, position: &Position) -> bool {
        position.phase == Phase::Over && position.finishers.is_empty()
    }

    fn weight(&self, position: &Position, outcome: Action) -> u64 {
        rings::Rings::get(self.options.players).after(&position.ducks).weight(outcome)
    }

    fn greedy(&self, position: &Position, rng: &mut Rng) -> Action {
        greedy::greedy(self, position, rng)
    }

    fn estimate(&self, position: &Position, rng: &mut Rng) -> Returns {
        with_kernel!(self.cpu, kernel => playout::random_rollout(self, kernel, *position, rng))
    }

    fn as_builtin(&self) -> Option<&dyn std::any::Any> {
        Some(self)
    }
}

impl Tuned for Ducks {
    #[inline(always)]
    fn step_many(&self, kernel: impl Kernel, moves: Moves<'_, Position>) -> Finished {
        with_rules!(self, kernel, rules => batch::step_many(rules, moves))
    }

    #[inline(always)]
    fn apply_on(&self, kernel: impl Kernel, position: &mut Position, action: Action) {
        with_rules!(self, kernel, rules => rules.apply(position, action));
    }

    #[inline(always)]
    fn random_action(&self, kernel: impl Kernel, position: &Position, word: u64) -> Action {
        with_rules!(self, kernel, rules => rules.random_action(position, word))
    }

    #[inline(always)]
    fn may_end(&self, position: &Position) -> ActionSet {
        match position.phase {
            Phase::Place => ActionSet::default(),
            Phase::Breadcrumb if position.turns + 1 < self.options.max_turns => {
                with_rules!(self, Portable, rules => ActionSet::from_word(0, children::may_finish(rules, position)))
            }
            _ => self.legal(position),
        }
    }

    #[inline(always)]
    fn resolve_chance(
        &self,
        kernel: impl Kernel,
        position: &mut Position,
        rng: &mut Rng,
        seen: impl FnMut(&Position, Action),
    ) {
        if position.phase == Phase::Deal {
            with_rules!(self, kernel, rules => rules.deal(position, rng, seen));
        }
    }
}

impl Engine for Ducks {
    type Study = statistics::DucksStudy;

    fn expert(
        &self,
        position: &Position,
        effort: Effort,
        _: Rng,
    ) -> Result<Box<dyn Thinker<Self>>> {
        Ok(Box::new(expert::Player::new(self, effort.level, effort.analyze).think(
            self,
            position,
            effort.word,
        )))
    }

    fn expert_at_once(&self, position: &Position, level: u8, word: u64) -> Option<Action> {
        expert::Player::new(self, Some(level), false).at_once(self, position, word)
    }

    fn random_games(
        &self,
        series: Series,
        observer: &mut impl Observer<Position>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        match self.options.players {
            2 => simd_playout::random_games::<_, 2>(self, simd_level(), series, observer, monitor),
            3 => simd_playout::random_games::<_, 3>(self, simd_level(), series, observer, monitor),
            _ => simd_playout::random_games::<_, 4>(self, simd_level(), series, observer, monitor),
        }
    }
}

impl Describe for Ducks {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn options_json(&self) -> Value {
        self.options.to_json()
    }

    fn facts(&self) -> Facts {
        // Besides the breadcrumbs there are the setup and the choice among finishers.
        let ring = bitboard::RING.len() - self.start.occupied().count_ones() as usize;
        let players = [*options::PLAYERS.start(), *options::PLAYERS.end()];
        Facts { title: "Feed the Ducks", players, steps: [ring + 1, 1], ids_are_public: true }
    }

    fn num_distinct_actions(&self) -> usize {
        let placements = if self.options.setup == Setup::Place { bitboard::RING.len() } else { 0 };
        rules::WINNER + self.options.players * (1 + placements)
    }

    fn max_chance_outcomes(&self) -> usize {
        if self.options.setup == Setup::Random { self.options.players } else { 0 }
    }

    fn text(&self, position: &Position, action: Action) -> Option<String> {
        notation::text(self, position, action)
    }

    fn is_readable(&self, text: &str) -> bool {
        notation::is_readable(text)
    }

    fn refusal(&self, position: &Position, text: &str) -> String {
        notation::refusal(self, position, text)
    }

    fn view(&self, position: &Position, _seat: Option<usize>) -> Value {
        view::view(self, position)
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn observe(&self, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
        view::observe(self, positions, viewer, out);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        symmetry::symmetries(self)
    }

    fn save_position(&self, position: &Position) -> Value {
        save::save(self, position)
    }

    fn load_position(&self, saved: &Value) -> Result<Position> {
        save::load(self, saved)
    }
}
