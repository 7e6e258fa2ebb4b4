//! A state with its history: what a game server holds.

mod interface;
pub(crate) mod people;
mod save;

use interface::Undone;

use crate::base::bitset::{Action, MAX_PLAYERS, Seats};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::memory;
use crate::base::rng::{Purpose, Rng};
use crate::game::rules::{Game, Turn};
use crate::game::show::{self, Show};
use crate::games::any::{AnyGame, AnyPosition};
use crate::session::state::State;
use serde_json::Value;

/// One step of a match, as one seat may know it. It never changes afterwards, short of an undo.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Event {
    /// Its place among the match's steps, from 0.
    pub index: usize,
    /// The seat that acted, or −1 for chance.
    pub player: i32,
    /// The step's text, or `draw ?` or `?` for a secret.
    pub text: String,
    /// By seat, the sealed picks that this step opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revealed: Option<Vec<Option<String>>>,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    before: AnyPosition,
    action: Action,
}

impl Step {
    fn event(&self, game: &AnyGame, index: usize, seat: Option<usize>) -> Event {
        let text = match game.secret(&self.before) {
            Some((owner, disguise)) if seat != Some(owner) => disguise.into(),
            _ => game.text(&self.before, self.action).expect("a legal action has a text"),
        };
        let (player, revealed) = (game.turn(&self.before).number(), game.revealed(&self.before));
        Event { index, player, text, revealed }
    }
}

/// By seat, a sealed action that waits for the earlier seats' to arrive.
type Held = [Option<u16>; MAX_PLAYERS];

/// How things stood before a play.
#[derive(Clone, Copy, Debug)]
struct Checkpoint {
    steps: usize,
    generator: Option<Rng>,
    held: Held,
}

/// A game with its history, for undo, events and saves. A call that fails changes nothing.
///
/// ```
/// use wingbeat::{Match, Seeds, SeedsOptions};
///
/// let mut table = Match::new(Seeds::new(SeedsOptions::default())?, 7);
/// table.play("catch", Some(1))?; // Sealed picks may come in any order.
/// table.play("avoid", Some(0))?;
/// assert_eq!(table.events(Some(0), 0)?[1].text, "?");
/// assert_eq!(Match::from_json(&table.to_json()?)?.state(), table.state());
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Match {
    state: State,
    start_generator: Option<Rng>,
    steps: Vec<Step>,
    held: Held,
    plays: Vec<Checkpoint>,
    /// By seat, how many of the steps are its own.
    taken: [u64; MAX_PLAYERS],
    undone: Undone,
    players: Option<Vec<String>>,
    /// By seat, how many hints it has had.
    hints: [u32; MAX_PLAYERS],
}

impl From<State> for Match {
    /// A match that starts from this state, with its dice.
    fn from(state: State) -> Self {
        let start_generator = state.generator;
        let (steps, held, plays, taken, undone, players, hints) = Default::default();
        Self { state, start_generator, steps, held, plays, taken, undone, players, hints }
    }
}

impl Match {
    /// A new match in which chance resolves by itself, as in [`State::new`].
    pub fn new(game: impl Into<AnyGame>, seed: u64) -> Self {
        Self::with_dice(game.into(), Rng::new(seed))
    }

    /// A new match that stops at chance steps, for the caller to play the outcomes.
    pub fn explicit(game: impl Into<AnyGame>) -> Self {
        State::explicit(game).into()
    }

    pub(crate) fn with_dice(game: AnyGame, dice: Rng) -> Self {
        let mut new = Self::from(State { generator: Some(dice), ..State::explicit(game) });
        new.resolve_chance();
        new
    }

    /// The state now. Sealed picks that came early are not in it yet.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The position in which `seat` faces its choice, if it may act now.
    fn turn_of(&self, seat: usize) -> Option<AnyPosition> {
        let State { game, position, .. } = &self.state;
        if self.state.turn() == Turn::Seat(seat) {
            return Some(*position);
        }
        game.early_turn(position, seat).filter(|_| self.held[seat].is_none())
    }

    /// The seats that may act now: none at a chance step, or when the game is over.
    pub fn waiting(&self) -> Seats {
        (0..self.state.game.num_players()).filter(|&seat| self.turn_of(seat).is_some()).collect()
    }

    /// Plays an action by its text. With a seat, any other seat's move is refused, and an error is
    /// safe to show that seat. With `None`, it is the mover's action or the chance outcome, and
    /// an error is safe to show anyone.
    pub fn play(&mut self, text: &str, seat: Option<usize>) -> Result<()> {
        self.play_with(seat, |game, position| show::parse(game, position, text))
    }

    /// As [`play`](Self::play), by id.
    pub fn play_id(&mut self, action: Action, seat: Option<usize>) -> Result<()> {
        self.play_with(seat, |game, position| show::check(game, position, action))
    }

    /// Plays the legal action that `find` gives for the position that the seat faces.
    pub(crate) fn play_with(
        &mut self,
        seat: Option<usize>,
        find: impl FnOnce(&AnyGame, &AnyPosition) -> Result<Action>,
    ) -> Result<()> {
        let action = find(&self.state.game, &self.faced_by(seat)?).map_err(|error| {
            if seat.is_some() || error.kind() != ErrorKind::IllegalAction || !self.moves_are_secret() {
                return error;
            }
            let fault = if error.code() == "unreadable" { "cannot be read" } else { "is illegal" };
            let message = format!("that move {fault}. The reason could show a secret, so only a play that names its seat is told");
            Error::illegal(message).with_code(error.code())
        })?;
        self.make_room()?;
        self.checkpoint();
        match seat {
            Some(seat) if self.state.turn() != Turn::Seat(seat) => {
                self.held[seat] = Some(action as u16)
            }
            _ => self.take(action),
        }
        while let Some(action) = self.take_held() {
            self.take(action);
        }
        self.resolve_chance();
        Ok(())
    }

    /// The mover's pick, if it came early. It is then held no longer.
    fn take_held(&mut self) -> Option<Action> {
        let Turn::Seat(seat) = self.state.turn() else { return None };
        self.held[seat].take().map(Action::from)
    }

    /// Whether a list of the steps that are legal now would show a hand, or what is left in a deck.
    fn moves_are_secret(&self) -> bool {
        let game = &self.state.game;
        game.has_secrets() && !game.facts().ids_are_public && self.state.turn() != Turn::Over
    }

    /// A state in which a waiting seat is to move, with its unknowns and the dice dealt afresh. So a
    /// bot can be asked for any waiting seat, and holds nothing that the seat may not know.
    pub fn determinize(&self, seat: usize, seed: u64) -> Result<State> {
        self.faced_by(Some(seat))?;
        let mut rng = Rng::apart(seed, Purpose::Determinization);
        let mut state = self.state.determinize(seat, &mut rng)?;
        // The sealed picks that come before this seat's are unknown to it, whether made or not.
        while state.turn() != Turn::Seat(seat) {
            let picks: Vec<_> = state.legal_actions().iter().collect();
            state.apply(picks[rng.below(picks.len() as u64) as usize])?;
        }
        Ok(state.with_generator(Some(rng)))
    }

    /// The position in which a seat faces its choice, or for `None` the match's.
    pub(crate) fn faced_by(&self, seat: Option<usize>) -> Result<AnyPosition> {
        match self.state.check_viewer(seat)? {
            Some(seat) => self.turn_of(seat).ok_or_else(|| self.out_of_turn(seat)),
            None => Ok(self.state.position),
        }
    }

    /// Makes sure of the memory for one more play, and for the chance steps after it.
    fn make_room(&mut self) -> Result<()> {
        let bytes = 2 * self.steps.len() * size_of::<Step>();
        let room = self.steps.try_reserve(8).and_then(|()| self.plays.try_reserve(1));
        room.map_err(|_| memory::shortage("a longer match", bytes as u128))
    }

    /// Refuses work that needs this many bytes for each step from `since` on, if they are not free.
    pub(crate) fn check_room(&self, what: &str, since: usize, bytes: usize) -> Result<()> {
        let steps = self.steps.len().saturating_sub(since);
        memory::ensure(steps as u64, bytes, &format!("{what} of {steps} steps"))
    }

    /// A copy, if there is memory for one.
    pub fn try_clone(&self) -> Result<Self> {
        self.check_room("a copy", 0, size_of::<(Step, Checkpoint)>()).map(|()| self.clone())
    }

    fn out_of_turn(&self, seat: usize) -> Error {
        let waiting: Vec<String> =
            self.waiting().iter().map(|seat| format!("seat {seat}")).collect();
        let why = match self.state.turn() {
            Turn::Over => "the game is over".into(),
            Turn::Chance => "the match is waiting for a chance outcome".into(),
            Turn::Seat(_) => format!("the match is waiting for {}", waiting.join(" and ")),
        };
        let twice = if self.held[seat].is_some() { "has picked already, and " } else { "" };
        let code = if self.state.turn() == Turn::Over { "game_over" } else { "not_your_turn" };
        Error::illegal(format!("seat {seat} {twice}may not act now: {why}")).with_code(code)
    }

    fn checkpoint(&mut self) {
        let (steps, generator) = (self.steps.len(), self.state.generator);
        self.plays.push(Checkpoint { steps, generator, held: self.held });
    }

    fn take(&mut self, action: Action) {
        if let Turn::Seat(seat) = self.state.turn() {
            self.taken[seat] += 1;
        }
        self.steps.push(Step { before: self.state.position, action });
        self.state.game.apply(&mut self.state.position, action);
    }

    fn resolve_chance(&mut self) {
        let State { game, position, generator } = &mut self.state;
        if let Some(rng) = generator {
            game.resolve_chance(position, rng, |&before, action| {
                self.steps.push(Step { before, action })
            });
        }
    }

    /// Takes back the last play, the chance after it, and the generator's advance.
    pub fn undo(&mut self) -> Result<()> {
        let last = self.plays.pop().ok_or_else(|| Error::illegal("there is no play to undo"))?;
        let before = self.progress();
        self.state.position = *self.position_before(last.steps);
        for step in self.steps.drain(last.steps..) {
            if let Turn::Seat(seat) = self.state.game.turn(&step.before) {
                self.taken[seat] -= 1;
            }
        }
        (self.state.generator, self.held) = (last.generator, last.held);
        let after = self.progress();
        self.undone.record(&before, &after);
        Ok(())
    }

    /// Each step, with the position in which it was taken.
    pub(crate) fn steps(&self) -> impl DoubleEndedIterator<Item = (AnyPosition, Action)> {
        self.steps.iter().map(|step| (step.before, step.action))
    }

    fn position_before(&self, step: usize) -> &AnyPosition {
        self.steps.get(step).map_or(&self.state.position, |step| &step.before)
    }

    /// The state's view with the sealed picks that came early, in which `legal` also lists the
    /// picks that the seat may make early.
    pub fn view(&self, seat: Option<usize>) -> Result<Value> {
        let (game, mut position) = (&self.state.game, self.state.position);
        for (early, action) in self.held.iter().enumerate() {
            if let Some(action) = *action {
                game.show_early(&mut position, early, action.into());
            }
        }
        let mut view = show::view(game, &position, self.state.check_viewer(seat)?);
        if let Some(faced) = seat.and_then(|seat| self.turn_of(seat)) {
            view["legal"] = show::legal_texts(game, &faced).into();
        }
        Ok(view)
    }

    /// The seat's view at the start and after each step.
    pub fn views(&self, seat: Option<usize>) -> Result<impl Iterator<Item = Value>> {
        let seat = self.state.check_viewer(seat)?;
        let positions = (0..=self.steps.len()).map(|step| self.position_before(step));
        Ok(positions.map(move |position| show::view(&self.state.game, position, seat)))
    }

    fn text(&self, position: &AnyPosition, action: Action) -> String {
        self.state.game.text(position, action).expect("a legal action has a text")
    }

    /// The steps from index `since` on, as a seat may know them, or a spectator for `None`.
    pub fn events(&self, seat: Option<usize>, since: usize) -> Result<Vec<Event>> {
        let (game, seat) = (&self.state.game, self.state.check_viewer(seat)?);
        // That is room for a binding's copy too.
        self.check_room("a list", since, 640)?;
        let steps = self.steps.iter().enumerate().skip(since);
        Ok(steps.map(|(index, step)| step.event(game, index, seat)).collect())
    }
}
