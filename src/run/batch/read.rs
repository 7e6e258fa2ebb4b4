//! What a batch tells beyond a step's arrays: scores, and the ends of the games that it restarted.

use super::Batch;
use crate::base::error::{Result, in_range};
use crate::base::memory;
use crate::game::observation::Viewer;
use crate::game::rules::Game;
use crate::game::show::Show;
use crate::games::any::{AnyPosition, Member, with_game};

impl Batch {
    /// A row for each game, with each seat's score.
    pub fn scores(&self) -> Vec<i32> {
        let seats = 0..self.game.num_players();
        with_game!(&self.game, game => {
            let rows = self.rows.positions(game).iter();
            rows.flat_map(|position| seats.clone().map(|seat| game.score(position, seat))).collect()
        })
    }

    /// The last positions of the games that the last step restarted, each with its row.
    pub(super) fn ends(&self) -> Vec<(usize, AnyPosition)> {
        with_game!(&self.game, game => {
            self.rows.table(game).ends.iter().flatten().map(|&(row, end)| (row, game.widen(end))).collect()
        })
    }

    /// A row for each game: `seat`'s last observation where the last step restarted it, and else 0s.
    pub fn final_observation(&self, seat: usize) -> Result<Vec<u8>> {
        in_range("seat", seat, 0..=self.game.num_players() - 1)?;
        let size = self.game.observation_size();
        memory::ensure(self.len() as u64, size, "the final observations")?;
        let mut observation = vec![0; self.len() * size];
        for (row, end) in self.ends() {
            self.game.observe(&[end], Viewer::at(seat), &mut observation[row * size..][..size]);
        }
        Ok(observation)
    }

    /// As [`scores`](Self::scores), with the final ones where the last step restarted a game.
    pub fn final_scores(&self) -> Vec<i32> {
        let (mut scores, players) = (self.scores(), self.game.num_players());
        for (row, end) in self.ends() {
            (0..players)
                .for_each(|seat| scores[row * players + seat] = self.game.score(&end, seat));
        }
        scores
    }
}
