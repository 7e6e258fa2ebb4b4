//! Learns the network by self-play, with TD(λ) and Adam.
//!
//! Games are played by the integer network, and gradients kept in floats. Those are only added,
//! multiplied, divided and rooted, in a fixed order, so every platform writes the same weights.

use super::features::{HEADS, ROWS, own_rows, race_rows};
use super::judge::{Judge, Sight, Then, resolve_chance, result};
use super::network::{LIMIT, Network, UNIT, Units, WIDTH, WIN, share};
use super::random_games::random_game;
use crate::base::cpu::simd_level;
use crate::base::rng::Rng;
use crate::game::rules::Game;
use crate::games::flockers::{Flockers, FlockersOptions, Phase, Position};
use fearless_simd::{dispatch, f32x16, prelude::*};

/// The games between two updates, each with its own options.
const BATCH: usize = 16;
/// The first learning rate, which falls evenly to 0.
const RATE: f32 = 0.003;
/// How much of a later step's surprise is passed back to the step before.
const LAMBDA: f32 = 0.85;
/// One step in this many is chosen with blurred values, so that second-best steps are learned too.
const EXPLORE: u64 = 8;
const BLUR: i32 = WIN / 6;

type Floats = Vec<[f32; WIDTH]>;

/// A seat's decision.
struct Step {
    /// The position after the action, and the value that it was given.
    after: Position,
    value: i32,
    /// The value of the best action, which may not be the one taken.
    best: i32,
}

struct Learner {
    network: Box<Network>,
    weights: Floats,
    gradient: Floats,
    /// Adam's running means of the gradient and of its square.
    momentum: Floats,
    energy: Floats,
}

impl Learner {
    fn new(rng: &mut Rng) -> Self {
        let mut random = |size: f32| size * (rng.below(2001) as f32 / 1000.0 - 1.0);
        let row = |row| std::array::from_fn(|_| random(if row < HEADS { 0.2 } else { 0.05 }));
        let mut weights: Floats = (0..ROWS).map(row).collect();
        // The stages start with the same output weights, so that they come to share hidden units.
        let first = weights[0];
        weights[..HEADS].fill(first);
        let zeros = vec![[0.0; WIDTH]; ROWS];
        let network = Box::new([Units::default(); ROWS]);
        Self { network, weights, gradient: zeros.clone(), momentum: zeros.clone(), energy: zeros }
    }

    /// Plays a game against itself, and learns from each seat's steps.
    fn play(&mut self, game: &Flockers, steps: &mut [Vec<Step>; 5], rng: &mut Rng) {
        let mut position = game.initial_position();
        resolve_chance(game, &mut position, rng);
        while position.phase != Phase::Over {
            let (seat, luck) = (position.seat(), Rng(rng.word()));
            let judge = |sight| Judge::new(game, &self.network, seat, sight, luck);
            let (mut action, best) = judge(Sight::All).best_step(&position);
            let mut value = best;
            if rng.below(EXPLORE) == 0 {
                (action, value) = judge(Sight::Blurred(BLUR)).best_step(&position);
            }
            // The step meets other luck than it was chosen with.
            let referee = Judge::new(game, &self.network, seat, Sight::All, Rng(rng.word()));
            if referee.advance(&mut position, action) == Then::Shuffle {
                resolve_chance(game, &mut position, rng);
            }
            steps[seat].push(Step { after: position, value, best });
            resolve_chance(game, &mut position, rng);
        }
        for (seat, steps) in steps.iter_mut().enumerate().take(game.options.players) {
            let mut target = result(game, &position, seat) as f32;
            for Step { after, value, best } in steps.drain(..).rev() {
                if after.phase != Phase::Over {
                    dispatch!(simd_level(), simd => self.learn(simd, game, &after, seat, target));
                }
                target = best as f32 + LAMBDA * (target - value as f32);
            }
        }
    }

    /// Adds the gradient of the cross-entropy between a position's value and its target.
    #[inline(always)]
    fn learn<S: Simd>(
        &mut self,
        simd: S,
        game: &Flockers,
        position: &Position,
        seat: usize,
        target: f32,
    ) {
        let mut rows = arrayvec::ArrayVec::<usize, 128>::new();
        let rivals = race_rows(game, position, seat, |row| rows.push(row));
        let own = (seat, position.hands[seat]);
        let head = own_rows(game, position, own, rivals, |row| rows.push(row));
        let mut sum = Units::default().load(simd);
        for &row in &rows {
            sum += self.network[row].load(simd);
        }
        let error = (share(self.network[head].log_odds(simd, sum)) as f32 - target) / WIN as f32;
        let sum = Units(sum.into());
        let mut back = [0.0; WIDTH];
        for (unit, back) in back.iter_mut().enumerate() {
            self.gradient[head][unit] += error * f32::from(sum.0[unit].max(0)) / UNIT as f32;
            *back = if sum.0[unit] > 0 { error * self.weights[head][unit] } else { 0.0 };
        }
        for &row in &rows {
            for (total, back) in self.gradient[row].chunks_exact_mut(16).zip(back.chunks_exact(16))
            {
                (f32x16::from_slice(simd, total) + f32x16::from_slice(simd, back))
                    .store_slice(total);
            }
        }
    }

    /// Takes a step down the gradient, and rounds the weights for play.
    #[inline(always)]
    fn update(&mut self, rate: f32) {
        const MOST: f32 = LIMIT as f32 / UNIT as f32;
        // Adding this rounds a float to a whole number, which its low bits then hold.
        const ROUND: f32 = 12_582_912.0;
        for row in 0..ROWS {
            let gradient = std::mem::replace(&mut self.gradient[row], [0.0; WIDTH]);
            let (mut momentum, mut energy) = (self.momentum[row], self.energy[row]);
            let mut weights = self.weights[row];
            for unit in 0..WIDTH {
                // The tiny terms keep the means of unused rows from becoming subnormal, and slow.
                momentum[unit] = 0.8 * momentum[unit] + 0.2 * gradient[unit] + 1e-20;
                energy[unit] =
                    0.995 * energy[unit] + 0.005 * gradient[unit] * gradient[unit] + 1e-9;
                weights[unit] -= rate * momentum[unit] / (energy[unit].sqrt() + 0.01);
                weights[unit] = weights[unit].clamp(-MOST, MOST);
            }
            self.network[row].0 =
                weights.map(|weight| (weight * UNIT as f32 + ROUND).to_bits() as i16);
            (self.weights[row], self.momentum[row], self.energy[row]) = (weights, momentum, energy);
        }
    }
}

/// Trains the Flockers expert on this many games, and returns the bytes of its `weights.bin`.
pub fn train_flockers(games: usize, seed: u64) -> Vec<u8> {
    let (mut rng, usual) = (Rng::new(seed), FlockersOptions::default());
    let (mut learner, mut steps) = (Learner::new(&mut rng), Default::default());
    let mut pool: Vec<_> = (0..BATCH).map(|_| random_game(&usual, &mut rng)).collect();
    let batches = games / BATCH;
    for batch in 0..batches {
        let rate = RATE * (1.0 - batch as f32 / batches as f32);
        dispatch!(simd_level(), _simd => learner.update(rate));
        pool[batch % BATCH] = random_game(&usual, &mut rng);
        pool.iter().for_each(|game| learner.play(game, &mut steps, &mut rng));
    }
    learner.network.iter().flat_map(|row| row.0).flat_map(i16::to_le_bytes).collect()
}
