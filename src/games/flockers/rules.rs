//! The rules of Flockers, part two: what each step does, and who wins.

use super::Flockers;
use super::cards::{Bird, DECOY, EAGLE, FOX, WIND};
use super::moves::{self, Effect};
use super::piles::{Card, NONE, Row, Vee};
use super::position::{Activation, HAND, Phase, Position, TERRAIN_DISPLAY};
use crate::base::bitset::{Action, Seats};
use crate::base::cpu::Portable;
use crate::base::rng::Rng;

impl Flockers {
    #[inline(always)]
    pub(super) fn step(&self, position: &mut Position, action: Action) {
        let (seat, card) = (position.seat(), action as Card);
        match position.phase {
            Phase::Start => {
                position.terrain_deck ^= 1 << card;
                position.extend_path(card, self.lands(card));
                self.refill_terrain(position);
            }
            Phase::Terrain => {
                position.terrain_deck ^= 1 << card;
                position.terrain_display.insert(card);
                self.refill_terrain(position);
            }
            Phase::Deal => self.deal(position, card),
            Phase::Display => self.turn_up(position, card),
            Phase::Decoy => self.place_bird(position, card),
            Phase::Play => self.play(position, action),
            Phase::Activate => self.activate(position, action),
            Phase::Promote => {
                position.vees[seat] = position.vee().promoted(action - moves::PROMOTE);
                self.resume(position);
            }
            Phase::Shed if action == moves::DONE => {
                position.shedding = false;
                self.resume(position);
            }
            Phase::Shed => self.discard(position, 1 << (action - moves::SHED)),
            Phase::Fox => self.discard(position, 1 << (action - moves::FOX)),
            Phase::Drift => self.land(position, 1, action - moves::DRIFT),
            Phase::Take => Self::take(position, action),
            Phase::Over => {}
        }
    }

    /// Turns up terrain until three show or none is left, and then goes on.
    #[inline(always)]
    fn refill_terrain(&self, position: &mut Position) {
        if position.terrain_display.len() < TERRAIN_DISPLAY && position.terrain_deck != 0 {
            position.phase = Phase::Terrain;
        } else if position.started {
            self.resume(position);
        } else {
            position.phase = Phase::Deal;
        }
    }

    #[inline(always)]
    fn deal(&self, position: &mut Position, card: Card) {
        let seat = position.seat();
        position.deck.remove(card);
        position.hands[seat].insert(card);
        if position.started {
            self.end_turn(position);
        } else if position.hands[seat].len() == HAND {
            position.mover += 1;
            if seat + 1 == self.options.players {
                (position.mover, position.phase) = (0, Phase::Display);
            }
        }
    }

    #[inline(always)]
    fn turn_up(&self, position: &mut Position, card: Card) {
        position.deck.remove(card);
        position.display.insert(card);
        if position.started {
            self.end_turn(position);
        } else if position.display.len() == self.options.display {
            (position.started, position.phase) = (true, Phase::Play);
        }
    }

    #[inline(always)]
    fn play(&self, position: &mut Position, action: Action) {
        let (seat, slot, end) = (position.seat(), action / 3, action % 3);
        let card = position.hands[seat].take(slot);
        position.public.remove(card);
        position.vees[seat] = position.vee().joined(card, end);
        self.begin_activation(position, card);
    }

    #[inline(always)]
    fn begin_activation(&self, position: &mut Position, card: Card) {
        let unused = self.bird(card).verbs(self.tally(position.vee()));
        position.depth += 1;
        position.activations[position.innermost()] = Activation { card, unused };
        self.offer_effects(position);
    }

    #[inline(always)]
    fn end_activation(position: &mut Position) {
        position.activations[position.innermost()] = Activation::NONE;
        position.depth -= 1;
    }

    #[inline(always)]
    fn activate(&self, position: &mut Position, action: Action) {
        position.offers = [0; 2];
        if action == moves::DONE {
            Self::end_activation(position);
            return self.offer_effects(position);
        }
        let (seat, vee, (usage, effect)) =
            (position.seat(), position.vee(), Effect::decode(action));
        position.activations[position.innermost()].unused[usage] = 0;
        match effect {
            Effect::Fly { side, cards } => {
                self.land(position, cards, self.stopping_land(vee, side, cards));
            }
            Effect::Navigate { slot } => {
                let card = position.terrain_display.take(slot);
                position.extend_path(card, self.lands(card));
                self.refill_terrain(position);
            }
            Effect::Graze { place } => {
                position.shedding = true;
                self.discard(position, 1 << place);
            }
            Effect::Swap { places } => {
                position.vees[seat] = vee.swapped(places);
                self.resume(position);
            }
            Effect::Lead => self.begin_activation(position, vee.get(0)),
        }
    }

    /// Moves the token on, to stop on the area of `land`, and starts that area's encounter.
    fn land(&self, position: &mut Position, cards: usize, land: usize) {
        let (seat, vee, card) = (position.seat(), position.vee(), position.ahead(cards - 1));
        position.tokens[seat] += cards as u8;
        if usize::from(position.tokens[seat]) >= self.options.track {
            position.triggered_by.get_or_insert(position.mover);
        }
        match self.area(card, land) {
            Some(FOX) => position.phase = Phase::Fox,
            Some(EAGLE) => self.discard(position, self.places_where(vee, Bird::is_juvenile)),
            Some(WIND) if position.ahead(0) != NONE => position.phase = Phase::Drift,
            Some(DECOY) => {
                (position.unplaced, position.unfilled) = (vee.iter().collect(), vee.places());
                (position.vees[seat], position.phase) = (Vee::EMPTY, Phase::Decoy);
            }
            _ => self.resume(position),
        }
    }

    fn place_bird(&self, position: &mut Position, card: Card) {
        position.unplaced.take(position.unplaced.slot_for(card));
        position.vees[position.seat()].set(position.unfilled.trailing_zeros() as usize, card);
        position.unfilled &= position.unfilled - 1;
        if position.unfilled == 0 {
            self.resume(position);
        }
    }

    /// Discards the birds in these places, closes the gaps, and finds a new lead if need be.
    fn discard(&self, position: &mut Position, mut places: u8) {
        let vee = &mut position.vees[usize::from(position.mover)];
        // Outermost first, so that the places still to go stay where they are.
        while let Some(place) = places.checked_ilog2() {
            position.discard.insert(vee.take(place as usize));
            places ^= 1 << place;
        }
        let Some(led) = vee.with_lead() else { return position.phase = Phase::Promote };
        *vee = led;
        self.resume(position);
    }

    /// Goes on with the turn once a part of an effect is settled.
    fn resume(&self, position: &mut Position) {
        if position.shedding && self.places_where(position.vee(), Bird::shows_graze) != 0 {
            position.phase = Phase::Shed;
        } else {
            position.shedding = false;
            self.offer_effects(position);
        }
    }

    /// Ends each activation that has no legal effect left. After the last: bust, or the refill.
    #[inline(always)]
    fn offer_effects(&self, position: &mut Position) {
        while position.depth > 0 {
            position.offers = self.offers(position);
            if position.offers[0] | position.offers[1] != 0 {
                position.phase = Phase::Activate;
                return;
            }
            Self::end_activation(position);
        }
        if position.vee().places() == Vee::FULL {
            position.bust.0 |= 1 << position.mover;
            self.end_turn(position);
        } else if position.triggered_by.is_some() {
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

    /// The next seat that is not bust, unless play would come round to the one that triggered.
    #[inline(always)]
    fn next_seat(&self, position: &Position) -> Option<u8> {
        let (players, mut seat) = (self.options.players as u8, position.mover);
        for _ in 0..players {
            seat = if seat + 1 == players { 0 } else { seat + 1 };
            if position.triggered_by == Some(seat) {
                break;
            } else if !position.bust.contains(seat.into()) {
                return Some(seat);
            }
        }
        None
    }

    /// What ranks a seat: its token, then its birds, then its most birds of one kind.
    #[inline(always)]
    pub(super) fn standing(&self, position: &Position, seat: usize) -> u32 {
        let vee = position.vees[seat];
        let most = self.tally(vee).to_le_bytes().into_iter().fold(0, u8::max);
        u32::from_be_bytes([0, position.tokens[seat], vee.len() as u8, most])
    }

    pub(super) fn leaders(&self, position: &Position) -> Seats {
        let ranked = (0..self.options.players)
            .filter(|&seat| !(self.options.bust_loses && position.bust.contains(seat)));
        let best = ranked.clone().map(|seat| self.standing(position, seat)).max();
        ranked.filter(|&seat| Some(self.standing(position, seat)) == best).collect()
    }

    /// Puts the cards that `viewer` cannot see back in the deck, and deals their places afresh.
    pub(super) fn determinize_hands(&self, position: &mut Position, viewer: usize, rng: &mut Rng) {
        let sizes = position.hands.map(Row::len);
        for seat in (0..self.options.players).filter(|&seat| seat != viewer) {
            for card in position.hands[seat].iter().filter(|&card| !position.public.contains(card))
            {
                position.deck.insert(card);
            }
            position.hands[seat] = position.known_hand(seat, None);
        }
        for (hand, size) in position.hands.iter_mut().zip(sizes) {
            for _ in hand.len()..size {
                let rank = rng.below(position.deck.len() as u64) as usize;
                let card = position.deck.select(Portable, rank);
                position.deck.remove(card);
                hand.insert(card);
            }
        }
    }
}
