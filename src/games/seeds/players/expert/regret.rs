//! A mixed strategy for three and four seats, by Monte Carlo regret matching on one round.
//!
//! Each iteration draws a pick for every seat, and plays the game out once for each other pick that
//! a seat could have made, with the same dice. Seats then favour the picks that they regret not
//! having made. With sealed picks, the average of their mixes approaches an equilibrium.

use super::{Mix, Tables};
use crate::base::bitset::bits;
use crate::base::rng::{Rng, choose};
use crate::game::rules::Game;
use crate::games::seeds::rules::NONE;
use crate::games::seeds::{Position, Seeds};

/// In a rollout, a seed picks among those within `1 / SLACK` of its best, so that seeds part.
const SLACK: u32 = 8;

pub(super) struct Regrets {
    position: Position,
    rng: Rng,
    /// By seat and pick.
    regrets: [[i64; 3]; 4],
    /// The sum of the mover's mixes, the later ones weighing more.
    sum: [u64; 3],
    /// By the mover's pick: the games that each seat won.
    pub(super) wins: [[u64; 4]; 3],
    pub(super) iterations: u64,
}

impl Regrets {
    /// A search of a position in which no pick is sealed.
    pub(super) fn new(position: Position, rng: Rng) -> Self {
        Self { position, rng, regrets: [[0; 3]; 4], sum: [0; 3], wins: [[0; 4]; 3], iterations: 0 }
    }

    pub(super) fn iterate(&mut self, game: &Seeds, mover: usize) {
        self.iterations += 1;
        let (mut picked, mut mixes) = (self.position, [Mix::default(); 4]);
        for seat in self.position.waiting.iter() {
            let regrets = self.regrets[seat].map(|regret| regret.max(0) as u64);
            let legal = game.choices(self.position.seeds[seat]);
            mixes[seat] = Mix::new(if regrets == [0; 3] {
                [0, 1, 2].map(|pick| (legal >> pick) & 1)
            } else {
                regrets
            });
            picked.pick(seat, mixes[seat].sample(self.rng.word()));
        }
        let dice = Rng(self.rng.word());
        let drawn = rollout(game, picked, dice);
        for seat in self.position.waiting.iter() {
            let (legal, shares, mut returns) =
                (game.choices(self.position.seeds[seat]), mixes[seat].shares(), [0; 3]);
            for pick in bits(legal) {
                let mut other = picked;
                other.pick(seat, pick);
                let winner = if other == picked { drawn } else { rollout(game, other, dice) };
                // These are the returns, times one less than the seats.
                returns[pick] = winner.map_or(0, |winner| {
                    if winner == seat { game.num_players() as i64 - 1 } else { -1 }
                });
                if let Some(winner) = winner.filter(|_| seat == mover) {
                    self.wins[pick][winner] += 1;
                }
            }
            let mean: i64 = (0..3).map(|pick| returns[pick] * i64::from(shares[pick])).sum();
            bits(legal).for_each(|pick| {
                self.regrets[seat][pick] += returns[pick] * i64::from(Mix::WHOLE) - mean
            });
        }
        let weight = self.iterations.min(1 << 20);
        self.sum
            .iter_mut()
            .zip(mixes[mover].shares())
            .for_each(|(sum, share)| *sum += weight * u64::from(share));
    }

    /// The mover's average mix, after at least one iteration. Picks that it made only while it was
    /// learning are dropped.
    pub(super) fn mix(&self) -> Mix {
        let total: u64 = self.sum.iter().sum();
        Mix::new(self.sum.map(|sum| if sum < total / 10 { 0 } else { sum }))
    }
}

/// The winner of a game from a position in which all have picked.
fn rollout(game: &Seeds, mut position: Position, mut dice: Rng) -> Option<usize> {
    let tables: &Tables = game.expert.get();
    loop {
        // One word serves the round, so that the same dice fall whichever seeds are still flying.
        let word = dice.word();
        game.roll(&mut position, game.die.outcome(choose(word, game.die.tickets.len())));
        if position.air.is_empty() {
            return game.furthest(&position).iter().next();
        }
        let policy = tables.rollout_policy(game, game.rank_to_beat(&position), SLACK);
        for seat in position.air.iter() {
            debug_assert_eq!(position.seeds[seat].pick, NONE);
            position
                .pick(seat, policy[game.index(position.seeds[seat])].sample(word >> (9 * seat)));
        }
    }
}
