//! The observation `features`: a position as the expert sees it, and what each legal action does.
//!
//! Nothing here names a card or depends on a deck's size or the track, so one network plays them all.

pub(crate) mod flock;
pub(crate) mod rows;
pub(crate) mod tables;

use super::observation::TERRAIN;
use crate::base::cpu::with_kernel;
use crate::game::observation::{Fields, Layout, Viewer, observe_seats};
use crate::game::rules::Turn;
use crate::games::flockers::rules::cards::{FLY, GRAZE, NAVIGATE, SWAP};
use crate::games::flockers::rules::moves;
use crate::games::flockers::rules::piles::{NONE, Pile, Vee};
use crate::games::flockers::{Flockers, FlockersOptions, Phase, Position};
use flock::Flock;
use rows::{ROWS, STAGE_ROWS, TABLES, own_rows, race_rows, unused_verbs};
use std::sync::LazyLock;

/// The path cards that are shown, from the one after the token's.
const AHEAD: usize = 4;
/// The longest flight that a [`Flock`] tells of.
const FURTHEST: usize = 8;
/// What is told of each legal action, with its highest value.
const OF_ACTIONS: [(&str, usize); 8] = [
    ("action_distance", moves::LONGEST_FLIGHT + 1),
    ("action_reach", FURTHEST),
    ("action_flight", FURTHEST + 1),
    ("action_navigate", 1),
    ("action_graze", 1),
    ("action_swap", 1),
    ("action_crowding", Vee::PLACES),
    ("action_bust", 1),
];

pub(super) fn layout(options: &FlockersOptions) -> Layout {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| TABLES.iter().map(|(name, _)| name.to_lowercase()).collect());
    let mut layout = Layout::for_seats(options.players)
        .flags("path", &[AHEAD, TERRAIN])
        .counts("reach", &[2], FURTHEST)
        .flags("stage", &[STAGE_ROWS / 2, 2]);
    for (name, (_, shape)) in NAMES.iter().zip(TABLES) {
        // Some tables count a row for each rival, card, bird or branch.
        let high = match name.split('_').next() {
            Some("rival") => options.players - 1,
            Some("card") => options.hand,
            Some("bird") => Vee::PLACES,
            Some("branch" | "stop" | "overhang") => 2,
            _ => 1,
        };
        layout = layout.counts(name, shape, high);
    }
    let actions = super::count_actions(options);
    OF_ACTIONS.iter().fold(layout, |layout, &(name, high)| layout.counts(name, &[actions], high))
}

pub(super) fn observe(game: &Flockers, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
    for (position, out) in positions.iter().zip(out.chunks_exact_mut(game.features.layout.size)) {
        let (mut position, turn) = (*position, position.turn());
        if viewer.privileged {
            position.public = Pile::first(game.options.geese.0.len());
        }
        out.fill(0);
        let fields = &mut observe_seats(out, game.options.players, viewer.seat(turn), turn);
        with_kernel!(game.cpu, _kernel => write(game, &position, viewer.seat(turn), fields));
    }
}

#[inline(always)]
fn write(game: &Flockers, position: &Position, seat: usize, fields: &mut Fields<'_>) {
    let (flock, token) = (Flock::of(game, position, seat), usize::from(position.tokens[seat]));
    let ahead = |slot| position.path.get(token + slot).copied().unwrap_or(NONE);
    game.features.terrain.put(fields, AHEAD, ahead);
    fields.next(2).copy_from_slice(&flock.branches.map(|branch| branch.reach as u8));

    let rows = fields.next(ROWS);
    let rivals = race_rows(game, position, seat, |row| rows[row] += 1);
    let stage =
        own_rows(game, position, (seat, position.hands[seat]), rivals, |row| rows[row] += 1);
    rows[stage] = 1;

    if position.turn() == Turn::Seat(seat) {
        let actions = super::count_actions(&game.options);
        let out = fields.next(OF_ACTIONS.len() * actions);
        for action in game.legal_steps(position).iter() {
            for (part, value) in outcome(&flock, position, action).into_iter().enumerate() {
                out[part * actions + action] = value as u8;
            }
        }
    }
}

/// What [`OF_ACTIONS`] tells of one. A step stops before any draw, so it shows no secret.
#[inline(always)]
fn outcome(flock: &Flock, position: &Position, action: usize) -> [usize; OF_ACTIONS.len()] {
    let (game, seat, mut next) = (flock.game, position.seat(), *position);
    let (reach, extends, verbs) = if position.phase != Phase::Take {
        game.step(&mut next, action);
        let after = Flock::of(game, &next, seat);
        (after.reach, after.extends, after.through_lead(unused_verbs(&next)))
    } else if action == moves::TAKE_DECK {
        (flock.reach, false, 0)
    } else {
        // A goose is told of as if it were played next.
        let recruit = flock.recruit(position.display.get(action - moves::TAKE));
        (recruit.reach, flock.extends, recruit.verbs)
    };
    let can = |verb: u8| usize::from(verbs & verb != 0);
    let navigates = can(NAVIGATE) * usize::from(game.may_navigate(&next));
    [
        (next.tokens[seat] - position.tokens[seat]).into(),
        reach,
        can(FLY) * (reach + navigates * usize::from(extends)),
        navigates,
        can(GRAZE) | usize::from(next.shedding),
        can(SWAP),
        game.crowding(next.vees[seat]).min(Vee::PLACES),
        next.bust.contains(seat).into(),
    ]
}
