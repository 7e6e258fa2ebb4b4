//! Flockers: busts, distance, and the luck of being dealt each card.

use super::{Outcome, Study, Summary, Tables, table};
use crate::games::flockers::{Phase, Position};
use crate::{Action, Flockers, Game, Results};

const SEATS: usize = 5;
const CARDS: usize = 128;

/// Sums over the games in which a face was in an opening hand. In one such game, `n` copies were
/// dealt, and `y` adds up each copy's holder's share of the win less an even share, in parts of
/// `players × WIN`. Summing by game first makes games, and not seats, the independent unit.
#[derive(Clone, Copy, Default)]
struct Luck {
    games: u64,
    n: u64,
    nn: u64,
    y: i128,
    ny: i128,
    yy: i128,
}

pub(crate) struct FlockersStudy {
    /// By card: the first card with the same face, which stands for them all.
    faces: [u8; CARDS],
    luck: [Luck; CARDS],
    /// By face, `n` and `y` for the game being added; zeros otherwise.
    dealt: [(i32, i32); CARDS],
    busts: [u64; SEATS],
    /// By seat: games by where its token stopped.
    distances: [[u64; 256]; SEATS],
}

impl Study<Flockers> for FlockersStudy {
    /// The opening hands.
    type Notes = [[u8; 5]; SEATS];

    const ENDINGS: &[&str] = &["all_bust", "track"];
    const MEASURES: &[&str] = &["busts", "distance", "furthest", "level"];

    fn new(game: &Flockers) -> Self {
        let (geese, mut faces) = (&game.options().geese.0, [0; CARDS]);
        for (face, goose) in faces.iter_mut().zip(geese) {
            *face = geese.iter().take_while(|&other| other != goose).count() as u8;
        }
        Self {
            faces,
            luck: [Luck::default(); _],
            dealt: [(0, 0); _],
            busts: [0; _],
            distances: [[0; _]; _],
        }
    }

    #[inline(always)]
    fn decision(hands: &mut Self::Notes, before: &Position, _: Action) {
        if before.turns == 0 && before.phase == Phase::Play {
            *hands = before.hands.map(|hand| std::array::from_fn(|slot| hand.get(slot)));
        }
    }

    fn finish(
        &mut self,
        game: &Flockers,
        hands: Self::Notes,
        end: &Position,
        outcome: Outcome,
    ) -> Summary {
        let players = game.num_players();
        self.add_luck(&hands[..players], outcome);
        let tokens = &end.tokens[..players];
        for (seat, &token) in tokens.iter().enumerate() {
            self.busts[seat] += u64::from(end.bust.contains(seat));
            self.distances[seat][usize::from(token)] += 1;
        }
        let furthest = tokens.iter().copied().fold(0, u8::max);
        let level = tokens.iter().filter(|&&token| token == furthest).count() > 1;
        Summary {
            length: end.turns.into(),
            ending: end.triggered_by.is_some().into(),
            measures: [end.bust.len() as u8, tokens.iter().sum(), furthest, level.into()],
        }
    }

    fn tables(self) -> Tables {
        let by_face = |name, sum: fn(&Luck) -> i128| (name, self.luck.iter().map(sum).collect());
        vec![
            table("busts_by_seat", &self.busts),
            table("distances_by_seat", self.distances.as_flattened()),
            by_face("card_games", |luck| luck.games.into()),
            by_face("card_n", |luck| luck.n.into()),
            by_face("card_nn", |luck| luck.nn.into()),
            by_face("card_y", |luck| luck.y),
            by_face("card_ny", |luck| luck.ny),
            by_face("card_yy", |luck| luck.yy),
        ]
    }
}

impl FlockersStudy {
    fn add_luck(&mut self, hands: &[[u8; 5]], Outcome { winners, .. }: Outcome) {
        let prize = if winners.is_empty() { 0 } else { Results::WIN as i32 };
        let share = prize / winners.len().max(1) as i32;
        let face = |card: u8| usize::from(self.faces[usize::from(card)]);
        for (seat, hand) in hands.iter().enumerate() {
            let edge = hands.len() as i32 * share * i32::from(winners.contains(seat)) - prize;
            for &card in hand {
                let (n, y) = &mut self.dealt[face(card)];
                (*n, *y) = (*n + 1, *y + edge);
            }
        }
        // A face's first copy takes its sums, so that later copies add nothing.
        for &card in hands.as_flattened() {
            let (n, y) = std::mem::take(&mut self.dealt[face(card)]);
            let (n, y, luck) = (i64::from(n), i64::from(y), &mut self.luck[face(card)]);
            luck.games += u64::from(n > 0);
            luck.n += n as u64;
            luck.nn += (n * n) as u64;
            luck.y += i128::from(y);
            luck.ny += i128::from(n * y);
            luck.yy += i128::from(y * y);
        }
    }
}
