//! What players and simulations ask of a game beyond its rules.

use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::cpu::{Cpu, with_kernel};
use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;
use crate::game::playout::{self, Decide, Observer, Series, TableBot};
use crate::game::rules::{Game, Returns, Turn};
use crate::game::study::{PlainStudy, Study};
use crate::game::thinker::{Effort, Thinker};
use crate::game::tuned::Tuned;

/// A game with all that bots and simulations need.
pub(crate) trait Engine: Tuned + Sized {
    /// The game's own statistics, for tallies.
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

    /// The expert's action, where that is too quick to be worth a [`Thinker`]. The position is the
    /// real one, so this must read only what the mover knows.
    #[inline(always)]
    fn expert_at_once(&self, _position: &Self::Position, _level: u8, _word: u64) -> Option<Action> {
        None
    }

    /// Plays a series with random bots. An override must play the same games, in any order.
    fn random_games(
        &self,
        series: Series,
        observer: &mut impl Observer<Self::Position>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        with_kernel!(Cpu::best(), kernel => playout::random_games(self, kernel, series, observer, monitor))
    }

    /// Plays a series with these bots in the seats, or gives false if it has no quicker way than
    /// one game at a time. `decide` is the same bots, for positions that no table holds yet.
    fn table_games<O: Observer<Self::Position>>(
        &self,
        _series: Series,
        _bots: &[TableBot],
        _observer: &mut O,
        _decide: &mut Decide<'_, Self::Position>,
    ) -> Result<bool> {
        Ok(false)
    }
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

impl<G: Game> Tuned for External<'_, G> {}

impl<G: Game> Engine for External<'_, G> {
    type Study = PlainStudy;
}
