//! One type for whichever built-in game was chosen at run time.

use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::cpu::{Cpu, with_kernel};
use crate::base::error::{Result, lookup};
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::observation::{Field, Layout, Symmetry, Viewer};
use crate::game::rules::{Game, Returns, Turn};
use crate::game::show::{Facts, Show};
use crate::render::svg::Svg;
use serde_json::{Value, json};
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A built-in game, with the way to and from [`AnyPosition`].
pub(crate) trait Member: Show + Engine + 'static {
    fn widen(&self, position: Self::Position) -> AnyPosition;
    fn narrow<'a>(&self, position: &'a AnyPosition) -> &'a Self::Position;
    fn narrow_mut<'a>(&self, position: &'a mut AnyPosition) -> &'a mut Self::Position;
}

// `$d` is a dollar sign, for the inner macro's own variables.
macro_rules! define {
    ($d:tt $($folder:ident::$Game:ident,)*) => {
        /// Any of the built-in games. Cloning one is cheap.
        ///
        /// ```
        /// let game = wingbeat::AnyGame::load("seeds", &serde_json::json!({"players": 3}))?;
        /// assert_eq!(game.options()["height"], 6);
        /// # Ok::<(), wingbeat::Error>(())
        /// ```
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum AnyGame {
            $(
                #[doc = concat!("A game of [`", stringify!($Game), "`](crate::", stringify!($Game), ").")]
                $Game(Arc<super::$folder::$Game>),
            )*
        }

        /// A position of an [`AnyGame`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct AnyPosition(Inner);

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::large_enum_variant, reason = "positions are `Copy`, and never on the heap")]
        enum Inner {
            $($Game(super::$folder::Position),)*
        }

        impl Hash for AnyPosition {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                match &self.0 {
                    $(Inner::$Game(position) => position.hash(hasher),)*
                }
            }
        }

        impl PartialEq for AnyGame {
            fn eq(&self, other: &Self) -> bool {
                match (self, other) {
                    $((Self::$Game(a), Self::$Game(b)) => Arc::ptr_eq(a, b) || a.options() == b.options(),)*
                    _ => false,
                }
            }
        }

        impl AnyGame {
            /// The game of this name, with options as a JSON object.
            pub fn load(name: &str, options: &Value) -> Result<Self> {
                let loaders: &[fn(&Value) -> Result<Self>] =
                    &[$(|options| super::$folder::$Game::from_json(options).map(Self::from),)*];
                loaders[lookup("game", name, &[$(super::$folder::$Game::NAME,)*])?](options)
            }
        }

        $(
            impl From<super::$folder::$Game> for AnyGame {
                fn from(game: super::$folder::$Game) -> Self {
                    Self::$Game(Arc::new(game))
                }
            }

            impl Member for super::$folder::$Game {
                #[inline(always)]
                fn widen(&self, position: Self::Position) -> AnyPosition {
                    AnyPosition(Inner::$Game(position))
                }

                #[inline(always)]
                fn narrow<'a>(&self, position: &'a AnyPosition) -> &'a Self::Position {
                    let Inner::$Game(position) = &position.0 else { panic!("a position of another game") };
                    position
                }

                #[inline(always)]
                fn narrow_mut<'a>(&self, position: &'a mut AnyPosition) -> &'a mut Self::Position {
                    let Inner::$Game(position) = &mut position.0 else { panic!("a position of another game") };
                    position
                }
            }
        )*

        /// Compiles `$work` once for each game, and runs it with the game inside `$any`.
        macro_rules! with_game {
            ($d any:expr, $d game:ident => $d work:expr) => {
                match $d any {
                    $(crate::games::any::AnyGame::$Game(inner) => { let $d game = &**inner; $d work })*
                }
            };
        }
        pub(crate) use with_game;

        /// Runs `$work` with a [`Game`]'s engine: its own if it is built in, or else the default.
        macro_rules! with_engine {
            ($d game:expr, $d engine:ident => $d work:expr) => {{
                let builtin = $d game.as_builtin();
                $(if let Some($d engine) = builtin.and_then(|game| game.downcast_ref::<crate::games::$folder::$Game>()) {
                    $d work
                } else)* {
                    let $d engine = &crate::game::engine::External($d game);
                    $d work
                }
            }};
        }
        pub(crate) use with_engine;

        /// A caller's position, as the type that the engine from [`with_engine`] takes.
        pub(crate) fn own_position<'a, G: Game>(_: &G, position: &'a dyn Any) -> &'a G::Position {
            let inner = || match &position.downcast_ref::<AnyPosition>()?.0 {
                $(Inner::$Game(inner) => (inner as &dyn Any).downcast_ref(),)*
            };
            position.downcast_ref().or_else(inner).expect("a position of another game")
        }
    };
}
super::each_game!(define $);

impl Eq for AnyGame {}

impl Hash for AnyGame {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        with_game!(self, game => game.options().hash(hasher));
    }
}

impl From<&AnyGame> for AnyGame {
    fn from(game: &Self) -> Self {
        game.clone()
    }
}

impl AnyGame {
    /// The name that [`load`](Self::load) takes.
    pub fn name(&self) -> &'static str {
        with_game!(self, game => game.name())
    }

    /// The options that [`load`](Self::load) takes, normalised, with defaults filled in.
    pub fn options(&self) -> Value {
        with_game!(self, game => game.options_json())
    }

    /// Every action's id is below this.
    pub fn num_distinct_actions(&self) -> usize {
        with_game!(self, game => game.num_distinct_actions())
    }

    /// Every chance outcome's id is below this.
    pub fn max_chance_outcomes(&self) -> usize {
        with_game!(self, game => game.max_chance_outcomes())
    }

    /// The parts of an observation, in order.
    pub fn observation_layout(&self) -> &[Field] {
        &self.layout().fields
    }

    /// The same as a JSON list of each part's `name`, `offset`, `shape` and `high`.
    #[allow(dead_code, reason = "only the bindings ask")]
    pub(crate) fn layout_json(&self) -> Value {
        let each = self.observation_layout().iter().map(|field| {
            json!({ "name": field.name, "offset": field.offset, "shape": field.shape, "high": field.high })
        });
        each.collect()
    }

    /// What a picture of the game is made of, as JSON: cells with their coordinates, the ground, or
    /// the cards by number.
    pub fn components(&self) -> Value {
        Show::components(self)
    }

    /// The ways to mirror or turn the game, the identity first.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        Show::symmetries(self)
    }

    /// Takes chance steps until there is none, showing `seen` each one before it is taken.
    #[inline]
    pub(crate) fn resolve_chance(
        &self,
        position: &mut AnyPosition,
        rng: &mut Rng,
        mut seen: impl FnMut(&AnyPosition, Action),
    ) {
        if self.turn(position) == Turn::Chance {
            with_game!(self, game => with_kernel!(Cpu::best(), kernel => {
                game.resolve_chance(kernel, game.narrow_mut(position), rng, |before, outcome| {
                    seen(&game.widen(*before), outcome);
                });
            }));
        }
    }

    /// The length of an observation.
    pub fn observation_size(&self) -> usize {
        self.layout().size
    }
}

/// Passes methods on to the game inside: with no position, a shared one, or one to change.
macro_rules! forward {
    ($(fn $name:ident(&self $(, $arg:ident: $Arg:ty)*) -> $Out:ty;)*) => {$(
        #[inline]
        fn $name(&self $(, $arg: $Arg)*) -> $Out {
            with_game!(self, game => game.$name($($arg),*))
        }
    )*};
    ($narrow:ident $Position:ty: $(fn $name:ident($($arg:ident: $Arg:ty),*) -> $Out:ty;)*) => {$(
        #[inline]
        fn $name(&self, position: $Position $(, $arg: $Arg)*) -> $Out {
            with_game!(self, game => game.$name(game.$narrow(position) $(, $arg)*))
        }
    )*};
}

#[deny(clippy::missing_trait_methods)]
impl Game for AnyGame {
    type Position = AnyPosition;

    forward! {
        fn num_players(&self) -> usize;
        fn has_secrets(&self) -> bool;
        fn actions_reveal_secrets(&self) -> bool;
        fn as_builtin(&self) -> Option<&dyn Any>;
    }

    forward! { narrow &AnyPosition:
        fn turn() -> Turn;
        fn legal() -> ActionSet;
        fn winners() -> Seats;
        fn score(seat: usize) -> i32;
        fn is_truncated() -> bool;
        fn weight(outcome: Action) -> u64;
        fn returns() -> Returns;
        fn greedy(rng: &mut Rng) -> Action;
        fn estimate(rng: &mut Rng) -> Returns;
    }

    forward! { narrow_mut &mut AnyPosition:
        fn apply(action: Action) -> ();
        fn redeal(seat: usize, rng: &mut Rng) -> ();
    }

    fn initial_position(&self) -> AnyPosition {
        with_game!(self, game => game.widen(game.initial_position()))
    }
}

impl Show for AnyGame {
    forward! {
        fn name(&self) -> &'static str;
        fn options_json(&self) -> Value;
        fn facts(&self) -> Facts;
        fn num_distinct_actions(&self) -> usize;
        fn max_chance_outcomes(&self) -> usize;
        fn respell(&self, text: String) -> String;
        fn is_readable(&self, text: &str) -> bool;
        fn layout(&self) -> &Layout;
        fn symmetries(&self) -> Vec<Symmetry>;
        fn components(&self) -> Value;
        fn pieces(&self) -> &'static [&'static str];
        fn seat_name(&self, seat: usize) -> String;
        fn picture(&self, view: &Value, narrow: bool) -> Svg;
    }

    forward! { narrow &AnyPosition:
        fn text(action: Action) -> Option<String>;
        fn refusal(text: &str) -> String;
        fn secret() -> Option<(usize, &'static str)>;
        fn revealed() -> Option<Vec<Option<String>>>;
        fn view(seat: Option<usize>) -> Value;
        fn parts(action: Action) -> Value;
        fn ending(names: &[String]) -> String;
        fn warning(action: Action) -> Option<String>;
        fn save_position() -> Value;
    }

    fn observe(&self, positions: &[AnyPosition], viewer: Viewer, out: &mut [u8]) {
        for (position, out) in positions.iter().zip(out.chunks_mut(self.layout().size)) {
            with_game!(self, game => game.observe(&[*game.narrow(position)], viewer, out));
        }
    }

    fn effects(
        &self,
        before: &AnyPosition,
        action: Action,
        after: &AnyPosition,
        seat: Option<usize>,
    ) -> Vec<Value> {
        with_game!(self, game => game.effects(game.narrow(before), action, game.narrow(after), seat))
    }

    fn words(
        &self,
        before: &AnyPosition,
        action: Action,
        after: &AnyPosition,
        seat: Option<usize>,
        names: &[String],
    ) -> String {
        with_game!(self, game => game.words(game.narrow(before), action, game.narrow(after), seat, names))
    }

    fn early_turn(&self, position: &AnyPosition, seat: usize) -> Option<AnyPosition> {
        with_game!(self, game => game.early_turn(game.narrow(position), seat).map(|p| game.widen(p)))
    }

    fn show_early(&self, position: &mut AnyPosition, seat: usize, action: Action) {
        with_game!(self, game => game.show_early(game.narrow_mut(position), seat, action));
    }

    fn load_position(&self, saved: &Value) -> Result<AnyPosition> {
        with_game!(self, game => game.load_position(saved).map(|position| game.widen(position)))
    }
}
