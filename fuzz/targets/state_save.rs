//! Saved states.
#![no_main]

use wingbeat::{ErrorKind, State};
use wingbeat_fuzz::{check_state, dice, sample, target};

fn check(input: &str) {
    match State::from_json(input) {
        Ok(state) => check_state(state, &mut dice(input)),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Format, "{error}"),
    }
}

target!(sample::state_save, check);
