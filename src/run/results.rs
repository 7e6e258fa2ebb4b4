//! What a simulation counts.

use crate::base::bitset::Seats;
use crate::base::error::Result;
use crate::base::memory;
use crate::game::rules::{Game, WIN};
use crate::game::series::Observer;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The totals of a [`Simulation`](crate::Simulation).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Results {
    /// Games played.
    pub games: u64,
    /// Actions and chance outcomes, in all.
    pub steps: u64,
    /// Games that a turn limit ended.
    pub truncated: u64,
    /// Games that the rules ended with no winner.
    pub no_winner: u64,
    /// Each game's outcome, if it was recorded.
    pub per_game: Option<PerGame>,
    /// By seat, in parts of [`WIN`].
    pub(crate) shares: Vec<u64>,
}

impl Results {
    pub(super) fn new(players: usize) -> Self {
        Self {
            games: 0,
            steps: 0,
            truncated: 0,
            no_winner: 0,
            per_game: None,
            shares: vec![0; players],
        }
    }

    /// Each seat's wins, with a shared win split.
    pub fn wins(&self) -> Vec<f64> {
        self.shares.iter().map(|&share| share as f64 / WIN as f64).collect()
    }
}

/// Outcomes by game, in order. `winners` and `scores` have a row of one entry a seat for each game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerGame {
    /// Whether the seat won or shared the win.
    pub winners: Vec<bool>,
    /// The seat's final score.
    pub scores: Vec<i32>,
    /// Actions and chance outcomes.
    pub steps: Vec<i64>,
    /// Whether a turn limit ended it.
    pub truncated: Vec<bool>,
    first: u64,
}

impl PerGame {
    pub(crate) fn check_room(games: u64, players: usize) -> Result<()> {
        memory::ensure(games, 9 + 5 * players, &format!("a record of {games} games"))
    }

    pub(super) fn new(numbers: Range<u64>, players: usize) -> Result<Self> {
        let games = numbers.end - numbers.start;
        Self::check_room(games, players)?;
        let games = games as usize;
        Ok(Self {
            winners: vec![false; games * players],
            scores: vec![0; games * players],
            steps: vec![0; games],
            truncated: vec![false; games],
            first: numbers.start,
        })
    }
}

/// One thread's counts.
pub(super) struct Counter<'a, G> {
    game: &'a G,
    /// Games, by their set of winners.
    by_winners: [u64; 256],
    steps: u64,
    truncated: u64,
    record: Option<&'a Mutex<PerGame>>,
    /// Games not yet in the record: number, winners, steps and whether truncated; and their scores.
    pending: Vec<(u64, Seats, u64, bool)>,
    pending_scores: Vec<i32>,
}

impl<'a, G: Game> Counter<'a, G> {
    pub(super) fn new(game: &'a G, record: Option<&'a Mutex<PerGame>>) -> Self {
        let (pending, pending_scores) = Default::default();
        Self { game, by_winners: [0; 256], steps: 0, truncated: 0, record, pending, pending_scores }
    }

    pub(super) fn add_to(self, results: &mut Results) {
        results.games += self.by_winners.iter().sum::<u64>();
        results.steps += self.steps;
        results.truncated += self.truncated;
        results.no_winner += self.by_winners[0] - self.truncated;
        for (winners, games) in
            (0..=u8::MAX).map(Seats).zip(self.by_winners).filter(|&(_, games)| games > 0)
        {
            winners
                .iter()
                .for_each(|seat| results.shares[seat] += games * (WIN / winners.len() as u64));
        }
    }

    #[inline(never)]
    fn keep(&mut self, number: u64, end: &G::Position, steps: u64) {
        self.pending.push((number, self.game.winners(end), steps, self.game.is_truncated(end)));
        self.pending_scores
            .extend((0..self.game.num_players()).map(|seat| self.game.score(end, seat)));
    }
}

impl<G: Game> Observer<G::Position> for Counter<'_, G> {
    type Notes = ();

    const SEES_STEPS: bool = false;

    #[inline(always)]
    fn finish(&mut self, (): (), number: u64, end: &G::Position, steps: u64) {
        self.by_winners[usize::from(self.game.winners(end).0)] += 1;
        self.steps += steps;
        self.truncated += u64::from(self.game.is_truncated(end));
        if self.record.is_some() {
            self.keep(number, &{ *end }, steps);
        }
    }

    fn flush(&mut self) {
        let Some(record) = self.record else { return };
        let mut record = record.lock().unwrap_or_else(PoisonError::into_inner);
        let players = self.game.num_players();
        let scores = self.pending_scores.chunks(players);
        for ((number, winners, steps, truncated), scores) in self.pending.drain(..).zip(scores) {
            let row = (number - record.first) as usize;
            winners.iter().for_each(|seat| record.winners[row * players + seat] = true);
            record.scores[row * players..][..players].copy_from_slice(scores);
            record.steps[row] = steps as i64;
            record.truncated[row] = truncated;
        }
        self.pending_scores.clear();
    }
}
