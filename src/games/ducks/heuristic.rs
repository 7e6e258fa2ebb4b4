//! Judgement for bots.

use super::{Ducks, Phase, Position, pond};
use crate::set::bits;
use crate::{Action, Game, Returns, Rng, playout};

/// Beyond any difference in [`cohesion`].
const DECISIVE: i32 = 1 << 20;

/// Wins if it can, keeps the next seat from winning if it can, and otherwise gathers its own ducks
/// and scatters the others'. Ties fall at random, which keeps two such players out of a loop.
pub(super) fn greedy(game: &Ducks, position: &Position, rng: &mut Rng) -> Action {
    super::with_rules!(game, rules => best_action(&rules, position, rng))
}

pub(super) fn estimate(game: &Ducks, position: &Position, rng: &mut Rng) -> Returns {
    super::with_rules!(game, rules => playout::random_returns(&rules, *position, rng))
}

#[inline(always)]
fn best_action(
    rules: &impl Game<Position = Position>,
    position: &Position,
    rng: &mut Rng,
) -> Action {
    let seat = usize::from(position.mover);
    let mut best = (i32::MIN, 0, 0);
    for action in rules.legal(position).iter() {
        let (mut next, lot) = (*position, rng.word());
        rules.apply(&mut next, action);
        let mut merit = match next.phase {
            Phase::Winner | Phase::Over if next.finishers.contains(seat) => 2 * DECISIVE,
            Phase::Winner | Phase::Over if !next.finishers.is_empty() => -2 * DECISIVE,
            _ => lead(&next.ducks[..rules.num_players()], seat),
        };
        // Looking at the replies costs the most, so it is done only for a new best.
        if merit >= best.0 && next.phase == Phase::Breadcrumb && mover_can_win(rules, &next) {
            merit -= DECISIVE;
        }
        best = best.max((merit, lot, action));
    }
    best.2
}

#[inline(always)]
fn mover_can_win(rules: &impl Game<Position = Position>, position: &Position) -> bool {
    for action in rules.legal(position).iter() {
        let mut next = *position;
        rules.apply(&mut next, action);
        if next.finishers.contains(position.mover.into()) {
            return true;
        }
    }
    false
}

/// How much closer together the seat's ducks are than those of the best other colour.
#[inline(always)]
fn lead(ducks: &[u64], seat: usize) -> i32 {
    let others = (0..ducks.len()).filter(|&other| other != seat);
    cohesion(ducks[seat]) - others.map(|other| cohesion(ducks[other])).max().unwrap_or(0)
}

/// The pairs of ducks that share a group, and again those that touch.
#[inline(always)]
fn cohesion(ducks: u64) -> i32 {
    let (mut rest, mut pairs) = (ducks, 0);
    while rest != 0 {
        let group = pond::first_group(rest);
        pairs += group.count_ones() * (group.count_ones() - 1);
        rest ^= group;
    }
    let touching: u32 =
        bits(ducks).map(|cell| (pond::star(cell).neighbours & ducks).count_ones()).sum();
    (pairs + touching) as i32
}
