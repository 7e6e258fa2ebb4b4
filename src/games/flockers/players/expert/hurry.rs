//! Pressing on in a slow game.
//!
//! It often pays to let a rival lay the path or trigger the end, so seats that only want to win can
//! wait for one another for ever. Once the race is behind a schedule, progress counts for itself.

use super::features::unused_verbs;
use super::flock::Flock;
use super::network::CERTAIN;
use crate::games::flockers::rules::cards::{FLY, NAVIGATE};
use crate::games::flockers::{Flockers, Position};

/// The schedule allows this many rounds, and three more for every two cards of the front token.
const GRACE: u32 = 2;
/// What a quarter of a card is worth, for each late round. In the end it outweighs any value.
const URGE: i32 = CERTAIN / 256;

/// How late the race is at the start of a decision, and where the mover stood. The default is none.
#[derive(Clone, Copy, Default)]
pub(super) struct Hurry {
    /// The rounds by which it is behind the schedule, up to 128.
    pub(super) late: u32,
    seat: usize,
    token: u8,
    path_len: u8,
}

impl Hurry {
    #[inline(always)]
    pub(super) fn of(game: &Flockers, position: &Position) -> Self {
        let (seat, front) = (position.seat(), position.tokens.into_iter().fold(0, u8::max));
        let rounds = position.turns / game.options.players as u32;
        let late = rounds.saturating_sub(GRACE + 3 * u32::from(front) / 2).min(128);
        let late = if position.triggered_by.is_some() { 0 } else { late };
        Self { late, seat, token: position.tokens[seat], path_len: position.path_len }
    }

    /// A later position's value, raised by the headway that the mover has made.
    #[inline]
    pub(super) fn raise(&self, game: &Flockers, position: &Position, value: i32) -> i32 {
        if self.late == 0 {
            return value;
        }
        let flown = usize::from(position.tokens[self.seat] - self.token);
        let laid = usize::from(position.path_len - self.path_len);
        let flock = Flock::of(game, position, self.seat);
        let verbs = flock.through_lead(unused_verbs(position));
        value + URGE * (self.late * headway(flown, laid, &flock, verbs)) as i32
    }
}

/// Progress in quarters of a card: the cards flown and laid, and what these verbs could add.
#[inline(always)]
pub(super) fn headway(flown: usize, laid: usize, flock: &Flock, verbs: u8) -> u32 {
    let could_lay = (verbs & NAVIGATE != 0) & (flock.face_up != 0);
    let could_fly = flock.reach * if verbs & FLY != 0 { 4 } else { 1 };
    (4 * flown + could_fly + 2 * (laid + usize::from(could_lay))) as u32
}
