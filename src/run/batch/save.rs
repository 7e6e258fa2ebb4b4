//! A batch as a save or a pickle holds it.

use super::Batch;
use super::rows::Row;
use crate::base::error::Result;
use crate::base::json::{self, Generator, require};
use crate::game::show::Show;
use crate::games::any::{Member, with_game};
use crate::session::save;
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
    /// The rows that the last step restarted, with their last positions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ends: Vec<(usize, String)>,
}

impl Batch {
    /// The whole batch, dice included, as versioned JSON.
    pub fn to_json(&self) -> String {
        self.to_value().to_string()
    }

    /// Opens what [`to_json`](Self::to_json) gave. A batch may be large, so the limits on other
    /// saves do not apply to the whole: open only what you trust.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::from_value(&json::parse_any_size(text)?)
    }

    pub(crate) fn to_value(&self) -> Value {
        let rows = self.pickers.iter().enumerate().map(|(index, &picker)| {
            let Row { position, dice } = self.row(index);
            (self.game.save_position(&position).to_string(), Generator(dice), Generator(picker))
        });
        let ends = self
            .ends()
            .into_iter()
            .map(|(row, end)| (row, self.game.save_position(&end).to_string()));
        let body = Body {
            autoreset: self.autoreset,
            threads: self.threads.0,
            rows: rows.collect(),
            ends: ends.collect(),
        };
        save::with_header("batch", &self.game, json!(body))
    }

    pub(crate) fn from_value(saved: &Value) -> Result<Self> {
        save::open("batch", saved, |game, body: Body| {
            require!(!body.rows.is_empty(), "rows: a batch has at least one");
            let rows = body.rows.iter().map(|(position, dice, picker)| {
                Ok((game.load_position(&json::parse(position)?)?, dice.0, picker.0))
            });
            let mut batch = Self::assemble(game.clone(), body.autoreset, body.threads, rows)?;
            for (row, end) in &body.ends {
                require!(*row < batch.len(), "ends: there is no row {row}");
                let end = game.load_position(&json::parse(end)?)?;
                with_game!(&game, game => batch.rows.table_mut(game).ends[0].push((*row, *game.narrow(&end))));
            }
            Ok(batch)
        })
    }
}
