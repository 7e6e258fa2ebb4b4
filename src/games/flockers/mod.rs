//! Flockers.

mod fast;
mod players;
pub(crate) mod rules;
mod show;
mod statistics;
mod trials;

#[cfg(feature = "train")]
pub use players::expert::train::train_flockers;
pub use rules::decks::{GooseDeck, TerrainDeck};
pub use rules::options::{Eagle, FlockersObservation, FlockersOptions, TieBreak};
pub(crate) use rules::position::{Phase, Position};

use crate::base::bitset::{Action, ActionSet, Seats};
use crate::base::cpu::{Cpu, Kernel, call_with_kernel, with_kernel};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::Rng;
use crate::game::engine::{Engine, pick_on, step_each};
use crate::game::rows::{Finished, Moves};
use crate::game::rules::{Game, Returns, Turn};
use crate::game::series::{Decide, Observer, Series, TableBot};
use crate::game::thinker::{Effort, Thinker};
use players::{expert, greedy};
use rules::cards::Bird;
use rules::piles::Card;
use serde_json::Value;
use show::observation::Features;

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
    /// The birds' tallies again, since a table of words is quicker to index.
    tallies: [u32; 256],
    /// Likewise by terrain card: the lands on which it has an area.
    lands: [u8; 256],
    /// The terrain cards that may start the path.
    starters: u64,
    /// How common the chief verbs are in the goose deck, for the expert.
    supply: [usize; 3],
    next_seats: rules::NextSeats,
    start: Position,
    features: Features,
    cpu: Cpu,
    /// Whether the fast paths serve these options.
    fast: bool,
}

impl Flockers {
    pub(crate) const NAME: &str = "flockers";

    /// The game with these options, if the rules allow them.
    pub fn new(options: FlockersOptions) -> Result<Self> {
        options.check()?;
        let (geese, terrain) = (&options.geese.0, &options.terrain.0);
        let starters = terrain.iter().enumerate().filter(|(_, card)| card.can_start());
        let birds = std::array::from_fn(|card| geese.get(card).map(Bird::new).unwrap_or_default());
        Ok(Self {
            birds,
            tallies: birds.map(|bird| bird.tally),
            lands: std::array::from_fn(|card| terrain.get(card).map_or(0, |card| card.lands())),
            starters: starters.fold(0, |set, (card, _)| set | (1 << card)),
            supply: show::features::rows::supply(&options),
            next_seats: rules::next_seats(options.players),
            start: Position::start(geese.len(), terrain.len()),
            features: show::prepare(&options),
            cpu: Cpu::best(),
            fast: fast::serves(&options),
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

    #[inline(always)]
    fn legal(&self, position: &Position) -> ActionSet {
        self.legal_steps(position)
    }

    #[inline(always)]
    fn apply(&self, position: &mut Position, action: Action) {
        call_with_kernel!(self.cpu, _kernel => self.step(position, action));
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
        with_kernel!(self.cpu, kernel => self.determinize_hands(kernel, position, seat, rng));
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

impl Engine for Flockers {
    type Study = statistics::FlockersStudy;

    fn expert(
        &self,
        position: &Position,
        effort: Effort,
        rng: Rng,
    ) -> Result<Box<dyn Thinker<Self>>> {
        Ok(Box::new(expert::Search::new(self, position, effort, rng)))
    }

    #[inline]
    fn expert_at_once(&self, position: &Position, level: u8, word: u64) -> Option<Action> {
        expert::at_once(self, position, level, word)
    }

    #[inline(always)]
    fn random_action(&self, kernel: impl Kernel, position: &Position, word: u64) -> Action {
        if self.fast {
            fast::random_action(self, kernel, position, word)
        } else {
            pick_on(kernel, &self.legal(position), word)
        }
    }

    #[inline(always)]
    fn resolve_chance(
        &self,
        kernel: impl Kernel,
        position: &mut Position,
        rng: &mut Rng,
        mut seen: impl FnMut(&Position, Action),
    ) {
        while position.turn() == Turn::Chance {
            let outcome = self.draw(kernel, position, rng);
            seen(position, outcome);
            // Geese are most of the draws, and a call would cost as much as dealing one.
            match position.phase {
                Phase::Deal => self.deal(position, outcome as Card),
                Phase::Display => self.turn_up(position, outcome as Card),
                _ => self.apply(position, outcome),
            }
        }
    }

    #[inline(always)]
    fn step_many(&self, kernel: impl Kernel, moves: Moves<'_, Position>) -> Finished {
        if self.fast {
            fast::batch::step_many(self, kernel, moves)
        } else {
            step_each(self, kernel, moves)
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
        if serves {
            with_kernel!(self.cpu, kernel => fast::playout::random_games(self, kernel, series, observer, monitor))?;
        }
        Ok(serves)
    }
}
