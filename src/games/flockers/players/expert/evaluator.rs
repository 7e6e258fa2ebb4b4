//! Values for one seat's positions and steps, within one turn.

use super::network::{CERTAIN, Network, UNIT, Units, head, log_odds, share};
use crate::base::bitset::Action;
use crate::base::cpu::{simd_level, with_kernel};
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::Game;
use crate::games::flockers::players::greedy::distinct;
use crate::games::flockers::rules::cards::{FLY, GRAZE, NAVIGATE};
use crate::games::flockers::rules::piles::{Row, Vee};
use crate::games::flockers::show::features::flock::Flock;
use crate::games::flockers::show::features::rows::{Rivals, own_rows, race_rows, unused_verbs};
use crate::games::flockers::{Flockers, Phase, Position};
use fearless_simd::{Level, dispatch, prelude::*};

/// The orders of a shuffled V over which a flight to a decoy is averaged.
const SHUFFLES: i32 = 3;

/// What values a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evaluation {
    /// How far it gets in this turn, and whether it goes bust.
    Heuristic,
    /// The network's heads for games in which nobody searches the finish.
    Blind,
    /// Its heads for games in which all do, and so see who would be caught in the last round.
    Sighted,
}

/// What follows a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Then {
    /// Another decision in this turn.
    Decision,
    /// A shuffle of the V, past which there is no planning.
    Shuffle,
    /// A draw, another turn or the end of the game.
    End,
}

/// Evaluates positions for one seat. Its rivals' cards must stay as they are, so it lasts a turn.
pub(super) struct Evaluator<'a> {
    pub(super) game: &'a Flockers,
    network: &'a Network,
    simd: Level,
    pub(super) seat: usize,
    evaluation: Evaluation,
    /// What each card that the seat has flown adds to a value. A card laid adds half as much.
    headway: i32,
    /// Whether it gives nothing for a position in the last round.
    pub(super) waits: bool,
    /// Every step meets the same luck, so that none is preferred for a lucky draw.
    luck: Rng,
    /// The sum of the last race rows, and the token and terrain that they were for.
    race: (Units, Rivals),
    race_for: Option<(u8, [u64; 3], Row)>,
    /// How many positions it has evaluated, which is the measure of work.
    pub(super) evaluated: u32,
}

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn new(
        game: &'a Flockers,
        network: &'a Network,
        seat: usize,
        evaluation: Evaluation,
        luck: Rng,
    ) -> Self {
        let race = Default::default();
        Self {
            game,
            network,
            simd: simd_level(),
            seat,
            evaluation,
            luck,
            race,
            headway: 0,
            waits: false,
            race_for: None,
            evaluated: 0,
        }
    }

    /// One like it for another turn, with no preferences.
    #[inline]
    pub(super) fn for_turn(&self, seat: usize, luck: Rng) -> Self {
        Self::new(self.game, self.network, seat, self.evaluation, luck)
    }

    /// It often costs nothing to let a rival lay the path or trigger the end. So until that happens,
    /// a trifle parts the moves that are worth the same, in favour of the one that gets on.
    #[inline]
    pub(super) fn preferring_headway(self, from: &Position) -> Self {
        Self { headway: if from.triggered_by.is_none() { CERTAIN / 256 } else { 0 }, ..self }
    }

    /// The seat's expected share of the win, with any bonus for headway.
    pub(super) fn value(&mut self, position: &Position) -> i32 {
        if self.waits && position.triggered_by.is_some() {
            return 0;
        }
        if position.phase == Phase::Eagle && position.seat() == self.seat {
            // The network has never met this choice, so both ways are tried.
            return self.best_step(position).1;
        }
        self.evaluated += 1;
        let value = if position.phase == Phase::Over {
            result(self.game, position, self.seat)
        } else if self.evaluation == Evaluation::Heuristic {
            self.heuristic(position)
        } else {
            dispatch!(self.simd, simd => self.learned(simd, position))
        };
        value + self.bonus(position)
    }

    /// The part of a value that is for headway.
    #[inline]
    pub(super) fn bonus(&self, position: &Position) -> i32 {
        let token = position.tokens[self.seat];
        self.headway * i32::from(2 * token + position.path_len) / 2
    }

    #[inline(always)]
    fn learned<S: Simd>(&mut self, simd: S, position: &Position) -> i32 {
        let Self { game, network, seat, .. } = *self;
        let key = Some((position.tokens[seat], position.path_lands, position.terrain_display));
        if self.race_for != key {
            let mut sum = Units::default().load(simd);
            let rivals = race_rows(
                game,
                position,
                seat,
                #[inline(always)]
                |row| sum += network[row].load(simd),
            );
            (self.race, self.race_for) = ((Units(sum.into()), rivals), key);
        }
        let (mut sum, rivals) = (self.race.0.load(simd), self.race.1);
        let stage = own_rows(
            game,
            position,
            (seat, position.hands[seat]),
            rivals,
            #[inline(always)]
            |row| sum += network[row].load(simd),
        );
        let head = head(game, position, stage, self.evaluation == Evaluation::Sighted);
        share(log_odds(simd, sum, network[head].load(simd)))
    }

    /// A beginner's value: fly if you can, lay the path when it runs out, and do not go bust.
    fn heuristic(&self, position: &Position) -> i32 {
        let flock = Flock::of(self.game, position, self.seat);
        let verbs = if position.seat() == self.seat { unused_verbs(position) } else { 0 };
        let flight = if verbs & FLY != 0 { flock.reach } else { 0 };
        let lead = usize::from(position.tokens[self.seat]) as i32
            - (0..self.game.options.players)
                .filter(|&rival| rival != self.seat)
                .fold(0, |front, rival| front.max(position.tokens[rival].into()));
        let road = flock.road.len() > 0 || verbs & NAVIGATE != 0;
        let bust = self.game.crowding(flock.vee) == Vee::PLACES && verbs & GRAZE == 0;
        let quarters = 4 * lead + 3 * flight as i32 + i32::from(road) - 16 * i32::from(bust);
        let one = UNIT.pow(2);
        share(quarters * one / 8 - (self.game.options.players as i32 - 1).ilog2() as i32 * one)
    }

    /// Takes a step with the luck that all steps meet.
    #[inline]
    pub(super) fn advance(&self, position: &mut Position, action: Action) -> Then {
        advance(self.game, position, action, self.luck)
    }

    /// The value of the position that a step has come to.
    #[inline]
    pub(super) fn outcome(&mut self, next: &Position, then: Then) -> i32 {
        if then != Then::Shuffle {
            return self.value(next);
        }
        let mut luck = self.luck;
        let shuffles = (0..SHUFFLES).map(|_| {
            let mut shuffled = *next;
            resolve_chance(self.game, &mut shuffled, &mut luck);
            self.value(&shuffled)
        });
        shuffles.sum::<i32>() / SHUFFLES
    }

    /// The value after an action.
    #[inline]
    pub(super) fn step(&mut self, position: &Position, action: Action) -> i32 {
        let mut next = *position;
        let then = self.advance(&mut next, action);
        self.outcome(&next, then)
    }

    /// The action that leads to the best value, looking one step ahead, and that value. Ties go by
    /// lot, since the order of actions is that of the cards' numbers.
    pub(super) fn best_step(&mut self, position: &Position) -> (Action, i32) {
        self.blurred_step(position, 1)
    }

    /// Likewise, but values that differ by less than `blur` may be mistaken for each other.
    #[inline]
    pub(super) fn blurred_step(&mut self, position: &Position, blur: u64) -> (Action, i32) {
        let (mut best, mut lots) = ((0, 0, 0), self.luck.child(1));
        for action in distinct(self.game, position).iter() {
            let value = self.step(position, action);
            let rank = ((value as u64) << 32) + (lots.word() >> 32) * blur;
            best = std::hint::select_unpredictable(rank >= best.0, (rank, action, value), best);
        }
        (best.1, best.2)
    }
}

/// Takes a step, and turns up any terrain that it calls for.
#[inline]
pub(super) fn advance(
    game: &Flockers,
    position: &mut Position,
    action: Action,
    mut luck: Rng,
) -> Then {
    game.apply(position, action);
    if position.phase == Phase::Terrain {
        resolve_chance(game, position, &mut luck);
    }
    match position.phase {
        Phase::Decoy => Then::Shuffle,
        Phase::Deal | Phase::Display | Phase::Play | Phase::Over => Then::End,
        _ => Then::Decision,
    }
}

/// Takes chance steps until a seat is to move or the game is over.
pub(super) fn resolve_chance(game: &Flockers, position: &mut Position, dice: &mut Rng) {
    with_kernel!(game.cpu, kernel => game.resolve_chance(kernel, position, dice, |_, _| {}));
}

/// A seat's share of a finished game. If nobody won, that is an even share, whose return is 0.
pub(super) fn result(game: &Flockers, position: &Position, seat: usize) -> i32 {
    match game.winners(position) {
        winners if winners.is_empty() => CERTAIN / game.options.players as i32,
        winners if winners.contains(seat) => CERTAIN / winners.len() as i32,
        // A seat that must lose still flies as far as it can, for a trifle.
        _ => position.tokens[seat].into(),
    }
}
