//! The rollout policy: it scores each action by rules of thumb, without taking it.
//!
//! Scores are in cards of the path, and stopping scores 0.

use super::evaluate::{Flock, when};
use crate::base::bitset::{Action, bits};
use crate::base::cpu::with_kernel;
use crate::games::flockers::rules::cards::{DECOY, EAGLE, FLY, FOX, GRAZE, NAVIGATE, WIND};
use crate::games::flockers::rules::moves::{self, Effect};
use crate::games::flockers::rules::piles::{Card, Vee};
use crate::games::flockers::{Flockers, Phase, Position};

// Playing a card.
/// Spending a card that flies, against which the flight must pay.
const PLAY_FLY: f32 = -0.6;
const PLAY_NAVIGATE: f32 = 0.3;
/// By the V's number of birds.
const PLAY_GRAZE: [f32; 7] = [-0.5, -0.4, -0.3, -0.1, 0.3, 1.0, 10.0];
/// Each bird of the card's kind.
const PLAY_KIN: f32 = 0.1;
/// Each card that the V could then fly, and more for each if it does fly.
const PLAY_REACH: f32 = 0.3;
const PLAY_FLIGHT: f32 = 0.7;
/// The branch that the card joins: each card that it could fly, and its icons all matching.
const BRANCH_REACH: f32 = 0.1;
const BRANCH_CLEAR: f32 = 0.2;

// Effects.
/// Puts an effect before the flight that it lengthens.
const BEFORE_FLYING: f32 = 20.0;
/// Enough to be preferred to stopping, and to nothing else.
const SLIGHT: f32 = 0.01;
const FLYING: f32 = 0.3;
const NAVIGATING: f32 = 0.3;
const LEADING: f32 = 1.0;
/// Each card that an effect adds to a later flight, and to the next seat's.
const GAIN: f32 = 0.6;
const GIFT: f32 = -0.4;
/// By the V's number of birds: losing one of them.
const LOSS: [f32; 8] = [0.0, -1.0, -0.8, -0.5, -0.1, 0.4, 1.0, 8.0];
const LOSS_OF_GRAZER: f32 = -0.1;

// Encounters.
const TAILWIND: f32 = 0.7;
/// A fox or an eagle, for each bird beyond three.
const THINNING: f32 = 0.2;
const SHUFFLE: f32 = -0.2;

// Taking a card: the hand's first with a verb, and a further one.
const TAKE_FLY: [f32; 2] = [1.0, 0.5];
const TAKE_NAVIGATE: [f32; 2] = [0.5, 0.2];
/// For each bird in the V.
const TAKE_GRAZE: [f32; 2] = [0.25, 0.1];
/// Its icon would lengthen the flight.
const TAKE_ICON: f32 = 0.4;

/// The action that looks best to the mover.
pub(crate) fn rollout_policy(game: &Flockers, position: &Position) -> Action {
    with_kernel!(game.cpu, _kernel => best_action(game, position))
}

#[inline(always)]
fn best_action(game: &Flockers, position: &Position) -> Action {
    let flock = Flock::of(game, position, position.seat());
    let mover = Mover { game, position, flock, reach: flock.reach() };
    match position.phase {
        Phase::Play => mover.play(),
        Phase::Activate => mover.best_or_done(|action| mover.effect(action)),
        Phase::Shed => mover.best_or_done(|action| mover.loss(action - moves::SHED)),
        Phase::Fox => mover.best(|action| mover.loss(action - moves::FOX)),
        Phase::Eagle if LOSS[game.crowding(flock.vee)] > 0.0 => moves::EAGLE_DISCARD,
        Phase::Eagle => moves::EAGLE_KEEP,
        Phase::Promote => {
            mover.best(|action| mover.gain(flock.vee.promoted(action - moves::PROMOTE)))
        }
        Phase::Drift => {
            mover.best(|action| mover.encounter(position.ahead(0), action - moves::DRIFT))
        }
        _ => mover.take(),
    }
}

/// What the scores of one decision share.
struct Mover<'a> {
    game: &'a Flockers,
    position: &'a Position,
    flock: Flock<'a>,
    reach: usize,
}

impl Mover<'_> {
    /// The first legal action with the highest score.
    #[inline(always)]
    fn best(&self, score: impl Fn(Action) -> f32) -> Action {
        let mut best = (f32::MIN, 0);
        for action in self.game.legal_steps(self.position).iter() {
            keep_best(&mut best, score(action), action);
        }
        best.1
    }

    #[inline(always)]
    fn best_or_done(&self, score: impl Fn(Action) -> f32) -> Action {
        self.best(|action| if action == moves::DONE { 0.0 } else { score(action) })
    }

    #[inline(always)]
    fn play(&self) -> Action {
        let Self { game, position, flock, .. } = *self;
        let face_up = position.terrain_display.iter().fold(0, |all, card| all | game.lands(card));
        let navigable = game.may_navigate(position) && face_up != 0;
        let mut best = (f32::MIN, 0);
        for (slot, card) in position.hands[position.seat()].iter().enumerate() {
            let (verbs, bird) = (flock.verbs(card), game.bird(card));
            let (flies, navigates) = (verbs & FLY != 0, navigable && verbs & NAVIGATE != 0);
            let road = if navigates { flock.road.extended(face_up) } else { flock.road };
            let tally = flock.tally + bird.tally;
            let anywhere = when(flies, PLAY_FLY)
                + when(navigates, PLAY_NAVIGATE)
                + when(verbs & GRAZE != 0, PLAY_GRAZE[game.crowding(flock.vee)])
                + PLAY_KIN * f32::from(tally.to_le_bytes()[usize::from(bird.kind)]);
            for end in bits(game.open_ends(position)) {
                let joined = Flock { game, vee: flock.vee.joined(card, end), tally, road };
                let score = anywhere + self.joining(&joined, end / 2, flies);
                keep_best(&mut best, score, moves::play(slot, end));
            }
        }
        best.1
    }

    /// What it is worth that a card has joined this side of a flock.
    #[inline(always)]
    fn joining(&self, joined: &Flock, side: usize, flies: bool) -> f32 {
        let flight = joined.flight(side);
        (PLAY_REACH + when(flies, PLAY_FLIGHT)) * flight.reach.max(self.reach) as f32
            + BRANCH_REACH * flight.reach as f32
            + when(flight.clear, BRANCH_CLEAR)
    }

    #[inline(always)]
    fn effect(&self, action: Action) -> f32 {
        let (vee, (usage, effect)) = (self.flock.vee, Effect::decode(action));
        let activation = self.position.activations[self.position.innermost()];
        let flies_next = activation.unused[1 - usage] & FLY != 0;
        let each_card = if flies_next { BEFORE_FLYING } else { GAIN };
        match effect {
            Effect::Fly { side, cards } => self.flying(side, cards),
            Effect::Navigate { slot } => self.navigating(slot, each_card),
            Effect::Graze { place } if flies_next && self.gain(without(vee, place)) > 0.0 => {
                BEFORE_FLYING
            }
            Effect::Graze { .. } if flies_next && self.reach > 0 => SLIGHT,
            Effect::Graze { place } => self.loss(place),
            Effect::Swap { places } => each_card * self.gain(vee.swapped(places)) - SLIGHT,
            Effect::Lead => LEADING,
        }
    }

    #[inline(always)]
    fn flying(&self, side: usize, cards: usize) -> f32 {
        let land = self.game.stopping_land(self.flock.vee, side, cards);
        FLYING + cards as f32 + self.encounter(self.position.ahead(cards - 1), land)
    }

    #[inline(always)]
    fn navigating(&self, slot: usize, each_card: f32) -> f32 {
        let Self { game, position, .. } = *self;
        let lands = game.lands(position.terrain_display.get(slot));
        let added = |flock: Flock| {
            (Flock { road: flock.road.extended(lands), ..flock }.reach() - flock.reach()) as f32
        };
        let rival = Flock::of(game, position, (position.seat() + 1) % game.options.players);
        NAVIGATING + each_card * added(self.flock) + GIFT * added(rival)
    }

    /// How much further another V could fly.
    #[inline(always)]
    fn gain(&self, vee: Vee) -> f32 {
        Flock { vee, tally: self.game.tally(vee), ..self.flock }.reach() as f32 - self.reach as f32
    }

    /// What it is worth to lose the bird in a place.
    #[inline(always)]
    fn loss(&self, place: usize) -> f32 {
        let vee = self.flock.vee;
        LOSS[self.game.crowding(vee)]
            + GAIN * self.gain(without(vee, place))
            + when(self.game.bird(vee.get(place)).shows_graze(), LOSS_OF_GRAZER)
    }

    /// What it is worth to stop on an area of a terrain card.
    #[inline(always)]
    fn encounter(&self, card: Card, land: usize) -> f32 {
        match self.game.area(card, land) {
            Some(WIND) => TAILWIND,
            Some(FOX | EAGLE) => THINNING * (self.game.crowding(self.flock.vee) as f32 - 3.0),
            Some(DECOY) => SHUFFLE,
            _ => 0.0,
        }
    }

    #[inline(always)]
    fn take(&self) -> Action {
        let Self { game, position, flock, reach } = *self;
        let held =
            position.hands[position.seat()].iter().fold(0, |all, card| all | flock.verbs(card));
        self.best(|action| {
            // For the deck this is `NONE`, which is worth nothing.
            let card = position.display.get(action - moves::TAKE);
            let verbs = flock.verbs(card);
            let worth = |verb: u8, weights: [f32; 2]| {
                when(verbs & verb != 0, weights[usize::from(held & verb != 0)])
            };
            worth(FLY, TAKE_FLY)
                + worth(NAVIGATE, TAKE_NAVIGATE)
                + worth(GRAZE, TAKE_GRAZE) * flock.vee.len() as f32
                + when(flock.road.suits(reach, game.bird(card)), TAKE_ICON)
        })
    }
}

/// Replaces the best so far with a strictly better action.
#[inline(always)]
pub(crate) fn keep_best(best: &mut (f32, Action), score: f32, action: Action) {
    if score > best.0 {
        *best = (score, action);
    }
}

/// The V less one bird. Given the choice of a new lead, it takes the left branch's.
#[inline(always)]
fn without(mut vee: Vee, place: usize) -> Vee {
    vee.take(place);
    vee.with_lead().unwrap_or_else(|| vee.promoted(0))
}
