//! The rules of Seeds.

pub(crate) mod options;
pub(crate) mod save;

use super::Seeds;
use crate::base::bitset::{Action, Seats, low_bits};
use crate::base::rng::Rng;
use crate::game::observation::with_players;
use crate::game::rules::{Game, Turn};

pub(crate) const ORIENTATIONS: [&str; 3] = ["normal", "catch", "avoid"];
/// No orientation yet, or no pick yet.
pub(crate) const NONE: u8 = 3;
/// The column of a seed that is lost on the highway. Its row is 0.
pub(crate) const LOST: u8 = u8::MAX;
pub(crate) const DIE: usize = 6;

/// The name of a pick or a last orientation, if there is one.
pub(crate) fn orientation(code: u8) -> Option<&'static str> {
    ORIENTATIONS.get(usize::from(code)).copied()
}

/// One seat's seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub(crate) struct Seed {
    pub(crate) row: u8,
    pub(crate) column: u8,
    /// The orientation of its last move.
    pub(crate) last: u8,
    /// The orientation for the coming roll.
    pub(crate) pick: u8,
}

impl Seed {
    /// Its fields in order, a byte each.
    #[inline(always)]
    pub(crate) fn pack(self) -> u32 {
        u32::from_le_bytes([self.row, self.column, self.last, self.pick])
    }

    #[inline(always)]
    pub(crate) fn unpack(bytes: u32) -> Self {
        let [row, column, last, pick] = bytes.to_le_bytes();
        Self { row, column, last, pick }
    }
}

/// A position of [`Seeds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) seeds: [Seed; 4],
    /// The seats whose seeds are in the air.
    pub(crate) air: Seats,
    /// Those of them that have yet to pick.
    pub(crate) waiting: Seats,
}

/// What has become of a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Air,
    Seedling,
    /// Alone, on ground that is not good.
    Barren,
    Choked,
    Lost,
}

impl Position {
    #[inline(always)]
    pub(crate) fn start(players: usize) -> Self {
        let all = Seats(low_bits(players) as u8);
        let seed = Seed { row: 0, column: 0, last: NONE, pick: NONE };
        Self { seeds: [seed; 4], air: all, waiting: all }
    }

    #[inline(always)]
    pub(crate) fn turn(&self) -> Turn {
        match (self.waiting.0, self.air.0) {
            (0, 0) => Turn::Over,
            (0, _) => Turn::Chance,
            (waiting, _) => Turn::Seat(waiting.trailing_zeros() as usize % 4),
        }
    }

    #[inline(always)]
    pub(crate) fn pick(&mut self, seat: usize, orientation: Action) {
        self.seeds[seat].pick = orientation as u8;
        self.waiting.0 &= !(1 << seat);
    }
}

impl Seeds {
    /// The orientations that a seed may pick, as bits.
    #[inline(always)]
    pub(crate) fn choices(&self, seed: Seed) -> u64 {
        if self.options.no_repeat { 0b111 & !(1 << seed.last) } else { 0b111 }
    }

    /// Moves every seed in the air.
    #[inline(always)]
    pub(crate) fn roll(&self, position: &mut Position, die: u8) {
        with_players!(self, players => self.roll_for(players, position, die));
    }

    /// As `roll`. Given a constant number of players, it unrolls and stays in registers.
    #[inline(always)]
    fn roll_for(&self, players: usize, position: &mut Position, die: u8) {
        let before = *position;
        let wind = self.winds(&before, die);
        for seat in 0..players.min(4) {
            let (moved, flying) = self.blow(before.seeds[seat], wind(seat));
            let stays = !before.air.contains(seat);
            let kept =
                std::hint::select_unpredictable(stays, before.seeds[seat].pack(), moved.pack());
            position.seeds[seat] = Seed::unpack(kept);
            position.air.0 &= !(u8::from(!flying) << seat);
        }
        position.waiting = position.air;
    }

    /// By seat, the wind that a roll gives its seed.
    #[inline(always)]
    pub(crate) fn winds(&self, position: &Position, die: u8) -> impl Fn(usize) -> u8 + use<> {
        let shadowed = if self.options.wind_shadow { Self::shadowed(*position) } else { Seats(0) };
        move |seat| die >> u8::from(shadowed.contains(seat))
    }

    /// The seeds whose wind is halved, since another in the air is directly upwind.
    fn shadowed(position: Position) -> Seats {
        let is_shadowed = |&seat: &usize| {
            let seed = position.seeds[seat];
            let mut flying = position.air.iter().map(|other| position.seeds[other]);
            flying.any(|other| other.row == seed.row && other.column + 1 == seed.column)
        };
        position.air.iter().filter(is_shadowed).collect()
    }

    /// Where a wind takes a seed that has picked, and whether it is then still in the air.
    #[inline(always)]
    pub(crate) fn blow(&self, seed: Seed, wind: u8) -> (Seed, bool) {
        let (right, down) = self.moves[usize::from(seed.pick % 4)][usize::from(wind % 8)];
        // Whole words take fewer instructions than bytes do.
        let ground = u32::from(self.ground_row());
        let column = u32::from(seed.column) + u32::from(right);
        let row = (u32::from(seed.row) + u32::from(down)).min(ground);
        let lost = column as usize >= self.options.ground.len();
        let square =
            std::hint::select_unpredictable(lost, u32::from(LOST) << 8, row | (column << 8));
        let rest = Seed { row: 0, column: 0, last: seed.pick, pick: NONE };
        (Seed::unpack(square | rest.pack()), !lost & (row < ground))
    }

    #[inline(always)]
    pub(crate) fn ground_row(&self) -> u8 {
        self.options.height as u8 - 1
    }

    #[inline(always)]
    fn is_choked(&self, position: &Position, seat: usize) -> bool {
        let square = |other: usize| {
            let seed = position.seeds[other % 4];
            u16::from_le_bytes([seed.row, seed.column])
        };
        let is_twin = |offset| square(seat + offset) == square(seat);
        is_twin(1) | is_twin(2) | is_twin(3)
    }

    #[inline(always)]
    pub(crate) fn status(&self, position: &Position, seat: usize) -> Status {
        use std::hint::select_unpredictable as select;
        let alone = select(self.rank(position, seat) > 0, Status::Seedling, Status::Barren);
        let landed = select(self.is_choked(position, seat), Status::Choked, alone);
        let down = select(position.seeds[seat].column == LOST, Status::Lost, landed);
        select(position.air.contains(seat), Status::Air, down)
    }

    /// A seedling's rank among the good squares, and 0 for any other seed.
    #[inline(always)]
    pub(crate) fn rank(&self, position: &Position, seat: usize) -> u8 {
        let seed = position.seeds[seat];
        let grows = (seed.row == self.ground_row()) & !self.is_choked(position, seat);
        self.ranks[usize::from(seed.column)] * u8::from(grows)
    }

    /// The rank of the furthest seedling so far, or 0.
    #[inline(always)]
    pub(crate) fn rank_to_beat(&self, position: &Position) -> u8 {
        (0..self.options.players).map(|seat| self.rank(position, seat)).fold(0, u8::max)
    }

    /// Numbers a seed's square and last orientation, for tables. Every move leads to a higher number.
    #[inline(always)]
    pub(crate) fn index(&self, seed: Seed) -> usize {
        let square = usize::from(seed.column) * self.options.height + usize::from(seed.row);
        4 * square + usize::from(seed.last)
    }

    /// The reverse of [`index`](Self::index).
    pub(crate) fn seed_at(&self, index: usize) -> Seed {
        let (column, row) = (index / 4 / self.options.height, index / 4 % self.options.height);
        Seed { row: row as u8, column: column as u8, last: index as u8 % 4, pick: NONE }
    }

    /// The seat with the furthest seedling, once no seed is in the air.
    #[inline(always)]
    pub(crate) fn furthest(&self, position: &Position) -> Seats {
        let mut best = 0;
        for seat in 0..4 {
            if seat < self.options.players {
                best = best.max((u16::from(self.rank(position, seat)) << 8) | (1 << seat));
            }
        }
        Seats(best as u8 * u8::from((best > 0xff) & position.air.is_empty()))
    }

    /// Whether `viewer` cannot know what `seat` has picked.
    #[inline(always)]
    pub(crate) fn is_sealed(
        &self,
        position: &Position,
        seat: usize,
        viewer: Option<usize>,
    ) -> bool {
        self.options.simultaneous & (position.seeds[seat].pick != NONE) & (viewer != Some(seat))
    }

    pub(crate) fn determinize_picks(&self, position: &mut Position, viewer: usize, rng: &mut Rng) {
        for seat in 0..self.options.players {
            if self.is_sealed(position, seat, Some(viewer)) {
                position.seeds[seat].pick = self.random_pick(position.seeds[seat], rng.word());
            }
        }
    }

    #[inline(always)]
    pub(crate) fn random_pick(&self, seed: Seed, word: u64) -> u8 {
        if self.options.no_repeat && seed.last != NONE {
            let pick = crate::base::rng::choose(word, 2) as u8;
            pick + u8::from(pick >= seed.last)
        } else {
            crate::base::rng::choose(word, 3) as u8
        }
    }
}

/// By orientation and wind: how far right, and how far down.
pub(crate) fn moves(double_catch: bool) -> [[(u8, u8); 8]; 4] {
    let by_wind = |step: &dyn Fn(u8) -> (u8, u8)| std::array::from_fn(|wind| step(wind as u8));
    [
        by_wind(&|wind| (wind, 1)),
        by_wind(&|wind| (if double_catch { 2 * wind } else { wind + 2 }, 0)),
        by_wind(&|wind| (wind.saturating_sub(2), 2)),
        [(0, 0); 8],
    ]
}

/// By column: its rank among the good squares, or 0.
pub(crate) fn ranks(ground: &str) -> [u8; 256] {
    let mut ranks = [0; 256];
    for (rank, (column, _)) in (1..).zip(ground.match_indices('g')) {
        ranks[column] = rank;
    }
    ranks
}
