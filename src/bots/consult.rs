//! Asking the seats for their decisions, one at a time.

use super::{Agent, Decision};
use crate::base::bitset::Action;
use crate::base::cpu::Kernel;
use crate::base::error::Result;
use crate::base::monitor::{Monitor, Poller};
use crate::game::engine::Engine;
use crate::game::playout::Ongoing;
use crate::game::rules::{Game, Turn};
use crate::game::series::Observer;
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

/// As [`consult`], for an observer that may want to hear what the agents think.
pub(crate) struct Consultation<'a, G: Game> {
    seats: &'a [&'a dyn Agent<G>],
    monitor: &'a dyn Monitor,
    poller: Poller<'a>,
    /// What is left of the last one.
    decision: Decision,
}

impl<'a, G: Engine> Consultation<'a, G> {
    pub(crate) fn new(seats: &'a [&'a dyn Agent<G>], monitor: &'a dyn Monitor) -> Self {
        Self { seats, monitor, poller: Poller::new(monitor, 8), decision: Plan::default().into() }
    }

    /// As [`Ongoing::advance`].
    #[inline(always)]
    pub(crate) fn advance<O: Observer<G::Position>>(
        &mut self,
        game: &G,
        kernel: impl Kernel,
        one: &mut Ongoing<G::Position, O::Notes>,
        observer: &mut O,
    ) -> Result<bool> {
        if let Turn::Seat(seat) = game.turn(&one.position) {
            if self.decision.plan == Plan::default() {
                self.poller.tick()?;
                // The word is only read here. The step that takes the answer draws it.
                let (agent, word) = (self.seats[seat], { one.seats[seat] }.word());
                self.decision = match O::LEARNS {
                    true => agent.demonstrate(game, &one.position, word, self.monitor)?,
                    false => agent.decide(game, &one.position, word, self.monitor)?.into(),
                };
            }
            observer.estimate(&mut one.notes, (&self.decision.policy, self.decision.value));
        }
        let plan = &mut self.decision.plan;
        one.advance(game, kernel, observer, |_, _, _| {
            Ok(plan.next().expect("a plan has an action"))
        })
    }
}
