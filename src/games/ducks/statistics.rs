//! Feed the Ducks: what each first breadcrumb is worth, and whose throw ends the game.

use super::{Ducks, Phase, Position};
use crate::base::bitset::Action;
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

    const ENDINGS: &[&str] = &["own_throw", "other_throw", "named"];
    const MEASURES: &[&str] = &["first_breadcrumb"];

    fn new(_: &Ducks) -> Self {
        Self { wins: [0; _] }
    }

    #[inline(always)]
    fn is_opening(position: &Position) -> bool {
        position.turns == 0 && position.phase == Phase::Breadcrumb
    }

    #[inline(always)]
    fn decision(notes: &mut Notes, before: &Position, action: Action) {
        notes.first = if Self::is_opening(before) { action as u8 } else { notes.first };
        notes.named = before.phase == Phase::Winner;
    }

    #[inline(always)]
    fn finish(&mut self, _: &Ducks, notes: Notes, end: &Position, outcome: Outcome) -> Summary {
        self.wins[usize::from(notes.first)] += u64::from(outcome.winners.contains(0));
        let other_throw = !outcome.winners.contains(end.mover.into());
        let ending = if notes.named { 2 } else { other_throw.into() };
        Summary { length: end.turns.into(), ending, measures: [notes.first, 0, 0, 0] }
    }

    fn tables(self) -> Tables {
        vec![table("wins_by_first_breadcrumb", &self.wins)]
    }
}
