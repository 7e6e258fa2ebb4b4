//! A view as a flat array. Each entry tests one of 16 bytes, so SIMD makes a whole vector at once.

use crate::base::cpu::simd_level;
use crate::game::observation::{Layout, Viewer};
use crate::games::seeds::rules::Position;
use crate::games::seeds::{Choke, Seeds, SeedsOptions};
use fearless_simd::{dispatch, prelude::*, u8x32, u32x4};

const WIDE: usize = 32;

// The bytes of a seed, and the flags in the last of them.
const ROW: u8 = 0;
const COLUMN: u8 = 1;
const LAST: u8 = 2;
const PICK: u8 = 3;
const NO_PICK: u8 = 4;
const TO_MOVE: u8 = 8;

/// Some entries of an observation. Each is 1 if `bytes[index] & mask == value`.
#[derive(Clone, Debug)]
#[repr(align(32))]
struct Tests {
    indexes: [u8; WIDE],
    masks: [u8; WIDE],
    values: [u8; WIDE],
}

#[derive(Clone, Debug)]
pub(crate) struct Features {
    pub(crate) layout: Layout,
    /// By whether it sees every secret, and by observer.
    tests: [Vec<Vec<Tests>>; 2],
}

impl Features {
    pub(crate) fn new(options: &SeedsOptions) -> Self {
        let players = options.players;
        let mut layout = Layout::for_seats(players)
            .flags("row", &[players, options.height])
            .flags("column", &[players, options.ground.len()])
            .flags("orientation", &[players, 3])
            .flags("pick", &[players, 4]);
        if options.choke == Choke::Late {
            layout = layout.flags("choked", &[players]);
        }
        let by_observer = |hides| (0..players).map(|seat| tests(options, seat, hides)).collect();
        Self { layout, tests: [by_observer(options.simultaneous), by_observer(false)] }
    }
}

fn tests(options: &SeedsOptions, observer: usize, hides: bool) -> Vec<Tests> {
    let (players, observer) = (options.players as u8, observer as u8);
    let seats = (0..players).map(|offset| (observer + offset) % players);
    let always = |is_set: bool| [0, 0, u8::from(!is_set)];
    let mut all: Vec<_> = (0..players).map(|seat| always(seat == observer)).collect();
    all.extend(seats.clone().map(|seat| [4 * seat + PICK, TO_MOVE, TO_MOVE]));
    for (byte, values) in [(ROW, options.height), (COLUMN, options.ground.len()), (LAST, 3)] {
        for seat in seats.clone() {
            all.extend((0..values as u8).map(|value| [4 * seat + byte, u8::MAX, value]));
        }
    }
    for seat in seats {
        let (index, sealed) = (4 * seat + PICK, hides && seat != observer);
        all.extend((1..=3).map(|pick| if sealed { always(false) } else { [index, 7, pick] }));
        all.push(if sealed { [index, NO_PICK, 0] } else { always(false) });
    }
    let vectors = all.chunks(WIDE).map(|entries| {
        let [indexes, masks, values] = [0, 1, 2]
            .map(|part| std::array::from_fn(|at| entries.get(at).map_or(0, |entry| entry[part])));
        Tests { indexes, masks, values }
    });
    vectors.collect()
}

/// The bytes that the tests read. A lost seed has no row, and a pick is one more than its id.
#[inline(always)]
fn bytes<S: Simd>(simd: S, position: &Position) -> u8x32<S> {
    let seeds = u32x4::from_fn(
        simd,
        #[inline(always)]
        |seat| position.seeds[seat].pack(),
    );
    let waiting = u32::from(position.waiting.0);
    let is_mover = u32x4::load_array(simd, [1, 2, 4, 8]).simd_eq(waiting & waiting.wrapping_neg());
    let to_move = is_mover.to_vector().cast_unsigned() & (u32::from(TO_MOVE) << 24);
    u8x32::block_splat(((seeds + (1 << 24)) | ((seeds >> 8) & 0x80) | to_move).to_bytes())
}

/// Writes a row of `out` for each position, as `viewer` sees it.
pub(crate) fn observe(game: &Seeds, positions: &[Position], viewer: Viewer, out: &mut [u8]) {
    let (tests, size) =
        (&game.features.tests[usize::from(viewer.privileged)][..], game.features.layout.size);
    dispatch!(simd_level(), simd => for (row, position) in positions.iter().enumerate() {
        // What runs over a row is overwritten by the next rows.
        let (bytes, mut rest) = (bytes(simd, position), &mut out[row * size..]);
        for Tests { indexes, masks, values } in &tests[viewer.seat(position.turn())] {
            let tested = bytes.swizzle_dyn_within_blocks(*indexes) & u8x32::load_array(simd, *masks);
            let flags = tested.simd_eq(*values).to_vector().cast_unsigned() & 1;
            match rest.split_off_mut(..WIDE) {
                Some(part) => flags.store_slice(part),
                None => rest.copy_from_slice(&flags.to_array()[..rest.len()]),
            }
        }
    });
    if game.options.choke == Choke::Late {
        let players = game.options.players;
        for (position, out) in positions.iter().zip(out.chunks_mut(size)) {
            let seats = (0..players).cycle().skip(viewer.seat(position.turn()));
            for (flag, seat) in out[size - players..].iter_mut().zip(seats) {
                *flag = position.late.contains(seat).into();
            }
        }
    }
}
