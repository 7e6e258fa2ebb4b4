//! The layout of action ids.

use super::piles::Vee;
use crate::base::bitset::{Action, ActionSet, low_bits};

pub(crate) const PLAY: Action = 0;
pub(crate) const MAIN: Action = 15;
pub(crate) const BONUS: Action = 79;
pub(crate) const DONE: Action = 143;
pub(crate) const SHED: Action = 144;
pub(crate) const FOX: Action = 151;
pub(crate) const PROMOTE: Action = 158;
pub(crate) const DRIFT: Action = 160;
pub(crate) const TAKE: Action = 164;
pub(crate) const TAKE_DECK: Action = 169;
/// House rules' ids come last: the plays of a sixth and a seventh card, and the eagle's two choices.
pub(crate) const MORE_PLAYS: Action = 170;
pub(crate) const EAGLE_DISCARD: Action = 176;
pub(crate) const EAGLE_KEEP: Action = 177;

/// Where a card can be played: as the lead, or at the end of the left or the right branch.
const ENDS: usize = 3;
/// Times a set of ends, this is the same ends for each slot of any hand.
const EACH_SLOT: u64 = 0o1111111;

/// The id that plays the card in a slot of the hand.
#[inline(always)]
pub(crate) fn play(slot: usize, end: usize) -> Action {
    let index = ENDS * slot + end;
    if index < MAIN { index } else { index - MAIN + MORE_PLAYS }
}

/// The reverse of [`play`].
#[inline(always)]
pub(crate) fn slot_and_end(action: Action) -> (usize, usize) {
    let index = if action < MAIN { action } else { action + MAIN - MORE_PLAYS };
    (index / ENDS, index % ENDS)
}

/// The ids that play any card of a hand to any of a set of ends.
#[inline(always)]
pub(crate) fn plays(hand: usize, ends: u64) -> ActionSet {
    let all = (EACH_SLOT * ends) & low_bits(ENDS * hand);
    ActionSet::from_word(PLAY, all & low_bits(MAIN)).with_word(MORE_PLAYS, all >> MAIN)
}

// Effects, counted from `MAIN` or from `BONUS`. All 64 of them make one word.
pub(crate) const LONGEST_FLIGHT: usize = 16;
pub(crate) const NAVIGATE: usize = 32;
pub(crate) const GRAZE: usize = 35;
pub(crate) const SWAP: usize = 42;
pub(crate) const LEAD: usize = 63;

/// The pairs of places in a V, in the order of the swap effects.
pub(crate) const PAIRS: [(u8, u8); 21] = {
    let (mut pairs, mut count, mut index) = ([(0, 0); 21], 0, 0);
    while index < Vee::PLACES * Vee::PLACES {
        let (first, second) = (index / Vee::PLACES, index % Vee::PLACES);
        if first < second {
            pairs[count] = (first as u8, second as u8);
            count += 1;
        }
        index += 1;
    }
    pairs
};

/// By the places that hold birds: the graze, swap and lead effects that are possible.
pub(crate) static EFFECTS_ON_BIRDS: [u64; 128] = {
    let (mut table, mut places) = ([0; 128], 1);
    while places < 128 {
        table[places] = ((places as u64) << GRAZE) | (1 << LEAD);
        let mut pair = 0;
        while pair < PAIRS.len() {
            let both = (places >> PAIRS[pair].0) & (places >> PAIRS[pair].1) & 1;
            table[places] |= (both as u64) << (SWAP + pair);
            pair += 1;
        }
        places += 1;
    }
    table
};

/// By set of verbs: all their effects.
pub(crate) static EFFECTS_OF_VERBS: [u64; 32] = {
    let starts = [0, NAVIGATE, GRAZE, SWAP, LEAD];
    let (mut table, mut index) = ([0; 32], 0);
    while index < 32 * 5 {
        let (verbs, verb) = (index / 5, index % 5);
        if (verbs >> verb) & 1 != 0 {
            let later = if verb < 4 { u64::MAX << starts[verb + 1] } else { 0 };
            table[verbs] |= (u64::MAX << starts[verb]) ^ later;
        }
        index += 1;
    }
    table
};

/// By action id: 0 to 4 for an effect, as the index of its verb, and 5 for any other.
pub(crate) static VERB_OF_ACTION: [u8; 256] = {
    let (mut table, mut action) = ([5; 256], MAIN);
    while action < DONE {
        table[action] = match (action - MAIN) % 64 {
            ..NAVIGATE => 0,
            NAVIGATE..GRAZE => 1,
            GRAZE..SWAP => 2,
            SWAP..LEAD => 3,
            LEAD.. => 4,
        };
        action += 1;
    }
    table
};

/// What an effect does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Fly { side: usize, cards: usize },
    Navigate { slot: usize },
    Graze { place: usize },
    Swap { places: (usize, usize) },
    Lead,
}

impl Effect {
    /// For an id from `MAIN` to before `DONE`: 0 for main or 1 for bonus, and the effect.
    #[inline(always)]
    pub(crate) fn decode(action: Action) -> (usize, Self) {
        let (usage, effect) = ((action - MAIN) / 64, (action - MAIN) % 64);
        let effect = match effect {
            ..NAVIGATE => {
                Self::Fly { side: effect / LONGEST_FLIGHT, cards: effect % LONGEST_FLIGHT + 1 }
            }
            NAVIGATE..GRAZE => Self::Navigate { slot: effect - NAVIGATE },
            GRAZE..SWAP => Self::Graze { place: effect - GRAZE },
            SWAP..LEAD => {
                let (first, second) = PAIRS[effect - SWAP];
                Self::Swap { places: (first.into(), second.into()) }
            }
            LEAD.. => Self::Lead,
        };
        (usage, effect)
    }
}
