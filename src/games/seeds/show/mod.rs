//! How Seeds is shown to people and programs.

mod interface;
mod notation;
pub(super) mod observation;
mod picture;
mod view;
mod words;

use super::Seeds;
use super::rules::{self, Position, options, save};
use crate::base::bitset::Action;
use crate::base::bitset::Seats;
use crate::base::error::Result;
use crate::game::observation::{Layout, Viewer};
use crate::game::rules::Turn;
use crate::game::show::{Facts, Show};
use crate::render::svg::Svg;
use serde_json::{Value, json};

impl Show for Seeds {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn options_json(&self) -> Value {
        json!(self.options)
    }

    fn facts(&self) -> Facts {
        let players = [*options::PLAYERS.start(), *options::PLAYERS.end()];
        Facts {
            title: "Seeds",
            players,
            steps: [self.options.players * rules::most_rounds(&self.options), 0],
            ids_are_public: true,
        }
    }

    fn num_distinct_actions(&self) -> usize {
        rules::ORIENTATIONS.len()
    }

    fn max_chance_outcomes(&self) -> usize {
        self.die.faces.len()
    }

    fn text(&self, position: &Position, action: Action) -> Option<String> {
        notation::text(self, position, action)
    }

    fn is_readable(&self, text: &str) -> bool {
        notation::is_readable(text)
    }

    fn refusal(&self, position: &Position, text: &str) -> String {
        notation::refusal(position, text)
    }

    fn secret(&self, position: &Position) -> Option<(usize, &'static str)> {
        match position.turn() {
            Turn::Seat(seat) if self.options.simultaneous => Some((seat, "?")),
            _ => None,
        }
    }

    fn revealed(&self, position: &Position) -> Option<Vec<Option<String>>> {
        let seeds = position.seeds[..self.options.players].iter();
        let picks = seeds.map(|seed| rules::orientation(seed.pick).map(String::from));
        (self.options.simultaneous && position.turn() == Turn::Chance).then(|| picks.collect())
    }

    fn early_turn(&self, position: &Position, seat: usize) -> Option<Position> {
        (self.options.simultaneous && position.waiting.contains(seat))
            .then(|| Position { waiting: Seats(1 << seat), ..*position })
    }

    fn show_early(&self, position: &mut Position, seat: usize, action: Action) {
        position.pick(seat, action);
    }

    fn view(&self, position: &Position, seat: Option<usize>) -> Value {
        view::view(self, position, seat)
    }

    fn layout(&self) -> &Layout {
        &self.features.layout
    }

    fn observe(&self, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
        observation::observe(self, positions, viewer, out);
    }

    fn components(&self) -> Value {
        interface::components(self)
    }

    fn parts(&self, position: &Position, action: Action) -> Value {
        interface::parts(self, position, action)
    }

    fn pieces(&self) -> &'static [&'static str] {
        &["seeds"]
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

    fn words(
        &self,
        before: &Position,
        action: Action,
        after: &Position,
        seat: Option<usize>,
        names: &[String],
    ) -> String {
        words::words(self, before, action, after, seat, names)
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
