//! Learns the value network by self-play with TD(λ).
//!
//! Floats are only added, multiplied, divided and rooted, in a fixed order, so that every platform
//! comes to the same weights.

use super::best_looking;
use super::evaluate::Evaluator;
use super::features::{self, FEATURES};
use super::network::{HIDDEN, Shares, UNIT, Weights, odds};
use crate::base::cpu::{Portable, simd_level};
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::Game;
use crate::games::ducks::fast::lanes::{self, Folded};
use crate::games::ducks::rules::bitboard::in_ring_order;
use crate::games::ducks::{Ducks, DucksOptions, Phase, Position, Setup};
use crate::search::alpha_beta::Tree;
use fearless_simd::{dispatch, prelude::*};
use std::array::from_fn;

/// The games between two updates.
const BATCH: u64 = 8;
/// The first learning rate, which falls evenly to 0.
const RATE: f32 = 0.01;
/// How much of a later step's surprise is passed back to the step before.
const LAMBDA: f32 = 0.75;
/// What a win keeps of its worth for each breadcrumb before it, so that a sooner one is better.
const DISCOUNT: f32 = 0.98;
/// The noise on the moves' values, so that second-best ones are learned too.
const NOISE: i16 = 3 * UNIT / 8;
/// The reply is overlooked in one decision of this many.
const LAPSE: u64 = 20;
/// The breadcrumbs after which a game is left, and valued by the network.
const LONGEST: u32 = 100;
/// Features are centred, and divided by this.
const SPREAD: f32 = 4.0;

type Inputs = [f32; FEATURES + 1];
/// Laid out as [`Weights`] are.
type Floats = [[[Inputs; HIDDEN]; 4]; 2];

/// Which of the two networks values a position, and its features by role.
fn describe(position: &Position, players: usize) -> (usize, [[i16; FEATURES]; 4]) {
    #[inline(always)]
    fn in_pond<S: Simd>(simd: S, own: u64, all: u64) -> [i16; FEATURES] {
        let rows = |cells| from_fn(|row| S::u16s::splat(simd, lanes::row(cells, row)));
        features::in_pond(simd, &rows(own), &Folded::new(&rows(all))).map(|feature| feature[0])
    }
    let (all, mut counts) = (position.occupied(), [[0; _]; _]);
    for (role, counts) in counts.iter_mut().enumerate().take(players) {
        let own = position.ducks[(usize::from(position.mover) + role) % players];
        *counts = match position.turns {
            0 => features::on_ring(in_ring_order(own) as u32, in_ring_order(!all) as u32),
            _ => dispatch!(simd_level(), simd => in_pond(simd, own, all)),
        };
    }
    (usize::from(position.turns > 0), counts)
}

struct Learner {
    players: usize,
    weights: Floats,
    gradient: Floats,
    /// Running means of the gradient and of its square, for the Adam method.
    momentum: Floats,
    energy: Floats,
    /// By network, each feature's mean in random games.
    centres: [[f32; FEATURES]; 2],
}

impl Learner {
    fn new(game: &Ducks, rng: &mut Rng) -> Self {
        let (players, zeros) = (game.options.players, [[[[0.0; _]; _]; _]; _]);
        let (mut sums, mut seen) = ([[0.0; FEATURES]; 2], [0.0; 2]);
        for _ in 0..100 {
            let mut position = game.initial_position();
            while position.phase != Phase::Over {
                let (network, counts) = describe(&position, players);
                sums[network] = from_fn(|at| sums[network][at] + f32::from(counts[0][at]));
                seen[network] += 1.0;
                let action = game.random_action(Portable, &position, rng.word());
                game.apply(&mut position, action);
            }
        }
        // The roles start alike, so that they come to use their hidden units alike.
        let weights =
            from_fn(|_| [from_fn(|_| from_fn(|_| rng.below(401) as f32 / 1000.0 - 0.2)); 4]);
        let centres = from_fn(|network| sums[network].map(|sum| sum / seen[network]));
        Self { players, weights, gradient: zeros, momentum: zeros, energy: zeros, centres }
    }

    /// The weights as the game is played with them.
    fn rounded(&self) -> Weights {
        let round = |unit: &Inputs, centres: &[f32; FEATURES]| {
            let mut whole = unit.map(|weight| (weight * f32::from(UNIT) / SPREAD).round() as i16);
            let offset: f32 =
                centres.iter().zip(whole).map(|(centre, weight)| centre * f32::from(weight)).sum();
            whole[FEATURES] = (unit[FEATURES] * f32::from(UNIT) - offset).round() as i16;
            whole
        };
        let network = |network: usize, role: usize| match role < self.players {
            true => self.weights[network][role].map(|unit| round(&unit, &self.centres[network])),
            false => [[0; _]; _],
        };
        from_fn(|which| from_fn(|role| network(which, role)))
    }

    /// Gives a position's shares, and adds the gradient of their cross-entropy with any `target`.
    fn correct(&mut self, position: &Position, target: Option<Shares>) -> Shares {
        let ((network, counts), players) = (describe(position, self.players), self.players);
        let (mut inputs, mut slopes, mut shares) =
            ([[1.0; FEATURES + 1]; 4], [[0.0; HIDDEN]; 4], [0.0; 4]);
        let seat = |role: usize| (usize::from(position.mover) + role) % players;
        for role in 0..players {
            for at in 0..FEATURES {
                inputs[role][at] =
                    (f32::from(counts[role][at]) - self.centres[network][at]) / SPREAD;
            }
            let mut worth = 0.0;
            for (unit, weights) in self.weights[network][role].iter().enumerate() {
                let sum: f32 =
                    weights.iter().zip(inputs[role]).map(|(weight, input)| weight * input).sum();
                slopes[role][unit] =
                    f32::from(sum > 0.0) * if unit < HIDDEN / 2 { 1.0 } else { -1.0 };
                worth += slopes[role][unit] * sum;
            }
            shares[seat(role)] = odds((worth * f32::from(UNIT)) as i16);
        }
        let total: f32 = 1.0 + shares.iter().sum::<f32>();
        shares = shares.map(|odds| odds / total);
        for role in (0..players).filter(|_| target.is_some()) {
            let error = shares[seat(role)] - target.unwrap_or(shares)[seat(role)];
            for (gradient, slope) in self.gradient[network][role].iter_mut().zip(slopes[role]) {
                *gradient = from_fn(|at| gradient[at] + error * slope * inputs[role][at]);
            }
        }
        shares
    }

    fn update(&mut self, rate: f32) {
        fn flat(floats: &mut Floats) -> &mut [f32] {
            floats.as_flattened_mut().as_flattened_mut().as_flattened_mut()
        }
        let [weights, gradient, momentum, energy] =
            [&mut self.weights, &mut self.gradient, &mut self.momentum, &mut self.energy].map(flat);
        for (at, weight) in weights.iter_mut().enumerate() {
            let slope = std::mem::take(&mut gradient[at]);
            // The tiny terms keep the means of unused weights from becoming subnormal, and slow.
            momentum[at] = 0.9 * momentum[at] + 0.1 * slope + 1e-20;
            energy[at] = 0.99 * energy[at] + 0.01 * slope * slope + 1e-9;
            *weight -= rate * momentum[at] / (energy[at].sqrt() + 0.01);
        }
    }

    /// Plays a game against itself, and corrects each position in which the mover has no win at once.
    fn play(&mut self, game: &Ducks, weights: &Weights, rng: &mut Rng) {
        let (evaluator, mut position, mut seen) =
            (Evaluator { game, weights }, game.initial_position(), Vec::new());
        game.resolve_chance(Portable, &mut position, rng, |_, _| {});
        while position.phase != Phase::Over && position.turns < LONGEST {
            seen.push(position);
            let action = best_looking(&evaluator, &position, NOISE, rng.below(LAPSE) > 0, rng);
            game.apply(&mut position, action);
        }
        let mut target = match position.phase {
            Phase::Over => evaluator.result(position.finishers),
            _ => self.correct(&position, None),
        };
        seen.retain(|seen| seen.phase != Phase::Winner && !evaluator.mover_wins(seen));
        for position in seen.iter().rev() {
            let keep = if position.phase == Phase::Place { 1.0 } else { DISCOUNT };
            target = target.map(|share| keep * share);
            let shares = self.correct(position, Some(target));
            target = from_fn(|seat| shares[seat] + LAMBDA * (target[seat] - shares[seat]));
        }
    }
}

fn learn(players: usize, games: u64) -> Weights {
    let tables = [Setup::Place, Setup::Random].map(|setup| {
        Ducks::new(DucksOptions { players, setup, ..DucksOptions::default() })
            .expect("the options are valid")
    });
    let (mut rng, batches) = (Rng::new(players as u64), games / BATCH);
    let mut learner = Learner::new(&tables[0], &mut rng);
    for batch in 0..batches {
        let weights = learner.rounded();
        (0..BATCH).for_each(|number| {
            learner.play(&tables[usize::from(number % 4 == 0)], &weights, &mut rng)
        });
        learner.update(RATE * (1.0 - batch as f32 / batches as f32));
    }
    learner.rounded()
}

/// The text of `weights.in`, learned from scratch in this many games for each number of players.
pub fn train_ducks(games: u64) -> String {
    let network = |units: &[_; HIDDEN]| format!("   {units:?},\n");
    let stage =
        |roles: &[_; 4]| format!("  [\n{}  ],\n", roles.iter().map(network).collect::<String>());
    let tables = (2..=4).map(|players| {
        format!(" [\n{} ],\n", learn(players, games).iter().map(stage).collect::<String>())
    });
    format!("[\n{}]\n", tables.collect::<String>())
}
