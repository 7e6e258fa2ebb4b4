//! A view as a flat array, with cards given by their features.

use crate::base::bitset::{MAX_PLAYERS, bits};
use crate::base::cpu::{prefetch, simd_level, spread};
use crate::game::observation::{Fields, Layout, Viewer, observe_seats, saturate};
use crate::games::flockers::rules::cards::{Goose, Terrain};
use crate::games::flockers::rules::piles::{Card, Pile, Vee};
use crate::games::flockers::rules::position::{
    NAVIGATIONS_A_TURN, Phase, Position, TERRAIN_DISPLAY,
};
use crate::games::flockers::{Eagle, Flockers, FlockersOptions};
use fearless_simd::{Simd, dispatch};

/// Kind 4, action 5, icon 4, spot 3 (binary), bonus actions 5, bonus icons 3 × 4.
const GOOSE: usize = 33;
/// For each of the 4 lands: an area, then fox, eagle, wind and decoy.
pub(super) const TERRAIN: usize = 20;
/// The slots at the start of the path, which are written whether or not they hold cards.
const NEAR: usize = 8;

/// The sizes that options change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shape {
    players: usize,
    hand: usize,
    phases: usize,
    display: usize,
    longest_path: usize,
    geese: usize,
    /// How many of the geese are distinct.
    designs: usize,
    size: usize,
}

/// The default game's. Its observations are compiled apart, with no loops and no checks of lengths.
const USUAL: Shape = Shape {
    players: 2,
    hand: 5,
    phases: 13,
    display: 3,
    longest_path: 18,
    geese: 80,
    designs: 80,
    size: 1509,
};

/// What observations need of one game's decks.
#[derive(Clone, Debug)]
pub(crate) struct Features {
    pub(crate) layout: Layout,
    geese: Table<GOOSE, GOOSE>,
    pub(super) terrain: Table<TERRAIN, 32>,
    /// By goose: which of the deck's distinct geese it is, counted in the deck's order.
    designs: [u8; 128],
    shape: Shape,
}

fn goose_features(goose: &Goose) -> [u8; GOOSE] {
    let ones = [goose.kind]
        .into_iter()
        .chain(goose.verb.map(|verb| 4 + verb))
        .chain(goose.land.map(|land| 9 + land))
        .chain(bits(goose.spot.into()).map(|digit| 13 + digit as u8))
        .chain(goose.bonus_verbs.iter().map(|verb| 16 + verb))
        .chain(goose.bonus_lands.iter().zip([21, 25, 29]).map(|(land, first)| first + land));
    let mut features = [0; GOOSE];
    ones.for_each(|index| features[usize::from(index)] = 1);
    features
}

fn terrain_features(card: &Terrain) -> [u8; TERRAIN] {
    let mut features = [0; TERRAIN];
    for (land, area) in features.chunks_mut(5).zip(card.0) {
        if let Some(area) = area {
            (land[0], land[usize::from(area)]) = (1, 1);
        }
    }
    features
}

impl Features {
    pub(crate) fn new(options: &FlockersOptions) -> Self {
        let geese: Vec<_> = options.geese.0.iter().map(goose_features).collect();
        let terrain: Vec<_> = options.terrain.0.iter().map(terrain_features).collect();
        let mut distinct = Vec::new();
        let mut designs = [0; 128];
        for (design, goose) in designs.iter_mut().zip(&geese) {
            if !distinct.contains(&goose) {
                distinct.push(goose);
            }
            *design = distinct.iter().take_while(|&&other| other != goose).count() as u8;
        }
        let copies = |goose| geese.iter().filter(|&other| other == goose).count();
        let most_copies = geese.iter().map(copies).fold(1, usize::max);
        let FlockersOptions { players, hand, .. } = *options;
        let phases =
            1 + if options.eagle == Eagle::Optional { Phase::Eagle } else { Phase::Over } as usize;
        let longest_path = terrain.len().min(options.track + NAVIGATIONS_A_TURN * players);
        let layout = Layout::for_seats(players)
            .flags("active", &[players])
            .flags("bust", &[players])
            .flags("triggered_by", &[players])
            .counts("token", &[players], longest_path)
            .counts("hand_size", &[players], hand)
            .flags("hands", &[players, hand, GOOSE])
            .flags("public", &[players, hand])
            .flags("flocks", &[players, Vee::PLACES, GOOSE])
            .flags("unplaced", &[Vee::PLACES])
            .flags("display", &[options.display, GOOSE])
            .flags("activations", &[2, GOOSE])
            .flags("uses", &[2, 2])
            .flags("path", &[longest_path, TERRAIN])
            .flags("terrain_display", &[TERRAIN_DISPLAY, TERRAIN])
            .counts("discard", &[distinct.len()], most_copies)
            .flags("phase", &[phases])
            .flags("shedding", &[1])
            .counts("deck", &[1], geese.len())
            .counts("terrain_deck", &[1], terrain.len())
            .counts("turns_left", &[1], options.max_turns as usize);
        let shape = Shape {
            players,
            hand,
            phases,
            display: options.display,
            longest_path,
            geese: geese.len(),
            designs: distinct.len(),
            size: layout.size,
        };
        Self { layout, designs, shape, geese: Table::new(&geese), terrain: Table::new(&terrain) }
    }
}

/// By card: its `N` features, padded to the `WIDE` bytes that are copied. An empty place has 0s, so
/// that filling a field needs no branch.
#[derive(Clone, Debug)]
pub(super) struct Table<const N: usize, const WIDE: usize>(Box<[Aligned<WIDE>; 256]>);

/// A card's features, placed so that they are read from one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Aligned<const N: usize>([u8; N]);

impl<const N: usize, const WIDE: usize> Table<N, WIDE> {
    fn new(cards: &[[u8; N]]) -> Self {
        let mut table = Box::new([Aligned([0; WIDE]); 256]);
        for (entry, features) in table.iter_mut().zip(cards) {
            entry.0[..N].copy_from_slice(features);
        }
        Self(table)
    }

    /// Fills a field that has so many slots for cards.
    #[inline(always)]
    pub(super) fn put(&self, fields: &mut Fields<'_>, slots: usize, card: impl Fn(usize) -> Card) {
        fields.wide(
            slots * N,
            (slots - 1) * N + WIDE,
            #[inline(always)]
            |out| {
                // A batch's rows follow one another in memory, so this is a part of a later one.
                (0..(slots * N + 32) / 64)
                    .for_each(|line| prefetch(out.as_ptr().wrapping_add(4096 + 64 * line)));
                let features = |slot| &self.0[usize::from(card(slot))].0;
                // Stores take the time. A goose is a vector and a byte, so two share one for their bytes.
                let pairs = if N == GOOSE { slots / 2 } else { 0 };
                for (pair, out) in (0..pairs).zip(out.chunks_exact_mut(2 * N)) {
                    let (first, second) = (features(2 * pair), features(2 * pair + 1));
                    out[..N - 1].copy_from_slice(&first[..N - 1]);
                    out[N - 1..][..2].copy_from_slice(&[first[N - 1], second[0]]);
                    out[N + 1..].copy_from_slice(&second[1..N]);
                }
                for slot in 2 * pairs..slots {
                    out[slot * N..][..WIDE].copy_from_slice(features(slot));
                }
            },
        );
    }
}

/// Counts the discarded geese by design.
#[inline(always)]
fn count_discards(game: &Flockers, simd: impl Simd, shape: Shape, discard: Pile, field: &mut [u8]) {
    if shape.designs == shape.geese && field.len() >= 64 {
        // No two geese are alike, so the counts are the pile's bits.
        for start in [0, field.len() - 64] {
            field[start..][..64].copy_from_slice(&spread(simd, (discard.bits() >> start) as u64));
        }
        return;
    }
    field.fill(0);
    let designs = &game.features.designs;
    discard.iter().for_each(|card| field[usize::from(designs[usize::from(card)])] += 1);
}

pub(crate) fn observe(game: &Flockers, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
    dispatch!(simd_level(), simd => match game.features.shape {
        USUAL => observe_all(game, simd, USUAL, positions, viewer, out),
        shape => observe_all(game, simd, shape, positions, viewer, out),
    });
}

#[inline(always)]
fn observe_all(
    game: &Flockers,
    simd: impl Simd,
    shape: Shape,
    positions: &[Position],
    viewer: Viewer,
    out: &mut [u8],
) {
    let (geese, terrain) = (&game.features.geese, &game.features.terrain);
    let Shape { players, .. } = shape;
    for (position, out) in positions.iter().zip(out.chunks_exact_mut(shape.size)) {
        let turn = position.turn();
        let fields = &mut observe_seats(out, players, viewer.seat(turn), turn);
        fields.seats(position.active().into_iter().collect());
        fields.seats(position.bust);
        fields.seats(position.triggered_by.map(usize::from).into_iter().collect());
        fields.by_seat(|seat| position.tokens[seat]);
        fields.by_seat(|seat| position.hands[seat].len() as u8);
        let mut public = [[0; 8]; MAX_PLAYERS];
        for (offset, public) in public.iter_mut().enumerate().take(players) {
            let mut hand = position.hands[fields.seat_at(offset)];
            let flags = hand.flag_among(simd, position.public);
            *public = flags.to_le_bytes();
            if offset > 0 && !viewer.privileged {
                hand = hand.flagged(shape.hand, flags);
                *public = hand.filled();
            }
            geese.put(fields, shape.hand, |slot| hand.get(slot));
        }
        for public in &public[..players] {
            fields.next(shape.hand).copy_from_slice(&public[..shape.hand]);
        }
        for offset in 0..players {
            let seat = fields.seat_at(offset);
            let mut vee = position.vees[seat];
            if position.unfilled != 0 && seat == position.seat() {
                for (place, card) in bits(position.unfilled.into()).zip(position.unplaced.iter()) {
                    vee.set(place, card);
                }
            }
            geese.put(fields, Vee::PLACES, |place| vee.get(place));
        }
        fields.flags(Vee::PLACES, position.unfilled);
        geese.put(fields, shape.display, |slot| position.display.get(slot));
        geese.put(fields, 2, |depth| position.activations[depth].card);
        for activation in &position.activations {
            fields.next(2).copy_from_slice(&activation.unused.map(|verbs| u8::from(verbs != 0)));
        }
        // Most of the path is empty for most of a game.
        let near = shape.longest_path.min(NEAR);
        terrain.put(fields, near, |slot| position.path[slot]);
        if usize::from(position.path_len) > near {
            terrain.put(fields, shape.longest_path - near, |slot| position.path[near + slot]);
        } else {
            fields.zeros(TERRAIN * (shape.longest_path - near));
        }
        terrain.put(fields, TERRAIN_DISPLAY, |slot| position.terrain_display.get(slot));
        count_discards(game, simd, shape, position.discard, fields.next(shape.designs));
        let [early, late] = (1_u16 << position.phase as u32).to_le_bytes();
        fields.flags(8, early);
        fields.flags(shape.phases - 8, late);
        fields.next(4).copy_from_slice(&[
            position.shedding.into(),
            position.deck.len() as u8,
            position.terrain_deck.count_ones() as u8,
            saturate(game.options.max_turns - position.turns),
        ]);
    }
}

#[test]
fn the_usual_shape_is_the_default_games() {
    assert_eq!(Features::new(&FlockersOptions::default()).shape, USUAL);
}
