//! Judgement for bots.

use super::{Ducks, Phase, Position, pond};
use crate::rng::choose;
use crate::set::bits;
use crate::{Action, Game, Returns, Rng, playout};

/// Beyond any difference in [`cohesion`].
const DECISIVE: i32 = 1 << 24;
/// In [`cohesion`]: each pair of ducks in one group, and each unit of [`spread`].
const GROUPED: i32 = 5;
const SPREAD: i32 = 10;
/// Merits this close may fall either way, which keeps such players out of a loop.
const WHIM: usize = 10;

/// How much the best rival's cohesion counts against a seat's own, in percent. Seats that all
/// thwart the leader never finish, so it falls as a game drags on, and ends below 0: in a tight
/// crowd a breadcrumb moves little, and threats are hard to parry.
const FIRST_RIVALRY: i32 = 30;
const LAST_RIVALRY: i32 = -40;
/// The turns in which it falls by one.
const PATIENCE: u32 = 3;

/// Wins if it can, keeps the next seat from winning if it can, and otherwise gathers its ducks.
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
    let (seat, rivalry) = (usize::from(position.mover), rivalry(position.turns));
    let mut best = (i32::MIN, 0, 0);
    for action in rules.legal(position).iter() {
        let (mut next, lot) = (*position, rng.word());
        rules.apply(&mut next, action);
        let mut merit = match next.phase {
            Phase::Winner | Phase::Over if next.finishers.contains(seat) => 2 * DECISIVE,
            Phase::Winner | Phase::Over if !next.finishers.is_empty() => -2 * DECISIVE,
            _ => lead(&next.ducks[..rules.num_players()], seat, rivalry) + choose(lot, WHIM) as i32,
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

#[inline(always)]
fn rivalry(turns: u32) -> i32 {
    FIRST_RIVALRY.saturating_sub_unsigned(turns / PATIENCE).max(LAST_RIVALRY)
}

/// How close together the seat's ducks are, against those of the best other colour.
#[inline(always)]
fn lead(ducks: &[u64], seat: usize, rivalry: i32) -> i32 {
    let others = (0..ducks.len()).filter(|&other| other != seat);
    let rival = others.map(|other| cohesion(ducks[other])).max().unwrap_or(0);
    cohesion(ducks[seat]) - rivalry * rival / 100
}

#[inline(always)]
fn cohesion(ducks: u64) -> i32 {
    GROUPED * grouped_pairs(ducks) - SPREAD * spread(ducks)
}

/// The pairs of ducks that share a group.
#[inline(always)]
fn grouped_pairs(mut ducks: u64) -> i32 {
    let mut pairs = 0;
    while ducks != 0 {
        let group = pond::first_group(ducks);
        pairs += group.count_ones() * (group.count_ones() - 1) / 2;
        ducks ^= group;
    }
    pairs as i32
}

/// The sum of the ducks' squared distances from their centre, along the pond's three axes.
#[inline(always)]
fn spread(ducks: u64) -> i32 {
    let square = |axes: [i32; 3]| axes.iter().map(|along| along * along).sum::<i32>();
    let (mut sum, mut squares) = ([0; 3], 0);
    for cell in bits(ducks) {
        let axes = AXES[cell].map(i32::from);
        sum = [0, 1, 2].map(|axis| sum[axis] + axes[axis]);
        squares += square(axes);
    }
    squares - square(sum) / (ducks.count_ones() as i32).max(1)
}

/// By cell: its place along the pond's three axes, counted from a1.
static AXES: [[i8; 3]; pond::CELLS] = {
    let (mut axes, mut cell) = ([[0; 3]; pond::CELLS], 0);
    let steps = [(pond::EAST, [1, 0]), (pond::SOUTH_EAST, [0, 1]), (pond::SOUTH_WEST, [-1, 1])];
    while cell < pond::CELLS {
        let mut index = 0;
        while index < steps.len() {
            let (direction, step) = steps[index];
            if let Some(next) = pond::neighbour(cell, direction) {
                let (across, down) = (axes[cell][0] + step[0], axes[cell][1] + step[1]);
                axes[next] = [across, down, -across - down];
            }
            index += 1;
        }
        cell += 1;
    }
    axes
};
