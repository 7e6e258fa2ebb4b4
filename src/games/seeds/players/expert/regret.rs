//! Mixed strategies for three and four seats, by Monte Carlo regret matching.
//!
//! Each iteration draws a pick for every seat, and plays the game out once for each other pick that
//! a seat could have made, with the same dice. Seats then favour the picks that they regret not
//! having made. With sealed picks, the average of their mixes approaches an equilibrium.
//!
//! The second round's positions are learned in the same way, as the games come to them. After that
//! each seed flies as if alone.

use super::{Mix, key};
use crate::base::bitset::{Seats, bits};
use crate::base::rng::{Rng, choose};
use crate::game::rules::Game;
use crate::games::seeds::{Position, Seeds};
use std::collections::HashMap;

/// A sole winner's return. Any number of winners can share it exactly.
pub(super) const SOLE_WIN: i64 = 12 * 3 * 2;
/// The most positions that are learned.
const MOST_ROUNDS: usize = 1 << 16;

/// What has been learned of one round.
#[derive(Clone, Copy, Default)]
struct Round {
    /// By seat and pick.
    regrets: [[i64; 3]; 4],
    /// The sums of the seats' mixes, the later ones weighing more.
    sums: [[u64; 3]; 4],
    iterations: u64,
}

pub(super) struct Regrets {
    position: Position,
    rng: Rng,
    root: Round,
    later: HashMap<u64, Round>,
    /// By a seat and its pick: the sum of each seat's returns.
    pub(super) returns: [[[i64; 4]; 3]; 4],
    /// The dice rolled so far, which is the measure of work.
    pub(super) rolls: u64,
    rollouts: u64,
}

impl Regrets {
    /// A search of a position in which no pick is sealed.
    pub(super) fn new(position: Position, rng: Rng) -> Self {
        Self {
            position,
            rng,
            root: Round::default(),
            later: HashMap::new(),
            returns: Default::default(),
            rolls: 0,
            rollouts: 0,
        }
    }

    pub(super) fn iterations(&self) -> u64 {
        self.root.iterations
    }

    /// How much of a lead in these games is left in real ones, whose seeds dodge each other to the
    /// end. It is all of it in the last round, and less the more rounds are to come.
    pub(super) fn conversion(&self) -> f64 {
        self.rollouts as f64 / self.rolls as f64
    }

    /// Learns the first round a little better, and then the round that its drawn picks lead to.
    pub(super) fn iterate(&mut self, game: &Seeds) {
        let (mut round, position) = (self.root, self.position);
        let (next, returns) = self.learn(game, &mut round, &position);
        self.root = round;
        let sums = self.returns.as_flattened_mut().as_flattened_mut();
        sums.iter_mut()
            .zip(returns.as_flattened().as_flattened())
            .for_each(|(sum, part)| *sum += part);
        if next.air.len() > 1 && self.later.len() < MOST_ROUNDS {
            let mut round = self.later.get(&key(game, &next, 0)).copied().unwrap_or_default();
            self.learn(game, &mut round, &next);
            self.later.insert(key(game, &next, 0), round);
        }
    }

    /// One iteration on a round. Gives where the drawn picks led, and the returns by seat and pick.
    fn learn(
        &mut self,
        game: &Seeds,
        round: &mut Round,
        position: &Position,
    ) -> (Position, [[[i64; 4]; 3]; 4]) {
        let (mut picked, mut mixes) = (*position, [Mix::default(); 4]);
        for seat in position.waiting.iter() {
            let regrets = round.regrets[seat].map(|regret| regret.max(0) as u64);
            let legal = game.choices(position.seeds[seat]);
            mixes[seat] = Mix::new(if regrets == [0; 3] {
                [0, 1, 2].map(|pick| (legal >> pick) & 1)
            } else {
                regrets
            });
            picked.pick(seat, mixes[seat].sample(self.rng.word()));
        }
        // The first roll takes each face in turn, which is fairer than drawing it.
        let roll = game.die.outcome(round.iterations as usize % game.die.tickets.len());
        round.iterations += 1;
        let (dice, mut all) = (Rng(self.rng.word()), [[[0; 4]; 3]; 4]);
        let drawn = self.rollout(game, picked, roll, dice);
        for seat in position.waiting.iter() {
            let (legal, shares) = (game.choices(position.seeds[seat]), mixes[seat].shares());
            for pick in bits(legal) {
                let mut other = picked;
                other.pick(seat, pick);
                let winners =
                    if other == picked { drawn } else { self.rollout(game, other, roll, dice) };
                all[seat][pick] = returns(game, winners);
            }
            let mean: i64 =
                (0..3).map(|pick| all[seat][pick][seat] * i64::from(shares[pick])).sum();
            for pick in bits(legal) {
                round.regrets[seat][pick] += all[seat][pick][seat] * i64::from(Mix::WHOLE) - mean;
                round.sums[seat][pick] += round.iterations.min(1 << 20) * u64::from(shares[pick]);
            }
        }
        game.roll(&mut picked, roll);
        (picked, all)
    }

    /// A waiting seat's average mix, after at least one iteration. Picks that it made only while it
    /// was learning are dropped.
    pub(super) fn mix(&self, seat: usize) -> Mix {
        let (sums, total) = (self.root.sums[seat], self.root.sums[seat].iter().sum::<u64>());
        Mix::new(sums.map(|sum| if sum < total / 6 { 0 } else { sum }))
    }

    /// The winners of a game from a position in which all have picked.
    fn rollout(
        &mut self,
        game: &Seeds,
        mut position: Position,
        mut roll: usize,
        mut dice: Rng,
    ) -> Seats {
        let mut is_second = true;
        self.rollouts += 1;
        loop {
            game.roll(&mut position, roll);
            self.rolls += 1;
            if position.air.is_empty() {
                return game.furthest(&position);
            }
            // One word serves the round, so that the same dice fall whichever seeds are still flying.
            let word = dice.word();
            roll = game.die.outcome(choose(word, game.die.tickets.len()));
            let learned = is_second
                .then(|| self.later.get(&key(game, &position, 0)))
                .flatten()
                .filter(|round| round.iterations > 1);
            is_second = false;
            let policy = game.expert.get().rollout_policy(game, game.rank_to_beat(&position));
            for seat in position.air.iter() {
                let mix = learned.map_or_else(
                    || policy[game.index(position.seeds[seat])],
                    |round| Mix::new(round.sums[seat]),
                );
                position.pick(seat, mix.sample(word >> (9 * seat)));
            }
        }
    }
}

/// Each seat's return, in parts of [`SOLE_WIN`].
fn returns(game: &Seeds, winners: Seats) -> [i64; 4] {
    let (seats, sharing) = (game.num_players() as i64, winners.len() as i64);
    let prize = |seat| if winners.contains(seat) { SOLE_WIN * seats / sharing } else { 0 };
    std::array::from_fn(
        |seat| if sharing == 0 { 0 } else { (prize(seat) - SOLE_WIN) / (seats - 1) },
    )
}
