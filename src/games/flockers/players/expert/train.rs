//! Learns the value network by self-play with TD(λ), and then the policy by imitating it.

use super::adam::{Adam, Floats};
use super::evaluator::{Evaluation, Evaluator, Then, advance, resolve_chance, result};
use super::finish::is_near;
use super::lookahead::finishes;
use super::network::{CERTAIN, Network, SIZE, UNIT, Units, WIDTH, head, log_odds, share};
use super::policy::{self, Policy, action_rows, hidden_units};
use super::random_games::random_game;
use crate::base::bitset::Action;
use crate::base::cpu::simd_level;
use crate::base::rng::Rng;
use crate::game::rules::Game;
use crate::games::flockers::players::greedy::distinct;
use crate::games::flockers::show::features::flock::Flock;
use crate::games::flockers::show::features::rows::{ROWS, STAGE_ROWS, own_rows, race_rows};
use crate::games::flockers::{Flockers, FlockersOptions, Phase, Position};
use arrayvec::ArrayVec;
use fearless_simd::{dispatch, prelude::*};

/// The games between two updates, each with its own options.
const BATCH: usize = 16;
/// The first learning rates, which fall evenly to 0.
const RATE: f32 = 0.003;
const POLICY_RATE: f32 = 0.008;
/// How much of a later step's surprise is passed back to the step before.
const LAMBDA: f32 = 0.85;
/// One step in this many is chosen with blurred values, so that second-best steps are learned too.
const EXPLORE: u64 = 8;
const BLUR: u64 = CERTAIN as u64 / 6;
/// One game in this many is between seats that do not search the finish.
const BLIND: u64 = 4;
/// The policy learns to like an action twice as much for each such gain in value.
const DOUBLING: i32 = CERTAIN / 20;
/// How much the value that it gives up counts, beside its disagreement with the value network.
const AMBITION: f32 = 10.0;

/// A seat's decision.
struct Step {
    seat: usize,
    sees_finish: bool,
    /// The position after the action, and the value that it was given.
    after: Position,
    value: i32,
    /// The value of the best action, which may not be the one taken.
    best: i32,
}

/// Trains the Flockers expert, and returns the bytes of its `weights.bin`. The value is learned
/// from this many games, and the policy from a twentieth as many.
pub fn train_flockers(games: usize, seed: u64) -> Vec<u8> {
    let network = learn_value(games, Rng::new(seed));
    let policy = learn_policy(&network, games / 20, Rng::new(!seed));
    network.iter().chain(&*policy).flat_map(|row| row.0).flat_map(i16::to_le_bytes).collect()
}

/// Improves some weights over this many random games, from each of which `play` adds a gradient.
fn descend<const N: usize>(
    weights: Vec<Floats>,
    (games, rate): (usize, f32),
    mut rng: Rng,
    mut play: impl FnMut(&mut Adam<N>, &Flockers, &mut Rng),
) -> Box<[Units; N]> {
    let (mut adam, usual, batches) =
        (Adam::new(weights), FlockersOptions::default(), games / BATCH);
    let mut pool: Vec<_> = (0..BATCH).map(|_| random_game(&usual, &mut rng)).collect();
    for batch in 0..batches {
        adam.update(rate * (1.0 - batch as f32 / batches as f32));
        pool[batch % BATCH] = random_game(&usual, &mut rng);
        pool.iter().for_each(|game| play(&mut adam, game, &mut rng));
    }
    adam.rounded
}

fn learn_value(games: usize, mut rng: Rng) -> Box<Network> {
    let mut random = |size: f32| size * (rng.below(2001) as f32 / 1000.0 - 1.0);
    // The features' first rows, for the stage, only choose a head.
    let row = |row| std::array::from_fn(|_| if row < STAGE_ROWS { 0.0 } else { random(0.05) });
    let mut weights: Vec<Floats> = (0..ROWS).map(row).collect();
    // The heads start the same, so that they come to share hidden units.
    weights.resize(SIZE, std::array::from_fn(|_| random(0.2)));
    let mut steps = Vec::new();
    descend(weights, (games, RATE), rng, |adam, game, rng| {
        let end = self_play(game, &adam.rounded, &mut steps, rng);
        for seat in 0..game.options.players {
            let mut target = result(game, &end, seat) as f32;
            for step in steps.iter().rev().filter(|step| step.seat == seat) {
                if step.after.phase != Phase::Over {
                    dispatch!(simd_level(), simd => correct_value(simd, adam, game, step, target));
                }
                target = step.best as f32 + LAMBDA * (target - step.value as f32);
            }
        }
    })
}

/// Plays a game of the network against itself into `steps`, and returns its end.
fn self_play(game: &Flockers, network: &Network, steps: &mut Vec<Step>, rng: &mut Rng) -> Position {
    steps.clear();
    let (mut position, sees_finish) = (game.initial_position(), rng.below(BLIND) > 0);
    let evaluation = if sees_finish { Evaluation::Sighted } else { Evaluation::Blind };
    resolve_chance(game, &mut position, rng);
    while position.phase != Phase::Over {
        let (seat, luck) = (position.seat(), Rng(rng.word()));
        let mut evaluator = Evaluator::new(game, network, seat, evaluation, luck);
        let (mut action, best, finishes) =
            best_step(&position, &mut evaluator, sees_finish && is_near(game, &position), luck);
        let mut value = best;
        if !finishes && rng.below(EXPLORE) == 0 {
            (action, value) = evaluator.blurred_step(&position, BLUR);
        }
        // The step meets other luck than it was chosen with.
        if advance(game, &mut position, action, Rng(rng.word())) == Then::Shuffle {
            resolve_chance(game, &mut position, rng);
        }
        steps.push(Step { seat, sees_finish, after: position, value, best });
        resolve_chance(game, &mut position, rng);
    }
    position
}

/// The best step and its value, and whether it is part of a finish that was searched for.
fn best_step(
    position: &Position,
    evaluator: &mut Evaluator,
    searches: bool,
    luck: Rng,
) -> (Action, i32, bool) {
    let (game, is_last) = (evaluator.game, position.triggered_by.is_some());
    let lines =
        searches.then(|| finishes(position, distinct(game, position), evaluator, (false, luck)));
    let finish = lines.into_iter().flatten().max_by_key(|line| (line.value, line.lot));
    evaluator.waits = finish.is_some() && !is_last;
    let (action, value) = evaluator.best_step(position);
    evaluator.waits = false;
    match finish {
        Some(line) if is_last || line.value > value => (line.plan().first(), line.value, true),
        _ => (action, value, false),
    }
}

/// Adds the gradient of the cross-entropy between a step's value and its target.
#[inline(always)]
fn correct_value<S: Simd>(
    simd: S,
    adam: &mut Adam<SIZE>,
    game: &Flockers,
    step: &Step,
    target: f32,
) {
    let (position, seat, mut rows) = (&step.after, step.seat, ArrayVec::<usize, 128>::new());
    let rivals = race_rows(game, position, seat, |row| rows.push(row));
    let stage =
        own_rows(game, position, (seat, position.hands[seat]), rivals, |row| rows.push(row));
    let head = head(game, position, stage, step.sees_finish);
    let mut sum = Units::default().load(simd);
    for &row in &rows {
        sum += adam.rounded[row].load(simd);
    }
    let value = share(log_odds(simd, sum, adam.rounded[head].load(simd)));
    let (error, sum) = ((value as f32 - target) / CERTAIN as f32, Units(sum.into()));
    adam.add(simd, head, &head_slope(error, &sum));
    let mut back = adam.weights[head];
    for (back, unit) in back.iter_mut().zip(sum.0) {
        *back = if unit > 0 { error * *back } else { 0.0 };
    }
    for &row in &rows {
        adam.add(simd, row, &back);
    }
}

/// The gradient of a head whose output, for this sum of rows, has this error.
#[inline(always)]
fn head_slope(error: f32, sum: &Units) -> Floats {
    let mut slope = [0.0; WIDTH];
    for (slope, unit) in slope.iter_mut().zip(sum.0) {
        *slope = error * f32::from(unit.max(0)) / UNIT as f32;
    }
    slope
}

/// The policy plays the games, so that it is corrected in the positions that it comes to.
fn learn_policy(network: &Network, games: usize, rng: Rng) -> Box<Policy> {
    descend(vec![[0.0; WIDTH]; policy::ROWS], (games, POLICY_RATE), rng, |adam, game, rng| {
        let mut position = game.initial_position();
        resolve_chance(game, &mut position, rng);
        while position.phase != Phase::Over {
            let luck = Rng(rng.word());
            let action = dispatch!(simd_level(), simd => imitate(simd, adam, network, game, &position, luck));
            game.apply(&mut position, action);
            resolve_chance(game, &mut position, rng);
        }
    })
}

/// Adds the gradient of the cross-entropy between the policy's liking for each action and the
/// value network's, and of the value that those likings give up. Returns the policy's choice.
#[inline(always)]
fn imitate<S: Simd>(
    simd: S,
    adam: &mut Adam<{ policy::ROWS }>,
    network: &Network,
    game: &Flockers,
    position: &Position,
    luck: Rng,
) -> Action {
    let (hidden, seat) = (hidden_units(simd, network, game, position), position.seat());
    let flock = Flock::of(game, position, seat);
    let mut evaluator = Evaluator::new(game, network, seat, Evaluation::Blind, luck);
    let (mut actions, mut scores, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for action in distinct(game, position).iter() {
        let (mut rows, mut head) = (ArrayVec::<usize, 8>::new(), Units::default().load(simd));
        action_rows(&flock, position, action, |row| rows.push(row));
        for &row in &rows {
            head += adam.rounded[row].load(simd);
        }
        actions.push((action, rows));
        scores.push(log_odds(simd, hidden, head));
        values.push(evaluator.step(position, action));
    }
    let (liked, due) = (softmax(&scores, UNIT * UNIT), softmax(&values, DOUBLING));
    let expected: f32 = liked.iter().zip(&values).map(|(liked, &value)| liked * value as f32).sum();
    for (index, (_, rows)) in actions.iter().enumerate() {
        let regret = liked[index] * (expected - values[index] as f32) / DOUBLING as f32;
        let slope =
            head_slope(liked[index] - due[index] + AMBITION * regret, &Units(hidden.into()));
        for &row in rows {
            adam.add(simd, row, &slope);
        }
    }
    actions.iter().zip(scores).max_by_key(|&(_, score)| score).expect("a mover has an action").0.0
}

/// Probabilities that double with each `doubling` of score.
fn softmax(scores: &[i32], doubling: i32) -> Vec<f32> {
    let best = scores.iter().fold(i32::MIN, |best, &score| best.max(score)) as f32;
    let odds = |&score: &i32| libm::exp2f(((score as f32 - best) / doubling as f32).max(-30.0));
    let odds: Vec<f32> = scores.iter().map(odds).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}
