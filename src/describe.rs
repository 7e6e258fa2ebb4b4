//! What a built-in game offers beyond its rules: texts, views, observations and saves.

use crate::cpu::{Kernel, prefetch};
use crate::error::{alternatives, quote, suggestion};
use crate::{Action, Error, Game, Result, Turn};
use serde_json::{Map, Value};

/// The parts of a game that face people and programs.
pub(crate) trait Describe: Game {
    /// Whether its decisions are of several kinds. This only tells a batch the quicker way to step.
    #[cfg(feature = "python")]
    const HAS_PHASES: bool = true;

    /// The name that `load_game` takes.
    fn name(&self) -> &'static str;

    /// The options, normalised, with defaults filled in.
    fn options_json(&self) -> Value;

    fn num_distinct_actions(&self) -> usize;

    fn max_chance_outcomes(&self) -> usize;

    /// The text of an id here, legal or not; `None` if the id names nothing. It uses only what the
    /// mover knows.
    fn text(&self, position: &Self::Position, action: Action) -> Option<String>;

    /// Rewrites another accepted spelling of a lower-case, single-spaced text as `text` gives it.
    fn respell(&self, text: String) -> String {
        text
    }

    /// Why a tidied text that is not legal is not, using only what the mover knows.
    fn refusal(&self, position: &Self::Position, text: &str) -> String;

    /// If the coming step is a secret: the seat that sees it, and what the others see.
    fn secret(&self, _position: &Self::Position) -> Option<(usize, &'static str)> {
        None
    }

    /// By seat, the sealed actions that the coming step opens.
    fn revealed(&self, _position: &Self::Position) -> Option<Vec<Option<String>>> {
        None
    }

    /// If `seat` may hand in a sealed action before its turn: a position in which it faces that
    /// same choice as the mover.
    fn early_turn(&self, _position: &Self::Position, _seat: usize) -> Option<Self::Position> {
        None
    }

    /// Puts in an action that was handed in early, for views alone.
    fn show_early(&self, _position: &mut Self::Position, _seat: usize, _action: Action) {}

    /// The game's own entries in a seat's view, or a spectator's.
    fn view(&self, position: &Self::Position, seat: Option<usize>) -> Value;

    fn layout(&self) -> &Layout;

    /// Writes a seat's view into `out`, which is as long as the layout, and all 0 if that is sparse.
    fn observe(&self, kernel: impl Kernel, position: &Self::Position, seat: usize, out: &mut [u8]);

    /// Runs a task on the rules as they are best compiled for this machine and these options.
    #[cfg(feature = "python")]
    fn tuned(&self, task: impl Task<Self::Position>)
    where
        Self: Sized,
    {
        task.run(self);
    }

    /// The whole position, as a save holds it.
    fn save_position(&self, position: &Self::Position) -> Value;

    /// Reads a saved position, refusing any from which the rules could not go on.
    fn load_position(&self, saved: &Value) -> Result<Self::Position>;
}

/// A loop over positions, to be compiled with each form of a game's rules.
#[cfg(feature = "python")]
pub(crate) trait Task<P> {
    fn run(self, rules: &impl Game<Position = P>);
}

/// Compiles `$work` twice: for the usual two players, where loops over seats unroll, and for any.
macro_rules! with_players {
    ($game:expr, $players:ident => $work:expr) => {
        match $game.num_players() {
            2 => {
                let $players = 2;
                $work
            }
            $players => $work,
        }
    };
}
pub(crate) use with_players;

/// One named part of an observation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// What it holds.
    pub name: &'static str,
    /// Where it starts in the flat observation.
    pub offset: usize,
    /// Its dimensions, in row-major order.
    pub shape: Vec<usize>,
    /// Its largest possible value.
    pub high: u8,
}

/// The fields of an observation, end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) fields: Vec<Field>,
    pub(crate) size: usize,
    /// Whether the game writes only the values that are not 0.
    #[cfg_attr(not(feature = "python"), expect(dead_code, reason = "only batches ask"))]
    pub(crate) sparse: bool,
}

impl Layout {
    /// The fields that every game's observation starts with; [`observe_seats`] fills them.
    pub(crate) fn for_seats(players: usize) -> Self {
        Self::default().flags("seat", &[players]).flags("to_move", &[players])
    }

    pub(crate) fn counts(mut self, name: &'static str, shape: &[usize], high: usize) -> Self {
        let high = saturate(high as u64);
        self.fields.push(Field { name, offset: self.size, shape: shape.to_vec(), high });
        self.size += shape.iter().product::<usize>();
        self
    }

    pub(crate) fn flags(self, name: &'static str, shape: &[usize]) -> Self {
        self.counts(name, shape, 1)
    }
}

#[inline(always)]
pub(crate) fn saturate(count: impl Into<u64>) -> u8 {
    count.into().min(255) as u8
}

/// Hands out an observation's fields in order, and counts seats from the observer.
pub(crate) struct Fields<'a> {
    rest: &'a mut [u8],
    observer: usize,
    players: usize,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub(crate) fn next(&mut self, size: usize) -> &'a mut [u8] {
        self.rest.split_off_mut(..size).expect("the layout has room for each field")
    }

    /// All from `offset` on, to write about `size` bytes into without moving on. A batch's rows
    /// follow one another, so it also asks for the memory a few rows later: field by field, the
    /// waits hide behind the work.
    #[inline(always)]
    pub(crate) fn ahead(&mut self, offset: usize, size: usize) -> &mut [u8] {
        let later = self.rest.as_ptr().wrapping_add(offset + 4096);
        (0..size.div_ceil(64)).for_each(|line| prefetch(later.wrapping_add(64 * line)));
        &mut self.rest[offset..]
    }

    /// As `next`, for a field large enough to ask ahead for.
    #[inline(always)]
    pub(crate) fn large(&mut self, size: usize) -> &'a mut [u8] {
        self.ahead(0, size);
        self.next(size)
    }

    /// The seat that comes `offset` after the observer.
    #[inline(always)]
    pub(crate) fn seat_at(&self, offset: usize) -> usize {
        let seat = self.observer + offset;
        if seat >= self.players { seat - self.players } else { seat }
    }

    /// Fills a field that has one value a seat.
    #[inline(always)]
    pub(crate) fn by_seat(&mut self, value: impl Fn(usize) -> u8) {
        for (offset, out) in self.next(self.players).iter_mut().enumerate() {
            *out = value(self.seat_at(offset));
        }
    }
}

/// Fills the fields of [`Layout::for_seats`], and gives the rest.
#[inline(always)]
pub(crate) fn observe_seats(
    out: &mut [u8],
    players: usize,
    observer: usize,
    turn: Turn,
) -> Fields<'_> {
    let mut fields = Fields { rest: out, observer, players };
    fields
        .next(players)
        .iter_mut()
        .enumerate()
        .for_each(|(seat, out)| *out = (seat == observer).into());
    fields.by_seat(|seat| u8::from(turn == Turn::Seat(seat)));
    fields
}

/// Writes a word's first `N` bits, at most 64, one to a byte.
#[inline(always)]
pub(crate) fn spread<const N: usize>(kernel: impl Kernel, word: u64, out: &mut [u8]) {
    // The last write overlaps the first, so that both are whole.
    for start in [0, N.saturating_sub(32)] {
        let flags = kernel.flags((word >> start) as u32);
        out[start..start + N.min(32)]
            .iter_mut()
            .zip(flags)
            .for_each(|(out, flag)| *out = flag.into());
    }
}

/// The texts of the legal actions or outcomes, in id order.
pub(crate) fn legal_texts<G: Describe>(game: &G, position: &G::Position) -> Vec<String> {
    game.legal(position).iter().filter_map(|action| game.text(position, action)).collect()
}

/// A seat's whole view, or a spectator's.
pub(crate) fn view<G: Describe>(game: &G, position: &G::Position, seat: Option<usize>) -> Value {
    let turn = game.turn(position);
    let to_move = seat.map(Turn::Seat) == Some(turn);
    let scores = (0..game.num_players()).map(|seat| game.score(position, seat));
    let mut view = Map::new();
    view.insert("game".into(), game.name().into());
    view.insert("seat".into(), seat.into());
    view.insert("player".into(), turn.number().into());
    view.insert("legal".into(), if to_move { legal_texts(game, position) } else { vec![] }.into());
    view.insert("scores".into(), scores.collect());
    view.insert("winners".into(), game.winners(position).iter().collect());
    view.insert("truncated".into(), game.is_truncated(position).into());
    if let Value::Object(own) = game.view(position, seat) {
        view.extend(own);
    }
    view.into()
}

/// Unicode's spaces, and the ASCII separators that Python also counts as such.
fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// The legal action with this text.
pub(crate) fn parse<G: Describe>(game: &G, position: &G::Position, text: &str) -> Result<Action> {
    let words: Vec<&str> = text.split(is_space).filter(|word| !word.is_empty()).take(8).collect();
    let tidy = game.respell(words.join(" ").to_lowercase());
    let mut legal = game.legal(position).iter();
    legal.find(|&action| game.text(position, action).as_ref() == Some(&tidy)).ok_or_else(|| {
        let texts = legal_texts(game, position);
        // Among short texts such as cells, everything is near everything else.
        let hint = if texts.len() <= 6 { suggestion(&tidy, &texts) } else { String::new() };
        refuse(game, position, format!("{}{hint}", quote(text)), Some(&tidy))
    })
}

/// The id, if it is legal.
#[inline]
pub(crate) fn check<G: Describe>(game: &G, position: &G::Position, id: Action) -> Result<Action> {
    if game.legal(position).contains(id) {
        Ok(id)
    } else {
        Err(refuse_id(game, position, id as i128))
    }
}

#[cold]
pub(crate) fn refuse_id<G: Describe>(game: &G, position: &G::Position, id: i128) -> Error {
    match Action::try_from(id).ok().and_then(|action| game.text(position, action)) {
        Some(text) => refuse(game, position, format!("action {id} ('{text}')"), Some(&text)),
        // Bindings clamp what does not fit.
        None if [i64::MIN.into(), i64::MAX.into(), i128::MIN, i128::MAX].contains(&id) => {
            refuse(game, position, "an action of that size".into(), None)
        }
        None => refuse(game, position, format!("action {id}"), None),
    }
}

/// The error for an illegal action, shown as `shown`, whose text is `text` if it has one.
#[cold]
fn refuse<G: Describe>(
    game: &G,
    position: &G::Position,
    shown: String,
    text: Option<&str>,
) -> Error {
    const MOST_LISTED: usize = 12;
    if game.turn(position) == Turn::Over {
        return Error::illegal(format!("{shown} is illegal: the game is over"));
    }
    let why = text.map_or("it names nothing here".into(), |text| game.refusal(position, text));
    let mut texts = legal_texts(game, position);
    if texts.len() > MOST_LISTED + 1 {
        let more = texts.split_off(MOST_LISTED).len();
        texts.push(format!("{more} more"));
    }
    Error::illegal(format!("{shown} is illegal: {why}. Legal now: {}", alternatives(&texts)))
}
