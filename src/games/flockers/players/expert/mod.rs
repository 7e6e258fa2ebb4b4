//! The `expert` bot: a learned value, a search through the turn, and at high levels a search of the
//! finish and look-ahead.

#[cfg(feature = "train")]
mod adam;
mod analysis;
mod calibration;
mod evaluator;
mod finish;
mod lines;
mod lookahead;
mod network;
mod policy;
#[cfg(feature = "train")]
mod random_games;
#[cfg(feature = "train")]
pub(crate) mod train;
mod weights;

use super::greedy::distinct;
use crate::base::bitset::{Action, ActionSet};
use crate::base::cpu::Portable;
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::game::analysis::Analysis;
use crate::game::engine::Engine;
use crate::game::rules::Game;
use crate::game::thinker::{Effort, Plan, Thinker};
use crate::games::flockers::{Flockers, Phase, Position};
use calibration::{as_return, calibrated};
use evaluator::{Evaluation, Evaluator};
use lines::Beam;
use lookahead::{Horizon, Trial, drop_stragglers, finishes, leader, play_out};
use network::CERTAIN;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use weights::{POLICY, TRAINED};

/// An analysis searches at least as far as this level plays.
const LEAST_ANALYSIS: u8 = 6;
/// How many worlds the network's own value of a plan counts as.
const TRUST: i64 = 3;

/// What a level does.
#[derive(Clone, Copy)]
struct Level {
    evaluation: Evaluation,
    /// The lines that the search through a turn keeps. With 1, it looks only a step ahead.
    width: usize,
    /// Whether it searches the finish, and so sees who would be caught in the last round.
    sees_finish: bool,
    /// The plans that look-ahead compares, how it plays them on, and the positions it evaluates.
    plans: usize,
    horizon: Horizon,
    budget: u64,
    /// Whether it values plans by look-ahead alone, as an analysis of an ending does.
    is_ending: bool,
}

impl Level {
    #[inline]
    fn new(game: &Flockers, level: Option<u8>) -> Self {
        let (seats, horizon) =
            (game.options.players, |rounds, width, finishers| Horizon { rounds, width, finishers });
        // A world costs a turn for each plan and seat, so more seats leave time for fewer plans.
        let (width, plans, horizon, budget) = match level {
            // Levels 2 and 3 play by the policy instead.
            Some(..=4) => (1, 1, Horizon::default(), 0),
            Some(5) => (3, 1, Horizon::default(), 0),
            Some(6) => (seats.max(3), 1, Horizon::default(), 0),
            Some(7) => (6, 2 + 6 / seats, horizon(1, 1, 1), 1),
            Some(8) => (8, 4 + 6 / seats, horizon(1, 2, 2), 1_300),
            Some(9) => (12, 4 + 12 / seats, horizon(1, 3, 2), 11_000),
            Some(_) => (24, 6 + 16 / seats, horizon(2, 3, 2), 53_000),
            None => (24, 14, horizon(2, 3, 2), u64::MAX),
        };
        let evaluation = match level {
            Some(1) => Evaluation::Heuristic,
            // Level 6's beam is too narrow to gain by the other heads.
            Some(..=6) => Evaluation::Blind,
            _ => Evaluation::Sighted,
        };
        let sees_finish = level.is_none_or(|level| level >= 6);
        Self { evaluation, width, sees_finish, plans, horizon, budget, is_ending: false }
    }
}

/// Whether a level plays this decision as a beginner, who finishes if it can. The first to finish
/// is often caught, so seats that never lapse may wait for ever.
#[inline]
fn lapses(game: &Flockers, position: &Position, level: u8, word: u64) -> bool {
    // It does so once in so many decisions a card from the finish. Two cards from it, where a deck
    // of long flights may stall, it does so half as often.
    let period = match (level, game.options.players) {
        (5, 2) => 48,
        (..=5, _) => 16,
        (_, 5) => 200,
        _ => return false,
    };
    let to_go = game.options.track.saturating_sub(position.tokens[position.seat()].into()) as u64;
    let is_near = matches!(to_go, 1 | 2) && position.triggered_by.is_none();
    is_near && (word >> 32).is_multiple_of(period * to_go)
}

/// The action of a level that looks only a step ahead, and so has no need of a plan.
#[inline]
pub(crate) fn at_once(
    game: &Flockers,
    position: &Position,
    level: u8,
    word: u64,
) -> Option<Action> {
    let level = if level < 5 && lapses(game, position, level, word) { 1 } else { level };
    let Level { evaluation, .. } = Level::new(game, Some(level));
    Some(match level {
        // Level 2 takes any goose, and level 3 does one time in four. They see one and two cards ahead.
        2 | 3 if position.phase == Phase::Take && (level == 2 || word.is_multiple_of(4)) => {
            game.random_action(Portable, position, word)
        }
        2 => policy::choose(game, position, (&TRAINED, &POLICY), 1, Rng(word)),
        3 => policy::choose(game, position, (&TRAINED, &POLICY), 2, Rng(word)),
        // Level 4 may mistake steps that are within about an eighth of an even share.
        4 => {
            let blur = CERTAIN as u64 / (8 * game.options.players as u64).min(32);
            evaluator(game, position, evaluation, Rng(word)).blurred_step(position, blur).0
        }
        1 => evaluator(game, position, evaluation, Rng(word)).best_step(position).0,
        _ => return None,
    })
}

fn evaluator<'a>(
    game: &'a Flockers,
    position: &Position,
    evaluation: Evaluation,
    luck: Rng,
) -> Evaluator<'a> {
    Evaluator::new(game, &TRAINED, position.seat(), evaluation, luck).preferring_headway(position)
}

/// One decision: first the search for plans, and then look-ahead to choose among them.
pub(crate) struct Search {
    position: Position,
    level: Level,
    analyze: bool,
    luck: Rng,
    /// The search under way. An analysis has one for each action, and these are still to come.
    beam: Option<Beam>,
    unsearched: ActionSet,
    /// The plans found so far, and then those in look-ahead, which helpers share.
    found: Vec<Trial>,
    trials: Arc<Mutex<Vec<Trial>>>,
    /// The world being tried, and the plans' values in it so far.
    world: u64,
    values: Vec<Option<i32>>,
    evaluated: u64,
}

impl Search {
    pub(crate) fn new(game: &Flockers, position: &Position, effort: Effort, luck: Rng) -> Self {
        let mut level = match effort.level {
            Some(level) if effort.analyze => Level::new(game, Some(level.max(LEAST_ANALYSIS))),
            Some(level) if lapses(game, position, level, effort.word) => {
                Level { evaluation: Evaluation::Heuristic, ..Level::new(game, Some(5)) }
            }
            level => Level::new(game, level),
        };
        if effort.analyze && analysis::is_ending(game, position) {
            level = level.for_an_ending(game);
        }
        Self {
            position: *position,
            level,
            analyze: effort.analyze,
            luck,
            beam: None,
            unsearched: if effort.analyze {
                game.legal(position)
            } else {
                distinct(game, position)
            },
            found: Vec::new(),
            trials: Arc::default(),
            world: 0,
            values: Vec::new(),
            evaluated: 0,
        }
    }

    fn trials(&self) -> MutexGuard<'_, Vec<Trial>> {
        self.trials.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn evaluator<'a>(&self, game: &'a Flockers, seat: usize) -> Evaluator<'a> {
        Evaluator::new(game, &TRAINED, seat, self.level.evaluation, self.luck)
    }

    /// The mover's, with its preferences. An analysis has none, so that it gives true values.
    fn own_evaluator<'a>(&self, game: &'a Flockers) -> Evaluator<'a> {
        let evaluator = self.evaluator(game, self.position.seat());
        if self.analyze { evaluator } else { evaluator.preferring_headway(&self.position) }
    }

    /// Searches the turn a little further. True once the plans are found.
    fn find_plans(&mut self, game: &Flockers) -> bool {
        let mut evaluator = self.own_evaluator(game);
        while evaluator.evaluated < SLICE {
            let mut beam = match self.beam.take() {
                Some(beam) => beam,
                None if self.unsearched.is_empty() => return true,
                None => {
                    let mut first = std::mem::take(&mut self.unsearched);
                    if self.analyze {
                        self.unsearched = first.iter().skip(1).collect();
                        first = first.iter().take(1).collect();
                    }
                    let mut beam =
                        Beam::new(&self.position, first, self.level.width, self.luck.child(1));
                    if self.level.sees_finish && finish::is_near(game, &self.position) {
                        let (mut judge, how) =
                            (self.own_evaluator(game), (self.analyze, self.luck));
                        let lines = finishes(&self.position, first, &mut judge, how);
                        evaluator.evaluated += judge.evaluated;
                        lines.into_iter().for_each(|line| beam.adopt(line));
                    }
                    beam
                }
            };
            evaluator.waits = beam.has_finishes && self.position.triggered_by.is_none();
            if beam.deepen(game, &mut evaluator) {
                let count = if self.analyze { 1 } else { self.level.plans };
                let trust = if self.level.is_ending { 0 } else { TRUST };
                let trial = |line| Trial::new(line, trust);
                self.found.extend(beam.best(count).iter().map(trial));
            } else {
                self.beam = Some(beam);
            }
        }
        false
    }

    /// Plays the plans out a little more. True once one is left, or the budget is spent.
    fn look_ahead(&mut self, game: &Flockers) -> bool {
        let mut judge = self.evaluator(game, self.position.seat());
        while judge.evaluated < SLICE {
            if let Some(trial) = self.found.get(self.values.len()) {
                let world = (self.level.horizon, self.luck.child(2 + self.world));
                let value = || play_out(&self.position, trial.plan, world, &mut judge);
                self.values.push((!trial.dropped).then(value));
                continue;
            }
            let mut trials = self.trials.lock().unwrap_or_else(PoisonError::into_inner);
            for (trial, value) in trials.iter_mut().zip(self.values.drain(..)) {
                value.into_iter().for_each(|value| trial.record(value));
            }
            let decided = !self.analyze && drop_stragglers(&mut trials) == 1;
            if decided || self.evaluated + u64::from(judge.evaluated) >= self.level.budget {
                return true;
            }
            self.found.clone_from(&trials);
            self.world += 1;
        }
        self.evaluated += u64::from(judge.evaluated);
        false
    }
}

/// About how many positions are evaluated in one call of [`Thinker::work`].
const SLICE: u32 = 1000;

impl Thinker<Flockers> for Search {
    fn work(&mut self, game: &Flockers) -> Result<bool> {
        if self.beam.is_some() || !self.unsearched.is_empty() || self.world == 0 {
            if !self.find_plans(game) {
                return Ok(false);
            }
            // The first thread to find plans sets them for all.
            let mut trials = self.trials.lock().unwrap_or_else(PoisonError::into_inner);
            if trials.is_empty() {
                trials.clone_from(&self.found);
                if !self.analyze {
                    drop_stragglers(&mut trials);
                }
            }
            self.found.clone_from(&trials);
            self.world = 1;
        }
        Ok(self.level.budget == 0
            || (!self.analyze && self.found.iter().filter(|trial| !trial.dropped).count() == 1)
            || self.look_ahead(game))
    }

    fn plan(&self, game: &Flockers) -> Plan {
        match leader(&self.trials()) {
            Some(trial) => trial.plan,
            None => evaluator(game, &self.position, self.level.evaluation, self.luck)
                .best_step(&self.position)
                .0
                .into(),
        }
    }

    fn value(&self, game: &Flockers, _: Action) -> Option<f64> {
        let value = leader(&self.trials())?.mean();
        Some(as_return(game, calibrated(game, self, value)))
    }

    fn analysis(&self, game: &Flockers) -> Result<Analysis> {
        Ok(self.findings(game))
    }

    fn helper(&self, luck: Rng) -> Option<Box<dyn Thinker<Flockers>>> {
        let is_new = self.beam.is_none() && self.found.is_empty();
        is_new.then(|| {
            let (trials, found, values) = (self.trials.clone(), Vec::new(), Vec::new());
            Box::new(Self { luck, beam: None, found, trials, values, ..*self }) as _
        })
    }
}
