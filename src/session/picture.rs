//! Pictures of states and matches.

use super::matches::Match;
use super::state::State;
use crate::base::error::Result;
use crate::game::show::Show;
use crate::games::any::{AnyGame, with_game};
use serde_json::Value;

/// One of a game's own views as an SVG image.
pub(crate) fn draw(game: &AnyGame, view: &Value, narrow: bool) -> String {
    with_game!(game, game => game.picture(view, narrow)).into()
}

impl State {
    /// A seat's [`view`](Self::view) as an SVG image, or a spectator's for `None`.
    ///
    /// ```
    /// use wingbeat::{Ducks, DucksOptions, State};
    ///
    /// let mut state = State::new(Ducks::new(DucksOptions::default())?, 7);
    /// state.apply_text("black a3")?;
    /// assert!(state.to_svg(None)?.contains(r#"data-duck="a3""#));
    /// # Ok::<(), wingbeat::Error>(())
    /// ```
    pub fn to_svg(&self, seat: Option<usize>) -> Result<String> {
        Ok(draw(self.game(), &self.view(seat)?, false))
    }

    /// The same, laid out for a phone.
    pub fn to_narrow_svg(&self, seat: Option<usize>) -> Result<String> {
        Ok(draw(self.game(), &self.view(seat)?, true))
    }
}

impl Match {
    /// As [`State::to_svg`], with the sealed picks that came early.
    pub fn to_svg(&self, seat: Option<usize>) -> Result<String> {
        Ok(draw(self.state().game(), &self.view(seat)?, false))
    }

    /// The same, laid out for a phone.
    pub fn to_narrow_svg(&self, seat: Option<usize>) -> Result<String> {
        Ok(draw(self.state().game(), &self.view(seat)?, true))
    }
}
