//! Where every card and token is, and what is under way.

use super::cards::Road;
use super::piles::{Card, NONE, Pile, Row, Vee};
use crate::base::bitset::{Seats, low_bits};
use crate::game::rules::Turn;
use serde::{Deserialize, Serialize};

pub(crate) const TERRAIN_DISPLAY: usize = 3;
/// A turn can navigate this often: twice in each of two inner activations.
pub(crate) const NAVIGATIONS_A_TURN: usize = 4;
/// The longest track, and then every seat navigating all it can in the last round.
const LONGEST_PATH: usize = 20 + 5 * NAVIGATIONS_A_TURN;

/// What a position waits for. The chance steps come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    /// The path's first card.
    Start,
    /// A face-up terrain card.
    Terrain,
    /// A goose for the mover's hand.
    Deal,
    /// A face-up goose.
    Display,
    /// A bird for the next place in a shuffled V.
    Decoy,
    Play,
    Activate,
    Promote,
    Shed,
    Fox,
    Drift,
    Take,
    Over,
    /// Whether to give up the juveniles, where that is a choice.
    Eagle,
}

/// A card being activated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Activation {
    pub(crate) card: Card,
    /// For the main action and for the bonus: its verbs, or none if it is spent or not on offer.
    pub(crate) unused: [u8; 2],
}

impl Activation {
    pub(crate) const NONE: Self = Self { card: NONE, unused: [0; 2] };
}

/// A position of [`Flockers`](crate::Flockers).
///
/// Whatever has no meaning in the present phase holds its starting value, so that `==` is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) hands: [Row; 5],
    pub(crate) vees: [Vee; 5],
    pub(crate) deck: Pile,
    pub(crate) discard: Pile,
    /// The cards in hands that were taken face up.
    pub(crate) public: Pile,
    pub(crate) display: Row,
    pub(crate) terrain_deck: u64,
    pub(crate) terrain_display: Row,
    /// In `Activate`: the legal effects of the main action, and of the bonus.
    pub(crate) offers: [u64; 2],
    /// In `Decoy`: the birds yet to be placed, and the places yet to be filled.
    pub(crate) unplaced: Row,
    pub(crate) unfilled: u8,
    /// Ends with `NONE`.
    pub(crate) path: [Card; LONGEST_PATH + 1],
    /// The path cards' lands, four bits each.
    pub(crate) path_lands: [u64; LONGEST_PATH.div_ceil(16)],
    pub(crate) path_len: u8,
    pub(crate) tokens: [u8; 5],
    /// The played card's activation, and an inner one; `depth` of them are under way.
    pub(crate) activations: [Activation; 2],
    pub(crate) depth: u8,
    pub(crate) turns: u32,
    pub(crate) phase: Phase,
    /// Whose turn it is. During setup, the seat being dealt to, or 0.
    pub(crate) mover: u8,
    pub(crate) bust: Seats,
    pub(crate) triggered_by: Option<u8>,
    /// Setup is over.
    pub(crate) started: bool,
    /// A graze is under way, and more birds may be shed.
    pub(crate) shedding: bool,
    pub(crate) truncated: bool,
}

impl Position {
    pub(crate) fn start(geese: usize, terrain: usize) -> Self {
        Self {
            hands: [Row::EMPTY; 5],
            vees: [Vee::EMPTY; 5],
            deck: Pile::first(geese),
            discard: Pile::default(),
            public: Pile::default(),
            display: Row::EMPTY,
            terrain_deck: low_bits(terrain),
            terrain_display: Row::EMPTY,
            offers: [0; 2],
            unplaced: Row::EMPTY,
            unfilled: 0,
            path: [NONE; LONGEST_PATH + 1],
            path_lands: [0; _],
            path_len: 0,
            tokens: [0; 5],
            activations: [Activation::NONE; 2],
            depth: 0,
            turns: 0,
            phase: Phase::Start,
            mover: 0,
            bust: Seats(0),
            triggered_by: None,
            started: false,
            shedding: false,
            truncated: false,
        }
    }

    #[inline(always)]
    pub(crate) fn turn(&self) -> Turn {
        match self.phase {
            Phase::Start | Phase::Terrain | Phase::Deal | Phase::Display | Phase::Decoy => {
                Turn::Chance
            }
            Phase::Over => Turn::Over,
            _ => Turn::Seat(self.seat()),
        }
    }

    /// The mover, as an index.
    #[inline(always)]
    pub(crate) fn seat(&self) -> usize {
        self.mover.into()
    }

    /// Whose turn it is, chance steps within the turn included.
    pub(crate) fn active(&self) -> Option<usize> {
        (self.started && self.phase != Phase::Over).then(|| self.seat())
    }

    /// The mover's V.
    #[inline(always)]
    pub(crate) fn vee(&self) -> Vee {
        self.vees[self.seat()]
    }

    /// The path card `offset + 1` ahead of the mover's token, or `NONE` just past the end.
    #[inline(always)]
    pub(crate) fn ahead(&self, offset: usize) -> Card {
        self.path[usize::from(self.tokens[self.seat()]) + offset]
    }

    pub(crate) fn path(&self) -> &[Card] {
        &self.path[..self.path_len.into()]
    }

    /// The road ahead of a seat's token.
    #[inline(always)]
    pub(crate) fn road(&self, seat: usize) -> Road {
        let token = usize::from(self.tokens[seat]);
        let word = |index: usize| u128::from(self.path_lands.get(index).copied().unwrap_or(0));
        Road(((word(token / 16) | (word(token / 16 + 1) << 64)) >> (4 * (token % 16))) as u64)
    }

    /// Adds a terrain card, which has these lands, to the path.
    #[inline(always)]
    pub(crate) fn extend_path(&mut self, card: Card, lands: u8) {
        let index = usize::from(self.path_len);
        self.path[index] = card;
        self.path_lands[index / 16] |= u64::from(lands) << (4 * (index % 16));
        self.path_len += 1;
    }

    /// The activations under way, outermost first.
    pub(crate) fn activations(&self) -> &[Activation] {
        &self.activations[..self.depth.into()]
    }

    /// The index of the innermost activation.
    #[inline(always)]
    pub(crate) fn innermost(&self) -> usize {
        usize::from(self.depth > 1)
    }

    /// The cards in `seat`'s hand that `viewer` knows.
    #[inline(always)]
    pub(crate) fn known_hand(&self, seat: usize, viewer: Option<usize>) -> Row {
        if viewer == Some(seat) { self.hands[seat] } else { self.hands[seat].among(self.public) }
    }
}
