//! `Match`. No Python code runs while one is borrowed, so threads that share it never collide.

use super::classes;
use super::classes::PyGame;
use super::convert::{self, Move};
use super::files;
use super::game::start_seed;
use super::json::{self, Reduced, reduce};
use super::review;
use super::state::{PyState, summary};
use crate::base::error::ErrorKind;
use crate::base::file;
use crate::games::any::with_game;
use crate::render::parts::Parts;
use crate::session::matches::{Match, people};
use crate::session::picture;
use pyo3::prelude::*;
use pyo3::types::PyType;
use std::path::PathBuf;

/// What a file that holds one is called. A match may replace such an input, and nothing else may.
const MATCH: &str = "match";

/// A state with its history: undo, events for each seat, and saves.
#[pyclass(name = "Match", module = "wingbeat")]
pub(super) struct PyMatch(pub(super) Match);

fn viewer(slf: &Bound<'_, PyMatch>, seat: Option<&Bound<'_, PyAny>>) -> PyResult<Option<usize>> {
    let game = slf.try_borrow()?.0.state().game().clone();
    convert::viewer(&game, seat)
}

/// The seat that acts or asks. Leaving it out differs from passing `None`.
struct Actor<'py>(Option<Bound<'py, PyAny>>);

impl<'py> FromPyObject<'_, 'py> for Actor<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(Some(value.to_owned())))
    }
}

impl Actor<'_> {
    fn of(self, table: &Bound<'_, PyMatch>) -> PyResult<Option<usize>> {
        if self.0.as_ref().is_some_and(|seat| seat.is_none()) {
            table.try_borrow()?.0.check_null_seat("None")?;
            return Ok(None);
        }
        viewer(table, self.0.as_ref())
    }
}

/// An index into the events, by default the first.
struct Since(usize);

impl<'py> FromPyObject<'_, 'py> for Since {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        convert::integer("since", &value, 0..=usize::MAX).map(Self)
    }
}

#[pymethods]
impl PyMatch {
    #[new]
    #[pyo3(signature = (game, seed=None, *, explicit_chance=false, players=None))]
    fn new(
        game: &PyGame,
        seed: Option<&Bound<'_, PyAny>>,
        explicit_chance: bool,
        players: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let seed = start_seed(seed, explicit_chance)?;
        let mut table =
            seed.map_or_else(|| Match::explicit(&game.0), |seed| Match::new(&game.0, seed));
        if let Some(players) = players {
            table.read_players(&json::from_python(players, ErrorKind::Option)?)?;
        }
        Ok(Self(table))
    }

    /// A match that starts from a copy of this state, with its dice.
    #[classmethod]
    fn from_state(_class: &Bound<'_, PyType>, state: &Bound<'_, PyState>) -> PyResult<Self> {
        Ok(Self(PyState::copy(state)?.into()))
    }

    /// The game being played.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        classes::wrap(py, self.0.state().game().clone())
    }

    /// A copy of the state now. Sealed picks that came early are not in it yet.
    #[getter]
    fn state(&self) -> PyState {
        PyState(self.0.state().clone())
    }

    /// Who sits where: for each seat a person's name, "human" or a bot's spec. Saves keep it.
    #[getter]
    fn players(&self) -> Option<Vec<String>> {
        self.0.players().map(Vec::from)
    }

    #[setter]
    fn set_players(slf: &Bound<'_, Self>, players: &Bound<'_, PyAny>) -> PyResult<()> {
        let players = json::from_python(players, ErrorKind::Option)?;
        let done = slf.try_borrow_mut()?.0.read_players(&players);
        Ok(done?)
    }

    /// By seat, how many hints were noted. An undo takes none back.
    fn hints(&self) -> Vec<u32> {
        self.0.hints().into()
    }

    /// Records that a waiting seat was given this move as a hint. It gives a sentence to show with
    /// the hint if the move only holds a draw, and otherwise an empty text.
    fn note_hint(
        slf: &Bound<'_, Self>,
        action: &Bound<'_, PyAny>,
        seat: &Bound<'_, PyAny>,
    ) -> PyResult<&'static str> {
        let game = slf.try_borrow()?.0.state().game().clone();
        let (action, seat) = (Move::new(action)?, convert::seat(&game, seat)?);
        let words = slf
            .try_borrow_mut()?
            .0
            .note_hint_with(seat, |game, position| action.find(game, position));
        Ok(words?)
    }

    /// Judges each decision, or only one seat's, on what its seat knew then. `bot` is a spec or
    /// anything that has `analyze`, and by default `expert` at level 8.
    #[pyo3(signature = (bot=None, seat=None))]
    fn review<'py>(
        slf: &Bound<'py, Self>,
        bot: Option<&Bound<'_, PyAny>>,
        seat: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let seat = viewer(slf, seat)?;
        let copy = slf.try_borrow()?.0.try_clone()?;
        json::to_python(slf.py(), &review::review(slf.py(), &copy, bot, seat)?)
    }

    /// For the lab: a finished match's length, and the name of its ending.
    fn _summary(&self) -> Option<(u64, &'static str)> {
        with_game!(self.0.state().game(), game => review::summary(game, &self.0))
    }

    /// Whether one of `players` is written as a bot is.
    #[staticmethod]
    fn _is_bot(player: &str) -> bool {
        people::is_bot(player)
    }

    /// The seats that may act now: none at a chance step, or when the game is over.
    fn waiting(&self) -> Vec<usize> {
        self.0.waiting().iter().collect()
    }

    /// Plays an action, by id or by text. With `seat`, any other seat's move is refused. With
    /// `revision`, so is a move for any revision but the seat's present one. In a game with secrets,
    /// `seat` may be left out but may not be `None`.
    #[pyo3(signature = (action, seat=Actor(None), *, revision=None))]
    fn play(
        slf: &Bound<'_, Self>,
        action: &Bound<'_, PyAny>,
        seat: Actor<'_>,
        revision: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let (action, seat) = (Move::new(action)?, seat.of(slf)?);
        let revision = revision
            .map(|number| convert::integer("revision", number, i128::MIN..=i128::MAX))
            .transpose()?;
        let played = {
            let table = &mut slf.try_borrow_mut()?.0;
            let current = revision.map_or(Ok(()), |revision| table.check_revision(seat, revision));
            current
                .and_then(|()| table.play_with(seat, |game, position| action.find(game, position)))
        };
        Ok(played?)
    }

    /// The moves that a seat may make now, each with its `id`, `text`, `kind` and parts. Without a
    /// seat they are the mover's, or the chance outcomes, unless those would show a secret.
    #[pyo3(signature = (seat=Actor(None)))]
    fn moves<'py>(slf: &Bound<'py, Self>, seat: Actor<'_>) -> PyResult<Bound<'py, PyAny>> {
        let seat = seat.of(slf)?;
        let moves = slf.try_borrow()?.0.moves(seat);
        json::to_python(slf.py(), &moves?)
    }

    /// The effects that the action would have, up to the next chance step or secret.
    #[pyo3(signature = (action, seat=Actor(None)))]
    fn preview<'py>(
        slf: &Bound<'py, Self>,
        action: &Bound<'_, PyAny>,
        seat: Actor<'_>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (action, seat) = (Move::new(action)?, seat.of(slf)?);
        let effects =
            slf.try_borrow()?.0.preview_with(seat, |game, position| action.find(game, position));
        json::to_python(slf.py(), &effects?)
    }

    /// A state in which that waiting seat is to move, with its unknowns and the dice dealt afresh.
    /// This is what to hand a bot.
    #[pyo3(signature = (seat, seed=None))]
    fn determinize(
        slf: &Bound<'_, Self>,
        seat: &Bound<'_, PyAny>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<PyState> {
        let game = slf.try_borrow()?.0.state().game().clone();
        let (seat, seed) = (convert::seat(&game, seat)?, convert::seed(seed)?);
        Ok(PyState(slf.try_borrow()?.0.determinize(seat, seed)?))
    }

    /// A number that goes up whenever the seat's pending decision changes, by an undo too. With
    /// `None` it goes up at every play and undo.
    #[pyo3(signature = (seat=None))]
    fn revision(slf: &Bound<'_, Self>, seat: Option<&Bound<'_, PyAny>>) -> PyResult<u64> {
        let seat = viewer(slf, seat)?;
        Ok(slf.try_borrow()?.0.revision(seat)?)
    }

    /// How many undos there have been. While that stays the same, no event changes.
    fn undos(&self) -> u64 {
        self.0.undos()
    }

    /// Takes back the last play, the chance after it, and the generator's advance.
    fn undo(&mut self) -> PyResult<()> {
        Ok(self.0.undo()?)
    }

    /// The state's view, in which `legal` also lists the sealed picks that the seat may make early.
    #[pyo3(signature = (seat=None))]
    fn view<'py>(
        slf: &Bound<'py, Self>,
        seat: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let seat = viewer(slf, seat)?;
        let view = slf.try_borrow()?.0.view(seat)?;
        json::to_python(slf.py(), &view)
    }

    /// The steps from index `since` on, as a seat may know them, or a spectator for `None`. With
    /// `effects`, each also says what it moved and changed, and has its `words`.
    #[pyo3(signature = (seat=None, since=Since(0), effects=false), text_signature = "($self, seat=None, since=0, effects=False)")]
    fn events<'py>(
        slf: &Bound<'py, Self>,
        seat: Option<&Bound<'_, PyAny>>,
        since: Since,
        effects: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let seat = viewer(slf, seat)?;
        if effects {
            let events = slf.try_borrow()?.0.story(seat, since.0);
            return Ok(json::to_list(slf.py(), events?)?.into_any());
        }
        let events = slf.try_borrow()?.0.events(seat, since.0);
        json::to_python(slf.py(), &events?)
    }

    /// The whole match, secrets and dice included, as versioned JSON-ready data.
    fn to_dict<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let (saved, _) = slf.try_borrow()?.0.to_checked()?;
        json::to_python(slf.py(), &saved)
    }

    /// Opens what `to_dict` gave, in this or any earlier release, checking every step.
    #[classmethod]
    fn from_dict(_class: &Bound<'_, PyType>, data: &Bound<'_, PyAny>) -> PyResult<Self> {
        let saved = json::saved(data)?;
        Ok(Self(data.py().detach(|| Match::from_value(&saved))?))
    }

    /// Writes the match to a file. A failure leaves any old file whole.
    fn save(slf: &Bound<'_, Self>, path: PathBuf) -> PyResult<()> {
        files::check_output(slf.py(), &path, Some(MATCH))?;
        let text = slf.try_borrow()?.0.to_json()?;
        Ok(slf.py().detach(|| file::write_file(&path, &text))?)
    }

    /// Opens a saved match.
    #[classmethod]
    fn load(class: &Bound<'_, PyType>, path: PathBuf) -> PyResult<Self> {
        let loaded = class.py().detach(|| Match::load(&path))?;
        files::note_input(class.py(), &path, MATCH)?;
        Ok(Self(loaded))
    }

    /// A self-contained page that steps through the match as a seat saw it, or a spectator. With
    /// `path`, it is also written there.
    #[pyo3(signature = (path=None, seat=None))]
    fn to_html(
        slf: &Bound<'_, Self>,
        path: Option<PathBuf>,
        seat: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<String> {
        let (py, seat) = (slf.py(), viewer(slf, seat)?);
        let copy = slf.try_borrow()?.0.try_clone()?;
        copy.check_room("a replay page", 0, 32_768)?;
        let (mut frames, mut last) = (Parts::default(), Default::default());
        for view in copy.views(seat)? {
            py.check_signals()?;
            frames.add_frame(&picture::draw(copy.state().game(), &view, false));
            last = view;
        }
        let arguments = (
            json::to_python(py, &frames)?,
            json::to_python(py, &last)?,
            json::to_list(py, copy.story(seat, 0)?)?,
        );
        let page: String =
            py.import("wingbeat.render")?.call_method1("html", arguments)?.extract()?;
        path.map_or(Ok(()), |path| files::write_file(py, path, &page, None))?;
        Ok(page)
    }

    /// A seat's `view` as a picture, or a spectator's. A `narrow` one is laid out for a phone.
    #[pyo3(signature = (seat=None, *, narrow=false))]
    fn to_svg(
        slf: &Bound<'_, Self>,
        seat: Option<&Bound<'_, PyAny>>,
        narrow: bool,
    ) -> PyResult<String> {
        let seat = viewer(slf, seat)?;
        let table = &slf.try_borrow()?.0;
        Ok(if narrow { table.to_narrow_svg(seat) } else { table.to_svg(seat) }?)
    }

    fn _repr_svg_(slf: &Bound<'_, Self>) -> PyResult<String> {
        Self::to_svg(slf, None, false)
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(format!("<Match of {}>", summary(self.0.state())?))
    }

    fn __copy__(&self) -> PyResult<Self> {
        Ok(Self(self.0.try_clone()?))
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.__copy__()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        let saved = slf.try_borrow()?.0.to_value()?;
        reduce(slf.py(), &saved)
    }
}
