//! What the games' tests hold their fast paths to: the plain path, game for game.

use crate::base::bitset::low_bits;
use crate::base::cpu::Portable;
use crate::base::rng::Rng;
use crate::game::engine::{Engine, step_each};
use crate::game::playout;
use crate::game::rows::{Finished, Moves};
use crate::game::rules::{Turn, pick};
use crate::game::series::{Series, Transcripts};

/// A series of random games, played one at a time with no shortcut in picking.
pub(crate) fn by_the_rules<G: Engine, const STEPS: bool>(
    game: &G,
    series: &Series,
) -> Transcripts<G::Position, STEPS> {
    let mut seen = Transcripts(Default::default());
    for number in series.numbers.clone() {
        let random = |position: &_, _, word| Ok(pick(&game.legal(position), word));
        playout::play(game, Portable, series.seed, number, &mut seen, random).unwrap();
    }
    seen
}

/// Plays so many random games to their ends with `step`, which must do what the plain path does.
pub(crate) fn check_steps<G: Engine>(
    game: &G,
    rows: usize,
    step: impl Fn(Moves<'_, G::Position>) -> Finished,
) {
    let (mut rng, mut start) = (Rng::new(rows as u64), game.initial_position());
    game.resolve_chance(Portable, &mut start, &mut rng, |_, _| {});
    let dice: Vec<_> = (0..rows).map(|_| Rng::new(rng.word())).collect();
    let mut plain = (vec![start; rows], dice, vec![game.legal(&start); rows]);
    while plain.0.iter().any(|row| game.turn(row) != Turn::Over) {
        let (chosen, mut fast) = ((rng.word() | rng.word()) & low_bits(rows), plain.clone());
        let random = |legal: &_| {
            if *legal == Default::default() { 0 } else { pick(legal, rng.word()) as u8 }
        };
        let actions = &plain.2.iter().map(random).collect::<Vec<_>>();
        let [expected, given] = [&mut plain, &mut fast].map(|(positions, dice, legal)| Moves {
            positions,
            dice,
            legal,
            actions,
            chosen,
        });
        assert_eq!(step(given), step_each(game, Portable, expected));
        assert!(fast == plain);
    }
}
