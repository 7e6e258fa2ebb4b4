//! A step in many rows, in short loops that each know the phase, so that the rows' work overlaps.

use crate::base::bitset::bits;
use crate::base::cpu::Kernel;
use crate::game::rows::{Finished, Moves};
use crate::games::ducks::rules::{Phase, Position, Rules};

/// As [`Engine::step_many`](crate::game::engine::Engine::step_many). Chance has no part once a game
/// has started.
#[inline(always)]
pub(crate) fn step_many<K: Kernel, const P: usize>(
    rules: Rules<'_, K, P>,
    Moves { positions, legal, actions, chosen, .. }: Moves<'_, Position>,
) -> Finished {
    let (legal, actions) = (&mut legal[..positions.len()], &actions[..positions.len()]);
    let mut phases = [0; 64];
    phases.iter_mut().zip(&*positions).for_each(|(phase, position)| *phase = position.phase as u8);
    let [crumbs, places, winners, before] =
        [Phase::Breadcrumb, Phase::Place, Phase::Winner, Phase::Over].map(
            #[inline(always)]
            |phase| rules.kernel.matches(&phases, phase as u8) & chosen,
        );
    for row in bits(crumbs) {
        rules.drop_crumb(&mut positions[row], actions[row].into());
    }
    // Setting the phase that a row has already lets the compiler drop the others' code.
    for row in bits(places) {
        positions[row].phase = Phase::Place;
        rules.apply(&mut positions[row], actions[row].into());
        legal[row] = rules.legal(&positions[row]);
    }
    let mut now = 0;
    for row in bits(crumbs) {
        positions[row].phase = Phase::Breadcrumb;
        rules.check_goal(&mut positions[row]);
        legal[row] = rules.legal(&positions[row]);
        now |= u64::from(positions[row].phase == Phase::Over) << row;
    }
    for row in bits(winners) {
        rules.apply(&mut positions[row], actions[row].into());
        legal[row] = rules.legal(&positions[row]);
    }
    Finished { now: now | winners, before }
}

#[test]
fn rows_step_as_single_positions_do() {
    use crate::game::{checks::check_steps, engine::Engine};
    let picked_a_winner = std::cell::Cell::new(false);
    for index in 0..24 {
        let options = serde_json::json!({
            "players": 2 + index % 3,
            "setup": if index & 1 == 0 { "place" } else { "random" },
            "max_turns": if index < 6 { 20 } else { 1000 },
        });
        let game = crate::games::ducks::Ducks::from_json(&options).unwrap();
        check_steps(&game, 64 - index, |moves| {
            let is_picking = moves.positions.iter().any(|row| row.phase == Phase::Winner);
            picked_a_winner.set(picked_a_winner.get() | is_picking);
            game.step_many(crate::base::cpu::Portable, moves)
        });
    }
    assert!(picked_a_winner.get());
}
