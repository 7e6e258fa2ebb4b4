//! Feed the Ducks.

mod fast;
mod players;
mod rules;
mod show;
mod statistics;

#[cfg(feature = "train")]
#[doc(hidden)]
pub use players::expert::train::train_ducks;
pub use rules::options::{AtLimit, DucksOptions, Setup};
pub(crate) use rules::{Phase, Position};

use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::cpu::{Cpu, Kernel, Portable, call_with_kernel, with_kernel};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::engine::{Engine, step_each};
use crate::game::observation::Layout;
use crate::game::rows::{Finished, Moves};
use crate::game::rules::{Game, Returns, Turn};
use crate::game::series::{Decide, Observer, Series, TableBot};
use crate::game::thinker::{Effort, Thinker};
use players::{expert, greedy};
use rules::{bitboard, rings};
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
    /// Whether the fast paths serve these options.
    fast: bool,
    /// The size of the group with which a colour finishes.
    goal: u32,
    /// How many of its ducks may then be outside that group.
    stragglers: u8,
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
        let layout = show::view::layout(options.players, options.max_turns);
        let goal = options.group_to_finish();
        let (start, fast) = (rules::start(&options.setup), fast::serves(&options));
        Ok(Self {
            cpu: Cpu::best(),
            fast,
            goal: goal as u32,
            stragglers: (options.ducks_each() - goal) as u8,
            start,
            layout,
            options,
        })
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

    fn check_goal(&self, position: &mut Position) {
        with_rules!(self, Portable, rules => rules.check_goal(position));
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

    #[inline(always)]
    fn apply(&self, position: &mut Position, action: Action) {
        call_with_kernel!(self.cpu, kernel => with_rules!(self, kernel, rules => rules.apply(position, action)));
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
        self.returns(&with_kernel!(self.cpu, kernel => with_rules!(self, kernel, rules => fast::rollout(rules, *position, rng))))
    }

    fn as_builtin(&self) -> Option<&dyn std::any::Any> {
        Some(self)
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
        Ok(Box::new(expert::Search::new(self, position, effort)))
    }

    fn expert_at_once(&self, position: &Position, level: u8, word: u64) -> Option<Action> {
        expert::at_once(self, position, level, word)
    }

    #[inline(always)]
    fn step_many(&self, kernel: impl Kernel, moves: Moves<'_, Position>) -> Finished {
        if !self.fast {
            return step_each(self, kernel, moves);
        }
        with_rules!(self, kernel, rules => fast::batch::step_many(rules, moves))
    }

    #[inline(always)]
    fn random_action(&self, kernel: impl Kernel, position: &Position, word: u64) -> Action {
        with_rules!(self, kernel, rules => rules.random_action(position, word))
    }

    #[inline(always)]
    fn may_end(&self, position: &Position) -> ActionSet {
        match position.phase {
            Phase::Place => ActionSet::default(),
            Phase::Breadcrumb if self.fast && position.turns + 1 < self.options.max_turns => {
                ActionSet::from_word(0, fast::children::may_end(self, position))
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

    fn fast_games(
        &self,
        series: Series,
        bots: &[TableBot],
        observer: &mut impl Observer<Position>,
        _: &mut Decide<'_, Position>,
        monitor: &dyn Monitor,
    ) -> Result<bool> {
        let serves = self.fast && bots.iter().all(|&bot| bot == TableBot::Random);
        serves.then(|| fast::random_games(self, series, observer, monitor)).transpose()?;
        Ok(serves)
    }
}
