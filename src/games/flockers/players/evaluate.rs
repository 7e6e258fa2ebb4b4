//! The evaluation that `greedy` and `mcts` use: how well a seat stands between turns, counted in
//! cards of the path.

use crate::base::cpu::with_kernel;
use crate::games::flockers::Flockers;
use crate::games::flockers::rules::cards::{Bird, FLY, GRAZE, LEAD, NAVIGATE, Road};
use crate::games::flockers::rules::piles::{Card, Row, Vee};
use crate::games::flockers::rules::position::{Phase, Position};

// The V.
/// By its number of birds: a few fly far, but six are one from bust.
const FLOCK: [f32; 7] = [0.0, 0.3, 0.5, 0.3, 0.3, 0.0, -1.1];
const BUST: f32 = -6.0;
/// Bust, where that loses the game.
const LOST: f32 = -40.0;
/// Each bird that a graze could shed.
const SHEDDABLE: f32 = 0.1;
/// Each bird of the commonest kind, up to three, which makes bonuses live.
const KINSHIP: f32 = 0.1;
const LEAD_GRAZES: f32 = 0.15;

// The V against the road.
/// Each card of the road, up to four.
const ROAD: f32 = 0.15;
/// Each card that the V could fly once a card from the hand has joined it.
const REACH: f32 = 0.3;
/// Each card that the hand could fly next turn.
const NEXT_FLIGHT: f32 = 0.22;
/// Each card that the worse branch could fly.
const SPARE_REACH: f32 = 0.17;
/// Each branch whose icons all match the road.
const CLEAR_BRANCH: f32 = 0.22;
const FULL_BRANCH: f32 = 0.18;

// The hand.
/// By the V's number of birds: a card that grazes.
const HOLDS_GRAZE: [f32; 7] = [0.0, 0.0, 0.0, 0.1, 0.1, 0.3, 0.8];
const SPARE_GRAZE: f32 = 0.23;
/// Each of the first two cards that fly.
const HOLDS_FLY: f32 = 0.2;
const HOLDS_NAVIGATE: f32 = 0.16;
/// Added to that at the end of the path.
const NEEDS_NAVIGATE: f32 = 0.18;

// The last round.
const LAST_ROUND: f32 = 0.6;
/// Each bird, since birds break ties.
const TIE_BREAK: f32 = 0.33;
/// Each card that the V could fly, for a seat with a turn to come.
const LAST_FLIGHT: f32 = 0.38;

impl Road {
    /// The road with one more card, which has these lands.
    #[inline(always)]
    pub(crate) fn extended(self, lands: u8) -> Self {
        Self(self.0 | (u64::from(lands) << (4 * self.len())))
    }

    /// Whether the bird's own icon matches the card after the first `cards`.
    #[inline(always)]
    pub(crate) fn suits(self, cards: usize, bird: &Bird) -> bool {
        (self.0 >> (4 * cards)) & u64::from(bird.icons[0]) != 0
    }

    /// How far a flight path goes along the road.
    #[inline(always)]
    pub(crate) fn flight(self, icons: u64) -> Flight {
        let reach = self.reach(icons);
        Flight { reach, clear: icons >> (4 * reach) == 0 }
    }
}

/// One branch of a V, against a road.
#[derive(Clone, Copy)]
pub(crate) struct Flight {
    /// The cards that it can fly.
    pub(crate) reach: usize,
    /// Whether all its icons match, so that a bird at its back could add to the flight.
    pub(crate) clear: bool,
}

/// A seat's V and the road ahead of it.
#[derive(Clone, Copy)]
pub(crate) struct Flock<'a> {
    pub(crate) game: &'a Flockers,
    pub(crate) vee: Vee,
    pub(crate) tally: u32,
    pub(crate) road: Road,
}

/// What a hand offers a flock.
#[derive(Default)]
struct Promise {
    /// The verbs that one card has, and those that two have.
    once: u8,
    twice: u8,
    /// The longest flight once a card has joined the V, and once a card that flies has.
    reach: usize,
    next_flight: usize,
}

impl<'a> Flock<'a> {
    #[inline(always)]
    pub(crate) fn of(game: &'a Flockers, position: &Position, seat: usize) -> Self {
        // It looks at most eight cards ahead.
        let road = position.road(seat).0 & u64::from(u32::MAX);
        let vee = position.vees[seat];
        Self { game, vee, tally: game.tally(vee), road: Road(road) }
    }

    #[inline(always)]
    pub(crate) fn flight(&self, side: usize) -> Flight {
        self.road.flight(self.game.flight_path(self.vee, self.tally, side))
    }

    /// How many cards it can fly, on its better side.
    #[inline(always)]
    pub(crate) fn reach(&self) -> usize {
        self.flight(0).reach.max(self.flight(1).reach)
    }

    /// What a card could do if it joined the V, through the lead bird too.
    #[inline(always)]
    pub(crate) fn verbs(&self, card: Card) -> u8 {
        let bird = self.game.bird(card);
        let own = live_verbs(bird, self.tally + bird.tally);
        if own & LEAD == 0 { own } else { own | self.lead_verbs() }
    }

    #[inline(always)]
    fn lead_verbs(&self) -> u8 {
        live_verbs(self.game.bird(self.vee.get(0)), self.tally)
    }

    #[inline(always)]
    fn promise(&self, flights: [Flight; 2], hand: Row) -> Promise {
        let mut promise = Promise::default();
        for card in hand.iter() {
            let (verbs, bird) = (self.verbs(card), self.game.bird(card));
            let joining = |side: usize| {
                let Flight { reach, clear } = flights[side];
                reach + usize::from(clear & self.vee.has_room(side) & self.road.suits(reach, bird))
            };
            let reach = joining(0).max(joining(1));
            promise.twice |= promise.once & verbs;
            promise.once |= verbs;
            promise.reach = promise.reach.max(reach);
            promise.next_flight = promise.next_flight.max(reach * usize::from(verbs & FLY != 0));
        }
        promise
    }

    /// What the birds are worth, whatever lies ahead.
    #[inline(always)]
    fn birds_worth(&self) -> f32 {
        let sheddable = self.game.places_where(self.vee, Bird::shows_graze).count_ones();
        let kin = self.tally.to_le_bytes().into_iter().fold(0, u8::max).min(3);
        FLOCK[self.game.crowding(self.vee)]
            + SHEDDABLE * sheddable as f32
            + KINSHIP * f32::from(kin)
            + when(self.lead_verbs() & GRAZE != 0, LEAD_GRAZES)
    }

    #[inline(always)]
    fn branches_worth(&self, flights: [Flight; 2]) -> f32 {
        let shape = |side: usize| {
            when(flights[side].clear, CLEAR_BRANCH) + when(!self.vee.has_room(side), FULL_BRANCH)
        };
        ROAD * self.road.len().min(4) as f32
            + SPARE_REACH * flights[0].reach.min(flights[1].reach) as f32
            + shape(0)
            + shape(1)
    }

    #[inline(always)]
    fn hand_worth(&self, promise: Promise, may_navigate: bool) -> f32 {
        let (Promise { once, twice, reach, next_flight }, size) =
            (promise, self.game.crowding(self.vee));
        let navigation = HOLDS_NAVIGATE + when(self.road.len() == 0, NEEDS_NAVIGATE);
        REACH * reach as f32
            + NEXT_FLIGHT * next_flight as f32
            + when(once & FLY != 0, HOLDS_FLY)
            + when(twice & FLY != 0, HOLDS_FLY)
            + when(once & GRAZE != 0, HOLDS_GRAZE[size])
            + when(twice & GRAZE != 0 && size >= 3, SPARE_GRAZE)
            + when(once & NAVIGATE != 0 && may_navigate, navigation)
    }
}

/// The seat's place on the path, and what its V and these cards of its hand promise.
pub(crate) fn evaluate(game: &Flockers, position: &Position, seat: usize, hand: Row) -> f32 {
    with_kernel!(game.cpu, _kernel => sum_terms(game, position, seat, hand))
}

#[inline(always)]
fn sum_terms(game: &Flockers, position: &Position, seat: usize, hand: Row) -> f32 {
    let (flock, token) = (Flock::of(game, position, seat), f32::from(position.tokens[seat]));
    let bust = game.crowding(flock.vee) == Vee::PLACES;
    if bust && game.options.bust_loses {
        return token + LOST;
    }
    if position.triggered_by.is_some() {
        let to_come = game.lateness(position, seat) >= game.lateness(position, position.seat());
        let flies = !bust && position.phase == Phase::Play && to_come;
        let flight = when(flies, LAST_FLIGHT * flock.reach() as f32);
        return token
            + LAST_ROUND
            + TIE_BREAK * f32::from(game.worth_of_birds()) * flock.vee.len() as f32
            + flight;
    }
    if bust {
        return token + BUST;
    }
    let flights = [flock.flight(0), flock.flight(1)];
    let hand = flock.hand_worth(flock.promise(flights, hand), game.may_navigate(position));
    token + flock.birds_worth() + flock.branches_worth(flights) + hand
}

/// What a bird can do in a V with this sum of tallies.
#[inline(always)]
fn live_verbs(bird: &Bird, tally: u32) -> u8 {
    let [main, bonus] = bird.verbs(tally);
    main | bonus
}

/// A weight that counts only on a condition.
#[inline(always)]
pub(crate) fn when(condition: bool, weight: f32) -> f32 {
    f32::from(u8::from(condition)) * weight
}
