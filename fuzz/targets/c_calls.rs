//! The C calls of an interface, in any order, with any seats, revisions, specs and buffers.
#![no_main]

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::ffi::{CString, c_char, c_void};
use std::ptr::null_mut;
use wingbeat::{Match, Rng};
use wingbeat_fuzz::sample::{GAMES, midgame, random_play};
use wingbeat_fuzz::{pick, target};

type Handle = *mut c_void;
type Text = *const c_char;

const INTERNAL_ERROR: i32 = 8;

unsafe extern "C" {
    fn wb_match_from_json(json: Text, out: *mut Handle) -> i32;
    fn wb_match_state(table: Handle, out: *mut Handle) -> i32;
    fn wb_match_undo(table: Handle) -> i32;
    fn wb_match_revision(table: Handle, seat: i32, out: *mut u64) -> i32;
    fn wb_match_play_at(table: Handle, text: Text, seat: i32, revision: u64) -> i32;
    fn wb_match_moves(
        table: Handle,
        seat: i32,
        buffer: *mut u8,
        capacity: usize,
        needed: *mut usize,
    ) -> i32;
    fn wb_match_preview(
        table: Handle,
        text: Text,
        seat: i32,
        buffer: *mut u8,
        capacity: usize,
        needed: *mut usize,
    ) -> i32;
    fn wb_match_events_with_effects(
        table: Handle,
        seat: i32,
        since: usize,
        buffer: *mut u8,
        capacity: usize,
        needed: *mut usize,
    ) -> i32;
    fn wb_state_svg(
        state: Handle,
        seat: i32,
        buffer: *mut u8,
        capacity: usize,
        needed: *mut usize,
    ) -> i32;
    fn wb_bot_think(spec: Text, state: Handle, seed: u64, out: *mut Handle) -> i32;
    fn wb_thinking_run(thinking: Handle, seconds: f64, out: *mut bool) -> i32;
    fn wb_thinking_best(thinking: Handle, out: *mut i32) -> i32;
    fn wb_match_free(table: Handle);
    fn wb_state_free(state: Handle);
    fn wb_thinking_free(thinking: Handle);
}

#[derive(Serialize, Deserialize)]
struct Turn {
    seat: i32,
    text: String,
    /// How far the revision is from the right one.
    late: u64,
    undo: bool,
    since: usize,
    capacity: u16,
}

#[derive(Serialize, Deserialize)]
struct Input {
    save: Value,
    spec: String,
    turns: Vec<Turn>,
}

fn sample(rng: &mut Rng) -> Value {
    let mut table = Match::from(midgame(&pick(rng, &GAMES).0, rng));
    let save = serde_json::from_str(&table.to_json().unwrap()).unwrap();
    let plays = (0..4).filter_map(|_| random_play(&mut table, rng));
    let turns = plays.zip([false, false, false, true]).map(|((seat, text), undo)| {
        let seat = seat.map_or(-2, |seat| seat as i32);
        Turn { seat, text, late: 0, undo, since: 0, capacity: 9000 }
    });
    let turns = turns.collect();
    json!(Input { save, spec: format!("expert:level={}", 1 + rng.below(10)), turns })
}

/// Whether a call worked. It may be refused, but must not have panicked.
fn worked(status: i32) -> bool {
    assert_ne!(status, INTERNAL_ERROR);
    status == 0
}

fn check(input: &str) {
    let Ok(Input { save, spec, turns }) = serde_json::from_str(input) else { return };
    let text = |text: String| CString::new(text).unwrap_or_default();
    let (mut table, spec) = (null_mut(), text(spec));
    // SAFETY: every pointer is null or valid, and each handle is freed once.
    unsafe {
        worked(wb_match_from_json(text(save.to_string()).as_ptr(), &mut table));
        for Turn { seat, text: action, late, undo, since, capacity } in turns {
            let (action, mut room) = (text(action), vec![0; capacity.into()]);
            let (buffer, capacity, needed) = (room.as_mut_ptr(), room.len(), &mut 0);
            let (mut state, mut thinking, mut revision) = (null_mut(), null_mut(), 0);
            worked(wb_match_state(table, &mut state));
            worked(wb_state_svg(state, seat, buffer, capacity, needed));
            worked(wb_bot_think(spec.as_ptr(), state, late, &mut thinking));
            wb_state_free(state);
            worked(wb_thinking_run(thinking, 0.0, &mut false));
            worked(wb_thinking_best(thinking, &mut 0));
            wb_thinking_free(thinking);
            worked(wb_match_moves(table, seat, buffer, capacity, needed));
            worked(wb_match_revision(table, seat, &mut revision));
            let previewed =
                worked(wb_match_preview(table, action.as_ptr(), seat, buffer, capacity, needed));
            let played =
                worked(wb_match_play_at(table, action.as_ptr(), seat, revision.wrapping_add(late)));
            assert!(if late == 0 { played || !previewed } else { !played });
            worked(wb_match_events_with_effects(table, seat, since, buffer, capacity, needed));
            if undo {
                assert!(worked(wb_match_undo(table)) || !played);
            }
        }
        wb_match_free(table);
    }
}

target!(sample, check);
