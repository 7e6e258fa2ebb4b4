//! One card at poker size, to print or to lay on a virtual table.

use super::faces::{self, GOOSE, HEIGHT, TERRAIN};
use crate::base::error::{Result, lookup, shorten};
use crate::games::flockers::Flockers;
use crate::games::flockers::rules::cards::{Goose, KINDS, LANDS, Terrain};
use crate::games::flockers::rules::decks::{Card, read_row};
use crate::render::sheet::{FONTS, capitalised, listing};
use crate::render::svg::{INK, Svg, WHITE, all, label, rect};
use serde_json::Value;

/// In hundredths of an inch.
const SIZE: (f64, f64) = (250.0, 350.0);
/// Nothing is drawn this near the edge, where a cut may stray.
const MARGIN: f64 = 13.0;

impl Flockers {
    /// A row of the deck "geese" or "terrain" as an SVG image, or for null the deck's back.
    pub(crate) fn printed_card(
        deck: &str,
        row: &Value,
        number: usize,
        name: &str,
    ) -> Result<String> {
        let is_goose = lookup("deck", deck, &[Goose::DECK, Terrain::DECK])? == 0;
        let body = match (row.is_null(), is_goose) {
            (true, true) => back(faces::GOOSE_BACK, faces::geese_mark(), GOOSE),
            (true, false) => back(faces::TERRAIN_BACK, faces::hills_mark(), TERRAIN),
            (false, true) => {
                let (card, _) = read_row::<Goose>(row)?;
                let plain = format!("{} goose", KINDS[usize::from(card.kind)]);
                front(faces::goose(&card, number), GOOSE, name, &plain)
            }
            (false, false) => {
                let (card, _) = read_row::<Terrain>(row)?;
                let lands = LANDS.into_iter().zip(card.0).filter(|(_, area)| area.is_some());
                let plain = listing(lands.map(|(land, _)| land));
                front(faces::terrain(card, number), TERRAIN, name, &plain)
            }
        };
        let card = all([rect(0, 0, SIZE.0, SIZE.1, WHITE), body]).inside("svg");
        let card = card
            .set("xmlns", "http://www.w3.org/2000/svg")
            .set("viewBox", format_args!("0 0 {} {}", SIZE.0, SIZE.1))
            .set("font-family", FONTS)
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round");
        Ok(card.into())
    }
}

fn back(colour: &str, mark: Svg, width: f64) -> Svg {
    let ground = rect(MARGIN, MARGIN, SIZE.0 - 2.0 * MARGIN, SIZE.1 - 2.0 * MARGIN, colour);
    all([ground.rounded(12), mark.scaled((SIZE.0 - 3.0 * width) / 2.0, 38, 3.0)])
}

/// The name above the face, which is as large as fits. A card with no name gets the `plain` one.
fn front(face: Svg, width: f64, name: &str, plain: &str) -> Svg {
    const TOP: f64 = 48.0;
    let room = (SIZE.0 - 2.0 * MARGIN, SIZE.1 - TOP - MARGIN - 4.0);
    let scale = (room.0 / width).min(room.1 / HEIGHT);
    let (x, y) = ((SIZE.0 - scale * width) / 2.0, TOP + (room.1 - scale * HEIGHT) / 2.0);
    let name = if name.is_empty() { capitalised(plain) } else { shorten(name, 72) };
    let letters: Vec<char> = name.chars().collect();
    // A long name is broken at the space nearest to its middle.
    let middle = letters.len() / 2;
    let spaces = (0..letters.len()).filter(|&at| letters[at] == ' ');
    let split = spaces.min_by_key(|at| at.abs_diff(middle)).unwrap_or(middle);
    let lines: Vec<&[char]> = if letters.len() > 28 {
        vec![&letters[..split], &letters[split..]]
    } else {
        vec![&letters]
    };
    // East Asian letters are square, and others are taken to be as wide as in the widest fonts.
    let ems = |line: &&[char]| line.iter().map(|&c| if c > '\u{2e7f}' { 1.0 } else { 0.68 }).sum();
    let largest = if lines.len() == 1 { 20.0 } else { 13.0 };
    let size = (room.0 / lines.iter().map(ems).fold(1.0, f64::max)).min(largest);
    let first = y - 11.0 - (lines.len() - 1) as f64 * 1.1 * size;
    let title = lines.iter().zip(0..).map(|(line, n)| {
        let y = first + f64::from(n) * 1.1 * size;
        label(SIZE.0 / 2.0, y, String::from_iter(*line).trim(), size, INK).middle().bold()
    });
    all([all(title), face.scaled(x, y, scale)])
}
