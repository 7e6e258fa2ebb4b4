//! The counts that every game gets.

use crate::base::bitset::{Action, ActionSet};
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::series::Observer;
use crate::game::study::{MOST_KINDS, MOST_MEASURES, Outcome, Study, Summary, table};
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Lengths below this are counted exactly, and longer ones by their first three digits.
const EXACT: usize = 1000;

/// What [`Simulation::tally`](crate::Simulation::tally) counts. Whatever is about length leaves
/// truncated games out, but for the table `truncated_length`, which has their sum and sum of squares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The ways in which the rules can end a game. Truncation counts as one more, after these.
    pub endings: &'static [&'static str],
    /// The names of the game's own small numbers, such as `busts`.
    pub measures: &'static [&'static str],
    /// Lists of sums, by name: games by their set of `winners`, by `endings` and by each measure's
    /// value; decisions by their `choices`; `steps`; `length` and its square; and the game's own.
    pub tables: BTreeMap<&'static str, Vec<i128>>,
    /// What the entries of the game's own tables stand for.
    pub about: Value,
    /// Games by length. Lengths of 1000 or more keep their first three digits.
    pub lengths: BTreeMap<u64, u64>,
    /// The least length, and the lowest number of a game that had it.
    pub shortest: Option<(u64, u64)>,
    /// Likewise the greatest.
    pub longest: Option<(u64, u64)>,
    /// The lowest number of a truncated game.
    pub first_truncated: Option<u64>,
    /// If asked for, a row for each game, in no order: [`COLUMNS`](Self::COLUMNS), each seat's
    /// score, and then the measures.
    pub rows: Vec<i64>,
}

impl Tally {
    /// How a game's row starts. `winners` has a bit for each seat, and `ending` is an index.
    pub const COLUMNS: [&str; 7] =
        ["game", "winners", "ending", "length", "steps", "decisions", "choices"];

    pub(super) fn new<G: Engine>(game: &G) -> Self {
        let (endings, measures) = (G::Study::ENDINGS, G::Study::MEASURES);
        Self { endings, measures, about: G::Study::about(game), ..Self::default() }
    }
}

#[derive(Default)]
pub(super) struct Notes<N> {
    decisions: u64,
    choices: u64,
    detail: Detail,
    own: N,
}

/// What is noted of a game only on request, as it takes a look at every decision.
#[derive(Clone, Copy, Default)]
struct Detail {
    /// A hash of its decisions, which tells a repeated game.
    digest: u64,
    /// Its decisions by their kind.
    kinds: [u32; MOST_KINDS],
}

impl Detail {
    /// It is kept out of the playouts' loops, which seldom ask for it.
    #[cold]
    #[inline(never)]
    fn add<G: Engine>(&mut self, action: Action) {
        self.digest = Rng(self.digest).child(action as u64).word();
        if let Some(kind) = G::Study::kind_of(action) {
            self.kinds[kind] += 1;
        }
    }
}

/// One thread's counts.
pub(super) struct Counts<'a, G: Engine> {
    game: &'a G,
    pub(super) study: G::Study,
    /// Games, by their set of winners.
    winners: [u64; 256],
    endings: Vec<u64>,
    /// Games, by each measure's value.
    measures: [[u64; 256]; MOST_MEASURES],
    /// Decisions, by how many actions were legal.
    choices: [u64; ActionSet::CAPACITY + 1],
    steps: u64,
    short_games: [u64; EXACT],
    long_games: BTreeMap<u64, u64>,
    /// The long games' lengths and squared lengths, which their rounding would lose.
    long_sums: [i128; 2],
    truncated_sums: [i128; 2],
    shortest: (u64, u64),
    longest: (u64, Reverse<u64>),
    first_truncated: u64,
    rows: Option<Vec<i64>>,
    /// Whether each row ends with the game's [`Detail`].
    detailed: bool,
}

/// No game has this number.
const NO_GAME: u64 = u64::MAX;

impl<'a, G: Engine> Counts<'a, G> {
    pub(super) fn new(game: &'a G, rows: bool, detailed: bool) -> Self {
        Self {
            game,
            study: G::Study::new(game),
            winners: [0; _],
            endings: vec![0; G::Study::ENDINGS.len() + 1],
            measures: [[0; _]; _],
            choices: [0; _],
            steps: 0,
            short_games: [0; _],
            long_games: BTreeMap::new(),
            long_sums: [0; 2],
            truncated_sums: [0; 2],
            shortest: (u64::MAX, NO_GAME),
            longest: (0, Reverse(NO_GAME)),
            first_truncated: NO_GAME,
            rows: rows.then(Vec::new),
            detailed,
        }
    }

    pub(super) fn add_to(self, tally: &mut Tally) {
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
            ("truncated_length", self.truncated_sums.into()),
        ];
        let measures = G::Study::MEASURES.iter().zip(&self.measures);
        tables.extend(measures.map(|(name, games)| table(name, games)));
        tables.extend(self.study.tables());
        for (name, table) in tables {
            let sums = tally.tables.entry(name).or_insert_with(|| vec![0; table.len()]);
            sums.iter_mut().zip(table).for_each(|(sum, part)| *sum += part);
        }
        lengths
            .into_iter()
            .for_each(|(length, games)| *tally.lengths.entry(length).or_default() += games);
        if self.shortest.1 != NO_GAME {
            tally.shortest = tally.shortest.into_iter().chain([self.shortest]).min();
            let longest = tally.longest.into_iter().chain([(self.longest.0, self.longest.1.0)]);
            tally.longest = longest.max_by_key(|&(length, number)| (length, Reverse(number)));
        }
        let truncated = Some(self.first_truncated).filter(|&number| number != NO_GAME);
        tally.first_truncated = tally.first_truncated.into_iter().chain(truncated).min();
        tally.rows.extend(self.rows.unwrap_or_default());
    }

    #[inline(always)]
    fn count_length(&mut self, number: u64, length: u64) {
        if length < EXACT as u64 {
            self.short_games[length as usize] += 1;
        } else {
            self.count_long_game(length);
        }
        // A new shortest or longest game is rare, so these branches predict well.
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
    fn keep(
        &mut self,
        start: [u64; Tally::COLUMNS.len()],
        end: G::Position,
        measures: [u8; MOST_MEASURES],
        detail: Detail,
    ) {
        let Some(rows) = &mut self.rows else { return };
        rows.extend(start.map(|value| value as i64));
        rows.extend(
            (0..self.game.num_players()).map(|seat| i64::from(self.game.score(&end, seat))),
        );
        rows.extend(measures[..G::Study::MEASURES.len()].iter().map(|&value| i64::from(value)));
        if self.detailed {
            rows.push(detail.digest as i64);
            rows.extend(
                detail.kinds[..G::Study::KINDS.len()].iter().map(|&times| i64::from(times)),
            );
        }
    }
}

impl<G: Engine> Observer<G::Position> for Counts<'_, G> {
    type Notes = Notes<<G::Study as Study<G>>::Notes>;

    // A study can keep what it sees of a decision only in its notes.
    const SEES_STEPS: bool = size_of::<<G::Study as Study<G>>::Notes>() > 0;

    #[inline(always)]
    fn decisions(&mut self, notes: &mut Self::Notes, choices: usize, count: u64) {
        self.choices[choices] += count;
        notes.decisions += count;
        notes.choices += choices as u64 * count;
    }

    #[inline(always)]
    fn decision(
        &mut self,
        notes: &mut Self::Notes,
        before: &G::Position,
        _: usize,
        choices: impl FnOnce() -> usize,
        action: Action,
    ) {
        self.decisions(notes, choices(), 1);
        G::Study::decision(&mut notes.own, before, action);
    }

    #[inline(always)]
    fn chosen(&mut self, notes: &mut Self::Notes, action: Action) {
        if self.detailed {
            notes.detail.add::<G>(action);
        }
    }

    #[inline(always)]
    fn finish(&mut self, notes: Self::Notes, number: u64, end: &G::Position, steps: u64) {
        // A copy, so that lending it out does not force the playout's position into memory.
        let (Notes { decisions, choices, detail, own }, end) = (notes, *end);
        let winners = self.game.winners(&end);
        let Summary { length, mut ending, measures } =
            self.study.finish(self.game, own, &end, Outcome { winners, steps, decisions });
        if self.game.is_truncated(&end) {
            ending = G::Study::ENDINGS.len();
            self.first_truncated = self.first_truncated.min(number);
            self.truncated_sums[0] += i128::from(length);
            self.truncated_sums[1] += i128::from(length).pow(2);
        } else {
            self.count_length(number, length);
        }
        self.winners[usize::from(winners.0)] += 1;
        self.endings[ending] += 1;
        self.steps += steps;
        for (games, &value) in self.measures.iter_mut().zip(&measures[..G::Study::MEASURES.len()]) {
            games[usize::from(value)] += 1;
        }
        if self.rows.is_some() {
            let (winners, ending) = (winners.0.into(), ending as u64);
            self.keep(
                [number, winners, ending, length, steps, decisions, choices],
                end,
                measures,
                detail,
            );
        }
    }
}
