//! The rules of Seeds.

pub(crate) mod die;
pub(crate) mod options;
pub(crate) mod save;

use super::{Choke, Seeds, SeedsOptions};
use crate::base::bitset::{Action, Seats, low_bits};
use crate::base::rng::Rng;
use crate::game::observation::with_players;
use crate::game::rules::{Game, Turn};
use std::hint::select_unpredictable;

pub(crate) const ORIENTATIONS: [&str; 3] = ["normal", "catch", "avoid"];
/// No orientation yet, or no pick yet.
pub(crate) const NONE: u8 = 3;
/// The column of a seed that is lost on the highway. Its row is 0.
pub(crate) const LOST: u8 = u8::MAX;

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
    /// The choked seeds, where that depends on when they landed.
    pub(crate) late: Seats,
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
    /// A sky with no seed in the air.
    pub(crate) const EMPTY: Self = Self {
        seeds: [Seed { row: 0, column: 0, last: NONE, pick: NONE }; 4],
        air: Seats(0),
        waiting: Seats(0),
        late: Seats(0),
    };

    pub(crate) fn start(options: &SeedsOptions) -> Self {
        let all = Seats(low_bits(options.players) as u8);
        let mut position = Self { air: all, waiting: all, ..Self::EMPTY };
        for (seed, &column) in position.seeds.iter_mut().zip(options.start.iter().flatten()) {
            seed.column = column as u8;
        }
        position
    }

    /// Whether another seed is on this seat's square.
    #[inline(always)]
    pub(crate) fn has_twin(&self, seat: usize) -> bool {
        let square = |other: usize| {
            let seed = self.seeds[other % 4];
            u16::from_le_bytes([seed.row, seed.column])
        };
        let is_twin = |offset| square(seat + offset) == square(seat);
        is_twin(1) | is_twin(2) | is_twin(3)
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

    /// An outcome of the die.
    #[inline(always)]
    pub(crate) fn draw(&self, rng: &mut Rng) -> Action {
        self.die.outcome(rng.below(self.die.tickets.len() as u64) as usize)
    }

    /// Moves every seed in the air, for an outcome of the die.
    #[inline(always)]
    pub(crate) fn roll(&self, position: &mut Position, outcome: Action) {
        with_players!(self, players => self.roll_for(players, position, outcome));
    }

    /// As `roll`. Given a constant number of players, it unrolls and stays in registers.
    #[inline(always)]
    fn roll_for(&self, players: usize, position: &mut Position, outcome: Action) {
        let (before, shadowed) = (*position, self.shadowed(position, outcome));
        for seat in 0..players.min(4) {
            let (moved, flying) = self.blow(before.seeds[seat], outcome, shadowed.contains(seat));
            let stays = !before.air.contains(seat);
            let kept = select_unpredictable(stays, before.seeds[seat].pack(), moved.pack());
            position.seeds[seat] = Seed::unpack(kept);
            position.air.0 &= !(u8::from(!flying) << seat);
        }
        position.waiting = position.air;
        if self.options.choke == Choke::Late {
            for seat in 0..players.min(4) {
                let lands =
                    before.air.contains(seat) & (position.seeds[seat].row == self.ground_row());
                position.late.0 |= u8::from(lands & position.has_twin(seat)) << seat;
            }
        }
    }

    /// The seeds whose wind is halved, since another in the air is directly upwind.
    #[inline(always)]
    pub(crate) fn shadowed(&self, position: &Position, outcome: Action) -> Seats {
        let mut shadowed = 0;
        if self.options.wind_shadow {
            let downwind = self.die.faces[outcome].signum();
            for (seat, seed) in position.seeds.iter().enumerate() {
                for (other, upwind) in position.seeds.iter().enumerate() {
                    let is_next = (upwind.row == seed.row)
                        & (upwind.column.wrapping_add_signed(downwind) == seed.column);
                    shadowed |=
                        u8::from(is_next & position.air.contains(other) & (other != seat)) << seat;
                }
            }
        }
        Seats(shadowed)
    }

    /// Where a roll takes a seed that has picked, and whether it is then still in the air.
    #[inline(always)]
    pub(crate) fn blow(&self, seed: Seed, outcome: Action, shadowed: bool) -> (Seed, bool) {
        let (right, down) = self.moves[outcome][usize::from(shadowed)][usize::from(seed.pick % 4)];
        // Whole words take fewer instructions than bytes do. The tree stops a seed at column 0.
        let ground = u32::from(self.ground_row());
        let column = (i32::from(seed.column) + i32::from(right)).max(0) as u32;
        let row = (u32::from(seed.row) + u32::from(down)).min(ground);
        let lost = column as usize >= self.options.ground.len();
        let square = select_unpredictable(lost, u32::from(LOST) << 8, row | (column << 8));
        let rest = Seed { row: 0, column: 0, last: seed.pick, pick: NONE };
        (Seed::unpack(square | rest.pack()), !lost & (row < ground))
    }

    #[inline(always)]
    pub(crate) fn ground_row(&self) -> u8 {
        self.options.height as u8 - 1
    }

    #[inline(always)]
    fn is_choked(&self, position: &Position, seat: usize) -> bool {
        ((self.options.choke == Choke::All) & position.has_twin(seat))
            | position.late.contains(seat)
    }

    #[inline(always)]
    pub(crate) fn status(&self, position: &Position, seat: usize) -> Status {
        use select_unpredictable as select;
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

    /// Numbers a seed's square and last orientation, for tables. A move out of shadow raises it.
    #[inline(always)]
    pub(crate) fn index(&self, seed: Seed) -> usize {
        let square = usize::from(seed.row) * self.options.ground.len() + usize::from(seed.column);
        4 * square + usize::from(seed.last)
    }

    /// The reverse of [`index`](Self::index).
    pub(crate) fn seed_at(&self, index: usize) -> Seed {
        let width = self.options.ground.len();
        let (row, column) = (index / 4 / width, index / 4 % width);
        Seed { row: row as u8, column: column as u8, last: index as u8 % 4, pick: NONE }
    }

    /// The seats with the furthest seedling, once no seed is in the air.
    #[inline(always)]
    pub(crate) fn furthest(&self, position: &Position) -> Seats {
        with_players!(self, players => {
            let (mut best, mut seats) = (1, 0);
            for seat in 0..players.min(4) {
                let rank = self.rank(position, seat);
                seats = select_unpredictable(rank > best, 0, seats) | (u8::from(rank >= best) << seat);
                best = best.max(rank);
            }
            Seats(seats * u8::from(position.air.is_empty()))
        })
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

/// How far right and how far down a seed goes: out of shadow and in it, by its pick.
pub(crate) type Moves = [[(i8, u8); 4]; 2];

/// A seed's wind, for a face of the die.
pub(crate) fn wind(face: i8, shadowed: bool) -> u8 {
    face.unsigned_abs() >> u8::from(shadowed)
}

pub(crate) fn moves(options: &SeedsOptions, face: i8) -> Moves {
    [false, true].map(|shadowed| {
        let wind = wind(face, shadowed);
        let caught = if options.double_catch { 2 * wind } else { wind + options.catch };
        // Only a wind from the tree gives lift.
        let sinks = u8::from(face <= 0);
        let steps = [(wind, 1), (caught, sinks), (wind.saturating_sub(options.avoid), 2), (0, 0)];
        steps.map(|(along, down)| (along as i8 * face.signum(), down))
    })
}

/// The most rounds that a game can last.
///
/// In each round a seed falls a row or gains ground, and it loses ground only as it falls. Only a
/// shadow can hold it still, and then the seed that casts the shadow moves.
pub(crate) fn most_rounds(options: &SeedsOptions) -> usize {
    let catches =
        |shadowed: usize| options.die.iter().map(move |&face| moves(options, face)[shadowed][1]);
    let gains = || catches(0).chain(catches(options.wind_shadow.into()));
    let least =
        gains().filter(|&(right, _)| right > 0).fold(2, |least, (right, _)| least.min(right));
    let back = catches(0).fold(0, |back, (right, _)| back.max(-right));
    let stalls = if gains().any(|step| step == (0, 0)) { options.players } else { 1 };
    let columns = options.ground.len() + options.height * back as usize;
    (options.height + columns / least as usize) * stalls
}

/// By column: its rank among the good squares, or 0.
pub(crate) fn ranks(ground: &str) -> [u8; 256] {
    let mut ranks = [0; 256];
    for (rank, (column, _)) in (1..).zip(ground.match_indices('g')) {
        ranks[column] = rank;
    }
    ranks
}
