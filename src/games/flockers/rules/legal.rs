//! The rules of Flockers, part one: what may happen next.

use super::cards::{Bird, FLY};
use super::moves::{self, EFFECTS_OF_VERBS, EFFECTS_ON_BIRDS, LONGEST_FLIGHT};
use super::piles::{Card, Pile, Vee};
use super::position::{Phase, Position};
use crate::base::bitset::{Action, ActionSet, low_bits};
use crate::base::cpu::Kernel;
use crate::base::rng::Rng;
use crate::games::flockers::Flockers;

impl Flockers {
    #[inline(always)]
    pub(crate) fn bird(&self, card: Card) -> &Bird {
        &self.birds[usize::from(card)]
    }

    /// The lands on which a terrain card has an area, as bits; none for `NONE`.
    #[inline(always)]
    pub(crate) fn lands(&self, card: Card) -> u8 {
        self.lands[usize::from(card)]
    }

    /// How many birds of each kind the V holds, a byte for each.
    #[inline(always)]
    pub(crate) fn tally(&self, vee: Vee) -> u32 {
        (0..Vee::PLACES).map(|place| self.tallies[usize::from(vee.get(place))]).sum()
    }

    /// The places whose birds pass a test, as bits.
    #[inline(always)]
    pub(crate) fn places_where(&self, vee: Vee, test: impl Fn(&Bird) -> bool) -> u8 {
        let passes = |place| u8::from(test(self.bird(vee.get(place))));
        (0..Vee::PLACES).rev().fold(0, |later, place| 2 * later + passes(place))
    }

    /// The flight path along a branch: four bits for each icon, one of them set.
    #[inline(always)]
    pub(crate) fn flight_path(&self, vee: Vee, tally: u32, side: usize) -> u64 {
        let root = Vee::root(side);
        [root + 2, root + 1, root, 0].iter().fold(0, |later, &place| {
            let bird = self.bird(vee.get(place));
            let live = usize::from(bird.is_live(tally));
            (later << bird.icon_bits[live]) | u64::from(bird.icons[live])
        })
    }

    /// The land of the last icon in a flight of so many cards, which is where the token stops.
    #[inline(always)]
    pub(crate) fn stopping_land(&self, vee: Vee, side: usize, cards: usize) -> usize {
        (self.flight_path(vee, self.tally(vee), side) >> (4 * (cards - 1))).trailing_zeros()
            as usize
    }

    /// What a terrain card has on a land: a plain area, an encounter, or no area.
    #[inline(always)]
    pub(crate) fn area(&self, card: Card, land: usize) -> Option<u8> {
        self.options.terrain.0[usize::from(card)].0[land]
    }

    /// How many seats after the one that triggered the end this one comes, once one has.
    #[inline(always)]
    pub(crate) fn lateness(&self, position: &Position, seat: usize) -> Option<usize> {
        let players = self.options.players;
        position.triggered_by.map(|first| (seat + players - usize::from(first)) % players)
    }

    /// Whether a seat has no turn to come, once the turn of seat `now` has begun.
    #[inline(always)]
    pub(crate) fn is_done(&self, position: &Position, seat: usize, now: usize) -> bool {
        position.bust.contains(seat) || self.lateness(position, seat) < self.lateness(position, now)
    }

    /// Whether a seat can no longer win, for having gone bust.
    #[inline(always)]
    pub(crate) fn is_out(&self, position: &Position, seat: usize) -> bool {
        self.options.bust_loses && position.bust.contains(seat)
    }

    /// A V's birds, counted so that a full V's number is bust under any rules.
    #[inline(always)]
    pub(crate) fn crowding(&self, vee: Vee) -> usize {
        vee.len() + Vee::PLACES - self.options.bust_at
    }

    /// Whether the path may grow: to the track's length, and past it once the end is triggered.
    #[inline(always)]
    pub(crate) fn may_navigate(&self, position: &Position) -> bool {
        (usize::from(position.path_len) < self.options.track) | position.triggered_by.is_some()
    }

    /// A quick filter: true if the mover's V can fly along the road, and seldom otherwise.
    #[inline(always)]
    pub(crate) fn may_take_off(&self, position: &Position) -> bool {
        self.lands(position.ahead(0)) & self.bird(position.vee().get(0)).first_lands != 0
    }

    /// The legal effects of the innermost activation's main action, and of its bonus.
    #[inline(always)]
    pub(crate) fn offers(&self, position: &Position) -> [u64; 2] {
        let [main, bonus] = position.activations[position.innermost()].unused;
        self.offers_given(position, (main | bonus) & FLY != 0 && self.may_take_off(position))
    }

    /// As [`offers`](Self::offers), for a caller that knows whether a flight may be among them.
    #[inline(always)]
    pub(crate) fn offers_given(&self, position: &Position, may_fly: bool) -> [u64; 2] {
        let (vee, [main, bonus]) =
            (position.vee(), position.activations[position.innermost()].unused);
        let face_up = position.terrain_display.len() * usize::from(self.may_navigate(position));
        let mut possible = EFFECTS_ON_BIRDS[usize::from(vee.places() & Vee::FULL)]
            | (((1 << face_up) - 1) << moves::NAVIGATE);
        // An inner activation offers no lead.
        possible &= !(u64::from(position.depth > 1) << moves::LEAD);
        if may_fly {
            let (tally, road) = (self.tally(vee), position.road(position.seat()));
            for side in 0..2 {
                let reach = road.reach(self.flight_path(vee, tally, side));
                possible |= ((1 << reach) - 1) << (side * LONGEST_FLIGHT);
            }
        }
        [main, bonus].map(|verbs| possible & EFFECTS_OF_VERBS[usize::from(verbs % 32)])
    }

    /// The cards from which a chance step picks, all equally likely.
    #[inline(always)]
    pub(crate) fn outcomes(&self, position: &Position) -> Pile {
        match position.phase {
            Phase::Start => Pile([self.starters, 0]),
            Phase::Terrain => Pile([position.terrain_deck, 0]),
            Phase::Decoy => {
                let mut birds = Pile::default();
                position.unplaced.iter().for_each(|card| birds.insert(card));
                birds
            }
            _ => position.deck,
        }
    }

    /// The outcome of a chance step.
    #[inline(always)]
    pub(crate) fn draw(&self, kernel: impl Kernel, position: &Position, rng: &mut Rng) -> Action {
        let cards = self.outcomes(position);
        cards.select(kernel, rng.below(cards.len() as u64) as usize).into()
    }

    /// Where the mover may play a card, as bits: the lead, the left branch and the right.
    #[inline(always)]
    pub(crate) fn open_ends(&self, position: &Position) -> u64 {
        let vee = position.vee();
        let branches = (u64::from(vee.has_room(0)) << 1) | (u64::from(vee.has_room(1)) << 2);
        std::hint::select_unpredictable(vee.is_free(0), 0b001, branches)
    }

    /// The legal refills, as bits from `TAKE`.
    #[inline(always)]
    pub(crate) fn takes(&self) -> u64 {
        let blind = u64::from(self.options.blind_draw) << (moves::TAKE_DECK - moves::TAKE);
        low_bits(self.options.display) | blind
    }

    #[inline(always)]
    pub(crate) fn legal_steps(&self, position: &Position) -> ActionSet {
        let ids = |first: Action, bits: u8| ActionSet::from_word(first, bits.into());
        match position.phase {
            Phase::Start | Phase::Terrain | Phase::Deal | Phase::Display | Phase::Decoy => {
                let Pile([low, high]) = self.outcomes(position);
                ActionSet([low, high, 0, 0])
            }
            Phase::Play => moves::plays(self.options.hand, self.open_ends(position)),
            Phase::Activate => ids(moves::DONE, 1)
                .with_word(moves::MAIN, position.offers[0])
                .with_word(moves::BONUS, position.offers[1]),
            Phase::Promote => ids(moves::PROMOTE, 0b11),
            Phase::Shed => ids(moves::SHED, self.places_where(position.vee(), Bird::shows_graze))
                .with_word(moves::DONE, 1),
            Phase::Fox => ids(moves::FOX, position.vee().places()),
            Phase::Eagle => ids(moves::EAGLE_DISCARD, 0b11),
            Phase::Drift => ids(moves::DRIFT, self.lands(position.ahead(0))),
            Phase::Take => ActionSet::from_word(moves::TAKE, self.takes()),
            Phase::Over => ActionSet::default(),
        }
    }
}
