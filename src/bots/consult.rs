//! Asking the seats for their decisions, one at a time.

use super::Agent;
use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::base::monitor::{Monitor, Poller};
use crate::game::rules::Game;
use crate::game::thinker::Plan;

/// Asks the seats' agents for decisions, and the monitor whether to go on. It follows a plan to its
/// end, so a seat's run of decisions must not be interleaved with another game's.
pub(crate) fn consult<'a, G: Game>(
    game: &'a G,
    seats: &'a [&dyn Agent<G>],
    monitor: &'a dyn Monitor,
) -> impl FnMut(&G::Position, usize, u64) -> Result<Action> {
    let (mut poller, mut plan) = (Poller::new(monitor, 8), Plan::default());
    move |position, seat, word| {
        let action = match plan.next() {
            Some(action) => action,
            None => {
                poller.tick()?;
                plan = seats[seat].decide(game, position, word, monitor)?;
                plan.next().expect("a plan has an action")
            }
        };
        debug_assert!(game.legal(position).contains(action));
        Ok(action)
    }
}
