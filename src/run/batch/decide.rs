//! Asking a bot or a search about every row of a batch, which stays as it is.

use super::{Batch, next};
use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::base::monitor::{self, Monitor};
use crate::base::rng::{Purpose, Rng};
use crate::base::{memory, workers};
use crate::bots::queue::Queue;
use crate::bots::{Agent, Bot};
use crate::game::rules::Turn;
use crate::games::any::{AnyPosition, Member, with_game};
use crate::search::guided::native::Searching;
use crate::search::guided::{Evaluator, Search, SearchResult};
use crate::search::network::Network;
use std::sync::{Mutex, PoisonError};

/// A row's random word for a decision. Row 0's is the one that [`Bot::step`] takes from the seed.
fn word(seed: u64, row: usize) -> u64 {
    Rng::apart(seed, Purpose::Decision).child(row as u64).0
}

impl Batch {
    /// Refuses to show every row to a network, if there is no memory for that.
    fn check_room(&self) -> Result<()> {
        let row = self.game.observation_size()
            + self.game.num_distinct_actions()
            + 2 * size_of::<AnyPosition>();
        memory::ensure(
            self.len() as u64,
            row,
            &format!("asking a network about {} rows", self.len()),
        )
    }

    /// Runs `decide` with a seed of the batch's own, which varies from call to call and repeats from
    /// the seed that the batch was made with. A call that fails leaves it for the next.
    pub fn with_next_seed<T>(&mut self, decide: impl FnOnce(&Self, u64) -> Result<T>) -> Result<T> {
        let mut picker = self.pickers[0];
        let decided = decide(self, Rng::apart(picker.word(), Purpose::BotSeeds).word())?;
        self.pickers[0] = picker;
        Ok(decided)
    }

    /// A bot's action for each row; 0 for a finished one.
    pub fn bot_actions(&self, bot: &Bot, seed: u64, monitor: &dyn Monitor) -> Result<Vec<i64>> {
        with_game!(&self.game, game => self.ask(game, bot, true, seed, monitor))
    }

    /// As [`bot_actions`](Self::bot_actions). Unless `threaded`, it stays on the calling thread.
    pub(crate) fn ask<G: Member>(
        &self,
        game: &G,
        agent: &dyn Agent<G>,
        threaded: bool,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Vec<i64>> {
        agent.prepare(game, monitor)?;
        let (rows, mut actions) = (self.rows.positions(game), vec![0; self.len()]);
        let is_live = |row: usize| game.turn(&rows[row]) != Turn::Over;
        let mut queue = Queue::new(&[agent]);
        if queue.is_needed() {
            self.check_room()?;
            for row in (0..rows.len()).filter(|&row| is_live(row)) {
                queue.offer(0, row, &rows[row], word(seed, row));
            }
            queue.answer(game, monitor, |row, action: Action, _| actions[row] = action as i64)?;
            return Ok(actions);
        }
        let actions = Mutex::new(actions);
        self.each_live_row(game, threaded, monitor, &|row, monitor| {
            let action = agent.decide(game, &rows[row], word(seed, row), monitor)?.first();
            actions.lock().unwrap_or_else(PoisonError::into_inner)[row] = action as i64;
            Ok(())
        })?;
        Ok(actions.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Shares the rows whose games are not over among the threads.
    fn each_live_row<G: Member>(
        &self,
        game: &G,
        threaded: bool,
        monitor: &dyn Monitor,
        visit: &(dyn Fn(usize, &dyn Monitor) -> Result<()> + Sync),
    ) -> Result<()> {
        let rows = self.rows.positions(game);
        let threads = if threaded { self.threads.1.min(rows.len()) } else { 1 };
        let run = (rows.len() / threads / 16).clamp(1, 16);
        let parts = Mutex::new(rows.chunks(run).enumerate());
        let work = |monitor: &dyn Monitor| {
            while let Some((part, positions)) = next(&parts) {
                monitor::check(monitor)?;
                for (row, position) in (part * run..).zip(positions) {
                    if game.turn(position) != Turn::Over {
                        visit(row, monitor)?;
                    }
                }
            }
            Ok(())
        };
        workers::run(threads, monitor, work).map(drop)
    }

    /// What [`search`](Self::search) gives with this network, a row at a time on all the threads.
    pub fn search_with_network(
        &self,
        search: &Search,
        network: &Network,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<SearchResult> {
        network.check(&self.game)?;
        let result = Mutex::new(SearchResult::new(self.len(), self.game.num_distinct_actions())?);
        let guide = (network, search.for_training());
        with_game!(&self.game, game => self.each_live_row(game, true, monitor, &|row, monitor| {
            let position = &self.rows.positions(game)[row];
            let found = Searching::new(game, guide, position, word(seed, row))?.finish(game, monitor)?;
            result.lock().unwrap_or_else(PoisonError::into_inner).set(search, row, &found);
            Ok(())
        }))?;
        Ok(result.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Searches every row, as its mover sees it. The evaluator is called once a round, with a row
    /// for each of the batch's.
    ///
    /// ```
    /// use wingbeat::{AnyGame, Batch, Evaluation, Inputs, Search};
    ///
    /// let game = AnyGame::load("seeds", &serde_json::json!({}))?;
    /// let batch = Batch::new(&game, 8, 0, None, true)?;
    /// let mut uniform = |inputs: Inputs| {
    ///     Ok(Evaluation { logits: vec![0.0; inputs.mask.len()], values: vec![0.0; inputs.rows] })
    /// };
    /// let found = batch.search(&Search::new(32)?, &mut uniform, 0, &())?;
    /// assert_eq!(found.visits.iter().sum::<u32>(), 8 * 32);
    /// # Ok::<(), wingbeat::Error>(())
    /// ```
    pub fn search(
        &self,
        search: &Search,
        evaluator: &mut dyn Evaluator,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<SearchResult> {
        self.check_room()?;
        let words: Vec<_> = (0..self.len()).map(|row| word(seed, row)).collect();
        with_game!(&self.game, game => {
            search.for_training().run(game, (self.rows.positions(game), &words), evaluator, monitor)
        })
    }
}
