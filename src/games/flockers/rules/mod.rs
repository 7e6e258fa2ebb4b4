//! The rules of Flockers, part two: what each step does, and who wins.

pub(crate) mod cards;
pub(crate) mod decks;
pub(crate) mod legal;
pub(crate) mod moves;
pub(crate) mod options;
pub(crate) mod piles;
pub(crate) mod position;
pub(crate) mod save;
pub(crate) mod table;

use super::{Eagle, Flockers, TieBreak};
use crate::base::bitset::{Action, Seats};
use crate::base::cpu::Kernel;
use crate::base::rng::Rng;
use cards::{Bird, DECOY, EAGLE, FOX, WIND};
use moves::Effect;
use piles::{Card, NONE, Pile, Vee};
use position::{Activation, Phase, Position, TERRAIN_DISPLAY};
use std::array::from_fn;
use std::hint::select_unpredictable;

/// Whether a step has left the turn to be [resumed](Flockers::resume), or has set the next phase.
#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
pub(crate) enum Then {
    Resume,
    Wait,
}

#[inline(always)]
fn wait_for(position: &mut Position, phase: Phase) -> Then {
    position.phase = phase;
    Then::Wait
}

/// By the seat that triggered the end, or 7 for none, by the bust seats, and by the mover.
pub(crate) type NextSeats = [[[Option<u8>; 8]; 32]; 8];

/// The next seat that is not bust, unless play would come round to the one that triggered.
pub(crate) fn next_seats(players: usize) -> NextSeats {
    let next = |first, bust: usize, mover| {
        let seats = (1..=players).map(|offset| (mover + offset) % players);
        seats.take_while(|&seat| seat != first).find(|&seat| !Seats(bust as u8).contains(seat))
    };
    from_fn(|first| {
        from_fn(|bust| from_fn(|mover| next(first, bust, mover).map(|seat| seat as u8)))
    })
}

impl Flockers {
    #[inline(always)]
    pub(crate) fn step(&self, position: &mut Position, action: Action) {
        if self.begin_step(position, action) == Then::Resume {
            self.resume(position);
        }
    }

    /// The part of a step that depends on its action.
    #[inline(always)]
    pub(crate) fn begin_step(&self, position: &mut Position, action: Action) -> Then {
        let (seat, card) = (position.seat(), action as Card);
        match position.phase {
            Phase::Start => {
                position.terrain_deck ^= 1 << card;
                position.extend_path(card, self.lands(card));
                return Self::refill_terrain(position);
            }
            Phase::Terrain => {
                position.terrain_deck ^= 1 << card;
                position.terrain_display.insert(card);
                return Self::refill_terrain(position);
            }
            Phase::Deal => self.deal(position, card),
            Phase::Display => self.turn_up(position, card),
            Phase::Decoy => return Self::place_bird(position, card),
            Phase::Play => return self.play(position, action),
            Phase::Activate => return self.activate(position, action),
            Phase::Promote => {
                position.vees[seat] = position.vee().promoted(action - moves::PROMOTE);
                return Then::Resume;
            }
            Phase::Shed if action == moves::DONE => {
                position.shedding = false;
                return Then::Resume;
            }
            Phase::Shed => return Self::discard(position, action - moves::SHED),
            Phase::Fox => return Self::discard(position, action - moves::FOX),
            Phase::Eagle if action == moves::EAGLE_KEEP => return Then::Resume,
            Phase::Eagle => return self.lose_juveniles(position),
            Phase::Drift => return self.land(position, 1, action - moves::DRIFT),
            Phase::Take => Self::take(position, action),
            Phase::Over => {}
        }
        Then::Wait
    }

    /// Turns up terrain until three show or none is left, and then goes on.
    #[inline(always)]
    fn refill_terrain(position: &mut Position) -> Then {
        if position.terrain_display.len() < TERRAIN_DISPLAY && position.terrain_deck != 0 {
            wait_for(position, Phase::Terrain)
        } else if position.started {
            Then::Resume
        } else {
            wait_for(position, Phase::Deal)
        }
    }

    #[inline(always)]
    pub(crate) fn deal(&self, position: &mut Position, card: Card) {
        let seat = position.seat();
        position.deck.remove(card);
        position.hands[seat].insert(card);
        if position.started {
            self.end_turn(position);
        } else if position.hands[seat].len() == self.options.hand {
            position.mover += 1;
            if seat + 1 == self.options.players {
                (position.mover, position.phase) = (0, Phase::Display);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn turn_up(&self, position: &mut Position, card: Card) {
        position.deck.remove(card);
        position.display.insert(card);
        if position.started {
            self.end_turn(position);
        } else if position.display.len() == self.options.display {
            (position.started, position.phase) = (true, Phase::Play);
        }
    }

    #[inline(always)]
    fn play(&self, position: &mut Position, action: Action) -> Then {
        let (seat, (slot, end)) = (position.seat(), moves::slot_and_end(action));
        let card = position.hands[seat].take(slot);
        position.public.remove(card);
        let tally = self.tally(position.vees[seat]) + self.bird(card).tally;
        position.vees[seat] = position.vees[seat].joined(card, end);
        // Both are so already. Saying it lets the compiler drop the tests that follow.
        (position.depth, position.shedding) = (0, false);
        self.begin_activation(position, tally, card)
    }

    #[inline(always)]
    fn begin_activation(&self, position: &mut Position, tally: u32, card: Card) -> Then {
        let unused = self.bird(card).verbs(tally);
        position.activations[usize::from(position.depth > 0)] = Activation { card, unused };
        position.depth += 1;
        Then::Resume
    }

    /// Ends the innermost activation, if there is one.
    #[inline(always)]
    pub(crate) fn end_activation(position: &mut Position) {
        let [outer, inner] = &mut position.activations;
        outer.card = select_unpredictable(position.depth > 1, outer.card, NONE);
        outer.unused = select_unpredictable(position.depth > 1, outer.unused, [0; 2]);
        *inner = Activation::NONE;
        position.depth = position.depth.saturating_sub(1);
    }

    #[inline(always)]
    fn activate(&self, position: &mut Position, action: Action) -> Then {
        position.offers = [0; 2];
        if action == moves::DONE {
            Self::end_activation(position);
            return Then::Resume;
        }
        let (seat, vee, (usage, effect)) =
            (position.seat(), position.vee(), Effect::decode(action));
        position.activations[position.innermost()].unused[usage] = 0;
        match effect {
            Effect::Fly { side, cards } => {
                self.land(position, cards, self.stopping_land(vee, side, cards))
            }
            Effect::Navigate { slot } => {
                let card = position.terrain_display.take(slot);
                position.extend_path(card, self.lands(card));
                Self::refill_terrain(position)
            }
            Effect::Graze { place } => {
                position.shedding = true;
                Self::discard(position, place)
            }
            Effect::Swap { places } => {
                position.vees[seat] = vee.swapped(places);
                Then::Resume
            }
            Effect::Lead => self.begin_activation(position, self.tally(vee), vee.get(0)),
        }
    }

    /// Moves the token on, to stop on the area of `land`, and starts that area's encounter.
    #[inline(always)]
    fn land(&self, position: &mut Position, cards: usize, land: usize) -> Then {
        let (seat, vee, card) = (position.seat(), position.vee(), position.ahead(cards - 1));
        position.tokens[seat] += cards as u8;
        if usize::from(position.tokens[seat]) >= self.options.track {
            position.triggered_by.get_or_insert(position.mover);
        }
        match self.area(card, land) {
            Some(FOX) => wait_for(position, Phase::Fox),
            Some(EAGLE) if self.options.eagle == Eagle::Forced => self.lose_juveniles(position),
            Some(EAGLE) if self.places_where(vee, Bird::is_juvenile) != 0 => {
                wait_for(position, Phase::Eagle)
            }
            Some(WIND) if position.ahead(0) != NONE => wait_for(position, Phase::Drift),
            Some(DECOY) => {
                (position.unplaced, position.unfilled) = (vee.iter().collect(), vee.places());
                position.vees[seat] = Vee::EMPTY;
                wait_for(position, Phase::Decoy)
            }
            _ => Then::Resume,
        }
    }

    fn lose_juveniles(&self, position: &mut Position) -> Then {
        let adults = self.adults(position.vee(), |card| position.discard.insert(card));
        Self::find_lead(position, adults)
    }

    /// The V without its juveniles, each of which is shown to `lost`. It may lack a lead.
    #[inline(always)]
    pub(crate) fn adults(&self, mut vee: Vee, mut lost: impl FnMut(Card)) -> Vee {
        // Outermost first, so that the places still to go stay where they are.
        let mut places = self.places_where(vee, Bird::is_juvenile);
        while let Some(place) = places.checked_ilog2() {
            lost(vee.take(place as usize));
            places ^= 1 << place;
        }
        vee
    }

    #[inline(always)]
    fn place_bird(position: &mut Position, card: Card) -> Then {
        position.unplaced.take(position.unplaced.slot_for(card));
        position.vees[position.seat()].set(position.unfilled.trailing_zeros() as usize, card);
        position.unfilled &= position.unfilled - 1;
        if position.unfilled == 0 { Then::Resume } else { Then::Wait }
    }

    /// Discards the bird in a place, and closes the gap.
    #[inline(always)]
    fn discard(position: &mut Position, place: usize) -> Then {
        let mut vee = position.vee();
        position.discard.insert(vee.take(place));
        Self::find_lead(position, vee)
    }

    /// Gives the mover what is left of its V, with a new lead if need be.
    #[inline(always)]
    fn find_lead(position: &mut Position, vee: Vee) -> Then {
        let led = vee.with_lead();
        position.vees[position.seat()] = led.unwrap_or(vee);
        if led.is_some() { Then::Resume } else { wait_for(position, Phase::Promote) }
    }

    /// Goes on with the turn once a part of an effect is settled. Each activation that has no legal
    /// effect left ends.
    #[inline(always)]
    fn resume(&self, position: &mut Position) {
        if position.shedding && self.offer_shedding(position) {
            return;
        }
        while position.depth > 0 {
            let offers = self.offers(position);
            if Self::offer_effects(position, offers) {
                return;
            }
            Self::end_activation(position);
        }
        self.wind_up(position);
    }

    /// Lets a graze go on, if the V has another bird to shed.
    #[inline(always)]
    pub(crate) fn offer_shedding(&self, position: &mut Position) -> bool {
        position.shedding = self.places_where(position.vee(), Bird::shows_graze) != 0;
        position.phase = Phase::Shed;
        position.shedding
    }

    /// Offers the innermost activation's effects, and tells whether there are any.
    #[inline(always)]
    pub(crate) fn offer_effects(position: &mut Position, offers: [u64; 2]) -> bool {
        (position.offers, position.phase) = (offers, Phase::Activate);
        position.offers[0] | position.offers[1] != 0
    }

    /// After the last activation: bust, or the refill.
    #[inline(always)]
    pub(crate) fn wind_up(&self, position: &mut Position) {
        let is_bust = position.vee().len() >= self.options.bust_at;
        if is_bust | position.triggered_by.is_some() {
            position.bust.0 |= u8::from(is_bust) << position.mover;
            self.end_turn(position);
        } else {
            position.phase = Phase::Take;
        }
    }

    #[inline(always)]
    fn take(position: &mut Position, action: Action) {
        if action == moves::TAKE_DECK {
            position.phase = Phase::Deal;
        } else {
            let card = position.display.take(action - moves::TAKE);
            position.hands[position.seat()].insert(card);
            position.public.insert(card);
            position.phase = Phase::Display;
        }
        if position.deck.is_empty() {
            position.deck = std::mem::take(&mut position.discard);
        }
    }

    #[inline(always)]
    fn end_turn(&self, position: &mut Position) {
        position.turns += 1;
        let next = self.next_seat(position);
        match next.filter(|_| position.turns < self.options.max_turns) {
            Some(seat) => (position.mover, position.phase) = (seat, Phase::Play),
            None => {
                (position.mover, position.phase) = (0, Phase::Over);
                position.truncated = next.is_some();
            }
        }
    }

    #[inline(always)]
    fn next_seat(&self, position: &Position) -> Option<u8> {
        let first = position.triggered_by.map_or(7, usize::from);
        self.next_seats[first % 8][usize::from(position.bust.0) % 32][position.seat() % 8]
    }

    /// What ranks a seat: its token, and then a hexadecimal digit for each tie-break. It is 0 for
    /// a seat that is out.
    #[inline(always)]
    pub(crate) fn standing(&self, position: &Position, seat: usize) -> u32 {
        if self.is_out(position, seat) {
            return 0;
        }
        let vee = position.vees[seat];
        self.options.tie_break.iter().fold(position.tokens[seat].into(), |standing, test| {
            16 * standing
                + match test {
                    TieBreak::MostBirds => vee.len() as u32,
                    TieBreak::FewestBirds => (Vee::PLACES - vee.len()) as u32,
                    TieBreak::MostOfAType => {
                        self.tally(vee).to_le_bytes().into_iter().fold(0, u8::max).into()
                    }
                    TieBreak::NotBust => (!position.bust.contains(seat)).into(),
                }
        })
    }

    /// What one card of the path adds to a standing.
    pub(crate) fn standing_of_a_card(&self) -> u32 {
        16_u32.pow(self.options.tie_break.len() as u32)
    }

    pub(crate) fn leaders(&self, position: &Position) -> Seats {
        let (mut best, mut leaders) = (0, 0);
        for seat in 0..self.options.players {
            if !self.is_out(position, seat) {
                let standing = self.standing(position, seat);
                leaders = select_unpredictable(standing > best, 0, leaders)
                    | (u8::from(standing >= best) << seat);
                best = best.max(standing);
            }
        }
        Seats(leaders)
    }

    /// Whether more birds win a tie (1), lose it (−1), or do neither (0).
    pub(crate) fn worth_of_birds(&self) -> i8 {
        match self.options.tie_break.iter().find(|&&test| test != TieBreak::NotBust) {
            Some(TieBreak::FewestBirds) => -1,
            Some(_) => 1,
            None => 0,
        }
    }

    /// Puts the cards that `viewer` cannot see back in the deck, and deals their places afresh.
    #[inline(always)]
    pub(crate) fn determinize_hands(
        &self,
        kernel: impl Kernel,
        position: &mut Position,
        viewer: usize,
        rng: &mut Rng,
    ) {
        let (mut deck, mut hidden) = (position.deck.bits(), [0; 5]);
        for seat in (0..self.options.players).filter(|&seat| seat != viewer) {
            let (hand, known) = (position.hands[seat], position.known_hand(seat, None));
            deck |=
                hand.iter().fold(0, |cards, card| cards | (1 << card)) & !position.public.bits();
            (position.hands[seat], hidden[seat]) = (known, hand.len() - known.len());
        }
        for (hand, count) in position.hands.iter_mut().zip(hidden) {
            for _ in 0..count {
                let rank = rng.below(deck.count_ones().into()) as usize;
                let card = Pile::from_bits(deck).select(kernel, rank);
                deck ^= 1 << card;
                hand.insert(card);
            }
        }
        position.deck = Pile::from_bits(deck);
    }
}
