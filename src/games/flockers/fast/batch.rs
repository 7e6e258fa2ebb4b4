//! A step in many rows. Sorting them by what they do costs less than the branches that would mispredict.

use crate::base::bitset::{Action, bits};
use crate::base::cpu::{Kernel, prefetch};
use crate::game::engine::Engine;
use crate::game::rows::{Finished, Moves};
use crate::game::rules::{Game, Turn};
use crate::games::flockers::rules::moves;
use crate::games::flockers::{Flockers, Position};

/// How many kinds of decision there are.
const KINDS: u8 = 9;

#[inline(always)]
fn kind_of(action: Action) -> u8 {
    let later = u8::from(action > moves::DONE) + u8::from(action >= moves::TAKE);
    moves::VERB_OF_ACTION[action % 256] + later + 3 * u8::from(action < moves::MAIN)
}

/// As [`Engine::step_many`].
#[inline(always)]
pub(crate) fn step_many(
    game: &Flockers,
    kernel: impl Kernel,
    moves: Moves<'_, Position>,
) -> Finished {
    let Moves { positions, dice, legal, actions, chosen } = moves;
    let (legal, actions) = (&mut legal[..positions.len()], &actions[..positions.len()]);
    let mut kinds = [KINDS; 64];
    for ((kind, position), &action) in kinds.iter_mut().zip(&*positions).zip(actions) {
        let is_over = game.turn(position) == Turn::Over;
        *kind = if is_over { KINDS } else { kind_of(action.into()) };
    }
    let (mut waiting, mut now) = (0, 0);
    for kind in 0..KINDS {
        let alike = kernel.matches(&kinds, kind) & chosen;
        for index in bits(alike) {
            // Writing observations has pushed the later rows out of the cache.
            prefetch(positions.as_ptr().wrapping_add(index + 64));
            game.step(&mut positions[index], actions[index].into());
            waiting |= u64::from(game.turn(&positions[index]).number() < 0) << index;
        }
        // Rows that took the same kind of step are mostly in the same phase again.
        for index in bits(alike & !waiting) {
            legal[index] = game.legal(&positions[index]);
        }
    }
    for index in bits(waiting) {
        game.resolve_chance(kernel, &mut positions[index], &mut dice[index], |_, _| {});
        now |= u64::from(game.turn(&positions[index]) == Turn::Over) << index;
        legal[index] = game.legal(&positions[index]);
    }
    Finished { now, before: kernel.matches(&kinds, KINDS) & chosen }
}

#[test]
fn rows_step_as_single_positions_do() {
    for players in 2..=5 {
        let game = Flockers::from_json(&serde_json::json!({ "players": players })).unwrap();
        let step = |moves: Moves<'_, _>| step_many(&game, crate::base::cpu::Portable, moves);
        crate::game::checks::check_steps(&game, 66 - players, step);
    }
}
