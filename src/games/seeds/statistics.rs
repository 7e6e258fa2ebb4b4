//! Seeds: where they come down, and what becomes of them.

use super::Seeds;
use super::rules::{ORIENTATIONS, Position, Status};
use crate::base::bitset::Action;
use crate::game::rules::Game;
use crate::game::study::{Outcome, Study, Summary, Tables, table};

pub(crate) struct SeedsStudy {
    /// Seeds by column: those that have the square to themselves, and those that do not.
    landings: [[u64; 256]; 2],
}

impl Study<Seeds> for SeedsStudy {
    type Notes = ();

    const ENDINGS: &[&str] = &["no_seedling", "only_seedling", "furthest_seedling"];
    const MEASURES: &[&str] = &["seedlings", "barren", "choked", "lost"];
    const KINDS: &[&str] = &ORIENTATIONS;

    fn new(_: &Seeds) -> Self {
        Self { landings: [[0; _]; _] }
    }

    fn kind_of(action: Action) -> Option<usize> {
        Some(action)
    }

    #[inline(always)]
    fn finish(&mut self, game: &Seeds, (): (), end: &Position, outcome: Outcome) -> Summary {
        // A byte for each measure.
        let mut fates = 0_u64;
        for seat in 0..4 {
            if seat >= game.num_players() {
                break;
            }
            let (seed, status) = (end.seeds[seat], game.status(end, seat));
            self.landings[usize::from(status == Status::Choked)][usize::from(seed.column)] += 1;
            fates += match status {
                Status::Air => 0,
                Status::Seedling => 1,
                Status::Barren => 1 << 8,
                Status::Choked => 1 << 16,
                Status::Lost => 1 << 24,
            };
        }
        let measures = fates.to_le_bytes();
        // Every step that is not a decision is a round's roll.
        let length = outcome.steps - outcome.decisions;
        Summary { length, ending: measures[0].min(2).into(), measures }
    }

    fn tables(self) -> Tables {
        let [alone, choked] = &self.landings;
        vec![table("alone_by_column", alone), table("choked_by_column", choked)]
    }
}
