//! Random games a round at a time, compiled for each number of players.

use super::Seeds;
use super::rules::{DIE, Position};
use crate::base::rng::Rng;
use crate::game::playout::{Observer, Series, Streams};

/// Plays the same games as the step-by-step loop, with no branch on which seeds still fly.
pub(super) fn random_games<const P: usize>(
    game: &Seeds,
    series: Series,
    observer: &mut impl Observer<Position>,
) {
    let generators = |number| {
        let streams = Streams::new(series.seed, number);
        (streams.chance(), std::array::from_fn::<Rng, P, _>(|seat| streams.seat(seat)))
    };
    let mut next = generators(series.numbers.start);
    for number in series.numbers.clone() {
        // The next game's generators are made now, to overlap the mispredicted end of this one.
        let (mut chance, mut seats) = std::mem::replace(&mut next, generators(number + 1));
        let (mut position, mut notes, mut steps) = (Position::start(P), Default::default(), 0);
        while !position.air.is_empty() {
            for (seat, stream) in seats.iter_mut().enumerate() {
                // A seed that is down never picks again, so its stream may run on unread.
                let (seed, flying) = (position.seeds[seat], position.air.contains(seat));
                let pick = game.random_pick(seed, stream.word());
                if flying {
                    let choices = || game.choices(seed).count_ones() as usize;
                    observer.decision(&mut notes, &position, seat, choices, pick.into());
                }
                position
                    .pick(seat, std::hint::select_unpredictable(flying, pick, seed.pick).into());
                steps += u64::from(flying);
            }
            let outcome = chance.below(DIE as u64) as usize;
            observer.chance(&mut notes, &position, outcome);
            game.roll_for(P, &mut position, outcome as u8 + 1);
            steps += 1;
        }
        // A copy, so that the position itself never needs an address and stays in registers.
        observer.finish(notes, number, &{ position }, steps);
    }
}
