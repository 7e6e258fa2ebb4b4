//! The counts that every game gets.

use super::{Outcome, Study, Summary, Tables, table};
use crate::playout::Observer;
use crate::{Action, ActionSet, Game};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How a game's row starts. Each seat's score follows, and then the study's measures.
/// `winners` has a bit for each seat, and `ending` is one past the study's if truncated.
pub(crate) const COLUMNS: [&str; 7] =
    ["game", "winners", "ending", "length", "steps", "decisions", "choices"];

/// Lengths below this are counted exactly, and longer ones by their first three digits.
const EXACT: usize = 1000;

/// One thread's findings. Whatever is about length leaves truncated games out.
pub(crate) struct Part {
    pub(crate) tables: Tables,
    /// Games by length.
    pub(crate) lengths: BTreeMap<u64, u64>,
    /// A length, and the lowest number of a game that had it.
    pub(crate) shortest: Option<(u64, u64)>,
    pub(crate) longest: Option<(u64, u64)>,
    pub(crate) first_truncated: Option<u64>,
    pub(crate) rows: Vec<i64>,
}

#[derive(Default)]
pub(super) struct Notes<N> {
    decisions: u64,
    choices: u64,
    own: N,
}

pub(super) struct Tally<'a, G, S> {
    game: &'a G,
    study: S,
    /// Games, by their set of winners.
    winners: [u64; 256],
    endings: Vec<u64>,
    /// Games, by each measure's value.
    measures: [[u64; 256]; 4],
    /// Decisions, by how many actions were legal.
    choices: [u64; ActionSet::CAPACITY + 1],
    steps: u64,
    short_games: [u64; EXACT],
    long_games: BTreeMap<u64, u64>,
    /// The long games' lengths and squared lengths, which their rounding would lose.
    long_sums: [i128; 2],
    shortest: (u64, u64),
    longest: (u64, Reverse<u64>),
    first_truncated: u64,
    rows: Option<Vec<i64>>,
}

/// No game has this number.
const NO_GAME: u64 = u64::MAX;

impl<'a, G: Game, S: Study<G>> Tally<'a, G, S> {
    pub(super) fn new(game: &'a G, rows: bool) -> Self {
        Self {
            game,
            study: S::new(game),
            winners: [0; _],
            endings: vec![0; S::ENDINGS.len() + 1],
            measures: [[0; _]; _],
            choices: [0; _],
            steps: 0,
            short_games: [0; _],
            long_games: BTreeMap::new(),
            long_sums: [0; 2],
            shortest: (u64::MAX, NO_GAME),
            longest: (0, Reverse(NO_GAME)),
            first_truncated: NO_GAME,
            rows: rows.then(Vec::new),
        }
    }

    pub(super) fn into_part(self) -> Part {
        let (mut lengths, [mut sum, mut squares]) = (self.long_games, self.long_sums);
        for (length, games) in (0_u64..).zip(self.short_games).filter(|&(_, games)| games > 0) {
            lengths.insert(length, games);
            sum += i128::from(games) * i128::from(length);
            squares += i128::from(games) * i128::from(length * length);
        }
        let mut tables = vec![
            table("winners", &self.winners[..1 << self.game.num_players()]),
            table("endings", &self.endings),
            table("choices", &self.choices),
            table("steps", &[self.steps]),
            ("length", vec![sum, squares]),
        ];
        let measures = S::MEASURES.iter().zip(&self.measures);
        tables.extend(measures.map(|(name, games)| table(name, games)));
        tables.extend(self.study.tables());
        let found = |game: &(u64, u64)| game.1 != NO_GAME;
        Part {
            tables,
            lengths,
            shortest: Some(self.shortest).filter(found),
            longest: Some((self.longest.0, self.longest.1.0)).filter(found),
            first_truncated: Some(self.first_truncated).filter(|&number| number != NO_GAME),
            rows: self.rows.unwrap_or_default(),
        }
    }

    #[inline(always)]
    fn count_length(&mut self, number: u64, length: u64) {
        if length < EXACT as u64 {
            self.short_games[length as usize] += 1;
        } else {
            self.count_long_game(length);
        }
        // A record is rare, so these branches are nearly free.
        if length <= self.shortest.0 {
            self.shortest = self.shortest.min((length, number));
        }
        if length >= self.longest.0 {
            self.longest = self.longest.max((length, Reverse(number)));
        }
    }

    #[cold]
    fn count_long_game(&mut self, length: u64) {
        let unit = 10_u64.pow(length.ilog10() + 1 - EXACT.ilog10());
        *self.long_games.entry(length / unit * unit).or_default() += 1;
        self.long_sums[0] += i128::from(length);
        self.long_sums[1] += i128::from(length).pow(2);
    }

    #[inline(never)]
    fn keep(&mut self, start: [u64; COLUMNS.len()], end: G::Position, measures: [u8; 4]) {
        let Some(rows) = &mut self.rows else { return };
        rows.extend(start.map(|value| value as i64));
        rows.extend(
            (0..self.game.num_players()).map(|seat| i64::from(self.game.score(&end, seat))),
        );
        rows.extend(measures[..S::MEASURES.len()].iter().map(|&value| i64::from(value)));
    }
}

impl<G: Game, S: Study<G>> Observer<G::Position> for Tally<'_, G, S> {
    type Notes = Notes<S::Notes>;

    #[inline(always)]
    fn decision(
        &mut self,
        notes: &mut Self::Notes,
        before: &G::Position,
        _: usize,
        choices: impl FnOnce() -> usize,
        action: Action,
    ) {
        let choices = choices();
        self.choices[choices] += 1;
        notes.decisions += 1;
        notes.choices += choices as u64;
        S::decision(&mut notes.own, before, action);
    }

    #[inline(always)]
    fn finish(&mut self, notes: Self::Notes, number: u64, end: &G::Position, steps: u64) {
        // A copy, so that lending it out does not force the playout's position into memory.
        let (Notes { decisions, choices, own }, end) = (notes, *end);
        let winners = self.game.winners(&end);
        let Summary { length, mut ending, measures } =
            self.study.finish(self.game, own, &end, Outcome { winners, steps, decisions });
        if self.game.is_truncated(&end) {
            ending = S::ENDINGS.len();
            self.first_truncated = self.first_truncated.min(number);
        } else {
            self.count_length(number, length);
        }
        self.winners[usize::from(winners.0)] += 1;
        self.endings[ending] += 1;
        self.steps += steps;
        for (games, &value) in self.measures.iter_mut().zip(&measures[..S::MEASURES.len()]) {
            games[usize::from(value)] += 1;
        }
        if self.rows.is_some() {
            let (winners, ending) = (winners.0.into(), ending as u64);
            self.keep([number, winners, ending, length, steps, decisions, choices], end, measures);
        }
    }
}
