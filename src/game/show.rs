//! How a built-in game is shown: texts, views, observations, effects, words, pictures and saves.

use crate::base::bitset::{Action, Seats};
use crate::base::error::{Error, Result, alternatives, quote, suggestion};
use crate::game::observation::{Layout, Symmetry, Viewer};
use crate::game::rules::{Game, Turn};
use crate::render::sheet;
use crate::render::svg::Svg;
use serde_json::{Map, Value};

/// What frameworks ask about a game before they play it.
#[derive(serde::Serialize)]
pub(crate) struct Facts {
    /// Its name in full.
    pub(crate) title: &'static str,
    /// The fewest and the most seats that any options allow.
    pub(crate) players: [usize; 2],
    /// A game has at most `steps[0] + steps[1] * max_turns` decisions, and as many chance steps.
    pub(crate) steps: [usize; 2],
    /// Whether the id of a step that a seat sees tells it no more than the step's text does.
    pub(crate) ids_are_public: bool,
}

/// The parts of a game that face people and programs. `docs/interface.md` has the shapes of its
/// components, moves and effects, which never change.
pub(crate) trait Show: Game {
    /// The name that `load_game` takes.
    fn name(&self) -> &'static str;

    /// The options, normalised, with defaults filled in.
    fn options_json(&self) -> Value;

    #[cfg_attr(not(feature = "python"), allow(dead_code, reason = "only Python's adapters ask"))]
    fn facts(&self) -> Facts;

    fn num_distinct_actions(&self) -> usize;

    fn max_chance_outcomes(&self) -> usize;

    /// The text of an id here, legal or not; `None` if the id names nothing. It uses only what the
    /// mover knows.
    fn text(&self, position: &Self::Position, action: Action) -> Option<String>;

    /// Rewrites another accepted spelling of a lower-case, single-spaced text as `text` gives it.
    fn respell(&self, text: String) -> String {
        text
    }

    /// Whether a tidied text is written as some step of this game is, legal or not.
    fn is_readable(&self, text: &str) -> bool;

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

    /// Writes a row of `out` for each position, as `viewer` sees it.
    fn observe(&self, positions: &[Self::Position], viewer: Viewer, out: &mut [u8]);

    /// Its symmetries, the identity first.
    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(self.layout().size, self.num_distinct_actions())]
    }

    /// What a picture of the game is made of.
    fn components(&self) -> Value;

    /// A legal step's `kind` and its parts.
    fn parts(&self, position: &Self::Position, action: Action) -> Value;

    /// The keys of a view whose changes [`effects`](Self::effects) describes.
    fn pieces(&self) -> &'static [&'static str];

    /// What the step moved, as far as a seat may know it, or a spectator for `None`.
    fn effects(
        &self,
        before: &Self::Position,
        action: Action,
        after: &Self::Position,
        seat: Option<usize>,
    ) -> Vec<Value>;

    /// What a seat is called when nobody has named its player.
    fn seat_name(&self, seat: usize) -> String {
        sheet::seat_name(seat)
    }

    /// The step in plain sentences, as far as a seat may know it. `names` has each seat's name.
    fn words(
        &self,
        before: &Self::Position,
        action: Action,
        after: &Self::Position,
        seat: Option<usize>,
        names: &[String],
    ) -> String;

    /// Why a game that is over has ended, and who has won.
    fn ending(&self, position: &Self::Position, names: &[String]) -> String;

    /// What to tell a person before they make a legal move that puts them out of the game.
    fn warning(&self, _position: &Self::Position, _action: Action) -> Option<String> {
        None
    }

    /// One of this game's views as an SVG image. It gets no position, so it cannot show a secret.
    /// A `narrow` one is laid out for a phone.
    fn picture(&self, view: &Value, narrow: bool) -> Svg;

    /// The whole position, as a save holds it.
    fn save_position(&self, position: &Self::Position) -> Value;

    /// Reads a saved position, refusing any from which the rules could not go on.
    fn load_position(&self, saved: &Value) -> Result<Self::Position>;
}

pub(crate) const OUT_OF_TURNS: &str = "The turn limit is reached, and nobody wins.";

/// "North wins", or "North and South share the win".
pub(crate) fn win(winners: Seats, names: &[String]) -> String {
    let verb = if winners.len() == 1 { "wins" } else { "share the win" };
    format!("{} {verb}", sheet::listing(winners.iter().map(|seat| &names[seat])))
}

/// The texts of the legal actions or outcomes, in id order.
pub(crate) fn legal_texts<G: Show>(game: &G, position: &G::Position) -> Vec<String> {
    game.legal(position).iter().filter_map(|action| game.text(position, action)).collect()
}

/// A seat's whole view, or a spectator's.
pub(crate) fn view<G: Show>(game: &G, position: &G::Position, seat: Option<usize>) -> Value {
    let mut view = status(game, position, seat);
    if seat.map(Turn::Seat) == Some(game.turn(position)) {
        view["legal"] = legal_texts(game, position).into();
    }
    view.into()
}

/// That view, with no legal actions listed.
pub(super) fn status<G: Show>(
    game: &G,
    position: &G::Position,
    seat: Option<usize>,
) -> Map<String, Value> {
    let scores = (0..game.num_players()).map(|seat| game.score(position, seat));
    let mut view = Map::new();
    view.insert("game".into(), game.name().into());
    view.insert("seat".into(), seat.into());
    view.insert("player".into(), game.turn(position).number().into());
    view.insert("legal".into(), Value::Array(Vec::new()));
    view.insert("scores".into(), scores.collect());
    view.insert("winners".into(), game.winners(position).iter().collect());
    view.insert("truncated".into(), game.is_truncated(position).into());
    if let Value::Object(own) = game.view(position, seat) {
        view.extend(own);
    }
    view
}

/// Unicode's spaces, and the ASCII separators that Python also counts as such.
fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// The legal action with this text.
pub(crate) fn parse<G: Show>(game: &G, position: &G::Position, text: &str) -> Result<Action> {
    let words: Vec<&str> = text.split(is_space).filter(|word| !word.is_empty()).take(8).collect();
    let tidy = game.respell(words.join(" ").to_lowercase());
    let mut legal = game.legal(position).iter();
    legal.find(|&action| game.text(position, action).as_ref() == Some(&tidy)).ok_or_else(|| {
        let texts = legal_texts(game, position);
        // Among short texts such as cells, everything is near everything else.
        let hint = if texts.len() <= 6 { suggestion(&tidy, &texts) } else { String::new() };
        let error = refuse(game, position, format!("{}{hint}", quote(text)), Some(&tidy));
        if game.is_readable(&tidy) || texts.is_empty() {
            error
        } else {
            error.with_code("unreadable")
        }
    })
}

/// The id, if it is legal.
#[inline]
pub(crate) fn check<G: Show>(game: &G, position: &G::Position, id: Action) -> Result<Action> {
    if game.legal(position).contains(id) {
        Ok(id)
    } else {
        Err(refuse_id(game, position, id as i128))
    }
}

#[cold]
pub(crate) fn refuse_id<G: Show>(game: &G, position: &G::Position, id: i128) -> Error {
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
fn refuse<G: Show>(game: &G, position: &G::Position, shown: String, text: Option<&str>) -> Error {
    const MOST_LISTED: usize = 12;
    if game.turn(position) == Turn::Over {
        return Error::illegal(format!("{shown} is illegal: the game is over"))
            .with_code("game_over");
    }
    let why = text.map_or("it names nothing here".into(), |text| game.refusal(position, text));
    let mut texts = legal_texts(game, position);
    if texts.len() > MOST_LISTED + 1 {
        let more = texts.split_off(MOST_LISTED).len();
        texts.push(format!("{more} more"));
    }
    Error::illegal(format!("{shown} is illegal: {why}. Legal now: {}", alternatives(&texts)))
}
