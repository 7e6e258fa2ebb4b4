//! The policy network: each action is scored by its looks, and none is tried.
//!
//! The value network's hidden units describe the position. An action's rows add up to the head that
//! turns those into its score.

use super::network::{Network, Units, log_odds};
use crate::base::bitset::{Action, low_bits};
use crate::base::cpu::simd_level;
use crate::base::rng::Rng;
use crate::games::flockers::players::greedy::distinct;
use crate::games::flockers::rules::cards::{FLY, GRAZE, LEAD, NAVIGATE, Road};
use crate::games::flockers::rules::moves::{self, Effect};
use crate::games::flockers::rules::piles::{Card, Vee};
use crate::games::flockers::show::features::flock::{Branch, Flock, Recruit};
use crate::games::flockers::show::features::rows::{own_rows, race_rows};
use crate::games::flockers::show::features::tables::{Table, row, tables};
use crate::games::flockers::{Flockers, Phase, Position};
use fearless_simd::{dispatch, i16x32, prelude::*};

tables! { 0;
    // The action.
    PLAY [9] FLIGHT [3, 2, 5] ARRIVAL [4] LAY [3, 2, 2] DISCARD [3, 2, 2] OTHER [5]
    TAKE [32] TAKE_FIT [2, 2, 9] TAKE_BONUS [3, 4]
    // What it leaves.
    UNUSED [32] CROWD [8, 2] REACH [2, 2, 4, 2] BRANCH [4, 3, 2, 2]
}

pub(super) type Policy = [Units; ROWS];

/// The mover's action with the best score, for one who sees so many cards of the path. Ties
/// go by lot.
pub(super) fn choose(
    game: &Flockers,
    position: &Position,
    weights: (&Network, &Policy),
    cards: usize,
    lots: Rng,
) -> Action {
    dispatch!(simd_level(), simd => best_action(simd, game, position, weights, cards, lots))
}

#[inline(always)]
fn best_action<S: Simd>(
    simd: S,
    game: &Flockers,
    position: &Position,
    (network, policy): (&Network, &Policy),
    cards: usize,
    mut lots: Rng,
) -> Action {
    let hidden = hidden_units(simd, network, game, position);
    let Flock { vee, road, face_up, .. } = Flock::of(game, position, position.seat());
    let flock = Flock::new(game, vee, Road(road.0 & low_bits(4 * cards)), face_up);
    let mut best = i64::MIN;
    for action in distinct(game, position).iter() {
        let mut head = Units::default().load(simd);
        action_rows(
            &flock,
            position,
            action,
            #[inline(always)]
            |row| head += policy[row].load(simd),
        );
        // One number holds the score, the lot and the action, so that the best is found unbranched.
        let score = log_odds(simd, hidden, head);
        let (score, lot) = (i64::from(score), (lots.word() >> 40) as i64);
        best = best.max((score << 32) | (lot << 8) | action as i64);
    }
    usize::from(best as u8)
}

/// The sum of the value network's rows for the mover.
#[inline(always)]
pub(super) fn hidden_units<S: Simd>(
    simd: S,
    network: &Network,
    game: &Flockers,
    position: &Position,
) -> i16x32<S> {
    let (seat, mut sum) = (position.seat(), Units::default().load(simd));
    let rivals = race_rows(
        game,
        position,
        seat,
        #[inline(always)]
        |row| sum += network[row].load(simd),
    );
    let own = (seat, position.hands[seat]);
    own_rows(
        game,
        position,
        own,
        rivals,
        #[inline(always)]
        |row| sum += network[row].load(simd),
    );
    sum
}

/// The rows of one of the mover's actions. `flock` is the mover's.
#[inline(always)]
pub(super) fn action_rows(
    flock: &Flock,
    position: &Position,
    action: Action,
    mut add: impl FnMut(usize),
) {
    let Flock { game, mut vee, mut road, face_up, .. } = *flock;
    let mut unused = position.activations.map(|activation| activation.unused);
    let inner = position.innermost();
    match position.phase {
        Phase::Take => {
            match action {
                moves::TAKE_DECK => add(row!(OTHER: 0_u8)),
                _ => take_rows(flock, position.display.get(action - moves::TAKE), add),
            }
            return;
        }
        Phase::Play => {
            let (slot, end) = moves::slot_and_end(action);
            let card = position.hands[position.seat()].get(slot);
            add(row!(PLAY: flock.fit(game.bird(card))));
            (vee, unused[0][0]) = (vee.joined(card, end), flock.verbs(card));
        }
        Phase::Promote => vee = vee.promoted(action - moves::PROMOTE),
        Phase::Shed if action == moves::DONE => add(row!(OTHER: 1_u8)),
        Phase::Shed => vee = without(flock, action - moves::SHED, 0, &mut add),
        Phase::Fox => vee = without(flock, action - moves::FOX, 1, &mut add),
        Phase::Eagle if action == moves::EAGLE_KEEP => {}
        Phase::Eagle => {
            let adults = game.adults(vee, |_| {});
            vee = adults.with_lead().unwrap_or_else(|| adults.promoted(0));
        }
        Phase::Drift => road = flown(flock, position, 1, action - moves::DRIFT, &mut add),
        _ if action == moves::DONE => {
            add(row!(OTHER: 2_u8));
            unused[inner] = [0; 2];
        }
        _ => {
            let (usage, effect) = Effect::decode(action);
            unused[inner][usage] = 0;
            match effect {
                Effect::Fly { side, cards } => {
                    let land = (flock.branches[side].icons >> (4 * (cards - 1))).trailing_zeros();
                    road = flown(flock, position, cards, land as usize, &mut add);
                }
                Effect::Navigate { slot } => {
                    let lands = game.lands(position.terrain_display.get(slot));
                    let helps = helps_a_rival(game, position, lands.into());
                    let suits = (flock.branches[0].icons % 16) & u64::from(lands) != 0;
                    add(row!(LAY: lands.count_ones() as usize - 1, helps, suits));
                    road = road.extended(lands);
                }
                Effect::Graze { place } => vee = without(flock, place, 2, &mut add),
                Effect::Swap { places } => {
                    add(row!(OTHER: 3_u8));
                    vee = vee.swapped(places);
                }
                Effect::Lead => {
                    add(row!(OTHER: 4_u8));
                    unused[1][0] = flock.lead_verbs;
                }
            }
        }
    }
    let after = Flock::new(game, vee, road, face_up);
    let verbs =
        after.through_lead(unused[0][0] | unused[0][1] | ((unused[1][0] | unused[1][1]) & !LEAD));
    add(row!(UNUSED: verbs));
    add(row!(CROWD: game.crowding(vee), verbs & GRAZE != 0));
    add(row!(REACH: verbs & FLY != 0, verbs & NAVIGATE != 0, after.reach, after.extends));
    for (side, Branch { reach, spare, .. }) in after.branches.into_iter().enumerate() {
        add(row!(BRANCH: after.birds_on(side), reach, spare == 0, reach == road.len()));
    }
}

#[inline(always)]
fn take_rows(flock: &Flock, card: Card, mut add: impl FnMut(usize)) {
    let Recruit { bird, verbs, reach, .. } = flock.recruit(card);
    let missing = bird.spot.saturating_sub((flock.tally >> (8 * bird.kind)) as u8 + 1);
    add(row!(TAKE: verbs));
    add(row!(TAKE_FIT: verbs & FLY != 0, reach > flock.reach, flock.fit(bird)));
    add(row!(TAKE_BONUS: missing, (bird.bonus & FLY) + (bird.bonus & GRAZE) / 2));
}

/// Adds the row of a discard, for one of three causes, and returns the V that is left.
#[inline(always)]
fn without(flock: &Flock, place: usize, cause: usize, add: &mut impl FnMut(usize)) -> Vee {
    let mut vee = flock.vee;
    let bird = flock.game.bird(vee.take(place));
    add(row!(DISCARD: cause, bird.shows_graze(), flock.matches(bird.icons[0].into()) != 0));
    vee.with_lead().unwrap_or_else(|| {
        let left_fits = flock.fit(flock.game.bird(vee.get(Vee::root(0)))) % 2 == 1;
        vee.promoted(usize::from(!left_fits))
    })
}

/// Adds the rows of a move to an area so many cards ahead, and returns the road from there.
#[inline(always)]
fn flown(
    flock: &Flock,
    position: &Position,
    cards: usize,
    land: usize,
    add: &mut impl FnMut(usize),
) -> Road {
    let area = flock.game.area(position.ahead(cards - 1), land).unwrap_or(0);
    let token = usize::from(position.tokens[position.seat()]) + cards;
    add(row!(FLIGHT: cards - 1, cards < flock.reach, area));
    add(row!(ARRIVAL: flock.game.options.track.saturating_sub(token)));
    Road(flock.road.0 >> (4 * cards.min(flock.road.len())))
}

/// Whether a rival's V could fly onto a new last card with these lands.
#[inline(always)]
fn helps_a_rival(game: &Flockers, position: &Position, lands: u64) -> bool {
    let mut helps = false;
    for rival in 0..game.options.players {
        if rival != position.seat() && !position.bust.contains(rival) {
            let Flock { vee, road, .. } = Flock::of(game, position, rival);
            helps |= Flock::new(game, vee, road, lands).extends;
        }
    }
    helps
}
