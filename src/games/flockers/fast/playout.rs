//! The staged playout: many random games under way at once, sorted by what each needs next.
//!
//! A single game spends most of its time on mispredicted branches, and on steps that wait for one
//! another. Here each stage of a turn is done for all the games that have reached it.

use crate::base::bitset::{Action, bits};
use crate::base::cpu::Kernel;
use crate::base::error::Result;
use crate::base::monitor::{Monitor, Poller};
use crate::game::playout::Ongoing;
use crate::game::rules::Turn;
use crate::game::series::{Observer, Series};
use crate::games::flockers::rules::Then;
use crate::games::flockers::rules::cards::FLY;
use crate::games::flockers::rules::moves;
use crate::games::flockers::{Flockers, Phase, Position};
use std::hint::select_unpredictable;

const GAMES: usize = 64;

// A game's stage is the number of its phase, or one of these, which are the parts of a step.
/// An effect has been picked. There is a stage for each verb, and a last one for `done`.
const EFFECT: u8 = 16;
const OFFER_SHEDDING: u8 = EFFECT + 6;
const OFFER_EFFECTS: u8 = OFFER_SHEDDING + 1;
/// An activation with the verb to fly comes here instead, and goes on to `OFFER_EFFECTS` unless it may
/// take off. That verb's bit is 1, so adding it picks the stage without a branch.
const TAKE_OFF: u8 = OFFER_EFFECTS + FLY;
const OFFER_FLIGHTS: u8 = TAKE_OFF + 1;
const END_ACTIVATION: u8 = OFFER_FLIGHTS + 1;
const NO_GAME: u8 = END_ACTIVATION + 1;

/// The stage that resumes a turn in which no graze is under way.
#[inline(always)]
fn offering(position: &Position) -> u8 {
    let [main, bonus] = position.activations[position.innermost()].unused;
    select_unpredictable(main | bonus == 0, END_ACTIVATION, OFFER_EFFECTS + ((main | bonus) & FLY))
}

/// Offers the innermost activation's effects, and gives the next stage.
#[inline(always)]
fn offer(game: &Flockers, position: &mut Position, may_fly: bool) -> u8 {
    let any = Flockers::offer_effects(position, game.offers_given(position, may_fly));
    select_unpredictable(any, Phase::Activate as u8, END_ACTIVATION)
}

/// Takes a step as far as its action decides it, and gives the next stage.
#[inline(always)]
fn begin(game: &Flockers, position: &mut Position, action: Action) -> u8 {
    match game.begin_step(position, action) {
        Then::Wait => position.phase as u8,
        Then::Resume => select_unpredictable(position.shedding, OFFER_SHEDDING, offering(position)),
    }
}

/// Picks an action or an outcome for a game in this phase, and shows it to the observer.
#[inline(always)]
fn pick<O: Observer<Position>>(
    game: &Flockers,
    kernel: impl Kernel,
    phase: Phase,
    ongoing: &mut Ongoing<Position, O::Notes>,
    observer: &mut O,
) -> u8 {
    let Ongoing { position, chance, seats, notes, steps, .. } = ongoing;
    (*steps, position.phase) = (*steps + 1, phase);
    let Turn::Seat(seat) = position.turn() else {
        let outcome = game.draw(kernel, position, chance);
        observer.chance(notes, position, outcome);
        return outcome as u8;
    };
    let mut stream = seats[seat];
    let action = super::random_action(game, kernel, position, stream.word());
    observer.decision(
        notes,
        position,
        seat,
        #[inline(always)]
        || game.legal_steps(position).len(),
        action,
    );
    seats[seat] = stream;
    action as u8
}

#[inline(always)]
pub(crate) fn random_games<O: Observer<Position>>(
    game: &Flockers,
    kernel: impl Kernel,
    Series { seed, mut numbers }: Series,
    observer: &mut O,
    monitor: &dyn Monitor,
) -> Result<()> {
    let new = |number: Option<u64>| {
        let stage = if number.is_some() { Phase::Start as u8 } else { NO_GAME };
        (Ongoing::new(game, seed, number.unwrap_or(0)), stage)
    };
    let (mut stages, mut actions) = ([NO_GAME; GAMES], [0; GAMES]);
    let mut games: [_; GAMES] = std::array::from_fn(|index| {
        let (ongoing, stage) = new(numbers.next());
        stages[index] = stage;
        ongoing
    });
    let mut poller = Poller::new(monitor, Poller::STEPS / GAMES as u32);
    // Runs `$work`, which gives the next stage, for each game at a stage.
    macro_rules! each {
        ($stage:expr, |$ongoing:ident, $index:pat_param| $work:expr) => {
            for index in bits(kernel.matches(&stages, $stage)) {
                let ($ongoing, $index) = (&mut games[index % GAMES], index % GAMES);
                stages[index % GAMES] = $work;
            }
        };
    }
    // Steps each game that is in a phase. Setting the phase lets the compiler drop the others' code,
    // and two short loops overlap their games better than a long one would.
    macro_rules! step {
        ($($phase:ident),*) => {$(
            let alike = kernel.matches(&stages, Phase::$phase as u8);
            for index in bits(alike) {
                actions[index % GAMES] = pick(game, kernel, Phase::$phase, &mut games[index % GAMES], observer);
            }
            for index in bits(alike) {
                let position = &mut games[index % GAMES].position;
                position.phase = Phase::$phase;
                stages[index % GAMES] = begin(game, position, actions[index % GAMES].into());
            }
        )*};
    }
    // Takes new games through these phases. Their options give them all the same steps in each.
    macro_rules! set_up {
        ($new:ident: $($phase:ident),*) => {$(
            while stages[$new.trailing_zeros() as usize] == Phase::$phase as u8 {
                for index in bits($new) {
                    let ongoing = &mut games[index % GAMES];
                    let card = pick(game, kernel, Phase::$phase, ongoing, observer);
                    ongoing.position.phase = Phase::$phase;
                    stages[index % GAMES] = begin(game, &mut ongoing.position, card.into());
                }
            }
        )*};
    }
    while kernel.matches(&stages, NO_GAME) != u64::MAX {
        poller.tick()?;
        // New games wait to be set up side by side, since each card that is dealt waits for the last.
        let waiting = kernel.matches(&stages, Phase::Start as u8);
        if waiting.count_ones() >= 6 || (waiting != 0 && numbers.is_empty()) {
            set_up!(waiting: Start, Terrain, Deal, Display);
        }
        step!(Play);
        each!(TAKE_OFF, |ongoing, _| {
            select_unpredictable(game.may_take_off(&ongoing.position), OFFER_FLIGHTS, OFFER_EFFECTS)
        });
        each!(OFFER_EFFECTS, |ongoing, _| offer(game, &mut ongoing.position, false));
        each!(OFFER_FLIGHTS, |ongoing, _| offer(game, &mut ongoing.position, true));
        each!(Phase::Activate as u8, |ongoing, index| {
            actions[index] = pick(game, kernel, Phase::Activate, ongoing, observer);
            EFFECT + moves::VERB_OF_ACTION[usize::from(actions[index])]
        });
        for stage in EFFECT..OFFER_SHEDDING {
            each!(stage, |ongoing, index| {
                ongoing.position.phase = Phase::Activate;
                begin(game, &mut ongoing.position, actions[index].into())
            });
        }
        step!(Terrain, Drift, Fox, Eagle, Decoy, Shed, Promote);
        each!(OFFER_SHEDDING, |ongoing, _| {
            let any = game.offer_shedding(&mut ongoing.position);
            select_unpredictable(any, Phase::Shed as u8, offering(&ongoing.position))
        });
        each!(END_ACTIVATION, |ongoing, _| {
            Flockers::end_activation(&mut ongoing.position);
            if ongoing.position.depth > 0 {
                offering(&ongoing.position)
            } else {
                game.wind_up(&mut ongoing.position);
                ongoing.position.phase as u8
            }
        });
        step!(Take, Display, Deal);
        each!(Phase::Over as u8, |ongoing, _| {
            let (next, stage) = new(numbers.next());
            std::mem::replace(ongoing, next).finish(observer);
            stage
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::Portable;
    use crate::game::checks::by_the_rules;
    use crate::game::engine::Engine;
    use crate::game::series::{TableBot, Transcripts};
    use serde_json::json;

    #[test]
    fn stages_play_the_same_random_games_for_every_option() {
        for seed in 0..24_u64 {
            let options = json!({
                "players": 2 + seed % 4,
                "track": ([10, 1, 20][seed as usize % 3]),
                "display": 1 + seed % 5,
                "blind_draw": seed & 4 != 0,
                "bust_loses": seed & 8 != 0,
                "hand": 3 + seed / 2 % 5,
                "bust_at": 7 - seed / 6,
                "eagle": if seed % 3 == 0 { "optional" } else { "forced" },
                "max_turns": if seed % 7 == 6 { 9 } else { 1000 },
            });
            let game = Flockers::from_json(&options).unwrap();
            let series = Series { seed, numbers: 3..4 + 8 * seed };
            let alone = by_the_rules::<_, true>(&game, &series);
            let [mut portable, mut best] = [(); 2].map(|()| Transcripts(Default::default()));
            random_games(&game, Portable, series.clone(), &mut portable, &()).unwrap();
            let (bots, unused) = (&[TableBot::Random], &mut |_: &_, _, _| unreachable!());
            assert!(game.fast_games(series, bots, &mut best, unused, &()).unwrap());
            assert!(portable == alone && best == alone, "{options}");
        }
    }
}
