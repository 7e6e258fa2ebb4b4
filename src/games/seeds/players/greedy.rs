//! The `greedy` bot, and the rollout that `mcts` values its leaves by.

use crate::base::bitset::{Action, bits};
use crate::base::rng::Rng;
use crate::game::rules::{Game, Returns, Turn};
use crate::games::seeds::rules::{LOST, NONE, Seed};
use crate::games::seeds::{Choke, Position, Seeds};

/// The share of its mean score that a seed will give up to part from one on the same square.
const SWERVE: f32 = 0.4;

/// Steers for the best mean score of a lone seed, except that it will not land on another seed or
/// behind a seedling. Seeds that share a square and steer alike would choke, so there it varies.
pub(crate) fn greedy(game: &Seeds, position: &Position, rng: &mut Rng) -> Action {
    let Turn::Seat(seat) = position.turn() else { return 0 };
    let seed = position.seeds[seat];
    let seats = 0..game.options.players;
    let to_beat = game.rank_to_beat(position);
    let is_on = |other: usize, square: Seed| {
        (position.seeds[other].row, position.seeds[other].column) == (square.row, square.column)
    };
    let chokes = game.options.choke != Choke::None;
    let twins = position.air.iter().filter(|&other| chokes && other != seat && is_on(other, seed));
    let worth = |moved: Seed, flying: bool| {
        let taken = |other| chokes && is_on(other, moved);
        let behind = game.ranks[usize::from(moved.column)] < to_beat;
        if moved.column == LOST || (!flying && (behind || seats.clone().any(taken))) {
            0.0
        } else {
            game.solo_values[game.index(moved)]
        }
    };
    let mut best = (f32::MIN, 0, 0);
    for pick in bits(game.choices(seed)) {
        let (mut value, lot) = (mean_after(game, seed, pick, worth), rng.word());
        for twin in twins.clone() {
            value *= match position.seeds[twin].pick {
                shown if shown != NONE && !game.options.simultaneous => {
                    if usize::from(shown) == pick { 1.0 - SWERVE } else { 1.0 }
                }
                _ => 1.0 - SWERVE * f32::from(rng.word() as u8) / 255.0,
            };
        }
        let option = (value, lot, pick);
        if option > best {
            best = option;
        }
    }
    best.2
}

/// One game between greedy seeds.
pub(crate) fn estimate(game: &Seeds, position: &Position, rng: &mut Rng) -> Returns {
    let mut position = *position;
    loop {
        let action = match position.turn() {
            Turn::Over => return game.returns(&position),
            Turn::Seat(_) => greedy(game, &position, rng),
            Turn::Chance => game.draw(rng),
        };
        game.apply(&mut position, action);
    }
}

/// The mean, over the die, of the `worth` of where a pick takes a seed.
fn mean_after(game: &Seeds, seed: Seed, pick: usize, worth: impl Fn(Seed, bool) -> f32) -> f32 {
    let weighed = game.die.outcomes().map(|(outcome, weight)| {
        let (moved, flying) = game.blow(Seed { pick: pick as u8, ..seed }, outcome, false);
        f32::from(weight) * worth(moved, flying)
    });
    weighed.sum::<f32>() / game.die.tickets.len() as f32
}

/// By row, column and last orientation: the mean score of a seed that falls alone, at its best.
pub(crate) fn solo_values(game: &Seeds) -> Vec<f32> {
    let (width, height) = (game.options.ground.len(), game.options.height);
    let mut table = vec![0.0; 4 * width * height];
    // Every move goes down, or right along its row, and so to a later entry.
    for at in (0..table.len()).rev() {
        let seed = game.seed_at(at);
        let worth = |to: Seed, _| if to.column == LOST { 0.0 } else { table[game.index(to)] };
        table[at] = if seed.row == game.ground_row() {
            game.ranks[usize::from(seed.column)].into()
        } else {
            let picks = bits(game.choices(seed));
            picks.map(|pick| mean_after(game, seed, pick, worth)).fold(0.0, f32::max)
        };
    }
    table
}
