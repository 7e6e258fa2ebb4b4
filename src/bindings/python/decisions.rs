//! What Python's bots chose in a job's first games. Source code cannot tell whether a bot is still
//! the same, but playing those games again can.

use crate::base::bitset::Action;
use crate::base::rng::KeyHasher;
use crate::game::series::Streams;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The most decisions that are kept of one seat in one game.
const MOST: usize = 64;

/// A seat, a hash of the position that it faced, and its action.
pub(super) type Decision = (usize, u16, Action);

pub(super) struct Decisions {
    /// A bot is not told which game it decides for, but each decision has a random word of its own.
    /// This gives the game and the seat, by that word.
    places: HashMap<u64, (usize, usize), BuildHasherDefault<KeyHasher>>,
    /// How many games are noted.
    pub(super) games: usize,
    by_game: Mutex<Vec<Vec<Decision>>>,
}

impl Decisions {
    pub(super) fn new(seed: u64, games: Range<u64>, players: usize) -> Self {
        let count = games.clone().count();
        let mut places = HashMap::with_capacity_and_hasher(count * players * MOST, <_>::default());
        for (game, number) in games.enumerate() {
            for seat in 0..players {
                let mut words = Streams::new(seed, number).seat(seat);
                places.extend((0..MOST).map(|_| (words.word(), (game, seat))));
            }
        }
        Self { places, games: count, by_game: vec![Vec::new(); count].into() }
    }

    pub(super) fn note(&self, word: u64, position: &impl Hash, action: Action) {
        let Some(&(game, seat)) = self.places.get(&word) else { return };
        let mut hasher = KeyHasher::default();
        position.hash(&mut hasher);
        let by_game = &mut self.by_game.lock().unwrap_or_else(PoisonError::into_inner);
        by_game[game].push((seat, hasher.finish() as u16, action));
    }

    pub(super) fn by_game(&self) -> Vec<Vec<Decision>> {
        self.by_game.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
