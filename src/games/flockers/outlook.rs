//! How well a seat stands, in cards of the path, without looking ahead.

use super::Flockers;
use super::cards::{Bird, FLY, GRAZE, LEAD};
use super::piles::{Card, NONE, Vee};
use super::position::Position;

// The other verbs, as bits of a set.
const NAVIGATE: u8 = 1 << 1;
const SWAP: u8 = 1 << 3;

const W: [f32; 48] = [
    0.0, 0.3, 0.5, 0.55, 0.4, 0.0, -1.0, // 0 size
    0.0, 0.1, 0.3, 0.8, -6.0, // 7..10 graze in hand by size 3..6, 11 bust
    0.25, 0.35, 0.1, 0.2, 0.1, // 12 ready, 13 flight, 14 spare, 15 flyer, 16 navigator
    0.1, 0.05, 0.1, 0.1, // 17 second flyer 18 live verbs 19 lead verbs 20 graze pending
    0.75, 0.1, 0.1, 0.5,
    0.3, // 21 pending fly, 22 pending nav, 23 pending swap, 24 trigger, 25 rival
    0.15, 0.5, 0.1, 0.1, 0.2, 0.2, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0,
    0.0, // 26 birds final, 27 last flight, 28 other side ready 29 road 30 nav when at end 31 grazers in vee 32 second grazer 33 wild
    0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
];
#[inline(always)]
pub(super) fn w(i: usize) -> f32 {
    W[i]
}

/// One branch of a V, against the path ahead.
#[derive(Clone, Copy)]
struct Branch {
    /// The cards that it can fly now.
    reach: usize,
    /// Whether all its icons match, so that a bird at its back could add to the flight.
    clear: bool,
    has_room: bool,
}

impl Flockers {
    /// The lands of the next eight path cards, four bits each.
    #[inline(always)]
    fn road(&self, position: &Position, seat: usize) -> u64 {
        let ahead = position.path().iter().skip(position.tokens[seat].into()).take(8);
        ahead.rev().fold(0, |road, &card| (road << 4) | u64::from(self.lands(card)))
    }

    #[inline(always)]
    fn branch(&self, vee: Vee, tally: u32, side: usize, road: u64) -> Branch {
        let icons = self.flight_path(vee, tally, side);
        let reach = matching(icons, road);
        Branch {
            reach,
            clear: icons >> (4 * reach) == 0,
            has_room: vee.get(Vee::root(side) + 2) == NONE,
        }
    }

    /// What the activations under way can still do.
    #[inline(always)]
    fn unused_verbs(&self, position: &Position, tally: u32) -> u8 {
        let [outer, inner] =
            position.activations.map(|activation| activation.unused[0] | activation.unused[1]);
        let lead = self.bird(position.vee().get(0));
        outer | inner | if outer & LEAD != 0 { verbs(lead, tally) } else { 0 }
    }

    /// The seat's place on the path, and what its V and these cards of its hand promise.
    #[inline(always)]
    pub(super) fn outlook(
        &self,
        position: &Position,
        seat: usize,
        hand: impl Iterator<Item = Card>,
    ) -> f32 {
        let (vee, token) = (position.vees[seat], f32::from(position.tokens[seat]));
        let (tally, mut size) = (self.tally(vee), vee.len());
        let moving = seat == position.seat();
        let unused =
            if moving && position.depth > 0 { self.unused_verbs(position, tally) } else { 0 };
        let mut road = self.road(position, seat);
        let length = (67 - road.leading_zeros()) / 4;
        let mut worth = token;
        let mut branches = [0, 1].map(|side| self.branch(vee, tally, side, road));
        let mut ready = branches[0].reach.max(branches[1].reach) as f32;
        if unused & NAVIGATE != 0 && self.may_navigate(position) {
            let lands =
                position.terrain_display.iter().fold(0, |lands, card| lands | self.lands(card));
            road |= u64::from(lands) << (4 * length);
            branches = [0, 1].map(|side| self.branch(vee, tally, side, road));
            ready += (branches[0].reach.max(branches[1].reach) as f32 - ready) * (0.6 + w(33));
            worth += w(22);
        }
        if unused & FLY != 0 {
            worth += w(21) * ready;
        }
        if unused & SWAP != 0 && size > 1 {
            worth += w(23);
        }
        if unused & GRAZE != 0 && size > 3 {
            size -= 1;
            worth += w(20) + w(34) * (size - 3) as f32;
        }
        let bust = size == Vee::PLACES;
        if bust && self.options.bust_loses {
            return worth - 40.0;
        }
        if let Some(trigger) = position.triggered_by {
            let players = self.options.players;
            let place = |seat: usize| (seat + players - usize::from(trigger)) % players;
            let to_come = place(seat) > place(position.seat())
                || (moving && position.phase == super::Phase::Play);
            let last_flight = if to_come && !bust { w(27) * ready } else { 0.0 };
            return worth + w(24) + w(26) * size as f32 + last_flight;
        }
        if bust {
            return worth + w(11);
        }
        let lead = verbs(self.bird(vee.get(0)), tally);
        let (mut once, mut twice, mut flight, mut extension) = (0, 0, 0, 0);
        let open = branches.map(|branch| {
            if branch.clear && branch.has_room { road >> (4 * branch.reach) } else { 0 }
        });
        for card in hand {
            let bird = self.bird(card);
            let mut verbs = verbs(bird, tally + bird.tally);
            verbs |= if verbs & LEAD != 0 { lead } else { 0 };
            twice |= once & verbs;
            once |= verbs;
            let icon = u64::from(bird.icons[0]);
            let reach = (branches[0].reach + usize::from(open[0] & icon != 0))
                .max(branches[1].reach + usize::from(open[1] & icon != 0));
            extension = extension.max(reach);
            flight = flight.max(if verbs & FLY != 0 { reach } else { 0 });
        }
        let has = |set: u8, verb: u8| f32::from(u8::from(set & verb != 0));
        let flying = 1.0 - has(unused, FLY) * f32::from(u8::from(ready > 0.0)) * (0.5 + w(35));
        let room = (length as f32).min(4.0);
        worth += w(size)
            + if size >= 3 {
                w(4 + size) * has(once, GRAZE) + w(32) * has(twice, GRAZE)
            } else {
                0.0
            };
        worth += flying
            * (w(12) * ready
                + w(13) * flight as f32
                + w(14) * extension as f32
                + w(28) * branches[0].reach.min(branches[1].reach) as f32);
        worth += w(15) * has(once, FLY) + w(17) * has(twice, FLY);
        if self.may_navigate(position) {
            worth += has(once, NAVIGATE) * (w(16) + w(30) * f32::from(u8::from(length == 0)));
        }
        worth += w(29) * room + w(19) * has(lead, FLY) + w(36) * has(lead, GRAZE);
        worth += w(31) * 0.3 * self.places_where(vee, Bird::shows_graze).count_ones() as f32;
        worth += w(18) * f32::from(tally.to_le_bytes().into_iter().fold(0, u8::max).min(3));
        worth += w(37) * f32::from(u8::from(branches[0].clear) + u8::from(branches[1].clear));
        worth +=
            w(38) * f32::from(u8::from(!branches[0].has_room) + u8::from(!branches[1].has_room));
        worth
    }
}

/// What a bird can do in a V with this sum of tallies.
#[inline(always)]
fn verbs(bird: &Bird, tally: u32) -> u8 {
    bird.main | (bird.bonus * u8::from(bird.is_live(tally)))
}

/// How many icons in a row match the road.
#[inline(always)]
fn matching(icons: u64, road: u64) -> usize {
    const LOWS: u64 = 0x1111_1111_1111_1111;
    let both = icons & road;
    let pairs = both | (both >> 2);
    (!(pairs | (pairs >> 1)) & LOWS).trailing_zeros() as usize / 4
}
