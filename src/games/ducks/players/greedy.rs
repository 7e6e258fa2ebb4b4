//! The `greedy` bot, and its evaluation.

use crate::base::bitset::{Action, bits};
use crate::base::cpu::{Kernel, with_kernel};
use crate::base::rng::Rng;
use crate::games::ducks::rules::Rules;
use crate::games::ducks::rules::bitboard;
use crate::games::ducks::{Ducks, Phase, Position};

/// Beyond any difference in [`evaluate`].
const DECISIVE: i32 = 1 << 24;
/// Each pair of ducks in one group.
const GROUPED: i32 = 20;
/// Each unit of squared distance from a colour's own centre.
const SPREAD: i32 = -10;
/// Each unit of squared distance from the pond's centre: few breadcrumbs disturb ducks by the shore.
const SHORE: i32 = 4;

/// How much the best rival's cohesion counts against a seat's own at first, in percent.
const RIVALRY: i32 = 40;
/// The turn by which that has faded away.
const PATIENCE: u32 = 60;
/// The turn from which a game counts as deadlocked, and the rivalry from then on.
const DEADLOCK: u32 = 800;
const DEADLOCK_RIVALRY: i32 = -50;

/// In the last `STIR` turns of each `CYCLE` any safe move will do, which breaks every loop.
const STIR: u32 = 2;
const CYCLE: u32 = 100;

/// Wins if it can, keeps the next seat from winning if it can, and otherwise gathers its ducks.
/// Ties fall at random.
pub(crate) fn greedy(game: &Ducks, position: &Position, rng: &mut Rng) -> Action {
    with_kernel!(game.cpu, kernel => crate::games::ducks::with_rules!(game, kernel, rules => best_action(rules, position, rng)))
}

#[inline(always)]
fn best_action<const P: usize>(
    rules: Rules<'_, impl Kernel, P>,
    position: &Position,
    rng: &mut Rng,
) -> Action {
    let (seat, rivalry) = (usize::from(position.mover), rivalry(position.turns));
    let stirring = position.turns % CYCLE >= CYCLE - STIR;
    let mut best = (i32::MIN, 0, 0);
    for action in rules.legal(position).iter() {
        let (mut next, lot) = (*position, rng.word());
        rules.apply(&mut next, action);
        let ducks = &next.ducks[..P];
        let mut value = match next.phase {
            Phase::Winner | Phase::Over if next.finishers.contains(seat) => 2 * DECISIVE,
            Phase::Winner | Phase::Over if !next.finishers.is_empty() => -2 * DECISIVE,
            _ if position.phase == Phase::Place => evaluate_setup(ducks, seat),
            _ if stirring => 0,
            _ => evaluate(ducks, seat, rivalry),
        };
        // Looking at the replies costs the most, so it is done only for a new best.
        if value >= best.0 && next.phase == Phase::Breadcrumb && mover_can_win(rules, &next) {
            value -= DECISIVE;
        }
        best = best.max((value, lot, action));
    }
    best.2
}

#[inline(always)]
fn mover_can_win<const P: usize>(rules: Rules<'_, impl Kernel, P>, position: &Position) -> bool {
    for action in rules.legal(position).iter() {
        let mut next = *position;
        rules.apply(&mut next, action);
        if next.finishers.contains(position.mover.into()) {
            return true;
        }
    }
    false
}

/// Seats that all thwart the leader never finish, so rivalry fades. In a deadlock it turns to help,
/// which makes more threats than can be parried.
#[inline(always)]
fn rivalry(turns: u32) -> i32 {
    if turns >= DEADLOCK {
        return DEADLOCK_RIVALRY;
    }
    RIVALRY * PATIENCE.saturating_sub(turns) as i32 / PATIENCE as i32
}

/// How well the seat's ducks lie, against those of the best other colour.
#[inline(always)]
fn evaluate(ducks: &[u64], seat: usize, rivalry: i32) -> i32 {
    let rivals = (0..ducks.len()).filter(|&other| other != seat && rivalry != 0);
    let rival = rivals.map(|other| cohesion(ducks[other])).max().unwrap_or(0);
    cohesion(ducks[seat]) + SHORE * remoteness(ducks[seat]) - rivalry * rival / 100
}

/// The value of a ring under way: how scattered the rivals are. Seats that each lined up their own
/// ducks would hand the game to the first breadcrumb.
#[inline(always)]
fn evaluate_setup(ducks: &[u64], seat: usize) -> i32 {
    let rivals = (0..ducks.len()).filter(|&other| other != seat);
    -rivals.map(|other| cohesion(ducks[other])).sum::<i32>()
}

#[inline(always)]
fn cohesion(ducks: u64) -> i32 {
    GROUPED * grouped_pairs(ducks) + SPREAD * spread(ducks)
}

/// The pairs of ducks that share a group.
#[inline(always)]
fn grouped_pairs(mut ducks: u64) -> i32 {
    let mut pairs = 0;
    while ducks != 0 {
        let group = bitboard::first_group(ducks);
        pairs += group.count_ones() * (group.count_ones() - 1) / 2;
        ducks ^= group;
    }
    pairs as i32
}

/// The sum of the ducks' squared distances from the pond's centre.
#[inline(always)]
fn remoteness(ducks: u64) -> i32 {
    bits(ducks).map(|cell| square(AXES[cell])).sum()
}

/// The sum of the ducks' squared distances from their own centre.
#[inline(always)]
fn spread(ducks: u64) -> i32 {
    let sum = bits(ducks).fold([0; 3], |sum, cell| [0, 1, 2].map(|at| sum[at] + AXES[cell][at]));
    remoteness(ducks) - square(sum) / (ducks.count_ones() as i32).max(1)
}

#[inline(always)]
fn square(axes: [i32; 3]) -> i32 {
    axes.iter().map(|along| along * along).sum()
}

/// By cell: its place along the pond's three axes, counted from the centre.
static AXES: [[i32; 3]; bitboard::CELLS] = {
    let (mut axes, mut cell) = ([[0; 3]; bitboard::CELLS], 0);
    axes[0] = [0, -4, 4];
    let steps =
        [(bitboard::EAST, [1, 0]), (bitboard::SOUTH_EAST, [0, 1]), (bitboard::SOUTH_WEST, [-1, 1])];
    while cell < bitboard::CELLS {
        let mut index = 0;
        while index < steps.len() {
            let (direction, step) = steps[index];
            if let Some(next) = bitboard::neighbour(cell, direction) {
                let (across, down) = (axes[cell][0] + step[0], axes[cell][1] + step[1]);
                axes[next] = [across, down, -across - down];
            }
            index += 1;
        }
        cell += 1;
    }
    axes
};
