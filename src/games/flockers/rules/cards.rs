//! What is printed on the cards, and the tables that the rules read it from.

use arrayvec::ArrayVec;

pub(crate) const KINDS: [&str; 4] = ["white", "blue", "grey", "yellow"];
pub(crate) const VERBS: [&str; 5] = ["fly", "navigate", "graze", "swap", "lead"];
pub(crate) const LANDS: [&str; 4] = ["forest", "lake", "mountain", "field"];
/// What an area can be: plain, or an encounter.
pub(crate) const AREAS: [&str; 5] = ["x", "fox", "eagle", "wind", "decoy"];

// The verbs, as bits of a set.
pub(crate) const FLY: u8 = 1;
pub(crate) const NAVIGATE: u8 = 1 << 1;
pub(crate) const GRAZE: u8 = 1 << 2;
pub(crate) const SWAP: u8 = 1 << 3;
pub(crate) const LEAD: u8 = 1 << 4;

// The encounters, as indexes of `AREAS`.
pub(crate) const FOX: u8 = 1;
pub(crate) const EAGLE: u8 = 2;
pub(crate) const WIND: u8 = 3;
pub(crate) const DECOY: u8 = 4;

/// A goose card. Its fields index the lists of names above.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Goose {
    pub(crate) kind: u8,
    pub(crate) verb: Option<u8>,
    pub(crate) land: Option<u8>,
    /// 0 if there is no bonus.
    pub(crate) spot: u8,
    pub(crate) bonus_verbs: ArrayVec<u8, 2>,
    pub(crate) bonus_lands: ArrayVec<u8, 3>,
}

/// A terrain card: by land, its area if it has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Terrain(pub(crate) [Option<u8>; 4]);

impl Terrain {
    /// The lands on which it has an area, as bits.
    pub(crate) fn lands(self) -> u8 {
        (0..4).fold(0, |lands, land| lands | (u8::from(self.0[land].is_some()) << land))
    }

    /// Whether the path may start with it.
    pub(crate) fn can_start(self) -> bool {
        self.lands().count_ones() >= 2
    }
}

/// A goose card, ready for the rules. The default stands for no card, and adds nothing to anything.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Bird {
    /// 1 in the byte of its kind, so that a sum counts each kind.
    pub(crate) tally: u32,
    /// With the bonus not live, and live: its icons in order, four bits each, one of them set.
    pub(crate) icons: [u16; 2],
    /// How many bits those fill.
    pub(crate) icon_bits: [u8; 2],
    pub(crate) kind: u8,
    pub(crate) spot: u8,
    /// Sets of verbs.
    pub(crate) main: u8,
    pub(crate) bonus: u8,
    shows_graze: bool,
    /// The lands on which a flight that it leads might start, as bits.
    pub(crate) first_lands: u8,
}

impl Bird {
    pub(crate) fn new(goose: &Goose) -> Self {
        let pack = |lands: &[u8]| {
            let all = goose.land.iter().chain(lands);
            all.fold((0, 0), |(icons, bits), land| (icons | (1 << (bits + land)), bits + 4))
        };
        let (plain, live) = (pack(&[]), pack(&goose.bonus_lands));
        let main = goose.verb.map_or(0, |verb| 1 << verb);
        let bonus = goose.bonus_verbs.iter().fold(0, |verbs, verb| verbs | (1 << verb));
        Self {
            tally: 1 << (8 * goose.kind),
            icons: [plain.0, live.0],
            icon_bits: [plain.1, live.1],
            kind: goose.kind,
            spot: goose.spot,
            main,
            bonus,
            shows_graze: (main | bonus) & GRAZE != 0,
            first_lands: goose.land.map_or(0b1111, |land| 1 << land),
        }
    }

    /// Whether its bonus is live in a V with this sum of tallies.
    #[inline(always)]
    pub(crate) fn is_live(&self, tally: u32) -> bool {
        (tally >> (8 * self.kind)) as u8 >= self.spot
    }

    /// The verbs of its main action and of its bonus, if it is activated in such a V.
    #[inline(always)]
    pub(crate) fn verbs(&self, tally: u32) -> [u8; 2] {
        [self.main, self.bonus * u8::from(self.is_live(tally))]
    }

    #[inline(always)]
    pub(crate) fn is_juvenile(&self) -> bool {
        self.kind >= 2
    }

    #[inline(always)]
    pub(crate) fn shows_graze(&self) -> bool {
        self.shows_graze
    }
}

/// The lands of up to 16 path cards ahead of a token, four bits each, the nearest lowest.
#[derive(Clone, Copy)]
pub(crate) struct Road(pub(crate) u64);

impl Road {
    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        (u64::BITS - self.0.leading_zeros()).div_ceil(4) as usize
    }

    /// How many cards a flight path can cross: those before the first that lacks its icon.
    #[inline(always)]
    pub(crate) fn reach(self, icons: u64) -> usize {
        const LOWS: u64 = 0x1111_1111_1111_1111;
        let both = icons & self.0;
        let pairs = both | (both >> 2);
        (!(pairs | (pairs >> 1)) & LOWS).trailing_zeros() as usize / 4
    }
}
