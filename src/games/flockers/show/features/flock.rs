//! What a seat's V can do on the road ahead, alone or with a card from the hand.

use crate::games::flockers::rules::cards::{Bird, FLY, GRAZE, LEAD, NAVIGATE, Road, SWAP};
use crate::games::flockers::rules::piles::{Card, Row, Vee};
use crate::games::flockers::rules::position::TERRAIN_DISPLAY;
use crate::games::flockers::{Flockers, Position};

/// A branch's flight path against the road.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub(crate) icons: u64,
    pub(crate) reach: usize,
    /// The icons past its reach.
    pub(crate) spare: u64,
}

/// A seat's V and the road ahead of it.
pub(crate) struct Flock<'a> {
    pub(crate) game: &'a Flockers,
    pub(crate) vee: Vee,
    pub(crate) tally: u32,
    /// At most eight cards.
    pub(crate) road: Road,
    /// The lands of the face-up terrain cards, or none if the path may not grow.
    pub(crate) face_up: u64,
    pub(crate) branches: [Branch; 2],
    /// The longest flight, and whether a face-up terrain card would lengthen it.
    pub(crate) reach: usize,
    pub(crate) extends: bool,
    pub(crate) lead_verbs: u8,
}

/// A card, as if it joined the V next.
#[derive(Clone, Copy)]
pub(crate) struct Recruit<'a> {
    pub(crate) bird: &'a Bird,
    pub(crate) verbs: u8,
    pub(crate) icons: u64,
    /// The V's longest flight with it.
    pub(crate) reach: usize,
}

/// What a hand offers a flock in its next turn.
#[derive(Default)]
pub(crate) struct Promise {
    /// How many cards can fly, navigate and graze.
    pub(crate) fliers: usize,
    pub(crate) navigators: usize,
    pub(crate) grazers: usize,
    /// The longest reach that a card gives, and the longest flight that a card can make at once.
    pub(crate) reach: usize,
    pub(crate) flight: usize,
    /// Whether a card can rearrange the V and then fly.
    pub(crate) mends: bool,
}

impl<'a> Flock<'a> {
    #[inline(always)]
    pub(crate) fn of(game: &'a Flockers, position: &Position, seat: usize) -> Self {
        let (vee, road) = (position.vees[seat], Road(position.road(seat).0 & 0xffff_ffff));
        let lands = |slot| game.lands(position.terrain_display.get(slot));
        let face_up = (0..TERRAIN_DISPLAY).fold(0, |all, slot| all | lands(slot));
        let face_up = u64::from(face_up * u8::from(game.may_navigate(position)));
        Self::new(game, vee, road, face_up)
    }

    #[inline(always)]
    pub(crate) fn new(game: &'a Flockers, vee: Vee, road: Road, face_up: u64) -> Self {
        let tally = game.tally(vee);
        let branch = |icons: u64| {
            let reach = road.reach(icons);
            Branch { icons, reach, spare: icons >> (4 * reach) }
        };
        let branches =
            [branch(game.flight_path(vee, tally, 0)), branch(game.flight_path(vee, tally, 1))];
        let reach = branches[0].reach.max(branches[1].reach);
        let lays = |branch: Branch| (branch.reach == road.len()) & (branch.spare & face_up != 0);
        let extends = lays(branches[0]) | lays(branches[1]);
        let [main, bonus] = game.bird(vee.get(0)).verbs(tally);
        let lead_verbs = (main | bonus) & !LEAD;
        Self { game, vee, tally, road, face_up, branches, reach, extends, lead_verbs }
    }

    /// These verbs, with what the lead bird can do if `lead` is among them.
    #[inline(always)]
    pub(crate) fn through_lead(&self, verbs: u8) -> u8 {
        verbs | (self.lead_verbs * u8::from(verbs & LEAD != 0))
    }

    /// What a card could do if it joined the V.
    #[inline(always)]
    pub(crate) fn verbs(&self, card: Card) -> u8 {
        let bird = self.game.bird(card);
        let [main, bonus] = bird.verbs(self.tally + bird.tally);
        self.through_lead(main | bonus)
    }

    /// Which of the next three cards have an area for one of these lands, as bits.
    #[inline(always)]
    pub(crate) fn matches(&self, lands: u64) -> usize {
        let on = |card: usize| usize::from((self.road.0 >> (4 * card)) & lands != 0) << card;
        on(0) | on(1) | on(2)
    }

    /// The cards that a bird's own icon matches, or 8 if it has none.
    #[inline(always)]
    pub(crate) fn fit(&self, bird: &Bird) -> usize {
        self.matches(bird.icons[0].into()) + 8 * usize::from(bird.icons[0] == 0)
    }

    #[inline(always)]
    pub(crate) fn birds_on(&self, side: usize) -> usize {
        ((self.vee.places() >> Vee::root(side)) & 0b111).count_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn recruit(&self, card: Card) -> Recruit<'a> {
        let bird = self.game.bird(card);
        let icons = u64::from(bird.icons[usize::from(bird.is_live(self.tally + bird.tally))]);
        // A bird can lengthen only a branch that has room, and whose icons all match.
        let lengthened = |side: usize| {
            let Branch { reach, spare, .. } = self.branches[side];
            let open = (spare == 0) & self.vee.has_room(side);
            reach + Road((self.road.0 >> (4 * reach)) * u64::from(open)).reach(icons)
        };
        Recruit { bird, verbs: self.verbs(card), icons, reach: lengthened(0).max(lengthened(1)) }
    }

    /// Sums up a hand, and shows each of its cards to `each`.
    #[inline(always)]
    pub(crate) fn promise(&self, hand: Row, mut each: impl FnMut(Recruit)) -> Promise {
        let mut promise = Promise::default();
        for card in hand.iter() {
            let recruit @ Recruit { bird, verbs, reach, .. } = self.recruit(card);
            let (flies, navigates) =
                (verbs & FLY != 0, (verbs & NAVIGATE != 0) & (self.face_up != 0));
            // With no main action, a card's verbs are a choice of one.
            let flies_too = flies & (bird.main != 0);
            let laid = usize::from(flies_too & navigates & self.extends);
            promise.fliers += usize::from(flies);
            promise.navigators += usize::from(navigates);
            promise.grazers += usize::from(verbs & GRAZE != 0);
            promise.reach = promise.reach.max(reach);
            promise.flight = promise.flight.max(reach * usize::from(flies) + laid);
            promise.mends |= flies_too & (verbs & (GRAZE | SWAP) != 0);
            each(recruit);
        }
        promise
    }
}
