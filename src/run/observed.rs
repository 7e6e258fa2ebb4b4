//! A seat's agent in one of the lab's experiments: some of its choices are made for it, and its
//! work is measured.

use crate::base::bitset::Action;
use crate::base::cpu::Portable;
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::rng::choose;
use crate::bots::{Agent, Answers};
use crate::game::engine::Engine;
use crate::game::series::TableBot;
use crate::game::study::Study;
use crate::game::thinker::Plan;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use web_time::Instant;

/// What [`Simulation::tally`](crate::Simulation::tally) does beyond counting. Start from the default and set what differs.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TallyOptions {
    /// Whether to keep [`Tally::rows`](crate::Tally::rows). Without them, memory is constant.
    pub rows: bool,
    /// Whether chance, and not the mover's bot, makes the opening that the game's statistics rate.
    pub random_opening: bool,
    /// Whether to play the game's own experiment instead, which fills only the game's own tables.
    /// Flockers plays each deal once for each seat, with the opening hands passed round.
    pub experiment: bool,
    /// Whether chance makes the first few decisions, so that bots with no dice play many games.
    pub(crate) varied: bool,
    /// Whether each row ends with a digest of the game, and its decisions of each kind.
    pub(crate) detail: bool,
    /// A seat, and a kind of action that it takes whenever it can.
    pub(crate) habit: Option<(usize, usize)>,
    /// Whether to fill the table `work` with each seat's [`Observed::work`].
    pub(crate) metered: bool,
    /// The slices of search after which a metered seat plays at random, which bounds a pilot.
    pub(crate) most_slices: Option<u64>,
}

pub(crate) struct Observed<'a, G: Engine> {
    agent: &'a dyn Agent<G>,
    options: TallyOptions,
    /// The kind of action that it takes whenever it can.
    habit: Option<usize>,
    nanoseconds: AtomicU64,
    decisions: AtomicU64,
    searches: AtomicU64,
    slices: AtomicU64,
}

/// Counts the slices of one decision's search.
struct Slices<'a>(AtomicU64, &'a dyn Monitor);

impl Monitor for Slices<'_> {
    fn should_stop(&self) -> bool {
        self.1.should_stop()
    }

    fn working(&self) {
        self.0.fetch_add(1, Relaxed);
    }
}

impl<'a, G: Engine> Observed<'a, G> {
    pub(crate) fn all(seats: &[&'a dyn Agent<G>], options: TallyOptions) -> Vec<Self> {
        let observe = |(seat, &agent)| {
            let habit = options.habit.filter(|&(own, _)| own == seat).map(|(_, kind)| kind);
            let [nanoseconds, decisions, searches, slices] = Default::default();
            Self { agent, options, habit, nanoseconds, decisions, searches, slices }
        };
        seats.iter().enumerate().map(observe).collect()
    }

    /// The time that it took, its decisions, the searches that it began, and their slices.
    pub(super) fn work(&self) -> [i128; 4] {
        [&self.nanoseconds, &self.decisions, &self.searches, &self.slices]
            .map(|count| count.load(Relaxed).into())
    }

    /// Whether a fast path may play for it, unseen.
    fn is_left_alone(&self) -> bool {
        let TallyOptions { varied, detail, metered, .. } = self.options;
        !(varied || detail || metered) && self.habit.is_none()
    }

    /// The action, if it is left to chance.
    fn by_chance(&self, game: &G, position: &G::Position, word: u64) -> Option<Action> {
        let is_random = (self.options.random_opening && G::Study::is_opening(position))
            || (self.options.varied && G::Study::is_early(game, position))
            || self.options.most_slices.is_some_and(|most| self.slices.load(Relaxed) > most);
        is_random.then(|| game.random_action(Portable, position, word))
    }

    /// The agent's own choice if it suits the habit or none does, and otherwise any that does.
    fn by_habit(&self, game: &G, position: &G::Position, word: u64, own: Action) -> Action {
        let suits = |&action: &Action| G::Study::kind_of(action) == self.habit;
        if self.habit.is_none() || suits(&own) {
            return own;
        }
        let choices: Vec<_> = game.legal(position).iter().filter(suits).collect();
        if choices.is_empty() { own } else { choices[choose(word, choices.len())] }
    }

    /// Runs `decide`, which gives its answer and how many decisions that holds.
    fn measure<T>(
        &self,
        monitor: &dyn Monitor,
        decide: impl FnOnce(&dyn Monitor) -> Result<(T, usize)>,
    ) -> Result<T> {
        if !self.options.metered {
            return Ok(decide(monitor)?.0);
        }
        // The first two readings show what the clock itself costs, which a quick bot would feel.
        let (slices, before, began) = (Slices(0.into(), monitor), Instant::now(), Instant::now());
        let (answer, decisions) = decide(&slices)?;
        let time = began.elapsed().saturating_sub(began - before);
        let slices = slices.0.into_inner();
        self.nanoseconds.fetch_add(time.as_nanos().max(1) as u64, Relaxed);
        self.decisions.fetch_add(decisions as u64, Relaxed);
        self.searches.fetch_add(slices.min(1), Relaxed);
        self.slices.fetch_add(slices, Relaxed);
        Ok(answer)
    }
}

impl<G: Engine> Agent<G> for Observed<'_, G> {
    fn decide(
        &self,
        game: &G,
        position: &G::Position,
        word: u64,
        monitor: &dyn Monitor,
    ) -> Result<Plan> {
        if let Some(action) = self.by_chance(game, position, word) {
            return Ok(action.into());
        }
        let plan = self.measure(monitor, |monitor| {
            self.agent.decide(game, position, word, monitor).map(|plan| (plan, plan.count()))
        })?;
        Ok(self.habit.map_or(plan, |_| self.by_habit(game, position, word, plan.first()).into()))
    }

    fn network(&self) -> Option<usize> {
        // Seats that share a network are asked as one, and a habit belongs to one of them.
        self.agent.network().map(|number| number ^ usize::from(self.habit.is_some()))
    }

    fn decide_many(
        &self,
        game: &G,
        positions: &[G::Position],
        words: &[u64],
        monitor: &dyn Monitor,
    ) -> Result<Answers> {
        let mut answers = self.measure(monitor, |monitor| {
            Ok((self.agent.decide_many(game, positions, words, monitor)?, positions.len()))
        })?;
        for ((action, position), &word) in answers.actions.iter_mut().zip(positions).zip(words) {
            let forced = self.by_chance(game, position, word);
            *action = forced.unwrap_or_else(|| self.by_habit(game, position, word, *action));
        }
        Ok(answers)
    }

    fn is_random(&self) -> bool {
        self.agent.is_random() && self.is_left_alone()
    }

    fn table_bot(&self) -> Option<TableBot> {
        self.agent.table_bot().filter(|_| self.is_left_alone() && !self.options.random_opening)
    }

    fn prepare(&self, game: &G, monitor: &dyn Monitor) -> Result<()> {
        self.agent.prepare(game, monitor)
    }
}
