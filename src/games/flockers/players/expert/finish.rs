//! The finish, which is searched by the rules alone. The network cannot tell whether a seat that
//! triggers the end will be caught, but by then most cards are known, and few lines get that far.

use super::evaluator::{Then, advance, resolve_chance, result};
use super::lines::Line;
use crate::base::bitset::{Action, ActionSet};
use crate::base::rng::Rng;
use crate::game::rules::Game;
use crate::games::flockers::rules::cards::{FLY, GRAZE, LEAD, NAVIGATE, SWAP};
use crate::games::flockers::rules::moves::{self, EFFECTS_OF_VERBS};
use crate::games::flockers::rules::piles::Vee;
use crate::games::flockers::show::features::rows::unused_verbs;
use crate::games::flockers::{Flockers, Phase, Position, TieBreak};
use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};

/// A seat looks for a finish from this many cards away. A longer flight is left to the network.
const NEAR: usize = 4;
/// The finishes from which a seat chooses.
const CHOICES: usize = 6;
/// The most steps that follow from one first action, which only unusual decks come near.
const MOST_STEPS: u32 = 2000;
/// So many steps cost as much as one evaluation by the network.
const STEPS_AN_EVALUATION: u32 = 2;

/// The swaps that change the lead bird, as effects.
const SWAPS_OF_THE_LEAD: u64 = 0b11_1111 << moves::SWAP;

/// How a seat stands after its turn. A shorter path gives its rivals less to fly along.
type Rank = (u32, Reverse<u8>);

/// Whether the mover is in the last round, or may be able to start it.
pub(super) fn is_near(game: &Flockers, position: &Position) -> bool {
    let (token, track) = (usize::from(position.tokens[position.seat()]), game.options.track);
    position.triggered_by.is_some()
        || (token + NEAR >= track && usize::from(position.path_len) + 1 >= track)
}

/// In the last round, whether a seat has no turn to come.
fn is_done(game: &Flockers, position: &Position, seat: usize) -> bool {
    position.phase == Phase::Over || game.is_done(position, seat, position.seat())
}

/// The best standing among such seats.
fn best_settled(game: &Flockers, position: &Position) -> u32 {
    let settled = (0..game.options.players).filter(|&seat| is_done(game, position, seat));
    settled.map(|seat| game.standing(position, seat)).max().unwrap_or(0)
}

/// Whether a seat has no turn to come, and stands below another such seat.
fn is_caught(game: &Flockers, position: &Position, seat: usize) -> bool {
    is_done(game, position, seat) && best_settled(game, position) > game.standing(position, seat)
}

/// Whether the rules already bar a seat from winning.
pub(super) fn is_beaten(game: &Flockers, position: &Position, seat: usize) -> bool {
    game.is_out(position, seat) || is_caught(game, position, seat)
}

/// Searches turns, depth first, for finishes: the lines that trigger the end or, once that is done,
/// draw level with every seat that has had its last turn.
pub(super) struct Finisher<'a> {
    game: &'a Flockers,
    /// Every line meets the same luck.
    luck: Rng,
    /// Whether a seat never ranks higher for losing a bird.
    birds_are_good: bool,
    /// What one card of the path adds to a standing.
    card: u32,
    steps: u32,
}

/// What one search looks for.
struct Quest<'a> {
    /// The least standing of a finish.
    least: u32,
    /// Whether a line may fly on after a shuffle, and so count on that luck.
    gambles: bool,
    /// Is shown each finish, with its end and rank. It answers with the standing that later ones
    /// must reach, or stops the search.
    found: &'a mut dyn FnMut(&Line, &Position, Rank) -> ControlFlow<(), u32>,
}

impl<'a> Finisher<'a> {
    pub(super) fn new(game: &'a Flockers, luck: Rng) -> Self {
        let tests = &game.options.tie_break;
        let favours_birds = |test| matches!(test, &TieBreak::MostBirds | &TieBreak::MostOfAType);
        let birds_are_good = !game.options.bust_loses && tests.iter().all(favours_birds);
        let card = game.standing_of_a_card();
        Self { game, luck, birds_are_good, card, steps: 0 }
    }

    /// Its work so far, in evaluations.
    pub(super) fn evaluated(&self) -> u32 {
        self.steps / STEPS_AN_EVALUATION
    }

    /// The best finishes that start with one of `first` and need no lucky shuffle, each with its
    /// end. In the last round any line counts.
    pub(super) fn choices(
        &mut self,
        position: &Position,
        first: ActionSet,
    ) -> Vec<(Line, Position)> {
        let (mut found, mut lots) = (Vec::<(_, Line, Position)>::new(), self.luck.child(1));
        let least = if position.triggered_by.is_some() { 0 } else { self.goal(position) };
        let keep = &mut |line: &Line, end: &Position, rank: Rank| {
            // Of the finishes that leave the same path, only the highest matters.
            let new = (Reverse((rank, lots.word())), line.clone(), *end);
            match found.iter_mut().find(|old| old.2.path_lands == end.path_lands) {
                Some(old) if new.0 < old.0 => *old = new,
                Some(_) => {}
                None => found.push(new),
            }
            // Laying a card is seldom worth a lower standing.
            Continue(if end.path_len == position.path_len { rank.0 } else { 0 })
        };
        self.search(position, first, Quest { least, gambles: false, found: keep });
        found.sort_by_key(|&(merit, ..)| merit);
        found.into_iter().take(CHOICES).map(|(_, line, end)| (line, end)).collect()
    }

    /// The end of the mover's best finish, or of the first that is good `enough`.
    pub(super) fn best(
        &mut self,
        position: &Position,
        enough: impl Fn(&Position) -> bool,
    ) -> Option<Position> {
        let mut best = None;
        let found = &mut |_: &Line, end: &Position, rank: Rank| {
            if best.as_ref().is_none_or(|&(old, _)| rank > old) {
                best = Some((rank, *end));
            }
            if enough(end) { Break(()) } else { Continue(rank.0) }
        };
        let quest = Quest { least: self.goal(position), gambles: true, found };
        self.search(position, self.game.legal(position), quest);
        best.map(|(_, end)| end)
    }

    /// A seat's share of the win if, the end being triggered, each seat finishes as well as it can.
    pub(super) fn last_round(&mut self, mut position: Position, seat: usize) -> i32 {
        let game = self.game;
        // The turn limit may yet save a seat that has been caught.
        let will_end = game.options.max_turns - position.turns >= game.options.players as u32;
        while position.phase != Phase::Over {
            if will_end && is_caught(game, &position, seat) {
                return position.tokens[seat].into();
            }
            let (turn, is_own) = (position.turns, position.seat() == seat);
            let enough = |end: &Position| match is_own {
                true => game.winners(end).0 == 1 << seat,
                false => is_caught(game, end, seat),
            };
            position = self.best(&position, enough).unwrap_or(position);
            // A seat with no finish has lost. It is taken to play a card and do nothing with it.
            while position.turns == turn {
                let action = game.legal(&position).iter().last().expect("a mover has an action");
                game.apply(&mut position, action);
                resolve_chance(game, &mut position, &mut { self.luck });
            }
        }
        result(game, &position, seat)
    }

    /// The least standing of a finish.
    fn goal(&self, position: &Position) -> u32 {
        match position.triggered_by {
            Some(_) => best_settled(self.game, position),
            None => self.card * self.game.options.track as u32,
        }
    }

    /// Searches the lines that start with one of `first`.
    fn search(&mut self, position: &Position, first: ActionSet, mut quest: Quest) {
        let _ = first.iter().try_for_each(|action| {
            self.descend(position, (&Line::default(), action), self.steps + MOST_STEPS, &mut quest)
        });
    }

    /// Follows a line on by an action, unless the count of steps has come to the `limit`.
    fn descend(
        &mut self,
        position: &Position,
        (line, action): (&Line, Action),
        limit: u32,
        quest: &mut Quest,
    ) -> ControlFlow<()> {
        if self.steps >= limit {
            return Continue(());
        }
        self.steps += 1;
        let (mut next, seat) = (*position, position.seat());
        let shuffles = advance(self.game, &mut next, action, self.luck) == Then::Shuffle;
        let token = next.tokens[seat];
        if shuffles {
            resolve_chance(self.game, &mut next, &mut { self.luck });
        }
        let is_over = next.turns > position.turns || next.phase == Phase::Take;
        let hope = match is_over {
            true if self.card * u32::from(token + 1) <= quest.least => return Continue(()),
            true => self.game.standing(&next, seat),
            false => self.hope(&next, quest.least),
        };
        if hope < quest.least || (line.shuffled && !quest.gambles && token > position.tokens[seat])
        {
            return Continue(());
        }
        let mut line = line.then(position, action);
        line.shuffled |= shuffles;
        if is_over {
            quest.least =
                quest.least.max((quest.found)(&line, &next, (hope, Reverse(next.path_len)))?);
            return Continue(());
        }
        let actions = self.useful(&next, action);
        actions.iter().try_for_each(|action| self.descend(&next, (&line, action), limit, quest))
    }

    /// A standing that the mover cannot pass in the rest of its turn. It is rough if below `least`.
    #[inline(always)]
    fn hope(&self, position: &Position, least: u32) -> u32 {
        let (token, verbs) = (position.tokens[position.seat()], unused_verbs(position));
        let verbs = self.through_lead(position, verbs);
        let furthest = match verbs & FLY != 0 || position.phase == Phase::Drift {
            true if verbs & NAVIGATE != 0 => return u32::MAX,
            true => position.path_len,
            false => token,
        };
        let best = self.card * u32::from(furthest) + self.card - 1;
        if best < least || !self.birds_are_good {
            return best;
        }
        self.game.standing(position, position.seat()) + self.card * u32::from(furthest - token)
    }

    /// These verbs and, if `lead` is among them, those of any bird that might come to lead.
    #[inline(always)]
    fn through_lead(&self, position: &Position, verbs: u8) -> u8 {
        let birds = (0..Vee::PLACES).map(|place| self.game.bird(position.vee().get(place)));
        if verbs & LEAD == 0 {
            verbs
        } else {
            birds.fold(verbs, |verbs, bird| verbs | bird.main | bird.bonus)
        }
    }

    /// The legal actions after `last`, less those that rearrange the V when no flight can follow.
    /// Birds are shed outermost first, since any other order comes to the same.
    #[inline(always)]
    fn useful(&self, position: &Position, last: Action) -> ActionSet {
        if position.phase == Phase::Shed && (moves::SHED..moves::FOX).contains(&last) {
            return self.game.legal(position).iter().filter(|&action| action < last).collect();
        } else if position.phase != Phase::Activate {
            return self.game.legal(position);
        }
        let effects = |usage: usize| {
            let mut unused = position.activations.map(|activation| activation.unused);
            unused[position.innermost()][usage] = 0;
            let [outer, inner] = unused.map(|[main, bonus]| main | bonus);
            let later = self.through_lead(position, outer | (inner & !LEAD));
            let effects = |verbs: u8| EFFECTS_OF_VERBS[usize::from(verbs)];
            let idle = match later {
                _ if later & FLY == 0 => effects(SWAP | (GRAZE * u8::from(self.birds_are_good))),
                FLY if !self.game.may_take_off(position) => effects(SWAP) & !SWAPS_OF_THE_LEAD,
                _ => 0,
            };
            position.offers[usage] & !idle
        };
        ActionSet::from_word(moves::DONE, 1)
            .with_word(moves::MAIN, effects(0))
            .with_word(moves::BONUS, effects(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::Portable;
    use crate::game::engine::Engine;
    use crate::games::flockers::FlockersOptions;

    /// The mover's best standing over every way through its turn, and how many steps those take.
    fn exhaust(finisher: &Finisher, position: &Position, steps: &mut u32) -> u32 {
        let game = finisher.game;
        let ends = game.legal(position).iter().map(|action| {
            let mut next = *position;
            *steps += 1;
            game.apply(&mut next, action);
            if matches!(next.phase, Phase::Terrain | Phase::Decoy) {
                resolve_chance(game, &mut next, &mut { finisher.luck });
            }
            match next.turns > position.turns || next.phase == Phase::Take {
                true => game.standing(&next, position.seat()),
                false => exhaust(finisher, &next, steps),
            }
        });
        ends.max().expect("a mover has an action")
    }

    #[test]
    fn the_lines_that_it_skips_hold_no_better_finish() {
        use TieBreak::*;
        let rules = [
            (false, vec![MostBirds, MostOfAType]),
            (true, vec![MostBirds]),
            (false, vec![FewestBirds]),
            (false, vec![NotBust, MostOfAType]),
            (false, vec![]),
        ];
        for (bust_loses, tie_break) in rules {
            let tie_break = tie_break.into_iter().collect();
            let options = FlockersOptions::default();
            let options =
                FlockersOptions { players: 3, track: 4, bust_loses, tie_break, ..options };
            let (game, mut rng, mut finishes) = (Flockers::new(options).unwrap(), Rng::new(0), 0);
            for _ in 0..200 {
                let mut position = game.initial_position();
                resolve_chance(&game, &mut position, &mut rng);
                while position.phase != Phase::Over {
                    let (mut finisher, mut steps) = (Finisher::new(&game, rng), 0);
                    let most = exhaust(&finisher, &position, &mut steps);
                    let found = finisher.best(&position, |_| false);
                    let found = found.map(|end| game.standing(&end, position.seat()));
                    if steps <= MOST_STEPS {
                        assert_eq!(
                            found,
                            Some(most).filter(|&most| most >= finisher.goal(&position))
                        );
                        finishes += usize::from(found.is_some());
                    }
                    let action = match rng.below(4) {
                        0 => game.random_action(Portable, &position, rng.word()),
                        _ => game.expert_at_once(&position, 3, rng.word()).unwrap(),
                    };
                    game.apply(&mut position, action);
                    resolve_chance(&game, &mut position, &mut rng);
                }
            }
            assert!(finishes > 500);
        }
    }
}
