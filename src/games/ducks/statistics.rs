//! Feed the Ducks: what each first breadcrumb is worth, and whose throw ends the game.

use super::{Ducks, Phase, Position};
use crate::base::bitset::Action;
use crate::game::rules::Game;
use crate::game::study::{Outcome, Study, Summary, Tables, table};

pub(crate) struct DucksStudy {
    /// By the first breadcrumb's cell: the games that seat 0, which threw it, won.
    wins: [u64; 64],
}

#[derive(Default)]
pub(crate) struct Notes {
    first: u8,
    /// The last decision named the winner.
    named: bool,
}

impl Study<Ducks> for DucksStudy {
    type Notes = Notes;

    const ENDINGS: &[&str] = &["own_throw", "other_throw", "named", "largest"];
    const MEASURES: &[&str] = &["first_breadcrumb"];
    const KINDS: &[&str] = &["inner", "middle", "outer"];

    fn new(_: &Ducks) -> Self {
        Self { wins: [0; _] }
    }

    #[inline(always)]
    fn is_opening(position: &Position) -> bool {
        position.turns == 0 && position.phase == Phase::Breadcrumb
    }

    /// The first four ducks that are placed, or the first three breadcrumbs if the ring is given.
    fn is_early(game: &Ducks, position: &Position) -> bool {
        if game.initial_position().phase == Phase::Breadcrumb {
            return position.turns < 3 && position.phase == Phase::Breadcrumb;
        }
        position.ducks.iter().map(|ducks| ducks.count_ones()).sum::<u32>() < 4
    }

    /// A breadcrumb lies within one cell of the centre, two cells from it, or further out.
    fn kind_of(action: Action) -> Option<usize> {
        let rows = (-4..=4_i32).flat_map(|row| {
            let columns = (-4 - row).max(-4)..=(4 - row).min(4);
            columns.map(move |column| row.abs().max(column.abs()).max((row + column).abs()))
        });
        rows.map(|distance| distance.clamp(1, 3) as usize - 1).nth(action)
    }

    #[inline(always)]
    fn decision(notes: &mut Notes, before: &Position, action: Action) {
        notes.first = if Self::is_opening(before) { action as u8 } else { notes.first };
        notes.named = before.phase == Phase::Winner;
    }

    #[inline(always)]
    fn finish(&mut self, game: &Ducks, notes: Notes, end: &Position, outcome: Outcome) -> Summary {
        self.wins[usize::from(notes.first)] += u64::from(outcome.winners.contains(0));
        let other_throw = !outcome.winners.contains(end.mover.into());
        let is_decided_at_limit =
            end.turns == game.options.max_turns && game.finishers(end).is_empty();
        let ending = if is_decided_at_limit {
            3
        } else if notes.named {
            2
        } else {
            other_throw.into()
        };
        Summary { length: end.turns.into(), ending, measures: u64::from(notes.first).to_le_bytes() }
    }

    fn tables(self) -> Tables {
        vec![table("wins_by_first_breadcrumb", &self.wins)]
    }
}
