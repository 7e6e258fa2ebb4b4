//! A batch as its pickle holds it.

use super::{Batch, Row};
use crate::describe::Describe;
use crate::save::{self, Generator, require};
use crate::sim::workers;
use crate::{Game, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Body {
    autoreset: bool,
    threads: Option<usize>,
    /// Each row's position as JSON text, which is far smaller in memory than the tree, with its
    /// dice and its stream of random actions.
    rows: Vec<(String, Generator, Generator)>,
}

impl Batch {
    pub(crate) fn to_value(&self) -> Value {
        let rows = self.rows.iter().zip(&self.pickers).map(|(row, &picker)| {
            (
                self.game.save_position(&row.position).to_string(),
                Generator(row.dice),
                Generator(picker),
            )
        });
        let body =
            Body { autoreset: self.autoreset, threads: self.threads.0, rows: rows.collect() };
        save::seal("batch", &self.game, json!(body))
    }

    pub(crate) fn from_value(saved: &Value) -> Result<Self> {
        save::unseal("batch", saved, |game, body: Body| {
            require!(!body.rows.is_empty(), "rows: a batch has at least one");
            let rows = body.rows.iter().map(|(position, dice, picker)| {
                let mut row =
                    Row { dice: dice.0, position: game.load_position(&save::parse(position)?)? };
                game.resolve_chance(&mut row.position, &mut row.dice, |_, _| {});
                Ok((row, picker.0))
            });
            let (rows, pickers) = rows.collect::<Result<_>>()?;
            let threads = (body.threads, workers::count(body.threads)?);
            Ok(Self::assemble(game, body.autoreset, threads, rows, pickers))
        })
    }
}
