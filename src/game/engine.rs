//! How a game is played well: its players, and quicker ways to do what its rules define.

use crate::base::bitset::{Action, ActionSet, Seats, bits};
use crate::base::cpu::Kernel;
use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use crate::base::rng::{Rng, choose};
use crate::game::analysis::Analysis;
use crate::game::rows::{Finished, Moves};
use crate::game::rules::{Game, Returns, Turn, draw_outcome};
use crate::game::series::{Decide, Observer, Series, TableBot};
use crate::game::study::{PlainStudy, Study};
use crate::game::thinker::{Effort, Thinker};

/// What bots and simulations ask of a game. Every method has a default, which is the plain path.
///
/// A method that restates [`Game`] must give exactly what its default would. A loop picks the CPU
/// kernel once, with [`with_kernel`](crate::base::cpu::with_kernel), and those methods inline into it.
pub(crate) trait Engine: Game + Sized {
    /// The game's own statistics for the lab, or [`PlainStudy`] if it has none.
    type Study: Study<Self>;

    /// Exact values and best play, for a game that can be solved.
    fn solve(&self, _position: &Self::Position, _monitor: &dyn Monitor) -> Result<Analysis> {
        Err(Error::option("the perfect bot plays only Seeds, with one or two players; try mcts"))
    }

    /// The `expert` bot's search. All that the mover cannot know has been dealt afresh.
    fn expert(
        &self,
        _position: &Self::Position,
        _effort: Effort,
        _rng: Rng,
    ) -> Result<Box<dyn Thinker<Self>>> {
        Err(Error::option("this game has no expert bot; try mcts"))
    }

    /// The expert's action, where that is too quick to be worth a [`Thinker`]. Here too all that the
    /// mover cannot know has been dealt afresh.
    #[inline(always)]
    fn expert_at_once(&self, _position: &Self::Position, _level: u8, _word: u64) -> Option<Action> {
        None
    }

    /// The legal action that a random word picks.
    #[inline(always)]
    fn random_action(&self, kernel: impl Kernel, position: &Self::Position, word: u64) -> Action {
        pick_on(kernel, &self.legal(position), word)
    }

    /// The legal actions that end the game, and perhaps some other legal ones.
    #[inline(always)]
    fn may_end(&self, position: &Self::Position) -> ActionSet {
        self.legal(position)
    }

    /// Takes chance steps until there is none, showing `seen` each one before it is taken.
    #[inline(always)]
    fn resolve_chance(
        &self,
        _kernel: impl Kernel,
        position: &mut Self::Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Self::Position, Action),
    ) {
        while self.turn(position) == Turn::Chance {
            let outcome = draw_outcome(self, position, rng);
            seen(position, outcome);
            self.apply(position, outcome);
        }
    }

    /// Takes the action of each chosen row that is not over, and then its chance steps.
    #[inline(always)]
    fn step_many(&self, kernel: impl Kernel, moves: Moves<'_, Self::Position>) -> Finished {
        step_each(self, kernel, moves)
    }

    /// Plays a series with these bots in the seats, in any order, or gives false if the game has no
    /// fast path for them. `decide` is the same bots, for what the fast path cannot answer.
    fn fast_games(
        &self,
        _series: Series,
        _bots: &[TableBot],
        _observer: &mut impl Observer<Self::Position>,
        _decide: &mut Decide<'_, Self::Position>,
        _monitor: &dyn Monitor,
    ) -> Result<bool> {
        Ok(false)
    }
}

/// The action that a random word picks.
#[inline(always)]
pub(crate) fn pick_on(kernel: impl Kernel, legal: &ActionSet, word: u64) -> Action {
    legal.select(kernel, choose(word, legal.len())).expect("a mover has a legal action")
}

/// The plain [`Engine::step_many`]: a row at a time, by the rules.
pub(crate) fn step_each<G: Engine>(
    game: &G,
    kernel: impl Kernel,
    Moves { positions, dice, legal, actions, chosen }: Moves<'_, G::Position>,
) -> Finished {
    let mut finished = Finished::default();
    for row in bits(chosen) {
        let position = &mut positions[row];
        if game.turn(position) == Turn::Over {
            finished.before |= 1 << row;
            continue;
        }
        game.apply(position, actions[row].into());
        game.resolve_chance(kernel, position, &mut dice[row], |_, _| {});
        finished.now |= u64::from(game.turn(position) == Turn::Over) << row;
        legal[row] = game.legal(position);
    }
    finished
}

/// A game from outside this crate, with the default engine.
pub(crate) struct External<'a, G>(pub(crate) &'a G);

/// Defines methods that call the same method of the game inside.
macro_rules! delegate {
    ($(fn $name:ident($($arg:ident: $Arg:ty),*) -> $Out:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self $(, $arg: $Arg)*) -> $Out {
            self.0.$name($($arg),*)
        }
    )*};
}

// A method left to its default would silently differ from the game's own, so that is an error.
#[deny(clippy::missing_trait_methods)]
impl<G: Game> Game for External<'_, G> {
    type Position = G::Position;

    delegate! {
        fn num_players() -> usize;
        fn initial_position() -> G::Position;
        fn turn(position: &G::Position) -> Turn;
        fn legal(position: &G::Position) -> ActionSet;
        fn apply(position: &mut G::Position, action: Action) -> ();
        fn winners(position: &G::Position) -> Seats;
        fn score(position: &G::Position, seat: usize) -> i32;
        fn is_truncated(position: &G::Position) -> bool;
        fn weight(position: &G::Position, outcome: Action) -> u64;
        fn returns(position: &G::Position) -> Returns;
        fn has_secrets() -> bool;
        fn redeal(position: &mut G::Position, seat: usize, rng: &mut Rng) -> ();
        fn actions_reveal_secrets() -> bool;
        fn greedy(position: &G::Position, rng: &mut Rng) -> Action;
        fn estimate(position: &G::Position, rng: &mut Rng) -> Returns;
        fn as_builtin() -> Option<&dyn std::any::Any>;
    }
}

impl<G: Game> Engine for External<'_, G> {
    type Study = PlainStudy;
}
