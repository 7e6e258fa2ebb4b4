//! Tunes the expert's weights by self-play, with simultaneous perturbation (SPSA).
//!
//! Each round nudges every weight up or down at random, plays that player against its opposite, and
//! moves toward the winner. It is seeded and uses only integers, so it always gives the same file.

use super::{Player, WEIGHTS, Weights};
use crate::base::cpu::Portable;
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::{Game, Turn};
use crate::game::thinker::Thinker;
use crate::games::ducks::{Ducks, DucksOptions, Setup};

/// The weights are kept to this many parts of 1.
const PARTS: i32 = 4096;
/// The games in a round, for each seat that the nudged player can take.
const GAMES: u64 = 4;

fn numbers(weights: &mut Weights) -> impl Iterator<Item = &mut i16> {
    weights.play.as_flattened_mut().iter_mut().chain(weights.setup.as_flattened_mut())
}

/// Plays one game, and gives its winner and its turns.
fn play(game: &Ducks, players: &[Player], mut rng: Rng) -> (Option<usize>, u32) {
    let mut position = game.initial_position();
    game.resolve_chance(Portable, &mut position, &mut rng, |_, _| {});
    while let Turn::Seat(seat) = game.turn(&position) {
        let word = rng.word();
        let action = players[seat].at_once(game, &position, word).unwrap_or_else(|| {
            let mut thought = players[seat].think(game, &position, word);
            while !thought.work(game).expect("a search cannot fail") {}
            thought.plan(game).first()
        });
        game.apply(&mut position, action);
    }
    (game.winners(&position).iter().next(), position.turns)
}

/// Improves `weights` for so many rounds at one level.
fn tune(players: usize, level: u8, rounds: i32, weights: &mut Weights, rng: &mut Rng) {
    const NUDGE: i32 = 3;
    let games = [Setup::Place, Setup::Random].map(|setup| {
        Ducks::new(DucksOptions { players, setup, max_turns: 150, ..DucksOptions::default() })
            .expect("the options are valid")
    });
    let mut fine: Vec<i32> = numbers(weights).map(|weight| i32::from(*weight) * PARTS).collect();
    let rounded = |fine: &[i32], signs: &[i32], side: i32| {
        let mut weights = WEIGHTS[0];
        for ((weight, fine), sign) in numbers(&mut weights).zip(fine).zip(signs) {
            *weight = ((fine + PARTS / 2).div_euclid(PARTS) + side * sign * NUDGE) as i16;
        }
        weights
    };
    let (mut turns, mut unfinished) = (0, 0);
    for round in 0..rounds {
        let signs: Vec<i32> = fine.iter().map(|_| 2 * rng.below(2) as i32 - 1).collect();
        let player = |side| Player {
            weights: rounded(&fine, &signs, side),
            ..Player::new(&games[0], Some(level), false)
        };
        let mut lead = 0;
        for number in 0..GAMES {
            let (game, dice) = (&games[number as usize % 2], Rng(rng.word()));
            let seat = rng.below(players as u64) as usize;
            // The same deal twice: one seat is nudged one way and then the other, among plain rivals.
            for side in [1, -1] {
                let mut table = vec![player(0); players];
                table[seat] = player(side);
                let (winner, length) = play(game, &table, dice);
                lead += side * i32::from(winner == Some(seat));
                (turns, unfinished) =
                    (turns + u64::from(length), unfinished + u64::from(winner.is_none()));
            }
        }
        let rate = PARTS / 8 * (rounds - round) / rounds;
        for (weight, sign) in fine.iter_mut().zip(signs) {
            // The bound keeps every evaluation within 16 bits.
            *weight = (*weight + rate * sign * lead).clamp(-100 * PARTS, 100 * PARTS);
        }
    }
    *weights = rounded(&fine, &fine, 0);
    let played = 2 * GAMES * rounds as u64;
    eprintln!(
        "{players} players, level {level}: {played} games of {} turns, {unfinished} unfinished",
        turns / played
    );
}

/// The text of `weights.in`, tuned from scratch.
pub fn train_ducks() -> String {
    let lines = (2..=4).map(|players| {
        let (mut weights, mut rng) =
            (Weights { play: [[0; _]; 2], setup: [[0; _]; 2] }, Rng::new(players as u64));
        let rounds = if players == 2 { 24_000 } else { 12_000 };
        tune(players, 3, rounds, &mut weights, &mut rng);
        tune(players, 4, rounds / 6, &mut weights, &mut rng);
        format!("    {weights:?},\n")
    });
    format!("[\n{}]\n", lines.collect::<String>())
}
