//! Fast simulation of three tabletop games: [`Ducks`], [`Seeds`] and [`Flockers`].
//!
//! - A [`State`] is a game in progress, and a [`Match`] adds history, events and saves.
//! - A [`Bot`] picks actions, and a [`Simulation`] plays many games on all cores.
//! - Both work with any [`Game`], your own included.
//!
//! ```
//! use wingbeat::{Ducks, DucksOptions, Simulation};
//!
//! let game = Ducks::new(DucksOptions::default())?;
//! let results = Simulation::new(1000).seed(7).run(&game, &())?;
//! assert_eq!(results.wins().iter().sum::<f64>(), 1000.0);
//! # Ok::<(), wingbeat::Error>(())
//! ```
//!
//! This library is unofficial, and not endorsed by the games' designers or publishers.

// The layers, from the bottom up. Each imports only from those before it.
mod base;

mod render;

mod game;

mod search;

mod games;

mod session;

mod bots;

mod run;

mod bindings;

pub use base::bitset::{Action, ActionSet, MAX_PLAYERS, Seats};
pub use base::cpu::kernel;
pub use base::error::{Error, ErrorKind, Result};
pub use base::monitor::Monitor;
pub use base::rng::Rng;
pub use bots::Bot;
pub use bots::any::AnyBot;
pub use bots::expert::Expert;
pub use bots::review::Judgement;
pub use bots::thinking::Thinking;
pub use game::analysis::{ActionAnalysis, Analysis};
pub use game::inputs::Inputs;
pub use game::observation::{Field, Symmetry};
pub use game::rules::{Game, Returns, Turn};
pub use games::any::{AnyGame, AnyPosition};
pub use run::batch::opponents::Opening;
pub use run::batch::{Batch, Output};
pub use run::collect::{Collector, Samples};
pub use run::counts::Tally;
pub use run::observed::TallyOptions;
pub use run::results::{PerGame, Results};
pub use run::simulation::Simulation;
pub use search::guided::{Evaluation, Evaluator, Method, Search, SearchResult};
pub use search::mcts::Mcts;
pub use search::network::{Layer, Network};
pub use session::matches::{Event, Match};
pub use session::state::State;

/// Exports whatever each game's folder makes public.
macro_rules! export {
    ($($folder:ident::$Game:ident,)*) => { $(pub use games::$folder::*;)* };
}
games::each_game!(export);

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
