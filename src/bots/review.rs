//! A bot's opinion of each decision of a match, and of a hint.

use super::Bot;
use super::expert::Expert;
use crate::base::bitset::Action;
use crate::base::error::{Error, Result};
use crate::base::json;
use crate::base::monitor::{self, Monitor};
use crate::base::rng::{Purpose, Rng};
use crate::game::rules::{Game, Turn};
use crate::game::show::{self, Show};
use crate::games::any::{AnyGame, AnyPosition};
use crate::session::matches::Match;
use crate::session::state::State;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::Range;

/// By the least chance of winning that a decision must throw away to be called so.
const VERDICTS: [(f64, &str); 3] = [(0.2, "blunder"), (0.1, "mistake"), (0.05, "inaccuracy")];

/// One decision of a match, judged on what its seat knew then.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Its event's index.
    pub index: usize,
    /// The seat that made it.
    pub seat: usize,
    /// The move that was made.
    pub text: String,
    /// The best move, which is the same one if nothing was lost.
    pub best: String,
    /// How much more return the best move would bring, 0 or more.
    pub loss: f64,
    /// "inaccuracy", "mistake" or "blunder", if the loss is large enough.
    pub verdict: Option<&'static str>,
    /// The words that the best move's event would have had.
    pub best_words: String,
    /// Each seat's chance of winning before the move. A game that nobody wins counts as shared.
    pub chances: Vec<f64>,
}

/// What a review reads of [`Bot::analyze_json`].
#[derive(Deserialize)]
struct Opinion {
    values: Vec<f64>,
    actions: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    action: Action,
    probability: f64,
    value: Option<f64>,
}

impl Opinion {
    /// The best action, and what `played` loses beside it. A search's values are sound only for the
    /// actions that it dwelt on, and one that it never tried counts as its worst.
    fn best_and_loss(&self, played: Action) -> (Action, f64) {
        let tried = || self.actions.iter().filter_map(|choice| Some((choice, choice.value?)));
        let likeliest = tried().map(|(choice, _)| choice.probability).fold(0.0, f64::max);
        let sound = tried().filter(|(choice, _)| 4.0 * choice.probability >= likeliest);
        let worst = tried().map(|(_, value)| value).fold(f64::INFINITY, f64::min);
        let own = tried().find(|(choice, _)| choice.action == played).map_or(worst, |own| own.1);
        match sound.max_by(|one, other| one.1.total_cmp(&other.1)) {
            Some((best, value)) if value - own > 1e-6 => (best.action, value - own),
            _ => (played, 0.0),
        }
    }
}

impl Bot {
    /// Who reviews unless another bot is named.
    pub(crate) fn reviewer() -> Self {
        Self::Expert(Expert::level(8).expect("it is a level"))
    }
}

impl Match {
    /// Judges each decision, or only one seat's, with `bot` or by default `expert` at level 8. A
    /// whole review shows every seat's secrets, and one seat's shows only its own.
    ///
    /// ```
    /// use wingbeat::{Match, Seeds, SeedsOptions};
    ///
    /// let mut table = Match::new(Seeds::new(SeedsOptions::default())?, 7);
    /// table.play("avoid", Some(0))?;
    /// assert!(table.review(None, None, &())?[0].loss >= 0.0);
    /// # Ok::<(), wingbeat::Error>(())
    /// ```
    pub fn review(
        &self,
        bot: Option<Bot>,
        seat: Option<usize>,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Judgement>> {
        let bot = bot.unwrap_or_else(Bot::reviewer);
        self.review_with(seat, 0..usize::MAX, &mut |state, seed| {
            monitor::check(monitor)?;
            bot.analyze_json(state, seed, monitor)
        })
    }

    /// As [`review`](Self::review), for the events with these indexes, and with any analysis.
    pub(crate) fn review_with(
        &self,
        only: Option<usize>,
        indexes: Range<usize>,
        analyze: &mut dyn FnMut(&State, u64) -> Result<Value>,
    ) -> Result<Vec<Judgement>> {
        let (game, only, names) =
            (self.state().game(), self.state().check_viewer(only)?, self.names());
        // A return is linear in the share of the win.
        let seats = game.num_players() as f64;
        let slope = if seats == 1.0 { 1.0 } else { (seats - 1.0) / seats };
        let mut review = Vec::new();
        for (index, (position, played)) in
            self.steps().enumerate().take(indexes.end).skip(indexes.start)
        {
            let Turn::Seat(seat) = game.turn(&position) else { continue };
            if only.is_some_and(|only| only != seat) {
                continue;
            }
            let mut rng = Rng::apart(index as u64, Purpose::Determinization);
            let state = State { game: game.clone(), position, generator: None };
            let known = state.determinize(seat, &mut rng)?.with_generator(Some(rng));
            let opinion: Opinion = json::read(&analyze(&known, index as u64)?)
                .map_err(|error| Error::option(format!("the bot's analysis: {error}")))?;
            let (best, loss) = opinion.best_and_loss(played);
            let (text, mut after) = (known.action_to_string(best)?, known.position);
            game.apply(&mut after, best);
            let chance = |value: &f64| (1.0 - slope * (1.0 - value)).clamp(0.0, 1.0);
            review.push(Judgement {
                index,
                seat,
                text: known.action_to_string(played)?,
                best: text,
                loss,
                verdict: VERDICTS
                    .iter()
                    .find(|(least, _)| slope * loss >= *least)
                    .map(|found| found.1),
                best_words: game.words(&known.position, best, &after, Some(seat), &names),
                chances: opinion.values.iter().map(chance).collect(),
            });
        }
        Ok(review)
    }

    /// Records that a waiting seat was given this move as a hint. It gives a sentence to show
    /// with the hint if the move only holds a draw, and otherwise an empty text.
    pub fn note_hint(&mut self, text: &str, seat: usize) -> Result<&'static str> {
        self.note_hint_with(seat, |game, position| show::parse(game, position, text))
    }

    pub(crate) fn note_hint_with(
        &mut self,
        seat: usize,
        find: impl FnOnce(&AnyGame, &AnyPosition) -> Result<Action>,
    ) -> Result<&'static str> {
        let action = find(self.state().game(), &self.faced_by(Some(seat))?)?;
        self.count_hint(seat);
        Ok(match self.draws(seat, action) {
            Ok(GAMES) => "This only holds a draw: with best play from here, nobody wins.",
            Ok(MOST_GAMES..) => {
                "This only holds a draw: with best play from here, there is seldom a winner."
            }
            _ => "",
        })
    }

    /// How many of [`GAMES`] perfect games have no winner after this action. It fails for a game
    /// that has no solver.
    fn draws(&self, seat: usize, action: Action) -> Result<u64> {
        let game = self.state().game();
        if game.num_players() == 1 {
            return Ok(0);
        }
        // The seat cannot know this round's sealed picks, so they are made again.
        let is_sealed = |(position, _): &(AnyPosition, Action)| {
            game.turn(position) != Turn::Chance && game.secret(position).is_some()
        };
        let start = self.steps().rev().take_while(is_sealed).last();
        let position = start.map_or(self.state().position, |(position, _)| position);
        let mut draws = 0;
        for number in 0..GAMES {
            let generator = Some(Rng::new(number));
            let (mut state, mut hint) =
                (State { game: game.clone(), position, generator }, Some(action));
            let mut seeds = Rng::apart(number, Purpose::BotSeeds);
            while let Turn::Seat(mover) = state.turn() {
                let perfect = Bot::Perfect.step(&state, seeds.word(), &())?;
                state.apply(hint.take_if(|_| mover == seat).unwrap_or(perfect))?;
            }
            draws += u64::from(state.winners().is_empty());
        }
        Ok(draws)
    }
}

const GAMES: u64 = 100;
const MOST_GAMES: u64 = 80;
