//! A view as a flat array, with cards given by their features.

use super::cards::{Goose, Terrain};
use super::piles::{Card, Pile, Vee};
use super::position::{HAND, NAVIGATIONS_A_TURN, Phase, Position, TERRAIN_DISPLAY};
use super::{Flockers, FlockersOptions};
use crate::base::bitset::{MAX_PLAYERS, bits};
use crate::base::cpu::Kernel;
use crate::game::observation::{Layout, observe_seats, saturate, spread};

/// Kind 4, action 5, icon 4, spot 3 (binary), bonus actions 5, bonus icons 3 × 4.
const GOOSE: usize = 33;
/// For each of the 4 lands: an area, then fox, eagle, wind and decoy.
const TERRAIN: usize = 20;
/// The bytes that one store writes. What runs over a field is overwritten by the next fields.
const WIDE: usize = 32;
const PHASES: usize = Phase::Over as usize + 1;

/// What observations need of one game's decks.
#[derive(Clone, Debug)]
pub(super) struct Features {
    pub(super) layout: Layout,
    /// By card, with 0s for an empty place, so that filling a field needs no branch.
    geese: Box<[Aligned<GOOSE>; 256]>,
    terrain: Box<[Aligned<WIDE>; 256]>,
    /// By goose: which of the deck's distinct geese it is, counted in the deck's order.
    designs: [u8; 128],
    distinct: usize,
    longest_path: usize,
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

fn terrain_features(card: &Terrain) -> [u8; WIDE] {
    let mut features = [0; WIDE];
    for (land, area) in features.chunks_mut(5).zip(card.0) {
        if let Some(area) = area {
            (land[0], land[usize::from(area)]) = (1, 1);
        }
    }
    features
}

impl Features {
    pub(super) fn new(options: &FlockersOptions) -> Self {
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
        let players = options.players;
        let longest_path = terrain.len().min(options.track + NAVIGATIONS_A_TURN * players);
        let layout = Layout::for_seats(players)
            .flags("active", &[players])
            .flags("bust", &[players])
            .flags("triggered_by", &[players])
            .counts("token", &[players], longest_path)
            .counts("hand_size", &[players], HAND)
            .flags("hands", &[players, HAND, GOOSE])
            .flags("public", &[players, HAND])
            .flags("flocks", &[players, Vee::PLACES, GOOSE])
            .flags("unplaced", &[Vee::PLACES])
            .flags("display", &[options.display, GOOSE])
            .flags("activations", &[2, GOOSE])
            .flags("uses", &[2, 2])
            .flags("path", &[longest_path, TERRAIN])
            .flags("terrain_display", &[TERRAIN_DISPLAY, TERRAIN])
            .counts("discard", &[distinct.len()], most_copies)
            .flags("phase", &[PHASES])
            .flags("shedding", &[1])
            .counts("deck", &[1], geese.len())
            .counts("terrain_deck", &[1], terrain.len())
            .counts("turns_left", &[1], options.max_turns as usize);
        Self {
            layout,
            designs,
            distinct: distinct.len(),
            longest_path,
            geese: by_card(&geese),
            terrain: by_card(&terrain),
        }
    }
}

/// A card's features, placed so that they are read from one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Aligned<const N: usize>([u8; N]);

fn by_card<const N: usize>(features: &[[u8; N]]) -> Box<[Aligned<N>; 256]> {
    Box::new(std::array::from_fn(|card| Aligned(features.get(card).copied().unwrap_or([0; N]))))
}

/// Writes into each slot of a field the features of the goose for that slot.
#[inline(always)]
fn fill(field: &mut [u8], features: &[Aligned<GOOSE>; 256], card: impl Fn(usize) -> Card) {
    for (slot, out) in field.as_chunks_mut().0.iter_mut().enumerate() {
        *out = features[usize::from(card(slot))].0;
    }
}

/// Writes some terrain cards at the start of `out`, with one store each.
#[inline(always)]
fn put_terrain<const N: usize>(out: &mut [u8], features: &[Aligned<WIDE>; 256], cards: [Card; N]) {
    let out = &mut out[..(N - 1) * TERRAIN + WIDE];
    for (slot, card) in cards.into_iter().enumerate() {
        out[slot * TERRAIN..][..WIDE].copy_from_slice(&features[usize::from(card)].0);
    }
}

/// Counts the discarded geese by design.
#[inline(always)]
fn count_discards(game: &Flockers, kernel: impl Kernel, discard: Pile, field: &mut [u8]) {
    if field.len() == game.options.geese.0.len() && field.len() >= WIDE {
        // No two geese are alike, so the counts are the pile's bits.
        let cards = discard.bits();
        for start in [0, WIDE, 2 * WIDE, 3 * WIDE].map(|start| start.min(field.len() - WIDE)) {
            field[start..][..WIDE].copy_from_slice(&kernel.bytes((cards >> start) as u32));
        }
        return;
    }
    field.fill(0);
    let designs = &game.features.designs;
    discard.iter().for_each(|card| field[usize::from(designs[usize::from(card)])] += 1);
}

#[inline(always)]
pub(super) fn observe(
    game: &Flockers,
    kernel: impl Kernel,
    players: usize,
    position: &Position,
    viewer: usize,
    privileged: bool,
    out: &mut [u8],
) {
    let features = &game.features;
    let (geese, terrain) = (&*features.geese, &*features.terrain);
    // With a constant number of players, this one check covers all the fields that go by seat.
    assert!(out.len() > players * (7 + HAND + (HAND + Vee::PLACES) * GOOSE) + Vee::PLACES);
    let mut fields = observe_seats(out, players, viewer, position.turn());
    fields.seats(position.active().into_iter().collect());
    fields.seats(position.bust);
    fields.seats(position.triggered_by.map(usize::from).into_iter().collect());
    fields.by_seat(|seat| position.tokens[seat]);
    fields.by_seat(|seat| position.hands[seat].len() as u8);
    let mut public = [[0; 8]; MAX_PLAYERS];
    for (offset, public) in public.iter_mut().enumerate().take(players) {
        let hand = position.hands[fields.seat_at(offset)];
        let (flags, shown) = hand.among::<HAND>(kernel, position.public);
        let known;
        (known, *public) =
            if privileged || offset == 0 { (hand, flags) } else { (shown, shown.filled()) };
        fill(fields.large(HAND * GOOSE), geese, |slot| known.get(slot));
    }
    for public in &public[..players] {
        fields.next(HAND).copy_from_slice(&public[..HAND]);
    }
    for offset in 0..players {
        let seat = fields.seat_at(offset);
        let mut vee = position.vees[seat];
        if position.unfilled != 0 && seat == position.seat() {
            for (place, card) in bits(position.unfilled.into()).zip(position.unplaced.iter()) {
                vee.set(place, card);
            }
        }
        fill(fields.large(Vee::PLACES * GOOSE), geese, |place| vee.get(place));
    }
    spread::<{ Vee::PLACES }>(kernel, position.unfilled.into(), fields.next(Vee::PLACES));
    for slot in 0..game.options.display {
        fill(fields.large(GOOSE), geese, |_| position.display.get(slot));
    }
    fill(fields.large(2 * GOOSE), geese, |depth| position.activations[depth].card);
    for activation in &position.activations {
        fields.next(2).copy_from_slice(&activation.unused.map(|verbs| u8::from(verbs != 0)));
    }
    // The last four may run past the path, into slots that the terrain display then overwrites.
    const { assert!(TERRAIN_DISPLAY >= 3) };
    let fours = position.path.as_chunks::<4>().0;
    for (index, &four) in fours[..features.longest_path.div_ceil(4)].iter().enumerate() {
        put_terrain(fields.ahead(index * 4 * TERRAIN, 4 * TERRAIN), terrain, four);
    }
    fields.next(features.longest_path * TERRAIN);
    let offered: [_; TERRAIN_DISPLAY] =
        std::array::from_fn(|slot| position.terrain_display.get(slot));
    // Three cache lines cover the rest of the row, and a constant size needs no loop.
    put_terrain(fields.ahead(0, 3 * 64), terrain, offered);
    fields.next(TERRAIN_DISPLAY * TERRAIN);
    count_discards(game, kernel, position.discard, fields.next(features.distinct));
    spread::<PHASES>(kernel, 1 << position.phase as u32, fields.next(PHASES));
    fields.next(4).copy_from_slice(&[
        position.shedding.into(),
        position.deck.len() as u8,
        position.terrain_deck.count_ones() as u8,
        saturate(game.options.max_turns - position.turns),
    ]);
}
