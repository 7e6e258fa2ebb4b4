//! Decks as rows of a table: reading them, checking them and writing them back.

use super::cards::{AREAS, Goose, KINDS, LANDS, Terrain, VERBS};
use crate::base::error::{Error, Result, lookup, quote};
use crate::base::options::{mapping, show, wrong_type};
use arrayvec::ArrayVec;
use serde_json::{Map, Value, json};
use strsim::osa_distance;

type Row = Map<String, Value>;

/// A kind of card, as one row of its deck's table.
pub(crate) trait Card: Clone + PartialEq {
    /// The option that holds the deck.
    const DECK: &str;
    const MOST: usize;
    const COLUMNS: &[&str];
    const DEFAULT_CSV: &str;

    fn read(row: &Row) -> Result<Self>;

    /// The row, without `copies`.
    fn write(&self) -> Value;
}

/// A cell's text, trimmed and in lower case; `None` if it is blank.
fn cell(row: &Row, column: &str) -> Result<Option<String>> {
    let text = match row.get(column) {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::String(text)) => text.trim().to_lowercase(),
        Some(Value::Number(number)) => number.to_string(),
        Some(other) => {
            let message = format!("column '{column}': {} is not text or a number", show(other));
            return Err(Error::option(message));
        }
    };
    Ok((!text.is_empty()).then_some(text))
}

fn name_in(column: &str, text: &str, names: &[&str]) -> Result<u8> {
    let text = if text == "gray" { "grey" } else { text };
    let found = lookup("value", text, names).map_err(|e| e.at(format!("column '{column}'")))?;
    Ok(found as u8)
}

fn named(row: &Row, column: &str, names: &[&str]) -> Result<Option<u8>> {
    cell(row, column)?.map(|text| name_in(column, &text, names)).transpose()
}

/// A whole number from `low` to `high`, however a spreadsheet wrote it.
fn number(row: &Row, column: &str, low: usize, high: usize) -> Result<Option<usize>> {
    let Some(text) = cell(row, column)? else { return Ok(None) };
    let value = text.parse::<f64>().ok().filter(|value| value.is_finite());
    let nearest = value.map(|value| value.round().clamp(low as f64, high as f64));
    if value.is_some() && value == nearest {
        return Ok(value.map(|value| value as usize));
    }
    let hint = nearest.map_or_else(String::new, |nearest| format!(" (the nearest is {nearest})"));
    Err(Error::option(format!(
        "column '{column}': {} is not a whole number from {low} to {high}{hint}",
        quote(&text)
    )))
}

fn read_bonus(text: &str) -> Result<(ArrayVec<u8, 2>, ArrayVec<u8, 3>)> {
    let names: Vec<&str> = VERBS.into_iter().chain(LANDS).collect();
    let parts = text.split(['/', '+']).take(4).map(|part| name_in("bonus", part.trim(), &names));
    let parts = parts.collect::<Result<Vec<u8>>>()?;
    let first_land = VERBS.len() as u8;
    let verbs = parts.iter().all(|&part| part < first_land) && !text.contains('+');
    let lands = parts.iter().all(|&part| part >= first_land) && !text.contains('/');
    match parts[..] {
        [_] | [_, _] if verbs && parts.get(1) != Some(&parts[0]) => {
            Ok((parts.into_iter().collect(), ArrayVec::new()))
        }
        [_] | [_, _] | [_, _, _] if lands => {
            Ok((ArrayVec::new(), parts.iter().map(|part| part - first_land).collect()))
        }
        _ => Err(Error::option(format!(
            "column 'bonus': {} must be one action, a choice of two different ones \
             (fly/navigate), or one to three terrain icons (lake+field)",
            quote(text)
        ))),
    }
}

impl Card for Goose {
    const DECK: &str = "geese";
    const MOST: usize = 128;
    const COLUMNS: &[&str] = &["goose", "action", "terrain", "spot", "bonus"];
    const DEFAULT_CSV: &str = include_str!("../data/geese.csv");

    fn read(row: &Row) -> Result<Self> {
        let kind = named(row, "goose", &KINDS)?.ok_or_else(|| {
            Error::option("column 'goose' is blank; use white, blue, grey or yellow")
        })?;
        let (verb, land) = (named(row, "action", &VERBS)?, named(row, "terrain", &LANDS)?);
        let (spot, (bonus_verbs, bonus_lands)) =
            match (number(row, "spot", 1, 7)?, cell(row, "bonus")?) {
                (None, None) => Default::default(),
                (Some(spot), Some(bonus)) => (spot as u8, read_bonus(&bonus)?),
                (Some(spot), None) => {
                    let message = format!(
                        "column 'bonus' is blank, but 'spot' is {spot}; give both or neither"
                    );
                    return Err(Error::option(message));
                }
                (None, Some(bonus)) => {
                    let bonus = quote(&bonus);
                    let message = format!(
                        "column 'spot' is blank, but the bonus {bonus} needs one from 1 to 7"
                    );
                    return Err(Error::option(message));
                }
            };
        Ok(Self { kind, verb, land, spot, bonus_verbs, bonus_lands })
    }

    fn write(&self) -> Value {
        let join = |codes: &[u8], names: &[&str], sign| {
            codes.iter().map(|&code| names[usize::from(code)]).collect::<Vec<_>>().join(sign)
        };
        let bonus = join(&self.bonus_verbs, &VERBS, "/") + &join(&self.bonus_lands, &LANDS, "+");
        json!({
            "goose": KINDS[usize::from(self.kind)],
            "action": self.verb.map(|verb| VERBS[usize::from(verb)]),
            "terrain": self.land.map(|land| LANDS[usize::from(land)]),
            "spot": (self.spot > 0).then_some(self.spot),
            "bonus": (self.spot > 0).then_some(bonus),
        })
    }
}

impl Card for Terrain {
    const DECK: &str = "terrain";
    const MOST: usize = 64;
    const COLUMNS: &[&str] = &LANDS;
    const DEFAULT_CSV: &str = include_str!("../data/terrain.csv");

    fn read(row: &Row) -> Result<Self> {
        let mut card = Self::default();
        for (area, land) in card.0.iter_mut().zip(LANDS) {
            *area = named(row, land, &AREAS)?;
        }
        if card.lands() == 0 {
            return Err(Error::option(
                "the card has no area; put x, fox, eagle, wind or decoy in the column 'forest', \
                 'lake', 'mountain' or 'field'",
            ));
        }
        Ok(card)
    }

    fn write(&self) -> Value {
        let areas = self.0.map(|area| area.map(|area| AREAS[usize::from(area)]));
        LANDS.into_iter().zip(areas).collect()
    }
}

/// Where no column is named `copies`, these stand for it.
pub(crate) const FOR_COPIES: [&str; 3] = ["count", "qty", "quantity"];
/// These may mean `copies` or something else, so they are refused where it is missing.
pub(crate) const LIKE_COPIES: [&str; 3] = ["amount", "copy", "how many"];

/// A row's cells under the deck's own names, which it may have in any letter case. Other columns are
/// ignored, but not one that was probably meant as a column that the row lacks.
fn own_columns<C: Card>(row: &Row) -> Result<Row> {
    let names: Vec<_> = row.keys().map(|key| (key.trim().to_lowercase(), key)).collect();
    let has_copies = names.iter().any(|(name, _)| name == "copies");
    let mut cells = Row::new();
    for &column in C::COLUMNS.iter().chain(&["copies"]) {
        let among = |others: [&str; 3], name| column == "copies" && others.contains(&name);
        let mut found = names
            .iter()
            .filter(|(name, _)| name == column || (!has_copies && among(FOR_COPIES, name)));
        let mut slips = names
            .iter()
            .filter(|(name, _)| osa_distance(name, column) <= 1 || among(LIKE_COPIES, name));
        if let Some((_, key)) = found.next() {
            if let Some((_, other)) = found.next() {
                let both = format!("columns {} and {}", quote(key), quote(other));
                return Err(Error::option(format!("{both} each stand for '{column}'; keep one")));
            }
            cells.insert(column.into(), row[*key].clone());
        } else if let Some((_, key)) = slips.next() {
            let message = format!("unknown column {}; did you mean '{column}'?", quote(key));
            return Err(Error::option(message));
        }
    }
    Ok(cells)
}

/// One row's card, and how many copies of it there are.
pub(crate) fn read_row<C: Card>(row: &Value) -> Result<(C, usize)> {
    let row = &own_columns::<C>(mapping("the row", row)?)?;
    Ok((C::read(row)?, number(row, "copies", 0, C::MOST)?.unwrap_or(1)))
}

pub(crate) fn write_row<C: Card>(card: &C, copies: usize) -> Value {
    let mut row = card.write();
    row["copies"] = copies.into();
    row
}

fn read_rows<C: Card>(rows: &Value) -> Result<Vec<C>> {
    let expected = "a list of rows, as read_deck gives for a file";
    let rows = rows.as_array().ok_or_else(|| wrong_type(C::DECK, expected, rows))?;
    let mut cards = Vec::new();
    for (number, row) in (1..).zip(rows) {
        let place = || format!("{} row {number}", C::DECK);
        let (card, copies) = read_row(row).map_err(|error| error.at(place()))?;
        cards.extend(std::iter::repeat_n(card, copies));
        if cards.len() > C::MOST {
            let message = format!("that makes {} cards, and the most is {}", cards.len(), C::MOST);
            return Err(Error::option(message).at(place()));
        }
    }
    Ok(cards)
}

/// The rows of a deck, with neighbouring copies of a card in one row.
fn write_rows<C: Card>(cards: &[C]) -> Value {
    cards.chunk_by(C::eq).map(|copies| write_row(&copies[0], copies.len())).collect()
}

/// The built-in tables have no quotes, so splitting them is enough.
fn default_cards<C: Card>() -> Vec<C> {
    let mut lines = C::DEFAULT_CSV.lines().map(|line| line.split(','));
    let header = lines.next().expect("a default deck has a header");
    let rows = lines.map(|cells| header.clone().zip(cells).collect::<Value>());
    read_rows(&rows.collect()).expect("a default deck is valid")
}

macro_rules! deck {
    ($(#[$doc:meta])* $Deck:ident of $Card:ty) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $Deck(pub(crate) Vec<$Card>);

        impl $Deck {
            /// Reads a JSON list of rows, each an object of cells by column name.
            pub fn from_rows(rows: &Value) -> Result<Self> {
                read_rows(rows).map(Self)
            }

            /// The rows that [`from_rows`](Self::from_rows) takes, normalised.
            pub fn to_rows(&self) -> Value {
                write_rows(&self.0)
            }
        }

        impl Default for $Deck {
            fn default() -> Self {
                Self(default_cards())
            }
        }
    };
}

deck! {
    /// The goose cards of [`Flockers`](crate::Flockers). The default deck is this project's own.
    GooseDeck of Goose
}

deck! {
    /// The terrain cards of [`Flockers`](crate::Flockers). The default deck is this project's own.
    TerrainDeck of Terrain
}
