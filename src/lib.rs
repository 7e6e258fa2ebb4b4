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

#[cfg(feature = "python")]
mod batch;
mod bots;
#[cfg(feature = "capi")]
mod capi;
mod cpu;
mod describe;
mod error;
mod game;
mod games;
#[cfg(feature = "python")]
mod lab;
mod matches;
mod memory;
mod monitor;
mod options;
mod playout;
#[cfg(feature = "python")]
mod python;
mod rng;
mod save;
mod set;
mod sim;
mod state;

pub use bots::{Bot, Mcts};
pub use cpu::kernel;
pub use describe::Field;
pub use error::{Error, ErrorKind, Result};
pub use game::{ActionAnalysis, Analysis, Game, Returns, Turn};
pub use games::ducks::{Ducks, DucksOptions, Setup};
pub use games::flockers::{Flockers, FlockersOptions, GooseDeck, TerrainDeck};
pub use games::seeds::{Seeds, SeedsOptions};
pub use games::{AnyGame, AnyPosition};
pub use matches::{Event, Match};
pub use monitor::Monitor;
pub use rng::Rng;
pub use set::{Action, ActionSet, MAX_PLAYERS, Seats};
pub use sim::{PerGame, Results, Simulation};
pub use state::State;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
