//! A batch as its pickle holds it.

use super::Batch;
use super::rows::Row;
use crate::Result;
use crate::describe::Describe;
use crate::save::{self, Generator, require};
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
        let rows = self.pickers.iter().enumerate().map(|(index, &picker)| {
            let Row { position, dice } = self.row(index);
            (self.game.save_position(&position).to_string(), Generator(dice), Generator(picker))
        });
        let body =
            Body { autoreset: self.autoreset, threads: self.threads.0, rows: rows.collect() };
        save::seal("batch", &self.game, json!(body))
    }

    pub(crate) fn from_value(saved: &Value) -> Result<Self> {
        save::unseal("batch", saved, |game, body: Body| {
            require!(!body.rows.is_empty(), "rows: a batch has at least one");
            let rows = body.rows.iter().map(|(position, dice, picker)| {
                Ok((game.load_position(&save::parse(position)?)?, dice.0, picker.0))
            });
            Self::assemble(game.clone(), body.autoreset, body.threads, rows)
        })
    }
}
