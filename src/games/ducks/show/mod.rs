//! How Feed the Ducks is shown to people and programs.

mod interface;
mod notation;
mod picture;
mod symmetry;
pub(super) mod view;
mod words;

use super::rules::{self, Position, bitboard, options, save};
use super::{Ducks, Setup};
use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::game::observation::Symmetry;
use crate::game::observation::{Layout, Viewer};
use crate::game::show::{Facts, Show};
use crate::render::sheet::capitalised;
use crate::render::svg::Svg;
use serde_json::{Value, json};

impl Show for Ducks {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn options_json(&self) -> Value {
        json!(self.options)
    }

    fn facts(&self) -> Facts {
        // Besides the breadcrumbs there are the setup and the choice among finishers.
        let ring = bitboard::RING.len() - self.start.occupied().count_ones() as usize;
        let players = [*options::PLAYERS.start(), *options::PLAYERS.end()];
        Facts { title: "Feed the Ducks", players, steps: [ring + 1, 1], ids_are_public: true }
    }

    fn num_distinct_actions(&self) -> usize {
        let placements = if self.options.setup == Setup::Place { bitboard::RING.len() } else { 0 };
        rules::WINNER + self.options.players * (1 + placements)
    }

    fn max_chance_outcomes(&self) -> usize {
        if self.options.setup == Setup::Random { self.options.players } else { 0 }
    }

    fn text(&self, position: &Position, action: Action) -> Option<String> {
        notation::text(self, position, action)
    }

    fn is_readable(&self, text: &str) -> bool {
        notation::is_readable(text)
    }

    fn refusal(&self, position: &Position, text: &str) -> String {
        notation::refusal(self, position, text)
    }

    fn view(&self, position: &Position, _seat: Option<usize>) -> Value {
        view::view(self, position)
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn observe(&self, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
        view::observe(self, positions, viewer, out);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        symmetry::symmetries(self)
    }

    fn components(&self) -> Value {
        interface::components(self)
    }

    fn parts(&self, position: &Position, action: Action) -> Value {
        interface::parts(self, position, action)
    }

    fn pieces(&self) -> &'static [&'static str] {
        &["ducks", "breadcrumb"]
    }

    fn effects(
        &self,
        before: &Position,
        action: Action,
        after: &Position,
        seat: Option<usize>,
    ) -> Vec<Value> {
        interface::effects(self, before, action, after, seat)
    }

    fn seat_name(&self, seat: usize) -> String {
        capitalised(rules::COLOURS[seat])
    }

    fn words(
        &self,
        before: &Position,
        action: Action,
        after: &Position,
        _seat: Option<usize>,
        names: &[String],
    ) -> String {
        words::words(self, before, action, after, names)
    }

    fn ending(&self, position: &Position, names: &[String]) -> String {
        words::ending(self, position, names)
    }

    fn picture(&self, view: &Value, narrow: bool) -> Svg {
        picture::picture(self, view, narrow)
    }

    fn save_position(&self, position: &Position) -> Value {
        save::save(self, position)
    }

    fn load_position(&self, saved: &Value) -> Result<Position> {
        save::load(self, saved)
    }
}
