//! A bot's decision, made in slices.

use super::Bot;
use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::base::options::check_seconds;
use crate::base::rng::{Purpose, Rng};
use crate::game::rules::Game;
use crate::game::thinker::Thinker;
use crate::games::any::{AnyGame, Member, with_game};
use crate::search::budget;
use crate::session::state::State;
use std::any::Any;
use std::time::Duration;
use web_time::Instant;

/// A decision under way, from [`Bot::think`]. It works only within [`run`](Self::run), on the
/// caller's thread. Drop it to cancel it.
///
/// ```
/// use std::time::Duration;
/// use wingbeat::{Bot, Seeds, SeedsOptions, State};
///
/// let (state, bot) = (State::new(Seeds::new(SeedsOptions::default())?, 7), "mcts".parse::<Bot>()?);
/// let mut thinking = bot.think(&state, 0)?;
/// while !thinking.run(Duration::from_millis(8), &())? {
///     // Draw a frame here.
/// }
/// assert_eq!(thinking.best(), bot.step(&state, 0, &())?);
/// # Ok::<(), wingbeat::Error>(())
/// ```
pub struct Thinking {
    game: AnyGame,
    /// The game's `Box<dyn Thinker>`, until its budget is spent.
    thinker: Option<Box<dyn Any + Send>>,
    /// What is left of a budget in seconds.
    time: Duration,
    best: Action,
}

impl Bot {
    /// Starts the decision that [`step`](Self::step) would make, to be run in slices.
    pub fn think(&self, state: &State, seed: u64) -> Result<Thinking> {
        let word = Rng::apart(seed, Purpose::Decision).word();
        with_game!(state.game(), game => {
            let position = game.narrow(state.position());
            Ok(match self.decide_at_once(game, position, word)? {
                Some(action) => Thinking::over(state, action),
                None => {
                    let thinker = self.start(game, position, false, word)?;
                    Thinking::new(state, game, thinker, self.time().unwrap_or(Duration::MAX))
                }
            })
        })
    }
}

/// A slice's length, as a binding is given it. A frame that has overrun has no time left, and still
/// gets the smallest slice.
#[allow(dead_code, reason = "only the bindings ask")]
pub(crate) fn slice(seconds: f64) -> Result<Duration> {
    if seconds <= 0.0 {
        Ok(Duration::ZERO)
    } else {
        check_seconds(seconds).map(Duration::from_secs_f64)
    }
}

impl Thinking {
    /// `game` is the one inside the state's.
    pub(super) fn new<G: 'static>(
        state: &State,
        game: &G,
        thinker: Box<dyn Thinker<G>>,
        time: Duration,
    ) -> Self {
        let best = thinker.plan(game).first();
        Self { game: state.game().clone(), thinker: Some(Box::new(thinker)), time, best }
    }

    /// A decision that is made already.
    pub(super) fn over(state: &State, best: Action) -> Self {
        Self { game: state.game().clone(), thinker: None, time: Duration::ZERO, best }
    }

    /// Thinks for about this long. True once the bot's budget is spent. Unless that is in seconds,
    /// the final choice does not depend on how the work was sliced.
    pub fn run(&mut self, time: Duration, monitor: &dyn Monitor) -> Result<bool> {
        fn own<'a, G: Game + 'static>(_: &G, thinker: &'a mut dyn Any) -> &'a mut dyn Thinker<G> {
            &mut **thinker.downcast_mut::<Box<dyn Thinker<G>>>().expect("it is this game's thinker")
        }
        let Some(thinker) = &mut self.thinker else { return Ok(true) };
        let began = Instant::now();
        let finished = with_game!(&self.game, game => {
            let thinker = own(game, &mut **thinker);
            let finished = budget::spend(game, thinker, time.min(self.time), monitor);
            self.best = thinker.plan(game).first();
            finished
        });
        self.time = self.time.saturating_sub(began.elapsed());
        if finished? || self.time.is_zero() {
            self.thinker = None;
        }
        Ok(self.thinker.is_none())
    }

    /// The best action so far.
    pub fn best(&self) -> Action {
        self.best
    }
}
