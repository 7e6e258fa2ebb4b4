//! How Flockers is shown to people and programs.

pub(super) mod features;
mod interface;
mod notation;
pub(super) mod observation;
mod picture;
mod view;
mod words;

use super::rules::{moves, options, position, save, table};
use super::{Eagle, Flockers, FlockersObservation, FlockersOptions, Phase, Position};
use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::game::observation::{Layout, Viewer};
use crate::game::show::{Facts, Show};
use crate::render::svg::Svg;
use serde_json::{Value, json};

fn count_actions(options: &FlockersOptions) -> usize {
    let last = if options.eagle == Eagle::Optional {
        moves::EAGLE_KEEP
    } else {
        moves::play(options.hand - 1, 2)
    };
    1 + last.max(moves::TAKE_DECK)
}

/// What observations need of a game with these options.
pub(super) fn prepare(options: &FlockersOptions) -> observation::Features {
    let mut prepared = observation::Features::new(options);
    if options.observation == FlockersObservation::Features {
        prepared.layout = features::layout(options);
    }
    prepared
}

impl Show for Flockers {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn options_json(&self) -> Value {
        self.options.to_json()
    }

    fn facts(&self) -> Facts {
        // A turn has at most four effects: two for each of two uses of `lead`. Its 29 decisions are
        // a play, 6 uses, 7 `done`, 7 discards with 7 promotions, and a take. Its 29 chance steps
        // are 7 for each effect, at a decoy, and a draw. Each token may drift onto each card once.
        let FlockersOptions { players: seats, display, .. } = self.options;
        let deal = 1 + position::TERRAIN_DISPLAY + self.options.hand * seats + display;
        let eagles = if self.options.eagle == Eagle::Optional { 4 } else { 0 };
        let drifts = seats * self.options.terrain.0.len();
        let players = [*options::PLAYERS.start(), *options::PLAYERS.end()];
        Facts {
            title: "Flockers",
            players,
            steps: [deal + drifts, 29 + eagles],
            ids_are_public: false,
        }
    }

    fn num_distinct_actions(&self) -> usize {
        count_actions(&self.options)
    }

    fn max_chance_outcomes(&self) -> usize {
        self.options.geese.0.len().max(self.options.terrain.0.len())
    }

    fn text(&self, position: &Position, action: Action) -> Option<String> {
        notation::text(self, position, action)
    }

    fn respell(&self, text: String) -> String {
        notation::respell(text)
    }

    fn is_readable(&self, text: &str) -> bool {
        notation::is_readable(text)
    }

    fn refusal(&self, position: &Position, text: &str) -> String {
        notation::refusal(self, position, text)
    }

    fn secret(&self, position: &Position) -> Option<(usize, &'static str)> {
        (position.phase == Phase::Deal).then(|| (position.seat(), "draw ?"))
    }

    fn view(&self, position: &Position, seat: Option<usize>) -> Value {
        view::view(self, position, seat)
    }

    fn layout(&self) -> &Layout {
        &self.features.layout
    }

    fn observe(&self, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
        match self.options.observation {
            FlockersObservation::Cards => observation::observe(self, positions, viewer, out),
            FlockersObservation::Features => features::observe(self, positions, viewer, out),
        }
    }

    fn components(&self) -> Value {
        interface::components(self)
    }

    fn parts(&self, position: &Position, action: Action) -> Value {
        interface::parts(self, position, action)
    }

    fn pieces(&self) -> &'static [&'static str] {
        &["flocks", "path", "terrain_display", "display", "discard", "unplaced"]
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

    fn warning(&self, position: &Position, action: Action) -> Option<String> {
        words::warning(self, position, action)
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
        json!(table::table(self, position))
    }

    fn load_position(&self, saved: &Value) -> Result<Position> {
        save::load(self, saved)
    }
}
