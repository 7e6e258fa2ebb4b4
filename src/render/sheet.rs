//! What every game's picture has: the sheet, its heading, and the seats' marks.

use super::svg::{GOLD, INK, MUTED, RULE, RUST, Short, Svg, WHITE, all, label, path, rect};
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) const MARGIN: f64 = 16.0;
pub(crate) const HEADING: f64 = 66.0;
pub(crate) const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif";

pub(crate) const SEAT_COLOURS: [&str; 5] = ["#d23f31", "#2563c9", "#f0a020", "#8445b5", "#0f8570"];
/// A circle, a square, a triangle, a diamond and a pentagon, each of radius about 10.
pub(crate) const SEAT_SHAPES: [&str; 5] = [
    "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0Z",
    "M-8-8H8V8H-8Z",
    "M0-12L10.5 7.5H-10.5Z",
    "M0-11L10.5 0L0 11L-10.5 0Z",
    "M0-10.5L10-3L6.2 8.5H-6.2L-10-3Z",
];

/// The entries that every game's view has.
#[derive(serde::Deserialize)]
pub(crate) struct Common {
    pub(crate) seat: Option<usize>,
    pub(crate) player: i32,
    pub(crate) phase: String,
    pub(crate) scores: Vec<i32>,
    pub(crate) winners: Vec<usize>,
    truncated: bool,
}

/// A game's own words for the top of its sheet.
pub(crate) struct Heading<'a> {
    pub(crate) title: &'a str,
    /// How far the game has come, and the variants in force.
    pub(crate) facts: Vec<String>,
    /// What the mover is to do.
    pub(crate) task: &'a str,
    pub(crate) seat_name: fn(usize) -> String,
}

pub(crate) fn seat_name(seat: usize) -> String {
    format!("Seat {seat}")
}

/// "1 turn", "2 turns".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c".
pub(crate) fn listing(items: impl Iterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

pub(crate) fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

/// The options that differ from their defaults, apart from those that a picture shows in any case.
pub(crate) fn variants<O: Serialize + Default>(options: &O, shown: &[&str]) -> Vec<String> {
    /// The letters that fit beside the title.
    const ROOM: usize = 48;
    let (options, defaults) = (json!(options), json!(O::default()));
    let all = options.as_object().into_iter().flatten();
    let changed =
        all.filter(|&(name, value)| defaults[name] != *value && !shown.contains(&&**name));
    let words = changed.map(|(name, value)| match value {
        Value::Bool(true) => name.clone(),
        Value::Array(items) if items.is_empty() => format!("no {name}"),
        _ => format!("{name} {value}").replace(['[', ']', '"'], "").replace(',', " "),
    });
    let words: Vec<_> = words.map(|words| words.replace('_', " ")).collect();
    if words.join(", ").len() > ROOM { vec![count(words.len(), "house rule")] } else { words }
}

impl Common {
    /// Who is to do what, or how the game ended.
    fn status(&self, heading: &Heading) -> String {
        let name = heading.seat_name;
        match self.winners[..] {
            _ if self.phase != "over" => {
                let mover = usize::try_from(self.player).map_or("Chance".into(), name);
                format!("{mover} to {}.", heading.task)
            }
            _ if self.truncated => "Truncated at the turn limit, with no winner.".into(),
            [] => "Game over: nobody wins.".into(),
            [seat] => format!("Game over: {} wins.", name(seat).to_lowercase()),
            _ => format!("Game over: seats {} share the win.", listing(self.winners.iter())),
        }
    }

    /// The one or two words to put beside a seat's name; failing those, the game's `own`, if any.
    pub(crate) fn standing(&self, seat: usize, own: Option<&'static str>) -> Option<&'static str> {
        let winner = self.winners.contains(&seat).then_some("winner");
        winner.or((self.player == seat as i32).then_some("to move")).or(own)
    }

    /// A whole image. It brings its own paper, so it reads alike on light and dark pages.
    pub(crate) fn sheet(&self, heading: &Heading, width: f64, height: f64, body: Svg) -> Svg {
        let status = self.status(heading);
        let facts = [&[count(self.scores.len(), "player")], &heading.facts[..]].concat().join(", ");
        let serif = "Georgia, 'Times New Roman', 'Liberation Serif', 'DejaVu Serif', serif";
        let paper = rect(0.5, 0.5, width - 1.0, height - 1.0, "#fbf7ec").rounded(14);
        let title = label(MARGIN + 2.0, 33, heading.title, 23, INK).bold();
        let (width, height, right) = (Short(width), Short(height), width - MARGIN - 2.0);
        all([
            all([paper.stroke(RULE, 1), title.set("font-family", serif)]).group(),
            label(right, 31, facts, 12, MUTED).end().group(),
            label(MARGIN + 2.0, 54, &status, 14, INK).group().set("data-status", ""),
            body,
        ])
        .inside("svg")
        .set("xmlns", "http://www.w3.org/2000/svg")
        .set("viewBox", format_args!("0 0 {width} {height}"))
        .set("width", width)
        .set("height", height)
        .set("role", "img")
        .set("aria-label", format_args!("{}. {status}", heading.title))
        .set("font-family", FONTS)
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        // To a browser this is `height:auto`, which CairoSVG would take for a height of 0.
        .set("style", "max-width:100%;block-size:auto")
    }
}

/// A seat's colour, shape and number.
pub(crate) fn token(seat: usize) -> Svg {
    all([
        path(SEAT_SHAPES[seat], SEAT_COLOURS[seat]).stroke(WHITE, 1.5),
        label(0, 4.1, seat, 11.5, if seat == 2 { INK } else { WHITE }).middle().bold(),
    ])
}

/// A seat's standing in a pill that ends at the origin.
pub(crate) fn badge(standing: Option<&str>) -> Svg {
    let Some(words) = standing else { return Svg::default() };
    let (fill, ink) = match words {
        "to move" => (INK, WHITE),
        "winner" => (GOLD, INK),
        "bust" => (RUST, WHITE),
        _ => ("#cfe6bd", INK),
    };
    all([rect(-58, -9, 58, 18, fill).rounded(9), label(-29, 3.8, words, 11, ink).middle().bold()])
}

/// The ground for one seat's things, outlined if it is to move or has won.
pub(crate) fn panel(width: f64, height: f64, standing: Option<&str>) -> Svg {
    let (colour, weight) = match standing {
        Some("to move") => (INK, 1.5),
        Some("winner") => (GOLD, 2.5),
        _ => (RULE, 1.0),
    };
    rect(0, 0, width, height, "#fffdf7").rounded(10).stroke(colour, weight)
}

/// A panel for each seat, from `top` down and `across` to a row, and the sheet's height with them.
/// `draw` is given the seat and its panel's width.
pub(crate) fn panels(
    (players, across): (usize, usize),
    (sheet_width, top, height): (f64, f64, f64),
    draw: impl Fn(usize, f64) -> Svg,
) -> (Svg, f64) {
    const GAP: f64 = 8.0;
    let step = (sheet_width - 2.0 * MARGIN + GAP) / across as f64;
    let drawn = (0..players).map(|seat| {
        let (column, row) = ((seat % across) as f64, (seat / across) as f64);
        let placed = draw(seat, step - GAP).at(MARGIN + column * step, top + row * (height + GAP));
        placed.set("data-panel", seat)
    });
    (all(drawn).group(), top + players.div_ceil(across) as f64 * (height + GAP) - GAP + MARGIN)
}
